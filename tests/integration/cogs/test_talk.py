"""`/talk` opens a private conversation, or returns to it, from a command, a menu or a button."""

import pytest

from bot.ui.buttons import build_talk_button
from bot.ui.message_spec import Route
from tests.integration.helpers import abandon_game, create_manager, for_each_game, run_in_dm
from tests.support.conversations import (
    find_linked_channel,
    list_conversation_channels,
    list_reader_names,
    open_conversation,
    run_talk,
)
from tests.support.game_driver import (
    click_custom_id,
    create_driver,
    fetch_autocomplete_choices,
    get_channel_text,
    get_custom_id,
    start_british,
    start_game,
)


async def start_with_computers(kind, simulator):
    return await start_game(kind, simulator, 2, **{"seats": 4} if kind == "parlamentarium" else {})


def get_computer_name(driver):
    return next(entrant.name for entrant in driver.game.state.entrants if entrant.player != "human")


@for_each_game
async def test_talk_creates_a_channel_that_is_private_from_its_first_request(simulator, kind):
    driver = await start_game(kind, simulator)
    ash, birch, _ = driver.users
    request_count = len(simulator.env.http_requests)
    response = await run_talk(ash, birch)
    channel = find_linked_channel(response)
    assert response.message.ephemeral
    assert list_reader_names(channel, [*driver.users, simulator.add_user("Onlooker")]) == ["Ash", "Birch"]
    requests = simulator.env.http_requests[request_count:]
    assert [(request.method, request.path) for request in requests if "/interactions/" not in request.path] == [
        ("POST", f"/guilds/{simulator.guild.id}/channels"),
        ("POST", f"/channels/{channel.id}/messages"),
    ]
    [header] = birch.read_channel(channel)
    assert all(text in header for text in ("**Ash**", "**Birch**", "owner and administrators", "I may delete it"))
    assert [user.name for user in header.message.mentions] == ["Birch"]
    assert header.labels == ["Make an offer"] * (kind == "british") + ["My hand", "Close"]


@for_each_game
async def test_same_seats_return_to_one_conversation_however_they_are_named(simulator, kind):
    ash, birch, cedar = (await start_game(kind, simulator)).users
    channel = await open_conversation(ash, birch, cedar)
    responses = [
        await run_talk(cedar, " bIR ", ash.member.mention),
        await run_talk(birch, cedar, birch, ash),
        await ash.run_command("talk", second="Cedar", third="Birch"),
        await run_in_dm(ash, "talk", **{"with": "Cedar", "second": "Birch"}),
    ]
    assert [find_linked_channel(response).id for response in responses] == [channel.id] * 4
    assert (len(list_conversation_channels(simulator)), len(channel.history())) == (1, 1)
    assert (await open_conversation(ash, birch)).id != channel.id


async def test_talk_without_names_lists_conversations_and_starts_others(simulator):
    driver = await start_british(simulator, 12, 12)
    ash = driver.host
    pair = find_linked_channel(await (await run_talk(ash)).click_labels("Yew"))
    form = await (await run_talk(ash)).click_labels("Talk in a group")
    group = find_linked_channel(await form.submit_form("Birch", "Oak", "Pine"))
    assert list_reader_names(pair, driver.users) == ["Ash", "Yew"]
    assert list_reader_names(group, driver.users) == ["Ash", "Birch", "Oak", "Pine"]
    assert find_linked_channel(await submit_group_form(ash, "Yew")).id == pair.id
    for screen in (await run_talk(ash), await ash.run_command("hand")):
        assert f"With **Yew**: <#{pair.id}>" in screen and f"<#{group.id}>" in screen
    assert f"<#{group.id}>" not in await run_talk(driver.users[-1])
    assert f"<#{group.id}>" not in await driver.users[-1].run_command("hand")


async def submit_group_form(user, name):
    return await (await (await run_talk(user)).click_labels("Talk in a group")).submit_form(name)


@for_each_game
async def test_hand_and_player_card_have_a_talk_button(simulator, kind):
    driver = await start_with_computers(kind, simulator)
    ash = driver.host
    assert "Who do you want to talk to?" in await (await ash.run_command("hand")).click_labels("Talk")
    channel = find_linked_channel(await (await ash.run_command("who", member="Birch")).click_labels("Talk"))
    assert list_reader_names(channel, driver.users) == ["Ash", "Birch"]
    custom_id = build_talk_button(driver.get_seat(ash)).route.build_custom_id(driver.id)
    assert find_linked_channel(await click_custom_id(driver.users[1], custom_id)).id == channel.id
    for viewer, name in ((ash, "Ash"), (ash, get_computer_name(driver)), (simulator.add_user("Onlooker"), "Ash")):
        assert "Talk" not in (await viewer.run_command("who", member=name)).labels


async def test_autocomplete_suggests_only_other_people(simulator):
    driver = await start_british(simulator, 2, 1)
    assert sorted(await fetch_autocomplete_choices(driver.host, "talk", "with")) == ["Birch", "Cedar"]


async def test_offer_button_addresses_the_other_members(simulator):
    driver = await start_british(simulator)
    ash, birch, cedar = driver.users
    pair, group = await open_conversation(ash, birch), await open_conversation(ash, birch, cedar)
    route = Route(driver.session.presenter.offer_flow_name, f"{driver.get_seat(ash):02x}")
    expected = await click_custom_id(birch, route.build_custom_id(driver.id))
    question = await birch.get_board(group).click_labels("Make an offer")
    assert sorted(question.labels) == ["Offer to Ash", "Offer to Cedar"]
    for offer in (
        await birch.get_board(pair).click_labels("Make an offer"),
        await question.click_labels("Offer to Ash"),
    ):
        assert (offer.text, list(offer.components)) == (expected.text, list(expected.components))


