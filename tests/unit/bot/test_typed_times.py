"""Typed time zones and start times."""

from datetime import UTC, datetime
from zoneinfo import ZoneInfo, available_timezones

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.ui.time_zones import format_time_zone, resolve_time_zone
from bot.ui.typed_times import TimeZoneRequiredError, parse_future_time

FRIDAY_NOON = datetime(2027, 3, 26, 12, tzinfo=UTC).timestamp()
"""Two days before London's clocks go forward."""


@pytest.mark.parametrize(
    ("query", "expected_key"),
    [
        (" europe / LONDON ", "Europe/London"),
        ("“New York”", "America/New_York"),
        ("london time", "Europe/London"),
        ("São Paulo", "America/Sao_Paulo"),
        ("india", "Asia/Kolkata"),
        ("utc", "UTC"),
        ("cet", "CET"),
        ("UTC + 2", "Etc/GMT-2"),
        ("gmt−05:00", "Etc/GMT+5"),
    ],
)
def test_time_zone_is_resolved(query, expected_key):
    assert resolve_time_zone(query).key == expected_key


@pytest.mark.parametrize(
    ("query", "expected_key"),
    [
        ("EST", "America/New_York"),
        ("ist", "Asia/Kolkata"),
        ("Londn", "Europe/London"),
        ("UTC+5:30", "Asia/Kolkata"),
        ("United States", "America/Los_Angeles"),
    ],
)
def test_ambiguous_time_zone_gets_suggestions(query, expected_key):
    match = resolve_time_zone(query)
    assert match.key is None and expected_key in match.suggested_keys


@pytest.mark.parametrize("query", ["", "UTC+15", "localtime", "../zone.tab"])
def test_invalid_time_zone_is_not_resolved(query):
    assert resolve_time_zone(query).key is None


def test_displayed_time_zone_resolves_to_the_same_offset():
    for key in available_timezones() - {"EST", "MST", "GMT", "Factory", "localtime"}:
        resolved_key = resolve_time_zone(format_time_zone(key)).key
        offsets = {datetime.fromtimestamp(FRIDAY_NOON, ZoneInfo(name)).utcoffset() for name in (key, resolved_key)}
        assert len(offsets) == 1, key


@pytest.mark.parametrize(
    ("text", "expected_utc"),
    [
        ("20:00", "03-26 20:00"),
        (' "8 PM" ', "03-26 20:00"),
        ("8.30 p.m.", "03-26 20:30"),
        ("20h", "03-26 20:00"),
        ("9am", "03-27 09:00"),
        ("12am", "03-27 00:00"),
        ("midnight", "03-27 00:00"),
        ("tonight at 7:30", "03-26 19:30"),
        ("tonight 1am", "03-27 01:00"),
        ("today 9:00", "03-26 09:00"),
        ("Tomorrow 19:30", "03-27 19:30"),
        ("friday 7pm", "03-26 19:00"),
        ("fri 9am", "04-02 08:00"),
        ("next Friday, 7pm", "04-02 18:00"),
        ("noon on sunday", "03-28 11:00"),
        ("in 2 hours", "03-26 14:00"),
        ("in 2h", "03-26 14:00"),
        ("in an hour and 15 minutes", "03-26 13:15"),
        ("in 1.5 hours", "03-26 13:30"),
        ("2027-03-30 20:00", "03-30 19:00"),
        ("2027-03-30 8pm", "03-30 19:00"),
        ("2027-03-30T20:00+02:00", "03-30 18:00"),
        ("April 1st at 8pm", "04-01 19:00"),
        (f"<t:{FRIDAY_NOON + 60:.0f}:F>", "03-26 12:01"),
    ],
)
def test_future_time_is_parsed(text, expected_utc):
    unix_time = parse_future_time(text, FRIDAY_NOON, "Europe/London")
    assert f"{datetime.fromtimestamp(unix_time, UTC):%m-%d %H:%M}" == expected_utc


@pytest.mark.parametrize(
    "text", ["", "8", "friday", "2027-03-30", "25:00", "13pm", "3/4 8pm", "8pm EST", "2h", "1h30", "in 2 months"]
)
def test_ambiguous_or_invalid_time_is_rejected(text):
    assert parse_future_time(text, FRIDAY_NOON, "UTC") is None


def test_only_a_local_time_needs_a_time_zone():
    assert parse_future_time("in 1 day", FRIDAY_NOON, None) == FRIDAY_NOON + 86400
    with pytest.raises(TimeZoneRequiredError):
        parse_future_time("8pm", FRIDAY_NOON, None)


@given(st.lists(st.sampled_from(["in", "9999", "-12-31", "0", "24:00", "pm", "a", "h", "may", " ", "t", "٣"])))
def test_any_text_gives_a_time_or_none(parts):
    assert isinstance(parse_future_time("".join(parts), FRIDAY_NOON, "Asia/Tokyo"), float | int | None)
