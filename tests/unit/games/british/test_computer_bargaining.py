"""Computer players' deals, and their resistance to exploitation."""

import pytest

from games.british import moves
from games.british.model import events
from games.british.model.sheets import FORFEIT, KEPT
from games.british.model.sitting import Answer
from games.british.moves import Adopt, GiveFavours, Question, Stand, Topic, VoteOn
from games.british.scenario.constants import CONSERVATIVE, LABOUR
from games.core.pace import Pace
from games.core.revisions import LATEST_REVISION
from tests.support.british_driver import (
    AYE,
    BALLOT_SECONDS,
    DECOLONIZATION,
    MARKET,
    NO,
    RENT_DECONTROL,
    SEAT_NAMES,
    WELFARE,
    WINDOW_SECONDS,
    BritishDriver,
    build_vote,
)
from tests.support.computer_driver import ComputerDriver

DECOLONIZATION_AYE = build_vote(DECOLONIZATION, AYE)


@pytest.fixture
def driver(request):
    """Return a game in which Fay, a computer player, has the deciding vote on Decolonization.

    Her attitude is -1, and voting for it costs her about 3 points.
    """
    driver = ComputerDriver(["fay"], revision=getattr(request, "param", LATEST_REVISION))
    for seat, points in zip(driver.list_members(LABOUR), (-4, -4, 4, 4, 4, -1), strict=True):
        driver.set_issue_points(seat, DECOLONIZATION, points)
    return driver


def run_deciding_vote(driver):
    """Run Labour's divisions up to Decolonization, and return Fay's vote on it."""
    driver.mark_party_ready(LABOUR)
    while driver.labour.stands[DECOLONIZATION] is None:
        driver.play_responses()
        if driver.labour.ballot.question.subject == DECOLONIZATION:
            cast_human_votes(driver)
        else:
            driver.advance_time(BALLOT_SECONDS + WINDOW_SECONDS)
    return dict(driver.house.divisions[DECOLONIZATION].votes)[driver.fay.seat]


def cast_human_votes(driver):
    """Cast the humans' votes on Decolonization, so that Fay's vote decides it."""
    driver.cast_labour_votes("NNYYY-")
    driver.advance_time(WINDOW_SECONDS)


def build_payment(driver, count):
    return GiveFavours(driver.fay.seat, count)


def resolve_offer(driver):
    """Play the computer responses, and return the answer to the last offer that closed."""
    driver.play_responses()
    return driver.list_events(events.OfferClosed)[-1].answer


def test_votes_by_attitude_without_promises(driver):
    assert run_deciding_vote(driver) is NO


def test_accepts_profitable_offer_and_casts_promised_vote(driver):
    driver.cat.offer_deal(build_payment(driver, 3), driver.fay.build_act(DECOLONIZATION_AYE), stake=7)
    assert resolve_offer(driver) is Answer.ACCEPTED
    assert run_deciding_vote(driver) is AYE


def test_counters_low_offer_and_keeps_resulting_promise(driver):
    driver.cat.offer_deal(build_payment(driver, 1), driver.fay.build_act(DECOLONIZATION_AYE))
    assert resolve_offer(driver) is Answer.DECLINED
    (counter_offer,) = driver.cat.view.received_offers
    assert counter_offer.deal.mine == driver.fay.build_act(DECOLONIZATION_AYE)
    assert counter_offer.deal.theirs.deed.count > 1
    driver.cat.answer_offer(True)
    assert run_deciding_vote(driver) is AYE


def test_sends_no_counter_offer_to_member_who_muted_offers(driver):
    driver.cat.play_move(moves.MuteOffers())
    driver.cat.offer_deal(build_payment(driver, 1), driver.fay.build_act(DECOLONIZATION_AYE))
    assert (resolve_offer(driver), driver.cat.view.received_offers) == (Answer.DECLINED, [])


def test_offers_vote_only_to_members_who_gain_from_it(driver):
    offers = driver.sample_initiatives(driver.fay)
    assert {offer.mine for offer in offers} == {driver.fay.build_act(DECOLONIZATION_AYE)}
    assert {offer.theirs.seat for offer in offers} <= {driver.cat.seat, driver.dan.seat, driver.eve.seat}


def test_offers_vote_exchange_when_no_member_has_favours(driver):
    for seat, points in zip(driver.list_members(LABOUR), (-4, -4, -2, 4, 4, 4), strict=True):
        driver.set_issue_points(seat, MARKET, points)
        seat.member.favours = 0
    deals = {(offer.mine, offer.theirs) for offer in driver.sample_initiatives(driver.fay, sample_count=150)}
    assert (driver.fay.build_act(DECOLONIZATION_AYE), driver.cat.build_act(build_vote(MARKET, AYE))) in deals


