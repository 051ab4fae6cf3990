"""The election charts. Renderer keys and parameter names are stored in the outbox, so neither can change."""

import math
from collections.abc import Callable

from cogs.shared.canvas import (
    BACKGROUND_COLOUR,
    BORDER_COLOUR,
    FOREGROUND_COLOUR,
    IMAGE_WIDTH,
    MARGIN,
    MUTED_COLOUR,
    Canvas,
)
from cogs.shared.chart_labels import LABEL_WIDTH, build_chart_labels
from games.british.scenario.constants import Party
from games.british.scenario.definition import BritishScenario
from games.british.scenario.setup import get_default_scenario
from i18n import gettext, lazy_gettext
from i18n.formatting import format_signed

SCORE_SOURCE_COLOURS = {
    "issues": "#0072b2",
    "seat": "#009e73",
    "office": "#e69f00",
    "favours": "#cc79a7",
    "forfeits": "#444444",
}
SCORE_SOURCE_LABELS = {
    "issues": lazy_gettext("issues"),
    "seat": lazy_gettext("seat"),
    "office": lazy_gettext("office"),
    "favours": lazy_gettext("favours"),
    "forfeits": lazy_gettext("forfeits"),
}
CONFERENCE_TITLE = lazy_gettext("The {party} conference")


def render_conference_chart(party: str, colour: int, decisions: list[tuple[str, int, int]]) -> bytes:
    """Render the conference of `party` as a PNG.

    Each of `decisions` is the label of a stand, the sixths in which it is accepted, and the die roll.
    """
    canvas = Canvas(CONFERENCE_TITLE.format(party=party), 130 + 52 * len(decisions))
    legend = gettext("A shaded face accepts. The ringed face was thrown.")
    canvas.draw_text(MARGIN, 82, legend, 22, colour=MUTED_COLOUR)
    for row_index, (stand, sixths, die) in enumerate(decisions):
        y = 136 + 52 * row_index
        canvas.draw_text(MARGIN, y, f"{'✓' if die <= sixths else '✗'} {stand}", 24, max_width=400, is_bold=die > sixths)
        for face in range(1, 7):
            x = IMAGE_WIDTH - MARGIN - 44 * (6 - face) - 20
            canvas.image_draw.rounded_rectangle(
                (x - 17, y - 17, x + 17, y + 17),
                6,
                f"#{colour:06x}" if face <= sixths else BACKGROUND_COLOUR,
                BORDER_COLOUR,
            )
            canvas.draw_text(x, y, str(face), 22, anchor="mm", colour="white" if face <= sixths else MUTED_COLOUR)
            if face == die:
                canvas.image_draw.rounded_rectangle(
                    (x - 22, y - 22, x + 22, y + 22), 10, outline=FOREGROUND_COLOUR, width=4
                )
    return canvas.encode_png()


def list_party_styles(scenario: BritishScenario) -> list[tuple[str, str]]:
    """Return the name and hexadecimal colour of each party, for the `parties` parameter of `render_swing_chart`."""
    return [(scenario.parties[party].collective_name, f"#{scenario.parties[party].colour:06x}") for party in Party]


