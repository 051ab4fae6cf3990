"""Tests of ballots, readiness and cool-downs (rulings 1 to 6, 11 and 12)."""

import pytest

from games.british import moves
from games.british.model import events
from games.british.moves import Question, Topic
from games.british.scenario.constants import CONSERVATIVE, LABOUR
from tests.support.british_driver import (
    ABSTAIN,
    AYE,
    BALLOT_SECONDS,
    DISARMAMENT,
    IMMIGRATION,
    ISSUES,
    MARKET,
    NO,
    RENT_DECONTROL,
    SEAT_NAMES,
    WELFARE,
    WINDOW_SECONDS,
    BritishDriver,
)


def test_1_one_aye_carries_a_motion_when_no_other_member_votes(driver):
    driver.mark_party_ready(LABOUR)
    driver.ben.cast_vote(AYE)
    driver.advance_time(BALLOT_SECONDS)
    assert driver.labour.stands[MARKET] is True


def test_1_a_ballot_stays_open_when_the_result_is_certain(driver):
    driver.mark_party_ready(LABOUR)
    driver.cast_labour_votes("YYYYY-")
    assert driver.game.awaited_seats == [driver.fay.seat]
    driver.fay.cast_vote(NO)
    assert driver.labour.ballot is None


def test_1_votes_are_public_and_final(driver):
    driver.mark_party_ready(LABOUR)
    driver.ben.cast_vote(AYE)
    assert driver.game.view(None).house.caucuses[LABOUR].ballot.votes == ((driver.ben.seat, AYE),)
    with driver.expect_illegal_move("final"):
        driver.ben.cast_vote(NO)


def test_1_finished_divisions_stay_on_the_public_record(driver):
    driver.ben.move_expulsion(driver.fay)
    driver.cast_awaited_votes(LABOUR, NO)
    driver.settle_labour("NNYYNYN")
    divisions = driver.game.view(None).house.divisions
    assert [ballot.question.subject for ballot in divisions] == list(ISSUES)
    assert [len(ballot.list_voters(AYE)) for ballot in divisions] == [0, 0, 6, 6, 0, 6, 0]


def test_2_only_current_members_vote(driver):
    driver.fay.resign_from_party()
    driver.mark_party_ready(LABOUR)
    with driver.expect_illegal_move("Independent"):
        driver.fay.play_move(moves.Vote(driver.labour.ballot.number, AYE))
    with driver.expect_illegal_move("other party"):
        driver.gus.play_move(moves.Vote(driver.labour.ballot.number, AYE))


def test_2_leaving_removes_a_vote_from_the_open_ballot_but_not_a_finished_one(driver):
    driver.mark_party_ready(LABOUR)
    driver.cast_labour_votes("NYYAAA")
    driver.advance_time(WINDOW_SECONDS)
    driver.cast_labour_votes("NYYAA-")
    driver.ben.resign_from_party()
    driver.cat.resign_from_party()
    driver.fay.cast_vote(ABSTAIN)
    assert driver.labour.stands[:2] == (True, False)


def test_3_casting_vote_may_differ_from_the_ministers_ordinary_vote(driver):
    driver.mark_party_ready(LABOUR)
    driver.cast_labour_votes("NNNYYY")
    with driver.expect_illegal_move("Only the Minister"):
        driver.ben.cast_vote(AYE)
    with driver.expect_illegal_move("Aye or No"):
        driver.ada.cast_vote(ABSTAIN)
    driver.ada.cast_vote(AYE)
    assert driver.labour.stands[MARKET] is True


@pytest.mark.parametrize(("vote_codes", "is_carried"), [("YYYNNN", True), ("NYYYNN", False), ("AYYNNA", False)])
def test_3_ministers_ordinary_vote_decides_a_tie_after_the_casting_vote_timeout(driver, vote_codes, is_carried):
    driver.mark_party_ready(LABOUR)
    driver.cast_labour_votes(vote_codes)
    driver.advance_time(WINDOW_SECONDS)
    assert driver.labour.stands[MARKET] is is_carried


def test_3_tied_motion_fails_if_the_minister_resigns_before_the_casting_vote(driver):
    driver.mark_party_ready(LABOUR)
    driver.cast_labour_votes("YYYNNN")
    driver.ada.resign_from_party()
    assert driver.labour.stands[MARKET] is False


