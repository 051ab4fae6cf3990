"""What the channel and each player are told after a Parlamentarium card resolves."""

import pytest

from games.parlamentarium import Action, Policy
from games.parlamentarium.model.info import LEADERSHIP_CARD, PolicyCard, Shift, ShiftCard
from games.parlamentarium.scenario.constants import Bill
from games.parlamentarium.scenario.water_bill import WATER_BILL
from tests.support.game_driver import restart_bot, start_parlamentarium

RESULT_MARK = "🔒"
FALLBACK_TEXT = "That card has a result that only you may see."
ACTOR_CARD, TARGET_CARD, TOP_CARD = PolicyCard(Policy.A, -1), PolicyCard(Policy.C, 2), PolicyCard(Policy.B, 1)
CARD_NAMES = ("Infrastructure −1**", "Campaigns +2**", "Research +1**")


async def start_with_cards(simulator, *action_hands, target_card=TARGET_CARD, accepts_dms=True):
    """Start a game of three with `action_hands` in turn order. Return its driver and its users in that order."""
    users = simulator.add_users(3)
    if not accepts_dms:
        for user in users:
            await (await user.run_command("privacy")).click_labels("No DMs")
    driver = await start_parlamentarium(simulator, users=users, legislation="water")
    table = driver.game.state.table
    table.bill = Bill("water", (Policy.A, Policy.C), 100)
    table.info_deck.append(TOP_CARD)
    for seat, card in zip(table.turn_order, (ACTOR_CARD, target_card), strict=False):
        table.members[seat].face_down = (card,)
    for seat, cards in zip(table.turn_order, action_hands, strict=False):
        table.members[seat].actions = cards
    driver.override_game()
    return driver, [driver.get_user_at_seat(seat) for seat in table.turn_order]


async def expire_prompt(driver):
    await driver.simulator.advance_time(driver.game.deadline - driver.play_time + 2)


def list_results(messages):
    return [message.text for message in messages if RESULT_MARK in message]


def assert_house_has_no_card(driver):
    assert [text for text in (RESULT_MARK, *CARD_NAMES) if text in driver.house_text] == []


@pytest.mark.parametrize("accepts_dms", [True, False])
@pytest.mark.parametrize(
    ("card", "actor_texts", "target_texts"),
    [
        (Action.GET_INFO, ["You drew **Research +1**", "Research is not on the bill", "worth the same"], []),
        (Action.LOBBY, ["You took **Campaigns +2**", "2 points more"], ["took your **Campaigns +2**", "2 points less"]),
        (Action.SHARE, ["**Campaigns +2**. It scores **+2**"], ["**Infrastructure −1**. It scores **−1**"]),
        (
            Action.TRADE,
            ["You gave **Infrastructure −1**", "You received **Campaigns +2**", "3 points more"],
            ["You gave **Campaigns +2**", "You received **Infrastructure −1**", "3 points less"],
        ),
    ],
)
async def test_result_is_one_reply_to_each_affected_player(simulator, card, actor_texts, target_texts, accepts_dms):
    driver, users = await start_with_cards(simulator, (card,), accepts_dms=accepts_dms)
    await users[0].run_command("card play", card=card.value, **({"target": users[1].name} if target_texts else {}))
    await expire_prompt(driver)
    if card is Action.TRADE:
        await expire_prompt(driver)
    for user, expected_texts in zip(users, (actor_texts, target_texts, []), strict=True):
        results = list_results(user.list_ephemeral_messages())
        assert len(results) == bool(expected_texts)
        assert [text for text in expected_texts if text not in results[0]] == []
        assert list_results(user.direct_messages) == []
    assert WATER_BILL.action_stories[card] in driver.house_text
    assert FALLBACK_TEXT not in driver.house_text
    assert_house_has_no_card(driver)


@pytest.mark.parametrize("accepts_dms", [True, False])
async def test_result_after_restart_goes_by_dm_or_as_a_call_without_secrets(simulator, accepts_dms):
    driver, users = await start_with_cards(simulator, (Action.LOBBY,), accepts_dms=accepts_dms)
    await users[0].run_command("card play", card="lobby", target=users[1].name)
    await restart_bot(simulator)
    await expire_prompt(driver)
    for user, is_affected in zip(users, (True, True, False), strict=True):
        assert list_results(user.list_ephemeral_messages()) == []
        results = list_results(user.direct_messages)
        assert ["Campaigns +2" in text for text in results] == [True] * (is_affected and accepts_dms)
        fallback_text = f"{FALLBACK_TEXT} Press **My hand**. {user.member.mention}"
        assert driver.house_text.count(fallback_text) == (is_affected and not accepts_dms)
    assert_house_has_no_card(driver)


async def test_trade_that_moves_no_card_is_reported_only_to_its_players(simulator):
    driver, (actor, target, _) = await start_with_cards(simulator, (Action.TRADE,), target_card=LEADERSHIP_CARD)
    await actor.run_command("card play", card="trade", target=target.name)
    await expire_prompt(driver)
    await expire_prompt(driver)
    for user in (actor, target):
        [result] = list_results(user.list_ephemeral_messages())
        assert "moved no cards" in result
    assert "moved no cards" not in driver.house_text


async def test_revealed_shift_card_has_its_story_and_names_whose_votes_move(simulator):
    shift_card = ShiftCard(Shift.TO_LEFT)
    driver, (actor, target, next_user) = await start_with_cards(simulator, (Action.REVEAL,), target_card=shift_card)
    await actor.run_command("card play", card="reveal", target=target.name)
    await expire_prompt(driver)
    assert WATER_BILL.shift_stories.to_left in driver.house_text
    assert f"For the next vote only, **{next_user.name}** takes 5% from **{target.name}**." in driver.house_text


async def test_chain_of_reactions_names_the_cancelled_card_and_the_outcome(simulator):
    driver, (actor, target, blocker) = await start_with_cards(
        simulator, (Action.LOBBY, Action.BLOCK), (Action.REVERSE,), (Action.BLOCK,)
    )
    await actor.run_command("card play", card="lobby", target=target.name)
    for user, card in ((target, "reverse"), (blocker, "block"), (actor, "block")):
        await user.run_command("card play", card=card)
    await expire_prompt(driver)
    expected_text = f"**{actor.name}**'s Block cancels **{blocker.name}**'s Block.\nSo the Lobby is reversed"
    assert expected_text in driver.house_text
    assert driver.house_text.count(" cancels **") == 1
    [result] = list_results(target.list_ephemeral_messages())
    assert f"You took **Infrastructure −1** from **{actor.name}**" in result
