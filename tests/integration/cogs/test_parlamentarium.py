"""Parlamentarium's commands, buttons and messages."""

import pytest

from bot.ui.text import escape_markdown
from cogs.parlamentarium.demo import MOVE_LABELS
from games.core.pace import HOUR
from games.parlamentarium import Action, Faction, ParlamentariumGame, ParlamentariumSetup, Policy
from games.parlamentarium.model.info import INFO_DECK, PolicyCard
from games.parlamentarium.model.state import Phase
from games.parlamentarium.scenario.rulebook import RULEBOOK_SCENARIO
from tests.support.game_driver import (
    click_custom_id,
    create_driver,
    fetch_autocomplete_choices,
    get_custom_id,
    get_last_mentioned_names,
    start_parlamentarium,
)
from tests.support.parlamentarium_driver import build_largest_scenario_data, build_school_scenario_data


@pytest.fixture
async def driver(simulator):
    return await start_parlamentarium(simulator, 4)


def set_action_cards(driver, *hands):
    """Assign `hands` in turn order from the first seat, and return the users in that order."""
    table_state = driver.game.state.table
    for seat, cards in zip(table_state.turn_order, hands, strict=False):
        table_state.members[seat].actions = cards
    driver.override_game()
    return [driver.get_user_at_seat(seat) for seat in table_state.turn_order]


async def pass_awaited_seats(driver):
    for seat in driver.game.awaited_seats:
        await driver.get_user_at_seat(seat).run_command("card pass")
    await driver.simulator.advance_time(12)


@pytest.mark.parametrize(("player_count", "options", "seat_count"), [(1, {}, 4), (2, {}, 2), (2, {"seats": 3}, 3)])
async def test_computers_fill_empty_seats(simulator, player_count, options, seat_count):
    users = simulator.add_users(player_count)
    await users[0].run_command("play parlamentarium", legislation="chips", **options)
    for user in users[1:]:
        await user.run_command("game join")
    await users[0].run_command("game start")
    driver = create_driver(simulator, users)
    assert [entrant.player for entrant in driver.game.state.entrants] == ["human"] * player_count + ["computer"] * (
        seat_count - player_count
    )
    assert "Personal Identification" in driver.house_text
    assert simulator.list_rooms() == []


async def test_turn_takes_one_click_for_card_and_one_for_target(driver, simulator):
    actor, *opponents = set_action_cards(driver, (Action.STEAL_1, Action.BLOCK))
    assert get_last_mentioned_names(simulator.house) == {actor.name}
    hand = await actor.get_board().click_labels(f"Play a card ({actor.name} only)")
    assert hand.text == (await actor.run_command("hand")).text
    assert hand.labels.count("Play") == 1
    targets = await hand.click_labels("Play")
    assert all(f"**{user.name}** loses 5% of the vote" in targets for user in opponents)
    await targets.click_labels(opponents[0].name)
    await simulator.advance_time(12)
    assert f"**{actor.name}** takes 5% from **{opponents[0].name}**" in driver.house_text
    assert f"**{actor.name}** · **30%**" in actor.get_board()


async def test_dm_has_buttons_in_own_turn_and_updates_with_cards(driver):
    actor = driver.get_user_at_seat(driver.game.awaited_seats[0])
    assert "Play" in actor.direct_messages[0].labels
    actor, target, *_ = set_action_cards(driver, (Action.LOBBY,))
    await actor.run_command("card play", card="lobby", target=target.name)
    await pass_awaited_seats(driver)
    for user, expected_text in ((actor, "you took"), (target, "took your")):
        dm = user.direct_messages[0]
        interest = driver.game.view(driver.get_seat(user)).hand.interest
        assert f"worth **{interest:+}** to you".replace("-", "−").replace("+0", "0") in dm
        assert "Reading 1, round 1: " in dm
        assert expected_text in dm


