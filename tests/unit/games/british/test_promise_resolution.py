"""Tests of promise resolution (rulings 22 to 26), grouped by invariant.

A pledge is forfeit only if there was an opportunity to keep it. A payment is owed only for a delivered act. One
act settles one debt.
"""

import pytest

from games.british import Mode, moves
from games.british.model import events
from games.british.model.sheets import CANCELLED, FORFEIT, KEPT, LAPSED, OPEN
from games.british.model.sitting import Answer
from games.british.moves import (
    Admit,
    Adopt,
    Apply,
    Expel,
    GiveFavours,
    GivePatronage,
    MoveExpulsion,
    MoveOrder,
    PlayDisunity,
    PlayWeakLeadership,
    Question,
    Resign,
    Topic,
    VoteOn,
    WithdrawCharge,
)
from games.british.scenario.constants import CONSERVATIVE, LABOUR
from tests.support.british_driver import (
    AYE,
    BALLOT_SECONDS,
    CLOSING_SECONDS,
    IMMIGRATION,
    MARKET,
    NO,
    WELFARE,
    WINDOW_SECONDS,
    BritishDriver,
    build_vote,
    make_deal,
)

ADA, BEN, CAT, DAN, EVE, FAY, GUS, HAL, IVY, JON, KIM, LEE = range(12)


def advance_to_closing(driver, remaining_seconds=CLOSING_SECONDS):
    """Settle both parties, then advance the clock until `remaining_seconds` before the bell."""
    driver.settle_parties()
    driver.advance_time(CLOSING_SECONDS - remaining_seconds)


def promise_on_gift(seller, deed, buyer):
    """Make `seller` promise `deed`, due when `buyer` gives them a favour."""
    seller.make_promise(deed, buyer.build_act(GiveFavours(seller.seat)))


def get_final_statuses(driver, *seats):
    """Finish the game and return the promise statuses of `seats`, concatenated in order."""
    driver.finish_game()
    return [status for seat in seats for status in seat.statuses]


# A pledge is forfeit only if there was an opportunity to keep it.


@pytest.mark.parametrize(
    ("remaining_seconds", "expected"), [(0.1, LAPSED), (WINDOW_SECONDS - 0.1, LAPSED), (WINDOW_SECONDS, FORFEIT)]
)
@pytest.mark.parametrize(
    ("seat", "deed"),
    [
        (BEN, PlayDisunity(MARKET)),
        (BEN, PlayWeakLeadership()),
        (BEN, Resign()),
        (BEN, Apply(CONSERVATIVE)),
        (BEN, MoveExpulsion(FAY)),
        (GUS, Expel(LEE)),
        (GUS, GivePatronage(HAL)),
    ],
)
def test_pledge_needs_one_window_after_it_falls_due(driver, seat, deed, remaining_seconds, expected):
    seller = driver.seats[seat]
    promise_on_gift(seller, deed, driver.cat)
    advance_to_closing(driver, remaining_seconds)
    driver.cat.give_favours(seller)
    assert get_final_statuses(driver, seller) == [expected]


@pytest.mark.parametrize(
    ("deed", "expected"), [(GiveFavours(BEN), KEPT), (PlayDisunity(MARKET), LAPSED)], ids=["favours", "card"]
)
def test_condition_met_after_the_bell_makes_only_favours_due(driver, deed, expected):
    make_deal(driver.ben, VoteOn(Question(Topic.EXPULSION, FAY), NO), driver.cat, deed)
    advance_to_closing(driver, 1)
    driver.ben.move_expulsion(driver.fay)
    driver.advance_time(2)
    driver.ben.cast_vote(NO)
    assert get_final_statuses(driver, driver.ben, driver.cat) == [KEPT, expected]


@pytest.mark.parametrize(("deed", "expected"), [(GiveFavours(HAL), KEPT), (GivePatronage(HAL), LAPSED)])
def test_condition_decided_by_the_bell_makes_only_favours_due(driver, deed, expected):
    make_deal(driver.hal, driver.hal.build_negated_act(PlayWeakLeadership()), driver.gus, deed)
    assert get_final_statuses(driver, driver.hal, driver.gus) == [KEPT, expected]


