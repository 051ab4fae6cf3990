"""Counts of favours and points, as noun phrases."""

from games.british.scenario.constants import FAVOUR_VALUE
from i18n import gettext, ngettext


def format_favours(count: int) -> str:
    """Return `count` with its unit, as in "2 favours"."""
    return ngettext("{count} favour", "{count} favours", count)


def format_points(count: int) -> str:
    """Return `count` with its unit, as in "2 points"."""
    return ngettext("{count} point", "{count} points", count)


def describe_favour_value(count: int) -> str:
    """Return what `count` favours score, as the description of an option."""
    return gettext("Worth {points}", points=format_points(FAVOUR_VALUE * count))
