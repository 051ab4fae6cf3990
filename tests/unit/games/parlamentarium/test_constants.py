from collections import Counter

import pytest
from pydantic import ValidationError

from games.core.game import Entrant
from games.parlamentarium import Action, Faction, ParlamentariumSetup, Policy
from games.parlamentarium.model.info import INFO_DECK, LEADERSHIP_CARD
from games.parlamentarium.scenario.constants import ACTION_DECK, BUDGETS, Bill
from games.parlamentarium.scenario.rulebook import RULEBOOK_SCENARIO
from games.parlamentarium.text import format_action, format_info_card
from tests.support.parlamentarium_driver import deal_game, parse_card, parse_cards


def test_action_deck_matches_rulebook():
    assert len(ACTION_DECK) == 40
    assert Counter(ACTION_DECK) == {
        "trade": 6, "lobby": 4, "reveal": 6, "steal_1": 2, "steal_2": 2, "steal_3": 2,
        "blackmail_yes": 2, "blackmail_no": 2, "share": 4, "block": 4, "get_info": 4, "reverse": 2,
    }  # fmt: skip


def test_info_deck_matches_rulebook():
    duplicated_cards = parse_cards("A-1 B-1 C-1 D-1 A+1 B+1 C+1 D+1 from_left from_right from_both to_left to_right")
    unique_cards = parse_cards("A-2 B-2 C-2 D-2 A+2 B+2 C+2 D+2 0-1 100-1 200-1 0+1 100+1 200+1")
    assert len(INFO_DECK) == 40
    assert Counter(INFO_DECK) == Counter(duplicated_cards * 2 + unique_cards)
    assert parse_card("0-1") == LEADERSHIP_CARD


def test_different_cards_have_different_labels():
    assert len({format_info_card(card, RULEBOOK_SCENARIO.bills[0]) for card in INFO_DECK}) == len(set(INFO_DECK))
    assert len({format_action(card) for card in Action}) == len(Action)
    assert RULEBOOK_SCENARIO.bills_by_key["chips"].get_policy_name(Policy.D) == "Children"


@pytest.mark.parametrize(
    ("faction", "water", "chips"),
    [
        (Faction.SOLIDARITY, [1, -1, 3, -2], [1, -2, -1, 3]),
        (Faction.ECOLOGY, [-2, 3, 1, -1], [-1, -2, 3, 1]),
        (Faction.LIBERTY, [-1, 1, -2, 3], [-2, 3, 1, -1]),
        (Faction.TRADITION, [3, -2, -1, 1], [3, 1, -1, -2]),
    ],
)
def test_faction_values_match_rulebook(faction, water, chips):
    assert RULEBOOK_SCENARIO.list_values(Bill("water", tuple(Policy), 0), faction) == water
    assert RULEBOOK_SCENARIO.list_values(Bill("chips", tuple(Policy), 0), faction) == chips


@pytest.mark.parametrize(("seat_count", "weight"), [(2, 150), (3, 100), (4, 75)])
def test_players_start_with_equal_weight_three_info_cards_and_two_actions(seat_count, weight):
    view = deal_game(seat_count).view(None)
    assert len({member.faction for member in view.members}) == seat_count
    for member in view.members:
        has_drawn = member.seat == view.first_seat
        assert (member.weight, member.face_down_count, member.action_count) == (weight, 3, 2 + has_drawn)


def test_deal_covers_every_bill_faction_and_first_seat():
    views = [deal_game(seed=str(seed)).view(None) for seed in range(100)]
    assert {view.bill.legislation for view in views} == {"water", "chips"}
    assert {view.bill.budget for view in views} == set(BUDGETS) == {0, 50, 100, 150, 200, 250}
    assert {"".join(view.bill.policies) for view in views} == {"AB", "AC", "AD", "BC", "BD", "CD"}
    assert {view.members[0].faction for view in views} == set(Faction)
    assert {view.first_seat for view in views} == {0, 1, 2, 3}


def test_selecting_legislation_changes_no_card():
    water, chips = (deal_game(legislation=legislation).state for legislation in ("water", "chips"))
    assert (water.table.bill.legislation, chips.table.bill.legislation) == ("water", "chips")
    assert (water.table.members, water.action_deck) == (chips.table.members, chips.action_deck)


def test_deal_depends_on_the_seed_alone():
    assert deal_game(pace="post").state.table == deal_game().state.table != deal_game(seed="other").state.table


@pytest.mark.parametrize("seat_count", [0, 1, 5])
def test_setup_requires_two_to_four_entrants(seat_count):
    with pytest.raises(ValidationError, match="2 to 4 players"):
        ParlamentariumSetup(entrants=(Entrant(name="Ada"),) * seat_count)
