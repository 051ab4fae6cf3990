"""Tests of promises and deals (rulings 21 to 26), and of limits on offers from computer members."""

import pytest

from games.british import moves
from games.british.model import events
from games.british.model.sheets import CANCELLED, FORFEIT, KEPT, LAPSED, OPEN
from games.british.model.sitting import Answer
from games.british.moves import Adopt, GiveFavours, Outcome, Question, Resign, Stand, Topic, VoteOn
from games.british.scenario.constants import CONSERVATIVE, LABOUR
from games.core.game import Entrant, Substitute
from tests.support.british_driver import (
    ABSTAIN,
    AYE,
    BALLOT_SECONDS,
    IMMIGRATION,
    ISSUES,
    MARKET,
    NO,
    SEAT_NAMES,
    WELFARE,
    WINDOW_SECONDS,
    BritishDriver,
    build_vote,
)


@pytest.mark.parametrize(
    ("seat_name", "deed"),
    [
        ("gus", moves.Expel(11)),
        ("gus", moves.GivePatronage(7)),
        ("ben", moves.MoveExpulsion(5)),
        ("ben", moves.PlayDisunity(MARKET)),
        ("ben", moves.PlayWeakLeadership()),
        ("ben", Resign()),
    ],
)
@pytest.mark.parametrize(
    ("is_affirmative", "is_performed", "expected_status"),
    [(1, 1, KEPT), (1, 0, FORFEIT), (0, 1, FORFEIT), (0, 0, KEPT)],
)
def test_21_a_pledge_is_to_make_a_move_or_not_to(
    driver, seat_name, deed, is_affirmative, is_performed, expected_status
):
    seat = getattr(driver, seat_name)
    seat.make_promise(moves.Act(seat.seat, deed, bool(is_affirmative)), stake=7)
    if is_performed:
        seat.play_move(deed)
    assert driver.finish_game().scores[seat.seat].forfeit_points == (-7 if expected_status is FORFEIT else 0)
    assert seat.statuses == [expected_status]


def test_21_pledge_is_the_pledgers_act_and_condition_is_at_most_three_clauses_about_others(driver):
    with driver.expect_illegal_move("of your own"):
        driver.ben.make_promise(driver.cat.build_act(Resign()))
    with driver.expect_illegal_move("someone else's"):
        driver.ben.make_promise(Resign(), driver.ben.build_act(build_vote(MARKET, AYE)))
    with driver.expect_illegal_move("at most 3"):
        driver.ben.make_promise(Resign(), *[Stand(LABOUR, issue, True) for issue in list(ISSUES)[:4]])


def test_21_a_condition_needs_all_of_its_clauses_or_any(driver):
    clauses = Stand(LABOUR, MARKET, False), Stand(CONSERVATIVE, MARKET, False)
    driver.ben.make_promise(Resign(), *clauses)
    driver.ben.make_promise(Resign(), *clauses, any_clause=True)
    driver.settle_parties("NNNNNNN", "YYYYYYY")
    driver.finish_game()
    assert driver.ben.statuses == [LAPSED, FORFEIT]


def test_21_stand_pledge_is_resolved_against_the_final_programme(driver):
    driver.gus.make_promise(Adopt(MARKET, True))
    driver.gus.make_promise(Adopt(IMMIGRATION, True))
    driver.mark_party_ready(CONSERVATIVE)
    driver.gus.publish_programme("YNNNNNN")
    assert driver.gus.statuses == [OPEN, OPEN]
    driver.advance_time(WINDOW_SECONDS)
    assert driver.gus.statuses == [KEPT, FORFEIT]


def test_21_promises_about_an_election_name_a_candidate(driver):
    election_question = Question(Topic.LEADER, driver.cat.seat)
    driver.ben.make_promise(VoteOn(election_question, AYE))
    driver.dan.make_promise(VoteOn(election_question, AYE))
    driver.eve.make_promise(Resign(), Outcome(election_question, True))
    driver.ada.resign_from_party()
    driver.dan.cast_vote(driver.dan)
    driver.cast_awaited_votes(LABOUR, driver.cat)
    driver.finish_game()
    assert driver.ben.statuses + driver.dan.statuses + driver.eve.statuses == [KEPT, FORFEIT, FORFEIT]


