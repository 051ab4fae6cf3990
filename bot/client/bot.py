"""The discord.py client, and its start-up, reconnection and shutdown."""

import asyncio
import hashlib
import json
import logging
import secrets
import sys
import time
from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import Any

import aiohttp
import discord
from discord import app_commands
from discord.ext import commands

from bot.client import gateway
from bot.client.maintenance import HEARTBEAT_INTERVAL_SECONDS, MaintenanceLoop
from bot.delivery.coordinator import DeliveryCoordinator
from bot.delivery.rate_limiter import RateLimiter
from bot.interactions.context import InteractionContext
from bot.interactions.host_actions import HostActionRunner
from bot.interactions.membership import MembershipChecker
from bot.interactions.pipeline import InteractionPipeline
from bot.interactions.router import InteractionRouter
from bot.plugin.presenter import AnyPresenter
from bot.runtime import permissions
from bot.runtime.clock import PausableClock
from bot.runtime.scheduler import TaskScheduler
from bot.services.session_manager import SessionManager, SessionRunner
from bot.settings import Settings
from bot.ui.message_spec import MessageSpec
from games.catalogue import GAMES
from games.core.game import UserError
from i18n import gettext
from i18n.formatting import format_list
from storage.database import Database

log = logging.getLogger(__name__)

DRAIN_TIMEOUT_SECONDS = 6
COMMAND_SYNC_TIMEOUT_SECONDS = 10
"""Seconds for which start-up waits for the command sync, which can be rate limited for a day."""


class BackbenchCommandTree(app_commands.CommandTree["Backbench"]):
    """Dispatch slash commands, except during shutdown."""

    async def interaction_check(self, interaction: discord.Interaction["Backbench"]) -> bool:
        return not self.client.is_draining

    async def on_error(
        self, interaction: discord.Interaction["Backbench"], error: app_commands.AppCommandError
    ) -> None:
        """Report an `error` in dispatching a command. The router handles errors inside a command's handler."""

        async def raise_command_error(context: InteractionContext) -> MessageSpec:
            if isinstance(error, app_commands.CommandInvokeError):
                raise error.original
            raise UserError(
                gettext("I could not read that command. Type it afresh, picking each option from the list.")
            )

        if not interaction.response.is_done():
            await self.client.router.handle_interaction(interaction, raise_command_error)


