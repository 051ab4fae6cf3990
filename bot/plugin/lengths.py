"""The lengths of timers: their lobby options, and their conversion to play time."""

from collections.abc import Sequence

from bot.plugin.presenter import LobbyOption
from games.core.pace import DAY, HOUR, MINUTE
from i18n import gettext
from i18n.formatting import format_duration

BRIEFING_SECONDS, POST_BRIEFING_SECONDS = 3 * MINUTE, 12 * HOUR


def build_length_option(
    label: str, live_seconds: Sequence[int], post_seconds: Sequence[int], unit_seconds: int = 1
) -> LobbyOption:
    """Return an option that offers `post_seconds` by post and otherwise `live_seconds`, stored in `unit_seconds`.

    Posted menus refer to a choice by its index, so no length can be removed or reordered.
    """
    return LobbyOption(
        label,
        {seconds // unit_seconds: format_duration(seconds) for seconds in (*live_seconds, *post_seconds)},
        gettext("set by the pace"),
        post_values=[seconds // unit_seconds for seconds in post_seconds],
    )


def convert_to_play_seconds(seconds: int, day_seconds: int) -> int:
    """Return the play time of a length of `seconds`, in a game whose clock runs for `day_seconds` a day.

    Whole days include their quiet hours, so that three days from noon is noon.
    """
    day_count, remaining_seconds = divmod(seconds, DAY)
    return day_count * day_seconds + min(remaining_seconds, day_seconds)


def compute_briefing_seconds(*, is_by_post: bool, day_seconds: int) -> int:
    """Return the longest reading time after a deal, in session time."""
    return convert_to_play_seconds(POST_BRIEFING_SECONDS if is_by_post else BRIEFING_SECONDS, day_seconds)
