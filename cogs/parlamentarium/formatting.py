"""Parlamentarium's cards, bills and prompts as Markdown. A scenario's text is escaped here."""

from collections.abc import Callable, Iterable

from bot.plugin.render_context import RenderContext
from bot.ui.message_spec import join_lines
from bot.ui.text import escape_markdown, sanitize_text
from games.parlamentarium.model.info import LEADERSHIP_CARD, InfoCard, PolicyCard, Shift, ShiftCard
from games.parlamentarium.scenario.constants import MUTUAL_ACTIONS, WEIGHT_PER_PERCENT, Action, Bill, Faction
from games.parlamentarium.scenario.definition import BillDefinition, ParlamentariumScenario
from games.parlamentarium.text import format_action, format_info_card
from games.parlamentarium.view import View
from i18n import gettext, lazy_gettext, pgettext
from i18n.formatting import format_list, format_signed

ParlamentariumContext = RenderContext[View]

EMBED_COLOUR = 0x3F5FC4
FACTION_COLOURS = {
    Faction.SOLIDARITY: "#c8402f",
    Faction.ECOLOGY: "#1b8a5a",
    Faction.LIBERTY: "#b8860b",
    Faction.TRADITION: "#2b5fae",
}
READING_TITLES = {
    1: lazy_gettext("First reading"),
    2: lazy_gettext("Second reading"),
    3: lazy_gettext("Third reading"),
}

_ACTION_EFFECTS = {
    Action.TRADE: lazy_gettext("swap an info card with someone, each choosing in secret"),
    Action.LOBBY: lazy_gettext("take a random info card from someone"),
    Action.REVEAL: lazy_gettext("turn one of someone's info cards face up, so that it cannot be traded or taken"),
    Action.STEAL_1: lazy_gettext("take 5% of the vote from someone"),
    Action.STEAL_2: lazy_gettext("take 3% of the vote from each of two rivals, or 6% from your only rival"),
    Action.STEAL_3: lazy_gettext(
        "two rivals each lose 3%, and you and the third rival each gain 3%. With no third rival, you take it all"
    ),
    Action.BLACKMAIL_YES: lazy_gettext("someone loses 2 points unless they vote Yes"),
    Action.BLACKMAIL_NO: lazy_gettext("someone loses 2 points unless they vote No"),
    Action.SHARE: lazy_gettext("you and someone each see two of the other's info cards"),
    Action.GET_INFO: lazy_gettext("draw an info card"),
    Action.BLOCK: lazy_gettext("cancel a card just played, in anyone's turn"),
    Action.REVERSE: lazy_gettext("turn a card just played on its player, in anyone's turn"),
}
_SHIFT_EFFECTS = {
    Shift.FROM_LEFT: lazy_gettext("At the next vote, you take 5% from the next player."),
    Shift.FROM_RIGHT: lazy_gettext("At the next vote, you take 5% from the previous player."),
    Shift.FROM_BOTH: lazy_gettext("At the next vote, you take 5% from each neighbour."),
    Shift.TO_LEFT: lazy_gettext("At the next vote, you lose 5% to the next player."),
    Shift.TO_RIGHT: lazy_gettext("At the next vote, you lose 5% to the previous player."),
}


def format_weight(weight: int) -> str:
    """Format `weight`, which is in thirds of a point, as a percentage."""
    points, thirds = divmod(weight, WEIGHT_PER_PERCENT)
    number = f"{points if points or not thirds else ''}{('', '⅓', '⅔')[thirds]}"
    return gettext("{number}%", number=number)


def format_vote(is_yes: bool) -> str:
    return pgettext("vote on a bill", "Yes") if is_yes else pgettext("vote on a bill", "No")


def format_faction(scenario: ParlamentariumScenario, faction: Faction) -> str:
    return escape_markdown(scenario.get_faction_name(faction))


def list_policy_names(scenario: ParlamentariumScenario, bill: Bill) -> list[str]:
    """Return the name of each policy on `bill`, as plain text."""
    return list(map(scenario.get_definition(bill).get_policy_name, bill.policies))


def format_policy_values(scenario: ParlamentariumScenario, bill: Bill, values: Iterable[int]) -> str:
    """List each policy on `bill` with the corresponding item of `values`."""
    pairs = zip(list_policy_names(scenario, bill), values, strict=True)
    return ", ".join(f"{escape_markdown(name)} {format_signed(value)}" for name, value in pairs)


