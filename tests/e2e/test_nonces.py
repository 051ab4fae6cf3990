"""A nonce prevents a second post after a crash, and never matches a message from before a restore."""

import shutil

import pytest

from bot.delivery.nonces import derive_legacy_nonce
from storage.destination import HOUSE
from tests.e2e.test_crashes import kill_on_request
from tests.support.process_harness import wait_until
from tests.support.recovery import copy_with_backup_api, execute_sql

pytestmark = pytest.mark.usefixtures("no_rate_limits")


async def start_game(harness):
    group = harness.create_group(2)
    await harness.start_bot(freeze_computers=True)
    await harness.start_game(group, pace="post")
    await harness.wait_until_idle()
    return group


def get_leading_text(message):
    """Return the announcements in `message`, without its board."""
    return message.components[0].get("content") if message.is_layout else message.body.get("content")


async def exchange_favours(harness, group, counts):
    for index, count in enumerate(counts):
        sender_id, recipient_id = group.user_ids[index % 2], group.user_ids[1 - index % 2]
        await harness.make_move(sender_id, group.house, "favour", to=f"p{recipient_id}", count=count)
        await harness.wait_until_idle()


@pytest.mark.parametrize("counts_after_restore", [[2, 2, 2], [1, 1, 1]], ids=["different", "identical"])
async def test_announcements_after_a_restore_all_appear_and_overwrite_nothing(harness, counts_after_restore):
    group = await start_game(harness)
    copy_with_backup_api(harness.database_path, "copy.db")
    await exchange_favours(harness, group, [1, 1, 1, 1])
    old_contents = {key: get_leading_text(message) for key, message in group.house.messages.items()}
    await harness.bot.kill_process()
    for path in harness.directory.glob("backbench.db*"):
        path.unlink()
    shutil.copy("copy.db", harness.database_path)
    await harness.start_bot(freeze_computers=True)
    await harness.wait_until_idle()
    await exchange_favours(harness, group, counts_after_restore)
    contents = {key: get_leading_text(message) for key, message in group.house.messages.items()}
    assert [key for key, content in old_contents.items() if content and contents.get(key) != content] == []
    assert sum(" gives " in (contents[key] or "") for key in contents.keys() - old_contents.keys()) == 3


async def test_message_in_flight_during_the_upgrade_is_posted_once(harness):
    group, server = await start_game(harness), harness.server
    kill_on_request(harness, "POST", f"/channels/{group.house.id}/messages")
    await harness.make_move(group.user_ids[0], group.house, "favour", to=f"p{group.user_ids[1]}")
    await harness.bot.wait_for_exit()
    await wait_until(lambda: "1 favour." in group.house.text)
    # Put the row and the server's nonce into the state in which release 0.1.0 would have left them.
    [(game_id, sent_count, nonce)] = harness.query_database(
        "SELECT game, json_extract(place, '$.sent'), json_extract(place, '$.nonce') FROM places WHERE name = 'house'"
    )
    execute_sql(
        harness.database_path, "UPDATE places SET place = json_remove(place, '$.nonce', '$.is_board_in_flight')"
    )
    server._nonces[derive_legacy_nonce(game_id, HOUSE, sent_count)] = server._nonces.pop(nonce)
    await harness.start_bot(freeze_computers=True)
    await harness.wait_until_idle()
    assert group.house.text.count("1 favour.") == 1


def test_legacy_nonce_is_the_one_that_the_release_sent():
    assert derive_legacy_nonce("0123456789ab", HOUSE, 7) == "83ca61b9fef1a736d326aed6"


async def test_board_in_flight_during_a_crash_is_posted_once(harness):
    group = harness.create_group(1)
    await harness.start_bot()
    kill_on_request(harness, "POST", f"/channels/{group.house.id}/messages")
    await harness.send_command(group.user_ids[0], group.house, "play british")
    await harness.bot.wait_for_exit()
    await wait_until(lambda: group.house.board)
    await harness.start_bot()
    await harness.wait_until_idle()
    assert group.house.text.count("Not listed? Join") == 1


async def test_layout_board_with_a_call_in_flight_during_a_crash_is_posted_once(harness):
    group = await start_game(harness)
    [room] = harness.server.list_rooms(group.house)
    await harness.send_command(group.user_ids[0], group.house, "party ready")
    await harness.wait_until_idle()
    old_board_id = room.board.id
    kill_on_request(harness, "POST", f"/channels/{room.id}/messages")
    await harness.send_command(group.user_ids[1], group.house, "party ready")
    await harness.bot.wait_for_exit()
    await wait_until(lambda: room.board.id != old_board_id)
    board, message_ids = room.board, set(room.messages)
    assert board.is_layout and "Your vote, please" in get_leading_text(board)
    board_id_query = "SELECT json_extract(place, '$.board') FROM places WHERE name = 'room/labour'"
    assert harness.query_database(board_id_query) == [(old_board_id,)]

    await harness.start_bot(freeze_computers=True)
    await harness.wait_until_idle()
    assert harness.query_database(board_id_query) == [(board.id,)]
    assert set(room.messages) <= message_ids
    assert [message for message in room.messages.values() if message.buttons] == [board]
    assert room.text.count("Your vote, please") == 1


async def test_unconfirmed_lobby_board_is_edited_into_the_deal_announcement(harness):
    """The nonce returns a Components V2 message, so the announcement's embed is shown as a container."""
    group, faults = harness.create_group(1), ["lose"]
    await harness.start_bot(freeze_computers=True)
    path = f"/channels/{group.house.id}/messages"
    harness.server.fault_hook = lambda request: faults.pop() if faults and request.path.endswith(path) else None
    await harness.send_command(group.user_ids[0], group.house, "play british")
    await wait_until(lambda: group.house.board)
    await harness.send_command(group.user_ids[0], group.house, "game start")
    await wait_until(lambda: "The cards are dealt" in group.house.text, 20)
    await harness.wait_until_idle()
    assert [line for line in group.house.text.splitlines() if "The cards are dealt" in line] == [
        "### The cards are dealt"
    ]
