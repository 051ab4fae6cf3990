"""Tests of the scenario constants against values transcribed from the rulebook, in its layout."""

from collections import Counter

import pytest

from games.british import BritishGame
from games.british.scenario import constants
from games.british.scenario.constants import CONSERVATIVE, LABOUR, Conflict, Disclosure
from games.british.scenario.rulebook import RULEBOOK_SCENARIO
from games.core.simulation import deal_among
from tests.support.british_driver import (
    DECOLONIZATION,
    DISARMAMENT,
    IMMIGRATION,
    ISSUES,
    MARKET,
    NATIONALIZATION,
    RENT_DECONTROL,
    WELFARE,
)


def build_deck(
    yes_counts: dict[int, int], no_counts: dict[int, int], neutral_count: int, is_against: bool = False
) -> Counter[int]:
    """Return the number of cards for each point value.

    `is_against` marks a rulebook caption that begins "Against", under which YES is against the issue.
    """
    sign = -1 if is_against else 1
    cards = {sign * points: count for points, count in yes_counts.items()}
    return +Counter(cards | {-sign * points: count for points, count in no_counts.items()} | {0: neutral_count})


EVEN_DECK = build_deck({4: 1, 3: 1, 2: 2, 1: 3}, {1: 3, 2: 2, 3: 1, 4: 1}, 2)
LABOUR_INTENSE_DECK = build_deck({4: 3, 3: 2, 2: 1, 1: 0}, {1: 2, 2: 4, 3: 2, 4: 1}, 1)
CONSERVATIVE_INTENSE_DECK = build_deck({4: 1, 3: 2, 2: 4, 1: 2}, {1: 0, 2: 1, 3: 2, 4: 3}, 1)
WEAK_MINORITY_COUNTS = {4: 2, 3: 2, 2: 3, 1: 3}, {1: 2, 2: 1, 3: 1}, 2
DECKS = [
    (LABOUR, MARKET, EVEN_DECK),
    (LABOUR, NATIONALIZATION, EVEN_DECK),
    (LABOUR, DISARMAMENT, LABOUR_INTENSE_DECK),
    (LABOUR, IMMIGRATION, LABOUR_INTENSE_DECK),
    (LABOUR, RENT_DECONTROL, build_deck(*WEAK_MINORITY_COUNTS, is_against=True)),
    (LABOUR, DECOLONIZATION, build_deck(*WEAK_MINORITY_COUNTS)),
    (LABOUR, WELFARE, build_deck({4: 3, 3: 4, 2: 5, 1: 3}, {}, 1)),
    (CONSERVATIVE, DECOLONIZATION, EVEN_DECK),
    (CONSERVATIVE, WELFARE, EVEN_DECK),
    (CONSERVATIVE, MARKET, CONSERVATIVE_INTENSE_DECK),
    (CONSERVATIVE, IMMIGRATION, CONSERVATIVE_INTENSE_DECK),
    (CONSERVATIVE, DISARMAMENT, build_deck(*WEAK_MINORITY_COUNTS, is_against=True)),
    (CONSERVATIVE, RENT_DECONTROL, build_deck(*WEAK_MINORITY_COUNTS)),
    (CONSERVATIVE, NATIONALIZATION, build_deck({4: 6, 3: 6, 2: 4}, {}, 0, is_against=True)),
]
# Labour Yes, Labour No, Conservative Yes, Conservative No: sixths with 0, 1 and 2 Disunity cards.
CONFERENCE_SIXTHS = """
    543 654 543 543
    432 654 654 321
    654 321 543 654
    654 432 321 654
    543 432 432 654
    543 321 321 654
    321 654 654 432
"""


def deal_sitting(party_size: int, seed: int = 0):
    return deal_among(BritishGame, ["sincere"] * 2 * party_size, str(seed)).state.sittings[0]


@pytest.mark.parametrize(("party", "issue", "cards"), DECKS)
def test_issue_decks_match_the_rulebook(party, issue, cards):
    assert cards.total() == 16
    assert Counter(RULEBOOK_SCENARIO.issues[issue][party].cards) == cards


def test_conference_odds_match_the_rulebook():
    columns = [(LABOUR, True), (LABOUR, False), (CONSERVATIVE, True), (CONSERVATIVE, False)]
    assert [
        "".join(
            str(RULEBOOK_SCENARIO.compute_conference_sixths(party, 6, issue, stand, disunity_count))
            for disunity_count in range(3)
        )
        for issue in ISSUES
        for party, stand in columns
    ] == CONFERENCE_SIXTHS.split()


