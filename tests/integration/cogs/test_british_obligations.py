"""How British messages present debts, lapsed promises, stale offers and office."""

import re

import pytest

from games.british import BritishGame, moves
from games.british.model.house import Phase
from games.british.moves import Act
from tests.support.game_driver import click_custom_id, get_custom_id, restart_bot, start_british

WEAK_LEADERSHIP = moves.PlayWeakLeadership()


@pytest.fixture
async def driver(simulator):
    return await start_british(simulator, 3, 1)


def play_moves(driver, *seat_moves):
    for seat, move in seat_moves:
        driver.game.play(seat, move, driver.play_time)
    driver.override_game()


def create_debt(driver, creditor_seat=1):
    """Make seat 0 owe 2 favours, with a stake of 5, once `creditor_seat` plays Weak Leadership."""
    deal = moves.OfferDeal(Act(0, moves.GiveFavours(creditor_seat, 2)), 5, Act(creditor_seat, WEAK_LEADERSHIP), 5)
    play_moves(driver, (0, deal), (creditor_seat, moves.AnswerOffer(0, 1, accept=True)))


def redeal_with_revision_1(driver):
    state = driver.game.state
    driver.override_game(BritishGame.deal_game(state.setup, state.seed, revision=1))


async def play_weak_leadership(user):
    await (await user.run_command("card weak-leadership")).click_labels("Play Weak Leadership")


async def test_due_debt_is_paid_and_announced(driver):
    debtor, creditor, *_ = driver.users
    create_debt(driver)
    assert (
        "It is paid automatically when due. Withholding keeps 2 favours (4 points), and forfeits 5 points"
        " if it falls due."
    ) in await debtor.run_command("hand")
    await play_weak_leadership(creditor)
    assert "**Ash** pays **Birch** 2 favours, as promised.\n✅ **Ash** has kept the promise" in driver.house_text


async def test_withholding_shows_cost_and_is_secret_persisted_and_reversible(driver, simulator):
    debtor, creditor, *_ = driver.users
    create_debt(driver)
    public_text = driver.house_text
    confirmation = await (await debtor.run_command("hand")).click_labels("Withhold")
    assert "Withholding keeps 2 favours (4 points), and forfeits 5 points if it falls due." in confirmation
    assert "You withhold the 2 favours promised to **Birch**." in await confirmation.click_labels(
        "Withhold the payment"
    )
    assert driver.house_text == public_text
    assert "ithh" not in (await creditor.run_command("who", member="Ash")).text
    await restart_bot(simulator)
    await play_weak_leadership(creditor)
    assert driver.get_member(creditor).favours == 4
    hand = await debtor.run_command("hand")
    assert "**Withheld.** Withholding keeps 2 favours (4 points), and forfeits 5 points at the bell." in hand
    assert "That includes **−5** for your open promises and those made to you." in await debtor.run_command("forecast")
    confirmation = await hand.click_labels("Pay after all")
    assert "You pay **Birch** 2 favours (4 points) now" in confirmation
    await confirmation.click_labels("Pay now")
    assert driver.get_member(creditor).favours == 6


async def test_one_of_several_debts_is_chosen_from_a_menu(driver):
    debtor = driver.host
    create_debt(driver, 1)
    create_debt(driver, 2)
    await (await debtor.run_command("hand")).click_labels(
        "Withhold…", "Withhold 2 favours for Cedar", "Withhold the payment"
    )
    assert driver.game.view(0).withheld_indexes == (1,)


async def test_gift_that_leaves_a_debt_uncovered_needs_confirmation(driver):
    create_debt(driver)
    warning = await driver.host.run_command("favour", to="Cedar", count=3)
    assert "This may leave you unable to keep your promise to give **Birch** 2 favours" in warning


async def test_revision_1_hand_offers_no_withholding(driver):
    redeal_with_revision_1(driver)
    create_debt(driver)
    hand = await driver.host.run_command("hand")
    assert "automatically" not in hand
    assert not any("Withhold" in label for label in hand.labels)


async def test_lapse_for_lack_of_a_chance_is_announced(driver):
    play_moves(driver, (0, moves.Promise(Act(0, moves.WithdrawCharge()), 5)))
    await driver.finish_game()
    assert (
        "**Ash** owes nothing on the promise to withdraw the charge of Weak Leadership. It lapses:"
        " there was no fair chance to keep it."
    ) in driver.house_text


async def test_offer_warns_of_unenforceable_promise(driver):
    deal = moves.OfferDeal(Act(0, WEAK_LEADERSHIP), 5, Act(1, moves.Resign(), does=False), 5)
    play_moves(driver, (0, deal))
    assert "The promise of **Ash** cannot be enforced" in await driver.users[1].run_command("hand")


@pytest.mark.parametrize("revision", [1, 2])
async def test_accept_button_is_removed_after_sender_resigns(driver, revision):
    sender, recipient, *_ = driver.users
    if revision == 1:
        redeal_with_revision_1(driver)
    play_moves(driver, (0, moves.OfferDeal(Act(0, moves.GiveFavours(1)), 5, Act(1, WEAK_LEADERSHIP), 5)))
    stale_custom_id = get_custom_id(await recipient.run_command("hand"), "Accept")
    await (await sender.run_command("party resign")).click_labels("Resign")
    for command in ("hand", "offers"):
        assert "Accept" not in (await recipient.run_command(command)).labels
    assert ("no longer open" if revision == 2 else "Independent") in await click_custom_id(recipient, stale_custom_id)
    assert driver.get_member(recipient).sheet == ()


