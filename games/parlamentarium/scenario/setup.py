"""The settings that are fixed before the deal."""

from dataclasses import dataclass
from typing import Self

from pydantic import Field, model_validator

from games.core.game import Setup
from games.core.pace import DAY, HOUR, Pace
from games.parlamentarium.scenario.constants import SEAT_COUNTS
from games.parlamentarium.scenario.definition import ParlamentariumScenario
from games.parlamentarium.scenario.rulebook import RULEBOOK_SCENARIO


@dataclass(frozen=True, slots=True)
class Timing:
    """Hold the timeouts of a pace or a game."""

    choice_seconds: int
    """For a turn, a trade or the vote."""
    window_seconds: int


TIMINGS = {
    Pace.LIVE: Timing(90, 20),
    Pace.QUICK: Timing(45, 12),
    Pace.POST: Timing(24 * HOUR, 6 * HOUR),
}
"""Records omit these defaults, so none can change."""
MAX_TIMEOUT_SECONDS = 7 * DAY


def _is_unset(seconds: int | None) -> bool:
    return seconds is None


class ParlamentariumSetup(Setup):
    """Hold the entrants, pace, lengths, scenario and legislation of a game."""

    legislation: str | None = None
    """The key of a bill in `scenario`, or None to draw one at random."""
    scenario: ParlamentariumScenario = Field(
        default=RULEBOOK_SCENARIO, exclude_if=lambda scenario: scenario == RULEBOOK_SCENARIO
    )
    choice_seconds: int | None = Field(default=None, ge=1, le=MAX_TIMEOUT_SECONDS, exclude_if=_is_unset)
    """The timeout of a turn, a trade or the vote, or None for that of the pace."""
    window_seconds: int | None = Field(default=None, ge=1, le=MAX_TIMEOUT_SECONDS, exclude_if=_is_unset)
    """The timeout of a reaction window, or None for that of the pace."""

    @property
    def timing(self) -> Timing:
        """The timeouts that apply in this game."""
        default = TIMINGS[self.pace]
        if self.choice_seconds is None and self.window_seconds is None:
            return default
        return Timing(self.choice_seconds or default.choice_seconds, self.window_seconds or default.window_seconds)

    @model_validator(mode="after")
    def _check_playable(self) -> Self:
        if len(self.entrants) not in SEAT_COUNTS:
            raise ValueError(f"Parlamentarium is for {SEAT_COUNTS[0]} to {SEAT_COUNTS[-1]} players")
        if self.legislation is not None:
            self.scenario.check_legislation(self.legislation)
        return self
