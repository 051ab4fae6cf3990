"""The secret vote that ends a reading (rulings 3, 8 and 15)."""

from collections.abc import Iterator

from games.core.game import Event
from games.parlamentarium.model.events import VoteCast, VoteCounted, VoteOpened
from games.parlamentarium.model.info import InfoCard, ShiftCard
from games.parlamentarium.model.moves import Move, Vote
from games.parlamentarium.model.scoring import compute_penalty
from games.parlamentarium.model.state import Phase, State
from games.parlamentarium.model.table_state import AppliedShift, TableState, VoteTally
from games.parlamentarium.model.weight import apply_transfers, is_majority, list_shift_requests, sum_yes_weight


def open_vote(state: State, now: float) -> list[Event]:
    """Prompt every seat for a vote."""
    state.open_prompt(Phase.VOTE, tuple(range(len(state.entrants))), now)
    return [VoteOpened(state.prompt, state.table.reading, state.table.bill)]


def list_choices(state: State, seat: int) -> list[Move]:
    return [Vote(state.prompt, True), Vote(state.prompt, False)]


def apply_vote(state: State, seat: int, move: Vote, now: float) -> list[Event]:
    """Record or replace the vote of `seat`."""
    if seat in state.awaited_seats:
        state.awaited_seats.remove(seat)
    state.votes[seat] = move.yes
    return [VoteCast(seat, move.yes)]


def handle_timeout(state: State) -> list[Event]:
    """Stop waiting for votes. A missing vote counts as No."""
    state.awaited_seats.clear()
    return []


def close_vote(state: State, now: float) -> list[Event]:
    """Count the votes, apply the penalties, and remove blackmail and shift cards."""
    table = state.table
    tally = _count_votes(table, state.votes)
    table.tallies += (tally,)
    state.votes = {}
    for member, penalty in zip(table.members, tally.penalties, strict=True):
        state.action_discards += member.blackmail
        member.blackmail = ()
        member.penalty += penalty
        member.face_up, member.face_down = _remove_shift_cards(member.face_up), _remove_shift_cards(member.face_down)
    return [VoteCounted(tally)]


def iter_shift_cards(table: TableState) -> Iterator[tuple[int, ShiftCard, bool]]:
    """Yield the seat, the card and whether it is face up for each shift card, in order of application."""
    for seat in table.turn_order:
        member = table.members[seat]
        for index, card in enumerate(member.info_cards):
            if isinstance(card, ShiftCard):
                yield seat, card, index < len(member.face_up)


def _count_votes(table: TableState, cast_votes: dict[int, bool]) -> VoteTally:
    seats = range(len(table.members))
    votes = tuple([cast_votes.get(seat, False) for seat in seats])
    timed_out_seats = tuple([seat for seat in seats if seat not in cast_votes])
    # A copy, since a shift lasts for one vote.
    weights = table.weights.copy()
    shifts = tuple(
        AppliedShift(
            seat, card, is_face_up, apply_transfers(weights, list_shift_requests(card.shift, seat, len(seats)))
        )
        for seat, card, is_face_up in iter_shift_cards(table)
    )
    blackmail = tuple([member.blackmail for member in table.members])
    penalties = tuple(map(compute_penalty, votes, blackmail))
    has_passed = is_majority(sum_yes_weight(weights, votes))
    return VoteTally(
        table.reading, table.bill, votes, timed_out_seats, shifts, tuple(weights), blackmail, penalties, has_passed
    )


def _remove_shift_cards(cards: tuple[InfoCard, ...]) -> tuple[InfoCard, ...]:
    return tuple([card for card in cards if not isinstance(card, ShiftCard)])
