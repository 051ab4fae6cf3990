"""The British hand, boards, calls and offer notifications, through the bot."""

import pytest

from bot.demo.simulator import ObservedForm
from bot.ui import layout
from games.british import Party, moves
from games.british.moves import Act
from tests.support.british_driver import AYE, MARKET, WELFARE, build_vote
from tests.support.british_forms import offer_deal
from tests.support.confirmations import confirm_move
from tests.support.game_driver import get_channel_text, get_last_mentioned_names, start_british


@pytest.fixture
async def driver(simulator):
    return await start_british(simulator, 3, 3)


async def play_move(driver, user, move):
    """Submit `move` for `user` in a transaction of the session, without a confirmation."""
    with driver.use_bot_clock():
        async with driver.session.begin_transaction() as transaction:
            transaction.play_move(driver.get_seat(user), move)
    await driver.simulator.advance_time(1)


async def send_offer(driver, sender, recipient):
    sender_act, recipient_act = (
        Act(driver.get_seat(user), build_vote(issue, AYE)) for user, issue in ((sender, WELFARE), (recipient, MARKET))
    )
    await play_move(driver, sender, moves.OfferDeal(sender_act, 5, recipient_act, 5))


async def get_step(user):
    return next(line for line in (await user.run_command("hand")).text.splitlines() if not line.startswith("-#"))


def list_calls(user, channel):
    """Return the messages in `channel` that mention `user`."""
    return [message for message in user.read_channel(channel) if user.member.mention in message]


async def test_offer_arrives_by_dm_and_its_sender_is_told_the_answer(driver, simulator):
    sender, recipient, _ = driver.list_party_users("labour")
    house_text = driver.house_text
    await send_offer(driver, sender, recipient)
    notification = recipient.direct_messages[-1]
    assert f"**An offer** from **{sender.name}**, which lapses <t:" in notification
    assert "You promise to vote Aye on Common Market, staking 5." in notification
    assert notification.labels == ["Accept", "Counter", "Decline", "Talk"]
    assert "Withdraw" in (await sender.run_command("hand")).labels
    await confirm_move(await notification.click_labels("Decline"))
    await simulator.advance_time(1)
    assert f"**{recipient.name}** declined your offer." in sender.list_ephemeral_messages()[-1]
    assert driver.house_text == house_text
    await send_offer(driver, sender, recipient)
    await confirm_move(await recipient.direct_messages[-1].click_labels("Accept"))
    await simulator.advance_time(1)
    assert any(f"**{recipient.name}** accepted your offer." in reply for reply in sender.list_ephemeral_messages())


async def test_counter_offer_reaches_the_sender_and_is_named_in_their_hand(driver):
    sender, recipient, _ = driver.list_party_users("labour")
    await send_offer(driver, sender, recipient)
    await send_offer(driver, recipient, sender)
    assert sender.direct_messages[-1].labels == ["Accept", "Counter", "Decline", "Talk"]
    assert f"**A counter-offer** from **{recipient.name}**" in await sender.run_command("hand")
    assert "counter-offer" not in await recipient.run_command("hand")


async def test_answer_goes_by_dm_at_post_pace(simulator):
    driver = await start_british(simulator, 2, pace="post")
    sender, recipient = driver.users
    await send_offer(driver, sender, recipient)
    await confirm_move(await recipient.direct_messages[-1].click_labels("Decline"))
    await simulator.advance_time(1)
    assert "**Birch** declined your offer." in sender.direct_messages[-1]


async def test_offer_without_dms_is_announced_without_sender_or_terms(driver, simulator):
    sender, recipient, _ = driver.list_party_users("labour")
    await (await recipient.run_command("settings")).click_labels("Turn off")
    await send_offer(driver, sender, recipient)
    call = list_calls(recipient, simulator.house)[-1]
    assert call.text == f"There is an offer in your hand. Press **My hand** to answer it. {recipient.member.mention}"
    assert {"Accept", "Counter", "Decline"} <= set((await call.click_labels("My hand")).labels)


async def test_expired_offer_is_described_in_the_senders_hand(driver, simulator):
    sender, recipient, _ = driver.list_party_users("labour")
    await send_offer(driver, sender, recipient)
    await simulator.advance_time(300)
    assert f"Your offer to **{recipient.name}** ran out of time." in await sender.run_command("hand")


async def test_hand_shows_held_vote_instead_of_the_ballot_buttons(driver):
    voter = driver.list_party_users("labour")[0]
    await (await voter.run_command("settings")).click_labels("Turn on")
    await driver.open_first_division()
    hand = await voter.run_command("hand")
    assert "Your card says: **" in hand
    hand = await hand.click_labels("Aye", "My hand")
    assert "Your vote: Aye. Nobody can see it yet." in hand
    assert "Aye" not in hand.labels
    assert "Aye" in (await hand.click_labels("Take it back")).labels


async def test_due_promise_is_the_next_step(driver):
    member = driver.list_party_users("labour")[-1]
    await play_move(driver, member, moves.Promise(Act(driver.get_seat(member), moves.PlayWeakLeadership()), 5))
    assert (await get_step(member)).startswith("**Keep your promise** to play Weak Leadership, or lose 5 points.")
    await confirm_move(await (await member.run_command("hand")).click_labels("Play Weak Leadership"))
    assert (await get_step(member)).startswith("**Make deals")


