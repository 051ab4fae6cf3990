"""The effect of each action card (rulings 10 and 14 to 18)."""

from collections.abc import Callable, Mapping

from games.core.game import Event
from games.core.rng import SeededRandom
from games.parlamentarium.model import events
from games.parlamentarium.model.info import InfoCard, list_movable_slots
from games.parlamentarium.model.pending_action import PendingAction
from games.parlamentarium.model.table_state import ActionLogEntry, Observation, TableState
from games.parlamentarium.scenario.constants import BLACKMAIL_VOTES, STEAL_ACTIONS, Action

SHARED_CARD_COUNT = 2

RandomFactory = Callable[[], SeededRandom]
"""Called only for cards with a random effect, because seeding is slower than most moves."""


def apply_lobby(table: TableState, pending_action: PendingAction, create_rng: RandomFactory) -> list[Event]:
    """Move a random movable card from the target of `pending_action` to its actor."""
    actor, target = pending_action.actor_and_target
    slots = list_movable_slots(table.members[target].face_down)
    table.action_log += (ActionLogEntry(table.reading, pending_action.card, actor, target, found_no_card=not slots),)
    if not slots:
        return [events.NoCardFound(pending_action.card, actor, target)]
    card = table.members[target].pop_info_card(create_rng().choose_item(slots))
    table.members[actor].face_down += (card,)
    return [
        events.Lobbied(actor, target),
        _record_observation(table, actor, target, received=card),
        _record_observation(table, target, actor, held=(card,)),
    ]


def apply_reveal(table: TableState, pending_action: PendingAction, create_rng: RandomFactory) -> list[Event]:
    """Turn a random face-down card of the target of `pending_action` face up."""
    actor, target = pending_action.actor_and_target
    member = table.members[target]
    if not member.face_down:
        return [events.NoCardFound(pending_action.card, actor, target)]
    card = member.pop_info_card(create_rng().draw_below(len(member.face_down)))
    member.face_up += (card,)
    table.action_log += (ActionLogEntry(table.reading, pending_action.card, actor, target, card),)
    return [events.Revealed(actor, target, card)]


def apply_share(table: TableState, pending_action: PendingAction, create_rng: RandomFactory) -> list[Event]:
    """Show each seat of `pending_action` up to `SHARED_CARD_COUNT` of the other's face-down cards."""
    actor, target = pending_action.actor_and_target
    rng = create_rng()
    table.action_log += (ActionLogEntry(table.reading, pending_action.card, actor, target),)
    new_events: list[Event] = [events.Shared(actor, target)]
    for seat, other_seat in ((actor, target), (target, actor)):
        shown_cards = rng.shuffle_items(table.members[other_seat].face_down)[:SHARED_CARD_COUNT]
        new_events.append(_record_observation(table, seat, other_seat, held=tuple(shown_cards)))
    return new_events


def apply_get_info(table: TableState, pending_action: PendingAction, create_rng: RandomFactory) -> list[Event]:
    """Give the top card of the info deck to the seat of `pending_action`."""
    if not table.info_deck:
        return [events.NoCardFound(pending_action.card, pending_action.seat, None)]
    card = table.info_deck.pop()
    table.members[pending_action.seat].face_down += (card,)
    table.action_log += (ActionLogEntry(table.reading, pending_action.card, pending_action.seat),)
    return [events.InfoDrawAnnounced(pending_action.seat), events.InfoDrawn(pending_action.seat, card)]


def apply_steal_votes(table: TableState, pending_action: PendingAction, create_rng: RandomFactory) -> list[Event]:
    """Apply the weight transfers of `pending_action` to `table`."""
    transfers = pending_action.transfer_weights(table.weights)
    return [events.VotesStolen(transfers, tuple(table.weights))]


def apply_blackmail(table: TableState, pending_action: PendingAction, create_rng: RandomFactory) -> list[Event]:
    """Attach the card of `pending_action` to its target until the vote."""
    actor, target = pending_action.actor_and_target
    table.members[target].blackmail += (pending_action.card,)
    return [events.Blackmailed(actor, target, BLACKMAIL_VOTES[pending_action.card])]


def apply_trade(table: TableState, pending_action: PendingAction, trade_slots: Mapping[int, int]) -> list[Event]:
    """Swap the cards in `trade_slots`, unless one of the two seats had no tradable card."""
    actor, target = pending_action.actor_and_target
    table.action_log += (ActionLogEntry(table.reading, pending_action.card, actor, target),)
    closed_event = events.TradeClosed(actor, target)
    if len(trade_slots) < 2:
        return [closed_event, _record_observation(table, actor, target), _record_observation(table, target, actor)]
    given_card, received_card = (
        table.members[actor].pop_info_card(trade_slots[actor]),
        table.members[target].pop_info_card(trade_slots[target]),
    )
    table.members[actor].face_down += (received_card,)
    table.members[target].face_down += (given_card,)
    return [
        closed_event,
        _record_observation(table, actor, target, (given_card,), received_card),
        _record_observation(table, target, actor, (received_card,), given_card),
    ]


ACTION_HANDLERS: dict[Action, Callable[[TableState, PendingAction, RandomFactory], list[Event]]] = {
    Action.LOBBY: apply_lobby,
    Action.REVEAL: apply_reveal,
    Action.SHARE: apply_share,
    Action.GET_INFO: apply_get_info,
    **dict.fromkeys(STEAL_ACTIONS, apply_steal_votes),
    **dict.fromkeys(BLACKMAIL_VOTES, apply_blackmail),
}
"""Excludes Trade, which requires two more choices."""


def _record_observation(
    table: TableState, seat: int, other_seat: int, held: tuple[InfoCard, ...] = (), received: InfoCard | None = None
) -> events.ObservationMade:
    """Record what `seat` learned of `other_seat` in the last logged action."""
    log_index = len(table.action_log) - 1
    observation = Observation(
        table.action_log[log_index].action, table.reading, table.round, log_index, other_seat, held, received
    )
    table.members[seat].observations += (observation,)
    return events.ObservationMade(seat, observation)
