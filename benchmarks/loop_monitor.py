"""Run `backbench` on loopback, and print the longest stall of its event loop on each SIGUSR1."""

import asyncio
import signal
import sys
import time

from bot.cli.entry_point import main
from bot.client.bot import Backbench
from tests.support.launch import redirect_to_loopback

TICK_SECONDS = 0.01


class LoopMonitor:
    """Record the longest delay of a periodic callback on the running event loop."""

    def __init__(self):
        self.max_stall_seconds = 0.0
        self.loop = asyncio.get_running_loop()
        self.loop.add_signal_handler(signal.SIGUSR1, self.report_stall)
        self.record_tick(time.perf_counter())

    def record_tick(self, expected_time):
        self.max_stall_seconds = max(self.max_stall_seconds, time.perf_counter() - expected_time)
        self.loop.call_later(TICK_SECONDS, self.record_tick, time.perf_counter() + TICK_SECONDS)

    def report_stall(self):
        print(f"stall {self.max_stall_seconds}", flush=True)
        self.max_stall_seconds = 0.0


if __name__ == "__main__":
    original_setup_hook = Backbench.setup_hook

    async def setup_hook(bot):
        await original_setup_hook(bot)
        LoopMonitor()

    Backbench.setup_hook = setup_hook
    redirect_to_loopback(int(sys.argv[1]))
    sys.exit(main(sys.argv[2:]))
