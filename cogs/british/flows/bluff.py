"""The flow that builds a false hand, so that a screenshot of a hand proves nothing."""

from collections.abc import Sequence
from dataclasses import replace

from bot.interactions.context import BLUFF_DURATION_SECONDS
from bot.models.session_state import Stage
from bot.plugin.presenter import BluffRequest
from bot.ui.forms import MAX_FORM_FIELDS, ChoiceField
from bot.ui.options import Option
from bot.ui.wizard import Wizard
from cogs.british.formatting import descriptions
from cogs.british.formatting.descriptions import BritishContext, to_sentence_case
from games.british.model.house import Member
from games.british.scenario.constants import Issue
from games.british.scenario.definition import BritishScenario
from games.british.view import View
from games.core.game import UserError
from i18n import gettext
from i18n.formatting import format_duration, format_list, format_signed

_VALUE_KEY_OFFSET, _KEEP_REST_KEY = 4, 255


def list_possible_values(
    member: Member, issue: Issue, earlier_values: list[int], scenario: BritishScenario
) -> list[int]:
    """Return the values that `member` could hold on `issue`, highest first.

    They agree with the deck, the faction rule, `member.ticks` and the `earlier_values` of the preceding issues.
    """
    party = member.history[0]
    assert party

    def is_consistent(index: Issue, value: int) -> bool:
        if index != issue and index < len(earlier_values):
            return value == earlier_values[index]
        return not member.ticks or member.ticks[index] == (value > 0)

    faction = scenario.get_faction(party)
    if faction and issue in (faction.leading_issue, faction.following_issue):
        leading, following = faction.leading_issue, faction.following_issue
        pairs = [
            {leading: leading_card, following: faction.apply_pull(following_card, leading_card)}
            for leading_card in set(scenario.issues[leading][party].cards)
            for following_card in set(scenario.issues[following][party].cards)
        ]
        values = {pair[issue] for pair in pairs if all(is_consistent(*item) for item in pair.items())}
    else:
        values = {card for card in scenario.issues[issue][party].cards if is_consistent(issue, card)}
    return sorted(values, reverse=True)


def ask_bluff(wizard: Wizard, context: BritishContext) -> BluffRequest:
    """Ask for the value to show on each issue, from those that the public data allows."""
    scenario = context.view.scenario
    if context.stage in (Stage.OVER, Stage.ABANDONED):
        raise UserError(gettext("That game is over, so there is nothing to bluff about."))
    if context.seat is None:
        raise UserError(gettext("Only a player has a hand to bluff with."))
    view, wizard.title = context.view, gettext("Bluff")
    if view.me.open_book:
        raise UserError(
            gettext("You are an Open Book: everyone can see your cards, so there is nothing to bluff with.")
        )
    wizard.convert_answers(lambda answers: _expand_keep_rest_key(answers, view.hand))
    cards: list[int] = []
    pages = _split_issues(scenario.issue_indexes)
    for page_number, page in enumerate(pages, 1):
        title = gettext("False cards, part {number} of {count}", number=page_number, count=len(pages))
        fields = [_build_card_field(view, issue, cards) for issue in page]
        text = _describe_bluff() if len(page) < MAX_FORM_FIELDS else ""
        if not text:
            fields[0] = replace(fields[0], description=_describe_bluff_briefly())
        skip_option = Option(_KEEP_REST_KEY, gettext("Leave the rest alone"), None)
        cards += wizard.ask_form(
            title if len(pages) > 1 else gettext("False cards"), fields, text, skip_option=skip_option
        )
        _check_faction_rule(view, cards)
    return BluffRequest(cards)


def _split_issues(issues: Sequence[Issue]) -> list[Sequence[Issue]]:
    """Return the issues of each form. The first form has a free component for its text unless that needs a third."""
    if len(issues) <= MAX_FORM_FIELDS:
        return [issues]
    first_count = max(MAX_FORM_FIELDS - 1, len(issues) - MAX_FORM_FIELDS)
    return [issues[:first_count], issues[first_count:]]


def _expand_keep_rest_key(answers: list[int], hand: Sequence[int]) -> list[int]:
    """Replace a final `_KEEP_REST_KEY` in `answers` with the keys of the remaining cards of `hand`."""
    if answers[-1:] != [_KEEP_REST_KEY]:
        return answers
    return [*answers[:-1], *(value + _VALUE_KEY_OFFSET for value in hand[len(answers) - 1 :])]


def _build_card_field(view: View, issue: Issue, earlier_values: list[int]) -> ChoiceField:
    """Return the field for `issue`, whose default is the possible value that is nearest to the card in the hand."""
    scenario = view.scenario
    values = list_possible_values(view.me, issue, earlier_values, scenario)
    options = [
        Option(value + _VALUE_KEY_OFFSET, to_sentence_case(descriptions.describe_attitude(value)), value)
        for value in values
    ]
    default_value = min(values, key=lambda value: abs(value - view.hand[issue]))
    return ChoiceField(scenario.issue_names[issue], options, default_value + _VALUE_KEY_OFFSET)


def _check_faction_rule(view: View, cards: list[int]) -> None:
    """Raise `UserError` if `cards` has a pair of values that the faction rule cannot produce."""
    scenario = view.scenario
    for issue, value in enumerate(cards):
        if value not in (values := list_possible_values(view.me, issue, cards[:issue], scenario)):
            assert scenario.faction
            linked_issue = min(scenario.faction.leading_issue, scenario.faction.following_issue)
            raise UserError(
                gettext(
                    "Nobody would believe that hand: in your party, the cards on {linked_issue} and {issue} are"
                    " linked. With {linked_value} on {linked_issue}, you can show {values} on {issue}.",
                    linked_issue=scenario.issue_names[linked_issue],
                    issue=scenario.issue_names[issue],
                    linked_value=format_signed(cards[linked_issue]),
                    values=format_list(map(format_signed, values), "or"),
                )
            )


def _describe_bluff() -> str:
    return gettext(
        "For {duration} your hand, DM, forecast and prices use the cards that you pick here, so you can show"
        " someone a false screenshot. Your real cards still score. Only believable values are listed."
        " After the game, everyone is told who bluffed.",
        duration=format_duration(BLUFF_DURATION_SECONDS),
    )


def _describe_bluff_briefly() -> str:
    """Return a text that fits a field's description, for a form that has no free component."""
    return gettext(
        "Your hand shows these false cards for {duration}. Your real cards still score.",
        duration=format_duration(BLUFF_DURATION_SECONDS),
    )
