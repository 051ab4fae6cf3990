"""The parts of a score's working that every game shares."""

from collections.abc import Iterable
from dataclasses import dataclass

from bot.ui.message_spec import ButtonSpec, Route, join_lines
from bot.ui.routes import SharedRoute
from i18n import gettext
from i18n.formatting import format_signed


@dataclass(frozen=True, slots=True)
class ScoreTerm:
    """Hold one summand of a score: its `points`, and the `reason` for them as Markdown."""

    points: float
    reason: str


def format_terms(terms: Iterable[ScoreTerm]) -> str:
    """Return a line for each of `terms`, which starts with its points."""
    return join_lines(f"**{format_signed(term.points)}** · {term.reason}" for term in terms)


def format_total(total: float) -> str:
    return gettext("**Total: {total}**", total=format_signed(total))


def format_own_score_title(total: float) -> str:
    return gettext("Your score: {total}", total=format_signed(total))


def build_score_button() -> ButtonSpec:
    """Return the button that shows the user the working of their score, in a game that is over."""
    return ButtonSpec(gettext("My score"), Route(SharedRoute.HAND), "primary")