@pytest.mark.parametrize(
    ("sizes", "expected_penalties"), [((6, 7), "0122222"), ((8, 9), "0012222"), ((10, 11, 12), "0011222")]
)
def test_a_larger_party_needs_more_disunity(sizes, expected_penalties):
    for size in sizes:
        sixths = [RULEBOOK_SCENARIO.compute_conference_sixths(LABOUR, size, WELFARE, True, count) for count in range(7)]
        assert sixths == [6 - int(count) for count in expected_penalties]


def test_popular_stands_and_swings_match_the_rulebook():
    expected = [(False, 30), (True, 80), (True, 90), (False, 60), (False, 70), (False, 80)]
    actual = [(issue.popular, issue.swing) for issue in RULEBOOK_SCENARIO.issues]
    assert [actual[issue] for issue in ISSUES if issue != DECOLONIZATION] == expected
    assert actual[DECOLONIZATION][1] == 0


@pytest.mark.parametrize(
    ("conflict", "labour_swings", "conservative_swings"),
    [
        (Conflict.WEAK_LEADERSHIP, (-40, -20), (-60, -30)),
        (Conflict.WITHDRAWN, (-20, -10), (-30, -15)),
        (Conflict.LEFT, (-100, -50), (-100, -50)),
        (Conflict.READMITTED, (-50, -25), (-50, -25)),
        (Conflict.ADMITTED, (50, 25), (50, 25)),
        (Conflict.DEFEAT, (-90, -90), (-60, -60)),
    ],
)
def test_conflict_swings_match_the_rulebook(conflict, labour_swings, conservative_swings):
    for party, (small_party_swing, large_party_swing) in ((LABOUR, labour_swings), (CONSERVATIVE, conservative_swings)):
        assert [constants.compute_conflict_swing(conflict, party, size) for size in range(6, 13)] == [
            small_party_swing
        ] * 4 + [large_party_swing] * 3


def test_initial_leads_and_random_swings_match_the_rulebook():
    assert Counter(constants.INITIAL_LEADS) == {7: 1, 5: 1, 3: 2, 1: 2, -1: 2, -3: 2, -5: 1, -7: 1}
    assert sorted(constants.RANDOM_SWINGS, reverse=True) == [
        200,
        180,
        160,
        140,
        120,
        100,
        100,
        80,
        60,
        40,
        20,
        0,
    ]


@pytest.mark.parametrize(
    ("disarmament", "dealt_points", "expected_points"),
    [(4, 0, 3), (3, 0, 2), (2, 0, 1), (1, 0, 0), (0, 2, 2), (-1, 0, 0), (-2, 0, -1), (-3, 0, -2), (-4, 0, -3),
     (4, 3, 4), (-4, -2, -4), (4, -1, 2)],
)  # fmt: skip
def test_disarmament_points_adjust_nationalization_points(disarmament, dealt_points, expected_points):
    assert RULEBOOK_SCENARIO.faction.apply_pull(dealt_points, disarmament) == expected_points


@pytest.mark.parametrize("size", range(6, 13))
def test_the_office_deck_grows_with_the_party(size):
    expected_values = [0, 0, 5, 5, 15, 30] + [{"a": 0, "b": 5, "c": 15}[kind] for kind in "acbacb"[: size - 6]]
    house = deal_sitting(size).house
    for party, caucus in house.caucuses.items():
        assert sorted(member.office for member in house.list_members(party)) == sorted(expected_values)
        assert house.members[caucus.leader].office == 30


def test_a_party_of_twelve_is_dealt_the_whole_of_each_deck_of_twelve():
    members = deal_sitting(12).house.list_members(LABOUR)
    constituencies = Counter((member.constituency.value, member.constituency.falls_to) for member in members)
    assert constituencies == {(5, None): 4, (15, None): 4, (10, 1): 1, (10, 2): 1, (10, 3): 1, (10, 4): 1}
    assert sorted(Counter(member.weighting for member in members).values()) == [3, 3, 3, 3]
    disclosures = Counter(member.disclosure for member in members)
    assert disclosures == {Disclosure.OPEN_BOOK: 1, Disclosure.STANDARD: 10, Disclosure.NEW_MEMBER: 1}
    assert {member.favours for member in members} == {4}


def test_hands_come_from_the_partys_own_decks_and_only_labour_has_factions():
    mismatches = set()
    for seed in range(10):
        sitting = deal_sitting(12, seed)
        for party, issue, cards in DECKS:
            if Counter(sitting.hands[member.seat][issue] for member in sitting.house.list_members(party)) - cards:
                mismatches.add((party, issue))
    assert mismatches == {(LABOUR, NATIONALIZATION)}
