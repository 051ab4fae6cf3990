"""The timer for a session's deadlines, all of which are derived from its session state and game state."""

from collections.abc import Iterator

from bot.models.session_state import Stage
from bot.runtime.clock import TIMER_TOLERANCE_SECONDS, ClockTimer, PausableClock
from bot.session import notices
from bot.session.game_session import GameSession
from bot.session.transaction import ABANDON_AFTER_DAYS, SessionTransaction


class DeadlineScheduler:
    """Keep one timer set to the earliest deadline of `session`, and process what is due when it fires."""

    def __init__(self, session: GameSession, clock: PausableClock) -> None:
        self._session = session
        self._timer = ClockTimer(clock, self._handle_deadline)

    def reschedule_timer(self) -> None:
        self._timer.set_deadline(
            min((deadline for deadline in self._iter_deadlines() if deadline is not None), default=None)
        )

    def _iter_deadlines(self) -> Iterator[float | None]:
        session, session_state = self._session, self._session.state
        if session_state.expires_at is not None:
            yield session_state.clock.compute_service_time(session_state.expires_at)
        if session_state.quiet_hours_end_at is not None:
            yield session.model.convert_unix_time(session_state.quiet_hours_end_at) + 2 * TIMER_TOLERANCE_SECONDS
        yield from (player.bluff.expires_at for player in session_state.players if player.bluff)
        if session_state.should_clock_run:
            yield from (player.held_move.release_at for player in session_state.players if player.held_move)
            play_times = (
                session.model.game.deadline,
                *session_state.prompt_reminder_times.values(),
                *(due_at for _, due_at in session_state.iter_scheduled_times()),
            )
            yield from (
                session.model.compute_service_time(play_time) for play_time in play_times if play_time is not None
            )

    async def _handle_deadline(self) -> None:
        async with self._session.begin_transaction() as transaction:
            session_state, tolerance = transaction.session_state, 2 * TIMER_TOLERANCE_SECONDS
            due_time = transaction.service_time + tolerance
            transaction.process_deadlines()
            for player in session_state.players:
                if player.bluff and player.bluff.expires_at <= due_time:
                    player.bluff, transaction.should_refresh_dms = None, True
                release_at = player.held_move.release_at if player.held_move else None
                if release_at is not None and release_at <= due_time and session_state.should_clock_run:
                    transaction.apply_held_move(player)
            if (
                session_state.expires_at is not None
                and session_state.expires_at <= transaction.session_time + tolerance
            ):
                _handle_expiry(transaction)
        async with self._session.lock:
            self.reschedule_timer()


def _handle_expiry(transaction: SessionTransaction) -> None:
    if transaction.session_state.stage is Stage.BRIEFING and transaction.session_state.briefing_remaining is None:
        transaction.end_briefing()
        return
    if transaction.session_state.stage is Stage.LOBBY:
        transaction.queue_message(notices.describe_lobby_expired())
    else:
        transaction.queue_message(notices.describe_game_expired(days=ABANDON_AFTER_DAYS))
    transaction.end_game(Stage.ABANDONED)