def test_pledge_broken_by_own_act_is_forfeit_however_late_the_condition(driver):
    make_deal(driver.ben, build_vote(MARKET, AYE), driver.cat, driver.cat.build_negated_act(PlayWeakLeadership()))
    make_deal(driver.dan, driver.dan.build_negated_act(PlayWeakLeadership()), driver.eve, GiveFavours(DAN))
    driver.dan.play_move(PlayWeakLeadership())
    advance_to_closing(driver, 0.1)
    driver.eve.give_favours(driver.dan)
    assert get_final_statuses(driver, driver.ben, driver.dan) == [FORFEIT, FORFEIT]


def test_admission_lapses_without_an_application(driver):
    driver.gus.make_promise(Admit(BEN))
    assert get_final_statuses(driver, driver.gus) == [LAPSED]


@pytest.mark.parametrize(("seconds", "expected"), [(WINDOW_SECONDS - 1, LAPSED), (WINDOW_SECONDS, FORFEIT)])
def test_admission_is_owed_once_an_application_has_waited_one_window(driver, seconds, expected):
    driver.gus.make_promise(Admit(BEN))
    driver.ben.resign_from_party()
    for _ in range(3):
        driver.ben.apply_to_party(CONSERVATIVE)
        driver.advance_time(seconds)
        driver.ben.play_move(moves.WithdrawApplication())
    assert get_final_statuses(driver, driver.gus) == [expected]


@pytest.mark.parametrize("answer", [None, moves.TurnAway(BEN)], ids=["ignored", "rejected"])
def test_leader_forfeits_an_admission_promised_in_exchange_for_the_application(driver, answer):
    make_deal(driver.ben, Apply(CONSERVATIVE), driver.gus, Admit(BEN))
    driver.ben.resign_from_party()
    driver.ben.apply_to_party(CONSERVATIVE)
    if answer:
        assert driver.gus.view.list_broken_lines(answer) == list(driver.gus.member.sheet)
        driver.gus.play_move(answer)
    assert get_final_statuses(driver, driver.ben, driver.gus) == [KEPT, FORFEIT]


@pytest.mark.parametrize(
    ("seat", "deed", "target"),
    [(GUS, Expel(LEE), LEE), (GUS, GivePatronage(HAL), HAL), (BEN, MoveExpulsion(FAY), FAY)],
)
@pytest.mark.parametrize(("is_readmitted", "expected"), [(False, LAPSED), (True, FORFEIT)])
def test_pledge_lapses_if_its_target_resigns_first(driver, seat, deed, target, is_readmitted, expected):
    seller = driver.seats[seat]
    seller.make_promise(deed)
    driver.advance_time(600)
    driver.seats[target].resign_from_party()
    if is_readmitted:
        driver.seats[target].join_party(seller.party)
    assert get_final_statuses(driver, seller) == [expected]


@pytest.mark.parametrize(
    ("mover", "is_due_early", "expected"),
    [(HAL, False, LAPSED), (HAL, True, LAPSED), (KIM, False, LAPSED), (KIM, True, FORFEIT)],
)
def test_suspension_until_the_bell_excuses_patronage_unless_due_earlier_and_not_moved_by_the_recipient(
    driver, mover, is_due_early, expected
):
    promise_on_gift(driver.gus, GivePatronage(HAL), driver.hal)
    if is_due_early:
        driver.hal.give_favours(driver.gus)
    advance_to_closing(driver, BALLOT_SECONDS - 1)
    driver.seats[mover].move_expulsion(driver.gus)
    driver.hal.give_favours(driver.gus)
    assert get_final_statuses(driver, driver.gus) == [expected]


def test_patronage_lapses_if_no_card_was_left_when_promised(driver):
    driver.gus.play_move(GivePatronage(IVY))
    driver.gus.make_promise(GivePatronage(HAL))
    assert get_final_statuses(driver, driver.gus) == [LAPSED]


