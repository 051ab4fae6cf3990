"""Registration of slash commands: the base cog class, and the command groups that games share."""

from collections.abc import Iterable
from typing import Any

import discord
from discord import app_commands
from discord.ext import commands

from bot.client.bot import Backbench
from i18n import gettext_noop

Interaction = discord.Interaction[Backbench]

GROUP_DESCRIPTIONS = {
    "play": gettext_noop("Open a lobby in this channel."),
    "card": gettext_noop("Play one of your cards."),
}
"""By name, the groups to which more than one game adds commands."""


class BaseCog(commands.Cog):
    """Give a cog access to `bot` and its interaction router."""

    def __init__(self, bot: Backbench) -> None:
        self.bot, self.router = bot, bot.router


def add_to_groups(bot: Backbench, **groups: Iterable[app_commands.Command[Any, ..., Any]]) -> None:
    """Add the commands in each value of `groups` to the shared group that its keyword names."""
    for name, group_commands in groups.items():
        for command in group_commands:
            bot.get_or_create_command_group(name, GROUP_DESCRIPTIONS[name]).add_command(command)
