"""The `Game` implementation of Parlamentarium."""

from collections.abc import Sequence
from typing import Any, Self

from pydantic import TypeAdapter

from games.core.game import Entrant, Event, Game
from games.core.revisions import LATEST_REVISION
from games.parlamentarium.computer.players import COMPUTER_PLAYERS
from games.parlamentarium.model.moves import Move
from games.parlamentarium.model.record import serialize_result
from games.parlamentarium.model.scoring import Result
from games.parlamentarium.model.state import State
from games.parlamentarium.rules import dispatch, turn
from games.parlamentarium.rules.deal import create_state
from games.parlamentarium.scenario.constants import SEAT_COUNTS
from games.parlamentarium.scenario.setup import ParlamentariumSetup
from games.parlamentarium.view import View, build_view


class ParlamentariumGame(Game[State, Move, View]):
    """Play a game of up to three readings of one bill."""

    name = "parlamentarium"
    setup_class = ParlamentariumSetup
    state_adapter = TypeAdapter(State)
    move_adapter = TypeAdapter(Move)
    computer_players = COMPUTER_PLAYERS
    side_sizes = SEAT_COUNTS
    default_side_size = SEAT_COUNTS[-1]

    @classmethod
    def deal_game(cls, setup: ParlamentariumSetup, seed: str, revision: int = LATEST_REVISION) -> Self:
        state = create_state(setup, seed)
        state.revision = revision
        turn.start_turn(state, 0.0)
        return cls(state)

    @classmethod
    def build_default_setup(cls, entrants: Sequence[Entrant]) -> ParlamentariumSetup:
        return ParlamentariumSetup(entrants=tuple(entrants))

    @property
    def deadline(self) -> float | None:
        return self.state.deadline

    @property
    def awaited_seats(self) -> tuple[int, ...]:
        return tuple(self.state.awaited_seats)

    def list_choices(self, seat: int) -> list[Move]:
        """Return the legal moves of `seat`, as its view lists them."""
        return dispatch.list_choices(self.state, seat)

    def view(self, seat: int | None) -> View:
        return build_view(self.state, seat)

    @property
    def result(self) -> Result | None:
        return self.state.result

    @property
    def scores(self) -> list[int]:
        assert self.result
        return [score.total for score in self.result.scores]

    def list_roles(self, seat: int) -> list[str]:
        return [self.state.setup.scenario.get_faction_name(self.state.table.members[seat].faction)]

    def serialize_result(self) -> dict[str, Any]:
        assert self.result
        return serialize_result(self.result, self.state.entrants)

    def _apply_move(self, seat: int, move: Move, now: float) -> list[Event]:
        return dispatch.apply_move(self.state, seat, move, now)

    def _extend_deadline(self, seconds: int, now: float) -> list[Event]:
        assert self.state.deadline is not None
        self.state.deadline += seconds
        return []

    def _handle_deadline(self) -> list[Event]:
        return dispatch.handle_timeout(self.state)
