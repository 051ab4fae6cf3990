"""The lobby's Options: the game's own settings, its quiet hours and its start time."""

from functools import partial

from bot.client.bot import Backbench
from bot.interactions.context import ActionHandler, InteractionContext
from bot.models.session_state import SessionState, SettingValue, Stage
from bot.plugin.presenter import LobbyOption
from bot.runtime.scheduler import TaskScheduler
from bot.session import lobby
from bot.ui.message_spec import (
    BlockSpec,
    ButtonSpec,
    ContainerSpec,
    MessageSpec,
    Route,
    SelectOptionSpec,
    SelectSpec,
    join_lines,
)
from bot.ui.options import Option
from bot.ui.routes import SharedRoute
from bot.ui.wizard import Wizard
from cogs.shared import quiet_hours_form, start_time_form
from games.core.game import UserError
from i18n import gettext, ngettext
from i18n.formatting import format_list

SERVER_ARGUMENT = "server"
"""The argument of `SharedRoute.QUIET_HOURS` that restores the guild's hours. Posted messages contain it."""


def _check_can_set_options(context: InteractionContext) -> None:
    session_state = context.session.state
    if not session_state.is_live:
        raise UserError(gettext("That game is over. Open another with /play."))
    if session_state.stage is not Stage.LOBBY:
        raise UserError(gettext("The options are fixed once the game has started."))
    if context.user_id != session_state.host_id and not context.is_guild_manager:
        if session_state.host_id:
            raise UserError(gettext("The host, {name}, sets the options.", name=session_state.host_name))
        raise UserError(gettext("The first to join sets the options."))


def _format_value(name: str, option: LobbyOption, value: SettingValue) -> str:
    """Return the label of `value` for the setting `name`. The empty string is the default."""
    if value == "":
        return gettext("Default: {value}", value=option.default_label)
    return option.choices.get(value) or gettext("{name}: {value}, as typed in /play", name=name, value=value)


def _list_offered_values(option: LobbyOption, *, is_by_post: bool) -> list[SettingValue]:
    return [value for value in option.choices if not option.post_values or (value in option.post_values) == is_by_post]


def _is_suited_to_pace(option: LobbyOption, value: SettingValue, *, is_by_post: bool) -> bool:
    """Return whether `value` is offered at this pace, or is a typed number in the range of those that are."""
    offered_values = _list_offered_values(option, is_by_post=is_by_post)
    if not option.post_values or value in option.choices or not isinstance(value, int):
        return not option.post_values or value in offered_values
    numbers = [number for number in offered_values if isinstance(number, int)]
    return bool(numbers) and min(numbers) <= value <= max(numbers)


def _list_settings(context: InteractionContext) -> list[Option[str]]:
    settings = context.session.state.settings
    return [
        Option(key, option.label, name, _format_value(name, option, settings.get(name, "")))
        for key, (name, option) in enumerate(context.session.presenter.lobby_options.items())
    ]


async def _render_options(context: InteractionContext, receipt: str = "") -> MessageSpec:
    async with context.session.lock:
        session_state = context.session.state
        menu_options = tuple(
            SelectOptionSpec(f"{option.key:02x}", option.label, option.description)
            for option in _list_settings(context)
        )
        blocks: list[BlockSpec] = [
            SelectSpec(gettext("What shall I change?"), Route(SharedRoute.LOBBY_OPTIONS, ".0"), menu_options),
            *start_time_form.build_start_time_blocks(session_state),
        ]
        if session_state.is_by_post:
            reset_button = ButtonSpec(
                gettext("Use the server's hours"), Route(SharedRoute.QUIET_HOURS.with_arguments(SERVER_ARGUMENT))
            )
            blocks += quiet_hours_form.build_quiet_hours_blocks(
                session_state.quiet_hours,
                SharedRoute.QUIET_HOURS,
                *[reset_button] * session_state.lobby_schedule.has_own_quiet_hours,
            )
    return MessageSpec(receipt, containers=[ContainerSpec(gettext("Options"), blocks)])


def _check_players_available(context: InteractionContext, session_state: SessionState) -> None:
    """Raise `UserError` if the pace of `session_state` would put a player in two games that are not by post."""
    names = [
        player.name
        for player in session_state.players
        if not context.session_manager.is_user_available(session_state, player.user_id)
    ]
    if names:
        reason = ngettext(
            "{names} is in another game that is not by post, so this one must stay by post until they leave one.",
            "{names} are in other games that are not by post, so this one must stay by post until they leave one.",
            len(names),
            names=format_list(names),
        )
        raise UserError(reason)