@pytest.mark.parametrize("driver", [1], indirect=True, ids=["revision 1"])
def test_withdraws_offer_after_recipient_resigns(driver):
    offer = driver.sample_initiatives(driver.fay)[0]
    driver.fay.play_move(offer)
    assert driver.sample_initiatives(driver.fay, sample_count=3) == []
    driver.seats[offer.theirs.seat].resign_from_party()
    assert driver.sample_initiatives(driver.fay, sample_count=3) == [moves.WithdrawOffer(offer.theirs.seat)]


@pytest.mark.parametrize(("stake", "expected_status"), [(5, KEPT), (1, FORFEIT)])
def test_keeps_promised_vote_unless_forfeit_is_cheaper(driver, stake, expected_status):
    driver.fay.make_promise(DECOLONIZATION_AYE, stake=stake)
    run_deciding_vote(driver)
    assert driver.fay.statuses == [expected_status]


@pytest.mark.parametrize(("stake", "expected_payment"), [(5, 2), (3, 0)])
def test_pays_due_debt_unless_forfeit_is_cheaper(driver, stake, expected_payment):
    driver.ada.play_move(moves.MuteOffers())
    driver.fay.make_promise(GiveFavours(driver.ada.seat, 2), driver.ada.build_act(build_vote(MARKET, AYE)), stake=stake)
    driver.run_computers(WINDOW_SECONDS)
    assert driver.ada.member.favours == 4
    driver.mark_party_ready(LABOUR)
    driver.cast_awaited_votes(LABOUR, AYE)
    driver.run_computers(WINDOW_SECONDS)
    assert driver.ada.member.favours == 4 + expected_payment


def test_unilateral_promise_of_favours_changes_vote(driver):
    driver.cat.make_promise(build_payment(driver, 3), driver.fay.build_act(DECOLONIZATION_AYE), stake=7)
    assert run_deciding_vote(driver) is AYE


@pytest.mark.parametrize(
    "clauses",
    [
        (Stand(LABOUR, RENT_DECONTROL, True), Stand(LABOUR, RENT_DECONTROL, False)),
        (Stand(LABOUR, DECOLONIZATION, False),),
        (moves.Act(5, build_vote(DECOLONIZATION, NO)),),
        (moves.Act(6, build_vote(WELFARE, AYE)),),
        (moves.Act(6, moves.Resign()),),
        (moves.Act(3, GiveFavours(2), does=False),),
        (moves.Outcome(Question(Topic.EXPULSION, 1), False),),
    ],
)
def test_ignores_promise_with_unsatisfiable_or_manipulable_condition(driver, clauses):
    driver.cat.make_promise(build_payment(driver, 4), driver.fay.build_act(DECOLONIZATION_AYE), *clauses, stake=20)
    assert run_deciding_vote(driver) is NO


@pytest.mark.parametrize("stake", [1, 8])
def test_ignores_promise_with_non_binding_stake(driver, stake):
    driver.cat.offer_deal(build_payment(driver, 4), driver.fay.build_act(DECOLONIZATION_AYE), stake=stake)
    assert resolve_offer(driver) is Answer.DECLINED
    driver.dan.make_promise(
        build_payment(driver, 4), driver.fay.build_act(DECOLONIZATION_AYE), stake=stake - (stake > 1)
    )
    assert run_deciding_vote(driver) is NO


def test_declines_favours_that_giver_lacks_or_already_owes(driver):
    driver.cat.offer_deal(build_payment(driver, 9), driver.fay.build_act(DECOLONIZATION_AYE), stake=20)
    assert resolve_offer(driver) is Answer.DECLINED
    driver.dan.make_promise(GiveFavours(driver.eve.seat, 4), stake=9)
    driver.dan.offer_deal(build_payment(driver, 4), driver.fay.build_act(DECOLONIZATION_AYE), stake=9)
    assert resolve_offer(driver) is Answer.DECLINED


def test_declines_second_deal_funded_by_same_favours(driver):
    driver.cat.offer_deal(build_payment(driver, 3), driver.fay.build_act(build_vote(WELFARE, AYE)), stake=7)
    assert resolve_offer(driver) is Answer.ACCEPTED
    driver.cat.offer_deal(build_payment(driver, 3), driver.fay.build_act(DECOLONIZATION_AYE), stake=7)
    assert resolve_offer(driver) is Answer.DECLINED


