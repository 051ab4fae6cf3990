"""The service clock, which advances only while players can play, and its timers."""

from collections.abc import Callable, Coroutine
from typing import Any

from bot.runtime.scheduler import TaskScheduler, TimerHandle

TIMER_TOLERANCE_SECONDS = 0.001
"""A timer fires this much early, so that a rounding error cannot leave it just short of its deadline."""
RETRY_DELAY_SECONDS = 5


class PausableClock:
    """Count seconds, except while the process is down, the gateway is disconnected or the database is failing."""

    def __init__(self, scheduler: TaskScheduler) -> None:
        self.scheduler = scheduler
        self.pause_reasons = {"gateway"}
        self.accumulated_seconds = 0.0
        self._running_since = 0.0
        self.timers: dict[ClockTimer, None] = {}
        """An ordered set, so that timers with the same deadline always fire in the same order."""

    def get_time(self) -> float:
        return (
            self.accumulated_seconds
            if self.pause_reasons
            else self.accumulated_seconds + self.scheduler.get_time() - self._running_since
        )

    def add_pause_reason(self, reason: str) -> None:
        """Pause the clock until `reason` and every other pause reason are removed."""
        self.accumulated_seconds = self.get_time()
        self.pause_reasons.add(reason)

    def remove_pause_reason(self, reason: str) -> bool:
        """Remove `reason`, and return whether that resumed the clock."""
        is_resuming = self.pause_reasons == {reason}
        self.pause_reasons.discard(reason)
        if is_resuming:
            self._running_since = self.scheduler.get_time()
            for timer in self.timers:
                timer.reschedule_handle()
        return is_resuming


class ClockTimer:
    """Run `callback` when `clock` reaches a deadline, and retry after `RETRY_DELAY_SECONDS` if it raises."""

    def __init__(self, clock: PausableClock, callback: Callable[[], Coroutine[Any, Any, None]]) -> None:
        self._clock, self._callback = clock, callback
        self._handle: TimerHandle | None = None
        self.deadline: float | None = None

    def set_deadline(self, deadline: float | None) -> None:
        """Schedule the callback for the clock time `deadline`, or cancel it if `deadline` is None."""
        if deadline != self.deadline:
            self.deadline = deadline
            self._clock.timers.pop(self, None)
            if deadline is not None:
                self._clock.timers[self] = None
            self.reschedule_handle()

    def reschedule_handle(self) -> None:
        """Cancel the event loop handle, and create another if there is a deadline and the clock is running."""
        if self._handle:
            self._handle.cancel()
        if self.deadline is not None and not self._clock.pause_reasons:
            remaining_seconds = self._compute_remaining_seconds(self.deadline)
            self._handle = self._clock.scheduler.call_later(remaining_seconds, self._handle_expiry)

    def _compute_remaining_seconds(self, deadline: float) -> float:
        return deadline - TIMER_TOLERANCE_SECONDS - self._clock.get_time()

    def _handle_expiry(self) -> None:
        if (
            self.deadline is None
            or self._clock.pause_reasons
            or self._compute_remaining_seconds(self.deadline) > TIMER_TOLERANCE_SECONDS
        ):
            self.reschedule_handle()
        else:
            self.set_deadline(None)
            self._clock.scheduler.start_task(self._run_callback())

    async def _run_callback(self) -> None:
        await self._clock.scheduler.yield_to_interactions()
        try:
            await self._callback()
        except Exception:
            self.set_deadline(self._clock.get_time() + RETRY_DELAY_SECONDS)
            raise
