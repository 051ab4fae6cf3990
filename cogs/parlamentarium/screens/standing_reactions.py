"""Standing reactions: what each one plays, when it expires, and the screen that offers them."""

from enum import StrEnum

from bot.models.message import Message
from bot.models.session_state import Stage
from bot.plugin.message_registry import MessageContext, define_message
from bot.plugin.presenter import StandingOrder
from bot.ui.buttons import build_hand_button
from bot.ui.message_spec import BlockSpec, ButtonSpec, ContainerSpec, MessageSpec, Route, SectionSpec, join_lines
from bot.ui.wizard import Wizard
from cogs.parlamentarium.formatting import EMBED_COLOUR, ParlamentariumContext
from cogs.parlamentarium.routes import ParlamentariumRoute
from cogs.parlamentarium.screens import previews
from cogs.shared.standing_orders import build_order_route, build_revoke_button, check_by_post
from games.core.game import UserError
from games.parlamentarium.model.moves import Discard, Move, Pass, Play, React
from games.parlamentarium.model.pending_action import PendingAction
from games.parlamentarium.model.state import Phase
from games.parlamentarium.scenario.constants import Action
from i18n import gettext, ngettext


class StandingReaction(StrEnum):
    """Identify a standing order. Sessions and posted messages contain these values, so none can change."""

    BLOCK = "block"
    PASS = "pass"


def list_orders() -> dict[str, StandingOrder]:
    """Return each standing reaction by key."""
    return {
        StandingReaction.BLOCK: StandingOrder(
            gettext("Block anything aimed at me"),
            gettext("Until your next turn, I play your Block on any card aimed at you, and let the rest pass."),
        ),
        StandingReaction.PASS: StandingOrder(
            gettext("Pass until my turn"), gettext("Until your next turn, I let every card pass. You keep your cards.")
        ),
    }


def choose_block(context: ParlamentariumContext) -> React | None:
    """Return the Block that the standing reaction of `context.seat` plays in the open window, if any."""
    view, block = context.view, React(context.view.prompt, Action.BLOCK)
    if context.standing_order != StandingReaction.BLOCK or block not in view.choices:
        return None
    assert view.pending_action
    return block if context.seat in view.pending_action.list_targeted_seats(len(view.members)) else None


def has_expired(context: ParlamentariumContext) -> bool:
    """Return whether the open prompt is the turn of `context.seat`.

    That ends both reactions. If one outlasted the other, the next window would reveal which had been chosen.
    """
    return context.view.phase is Phase.TURN and context.view.turn_seat == context.seat


def render_menu(wizard: Wizard, context: ParlamentariumContext) -> MessageSpec:
    """Render each standing reaction beside the button that sets or revokes it."""
    check_by_post(is_by_post=context.is_by_post)
    if context.seat is None:
        raise UserError(gettext("You are not playing in this game. /game join takes a seat, if there is one."))
    if context.stage not in (Stage.BRIEFING, Stage.PLAYING):
        raise UserError(gettext("The game is over, so there are no more cards to answer."))
    blocks: list[BlockSpec] = [
        gettext(
            "I can answer cards for you, so that nobody waits. Your choice is secret."
            " You still trade and vote yourself."
        )
    ]
    for key, order in list_orders().items():
        is_active = key == context.standing_order
        text = join_lines(
            gettext("**{label}** is on.", label=order.label) if is_active else f"**{order.label}**",
            order.description,
            _describe_block_count(_count_blocks(context)) if key == StandingReaction.BLOCK else None,
        )
        set_button = ButtonSpec(gettext("Turn on"), build_order_route(key), "primary")
        blocks.append(SectionSpec(text, build_revoke_button() if is_active else set_button))
    blocks.append(
        gettext(
            "-# Aimed at you means: any card played on you, even Trade or Share; a Reverse that turns a card against"
            " you; and a Block on the card that you played in your turn."
        )
    )
    return MessageSpec(
        containers=[ContainerSpec(gettext("Standing reaction"), blocks, EMBED_COLOUR)], rows=[[build_hand_button()]]
    )


def list_menu_buttons(context: ParlamentariumContext) -> list[ButtonSpec]:
    """Return the button that opens `render_menu`, or nothing unless the game is by post."""
    return [ButtonSpec(gettext("Standing reaction"), Route(ParlamentariumRoute.STANDING))] * context.is_by_post


def describe_status(context: ParlamentariumContext) -> str | None:
    """Return the standing reaction of `context.seat`, or None if it has none."""
    if not (order := list_orders().get(context.standing_order or "")):
        return None
    return join_lines(
        gettext("Your standing reaction is **{label}**.", label=order.label),
        _describe_block_count(_count_blocks(context)) if context.standing_order == StandingReaction.BLOCK else None,
    )


def describe_advice(context: ParlamentariumContext, move: Move) -> str | None:
    """Return what the receipt of `move` says about standing reactions. `context` is from before the move."""
    if context.standing_order == StandingReaction.BLOCK and move == React(context.view.prompt, Action.BLOCK):
        return _describe_block_count(_count_blocks(context) - 1)
    if list_receipt_buttons(context, move):
        return gettext("-# Going away? I can block or pass for you until your next turn.")
    return None


def list_receipt_buttons(context: ParlamentariumContext, move: Move) -> list[ButtonSpec]:
    """Return a button for each standing reaction, if `move` is a turn or a pass by post and the seat has none."""
    if not context.is_by_post or context.standing_order or not isinstance(move, Play | Discard | Pass):
        return []
    return [ButtonSpec(order.label, build_order_route(key)) for key, order in list_orders().items()]


def build_block_report(context: ParlamentariumContext) -> Message:
    """Return the secret report of the Block that `choose_block` returns for `context`."""
    action = context.view.pending_action
    assert action and context.seat is not None
    return describe_block(
        action=action.with_reaction(context.seat, Action.BLOCK), block_count=_count_blocks(context) - 1
    )


@define_message("parlamentarium.standing_block")
def describe_block(context: MessageContext, *, action: PendingAction, block_count: int) -> MessageSpec:
    """Report the Block that ends the chain of `action`, after which its player holds `block_count` more."""
    public_context = context.get_render_context()
    blocks: list[BlockSpec] = [
        previews.describe_chain(public_context, action),
        _describe_block_count(block_count),
        [build_hand_button(), *list_menu_buttons(public_context)],
    ]
    return MessageSpec(containers=[ContainerSpec(gettext("I played your Block"), blocks, EMBED_COLOUR)])


def _count_blocks(context: ParlamentariumContext) -> int:
    assert context.view.hand
    return context.view.hand.actions.count(Action.BLOCK)


def _describe_block_count(block_count: int) -> str:
    if not block_count:
        return gettext("You hold no Block now, so every card passes.")
    return ngettext("You hold {count} Block.", "You hold {count} Blocks.", block_count)
