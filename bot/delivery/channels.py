"""Delivery to guild channels. While the House or a text room is unwritable, the game's clock is stopped."""

from contextlib import suppress

import aiohttp
import discord

from bot import screens
from bot.delivery import outages
from bot.delivery.messages import describe_clock_stopped
from bot.delivery.outages import KnownOutageError
from bot.delivery.worker import DeliveryWorker
from bot.plugin.presenter import ChannelPost, PrivateNotification
from bot.runtime import permissions
from bot.screens import Board
from bot.session.outage_notices import OutageCause

INTERACTION_RETRY_INTERVAL_SECONDS = 60
"""The minimum time after a failure at which an interaction triggers a retry. Some fixes produce no event."""


class ChannelWorker(DeliveryWorker):
    """Deliver to a guild channel, and diagnose and report its outages."""

    _failed_at = 0.0

    @property
    def guild(self) -> discord.Guild:
        if (guild := self._find_available_guild()) is None:
            raise KnownOutageError(OutageCause.GUILD_UNAVAILABLE)
        return guild

    def _find_available_guild(self) -> discord.Guild | None:
        guild = self._client.get_guild(self.session.state.guild_id)
        return None if guild is None or guild.unavailable else guild

    def recheck_channel(self) -> None:
        """Retry immediately after a guild update, which may have changed the bot's access to this channel."""
        guild = self._client.get_guild(self.session.state.guild_id)
        if self.delivery_state.channel_id and not (guild and guild.get_channel(self.delivery_state.channel_id)):
            self.delivery_state.board_digest = ""
        self.schedule_delivery(ignore_backoff=True)

    def handle_interaction(self, interaction: discord.Interaction) -> None:
        """Treat `interaction` as a trigger to retry a failed delivery, at a limited rate."""
        if self._failure_count and self._clock.get_time() - self._failed_at >= INTERACTION_RETRY_INTERVAL_SECONDS:
            self.schedule_delivery(ignore_backoff=True)

    def check_can_write(self) -> None:
        """Raise `KnownOutageError` if the game is dealt or a message is pending, and the bot cannot write here."""
        guild, channel_id = self.guild, self.delivery_state.channel_id or 0
        is_write_required = guild.get_channel(channel_id) and (
            self.session.state.is_dealt or self._list_pending_messages()
        )
        if is_write_required and (cause := outages.find_permission_cause(guild, channel_id, outages.WRITE_PERMISSIONS)):
            raise KnownOutageError(cause)

    def find_cause(self, error: Exception) -> str:
        """Return the outage cause of `error`, with the names of the missing permissions if they are known."""
        cause = outages.classify_error(error)
        if cause == OutageCause.PERMISSIONS and (guild := self._find_available_guild()):
            return self.find_permission_cause(guild) or cause
        return cause

    def find_permission_cause(self, guild: discord.Guild) -> str | None:
        """Return an outage cause if the bot lacks a permission in `guild` that this worker needs."""
        return outages.find_permission_cause(guild, self.delivery_state.channel_id, permissions.HOUSE_PERMISSIONS)

    def get_retry_delay(self) -> float:
        delay = super().get_retry_delay()
        guild = self._find_available_guild()
        if guild and permissions.is_timed_out(guild) and guild.me.timed_out_until:
            # No event reports that a timeout has expired.
            return min(delay, (guild.me.timed_out_until - discord.utils.utcnow()).total_seconds() + 1)
        return delay

    async def handle_failure(self, error: Exception) -> bool:
        self._failed_at, cause = self._clock.get_time(), self.find_cause(error)
        # A transient connection failure is not announced, and an unavailable guild cannot receive a notice.
        is_silent = cause == OutageCause.GUILD_UNAVAILABLE or (
            cause == OutageCause.SERVICE_FAILURE and self._failure_count < 2
        )
        if await self.report_outage(cause, is_silent=is_silent):
            await self._show_outage_on_board(cause)
        return False

    async def report_timeout(self) -> None:
        cause = self.rate_limiter.find_rate_limit(
            self.delivery_state.channel_id or self.session.state.guild_id, self.session.state.guild_id
        )
        await self.report_outage(cause or OutageCause.SERVICE_FAILURE)

    async def handle_delivery_complete(self) -> None:
        await super().handle_delivery_complete()
        if self.destination in self.session.state.unreachable_destinations:
            async with self.session.begin_transaction() as transaction:
                transaction.session_state.unreachable_destinations = [
                    destination
                    for destination in transaction.session_state.unreachable_destinations
                    if destination != self.destination
                ]
                transaction.session_state.outage_causes.pop(self.destination, None)

    async def report_outage(self, cause: str, *, is_silent: bool = False) -> bool:
        """Stop the clock, and announce each `cause` once unless `is_silent`. Return whether it was announced now."""
        async with self.session.begin_transaction() as transaction:
            session_state = transaction.session_state
            if not session_state.is_dealt:
                return False
            if self.destination not in session_state.unreachable_destinations:
                session_state.unreachable_destinations.append(self.destination)
            session_state.outage_causes[self.destination] = cause
            if is_silent or cause == self.delivery_state.reported_cause:
                return False
            notice = describe_clock_stopped(
                destination=self.destination, cause=cause, house_id=session_state.channel_id
            )
            # In a channel that cannot be written to, the notice would arrive only when it was no longer true.
            destinations = [
                destination
                for destination in transaction.outbox_writer.channel_destinations
                if destination not in session_state.unreachable_destinations
                and destination in self.session.delivery_states
                and self.session.delivery_states[destination].channel_id
            ]
            transaction.queue_message(ChannelPost(notice, destinations))
            host = session_state.find_player(session_state.host_id)
            if host and host.accepts_dms and host.seat is not None:
                transaction.queue_message(PrivateNotification(host.seat, notice))
        await self.store_reported_cause(cause)
        return True

    async def _show_outage_on_board(self, cause: str) -> None:
        """Attempt one board edit, since Discord can reject new messages and still accept edits."""
        if (
            not (self.delivery_state.board_message_id and self.is_access_verified)
            or cause == OutageCause.CHANNEL_DELETED
        ):
            return
        async with self.session.lock:
            board = self.render_board()
        if board and self.can_edit_board(board):
            await self.rate_limiter.acquire_slot(is_urgent=False)
            with suppress(discord.HTTPException, aiohttp.ClientError, OSError):
                await self.update_board(board)


class HouseWorker(ChannelWorker):
    """Deliver to the session's public channel."""

    def schedule_delivery(self, *, ignore_backoff: bool = False) -> None:
        super().schedule_delivery(
            ignore_backoff=ignore_backoff or self.delivery_state.channel_id != self.session.state.channel_id
        )

    async def reconcile_channel(self) -> bool:
        async with self.session.lock:
            channel_id = self.session.state.channel_id
        if self.delivery_state.channel_id != channel_id:
            self.set_channel(channel_id)
        self.check_can_write()
        return True

    def render_board(self) -> Board | None:
        return screens.render_board(self.session, None)
