"""The British Party Game's commands and screens."""

from bot.client.bot import Backbench
from cogs.british import action_handlers, commands
from cogs.british.presenter import BritishPresenter
from cogs.shared.base import add_to_groups


async def setup(bot: Backbench) -> None:
    """Register the presenter and the commands with `bot`."""
    bot.presenters[commands.GAME_KIND] = BritishPresenter()
    bot.router.action_handlers |= action_handlers.ACTION_HANDLERS
    add_to_groups(
        bot,
        play=[commands.create_game],
        card=[commands.play_disunity, commands.play_weak_leadership, commands.withdraw_charge, commands.give_patronage],
    )
    await bot.add_cog(commands.BritishCommands(bot))