@pytest.mark.parametrize("move", [GivePatronage(IVY), Expel(HAL)])
def test_leader_who_makes_promised_patronage_impossible_forfeits(driver, move):
    promise_on_gift(driver.gus, GivePatronage(HAL), driver.hal)
    assert driver.gus.view.list_broken_lines(move) == list(driver.gus.member.sheet)
    driver.gus.play_move(move)
    driver.advance_time(2 * WINDOW_SECONDS)
    driver.hal.give_favours(driver.gus)
    assert get_final_statuses(driver, driver.gus) == [FORFEIT]


@pytest.mark.parametrize(("mover", "expected"), [(ADA, FORFEIT), (FAY, LAPSED)])
def test_minister_forfeits_patronage_only_by_moving_the_recipients_expulsion(driver, mover, expected):
    driver.ada.make_promise(GivePatronage(BEN))
    driver.seats[mover].move_expulsion(driver.ben)
    driver.cast_awaited_votes(LABOUR, AYE)
    assert get_final_statuses(driver, driver.ada) == [expected]


def test_leaders_other_pending_expulsion_does_not_excuse_a_promised_one(driver):
    promise_on_gift(driver.gus, Expel(LEE), driver.hal)
    advance_to_closing(driver, WINDOW_SECONDS + 5)
    driver.gus.expel_member(driver.kim)
    driver.hal.give_favours(driver.gus)
    assert get_final_statuses(driver, driver.gus) == [FORFEIT]


@pytest.mark.parametrize(("has_charge", "expected"), [(False, LAPSED), (True, FORFEIT)])
def test_withdrawal_is_owed_only_if_there_is_a_charge(driver, has_charge, expected):
    driver.ben.make_promise(WithdrawCharge())
    if has_charge:
        driver.ben.play_move(PlayWeakLeadership())
    assert get_final_statuses(driver, driver.ben) == [expected]


@pytest.mark.parametrize(
    ("mover", "target", "expected"), [(DAN, FAY, LAPSED), (BEN, EVE, FORFEIT)], ids=["other's", "own"]
)
def test_cool_down_excuses_a_motion_unless_the_pledger_caused_it(driver, mover, target, expected):
    promise_on_gift(driver.ben, MoveExpulsion(FAY), driver.cat)
    advance_to_closing(driver, CLOSING_SECONDS - 1)
    driver.seats[mover].move_expulsion(driver.seats[target])
    driver.cast_awaited_votes(LABOUR, NO)
    driver.cat.give_favours(driver.ben)
    assert get_final_statuses(driver, driver.ben) == [expected]


def test_last_member_is_excused_from_resigning(driver):
    promise_on_gift(driver.lee, Resign(), driver.cat)
    for seat in (driver.hal, driver.ivy, driver.jon, driver.kim, driver.gus):
        seat.resign_from_party()
    driver.cat.give_favours(driver.lee)
    assert get_final_statuses(driver, driver.lee) == [LAPSED]


@pytest.mark.parametrize(("seconds", "expected"), [(0, LAPSED), (WINDOW_SECONDS, FORFEIT)])
def test_order_motion_is_forfeit_only_if_due_one_window_before_the_order_is_fixed(driver, seconds, expected):
    promise_on_gift(driver.fay, MoveOrder(), driver.cat)
    driver.advance_time(600)
    driver.cat.give_favours(driver.fay)
    driver.advance_time(seconds)
    driver.close_bargaining()
    assert driver.fay.statuses == [expected]


@pytest.mark.parametrize(("remaining_seconds", "expected"), [(0.1, LAPSED), (WINDOW_SECONDS, FORFEIT)])
def test_not_voting_breaks_a_vote_pledge_only_after_one_window(driver, remaining_seconds, expected):
    driver.mark_party_ready(LABOUR)
    driver.ben.offer_deal(build_vote(MARKET, AYE), driver.cat.build_act(PlayDisunity(MARKET)))
    driver.advance_time(BALLOT_SECONDS - remaining_seconds)
    driver.cat.answer_offer(True)
    driver.cat.play_move(PlayDisunity(MARKET))
    assert get_final_statuses(driver, driver.ben) == [expected]


def test_contrary_vote_breaks_a_promise_however_late_it_was_made(driver):
    driver.mark_party_ready(LABOUR)
    driver.advance_time(BALLOT_SECONDS - 1)
    driver.ben.make_promise(build_vote(MARKET, AYE))
    driver.ben.cast_vote(NO)
    assert get_final_statuses(driver, driver.ben) == [FORFEIT]


