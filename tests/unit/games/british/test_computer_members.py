"""Computer players' votes, programmes, threats, expulsions and resignations."""

from itertools import product

import pytest

from games.british import BritishGame, BritishSetup, Mode, Party, moves
from games.british.analysis.forecast import compute_forecast
from games.british.computer import choose_initiative, choose_response
from games.british.computer.promise_model import PromiseModel
from games.british.model import events
from games.british.model.sheets import KEPT
from games.british.moves import Question, Stand, Topic, VoteOn
from games.british.scenario.constants import CONSERVATIVE, LABOUR
from games.core.game import Entrant
from games.core.pace import Pace
from games.core.rng import SeededRandom
from games.core.simulation import deal_among, simulate_game
from tests.support.british_driver import (
    AYE,
    BALLOT_SECONDS,
    CLOSING_SECONDS,
    DECOLONIZATION,
    ISSUES,
    NO,
    SEAT_NAMES,
    WINDOW_SECONDS,
    BritishDriver,
    parse_stands,
)
from tests.support.computer_driver import ComputerDriver

pytestmark = pytest.mark.slow

POPULAR_PROGRAMME, UNPOPULAR_PROGRAMME = "NYYYNNN", "YNNNYYY"


def test_score_estimate_approximates_exact_forecast():
    for initial_lead in (-5, -1, 3):
        driver = BritishDriver(initial_lead=initial_lead)
        driver.ben.resign_from_party()
        driver.ben.join_party(CONSERVATIVE)
        driver.settle_parties()
        for seat in driver.seats:
            model = PromiseModel(seat.view)
            estimate = model.baseline.own_utility.compute_expected_score(model.estimate) + 2 * seat.member.favours
            assert estimate == pytest.approx(compute_forecast(seat.view).expected_score, abs=2.5)


@pytest.mark.parametrize(("name", "expected_choice"), [("ada", NO), ("fay", AYE)])
def test_minister_votes_against_weak_attitude_but_backbencher_does_not(name, expected_choice):
    driver = ComputerDriver([name])
    seat = getattr(driver, name)
    driver.set_open_hand(seat, 0, 0, 0, 0, 0, 0, 1)
    driver.labour.order = tuple(reversed(ISSUES))
    driver.mark_party_ready(LABOUR)
    assert driver.get_response(seat).choice is expected_choice


def test_programme_is_within_one_point_of_exact_optimum():
    driver = BritishDriver(["gus"], initial_lead=1)
    driver.settle_labour()
    driver.mark_party_ready(CONSERVATIVE)
    view = driver.gus.view

    def compute_score(programme):
        return compute_forecast(view, {(CONSERVATIVE, issue): programme[issue] for issue in ISSUES}).expected_score

    best_score = max(map(compute_score, product((False, True), repeat=7)))
    assert compute_score(choose_response(view, SeededRandom("", "")).stands) > best_score - 1


def test_second_half_estimate_includes_first_half_score():
    driver = BritishDriver(mode=Mode.SUCCESSION, initial_lead=3)
    driver.settle_labour()
    driver.advance_time(CLOSING_SECONDS)
    driver.settle_conservatives()
    model = PromiseModel(driver.ada.view)
    estimate = model.baseline.own_utility.compute_expected_score(model.estimate) + 2 * 8
    assert estimate == pytest.approx(compute_forecast(driver.ada.view).expected_score, abs=2.5)


def test_leader_waits_only_during_labour_divisions():
    driver = ComputerDriver(["gus"])
    driver.mark_party_ready(CONSERVATIVE)
    assert isinstance(driver.get_response(driver.gus), moves.Draft)
    driver.mark_party_ready(LABOUR)
    assert driver.get_response(driver.gus) is None
    driver.settle_labour()
    assert [move.kind for move in driver.play_responses()] == ["draft", "publish"]


