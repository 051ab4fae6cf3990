"""Tests of ruling 23: a favour debt is paid automatically unless it is withheld."""

import pytest

from games.british import BritishGame
from games.british.analysis.forecast import compute_forecast, compute_forecast_after
from games.british.model import events
from games.british.model.sheets import FORFEIT, KEPT, LAPSED, OPEN
from games.british.moves import GiveFavours, PlayWeakLeadership, Question, Topic, VoteOn, Withhold
from games.core.game import Entrant, Substitute
from tests.support.british_driver import (
    AYE,
    IMMIGRATION,
    MARKET,
    NO,
    WELFARE,
    WINDOW_SECONDS,
    BritishDriver,
    build_vote,
    make_deal,
)
from tests.support.computer_driver import ComputerDriver


def create_debt(driver, count=2):
    """Make a deal in which Ben owes Cat `count` favours once she plays Weak Leadership. Each stakes 5."""
    make_deal(driver.ben, GiveFavours(driver.cat.seat, count), driver.cat, PlayWeakLeadership())


def test_debt_is_paid_when_due(driver):
    create_debt(driver)
    assert driver.cat.member.favours == 4
    driver.cat.play_move(PlayWeakLeadership())
    assert driver.list_events(events.DebtPaid) == [events.DebtPaid(driver.ben.seat, driver.cat.seat, 2)]
    assert (driver.ben.statuses, driver.ben.member.favours, driver.cat.member.favours) == ([KEPT], 2, 6)


def test_unconditional_debt_is_paid_immediately(driver):
    driver.ben.make_promise(GiveFavours(driver.cat.seat, 3))
    assert (driver.ben.statuses, driver.cat.member.favours) == ([KEPT], 7)


def test_debt_is_paid_in_full_as_soon_as_the_favours_are_held(driver):
    driver.ben.make_promise(GiveFavours(driver.cat.seat, 6))
    driver.cat.make_promise(GiveFavours(driver.dan.seat, 10))
    driver.eve.give_favours(driver.ben)
    assert driver.ben.member.favours == 5
    driver.eve.give_favours(driver.ben)
    assert [seat.member.favours for seat in (driver.ben, driver.cat, driver.dan)] == [0, 0, 14]


def test_debt_is_paid_before_the_ballot_that_made_it_due_expels_the_debtor(driver):
    question = Question(Topic.EXPULSION, driver.ben.seat)
    make_deal(driver.ben, GiveFavours(driver.cat.seat, 2), driver.cat, VoteOn(question, NO))
    driver.dan.move_expulsion(driver.ben)
    driver.cast_labour_votes("YNNYYY")
    assert (driver.ben.party, driver.ben.statuses, driver.cat.member.favours) == (None, [KEPT], 6)


def test_payment_at_the_bell_breaks_a_condition_that_no_favours_are_given(driver):
    driver.ben.make_promise(GiveFavours(driver.cat.seat), driver.dan.build_negated_act(PlayWeakLeadership()))
    driver.eve.make_promise(GiveFavours(driver.ben.seat), driver.ben.build_negated_act(GiveFavours(driver.cat.seat)))
    driver.finish_game()
    assert driver.ben.statuses + driver.eve.statuses == [KEPT, LAPSED]


def test_withheld_debt_is_forfeit_at_the_bell(driver):
    create_debt(driver)
    driver.ben.play_move(Withhold(0))
    driver.game = BritishGame.load_json(driver.game.dump_json())
    driver.cat.play_move(PlayWeakLeadership())
    assert driver.ben.statuses == [OPEN]
    score = driver.finish_game().scores[driver.ben.seat]
    assert (driver.ben.statuses, score.favour_points, score.forfeit_points) == ([FORFEIT], 8, -5)


def test_withholding_costs_nothing_if_the_debt_never_falls_due(driver):
    create_debt(driver)
    driver.ben.play_move(Withhold(0))
    driver.finish_game()
    assert driver.ben.statuses == [LAPSED]


@pytest.mark.parametrize(
    "release_debt",
    [
        lambda driver: driver.ben.play_move(Withhold(0, withheld=False)),
        lambda driver: driver.ben.give_favours(driver.cat, 2),
        lambda driver: driver.apply_host_move(Substitute(driver.ben.seat, Entrant(name="Zoe"))),
    ],
    ids=["withholding cancelled", "paid manually", "substituted"],
)
def test_withheld_debt_can_still_be_paid(driver, release_debt):
    create_debt(driver)
    driver.ben.play_move(Withhold(0))
    driver.cat.play_move(PlayWeakLeadership())
    release_debt(driver)
    assert (driver.ben.statuses, driver.cat.member.favours) == ([KEPT], 6)


