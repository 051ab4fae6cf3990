"""The secret choices in a trade (rulings 16 and 18).

A seat that holds only the leadership card is still prompted, and passes, so that other seats cannot distinguish
that trade from any other.
"""

from games.core.game import Event, IllegalMove
from games.parlamentarium import reasons
from games.parlamentarium.model.events import TradeCardChosen, TradeOpened
from games.parlamentarium.model.info import list_movable_slots
from games.parlamentarium.model.moves import Give, Move, Pass
from games.parlamentarium.model.pending_action import PendingAction
from games.parlamentarium.model.state import Phase, State
from games.parlamentarium.rules import actions


def open_trade(state: State, pending_action: PendingAction, now: float) -> list[Event]:
    """Prompt both seats of `pending_action` for a card."""
    state.open_prompt(Phase.TRADE, pending_action.actor_and_target, now)
    return [TradeOpened(state.prompt, *pending_action.actor_and_target)]


def list_choices(state: State, seat: int) -> list[Move]:
    """Return a `Give` for each tradable card of `seat`, or a `Pass` if it has none."""
    moves: list[Move] = [Give(state.prompt, slot) for slot in _list_tradable_slots(state, seat)]
    return moves or [Pass(state.prompt)]


def apply_give(state: State, seat: int, move: Give, now: float) -> list[Event]:
    """Record the slot in `move` as the choice of `seat`."""
    if move.slot not in (slots := _list_tradable_slots(state, seat)):
        if 0 <= move.slot < len(state.table.members[seat].face_down):
            raise IllegalMove(reasons.LeadershipCardNotTradable(can_give=bool(slots)))
        raise IllegalMove(reasons.NoSuchInfoCard(can_give=bool(slots)))
    return [_record_choice(state, seat, move.slot)]


def apply_pass(state: State, seat: int, move: Pass, now: float) -> list[Event]:
    """Record that `seat` has no tradable card."""
    if _list_tradable_slots(state, seat):
        raise IllegalMove(reasons.PassNotAllowed(can_give=True))
    return [_record_choice(state, seat, None)]


def handle_timeout(state: State) -> list[Event]:
    """Choose a random tradable card for each awaited seat."""
    rng = state.create_rng()
    choice_events: list[Event] = []
    for seat in tuple(state.awaited_seats):
        slots = _list_tradable_slots(state, seat)
        choice_events.append(_record_choice(state, seat, rng.choose_item(slots) if slots else None, timed_out=True))
    return choice_events


def close_trade(state: State, now: float) -> list[Event]:
    """Exchange the chosen cards, and discard the Trade."""
    assert state.pending_action
    trade_events = actions.apply_trade(state.table, state.pending_action, state.trade_slots)
    state.trade_slots = {}
    state.discard_pending_action()
    return trade_events


def _list_tradable_slots(state: State, seat: int) -> list[int]:
    return list_movable_slots(state.table.members[seat].face_down)


def _record_choice(state: State, seat: int, slot: int | None, timed_out: bool = False) -> TradeCardChosen:
    state.awaited_seats.remove(seat)
    if slot is None:
        return TradeCardChosen(seat, None, timed_out)
    state.trade_slots[seat] = slot
    return TradeCardChosen(seat, state.table.members[seat].face_down[slot], timed_out)
