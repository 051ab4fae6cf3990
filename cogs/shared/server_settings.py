"""The part of `/settings` for a guild's managers: quiet hours, and the role to ping for a new lobby."""

from typing import Any

import discord

from bot.interactions.context import InteractionContext
from bot.models.server_settings import ServerSettings
from bot.models.session_state import Stage
from bot.runtime.scheduler import TaskScheduler
from bot.services.lobby_timer import PING_COOLDOWN_SECONDS, can_ping_role
from bot.session import lobby
from bot.ui.message_spec import (
    BlockSpec,
    ButtonSpec,
    ContainerSpec,
    MessageSpec,
    RoleSelectSpec,
    Route,
    SectionSpec,
    join_lines,
)
from bot.ui.routes import SharedRoute
from bot.ui.wizard import UnknownComponentError, Wizard
from cogs.shared import quiet_hours_form
from games.core.game import UserError
from i18n import gettext
from i18n.formatting import format_duration

SERVER_ARGUMENT = "server"
QUIET_HOURS_SETTING, ROLE_SETTING, NO_ROLE_SETTING = "quiet", "role", "norole"
"""The arguments that follow `SERVER_ARGUMENT`. Posted messages contain these values, so none can change."""


def _build_action(*arguments: str) -> str:
    """Return the action for `arguments`. It is nested in `SharedRoute.SETTINGS`, which needs no game."""
    return SharedRoute.SETTINGS.with_arguments(SERVER_ARGUMENT, *arguments)


def find_managed_guild(interaction: discord.Interaction) -> discord.Guild | None:
    """Return the guild of `interaction` if its user has Manage Server there."""
    permissions = interaction.permissions
    return interaction.guild if permissions.manage_guild or permissions.administrator else None


def _build_role_blocks(guild: discord.Guild, role_id: int | None) -> list[BlockSpec]:
    role = guild.get_role(role_id or 0)
    select = RoleSelectSpec(gettext("Role to ping"), Route(_build_action(ROLE_SETTING)), role.id if role else None)
    if not role:
        deleted_text = gettext("🔔 The role that I pinged for a new lobby was deleted. You can choose another.")
        return [deleted_text if role_id else gettext("🔔 Choose a role, and I will ping it for a new lobby."), select]
    if can_ping_role(role):
        text = gettext(
            "🔔 I ping {role} for a new lobby.\n-# At most once in {duration}, and never in quiet hours.",
            role=role.mention,
            duration=format_duration(PING_COOLDOWN_SECONDS),
        )
    else:
        text = gettext(
            "⚠️ **I cannot ping {role} yet.** In Discord's Server Settings, open Roles, then that role, and turn on "
            "“Allow anyone to @mention this role”. Or give my own role the permission to mention all roles.",
            role=role.mention,
        )
    return [SectionSpec(text, ButtonSpec(gettext("No ping"), Route(_build_action(NO_ROLE_SETTING)))), select]


def _get_selected_role(interaction: discord.Interaction, guild: discord.Guild) -> discord.Role:
    data: dict[str, Any] = dict(interaction.data or {})
    role = next((role for role in guild.roles if data.get("values") == [str(role.id)]), None)
    if role is None:
        raise UserError(gettext("That role no longer exists. Use /settings to choose another."))
    if role.is_default():
        raise UserError(gettext("I do not ping everyone. Make a role for those who play, and choose it in /settings."))
    return role


async def render_server_settings(context: InteractionContext, guild: discord.Guild) -> ContainerSpec:
    settings = await context.session_manager.server_settings.load_settings(guild.id)
    blocks: list[BlockSpec] = [
        *quiet_hours_form.build_quiet_hours_blocks(settings.quiet_hours, _build_action(QUIET_HOURS_SETTING)),
        *_build_role_blocks(guild, settings.ping_role_id),
    ]
    return ContainerSpec(gettext("Server settings"), blocks)


async def _update_lobbies(context: InteractionContext, guild_id: int, settings: ServerSettings) -> None:
    """Apply the quiet hours in `settings` to each lobby of `guild_id` that has not set its own."""
    for runner in context.session_manager.list_live_runners(guild_id):
        if runner.session.state.stage is Stage.LOBBY:
            async with runner.session.begin_transaction() as transaction:
                if transaction.session_state.stage is Stage.LOBBY:
                    lobby.apply_server_quiet_hours(transaction, settings.quiet_hours)


async def _change_quiet_hours(
    context: InteractionContext, wizard: Wizard, guild_id: int, scheduler: TaskScheduler
) -> str:
    store = context.session_manager.server_settings
    settings = await store.load_settings(guild_id)
    quiet_hours = await quiet_hours_form.ask_quiet_hours(
        wizard, scheduler, _build_action(QUIET_HOURS_SETTING), settings.quiet_hours, settings.default_time_zone
    )
    context.consume_rate_limit(1)
    async with store.edit_settings(guild_id) as settings:
        settings.quiet_hours = quiet_hours
        settings.last_time_zone = settings.default_time_zone or settings.last_time_zone
    await _update_lobbies(context, guild_id, settings)
    return join_lines(
        quiet_hours_form.format_receipt(quiet_hours),
        gettext(
            "This is for games by post: new lobbies, and open ones that have not set their own hours. "
            "A game that has started does not change."
        ),
    )


async def handle_server_settings(
    context: InteractionContext, wizard: Wizard, argument: str, *, scheduler: TaskScheduler
) -> MessageSpec:
    """Change the setting that `argument` names, if it is not empty. Return the guild's settings."""
    if not (guild := find_managed_guild(context.interaction)):
        raise UserError(gettext("Only someone with Manage Server can change these, with /settings in that server."))
    wizard.action, wizard.cancel_action = _build_action(argument), SharedRoute.SETTINGS
    setting, receipt = argument.partition("/")[0], ""
    if setting == QUIET_HOURS_SETTING:
        receipt = await _change_quiet_hours(context, wizard, guild.id, scheduler)
    elif setting in (ROLE_SETTING, NO_ROLE_SETTING):
        role_id = _get_selected_role(context.interaction, guild).id if setting == ROLE_SETTING else None
        context.consume_rate_limit(1)
        async with context.session_manager.server_settings.edit_settings(guild.id) as settings:
            settings.ping_role_id = role_id
        receipt = gettext("Saved.")
    elif setting:
        raise UnknownComponentError
    return MessageSpec(
        receipt,
        containers=[await render_server_settings(context, guild)],
        rows=[[ButtonSpec(gettext("Your settings"), Route(SharedRoute.SETTINGS))]],
    )
