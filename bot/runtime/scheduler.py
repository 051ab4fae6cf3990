"""Scheduling of background tasks and worker threads, with priority for interactions."""

import asyncio
import logging
import time
from collections import defaultdict
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine
from contextlib import asynccontextmanager
from typing import Any, Literal, Protocol, TypeVar
from weakref import WeakValueDictionary

log = logging.getLogger(__name__)

T = TypeVar("T")

MAX_YIELD_SECONDS = 0.3
"""The longest that a background task yields, so that interactions cannot starve timers or delivery."""

TimerHandle = asyncio.TimerHandle | asyncio.Task[None]


def _call_later(seconds: float, callback: Callable[[], object]) -> TimerHandle:
    return asyncio.get_running_loop().call_later(seconds, callback)


class JobRunner(Protocol):
    """Run a blocking `job`, and return an awaitable of its result."""

    def __call__(self, job: Callable[[], T], /) -> Awaitable[T]: ...


class TaskScheduler:
    """Track background tasks, and share the event loop between them and interactions.

    A simulation replaces `run_job`, `call_later`, `sleep` and `get_time`, to take them off the wall clock.
    """

    def __init__(self) -> None:
        self.tasks: set[asyncio.Task[None]] = set()
        self._queue_locks: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._guild_locks: WeakValueDictionary[int | None, asyncio.Lock] = WeakValueDictionary()
        self._active_interaction_count = 0
        self._resume_event = asyncio.Event()
        self.run_job: JobRunner = asyncio.to_thread
        self.call_later: Callable[[float, Callable[[], object]], TimerHandle] = _call_later
        self.sleep: Callable[[float], Awaitable[None]] = asyncio.sleep
        self.get_time: Callable[[], float] = time.monotonic

    def start_task(self, coroutine: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        """Run `coroutine` as a task, and retain it so that it is not garbage-collected and can be drained."""
        task = asyncio.create_task(coroutine)
        self.tasks.add(task)
        task.add_done_callback(self._handle_task_done)
        return task

    @asynccontextmanager
    async def prioritize_interaction(self, guild_id: int | None) -> AsyncIterator[None]:
        """Give the enclosed interaction handler priority over background tasks.

        One handler starts, and one response is sent, per event loop iteration, so that a burst cannot stall the
        loop. Each `guild_id` has at most one entry in the queue, so that its backlog does not delay other guilds.
        """
        self._active_interaction_count += 1
        try:
            async with self._guild_locks.setdefault(guild_id, asyncio.Lock()):
                await self._wait_in_queue("requests")
            yield
            await self._wait_in_queue("responses")
        finally:
            self._active_interaction_count -= 1
            if not self._active_interaction_count:
                self._resume_event.set()

    async def yield_to_interactions(self) -> None:
        """Wait until no interaction is active, for at most `MAX_YIELD_SECONDS`.

        One caller resumes per event loop iteration.
        """
        deadline = self.get_time() + MAX_YIELD_SECONDS
        async with self._queue_locks["background_tasks"]:
            if self._active_interaction_count:
                self._resume_event.clear()
                timeout_handle = self.call_later(deadline - self.get_time(), self._resume_event.set)
                try:
                    await self._resume_event.wait()
                finally:
                    timeout_handle.cancel()
            await asyncio.sleep(0)

    async def run_in_thread(
        self, queue_name: Literal["computer_moves", "images", "reports"], function: Callable[[], T]
    ) -> T:
        """Run `function` in a worker thread. Calls with the same `queue_name` run serially to limit GIL contention."""
        async with self._queue_locks[queue_name]:
            return await self.run_job(function)

    async def drain_tasks(self, timeout: float) -> None:
        """Wait up to `timeout` seconds for the background tasks, then cancel those that remain."""
        deadline = time.monotonic() + timeout
        while self.tasks and (remaining_seconds := deadline - time.monotonic()) > 0:
            await asyncio.wait(self.tasks, timeout=remaining_seconds)
        for task in self.tasks:
            task.cancel()
        await asyncio.gather(*self.tasks, return_exceptions=True)

    async def _wait_in_queue(self, queue_name: str) -> None:
        async with self._queue_locks[queue_name]:
            await asyncio.sleep(0)

    def _handle_task_done(self, task: asyncio.Task[None]) -> None:
        self.tasks.discard(task)
        if not task.cancelled() and (error := task.exception()):
            log.error("a background task failed", exc_info=error)
