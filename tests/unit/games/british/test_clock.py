"""Tests of deadlines (rulings 7 to 10), paces and host moves."""

import pytest

from games.british import BritishGame, moves
from games.british.model import events
from games.british.model.house import Phase
from games.british.scenario.constants import CONSERVATIVE, LABOUR
from games.core.game import Close, Entrant, Extend, IllegalMove, Substitute
from games.core.pace import Pace
from games.core.simulation import deal_among
from tests.support.british_driver import (
    AYE,
    BALLOT_SECONDS,
    CLOSING_SECONDS,
    NO,
    PLAY_SECONDS,
    SEAT_NAMES,
    WINDOW_SECONDS,
    BritishDriver,
    parse_stands,
)


def test_7_draft_is_private_and_publishing_requires_party_readiness(driver):
    assert driver.gus.play_move(moves.Draft(parse_stands("YN-----"))) == []
    driver.gus.play_move(moves.Draft(parse_stands("--Y----")))
    assert (driver.gus.view.draft, driver.hal.view.draft) == (parse_stands("YNY----"), parse_stands("-------"))
    with driver.expect_illegal_move("ready"):
        driver.gus.play_move(moves.Publish())


def test_7_a_programme_is_final_after_a_window(driver):
    driver.mark_party_ready(CONSERVATIVE)
    driver.gus.publish_programme("YYYNNNY")
    with driver.expect_illegal_move("cannot be changed"):
        driver.gus.play_move(moves.Draft(parse_stands("N------")))
    assert not driver.conservatives.is_settled
    driver.advance_time(WINDOW_SECONDS)
    assert driver.conservatives.stands == parse_stands("YYYNNNY")


def test_7_programme_is_final_immediately_if_the_challenge_fails(driver):
    driver.mark_party_ready(CONSERVATIVE)
    driver.gus.publish_programme()
    driver.hal.move_expulsion(driver.gus)
    driver.advance_time(WINDOW_SECONDS)
    assert not driver.conservatives.is_settled
    driver.cast_awaited_votes(CONSERVATIVE, NO)
    assert driver.conservatives.is_settled


def test_7_programme_is_discarded_if_the_leader_is_expelled(driver):
    driver.mark_party_ready(CONSERVATIVE)
    driver.gus.publish_programme()
    driver.hal.move_expulsion(driver.gus)
    driver.cast_awaited_votes(CONSERVATIVE, AYE)
    driver.cast_awaited_votes(CONSERVATIVE, driver.hal)
    assert (driver.conservatives.stands, driver.conservatives.publication, driver.hal.view.draft) == (
        parse_stands("-------"),
        None,
        parse_stands("-------"),
    )


def test_8_at_the_deadline_the_open_ballot_finishes_and_queued_motions_lapse(driver):
    driver.advance_time(PLAY_SECONDS - 1)
    driver.ben.move_expulsion(driver.ada)
    driver.cat.move_expulsion(driver.fay)
    driver.advance_time(1)
    driver.cast_awaited_votes(LABOUR, AYE)
    driver.cast_awaited_votes(LABOUR, driver.ben)
    driver.settle_labour()
    assert (driver.ada.party, driver.fay.party, driver.get_leader(LABOUR)) == (None, LABOUR, driver.ben)
    assert driver.now == PLAY_SECONDS


def test_8_unpublished_draft_is_final_after_the_timeout_with_blanks_against(driver):
    driver.gus.set_hand(4, 4, 4, 4, 4, 4, 4)
    driver.gus.play_move(moves.Draft(parse_stands("Y-Y----")))
    driver.advance_time(PLAY_SECONDS + BALLOT_SECONDS - 1)
    assert not driver.conservatives.is_settled
    driver.advance_time(1)
    assert driver.conservatives.stands == parse_stands("YNYNNNN")


def test_8_a_programme_published_after_the_deadline_has_no_challenge(driver):
    driver.advance_time(PLAY_SECONDS)
    driver.gus.publish_programme()
    assert driver.conservatives.is_settled


