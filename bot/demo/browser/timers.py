"""Fast advancing of simulated time.

When `Env.advance_time` fires a timer, it checks whether the bot is idle only every 50 ms, and that interval cannot
be set. `Env.settle` takes the interval as a parameter, so the timers are fired here and followed by `settle`.
"""

import asyncio

import simcord

IDLE_POLL_SECONDS = 0.001
FALLBACK_DELAY_SECONDS = 0.0001
"""simcord's own timer is this much later, so it fires only if `Env.advance_time` is called directly."""


class TimerQueue:
    """Hold the bot's sleeping tasks, and wake them in order as the time of `env` is advanced."""

    def __init__(self, env: simcord.Env) -> None:
        self._env = env
        self._wake_times: dict[asyncio.Future[None], float] = {}

    def _get_time(self) -> float:
        return self._env.now().timestamp()

    def get_idle_seconds(self) -> float:
        """Return the seconds until the next task wakes, which is infinite if none sleeps."""
        return max(min(self._wake_times.values(), default=float("inf")) - self._get_time(), 0)

    async def sleep(self, seconds: float) -> None:
        future: asyncio.Future[None] = asyncio.Future()
        self._wake_times[future] = self._get_time() + seconds
        try:
            wait = asyncio.wait([future], timeout=seconds + FALLBACK_DELAY_SECONDS)
            await self._env.external_wait(wait, reason="a timer")
        finally:
            self._wake_times.pop(future, None)

    async def advance_time(self, seconds: float) -> None:
        while (idle_seconds := self.get_idle_seconds()) <= seconds:
            future = min(self._wake_times, key=self._wake_times.__getitem__)
            del self._wake_times[future]
            seconds -= idle_seconds
            await self._env.advance_time(idle_seconds)
            future.set_result(None)
            await self._env.settle(idle=IDLE_POLL_SECONDS)
        await self._env.advance_time(seconds)
