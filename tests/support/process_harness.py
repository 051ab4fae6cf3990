"""Run `backbench run` in a subprocess, against the loopback Discord server."""

import asyncio
import itertools
import json
import os
import re
import sqlite3
import sys
import time
from contextlib import asynccontextmanager, closing
from dataclasses import dataclass
from pathlib import Path

from tests.support.fake_discord.models import BOT_TOKEN, Channel
from tests.support.fake_discord.server import start_server

REPOSITORY_ROOT = Path(__file__).parents[2]
UNREACHABLE_DELAY_SECONDS = 3600
"""A delay in seconds that no test outlasts."""
MOVE_RECEIPT_PREFIXES = ("You give", "You discard", "You play", "You let", "You answer", "You vote")
CARD_MOVE_PATTERN = re.compile(r':play$|:\{"prompt"')
"""Matches the custom id of a Parlamentarium move."""
_user_id_counter = itertools.count(10_000)


async def wait_until(predicate, timeout=240):
    """Return the first truthy result of `predicate`. `timeout` only stops a hung test, and no test depends on it."""
    deadline = time.monotonic() + timeout
    while not (result := predicate()):
        assert time.monotonic() < deadline, f"{predicate!r} is still false after {timeout} s"
        await asyncio.sleep(0.02)
    return result


def find_next_label(response):
    """Return the label that continues the move in `response`, or None if it is a receipt, a refusal or lost.

    That is the first option of a question, or the first move in a Parlamentarium hand.
    """
    if response is None:
        return None
    if "Cancel" in response.buttons:
        return next(iter(response.buttons))
    if response.text.startswith(MOVE_RECEIPT_PREFIXES):
        return None
    move_labels = (label for label, (custom_id, _) in response.buttons.items() if CARD_MOVE_PATTERN.search(custom_id))
    return next(move_labels, None)


class BotProcess:
    """Wrap the subprocess `process`, and collect its output in `log`."""

    def __init__(self, process):
        self.process, self.pid, self.log = process, process.pid, ""
        self._reader_task = asyncio.create_task(self._read_output())

    async def _read_output(self):
        while chunk := await self.process.stdout.read(65536):
            self.log += chunk.decode(errors="replace")

    async def wait_for_exit(self):
        await self._reader_task
        return await self.process.wait()

    async def kill_process(self):
        if self.process.returncode is None:
            self.process.kill()
        await self.wait_for_exit()


@dataclass
class PlayerGroup:
    """Hold the channel and the users of one game."""

    house: Channel
    user_ids: list[int]


class ProcessHarness:
    """Start bot processes in `directory`, and send them interactions through `server`."""

    def __init__(self, server, directory):
        self.server, self.directory, self.database_path = server, directory, directory / "backbench.db"
        self.processes = []

    @property
    def bot(self):
        return self.processes[-1]

    async def launch_process(
        self,
        *arguments,
        module="tests.support.launch",
        token=BOT_TOKEN,
        constants=(),
        freeze_computers=False,
        **settings,
    ):
        environment = {name: value for name, value in os.environ.items() if "proxy" not in name.lower()}
        environment |= {
            "PYTHONPATH": str(REPOSITORY_ROOT),
            "DISCORD_TOKEN": token,
            "BACKBENCH_DATABASE": str(self.database_path),
            "LOOPBACK_FREEZE_COMPUTERS": "1" if freeze_computers else "",
            "LOOPBACK_CONSTANTS": json.dumps(dict(constants)),
        }
        environment |= {f"BACKBENCH_{name.upper()}": str(value) for name, value in settings.items()}
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-m", module, str(self.server.port), *arguments),
            env=environment,
            cwd=self.directory,
            stdout=asyncio.subprocess.PIPE,
            stderr=asyncio.subprocess.STDOUT,
        )
        self.processes.append(BotProcess(process))
        return self.bot

    async def start_bot(self, **settings):
        bot = await self.launch_process("run", **settings)
        await wait_until(lambda: '"connected"' in bot.log or bot.process.returncode is not None)
        assert '"connected"' in bot.log, bot.log
        return bot

    def create_group(self, player_count, house=None):
        return PlayerGroup(house or self.server.add_house(), [next(_user_id_counter) for _ in range(player_count)])

    async def send_command(self, user_id, channel, command, **options):
        return await self.server.wait_for_response(self.server.send_command(user_id, channel, command, **options))

    async def click_component(self, user_id, message, label):
        return await self.server.wait_for_response(self.server.click_component(user_id, message, label))

    async def complete_move(self, user_id, response):
        """Select the first option of `response` and of each later question, and return the last response."""
        while label := find_next_label(response):
            response = await self.click_component(user_id, response, label)
        return response

    async def make_move(self, user_id, channel, command, **options):
        """Send `command` and confirm its move. Return the receipt or the refusal."""
        return await self.complete_move(user_id, await self.send_command(user_id, channel, command, **options))

    async def disable_automatic_passing(self, user_id, channel):
        """Make each pass of `user_id` apply at once, so that a game does not wait out its reaction windows."""
        settings = await self.send_command(user_id, channel, "settings")
        assert "Saved" in (await self.click_component(user_id, settings, "Always ask me")).text

    async def open_form(self, user_id, channel, command):
        """Send `command`, and return its interaction once a modal has answered it."""
        interaction = self.server.send_command(user_id, channel, command)
        response = await self.server.wait_for_response(interaction)
        assert "modal" in response.body, response.text
        return interaction

    async def submit_form(self, opening_interaction, *labels):
        return await self.server.wait_for_response(self.server.submit_form(opening_interaction, *labels))

    async def open_lobby(self, group, kind="british", labour_count=12, **options):
        house, user_ids = group.house, group.user_ids
        await self.send_command(
            user_ids[0], house, f"play {kind}", **{"opponents": "sincere", "pace": "live"} | options
        )
        for index, user_id in enumerate(user_ids):
            side = {"party": "labour" if index < labour_count else "conservative"} if kind == "british" else {}
            await self.send_command(user_id, house, "game join", **side)

    async def start_game(self, group, kind="british", **options):
        await self.open_lobby(group, kind, **options)
        await self.send_command(group.user_ids[0], group.house, "game start")
        for user_id in group.user_ids[: len(group.user_ids) // 2 + 1]:
            await self.send_command(user_id, group.house, "game ready")
        return group

    def query_database(self, sql, *parameters):
        with closing(sqlite3.connect(self.database_path, timeout=10)) as connection:
            return connection.execute(sql, parameters).fetchall()

    async def wait_until_idle(self, timeout=240):
        """Wait until the bot reports that it is idle, with no retry scheduled.

        A timed harness also waits for a pause in the requests, so that a benchmark starts with full rate limit buckets.
        """
        server, deadline = self.server, time.monotonic() + timeout
        while True:
            request_count = len(server.requests)
            is_idle = await server.gateway.probe_idle()
            if is_idle and server.is_timed:
                await asyncio.sleep(server.requests[-1].timestamp + 1.5 - time.monotonic())
            if is_idle and len(server.requests) == request_count:
                return
            assert time.monotonic() < deadline, f"the bot is still busy after {timeout} s:\n{self.bot.log}"
            await asyncio.sleep(0.05)


@asynccontextmanager
async def open_harness(directory, latency=0.0, is_timed=True):
    async with start_server(latency, is_timed) as server:
        harness = ProcessHarness(server, Path(directory))
        try:
            yield harness
        finally:
            for process in harness.processes:
                await process.kill_process()
