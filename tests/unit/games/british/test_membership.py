"""Tests of party membership, record cards, patronage and favours (rulings 13 to 20)."""

from games.british import moves
from games.british.model import events
from games.british.moves import GivePatronage, PlayWeakLeadership, WithdrawCharge
from games.british.scenario.constants import CONSERVATIVE, LABOUR, Conflict, compute_conflict_swing
from tests.support.british_driver import AYE, BALLOT_SECONDS, CLOSING_SECONDS, NO, WELFARE, BritishDriver


def test_13_a_leader_who_resigns_is_replaced_by_plurality(driver):
    driver.ada.resign_from_party()
    for voter, candidate in ((driver.ben, driver.eve), (driver.cat, driver.eve), (driver.dan, driver.ben)):
        voter.cast_vote(candidate)
    with driver.expect_illegal_move("member of your party"):
        driver.eve.cast_vote(driver.ada)
    driver.advance_time(BALLOT_SECONDS)
    assert driver.get_leader(LABOUR) == driver.eve
    assert driver.eve.member.office_value == driver.ada.member.office_value == 30


def test_13_tied_election_selects_randomly_among_tied_candidates():
    outcomes = set()
    for seed in range(12):
        driver = BritishDriver(seed=str(seed))
        driver.gus.resign_from_party()
        driver.hal.cast_vote(driver.hal)
        driver.ivy.cast_vote(driver.ivy)
        driver.advance_time(BALLOT_SECONDS)
        outcomes |= {(event.leader, event.is_by_lot) for event in driver.list_events(events.LeaderElected)}
    assert outcomes == {(driver.hal.seat, True), (driver.ivy.seat, True)}


def test_13_vote_for_a_candidate_who_leaves_may_be_cast_again(driver):
    driver.ada.resign_from_party()
    driver.ben.cast_vote(driver.eve)
    driver.eve.resign_from_party()
    driver.ben.cast_vote(driver.fay)
    driver.advance_time(BALLOT_SECONDS)
    assert driver.get_leader(LABOUR) == driver.fay


def test_14_the_last_member_can_neither_leave_nor_be_expelled(driver):
    driver.ben.move_expulsion(driver.ada)
    driver.ben.cast_vote(AYE)
    for seat in driver.list_members(LABOUR)[1:]:
        seat.resign_from_party()
    with driver.expect_illegal_move("last member"):
        driver.ada.resign_from_party()
    driver.advance_time(BALLOT_SECONDS)
    assert driver.list_members(LABOUR) == [driver.ada]


def test_15_admission_needs_an_application_from_an_independent(driver):
    with driver.expect_illegal_move("resign first"):
        driver.fay.apply_to_party(CONSERVATIVE)
    driver.fay.resign_from_party()
    with driver.expect_illegal_move("has not applied"):
        driver.gus.play_move(moves.Admit(driver.fay.seat))
    driver.fay.apply_to_party(CONSERVATIVE)
    with driver.expect_illegal_move("Withdraw that first"):
        driver.fay.apply_to_party(LABOUR)
    with driver.expect_illegal_move("Only the Conservative Leader"):
        driver.hal.play_move(moves.Admit(driver.fay.seat))
    driver.gus.play_move(moves.Admit(driver.fay.seat))
    assert driver.fay.member.has_crossed_floor


def test_15_withdrawing_an_application_during_its_ballot_starts_the_cool_down(driver):
    driver.fay.resign_from_party()
    driver.fay.apply_to_party(LABOUR)
    driver.fay.play_move(moves.WithdrawApplication())
    assert driver.labour.ballot is None
    with driver.expect_illegal_move("again in"):
        driver.fay.apply_to_party(LABOUR)


def test_15_bell_drops_every_application_without_an_open_ballot(driver):
    driver.settle_parties()
    driver.advance_time(CLOSING_SECONDS - 1)
    for seat, party in ((driver.fay, LABOUR), (driver.eve, LABOUR), (driver.lee, CONSERVATIVE)):
        seat.resign_from_party()
        seat.apply_to_party(party)
    driver.advance_time(1)
    driver.cast_awaited_votes(LABOUR, AYE)
    assert (driver.fay.party, driver.eve.party, driver.lee.party) == (LABOUR, None, None)
    assert driver.game.result


def test_16_record_card_swing_accumulates_over_resignations_and_admissions(driver):
    def compute_swing(party):
        return sum(
            compute_conflict_swing(card, party, 6) * count
            for card, count in driver.house.count_pool_cards(party).items()
        )

    swings = []
    for party in (None, LABOUR, None, LABOUR, None, CONSERVATIVE, None, CONSERVATIVE):
        driver.fay.join_party(party) if party else driver.fay.resign_from_party()
        swings.append((compute_swing(LABOUR), compute_swing(CONSERVATIVE)))
    assert swings[:4] == [(-100, 0), (-50, 0), (-150, 0), (-100, 0)]
    assert swings[4:] == [(-200, 0), (-200, 50), (-200, -50), (-200, 0)]