async def test_autocomplete_offers_only_legal_cards_and_targets(driver):
    actor, *opponents = set_action_cards(driver, (Action.STEAL_3, Action.REVERSE, Action.GET_INFO))
    cards = await fetch_autocomplete_choices(actor, "card play", "card")
    assert list(cards) == ["Steal Votes 3", "Get Info"]
    assert await fetch_autocomplete_choices(opponents[0], "card play", "card") == {}
    targets = await fetch_autocomplete_choices(actor, "card play", "target", card=cards["Steal Votes 3"])
    assert len(targets) == 3
    assert "You play **Steal Votes 3**" in await actor.run_command(
        "card play", card=cards["Steal Votes 3"], target=min(targets)
    )


async def test_two_targets_can_be_typed(driver):
    actor, first_target, second_target, _ = set_action_cards(driver, (Action.STEAL_2,))
    response = await actor.run_command(
        "card play", card="steal votes 2", target=f"{second_target.name}, {first_target.name.lower()}"
    )
    assert f"on **{second_target.name}** and **{first_target.name}**" in response


async def test_reaction_buttons_are_shared_and_chain_is_reported(driver):
    actor, target, blocker, user_without_cards = set_action_cards(
        driver, (Action.BLACKMAIL_NO,), (Action.REVERSE,), (Action.BLOCK,), ()
    )
    await actor.run_command("card play", card="blackmail", target=target.name)
    assert "You do not hold Block" in await user_without_cards.get_board().click_labels("Block")
    await target.get_board().click_labels("Reverse")
    await blocker.run_command("card play", card="block")
    await pass_awaited_seats(driver)
    assert "So the Blackmail (vote No) stands." in driver.house_text
    assert "blackmailed to vote No" in target.get_board()


async def test_stale_autocomplete_choice_is_rejected(driver, simulator):
    actor, next_actor, blocker, _ = set_action_cards(driver, (Action.GET_INFO,), (Action.GET_INFO,), (Action.BLOCK,))
    await actor.run_command("card play", card="get info")
    stale_choice = (await fetch_autocomplete_choices(blocker, "card play", "card"))["Block"]
    await simulator.advance_time(20)
    await next_actor.run_command("card play", card="get info")
    assert "That moment has passed" in await blocker.run_command("card play", card=stale_choice)


async def test_trade_choice_is_secret_and_recorded_in_hand(driver):
    actor, target, *_ = set_action_cards(driver, (Action.TRADE,))
    for user, policy in ((actor, Policy.A), (target, Policy.B)):
        driver.game.state.table.members[driver.get_seat(user)].face_down = (PolicyCard(policy, 2),)
    driver.override_game()
    await actor.run_command("card play", card="trade", target=target.name)
    await pass_awaited_seats(driver)
    for user in (actor, target):
        await user.get_board().click_labels("Choose a card", "Give")
    assert "finish their trade" in driver.house_text
    assert f"Reading 1, round 1: you gave **{target.name}**" in await actor.run_command("hand")


async def test_vote_is_secret_and_changeable_until_all_have_voted(driver, simulator):
    await simulator.advance_time(12 * 90)
    first_voter, *other_users = driver.users
    channel_text = driver.house_text
    assert "You vote **No**" in await first_voter.get_board().click_labels("Vote", "No")
    await first_voter.run_command("vote", choice="aye")
    assert driver.house_text == channel_text
    for user in other_users:
        await user.run_command("vote", choice="yes")
    assert "The bill passes" in driver.house_text
    await simulator.advance_time(30)
    assert "Every card, and how it scored" in driver.house_text
    assert "🏆" in driver.house_text


@pytest.mark.parametrize(
    ("pace", "card", "expected_seconds"),
    [("live", "lobby", 10), ("live", "share", 6), ("quick", "lobby", 8), ("quick", "share", 6)],
)
async def test_window_closes_at_the_time_that_the_board_shows(simulator, pace, card, expected_seconds):
    driver = await start_parlamentarium(simulator, pace=pace)
    actor, target = set_action_cards(driver, (Action(card),), (Action.TRADE,))
    await actor.run_command("card play", card=card)
    assert f"settled <t:{round(simulator.env.now().timestamp() + expected_seconds)}:R>" in target.get_board()
    await simulator.advance_time(expected_seconds - 0.5)
    assert driver.game.state.phase is Phase.WINDOW
    await simulator.advance_time(1)
    assert driver.game.state.phase is Phase.TURN


