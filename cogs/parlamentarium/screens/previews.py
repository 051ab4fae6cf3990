"""What an action card would do, from the public view."""

from collections import defaultdict

from bot.ui.message_spec import join_lines
from cogs.parlamentarium.formatting import ParlamentariumContext, format_play, format_vote, format_weight
from games.parlamentarium.model.pending_action import PendingAction, Resolution
from games.parlamentarium.model.scoring import compute_penalty
from games.parlamentarium.scenario.constants import BLACKMAIL_VOTES, STEAL_ACTIONS, Action
from games.parlamentarium.text import format_action
from i18n import gettext, ngettext


def describe_chain(context: ParlamentariumContext, action: PendingAction) -> str:
    """Return a line for the card of `action`, and one for each reaction to it."""
    play = format_play(action.card, action.targets, context.format_seat)
    return join_lines(
        gettext("{name} has played {play}.", name=context.format_seat(action.seat), play=play),
        (
            gettext(
                "{name} has answered with **{card}**.",
                name=context.format_seat(reaction.seat),
                card=format_action(reaction.card),
            )
            for reaction in action.reactions
        ),
    )


def describe_window(context: ParlamentariumContext, action: PendingAction) -> str:
    """Return the cards played in `action`, and their effect if no other seat reacts."""
    return join_lines(
        describe_chain(context, action), gettext("__If nobody answers__"), describe_outcome(context, action)
    )


def describe_reaction(context: ParlamentariumContext, action: PendingAction, seat: int, card: Action) -> str:
    """Return the effect of `action` if `seat` answers it with `card`, and no other seat reacts."""
    return join_lines(
        gettext("__If you play {card}__", card=format_action(card)),
        describe_outcome(context, action.with_reaction(seat, card)),
    )


def describe_outcome(context: ParlamentariumContext, action: PendingAction) -> str:
    """Return who gains and who loses what under the current resolution of `action`."""
    if action.resolution is Resolution.BLOCKED:
        return gettext("{card} is cancelled. Nobody gains or loses.", card=format_action(action.card))
    if action.card in STEAL_ACTIONS:
        return _describe_weight_changes(context, action)
    if action.card is Action.GET_INFO:
        return gettext("{name} draws a secret info card.", name=context.format_seat(action.seat))
    actor_seat, target_seat = action.actor_and_target
    actor, target = context.format_seat(actor_seat), context.format_seat(target_seat)
    if action.card in BLACKMAIL_VOTES:
        required_vote = BLACKMAIL_VOTES[action.card]
        return ngettext(
            "{target} must vote {vote} at the next vote, or lose {count} point.",
            "{target} must vote {vote} at the next vote, or lose {count} points.",
            compute_penalty(not required_vote, (*context.view.members[target_seat].blackmail, action.card)),
            target=target,
            vote=format_vote(required_vote),
        )
    if action.card is Action.TRADE:
        return gettext("{actor} and {target} each choose a secret info card, and swap.", actor=actor, target=target)
    if action.card is Action.SHARE:
        return gettext(
            "{actor} and {target} each see up to two of the other's secret info cards.", actor=actor, target=target
        )
    if not context.view.members[target_seat].face_down_count:
        return gettext("{target} has no secret info card, so nobody gains or loses.", target=target)
    if action.card is Action.REVEAL:
        return gettext("Everyone sees one secret info card of {target}, picked at random.", target=target)
    return gettext("{actor} takes one secret info card from {target}, picked at random.", actor=actor, target=target)


def _describe_weight_changes(context: ParlamentariumContext, action: PendingAction) -> str:
    members = context.view.members
    weights = [member.weight for member in members]
    action.transfer_weights(weights)
    seats_by_change = defaultdict(list)
    for member, weight in zip(members, weights, strict=True):
        seats_by_change[weight - member.weight].append(member.seat)
    lines = [_describe_weight_change(context, *item) for item in sorted(seats_by_change.items()) if item[0]]
    return join_lines(lines) or gettext("There are no votes left to take, so nobody gains or loses.")


def _describe_weight_change(context: ParlamentariumContext, change: int, seats: list[int]) -> str:
    fields = {"names": context.format_seats(seats), "weight": format_weight(abs(change))}
    if change > 0:
        return ngettext(
            "{names} gains {weight} of the vote.", "{names} each gain {weight} of the vote.", len(seats), **fields
        )
    return ngettext(
        "{names} loses {weight} of the vote.", "{names} each lose {weight} of the vote.", len(seats), **fields
    )
