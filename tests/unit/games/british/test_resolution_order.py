"""Tests of promise statuses that depend on event order: payments at the bell, delayed ballots and casting votes."""

import pytest

from games.british import moves
from games.british.model.sheets import FORFEIT, KEPT, LAPSED, OPEN
from games.british.moves import (
    GiveFavours,
    GivePatronage,
    MoveExpulsion,
    Outcome,
    PlayWeakLeadership,
    Question,
    Stand,
    Topic,
    VoteOn,
)
from games.british.scenario.constants import CONSERVATIVE
from tests.support.british_driver import (
    ABSTAIN,
    AYE,
    BALLOT_SECONDS,
    CLOSING_SECONDS,
    MARKET,
    NO,
    WINDOW_SECONDS,
    BritishDriver,
    build_vote,
    make_deal,
)
from tests.unit.games.british.test_promise_resolution import (
    BEN,
    CAT,
    DAN,
    EVE,
    FAY,
    GUS,
    HAL,
    advance_to_closing,
    get_final_statuses,
)

EXPEL_FAY = Question(Topic.EXPULSION, FAY)


@pytest.mark.parametrize(("is_prepaid", "expected"), [(True, [FORFEIT, KEPT, KEPT]), (False, [LAPSED, KEPT, LAPSED])])
def test_payment_at_the_bell_breaks_a_pledge_not_to_give(driver, is_prepaid, expected):
    make_deal(driver.ben, driver.ben.build_negated_act(GiveFavours(DAN)), driver.cat, GiveFavours(BEN, 2))
    if is_prepaid:
        driver.cat.give_favours(driver.ben, 2)
    driver.ben.make_promise(GiveFavours(DAN, 3), driver.eve.build_negated_act(GiveFavours(CAT, 4)))
    assert get_final_statuses(driver, driver.ben, driver.cat) == expected
    assert (driver.cat.member.favours, driver.dan.member.favours) == (2 if is_prepaid else 4, 7)


def test_nothing_is_owed_for_a_negated_pledge_that_its_payment_would_break(driver):
    make_deal(driver.ben, driver.ben.build_negated_act(GiveFavours(DAN)), driver.cat, GiveFavours(BEN, 2))
    driver.ben.make_promise(GiveFavours(DAN, 5))
    assert get_final_statuses(driver, driver.ben, driver.cat) == [KEPT, FORFEIT, LAPSED]
    assert [seat.member.favours for seat in (driver.ben, driver.cat, driver.dan)] == [4, 4, 4]


def test_negated_pledge_is_paid_if_the_payment_that_would_break_it_is_never_due(driver):
    driver.ben.make_promise(GiveFavours(CAT), driver.ada.build_negated_act(GiveFavours(FAY)))
    driver.dan.make_promise(GiveFavours(EVE), driver.ben.build_negated_act(GiveFavours(CAT)))
    driver.fay.make_promise(GiveFavours(DAN), driver.dan.build_negated_act(GiveFavours(EVE)))
    assert get_final_statuses(driver, driver.ben, driver.dan, driver.fay) == [KEPT, LAPSED, KEPT]


@pytest.mark.parametrize("remaining_seconds", [BALLOT_SECONDS + 10, BALLOT_SECONDS - 10])
@pytest.mark.parametrize(
    ("vote_codes", "expected"), [("N-NNNN", FORFEIT), ("N-NNN-", LAPSED)], ids=["last voter", "two voters"]
)
@pytest.mark.parametrize("clause", [moves.Act(CAT, VoteOn(EXPEL_FAY, NO)), Outcome(EXPEL_FAY, False)])
@pytest.mark.parametrize("deed", [PlayWeakLeadership(), MoveExpulsion(EVE)])
def test_time_counts_while_the_pledger_alone_delays_the_ballot(
    driver, deed, clause, vote_codes, expected, remaining_seconds
):
    driver.ben.make_promise(deed, clause)
    advance_to_closing(driver, remaining_seconds)
    driver.dan.move_expulsion(driver.fay)
    driver.cast_labour_votes(vote_codes)
    assert get_final_statuses(driver, driver.ben) == [expected]


def test_delay_does_not_count_if_the_votes_cast_do_not_meet_the_condition(driver):
    clauses = driver.cat.build_act(VoteOn(EXPEL_FAY, AYE)), driver.cat.build_act(GiveFavours(BEN))
    driver.ben.make_promise(PlayWeakLeadership(), *clauses, any_clause=True)
    advance_to_closing(driver, BALLOT_SECONDS - 10)
    driver.dan.move_expulsion(driver.fay)
    driver.cast_labour_votes("N-NNNN")
    driver.advance_time(BALLOT_SECONDS - 11)
    driver.cat.give_favours(driver.ben)
    assert get_final_statuses(driver, driver.ben) == [LAPSED]


def test_pledger_cannot_delay_a_ballot_until_their_queued_motion_is_dropped(driver):
    advance_to_closing(driver, BALLOT_SECONDS - 10)
    driver.dan.move_expulsion(driver.fay)
    driver.ben.make_promise(MoveExpulsion(EVE))
    driver.ben.move_expulsion(driver.eve)
    driver.cast_labour_votes("N-NNNN")
    assert get_final_statuses(driver, driver.ben) == [FORFEIT]


def test_leader_cannot_prolong_their_own_suspension(driver):
    driver.gus.make_promise(GivePatronage(HAL), Outcome(Question(Topic.EXPULSION, GUS), False))
    advance_to_closing(driver, CLOSING_SECONDS - BALLOT_SECONDS - 10)
    driver.kim.move_expulsion(driver.gus)
    for seat in driver.list_members(CONSERVATIVE)[1:]:
        seat.cast_vote(NO)
    assert get_final_statuses(driver, driver.gus) == [FORFEIT]


@pytest.mark.parametrize(("casting_vote", "expected"), [(NO, FORFEIT), (AYE, KEPT), (None, FORFEIT)])
def test_casting_vote_resolves_the_pledge_of_a_minister_who_did_not_vote(driver, casting_vote, expected):
    driver.close_bargaining()
    driver.cast_labour_votes("-YN---")
    driver.advance_time(BALLOT_SECONDS - WINDOW_SECONDS + 5)
    driver.ada.make_promise(build_vote(MARKET, AYE))
    driver.advance_time(WINDOW_SECONDS)
    assert driver.ada.statuses == [OPEN]
    if casting_vote:
        driver.ada.cast_vote(casting_vote)
    assert get_final_statuses(driver, driver.ada) == [expected]


@pytest.mark.parametrize(("revision", "ordinary_vote"), [(1, None), (2, ABSTAIN)])
def test_minister_forfeits_at_the_tie_after_abstaining_or_in_revision_1(revision, ordinary_vote):
    driver = BritishDriver(revision=revision)
    driver.ada.make_promise(build_vote(MARKET, AYE))
    driver.close_bargaining()
    driver.cast_labour_votes("AYN---" if ordinary_vote else "-YN---")
    driver.advance_time(BALLOT_SECONDS)
    assert driver.ada.statuses == [FORFEIT]


@pytest.mark.parametrize(("revision", "is_allowed"), [(1, True), (2, False)])
def test_published_stand_is_refused_as_a_condition(revision, is_allowed):
    driver = BritishDriver(revision=revision)
    driver.mark_party_ready(CONSERVATIVE)
    driver.gus.publish_programme()
    promise = moves.Promise(driver.hal.build_act(GiveFavours(GUS)), 5, (Stand(CONSERVATIVE, MARKET, True),))
    assert driver.hal.view.is_legal(promise) == is_allowed