def test_8_window_open_at_the_deadline_still_allows_a_challenge(driver):
    driver.mark_party_ready(CONSERVATIVE)
    driver.gus.publish_programme()
    driver.close_bargaining()
    driver.hal.move_expulsion(driver.gus)
    driver.cast_awaited_votes(CONSERVATIVE, AYE)
    driver.cast_awaited_votes(CONSERVATIVE, driver.ivy)
    assert driver.list_events(events.ProgrammeDemanded) == [events.ProgrammeDemanded(driver.ivy.seat, BALLOT_SECONDS)]


def test_8_motions_and_membership_changes_are_blocked_until_the_closing_period(driver):
    driver.lee.resign_from_party()
    driver.lee.apply_to_party(CONSERVATIVE)
    driver.close_bargaining()
    for seat, move in [
        (driver.ben, moves.Resign()),
        (driver.ben, moves.MoveExpulsion(driver.fay.seat)),
        (driver.gus, moves.Expel(driver.hal.seat)),
        (driver.gus, moves.Admit(driver.lee.seat)),
    ]:
        with driver.expect_illegal_move("closing period"):
            seat.play_move(move)
    driver.gus.publish_programme()
    assert driver.gus.seat not in driver.game.awaited_seats
    driver.settle_labour()
    assert driver.game.awaited_seats == [driver.gus.seat]


def test_8_application_to_labour_stays_pending_after_the_deadline(driver):
    driver.lee.resign_from_party()
    driver.mark_party_ready(LABOUR)
    driver.lee.apply_to_party(LABOUR)
    driver.close_bargaining()
    driver.settle_labour()
    assert driver.labour.ballot is None
    driver.gus.publish_programme()
    driver.cast_awaited_votes(LABOUR, AYE)
    assert driver.lee.party is LABOUR


def test_9_closing_period_starts_when_both_parties_have_settled(driver):
    driver.settle_labour()
    driver.advance_time(10 * CLOSING_SECONDS)
    assert driver.house.phase is Phase.BARGAINING
    driver.settle_conservatives()
    driver.advance_time(CLOSING_SECONDS - 1)
    driver.ben.give_favours(driver.gus)
    driver.advance_time(1)
    assert driver.game.result
    with driver.expect_illegal_move("over"):
        driver.ben.give_favours(driver.gus)


def test_9_window_open_at_the_bell_allows_a_counter_proposal_and_election(driver):
    driver.settle_parties()
    driver.advance_time(CLOSING_SECONDS - 1)
    driver.gus.expel_member(driver.lee)
    driver.advance_time(1)
    with driver.expect_illegal_move("bell"):
        driver.ben.give_favours(driver.gus)
    with driver.expect_illegal_move("bell"):
        driver.ben.move_expulsion(driver.ada)
    driver.lee.move_expulsion(driver.gus)
    driver.cast_awaited_votes(CONSERVATIVE, AYE)
    assert driver.game.result is None
    driver.cast_awaited_votes(CONSERVATIVE, driver.lee)
    assert driver.game.result.scores[driver.lee.seat].leads


def test_9_queued_motions_lapse_at_the_bell(driver):
    driver.settle_parties()
    driver.advance_time(CLOSING_SECONDS - 1)
    driver.ben.move_expulsion(driver.fay)
    driver.cat.move_expulsion(driver.eve)
    driver.advance_time(1)
    driver.cast_awaited_votes(LABOUR, AYE)
    assert driver.game.result
    assert (driver.fay.party, driver.eve.party) == (None, LABOUR)


def test_10_an_expulsion_takes_effect_after_a_window_and_one_at_a_time(driver):
    driver.gus.expel_member(driver.lee)
    with driver.expect_illegal_move("One expulsion at a time"):
        driver.gus.expel_member(driver.kim)
    driver.advance_time(WINDOW_SECONDS - 1)
    assert driver.lee.party is CONSERVATIVE
    driver.advance_time(1)
    assert driver.lee.party is None


@pytest.mark.parametrize(
    ("choice", "expected_leader_party", "expected_target_party"), [(AYE, None, CONSERVATIVE), (NO, CONSERVATIVE, None)]
)
def test_10_counter_proposal_expels_either_the_leader_or_the_target(
    driver, choice, expected_leader_party, expected_target_party
):
    driver.gus.expel_member(driver.lee)
    driver.kim.move_expulsion(driver.gus)
    driver.cast_awaited_votes(CONSERVATIVE, choice)
    driver.advance_time(WINDOW_SECONDS)
    assert (driver.gus.party, driver.lee.party) == (expected_leader_party, expected_target_party)


