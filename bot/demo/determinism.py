"""Removing wall-clock time from a simulation, so that the same input gives the same requests in order.

The event loop keeps running while a worker thread is busy, so the thread's speed decides how far other tasks get
before its result arrives. Here each job completes before the loop's next iteration.
"""

import asyncio
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, TypeVar

import simcord

from bot.client.bot import Backbench
from storage.database import completion_waiter

T = TypeVar("T")


def use_simulated_time(bot: Backbench, env: simcord.Env) -> Backbench:
    """Make the timers of `bot` fire only when `env` advances time, and its jobs finish in a fixed order."""

    async def sleep(seconds: float) -> None:
        # Outside `external_wait`, simcord also wakes a sleeping task by the wall clock.
        await env.external_wait(asyncio.sleep(seconds), reason="a timer")

    async def sleep_then_call(seconds: float, callback: Callable[[], object]) -> None:
        if seconds > 0:
            await scheduler.sleep(seconds)
        asyncio.get_running_loop().call_soon(callback)

    scheduler, start_time = bot.clock.scheduler, env.now()
    scheduler.get_time = lambda: (env.now() - start_time).total_seconds()
    scheduler.sleep = sleep
    scheduler.call_later = lambda seconds, callback: asyncio.create_task(sleep_then_call(seconds, callback))
    _synchronize_workers(bot)
    return bot


def _synchronize_workers(bot: Backbench) -> None:
    """Make each worker job and each SQLite call of `bot` take exactly one iteration of the event loop."""
    setup_hook = bot.setup_hook

    async def set_up_with_blocking_database() -> None:
        token = completion_waiter.set(_block_until_complete)
        try:
            await setup_hook()
        finally:
            completion_waiter.reset(token)

    bot.setup_hook = set_up_with_blocking_database  # type: ignore[method-assign]
    bot.clock.scheduler.run_job = _run_inline


async def _run_inline(job: Callable[[], T]) -> T:
    await asyncio.sleep(0)
    return job()


async def _block_until_complete(future: Future[Any]) -> None:
    """Block the event loop until the database thread completes `future`, then yield for one iteration."""
    future.exception()  # Blocks until the call has returned or raised.
    await asyncio.sleep(0)
