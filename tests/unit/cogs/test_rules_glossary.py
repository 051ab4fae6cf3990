"""The glossaries cover what the screens name, and their figures are those of the rules."""

from typing import get_args

import pytest

from cogs.british.flows.menus import MENU_ENTRIES
from cogs.shared.rules.markdown import convert_to_discord_markdown
from cogs.shared.rules.pages import PageType, load_passages, load_passages_by_key, load_topics
from cogs.shared.rules.search import get_index
from games.british import moves as british_moves
from games.british.scenario import constants as british
from games.british.scenario.constants import CONSERVATIVE, LABOUR, Conflict, Disclosure, Weighting
from games.british.scenario.rulebook import RULEBOOK_SCENARIO as BRITISH_SCENARIO
from games.parlamentarium.model import moves as parlamentarium_moves
from games.parlamentarium.model.info import INFO_DECK, BudgetCard, PolicyCard, ShiftCard
from games.parlamentarium.scenario import constants as parlamentarium
from games.parlamentarium.scenario.rulebook import RULEBOOK_SCENARIO as PARLAMENTARIUM_SCENARIO
from games.parlamentarium.text import format_action, format_info_card

MAX_ENTRY_LENGTH, MAX_PASSAGE_LENGTH = 500, 1400
TITLES_BY_MOVE_KIND = {
    "british": {
        "vote": "Ballot",
        "advance_votes": "Advance votes",
        "ready": "Ready to settle",
        "favours": "Favours",
        "disunity": "Party Disunity",
        "weak_leadership": "Weak Leadership",
        "withdraw_charge": "Charge Withdrawn",
        "patronage": "Patronage",
        "move_expulsion": "Move an expulsion",
        "move_order": "Order of business",
        "resign": "Resign",
        "apply": "Apply to a party",
        "withdraw_application": "Apply to a party",
        "admit": "Decide an application",
        "turn_away": "Decide an application",
        "expel": "Expel a member",
        "draft": "Draft",
        "publish": "Publish",
        "promise": "Promise",
        "offer": "Offer",
        "answer_offer": "Offer",
        "withdraw_offer": "Offer",
        "mute_offers": "Offers from computer members",
        "withhold": "Withhold",
    },
    "parlamentarium": {
        "play": "Turn",
        "discard": "Discard",
        "react": "Reaction window",
        "pass": "Let it pass",
        "give": "Trade",
        "vote": "The vote",
    },
}
TITLES_BY_MENU_ROUTE = {
    "disunity": "Party Disunity",
    "weak": "Weak Leadership",
    "withdraw": "Charge Withdrawn",
    "patronage": "Patronage",
    "motion": "Move an expulsion",
    "expel": "Expel a member",
    "order": "Order of business",
    "programme": "Draft",
    "applications": "Decide an application",
    "offers": "Offer",
    "resign": "Resign",
    "apply": "Apply to a party",
    "unapply": "Apply to a party",
    "ready": "Ready to settle",
    "mute": "Offers from computer members",
    "unmute": "Offers from computer members",
    "bluff": "Bluff",
    "withhold": "Withhold",
}
TITLES_BY_BRITISH_CARD = {
    Weighting.INFIGHTER: "Party infighter",
    Weighting.NOT_INFIGHTER: "Not an infighter",
    Weighting.WEAK: "Weak on policy",
    Weighting.STRONG: "Strong on policy",
    Disclosure.OPEN_BOOK: "Open Book",
    Disclosure.STANDARD: "Ticks",
    Disclosure.NEW_MEMBER: "New Member",
    Conflict.WEAK_LEADERSHIP: "Weak Leadership",
    Conflict.WITHDRAWN: "Charge Withdrawn",
    Conflict.LEFT: "Pool",
    Conflict.READMITTED: "Pool",
    Conflict.ADMITTED: "Pool",
    Conflict.DEFEAT: "Conference",
}


def list_entries():
    return [passage for passage in load_passages() if passage.page_type is PageType.GLOSSARY]


def get_entry_text(game_kind, title):
    [entry] = (entry for entry in list_entries() if (entry.game_kind, entry.title) == (game_kind, title))
    return entry.text


def find_best_passage(query, game_kind):
    return get_index().search_passages(query, game_kind)[0]


def format_swing(hundredths):
    return f"{abs(hundredths) / 100:g}%"


def test_markdown_tables_and_links_convert_to_discord_markdown():
    page = "See [the rulings](x.md) and\nmore.\n\n| Card | Use | Cost |\n|---|---|---|\n| A | b | c |\n"
    assert convert_to_discord_markdown(page) == "See the rulings and more.\n\n- **A**: Use: b; Cost: c"


def test_each_passage_has_unique_key():
    assert set(load_passages_by_key().values()) == {*load_topics(), *load_passages()}


def test_each_passage_is_short_and_has_no_page_markup():
    for passage in load_passages():
        max_length = MAX_ENTRY_LENGTH if passage.page_type is PageType.GLOSSARY else MAX_PASSAGE_LENGTH
        assert 0 < len(passage.text) <= max_length, passage.label
        assert len(passage.label) <= 100
        assert not any(markup in passage.text for markup in ("*Also:", "##", "](", "|")), passage.label


