"""When Discord rate-limits DMs, all DMs share one backoff, and notifications fall back to the House."""

import pytest

from tests.support.game_driver import start_british

OPEN_DM_PATH = "/users/@me/channels"


def count_open_requests(simulator):
    return sum(request.path == OPEN_DM_PATH for request in simulator.env.http_requests)


@pytest.mark.parametrize("status", [400, 403])
async def test_dms_share_one_backoff_and_arrive_after_it(simulator, status):
    simulator.env.inject_error("POST", OPEN_DM_PATH, status=status, code=40003, times=None)
    driver = await start_british(simulator, 7)
    await simulator.advance_time(11 * 60)
    # The attempts are at 0, 60, 180 and 420 s.
    assert count_open_requests(simulator) == 4
    assert [driver.house_text.count(f"all that you need. {user.member.mention}") for user in driver.users] == [1] * 7
    simulator.env.backend.faults.clear()
    await simulator.advance_time(5 * 60)
    assert [len(user.direct_messages) for user in driver.users] == [1] * 7


async def test_private_notification_goes_to_the_house_during_the_backoff(simulator):
    simulator.env.inject_error("POST", OPEN_DM_PATH, status=403, code=40003, times=None)
    driver = await start_british(simulator, 1)
    room = simulator.get_room("labour")
    simulator.env.inject_error("POST", f"/channels/{room.id}/messages", status=403, code=40004, times=None)
    await driver.host.run_command("game extend")
    assert f"when I can. {driver.host.member.mention}" in driver.house_text
    assert count_open_requests(simulator) == 1


async def test_permanent_dm_failure_is_not_retried(simulator):
    simulator.env.inject_error("POST", OPEN_DM_PATH, status=400, code=50033, times=None)
    driver = await start_british(simulator, 1)
    await simulator.advance_time(120)
    assert (count_open_requests(simulator), driver.house_text.count("I cannot DM you")) == (1, 1)
