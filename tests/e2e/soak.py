"""Run the long form of the crash, outage and browser tests: `python -m tests.e2e.soak [KILL_COUNT]`."""

import asyncio
import secrets
import sys
import tempfile

from scripts.chromium import open_chromium
from tests.e2e.test_outages import check_gateway_outage
from tests.support.browser_demo import launch_browser_demo
from tests.support.page_driver import PHONE, open_page
from tests.support.process_harness import open_harness
from tests.support.prompted_player import GAME_PLAYERS
from tests.support.traffic_generator import run_crash_loop


async def soak_crashes(kill_count):
    seed = secrets.token_hex(4)
    with tempfile.TemporaryDirectory() as directory:
        async with open_harness(directory, latency=0.05) as harness:
            print(f"{kill_count} kills, seed {seed}:", await run_crash_loop(harness, kill_count, seed), flush=True)


async def soak_outage():
    with tempfile.TemporaryDirectory() as directory:
        async with open_harness(directory, latency=0.05) as harness:
            await check_gateway_outage(harness, 150)
            print("The gateway was unavailable for 150 s, and the ballot kept its time.", flush=True)


async def soak_browser():
    for kind, play_game in GAME_PLAYERS.items():
        async with (
            launch_browser_demo(kind) as (_, url),
            open_chromium() as browser,
            open_page(browser, url, PHONE) as driver,
        ):
            await play_game(driver, should_skip=False)
        print(f"{kind} was played to the scores in the browser, in real time.", flush=True)


async def run_soak(kill_count):
    async with asyncio.TaskGroup() as task_group:
        for coroutine in (soak_crashes(kill_count), soak_outage(), soak_browser()):
            task_group.create_task(coroutine)


if __name__ == "__main__":
    asyncio.run(run_soak(int(sys.argv[1]) if sys.argv[1:] else 200))
