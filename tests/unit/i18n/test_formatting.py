import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from games.core.pace import DAY, HOUR, MINUTE
from i18n.formatting import format_duration, format_list

UNIT_SECONDS = {"day": DAY, "hour": HOUR, "minute": MINUTE, "second": 1}


@pytest.mark.parametrize(
    ("seconds", "expected"),
    [
        (1450 * MINUTE, "1 day 10 minutes"),
        (10079 * MINUTE, "6 days 23 hours 59 minutes"),
        (HOUR + 30, "1 hour 30 seconds"),
        (59.2, "1 minute"),
        (0.001, "1 second"),
        (0.1 + 0.2 + 89.7 + 1e-12, "1 minute 30 seconds"),
        (0, "0 seconds"),
        (-3, "0 seconds"),
    ],
)
def test_duration_is_exact_and_rounds_only_a_fraction_of_a_second_up(seconds, expected):
    assert format_duration(seconds) == expected


@given(st.integers(0, 30 * DAY))
def test_duration_reads_back_as_the_same_length(seconds):
    parts = re.findall(r"(\d+) (day|hour|minute|second)", format_duration(seconds))
    assert sum(int(count) * UNIT_SECONDS[unit] for count, unit in parts) == seconds


@pytest.mark.parametrize(
    ("items", "style", "expected"),
    [
        ([], "standard", "nobody"),
        (["A"], "standard", "A"),
        (["A", "B"], "or", "A or B"),
        (["A", "B", "C"], "standard", "A, B and C"),
        (["A", "B", "C", "D"], "or", "A, B, C or D"),
        (["{0}", "{1}", "{", "%s"], "standard", "{0}, {1}, { and %s"),
    ],
)
def test_list_is_joined_without_interpreting_its_items(items, style, expected):
    assert format_list(items, style) == expected
