"""Advance votes and idle windows (rulings 34 and 35)."""

import pytest

from games.british import BritishGame, moves
from games.british.model import events
from games.british.model.sheets import FORFEIT, KEPT, LAPSED, OPEN
from games.british.scenario.constants import LABOUR
from games.core.game import Entrant, Substitute
from tests.support.british_driver import (
    ABSTAIN,
    AYE,
    IMMIGRATION,
    ISSUES,
    MARKET,
    NO,
    SEAT_NAMES,
    WELFARE,
    WINDOW_SECONDS,
    BritishDriver,
    build_vote,
    make_deal,
)


def set_votes(seat, choices):
    return seat.play_move(moves.SetAdvanceVotes(tuple(choices.items()), len(seat.member.sheet)))


def deal_with_computers():
    """Deal a game that skips idle windows, in which Ada and Ben are Labour's only humans, and decide one issue."""
    driver = BritishDriver(SEAT_NAMES[2:6], skips_idle_windows=True)
    driver.mark_party_ready(LABOUR)
    driver.cast_awaited_votes(LABOUR, AYE)
    return driver


def test_votes_are_cast_in_seat_order_when_the_division_opens(driver):
    set_votes(driver.cat, {MARKET: NO, WELFARE: AYE})
    set_votes(driver.ben, {MARKET: ABSTAIN})
    driver.mark_party_ready(LABOUR)
    assert driver.labour.ballot.votes == ((1, ABSTAIN), (2, NO))
    assert [vote.issue for vote in driver.cat.view.advance_votes] == [WELFARE]
    with driver.expect_illegal_move("votes are final"):
        driver.cat.cast_vote(AYE)


def test_vote_can_be_changed_and_revoked(driver):
    set_votes(driver.ben, {MARKET: AYE})
    set_votes(driver.cat, {MARKET: AYE})
    set_votes(driver.ben, {MARKET: NO})
    set_votes(driver.cat, {MARKET: None})
    driver.mark_party_ready(LABOUR)
    assert driver.labour.ballot.votes == ((1, NO),)


def test_invalid_votes_are_refused(driver):
    with driver.expect_illegal_move("Only members of the Labour Party"):
        set_votes(driver.gus, {MARKET: AYE})
    with driver.expect_illegal_move("no such issue"):
        set_votes(driver.ada, {len(ISSUES): AYE})
    for votes, line_count in (((), 0), (((MARKET, AYE), (MARKET, NO)), 0), (((MARKET, AYE),), 1)):
        with driver.expect_illegal_move("not valid"):
            driver.ada.play_move(moves.SetAdvanceVotes(votes, line_count))
    driver.mark_party_ready(LABOUR)
    with driver.expect_illegal_move("Common Market has already opened"):
        set_votes(driver.ada, {WELFARE: AYE, MARKET: AYE})
    driver.settle_labour()
    with driver.expect_illegal_move("No issue is left"):
        set_votes(driver.ada, {WELFARE: AYE})


def test_votes_are_cleared_by_leaving_and_by_substitution(driver):
    for seat in (driver.ben, driver.cat, driver.dan):
        set_votes(seat, {MARKET: AYE})
    driver.ben.resign_from_party()
    driver.ben.join_party(LABOUR)
    driver.apply_host_move(Substitute(driver.cat.seat, Entrant(name="Zoe")))
    driver.mark_party_ready(LABOUR)
    assert driver.labour.ballot.votes == ((driver.dan.seat, AYE),)


def test_vote_is_not_cast_in_another_ballot(driver):
    set_votes(driver.ada, {MARKET: AYE})
    driver.ben.play_move(moves.MoveOrder((WELFARE,)))
    assert driver.labour.ballot.votes == ()
    driver.cast_awaited_votes(LABOUR, NO)
    driver.mark_party_ready(LABOUR)
    assert driver.labour.ballot.votes == ((driver.ada.seat, AYE),)


