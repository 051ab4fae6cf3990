"""Shared code for benchmarks that run the bot in a subprocess and generate load from this process."""

import asyncio
import os
import re
import signal
import tempfile
from contextlib import asynccontextmanager
from pathlib import Path

from tests.support.fake_discord.limits import RateLimits
from tests.support.process_harness import open_harness, wait_until

LATENCY_SECONDS = 0.05
UNTHROTTLED_SETTINGS = {
    "dm_gap": 0,
    "requests_per_second": 5000,
    "moves_per_minute": 100_000,
    "games_per_server": 1000,
}


@asynccontextmanager
async def open_benchmark_harness():
    with tempfile.TemporaryDirectory() as directory:
        async with open_harness(directory, LATENCY_SECONDS) as harness:
            yield harness


@asynccontextmanager
async def run_unthrottled_bot(harness, **settings):
    """Run the bot with `settings`, and without rate limits or latency, to set up games quickly."""
    harness.server.rate_limits, harness.server.latency = None, 0
    await harness.start_bot(module="benchmarks.loop_monitor", **UNTHROTTLED_SETTINGS | settings)
    yield
    await harness.wait_until_idle()
    await stop_bot(harness)
    harness.server.rate_limits, harness.server.latency = RateLimits(), LATENCY_SECONDS


async def start_monitored_bot(harness, **settings):
    await harness.start_bot(module="benchmarks.loop_monitor", **settings)
    await harness.wait_until_idle()
    await read_max_stall_ms(harness)


async def start_baseline(harness, kind):
    bot = await harness.launch_process(kind, module="benchmarks.baselines")
    await wait_until(lambda: "connected" in bot.log)


async def stop_bot(harness):
    harness.bot.process.terminate()
    await harness.bot.wait_for_exit()


async def read_max_stall_ms(harness):
    """Return the longest event loop stall since the previous call, in milliseconds."""
    report_count = harness.bot.log.count("stall ")
    harness.bot.process.send_signal(signal.SIGUSR1)
    await wait_until(lambda: harness.bot.log.count("stall ") > report_count)
    return 1000 * float(re.findall(r"stall (\S+)", harness.bot.log)[-1])


async def gather_with_limit(coroutines, max_concurrency=8):
    semaphore = asyncio.Semaphore(max_concurrency)

    async def run_limited(coroutine):
        async with semaphore:
            return await coroutine

    return await asyncio.gather(*map(run_limited, coroutines))


def read_rss_megabytes(harness):
    return int(re.search(r"VmRSS:\s+(\d+)", Path(f"/proc/{harness.bot.pid}/status").read_text())[1]) / 1024


def read_cpu_seconds(harness):
    fields = Path(f"/proc/{harness.bot.pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def compute_percentile(samples, fraction):
    return sorted(samples)[min(int(fraction * len(samples)), len(samples) - 1)]


def count_limited_requests(harness, start_index):
    """Return the number of rate-limited requests from `start_index` on, and how many received a 429."""
    requests = [request for request in harness.server.requests[start_index:] if request.is_rate_limited_route]
    return len(requests), sum(request.status == 429 for request in requests)


def print_metric(label, value):
    print(f"{label:<58}{value}", flush=True)
