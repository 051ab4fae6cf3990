"""The form that sets a lobby's start time, and the limits on that time."""

import discord

from bot.models.session_state import SessionState
from bot.runtime.scheduler import TaskScheduler
from bot.ui import text
from bot.ui.forms import TextField
from bot.ui.message_spec import BlockSpec, ButtonSpec, Route, join_lines
from bot.ui.routes import SharedRoute
from bot.ui.typed_times import TimeZoneRequiredError, parse_future_time
from bot.ui.wizard import Wizard
from cogs.shared.time_zone_field import build_time_zone_field, require_time_zone
from games.core.game import UserError
from games.core.pace import DAY
from i18n import gettext

MAX_DAYS_AHEAD = 14
MAX_TEXT_LENGTH, MAX_ACTION_LENGTH = 50, 75
CLEAR_ARGUMENT = "off"
"""An argument of `SharedRoute.START_TIME`. Any other is the form's initial time zone and text, separated by `|`."""


def build_start_time_blocks(session_state: SessionState) -> list[BlockSpec]:
    """Return a description of the start time in `session_state`, and the buttons that change it."""
    if (starts_at := session_state.lobby_schedule.starts_at) is None:
        set_button = ButtonSpec(gettext("Set a start time"), Route(SharedRoute.START_TIME))
        return [gettext("⏰ No start time. The game starts when you press Start."), [set_button]]
    warning = gettext("-# That is now in the quiet hours, so the timers and pings will wait until they end.")
    description = gettext("⏰ I will deal the cards and ping the players on {time}.", time=f"<t:{round(starts_at)}:F>")
    buttons = [
        ButtonSpec(gettext("Change start time"), Route(SharedRoute.START_TIME)),
        ButtonSpec(gettext("No start time"), Route(SharedRoute.START_TIME.with_arguments(CLEAR_ARGUMENT))),
    ]
    return [join_lines(description, warning if session_state.is_quiet(starts_at) else None), buttons]


def parse_start_time(typed_text: str, time_zone: str | None, session_state: SessionState) -> float:
    """Return the Unix time in `typed_text`. Raise `UserError` unless the lobby `session_state` can start then."""
    now = discord.utils.utcnow().timestamp()
    try:
        starts_at = parse_future_time(typed_text, now, time_zone)
    except TimeZoneRequiredError:
        raise UserError(
            gettext("I need your time zone for that. Give one in the start time's form, or type “in 2 hours”.")
        ) from None
    if starts_at is None:
        raise UserError(
            gettext(
                "I cannot read {text} as a time. Type one like “20:00”, “friday 7pm” or “in 2 hours”, "
                "with no time zone after it.",
                text=text.quote_text(typed_text.strip()),
            )
        )
    if starts_at <= now:
        raise UserError(gettext("That time has passed. Type a later one, or press Start to begin now."))
    if starts_at > now + MAX_DAYS_AHEAD * DAY:
        raise UserError(gettext("That is more than {count} days away. Type an earlier time.", count=MAX_DAYS_AHEAD))
    if session_state.is_quiet(starts_at):
        raise UserError(
            gettext("That is in this game's quiet hours, when I ping nobody. Type another time, or change those hours.")
        )
    return round(starts_at)


def _build_form_route(time_zone: str | None, typed_text: str) -> Route:
    """Return the route that opens the form with `time_zone`, and with `typed_text` if a `custom_id` can hold it."""
    action = SharedRoute.START_TIME.with_arguments(f"{time_zone or ''}|")
    can_keep_text = typed_text.isascii() and typed_text.isprintable() and len(action + typed_text) <= MAX_ACTION_LENGTH
    return Route(action + typed_text if can_keep_text else action)


async def ask_start_time(
    wizard: Wizard, scheduler: TaskScheduler, argument: str, session_state: SessionState, default_time_zone: str | None
) -> tuple[float | None, str | None]:
    """Return the start time that the user enters and its time zone. Each is None if there is none."""
    if argument == CLEAR_ARGUMENT:
        return None, None
    initial_zone, _, initial_text = argument.partition("|")
    wizard.action = SharedRoute.START_TIME
    fields = [
        TextField(
            gettext("When to start"),
            MAX_TEXT_LENGTH,
            initial_text[:MAX_TEXT_LENGTH],
            gettext("Like 20:00, tomorrow 19:30, friday 7pm, or in 2 hours."),
        ),
        build_time_zone_field(initial_zone or default_time_zone, is_required=False),
    ]
    typed_text, query = wizard.ask_form(gettext("Start time"), fields)
    time_zone = None
    if query.strip():
        time_zone = await require_time_zone(
            scheduler, query, lambda key: _build_form_route(key, typed_text), _build_form_route(None, typed_text)
        )
    wizard.reopen_form_button = ButtonSpec(gettext("Change"), _build_form_route(time_zone, typed_text))
    return parse_start_time(typed_text, time_zone or default_time_zone, session_state), time_zone