@pytest.mark.parametrize(("choice", "other_votes"), [(AYE, "-YYNNN"), (NO, "-YYYNN")])
def test_vote_of_the_minister_is_also_the_casting_vote(driver, choice, other_votes):
    set_votes(driver.ada, {MARKET: choice})
    driver.mark_party_ready(LABOUR)
    assert BritishGame.load_json(driver.game.dump_json()).state == driver.game.state
    driver.cast_labour_votes(other_votes)
    [division] = driver.house.divisions
    assert (division.casting_vote, driver.labour.stands[MARKET]) == (choice, choice is AYE)


def test_tie_at_the_deadline_is_broken_at_once(driver):
    set_votes(driver.ada, {MARKET: AYE})
    set_votes(driver.ben, {MARKET: NO})
    driver.mark_party_ready(LABOUR)
    driver.advance_time(driver.house.timing.ballot)
    assert driver.labour.stands[MARKET] is True


def test_tied_divisions_run_at_once_if_all_votes_are_set():
    driver = BritishDriver(skips_idle_windows=True)
    for index, seat in enumerate(driver.list_members(LABOUR)):
        set_votes(seat, dict.fromkeys(ISSUES, NO if index % 2 else AYE))
    for seat in driver.list_members(LABOUR)[:4]:
        seat.play_move(moves.Ready())
    assert driver.labour.stands == (True,) * len(ISSUES)


def test_abstention_of_the_minister_keeps_the_window(driver):
    set_votes(driver.ada, {MARKET: ABSTAIN})
    set_votes(driver.ben, {MARKET: ABSTAIN})
    driver.mark_party_ready(LABOUR)
    driver.cast_labour_votes("--YYNN")
    assert driver.labour.ballot.caster == driver.ada.seat


def test_vote_by_hand_keeps_the_window_after_an_earlier_advance_vote(driver):
    set_votes(driver.ada, {MARKET: AYE})
    driver.mark_party_ready(LABOUR)
    driver.cast_awaited_votes(LABOUR, AYE)
    driver.advance_time(WINDOW_SECONDS)
    driver.cast_labour_votes("YYYNNN")
    assert driver.labour.ballot.caster == driver.ada.seat


def test_substitute_for_the_minister_keeps_the_window(driver):
    set_votes(driver.ada, {MARKET: AYE})
    driver.mark_party_ready(LABOUR)
    driver.apply_host_move(Substitute(driver.ada.seat, Entrant(name="Zoe")))
    driver.cast_labour_votes("-YYNNN")
    assert driver.labour.ballot.caster == driver.ada.seat


def test_minister_who_has_resigned_has_no_casting_vote(driver):
    set_votes(driver.ada, {MARKET: AYE})
    driver.mark_party_ready(LABOUR)
    driver.ada.resign_from_party()
    driver.advance_time(driver.house.timing.ballot)
    assert driver.house.divisions[0].casting_vote is None


def test_warning_covers_a_promise_whose_condition_is_open(driver):
    driver.ben.make_promise(build_vote(WELFARE, AYE), driver.cat.build_act(build_vote(MARKET, AYE)))
    assert driver.ben.view.list_broken_lines(moves.SetAdvanceVotes(((WELFARE, NO),))) == [*driver.ben.member.sheet]
    assert not driver.ben.view.list_broken_lines(moves.SetAdvanceVotes(((WELFARE, AYE), (MARKET, NO))))
    assert not driver.ben.view.list_broken_lines(moves.SetAdvanceVotes(((WELFARE, None),)))


@pytest.mark.parametrize(("choice", "expected_status"), [(AYE, KEPT), (NO, FORFEIT)])
def test_vote_set_after_a_promise_is_judged(driver, choice, expected_status):
    driver.ben.make_promise(build_vote(MARKET, AYE))
    set_votes(driver.ben, {MARKET: choice})
    driver.settle_labour()
    assert driver.ben.statuses == [expected_status]


