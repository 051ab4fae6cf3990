"""The commands and component handlers that every game shares."""

from bot.client.bot import Backbench
from cogs.shared import (
    catch_up,
    game_commands,
    game_reports,
    guild_events,
    hosting,
    lobby,
    player_commands,
    privacy,
    rules,
    settings,
    standing_orders,
    standings,
    talk,
)


async def setup(bot: Backbench) -> None:
    """Register the shared action handlers and cogs with `bot`."""
    bot.router.action_handlers |= (
        lobby.build_action_handlers(bot)
        | hosting.build_action_handlers(bot)
        | game_reports.build_action_handlers(bot)
        | catch_up.build_action_handlers(bot)
        | player_commands.ACTION_HANDLERS
        | rules.ACTION_HANDLERS
        | privacy.build_action_handlers(bot)
        | settings.build_action_handlers(bot)
    )
    for cog_class in (
        game_commands.GameCommands,
        player_commands.PlayerCommands,
        rules.RulesCommands,
        privacy.PrivacyCommands,
        settings.SettingsCommands,
        standings.StandingsCommands,
        guild_events.GuildEventListeners,
    ):
        await bot.add_cog(cog_class(bot))
    await standing_orders.setup(bot)
    await talk.setup(bot)
