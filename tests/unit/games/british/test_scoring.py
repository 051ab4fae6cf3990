"""Tests of scoring: the rulebook's examples, five manually computed scores, and rulings 29 to 31."""

from dataclasses import replace

import pytest

from games.british import BritishGame
from games.british.model.house import Charge
from games.british.model.sheets import FALSE, FORFEIT, Line
from games.british.moves import Act, Promise, Resign
from games.british.scenario.constants import (
    CONSERVATIVE,
    LABOUR,
    Constituency,
    Party,
    Weighting,
)
from games.british.scenario.definition import Faction
from games.british.scoring.election import Election, compute_election
from games.british.scoring.scores import compute_issue_multipliers, compute_score
from games.core.simulation import deal_among
from tests.support.british_driver import MARKET, NATIONALIZATION, parse_stands

LAB, CON, INDEPENDENT = LABOUR, CONSERVATIVE, None
NEUTRAL_HAND = (0,) * 7


def build_settled_house(party_size=6, labour_stands="NNYYNYN", conservative_stands="YYYNNNY"):
    """Return a settled House in which Labour has the first `party_size` seats and the Conservatives the rest."""
    house = deal_among(BritishGame, ["sincere"] * 2 * party_size, "scores").view(None).house
    house.caucuses[LAB].stands, house.caucuses[CON].stands = (
        parse_stands(labour_stands),
        parse_stands(conservative_stands),
    )
    return house


def build_election(house, lead, random_swing=0, defeated_parties=()):
    """Return the election for `house`, with one conference defeat for each of `defeated_parties`.

    A defeat is a roll of six on the party's first issue whose acceptance is not certain.
    """
    dice = {party: [1] * 7 for party in Party}
    for party in defeated_parties:
        dice[party][NATIONALIZATION if party is LAB else MARKET] = 6
    return compute_election(dict.fromkeys(Party, house), lead, dice, random_swing)


def build_election_with_swing(lead, swing):
    return replace(build_election(build_settled_house(), lead), exact_swing=100 * swing)


@pytest.mark.parametrize(
    ("own_stand", "other_stand", "expected_on_win", "expected_on_loss"),
    [
        ("Y", "Y", (3, 3, 2, 4), (3, 3, 2, 4)),
        ("Y", "N", (3, 3, 2, 4), (1, -1, 0, 0)),
        ("N", "Y", (-3, -3, -2, -4), (-1, 1, 0, 0)),
        ("N", "N", (-3, -3, -2, -4), (-3, -3, -2, -4)),
    ],
)
def test_issue_multipliers_match_the_rulebook(own_stand, other_stand, expected_on_win, expected_on_loss):
    house = build_settled_house(labour_stands=own_stand * 7, conservative_stands=other_stand * 7)
    weightings = Weighting.INFIGHTER, Weighting.NOT_INFIGHTER, Weighting.WEAK, Weighting.STRONG
    for lead, expected in ((21, expected_on_win), (-21, expected_on_loss)):
        members = [replace(house.members[0], weighting=weighting) for weighting in weightings]
        assert (
            tuple(compute_issue_multipliers(member, build_election(house, lead))[MARKET] for member in members)
            == expected
        )


@pytest.mark.parametrize(
    ("own_stand", "winner_stand", "expected_points"), [("Y", "Y", 9), ("Y", "N", 3), ("N", "Y", -3), ("N", "N", -9)]
)
def test_infighter_issue_points_match_the_rulebook_example(own_stand, winner_stand, expected_points):
    house = build_settled_house(labour_stands=own_stand * 7, conservative_stands=winner_stand * 7)
    member = replace(house.members[0], weighting=Weighting.INFIGHTER)
    assert (
        compute_score(
            member, (3, *NEUTRAL_HAND[1:]), build_election(house, -21), is_leader=False, die=None
        ).issue_points[0]
        == expected_points
    )


def test_labour_alone_against_the_market_gains_three_tenths():
    assert (
        build_election(build_settled_house(labour_stands="NYYYYYY", conservative_stands="YYYYYYY"), 1).exact_swing == 30
    )


def test_election_matches_the_rulebook_example():
    """Use a small Labour Party and a large Conservative Party with two active charges, as the figures imply."""
    house = build_settled_house(10)
    house.caucuses[LAB].size = 6
    house.members[0].charge, house.members[1].history = Charge.PLAYED, (LAB, INDEPENDENT, LAB)
    house.members[-1].charge, house.members[-2].charge = Charge.PLAYED, Charge.RENEWED
    election = build_election(house, 5, random_swing=20, defeated_parties=Party)
    swing_by_party = {party: sum(swing.amount for swing in election.swings if swing.party is party) for party in Party}
    assert swing_by_party == {LAB: -70, CON: 15}
    assert (election.exact_swing, election.swing, election.final_lead, election.winner) == (-65, -1, 3, LAB)
    assert replace(election, initial_lead=1).final_lead == -1


