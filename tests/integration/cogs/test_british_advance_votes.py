"""Advance votes and the lengths of a game by post, through the real bot."""

import pytest

from games.british import moves
from games.british.moves import Act
from tests.support.british_driver import ABSTAIN, AYE, ISSUES, MARKET, NO, WELFARE, build_vote
from tests.support.british_forms import offer_deal
from tests.support.game_driver import (
    click_custom_id,
    get_channel_text,
    get_custom_id,
    leave_game,
    restart_bot,
    start_british,
)


@pytest.fixture
async def driver(simulator):
    return await start_british(simulator, 2, 1, pace="post")


def get_view(driver, user):
    return driver.game.view(driver.get_seat(user))


def get_choices(driver, user):
    return {vote.issue: vote.choice for vote in get_view(driver, user).advance_votes}


def convert_to_choices(hand):
    return {issue: AYE if points > 0 else NO if points < 0 else ABSTAIN for issue, points in enumerate(hand)}


async def set_all_from_cards(user):
    return await (await user.run_command("party advance")).click_labels("Set all as my cards say")


async def play_move(driver, user, move):
    async with driver.session.begin_transaction(None) as transaction:
        transaction.play_move(driver.get_seat(user), move)


async def promise_vote(driver, user, issue, choice):
    await play_move(driver, user, moves.Promise(Act(driver.get_seat(user), build_vote(issue, choice)), 5))


async def test_hand_suggests_advance_votes_until_all_are_set(driver):
    hand = await driver.host.run_command("hand")
    assert "Set your advance votes" in hand
    screen = await hand.click_labels("Advance votes", "Set all as my cards say")
    assert "Your advance votes are saved." in screen
    assert get_choices(driver, driver.host) == convert_to_choices(get_view(driver, driver.host).hand)
    hand = await screen.click_labels("My hand")
    assert "Set your advance votes" not in hand
    assert "Advance votes: 7 of 7 set." in hand


async def test_vote_is_set_changed_and_removed_from_the_board(driver, simulator):
    screen = await driver.host.get_board(simulator.get_room("labour")).click_labels("Advance votes", "Set", "No")
    assert get_choices(driver, driver.host) == {MARKET: NO}
    screen = await screen.click_labels("Change", "Abstain", "Set the rest as my cards say")
    assert get_choices(driver, driver.host) == convert_to_choices(get_view(driver, driver.host).hand) | {
        MARKET: ABSTAIN
    }
    screen = await screen.click_labels("Change", "Remove my vote")
    assert MARKET not in get_choices(driver, driver.host)
    assert "Your advance votes are removed." in await screen.click_labels("Remove all")
    assert get_choices(driver, driver.host) == {}


async def test_command_sets_and_removes_a_vote(driver):
    response = await driver.host.run_command("party advance", issue=" WELFARE", choice="no")
    assert "is saved: No." in response
    await (await driver.host.run_command("party advance", issue="market")).click_labels("Aye")
    assert get_choices(driver, driver.host) == {MARKET: AYE, WELFARE: NO}
    await driver.host.run_command("party advance", issue="welfare", choice="remove")
    assert get_choices(driver, driver.host) == {MARKET: AYE}


async def test_receipts_suggest_advance_votes_until_all_are_set(driver):
    await set_all_from_cards(driver.users[1])
    assert "/party advance" in await driver.host.run_command("party ready")
    assert "/party advance" not in await driver.users[1].run_command("party ready")
    assert "/party advance" in await driver.host.run_command("vote", choice="aye")


async def test_refusals_say_what_to_do(driver):
    assert "Name the issue too" in await driver.host.run_command("party advance", choice="aye")
    assert "Only members of" in await driver.users[2].run_command("party advance")
    assert "use /party advance" in await driver.host.run_command("vote", choice="aye")
    await driver.open_first_division()
    assert "has already opened" in await driver.host.run_command("party advance", issue="market", choice="aye")


async def test_live_game_does_not_offer_advance_votes(simulator):
    driver = await start_british(simulator, 1)
    assert "Advance votes" not in (await driver.host.run_command("hand")).labels
    assert "Advance votes" not in driver.host.get_board(simulator.get_room("labour")).labels
    assert "for games by post" in await driver.host.run_command("party advance")