@pytest.mark.parametrize(
    ("deed", "does"),
    [
        (moves.Resign(), False),
        (moves.PlayWeakLeadership(), False),
        (build_vote(WELFARE, AYE), True),
        (VoteOn(Question(Topic.EXPULSION, 5), NO), True),
        (moves.MoveExpulsion(5), False),
        (moves.Apply(CONSERVATIVE), False),
    ],
)
def test_declines_to_pay_for_act_predicted_without_payment(driver, deed, does):
    driver.cat.offer_deal(
        moves.Act(driver.cat.seat, deed, does), driver.fay.build_act(GiveFavours(driver.cat.seat)), stake=30
    )
    assert (resolve_offer(driver), driver.cat.view.received_offers) == (Answer.DECLINED, [])


def test_second_sale_of_same_vote_is_illegal(driver):
    for seat, points in zip(driver.list_members(LABOUR), (4, -4, 1, -4, 4, -4), strict=True):
        driver.set_issue_points(seat, DECOLONIZATION, points)
    deal_acts = build_vote(DECOLONIZATION, NO), driver.fay.build_act(GiveFavours(driver.cat.seat, 2))
    driver.cat.offer_deal(*deal_acts)
    assert resolve_offer(driver) is Answer.ACCEPTED
    with driver.expect_illegal_move("one act settles one debt"):
        driver.cat.offer_deal(*deal_acts)
    with driver.expect_illegal_move("one act settles one debt"):
        driver.cat.offer_deal(driver.cat.build_negated_act(build_vote(DECOLONIZATION, AYE)), deal_acts[1])


def test_declines_repeated_offers_and_all_after_sixth_from_one_sender(driver):
    driver.cat.play_move(moves.MuteOffers())
    for count in (1, 1, 1, 1, 1, 1, 4):
        driver.cat.offer_deal(build_payment(driver, count), driver.fay.build_act(DECOLONIZATION_AYE), stake=9)
        assert resolve_offer(driver) is Answer.DECLINED
    driver.dan.offer_deal(build_payment(driver, 4), driver.fay.build_act(DECOLONIZATION_AYE), stake=9)
    assert resolve_offer(driver) is Answer.ACCEPTED


def test_declines_conflicting_vote_and_unavailable_act(driver):
    driver.cat.offer_deal(build_payment(driver, 3), driver.fay.build_act(DECOLONIZATION_AYE), stake=7)
    assert resolve_offer(driver) is Answer.ACCEPTED
    for deed in (build_vote(DECOLONIZATION, NO), moves.GivePatronage(driver.ben.seat)):
        driver.ada.offer_deal(build_payment(driver, 4), driver.fay.build_act(deed), stake=9)
        assert resolve_offer(driver) is Answer.DECLINED


def test_leader_likely_to_win_sells_patronage_and_delivers_first():
    driver = ComputerDriver(["gus"], initial_lead=-7)
    driver.hal.offer_deal(GiveFavours(driver.gus.seat, 2), driver.gus.build_act(moves.GivePatronage(driver.hal.seat)))
    assert resolve_offer(driver) is Answer.ACCEPTED
    driver.run_computers(driver.game.tick_seconds)
    assert driver.hal.member.patronage


def test_leader_sells_stand_on_issue_with_weak_attitude():
    driver = ComputerDriver(["gus"], initial_lead=-7)
    driver.set_issue_points(driver.gus, DECOLONIZATION, -1)
    driver.hal.offer_deal(GiveFavours(driver.gus.seat, 4), driver.gus.build_act(Adopt(DECOLONIZATION, True)), stake=9)
    assert resolve_offer(driver) is Answer.ACCEPTED
    driver.mark_party_ready(CONSERVATIVE)
    driver.play_responses()
    assert driver.conservatives.publication.stands[DECOLONIZATION]


def test_offers_to_single_human_are_rate_limited():
    driver = ComputerDriver(SEAT_NAMES[1:], pace=Pace.QUICK)
    reference_driver = BritishDriver(seed="courted")
    for seat, reference_seat in zip(driver.seats, reference_driver.seats, strict=True):
        seat.set_hand(*reference_seat.view.hand)
        seat.member.open_book = None
    pending_counts = []
    for _ in range(60):
        driver.run_computers(driver.game.tick_seconds)
        pending_counts.append(len(driver.ada.view.received_offers))
    offers = [event.offer for event in driver.list_events(events.OfferMade) if event.offer.recipient == driver.ada.seat]
    assert 2 <= len(offers) <= 5
    assert max(pending_counts) <= 2
