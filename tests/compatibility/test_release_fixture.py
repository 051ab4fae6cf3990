"""The database that release 0.1.0 (commit 5d546f6) stored opens and plays on. Never regenerate it.

`games.sqlite` is the database of a bot that was killed between a commit and its delivery. `components.json`
holds the server at that time: users, channels, overwrites, and each message that had components.

Channel 2001, British, teams, 60 s played. Ash (3001, host), Birch and Cedar hold Labour seats 0 to 2.
- Damson (3004) left seat 6 at 30 s. Fir (3006, no DMs) was substituted for Elm (3005) in seat 7 at 60 s.
- An accepted deal is open: Ash gives Cedar 2 favours, and Cedar votes Aye on Common Market.
- The ballot on Common Market is open. Ash has voted, and Birch and Cedar have not.
- Birch has an offer from Ash. Cedar has a half-built promise, in the ephemeral message "Cedar/promise".
- Two petitions are open: Birch's to extend by 5 minutes, and Cedar's to pause.
- Five messages are undelivered: two in the House, one in each room and one in Birch's DM.
Channel 2002, Parlamentarium. Gorse (3007) has played Steal Votes 1 on Hazel. The reaction window is open,
    and Ilex holds Block.
Channel 2003, British, finished, with its rooms. Larch (3012) left at 260 s of 390 s, during the settlement.
    Juniper (3010) broke a favours-for-vote deal with Kapok. `british.json` is the record.
Channel 2004, Parlamentarium, finished. Maple (3013) stayed, and Nutmeg (3014) left during the final vote.
    `parlamentarium.json` is the record.
Channel 2005, a British lobby in succession mode, with Oak (3015) and Pine.
"""

import json

import pytest

from bot.cli.verify import verify_record_file
from cogs.parlamentarium.screens.prompts import PASS_DELAYS
from games.british.moves import Act, Choice, Promise, Question, Resign, Topic, VoteOn
from games.catalogue import GAMES
from games.core.pace import Pace
from games.parlamentarium import Action
from tests.compatibility.release_server import RELEASE_DIRECTORY, open_release_server
from tests.compatibility.stored_rows import find_lost_paths
from tests.support.british_driver import DISARMAMENT, WELFARE
from tests.support.game_driver import can_read, export_files, get_channel_text


@pytest.fixture
async def server(tmp_path, errors_logged):
    async with open_release_server(tmp_path) as server:
        yield server
        assert server.env.bot.counters["errors"] == 0


async def assert_game_finishes_and_verifies(driver, directory):
    await driver.finish_game()
    assert driver.game.result is not None
    (directory / "record.json").write_bytes((await export_files(driver.host))["json"])
    assert verify_record_file(directory / "record.json").startswith("Verified")


async def test_each_undelivered_message_is_delivered_once(server):
    birch = server.users["Birch"]
    house_text = get_channel_text(birch.simulator.house)
    assert house_text.count("**Birch** gives **Fir** 3 favours.") == 1
    for channel in (birch.simulator.house, *map(server.get_room, ("labour", "conservative"))):
        assert get_channel_text(channel).count("**Cedar** asks to pause the game.") == 1
    assert sum("There is an offer" in message for message in birch.direct_messages) == 1
    assert server.get_driver("Ash").session.outbox == []


async def test_room_access_is_unchanged(server):
    for side, expected in [("labour", ["Ash", "Birch", "Cedar"]), ("conservative", ["Fir"])]:
        room = server.get_room(side)
        assert [name for name, user in server.users.items() if can_read(user, room)] == expected


async def test_the_british_game_accepts_its_old_buttons_and_finishes(server, tmp_path):
    driver = server.get_driver("Ash")
    ash, birch, cedar = driver.seated_users[:3]
    assert [driver.get_member(user).favours for user in (ash, birch, cedar)] == [3, 2, 4]

    await server.get_ephemeral_message("Cedar/promise").click_labels(
        "Resigning", "Not to resign", "That is all", "Stake 10"
    )
    aye_on_welfare = VoteOn(Question(Topic.ISSUE, WELFARE), Choice.AYE)
    assert driver.get_member(cedar).sheet[-1].promise == Promise(Act(2, aye_on_welfare), 10, (Act(1, Resign(), False),))

    await server.get_ephemeral_message("Birch/hand").click_labels("Accept", "Accept the deal")
    no_on_disarmament = VoteOn(Question(Topic.ISSUE, DISARMAMENT), Choice.NO)
    assert [entry.promise for entry in driver.get_member(birch).sheet] == [
        Promise(Act(1, no_on_disarmament), 2, (Act(0, aye_on_welfare),))
    ]

    room = server.get_room("labour")
    await server.find_stored_message(cedar, room, "Aye").click_labels("Aye")
    assert list(driver.get_ballot().awaited_seats) == [driver.get_seat(birch)]
    await server.find_stored_message(birch, room, "Aye").click_labels("Aye")
    assert driver.house.caucuses["labour"].stands[0] is True
    await assert_game_finishes_and_verifies(driver, tmp_path)


