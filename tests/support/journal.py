"""Render a stored game's journal as the text that was posted in the House."""

import json
import sqlite3
from contextlib import closing
from functools import cache

import cogs.british
import cogs.parlamentarium  # noqa: F401
from bot.models.session_state import SessionState
from bot.plugin.journal import render_journal_lines
from bot.plugin.render_context import RenderContext
from games.catalogue import GAMES


def read_journal_lines(database_path, game_id):
    """Return the game's lines, rendered as with a stopped clock. The imports of `cogs` register the keys."""
    with closing(sqlite3.connect(database_path, timeout=10)) as connection:
        connection.execute("BEGIN")
        [(session_json, state_json)] = connection.execute("SELECT ledger, state FROM games WHERE id = ?", (game_id,))
        rows = connection.execute("SELECT said FROM journal WHERE game = ? ORDER BY id", (game_id,)).fetchall()
    session_state = SessionState.model_validate_json(session_json)

    @cache
    def build_render_context():
        game = GAMES[session_state.kind].load_json(state_json)
        return RenderContext(
            game.view(None),
            None,
            game.state.entrants,
            {},
            game.move_adapter,
            session_state.stage,
            0,
            None,
            session_state.bluffer_seats,
        )

    return render_journal_lines(
        [line for (lines_json,) in rows for line in json.loads(lines_json)], session_state, build_render_context
    )
