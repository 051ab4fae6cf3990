"""The complete state of a game. This is a stored format: a new field needs a default, and a key never changes."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Annotated

from pydantic import Field, with_config

from games.core.game import Entrant
from games.core.revisions import FIRST_REVISION
from games.core.rng import SeededRandom
from games.core.serialization import ALIASED_FIELDS
from games.parlamentarium.model.pending_action import PendingAction
from games.parlamentarium.model.scoring import Result
from games.parlamentarium.model.table_state import TableState
from games.parlamentarium.scenario.constants import Action
from games.parlamentarium.scenario.setup import ParlamentariumSetup


class Phase(StrEnum):
    """Identify the type of the open prompt."""

    TURN = "turn"
    WINDOW = "window"
    TRADE = "trade"
    VOTE = "vote"
    OVER = "over"


@with_config(ALIASED_FIELDS)
@dataclass(slots=True)
class State:
    """Hold the table, the action deck and the open prompt."""

    setup: ParlamentariumSetup
    seed: str
    entrants: list[Entrant]
    table: TableState
    action_deck: list[Action]
    """Drawn from the end."""
    action_discards: list[Action] = field(default_factory=list)
    reshuffles: int = 0
    phase: Phase = Phase.TURN
    prompt: int = 0
    """The number of the open turn, window, trade or vote, counted through the game."""
    deadline: float | None = None
    prompted_seats: Annotated[tuple[int, ...], Field(alias="asked")] = ()
    awaited_seats: Annotated[list[int], Field(alias="awaited")] = field(default_factory=list)
    """The prompted seats that have not answered. This is secret."""
    pending_action: Annotated[PendingAction | None, Field(alias="ploy")] = None
    """The action of the open window or trade."""
    trade_slots: Annotated[dict[int, int], Field(alias="gifts")] = field(default_factory=dict)
    """In a trade, the slot that each seat has chosen."""
    votes: dict[int, bool] = field(default_factory=dict)
    result: Result | None = None
    """Stored, so that a later change to the scoring cannot rewrite a finished game."""
    revision: int = FIRST_REVISION
    """Revisions 1 and 2 of this game have the same rules."""

    def __post_init__(self) -> None:
        self.setup.scenario.check_legislation(self.table.bill.legislation)
        if not set(self.awaited_seats) <= set(self.prompted_seats):
            raise ValueError("awaited_seats must be a subset of prompted_seats")

    def open_prompt(self, phase: Phase, seats: tuple[int, ...], now: float) -> None:
        """Open the next prompt for `seats`, with the timeout of `phase` counted from `now`."""
        timing = self.setup.timing
        self.phase, self.prompted_seats, self.awaited_seats = phase, seats, list(seats)
        self.prompt += 1
        self.deadline = now + (timing.window_seconds if phase is Phase.WINDOW else timing.choice_seconds)

    def discard_pending_action(self, keep_card: bool = False) -> None:
        """Discard the reactions, and the action card too unless `keep_card` is true."""
        assert self.pending_action
        if not keep_card:
            self.action_discards.append(self.pending_action.card)
        for reaction in self.pending_action.reactions:
            self.action_discards.append(reaction.card)
        self.pending_action = None

    def create_rng(self) -> SeededRandom:
        """Return the random number generator of the open prompt."""
        return SeededRandom(self.seed, f"prompt/{self.prompt}")

    def get_name(self, seat: int) -> str:
        return self.entrants[seat].name