def format_bill_contents(scenario: ParlamentariumScenario, bill: Bill) -> str:
    """Return a noun phrase for the policies and budget of `bill`."""
    policies = format_list(f"**{escape_markdown(name)}**" for name in list_policy_names(scenario, bill))
    return gettext("{policies}, with a budget of **€{budget}m**", policies=policies, budget=bill.budget)


def format_info_cards(view: View, *cards: InfoCard) -> str:
    """List `cards`, with the policy names of the game in `view`."""
    return ", ".join(escape_markdown(format_info_card(card, view.bill_definition)) for card in cards)


def describe_info_card(view: View, card: InfoCard) -> str:
    """Return the effect of `card` on the bill in `view`, without its story."""
    if isinstance(card, ShiftCard):
        return str(_SHIFT_EFFECTS[card.shift])
    status = describe_card_status(view.scenario, view.bill, card)
    return f"{status} {gettext('Nobody can trade or take it.')}" if card == LEADERSHIP_CARD else status


def describe_card_status(scenario: ParlamentariumScenario, bill: Bill, card: InfoCard) -> str:
    """Return whether `card` counts for `bill`, and why."""
    if isinstance(card, ShiftCard):
        return gettext("It moves votes, and scores nothing.")
    if isinstance(card, PolicyCard):
        policy = escape_markdown(scenario.get_definition(bill).get_policy_name(card.policy))
        if card.get_value(bill):
            return gettext("It counts: {policy} is on the bill.", policy=policy)
        return gettext("It does not count: {policy} is not on the bill.", policy=policy)
    if card.get_value(bill):
        return gettext("It counts: the budget is €{budget}m.", budget=bill.budget)
    return gettext("It does not count: the budget is only €{budget}m.", budget=bill.budget)


def describe_story(view: View, card: Action | InfoCard) -> str:
    """Return the story of `card` in italics, or "" if the scenario in `view` has none."""
    return _format_italic(_get_story(view.bill_definition, card))


def describe_bill(view: View) -> str:
    """Return the description of the bill in `view`, then a line for each policy on it."""
    return join_lines(describe_subject(view) or None, list_policy_proposals(view.scenario, view.bill))


def describe_subject(view: View) -> str:
    """Return the description of the legislation in `view` in italics, or "" if it has none."""
    return _format_italic(view.bill_definition.description)


def list_policy_proposals(scenario: ParlamentariumScenario, bill: Bill) -> list[str]:
    """Return a line for each policy on `bill`, with its description if it has one."""
    definition = scenario.get_definition(bill)
    lines = []
    for policy in bill.policies:
        name = f"**{escape_markdown(definition.get_policy_name(policy))}**"
        proposal = escape_markdown(sanitize_text(definition.policy_descriptions.get(policy, "")))
        lines.append(gettext("{policy}: {proposal}", policy=name, proposal=proposal) if proposal else name)
    return lines


def describe_action(card: Action) -> str:
    """Return the name and effect of `card`."""
    return gettext("**{card}**: {effect}", card=format_action(card), effect=_ACTION_EFFECTS[card])


def format_play(card: Action, targets: Iterable[int], format_seat: Callable[[int], str]) -> str:
    """Return a noun phrase for `card` and its `targets`, as the object of "plays"."""
    if not (names := list(map(format_seat, targets))):
        return f"**{format_action(card)}**"
    if card in MUTUAL_ACTIONS:
        return gettext("**{card}** with {names}", card=format_action(card), names=format_list(names))
    return gettext("**{card}** on {names}", card=format_action(card), names=format_list(names))


def _get_story(definition: BillDefinition, card: Action | InfoCard) -> str:
    if isinstance(card, Action):
        return definition.action_stories.get(card, "")
    if isinstance(card, PolicyCard):
        return definition.get_policy_story(card.policy, card.value)
    if isinstance(card, ShiftCard):
        return definition.shift_stories.get_story(card.shift) if definition.shift_stories else ""
    return definition.budget_stories.get_story(card.budget_over, card.value) if definition.budget_stories else ""


def _format_italic(text: str) -> str:
    line = escape_markdown(sanitize_text(text))
    return f"*{line}*" if line else ""
