"""Parlamentarium's commands and screens."""

from bot.client.bot import Backbench
from cogs.parlamentarium import commands
from cogs.parlamentarium.presenter import ParlamentariumPresenter
from cogs.shared.base import add_to_groups


async def setup(bot: Backbench) -> None:
    """Register the presenter and the slash commands with `bot`."""
    bot.presenters[commands.GAME_KIND] = ParlamentariumPresenter()
    add_to_groups(
        bot,
        play=[commands.create_game],
        card=[commands.play_card, commands.pass_reaction, commands.show_standing_reactions],
    )