def test_21_a_promise_to_move_an_order_is_due_by_the_first_division(driver):
    driver.ben.make_promise(moves.MoveOrder())
    driver.cat.make_promise(moves.MoveOrder())
    driver.ben.play_move(moves.MoveOrder((WELFARE,)))
    driver.cast_awaited_votes(LABOUR, NO)
    driver.mark_party_ready(LABOUR)
    assert driver.ben.statuses + driver.cat.statuses == [KEPT, FORFEIT]


@pytest.mark.parametrize(
    ("seat_name", "deed"),
    [
        ("ben", Adopt(MARKET, True)),
        ("hal", build_vote(MARKET, AYE)),
        ("hal", moves.MoveOrder()),
        ("hal", moves.MoveExpulsion(11)),
        ("ben", moves.MoveExpulsion(11)),
        ("ada", moves.GivePatronage(5)),
        ("ben", GiveFavours(2, 49)),
    ],
)
def test_22_impossible_pledge_is_refused(driver, seat_name, deed):
    with driver.expect_illegal_move("."):
        getattr(driver, seat_name).make_promise(deed)


def test_22_already_decided_pledge_or_clause_is_refused(driver):
    driver.mark_party_ready(LABOUR)
    driver.ben.cast_vote(AYE)
    with driver.expect_illegal_move("already decided"):
        driver.ben.make_promise(build_vote(MARKET, AYE))
    with driver.expect_illegal_move("already decided"):
        driver.cat.make_promise(Resign(), driver.ben.build_act(build_vote(MARKET, AYE)))
    driver.cast_awaited_votes(LABOUR, AYE)
    with driver.expect_illegal_move("already decided"):
        driver.cat.make_promise(Resign(), Stand(LABOUR, MARKET, True))


def test_22_only_favours_given_after_the_promise_accumulate_toward_it(driver):
    driver.ben.give_favours(driver.cat, 2)
    driver.ben.make_promise(GiveFavours(driver.cat.seat, 2), driver.cat.build_act(build_vote(MARKET, AYE)))
    driver.ben.give_favours(driver.cat)
    assert driver.ben.statuses == [OPEN]
    driver.ben.give_favours(driver.cat)
    assert driver.ben.statuses == [KEPT]


def test_23_promise_is_forfeit_when_its_condition_is_met_after_the_pledge_was_broken(driver):
    driver.ben.make_promise(build_vote(MARKET, AYE), driver.cat.build_act(build_vote(IMMIGRATION, AYE)))
    driver.mark_party_ready(LABOUR)
    driver.cast_awaited_votes(LABOUR, NO)
    driver.advance_time(WINDOW_SECONDS)
    driver.cat.cast_vote(AYE)
    assert driver.ben.statuses == [OPEN]
    driver.advance_time(BALLOT_SECONDS)
    assert driver.ben.statuses == [FORFEIT]


def test_23_debt_is_forfeit_if_the_favours_were_spent(driver):
    driver.ben.make_promise(GiveFavours(driver.cat.seat), driver.cat.build_act(moves.PlayWeakLeadership()))
    driver.ben.give_favours(driver.dan, 4)
    driver.cat.play_move(moves.PlayWeakLeadership())
    driver.finish_game()
    assert driver.ben.statuses == [FORFEIT]


def test_23_not_voting_breaks_a_promise_to_vote_and_keeps_one_to_abstain(driver):
    for choice in (AYE, NO, ABSTAIN):
        driver.ben.make_promise(build_vote(MARKET, choice))
    driver.finish_game()
    assert driver.ben.statuses == [FORFEIT, FORFEIT, KEPT]


@pytest.mark.parametrize(("casting_vote", "expected_status"), [(AYE, KEPT), (NO, FORFEIT), (None, KEPT)])
def test_23_a_pledge_binds_a_casting_vote_that_is_used(driver, casting_vote, expected_status):
    driver.ada.make_promise(build_vote(MARKET, AYE))
    driver.mark_party_ready(LABOUR)
    driver.cast_labour_votes("YYYNNN")
    assert len(driver.ada.view.list_broken_lines(moves.Vote(1, NO))) == 1
    driver.ada.cast_vote(casting_vote) if casting_vote else driver.advance_time(WINDOW_SECONDS)
    assert driver.ada.statuses == [expected_status]


