"""Resolution of typed text to keys of the IANA time zone database, and their display."""

import difflib
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta
from functools import cache
from importlib import resources
from typing import NamedTuple
from zoneinfo import ZoneInfo, available_timezones

from bot.ui.text import normalize_unquoted_name

MAX_SUGGESTIONS = 5
_OFFSET_PATTERN = re.compile(r"(?:utc|gmt)?([+-])([0-9]{1,2})(?:[:.]?([0-9]{2}))?")
_EXCLUDED_KEYS = {"Factory", "localtime", "posixrules"}
_ALIASES = {"cest": "CET", "eest": "EET", "uk": "Europe/London", "england": "Europe/London"}
_AMBIGUOUS_ABBREVIATIONS = {
    "gmt": ("Europe/London", "UTC"),
    "bst": ("Europe/London", "Asia/Dhaka"),
    "ist": ("Asia/Kolkata", "Europe/Dublin", "Asia/Jerusalem"),
    "est edt et": ("America/New_York", "America/Panama", "Australia/Sydney"),
    "cst cdt ct": ("America/Chicago", "America/Mexico_City", "Asia/Shanghai"),
    "mst mdt mt": ("America/Denver", "America/Phoenix"),
    "pst pdt pt": ("America/Los_Angeles", "Asia/Manila"),
    "aest aedt": ("Australia/Sydney", "Australia/Brisbane"),
    "jst": ("Asia/Tokyo",),
}
"""Each names several zones, or a fixed offset where the user probably means one with daylight saving time."""


class TimeZoneMatch(NamedTuple):
    """Hold the `key` that a query identifies, or else None and the keys to suggest."""

    key: str | None
    suggested_keys: tuple[str, ...] = ()


def format_time_zone(key: str) -> str:
    """Return a name for `key` that needs no Markdown escaping, and that `resolve_time_zone` accepts."""
    if match := re.fullmatch(r"Etc/GMT([+-][0-9]+)", key):
        # The sign in these keys is the opposite of the UTC offset's.
        return f"UTC{-int(match[1]):+}"
    return key.replace("_", " ")


def resolve_time_zone(query: str) -> TimeZoneMatch:
    """Match `query` to a key, city, country or UTC offset. This reads files, so call it in a worker thread."""
    name, keys_by_name = _normalize_query(query), _load_keys_by_name()
    for abbreviations, suggested_keys in _AMBIGUOUS_ABBREVIATIONS.items():
        if name in abbreviations.split():
            return TimeZoneMatch(None, suggested_keys)
    if match := _OFFSET_PATTERN.fullmatch(name):
        return _resolve_offset(int(match[1] + match[2]), int(match[1] + (match[3] or "0")))
    if len(keys := _list_distinct_keys(keys_by_name.get(name, ()))) == 1:
        return TimeZoneMatch(keys[0])
    keys = keys or _list_distinct_keys(
        keys_by_name[close_name][0] for close_name in difflib.get_close_matches(name, keys_by_name, cutoff=0.8)
    )
    return TimeZoneMatch(None, keys[:MAX_SUGGESTIONS])


def _normalize_query(query: str) -> str:
    return re.sub("[ _]", "", normalize_unquoted_name(query).replace("−", "-").removesuffix(" time"))


def _resolve_offset(hours: int, minutes: int) -> TimeZoneMatch:
    """Return the fixed zone at this offset. The database has none for a fraction of an hour, so suggest cities."""
    if not minutes:
        key = f"Etc/GMT{-hours:+}" if hours else "UTC"
        return TimeZoneMatch(key if _normalize_query(key) in _load_keys_by_name() else None)
    offset = timedelta(hours=hours, minutes=minutes)
    keys = (row[2] for row in _read_table("zone.tab") if offset in _list_offsets(row[2]))
    return TimeZoneMatch(None, tuple(keys)[:MAX_SUGGESTIONS])


def _list_offsets(key: str) -> tuple[timedelta | None, ...]:
    """Return the UTC offset of `key` in each month of this year."""
    year = datetime.now().year
    return tuple(datetime(year, month, 15, tzinfo=ZoneInfo(key)).utcoffset() for month in range(1, 13))


def _list_distinct_keys(keys: Iterable[str]) -> tuple[str, ...]:
    """Return the first of each group of `keys` that have the same offsets."""
    keys_by_offsets: dict[object, str] = {}
    for key in keys:
        keys_by_offsets.setdefault(_list_offsets(key), key)
    return tuple(keys_by_offsets.values())


def _read_table(filename: str) -> Iterator[list[str]]:
    lines = (resources.files("tzdata") / "zoneinfo" / filename).read_text(encoding="utf-8").splitlines()
    return (line.split("\t") for line in lines if not line.startswith("#"))


@cache
def _load_keys_by_name() -> dict[str, list[str]]:
    """Return the keys for each normalized key, city and country. A key's own name maps only to that key."""
    all_keys = sorted(available_timezones() - _EXCLUDED_KEYS)
    country_names = {row[0]: row[1] for row in _read_table("iso3166.tab")}
    keys_by_name = defaultdict(list)
    for country_code, _, key, *_ in _read_table("zone.tab"):
        keys_by_name[_normalize_query(country_names[country_code])].append(key)
    for key in all_keys:
        keys_by_name[_normalize_query(key.rpartition("/")[2])].append(key)
    exact_keys = {_normalize_query(key): key for key in all_keys} | _ALIASES
    return {**keys_by_name, **{name: [key] for name, key in exact_keys.items()}}
