"""The simulated guild that all pages share: its players, its clock and its changes."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import datetime
from pathlib import Path

import discord
from simcord import MemberActor

from bot.demo.browser.directory import ChannelIndex, Directory
from bot.demo.browser.forms import list_commands
from bot.demo.browser.player import Player, PlayerView
from bot.demo.browser.timers import TimerQueue
from bot.demo.simulator import USER_NAMES, SimulatedGuild, open_simulator
from games.core.game import UserError
from games.core.pace import HOUR
from i18n import gettext

TICK_SECONDS = 0.2
COMPUTER_DELAY_SECONDS = 2
MAX_PLAYERS = len(USER_NAMES)


class LiveSimulation:
    """Serialize all operations on `simulator`, since simcord rejects one that overlaps another."""

    def __init__(self, simulator: SimulatedGuild) -> None:
        self.simulator = simulator
        self.players: dict[str, Player] = {}
        """By token."""
        self.commands = list_commands(simulator.bot)
        self._channel_index = ChannelIndex(simulator)
        self.timer_queue = TimerQueue(simulator.env)
        simulator.bot.clock.scheduler.sleep = self.timer_queue.sleep
        self._lock = asyncio.Lock()
        self._changed = asyncio.Condition(self._lock)
        self._revision = 0

    def add_player(self, member: MemberActor) -> Player:
        player = Player(member)
        self.players[player.token] = player
        return player

    def add_visitor(self) -> Player:
        """Add the first player, who has Manage Server."""
        role = self.simulator.guild.create_role(gettext("Manager"), permissions=discord.Permissions(manage_guild=True))
        return self.add_player(self.simulator.add_user(gettext("Visitor"), roles=[role]).member)

    async def create_player(self) -> Player:
        """Add a guild member with the next unused name, and return their player."""
        async with self.begin_change():
            if len(self.players) >= MAX_PLAYERS:
                raise UserError(gettext("The limit is {count} players. Use a tab that is open.", count=MAX_PLAYERS))
            used_names = {player.member.name for player in self.players.values()}
            name = next(name for name in USER_NAMES if name not in used_names)
            return self.add_player(self.simulator.add_user(name).member)

    @asynccontextmanager
    async def begin_change(self) -> AsyncIterator[None]:
        """Give the block exclusive use of the simulator, and then wake every page."""
        async with self._lock:
            try:
                yield
            finally:
                self._publish_change()

    @asynccontextmanager
    async def begin_operation(self) -> AsyncIterator[None]:
        """Give the block exclusive use of the simulator, without waking any page."""
        async with self._lock:
            yield

    def get_view(self, player: Player) -> PlayerView:
        """Return the current view of `player`. The caller has exclusive use of the simulator."""
        if player.view_revision != self._revision:
            player.view_revision = self._revision
            player.refresh_view(
                Directory(
                    {handle.id: handle for handle in self._channel_index.list_text_channels()},
                    {other.member.id: other.member for other in self.players.values()},
                    {role.id: role for role in self.simulator.guild.roles.values()},
                )
            )
        return player.view

    async def wait_for_view(self, player: Player, previous: PlayerView) -> PlayerView:
        """Return the view of `player` as soon as it is not `previous`."""
        async with self._changed:
            await self._changed.wait_for(lambda: self.get_view(player) is not previous)
            return player.view

    async def run_clock(self) -> None:
        """Advance simulated time in step with the wall clock, until cancelled."""
        last_tick_at = time.monotonic()
        while True:
            await asyncio.sleep(TICK_SECONDS)
            async with self._lock:
                elapsed_seconds = time.monotonic() - last_tick_at
                last_tick_at += elapsed_seconds
                await self.advance_time(elapsed_seconds)

    async def advance_time(self, seconds: float) -> None:
        """Advance simulated time by `seconds`. The caller has exclusive use of the simulator."""
        env = self.simulator.env
        request_count = len(env.http_requests)
        await self.timer_queue.advance_time(seconds)
        if len(env.http_requests) != request_count:
            self._publish_change()

    def _publish_change(self) -> None:
        self._revision += 1
        self._changed.notify_all()


@asynccontextmanager
async def open_live_simulation(
    database_path: Path, seed: str, start_time: datetime | None = None
) -> AsyncIterator[LiveSimulation]:
    # A skip runs every heartbeat that it passes, and a demo's stored clock is never read back.
    async with open_simulator(
        database_path, seed, start_time=start_time, heartbeat_seconds=HOUR, computer_delay=COMPUTER_DELAY_SECONDS
    ) as simulator:
        yield LiveSimulation(simulator)
