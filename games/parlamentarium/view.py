"""The information that is visible to one seat, or to the public.

These are named tuples because one is built for every move of a computer player, and a frozen dataclass takes
several times as long to construct.
"""

from typing import NamedTuple

from games.core.pace import Pace
from games.parlamentarium.model.info import InfoCard
from games.parlamentarium.model.moves import Move
from games.parlamentarium.model.pending_action import PendingAction
from games.parlamentarium.model.scoring import Result, compute_interest
from games.parlamentarium.model.state import Phase, State
from games.parlamentarium.model.table_state import ActionLogEntry, Observation, VoteTally
from games.parlamentarium.rules import dispatch
from games.parlamentarium.scenario.constants import Action, Bill, Faction
from games.parlamentarium.scenario.definition import BillDefinition, ParlamentariumScenario
from games.parlamentarium.scenario.setup import Timing


class SeatView(NamedTuple):
    """Hold the public state of one seat."""

    seat: int
    name: str
    player: str
    faction: Faction
    weight: int
    """In thirds of a percentage point."""
    action_count: int
    face_down_count: int
    face_up: tuple[InfoCard, ...]
    blackmail: tuple[Action, ...]
    penalty: int


class Hand(NamedTuple):
    """Hold the private state of one seat. A move's slot is an index into `actions` or `face_down`."""

    actions: tuple[Action, ...]
    """In a seat's own turn, the last is the one just drawn."""
    face_down: tuple[InfoCard, ...]
    interest: int
    """The value of the current bill to this seat, before any penalty."""
    observations: tuple[Observation, ...]
    is_awaited: bool
    """Whether the open prompt still lacks this seat's answer."""
    trade_card: InfoCard | None
    """The card that the seat has chosen in the open trade."""
    vote: bool | None
    """The seat's choice in the open vote."""


class View(NamedTuple):
    """Hold the game as `seat` sees it, or as the public does if `seat` is None."""

    scenario: ParlamentariumScenario
    pace: Pace
    timing: Timing
    bill: Bill
    reading: int
    round: int
    remaining_turns: int
    first_seat: int
    members: tuple[SeatView, ...]
    phase: Phase
    prompt: int
    deadline: float | None
    prompted_seats: tuple[int, ...]
    """Every seat that the open prompt addresses, whether or not it has answered."""
    pending_action: PendingAction | None
    action_log: tuple[ActionLogEntry, ...]
    tallies: tuple[VoteTally, ...]
    result: Result | None
    seat: int | None
    hand: Hand | None
    choices: tuple[Move, ...]

    @property
    def own_member(self) -> SeatView:
        assert self.seat is not None
        return self.members[self.seat]

    @property
    def bill_definition(self) -> BillDefinition:
        return self.scenario.get_definition(self.bill)

    @property
    def turn_seat(self) -> int | None:
        """The seat whose turn it is. It is constant through the windows and the trade that a card opens."""
        if self.pending_action:
            return self.pending_action.seat
        return self.prompted_seats[0] if self.phase is Phase.TURN else None

    @property
    def last_tally(self) -> VoteTally | None:
        return self.tallies[-1] if self.tallies else None


def build_view(state: State, seat: int | None) -> View:
    """Build the view of `state` for `seat`, or for the public if `seat` is None."""
    table = state.table
    return View(
        state.setup.scenario,
        state.setup.pace,
        state.setup.timing,
        table.bill,
        table.reading,
        table.round,
        table.remaining_turns,
        table.first_seat,
        tuple([_build_seat_view(state, other_seat) for other_seat in range(len(table.members))]),
        state.phase,
        state.prompt,
        state.deadline,
        state.prompted_seats,
        state.pending_action,
        table.action_log,
        table.tallies,
        state.result,
        seat,
        None if seat is None else _build_hand(state, seat),
        () if seat is None else tuple(dispatch.list_choices(state, seat)),
    )


def _build_seat_view(state: State, seat: int) -> SeatView:
    entrant, member = state.entrants[seat], state.table.members[seat]
    return SeatView(
        seat,
        entrant.name,
        entrant.player,
        member.faction,
        state.table.weights[seat],
        len(member.actions),
        len(member.face_down),
        member.face_up,
        member.blackmail,
        member.penalty,
    )


def _build_hand(state: State, seat: int) -> Hand:
    member = state.table.members[seat]
    return Hand(
        member.actions,
        member.face_down,
        compute_interest(state.setup.scenario, member.faction, member.info_cards, state.table.bill),
        member.observations,
        seat in state.awaited_seats,
        member.face_down[state.trade_slots[seat]] if seat in state.trade_slots else None,
        state.votes.get(seat),
    )
