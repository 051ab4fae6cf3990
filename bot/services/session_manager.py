"""The sessions in memory: their loading, their background tasks, and lookup by channel or user."""

import asyncio
import logging
import secrets
from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterable, Iterator, Mapping
from functools import partial
from weakref import WeakValueDictionary

import discord

from bot.delivery.coordinator import DeliveryCoordinator
from bot.delivery.rate_limiter import RateLimiter
from bot.models.session_state import SessionState, Stage
from bot.plugin.message_registry import MessageContext, define_message
from bot.plugin.presenter import AnyPresenter
from bot.recovery.quarantine import PendingRepairs, StuckGameDetector, load_session
from bot.recovery.restoration import RestoreDetector
from bot.recovery.verification import GameVerifier, VerificationPendingError
from bot.runtime import permissions
from bot.runtime.clock import ClockTimer, PausableClock
from bot.services import session_channels
from bot.services.lobby_timer import LobbyTimer
from bot.services.server_settings import ServerSettingsStore
from bot.session.computer_players import ComputerPlayerRunner
from bot.session.deadlines import DeadlineScheduler
from bot.session.decoding import DeliveryRows
from bot.session.game_session import GameSession
from bot.session.notices import ROOM_RETENTION_DAYS
from bot.session.transaction import SessionTransaction
from games.core.game import UserError
from games.core.pace import DAY
from i18n import gettext
from i18n.formatting import format_duration
from storage import damage, games, watermarks
from storage.database import Database

log = logging.getLogger(__name__)

MIN_REPORTED_DOWNTIME_SECONDS = 10
"""The shortest downtime that is announced to players."""
MAX_CONCURRENT_VERIFICATIONS = 8
"""The maximum number of games whose channels are fetched concurrently during start-up."""
VERIFICATION_RETRY_SECONDS = 30

GameQuery = Callable[[Database, int | None, int | None, int], Awaitable[str | None]]
"""Takes a guild, channel and user id, and returns a game id."""


@define_message("service.downtime")
def describe_downtime(context: MessageContext, *, seconds: float) -> str:
    return gettext(
        "I was away for {duration}. The clock stood still, and play goes on.", duration=format_duration(seconds)
    )


class SessionRunner:
    """Run the background tasks of one `session`: deadlines, the lobby's schedule, computer players and delivery."""

    def __init__(
        self,
        session_manager: "SessionManager",
        session: GameSession,
        *,
        client: discord.Client,
        database: Database,
        clock: PausableClock,
        computer_delay: float,
        seed_factory: Callable[[], str],
        create_coordinator: Callable[[GameSession, Callable[[], None]], DeliveryCoordinator],
    ) -> None:
        self.session, self._session_manager = session, session_manager
        self._database, self._clock = database, clock
        self.coordinator = create_coordinator(session, self._schedule_idle_check)
        self._deadline_scheduler = DeadlineScheduler(session, clock)
        self._lobby_timer = LobbyTimer(session, clock, session_manager.server_settings, client, seed_factory)
        self._computer_player_runner = ComputerPlayerRunner(session, clock, computer_delay)
        self._resume_retry_timer = ClockTimer(clock, partial(self.resume_session, 0))
        self._stuck_game_detector = StuckGameDetector(session, clock)
        session.commit_listeners.append(self.reschedule_tasks)

    @property
    def _is_active(self) -> bool:
        return self._session_manager.find_active_runner(self.session.state.guild_id, self.session.id) is not None

    def start_after_verification(self, has_stored_changes: bool) -> None:
        """Start the tasks if the session is active or `has_stored_changes`. One loaded only for reading stays idle."""
        if has_stored_changes or self._is_active:
            self.reschedule_tasks()

    def reschedule_tasks(self, transaction: SessionTransaction | None = None) -> None:
        """Register a verified session as active, reset its timers, and wake its workers for `transaction`."""
        if not self.session.is_verified:
            return
        self._session_manager.active_runners[self.session.state.guild_id][self.session.id] = self
        self._deadline_scheduler.reschedule_timer()
        self._lobby_timer.reschedule_timer()
        self._computer_player_runner.reschedule_timers()
        self.coordinator.wake_workers(transaction)

    async def resume_session(self, downtime_seconds: float) -> None:
        """Restart the session's tasks after the bot was offline for `downtime_seconds`."""
        self.coordinator.invalidate_boards()
        try:
            async with self.session.begin_transaction() as transaction:
                if downtime_seconds >= MIN_REPORTED_DOWNTIME_SECONDS and transaction.session_state.should_clock_run:
                    transaction.queue_message(describe_downtime(seconds=downtime_seconds))
        except VerificationPendingError:
            self._resume_retry_timer.set_deadline(self._clock.get_time() + VERIFICATION_RETRY_SECONDS)
        finally:
            async with self.session.lock:
                self.reschedule_tasks()

    def _schedule_idle_check(self) -> None:
        if not self.session.state.is_live and self.coordinator.is_idle:
            self._clock.scheduler.start_task(self._mark_idle())

    async def _mark_idle(self) -> None:
        session = self.session
        async with session.lock:
            session_state = session.state
            if session_state.ended_at is None or not self.coordinator.is_idle or not self._is_active:
                return
            has_rooms = session_channels.has_rooms(session)
            await games.mark_idle(
                self._database, session.id, session_state.ended_at + ROOM_RETENTION_DAYS * DAY if has_rooms else None
            )
            self._session_manager.remove_session(session)