async def test_votes_are_secret_survive_a_restart_and_settle_the_party(driver, simulator):
    channels = (simulator.house, simulator.get_room("labour"))
    texts_before = [get_channel_text(channel) for channel in channels]
    for user in driver.users[:2]:
        await set_all_from_cards(user)
    await simulator.advance_time(10)
    assert [get_channel_text(channel) for channel in channels] == texts_before
    expected_choices = get_choices(driver, driver.host)
    await restart_bot(simulator)
    for user in driver.users[:2]:
        await user.run_command("party ready")
    for _ in ISSUES:
        await simulator.advance_time(20)
        if (ballot := driver.get_ballot()) and ballot.caster is not None:
            await driver.get_user_at_seat(ballot.caster).run_command("vote", choice="aye")
    seat = driver.get_seat(driver.host)
    assert {ballot.question.subject: dict(ballot.votes)[seat] for ballot in driver.house.divisions} == expected_choices
    assert "programme is settled" in driver.house_text


async def test_vote_that_breaks_a_promise_is_cast_after_the_warning(driver):
    await promise_vote(driver, driver.host, MARKET, AYE)
    warning = await driver.host.run_command("party advance", issue="market", choice="no")
    assert "This breaks your promise" in warning
    assert get_choices(driver, driver.host) == {}
    assert "which breaks your promise" in await warning.click_labels("Break my promise")
    await driver.open_first_division()
    assert dict(driver.get_ballot().votes)[driver.get_seat(driver.host)] is NO


async def test_confirmation_does_not_cover_a_promise_made_after_its_warning(driver):
    await promise_vote(driver, driver.host, MARKET, AYE)
    warning = await driver.host.run_command("party advance", issue="market", choice="no")
    await promise_vote(driver, driver.host, MARKET, ABSTAIN)
    screen = await warning.click_labels("Break my promise")
    assert "on hold" in screen
    assert "on hold" not in await screen.click_labels("Change", "No", "Break my promise")


async def test_later_promise_suspends_the_vote_and_its_member_is_told(driver, simulator):
    host, partner = driver.users[:2]
    seat, partner_seat = driver.get_seat(host), driver.get_seat(partner)
    await host.run_command("party advance", issue="market", choice="no")
    deal = moves.OfferDeal(Act(partner_seat, build_vote(WELFARE, AYE)), 5, Act(seat, build_vote(MARKET, AYE)), 5)
    await play_move(driver, partner, deal)
    receipt = await (await host.run_command("hand")).click_labels("Accept", "Accept the deal")
    assert "Check your advance vote" in receipt
    await driver.open_first_division()
    await simulator.advance_time(10)
    assert seat in driver.get_ballot().awaited_seats
    assert any("was not cast" in message for message in host.direct_messages)
    assert "was not cast" in await host.run_command("hand")
    assert "was not cast" not in driver.house_text + get_channel_text(simulator.get_room("labour"))


async def test_cards_button_follows_the_bluff_that_was_displayed(driver, simulator):
    user = next(user for user in driver.users[:2] if not driver.get_member(user).open_book)
    form = await user.run_command("bluff")
    option = next(option for option in form.fields["Common Market"]["options"] if not option.get("default"))
    await (await form.submit_form(option["label"])).click_labels("Leave the rest alone")
    screen = await user.run_command("party advance")
    bluff_cards = driver.session.state.find_player(user.member.id).bluff.cards
    await simulator.advance_time(130)
    await click_custom_id(user, get_custom_id(screen, "Set all as my cards say"))
    assert get_choices(driver, user) == convert_to_choices(bluff_cards)


async def test_stale_button_skips_the_division_that_has_opened(driver):
    screen = await driver.host.run_command("party advance")
    await driver.open_first_division()
    assert "A ballot is waiting for you" in await screen.click_labels("Set all as my cards say")
    assert list(get_choices(driver, driver.host)) == list(ISSUES[1:])


