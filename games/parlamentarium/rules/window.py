"""The window in which a card can be blocked or reversed (rulings 12 to 14)."""

from functools import cache

from games.core.game import Event, IllegalMove
from games.parlamentarium import reasons
from games.parlamentarium.model.events import ReactionPassed, WindowClosed, WindowOpened
from games.parlamentarium.model.moves import Move, Pass, React
from games.parlamentarium.model.pending_action import PendingAction, Resolution
from games.parlamentarium.model.state import Phase, State
from games.parlamentarium.rules import trade
from games.parlamentarium.rules.actions import ACTION_HANDLERS
from games.parlamentarium.scenario.constants import BLACKMAIL_VOTES, REACTIONS, Action


@cache
def list_other_seats(seat: int, seat_count: int) -> tuple[int, ...]:
    return tuple(other_seat for other_seat in range(seat_count) if other_seat != seat)


def open_window(state: State, pending_action: PendingAction, now: float) -> list[Event]:
    """Prompt every other seat regardless of its hand, so that the prompt reveals no cards."""
    state.pending_action = pending_action
    state.open_prompt(Phase.WINDOW, list_other_seats(pending_action.latest_play.seat, len(state.entrants)), now)
    return [WindowOpened(state.prompt, pending_action, state.prompted_seats)]


def list_choices(state: State, seat: int) -> list[Move]:
    """Return `Pass`, followed by each legal reaction of `seat`."""
    moves: list[Move] = [Pass(state.prompt)]
    for card in _list_legal_reactions(state, seat):
        moves.append(React(state.prompt, card))
    return moves


def apply_reaction(state: State, seat: int, move: React, now: float) -> list[Event]:
    """Take the card in `move` from `seat`, and open a window for reactions to it."""
    assert state.pending_action
    member = state.table.members[seat]
    if move.card not in (legal_reactions := tuple(_list_legal_reactions(state, seat))):
        if move.card not in REACTIONS:
            raise IllegalMove(reasons.NotAReaction(legal_reactions, move.card))
        if move.card not in member.actions:
            raise IllegalMove(reasons.ReactionNotHeld(legal_reactions, move.card))
        raise IllegalMove(reasons.NotReversible(legal_reactions, state.pending_action.latest_play.card))
    member.pop_action_card(member.actions.index(move.card))
    return open_window(state, state.pending_action.with_reaction(seat, move.card), now)


def apply_pass(state: State, seat: int, move: Pass, now: float) -> list[Event]:
    state.awaited_seats.remove(seat)
    return [ReactionPassed(seat)]


def handle_timeout(state: State) -> list[Event]:
    """Treat every awaited seat as having passed."""
    state.awaited_seats.clear()
    return []


def close_window(state: State, now: float) -> list[Event]:
    """Apply the pending action according to its resolution."""
    pending_action = state.pending_action
    assert pending_action
    closed_event = WindowClosed(pending_action)
    is_blocked = pending_action.resolution is Resolution.BLOCKED
    if pending_action.card is Action.TRADE and not is_blocked:
        return [closed_event, *trade.open_trade(state, pending_action, now)]
    # A blackmail card stays with its target until the vote.
    state.discard_pending_action(keep_card=pending_action.card in BLACKMAIL_VOTES and not is_blocked)
    return (
        [closed_event]
        if is_blocked
        else [closed_event, *ACTION_HANDLERS[pending_action.card](state.table, pending_action, state.create_rng)]
    )


def _list_legal_reactions(state: State, seat: int) -> list[Action]:
    assert state.pending_action
    hand = state.table.members[seat].actions
    return [card for card in state.pending_action.allowed_reactions if card in hand]