def test_vote_removed_just_before_the_ballot_closes_is_excused(driver):
    driver.ben.make_promise(VoteOn(Question(Topic.LEADER, DAN), NO))
    driver.ada.resign_from_party()
    driver.ben.cast_vote(driver.cat)
    driver.advance_time(BALLOT_SECONDS - 1)
    driver.cat.resign_from_party()
    assert get_final_statuses(driver, driver.ben) == [LAPSED]


@pytest.mark.parametrize(
    ("remaining_seconds", "should_publish", "expected"),
    [(1, False, LAPSED), (1, True, FORFEIT), (WINDOW_SECONDS, False, FORFEIT)],
)
def test_stand_pledge_is_forfeit_only_after_one_window_or_on_publication(
    driver, remaining_seconds, should_publish, expected
):
    driver.close_bargaining()
    driver.advance_time(BALLOT_SECONDS - remaining_seconds)
    driver.gus.make_promise(Adopt(MARKET, True))
    if should_publish:
        driver.gus.play_move(moves.Publish())
    assert get_final_statuses(driver, driver.gus) == [expected]


# A payment is owed only for a delivered act.


@pytest.mark.parametrize(
    ("seat", "deed"),
    [
        (HAL, Adopt(MARKET, True)),
        (HAL, Adopt(MARKET, False)),
        (HAL, Expel(LEE)),
        (HAL, Admit(BEN)),
        (HAL, GivePatronage(IVY)),
        (HAL, WithdrawCharge()),
        (HAL, GiveFavours(LEE, 5)),
        (GUS, Admit(BEN)),
    ],
)
def test_negated_pledge_of_an_impossible_deed_is_not_paid(driver, seat, deed):
    seller = driver.seats[seat]
    make_deal(seller, seller.build_negated_act(deed), driver.kim, GiveFavours(seat, 3))
    assert get_final_statuses(driver, seller, driver.kim) == [LAPSED, LAPSED]
    assert driver.kim.member.favours == 4


@pytest.mark.parametrize(
    "deed",
    [
        Adopt(MARKET, True),
        Expel(LEE),
        GivePatronage(IVY),
        PlayWeakLeadership(),
        PlayDisunity(MARKET),
        GiveFavours(LEE, 4),
    ],
)
@pytest.mark.parametrize(("should_resign", "expected"), [(False, [KEPT, KEPT]), (True, [CANCELLED, LAPSED])])
def test_negated_pledge_is_paid_unless_the_seller_resigns(driver, deed, should_resign, expected):
    make_deal(driver.gus, driver.gus.build_negated_act(deed), driver.kim, GiveFavours(GUS, 3))
    if should_resign:
        driver.gus.resign_from_party()
    assert get_final_statuses(driver, driver.gus, driver.kim) == expected


def test_buyer_is_not_released_by_expelling_the_seller(driver):
    make_deal(driver.lee, driver.lee.build_negated_act(PlayWeakLeadership()), driver.gus, GiveFavours(LEE, 3))
    driver.gus.expel_member(driver.lee)
    assert get_final_statuses(driver, driver.lee, driver.gus) == [CANCELLED, KEPT]
    assert driver.lee.member.favours == 7


@pytest.mark.parametrize("party", [LABOUR, CONSERVATIVE])
def test_withdrawn_application_is_not_delivered(driver, party):
    make_deal(driver.lee, Apply(party), driver.ben, GiveFavours(LEE, 3))
    driver.lee.make_promise(Apply(party))
    driver.lee.resign_from_party()
    driver.lee.apply_to_party(party)
    assert len(driver.lee.view.list_broken_lines(moves.WithdrawApplication())) == 2
    driver.lee.play_move(moves.WithdrawApplication())
    assert get_final_statuses(driver, driver.lee, driver.ben) == [LAPSED, FORFEIT, LAPSED]


