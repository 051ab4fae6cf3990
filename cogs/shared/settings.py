"""The `/settings` command: a user's DMs, automatic passing and vote take-back, and a guild's settings."""

from functools import partial

from discord import app_commands

from bot.client.bot import Backbench
from bot.interactions.context import ActionHandler, InteractionContext
from bot.models.session_state import Preferences, ReactionMode
from bot.services import preferences as preference_service
from bot.session.player_moves import TAKE_BACK_SECONDS
from bot.ui.buttons import build_hand_button
from bot.ui.message_spec import (
    BlockSpec,
    ButtonSpec,
    ContainerSpec,
    MessageSpec,
    Route,
    SectionSpec,
    SelectOptionSpec,
    SelectSpec,
)
from bot.ui.options import Option
from bot.ui.routes import SharedRoute
from bot.ui.wizard import UnknownComponentError, Wizard
from cogs.shared import server_settings
from cogs.shared.base import BaseCog, Interaction
from i18n import gettext, gettext_noop
from i18n.formatting import format_duration
from storage import users
from storage.database import Database

DM_SETTING, REACTION_SETTING, TAKE_BACK_SETTING = "dms", "reactions", "undo"
"""The arguments of `SharedRoute.SETTINGS`. Posted messages contain these values, so none can change."""


def _list_reaction_options() -> list[Option[ReactionMode]]:
    return [
        Option(
            0,
            gettext("Only when I can react"),
            ReactionMode.AUTOMATIC,
            gettext("I ask you privately if you hold Block or Reverse, and otherwise pass for you"),
        ),
        Option(
            1,
            gettext("Only when I am targeted"),
            ReactionMode.TARGETED,
            gettext("I wait for you when a card is aimed at you, and pass on the rest"),
        ),
        Option(2, gettext("Always ask me"), ReactionMode.ALWAYS, gettext("I ping you and wait, after every card")),
    ]


def _build_switch(setting: str, text: str, *, is_on: bool) -> SectionSpec:
    """Return `text` beside a button that sets `setting` to the opposite of `is_on`."""
    route = Route(SharedRoute.SETTINGS.with_arguments(setting), f"{not is_on:02x}")
    return SectionSpec(text, ButtonSpec(gettext("Turn off") if is_on else gettext("Turn on"), route))


def _render_settings(preferences: Preferences, *, accepts_dms: bool) -> ContainerSpec:
    dm_text = (
        gettext("**DMs are on.** I send you your cards, and offers and reactions that need an answer.")
        if accepts_dms
        else gettext("**DMs are off.** `/hand` shows your cards, and I ping you in the game's channel.")
    )
    duration = format_duration(TAKE_BACK_SECONDS)
    take_back_text = (
        gettext(
            "**Taking a vote back is on.** In the British game, you have {duration} to undo a vote.", duration=duration
        )
        if preferences.can_take_back
        else gettext(
            "**Taking a vote back is off.** In the British game, it gives you {duration} to undo a vote.",
            duration=duration,
        )
    )
    reaction_options = tuple(
        SelectOptionSpec(
            f"{option.key:02x}", option.label, option.description, option.value is preferences.reaction_mode
        )
        for option in _list_reaction_options()
    )
    reaction_route = Route(SharedRoute.SETTINGS.with_arguments(REACTION_SETTING), ".0")
    blocks: list[BlockSpec] = [
        gettext("They apply to all your games, on every server."),
        _build_switch(DM_SETTING, dm_text, is_on=accepts_dms),
        _build_switch(TAKE_BACK_SETTING, take_back_text, is_on=preferences.can_take_back),
        gettext(
            "**Reactions.** In Parlamentarium, when someone plays a card:\n"
            "-# By post, I also wait for you whenever one is aimed at you."
        ),
        SelectSpec(gettext("When to ask me"), reaction_route, reaction_options),
    ]
    return ContainerSpec(gettext("Your settings"), blocks)


async def _change_setting(context: InteractionContext, wizard: Wizard, setting: str, database: Database) -> None:
    session_manager, user_id = context.session_manager, context.user_id
    context.consume_rate_limit(1)
    if setting == DM_SETTING:
        is_enabled = bool(wizard.consume_answer())
        await preference_service.save_dm_preference(session_manager, database, user_id, is_enabled=is_enabled)
        return
    preferences = await preference_service.load_preferences(database, user_id)
    if setting == TAKE_BACK_SETTING:
        preferences.can_take_back = bool(wizard.consume_answer())
    elif setting == REACTION_SETTING:
        preferences.reaction_mode = wizard.ask_choice(gettext("When to ask me"), _list_reaction_options())
    else:
        raise UnknownComponentError
    await preference_service.save_preferences(session_manager, database, user_id, preferences)


async def _handle_settings(
    context: InteractionContext,
    wizard: Wizard,
    setting: str,
    *,
    database: Database,
    handle_server_settings: ActionHandler,
) -> MessageSpec:
    """Change `setting`, if it is not empty, to the answer in `wizard`. Return the user's settings."""
    name, _, argument = setting.partition("/")
    if name == server_settings.SERVER_ARGUMENT:
        return await handle_server_settings(context, wizard, argument)
    if setting:
        await _change_setting(context, wizard, setting, database)
    container = _render_settings(
        await preference_service.load_preferences(database, context.user_id),
        accepts_dms=await users.has_dms_enabled(database, context.user_id),
    )
    guild = server_settings.find_managed_guild(context.interaction)
    return MessageSpec(
        gettext("Saved.") if setting else "",
        containers=[container, await server_settings.render_server_settings(context, guild)] if guild else [container],
        rows=[[build_hand_button()]] if context.is_seated else [],
    )


def build_action_handlers(bot: Backbench) -> dict[str, ActionHandler]:
    """Return this module's action handlers by name, bound to the services of `bot` that each needs."""
    handle_server_settings = partial(server_settings.handle_server_settings, scheduler=bot.clock.scheduler)
    return {
        SharedRoute.SETTINGS: partial(
            _handle_settings, database=bot.database, handle_server_settings=handle_server_settings
        ),
    }


class SettingsCommands(BaseCog):
    """Define `/settings`."""

    @app_commands.command(
        name="settings", description=gettext_noop("Choose your DMs and automatic passing, or a server's quiet hours.")
    )
    async def show_settings(self, interaction: Interaction) -> None:
        await self.router.handle_interaction(
            interaction, lambda context: self.router.dispatch_action(context, SharedRoute.SETTINGS)
        )
