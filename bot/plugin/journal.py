"""Rendering of journal lines as the text that was posted in the House."""

import logging
from collections.abc import Callable, Iterable
from typing import Any

from pydantic import TypeAdapter

from bot.models.message import Message
from bot.models.session_state import SessionState
from bot.plugin.message_registry import MessageContext, render_message
from bot.plugin.render_context import RenderContext
from bot.ui.bidi import isolate_names
from i18n import gettext

log = logging.getLogger(__name__)

MESSAGE_ADAPTER = TypeAdapter(Message)


def render_journal_lines(
    lines: Iterable[Any], session_state: SessionState, get_render_context: Callable[[], RenderContext[Any]]
) -> list[str]:
    """Return the text and embeds of `lines` as Markdown. A line of database format 1 is already a string."""
    rendered_lines, names = [], [name for participant in session_state.participants for name in participant.names]
    for line in lines:
        try:
            rendered_lines += (
                [isolate_names(line, names)]
                if isinstance(line, str)
                else _render_line(line, session_state, get_render_context)
            )
        except Exception:
            log.exception("a journal line could not be rendered", extra={"game": session_state.id})
            rendered_lines.append(gettext("(This line could not be read.)"))
    return rendered_lines


def _render_line(
    line: Any, session_state: SessionState, get_render_context: Callable[[], RenderContext[Any]]
) -> list[str]:
    message = MESSAGE_ADAPTER.validate_python(line)
    spec = render_message(message, MessageContext(session_state, get_render_context, message.tenure_count))
    parts = [spec.text, *(f"{embed.title}\n{embed.text}".strip() for embed in spec.embeds)]
    return [part for part in parts if part]
