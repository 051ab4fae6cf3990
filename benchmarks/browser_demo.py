"""Time the browser demo from a command to its answer on screen, as the channel and the number of tabs grow."""

import asyncio
import statistics
import tempfile
import time
from contextlib import AsyncExitStack
from pathlib import Path

import aiohttp

from scripts.chromium import open_chromium
from tests.support.browser_demo import launch_browser_demo, open_browser_demo
from tests.support.page_driver import PHONE, open_page

SIZES = ((0, 1), (200, 2), (2000, 2), (200, 24))
"""The number of extra messages in the House, and of open tabs."""
SAMPLE_COUNT = 30
TIME_COMMAND = """async () => {
  const input = document.querySelector("#composer input"), startTime = performance.now();
  const answer = new Promise((resolve) => {
    const observer = new MutationObserver(() => resolve(observer.disconnect()));
    observer.observe(document.querySelector("[role=log]"), { childList: true });
  });
  input.value = "/hand";
  input.form.requestSubmit();
  await answer;
  await new Promise(requestAnimationFrame);
  return performance.now() - startTime;
}"""


async def drain_socket(socket):
    async for _ in socket:
        pass


async def measure_size(browser, message_count, tab_count):
    """Print the times for one size. The last tab to be updated is in Chromium, and the others are WebSockets."""
    async with AsyncExitStack() as stack:
        directory = stack.enter_context(tempfile.TemporaryDirectory())
        demo = await stack.enter_async_context(open_browser_demo(Path(directory) / "demo.db"))
        await demo.run_commands(demo.visitor, "play british", "game start", "game ready")
        await demo.post_texts(demo.visitor, *(f"Line **{index}** of the talk" for index in range(message_count)))
        session, drain_tasks = await stack.enter_async_context(aiohttp.ClientSession()), []
        for _ in range(tab_count - 1):
            url = demo.server.get_page_url(await demo.simulation.create_player())
            socket = await session.ws_connect(f"{url}updates", max_msg_size=0)
            drain_tasks.append(asyncio.create_task(drain_socket(socket)))
        started_at = time.perf_counter()
        driver = await stack.enter_async_context(open_page(browser, demo.url, PHONE))
        load_seconds = time.perf_counter() - started_at
        times = [await driver.page.evaluate(TIME_COMMAND) for _ in range(SAMPLE_COUNT + 1)][1:]
        print(
            f"{message_count:5} messages, {tab_count:2} tabs: /hand on screen in {statistics.median(times):.0f} ms,"
            f" slowest {max(times):.0f} ms; a new tab in {load_seconds:.1f} s"
        )


async def measure_start_and_skip(browser):
    started_at = time.perf_counter()
    async with launch_browser_demo("british") as (_, url):
        print(f"From the command to its address: {time.perf_counter() - started_at:.1f} s")
        async with open_page(browser, url, PHONE) as driver:
            await driver.press_controls("Start", "I'm ready")
            times = []
            while not await driver.page.get_by_text("Your vote, please").count():
                started_at = time.perf_counter()
                await driver.press_controls("Skip ahead")
                times.append(time.perf_counter() - started_at)
            print(f"30 minutes of bargaining: {len(times)} skips in {sum(times):.1f} s, slowest {max(times):.1f} s")


async def run_benchmark():
    async with open_chromium() as browser:
        await measure_start_and_skip(browser)
        for message_count, tab_count in SIZES:
            await measure_size(browser, message_count, tab_count)


if __name__ == "__main__":
    asyncio.run(run_benchmark())
