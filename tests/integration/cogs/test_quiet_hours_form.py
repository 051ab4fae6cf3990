"""The quiet hours of a guild and of a lobby, and the lengths on the lobby's board."""

from datetime import UTC, datetime, timedelta

import pytest

from bot.demo.simulator import open_simulator
from bot.models.quiet_hours import QuietHours
from bot.session.lobby import plan_seating
from bot.session.transaction import get_briefing_seconds
from tests.integration.helpers import run_in_dm
from tests.support.game_driver import click_custom_id, create_driver, restart_bot, start_british
from tests.support.lobby_driver import (
    add_manager,
    get_session_state,
    list_timestamps,
    set_game_quiet_hours,
    set_server_quiet_hours,
)

START_TIME = datetime(2030, 7, 3, 12, tzinfo=UTC)
LONDON_NIGHT = QuietHours(start_hour=23, end_hour=8, time_zone="Europe/London")


@pytest.fixture
async def simulator(tmp_path, errors_logged):
    async with open_simulator(tmp_path / "bot.db", "test", start_time=START_TIME, heartbeat_seconds=3600) as simulator:
        yield simulator


async def test_server_settings_need_manage_server_on_every_press(simulator):
    manager, [user] = add_manager(simulator), simulator.add_users(1)
    assert "Server settings" not in await user.run_command("settings")
    assert "Server settings" not in await run_in_dm(manager, "settings")
    assert "Manage Server" in await click_custom_id(user, "bb::::settings/server/quiet/off")
    form = await (await manager.run_command("settings")).click_labels("Set quiet hours")
    simulator.env.backend.edit_member(simulator.guild.id, manager.member.id, {"role_ids": []})
    assert "Manage Server" in await form.submit_form(None, None, None, "London")


async def test_new_lobby_copies_server_hours_after_a_restart(simulator):
    manager = add_manager(simulator)
    response = await set_server_quiet_hours(manager, ' "LONDON" ')
    assert list_timestamps(response.text) == [START_TIME + timedelta(hours=10), START_TIME + timedelta(hours=19)]
    await restart_bot(simulator)
    await manager.run_command("play british", pace="post")
    assert get_session_state(simulator).effective_quiet_hours == LONDON_NIGHT
    assert "23:00 to 08:00 (Europe/London).\n-# Timers stop" in manager.get_board()


async def test_lobby_follows_server_only_without_its_own_hours(simulator):
    manager = add_manager(simulator)
    await manager.run_command("play british", pace="post")
    await set_server_quiet_hours(manager, "utc+2", includes_weekends=True)
    assert "and all weekend (UTC+2)" in manager.get_board()
    await manager.get_board().click_labels("Options", "No quiet hours")
    await set_server_quiet_hours(manager, "London")
    assert "Quiet hours" not in manager.get_board()
    await manager.get_board().click_labels("Options", "Use the server's")
    assert get_session_state(simulator).quiet_hours == LONDON_NIGHT


async def test_started_game_keeps_its_hours(simulator):
    manager = add_manager(simulator)
    await set_server_quiet_hours(manager, "London")
    driver = await start_british(simulator, 1)
    assert "has started does not change" in await set_server_quiet_hours(manager, "Tokyo")
    assert driver.session.state.quiet_hours == LONDON_NIGHT


async def test_ambiguous_zone_offers_suggestions_and_keeps_the_hours(simulator):
    [host] = simulator.add_users(1)
    await host.run_command("play british", pace="post")
    response = await set_game_quiet_hours(host, "EST", "22:00", "06:00")
    assert (await response.click_labels("Back to the form")).defaults[:2] == [["22:00"], ["06:00"]]
    await response.click_labels("America/New York")
    assert "22:00 to 06:00 (America/New York)" in host.get_board()


@pytest.mark.parametrize(("end", "expected_text"), [("07:00", "the most is 16"), ("08:00", "no time is quiet")])
async def test_invalid_hours_reopen_the_filled_form(simulator, end, expected_text):
    response = await set_server_quiet_hours(add_manager(simulator), "tokyo", "08:00", end)
    assert expected_text in response
    form = await response.click_labels("Change")
    assert form.defaults == [["08:00"], [end], [], ["Asia/Tokyo"]]
    assert "08:00 to 09:00 (Europe/Paris)" in await form.submit_form(None, "09:00", None, "paris")


@pytest.mark.parametrize("value", ["'{'", "x'ff'", "7", """'{"quiet_hours": {"start_hour": 99}}'"""])
async def test_damaged_server_settings_give_the_defaults(simulator, value):
    manager = add_manager(simulator)
    await set_server_quiet_hours(manager, "London")
    await simulator.bot.database.commit_statements([(f"UPDATE server_settings SET settings = {value}", ())])
    assert "No quiet hours." in await manager.run_command("settings")


async def test_latest_end_counts_reading_time_and_skips_quiet_hours(simulator):
    [host] = simulator.add_users(1)
    await host.run_command("play british", pace="post")
    await set_game_quiet_hours(host, "London", includes_weekends=True)
    session = create_driver(simulator, []).session
    end_time = list_timestamps(host.get_board().text.partition("ends by")[2])[0]
    expected_seconds = plan_seating(session.model).max_duration_seconds + get_briefing_seconds(session.state)
    active_seconds = session.state.quiet_hours.count_active_seconds(START_TIME.timestamp(), end_time.timestamp())
    assert active_seconds == pytest.approx(expected_seconds, abs=65)
