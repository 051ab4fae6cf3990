import asyncio
import random
import re
import sqlite3
import sys
import time
from collections import Counter
from contextlib import closing, contextmanager

import pytest

from bot.session.session_model import MAX_CLOCK_DRIFT_SECONDS
from tests.support.process_harness import wait_until
from tests.support.traffic_generator import TrafficGenerator


def get_board_deadline(channel):
    """Return the Unix time that the board of `channel` displays for the open ballot or turn."""
    return int(re.findall(r"<t:(\d+):R>", channel.board.text)[-1])


async def start_ballot(harness, group):
    await harness.start_game(group, pace="post")
    for user_id in group.user_ids:
        await harness.send_command(user_id, group.house, "party ready")
    return await wait_until(
        lambda: next((room for room in harness.server.list_rooms(group.house) if "Yet to vote" in room.text), None)
    )


async def is_clock_stopped(harness, group):
    return "clock is stopped" in (await harness.send_command(group.user_ids[0], group.house, "hand")).text


async def wait_for_clock_state(harness, group, expected_stopped=True):
    while await is_clock_stopped(harness, group) != expected_stopped:
        await asyncio.sleep(0.5)


async def test_429s_5xx_and_dropped_connections_lose_and_duplicate_nothing(harness):
    traffic, rng = TrafficGenerator(harness, "faults"), random.Random(1)
    await harness.start_bot(moves_per_minute=10_000, computer_delay=0.5)
    harness.server.fault_hook = lambda request: (
        rng.choice([429, 500, 503, "drop", "lose"]) if rng.random() < 0.12 else None
    )
    async with traffic.generate_traffic():
        await wait_until(lambda: len(traffic.confirmed_moves) > 60)
    harness.server.fault_hook = lambda request: None
    for _, group in traffic.groups:
        await harness.send_command(group.user_ids[0], group.house, "game pause")
    await harness.wait_until_idle()
    assert traffic.verify_consistency()["lines"] > 40
    assert "secret-" not in harness.bot.log


async def test_message_with_lost_response_is_not_confused_with_similar_message(harness):
    """The lobby's board and the deal's announcement are each one embed with no text."""
    group = harness.create_group(1)
    await harness.start_bot()
    faults = iter(["lose"])
    harness.server.fault_hook = lambda request: next(faults, None) if request.path.endswith("/messages") else None
    await harness.send_command(group.user_ids[0], group.house, "play british")
    await wait_until(lambda: "delivery failed" in harness.bot.log)
    await harness.send_command(group.user_ids[0], group.house, "game start")
    await harness.wait_until_idle()
    assert group.house.text.count("The cards are dealt") == 1
    assert "Not listed? Join" not in group.house.text


async def test_duplicate_room_from_retry_is_deleted(harness):
    group, server = harness.create_group(1), harness.server
    await harness.start_bot()
    await harness.open_lobby(group)
    create_channel = server._create_channel

    def handle_request(request):
        if request.path.endswith(f"{group.house.guild_id}/channels"):
            server.fault_hook = lambda request: None
            [(game_id,)] = harness.query_database("SELECT id FROM games")
            create_channel(
                {
                    "name": f"labour-{game_id[:4]}",
                    "type": 0,
                    "permission_overwrites": [{"id": "1", "type": 1, "allow": "1024", "deny": "0"}],
                },
                group.house.guild_id,
            )
            return 502
        return None

    server.fault_hook = handle_request
    await harness.send_command(group.user_ids[0], group.house, "game start")
    await harness.wait_until_idle()
    assert [room.member_ids for room in server.list_rooms(group.house)] == [set(group.user_ids)]


async def test_events_replayed_on_resume_apply_once(harness):
    group, gateway = harness.create_group(2), harness.server.gateway
    await harness.start_bot()
    await harness.start_game(group)
    sender_id, recipient_id = group.user_ids
    await harness.make_move(sender_id, group.house, "favour", to=f"p{recipient_id}")
    await harness.send_command(sender_id, group.house, "game extend", minutes=5)
    gateway.replay_count = 10
    await gateway.drop_connection()
    await wait_until(lambda: gateway.resume_count)
    await harness.wait_until_idle()
    assert "**Favours** 3" in (await harness.send_command(sender_id, group.house, "hand")).text
    assert (group.house.text.count("1 favour."), group.house.text.count("extended")) == (1, 1)