def test_withholding_is_secret(driver):
    create_debt(driver)
    observers = [None, driver.cat.seat, driver.dan.seat]
    views_before = [driver.game.view(seat) for seat in observers]
    assert driver.ben.play_move(Withhold(0)) == []
    assert [driver.game.view(seat) for seat in observers] == views_before
    assert driver.ben.view.withheld_indexes == (0,)


@pytest.mark.parametrize(
    ("move", "message_pattern"),
    [
        (Withhold(-1), "not an open promise of favours"),
        (Withhold(1), "not an open promise of favours"),
        (Withhold(2), "not an open promise of favours"),
        (Withhold(0, withheld=False), "not withholding"),
    ],
)
def test_illegal_withhold_reports_its_reason(driver, move, message_pattern):
    create_debt(driver)
    driver.ben.make_promise(build_vote(MARKET, AYE))
    with driver.expect_illegal_move(message_pattern):
        driver.ben.play_move(move)


def test_revision_1_pays_nothing_automatically():
    driver = BritishDriver(revision=1)
    create_debt(driver)
    with driver.expect_illegal_move("never paid for you"):
        driver.ben.play_move(Withhold(0))
    driver.cat.play_move(PlayWeakLeadership())
    driver.finish_game()
    assert (driver.ben.statuses, driver.cat.member.favours) == ([FORFEIT], 4)


def test_broken_lines_include_a_debt_that_a_gift_leaves_unfunded(driver):
    create_debt(driver, count=3)
    assert driver.ben.view.list_broken_lines(GiveFavours(driver.dan.seat, 1)) == []
    assert driver.ben.view.list_broken_lines(GiveFavours(driver.cat.seat, 2)) == []
    assert driver.ben.view.list_broken_lines(GiveFavours(driver.dan.seat, 2)) == list(driver.ben.member.sheet)


def test_forecast_counts_what_the_bell_would_settle(driver):
    driver.settle_parties()
    baselines = [compute_forecast(seat.view).expected_score for seat in (driver.ben, driver.cat)]
    make_deal(
        driver.ben, GiveFavours(driver.cat.seat, 2), driver.cat, driver.cat.build_negated_act(PlayWeakLeadership())
    )
    assert compute_forecast(driver.ben.view).expected_score == pytest.approx(baselines[0] - 4)
    assert compute_forecast_after(driver.ben.view, Withhold(0)).expected_score == pytest.approx(baselines[0] - 5)
    driver.ben.play_move(Withhold(0))
    assert compute_forecast(driver.cat.view).expected_score == pytest.approx(baselines[1] + 4)


def test_forecast_excludes_a_due_debt_that_is_visibly_unpaid(driver):
    create_debt(driver)
    driver.ben.play_move(Withhold(0))
    driver.cat.play_move(PlayWeakLeadership())
    assert driver.cat.view.simulate_bell().me.favours == 4


@pytest.mark.parametrize(("revision", "expected_kinds"), [(1, ["favours"]), (2, [])])
def test_computer_pays_manually_only_in_revision_1(revision, expected_kinds):
    driver = ComputerDriver(["ben"], revision=revision)
    create_debt(driver)
    driver.cat.play_move(PlayWeakLeadership())
    driver.run_computers(WINDOW_SECONDS)
    kinds = [event.move.kind for event in driver.list_events(events.MoveMade) if event.seat == driver.ben.seat]
    assert (kinds, driver.cat.member.favours) == (expected_kinds, 6)


def test_computer_withholds_a_debt_that_costs_more_than_its_stake():
    driver = ComputerDriver(["ben"])
    create_debt(driver, count=3)
    assert driver.sample_initiatives(driver.ben, sample_count=1) == [Withhold(0)]


def test_computer_values_a_second_debt_from_the_same_member():
    driver = ComputerDriver(["fay"])
    driver.cat.member.favours = 6
    for issue in (WELFARE, IMMIGRATION):
        driver.cat.offer_deal(GiveFavours(driver.fay.seat, 3), driver.fay.build_act(build_vote(issue, AYE)), stake=7)
        driver.play_responses()
    driver.settle_labour("YYYYYYY")
    assert driver.fay.member.favours == 10
