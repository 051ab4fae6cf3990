"""Periodic tasks: the heartbeat that stores the clock, and the hourly deletion of expired data."""

import logging
import sqlite3
from contextlib import suppress

import discord
from discord.ext import tasks

from bot.delivery.rate_limiter import RateLimiter
from bot.interactions.router import InteractionRouter
from bot.recovery.orphan_rooms import OrphanRoomCollector
from bot.recovery.restoration import get_newest_message_id
from bot.runtime.clock import PausableClock
from bot.services.session_manager import SessionManager
from games.core.pace import DAY, HOUR
from storage import damage, games, users, watermarks
from storage.database import Database, build_metadata_updates

log = logging.getLogger(__name__)

HEARTBEAT_INTERVAL_SECONDS = 5
GUILD_RETENTION_DAYS = 30
"""How long a guild's games are kept after it removes the bot."""


class MaintenanceLoop:
    """Store the clock every `heartbeat_seconds`, and run the cleanup hourly."""

    def __init__(
        self,
        session_manager: SessionManager,
        router: InteractionRouter,
        *,
        client: discord.Client,
        database: Database,
        clock: PausableClock,
        rate_limiter: RateLimiter,
        heartbeat_seconds: float,
    ) -> None:
        self._session_manager, self._router = session_manager, router
        self._client, self._database, self._clock, self._rate_limiter = client, database, clock, rate_limiter
        self._loop = tasks.loop(seconds=heartbeat_seconds)(self._run_iteration)
        self._loop.after_loop(self._handle_loop_exit)
        self._is_storing = False
        self._last_cleanup_at = 0.0
        self._watermarks: dict[str, int] = {}
        sides = [side for presenter in session_manager.presenters.values() for side in presenter.side_labels]
        self._orphan_room_collector = OrphanRoomCollector(client, database, clock.scheduler, rate_limiter, sides)

    def start_loop(self) -> None:
        self._task = self._loop.start()

    async def stop_loop(self) -> None:
        """Cancel the loop, wait for its final write, and close the database."""
        self._loop.cancel()
        with suppress(BaseException):
            await self._task
        await self._database.close()

    async def _run_iteration(self) -> None:
        # Each job runs in a separate task, since an exception here would end the loop.
        clock, now = self._clock, discord.utils.utcnow().timestamp()
        if not self._is_storing and (self._session_manager.active_runners or "database" in clock.pause_reasons):
            self._is_storing = True
            clock.scheduler.start_task(self._store_clock())
        if self._database.is_wal_truncation_pending:
            clock.scheduler.start_task(self._retry_wal_truncation())
        if not clock.pause_reasons and now - self._last_cleanup_at >= HOUR:
            self._last_cleanup_at = now
            clock.scheduler.start_task(self.run_cleanup(now))

    async def _retry_wal_truncation(self) -> None:
        await self._database.truncate_wal()

    async def _store_clock(self) -> None:
        clock = self._clock
        heartbeat_metadata = {} if "gateway" in clock.pause_reasons else {"alive": discord.utils.utcnow().timestamp()}
        try:
            await self._store_progress(uptime=clock.get_time(), **heartbeat_metadata)
        except sqlite3.Error as error:
            if "database" not in clock.pause_reasons:
                log.error("The database cannot be written, so every clock is stopped.", exc_info=error)
            clock.add_pause_reason("database")
        else:
            if "database" in clock.pause_reasons and clock.remove_pause_reason("database"):
                await self._session_manager.resume_sessions(0)
        finally:
            self._is_storing = False

    async def _store_progress(self, **clock_values: float) -> None:
        """Store `clock_values` and each watermark that has advanced, so a restart need not fetch users' messages."""
        sessions = [
            runner.session
            for runner in self._session_manager.list_live_runners(None)
            if not runner.session.pending_verification
        ]
        newest_message_ids = {session.id: get_newest_message_id(session, self._client) for session in sessions}
        updates = [
            watermarks.build_watermark_update(game_id, message_id)
            for game_id, message_id in newest_message_ids.items()
            if message_id > self._watermarks.get(game_id, 0)
        ]
        await self._database.commit_statements([*build_metadata_updates(clock_values), *updates])
        self._watermarks = newest_message_ids

    async def _handle_loop_exit(self) -> None:
        """Store the clock and close the database. This runs however the loop ends, even if the client is not closed."""
        with suppress(sqlite3.Error):
            await self._store_progress(uptime=self._clock.get_time())
        await self._database.close()

    async def run_cleanup(self, now: float) -> None:
        """Delete the cache entries, rows and rooms that have expired at the Unix time `now`."""
        session_manager, database = self._session_manager, self._database
        self._router.prune_expired()
        self._rate_limiter.prune_expired()
        await damage.delete_orphan_rows(database)
        await users.update_guild_departures(database, {guild.id for guild in self._client.guilds}, now)
        purged_guild_ids = await users.purge_departed_guilds(database, now - GUILD_RETENTION_DAYS * DAY)
        for guild_id in purged_guild_ids:
            for runner in list(session_manager.iter_runners(guild_id)):
                session_manager.remove_session(runner.session)
            log.info("a server's data was deleted", extra={"guild": guild_id})
        if purged_guild_ids:
            await database.truncate_wal()
        for game_id in await games.list_games_to_reload(database, now):
            if reloaded_runner := await session_manager.fetch_runner(game_id):
                async with reloaded_runner.session.lock:
                    reloaded_runner.reschedule_tasks()
        await self._orphan_room_collector.collect_rooms(
            [runner.session for runner in session_manager.iter_runners()], now
        )
