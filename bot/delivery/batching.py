"""Merging one destination's pending messages into as few Discord messages as possible."""

import hashlib
import json
import logging
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cache, partial
from operator import attrgetter

import discord

from bot.delivery import error_codes
from bot.models.outbox import OutboxMessage
from bot.runtime.scheduler import TaskScheduler
from bot.screens import Board
from bot.session.game_session import GameSession
from bot.ui import layout
from bot.ui.message_spec import MAX_CONTENT_LENGTH, ContainerSpec, MessageSpec
from bot.ui.text import count_utf16_units
from i18n import LazyText, gettext, gettext_noop

log = logging.getLogger(__name__)

PLACEHOLDER_HINT = gettext_noop("`/game status` and `/hand` show the game.")
"""The English text by which `bot.recovery` recognises a posted placeholder."""


@dataclass(frozen=True)
class MessageBatch:
    """Hold the `spec` of one Discord message, and the `outbox_messages` and `board` that it delivers."""

    spec: MessageSpec
    outbox_messages: Sequence[OutboxMessage]
    board: Board | None
    images: Mapping[int, bytes] = field(default_factory=dict)
    """PNG data by embed index."""
    is_silent: bool = False
    """Whether it must ping nobody and cause no notification."""

    @property
    def allowed_mentions(self) -> discord.AllowedMentions:
        if self.is_silent:
            return discord.AllowedMentions.none()
        user_ids = dict.fromkeys(user_id for message in self.outbox_messages for user_id in message.mention_user_ids)
        roles = [discord.Object(message.mention_role_id) for message in self.outbox_messages if message.mention_role_id]
        return discord.AllowedMentions(everyone=False, roles=roles or False, users=list(map(discord.Object, user_ids)))


def build_batch(outbox_messages: Sequence[OutboxMessage], board: Board | None) -> MessageBatch:
    """Merge the longest prefix of `outbox_messages` that fits in one Discord message.

    Text-only messages are prepended to the next message that has embeds or components, or else to `board`.
    """
    text = ""
    for index, message in enumerate(outbox_messages):
        spec = replace(message.spec, text=f"{text}\n{message.spec.text}".strip())
        is_last = index == len(outbox_messages) - 1
        if board and is_last and spec.is_text_only:
            # The last message can be a call, which must stay with the board's controls if it can.
            spec = replace(board.spec, text=spec.text)
        is_too_long = count_utf16_units(spec.text) > MAX_CONTENT_LENGTH or (
            spec.containers and not layout.fits_one_message(spec)
        )
        if is_too_long and index:
            return MessageBatch(MessageSpec(text), outbox_messages[:index], None)
        if is_too_long or not message.spec.is_text_only:
            return MessageBatch(replace(message.spec, text=spec.text), outbox_messages[: index + 1], None)
        text = spec.text
    return MessageBatch(replace(board.spec, text=text) if board else MessageSpec(text), outbox_messages, board)


def add_header(batch: MessageBatch, header: str) -> MessageBatch:
    """Return `batch` with the line `header` first, unless its message would then exceed Discord's limits."""
    spec = batch.spec.prepend_text(header)
    fits = layout.fits_one_message(spec) if spec.containers else count_utf16_units(spec.text) <= MAX_CONTENT_LENGTH
    return replace(batch, spec=spec) if fits else batch


def build_placeholder(
    spec: MessageSpec, error: discord.HTTPException, *, is_board: bool = False, mention_user_ids: Sequence[int] = ()
) -> MessageSpec:
    """Return the replacement for a rejected `spec`: the cause of `error`, with the same buttons and mentions."""
    subject = gettext("this board") if is_board else gettext("a message of mine")
    text = f"{error_codes.describe_content_rejection(error, subject)} {LazyText(PLACEHOLDER_HINT)}"
    # A form error may be about the buttons themselves.
    rows = layout.list_control_rows(spec) if error.code in error_codes.FILTER_CODES else ()
    if is_board:
        return MessageSpec(containers=[ContainerSpec("", [text])], rows=rows)
    return MessageSpec(" ".join([text, *(f"<@{user_id}>" for user_id in mention_user_ids)]), rows=rows)


@cache
def _build_field_getter(spec_class: type) -> Callable[[object], object]:
    return attrgetter(*(spec_field.name for spec_field in fields(spec_class)))


def _get_field_values(spec: object) -> object:
    spec_class: type = type(spec)
    return _build_field_getter(spec_class)(spec)


_FIELD_VALUE_ENCODER = json.JSONEncoder(default=_get_field_values, check_circular=False)
"""Encodes each dataclass as an array of its field values."""


def compute_digest(spec: MessageSpec) -> str:
    """Hash the values in `spec`. The digest is stored, so it must not depend on a class, field or enum name."""
    return hashlib.sha256(_FIELD_VALUE_ENCODER.encode(spec).encode()).hexdigest()[:16]


async def render_images(batch: MessageBatch, session: GameSession, scheduler: TaskScheduler) -> MessageBatch:
    """Return `batch` with its images. One that fails to render is omitted, since the text has the same facts."""
    images = {}
    for index, embed in enumerate(batch.spec.embeds):
        if image := embed.image:
            render_image = partial(session.presenter.image_renderers[image.renderer_name], **image.parameters)
            try:
                images[index] = await scheduler.run_in_thread("images", render_image)
            except Exception:
                log.exception("an image could not be rendered", extra={"game": session.id, "kind": image.renderer_name})
    return replace(batch, images=images)
