"""The game record: one JSON file per game, in a public format."""

from collections.abc import Iterable
from typing import Any, Literal, Self

from pydantic import BaseModel, Field, model_validator

from games.core.game import AnyGame
from games.core.revisions import FIRST_REVISION
from games.core.rng import compute_commitment
from games.core.steps import Step

LATEST_FORMAT = 2
MAX_SEED_LENGTH = 10_000


class TimedMove(BaseModel):
    """Hold a move and its game time `at`, in seconds. `seat` is None for a host move."""

    at: float = Field(ge=0, allow_inf_nan=False)
    seat: int | None
    move: Any


class Record(BaseModel):
    """Hold the seed, setup, moves and result from which a finished game can be replayed and verified."""

    format: Literal[1, 2]
    revision: int = Field(default=FIRST_REVISION, ge=FIRST_REVISION)
    game: str
    seed: str = Field(max_length=MAX_SEED_LENGTH)
    """With a constraint, pydantic also rejects a lone surrogate, which could not be hashed."""
    commitment: str
    setup: dict[str, Any]
    moves: list[TimedMove] = Field(fail_fast=True)
    result: dict[str, Any]

    @model_validator(mode="after")
    def _check_revision_key(self) -> Self:
        if self.format == 1 and self.revision != FIRST_REVISION:
            raise ValueError(f"a record in format 1 has revision {FIRST_REVISION}")
        if self.format > 1 and "revision" not in self.model_fields_set:
            raise ValueError(f"a record in format {self.format} must name its revision")
        return self


def build_record(game: AnyGame, steps: Iterable[Step]) -> Record:
    """Return the record of the finished `game`. Timeouts in `steps` are omitted, since the moves determine them.

    A game of the first revision is written in format 1, which every release can verify.
    """
    return Record(
        format=1 if game.state.revision == FIRST_REVISION else 2,
        revision=game.state.revision,
        game=game.name,
        seed=game.state.seed,
        commitment=compute_commitment(game.state.seed),
        setup=game.state.setup.model_dump(mode="json"),
        moves=[TimedMove(at=step.at_seconds, seat=step.seat, move=step.move) for step in steps if step.move],
        result=game.serialize_result(),
    )
