"""The channels, users and roles that one player can see."""

from dataclasses import dataclass

import discord
from simcord import ChannelHandle, MemberActor, RoleHandle

from bot.demo.simulator import SimulatedGuild


@dataclass(frozen=True, slots=True)
class Directory:
    """Hold simcord's handles by id. `channels` has only the guild channels that the player can read."""

    channels: dict[int, ChannelHandle]
    members: dict[int, MemberActor]
    roles: dict[int, RoleHandle]

    @property
    def names(self) -> dict[int, str]:
        """The name of each channel, member and role, by id."""
        groups = self.channels, self.members, self.roles
        return {entity_id: handle.name or "" for group in groups for entity_id, handle in group.items()}


class ChannelIndex:
    """Track the text channels of `simulator`.

    simcord lists channels by name, so a voice room hides the text room of the same name. Each handle is therefore
    recorded when its channel is created, while it is the newest with its name.
    """

    def __init__(self, simulator: SimulatedGuild) -> None:
        self._simulator = simulator
        self._handles: dict[int, ChannelHandle] = {}
        self._record_handles()
        # discord.py calls `check` during the dispatch, whereas a listener would run after other tasks. It returns
        # False, so it stays registered, and nothing awaits the result.
        simulator.bot.wait_for("guild_channel_create", check=self._handle_channel_create).close()

    def _record_handles(self) -> None:
        self._handles |= {handle.id: handle for handle in self._simulator.guild.channels.values()}

    def _handle_channel_create(self, channel: discord.abc.GuildChannel) -> bool:
        self._record_handles()
        return False

    def list_text_channels(self) -> list[ChannelHandle]:
        """Return the text channels that still exist, oldest first."""
        get_channel = self._simulator.bot.get_channel
        return [handle for handle in self._handles.values() if isinstance(get_channel(handle.id), discord.TextChannel)]
