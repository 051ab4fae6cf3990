"""Handlers that report on a game: its current status, and its export once it has finished."""

from functools import partial

from bot import screens
from bot.client.bot import Backbench
from bot.interactions.context import ActionHandler, InteractionContext
from bot.models.session_state import Stage
from bot.plugin.journal import render_journal_lines
from bot.runtime.scheduler import TaskScheduler
from bot.services import export
from bot.session import notices
from bot.ui.message_spec import ButtonSpec, ContainerSpec, MessageSpec, Route
from bot.ui.routes import SharedRoute
from bot.ui.wizard import Wizard
from games.core.game import UserError
from i18n import gettext
from storage import games
from storage.database import Database

RECENT_LINE_COUNT = 12


async def _handle_status(context: InteractionContext, wizard: Wizard, _: str, *, database: Database) -> MessageSpec:
    """Return the public board, followed by the last `RECENT_LINE_COUNT` journal lines if the game is dealt."""
    session = context.session
    async with session.lock:
        if not (board := screens.render_board(session, None)):
            raise UserError(notices.explain_moves_unavailable(session.state))
    if not session.state.is_dealt:
        return board.spec
    stored_lines = await games.load_recent_lines(database, session.id, RECENT_LINE_COUNT)
    async with session.lock:
        recent_text = "\n".join(
            render_journal_lines(stored_lines, session.state, session.model.build_render_context)[-RECENT_LINE_COUNT:]
        )
    journal = ContainerSpec(gettext("Lately in the House"), [recent_text])
    host_menu_button = ButtonSpec(gettext("Pause, extend or end"), Route(SharedRoute.HOST_MENU))
    return MessageSpec(containers=[*board.spec.containers, journal], rows=[*board.spec.rows, [host_menu_button]])


async def _handle_export(
    context: InteractionContext, wizard: Wizard, _: str, *, database: Database, scheduler: TaskScheduler
) -> MessageSpec:
    """Return the export files of a finished game, which are built from a snapshot in a worker thread."""
    session = context.session
    context.consume_rate_limit(10)
    async with session.lock:
        if session.state.stage is not Stage.OVER:
            raise UserError(
                gettext("Only a game that was played to the end has a record. Until then its seed is secret.")
            )
        # All four are read under one lock, so that an erasure cannot interleave with them.
        game = session.model.game.load_json(session.model.game.dump_json())
        session_state = session.state.model_copy(deep=True)
        render_context = session.model.build_render_context()
        journal = await games.load_journal(database, session.id)
    files = await scheduler.run_in_thread(
        "reports", lambda: export.build_export_files(game, journal, session_state, render_context, session.presenter)
    )
    return MessageSpec(
        gettext("The record, a timeline and the scores. `backbench verify` checks the record against its hash."),
        files=files,
    )


def build_action_handlers(bot: Backbench) -> dict[str, ActionHandler]:
    """Return this module's action handlers by name, bound to the services of `bot` that each needs."""
    return {
        SharedRoute.STATUS: partial(_handle_status, database=bot.database),
        SharedRoute.EXPORT: partial(_handle_export, database=bot.database, scheduler=bot.clock.scheduler),
    }
