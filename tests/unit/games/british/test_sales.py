"""Tests of ruling 26: an act is sold at most once to each member, and a gift pays for one act."""

import pytest

from games.british.model.sheets import FORFEIT, KEPT, LAPSED
from games.british.moves import (
    Act,
    Adopt,
    GiveFavours,
    OfferDeal,
    PlayWeakLeadership,
    Question,
    Topic,
    VoteOn,
)
from games.british.scenario.constants import CONSERVATIVE
from tests.support.british_driver import ABSTAIN, AYE, MARKET, NO, WELFARE, BritishDriver, build_vote, make_deal
from tests.unit.games.british.test_promise_resolution import BEN, CAT, DAN, EVE, GUS, HAL, get_final_statuses

DUPLICATE_SALE_PATTERN = "one act settles one debt"


def build_election_vote(candidate, choice):
    return Act(BEN, VoteOn(Question(Topic.LEADER, candidate), choice))


@pytest.mark.parametrize("revision", [1, 2])
@pytest.mark.parametrize(
    ("first_act", "second_act", "is_same_sale"),
    [
        (Act(BEN, build_vote(MARKET, AYE)), Act(BEN, build_vote(MARKET, NO), False), True),
        (Act(BEN, build_vote(MARKET, AYE)), Act(BEN, build_vote(MARKET, ABSTAIN), False), True),
        (Act(BEN, build_vote(MARKET, AYE), False), Act(BEN, build_vote(MARKET, NO), False), True),
        (Act(BEN, build_vote(MARKET, AYE)), Act(BEN, build_vote(MARKET, NO)), False),
        (Act(BEN, build_vote(MARKET, AYE)), Act(BEN, build_vote(WELFARE, AYE)), False),
        (build_election_vote(DAN, AYE), build_election_vote(EVE, NO), True),
        (build_election_vote(DAN, AYE), build_election_vote(EVE, AYE), False),
        (Act(GUS, Adopt(MARKET, True)), Act(GUS, Adopt(MARKET, False), False), True),
        (Act(GUS, Adopt(MARKET, True)), Act(GUS, Adopt(WELFARE, True)), False),
        (Act(BEN, GiveFavours(DAN, 1), False), Act(BEN, GiveFavours(DAN, 2), False), True),
    ],
)
def test_second_deal_is_refused_if_one_act_would_settle_both(first_act, second_act, is_same_sale, revision):
    driver = BritishDriver(revision=revision)
    seller, price = driver.seats[first_act.seat], Act(CAT, GiveFavours(first_act.seat))
    make_deal(seller, first_act, driver.cat, price)
    assert seller.view.is_legal(OfferDeal(second_act, 5, price, 5)) == (revision == 1 or not is_same_sale)


def test_deal_is_refused_after_a_prepaid_promise(driver):
    driver.ben.make_promise(build_vote(MARKET, AYE), driver.cat.build_act(GiveFavours(BEN, 2)))
    driver.cat.give_favours(driver.ben, 2)
    with driver.expect_illegal_move(DUPLICATE_SALE_PATTERN):
        driver.ben.offer_deal(build_vote(MARKET, AYE), driver.cat.build_act(GiveFavours(BEN, 2)))


def test_deal_is_refused_after_the_buyer_has_promised_a_reward(driver):
    driver.cat.make_promise(GiveFavours(BEN, 2), driver.ben.build_act(build_vote(MARKET, AYE)))
    with driver.expect_illegal_move(DUPLICATE_SALE_PATTERN):
        driver.ben.offer_deal(build_vote(MARKET, AYE), driver.cat.build_act(GiveFavours(BEN, 2)))


def test_promise_for_favours_is_refused_after_a_deal(driver):
    make_deal(driver.ben, build_vote(MARKET, AYE), driver.cat, GiveFavours(BEN))
    with driver.expect_illegal_move(DUPLICATE_SALE_PATTERN):
        driver.ben.make_promise(build_vote(MARKET, AYE), driver.cat.build_act(GiveFavours(BEN, 2)))


def test_card_cannot_be_sold_again_after_readmission(driver):
    make_deal(driver.hal, PlayWeakLeadership(), driver.kim, GiveFavours(HAL, 2))
    driver.hal.resign_from_party()
    driver.hal.join_party(CONSERVATIVE)
    with driver.expect_illegal_move(DUPLICATE_SALE_PATTERN):
        driver.hal.offer_deal(PlayWeakLeadership(), driver.kim.build_act(GiveFavours(HAL, 2)))


@pytest.mark.parametrize(
    ("issue", "count", "expected"),
    [(WELFARE, 2, LAPSED), (WELFARE, 4, FORFEIT), (MARKET, 2, FORFEIT)],
    ids=["other act", "both paid", "mirrored"],
)
def test_gift_toward_a_conditional_debt_counts_only_for_that_condition(driver, issue, count, expected):
    driver.cat.make_promise(GiveFavours(BEN, 2), driver.ben.build_act(build_vote(MARKET, AYE)))
    driver.ben.make_promise(build_vote(issue, AYE), driver.cat.build_act(GiveFavours(BEN, 2)))
    driver.cat.give_favours(driver.ben, count)
    driver.settle_labour("NNNNNNN")
    assert get_final_statuses(driver, driver.cat, driver.ben) == [KEPT, expected]