def build_score_example(example_number):
    """Return the member, election, dealt hand and die roll of example `example_number`."""
    house = build_settled_house({1: 6, 2: 6, 3: 10, 4: 8, 5: 7}[example_number])
    members = house.members
    member = members[0 if example_number in (1, 3) else -1]
    member.has_led = False

    def configure_member(history, weighting, constituency, office, favours, forfeits):
        member.history, member.weighting, member.constituency = history, weighting, constituency
        member.office, member.favours = office, favours
        member.sheet = (Line(Promise(Act(member.seat, Resign()), forfeits), (FALSE,), FORFEIT),)

    match example_number:
        case 1:
            configure_member((LAB, INDEPENDENT, LAB), Weighting.INFIGHTER, Constituency(10, 1), 30, 4, 0)
            member.has_led, members[1].charge = True, Charge.PLAYED
            return member, build_election(house, 5), (2, -2, 3, 1, 4, -2, -3), None
        case 2:
            configure_member((CON, INDEPENDENT, LAB), Weighting.NOT_INFIGHTER, Constituency(15), 15, 6, 5)
            return member, build_election(house, -1, -60), (-4, 2, 1, 3, -2, -3, 1), 6
        case 3:
            configure_member((LAB, INDEPENDENT, CON, INDEPENDENT), Weighting.STRONG, Constituency(5), 5, 1, 10)
            members[-1].charge, members[-2].charge = Charge.PLAYED, Charge.RENEWED
            return member, build_election(house, 1, 20, [LAB]), (-1, 3, 2, 4, -3, -3, -2), None
        case 4:
            configure_member(
                (CON, INDEPENDENT, LAB, INDEPENDENT, CON, INDEPENDENT, CON),
                Weighting.WEAK,
                Constituency(10, 2),
                15,
                4,
                0,
            )
            member.patronage = True
            return member, build_election(house, 1, -120, [CON]), (3, -4, -1, 0, -4, -4, 2), None
    configure_member((CON, INDEPENDENT, CON), Weighting.INFIGHTER, Constituency(5), 0, 0, 8)
    member.has_led, members[-2].charge, members[-3].history = True, Charge.RENEWED, (CON, INDEPENDENT)
    return member, build_election(house, 3, 0, [LAB]), (1, 2, 2, -1, 1, -2, -2), None


@pytest.mark.parametrize(
    ("example_number", "expected_swing", "expected_lead", "expected_components", "expected_total"),
    [
        (1, -130, 3, (12, -10, -30), -20),
        (2, 50, 1, (12, 15, 7.5), 41.5),
        (3, -60, -1, (10, -5, -5), -8),
        (4, -50, -1, (16, 10, 12.5), 46.5),
        (5, 110, 5, (7, 5, -30), -26),
    ],
)
def test_scores_match_the_manually_computed_examples(
    example_number, expected_swing, expected_lead, expected_components, expected_total
):
    member, election, hand, die = build_score_example(example_number)
    if member.history[0] is LAB:
        hand = (*hand[:5], Faction.apply_pull(hand[5], hand[4]), hand[6])
    score = compute_score(member, hand, election, is_leader=example_number == 5, die=die)
    assert (election.exact_swing, election.final_lead) == (expected_swing, expected_lead)
    assert (sum(score.issue_points), score.seat_points, score.office_points) == expected_components
    assert score.total == expected_total


def test_29_conference_defeat_reduces_swing_but_not_issue_points():
    house = build_settled_house()
    baseline, with_defeat = build_election(house, 7), build_election(house, 7, defeated_parties=[LAB])
    assert with_defeat.exact_swing == baseline.exact_swing - 90
    issue_points = [
        compute_score(house.members[0], (4,) * 7, election, is_leader=False, die=None).issue_points
        for election in (baseline, with_defeat)
    ]
    assert issue_points[0] == issue_points[1]


@pytest.mark.parametrize(
    ("exact_swing", "expected_swing"), [(49, 0), (50, 1), (-49, 0), (-50, -1), (149, 1), (250, 3), (-250, -3)]
)
def test_30_swing_is_rounded_once_with_halves_away_from_zero(exact_swing, expected_swing):
    assert Election(1, {}, (), 0, exact_swing).swing == expected_swing


@pytest.mark.parametrize(
    ("history", "is_leader", "lead", "swing", "die", "expected_seat_points", "expected_office_points"),
    [
        ((LAB,), False, 7, -1, None, 10, 30),
        ((LAB,), False, 7, -2, None, -10, -30),
        ((LAB,), False, -7, 0, None, 10, -30),
        ((LAB,), True, 7, -2, None, 10, 30),
        ((LAB,), True, 1, -2, None, -10, -30),
        ((CON,), False, -7, 2, None, -10, -30),
        ((LAB, INDEPENDENT, LAB), False, 7, 0, None, 10, 15),
        ((LAB, INDEPENDENT, LAB), False, -7, 0, None, 10, -30),
        ((LAB, INDEPENDENT, LAB), True, 7, -2, None, -10, -30),
        ((CON, INDEPENDENT, LAB), False, 7, -2, 5, 10, 15),
        ((CON, INDEPENDENT, LAB), True, 7, 0, 4, -10, -30),
        ((CON, INDEPENDENT, LAB), False, -7, 0, 6, 10, -30),
        ((LAB, INDEPENDENT), False, 7, 3, None, -10, -30),
    ],
)
def test_31_office_requires_reelection_and_a_party_win(
    history, is_leader, lead, swing, die, expected_seat_points, expected_office_points
):
    member = replace(build_settled_house().members[0], history=history, has_led=True, constituency=Constituency(10, 2))
    score = compute_score(member, NEUTRAL_HAND, build_election_with_swing(lead, swing), is_leader=is_leader, die=die)
    assert (score.seat_points, score.office_points) == (expected_seat_points, expected_office_points)


@pytest.mark.parametrize(("dealt_value", "expected_points"), [(5, 10), (15, 25)])
def test_31_patronage_raises_the_value_of_office(dealt_value, expected_points):
    member = replace(build_settled_house().members[0], office=dealt_value, has_led=False, patronage=True)
    assert (
        compute_score(member, NEUTRAL_HAND, build_election_with_swing(7, 0), is_leader=False, die=None).office_points
        == expected_points
    )