@pytest.mark.parametrize(("card", "expected_seconds"), [("lobby", 6 * HOUR), ("get_info", HOUR)])
async def test_window_by_post_waits_longer_for_a_harmed_player(simulator, card, expected_seconds):
    driver = await start_parlamentarium(simulator, pace="post")
    actor, target = set_action_cards(driver, (Action(card),), (Action.BLOCK,))
    await actor.run_command("card play", card=card)
    closing_time = round(simulator.env.now().timestamp() + expected_seconds)
    assert f"you let it pass <t:{closing_time}:R>" in target.direct_messages[-1]


async def test_window_closes_at_once_if_no_prompted_human_holds_a_card(simulator):
    driver = await start_parlamentarium(simulator)
    actor, _ = set_action_cards(driver, (Action.LOBBY,), ())
    await actor.run_command("card play", card="lobby")
    await simulator.advance_time(0.5)
    assert driver.game.state.phase is Phase.TURN


async def test_only_a_seat_with_a_usable_reaction_is_called(driver, simulator):
    actor, blocker, reverser, _ = set_action_cards(driver, (Action.GET_INFO,), (Action.BLOCK,), (Action.REVERSE,))
    await actor.run_command("card play", card="get info")
    await simulator.advance_time(3)
    calls = {
        user.name: message
        for user in driver.users
        for message in (*user.list_ephemeral_messages(), *user.direct_messages[1:])
        if "You can answer this card" in message
    }
    assert reverser.name not in calls
    assert calls[blocker.name].labels == ["More time", "Block", "Let it pass"]
    assert "Reverse" not in actor.get_board().labels
    assert "You answer with **Block**" in await calls[blocker.name].click_labels("Block")
    assert "Get Info is cancelled" in actor.get_board()


async def test_board_previews_the_whole_chain_with_the_weight_floor(driver):
    actor, target, *_ = set_action_cards(driver, (Action.STEAL_1, Action.TRADE), (Action.REVERSE,))
    weights = driver.game.state.table.weights
    weights[driver.get_seat(actor)], weights[driver.get_seat(target)] = 6, 144
    driver.override_game()
    await actor.run_command("card play", card="steal votes 1", target=target.name)
    await target.get_board().click_labels("Reverse")
    assert f"**{actor.name}** loses 2% of the vote.\n**{target.name}** gains 2% of the vote." in actor.get_board()


async def test_hand_stops_offering_a_pass_after_one(driver):
    actor, target, *_ = set_action_cards(driver, (Action.GET_INFO,), (Action.BLOCK,))
    await actor.run_command("card play", card="get info")
    hand = await (await target.run_command("hand")).click_labels("Let it pass")
    assert driver.game.state.phase is Phase.WINDOW
    assert "Let it pass" not in hand.labels


async def test_waiting_hand_counts_the_turns(driver, simulator):
    first, second, _, fourth = set_action_cards(driver)
    assert "You are next. The vote is after 11 more turns." in await second.run_command("hand")
    assert "2 players go before you" in fourth.direct_messages[0]
    await simulator.advance_time(9 * 90)
    assert "You have no more turns before the vote." in await first.run_command("hand")


async def test_trade_with_many_cards_offers_each_in_one_message(driver):
    actor, target, *_ = set_action_cards(driver, (Action.TRADE,))
    cards = tuple(dict.fromkeys(INFO_DECK))
    driver.game.state.table.members[driver.get_seat(actor)].face_down = cards
    driver.override_game()
    await actor.run_command("card play", card="trade", target=target.name)
    await pass_awaited_seats(driver)
    hand = await actor.run_command("hand")
    labels = [label for label in hand.labels if label.startswith("Give")]
    assert (len(hand.pages), len(labels)) == (1, len(cards) - 1)
    await hand.click_labels(labels[-1])
    assert driver.game.view(driver.get_seat(actor)).hand.trade_card == cards[-1]


