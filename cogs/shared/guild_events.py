"""Gateway event listeners for guild, channel, role, member and message changes."""

from contextlib import suppress

import aiohttp
import discord
from discord.ext import commands

from bot.runtime import permissions
from bot.services import session_channels
from cogs.shared.base import BaseCog
from i18n import gettext
from i18n.formatting import format_list
from storage import games, rooms, users

listener = commands.Cog.listener


class GuildEventListeners(BaseCog):
    """Greet a new guild, and forward gateway events to the delivery coordinators of a guild's sessions."""

    _has_rechecked_idle_games = False

    @listener()
    async def on_guild_join(self, guild: discord.Guild) -> None:
        await self._record_guilds()
        self._recheck_channels(guild)
        await self._recheck_idle_games(guild.id)
        channels = [guild.system_channel, *guild.text_channels]
        channel = next(
            (candidate for candidate in channels if candidate and candidate.permissions_for(guild.me).send_messages),
            None,
        )
        if channel is None:
            return
        play_commands = format_list((f"`/play {kind}`" for kind in self.bot.presenters), "or")
        greeting = gettext(
            "I referee political tabletop games. To start one, alone or with friends, type {commands}.",
            commands=play_commands,
        )
        if missing_permissions := permissions.list_missing_permissions(
            guild.me.guild_permissions, permissions.ROOM_PERMISSIONS
        ):
            greeting += "\n" + gettext(
                "My role still needs {permissions}.", permissions=permissions.format_permissions(missing_permissions)
            )
        if missing_permissions := permissions.list_missing_permissions(
            guild.me.guild_permissions, permissions.VOICE_PERMISSIONS
        ):
            greeting += "\n" + gettext(
                "With {permissions} I could also give each party a voice room.",
                permissions=permissions.format_permissions(missing_permissions),
            )
        await self.bot.rate_limiter.acquire_slot(is_urgent=False)
        with suppress(discord.HTTPException, aiohttp.ClientError, OSError):
            await channel.send(greeting)

    @listener()
    async def on_guild_remove(self, guild: discord.Guild) -> None:
        self._recheck_channels(guild)
        await self._record_guilds()

    @listener("on_guild_available")
    @listener("on_guild_unavailable")
    async def handle_availability_change(self, guild: discord.Guild) -> None:
        if self.bot.session_manager.has_resumed:
            self._recheck_channels(guild)
            if not guild.unavailable:
                await self._recheck_idle_games(guild.id)

    @listener()
    async def on_games_resumed(self) -> None:
        """Recheck idle games once, since a room's permissions can have changed while the bot was offline.

        `handle_availability_change` covers later outages.
        """
        if not self._has_rechecked_idle_games:
            self._has_rechecked_idle_games = True
            await self.bot.clock.scheduler.start_task(self._recheck_idle_games(None))

    @listener()
    async def on_guild_channel_update(self, before: discord.abc.GuildChannel, after: discord.abc.GuildChannel) -> None:
        self._recheck_channels(after.guild)
        if game_id := await games.find_game_by_room(self.bot.database, after.guild.id, after.id):
            await self._recheck_idle_game(game_id)

    @listener()
    async def on_interaction(self, interaction: discord.Interaction) -> None:
        if interaction.guild_id and interaction.type is not discord.InteractionType.autocomplete:
            for runner in self.bot.session_manager.iter_runners(interaction.guild_id):
                is_player = runner.session.state.find_player(interaction.user.id) is not None
                if is_player or session_channels.delivers_to_channel(runner.session, interaction.channel_id):
                    runner.coordinator.handle_interaction(interaction)

    @listener()
    async def on_voice_state_update(
        self, member: discord.Member, before: discord.VoiceState, after: discord.VoiceState
    ) -> None:
        if after.channel and after.channel != before.channel:
            for runner in self.bot.session_manager.iter_runners(member.guild.id):
                runner.coordinator.handle_voice_connection(after.channel.id)

    @listener()
    async def on_guild_channel_delete(self, channel: discord.abc.GuildChannel) -> None:
        for runner in self.bot.session_manager.iter_runners(channel.guild.id):
            runner.coordinator.handle_channel_delete(channel.id)

    @listener()
    async def on_message(self, message: discord.Message) -> None:
        """Report only the channel id of `message`. Without the message content intent, Discord omits its text."""
        if message.guild and message.author != self.bot.user:
            for runner in self.bot.session_manager.iter_runners(message.guild.id):
                runner.coordinator.handle_user_message(message.channel.id)

    @listener("on_raw_message_delete")
    @listener("on_raw_bulk_message_delete")
    async def handle_message_delete(
        self, event: discord.RawMessageDeleteEvent | discord.RawBulkMessageDeleteEvent
    ) -> None:
        for message_id in [event.message_id] if isinstance(event, discord.RawMessageDeleteEvent) else event.message_ids:
            for runner in self.bot.session_manager.iter_runners(event.guild_id or 0):
                runner.coordinator.handle_message_delete(message_id)

    @listener("on_guild_channel_create")
    @listener("on_guild_role_update")
    @listener("on_guild_role_delete")
    @listener("on_member_update")
    async def handle_permission_change(
        self, entity: discord.abc.GuildChannel | discord.Role | discord.Member, *_: object
    ) -> None:
        self._recheck_channels(entity.guild)

    def _recheck_channels(self, guild: discord.Guild) -> None:
        for runner in self.bot.session_manager.iter_runners(guild.id):
            runner.coordinator.recheck_channels()

    async def _recheck_idle_games(self, guild_id: int | None) -> None:
        for game_id in await rooms.list_idle_games(self.bot.database, guild_id):
            await self.bot.clock.scheduler.yield_to_interactions()
            await self._recheck_idle_game(game_id)

    async def _recheck_idle_game(self, game_id: str) -> None:
        """Reconcile the rooms of the finished game `game_id`, which stays in memory only while work is pending."""
        runner = await self.bot.session_manager.fetch_runner(game_id)
        if runner and not runner.session.state.is_live:
            runner.coordinator.recheck_rooms()

    async def _record_guilds(self) -> None:
        guild_ids = {guild.id for guild in self.bot.guilds}
        await users.update_guild_departures(self.bot.database, guild_ids, discord.utils.utcnow().timestamp())
