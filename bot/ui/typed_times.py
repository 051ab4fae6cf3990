"""Parsing of a typed future time, such as "friday 7pm". Text that could mean two times, such as "8", is rejected."""

import re
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from bot.ui.text import normalize_unquoted_name
from games.core.pace import DAY, HOUR, MINUTE

_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_UNIT_SECONDS = {"m": MINUTE, "h": HOUR, "d": DAY, "w": 7 * DAY}
_DURATION_TERM = r"([0-9]{1,6}(?:\.[0-9]{1,2})?|an?(?= )) ?(m(?:in(?:ute)?s?)?|h(?:(?:ou)?rs?)?|d(?:ays?)?|w(?:eeks?)?)"
_CLOCK_PATTERN = re.compile(
    r"\b(?P<hour>[0-9]{1,2})(?:[:.h](?P<minute>[0-9]{2}))? ?(?:(?P<meridiem>[ap])\.?m\b\.?|(?(minute)\b|h\b))"
)
_DATE_FORMATS = ("%d %b", "%d %B", "%b %d", "%B %d")


class TimeZoneRequiredError(Exception):
    """Signal that the text is a local time, and no time zone was given."""


def parse_future_time(text: str, unix_time: float, time_zone: str | None) -> float | None:
    """Return the Unix time that `text` names when typed at `unix_time`, or None if it cannot be parsed.

    A time of day or a weekday means its next occurrence. An explicit date can be in the past.
    """
    text = normalize_unquoted_name(text).strip("`").rstrip(".!")
    if match := re.fullmatch(r"<t:([0-9]{1,12})(?::[a-z])?>", text):
        return int(match[1])
    if re.fullmatch(r"(?:0?[0-9]|1[0-2]) ?h(?:[0-9]{2})?", text):
        # "2h" is a duration in some countries, and a time of day in others.
        return None
    if re.fullmatch(rf"(?:in )?(?:{_DURATION_TERM},? ?(?:and )?)+", text) and not _CLOCK_PATTERN.fullmatch(text):
        terms = re.findall(_DURATION_TERM, text)
        return unix_time + sum(float(count if count[0] != "a" else 1) * _UNIT_SECONDS[unit[0]] for count, unit in terms)
    with suppress(ValueError, OverflowError):
        if re.match(r"[0-9]{4}-[0-9]{2}-[0-9]{2}[t ][0-9]{2}:", text):
            parsed = datetime.fromisoformat(text.upper())
            return parsed.replace(tzinfo=parsed.tzinfo or _require_zone(time_zone)).timestamp()
    with suppress(ValueError, OverflowError):
        return _parse_local_time(text, unix_time, time_zone)
    return None


def _require_zone(time_zone: str | None) -> ZoneInfo:
    if time_zone is None:
        raise TimeZoneRequiredError
    return ZoneInfo(time_zone)


def _parse_local_time(text: str, unix_time: float, time_zone: str | None) -> float:
    """Parse a time of day, with a day before or after it. Raise `ValueError` if `text` is anything else."""
    text = re.sub(r"\b(?:12 )?(?:noon|midday)\b", "12:00", re.sub(r"\bmidnight\b", "24:00", text))
    if not (match := _CLOCK_PATTERN.search(text)):
        raise ValueError(f"text={text!r} has no time of day")
    day_text = " ".join(re.sub(r"\b(?:at|on|this|the|of)\b|,", " ", text.replace(match[0], " ", 1)).split())
    hour, minute = int(match["hour"]), int(match["minute"] or 0)
    if hour > 24 or minute > 59 or (match["meridiem"] and not 1 <= hour <= 12):
        raise ValueError(f"{match[0]!r} is not a time of day")
    if meridiem := match["meridiem"] or ("p" if day_text == "tonight" and 4 <= hour < 12 else ""):
        hour = hour % 12 + 12 * (meridiem == "p")
    hour += 24 * (day_text == "tonight" and hour < 4)
    zone = _require_zone(time_zone)
    times = [
        (datetime.combine(day, time(), zone) + timedelta(hours=hour, minutes=minute)).timestamp()
        for day in _list_dates(day_text, datetime.fromtimestamp(unix_time, zone).date())
    ]
    return next((candidate for candidate in times if candidate > unix_time), times[-1])


def _list_dates(text: str, today: date) -> list[date]:
    """Return the dates that `text` can mean, in order. Raise `ValueError` if there are none."""
    if day_offsets := {"": (0, 1), "today": (0,), "tonight": (0,), "tomorrow": (1,)}.get(text):
        return [today + timedelta(day_offset) for day_offset in day_offsets]
    name = text.removeprefix("next ")
    for index, weekday in enumerate(_WEEKDAYS):
        if len(name) >= 3 and weekday.startswith(name):
            dates = [today + timedelta((index - today.weekday()) % 7 + day_offset) for day_offset in (0, 7)]
            return [day for day in dates if name == text or day != today]
    text = re.sub(r"(?<=[0-9])(?:st|nd|rd|th)\b", "", text)
    # Without a year, the date is the nearest one, so that yesterday's is reported as past.
    dated_texts = [text, *(f"{text} {year}" for year in (today.year, today.year + 1))]
    dates = []
    for dated_text in dated_texts:
        for date_format in ("%Y-%m-%d", *(f"{day_format} %Y" for day_format in _DATE_FORMATS)):
            with suppress(ValueError):
                dates.append(datetime.strptime(dated_text, date_format).date())
    return [min(dates, key=lambda day: abs(day - today))]