async def test_last_advance_vote_opens_the_next_division(driver, simulator):
    await driver.open_first_division()
    for user in driver.users[:2]:
        await user.run_command("vote", choice="no")
    await simulator.advance_time(20)
    await driver.host.run_command("party advance", issue="immigration", choice="aye")
    assert "as soon as every person" in await driver.users[1].run_command("hand")
    await driver.users[1].run_command("party advance", issue="immigration", choice="no")
    await simulator.advance_time(20)
    ballot = driver.get_ballot() or driver.house.divisions[1]
    assert [choice for _, choice in ballot.votes[:2]] == [AYE, NO]


async def test_leaving_and_forget_me_clear_the_votes(driver):
    user = driver.users[1]
    seat = driver.get_seat(user)
    await set_all_from_cards(user)
    assert driver.game.view(seat).advance_votes
    await leave_game(user)
    await (await user.run_command("privacy")).click_labels("Forget me", "Forget me")
    assert driver.game.view(seat).advance_votes == ()


async def test_only_the_minister_is_told_that_an_advance_vote_breaks_a_tie(simulator):
    driver = await start_british(simulator, 6, pace="post")
    leader = driver.house.caucuses["labour"].leader
    for user in driver.users:
        assert ("breaks the tie" in await user.run_command("party advance")) is (driver.get_seat(user) == leader)


async def test_sender_is_warned_before_and_after_a_deal_suspends_their_vote(driver, simulator):
    sender, recipient = driver.users[:2]
    await set_all_from_cards(sender)
    await sender.run_command("party advance", issue="welfare", choice="no")
    read_back = await (await sender.run_command("deal")).submit_form(recipient.name, "Vote Aye on Welfare", "1 favour")
    assert "Your advance vote on Welfare is No, which would break this promise" in read_back
    assert "Then the deal becomes public" in read_back
    assert "since one vote may not decide it" in read_back
    await read_back.click_labels("Send the offer")
    confirmation = await (await recipient.run_command("offers")).click_labels("Accept")
    assert "advance vote" not in confirmation
    await confirmation.click_labels("Accept the deal")
    await simulator.advance_time(10)
    [notification] = (message for message in sender.direct_messages if "accepted your offer" in message)
    assert "Check your advance vote" in notification
    assert "is **on hold**" in await notification.click_labels("Advance votes")
    assert "Advance votes: 6 set, 1 on hold." in await sender.run_command("hand")
    assert "on hold" not in driver.house_text + get_channel_text(simulator.get_room("labour"))


@pytest.mark.parametrize(("label", "expected_is_warned"), [("To vote Aye", True), ("To vote No", False)])
async def test_read_back_of_a_promise_warns_of_a_conflicting_vote(driver, label, expected_is_warned):
    await driver.host.run_command("party advance", issue="welfare", choice="no")
    response = await driver.host.run_command("promise")
    read_back = await response.click_labels("A vote on an issue", "Welfare", label, "That is all")
    assert ("on hold" in read_back) is expected_is_warned


async def test_recipient_is_warned_before_accepting(driver):
    host, partner = driver.users[:2]
    await host.run_command("party advance", issue="welfare", choice="no")
    await offer_deal(partner, host.name, "1 favour", "Support Welfare")
    assert "Your advance vote on Welfare is No" in await (await host.run_command("offers")).click_labels("Accept")


@pytest.mark.parametrize("is_promised_first", [True, False])
async def test_cards_button_sets_a_promised_vote_as_promised(driver, is_promised_first):
    card_choices = convert_to_choices(get_view(driver, driver.host).hand)
    promised_choice = NO if card_choices[WELFARE] is AYE else AYE
    screen = await driver.host.run_command("party advance")
    await promise_vote(driver, driver.host, WELFARE, promised_choice)
    if is_promised_first:
        screen = await driver.host.run_command("party advance")
        assert "this button keeps the promise" in screen
    receipt = await screen.click_labels("Set all as my cards say")
    assert f"Welfare is set to {promised_choice.title()}, to keep your promise." in receipt
    assert get_choices(driver, driver.host) == card_choices | {WELFARE: promised_choice}


async def test_cards_button_skips_an_issue_with_contradictory_promises(driver):
    for choice in (AYE, NO):
        await promise_vote(driver, driver.host, WELFARE, choice)
    assert "Welfare: not set. Any vote would break" in await set_all_from_cards(driver.host)
    assert set(get_choices(driver, driver.host)) == set(ISSUES) - {WELFARE}
