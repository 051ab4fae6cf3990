"""Rendering of chart images."""

import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from cogs.british.screens import charts
from cogs.shared.canvas import IMAGE_WIDTH, get_drawable_name


@pytest.mark.parametrize(
    ("name", "expected"),
    [("Zoë Ωmega Жук", "Zoë Ωmega Жук"), ("山田", "Seat 3"), ("שלום", "Seat 3"), ("A🦔", "Seat 3")],
)
def test_name_without_glyphs_falls_back_to_seat_label(name, expected):
    assert get_drawable_name(name, 2) == expected


@settings(max_examples=15)
@given(
    st.lists(
        st.tuples(st.text(max_size=32), st.lists(st.integers(-100, 100), min_size=5, max_size=5)),
        min_size=1,
        max_size=24,
    )
)
def test_score_chart_renders_any_scores(rows):
    chart_rows = [
        (name, seat, dict(zip(charts.SCORE_SOURCE_COLOURS, source_scores, strict=True)))
        for seat, (name, source_scores) in enumerate(rows)
    ]
    assert Image.open(io.BytesIO(charts.render_score_chart(chart_rows))).size == (IMAGE_WIDTH, 136 + 38 * len(rows))


@pytest.mark.parametrize(("lead", "is_labour_leading"), [(1, True), (-1, False), (21, True), (-21, False)])
def test_zero_swing_needle_points_at_leading_party_colour(lead, is_labour_leading):
    image = Image.open(io.BytesIO(charts.render_swing_chart(lead, 0, "Result", [("The cut of the pack", 0)])))
    adjacent_colour = "#{:02x}{:02x}{:02x}".format(*image.getpixel((IMAGE_WIDTH // 2 + 10, 170)))
    assert adjacent_colour == ("#d6293e" if is_labour_leading else "#1f77d0")
