"""The abstractions that all games share: moves, events, views, random numbers, pace and records."""

from games.core import text  # noqa: F401 (registers the reason formatter)
