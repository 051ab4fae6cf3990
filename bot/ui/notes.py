"""The form that asks for a note, and the Markdown that shows one to its recipient."""

from bot.ui.bidi import isolate_name
from bot.ui.forms import TextField
from bot.ui.text import escape_markdown, sanitize_text
from bot.ui.wizard import Wizard
from games.core.game import UserError
from i18n import gettext

MAX_NOTE_LENGTH = 200
"""In code points, which never outnumber UTF-16 units, so any note that Discord's form accepts is valid."""


def ask_note(wizard: Wizard, title: str, text: str) -> str:
    """Return a note on one line, which can be empty. This must be the last question of its flow."""
    field = TextField(
        gettext("Your note"),
        MAX_NOTE_LENGTH,
        wizard.draft_text[:MAX_NOTE_LENGTH],
        gettext("Up to {count} characters, shown as plain text on one line.", count=MAX_NOTE_LENGTH),
        is_required=False,
        is_multiline=True,
    )
    [typed_text] = wizard.ask_form(title, [field], text)
    note = sanitize_text(typed_text, keeps_emoji_tags=True)
    if len(note) > MAX_NOTE_LENGTH:
        raise UserError(
            gettext(
                "Your note has {length} characters, and the limit is {limit}, so nothing was sent. Some emoji count"
                " as several. Press Change to shorten it.",
                length=len(note),
                limit=MAX_NOTE_LENGTH,
            )
        )
    return note


def format_note(note: str, sender_markdown: str) -> str:
    """Return `note`, a result of `ask_note`, as a literal quotation that is attributed to `sender_markdown`."""
    heading = gettext("💬 {name} wrote this note. It is not a promise, and I do not enforce it:", name=sender_markdown)
    return f"{heading}\n> “{isolate_name(escape_markdown(note))}”"