def test_leader_drafts_before_settlement_timeout():
    driver = ComputerDriver(["gus"])
    driver.close_bargaining()
    driver.play_responses()
    driver.advance_time(BALLOT_SECONDS)
    assert driver.conservatives.stands == parse_stands("NYYNNNN")


@pytest.mark.parametrize(
    ("pledge", "stake", "expected_stand"),
    [
        (moves.PlayWeakLeadership(), 20, True),
        (moves.PlayWeakLeadership(), 1, False),
        (moves.MoveExpulsion(6), 20, False),
        (VoteOn(Question(Topic.EXPULSION, 6), AYE), 20, False),
    ],
)
def test_leader_changes_stand_only_for_credible_and_costly_threat(pledge, stake, expected_stand):
    driver = ComputerDriver(["gus"])
    driver.set_issue_points(driver.gus, DECOLONIZATION, -1)
    driver.hal.make_promise(pledge, Stand(CONSERVATIVE, DECOLONIZATION, False), stake=stake)
    driver.mark_party_ready(CONSERVATIVE)
    assert driver.get_response(driver.gus).stands[DECOLONIZATION] is expected_stand


def test_backbencher_threatens_leader_and_keeps_threat():
    driver = ComputerDriver(["lee"])
    driver.set_issue_points(driver.gus, DECOLONIZATION, -1)
    driver.set_issue_points(driver.lee, DECOLONIZATION, 4)
    driver.gus.play_move(moves.MuteOffers())
    driver.mark_party_ready(LABOUR)
    (threat,) = [move for move in driver.sample_initiatives(driver.lee, 80) if isinstance(move, moves.Promise)]
    assert threat.clauses == (Stand(CONSERVATIVE, DECOLONIZATION, False),)
    driver.lee.play_move(threat)
    driver.settle_conservatives("NYYNNNN")
    driver.run_computers(WINDOW_SECONDS)
    assert driver.lee.statuses == [KEPT]


@pytest.mark.parametrize(("programme", "expected_party"), [("NYYNNNN", CONSERVATIVE), (UNPOPULAR_PROGRAMME, None)])
def test_party_expels_leader_only_for_unpopular_programme(programme, expected_party):
    driver = ComputerDriver(SEAT_NAMES[7:])
    driver.mark_party_ready(CONSERVATIVE)
    driver.gus.publish_programme(programme)
    driver.run_computers(WINDOW_SECONDS + BALLOT_SECONDS)
    assert driver.gus.party is expected_party


def test_member_counters_expulsion_when_party_prefers_to_expel_leader():
    driver = ComputerDriver(SEAT_NAMES[7:])
    driver.set_open_hand(driver.gus, 4, -4, -4, 4, 4, 4, 4)
    driver.gus.expel_member(driver.lee)
    driver.run_computers(WINDOW_SECONDS + BALLOT_SECONDS)
    assert (driver.gus.party, driver.lee.party) == (None, CONSERVATIVE)


def test_votes_against_expelling_member_who_has_not_rebelled():
    driver = ComputerDriver(SEAT_NAMES[1:6])
    driver.ada.move_expulsion(driver.fay)
    assert {move.choice for move in driver.play_responses()} == {NO}


def test_leader_expels_rebel_only_when_cards_cost_more_than_expulsion():
    driver = ComputerDriver(["gus"])
    driver.settle_parties(POPULAR_PROGRAMME, "NYYNNNN")
    for card in (moves.PlayWeakLeadership(), *map(moves.PlayDisunity, list(ISSUES)[:2])):
        driver.lee.play_move(card)
    assert driver.sample_initiatives(driver.gus, 4) == []
    for issue in list(ISSUES)[2:]:
        driver.lee.play_move(moves.PlayDisunity(issue))
    assert driver.sample_initiatives(driver.gus, 4) == [moves.Expel(driver.lee.seat)]