class SessionManager:
    """Create, load and look up the runners of all sessions."""

    def __init__(
        self,
        client: discord.Client,
        database: Database,
        clock: PausableClock,
        rate_limiter: RateLimiter,
        presenters: Mapping[str, AnyPresenter],
        *,
        max_games_per_guild: int,
        create_runner: Callable[["SessionManager", GameSession], SessionRunner],
    ) -> None:
        self._client, self._database, self._clock, self._rate_limiter = client, database, clock, rate_limiter
        self.presenters, self.server_settings = presenters, ServerSettingsStore(database)
        self._max_games_per_guild, self._create_runner = max_games_per_guild, create_runner
        self.active_runners: defaultdict[int, dict[str, SessionRunner]] = defaultdict(dict)
        """By guild id and game id, the runners of sessions that are live or have undelivered messages."""
        self.has_resumed = False
        self._loaded_runners: WeakValueDictionary[str, SessionRunner] = WeakValueDictionary()
        self._restore_detector = RestoreDetector(client, database, rate_limiter, [], {}, None)

    async def load_active_sessions(self) -> None:
        """Load the games that are not idle. `resume_sessions` parses their states and verifies their channels."""
        database, clock = self._database, self._clock
        await damage.repair_rows(database)
        clock.accumulated_seconds = float(await database.get_metadata("uptime") or 0)
        loaded_sessions = [
            load_session(self._database, self._clock, self.presenters, stored_game)
            for stored_game in await games.load_busy_games(database)
        ]
        clock.accumulated_seconds = max(
            [clock.accumulated_seconds, *(session.state.updated_at for session, _ in loaded_sessions)]
        )
        self._restore_detector = RestoreDetector(
            self._client,
            database,
            self._rate_limiter,
            [session for session, _ in loaded_sessions],
            await watermarks.load_watermarks(database),
            float(await database.get_metadata("alive") or 0) or None,
        )
        for session, repairs in loaded_sessions:
            self.active_runners[session.state.guild_id][session.id] = self._load_session(session, repairs)

    async def resume_sessions(self, downtime_seconds: float) -> None:
        """Resume every session after `downtime_seconds`, starting with those that need no request to Discord."""
        self.has_resumed = True
        delayed_runners = []
        for runner in list(self.iter_runners()):
            if not runner.session.is_verified and self._restore_detector.list_changed_channels(runner.session):
                delayed_runners.append(runner)
            else:
                await self._resume_games([runner], downtime_seconds)
        shared_queue = iter(delayed_runners)
        await asyncio.gather(
            *(self._resume_games(shared_queue, downtime_seconds) for _ in range(MAX_CONCURRENT_VERIFICATIONS))
        )

    async def _resume_games(self, runners: Iterable[SessionRunner], downtime_seconds: float) -> None:
        for runner in runners:
            try:
                await runner.resume_session(downtime_seconds)
            except Exception:
                log.exception("failed to resume a session", extra={"game": runner.session.id})
            await self._clock.scheduler.yield_to_interactions()

    async def fetch_runner(self, game_id: str) -> SessionRunner | None:
        """Return the runner of `game_id`, loading it if necessary. A damaged game is loaded in quarantine."""
        if not (runner := self._loaded_runners.get(game_id)):
            if not (stored_game := await games.load_game(self._database, game_id)):
                return None
            runner = self._loaded_runners.get(game_id) or self._load_session(
                *load_session(self._database, self._clock, self.presenters, stored_game)
            )
        # Verifying a live game may need requests to Discord, so it is deferred to the next transaction.
        if runner.session.pending_verification and not runner.session.state.is_live:
            await runner.session.pending_verification()
        return runner

    async def fetch_by_query(
        self, query: GameQuery, guild_id: int | None, channel_id: int | None, user_id: int
    ) -> SessionRunner | None:
        """Return the runner of the stored game that `query` finds for these ids, if any."""
        game_id = await query(self._database, guild_id, channel_id, user_id)
        return await self.fetch_runner(game_id) if game_id else None

    def iter_runners(self, guild_id: int | None = None) -> Iterator[SessionRunner]:
        """Yield the active runners of `guild_id`, or of every guild if it is None."""
        for runners in self.active_runners.values() if guild_id is None else [self.active_runners.get(guild_id, {})]:
            yield from runners.values()

    def list_live_runners(self, guild_id: int | None) -> list[SessionRunner]:
        return [runner for runner in self.iter_runners(guild_id) if runner.session.state.is_live]

    def find_runner_by_channel(self, guild_id: int, channel_id: int) -> SessionRunner | None:
        """Return the runner of the live game whose House or room is `channel_id`, if any."""
        for runner in self.list_live_runners(guild_id):
            if session_channels.uses_channel(runner.session, channel_id):
                return runner
        return None

    def find_active_runner(self, guild_id: int, game_id: str) -> SessionRunner | None:
        return self.active_runners.get(guild_id, {}).get(game_id)

    def is_user_available(self, session_state: SessionState, user_id: int) -> bool:
        """Return whether `user_id` can play in `session_state`. The limit in a guild is one not by post."""
        other_states = (runner.session.state for runner in self.list_live_runners(session_state.guild_id))
        return session_state.is_by_post or not any(
            state.id != session_state.id and not state.is_by_post and state.find_player(user_id)
            for state in other_states
        )

    def check_user_available(self, session_state: SessionState, user_id: int, *, user_name: str | None = None) -> None:
        """Raise `UserError` unless `is_user_available`. It names `user_name`, or addresses the user if that is None."""
        if self.is_user_available(session_state, user_id):
            return
        if user_name is None:
            reason = gettext("You are already in another game on this server. /game leave gives up that seat.")
        else:
            reason = gettext(
                "{name} is already in another game on this server. /game leave gives up that seat.", name=user_name
            )
        raise UserError(reason + " " + gettext("Only games by post can be played alongside another."))

    def remove_session(self, session: GameSession) -> None:
        runners = self.active_runners[session.state.guild_id]
        runners.pop(session.id, None)
        if not runners:
            del self.active_runners[session.state.guild_id]

    async def open_lobby(
        self,
        kind: str,
        guild_id: int,
        channel_id: int,
        host_id: int,
        idempotency_key: str,
        initialize_lobby: Callable[[SessionTransaction], None],
    ) -> SessionRunner:
        """Create a lobby of `kind` in `channel_id`, and run `initialize_lobby` in its first transaction.

        An empty lobby that occupies the channel is abandoned first, unless it has a start time.
        """
        presenter = self.presenters[kind]
        permissions.check_permissions(self._client, guild_id, channel_id, room_count=len(presenter.side_labels))
        await self.check_not_a_room(guild_id, channel_id)
        if existing_runner := self.find_runner_by_channel(guild_id, channel_id):
            async with existing_runner.session.begin_transaction() as transaction:
                state = transaction.session_state
                if state.stage is Stage.LOBBY and not (state.players or state.lobby_schedule.starts_at):
                    transaction.end_game(Stage.ABANDONED)
        self.check_channel_available(guild_id, channel_id)
        if len(self.list_live_runners(guild_id)) >= self._max_games_per_guild:
            raise UserError(
                gettext(
                    "This server has {count} games open, which is the most allowed. Finish or end one first.",
                    count=self._max_games_per_guild,
                )
            )
        session_state = SessionState(
            id=secrets.token_hex(6), kind=kind, guild_id=guild_id, channel_id=channel_id, host_id=host_id
        )
        session = GameSession(
            self._database,
            self._clock,
            presenter,
            session_state,
            games.StoredGame(session_state.id, "", None),
            DeliveryRows(),
        )
        # Registered before the next await, so that two lobbies cannot both take the channel.
        runner = self._create_runner(self, session)
        self._loaded_runners[session.id] = self.active_runners[guild_id][session.id] = runner
        try:
            async with session.begin_transaction(idempotency_key) as transaction:
                initialize_lobby(transaction)
        except BaseException:
            self.remove_session(session)
            raise
        log.info("lobby opened", extra={"game": session.id, "kind": kind, "guild": guild_id})
        return runner

    def check_channel_available(self, guild_id: int, channel_id: int) -> None:
        """Raise `UserError` if a live game uses `channel_id`."""
        if self.find_runner_by_channel(guild_id, channel_id):
            raise UserError(
                gettext("This channel already has a game. Join it with /game join, or use another channel.")
            )

    async def check_not_a_room(self, guild_id: int, channel_id: int) -> None:
        """Raise `UserError` if `channel_id` is a party room of any stored game."""
        if await games.find_game_by_room(self._database, guild_id, channel_id):
            raise UserError(
                gettext(
                    "This is a party room or a conversation, which I will delete after its game. Use another channel."
                )
            )

    def _load_session(self, session: GameSession, repairs: PendingRepairs) -> SessionRunner:
        runner = self._loaded_runners[session.id] = self._create_runner(self, session)
        verifier = GameVerifier(
            session,
            repairs,
            self._restore_detector,
            runner.start_after_verification,
            client=self._client,
            database=self._database,
            clock=self._clock,
        )
        session.pending_verification = verifier.verify_session
        return runner
