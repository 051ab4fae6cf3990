"""The role ping for a new lobby, and the start time."""

from datetime import UTC, datetime, timedelta

import discord
import pytest

from bot.demo.simulator import get_message_text, open_simulator
from bot.models.session_state import Stage
from cogs.shared.lobby import open_lobby
from games.core.pace import DAY, HOUR, MINUTE
from tests.support.game_driver import create_driver, get_channel_text, restart_bot, start_british
from tests.support.lobby_driver import (
    add_manager,
    get_session_state,
    list_timestamps,
    set_game_quiet_hours,
    set_server_quiet_hours,
)

START_TIME = datetime(2030, 7, 3, 12, tzinfo=UTC)


@pytest.fixture
async def simulator(tmp_path, errors_logged):
    async with open_simulator(tmp_path / "bot.db", "test", start_time=START_TIME, heartbeat_seconds=3600) as simulator:
        yield simulator


@pytest.fixture
def role(simulator):
    return simulator.guild.create_role("Players", mentionable=True)


@pytest.fixture
async def manager(simulator, role):
    manager = add_manager(simulator)
    assert f"I ping <@&{role.id}>" in await (await manager.run_command("settings")).select_role(role)
    return manager


def count_role_pings(simulator):
    backend, house = simulator.env.backend, simulator.house
    return sum(len(backend.get_message(house.id, message.id).ping_role_ids) for message in house.history())


async def set_start_time(host, text, time_zone=None):
    options = await host.get_board().click_labels("Options")
    form = await options.click_labels(next(label for label in options.labels if label.endswith("start time")))
    return await form.submit_form(text, time_zone)


def remove_bot_permissions(simulator, *names):
    backend = simulator.env.backend
    for role in simulator.bot.get_guild(simulator.guild.id).me.roles:
        permissions = role.permissions
        permissions.update(administrator=False, **dict.fromkeys(names, False))
        backend.edit_role(simulator.guild.id, role.id, {"permissions": permissions.value})


async def test_role_is_pinged_once_and_at_most_hourly(simulator, manager):
    await manager.run_command("play british")
    [user] = simulator.add_users(1)
    await next(message for message in user.read_channel() if "looking for players" in message).click_labels("Join")
    assert "**Ash**" in manager.get_board()
    await restart_bot(simulator)
    for expected_count in (1, 2):
        await manager.run_command("game end")
        await manager.run_command("play british")
        await simulator.advance_time(1)
        assert count_role_pings(simulator) == expected_count
        await restart_bot(simulator, downtime_seconds=HOUR)


async def test_rematch_does_not_ping_the_role(simulator, manager):
    driver = await start_british(simulator, 1)
    await driver.finish_game()
    await simulator.env.advance_time(HOUR)
    await driver.host.run_command("game rematch")
    await simulator.advance_time(1)
    assert (get_session_state(simulator).stage, count_role_pings(simulator)) == (Stage.LOBBY, 1)


async def test_lobby_by_post_pings_when_server_and_game_hours_have_ended(simulator, manager):
    await set_server_quiet_hours(manager, "UTC", "10:00", "13:00")
    await manager.run_command("play british", pace="post")
    await set_game_quiet_hours(manager, "UTC", "13:00", "14:00")
    await restart_bot(simulator, downtime_seconds=2 * HOUR - MINUTE)
    await simulator.advance_time(1)
    assert count_role_pings(simulator) == 0
    await simulator.advance_time(MINUTE)
    assert count_role_pings(simulator) == 1


@pytest.mark.parametrize(("pace", "command"), [("live", "game status"), ("post", "game end"), ("post", "game start")])
async def test_live_or_closed_lobby_does_not_ping_after_quiet_hours(simulator, manager, pace, command):
    await set_server_quiet_hours(manager, "UTC", "10:00", "13:00")
    await simulator.env.advance_time(59 * MINUTE)
    await manager.run_command("play british", pace=pace)
    await manager.run_command(command)
    await simulator.advance_time(2 * MINUTE)
    assert count_role_pings(simulator) == 0


async def test_unusable_roles_are_explained(simulator, manager):
    remove_bot_permissions(simulator, "mention_everyone")
    screen = await manager.run_command("settings")
    assert "I cannot ping" in await screen.select_role(simulator.guild.create_role("Hidden"))
    assert "do not ping everyone" in await screen.select_role(simulator.guild.default_role)
    assert "Choose a role" in await (await manager.run_command("settings")).click_labels("No ping")


async def test_deleted_role_is_not_mentioned(simulator, manager, role):
    simulator.env.backend.delete_role(simulator.guild.id, role.id)
    await manager.run_command("play british")
    await simulator.advance_time(1)
    assert "<@&" not in get_channel_text(simulator.house)
    assert "was deleted" in await manager.run_command("settings")


