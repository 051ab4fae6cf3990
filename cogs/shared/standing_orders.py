"""Setting and revoking a standing order. A game's own screens offer the choice."""

from bot.client.bot import Backbench
from bot.interactions.context import InteractionContext
from bot.models.session_state import Player
from bot.session import automatic_answers, notices
from bot.session.transaction import SessionTransaction
from bot.ui.buttons import build_hand_button
from bot.ui.message_spec import ButtonSpec, MessageSpec, Route, join_lines
from bot.ui.routes import SharedRoute
from bot.ui.wizard import UnknownComponentError, Wizard
from games.core.game import UserError
from i18n import gettext

REVOKE_ARGUMENT = "off"
"""The route argument in place of an order's key. Posted messages contain this value, so it cannot change."""


def build_order_route(order_key: str) -> Route:
    """Return the route that sets the user's standing order to `order_key`."""
    return Route(SharedRoute.STANDING_ORDER.with_arguments(order_key))


def build_revoke_button() -> ButtonSpec:
    return ButtonSpec(gettext("Turn off"), build_order_route(REVOKE_ARGUMENT), "danger")


def check_by_post(*, is_by_post: bool) -> None:
    """Raise `UserError` unless `is_by_post`."""
    if not is_by_post:
        raise UserError(gettext("Standing reactions are for games by post. /settings chooses when you are asked."))


def _change_order(transaction: SessionTransaction, player: Player, order_key: str | None) -> None:
    """Set the standing order of `player` to `order_key`, or revoke it if that is None, and update the open prompt."""
    model, session_state = transaction.model, transaction.session_state
    transaction.process_deadlines()
    check_by_post(is_by_post=session_state.is_by_post)
    if not session_state.is_dealt or (order_key and session_state.is_paused):
        raise UserError(notices.explain_moves_unavailable(session_state))
    player.standing_order, transaction.should_refresh_dms = order_key, True
    for prompt in model.presenter.list_prompts(model.build_render_context()):
        # A prompt that this transaction opened is handled when it is announced.
        if prompt.key in session_state.prompt_reminder_times and (
            notification := automatic_answers.apply_changed_order(model, prompt, player, transaction.play_time)
        ):
            transaction.queue_message(notification)
    transaction.process_deadlines()


async def _handle_standing_order(context: InteractionContext, wizard: Wizard, argument: str) -> MessageSpec:
    order = context.session.presenter.list_standing_orders().get(argument)
    if not order and argument != REVOKE_ARGUMENT:
        raise UnknownComponentError
    async with context.begin_transaction() as transaction:
        player = context.require_player()
        _change_order(transaction, player, argument if order else None)
    if not order:
        text = gettext("Your standing reaction is off. You answer cards yourself again.")
        return MessageSpec(text, rows=[[build_hand_button()]])
    if not player.standing_order:
        text = gettext("Your turn has now started, which ends a standing reaction. Set it again after you play.")
        return MessageSpec(text, rows=[[build_hand_button()]])
    text = join_lines(gettext("Your standing reaction is **{label}**.", label=order.label), order.description)
    return MessageSpec(text, rows=[[build_hand_button(), build_revoke_button()]])


async def setup(bot: Backbench) -> None:
    """Register this module's action handler with `bot`."""
    bot.router.action_handlers[SharedRoute.STANDING_ORDER] = _handle_standing_order