async def test_office_line_and_resign_warning_match_the_score(driver):
    office_holder = driver.host
    house = driver.game.state.sittings[0].house
    house.caucuses["labour"].leader = 1
    house.members[0].office, house.members[0].has_led = 15, False
    driver.override_game()
    assert "**Office** +15 if the party wins and the seat is kept, otherwise −15" in await office_holder.run_command(
        "hand"
    )
    warning = await office_holder.run_command("party resign")
    assert "Your office will pay +7.5 at best, down from +15, even if you come back, and otherwise −15." in warning
    await warning.click_labels("Resign")
    assert "**Office** −15 as an Independent. Back in a party, +7.5 at best" in await office_holder.run_command("hand")
    leader_seat = driver.house.caucuses["conservative"].leader
    play_moves(driver, (0, moves.Apply(moves.Party.CONSERVATIVE)), (leader_seat, moves.Admit(0)))
    for response in (await office_holder.run_command("hand"), await office_holder.run_command("who", member="Ash")):
        assert "**Office** +7.5 if the party wins and the seat is kept, otherwise −15" in response


async def advance_to_closing(driver, simulator):
    await driver.host.run_command("game close")
    while driver.house.phase is not Phase.CLOSING:
        await simulator.advance_time(30)


async def test_late_offer_is_flagged_and_expires_at_the_bell(simulator):
    driver = await start_british(simulator, 6, 6)
    await advance_to_closing(driver, simulator)
    seller, buyer = driver.list_party_users("labour")[1:3]
    seller_seat = driver.get_seat(seller)
    price = Act(driver.get_seat(buyer), moves.GiveFavours(seller_seat, 3))
    play_moves(driver, (seller_seat, moves.OfferDeal(Act(seller_seat, WEAK_LEADERSHIP), 20, price, 7)))
    assert "cannot be enforced" not in await buyer.run_command("hand")
    await simulator.advance_time(driver.house.ends - driver.play_time - 15)
    for user in (seller, buyer):
        text = (await user.run_command("hand")).text
        bell_time, expiry_time = re.findall(r"<t:\d+:R>", text)
        assert expiry_time == bell_time
    assert "cannot be enforced" in text


@pytest.mark.parametrize(("is_closing", "expected"), [(False, "under a cool-down"), (True, "cannot be enforced")])
async def test_offer_of_a_motion_under_a_cool_down_is_flagged(simulator, is_closing, expected):
    driver = await start_british(simulator, 6, 6)
    if is_closing:
        await advance_to_closing(driver, simulator)
    users = driver.list_party_users("labour")
    seller_seat, buyer_seat, target_seat, other_seat = map(driver.get_seat, users[1:5])
    play_moves(driver, (seller_seat, moves.MoveExpulsion(other_seat)))
    rejection = moves.Vote(driver.get_ballot().number, moves.Choice.NO)
    offer = moves.OfferDeal(
        Act(seller_seat, moves.MoveExpulsion(target_seat)), 20, Act(buyer_seat, moves.GiveFavours(seller_seat)), 7
    )
    play_moves(driver, *((driver.get_seat(user), rejection) for user in users), (seller_seat, offer))
    assert expected in await users[2].run_command("hand")


async def test_promised_admission_is_due_while_application_is_pending(simulator):
    driver = await start_british(simulator, 6, 6)
    leader_user = driver.list_party_users("conservative")[0]
    leader_seat, applicant_seat = driver.get_seat(leader_user), driver.get_seat(driver.list_party_users("labour")[1])
    application = moves.Apply(moves.Party.CONSERVATIVE)
    play_moves(
        driver,
        (
            leader_seat,
            moves.Promise(Act(leader_seat, moves.Admit(applicant_seat)), 5, (Act(applicant_seat, application),)),
        ),
    )
    assert "Due now" not in await leader_user.run_command("hand")
    play_moves(driver, (applicant_seat, moves.Resign()), (applicant_seat, application))
    assert "Due now" in await leader_user.run_command("hand")


async def test_pledge_is_not_due_now_after_its_target_resigns(simulator):
    driver = await start_british(simulator, 6, 6)
    users = driver.list_party_users("conservative")[:2]
    leader_seat, target_seat = map(driver.get_seat, users)
    play_moves(driver, (leader_seat, moves.Promise(Act(leader_seat, moves.Expel(target_seat)), 10)))
    assert "Due now" in await users[0].run_command("hand")
    play_moves(driver, (target_seat, moves.Resign()))
    hand = await users[0].run_command("hand")
    assert "Due now" not in hand
    assert "it lapses at no cost" in hand


async def test_withholding_does_not_claim_favours_that_are_not_held(driver):
    play_moves(driver, (0, moves.Promise(Act(0, moves.GiveFavours(1, 9)), 3)))
    confirmation = await (await driver.users[0].run_command("hand")).click_labels("Withhold")
    assert "You hold 4 of the 9 favours promised." in confirmation
    assert "keeps 9" not in confirmation
