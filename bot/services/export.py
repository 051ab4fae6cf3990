"""Export of a finished game as files: a JSON record, a text timeline and CSV scores."""

import csv
import io
import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from bot.models.session_state import SessionState
from bot.plugin.journal import render_journal_lines
from bot.plugin.presenter import AnyPresenter
from bot.plugin.render_context import RenderContext
from bot.session.results import find_result_holders, list_other_holders
from bot.ui.text import strip_markdown
from games.core.game import AnyGame
from games.core.record import build_record
from games.core.steps import Step
from i18n import pgettext
from storage.games import JournalEntry

_FORMULA_PREFIXES = ("=", "+", "-", "@", "\t", "\r", "\N{FULLWIDTH EQUALS SIGN}")


def build_export_files(
    game: AnyGame,
    journal: Sequence[JournalEntry],
    session_state: SessionState,
    context: RenderContext[Any],
    presenter: AnyPresenter,
) -> dict[str, str]:
    """Return the content of each export file of `game`, by file name."""
    steps = (Step(entry.at, entry.seat, json.loads(entry.move), []) for entry in journal if entry.move)
    stem = f"{session_state.kind}-{session_state.id}"
    return {
        f"{stem}.json": build_record(game, steps).model_dump_json(),
        f"{stem}-timeline.txt": format_timeline(journal, session_state, context),
        f"{stem}-scores.csv": format_csv(build_score_rows(session_state, context, presenter)),
    }


def format_timeline(journal: Iterable[JournalEntry], session_state: SessionState, context: RenderContext[Any]) -> str:
    """Return the lines of `journal` as plain text, each prefixed with its play time."""
    timeline_lines = []
    for entry in journal:
        minutes, seconds = divmod(int(entry.at), 60)
        for line in render_journal_lines(entry.lines, session_state, partial(replace, context, play_time=entry.at)):
            plain_text = strip_markdown(
                re.sub(r"(?<!\\)<t:\d+:\w>", lambda _: pgettext("relative time", "shortly"), line)
            )
            timeline_lines.append(
                f"{minutes // 60}:{minutes % 60:02}:{seconds:02}  " + plain_text.replace("\n", "\n         ")
            )
    return "\n".join(timeline_lines) + "\n"


def build_score_rows(
    session_state: SessionState, context: RenderContext[Any], presenter: AnyPresenter
) -> list[dict[str, Any]]:
    """Return the score sheet, with each row named for whoever is credited with that seat's result."""
    holders = find_result_holders(session_state)
    return [
        {"name": holders[seat].entrant.name, "player": holders[seat].entrant.player}
        | columns
        | {"also played by": ", ".join(list_other_holders(session_state, holders[seat]))}
        for seat, columns in presenter.build_score_sheet(context)
    ]


def format_csv(rows: Sequence[dict[str, Any]]) -> str:
    """Return `rows` as CSV, with a byte order mark, without which Excel misreads non-ASCII names."""
    buffer = io.StringIO("\N{BYTE ORDER MARK}")
    buffer.seek(1)
    writer = csv.DictWriter(buffer, list(rows[0]), quoting=csv.QUOTE_NONNUMERIC)
    writer.writeheader()
    writer.writerows({key: _escape_formula(value) for key, value in row.items()} for row in rows)
    return buffer.getvalue()


def _escape_formula(value: Any) -> Any:
    """Prefix `value` with an apostrophe if a spreadsheet would evaluate it as a formula."""
    return f"'{value}" if isinstance(value, str) and value.startswith(_FORMULA_PREFIXES) else value
