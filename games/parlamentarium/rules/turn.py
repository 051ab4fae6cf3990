"""A turn: draw a card, then play one (ruling 11)."""

from functools import cache
from itertools import combinations

from games.core.game import Event, IllegalMove
from games.parlamentarium import reasons
from games.parlamentarium.model.events import ActionDiscarded, TurnSkipped, TurnStarted
from games.parlamentarium.model.moves import Discard, Move, Play
from games.parlamentarium.model.pending_action import PendingAction
from games.parlamentarium.model.state import Phase, State
from games.parlamentarium.model.table_state import TableState
from games.parlamentarium.rules import window
from games.parlamentarium.rules.deal import draw_action
from games.parlamentarium.scenario.constants import MUTUAL_ACTIONS, REACTIONS, Action

_ACTIONS_REQUIRING_FACE_DOWN_CARD = (Action.LOBBY, Action.REVEAL, *MUTUAL_ACTIONS)
_TARGET_COUNTS = {Action.GET_INFO: 0, Action.STEAL_2: 2, Action.STEAL_3: 2}


def start_turn(state: State, now: float) -> list[Event]:
    """Prompt the next seat, and deal it an action card."""
    table = state.table
    seat = table.turn_seat
    state.open_prompt(Phase.TURN, (seat,), now)
    return [TurnStarted(state.prompt, seat, table.reading, table.round), draw_action(state, seat)]


def list_choices(state: State, seat: int) -> list[Move]:
    """Return each legal `Play` of `seat`, or its `Discard` moves if it has none."""
    table, prompt = state.table, state.prompt
    hand = table.members[seat].actions
    plays: list[Move] = [
        Play(prompt, card, targets) for card in dict.fromkeys(hand) for targets in list_target_sets(table, seat, card)
    ]
    return plays or [Discard(prompt, hand.index(card)) for card in dict.fromkeys(hand)]


def list_target_sets(table: TableState, seat: int, card: Action) -> tuple[tuple[int, ...], ...]:
    """Return each set of seats on which `seat` can play `card`.

    A pair is listed once, in seat order, although a move can name it in either order.
    """
    members = table.members
    if card in REACTIONS or (card in MUTUAL_ACTIONS and not members[seat].face_down):
        return ()
    target_sets = _list_opponent_sets(seat, len(members), _TARGET_COUNTS.get(card, 1))
    if card in _ACTIONS_REQUIRING_FACE_DOWN_CARD:
        return tuple([targets for targets in target_sets if members[targets[0]].face_down])
    return target_sets


def apply_play(state: State, seat: int, move: Play, now: float) -> list[Event]:
    """Take the card in `move` from `seat`, and open its reaction window."""
    member = state.table.members[seat]
    if move.card not in member.actions:
        raise IllegalMove(reasons.CardNotHeld(_list_playable_cards(state, seat), move.card))
    if tuple(sorted(move.on)) not in list_target_sets(state.table, seat, move.card):
        raise IllegalMove(_explain_invalid_targets(state, seat, move))
    member.pop_action_card(member.actions.index(move.card))
    return window.open_window(state, PendingAction(seat, move.card, move.on), now)


def apply_discard(state: State, seat: int, move: Discard, now: float) -> list[Event]:
    """Discard the slot in `move`, provided that `seat` has no playable card."""
    if playable_cards := _list_playable_cards(state, seat):
        raise IllegalMove(reasons.DiscardNotAllowed(playable_cards))
    if not 0 <= move.slot < len(state.table.members[seat].actions):
        raise IllegalMove(reasons.NoSuchActionCard(playable_cards))
    return _skip_turn(state, move.slot, timed_out=False)


def handle_timeout(state: State) -> list[Event]:
    """Discard the drawn card, which is the last in the hand (ruling 19)."""
    return _skip_turn(state, len(state.table.members[state.prompted_seats[0]].actions) - 1, timed_out=True)


def _skip_turn(state: State, slot: int, timed_out: bool) -> list[Event]:
    seat = state.awaited_seats.pop()
    card = state.table.members[seat].pop_action_card(slot)
    state.action_discards.append(card)
    return [TurnSkipped(seat, timed_out), ActionDiscarded(seat, card)]


@cache
def _list_opponent_sets(seat: int, seat_count: int, target_count: int) -> tuple[tuple[int, ...], ...]:
    other_seats = window.list_other_seats(seat, seat_count)
    return tuple(combinations(other_seats, min(target_count, len(other_seats))))


def _list_playable_cards(state: State, seat: int) -> tuple[Action, ...]:
    hand = dict.fromkeys(state.table.members[seat].actions)
    return tuple([card for card in hand if list_target_sets(state.table, seat, card)])


def _explain_invalid_targets(state: State, seat: int, move: Play) -> reasons.ParlamentariumReason:
    members, card = state.table.members, move.card
    target_sets = list_target_sets(state.table, seat, card)
    if card in REACTIONS:
        return reasons.ReactionOnly(_list_playable_cards(state, seat), card)
    if not target_sets:
        if card in MUTUAL_ACTIONS and not members[seat].face_down:
            return reasons.NoOwnFaceDownCard(_list_playable_cards(state, seat), card)
        return reasons.NoOpponentFaceDownCard(_list_playable_cards(state, seat), card)
    if not target_sets[0]:
        return reasons.TargetNotAllowed(card)
    valid_names = tuple(map(state.get_name, sorted({target for target_set in target_sets for target in target_set})))
    if len(target_sets[0]) > 1:
        return reasons.TwoTargetsRequired(card, valid_names)
    if move.on in _list_opponent_sets(seat, len(members), 1):
        return reasons.NoTargetFaceDownCard(card, valid_names, state.get_name(move.on[0]))
    return reasons.OneTargetRequired(card, valid_names)
