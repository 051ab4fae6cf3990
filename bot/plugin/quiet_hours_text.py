"""The descriptions of quiet hours on boards and in settings."""

from bot.models.quiet_hours import QuietHours
from bot.ui.time_zones import format_time_zone
from i18n import gettext


def format_hour(hour: int) -> str:
    return f"{hour:02}:00"


def format_quiet_hours(quiet_hours: QuietHours) -> str:
    """Return one line of Markdown that says when `quiet_hours` apply. It does not depend on the current time."""
    start, end = format_hour(quiet_hours.start_hour), format_hour(quiet_hours.end_hour)
    zone = format_time_zone(quiet_hours.time_zone)
    if not quiet_hours.hour_count:
        return gettext("🌙 Quiet hours: all weekend ({zone}).", zone=zone)
    if quiet_hours.includes_weekends:
        return gettext("🌙 Quiet hours: {start} to {end}, and all weekend ({zone}).", start=start, end=end, zone=zone)
    return gettext("🌙 Quiet hours: {start} to {end} ({zone}).", start=start, end=end, zone=zone)


def explain_quiet_hours(quiet_hours: QuietHours | None) -> str:
    """Return a line that says when `quiet_hours` apply, and a line of subtext that says what they do."""
    if quiet_hours is None:
        return gettext("🌙 No quiet hours.\n-# They stop the timers and pings of a game by post, at night for example.")
    return format_quiet_hours(quiet_hours) + "\n" + gettext("-# Timers stop and nobody is pinged. Moves still count.")


def format_next_quiet_period(quiet_hours: QuietHours, unix_time: float) -> str:
    """Describe the quiet period that contains or follows `unix_time`, with timestamps in the reader's time zone."""
    end_time = quiet_hours.find_next_end(unix_time)
    end = f"<t:{round(end_time)}:f>"
    if quiet_hours.is_quiet(unix_time):
        return gettext("It is quiet now, until {end} by the clock of your device.", end=end)
    start_time = unix_time + quiet_hours.count_active_seconds(unix_time, end_time)
    return gettext(
        "By the clock of your device, the next quiet period is from {start} to {end}.",
        start=f"<t:{round(start_time)}:f>",
        end=end,
    )