def _drop_unsuited_lengths(context: InteractionContext, session_state: SessionState) -> str | None:
    """Delete the settings that do not suit the pace of `session_state`. Return a sentence that lists them, if any."""
    labels = []
    for name, option in context.session.presenter.lobby_options.items():
        value = session_state.settings.get(name)
        if value is not None and not _is_suited_to_pace(option, value, is_by_post=session_state.is_by_post):
            del session_state.settings[name]
            labels.append(f"**{option.label}**")
    if not labels:
        return None
    return ngettext(
        "{options} did not suit the new pace, so it is back to the default.",
        "{options} did not suit the new pace, so they are back to the default.",
        len(labels),
        options=format_list(labels),
    )


async def _handle_options(context: InteractionContext, wizard: Wizard, _: str) -> MessageSpec:
    _check_can_set_options(context)
    if not wizard.has_pending_input:
        return await _render_options(context)
    wizard.title = gettext("Options")
    name = wizard.ask_choice(gettext("What shall I change?"), _list_settings(context))
    option = context.session.presenter.lobby_options[name]
    listed_values = ["", *_list_offered_values(option, is_by_post=context.session.state.is_by_post)]
    all_values: list[SettingValue] = ["", *option.choices]
    value = wizard.ask_choice(
        option.label,
        [
            Option(key, _format_value(name, option, value), value, is_listed=value in listed_values)
            for key, value in enumerate(all_values)
        ],
    )
    async with context.begin_transaction() as transaction:
        _check_can_set_options(context)
        session_state, dropped_text = transaction.session_state, None
        was_by_post = session_state.is_by_post
        session_state.settings.pop(name, None)
        if value != "":
            session_state.settings[name] = value
        if session_state.is_by_post != was_by_post:
            _check_players_available(context, session_state)
            dropped_text = _drop_unsuited_lengths(context, session_state)
        lobby.plan_seating(transaction.model)
        lobby.renew_expiry(transaction)
    receipt = gettext(
        "Saved. **{option}**: {value}.", option=option.label, value=option.choices.get(value) or gettext("the default")
    )
    return await _render_options(context, join_lines(receipt, dropped_text))


async def _handle_quiet_hours(
    context: InteractionContext, wizard: Wizard, argument: str, *, scheduler: TaskScheduler
) -> MessageSpec:
    _check_can_set_options(context)
    session_state, store = context.session.state, context.session_manager.server_settings
    if not session_state.is_by_post:
        raise UserError(gettext("Only a game by post has quiet hours. Change the pace in Options first."))
    wizard.cancel_action = SharedRoute.LOBBY_OPTIONS
    server_settings = await store.load_settings(session_state.guild_id)
    has_own_hours, quiet_hours = argument != SERVER_ARGUMENT, server_settings.quiet_hours
    if has_own_hours:
        quiet_hours = await quiet_hours_form.ask_quiet_hours(
            wizard, scheduler, SharedRoute.QUIET_HOURS, session_state.quiet_hours, server_settings.default_time_zone
        )
    async with context.begin_transaction() as transaction:
        _check_can_set_options(context)
        transaction.session_state.lobby_schedule.has_own_quiet_hours = has_own_hours
        lobby.set_quiet_hours(transaction, quiet_hours)
    if quiet_hours:
        await store.save_last_time_zone(session_state.guild_id, quiet_hours.time_zone)
    return await _render_options(context, quiet_hours_form.format_receipt(quiet_hours))


async def _handle_start_time(
    context: InteractionContext, wizard: Wizard, argument: str, *, scheduler: TaskScheduler
) -> MessageSpec:
    _check_can_set_options(context)
    store, guild_id = context.session_manager.server_settings, context.session.state.guild_id
    wizard.cancel_action = SharedRoute.LOBBY_OPTIONS
    server_settings, quiet_hours = await store.load_settings(guild_id), context.session.state.quiet_hours
    default_time_zone = quiet_hours.time_zone if quiet_hours else server_settings.default_time_zone
    starts_at, time_zone = await start_time_form.ask_start_time(
        wizard, scheduler, argument, context.session.state, default_time_zone
    )
    async with context.begin_transaction() as transaction:
        _check_can_set_options(context)
        lobby.set_start_time(transaction, starts_at)
    if time_zone:
        await store.save_last_time_zone(guild_id, time_zone)
    return await _render_options(context, gettext("Saved."))


def build_action_handlers(bot: Backbench) -> dict[str, ActionHandler]:
    """Return this module's action handlers by name, bound to the services of `bot` that each needs."""
    return {
        SharedRoute.LOBBY_OPTIONS: _handle_options,
        SharedRoute.QUIET_HOURS: partial(_handle_quiet_hours, scheduler=bot.clock.scheduler),
        SharedRoute.START_TIME: partial(_handle_start_time, scheduler=bot.clock.scheduler),
    }
