"""Measure memory and start-up time over 1,000 finished games, and event loop stalls with computer players."""

import asyncio
import time

from benchmarks.harness import (
    UNTHROTTLED_SETTINGS,
    gather_with_limit,
    open_benchmark_harness,
    print_metric,
    read_max_stall_ms,
    read_rss_megabytes,
    run_unthrottled_bot,
    stop_bot,
)
from tests.support.process_harness import wait_until

BATCH_COUNT, BATCH_SIZE = 5, 200


async def _play_game(harness, group):
    """Play a game between one computer and the one user of `group`, who always selects the first option."""
    [user_id], house = group.user_ids, group.house
    await harness.start_game(group, "parlamentarium", seats=2)
    while "That game is over" not in (await harness.make_move(user_id, house, "card play")).text:
        await asyncio.sleep(0.05)


async def _measure_startup(harness):
    start_time = time.monotonic()
    await harness.start_bot(**UNTHROTTLED_SETTINGS, computer_delay=0)
    return time.monotonic() - start_time


async def _measure_finished_games():
    async with open_benchmark_harness() as harness:
        harness.server.rate_limits, harness.server.latency = None, 0
        groups, rss_samples = [harness.create_group(1) for _ in range(BATCH_SIZE)], []
        empty_startup_seconds = await _measure_startup(harness)
        await gather_with_limit(harness.disable_automatic_passing(group.user_ids[0], group.house) for group in groups)
        for _ in range(BATCH_COUNT):
            await gather_with_limit((_play_game(harness, group) for group in groups), max_concurrency=25)
            await wait_until(lambda: not harness.query_database("SELECT 1 FROM games WHERE busy"), 120)
            harness.server.clear_history()
            rss_samples.append(f"{read_rss_megabytes(harness):.0f}")
        print_metric(f"Memory after each {BATCH_SIZE} finished games", f"{', '.join(rss_samples)} MB")
        await stop_bot(harness)
        print_metric(
            f"Start-up with none, and with {BATCH_COUNT * BATCH_SIZE:,} finished",
            f"{empty_startup_seconds:.2f}, {await _measure_startup(harness):.2f} s",
        )


async def _measure_computer_players():
    async with open_benchmark_harness() as harness:
        groups = [harness.create_group(1) for _ in range(40)]
        async with run_unthrottled_bot(harness):
            for index, group in enumerate(groups):
                options = (
                    {"kind": "parlamentarium", "pace": "quick"} if index % 2 else {"pace": "quick", "labour_count": 12}
                )
                await harness.start_game(group, opponents="computer", **options)
        await harness.start_bot(module="benchmarks.loop_monitor")
        await asyncio.sleep(3)
        await read_max_stall_ms(harness)
        for group in groups[::2]:
            harness.server.send_command(group.user_ids[0], group.house, "game close")
        await asyncio.sleep(60)
        print_metric(
            "Longest stall, 40 games of computer players for a minute", f"{await read_max_stall_ms(harness):.0f} ms"
        )


def main():
    asyncio.run(_measure_finished_games())
    asyncio.run(_measure_computer_players())


if __name__ == "__main__":
    main()
