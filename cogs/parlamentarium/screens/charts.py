"""The charts of a bill and of a vote. The renderers' keys and parameter names are a stored format."""

import math
from collections.abc import Callable
from typing import Any

from cogs.parlamentarium import formatting
from cogs.shared.canvas import BORDER_COLOUR, FOREGROUND_COLOUR, IMAGE_WIDTH, MARGIN, MUTED_COLOUR, Canvas
from cogs.shared.chart_labels import build_chart_labels
from games.parlamentarium.scenario.constants import TOTAL_WEIGHT, Faction
from i18n import gettext, pgettext
from i18n.formatting import format_signed

PartyData = dict[str, Any]


def _get_colour(party: PartyData) -> str:
    return formatting.FACTION_COLOURS[Faction(party["faction"])]


def _get_symbol(party: PartyData) -> str:
    return str(party.get("symbol") or party["faction"][0].upper())


def _build_labels(parties: list[PartyData]) -> dict[int, str]:
    return build_chart_labels({party["seat"]: party["name"] for party in parties})


def _draw_legend_row(canvas: Canvas, y: float, party: PartyData, label: str, max_width: int) -> None:
    """Draw `label` at `y`, after the colour and symbol that identify `party` in the chart."""
    canvas.draw_rectangle((MARGIN, y - 17, MARGIN + 34, y + 17), _get_colour(party))
    canvas.draw_text(MARGIN + 17, y, _get_symbol(party), anchor="mm", colour="white", is_bold=True)
    canvas.draw_text(MARGIN + 46, y, label, max_width=max_width)


def render_bill_chart(
    title: str, budget: int, policies: list[str], values: list[list[int]], parties: list[PartyData]
) -> bytes:
    """Render the weights of `parties` as a semicircle, above a table of their `values` for `policies`."""
    canvas = Canvas(title, 380 + 46 * len(parties))
    labels = _build_labels(parties)
    centre_x, base_y, radius, cumulative_weight = IMAGE_WIDTH // 2, 290, 210, 0
    canvas.draw_half_ring(
        centre_x, base_y, radius, [(party["weight"] / TOTAL_WEIGHT, _get_colour(party)) for party in parties]
    )
    canvas.draw_text(centre_x, base_y - 58, gettext("Budget"), 22, anchor="mm", colour=MUTED_COLOUR)
    canvas.draw_text(centre_x, base_y - 24, gettext("€{budget}m", budget=budget), 32, anchor="mm", is_bold=True)
    columns = [IMAGE_WIDTH - MARGIN - 75 - 152 * offset for offset in reversed(range(len(policies)))]
    for column, policy in zip(columns, policies, strict=True):
        canvas.draw_text(
            column, base_y + 40, policy.removesuffix(" use"), 22, anchor="mm", colour=MUTED_COLOUR, max_width=154
        )
    for row, (party, party_values) in enumerate(zip(parties, values, strict=True)):
        angle = math.pi * (1 - (cumulative_weight + party["weight"] / 2) / TOTAL_WEIGHT)
        cumulative_weight += party["weight"]
        x, y = centre_x + 0.78 * radius * math.cos(angle), base_y - 0.78 * radius * math.sin(angle)
        if party["weight"] >= TOTAL_WEIGHT / 12:
            canvas.draw_text(x, y - 14, _get_symbol(party), 26, anchor="mm", colour="white", is_bold=True)
            canvas.draw_text(x, y + 14, formatting.format_weight(party["weight"]), 22, anchor="mm", colour="white")
        y = base_y + 86 + 46 * row
        canvas.image_draw.line((MARGIN, y - 23, IMAGE_WIDTH - MARGIN, y - 23), BORDER_COLOUR)
        _draw_legend_row(canvas, y, party, labels[party["seat"]], columns[0] - 110)
        for column, value in zip(columns, party_values, strict=True):
            canvas.draw_text(column, y, format_signed(value), 26, anchor="mm", is_bold=value > 0)
    return canvas.encode_png()


def render_vote_chart(title: str, parties: list[PartyData], votes: list[bool]) -> bytes:
    """Render `votes` as one bar: Yes from the left in solid colour, and No from the right, hatched."""
    canvas = Canvas(title, 250 + 46 * len(parties))
    labels = _build_labels(parties)
    bar_width, x = IMAGE_WIDTH - 2 * MARGIN, float(MARGIN)
    for row, (party, is_yes) in enumerate(sorted(zip(parties, votes, strict=True), key=lambda pair: not pair[1])):
        width = bar_width * party["weight"] / TOTAL_WEIGHT
        canvas.draw_rectangle((x, 116, x + width, 186), _get_colour(party), 0 if is_yes else 1)
        if width >= 28:
            canvas.draw_text(x + width / 2, 206, _get_symbol(party), anchor="mm", is_bold=True)
        x += width
        y = 256 + 46 * row
        _draw_legend_row(canvas, y, party, labels[party["seat"]], 420)
        canvas.draw_text(
            IMAGE_WIDTH - MARGIN,
            y,
            f"{formatting.format_vote(is_yes)}, {formatting.format_weight(party['weight'])}",
            anchor="rm",
            is_bold=is_yes,
        )
    canvas.draw_text(MARGIN, 94, gettext("Yes →"), 22)
    canvas.draw_text(IMAGE_WIDTH - MARGIN, 94, gettext("← No"), 22, anchor="rm")
    canvas.draw_text(IMAGE_WIDTH / 2, 86, pgettext("vote threshold", "Half"), 22, anchor="mm")
    canvas.image_draw.line((IMAGE_WIDTH / 2, 102, IMAGE_WIDTH / 2, 194), FOREGROUND_COLOUR, 5)
    return canvas.encode_png()


IMAGE_RENDERERS: dict[str, Callable[..., bytes]] = {"bill": render_bill_chart, "vote": render_vote_chart}
