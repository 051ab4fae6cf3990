"""The text of one card in a hand."""

from collections.abc import Iterable

from bot.ui.message_spec import join_lines
from cogs.parlamentarium import formatting
from games.parlamentarium.model.info import InfoCard, ShiftCard
from games.parlamentarium.scenario.constants import Action
from games.parlamentarium.text import format_action
from games.parlamentarium.view import View
from i18n import gettext, pgettext


def describe_action_card(view: View, card: Action, count: int, outcome: str | None = None, *, has_story: bool) -> str:
    """Describe `count` copies of `card`. `outcome` replaces its general effect."""
    text = join_lines(f"**{format_action(card)}**", outcome) if outcome else formatting.describe_action(card)
    if count > 1:
        text = gettext("{card} (you hold {count})", card=text, count=count)
    return join_lines(text, _format_story(view, card) if has_story else None)


def describe_info_card(view: View, card: InfoCard, *, has_story: bool, is_face_up: bool = False) -> str:
    """Return the name of `card` and its effect on the current bill."""
    name, effect = formatting.format_info_cards(view, card), formatting.describe_info_card(view, card)
    if isinstance(card, ShiftCard):
        # Its full name would repeat its effect.
        name = pgettext("info card", "Shift")
    if is_face_up:
        text = gettext("**{card}** (face up, so everyone sees it). {effect}", card=name, effect=effect)
    else:
        text = gettext("**{card}**. {effect}", card=name, effect=effect)
    return join_lines(text, _format_story(view, card) if has_story else None)


def summarize_info_cards(view: View, cards: Iterable[InfoCard]) -> str:
    """List `cards` on one line, and mark each that has no effect on the current bill."""
    return ", ".join(
        f"**{formatting.format_info_cards(view, card)}**"
        if isinstance(card, ShiftCard) or card.get_value(view.bill)
        else gettext("{card} (does not count)", card=formatting.format_info_cards(view, card))
        for card in cards
    )


def _format_story(view: View, card: Action | InfoCard) -> str | None:
    return f"-# {story}" if (story := formatting.describe_story(view, card)) else None