def render_swing_chart(
    lead: int, swing: int, headline: str, causes: list[tuple[str, int]], parties: list[tuple[str, str]] | None = None
) -> bytes:
    """Render a swingometer, and a bar for each of `causes`, as a PNG.

    `lead` is Labour's initial lead in percent. `swing` and the amounts in `causes` are in hundredths of a percent to
    Labour, which is on the left. The colours meet at the swing that would change the winner.
    """
    (left_name, left_colour), (right_name, right_colour) = parties or list_party_styles(get_default_scenario())
    canvas = Canvas(headline, 470 + 38 * len(causes))
    centre_x, centre_y, radius = IMAGE_WIDTH // 2, 370, 250
    tie_swing = -50 * lead
    max_swing = 100 * math.ceil(max(abs(swing), abs(tie_swing), 200) / 100 + 0.5)
    left_fraction = (max_swing - tie_swing) / (2 * max_swing)
    canvas.draw_half_ring(centre_x, centre_y, radius, [(left_fraction, left_colour), (1 - left_fraction, right_colour)])

    def compute_point(hundredths: float, distance: float) -> tuple[float, float]:
        angle = math.pi / 2 * (1 + hundredths / max_swing)
        return centre_x + distance * math.cos(angle), centre_y - distance * math.sin(angle)

    step = 100 * math.ceil(max_swing / 600)
    for tick in range(-(max_swing // step) * step, max_swing + 1, step):
        canvas.draw_text(*compute_point(tick, radius + 24), str(abs(tick) // 100), 22, anchor="mm", colour=MUTED_COLOUR)
    canvas.image_draw.line(
        (compute_point(tie_swing, radius * 0.56), compute_point(tie_swing, radius + 4)), BACKGROUND_COLOUR, 8
    )
    canvas.image_draw.line(((centre_x, centre_y), compute_point(swing, radius - 8)), FOREGROUND_COLOUR, 8)
    canvas.image_draw.ellipse((centre_x - 14, centre_y - 14, centre_x + 14, centre_y + 14), FOREGROUND_COLOUR)
    canvas.draw_text(MARGIN, centre_y + 36, gettext("← % swing to {party}", party=left_name), 22)
    canvas.draw_text(IMAGE_WIDTH - MARGIN, centre_y + 36, gettext("to {party} →", party=right_name), 22, anchor="rm")

    axis_x, scale = 570, 110 / max(100, *(abs(amount) for _, amount in causes))
    for row_index, (cause, amount) in enumerate(causes):
        y = centre_y + 96 + 38 * row_index
        canvas.draw_text(MARGIN, y, cause, 22, max_width=420)
        end_x = axis_x - amount * scale
        canvas.draw_rectangle(
            (min(axis_x, end_x), y - 13, max(axis_x, end_x), y + 13), left_colour if amount > 0 else right_colour
        )
        canvas.draw_text(
            axis_x + (8 if amount > 0 else -8),
            y,
            f"{abs(amount) / 100:g}",
            22,
            anchor="lm" if amount > 0 else "rm",
        )
    canvas.image_draw.line((axis_x, centre_y + 76, axis_x, canvas.image.height - 20), FOREGROUND_COLOUR, 2)
    return canvas.encode_png()


def render_score_chart(rows: list[tuple[str, int, dict[str, float]]]) -> bytes:
    """Render stacked bars as a PNG. Each of `rows` is a name, a seat, and the points by score source."""
    canvas = Canvas(gettext("The scores, by source"), 136 + 38 * len(rows))
    for pattern, (source, colour) in enumerate(SCORE_SOURCE_COLOURS.items()):
        x = MARGIN + 136 * pattern
        canvas.draw_rectangle((x, 76, x + 28, 104), colour, pattern)
        canvas.draw_text(x + 34, 90, str(SCORE_SOURCE_LABELS[source]), 22)
    max_gain, max_loss = (
        max(sum(max(sign * points, 0) for points in points_by_source.values()) for *_, points_by_source in rows)
        for sign in (1, -1)
    )
    left_x, right_x = MARGIN + LABEL_WIDTH + 8, IMAGE_WIDTH - MARGIN - 84
    scale = (right_x - left_x) / max(max_gain + max_loss, 1)
    axis_x = left_x + max_loss * scale
    labels = build_chart_labels({seat: name for name, seat, _ in rows})
    for row_index, (_, seat, points_by_source) in enumerate(rows):
        y, bar_ends = 140 + 38 * row_index, {True: axis_x, False: axis_x}
        canvas.draw_text(MARGIN, y, labels[seat], 22, max_width=LABEL_WIDTH)
        total = format_signed(sum(points_by_source.values()))
        canvas.draw_text(IMAGE_WIDTH - MARGIN, y, total, 22, anchor="rm", is_bold=True)
        for pattern, (source, colour) in enumerate(SCORE_SOURCE_COLOURS.items()):
            is_gain = points_by_source[source] > 0
            start_x = bar_ends[is_gain]
            end_x = bar_ends[is_gain] = start_x + points_by_source[source] * scale
            canvas.draw_rectangle((min(start_x, end_x), y - 14, max(start_x, end_x), y + 14), colour, pattern)
    canvas.image_draw.line((axis_x, 118, axis_x, canvas.image.height - 14), FOREGROUND_COLOUR, 3)
    return canvas.encode_png()


IMAGE_RENDERERS: dict[str, Callable[..., bytes]] = {
    "conference": render_conference_chart,
    "swing": render_swing_chart,
    "scores": render_score_chart,
}
