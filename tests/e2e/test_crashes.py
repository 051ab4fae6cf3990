import signal

import pytest

from tests.support.fake_discord.restrictions import RateLimitFault
from tests.support.process_harness import UNREACHABLE_DELAY_SECONDS, wait_until
from tests.support.traffic_generator import run_crash_loop


async def test_sigkill_under_traffic_loses_and_duplicates_nothing(harness):
    counts = await run_crash_loop(harness, 5, "ci")
    assert counts["answered moves"].total() > 5


def kill_on_request(harness, method, path_suffix):
    """Kill the bot after the server handles a request for `method` and `path_suffix`, before it gets the response."""

    def handle_request(request):
        if (
            request.method == method
            and path_suffix in request.path
            and "/messages" not in request.path.removesuffix(path_suffix)
        ):
            harness.server.fault_hook = lambda request: None
            harness.bot.process.kill()

    harness.server.fault_hook = handle_request


async def test_interrupted_room_creation_and_deletion_complete_after_restart(harness):
    group = harness.create_group(2)
    host_id, house = group.user_ids[0], group.house
    await harness.start_bot()
    await harness.open_lobby(group, labour_count=1)
    kill_on_request(harness, "POST", f"/guilds/{house.guild_id}/channels")
    await harness.send_command(host_id, house, "game start")
    await harness.bot.wait_for_exit()
    await harness.start_bot()
    await harness.wait_until_idle()
    rooms = sorted(harness.server.list_rooms(house), key=lambda room: room.name, reverse=True)
    assert [room.member_ids for room in rooms] == [{user_id} for user_id in group.user_ids]

    await harness.click_component(host_id, await harness.send_command(host_id, house, "game end"), "End the game")
    kill_on_request(harness, "DELETE", f"/channels/{rooms[0].id}")
    await harness.click_component(host_id, await harness.send_command(host_id, house, "game clear"), "Delete the rooms")
    await harness.bot.wait_for_exit()
    await harness.start_bot()
    await wait_until(lambda: not harness.server.list_rooms(house))


@pytest.mark.parametrize("kind", ["british", "parlamentarium"])
async def test_message_sent_before_crash_is_not_duplicated(harness, kind):
    group = harness.create_group(2)
    await harness.start_bot(freeze_computers=True)
    await harness.start_game(group, kind, pace="post")
    await harness.wait_until_idle()
    kill_on_request(harness, "POST", f"/channels/{group.house.id}/messages")
    await harness.send_command(group.user_ids[0], group.house, "game pause")
    await harness.bot.wait_for_exit()
    await harness.start_bot()
    await harness.send_command(group.user_ids[0], group.house, "game resume")
    await harness.wait_until_idle()
    assert (group.house.text.count("The game is paused."), group.house.text.count("The game resumes.")) == (1, 1)


async def test_pending_computer_move_is_made_after_restart(harness):
    group = harness.create_group(1)
    await harness.start_bot(freeze_computers=True)
    await harness.start_game(group)
    await harness.send_command(group.user_ids[0], group.house, "party ready")
    await harness.bot.kill_process()
    assert harness.query_database("SELECT count(DISTINCT seat) FROM journal WHERE move NOT NULL") == [(1,)]
    await harness.start_bot(computer_delay=0.5)
    await wait_until(
        lambda: [
            room
            for room in harness.server.list_rooms(group.house)
            if f"Yet to vote: **p{group.user_ids[0]}**." in room.text
        ]
    )


async def test_sigterm_drains_outbox_and_exits_cleanly(harness):
    group = harness.create_group(2)
    bot = await harness.start_bot(constants={"bot.client.bot.DRAIN_TIMEOUT_SECONDS": UNREACHABLE_DELAY_SECONDS})
    await harness.start_game(group)
    await harness.wait_until_idle()
    for _ in range(3):
        await harness.make_move(group.user_ids[0], group.house, "favour", to=f"p{group.user_ids[1]}")
    bot.process.send_signal(signal.SIGTERM)
    assert await bot.wait_for_exit() == 0
    assert group.house.text.count("1 favour.") == 3
    assert "Traceback" not in bot.log and '"ERROR"' not in bot.log


async def test_sigterm_drain_times_out_when_discord_fails(harness):
    group = harness.create_group(2)
    bot = await harness.start_bot()
    await harness.start_game(group)
    await harness.wait_until_idle()
    harness.server.fault_hook = lambda request: (
        RateLimitFault(UNREACHABLE_DELAY_SECONDS) if "/channels" in request.path else None
    )
    await harness.make_move(group.user_ids[0], group.house, "favour", to=f"p{group.user_ids[1]}")
    bot.process.send_signal(signal.SIGTERM)
    assert await bot.wait_for_exit() == 0
    harness.server.fault_hook = lambda request: None
    await harness.start_bot()
    await wait_until(lambda: "1 favour." in group.house.text)


async def test_second_process_on_same_database_exits(harness):
    first = await harness.start_bot()
    second = await harness.launch_process("run")
    assert await second.wait_for_exit() == 78
    assert "already running" in second.log
    assert (first.process.returncode, harness.server.gateway.identify_count) == (None, 1)