@for_each_game
async def test_naming_a_computer_player_explains_and_creates_nothing(simulator, kind):
    driver = await start_with_computers(kind, simulator)
    computer_name = get_computer_name(driver)
    response = await run_talk(driver.host, "Birch", computer_name)
    assert "is a computer player" in response
    assert any(label.startswith(f"Offer to {computer_name}") for label in response.labels) == (kind == "british")
    assert list_conversation_channels(simulator) == []
    channel = find_linked_channel(await response.click_labels("Talk without them"))
    assert list_reader_names(channel, driver.users) == ["Ash", "Birch"]


@for_each_game
async def test_only_person_in_a_game_is_told_so(simulator, kind):
    driver = await start_game(kind, simulator, 1)
    assert "only person in this game" in await run_talk(driver.host)
    assert "Talk" not in (await driver.host.run_command("hand")).labels


async def test_invalid_requests_say_what_to_do(simulator):
    driver = await start_british(simulator)
    ash = driver.host
    assert "Name another player" in await run_talk(ash, ash)
    assert "no player called" in await run_talk(ash, "Zebra")
    assert "not playing in this game" in await run_talk(simulator.add_user("Onlooker"), ash)
    for suffix in ("ff:talk", "01020304:talk", "01:talk/other"):
        assert "not one of mine" in await click_custom_id(ash, f"bb:{driver.id}::{suffix}")
    await abandon_game(ash)
    assert "That game is over" in await run_talk(ash, "Birch")
    await ash.run_command("play parlamentarium")
    assert "has not started" in await run_talk(ash, "Birch")
    assert list_conversation_channels(simulator) == []


@for_each_game
@pytest.mark.parametrize("is_paused", [False, True], ids=["briefing", "pause"])
async def test_talk_works_while_the_clock_is_stopped(simulator, kind, is_paused):
    driver = await start_game(kind, simulator, skip_briefing=is_paused)
    if is_paused:
        await driver.host.run_command("game pause")
    response = await (await driver.host.run_command("hand")).click_labels("Talk", "Birch")
    assert list_reader_names(find_linked_channel(response), driver.users) == ["Ash", "Birch"]


async def test_conversation_continues_into_the_second_half_of_succession_mode(simulator):
    ash, birch, cedar = users = simulator.add_users(3)
    await ash.run_command("play british", mode="succession", opponents="sincere", pace="live")
    for user in users:
        await user.run_command("game join")
    await ash.run_command("game start")
    driver = await create_driver(simulator, users).end_briefing()
    channel = await open_conversation(ash, birch)
    await ash.run_command("game close")
    while driver.session.state.deal_count == 1:
        await driver.advance_to_next_timer()
    assert (await open_conversation(birch, ash)).id == channel.id
    assert list_reader_names(channel, users) == ["Ash", "Birch"]
    assert list_reader_names(await open_conversation(cedar, ash), users) == ["Ash", "Cedar"]


@for_each_game
async def test_header_names_exactly_the_other_readers(simulator, kind):
    host, administrator = simulator.add_user("Host"), create_manager(simulator, "Admin", administrator=True)
    ash, birch = simulator.add_users(2)
    await host.run_command(f"play {kind}", opponents="sincere")
    await host.run_command("game leave")
    for user in (ash, birch, administrator):
        await user.run_command("game join")
    await administrator.run_command("game start")
    channel = await open_conversation(ash, birch)
    header = get_channel_text(channel)
    assert "that includes **Admin**" in header
    # A host of Parlamentarium can still take a seat, and so must not read.
    assert ("**Host** hosts without a seat" in header) == (kind == "british")
    assert list_reader_names(channel, [host]) == ["Host"] * (kind == "british")


@for_each_game
async def test_command_in_a_conversation_means_its_game_and_play_is_refused(simulator, kind):
    ash, birch, _ = (await start_game(kind, simulator)).users
    channel = await open_conversation(ash, birch)
    administrator = create_manager(simulator, administrator=True)
    assert "Ash" in await administrator.run_command("who", channel, member="Ash")
    assert "Use another channel" in await ash.run_command("play parlamentarium", channel)
    await abandon_game(ash)
    assert "Use another channel" in await ash.run_command("play parlamentarium", channel)


async def test_only_a_member_can_close_and_reopening_starts_empty(simulator):
    ash, birch, cedar = (await start_british(simulator)).users
    channel = await open_conversation(ash, birch)
    await ash.member.send(channel, "An old secret")
    confirmation_id = get_custom_id(await birch.get_board(channel).click_labels("Close"), "Close and delete")
    refusal = await click_custom_id(cedar, confirmation_id)
    assert len(list_conversation_channels(simulator)) == 1
    assert "is closed" in await (await run_talk(birch, ash)).click_labels("Close", "Close and delete")
    assert list_conversation_channels(simulator) == []
    assert (await click_custom_id(cedar, confirmation_id)).text == refusal.text
    new_channel = await open_conversation(ash, birch)
    assert "An old secret" not in get_channel_text(new_channel)
    assert "closed, or you are not in it" in await click_custom_id(birch, confirmation_id)


async def test_header_stays_at_the_top(simulator):
    ash, birch, _ = (await start_british(simulator)).users
    channel = await open_conversation(ash, birch)
    for index in range(25):
        await ash.member.send(channel, f"Message {index}")
    await ash.run_command("game substitute", member="Birch")
    assert ["Private conversation" in message for message in ash.read_channel(channel)] == [True] + [False] * 26