def test_23_pledge_without_an_opportunity_lapses(driver):
    driver.ben.make_promise(VoteOn(Question(Topic.EXPULSION, driver.fay.seat), AYE))
    for deed in (Adopt(MARKET, True), moves.Expel(driver.lee.seat), moves.GivePatronage(driver.ivy.seat)):
        driver.hal.make_promise(deed)
    driver.finish_game()
    assert driver.ben.statuses + driver.hal.statuses == [LAPSED] * 4


def test_23_clause_about_a_removed_voter_or_an_unheld_ballot_is_false_even_if_negated(driver):
    expulsion = Question(Topic.EXPULSION, driver.eve.seat)
    clauses = driver.fay.build_act(build_vote(MARKET, AYE)), driver.fay.build_negated_act(build_vote(MARKET, AYE))
    for clause in (*clauses, Outcome(expulsion, False), driver.cat.build_negated_act(VoteOn(expulsion, AYE))):
        driver.ben.make_promise(Resign(), clause)
    driver.mark_party_ready(LABOUR)
    driver.fay.cast_vote(AYE)
    driver.fay.resign_from_party()
    driver.finish_game()
    assert driver.ben.statuses == [LAPSED] * 4


def test_24_total_stake_is_limited_to_fifty_points_without_refunds(driver):
    driver.ben.make_promise(GiveFavours(driver.cat.seat), stake=48)
    driver.ben.give_favours(driver.cat)
    for stake in (3, 0, -1):
        with driver.expect_illegal_move("can stake 1 to 2"):
            driver.ben.make_promise(Resign(), stake=stake)


def test_24_sheet_is_limited_to_ten_lines_even_after_readmission(driver):
    for _ in range(10):
        driver.ben.make_promise(build_vote(MARKET, AYE), stake=1)
    driver.ben.resign_from_party()
    with driver.expect_illegal_move("Independent"):
        driver.ben.make_promise(moves.Apply(LABOUR))
    driver.ben.join_party(LABOUR)
    with driver.expect_illegal_move("limit is 10 promises"):
        driver.ben.make_promise(Resign())


def test_25_leaving_cancels_the_open_promises_and_no_others(driver):
    driver.ben.make_promise(driver.ben.build_negated_act(GiveFavours(driver.cat.seat)))
    driver.ben.make_promise(GiveFavours(driver.cat.seat))
    driver.ben.make_promise(build_vote(MARKET, AYE))
    driver.ben.give_favours(driver.cat)
    driver.ben.resign_from_party()
    driver.ben.join_party(LABOUR)
    driver.finish_game()
    assert driver.ben.statuses == [FORFEIT, KEPT, CANCELLED]


def test_25_promise_not_to_resign_is_cancelled_by_expulsion_but_not_resignation(driver):
    for seat in (driver.kim, driver.lee):
        seat.make_promise(seat.build_negated_act(Resign()), Stand(LABOUR, MARKET, False))
    driver.kim.resign_from_party()
    driver.gus.expel_member(driver.lee)
    driver.finish_game()
    assert driver.kim.statuses + driver.lee.statuses == [FORFEIT, CANCELLED]


def test_25_promise_about_applying_is_not_cancelled_by_leaving(driver):
    driver.lee.make_promise(driver.lee.build_negated_act(moves.Apply(LABOUR)))
    driver.gus.expel_member(driver.lee)
    driver.advance_time(WINDOW_SECONDS)
    driver.lee.apply_to_party(LABOUR)
    assert driver.lee.statuses == [FORFEIT]


def test_26_an_offer_is_private_and_binds_nobody_until_accepted(driver):
    public_view = driver.game.view(None)
    (offer_event,) = driver.ben.offer_deal(GiveFavours(driver.cat.seat), driver.cat.build_act(build_vote(MARKET, AYE)))
    assert offer_event.audience == (driver.ben.seat, driver.cat.seat)
    assert (driver.game.view(None), driver.dan.view.offers) == (public_view, ())
    driver.cat.answer_offer(True)
    (sender_line,), (recipient_line,) = driver.ben.member.sheet, driver.cat.member.sheet
    assert (sender_line.promise.clauses, recipient_line.promise.clauses) == (
        (recipient_line.promise.pledge,),
        (sender_line.promise.pledge,),
    )