def test_excerpts_contain_all_text_of_rulings():
    for topic in load_topics():
        if topic.page_type is PageType.RULINGS:
            excerpts = [
                passage.text
                for passage in load_passages()
                if passage.game_kind == topic.game_kind and passage.title == topic.title
            ]
            assert "\n\n".join(excerpts) == topic.text


def test_each_entry_is_first_result_for_its_title():
    assert [entry.label for entry in list_entries() if find_best_passage(entry.title, entry.game_kind) != entry] == []


@pytest.mark.parametrize(
    ("game_kind", "move_union"), [("british", british_moves.Move), ("parlamentarium", parlamentarium_moves.Move)]
)
def test_each_move_kind_has_entry(game_kind, move_union):
    for move_class in get_args(get_args(move_union)[0]):
        move_kind = move_class.__dataclass_fields__["kind"].default
        assert get_entry_text(game_kind, TITLES_BY_MOVE_KIND[game_kind][move_kind])


@pytest.mark.parametrize("menu_entry", MENU_ENTRIES, ids=lambda menu_entry: menu_entry.route)
def test_each_menu_label_finds_its_entry(menu_entry):
    assert find_best_passage(str(menu_entry.label), "british").title == TITLES_BY_MENU_ROUTE[menu_entry.route]


@pytest.mark.parametrize("card", parlamentarium.Action)
def test_each_action_card_name_finds_its_entry(card):
    passage = find_best_passage(format_action(card), "parlamentarium")
    assert passage.page_type is PageType.GLOSSARY
    assert format_action(card).startswith(passage.title)


@pytest.mark.parametrize("bill", PARLAMENTARIUM_SCENARIO.bills, ids=lambda bill: bill.key)
def test_each_info_card_name_finds_its_entry_or_its_bill(bill):
    expected_titles = {PolicyCard: bill.name, BudgetCard: "Budget card", ShiftCard: "Shift card"}
    for card in INFO_DECK:
        card_name = format_info_card(card, bill)
        results = get_index().search_passages(card_name, "parlamentarium")
        assert expected_titles[type(card)] in [passage.title for passage in results[:3]], card_name


@pytest.mark.parametrize("faction", parlamentarium.Faction)
def test_each_faction_name_finds_faction_entry(faction):
    assert find_best_passage(faction.value, "parlamentarium").title == "Faction"


@pytest.mark.parametrize("card", Disclosure)
def test_each_disclosure_card_has_entry(card):
    assert get_entry_text("british", TITLES_BY_BRITISH_CARD[card])


@pytest.mark.parametrize("card", Weighting)
def test_weighting_entries_state_multipliers_of_rules(card):
    own_weight, winner_weight = british.WEIGHTING_MULTIPLIERS[card]
    title = TITLES_BY_BRITISH_CARD[card]
    assert f"×{own_weight} on your own party's stand, and ×{winner_weight} on" in get_entry_text("british", title)
    assert f"**{title}**: ×{own_weight} own party, ×{winner_weight} winner" in get_entry_text("british", "Weighting")


@pytest.mark.parametrize("conflict", Conflict)
def test_conflict_entry_states_swings_of_rules(conflict):
    text = get_entry_text("british", TITLES_BY_BRITISH_CARD[conflict])
    labour_index = text.index(format_swing(british.CONFLICT_SWINGS[conflict][LABOUR]))
    assert format_swing(british.CONFLICT_SWINGS[conflict][CONSERVATIVE]) in text[labour_index:]


@pytest.mark.parametrize("issue", BRITISH_SCENARIO.issues, ids=lambda issue: issue.name)
def test_issue_entry_states_swing_of_rules(issue):
    stand = "for" if issue.popular else "against"
    expected = f"alone is {stand} gains {format_swing(issue.swing)}" if issue.swing else "Voters do not care"
    assert expected in get_entry_text("british", issue.name)


@pytest.mark.parametrize(
    ("game_kind", "title", "expected"),
    [
        ("british", "Favours", f"start with {british.FAVOURS_PER_MEMBER},"),
        ("british", "Favours", f"worth {british.FAVOUR_VALUE} points"),
        ("british", "Credit sheet", f"{british.MAX_SHEET_LINES} promises, and {british.SHEET_CREDIT} points"),
        ("british", "Office", f"worth {british.LEADER_OFFICE_VALUE} to anyone who has led"),
        *(("british", "Patronage", f"from {old} to {new}") for old, new in british.PATRONAGE_OFFICE_VALUES.items()),
        ("british", "The cut of the pack", f"up to {format_swing(max(british.RANDOM_SWINGS))}"),
        ("parlamentarium", "Blackmail", f"costs them {parlamentarium.BLACKMAIL_PENALTY} points"),
        ("parlamentarium", "Budget", ", ".join(map(str, parlamentarium.BUDGETS[:-1]))),
    ],
)
def test_entry_states_constant_of_rules(game_kind, title, expected):
    assert expected in get_entry_text(game_kind, title)
