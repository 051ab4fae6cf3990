"""The arithmetic of quiet hours, compared with the local time of each quarter of an hour."""

from datetime import datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import ValidationError

from bot.models.quiet_hours import MAX_QUIET_HOURS, QuietHours
from bot.models.session_clock import SessionClock
from bot.plugin.lengths import convert_to_play_seconds
from games.core.pace import DAY, HOUR, MINUTE
from tests.support.quiet_hours import parse_time

STEP_SECONDS = 15 * MINUTE
LONDON_NIGHTS = QuietHours(start_hour=23, end_hour=7, time_zone="Europe/London")
TRANSITIONS = [
    ("Europe/London", "2027-03-28"),
    ("Europe/London", "2027-10-31"),
    ("America/New_York", "2027-03-14"),
    ("America/New_York", "2027-11-07"),
    ("America/Santiago", "2027-04-04"),
    ("America/Santiago", "2027-09-05"),
    ("Australia/Lord_Howe", "2027-04-04"),
    ("Asia/Kathmandu", "2027-01-01"),
    ("Pacific/Kiritimati", "2027-01-01"),
]
"""Zones that change at night, at midnight, by half an hour or never, each with the date of a change."""


@st.composite
def draw_case(draw):
    """Return quiet hours, and a time that is up to four days before a change of their zone's offset."""
    time_zone, date_text = draw(st.sampled_from(TRANSITIONS))
    start_hour, hour_count = draw(st.integers(0, 23)), draw(st.integers(0, MAX_QUIET_HOURS))
    quiet_hours = QuietHours(
        start_hour=start_hour,
        end_hour=(start_hour + hour_count) % 24,
        time_zone=time_zone,
        includes_weekends=not hour_count or draw(st.booleans()),
    )
    return quiet_hours, parse_time(date_text) - STEP_SECONDS * draw(st.integers(0, 4 * DAY // STEP_SECONDS))


def is_locally_quiet(quiet_hours, unix_time):
    local_time = datetime.fromtimestamp(unix_time, ZoneInfo(quiet_hours.time_zone))
    is_weekend = quiet_hours.includes_weekends and local_time.isoweekday() in (6, 7)
    return is_weekend or (local_time.hour - quiet_hours.start_hour) % 24 < quiet_hours.hour_count


@given(draw_case())
def test_quiet_time_and_active_seconds_match_local_time(case):
    quiet_hours, start_time = case
    times = [start_time + index * STEP_SECONDS for index in range(6 * DAY // STEP_SECONDS)]
    expected_flags = [is_locally_quiet(quiet_hours, time) for time in times]
    assert [quiet_hours.is_quiet(time) for time in times] == expected_flags
    assert quiet_hours.count_active_seconds(start_time, start_time + 6 * DAY) == STEP_SECONDS * expected_flags.count(
        False
    )


@given(draw_case(), st.integers(1, 8 * DAY))
def test_deadline_is_the_earliest_time_with_enough_active_seconds(case, seconds):
    quiet_hours, start_time = case
    deadline = quiet_hours.add_active_seconds(start_time, seconds)
    assert quiet_hours.count_active_seconds(start_time, deadline) == seconds
    assert not is_locally_quiet(quiet_hours, deadline - 0.5)


@given(draw_case(), st.integers(0, 8 * DAY))
def test_session_clock_conversions_are_inverse(case, seconds):
    quiet_hours, unix_time = case
    clock = SessionClock(quiet_hours=quiet_hours, service_time=5000, session_time=700, unix_time=unix_time)
    assert clock.compute_session_time(clock.compute_service_time(700 + seconds)) == 700 + seconds


@pytest.mark.parametrize(
    ("start", "hours", "expected"),
    [
        ("2027-01-07T20:00", 12, "2027-01-08T16:00"),
        ("2027-01-08T02:00", 1, "2027-01-08T08:00"),
        ("2027-01-08T02:00", 0, "2027-01-08T02:00"),
        ("2027-03-27T20:00", 12, "2027-03-28T15:00"),
        ("2027-10-30T19:00", 12, "2027-10-31T16:00"),
    ],
)
def test_deadline_skips_the_night(start, hours, expected):
    assert LONDON_NIGHTS.add_active_seconds(parse_time(start), hours * HOUR) == parse_time(expected)


def test_weekend_joins_the_nights_around_it():
    quiet_hours = LONDON_NIGHTS.model_copy(update={"includes_weekends": True})
    assert quiet_hours.find_next_end(parse_time("2027-01-08T12:00")) == parse_time("2027-01-11T07:00")
    assert quiet_hours.add_active_seconds(parse_time("2027-01-08T22:00"), 2 * HOUR) == parse_time("2027-01-11T08:00")


@pytest.mark.parametrize(
    "changes", [{"end_hour": 16}, {"end_hour": 23}, {"start_hour": 24}, {"time_zone": "Europe"}, {"time_zone": "../x"}]
)
def test_invalid_quiet_hours_are_rejected(changes):
    with pytest.raises(ValidationError):
        QuietHours.model_validate(LONDON_NIGHTS.model_dump() | changes)


def test_length_in_days_ends_at_the_same_time_of_day():
    play_seconds = convert_to_play_seconds(3 * DAY, LONDON_NIGHTS.day_seconds)
    assert LONDON_NIGHTS.add_active_seconds(parse_time("2027-01-07T12:00"), play_seconds) == parse_time(
        "2027-01-10T12:00"
    )