async def test_steps_follow_the_conservative_programme(driver, simulator):
    leader, member, _ = driver.list_party_users("conservative")
    room = simulator.get_room("conservative")
    assert (await get_step(leader)).startswith("**Write the programme**")
    assert (await get_step(member)).startswith("**Make deals, then press Ready to settle.**")
    await member.get_board(room).click_labels("Ready to settle")
    assert (await get_step(member)).startswith("**Wait for more of your party to be ready.**")
    await (await leader.run_command("hand")).click_labels("Ready to settle")
    assert (await get_step(leader)).startswith("**Write and publish the programme.**")
    call = list_calls(leader, room)[-1]
    assert call.labels[-2:] == ["Write the programme", "Publish"]
    await confirm_move(await call.click_labels("Publish"))
    assert "private draft" not in await leader.run_command("hand")
    assert (await get_step(leader)).startswith("**The programme is published.**")
    assert (await get_step(member)).startswith("**Challenge the Leader, or do nothing to agree.**")
    assert list_calls(member, room)[-1].labels[-1] == "Move to expel the Leader"
    await simulator.advance_time(30)
    assert (await get_step(member)).startswith("**Your party's policy is fixed.** Wait for the Labour Party")
    await driver.host.run_command("game close")
    await simulator.advance_time(120)
    assert "must publish" not in driver.house_text


async def test_expelled_member_is_called_to_apply_and_told_of_a_refusal(simulator):
    driver = await start_british(simulator, 6, 3)
    leader, target, _ = driver.list_party_users("conservative")
    await play_move(driver, leader, moves.Expel(driver.get_seat(target)))
    assert "the party can still challenge it" in driver.house_text
    await simulator.advance_time(30)
    [call] = list_calls(target, simulator.house)
    assert "Apply to a party" in call.labels
    assert (await get_step(target)).startswith("**Apply to a party**")
    assert "**If the Labour Party admits you**\n**Seat**" in await target.run_command("hand")
    await play_move(driver, target, moves.Apply(Party.CONSERVATIVE))
    assert (await get_step(target)).startswith("**Wait for an answer.**")
    assert (await get_step(leader)).startswith("**Answer 1 application**")
    await confirm_move(await list_calls(leader, simulator.get_room("conservative"))[-1].click_labels("Turn away"))
    assert "the Conservative Party has refused your application" in list_calls(target, simulator.house)[-1]
    await play_move(driver, target, moves.Apply(Party.LABOUR))
    for user in driver.list_party_users("labour"):
        await user.run_command("vote", choice="no")
    assert "the Labour Party has refused your application" in list_calls(target, simulator.house)[-1]
    assert (await get_step(target)).startswith("**Wait to apply again.**")


@pytest.mark.parametrize("is_party_ready", [False, True])
async def test_new_leader_is_mentioned_once_with_the_write_button(simulator, is_party_ready):
    driver = await start_british(simulator, 0, 6)
    leader, successor, *other_users = driver.list_party_users("conservative")
    room = simulator.get_room("conservative")
    await play_move(driver, leader, moves.Resign())
    for user in other_users:
        if is_party_ready:
            await user.run_command("party ready")
        await user.run_command("vote", choice=successor.name)
    await successor.run_command("vote", choice=successor.name)
    assert get_last_mentioned_names(room) == {successor.name}
    assert get_channel_text(room).partition("is elected")[2].count(successor.member.mention) == 1
    assert "Write the programme" in list_calls(successor, room)[-1].labels


async def test_lobby_gives_a_usual_length_below_the_time_to_bargain(simulator):
    [host] = simulator.add_users(1)
    await host.run_command("play british")
    board = host.get_board()
    assert "up to 30 minutes to bargain" in board
    assert "It usually takes about 15 minutes." in board


async def test_bluffed_hand_and_dm_equal_those_of_the_same_true_cards(driver, simulator):
    user = next(user for user in driver.list_party_users("labour") if not driver.get_member(user).open_book)
    seat = driver.get_seat(user)
    true_cards = driver.game.view(seat).hand
    await driver.open_first_division()
    response = await user.run_command("bluff")
    while "Your hand" not in response:
        if isinstance(response, ObservedForm):
            response = await response.submit_form(
                *(field["options"][-1]["label"] for field in response.fields.values())
            )
        else:
            response = await response.click_labels(response.labels[0])
    await simulator.advance_time(1)
    bluffed_hand, bluffed_dm = await user.run_command("hand"), user.direct_messages[0]
    player = driver.session.state.find_player(user.member.id)
    assert tuple(player.bluff.cards) != true_cards
    driver.game.state.sittings[0].hands[seat], player.bluff = tuple(player.bluff.cards), None
    driver.override_game()
    true_hand = await user.run_command("hand")
    assert (true_hand.text, list(true_hand.components)) == (bluffed_hand.text, list(bluffed_hand.components))
    with driver.use_bot_clock():
        true_dm = driver.session.presenter.render_direct_message(driver.session.model.build_render_context(player))
    assert bluffed_dm.text == "\n".join(text for box in layout.list_containers(true_dm) for text in box.blocks)


async def test_acceptance_shows_values_and_the_ballot_shows_the_promised_vote(simulator):
    driver = await start_british(simulator, 3)
    sender, recipient, _ = driver.users
    await offer_deal(sender, recipient.name, "1 favour", "Oppose Common Market")
    confirmation = await (await recipient.run_command("hand")).click_labels("Accept")
    assert "That gains you 2 points" in confirmation and "If this decides the issue" in confirmation
    await confirmation.click_labels("Accept the deal")
    await driver.open_first_division()
    expected_line = f"Promised to vote No: **{recipient.name}**"
    assert expected_line in recipient.get_board(simulator.get_room("labour"))
    assert expected_line in await recipient.run_command("hand")
