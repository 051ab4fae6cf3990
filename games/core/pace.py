"""The pace of a game, and time units in seconds."""

from enum import StrEnum

MINUTE = 60
HOUR = 60 * MINUTE
DAY = 24 * HOUR


class Pace(StrEnum):
    """Select the length of a game's timers."""

    LIVE = "live"
    QUICK = "quick"
    POST = "post"