def test_rejected_application_is_delivered(driver):
    make_deal(driver.lee, Apply(LABOUR), driver.ben, GiveFavours(LEE, 3))
    driver.lee.resign_from_party()
    driver.lee.apply_to_party(LABOUR)
    assert driver.lee.statuses == [OPEN]
    driver.cast_awaited_votes(LABOUR, NO)
    assert driver.lee.statuses + driver.ben.statuses == [KEPT, KEPT]


@pytest.mark.parametrize("deed", [MoveExpulsion(FAY), Apply(LABOUR)])
def test_motion_dropped_at_the_bell_is_not_delivered(driver, deed):
    make_deal(driver.ben, deed, driver.cat, GiveFavours(BEN, 3))
    advance_to_closing(driver, 20)
    driver.dan.move_expulsion(driver.eve)
    if isinstance(deed, Apply):
        driver.ben.resign_from_party()
    driver.ben.play_move(deed)
    assert get_final_statuses(driver, driver.ben, driver.cat) == [LAPSED, LAPSED]


@pytest.mark.parametrize(("is_due_early", "expected"), [(False, LAPSED), (True, FORFEIT)])
def test_dropped_motion_is_forfeit_only_if_its_ballot_could_have_opened(driver, is_due_early, expected):
    promise_on_gift(driver.ben, MoveExpulsion(FAY), driver.cat)
    if is_due_early:
        driver.cat.give_favours(driver.ben)
    advance_to_closing(driver, BALLOT_SECONDS - 1)
    driver.dan.move_expulsion(driver.eve)
    driver.cat.give_favours(driver.ben)
    driver.advance_time(WINDOW_SECONDS)
    driver.ben.move_expulsion(driver.fay)
    assert get_final_statuses(driver, driver.ben) == [expected]


def test_queued_motion_is_delivered_when_its_ballot_opens_and_breaks_a_negated_pledge_immediately(driver):
    driver.ben.make_promise(MoveExpulsion(FAY))
    driver.ben.make_promise(driver.ben.build_negated_act(MoveExpulsion(FAY)))
    driver.dan.move_expulsion(driver.eve)
    driver.ben.move_expulsion(driver.fay)
    assert driver.ben.statuses == [OPEN, FORFEIT]
    with driver.expect_illegal_move("already moved that expulsion"):
        driver.ben.make_promise(MoveExpulsion(FAY))
    driver.cast_awaited_votes(LABOUR, NO)
    assert driver.ben.statuses == [KEPT, FORFEIT]


@pytest.mark.parametrize(
    ("resigning_seat", "expected"), [(None, [KEPT, KEPT]), (LEE, [LAPSED, LAPSED]), (GUS, [CANCELLED, LAPSED])]
)
def test_expulsion_is_delivered_when_it_takes_effect(driver, resigning_seat, expected):
    make_deal(driver.gus, Expel(LEE), driver.kim, GiveFavours(GUS, 3))
    driver.gus.expel_member(driver.lee)
    if resigning_seat:
        driver.seats[resigning_seat].resign_from_party()
    assert get_final_statuses(driver, driver.gus, driver.kim) == expected


@pytest.mark.parametrize("is_affirmative", [True, False])
def test_published_stand_cannot_be_sold(driver, is_affirmative):
    driver.mark_party_ready(CONSERVATIVE)
    driver.gus.publish_programme()
    with driver.expect_illegal_move("already published"):
        driver.gus.offer_deal(
            moves.Act(GUS, Adopt(MARKET, True), is_affirmative), driver.kim.build_act(GiveFavours(GUS))
        )


def test_each_half_of_a_succession_game_is_resolved_at_its_own_bell():
    driver = BritishDriver(mode=Mode.SUCCESSION)
    make_deal(driver.ben, driver.ben.build_negated_act(PlayWeakLeadership()), driver.cat, GiveFavours(BEN, 3))
    driver.dan.make_promise(Apply(LABOUR))
    scores = driver.finish_game().scores
    assert [score.member.favours for score in scores if score.member.seat == BEN] == [7, 4]
    assert [score.forfeit_points for score in scores if score.member.seat == DAN] == [-5, 0]


# One act settles one debt.


