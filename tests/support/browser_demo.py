"""Start the browser demo, either in the test's process or as the real command."""

import asyncio
import os
import re
import sys
from contextlib import asynccontextmanager
from dataclasses import dataclass

from bot.demo.browser.forms import list_commands
from bot.demo.browser.player import Player
from bot.demo.browser.server import PageServer, serve_pages
from bot.demo.browser.simulation import LiveSimulation, open_live_simulation
from tests.support.component_cog import ComponentCog
from tests.support.process_harness import REPOSITORY_ROOT, BotProcess, wait_until

SEED = "visit"


@dataclass
class BrowserDemo:
    """Hold a demo whose clock advances only on "Skip ahead", or inside `run_clock`."""

    simulation: LiveSimulation
    server: PageServer
    visitor: Player
    cog: ComponentCog

    @property
    def url(self):
        return self.server.get_page_url(self.visitor)

    @property
    def simulator(self):
        return self.simulation.simulator

    async def run_commands(self, player, *commands, **options):
        """Run each of `commands` with `options` in the House as `player`, without a page. Return the last result."""
        async with self.simulation.begin_change():
            return [await player.member.slash(self.simulator.house, name, **options) for name in commands][-1]

    async def post_texts(self, player, *texts, channel=None):
        for text in texts:
            async with self.simulation.begin_change():
                await player.member.send(channel or self.simulator.house, text)

    @asynccontextmanager
    async def run_clock(self):
        async with asyncio.TaskGroup() as task_group:
            clock_task = task_group.create_task(self.simulation.run_clock())
            yield
            async with self.simulation.begin_operation():
                clock_task.cancel()


@asynccontextmanager
async def open_browser_demo(database_path):
    async with open_live_simulation(database_path, SEED) as simulation:
        bot = simulation.simulator.bot
        await bot.add_cog(cog := ComponentCog(bot))
        await bot.tree.sync()
        simulation.commands = list_commands(bot)
        async with serve_pages(simulation) as server:
            yield BrowserDemo(simulation, server, simulation.add_visitor(), cog)


@asynccontextmanager
async def launch_browser_demo(kind, **environment):
    """Run `backbench demo KIND --browser`, and yield its process and the address that it prints."""
    environment = os.environ | environment | {"PYTHONPATH": str(REPOSITORY_ROOT), "BROWSER": "true"}
    pipes = {"stdout": asyncio.subprocess.PIPE, "stderr": asyncio.subprocess.STDOUT}
    # A shell starts a background job with SIGINT ignored.
    command = (
        "sh",
        "-c",
        'trap "" INT; exec "$@"',
        "sh",
        sys.executable,
        "-m",
        "bot",
        "demo",
        kind,
        "--browser",
        "--seed",
        SEED,
    )
    process = BotProcess(await asyncio.create_subprocess_exec(*command, env=environment, **pipes))
    try:
        yield process, (await wait_until(lambda: re.search(r"(http://\S+)\s", process.log)))[1]
    finally:
        await process.kill_process()
    assert "ERROR" not in process.log and "Traceback" not in process.log, process.log
