"""Damage and restores with the real process, against the loopback server."""

import shutil

import pytest

from tests.support.process_harness import open_harness, wait_until
from tests.support.recovery import copy_with_backup_api, execute_sql


@pytest.fixture
async def harness(tmp_path):
    async with open_harness(tmp_path) as harness:
        yield harness


def count_history_requests(harness):
    return sum(request.method == "GET" and request.path.endswith("/messages") for request in harness.server.requests)


async def test_invalid_utf8_state_is_quarantined_and_never_logged(harness):
    group = harness.create_group(2)
    await harness.start_bot()
    await harness.start_game(group)
    await harness.wait_until_idle()
    await harness.bot.kill_process()
    [(game_id, seed)] = harness.query_database("SELECT id, json_extract(state, '$.seed') FROM games")
    execute_sql(harness.database_path, "UPDATE games SET state = state || CAST(x'ff' AS TEXT)")
    bot = await harness.start_bot(log_level="debug")
    await wait_until(lambda: "is damaged" in group.house.text)
    doctor = await harness.launch_process("doctor")
    assert await doctor.wait_for_exit() == 1
    assert game_id in bot.log and f"game {game_id} is quarantined" in doctor.log
    assert seed not in bot.log + doctor.log and "Traceback" not in bot.log + doctor.log


async def test_crash_costs_no_request_and_a_restore_is_detected(harness):
    group = harness.create_group(2)
    host_id, house = group.user_ids[0], group.house
    await harness.start_bot()
    await harness.start_game(group)
    await harness.wait_until_idle()
    copy_with_backup_api(harness.database_path, backup_path := harness.directory / "copy.db")
    await harness.bot.kill_process()
    await harness.start_bot()
    await harness.click_component(host_id, await harness.send_command(host_id, house, "game end"), "End the game")
    await harness.wait_until_idle()
    assert count_history_requests(harness) == 0 and "restored" not in house.text

    await harness.bot.kill_process()
    for path in harness.directory.glob("backbench.db*"):
        path.unlink()
    shutil.copy(backup_path, harness.database_path)
    await harness.start_bot()
    assert "You give" not in (await harness.make_move(host_id, house, "favour", to=f"p{group.user_ids[1]}")).text
    await wait_until(lambda: "so it ends here, unscored" in house.text)
