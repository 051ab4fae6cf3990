"""Responses to lookups in a game that has ended. An abandoned game's cards stay secret."""

from collections.abc import Awaitable, Callable

from bot.interactions.context import InteractionContext
from bot.models.session_state import Stage
from bot.session.game_session import GameSession
from bot.ui.buttons import build_member_info_button
from bot.ui.message_spec import ButtonSpec, EmbedSpec, MessageSpec, Route, join_lines
from bot.ui.routes import HostActionName, SharedRoute
from i18n import gettext


async def show_result(context: InteractionContext) -> MessageSpec:
    """Return the response to `/game status`: the game's outcome."""
    async with context.session.lock:
        return MessageSpec(embeds=[_build_result_embed(context.session)], rows=[_build_buttons(context.session)])


async def show_final_hand(context: InteractionContext) -> MessageSpec:
    """Return the response to `/hand`: the working of the user's score, if they have one, and the outcome."""
    session = context.session
    async with session.lock:
        player = session.state.find_player(context.user_id) if session.state.stage is Stage.OVER else None
        containers = session.presenter.render_score(session.model.build_render_context(player)) if player else ()
        return MessageSpec(embeds=[_build_result_embed(session)], rows=[_build_buttons(session)], containers=containers)


ACTION_HANDLERS: dict[str, Callable[[InteractionContext], Awaitable[MessageSpec]]] = {
    SharedRoute.STATUS: show_result,
    SharedRoute.HAND: show_final_hand,
}
"""Overrides of the shared handlers of the same routes, for a game that has ended."""


def _build_result_embed(session: GameSession) -> EmbedSpec:
    title = session.presenter.title
    if session.state.stage is Stage.ABANDONED:
        return EmbedSpec(
            title,
            gettext(
                "That game is over. It was abandoned, so it has no scores and its cards stay secret. "
                "Open another with `/play`."
            ),
        )
    score_rows = session.model.build_render_context().format_score_rows(session.model.game.scores)
    return EmbedSpec(title, join_lines(gettext("That game is over. The final scores:"), score_rows))


def _build_buttons(session: GameSession) -> list[ButtonSpec]:
    buttons = [
        build_member_info_button(),
        ButtonSpec(gettext("Rules"), Route(SharedRoute.RULES)),
    ]
    if session.state.stage is Stage.ABANDONED:
        return buttons
    return [
        ButtonSpec(
            gettext("Rematch"), Route(SharedRoute.HOST_ACTION.with_arguments(HostActionName.REMATCH)), "primary"
        ),
        ButtonSpec(gettext("Export"), Route(SharedRoute.EXPORT)),
        *buttons,
    ]
