"""Delivery to a player's DM channel. It is optional: a player whose DMs are closed is referred to `/hand`."""

import logging
from dataclasses import replace
from datetime import datetime, timedelta
from typing import NamedTuple

import aiohttp
import discord

from bot.delivery import error_codes
from bot.delivery.batching import MessageBatch, add_header, build_batch
from bot.delivery.error_codes import ErrorCode
from bot.delivery.member_lookup import verify_membership
from bot.delivery.messages import describe_dm_closed, describe_dm_delayed
from bot.delivery.worker import DeliveryWorker
from bot.models.outbox import OutboxMessage
from bot.models.session_state import Stage
from bot.screens import Board, build_board
from bot.ui import layout
from bot.ui.message_spec import ContainerSpec, MessageSpec
from i18n import gettext
from storage.destination import HOUSE

log = logging.getLogger(__name__)

BACKOFF_CODES = (ErrorCode.OPENING_DMS_TOO_FAST, ErrorCode.MESSAGES_DISABLED)
DELAYED_CAUSE = "delayed"
REPLY_TOKEN_LIFETIME = timedelta(minutes=14)
"""Discord accepts an interaction's token for 15 minutes."""


class ReplyTarget(NamedTuple):
    """Hold the follow-up `webhook` of an answered interaction."""

    webhook: discord.Webhook
    channel_id: int | None
    is_room: bool
    expires_at: datetime


class DmBackoffError(Exception):
    """Report that no DM may be opened or sent until the shared backoff ends."""