def test_17_leaving_returns_played_cards_and_allows_playing_them_again(driver):
    cards = moves.PlayDisunity(WELFARE), PlayWeakLeadership(), WithdrawCharge()
    for card in cards:
        driver.fay.play_move(card)
    with driver.expect_illegal_move("already played Disunity"):
        driver.fay.play_move(cards[0])
    driver.fay.resign_from_party()
    assert (driver.house.count_pool_cards(LABOUR), sum(driver.house.count_disunity(LABOUR))) == ({Conflict.LEFT: 1}, 0)
    with driver.expect_illegal_move("Independent"):
        driver.fay.play_move(cards[0])
    driver.fay.join_party(CONSERVATIVE)
    for card in cards:
        driver.fay.play_move(card)
    assert driver.house.count_pool_cards(CONSERVATIVE) == {Conflict.ADMITTED: 1, Conflict.WITHDRAWN: 1}
    assert driver.house.count_disunity(CONSERVATIVE)[WELFARE] == 1


def test_18_charge_withdrawn_before_settling_may_be_renewed_irrevocably_in_the_closing_period(driver):
    driver.fay.play_move(PlayWeakLeadership())
    driver.fay.play_move(WithdrawCharge())
    driver.settle_labour()
    with driver.expect_illegal_move("only in the closing period"):
        driver.fay.play_move(PlayWeakLeadership())
    driver.settle_conservatives()
    driver.fay.play_move(PlayWeakLeadership())
    with driver.expect_illegal_move("final"):
        driver.fay.play_move(WithdrawCharge())
    assert driver.house.count_pool_cards(LABOUR) == {Conflict.WEAK_LEADERSHIP: 1, Conflict.WITHDRAWN: 1}


def test_18_a_charge_withdrawn_after_the_party_settled_cannot_be_renewed(driver):
    driver.fay.play_move(PlayWeakLeadership())
    driver.settle_labour()
    driver.fay.play_move(WithdrawCharge())
    driver.settle_conservatives()
    with driver.expect_illegal_move("cannot renew"):
        driver.fay.play_move(PlayWeakLeadership())


def test_19_patronage_goes_from_a_leader_to_an_aspirant_of_the_same_party(driver):
    with driver.expect_illegal_move("Only your party's Minister"):
        driver.ben.play_move(GivePatronage(driver.cat.seat))
    for seat in (driver.eve, driver.hal, driver.ada):
        with driver.expect_illegal_move("is not one"):
            driver.ada.play_move(GivePatronage(seat.seat))
    driver.ada.play_move(GivePatronage(driver.ben.seat))
    with driver.expect_illegal_move("no Patronage left"):
        driver.ada.play_move(GivePatronage(driver.cat.seat))


def test_19_large_party_has_two_patronage_cards_for_distinct_aspirants(driver):
    driver.labour.size = 10
    driver.ada.play_move(GivePatronage(driver.ben.seat))
    with driver.expect_illegal_move("one card is the limit"):
        driver.ada.play_move(GivePatronage(driver.ben.seat))
    driver.ada.play_move(GivePatronage(driver.cat.seat))
    assert driver.house.count_remaining_patronage(LABOUR) == 0


def test_19_patronage_returns_when_its_holder_leaves_or_the_leader_changes(driver):
    driver.ada.play_move(GivePatronage(driver.ben.seat))
    driver.ben.resign_from_party()
    driver.ada.play_move(GivePatronage(driver.cat.seat))
    driver.ada.resign_from_party()
    driver.cast_awaited_votes(LABOUR, driver.dan)
    assert (driver.ben.member.office_value, driver.cat.member.office_value) == (15, 5)
    assert driver.house.count_remaining_patronage(LABOUR) == 1


def test_19_former_leader_is_not_an_aspirant(driver):
    for successor in (driver.ben, driver.cat):
        driver.get_leader(LABOUR).resign_from_party()
        driver.cast_awaited_votes(LABOUR, successor)
    driver.ben.join_party(LABOUR)
    with driver.expect_illegal_move("is not one"):
        driver.cat.play_move(GivePatronage(driver.ben.seat))


def test_20_favours_transfer_immediately_between_any_two_members(driver):
    driver.fay.resign_from_party()
    driver.gus.give_favours(driver.fay, 4)
    (event,) = driver.fay.give_favours(driver.ada, 7)
    assert event.audience is None
    assert [seat.member.favours for seat in (driver.gus, driver.fay, driver.ada)] == [0, 1, 11]
    for count in (2, 0, -1):
        with driver.expect_illegal_move("You have 1 favour left, so you can give 1"):
            driver.fay.give_favours(driver.ada, count)


def test_labour_expels_by_a_ballot_in_which_the_target_votes(driver):
    with driver.expect_illegal_move("Only the Conservative Leader"):
        driver.ada.expel_member(driver.fay)
    driver.ada.move_expulsion(driver.fay)
    driver.fay.cast_vote(NO)
    driver.cast_awaited_votes(LABOUR, AYE)
    assert driver.list_events(events.MemberLeft) == [events.MemberLeft(driver.fay.seat, LABOUR, is_expelled=True)]
