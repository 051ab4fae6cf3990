"""Player labels for charts, and the key that accompanies a chart in text."""

import re
from collections.abc import Callable, Mapping, Sequence

from bot.ui.text import normalize_name
from cogs.shared.canvas import format_seat_number, get_drawable_name, remove_missing_glyphs, truncate_to_width
from games.core.game import Entrant
from i18n import gettext
from i18n.formatting import format_list

LABEL_WIDTH, LABEL_FONT_SIZE = 198, 24
"""Every chart has at least this many pixels for a label, and uses at most this font size."""


def build_chart_labels(names: Mapping[int, str]) -> dict[int, str]:
    """Return a distinct label for each seat in `names`.

    The label is the name where that identifies the player. Otherwise it is the seat's number, followed by
    whatever the font can draw of the name.
    """
    labels = dict(names)
    for seat in _find_numbered_seats(names):
        remainder = remove_missing_glyphs(names[seat])
        labels[seat] = format_seat_number(seat) + (f": {remainder}" if any(map(str.isalpha, remainder)) else "")
    return labels


def format_chart_key(entrants: Sequence[Entrant], format_seat: Callable[[int], str]) -> str | None:
    """Return the line that names the player behind each seat number in a chart, or None if it has none."""
    seats = _find_numbered_seats({seat: entrant.name for seat, entrant in enumerate(entrants)})
    entries = [
        gettext("{seat_label} is {name}", seat_label=format_seat_number(seat), name=format_seat(seat)) for seat in seats
    ]
    return gettext("In the chart, {entries}.", entries=format_list(entries)) if entries else None


def _find_numbered_seats(names: Mapping[int, str]) -> list[int]:
    return [seat for seat in names if not _is_name_sufficient(seat, names)]


def _starts_with_seat_label(name: str) -> bool:
    """Return whether `name` starts with the label of any seat. Every number is compared as 1, the first seat's."""
    return re.sub(r"\d+", "1", normalize_name(name)).startswith(normalize_name(format_seat_number(0)))


def _is_name_sufficient(seat: int, names: Mapping[int, str]) -> bool:
    """Return whether the name of `seat` is drawable, is not a seat label, and is unique when truncated."""
    name = names[seat]
    if get_drawable_name(name, seat) != name or _starts_with_seat_label(name):
        return False
    truncated = truncate_to_width(name, LABEL_FONT_SIZE, LABEL_WIDTH)
    prefix = normalize_name(truncated.removesuffix("…"))
    return truncated == name or not any(
        normalize_name(other_name).startswith(prefix) for other_seat, other_name in names.items() if other_seat != seat
    )