class Backbench(commands.Bot):
    """Construct the services, and forward gateway events to them."""

    database: Database
    session_manager: SessionManager
    router: InteractionRouter

    def __init__(self, settings: Settings, seed_factory: Callable[[], str]) -> None:
        self.rate_limiter = RateLimiter(settings.requests_per_second, settings.dm_gap)
        super().__init__(
            command_prefix=commands.when_mentioned,
            help_command=None,
            tree_cls=BackbenchCommandTree,
            intents=discord.Intents(guilds=True, guild_messages=True, voice_states=True),
            allowed_mentions=discord.AllowedMentions.none(),
            allowed_contexts=app_commands.AppCommandContext(guild=True, dm_channel=True, private_channel=False),
            allowed_installs=app_commands.AppInstallationType(guild=True, user=False),
            http_trace=self.rate_limiter.trace_config,
            max_messages=None,
            guild_ready_timeout=0.5,
        )
        self.settings, self._seed_factory = settings, seed_factory
        self.presenters: dict[str, AnyPresenter] = {}
        self.clock = PausableClock(TaskScheduler())
        self.counters: Counter[str] = Counter()
        """The metrics' event counts since the process started."""
        self.membership_checker = MembershipChecker(self, self.clock, self.rate_limiter)
        self.host_action_runner = HostActionRunner(self, self.membership_checker, seed_factory)
        self.maintenance_loop: MaintenanceLoop | None = None
        self.heartbeat_seconds: float = HEARTBEAT_INTERVAL_SECONDS
        self.is_draining = False
        self._command_groups: dict[str, app_commands.Group] = {}
        self._disconnected_at: float | None = None
        self._has_gateway_session = False
        gateway.patch_channel_parsers(self)

    async def connect(self, *, reconnect: bool = True) -> None:
        await gateway.connect_with_retry(partial(super().connect, reconnect=reconnect))

    def dispatch(self, event_name: str, /, *args: Any, **kwargs: Any) -> None:
        """Leave discord.py's reconnect loop if it is about to resume a session that never began.

        The loop dispatches `disconnect` while it handles the error. `ConnectionClosed` is a fatal close code.
        """
        self._has_gateway_session |= event_name == "connect"
        if event_name == "disconnect" and not (self._has_gateway_session or self.is_closed()):
            error = sys.exception()
            if error and not isinstance(error, discord.ConnectionClosed):
                raise gateway.FirstConnectionError from error
        super().dispatch(event_name, *args, **kwargs)

    def get_or_create_command_group(self, name: str, description: str) -> app_commands.Group:
        """Return the slash command group `name`, which several games can share. `description` applies if it is new."""
        if name not in self._command_groups:
            self._command_groups[name] = app_commands.Group(name=name, description=description)
            self.tree.add_command(self._command_groups[name])
        return self._command_groups[name]

    async def setup_hook(self) -> None:
        # Babel reads its locale data from disk on first use, which must not delay an interaction.
        format_list(["a", "b"])
        database = self.database = await Database.open(self.settings.database)
        self.session_manager = self._create_session_manager()
        pipeline = InteractionPipeline(
            self.session_manager, self.clock.scheduler, self.counters, self.settings.moves_per_minute
        )
        self.router = InteractionRouter(self.session_manager, pipeline, self.membership_checker)
        try:
            for name in ("shared", *GAMES):
                await self.load_extension(f"cogs.{name}")
            await self.session_manager.load_active_sessions()
            self._disconnected_at = float(await database.get_metadata("alive") or 0) or None
            sync_task = self.clock.scheduler.start_task(self._sync_commands(database))
            await asyncio.wait([sync_task], timeout=COMMAND_SYNC_TIMEOUT_SECONDS)
        except BaseException:
            await database.close()
            raise
        self.maintenance_loop = MaintenanceLoop(
            self.session_manager,
            self.router,
            client=self,
            database=database,
            clock=self.clock,
            rate_limiter=self.rate_limiter,
            heartbeat_seconds=self.heartbeat_seconds,
        )
        self.maintenance_loop.start_loop()
        log.info("Invite the bot with %s", permissions.build_invite_url(self.application_id or 0))

    def _create_session_manager(self) -> SessionManager:
        create_coordinator = partial(
            DeliveryCoordinator,
            client=self,
            database=self.database,
            clock=self.clock,
            rate_limiter=self.rate_limiter,
            counters=self.counters,
        )
        create_runner = partial(
            SessionRunner,
            client=self,
            seed_factory=self._seed_factory,
            database=self.database,
            clock=self.clock,
            computer_delay=self.settings.computer_delay,
            create_coordinator=create_coordinator,
        )
        return SessionManager(
            self,
            self.database,
            self.clock,
            self.rate_limiter,
            self.presenters,
            max_games_per_guild=self.settings.games_per_server,
            create_runner=create_runner,
        )

    async def close(self) -> None:
        """Stop accepting moves, deliver pending messages for up to `DRAIN_TIMEOUT_SECONDS`, and store the clock."""
        self.is_draining = True
        if maintenance_loop := self.maintenance_loop:
            self.maintenance_loop = None
            self.clock.add_pause_reason("closing")
            started_at = time.monotonic()
            await self.clock.scheduler.drain_tasks(DRAIN_TIMEOUT_SECONDS)
            await maintenance_loop.stop_loop()
            log.info("stopped", extra={"seconds": round(time.monotonic() - started_at, 2)})
        await super().close()

    async def on_ready(self) -> None:
        now = discord.utils.utcnow().timestamp()
        is_first_connection = not self.session_manager.has_resumed
        downtime_seconds = now - (self._disconnected_at or now)
        self._disconnected_at = None
        self.clock.remove_pause_reason("gateway")
        if is_first_connection or downtime_seconds > 2:
            log.info(
                "connected",
                extra={"servers": len(self.guilds), "games": len(self.session_manager.list_live_runners(None))},
            )
            resume_task = self.clock.scheduler.start_task(self.session_manager.resume_sessions(downtime_seconds))
            resume_task.add_done_callback(lambda _: self.dispatch("games_resumed"))

    async def on_resumed(self) -> None:
        await self.on_ready()

    async def on_disconnect(self) -> None:
        self._disconnected_at = self._disconnected_at or discord.utils.utcnow().timestamp()
        self.clock.add_pause_reason("gateway")

    async def on_message(self, message: discord.Message) -> None:
        """Skip discord.py's parsing of `message` for prefix commands, since there are none."""

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        has_custom_id = interaction.type in (discord.InteractionType.component, discord.InteractionType.modal_submit)
        if has_custom_id and not self.is_draining:
            await self.router.handle_component(interaction)

    async def _sync_commands(self, database: Database) -> None:
        command_payloads = [command.to_dict(self.tree) for command in self.tree.get_commands()]
        digest = hashlib.sha256(json.dumps([self.application_id, command_payloads]).encode()).hexdigest()
        if digest != await database.get_metadata("commands"):
            try:
                await self.tree.sync()
            except (discord.HTTPException, aiohttp.ClientError, TimeoutError):
                log.exception("The command sync failed. It is retried at the next start.")
            else:
                await database.set_metadata(commands=digest)


def create_bot(settings: Settings, seed_factory: Callable[[], str] = lambda: secrets.token_hex(16)) -> Backbench:
    """Create the client. `seed_factory` returns each game's secret seed, and only demos and tests override it."""
    return Backbench(settings, seed_factory)