def test_26_deal_records_neither_promise_if_one_has_become_illegal(driver):
    driver.ben.offer_deal(GiveFavours(driver.cat.seat), driver.cat.build_act(build_vote(MARKET, AYE)))
    driver.ben.make_promise(Resign(), stake=50)
    with driver.expect_illegal_move("no longer open"):
        driver.cat.play_move(moves.AnswerOffer(driver.ben.seat, 1, True))
    assert driver.cat.statuses == []


def test_26_offers_expire_after_five_ballot_durations_and_at_most_three_are_open(driver):
    for seat in (driver.cat, driver.dan, driver.eve):
        driver.ben.offer_deal(Resign(), seat.build_act(Resign()))
    with driver.expect_illegal_move("3 offers out"):
        driver.ben.offer_deal(Resign(), driver.fay.build_act(Resign()))
    driver.advance_time(5 * BALLOT_SECONDS - 1)
    driver.ben.play_move(moves.WithdrawOffer(driver.cat.seat))
    driver.dan.answer_offer(False)
    driver.advance_time(1)
    answers = [event.answer for event in driver.list_events(events.OfferClosed)]
    assert answers == [Answer.WITHDRAWN, Answer.DECLINED, Answer.EXPIRED]


def test_26_answer_to_a_replaced_offer_is_refused(driver):
    driver.ben.offer_deal(Resign(), driver.cat.build_act(build_vote(MARKET, AYE)))
    driver.ben.play_move(moves.WithdrawOffer(driver.cat.seat))
    driver.ben.offer_deal(Resign(), driver.cat.build_act(Resign()))
    with driver.expect_illegal_move("replaced"):
        driver.cat.play_move(moves.AnswerOffer(driver.ben.seat, 1, True))


def test_last_three_closed_offers_are_visible_only_to_sender_and_recipient(driver):
    for _ in range(5):
        driver.ben.offer_deal(Resign(), driver.cat.build_act(Resign()))
        driver.cat.answer_offer(False)
    assert [closed_offer.offer.number for closed_offer in driver.cat.view.closed_offers] == [3, 4, 5]
    assert (driver.ben.view.closed_offers, driver.dan.view.closed_offers) == (driver.cat.view.closed_offers, ())


def test_computer_offers_to_a_human_are_rate_limited_and_at_most_two_are_open():
    driver = BritishDriver(computers=SEAT_NAMES[1:], minutes=30)
    for sender in (driver.ben, driver.cat):
        sender.offer_deal(Resign(), driver.ada.build_act(Resign()))
        with driver.expect_illegal_move("not taking offers"):
            driver.dan.offer_deal(Resign(), driver.ada.build_act(Resign()))
        driver.advance_time(2 * BALLOT_SECONDS)
    assert driver.dan.view.blocked_recipients == (driver.ada.seat,)
    driver.ada.offer_deal(Resign(), driver.dan.build_act(Resign()))
    assert (driver.dan.view.blocked_recipients, driver.eve.view.blocked_recipients) == ((), (driver.ada.seat,))


def test_muting_privately_stops_computer_offers_and_no_others():
    driver = BritishDriver(computers=["ben"])
    driver.ben.offer_deal(Resign(), driver.ada.build_act(Resign()))
    assert all(event.audience for event in driver.ada.play_move(moves.MuteOffers()))
    assert (driver.ada.view.is_muted, driver.ada.view.received_offers, driver.cat.view.blocked_recipients) == (
        True,
        [],
        (),
    )
    driver.advance_time(10 * BALLOT_SECONDS)
    with driver.expect_illegal_move("not taking offers"):
        driver.ben.offer_deal(Resign(), driver.ada.build_act(Resign()))
    driver.cat.offer_deal(Resign(), driver.ada.build_act(Resign()))
    driver.ada.play_move(moves.MuteOffers(False))
    driver.ben.offer_deal(Resign(), driver.ada.build_act(Resign()))
    assert len(driver.ada.view.received_offers) == 2


def test_a_substitute_does_not_inherit_a_mute(driver):
    driver.ada.play_move(moves.MuteOffers())
    driver.apply_host_move(Substitute(driver.ada.seat, Entrant(name="Zoe")))
    assert not driver.ada.view.is_muted
