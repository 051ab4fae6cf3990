"""The requests that post, edit and delete messages in one channel, and the progress stored for them."""

import logging
from collections import Counter
from collections.abc import Awaitable, Callable
from dataclasses import replace
from typing import Any

import discord

from bot.delivery import error_codes, nonces
from bot.delivery.batching import MessageBatch, build_placeholder, compute_digest
from bot.delivery.error_codes import ErrorCode
from bot.delivery.rate_limiter import RateLimiter
from bot.models.delivery_state import DeliveryState
from bot.models.outbox import OutboxMessage
from bot.screens import Board
from bot.session.game_session import GameSession
from bot.ui import layout
from bot.ui.message_spec import MessageSpec
from bot.ui.posted_messages import get_leading_text
from storage import games
from storage.database import Database
from storage.destination import Destination

log = logging.getLogger(__name__)


class ChannelWriter:
    """Write to one `destination` of `session`, posting each message once across retries and restarts.

    `inherited_sequence_numbers` identifies the outbox messages that an earlier process may have sent.
    """

    def __init__(
        self,
        session: GameSession,
        destination: Destination,
        rate_limiter: RateLimiter,
        inherited_sequence_numbers: frozenset[int],
        *,
        client: discord.Client,
        database: Database,
        counters: Counter[str],
    ) -> None:
        self.session, self.destination, self.rate_limiter = session, destination, rate_limiter
        self._client, self._database, self._counters = client, database, counters
        self.delivery_state = session.delivery_states.setdefault(destination, DeliveryState())
        self._inherited_sequence_numbers = inherited_sequence_numbers
        self._unsaved_sequence_numbers: list[int] | None = None
        self._is_send_unconfirmed = False
        """Whether a failed request of this process may have sent the next message, possibly as a smaller batch."""
        self._is_nonce_inherited = self.delivery_state.channel_id is not None
        """Whether the next nonce was stored by an earlier process, and so may come from a restored backup."""
        self._is_batching_disabled = self._is_discarded = False
        self._rejected_message: tuple[int, MessageSpec] | None = None
        """The sequence number of a message that Discord rejected, and the placeholder to send instead."""
        self._rejected_board: tuple[str, MessageSpec] | None = None
        """The digest of a board that Discord rejected, and the placeholder to show instead."""
        self._pending_edit_count = self._edit_sequence = 0

    def set_channel(self, channel_id: int | None) -> None:
        """Reset the delivery state for the channel `channel_id`, or for no channel if it is None."""
        self.delivery_state = DeliveryState(channel_id=channel_id, sent_count=self.delivery_state.sent_count + 1)
        self._is_nonce_inherited = False
        if not self._is_discarded:
            self.session.delivery_states[self.destination] = self.delivery_state
        self.mark_dirty()

    def mark_dirty(self, *delivered_messages: OutboxMessage) -> None:
        """Mark the delivery state to be stored before the next request, and dequeue `delivered_messages`."""
        if not self._is_nonce_inherited:
            self.delivery_state.nonce = self.delivery_state.nonce or nonces.generate_nonce()
        sequence_numbers = [outbox_message.sequence_number for outbox_message in delivered_messages]
        self._unsaved_sequence_numbers = [*(self._unsaved_sequence_numbers or ()), *sequence_numbers]
        self.session.outbox[:] = [
            outbox_message
            for outbox_message in self.session.outbox
            if outbox_message.sequence_number not in sequence_numbers
        ]

    async def flush_state(self) -> None:
        """Store the delivery state if it is dirty, and delete the outbox rows of the delivered messages."""
        if (sequence_numbers := self._unsaved_sequence_numbers) is not None and not self._is_discarded:
            state_json, self._unsaved_sequence_numbers = self.delivery_state.model_dump_json(), None
            try:
                await games.save_delivery_state(
                    self._database, self.session.id, self.destination, state_json, sequence_numbers
                )
            except BaseException:
                self._unsaved_sequence_numbers = [*sequence_numbers, *(self._unsaved_sequence_numbers or ())]
                raise

    def _list_pending_messages(self) -> list[OutboxMessage]:
        return [
            outbox_message for outbox_message in self.session.outbox if outbox_message.destination == self.destination
        ]

    def can_edit_board(self, board: Board) -> bool:
        """Return whether the posted board can be edited to show `board`, and keep the text above it."""
        delivery_state = self.delivery_state
        return not delivery_state.board_has_content and (
            not delivery_state.board_text
            or layout.fits_one_message(replace(board.spec, text=delivery_state.board_text))
        )

    async def apply_board_edit(self, board: Board, edit: Callable[..., Awaitable[object]]) -> None:
        """Show `board` by calling `edit`.

        Concurrent edits can be applied in any order, so the digest is recorded only if no other edit overlapped.
        """
        delivery_state, message_id, is_exclusive = (
            self.delivery_state,
            self.delivery_state.board_message_id,
            not self._pending_edit_count,
        )
        self._pending_edit_count += 1
        edit_sequence = self._edit_sequence = self._edit_sequence + 1
        delivery_state.board_digest = ""
        try:
            await self._edit_board(board, edit)
        finally:
            self._pending_edit_count -= 1
        if delivery_state.board_message_id == message_id:
            delivery_state.board_digest = (
                compute_digest(board.spec) if is_exclusive and edit_sequence == self._edit_sequence else ""
            )

    async def _edit_board(self, board: Board, edit: Callable[..., Awaitable[object]]) -> None:
        spec = replace(self._get_board_placeholder(board) or board.spec, text=self.delivery_state.board_text)
        message_kwargs, _ = layout.build_message_kwargs_and_files(spec, self.session.id, is_edit=True)
        try:
            await edit(**message_kwargs, allowed_mentions=discord.AllowedMentions.none())
        except discord.HTTPException as error:
            if not (error_codes.is_content_rejection(error) and self._mark_board_rejected(board, error)):
                raise
            await self._edit_board(board, edit)

    def _get_board_placeholder(self, board: Board) -> MessageSpec | None:
        if self._rejected_board and self._rejected_board[0] == compute_digest(board.spec):
            return self._rejected_board[1]
        return None

    def _mark_board_rejected(self, board: Board, error: discord.HTTPException) -> bool:
        """Show a placeholder until `board` changes. Return False if it was the placeholder that failed."""
        if self._get_board_placeholder(board):
            self._rejected_board = None
            return False
        log.warning(
            "Discord rejected a board, which is replaced by a placeholder",
            exc_info=error,
            extra={"game": self.session.id},
        )
        self._rejected_board = compute_digest(board.spec), build_placeholder(board.spec, error, is_board=True)
        return True

    def _get_channel(self) -> discord.PartialMessageable:
        assert self.delivery_state.channel_id
        return self._client.get_partial_messageable(self.delivery_state.channel_id)

    async def send_batch(self, batch: MessageBatch) -> None:
        """Post `batch`, and record its outbox messages and its board as delivered."""
        delivery_state = self.delivery_state
        nonce = await self._prepare_nonce(batch)
        may_exist = self._is_send_unconfirmed or self._is_nonce_inherited
        try:
            message = await self._create_message(self._apply_placeholder(batch), nonce)
        except discord.HTTPException as error:
            if error.code == ErrorCode.UNKNOWN_MESSAGE and may_exist:
                # The message was sent under this nonce, and has since been deleted.
                message = None
            elif error_codes.is_content_rejection(error) and self._handle_content_rejection(batch, error):
                return
            else:
                raise
        self._replace_nonce()
        if message is None or self.delivery_state is not delivery_state:
            return
        delivery_state.sent_count += 1
        delivery_state.messages_since_board += 1
        delivery_state.last_message_id = message.id
        if batch.board:
            self._replace_board(message.id)
            delivery_state.board_text, delivery_state.board_key = batch.spec.text, batch.board.key
            delivery_state.board_digest = "" if may_exist else compute_digest(batch.board.spec)
        self.mark_dirty(*batch.outbox_messages)
        self._is_batching_disabled = self._is_batching_disabled and bool(self._list_pending_messages())

    async def _prepare_nonce(self, batch: MessageBatch) -> str:
        """Return the nonce for `batch`, once it is stored.

        An inherited nonce is reused only if a message can have been in flight under it. Otherwise it may be from
        a restored backup, and Discord would return a message that was sent after that backup.
        """
        delivery_state = self.delivery_state
        if self._is_nonce_inherited:
            has_inherited_message = any(
                outbox_message.sequence_number in self._inherited_sequence_numbers
                for outbox_message in batch.outbox_messages
            )
            # Release 0.1.0 did not record that a board was in flight.
            is_legacy_board = delivery_state.nonce is None and batch.board is not None
            if not (has_inherited_message or delivery_state.is_board_in_flight or is_legacy_board):
                self._replace_nonce()
        elif delivery_state.nonce is None:
            self.mark_dirty()
        if batch.board and not batch.outbox_messages and not delivery_state.is_board_in_flight:
            delivery_state.is_board_in_flight = True
            self.mark_dirty()
        await self.flush_state()
        return delivery_state.nonce or nonces.derive_legacy_nonce(
            self.session.id, self.destination, delivery_state.sent_count
        )

    def _replace_nonce(self) -> None:
        self._is_send_unconfirmed = self._is_nonce_inherited = self.delivery_state.is_board_in_flight = False
        self.delivery_state.nonce = nonces.generate_nonce()
        self.mark_dirty()

    async def _create_message(self, batch: MessageBatch, nonce: str) -> discord.Message | None:
        """Return the message that now shows `batch`, or None if `nonce` belongs to an unrelated message."""
        batch = self._apply_quiet_hours(batch)
        message_kwargs, files = self._build_message_kwargs_and_files(batch)
        try:
            message = await self._get_channel().send(
                **message_kwargs,
                files=files,
                nonce=nonce,
                allowed_mentions=batch.allowed_mentions,
                silent=batch.is_silent,
            )
            if (self._is_send_unconfirmed or self._is_nonce_inherited) and not nonces.has_same_text(
                message, message_kwargs
            ):
                if self._is_nonce_inherited and not batch.spec.text.startswith(get_leading_text(message)):
                    return None
                message_kwargs, files = self._build_message_kwargs_and_files(batch, message)
                await self.rate_limiter.acquire_slot(is_urgent=True)
                await message.edit(**message_kwargs, attachments=files, allowed_mentions=batch.allowed_mentions)
        except discord.HTTPException as error:
            if not (batch.images and error_codes.may_be_upload_rejection(error)):
                raise
            log.warning("a message is sent without its pictures", exc_info=error, extra={"game": self.session.id})
            await self.rate_limiter.acquire_slot(is_urgent=True)
            return await self._create_message(replace(batch, images={}), nonce)
        return message

    def _build_message_kwargs_and_files(
        self, batch: MessageBatch, edited_message: discord.Message | None = None
    ) -> tuple[dict[str, Any], list[discord.File]]:
        """Return the arguments for `batch`, with Components V2 if it has containers or `edited_message` uses that."""
        if batch.spec.containers or (edited_message and edited_message.flags.components_v2):
            return layout.build_message_kwargs_and_files(batch.spec, self.session.id, is_edit=bool(edited_message))
        return batch.spec.build_message_kwargs_and_files(self.session.id, batch.images)

    def _apply_quiet_hours(self, batch: MessageBatch) -> MessageBatch:
        """Return `batch`, silenced if it is now quiet. This is decided at delivery, which an outage can delay."""
        return (
            replace(batch, is_silent=True) if self.session.state.is_quiet(discord.utils.utcnow().timestamp()) else batch
        )

    def _apply_placeholder(self, batch: MessageBatch) -> MessageBatch:
        if batch.board and (placeholder := self._get_board_placeholder(batch.board)):
            return replace(batch, spec=replace(placeholder, text=batch.spec.text))
        if self._rejected_message and [self._rejected_message[0]] == [
            outbox_message.sequence_number for outbox_message in batch.outbox_messages
        ]:
            return replace(batch, spec=self._rejected_message[1], images={})
        return batch

    async def update_board(self, board: Board) -> None:
        """Edit the posted board to show `board`. If its message was deleted, clear the id so that it is reposted."""
        assert self.delivery_state.board_message_id
        try:
            await self.apply_board_edit(
                board, self._get_channel().get_partial_message(self.delivery_state.board_message_id).edit
            )
        except discord.NotFound as error:
            if error.code != ErrorCode.UNKNOWN_MESSAGE:
                raise
            self.delivery_state.board_message_id = None

    def _handle_content_rejection(self, batch: MessageBatch, error: discord.HTTPException) -> bool:
        """Isolate `error` to one outbox message or the board of `batch`, and substitute a placeholder for it.

        Return False if the board's placeholder was rejected too, which leaves the players with no controls.
        """
        if not batch.outbox_messages:
            return batch.board is None or self._mark_board_rejected(batch.board, error)
        outbox_message, self._is_batching_disabled = batch.outbox_messages[0], True
        if len(batch.outbox_messages) > 1 or batch.board:
            return True
        if self._rejected_message and self._rejected_message[0] == outbox_message.sequence_number:
            self.mark_dirty(outbox_message)
            return True
        self._counters["letters_set_aside"] += 1
        extra = {"game": self.session.id, "place": self.destination, "letter": outbox_message.sequence_number}
        log.error("Discord rejected a message, which is set aside", exc_info=error, extra=extra)
        self._rejected_message = (
            outbox_message.sequence_number,
            build_placeholder(outbox_message.spec, error, mention_user_ids=outbox_message.mention_user_ids),
        )
        return True

    def _replace_board(self, message_id: int | None) -> None:
        delivery_state = self.delivery_state
        if delivery_state.board_message_id and delivery_state.board_message_id != message_id:
            delivery_state.superseded_board = delivery_state.board_message_id, delivery_state.board_has_content
            delivery_state.superseded_board_text = delivery_state.board_text
        delivery_state.board_text, delivery_state.board_has_content = "", False
        delivery_state.board_message_id, delivery_state.messages_since_board = message_id, 0
        self.mark_dirty()

    async def _remove_superseded_board(self) -> None:
        assert self.delivery_state.superseded_board
        message_id, has_content = self.delivery_state.superseded_board
        message = self._get_channel().get_partial_message(message_id)
        text_only_kwargs: dict[str, Any] = {"embeds": [], "view": None} if has_content else {}
        if text := self.delivery_state.superseded_board_text:
            text_only_kwargs, _ = layout.build_message_kwargs_and_files(MessageSpec(text), self.session.id)
        try:
            if text_only_kwargs:
                await message.edit(**text_only_kwargs, allowed_mentions=discord.AllowedMentions.none())
            else:
                await message.delete()
        except discord.HTTPException as error:
            # A superseded board that remains is harmless, and must not block the queued messages.
            if not error_codes.is_permanent_rejection(error):
                raise
        self.delivery_state.superseded_board, self.delivery_state.superseded_board_text = None, ""
        self.mark_dirty()
