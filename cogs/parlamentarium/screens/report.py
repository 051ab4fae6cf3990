"""The mapping from events to messages."""

from collections.abc import Iterator
from typing import Any

from bot.models.message import Message
from bot.plugin.presenter import ChannelPost, Notification, SecretNotification
from cogs.parlamentarium import formatting, messages
from cogs.parlamentarium.formatting import ParlamentariumContext
from cogs.parlamentarium.screens import card_results, scores
from games.core.game import Event
from games.parlamentarium.model import events

RESULT_DELAY_SECONDS = 14
"""The time in which players read the last vote and their own scores, before the public ones."""


def report_deal(context: ParlamentariumContext) -> Iterator[ChannelPost]:
    """Yield the post that announces the first bill."""
    yield ChannelPost(messages.describe_deal(bill=context.view.bill, weights=_list_weights(context)))


def report_event(event: Event, context: ParlamentariumContext) -> Iterator[Notification]:
    """Yield the notifications, if any, for the public `event`."""
    if isinstance(event, events.GameEnded):
        human_seats = list(context.seats_by_user_id.values())
        for seat in human_seats:
            yield SecretNotification(seat, scores.describe_own_score(seat=seat), prefers_reply=True)
        yield ChannelPost(scores.describe_hands(), delay_seconds=RESULT_DELAY_SECONDS)
        yield ChannelPost(scores.describe_scores(), mention_seats=human_seats)
    elif message := _describe_event(event, context):
        yield ChannelPost(message)


def report_private_event(event: Event, context: ParlamentariumContext) -> Iterator[SecretNotification]:
    """Yield the result of a card for the seat of the private `event`, if the event is such a result."""
    match event:
        case events.InfoDrawn(seat, card):
            message = card_results.describe_draw(seat=seat, card=card, bill=context.view.bill)
        case events.ObservationMade(seat, observation):
            message = card_results.describe_observation(seat=seat, observation=observation, bill=context.view.bill)
        case _:
            return
    yield SecretNotification(seat, message, card_results.describe_waiting_result(), prefers_reply=True)


def list_score_rows(context: ParlamentariumContext) -> list[tuple[int, dict[str, Any]]]:
    """Return each seat with its columns in the exported score sheet."""
    result = context.view.result
    assert result
    return [
        (
            score.seat,
            {
                "faction": context.view.scenario.get_faction_name(score.faction),
                "vote": formatting.format_vote(result.tally.votes[score.seat]),
                "faction values": sum(score.policy_values),
                "info cards": sum(score.info_values),
                "penalty": score.penalty,
                "score": score.total,
            },
        )
        for score in result.scores
    ]


def _describe_event(event: Event, context: ParlamentariumContext) -> Message | None:
    match event:
        case events.ReadingOpened(reading, bill, _):
            return messages.describe_reading(reading=reading, bill=bill, weights=_list_weights(context))
        case events.VoteCounted(tally):
            return messages.describe_count(count=tally)
        case events.TurnSkipped(seat, timed_out):
            return messages.describe_skipped_turn(seat=seat, timed_out=timed_out)
        case events.WindowOpened(_, action, _) if action.reactions:
            return messages.describe_reaction(seat=action.latest_play.seat, card=action.latest_play.card)
        case events.WindowOpened(_, action, _):
            return messages.describe_play(seat=action.seat, card=action.card, targets=action.targets)
        case events.WindowClosed(action) if action.reactions:
            return messages.describe_resolution(card=action.card, fate=action.resolution, reactions=action.reactions)
        case events.NoCardFound(card, _, _):
            return messages.describe_missing_card(card=card)
        case events.Lobbied(actor, target):
            return messages.describe_lobbying(seat=actor, target=target)
        case events.Revealed(_, target, card):
            return messages.describe_revelation(target=target, card=card, bill=context.view.bill)
        case events.Shared(actor, target):
            return messages.describe_sharing(seat=actor, target=target)
        case events.InfoDrawAnnounced(actor):
            return messages.describe_info_draw(seat=actor)
        case events.VotesStolen(transfers, weights):
            return messages.describe_vote_theft(transfers=transfers, weights=weights)
        case events.Blackmailed(_, target, required_vote):
            return messages.describe_blackmail(target=target, demand=required_vote)
        case events.TradeClosed(actor, target):
            return messages.describe_trade(seat=actor, target=target)
    return None


def _list_weights(context: ParlamentariumContext) -> list[int]:
    return [member.weight for member in context.view.members]
