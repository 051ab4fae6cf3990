"""The typed time zone in a form."""

from collections.abc import Callable

from bot.runtime.scheduler import TaskScheduler
from bot.ui import text
from bot.ui.forms import TextField
from bot.ui.message_spec import ButtonSpec, MessageSpec, Route, build_button_rows
from bot.ui.time_zones import format_time_zone, resolve_time_zone
from bot.ui.wizard import InputRequiredError
from i18n import gettext

MAX_QUERY_LENGTH = 50


def build_time_zone_field(default_key: str | None, *, is_required: bool = True) -> TextField:
    return TextField(
        gettext("Time zone"),
        MAX_QUERY_LENGTH,
        format_time_zone(default_key or "")[:MAX_QUERY_LENGTH],
        gettext("Your country, or a city like London or New York. Or UTC+2, which ignores summer time."),
        is_required=is_required,
    )


async def require_time_zone(
    scheduler: TaskScheduler, query: str, build_route: Callable[[str], Route], form_route: Route
) -> str:
    """Return the key that `query` identifies, or raise `InputRequiredError` with suggestions.

    `build_route` returns the route for a suggested key, and `form_route` opens the form again.
    """
    match = await scheduler.run_job(lambda: resolve_time_zone(query))
    if match.key:
        return match.key
    quoted_query = text.escape_markdown(text.quote_text(query.strip()))
    if match.suggested_keys:
        message = gettext(
            "I am not sure which time zone {query} is. Pick one, or type your country.", query=quoted_query
        )
    else:
        message = gettext(
            "I do not know the time zone {query}. I know few cities, so type your country, or an offset like UTC+2.",
            query=quoted_query,
        )
    buttons = [ButtonSpec(format_time_zone(key), build_route(key), "primary") for key in match.suggested_keys]
    rows = [*build_button_rows(buttons, 2), [ButtonSpec(gettext("Back to the form"), form_route)]]
    raise InputRequiredError(MessageSpec(message, rows=rows))