class DirectMessageWorker(DeliveryWorker):
    """Deliver one player's hand and private notifications by DM."""

    request_timeout_seconds = 30
    _reply_targets: tuple[ReplyTarget, ...] = ()
    """The user's last interaction in each channel, oldest first."""

    @property
    def user_id(self) -> int:
        return self.destination.user_id

    def render_board(self) -> Board | None:
        session_state = self.session.state
        player = session_state.find_player(self.user_id)
        if player is None or player.seat is None or session_state.stage is Stage.ABANDONED:
            return None
        spec = self.session.presenter.render_direct_message(self.session.model.build_render_context(player))
        first_container, *other_containers = layout.list_containers(spec)
        first_container = replace(first_container, blocks=[self._format_header(), *first_container.blocks])
        return build_board(
            str(session_state.deal_count), replace(spec, embeds=(), containers=[first_container, *other_containers])
        )

    def _format_header(self) -> str:
        """Return the line that identifies a game by post, whose players can be in others. Otherwise it is empty."""
        if not self.session.state.is_by_post:
            return ""
        channel = f"<#{self.session.state.channel_id}>"
        return gettext("-# In {channel}", channel=channel)

    def set_reply_target(self, interaction: discord.Interaction) -> None:
        """Use the answered `interaction` for later messages that prefer a reply. Its token is never stored."""
        channel_id = interaction.channel_id
        is_room = interaction.guild_id is not None and channel_id != self.session.state.channel_id
        self._reply_targets = (
            *(target for target in self._reply_targets if target.channel_id != channel_id),
            ReplyTarget(interaction.followup, channel_id, is_room, interaction.created_at + REPLY_TOKEN_LIFETIME),
        )

    def _find_reply_target(self) -> ReplyTarget | None:
        """Return the latest usable target. The results are posted in the House, so no room is used after the end."""
        now, is_live = discord.utils.utcnow(), self.session.state.is_live
        targets = (target for target in reversed(self._reply_targets) if is_live or not target.is_room)
        return next((target for target in targets if now < target.expires_at), None)

    async def _send_replies(self) -> None:
        """Send the due messages that prefer a reply as ephemeral follow-ups. After a failure they go by DM."""
        for message in self._list_due_messages():
            if not (message.prefers_reply and (target := self._find_reply_target())):
                continue
            batch = self._apply_quiet_hours(build_batch([message], None))
            if target.channel_id == self.delivery_state.channel_id:
                batch = add_header(batch, self._format_header())
            message_kwargs, _ = self._build_message_kwargs_and_files(batch)
            try:
                await target.webhook.send(
                    **message_kwargs, ephemeral=True, allowed_mentions=batch.allowed_mentions, silent=batch.is_silent
                )
            except (discord.HTTPException, aiohttp.ClientError, OSError) as error:
                log.warning("an ephemeral follow-up failed", exc_info=error, extra={"game": self.session.id})
                self._reply_targets = ()
            else:
                self.mark_dirty(message)

    def list_undeliverable_messages(self) -> list[OutboxMessage]:
        # A message that is not due yet may still be sent as a reply.
        return self._list_due_messages()

    async def reconcile_channel(self) -> bool:
        await self._send_replies()
        async with self.session.lock:
            player = self.session.state.find_player(self.user_id)
            is_enabled = player.accepts_dms if player else self.delivery_state.channel_id is not None
        if not is_enabled:
            self._redirect_messages()
        if is_enabled and self.rate_limiter.dm_backoff.is_blocked:
            await self._disable_dms()
            return False
        if is_enabled and self.delivery_state.channel_id is None:
            await self._open_channel()
        return is_enabled

    async def _open_channel(self) -> None:
        self._check_backoff()
        await self.rate_limiter.acquire_dm_slot()
        await self.rate_limiter.acquire_slot(is_urgent=False)
        with self.monitor_request():
            async with self.rate_limiter.dm_backoff.lock:
                self._check_backoff()
                self.delivery_state.channel_id = (await self._client.create_dm(discord.Object(self.user_id))).id
        self.mark_dirty()

    def _check_backoff(self) -> None:
        if self._get_due_time() < self.rate_limiter.dm_backoff.expires_at:
            raise DmBackoffError

    async def send_batch(self, batch: MessageBatch) -> None:
        self._check_backoff()
        if batch.board:
            await self.rate_limiter.acquire_dm_slot()
            await self.rate_limiter.acquire_slot(is_urgent=False)
            self._check_backoff()
            if self.session.presenter.should_mask_dm_edits:
                placeholder = MessageSpec(containers=[ContainerSpec(gettext("Your cards"), [gettext("Dealing…")])])
                spec = replace(placeholder, text=batch.spec.text)
                batch = replace(batch, spec=spec, board=batch.board._replace(spec=placeholder))
        else:
            batch = add_header(batch, self._format_header())
        await super().send_batch(batch)
        self.rate_limiter.dm_backoff.reset_delay()
        # The hand is never reposted during a deal, however many messages follow it.
        self.delivery_state.messages_since_board = 0

    async def update_board(self, board: Board) -> None:
        # A restart refreshes the channels' boards but not the DMs, so the stored digest must never be stale.
        self.delivery_state.board_digest = ""
        self.mark_dirty()
        await self.flush_state()
        await super().update_board(board)
        self.mark_dirty()

    def schedule_delivery(self, *, ignore_backoff: bool = False) -> None:
        if self._failure_count and not self._is_running and self.delivery_state.reported_cause:
            self._redirect_messages()
        super().schedule_delivery(ignore_backoff=ignore_backoff)

    def get_retry_delay(self) -> float:
        remaining_seconds = self.rate_limiter.dm_backoff.expires_at - self._clock.get_time()
        return remaining_seconds if remaining_seconds > 0 else super().get_retry_delay()

    async def handle_failure(self, error: Exception) -> bool:
        is_rejection = isinstance(error, discord.HTTPException) and error_codes.is_permanent_rejection(error)
        code = error.code if isinstance(error, discord.HTTPException) else None
        if code == ErrorCode.QUARANTINED:
            self.rate_limiter.dm_backoff.is_blocked = True
            log.error("Discord has barred this bot from starting DMs (error 20026). No DM is sent until a restart.")
        if is_rejection and (silent_messages := self._list_silent_messages()):
            # Whether such a message exists is itself secret, so its rejection must have no public effect.
            self.mark_dirty(*silent_messages)
            return True
        if code == ErrorCode.NO_MUTUAL_GUILDS:
            await verify_membership(self.session, self._client, self.rate_limiter, self.user_id)
        if is_rejection:
            await self._disable_dms()
            return True
        if code in BACKOFF_CODES:
            self.rate_limiter.dm_backoff.increase_delay(self._get_due_time())
        if code in BACKOFF_CODES or isinstance(error, DmBackoffError) or self._failure_count >= 2:
            self._redirect_messages()
            await self.report_timeout()
        return False

    def _list_silent_messages(self) -> list[OutboxMessage]:
        """Return the due secret messages that have no fallback."""
        return [message for message in self._list_due_messages() if message.is_secret and not message.fallback_spec]

    async def report_timeout(self) -> None:
        """Refer the player to `/hand`, once, unless their hand has already been delivered."""
        if self.delivery_state.reported_cause or self._is_discarded:
            return
        self.delivery_state.reported_cause = DELAYED_CAUSE
        self.mark_dirty()
        async with self.session.begin_transaction() as transaction:
            session_state = transaction.session_state
            if (
                session_state.is_live
                and session_state.find_player(self.user_id)
                and self.delivery_state.board_key != str(session_state.deal_count)
            ):
                transaction.outbox_writer.queue_mention(describe_dm_delayed(), [self.user_id])
        await self.flush_state()

    def _redirect_messages(self) -> None:
        """Redirect the due notifications to the House. A secret one is replaced by its fallback, if it has one."""
        if not (self.session.state.is_live and self.session.state.find_player(self.user_id)):
            return
        redirected_messages = {
            message.sequence_number: replace(message, destination=HOUSE, spec=spec)
            for message in self._list_due_messages()
            if (spec := message.fallback_spec if message.is_secret else message.spec)
        }
        if redirected_messages:
            self.session.outbox[:] = [
                redirected_messages.get(message.sequence_number, message) for message in self.session.outbox
            ]
            self._get_worker(HOUSE).schedule_delivery()

    async def _disable_dms(self) -> None:
        self._redirect_messages()
        self.set_channel(None)
        async with self.session.begin_transaction() as transaction:
            if player := transaction.session_state.find_player(self.user_id):
                player.accepts_dms = False
                if transaction.session_state.is_live:
                    transaction.outbox_writer.queue_mention(describe_dm_closed(), [self.user_id])