async def test_game_starts_once_at_its_time_across_restarts(simulator):
    host, user = simulator.add_users(2)
    await host.run_command("play british")
    await user.run_command("game join")
    await set_start_time(host, "tomorrow 8pm", "paris")
    assert START_TIME + timedelta(hours=30) in list_timestamps(host.get_board().text)
    await simulator.env.advance_time(DAY)
    await restart_bot(simulator, downtime_seconds=6 * HOUR - MINUTE)
    await simulator.advance_time(50)
    assert get_session_state(simulator).stage is Stage.LOBBY
    await simulator.advance_time(11)
    await restart_bot(simulator)
    await simulator.advance_time(1)
    [message] = [message for message in simulator.house.history() if "time to start" in get_message_text(message)]
    assert {user.name for user in message.mentions} == {"Ash", "Birch"}
    assert get_session_state(simulator).deal_count == 1


@pytest.mark.parametrize(
    ("pace", "delay_seconds", "expected_stage"),
    [("live", 5 * MINUTE, Stage.BRIEFING), ("live", 3 * HOUR, Stage.LOBBY), ("post", 3 * HOUR, Stage.BRIEFING)],
)
async def test_live_game_does_not_start_long_after_its_time(simulator, pace, delay_seconds, expected_stage):
    [host] = simulator.add_users(1)
    await host.run_command("play parlamentarium", pace=pace)
    await set_start_time(host, "in 1 hour")
    await restart_bot(simulator, downtime_seconds=HOUR + delay_seconds)
    await simulator.advance_time(1)
    assert get_session_state(simulator).stage is expected_stage
    assert ("away at the start time" in get_channel_text(simulator.house)) == (expected_stage is Stage.LOBBY)


async def test_empty_lobby_is_kept_until_and_after_its_start_time(simulator):
    host, user = simulator.add_users(2)
    await host.run_command("play british")
    await set_start_time(host, "in 1 minute")
    await host.run_command("game leave")
    assert "already has a game" in await user.run_command("play british")
    await simulator.advance_time(61)
    assert get_channel_text(simulator.house).count("nobody has joined") == 1
    assert "this lobby closes" in host.get_board()


async def test_missing_permission_keeps_the_lobby(simulator):
    [host] = simulator.add_users(1)
    await host.run_command("play british")
    await set_start_time(host, "in 1 minute")
    remove_bot_permissions(simulator, "manage_channels")
    await simulator.advance_time(2 * MINUTE)
    assert get_channel_text(simulator.house).count("I need Manage Channels") == 1
    assert get_session_state(simulator).stage is Stage.LOBBY


@pytest.mark.parametrize(("labels", "expected_deal_count"), [(["Start"], 1), (["Options", "No start time"], 0)])
async def test_early_start_or_clearing_cancels_the_start_time(simulator, labels, expected_deal_count):
    [host] = simulator.add_users(1)
    await host.run_command("play british")
    await set_start_time(host, "in 1 minute")
    await host.get_board().click_labels(*labels)
    await simulator.advance_time(2 * MINUTE)
    driver = create_driver(simulator, [])
    assert driver.session.state.deal_count == expected_deal_count
    assert "time to start" not in driver.house_text


@pytest.mark.parametrize(
    ("text", "expected_text"),
    [("today 9am", "has passed"), ("in 15 days", "14 days"), ("2am", "quiet hours"), ("soon", "cannot read")],
)
async def test_rejected_start_time_reopens_the_filled_form(simulator, text, expected_text):
    [host] = simulator.add_users(1)
    await host.run_command("play british", pace="post")
    await set_game_quiet_hours(host, "London")
    response = await set_start_time(host, text)
    assert expected_text in response
    assert (await response.click_labels("Change")).defaults == [[text], ["Europe/London"]]


async def test_time_zone_is_required_once_and_then_remembered(simulator):
    [host] = simulator.add_users(1)
    await host.run_command("play british")
    assert "need your time zone" in await set_start_time(host, "8pm")
    form = await (await set_start_time(host, "8pm", "PST")).click_labels("America/Los Angeles")
    assert list_timestamps((await form.submit_form()).text) == [START_TIME + timedelta(hours=15)]
    assert list_timestamps((await set_start_time(host, "9pm")).text) == [START_TIME + timedelta(hours=16)]


async def test_lobby_opens_with_a_typed_start_time(simulator):
    async def open_scheduled_lobby(interaction: discord.Interaction, start: str):
        await open_lobby(interaction, "british", {}, start)

    simulator.bot.tree.command(name="schedule")(open_scheduled_lobby)
    await simulator.bot.tree.sync()
    manager = add_manager(simulator)
    assert "need your time zone" in await manager.run_command("schedule", start="8pm")
    await set_server_quiet_hours(manager, "London")
    await manager.run_command("schedule", start="8pm")
    assert START_TIME + timedelta(hours=7) in list_timestamps(manager.get_board().text)


async def test_start_at_the_end_of_quiet_hours_pings_the_players(simulator):
    [host] = simulator.add_users(1)
    await host.run_command("play british", pace="post")
    await set_game_quiet_hours(host, "UTC", "10:00", "13:00")
    await set_start_time(host, "13:00")
    await simulator.env.advance_time(HOUR + 1)
    [message] = [message for message in simulator.house.history() if "time to start" in get_message_text(message)]
    assert simulator.env.backend.get_message(simulator.house.id, message.id).ping_user_ids == [host.member.id]
