"""A seat's legal moves as a card and then a target, for both buttons and slash commands."""

from dataclasses import dataclass

from bot.ui.text import escape_markdown
from cogs.parlamentarium import formatting
from cogs.parlamentarium.formatting import ParlamentariumContext
from games.core.game import UserError
from games.parlamentarium.model.moves import Discard, Give, Move, Pass, Play, React, Vote
from games.parlamentarium.model.pending_action import PendingAction
from games.parlamentarium.model.state import Phase
from games.parlamentarium.text import format_action, format_info_card
from i18n import gettext, lazy_gettext
from i18n.formatting import format_list

PROMPT_CLOSED_TEXT = lazy_gettext("That moment has passed. See /hand for what is open now.")


@dataclass(frozen=True)
class MoveGroup:
    """Hold the legal `moves` behind one button: a card with each of its target sets, or a single answer."""

    label: str
    moves: list[Move]


def list_move_groups(context: ParlamentariumContext) -> list[MoveGroup]:
    """Group the seat's legal moves. A hand is constant during a prompt, so a group's index is its option key."""
    groups: dict[object, MoveGroup] = {}
    for move in context.view.choices:
        key = _get_group_key(context, move)
        if key not in groups:
            groups[key] = MoveGroup(_format_label(context, move), [move])
        elif isinstance(move, Play):
            groups[key].moves.append(move)
    return list(groups.values())


def format_targets(context: ParlamentariumContext, move: Move) -> str:
    """Return the targets of `move`, and its ally if it has one, as plain text."""
    assert isinstance(move, Play)
    assert context.seat is not None
    ally = PendingAction(context.seat, move.card, move.on).find_ally(len(context.entrants))
    names = format_list(context.seat_labels[seat] for seat in move.on)
    return names if ally is None else gettext("{names} (helping {ally})", names=names, ally=context.seat_labels[ally])


def build_no_move_error(context: ParlamentariumContext) -> UserError:
    """Return the error for a seat that has no legal move."""
    view = context.view
    if view.phase is Phase.TURN:
        name = view.members[view.prompted_seats[0]].name
        return UserError(gettext("It is {name}'s turn. /hand shows what comes next.", name=name))
    return UserError(gettext("You have nothing to answer now. /hand shows what comes next."))


def format_receipt(context: ParlamentariumContext, move: Move) -> str:
    """Return the confirmation of `move`, from the view before it is applied."""
    view = context.view
    assert view.hand
    match move:
        case Play(_, card, targets):
            return gettext("You play {play}.", play=formatting.format_play(card, targets, context.format_seat))
        case React(_, card):
            return gettext("You answer with **{card}**.", card=format_action(card))
        case Vote(_, is_yes):
            vote = formatting.format_vote(is_yes)
            return gettext("You vote **{vote}**. Votes are secret until the count.", vote=vote)
        case Discard(_, slot):
            return gettext("You discard {card}.", card=format_action(view.hand.actions[slot]))
        case Give(_, slot):
            return gettext("You give {card}.", card=escape_markdown(_format_gift(context, slot)))
        case Pass():
            return gettext("You give nothing.") if view.phase is Phase.TRADE else gettext("You let it pass.")


def _get_group_key(context: ParlamentariumContext, move: Move) -> object:
    assert context.view.hand
    if isinstance(move, Give):
        return context.view.hand.face_down[move.slot]
    return move.card if isinstance(move, Play) else move


def _format_label(context: ParlamentariumContext, move: Move) -> str:
    view = context.view
    assert view.hand
    match move:
        case Play(_, card, _) | React(_, card):
            return format_action(card)
        case Discard(_, slot):
            return gettext("Discard {card}", card=format_action(view.hand.actions[slot]))
        case Give(_, slot):
            return gettext("Give {card}", card=_format_gift(context, slot))
        case Pass():
            return gettext("Give nothing") if view.phase is Phase.TRADE else gettext("Let it pass")
        case Vote(_, is_yes):
            return formatting.format_vote(is_yes)


def _format_gift(context: ParlamentariumContext, slot: int) -> str:
    assert context.view.hand
    return format_info_card(context.view.hand.face_down[slot], context.view.bill_definition)