@pytest.mark.parametrize("seat_name", ["gus", "lee"])
def test_10_expulsion_lapses_if_the_leader_or_the_target_resigns(driver, seat_name):
    driver.gus.expel_member(driver.lee)
    getattr(driver, seat_name).resign_from_party()
    driver.advance_time(WINDOW_SECONDS)
    assert [event.is_expelled for event in driver.list_events(events.MemberLeft)] == [False]


@pytest.mark.parametrize(
    ("pace", "play_seconds", "ballot_seconds", "window_seconds", "closing_seconds"),
    [
        (Pace.LIVE, 7200, 60, 30, 120),
        (Pace.QUICK, 1800, 45, 20, 120),
        (Pace.POST, 604800, 43200, 21600, 43200),
    ],
)
def test_pace_sets_phase_deadlines_in_a_game_without_moves(
    pace, play_seconds, ballot_seconds, window_seconds, closing_seconds
):
    driver = BritishDriver(pace=pace)
    assert closing_seconds / 15 <= driver.game.tick_seconds <= window_seconds / 2
    driver.finish_game()
    phase_deadlines = {event.phase: event.ends_at for event in driver.list_events(events.PhaseBegan)}
    assert phase_deadlines[Phase.SETTLEMENT] == play_seconds
    assert phase_deadlines[Phase.BELL] == play_seconds + 7 * (ballot_seconds + window_seconds) + closing_seconds


@pytest.mark.parametrize(
    ("minutes", "expected_remaining_seconds"), [(None, [3600, 600, 60]), (10, [300, 60]), (1, [30])]
)
def test_time_warnings_start_at_half_of_the_duration(minutes, expected_remaining_seconds):
    driver = BritishDriver(minutes=minutes)
    driver.finish_game()
    assert [event.remaining_seconds for event in driver.list_events(events.TimeWarning)] == expected_remaining_seconds


def test_late_move_expires_deadlines_first_and_late_illegal_move_changes_no_state(driver):
    driver.now = PLAY_SECONDS + 1
    with driver.expect_illegal_move("closing period"):
        driver.ben.resign_from_party()
    assert events.PhaseBegan(Phase.SETTLEMENT, PLAY_SECONDS) in driver.ben.give_favours(driver.cat)


def test_the_host_can_close_the_bargaining_once(driver):
    driver.advance_time(100)
    driver.close_bargaining()
    assert driver.labour.ballot.closes == driver.conservatives.publish_by == 100 + BALLOT_SECONDS
    with driver.expect_illegal_move("already over"):
        driver.apply_host_move(Close())


def test_substitute_inherits_hand_and_favours_but_not_readiness(driver):
    driver.cat.give_favours(driver.ben, 2)
    driver.ben.play_move(moves.Ready())
    hand = driver.ben.view.hand
    driver.apply_host_move(Substitute(driver.ben.seat, Entrant(name="Zoe")))
    member = driver.ben.view.me
    assert (member.name, member.favours, member.ready, driver.ben.view.hand) == ("Zoe", 6, False, hand)
    with driver.expect_illegal_move("no seat 12"):
        driver.apply_host_move(Substitute(12, Entrant(name="Zoe")))


def test_readiness_excludes_a_human_replaced_by_a_computer():
    driver = BritishDriver(computers=SEAT_NAMES[2:6])
    driver.ada.play_move(moves.Ready())
    driver.apply_host_move(Substitute(driver.ben.seat, Entrant(name="Ben", player="sincere")))
    assert driver.labour.ballot


@pytest.mark.parametrize(
    ("now", "expected_remaining_seconds"), [(0, [3600, 600, 60]), (4000, [600, 60]), (7190, [600, 60])]
)
def test_extension_postpones_the_deadline_and_its_warnings(now, expected_remaining_seconds):
    game = deal_among(BritishGame, ["human"] * 12, "extended")
    game.expire(now)
    game.apply_host_move(Extend(900), now)
    assert [event.remaining_seconds for event in game.expire(8099)] == expected_remaining_seconds
    game.expire(8100)
    with pytest.raises(IllegalMove, match="can be extended"):
        game.apply_host_move(Extend(60), 8100)
