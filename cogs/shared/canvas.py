"""Drawing primitives for charts.

An image has an opaque background, so it is legible in any theme. Whatever a colour encodes is also given as text
or as a pattern.
"""

import io
import threading
import unicodedata
from bisect import bisect_right
from functools import cache, lru_cache
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from bot.ui.bidi import has_right_to_left
from i18n import gettext

IMAGE_WIDTH, MARGIN = 720, 24
"""Mobile clients display an image at about half size, so no font size is below 22."""
BACKGROUND_COLOUR, FOREGROUND_COLOUR, MUTED_COLOUR, BORDER_COLOUR = "#f7f4ec", "#1c1d21", "#5c606a", "#cfcabb"
FONT_PATH = Path(__file__).parent / "font" / "DejaVuSans.ttf"

Box = tuple[float, float, float, float]
_thread_fonts = threading.local()


def get_font(size: int) -> ImageFont.FreeTypeFont:
    """Return the font at `size`, cached per thread because a font object is not thread-safe."""
    fonts_by_size: dict[int, ImageFont.FreeTypeFont] = _thread_fonts.__dict__.setdefault("sizes", {})
    if size not in fonts_by_size:
        fonts_by_size[size] = ImageFont.truetype(FONT_PATH, size, layout_engine=ImageFont.Layout.BASIC)
    return fonts_by_size[size]


@cache
def _can_draw(char: str) -> bool:
    """Return whether the font has a glyph for `char`. Right-to-left scripts need shaping, so are excluded."""
    if has_right_to_left(char) or unicodedata.category(char) == "Cc":
        return False
    glyph, missing_glyph = (get_font(24).getmask(candidate) for candidate in (char, "\U0010fffd"))
    return char == " " or (glyph.size, bytes(glyph)) != (missing_glyph.size, bytes(missing_glyph))


@lru_cache(maxsize=1024)
def remove_missing_glyphs(text: str) -> str:
    """Return the part of `text` that the font can draw, or "" if that part is invisible."""
    remainder = " ".join("".join(filter(_can_draw, text)).split())
    return remainder if get_font(24).getmask(remainder).getbbox() else ""


def format_seat_number(seat: int) -> str:
    """Return the label that identifies the zero-based `seat` when its player's name cannot."""
    return gettext("Seat {number}", number=seat + 1)


def get_drawable_name(name: str, seat: int) -> str:
    """Return `name` if the font can draw all of it, or else the numbered label of `seat`."""
    return name if name and remove_missing_glyphs(name) == name else format_seat_number(seat)


def truncate_to_width(text: str, font_size: int, max_width: float) -> str:
    """Shorten `text`, with an ellipsis, until it is at most `max_width` pixels wide at `font_size`."""
    if len(text) <= 1 or get_font(font_size).getlength(text) <= max_width:
        return text
    length = bisect_right(
        range(1, len(text)), max_width, key=lambda end: get_font(font_size).getlength(f"{text[:end]}…")
    )
    return f"{text[:length]}…"


class Canvas:
    """Draw a chart of `IMAGE_WIDTH` by `height` pixels, headed by `title`."""

    def __init__(self, title: str, height: int) -> None:
        self.image = Image.new("RGB", (IMAGE_WIDTH, height), BACKGROUND_COLOUR)
        self.image_draw = ImageDraw.Draw(self.image)
        self.draw_text(MARGIN, 42, title, 32, max_width=IMAGE_WIDTH - 2 * MARGIN, is_bold=True)

    def draw_text(
        self,
        x: float,
        y: float,
        text: str,
        font_size: int = 24,
        *,
        anchor: str = "lm",
        colour: str = FOREGROUND_COLOUR,
        max_width: float = IMAGE_WIDTH,
        is_bold: bool = False,
    ) -> None:
        """Draw `text`, truncated to `max_width` pixels, with its Pillow `anchor` at (`x`, `y`)."""
        text = truncate_to_width(text, font_size, max_width)
        for x_offset in range(1 + is_bold):
            self.image_draw.text((x + x_offset, y), text, colour, get_font(font_size), anchor)

    def draw_rectangle(self, box: Box, colour: str, pattern: int = 0) -> None:
        """Fill `box` with `colour` and a hatch `pattern`: 0 none, 1 rising, 2 falling, 3 vertical, 4 crossed."""
        left, top, right, bottom = map(round, box)
        width, height = right - left, bottom - top
        if width < 1 or height < 1:
            return
        tile = Image.new("RGB", (width, height), colour)
        image_draw = ImageDraw.Draw(tile)
        for slant in {1: [1], 2: [-1], 3: [0], 4: [1, -1]}.get(pattern, []):
            for x in range(-height, width + height, 10):
                image_draw.line((x, height, x + slant * height, 0), BACKGROUND_COLOUR, 2)
        image_draw.rectangle((0, 0, width - 1, height - 1), outline=FOREGROUND_COLOUR)
        self.image.paste(tile, (left, top))

    def draw_half_ring(self, x: int, y: int, radius: int, slices: list[tuple[float, str]]) -> None:
        """Draw the upper half of a ring centred on (`x`, `y`), with (fraction, colour) `slices` from the left.

        It is drawn at double size and downsampled, for anti-aliasing.
        """
        size = 4 * radius
        supersampled = Image.new("RGB", (size, size // 2), BACKGROUND_COLOUR)
        image_draw, angle = ImageDraw.Draw(supersampled), 180.0
        for fraction, colour in slices:
            if fraction > 0:
                image_draw.pieslice(
                    (0, 0, size, size), angle, angle := angle + 180 * fraction, colour, BACKGROUND_COLOUR, 6
                )
        image_draw.ellipse((size * 0.22, size * 0.22, size * 0.78, size * 0.78), BACKGROUND_COLOUR)
        self.image.paste(supersampled.reduce(2), (x - radius, y - radius))

    def encode_png(self) -> bytes:
        buffer = io.BytesIO()
        self.image.save(buffer, "PNG", compress_level=2)
        return buffer.getvalue()
