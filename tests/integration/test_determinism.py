"""The simulation sends the same requests in the same order, regardless of worker thread latency."""

import random
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from bot.demo.simulator import open_simulator
from bot.interactions import pipeline
from bot.runtime.scheduler import TaskScheduler
from tests.integration.helpers import for_each_game
from tests.support.confirmations import run_and_confirm
from tests.support.game_driver import list_requests, start_british, start_game


def inject_worker_delays(monkeypatch, seed, max_seconds=0.01):
    """Delay each job of the SQLite thread and of `TaskScheduler.run_in_thread` by up to `max_seconds`.

    Return the list to which each delay is appended.
    """
    rng, delays = random.Random(seed), []

    def run_after_delay(job):
        delays.append(delay := rng.uniform(0, max_seconds))
        time.sleep(delay)
        return job()

    class DelayingExecutor(ThreadPoolExecutor):
        def submit(self, function, *args):
            return super().submit(run_after_delay, partial(function, *args))

    run_in_thread = TaskScheduler.run_in_thread
    monkeypatch.setattr("storage.database.ThreadPoolExecutor", DelayingExecutor)
    monkeypatch.setattr(
        TaskScheduler,
        "run_in_thread",
        lambda scheduler, queue, job: run_in_thread(scheduler, queue, partial(run_after_delay, job)),
    )
    return delays


async def record_requests(kind, database_path):
    """Play one game with computer players, and return each request to any channel, in order."""
    async with open_simulator(database_path, "determinism") as simulator:
        options = {"minutes": 1} if kind == "british" else {"seats": 3}
        driver = await start_game(kind, simulator, 2, pace="quick", **options)
        await simulator.wait_for_text("adjourned", timeout=3000, poll_interval=100)
        return list_requests(driver)


@for_each_game
async def test_worker_thread_delays_change_no_request(kind, tmp_path, monkeypatch, errors_logged):
    expected = await record_requests(kind, tmp_path / "undelayed.db")
    delays = inject_worker_delays(monkeypatch, seed=1)
    assert await record_requests(kind, tmp_path / "delayed.db") == expected
    assert len(delays) > 100


async def test_stalled_process_does_not_advance_simulated_clock(simulator, monkeypatch):
    driver = await start_british(simulator)
    start_time, build_confirmation = simulator.env.now(), driver.session.presenter.build_confirmation
    monkeypatch.setattr(pipeline, "DEFER_AFTER_SECONDS", 0.01)

    def build_confirmation_after_stall(context, move):
        time.sleep(0.05)
        return build_confirmation(context, move)

    monkeypatch.setattr(driver.session.presenter, "build_confirmation", build_confirmation_after_stall)
    await run_and_confirm(driver.host, "favour", to="Birch")
    assert driver.get_member(driver.host).favours == 3
    assert simulator.env.now() == start_time
