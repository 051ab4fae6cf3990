"""The settings that are fixed before the deal, and the timing of each pace."""

from dataclasses import dataclass
from enum import StrEnum
from operator import not_
from typing import Annotated, Self

from pydantic import Field, model_validator

from games.british.scenario.constants import PARTY_SIZES, Party
from games.british.scenario.definition import BritishScenario
from games.british.scenario.rulebook import RULEBOOK_SCENARIO
from games.core.game import Setup
from games.core.pace import DAY, HOUR, MINUTE, Pace

MAX_MINUTES = 30 * DAY // MINUTE
MIN_TIMER_SECONDS, MAX_TIMER_SECONDS = 10, 7 * DAY
"""The range of a ballot's or a window's length."""
MAX_INITIAL_LEAD = 99_999
"""Far larger than any series of rematches can produce."""


class Mode(StrEnum):
    """Enumerate the modes: both parties in one sitting, or every seat in each party in turn."""

    TEAMS = "teams"
    SUCCESSION = "succession"


@dataclass(frozen=True, slots=True)
class Timing:
    """Hold the durations, in seconds, of bargaining (`play`), a ballot, a window and the closing period."""

    play: int
    ballot: int
    window: int
    closing: int
    warnings: tuple[int, ...]
    """The time left at each warning after half time."""
    skips_idle_windows: Annotated[bool, Field(exclude_if=not_)] = False

    @property
    def tick_seconds(self) -> float:
        """An interval short enough for a computer member to use any window, and to pay debts before the bell."""
        return min(self.window / 2, self.closing / 8, self.play / 4)

    def compute_max_sitting_seconds(self, issue_count: int) -> int:
        """Return the duration of a sitting with `issue_count` issues in which every timer expires."""
        overrun_seconds = self.window + 2 * self.ballot
        settlement_seconds = issue_count * (self.ballot + self.window)
        return self.play + overrun_seconds + settlement_seconds + self.closing + overrun_seconds


TIMINGS = {
    Pace.LIVE: Timing(2 * HOUR, 60, 30, 2 * MINUTE, (10 * MINUTE, MINUTE)),
    Pace.QUICK: Timing(30 * MINUTE, 45, 20, 2 * MINUTE, (5 * MINUTE, 30)),
    Pace.POST: Timing(7 * DAY, 12 * HOUR, 6 * HOUR, 12 * HOUR, (DAY, 2 * HOUR)),
}


def get_default_scenario() -> BritishScenario:
    """Return the scenario of a setup that names none."""
    return RULEBOOK_SCENARIO


def is_default_scenario(scenario: BritishScenario) -> bool:
    """Return whether `scenario` equals the default, which stored data omits."""
    return scenario is RULEBOOK_SCENARIO or scenario == RULEBOOK_SCENARIO


class BritishSetup(Setup):
    """Hold the settings of one British game."""

    mode: Mode = Mode.TEAMS
    parties: tuple[Party, ...] = ()
    """Each seat's party. Empty in succession mode, where every seat plays both."""
    minutes: int | None = Field(default=None, ge=1, le=MAX_MINUTES)
    ballot_seconds: int | None = Field(default=None, ge=MIN_TIMER_SECONDS, le=MAX_TIMER_SECONDS, exclude_if=not_)
    window_seconds: int | None = Field(default=None, ge=MIN_TIMER_SECONDS, le=MAX_TIMER_SECONDS, exclude_if=not_)
    skips_idle_windows: bool = Field(default=False, exclude_if=not_)
    """Whether a division follows the previous one at once when nobody could use the window (ruling 35)."""
    initial_lead: int | None = Field(default=None, ge=-MAX_INITIAL_LEAD, le=MAX_INITIAL_LEAD)
    """Set for a rematch. If None, it is drawn at random."""
    forecast: bool = True
    """Whether players may request a forecast."""
    scenario: BritishScenario = Field(default=RULEBOOK_SCENARIO, exclude_if=is_default_scenario)

    def build_timing(self) -> Timing:
        """Return the timing of `pace`, with the lengths that this setup overrides."""
        default_timing = TIMINGS[self.pace]
        play_seconds = self.minutes * MINUTE if self.minutes else default_timing.play
        ballot_seconds = self.ballot_seconds or default_timing.ballot
        # One window is the least opportunity to keep a promise, so a ballot and the closing period must contain one.
        window_seconds = min(self.window_seconds or default_timing.window, ballot_seconds)
        closing_seconds = max(default_timing.closing, 2 * window_seconds)
        warnings = tuple(
            remaining_seconds for remaining_seconds in default_timing.warnings if remaining_seconds < play_seconds / 2
        )
        return Timing(play_seconds, ballot_seconds, window_seconds, closing_seconds, warnings, self.skips_idle_windows)

    @model_validator(mode="after")
    def _check_playable(self) -> Self:
        if self.mode is Mode.SUCCESSION:
            sizes = [len(self.entrants)]
            if self.parties:
                raise ValueError("in succession mode every seat plays both parties, so name none")
        else:
            sizes = [self.parties.count(party) for party in Party]
            if len(self.parties) != len(self.entrants):
                raise ValueError("name one party for each entrant")
        if any(size not in PARTY_SIZES for size in sizes):
            raise ValueError(f"a party has {PARTY_SIZES[0]} to {PARTY_SIZES[-1]} members")
        if self.initial_lead is not None and self.initial_lead % 2 == 0:
            raise ValueError("a lead is an odd number, so that no election ties")
        return self