async def test_an_open_petition_keeps_its_signature(server):
    driver = server.get_driver("Ash")
    old_deadline = driver.house.ends
    for name, expected_extension in [("Cedar", 0), ("Fir", 300)]:
        await server.find_stored_message(server.users[name], driver.simulator.house, "I agree").click_labels("I agree")
        assert driver.house.ends == old_deadline + expected_extension


async def test_a_former_player_can_return_only_to_the_same_seat(server):
    driver, damson, elm = server.get_driver("Ash"), server.users["Damson"], server.users["Elm"]
    await elm.run_command("game join")
    assert elm not in driver.seated_users
    await damson.run_command("game join")
    assert driver.get_seat(damson) == 6


async def test_parlamentarium_accepts_its_old_buttons_and_finishes(server, tmp_path):
    driver = server.get_driver("Gorse")
    await server.get_ephemeral_message("Ilex/hand").click_labels("Block")
    assert driver.game.state.table.members[2].actions == (Action.GET_INFO,)
    assert list(driver.game.awaited_seats) == [0, 1]
    for user in driver.seated_users[:2]:
        await user.get_board().click_labels("Let it pass")
    await driver.simulator.advance_time(PASS_DELAYS[Pace.LIVE].harmful_seconds)
    assert driver.game.state.pending_action is None
    await assert_game_finishes_and_verifies(driver, tmp_path)


async def test_the_stored_parlamentarium_board_accepts_a_pass(server):
    driver = server.get_driver("Gorse")
    await server.find_stored_message(server.users["Hazel"], driver.simulator.house, "Let it pass").click_labels(
        "Let it pass"
    )
    assert list(driver.game.awaited_seats) == [2]


@pytest.mark.parametrize(
    ("user_name", "side", "released_text"),
    [
        ("Ash", None, "The Labour Party is ready to settle. The divisions begin."),
        ("Ash", "labour", "Your vote, please, on Common Market. <@3001> <@3002> <@3003>"),
        ("Fir", "conservative", "Order, order. The clock is running."),
        ("Hazel", None, "🃏 **Gorse** plays **Steal Votes 1** on **Hazel**."),
    ],
)
async def test_a_classic_board_with_content_is_replaced_and_keeps_its_text(server, user_name, side, released_text):
    user, room = server.users[user_name], side and server.get_room(side)
    [old_board] = [observed.message for observed in user.read_channel(room) if released_text in observed]
    assert released_text in old_board.content
    assert (old_board.embeds, old_board.components, old_board.flags.components_v2) == ([], [], False)
    new_board = user.get_board(room).message
    assert new_board.flags.components_v2 and new_board.id > old_board.id


@pytest.mark.parametrize("key", ["Birch/hand", "Ilex/hand"])
async def test_a_classic_ephemeral_hand_is_converted_when_it_is_pressed(server, key):
    old_hand = server.get_ephemeral_message(key)
    assert old_hand.message.embeds and not old_hand.message.flags.components_v2
    await old_hand.click_labels("Refresh")
    [new_hand] = old_hand.user.list_ephemeral_messages()[-1:]
    assert (new_hand.message.id, new_hand.message.flags.components_v2) == (old_hand.message.id, True)
    assert (new_hand.message.content, new_hand.message.embeds) == ("", [])
    assert "Refresh" in (await new_hand.click_labels("Refresh")).labels


async def test_the_lobby_starts_from_its_old_button(server):
    driver = server.get_driver("Oak")
    await server.find_stored_message(driver.host, driver.simulator.house, "Start").click_labels("Start")
    assert driver.session.state.is_dealt
    assert driver.game.state.setup.mode == "succession"
    assert [user.name for user in driver.seated_users] == ["Oak", "Pine"]


@pytest.mark.parametrize("kind", GAMES)
def test_a_released_record_verifies(kind):
    assert verify_record_file(RELEASE_DIRECTORY / f"{kind}.json").startswith("Verified")


@pytest.mark.parametrize(("kind", "user_name"), [("british", "Juniper"), ("parlamentarium", "Maple")])
async def test_a_finished_game_exports_its_released_result_and_timeline(server, tmp_path, kind, user_name):
    files = await export_files(server.users[user_name])
    expected = json.loads((RELEASE_DIRECTORY / f"{kind}.json").read_bytes())
    actual = json.loads(files["json"])
    assert list(find_lost_paths(expected["result"], actual["result"], "result")) == []
    assert files["txt"] == (RELEASE_DIRECTORY / f"{kind}-timeline.txt").read_bytes()
    (tmp_path / "record.json").write_bytes(files["json"])
    assert verify_record_file(tmp_path / "record.json").startswith("Verified")
