"""HTML for messages and forms, from Jinja templates that escape every value."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any
from urllib.parse import quote

import discord
import jinja2

from bot.demo.browser.directory import Directory
from bot.demo.browser.fields import Payload, build_component_field, format_with_emoji
from bot.demo.browser.markdown import render_markdown
from bot.demo.simulator import is_pinged_by_role
from i18n import gettext

INLINE_CONTENT_TYPES = ("image/png", "image/jpeg", "image/gif", "image/webp")
"""Any other file is sent as a download, since a browser could run script in it."""

_environment = jinja2.Environment(
    loader=jinja2.PackageLoader(__package__), autoescape=True, auto_reload=False, trim_blocks=True, lstrip_blocks=True
)
_environment.globals |= {"gettext": gettext, "ComponentType": discord.ComponentType, "ButtonStyle": discord.ButtonStyle}
_environment.filters |= {"with_emoji": format_with_emoji, "checksum": lambda text: zlib.crc32(text.encode())}


def render_template(name: str, directory: Directory, **context: Any) -> str:
    """Render the template `name` with `context`, for a reader who can see `directory`."""
    return _environment.get_template(name).render(
        render_markdown=partial(render_markdown, names=directory.names),
        build_field=partial(build_component_field, directory=directory),
        **context,
    )


@dataclass(frozen=True, slots=True)
class RenderedMessage:
    """Hold `message` as one player sees it."""

    message: discord.Message
    payload: Payload
    """Every part of `message` that an edit can change."""
    is_ping: bool
    """Whether it calls the reader, even if silently."""
    html: str


def render_message(
    message: discord.Message, reader_id: int, directory: Directory, cached: RenderedMessage | None
) -> RenderedMessage:
    """Render `message` for the user `reader_id`, or return `cached` if it has the same content."""
    payload = {
        "content": message.content,
        "embeds": [embed.to_dict() for embed in message.embeds],
        "components": [component.to_dict() for component in message.components],
        "attachment_ids": [attachment.id for attachment in message.attachments],
    }
    if cached and cached.payload == payload:
        return cached
    mentions_reader = _is_mentioned(message, reader_id, directory)
    # An ephemeral message answers the reader's own action, unless it is a later follow-up that calls them.
    is_unsolicited = message.author.id != reader_id and (mentions_reader or not message.flags.ephemeral)
    is_mention = is_unsolicited and mentions_reader
    # Discord notifies a user of every DM.
    is_ping = is_mention or (is_unsolicited and message.guild is None)
    embedded_urls = [media.url for embed in message.embeds for media in (embed.image, embed.thumbnail)]
    embedded = [_find_attachment(message.attachments, url) for url in embedded_urls]
    html = render_template(
        "message.html",
        directory,
        message=message,
        payload=payload,
        is_unsolicited=is_unsolicited,
        is_mention=is_mention and not message.flags.suppress_notifications,
        is_ping=is_ping and not message.flags.suppress_notifications,
        row_index=_find_trailing_rows(message.components),
        inline_content_types=INLINE_CONTENT_TYPES,
        # A Components V2 message shows a file only where a component refers to it.
        listed_attachments=[] if message.flags.components_v2 else [a for a in message.attachments if a not in embedded],
        find_attachment=partial(_find_attachment, message.attachments),
        get_file_url=lambda attachment: f"files/{attachment.id}/{quote(attachment.filename, safe='')}",
    )
    return RenderedMessage(message, payload, is_ping, html)


def _is_mentioned(message: discord.Message, user_id: int, directory: Directory) -> bool:
    """Return whether `message` mentions `user_id`, one of that user's roles, or everyone."""
    member = directory.members.get(user_id)
    return (
        message.mention_everyone
        or any(user.id == user_id for user in message.mentions)
        or bool(message.role_mentions and member and is_pinged_by_role(member, message))
    )


def _find_trailing_rows(components: Sequence[discord.Component]) -> int:
    """Return the index from which every item of `components` is an action row."""
    indexes = (index + 1 for index, item in enumerate(components) if not isinstance(item, discord.ActionRow))
    return max(indexes, default=0)


def _find_attachment(attachments: Sequence[discord.Attachment], url: str | None) -> discord.Attachment | None:
    return next((item for item in attachments if url in (item.url, f"attachment://{item.filename}")), None)