def test_3_tied_conservative_motion_fails(driver):
    driver.hal.move_expulsion(driver.gus)
    for seat, choice in zip(driver.list_members(CONSERVATIVE), [AYE, NO] * 3, strict=True):
        seat.cast_vote(choice)
    assert driver.conservatives.ballot is None
    assert driver.gus.party is CONSERVATIVE


def test_4_queue_priority_is_election_then_leader_expulsion_then_fifo(driver):
    driver.ben.move_expulsion(driver.fay)
    driver.cat.move_expulsion(driver.eve)
    driver.dan.move_expulsion(driver.ada)
    driver.eve.move_expulsion(driver.cat)
    for choice in (NO, AYE, driver.ben, NO, NO):
        driver.cast_awaited_votes(LABOUR, choice)
    questions = [event.ballot.question for event in driver.list_events(events.BallotOpened)]
    expulsions = [Question(Topic.EXPULSION, seat.seat) for seat in (driver.fay, driver.ada, driver.eve, driver.cat)]
    assert questions == [*expulsions[:2], Question(Topic.LEADER), *expulsions[2:]]


def test_4_member_has_one_queued_motion_and_an_obsolete_one_is_dropped(driver):
    driver.ben.move_expulsion(driver.fay)
    driver.cat.move_expulsion(driver.eve)
    with driver.expect_illegal_move("already have a motion waiting"):
        driver.cat.move_expulsion(driver.dan)
    driver.eve.resign_from_party()
    assert driver.labour.waiting == ()


def test_4_divisions_and_other_motions_alternate(driver):
    driver.mark_party_ready(LABOUR)
    driver.ben.move_expulsion(driver.fay)
    driver.cat.move_expulsion(driver.eve)
    for _ in range(5):
        driver.cast_awaited_votes(LABOUR, NO)
        driver.advance_time(WINDOW_SECONDS)
    topics = [event.ballot.question.topic for event in driver.list_events(events.BallotDecided)]
    assert topics == [Topic.ISSUE, Topic.EXPULSION, Topic.ISSUE, Topic.EXPULSION, Topic.ISSUE]


def test_5_readiness_requires_more_than_half_of_a_partys_humans(driver):
    for seat in (driver.ada, driver.ben, driver.cat):
        seat.play_move(moves.Ready())
    assert driver.labour.ballot is None
    driver.dan.play_move(moves.Ready())
    assert driver.labour.ballot
    assert driver.list_events(events.ReadinessChanged) == [events.ReadinessChanged(LABOUR, True)]


def test_5_withdrawing_readiness_stops_the_next_division_and_not_the_open_one(driver):
    driver.mark_party_ready(LABOUR)
    for seat in (driver.ada, driver.ben, driver.cat):
        seat.play_move(moves.Ready(False))
    driver.cast_awaited_votes(LABOUR, AYE)
    driver.advance_time(10 * WINDOW_SECONDS)
    assert driver.labour.stands[:2] == (True, None)
    assert driver.labour.ballot is None


def test_5_computer_members_do_not_count_toward_readiness():
    driver = BritishDriver(computers=SEAT_NAMES[1:6])
    for seat in driver.list_members(LABOUR)[1:]:
        seat.play_move(moves.Ready())
    assert not driver.house.is_ready(LABOUR)


def test_5_computer_party_is_ready_when_half_of_all_humans_are_including_independents():
    driver = BritishDriver(computers=SEAT_NAMES[:10])
    driver.lee.resign_from_party()
    assert not driver.house.is_ready(LABOUR)
    driver.lee.play_move(moves.Ready())
    assert driver.labour.ballot


def test_5_game_without_humans_bargains_for_three_ballot_durations():
    driver = BritishDriver(computers=SEAT_NAMES)
    driver.advance_time(3 * BALLOT_SECONDS - 1)
    assert driver.game.awaited_seats == []
    driver.advance_time(1)
    assert driver.game.awaited_seats == [*range(6), driver.gus.seat]


def test_5_a_settled_party_keeps_its_other_moves(driver):
    driver.settle_labour()
    driver.ben.move_expulsion(driver.fay)
    driver.cast_awaited_votes(LABOUR, AYE)
    assert driver.fay.party is None


def test_6_divisions_run_in_the_default_order_one_window_apart(driver):
    driver.mark_party_ready(LABOUR)
    driver.cast_awaited_votes(LABOUR, AYE)
    driver.advance_time(WINDOW_SECONDS - 1)
    assert driver.labour.ballot is None
    driver.advance_time(1)
    assert driver.labour.ballot.question == Question(Topic.ISSUE, IMMIGRATION)


