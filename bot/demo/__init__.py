"""`backbench demo`: the real bot on simcord, an in-memory simulation of Discord."""

import asyncio
import importlib.util
import secrets
import sys
import tempfile
from pathlib import Path

from bot.demo.simulator import open_simulator
from bot.demo.transcript import Transcript
from bot.runtime import logs
from games.core.game import UserError
from games.core.rng import SeededRandom


def run_demo(kind: str, seed: str | None, *, use_browser: bool) -> None:
    """Run a demo of the game `kind` from `seed`: interactive if `use_browser`, or else scripted."""
    logs.configure_logging("error")
    with tempfile.TemporaryDirectory() as directory:
        database_path = Path(directory) / "demo.db"
        if use_browser:
            if not all(map(importlib.util.find_spec, ("jinja2", "linkify_it", "markdown_it"))):
                raise UserError('The browser demo needs its extra. Run `make try`, or: pip install ".[browser]"')
            from bot.demo.browser import serve_browser_demo

            asyncio.run(serve_browser_demo(kind, seed or secrets.token_hex(16), database_path))
        else:
            sys.stdout.reconfigure(errors="replace")  # type: ignore[union-attr]
            asyncio.run(run_scripted_demo(kind, seed or secrets.token_hex(2), database_path))


async def run_scripted_demo(kind: str, seed: str, database_path: Path) -> None:
    """Run the demo script of the game `kind` and print its transcript. It uses only what real users can."""
    script = importlib.import_module(f"cogs.{kind}.demo")
    print(f"Simulated people on a simulated Discord. To see this game again, add: --seed {seed}")
    async with open_simulator(database_path, seed) as simulator:
        simulator.observer = Transcript(simulator)
        await script.play_demo(simulator, SeededRandom(seed, "demo"))
