"""The response to an interaction, which is ephemeral unless it is an edit of a board."""

import asyncio
import logging
from typing import Any

import discord

from bot.delivery import error_codes
from bot.delivery.error_codes import ErrorCode
from bot.ui import layout
from bot.ui.forms import FormSpec
from bot.ui.message_spec import MessageSpec
from i18n import gettext

log = logging.getLogger(__name__)


class InteractionResponder:
    """Serialize the deferral of one `interaction` and the response to it."""

    def __init__(self, interaction: discord.Interaction) -> None:
        self._interaction = interaction
        self._lock = asyncio.Lock()
        self.edits_original = bool(interaction.message and interaction.message.flags.ephemeral)
        """Whether the response replaces the ephemeral message that holds the pressed component."""
        self._is_layout = bool(self.edits_original and interaction.message and interaction.message.flags.components_v2)
        """Whether the response uses Components V2. An edit cannot remove that flag from a message."""

    @property
    def is_deferred(self) -> bool:
        """Whether the initial response has been sent or is in flight."""
        return self._lock.locked() or self._interaction.response.is_done()

    async def defer_response(self) -> None:
        async with self._lock:
            if not self._interaction.response.is_done():
                # Without `thinking`, the response would edit the component's message, even a public one.
                await self._interaction.response.defer(ephemeral=True, thinking=not self.edits_original)

    async def send_form(self, form: FormSpec, game_id: str) -> None:
        """Open `form`, or send its fallback. A modal cannot follow a deferral or answer another modal."""
        async with self._lock:
            if not (
                self._interaction.response.is_done() or self._interaction.type is discord.InteractionType.modal_submit
            ):
                await self._interaction.response.send_modal(form.build_modal(game_id))
                return
        await self.send_message(form.fallback, game_id)

    async def send_message(self, spec: MessageSpec, game_id: str) -> None:
        """Send the pages of `spec`, with components bound to `game_id`. Replace a rejected page with the reason."""
        self._is_layout |= bool(spec.containers)
        for index, page in enumerate(layout.split_pages(spec) if self._is_layout else spec.split_pages()):
            send_page = self._send_followup if index else self._send_response
            try:
                await send_page(page, game_id)
            except discord.HTTPException as error:
                if page.files and error_codes.may_be_upload_rejection(error):
                    explanation = error_codes.describe_upload_rejection(error)
                elif error_codes.is_content_rejection(error):
                    explanation = error_codes.describe_content_rejection(error, gettext("my answer"))
                    if error.code in error_codes.FILTER_CODES:
                        explanation += " " + gettext("My commands also work in a DM with me.")
                else:
                    raise
                # An invalid form body is a bug in the bot. Any other rejection is due to the guild's settings.
                level = logging.ERROR if error.code == ErrorCode.INVALID_FORM_BODY else logging.WARNING
                log.log(level, "Discord rejected an interaction response", exc_info=error, extra={"game": game_id})
                await send_page(MessageSpec(explanation, rows=layout.list_control_rows(page)), game_id)

    def _build_message_kwargs_and_files(
        self, page: MessageSpec, game_id: str, *, is_edit: bool = False
    ) -> tuple[dict[str, Any], list[discord.File]]:
        if self._is_layout:
            return layout.build_message_kwargs_and_files(page, game_id, is_edit=is_edit)
        return page.build_message_kwargs_and_files(game_id)

    async def _send_response(self, page: MessageSpec, game_id: str) -> None:
        interaction, allowed_mentions = self._interaction, discord.AllowedMentions.none()
        message_kwargs, files = self._build_message_kwargs_and_files(page, game_id, is_edit=self.edits_original)
        async with self._lock:
            if interaction.response.is_done():
                await interaction.edit_original_response(
                    **message_kwargs, attachments=files, allowed_mentions=allowed_mentions
                )
            elif self.edits_original:
                await interaction.response.edit_message(
                    **message_kwargs, attachments=files, allowed_mentions=allowed_mentions
                )
            else:
                await interaction.response.send_message(**message_kwargs, files=files, ephemeral=True)

    async def _send_followup(self, page: MessageSpec, game_id: str) -> None:
        message_kwargs, files = self._build_message_kwargs_and_files(page, game_id)
        await self._interaction.followup.send(**message_kwargs, files=files, ephemeral=True)

    async def edit_message(self, **message_kwargs: Any) -> None:
        """Respond by editing the message that holds the pressed component, with `message_kwargs`."""
        async with self._lock:
            await self._interaction.response.edit_message(**message_kwargs)