def test_6_a_motion_sets_the_order_until_the_first_division(driver):
    driver.ben.play_move(moves.MoveOrder((RENT_DECONTROL, WELFARE)))
    driver.cast_awaited_votes(LABOUR, AYE)
    driver.mark_party_ready(LABOUR)
    with driver.expect_illegal_move("fixed"):
        driver.cat.play_move(moves.MoveOrder((DISARMAMENT,)))
    driver.settle_labour()
    assert [ballot.question.subject for ballot in driver.house.divisions] == [6, 2, 0, 1, 3, 4, 5]


def test_11_motion_against_the_leader_suspends_leader_moves(driver):
    driver.mark_party_ready(CONSERVATIVE)
    driver.fay.resign_from_party()
    driver.fay.apply_to_party(CONSERVATIVE)
    driver.hal.move_expulsion(driver.gus)
    leader_moves = moves.Publish(), moves.Expel(driver.hal.seat), moves.Admit(5), moves.GivePatronage(driver.hal.seat)
    for move in leader_moves:
        with driver.expect_illegal_move("suspended"):
            driver.gus.play_move(move)
    driver.gus.cast_vote(NO)
    assert driver.gus.seat not in driver.game.awaited_seats


def test_11_the_labour_minister_is_not_suspended(driver):
    driver.ben.move_expulsion(driver.ada)
    driver.ada.play_move(moves.GivePatronage(driver.cat.seat))
    assert driver.cat.member.patronage


def test_11_lost_motion_cool_down_is_two_ballot_durations_and_ten_for_its_mover(driver):
    driver.hal.move_expulsion(driver.gus)
    driver.cast_awaited_votes(CONSERVATIVE, NO)
    repeat_motion = moves.MoveExpulsion(driver.gus.seat)
    legality = []
    for seconds in (2 * BALLOT_SECONDS - 1, 1, 8 * BALLOT_SECONDS - 1, 1):
        driver.advance_time(seconds)
        legality.append((driver.ivy.view.is_legal(repeat_motion), driver.hal.view.is_legal(repeat_motion)))
    assert legality == [(False, False), (True, False), (True, False), (True, True)]


def test_11_check_move_accepts_a_motion_at_the_cool_down_expiry_time(driver):
    driver.hal.move_expulsion(driver.gus)
    driver.cast_awaited_votes(CONSERVATIVE, NO)
    view, repeat_motion = driver.ivy.view, moves.MoveExpulsion(driver.gus.seat)
    assert not view.is_legal(repeat_motion)
    assert view.check_move(repeat_motion, now=2 * BALLOT_SECONDS) is None


def test_11_lost_motion_drops_its_duplicates_and_blocks_its_mover(driver):
    driver.ben.move_expulsion(driver.fay)
    driver.cat.move_expulsion(driver.fay)
    driver.cast_awaited_votes(LABOUR, NO)
    assert driver.labour.ballot is None
    with driver.expect_illegal_move("last motion was lost"):
        driver.ben.move_expulsion(driver.eve)


def test_11_counter_proposal_and_challenge_are_exempt_from_the_cool_down(driver):
    driver.mark_party_ready(CONSERVATIVE)
    for trigger in (lambda: None, lambda: driver.gus.expel_member(driver.lee), driver.gus.publish_programme):
        trigger()
        driver.hal.move_expulsion(driver.gus)
        driver.cast_awaited_votes(CONSERVATIVE, NO)
    assert len(driver.list_events(events.BallotDecided)) == 3


def test_11_rejected_applicant_has_a_cool_down_of_ten_ballot_durations_per_party(driver):
    driver.fay.resign_from_party()
    driver.fay.apply_to_party(LABOUR)
    driver.cast_awaited_votes(LABOUR, NO)
    with driver.expect_illegal_move("10 minutes"):
        driver.fay.apply_to_party(LABOUR)
    driver.fay.apply_to_party(CONSERVATIVE)
    driver.gus.play_move(moves.TurnAway(driver.fay.seat))
    with driver.expect_illegal_move("10 minutes"):
        driver.fay.apply_to_party(CONSERVATIVE)


def test_12_inactive_players_remain_members_abstain_and_are_scored(driver):
    result = driver.finish_game()
    assert [score.member.history for score in result.scores] == [(LABOUR,)] * 6 + [(CONSERVATIVE,)] * 6
    assert driver.labour.stands == driver.conservatives.stands == (False,) * 7
