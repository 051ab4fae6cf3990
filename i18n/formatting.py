"""Lists, numbers and durations in the language of the active catalogue."""

import math
from collections.abc import Iterable
from functools import cache
from typing import Literal

from babel import Locale, lists

from i18n.catalogue import get_catalogue, gettext, ngettext

_parse_locale = cache(Locale.parse)


def format_list(items: Iterable[str], style: Literal["standard", "or"] = "standard") -> str:
    """Join `items` as a conjunction, or as a disjunction if `style` is "or". An empty list is "nobody"."""
    return lists.format_list(list(items) or [gettext("nobody")], style, _parse_locale(get_catalogue().locale))


def format_signed(value: float) -> str:
    """Format `value` with a plus or minus sign, unless it is zero."""
    return f"{value:+g}".replace("-", "−") if value else "0"


def format_duration(seconds: float) -> str:
    """Format `seconds` exactly. A fraction of a second is rounded up, so a stated wait is never too short."""
    # Rounding to microseconds first discards the error of subtracting two floats.
    minutes, whole_seconds = divmod(max(math.ceil(round(seconds, 6)), 0), 60)
    hours, minutes = divmod(minutes, 60)
    days, hours = divmod(hours, 24)
    parts = []
    if days:
        parts.append(ngettext("{count} day", "{count} days", days))
    if hours:
        parts.append(ngettext("{count} hour", "{count} hours", hours))
    if minutes:
        parts.append(ngettext("{count} minute", "{count} minutes", minutes))
    if whole_seconds or not parts:
        parts.append(ngettext("{count} second", "{count} seconds", whole_seconds))
    return " ".join(parts)
