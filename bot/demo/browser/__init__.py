"""`backbench demo --browser`: a web client for the simulated guild. It uses only the public API of simcord."""

import asyncio
import signal
import webbrowser
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from bot.demo.browser.server import serve_pages
from bot.demo.browser.simulation import open_live_simulation
from i18n import gettext


async def serve_browser_demo(kind: str, seed: str, database_path: Path) -> None:
    """Open a lobby of the game `kind` in the browser, and advance simulated time in real time until a signal."""
    async with open_live_simulation(database_path, seed, datetime.now(UTC)) as simulation:
        visitor = simulation.add_visitor()
        await visitor.member.slash(simulation.simulator.house, f"play {kind}")
        async with serve_pages(simulation) as server:
            url = server.get_page_url(visitor)
            loop = asyncio.get_running_loop()
            tasks = asyncio.gather(asyncio.to_thread(webbrowser.open, url), simulation.run_clock())
            # Either signal ends the demo normally, so that its temporary database is deleted.
            for stop_signal in (signal.SIGINT, signal.SIGTERM):
                signal.signal(stop_signal, lambda *_: loop.call_soon_threadsafe(tasks.cancel))
            print(gettext("Play at {url}", url=url), gettext("Press Start. Ctrl-C stops."), sep="\n", flush=True)
            with suppress(asyncio.CancelledError):
                await tasks
