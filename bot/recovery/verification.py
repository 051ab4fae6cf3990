"""The checks that a loaded game must pass before it accepts a move or posts a message."""

import asyncio
import logging
from collections.abc import Callable

import discord

from bot.recovery import quarantine
from bot.recovery.channel_history import get_readable_channel
from bot.recovery.orphan_rooms import adopt_lost_rooms
from bot.recovery.quarantine import PendingRepairs
from bot.recovery.restoration import (
    RestoreCheckResult,
    RestoreDetector,
    apply_restore_check_result,
    get_newest_message_id,
)
from bot.runtime.clock import PausableClock
from bot.session.game_session import GameSession
from games.core.game import UserError
from i18n import gettext
from storage.database import Database
from storage.destination import HOUSE

log = logging.getLogger(__name__)


class VerificationPendingError(UserError):
    """Reject an interaction because the game's channels cannot be checked yet."""

    def __init__(self) -> None:
        super().__init__(
            gettext(
                "Try again in a minute. I have just restarted, and Discord has not yet let me check this game's"
                " channel. Its clock is stopped."
            )
        )


class GameVerifier:
    """Check one loaded session for damage and for a restore.

    `GameSession.begin_transaction` runs the check first, until it passes. `on_verified` is called once the
    session may run, with whether anything was stored.
    """

    def __init__(
        self,
        session: GameSession,
        repairs: PendingRepairs,
        detector: RestoreDetector,
        on_verified: Callable[[bool], None],
        *,
        client: discord.Client,
        database: Database,
        clock: PausableClock,
    ) -> None:
        self._session, self._repairs, self._detector, self._on_verified = session, repairs, detector, on_verified
        self._client, self._database = client, database
        self._lock = asyncio.Lock()
        self._waiting_since = clock.get_time()
        self._has_stored = False

    async def verify_session(self) -> None:
        """Run the outstanding checks. Raise `VerificationPendingError` if Discord cannot be queried yet."""
        session = self._session
        async with self._lock:
            if not session.is_verified:
                await self._repair_session()
                check_result = await self._check_for_restore() if session.state.is_live else RestoreCheckResult()
                session.is_verified = True
                if not check_result.is_house_unread:
                    session.pending_verification = None
                self._on_verified(self._has_stored)
            elif session.pending_verification and (self._is_house_readable() or not session.state.is_live):
                if session.state.is_live:
                    check_result = await self._examine_channels(is_recheck=True)
                    async with session.begin_transaction(should_verify=False) as transaction:
                        apply_restore_check_result(
                            transaction, check_result, get_newest_message_id(session, self._client)
                        )
                session.pending_verification = None

    def _is_house_readable(self) -> bool:
        session_state = self._session.state
        return bool(get_readable_channel(self._client.get_guild(session_state.guild_id), session_state.channel_id))

    async def _repair_session(self) -> None:
        quarantine.quarantine_if_state_damaged(self._session, self._repairs)
        if self._repairs.statements:
            await quarantine.store_repairs(self._session, self._repairs)
            self._has_stored = True
        self._has_stored |= await adopt_lost_rooms(self._session, self._client, self._database)

    async def _check_for_restore(self) -> RestoreCheckResult:
        has_waited = bool(self._detector.list_changed_channels(self._session))
        try:
            check_result = await self._examine_channels(is_recheck=False)
        except VerificationPendingError:
            await self._store_check_result(RestoreCheckResult(), should_stop_clock=True)
            raise
        if has_waited or check_result.is_restored:
            await self._store_check_result(check_result, should_stop_clock=False)
        return check_result

    async def _examine_channels(self, *, is_recheck: bool) -> RestoreCheckResult:
        session = self._session
        guild = self._client.get_guild(session.state.guild_id)
        if guild and guild.unavailable:
            raise VerificationPendingError
        try:
            return await self._detector.examine_game(session, is_recheck=is_recheck)
        except Exception as error:
            log.warning("a game's channels could not be read", exc_info=error, extra={"game": session.id})
            raise VerificationPendingError from None

    async def _store_check_result(self, check_result: RestoreCheckResult, *, should_stop_clock: bool) -> None:
        """Apply `check_result`, and exclude the check's duration from play time, since nobody could move."""
        session = self._session
        async with session.begin_transaction(should_verify=False) as transaction:
            session_state = transaction.session_state
            if session_state.running_since is not None:
                start_time = session_state.clock.compute_session_time(self._waiting_since)
                session_state.running_since += max(transaction.session_time - start_time, 0)
                transaction.play_time = session.model.get_play_time()
            # The House's worker restarts the clock on its next run.
            if should_stop_clock and session_state.is_dealt and HOUSE not in session_state.unreachable_destinations:
                session_state.unreachable_destinations.append(HOUSE)
            apply_restore_check_result(transaction, check_result, get_newest_message_id(session, self._client))
        self._waiting_since = transaction.service_time