async def test_notes_are_private_and_the_bill_is_public(driver, simulator):
    actor, target, *_ = set_action_cards(driver, (Action.SHARE,))
    await actor.run_command("card play", card="share", target=target.name)
    await pass_awaited_seats(driver)
    hand, onlooker = await actor.run_command("hand"), simulator.add_user("Onlooker")
    assert "you have no notes" in await click_custom_id(onlooker, get_custom_id(hand, "All notes"))
    assert f"**{target.name}** held" in await hand.click_labels("All notes")
    assert driver.game.view(None).bill_definition.description in await onlooker.get_board().click_labels("The bill")


async def test_defying_blackmail_asks_first_unless_the_price_is_beside_the_button(driver, simulator):
    await simulator.advance_time(12 * 90)
    voter, seat = driver.host, driver.get_seat(driver.host)
    driver.game.state.table.members[seat].blackmail = (Action.BLACKMAIL_NO,)
    driver.override_game()
    confirmation = await voter.run_command("vote", choice="yes")
    assert "Vote Yes anyway" in confirmation.labels
    assert seat not in driver.game.state.votes
    hand = await voter.get_board().click_labels("Vote")
    assert "voting Yes defies blackmail, and costs 2 points" in hand
    await hand.click_labels("Yes")
    assert driver.game.state.votes == {seat: True}


async def test_last_voter_is_not_told_that_the_vote_can_change(driver, simulator):
    await simulator.advance_time(12 * 90)
    receipts = [await user.run_command("vote", choice="no") for user in driver.users]
    assert {receipt.text for receipt in receipts} == {"You vote **No**. Votes are secret until the count."}


@pytest.mark.parametrize(("pace", "timeout_seconds"), [("live", 90), ("quick", 45)])
async def test_turn_times_out(simulator, pace, timeout_seconds):
    driver = await start_parlamentarium(simulator, pace=pace)
    await simulator.advance_time(timeout_seconds - 1)
    assert "runs out of time" not in driver.house_text
    await simulator.advance_time(1)
    assert "runs out of time, and discards a card" in driver.house_text


@pytest.mark.parametrize("build_data", [build_school_scenario_data, build_largest_scenario_data])
async def test_every_message_uses_game_scenario(simulator, monkeypatch, build_data):
    deal_game = ParlamentariumGame.deal_game

    def deal_custom_game(setup, *arguments):
        return deal_game(ParlamentariumSetup(entrants=setup.entrants, scenario=build_data()), *arguments)

    monkeypatch.setattr(ParlamentariumGame, deal_game.__name__, deal_custom_game)
    driver = await start_parlamentarium(simulator, 1)
    [user] = driver.users
    texts = []
    while driver.game.result is None:
        hand = await user.run_command("hand")
        texts += [hand.text, (await user.get_board().click_labels("The bill")).text, user.direct_messages[0].text]
        labels = [label for label in hand.labels if label.startswith((*MOVE_LABELS, "Yes", "No"))]
        if not labels:
            await simulator.advance_time(5)
            continue
        response = await hand.click_labels(labels[-1])
        if "on whom?" in response:
            response = await response.click_labels(response.labels[0])
        texts.append(response.text)
        await simulator.advance_time(12)
    await simulator.advance_time(30)
    view, text = driver.game.view(None), "\n".join([driver.house_text, *texts])
    assert "🏆" in text
    assert view.bill_definition.name in text
    assert view.bill_definition.description in text
    assert all(view.bill_definition.get_policy_name(policy) in text for policy in view.bill.policies)
    assert all(escape_markdown(faction["name"]) in text for faction in build_data()["factions"].values())
    rulebook_texts = [RULEBOOK_SCENARIO.get_faction_name(faction) for faction in Faction]
    for bill in RULEBOOK_SCENARIO.bills:
        rulebook_texts += [bill.name, bill.description, *bill.policies, *bill.policy_descriptions.values()]
        rulebook_texts += bill.action_stories.values()
    assert [rulebook_text for rulebook_text in rulebook_texts if rulebook_text in text] == []
