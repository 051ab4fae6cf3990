"""The form that sets the quiet hours of a guild or of a lobby."""

from dataclasses import replace

import discord

from bot.models.quiet_hours import MAX_QUIET_HOURS, QuietHours
from bot.plugin.quiet_hours_text import explain_quiet_hours, format_hour, format_next_quiet_period
from bot.runtime.scheduler import TaskScheduler
from bot.ui.forms import CheckboxField, ChoiceField, FieldSpec
from bot.ui.message_spec import BlockSpec, ButtonSpec, Route
from bot.ui.options import Option
from bot.ui.wizard import UnknownComponentError, Wizard
from cogs.shared.time_zone_field import build_time_zone_field, require_time_zone
from games.core.game import UserError
from i18n import gettext

DEFAULT_START_HOUR, DEFAULT_END_HOUR = 23, 8
OFF_ARGUMENT, TIME_ZONE_ARGUMENT = "off", "zone"
"""These follow the form's action. Posted messages contain them, so neither can change."""


def build_quiet_hours_blocks(
    quiet_hours: QuietHours | None, form_action: str, *extra_buttons: ButtonSpec
) -> list[BlockSpec]:
    """Return a description of `quiet_hours`, and the buttons that pass `form_action` to `ask_quiet_hours`."""
    label = gettext("Change quiet hours") if quiet_hours else gettext("Set quiet hours")
    buttons = [ButtonSpec(label, Route(form_action))]
    if quiet_hours:
        buttons.append(ButtonSpec(gettext("No quiet hours"), Route(f"{form_action}/{OFF_ARGUMENT}")))
    return [explain_quiet_hours(quiet_hours), [*buttons, *extra_buttons]]


def format_receipt(quiet_hours: QuietHours | None) -> str:
    if quiet_hours is None:
        return gettext("Quiet hours are off.")
    return gettext("Saved.") + " " + format_next_quiet_period(quiet_hours, discord.utils.utcnow().timestamp())


async def ask_quiet_hours(
    wizard: Wizard,
    scheduler: TaskScheduler,
    form_action: str,
    current: QuietHours | None,
    default_time_zone: str | None,
) -> QuietHours | None:
    """Return the quiet hours that the user enters in place of `current`, or None if they turn them off.

    The action of `wizard` is `form_action`, followed by any arguments.
    """
    argument, _, suggested_key = wizard.action.removeprefix(form_action).removeprefix("/").partition("/")
    if argument == OFF_ARGUMENT:
        return None
    if argument not in ("", TIME_ZONE_ARGUMENT):
        raise UnknownComponentError
    wizard.action = form_action
    hours = [Option(hour, format_hour(hour), hour) for hour in range(24)]
    time_zone_field = build_time_zone_field(suggested_key or (current.time_zone if current else default_time_zone))
    fields: list[FieldSpec] = [
        ChoiceField(gettext("From"), hours, current.start_hour if current else DEFAULT_START_HOUR),
        ChoiceField(gettext("Until"), hours, current.end_hour if current else DEFAULT_END_HOUR),
        CheckboxField(
            gettext("Weekends too"),
            [Option(0, gettext("All of Saturday and Sunday"), True)],
            [0] if current and current.includes_weekends else [],
        ),
        replace(time_zone_field, submitted_text=suggested_key or None),
    ]
    start_hour, end_hour, weekend_values, query = wizard.ask_form(
        gettext("Quiet hours"), fields, gettext("In these hours, timers stop and nobody is pinged. Moves still count.")
    )
    assert wizard.reopen_form_button
    form_route = wizard.reopen_form_button.route

    def build_route(key: str) -> Route:
        return Route(f"{form_action}/{TIME_ZONE_ARGUMENT}/{key}", form_route.answers.partition(".")[0])

    time_zone = await require_time_zone(scheduler, query, build_route, form_route)
    # The form opens again with `time_zone` filled in, if the hours are rejected.
    wizard.reopen_form_button = replace(
        wizard.reopen_form_button, route=replace(build_route(time_zone), answers=form_route.answers)
    )
    _check_hour_count((end_hour - start_hour) % 24, includes_weekends=bool(weekend_values))
    return QuietHours(
        start_hour=start_hour, end_hour=end_hour, time_zone=time_zone, includes_weekends=bool(weekend_values)
    )


def _check_hour_count(hour_count: int, *, includes_weekends: bool) -> None:
    if hour_count > MAX_QUIET_HOURS:
        raise UserError(
            gettext(
                "That is {count} quiet hours a day, and the most is {limit}. Are From and Until the right way round?",
                count=hour_count,
                limit=MAX_QUIET_HOURS,
            )
        )
    if not (hour_count or includes_weekends):
        raise UserError(gettext("From and Until are the same, so no time is quiet. Change one, or choose weekends."))