def test_vote_that_would_break_a_later_deal_is_not_cast(driver):
    set_votes(driver.ben, {MARKET: NO})
    make_deal(driver.ben, build_vote(MARKET, AYE), driver.cat, build_vote(WELFARE, AYE))
    assert driver.ben.view.list_suspended_votes() == [*driver.ben.view.advance_votes]
    driver.mark_party_ready(LABOUR)
    driver.cat.cast_vote(AYE)
    [event] = driver.list_events(events.AdvanceVoteSuspended)
    assert (event.audience, event.promise) == ((driver.ben.seat,), driver.ben.member.sheet[0].promise)
    assert driver.ben.view.ballot
    driver.cast_awaited_votes(LABOUR, AYE)
    assert (driver.ben.statuses, driver.ben.view.advance_votes) == ([KEPT], ())


def test_vote_is_cast_once_the_later_promise_has_lapsed(driver):
    set_votes(driver.ben, {IMMIGRATION: NO})
    driver.ben.make_promise(build_vote(IMMIGRATION, AYE), driver.cat.build_act(build_vote(MARKET, AYE)))
    driver.mark_party_ready(LABOUR)
    driver.cast_awaited_votes(LABOUR, NO)
    driver.advance_time(WINDOW_SECONDS)
    assert (driver.ben.statuses, driver.labour.ballot.votes) == ([LAPSED], ((driver.ben.seat, NO),))


def test_every_division_runs_at_once_if_all_votes_are_set():
    driver = BritishDriver(skips_idle_windows=True)
    for seat in driver.list_members(LABOUR):
        set_votes(seat, dict.fromkeys(ISSUES, AYE))
    for seat in driver.list_members(LABOUR)[:4]:
        seat.play_move(moves.Ready())
    assert driver.labour.stands == (True,) * len(ISSUES)


def test_skipped_windows_are_no_opportunity_to_keep_a_promise():
    driver = BritishDriver(skips_idle_windows=True)
    driver.ben.make_promise(moves.MoveExpulsion(driver.cat.seat), moves.Stand(LABOUR, MARKET, True))
    driver.mark_party_ready(LABOUR)
    driver.cast_awaited_votes(LABOUR, AYE)
    driver.advance_time(WINDOW_SECONDS + 1)
    driver.settle_labour()
    [line] = driver.ben.member.sheet
    assert (line.status, line.opportunity.since, line.opportunity.is_complete) == (OPEN, driver.now, False)


@pytest.mark.parametrize(
    ("computers", "skips_idle_windows", "expected_is_open"),
    [((), True, True), (SEAT_NAMES[:6], True, True), (SEAT_NAMES[5:6], True, False), ((), False, False)],
)
def test_window_is_kept_only_where_humans_can_bargain_with_computers(computers, skips_idle_windows, expected_is_open):
    driver = BritishDriver(computers, skips_idle_windows=skips_idle_windows)
    for seat in driver.seats:
        if seat.member.is_person:
            seat.play_move(moves.Ready())
    driver.cast_awaited_votes(LABOUR, AYE)
    assert (driver.labour.ballot is not None) is expected_is_open


def test_last_advance_vote_ends_the_window():
    driver = deal_with_computers()
    set_votes(driver.ada, {IMMIGRATION: AYE})
    set_votes(driver.ben, {WELFARE: AYE})
    assert driver.labour.ballot is None
    set_votes(driver.ben, {IMMIGRATION: NO})
    assert (driver.labour.ballot.votes, driver.labour.pause_until) == (((0, AYE), (1, NO)), None)


def test_suspended_vote_does_not_end_the_window():
    driver = deal_with_computers()
    set_votes(driver.ada, {IMMIGRATION: AYE})
    driver.ada.make_promise(build_vote(IMMIGRATION, NO))
    set_votes(driver.ben, {IMMIGRATION: NO})
    assert driver.labour.ballot is None


def test_votes_change_nothing_public_while_the_party_is_not_ready():
    driver = deal_with_computers()
    driver.ada.play_move(moves.Ready(False))
    public_view = driver.game.view(None)
    driver.advance_time(1)
    assert [set_votes(seat, {IMMIGRATION: AYE}) for seat in (driver.ada, driver.ben)] == [[], []]
    assert driver.game.view(None) == public_view
