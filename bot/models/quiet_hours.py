"""The hours in which a game by post has no deadlines and no pings. This is a stored format."""

from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from functools import lru_cache
from itertools import count
from typing import Annotated, Self
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from pydantic import BaseModel, ConfigDict, Field, model_validator

from games.core.pace import DAY, HOUR

MAX_QUIET_HOURS = 16
SATURDAY = 5
ROUNDING_TOLERANCE_SECONDS = 0.001
"""A deadline that exceeds the start of a quiet period by no more than this is not moved to its end."""

Hour = Annotated[int, Field(ge=0, le=23)]


class QuietHours(BaseModel):
    """Define a daily period from `start_hour` to `end_hour`, which is empty if they are equal. Times are Unix times."""

    model_config = ConfigDict(frozen=True)

    start_hour: Hour
    end_hour: Hour
    time_zone: str
    """A key of the IANA time zone database."""
    includes_weekends: bool = False
    """Whether all of Saturday and Sunday are also quiet."""

    @model_validator(mode="after")
    def _check_fields(self) -> Self:
        if self.hour_count > MAX_QUIET_HOURS:
            raise ValueError(f"start_hour to end_hour is {self.hour_count} hours, and the limit is {MAX_QUIET_HOURS}")
        if not (self.hour_count or self.includes_weekends):
            raise ValueError("start_hour equals end_hour and includes_weekends is false, so no time is quiet")
        try:
            ZoneInfo(self.time_zone)
        except (ZoneInfoNotFoundError, OSError):
            raise ValueError(f"time_zone {self.time_zone!r} is not in the time zone database") from None
        return self

    @property
    def hour_count(self) -> int:
        return (self.end_hour - self.start_hour) % 24

    @property
    def day_seconds(self) -> int:
        """The active seconds in a weekday with no daylight-saving change."""
        return DAY - self.hour_count * HOUR

    def is_quiet(self, unix_time: float) -> bool:
        return next(self._iter_active_periods(unix_time))[0] > unix_time

    def find_next_end(self, unix_time: float) -> float:
        """Return the end of the quiet period that contains `unix_time`, or else of the next one."""
        return next(start for start, _ in self._iter_active_periods(unix_time) if start > unix_time)

    def count_active_seconds(self, start_time: float, end_time: float) -> float:
        """Return the seconds from `start_time` to `end_time` that are not quiet, or 0 if `end_time` is earlier."""
        periods, total_seconds = self._iter_active_periods(start_time), 0.0
        while (period := next(periods))[0] < end_time:
            total_seconds += min(period[1], end_time) - period[0]
        return total_seconds

    def add_active_seconds(self, start_time: float, seconds: float) -> float:
        """Return the earliest time by which `seconds` that are not quiet have elapsed since `start_time`."""
        periods, end_time = self._iter_active_periods(start_time), start_time + min(seconds, 0)
        while seconds > ROUNDING_TOLERANCE_SECONDS:
            period_start, period_end = next(periods)
            end_time, seconds = min(period_start + seconds, period_end), seconds - (period_end - period_start)
        return end_time

    def _iter_active_periods(self, start_time: float) -> Iterator[tuple[float, float]]:
        """Yield the start and the end of each period between quiet ones, from `start_time` on, without end."""
        first_date = datetime.fromtimestamp(start_time, ZoneInfo(self.time_zone)).date()
        for day_offset in count(-1):
            for quiet_start, quiet_end in _list_quiet_periods(self, first_date + timedelta(day_offset)):
                if quiet_start > start_time:
                    yield start_time, quiet_start
                start_time = max(start_time, quiet_end)


def add_active_seconds(quiet_hours: QuietHours | None, start_time: float, seconds: float) -> float:
    """Return the Unix time at which a timer of `seconds` that starts at `start_time` ends."""
    return quiet_hours.add_active_seconds(start_time, seconds) if quiet_hours else start_time + seconds


@lru_cache(maxsize=4096)
def _list_quiet_periods(quiet_hours: QuietHours, local_date: date) -> tuple[tuple[float, float], ...]:
    """Return the periods that start on `local_date`, in order of start. They can overlap."""
    midnight = datetime.combine(local_date, time(), ZoneInfo(quiet_hours.time_zone))
    hour_ranges = [(0, 24)] if quiet_hours.includes_weekends and local_date.weekday() >= SATURDAY else []
    hour_ranges.append((quiet_hours.start_hour, quiet_hours.start_hour + quiet_hours.hour_count))
    # Adding to an aware datetime is local-time arithmetic, so each hour is resolved with its own UTC offset.
    periods = (
        ((midnight + timedelta(hours=start)).timestamp(), (midnight + timedelta(hours=end)).timestamp())
        for start, end in hour_ranges
    )
    return tuple((start, end) for start, end in periods if start < end)