def test_three_deals_of_two_favours_owe_six(driver):
    for issue in (MARKET, IMMIGRATION, WELFARE):
        make_deal(driver.ben, GiveFavours(CAT, 2), driver.cat, build_vote(issue, AYE))
    driver.settle_labour("YYYYYYY")
    assert (driver.ben.statuses, driver.cat.member.favours) == ([KEPT, KEPT, OPEN], 8)
    driver.dan.give_favours(driver.ben, 2)
    assert (driver.ben.statuses, driver.cat.member.favours) == ([KEPT] * 3, 10)


def test_manual_gift_is_allocated_to_deals_oldest_first(driver):
    make_deal(driver.ben, GiveFavours(CAT, 2), driver.cat, build_vote(MARKET, AYE))
    make_deal(driver.ben, GiveFavours(CAT, 2), driver.cat, build_vote(WELFARE, AYE))
    driver.ben.give_favours(driver.cat, 3)
    assert driver.ben.statuses == [KEPT, OPEN]
    driver.settle_labour("NNNNNNN")
    assert get_final_statuses(driver, driver.ben, driver.cat) == [KEPT, LAPSED, FORFEIT, LAPSED]


def test_payment_for_one_deal_does_not_make_another_due(driver):
    make_deal(driver.ben, GiveFavours(CAT, 2), driver.cat, build_vote(MARKET, AYE))
    make_deal(driver.ben, GiveFavours(CAT, 2), driver.cat, build_vote(WELFARE, AYE))
    driver.settle_labour("NNYNNNN")
    assert get_final_statuses(driver, driver.ben, driver.cat) == [LAPSED, KEPT, LAPSED, KEPT]


def test_one_gift_meets_one_recipient_condition_and_every_third_party_condition(driver):
    for deed in (PlayDisunity(MARKET), PlayDisunity(WELFARE)):
        for seat in (driver.cat, driver.dan):
            seat.make_promise(deed, driver.ben.build_act(GiveFavours(CAT, 2)))
    driver.ben.give_favours(driver.cat, 2)
    assert get_final_statuses(driver, driver.cat, driver.dan) == [FORFEIT, LAPSED, FORFEIT, FORFEIT]


@pytest.mark.parametrize("deed", [build_vote(MARKET, AYE), PlayWeakLeadership(), GivePatronage(BEN)])
def test_act_cannot_be_sold_twice_to_one_member(driver, deed):
    make_deal(driver.ada, deed, driver.ben, GiveFavours(ADA))
    with driver.expect_illegal_move("one act settles one debt"):
        driver.ben.offer_deal(GiveFavours(ADA, 2), driver.ada.build_act(deed))


def test_vote_sold_to_two_members_is_delivered_to_both(driver):
    for buyer in (driver.cat, driver.dan):
        make_deal(driver.ben, build_vote(MARKET, AYE), buyer, GiveFavours(BEN, 2))
    driver.settle_labour("YYYYYYY")
    assert (driver.ben.statuses, driver.ben.member.favours) == ([KEPT, KEPT], 8)


# Offers that can no longer be accepted.


def cast_market_vote(driver):
    driver.mark_party_ready(LABOUR)
    driver.cat.cast_vote(AYE)


def expel_sender(driver):
    driver.dan.move_expulsion(driver.ben)
    driver.cast_awaited_votes(LABOUR, AYE)


@pytest.mark.parametrize(
    "invalidate_offer",
    [
        lambda driver: driver.ben.resign_from_party(),
        lambda driver: driver.cat.resign_from_party(),
        lambda driver: driver.ben.play_move(PlayWeakLeadership()),
        lambda driver: driver.cat.make_promise(Resign(), stake=46),
        cast_market_vote,
        expel_sender,
    ],
)
@pytest.mark.parametrize(("revision", "expected_answers"), [(1, []), (2, [Answer.CANCELLED])])
def test_offer_closes_when_it_can_no_longer_be_accepted(invalidate_offer, revision, expected_answers):
    driver = BritishDriver(revision=revision)
    (offer_event,) = driver.ben.offer_deal(PlayWeakLeadership(), driver.cat.build_act(build_vote(MARKET, AYE)))
    invalidate_offer(driver)
    assert [event.answer for event in driver.list_events(events.OfferClosed)] == expected_answers
    assert not driver.cat.view.can_accept(offer_event.offer)
