"""The channel of a private conversation. Its existence is secret, so no failure here has a public effect."""

import asyncio
from typing import Any

import discord

from bot.delivery import messages, outages
from bot.delivery.access import Roster
from bot.delivery.conversation_header import render_header
from bot.delivery.outages import KnownOutageError
from bot.delivery.room_names import format_conversation_name
from bot.delivery.rooms import RoomWorker
from bot.models.conversation import Conversation
from bot.models.outbox import OutboxMessage
from bot.plugin.presenter import SecretNotification
from bot.runtime import permissions
from bot.screens import Board
from bot.session import conversations
from bot.session.outage_notices import OutageCause
from storage import games

CREATION_TIMEOUT_SECONDS = 5
"""How long an interaction waits for the channel, whose creation Discord can delay for hours."""
QUIET_HOURS_MARGIN_SECONDS = 1
"""A timer can fire slightly early, when a mention would still be silenced."""


class ConversationWorker(RoomWorker):
    """Maintain the channel of one conversation, and discard its delivery state once it is closed and deleted."""

    channel_class = discord.TextChannel
    granted_permissions = permissions.TEXT_ROOM_GRANT
    can_admit_outsiders = False
    can_repost_board = False
    is_destination_secret = True

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.failure_cause = ""
        """The outage cause of the last attempt, or "" if it succeeded."""
        self._creation_event: asyncio.Event | None = None
        """Exists while an interaction waits for the channel."""

    @property
    def conversation(self) -> Conversation | None:
        return conversations.find_by_key(self.session.state, self.destination.conversation_key)

    @property
    def channel_name(self) -> str:
        return format_conversation_name(self.destination.conversation_key, self.session.id)

    @property
    def is_required(self) -> bool:
        return self.session.state.is_dealt and self.conversation is not None

    @property
    def is_closed(self) -> bool:
        """Whether the conversation is closed. A quarantined game has none stored, and keeps its rooms."""
        return self.conversation is None and not self.session.model.is_quarantined

    @property
    def must_be_deleted(self) -> bool:
        return self.is_closed or super().must_be_deleted

    @property
    def may_be_awaited(self) -> bool:
        return self.delivery_state.channel_id is None

    @property
    def is_known_exposed(self) -> bool:
        """Whether a non-member was found to have access, and it has not been revoked."""
        former_member_ids = {*self.delivery_state.member_ids, *self.erased_member_ids} - self.build_roster().member_ids
        return self.delivery_state.was_exposed or bool(former_member_ids)

    async def wait_for_channel(self) -> None:
        """Wait until the channel exists, an attempt to create it fails, or `CREATION_TIMEOUT_SECONDS` pass."""
        if self.delivery_state.channel_id:
            return
        self.schedule_delivery(ignore_backoff=True)
        if not self._is_running:
            return
        event = self._creation_event = self._creation_event or asyncio.Event()
        timeout_handle = self._clock.scheduler.call_later(CREATION_TIMEOUT_SECONDS, self._release_waiters)
        try:
            await event.wait()
        finally:
            timeout_handle.cancel()

    def _release_waiters(self) -> None:
        if event := self._creation_event:
            self._creation_event = None
            event.set()

    def build_roster(self) -> Roster:
        session_state, conversation = self.session.state, self.conversation
        member_ids = conversations.list_user_ids(session_state, conversation.seats) if conversation else []
        if conversation and conversations.find_observing_host_index(session_state) is not None:
            member_ids.append(session_state.host_id)
        return Roster(frozenset(member_ids), frozenset())

    def render_board(self) -> Board | None:
        return render_header(self.session, conversation) if (conversation := self.conversation) else None

    def get_send_time(self, message: OutboxMessage) -> float:
        """Hold a mention until quiet hours end, since no digest refers to a conversation."""
        quiet_hours, unix_time = self.session.state.effective_quiet_hours, discord.utils.utcnow().timestamp()
        if message.mention_user_ids and quiet_hours and quiet_hours.is_quiet(unix_time):
            end_time = quiet_hours.find_next_end(unix_time)
            return self.session.model.convert_unix_time(end_time) + QUIET_HOURS_MARGIN_SECONDS
        return message.due_at

    def _list_pending_messages(self) -> list[OutboxMessage]:
        # A held mention must not delay the notice of a new member.
        return sorted(super()._list_pending_messages(), key=self.get_send_time)

    async def reconcile_channel(self) -> bool:
        exists = await super().reconcile_channel()
        self.failure_cause = ""
        self._release_waiters()
        return exists

    async def create_channel(self, roster: Roster) -> None:
        guild, kind = self.guild, OutageCause.MANAGEMENT_PERMISSIONS
        if cause := outages.find_permission_cause(guild, None, permissions.CONVERSATION_PERMISSIONS, kind):
            raise KnownOutageError(cause)
        await super().create_channel(roster)

    async def handle_failure(self, error: Exception) -> bool:
        self.failure_cause = self.find_cause(error)
        if not (can_continue := await super().handle_failure(error)):
            self._release_waiters()
        return can_continue

    async def handle_delivery_complete(self) -> None:
        await super().handle_delivery_complete()
        async with self.session.lock:
            has_channel = self.delivery_state.channel_id or self.delivery_state.channel_requested_at
            is_finished = self.is_closed and not (has_channel or self._list_pending_messages())
        if is_finished and not self._is_discarded:
            await games.delete_delivery_state(self._database, self.session.id, self.destination)
            self.discard_destination()

    async def report_exposure(self) -> None:
        async with self.session.begin_transaction() as transaction:
            transaction.outbox_writer.queue_mention(messages.describe_conversation_made_private(), [], self.destination)

    async def report_outage(self, cause: str, *, is_silent: bool = False) -> bool:
        """Warn the members in secret, once for each `cause`, if it leaves a non-member with access."""
        channel_id = self.delivery_state.channel_id
        if is_silent or not channel_id or cause == self.delivery_state.reported_cause:
            return False
        async with self.session.begin_transaction() as transaction:
            if not ((conversation := self.conversation) and self.is_known_exposed):
                return False
            warning = messages.describe_conversation_exposed(channel_id=channel_id, cause=cause)
            for seat in conversation.seats:
                transaction.queue_message(SecretNotification(seat, warning, prefers_reply=True))
        await self.store_reported_cause(cause)
        return False