async def check_gateway_outage(harness, seconds):
    group, gateway = harness.create_group(2), harness.server.gateway
    await harness.start_bot()
    room = await start_ballot(harness, group)
    await harness.wait_until_idle()
    confirmation = await harness.send_command(group.user_ids[0], group.house, "favour", to=f"p{group.user_ids[1]}")
    deadline, started_at = get_board_deadline(room), time.time()
    gateway.is_unavailable = True
    await gateway.drop_connection()
    expired_interaction = harness.server.click_component(group.user_ids[0], confirmation, "Give 1 favour")
    expired_interaction.is_expired = True
    await wait_until(lambda: gateway.rejection_count)
    await asyncio.sleep(seconds)
    gateway.is_unavailable = False
    await wait_until(lambda: gateway.is_connected, 1200)
    await wait_until(lambda: "I was away" in group.house.text)
    await harness.wait_until_idle()
    # A deadline is shown to the second, and redrawn only when it is more than `MAX_CLOCK_DRIFT_SECONDS` out.
    tolerance = MAX_CLOCK_DRIFT_SECONDS + 1
    assert seconds - tolerance <= get_board_deadline(room) - deadline <= time.time() - started_at + tolerance
    assert group.house.text.count("I was away") == 1
    # Its author was told that it failed, so it must not count.
    assert not expired_interaction.response_event.is_set()
    assert "1 favour." not in group.house.text


async def test_clocks_stop_during_gateway_outage(harness):
    await check_gateway_outage(harness, 11)


async def test_unreachable_house_room_or_guild_stops_only_its_game(harness):
    server = harness.server
    house_deleted, room_locked, bot_removed, unaffected = groups = [harness.create_group(2) for _ in range(4)]
    await harness.start_bot()
    rooms = [await start_ballot(harness, group) for group in groups]
    await harness.wait_until_idle()
    server.delete_channel(house_deleted.house)
    house_deleted.house = rooms[0]
    server.set_channel_locked(rooms[1], True)
    server.remove_bot(bot_removed.house.guild_id)
    for group in (house_deleted, room_locked):
        await wait_for_clock_state(harness, group)
    await wait_until(
        lambda: len(harness.query_database("SELECT 1 FROM games WHERE json_extract(ledger, '$.since') IS NULL")) == 3
    )
    await wait_until(lambda: "I cannot write in the Labour room" in room_locked.house.text)
    await wait_for_clock_state(harness, unaffected, False)
    await harness.make_move(unaffected.user_ids[0], unaffected.house, "favour", to=f"p{unaffected.user_ids[1]}")
    await wait_until(lambda: "1 favour." in unaffected.house.text)
    rejection_counts = Counter(
        (request.method, request.path) for request in server.requests if request.status in (403, 404)
    )
    assert max(rejection_counts.values()) < 15

    server.set_channel_locked(rooms[1], False)
    await wait_for_clock_state(harness, room_locked, False)
    await wait_until(lambda: "<t:" in rooms[1].board.text and get_board_deadline(rooms[1]) > time.time() + 20)


async def test_clock_stops_while_library_retries_prompt(harness):
    group = harness.create_group(2)
    await harness.start_bot()
    await harness.start_game(group, "parlamentarium", pace="post")
    await harness.wait_until_idle()
    harness.server.fault_hook = lambda request: 500 if f"/channels/{group.house.id}" in request.path else None
    await harness.send_command(group.user_ids[0], group.house, "game extend")
    await wait_for_clock_state(harness, group)
    harness.server.fault_hook = lambda request: None
    await wait_for_clock_state(harness, group, False)


@contextmanager
def lock_database(harness):
    with closing(sqlite3.connect(harness.database_path, isolation_level=None, timeout=10)) as connection:
        connection.execute("BEGIN IMMEDIATE")
        yield


@contextmanager
def simulate_full_disk(harness):
    """Prevent the bot process from writing to any file."""
    import resource

    original_limits = resource.prlimit(harness.bot.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(harness.bot.pid, resource.RLIMIT_FSIZE, (0, original_limits[1]))
    yield
    resource.prlimit(harness.bot.pid, resource.RLIMIT_FSIZE, original_limits)


@pytest.mark.parametrize(
    "inject_failure",
    [
        lock_database,
        pytest.param(simulate_full_disk, marks=pytest.mark.skipif(sys.platform != "linux", reason="needs prlimit")),
    ],
)
async def test_move_that_cannot_be_stored_is_rolled_back(harness, inject_failure):
    group = harness.create_group(2)
    await harness.start_bot()
    await harness.start_game(group)
    await harness.wait_until_idle()
    sender_id, recipient_id = group.user_ids
    with inject_failure(harness):
        assert (
            "I could not save that"
            in (await harness.make_move(sender_id, group.house, "favour", to=f"p{recipient_id}", count=3)).text
        )
        assert "**Favours** 4" in (await harness.send_command(sender_id, group.house, "hand")).text
    assert (
        "You give" in (await harness.make_move(sender_id, group.house, "favour", to=f"p{recipient_id}", count=4)).text
    )
    await harness.wait_until_idle()
    assert ("3 favours" in group.house.text, "4 favours" in group.house.text) == (False, True)
    assert harness.query_database("PRAGMA integrity_check") == [("ok",)]