def test_backbencher_plays_weak_leadership_only_if_other_programme_scores_higher():
    driver = ComputerDriver(["kim", "lee"], initial_lead=1)
    driver.set_open_hand(driver.lee, 4, 4, 4, 4, 4, -4, -4)
    driver.lee.make_promise(driver.lee.build_negated_act(moves.Resign()), stake=50)
    driver.settle_parties("YYYYYNN", "NYYNNNN")
    assert driver.sample_initiatives(driver.lee, 8) == [moves.PlayWeakLeadership()]
    assert driver.sample_initiatives(driver.kim, 8) == []


def test_member_crosses_to_preferred_party_only_with_enough_time():
    early_driver, late_driver = ComputerDriver(["lee", *SEAT_NAMES[1:6]]), ComputerDriver(["lee", *SEAT_NAMES[1:6]])
    for driver, delay_seconds in ((early_driver, 0), (late_driver, CLOSING_SECONDS - 10)):
        driver.settle_parties(POPULAR_PROGRAMME, UNPOPULAR_PROGRAMME)
        driver.advance_time(delay_seconds)
        driver.kim.give_favours(driver.jon)
        driver.run_computers(CLOSING_SECONDS + BALLOT_SECONDS)
    assert (early_driver.lee.member.history, late_driver.lee.party) == ((CONSERVATIVE, None, LABOUR), CONSERVATIVE)


def test_leader_readmits_member_once_and_rejects_second_application():
    driver = ComputerDriver(["gus", "lee"])
    driver.lee.resign_from_party()
    driver.run_computers(driver.game.tick_seconds)
    assert driver.lee.party is CONSERVATIVE
    driver.lee.resign_from_party()
    driver.lee.apply_to_party(CONSERVATIVE)
    assert driver.play_responses() == [moves.TurnAway(driver.lee.seat)]


def test_votes_for_candidate_with_highest_expected_score():
    driver = ComputerDriver(["lee"], initial_lead=7)
    for seat in (driver.hal, driver.ivy, driver.jon):
        driver.set_open_hand(seat, 4, -4, -4, 4, 4, 4, 4)
    driver.gus.resign_from_party()
    assert driver.get_response(driver.lee).choice == driver.kim.seat


def test_move_depends_only_on_view_and_rng():
    game = deal_among(BritishGame, ["computer"] * 12, "restart")
    for step in simulate_game(game):
        if step.at_seconds > 200:
            break
    restarted = BritishGame.load_json(game.dump_json())
    for seat in range(12):
        restarted.state.sittings[0].hands = [
            hand if index == seat else () for index, hand in enumerate(game.state.sittings[0].hands)
        ]
        for choose_move, seed in product((choose_response, choose_initiative), "abc"):
            assert choose_move(game.view(seat), SeededRandom(seed, "")) == choose_move(
                restarted.view(seat), SeededRandom(seed, "")
            )
    assert restarted.state.sittings[0].house == game.state.sittings[0].house


@pytest.mark.parametrize(
    ("player_kinds", "options"),
    [
        (["computer"] * 12, {"parties": (*Party,) * 6}),
        (["computer", "random", "random"] * 4, {"parties": (*Party,) * 6}),
        (["computer", "computer", "random"] * 2, {"mode": Mode.SUCCESSION}),
        (["computer", "computer", "human"] * 4, {"parties": (*Party,) * 6, "pace": Pace.POST}),
    ],
)
def test_makes_only_legal_moves_and_answers_every_offer_with_any_opponents(player_kinds, options):
    entrants = tuple(Entrant(name="Member", player=kind) for kind in player_kinds)
    game = BritishGame.deal_game(BritishSetup(entrants=entrants, **options), "company")
    closed_events = [
        event for step in simulate_game(game) for event in step.events if type(event) is events.OfferClosed
    ]
    answers = {event.answer for event in closed_events if player_kinds[event.offer.recipient] == "computer"}
    assert game.result
    assert answers
    assert "expired" not in answers
