"""A restored game continues only if no secret has been revealed, and a normal restart is not reported as a restore."""

import json
import re
import shutil

import pytest
from simcord.backend.models import Overwrite
from simcord.enums import OverwriteType

from bot.cli.database_inspection import inspect_database
from bot.delivery.batching import PLACEHOLDER_HINT
from bot.delivery.messages import format_outsider_notice
from games.core.pace import DAY, HOUR
from storage.destination import build_room_destination
from tests.compatibility.release_server import RELEASE_DIRECTORY, open_release_server
from tests.integration.helpers import abandon_game, for_each_game, give_favour
from tests.support.game_driver import (
    GameDriver,
    can_read,
    export_files,
    start_british,
    start_game,
    start_parlamentarium,
)
from tests.support.recovery import (
    BACKUP_METHODS,
    add_channel,
    create_backup,
    execute_sql,
    get_database_path,
    move_user,
    restart_and_wait,
    restart_on_database,
)

ENDED_TEXT, MOVES_LOST_TEXT = "so it ends here, unscored", "any later moves are lost"
HISTORY_PATH = "/channels/*/messages"
for_each_backup_method = pytest.mark.parametrize("method", BACKUP_METHODS)


def count_history_requests(simulator):
    return sum(
        request.method == "GET" and bool(re.search(r"/channels/\d+/messages$", request.path))
        for request in simulator.env.http_requests
    )


def count_results(simulator):
    return execute_sql(get_database_path(simulator), "SELECT count(*) FROM results")[0][0]


async def post_chat(driver, message_count):
    for _ in range(message_count):
        await driver.host.member.send(driver.simulator.house, "Hear, hear")


def set_history_denied(simulator, is_denied):
    backend = simulator.env.backend
    overwrite = Overwrite(backend.bot_user.id, OverwriteType(1), 0, (1 << 10) * is_denied)
    backend.set_overwrite(simulator.house.id, overwrite)


@for_each_game
@for_each_backup_method
async def test_game_finished_since_the_backup_ends_unscored(simulator, kind, method):
    driver = await start_game(kind, simulator)
    backup_path = create_backup(simulator, method)
    await driver.finish_game()
    await restart_on_database(simulator, backup_path)
    await restart_and_wait(simulator)
    assert driver.house_text.count(ENDED_TEXT) == 1 and "shown hands" in driver.house_text
    assert count_results(simulator) == 0
    assert "lobby is open" in await driver.host.run_command(f"play {kind}")


@pytest.mark.parametrize("last_text", ["dissolved", "Labour conference", "Every hand"])
async def test_partly_published_result_ends_the_game(simulator, last_text):
    driver = await start_british(simulator)
    backup_path = create_backup(simulator)
    await driver.host.run_command("game close")
    await simulator.wait_for_text(last_text, timeout=HOUR, poll_interval=5)
    assert "adjourned" not in driver.house_text
    await restart_on_database(simulator, backup_path)
    assert ENDED_TEXT in driver.house_text


async def test_backup_of_format_1_is_checked_too(tmp_path, errors_logged):
    async with open_release_server(tmp_path) as server:
        driver = server.get_driver("Ash")
        assert "restored" not in driver.house_text
        await driver.finish_game()
        shutil.copy(RELEASE_DIRECTORY / "games.sqlite", backup_path := tmp_path / "backup.db")
        await restart_on_database(driver.simulator, backup_path)
        assert ENDED_TEXT in driver.house_text


async def test_ending_is_found_under_many_pages_of_chat(simulator):
    driver = await start_british(simulator)
    backup_path = create_backup(simulator)
    await driver.finish_game()
    await post_chat(driver, 210)
    await restart_on_database(simulator, backup_path)
    assert ENDED_TEXT in driver.house_text


async def test_ending_is_found_after_a_moderator_purges_the_house(simulator):
    driver = await start_british(simulator)
    backup_path = create_backup(simulator)
    await driver.finish_game()
    for message in simulator.house.history():
        simulator.env.backend.delete_message(simulator.house.id, message.id)
    await restart_on_database(simulator, backup_path)
    assert ENDED_TEXT in driver.house_text


@for_each_game
async def test_game_is_not_resumed_if_channel_has_hosted_later_game(simulator, kind):
    driver = await start_game(kind, simulator)
    backup_path = create_backup(simulator)
    await abandon_game(driver.host)
    await start_parlamentarium(simulator, users=driver.users)
    await restart_on_database(simulator, backup_path)
    assert ENDED_TEXT in driver.house_text
    assert simulator.bot.session_manager.list_live_runners(None) == []


@for_each_game
async def test_lobby_dealt_since_the_backup_is_closed(simulator, kind):
    host = simulator.add_user("Ash")
    await host.run_command(f"play {kind}")
    backup_path = create_backup(simulator)
    await host.run_command("game start")
    await restart_on_database(simulator, backup_path)
    assert ENDED_TEXT in host.read_channel()[-1]
    await restart_and_wait(simulator, downtime_seconds=8 * DAY)
    await simulator.advance_time(10)
    assert simulator.list_rooms() + simulator.list_rooms(is_voice=True) == []


async def test_game_whose_first_board_was_not_posted_continues(simulator):
    [host] = simulator.add_users(1)
    await host.run_command("play parlamentarium")
    simulator.env.inject_error("POST", f"/channels/{simulator.house.id}/messages", status=503, code=0, times=1)
    await host.run_command("game start")
    assert "Start" in host.get_board().labels
    await restart_on_database(simulator, create_backup(simulator, "command"))
    assert "Your hand" in await host.run_command("hand")


async def test_restored_lobby_that_was_never_dealt_stays_open(simulator):
    host, user = simulator.add_users(2)
    await host.run_command("play british")
    backup_path = create_backup(simulator, "command")
    await user.run_command("game join")
    await restart_on_database(simulator, backup_path)
    assert "still lists you" in host.read_channel()[-1]
    assert "You have joined" in await user.run_command("game join")


@for_each_backup_method
async def test_game_with_intact_secrets_continues_and_is_notified_once(simulator, method):
    driver = await start_british(simulator)
    backup_path = create_backup(simulator, method)
    await give_favour(driver)
    await post_chat(driver, 25)
    await restart_on_database(simulator, backup_path)
    await restart_and_wait(simulator)
    assert driver.house_text.count(MOVES_LOST_TEXT) == 1
    assert "You give" in await give_favour(driver)
    await driver.finish_game()
    assert count_results(simulator) > 0


async def test_backup_command_reports_moves_that_posted_nothing(simulator):
    driver = await start_british(simulator)
    await restart_on_database(simulator, create_backup(simulator, "command"))
    assert MOVES_LOST_TEXT in driver.house_text


@pytest.mark.parametrize("name", ["Xylia", "**X** <@1>", "שרה"])
async def test_player_who_joined_after_the_backup_gets_no_second_hand(simulator, name):
    driver = await start_british(simulator, 2, 1)
    backup_path, late_joiner = create_backup(simulator), simulator.add_user(name)
    await late_joiner.run_command("game join", party="labour")
    expected_seat = driver.get_seat(late_joiner)
    await restart_on_database(simulator, backup_path)
    assert MOVES_LOST_TEXT in driver.house_text
    assert not can_read(late_joiner, simulator.get_room("labour"))
    await late_joiner.run_command("game join", party="conservative")
    assert driver.get_seat(late_joiner) == expected_seat
    assert not can_read(late_joiner, simulator.get_room("conservative"))


async def test_seat_is_followed_through_several_lost_takeovers(simulator):
    driver = await start_british(simulator, 3)
    backup_path, late_joiner = create_backup(simulator), simulator.add_user("Xylia")
    await driver.host.run_command("game substitute", member="Birch")
    computer_name = driver.game.state.entrants[driver.session.state.find_seen_seat(driver.users[1].member.id)].name
    await driver.host.run_command("game substitute", member=computer_name, **{"with": late_joiner.member})
    await restart_on_database(simulator, backup_path)
    assert "second hand" in await late_joiner.run_command("game join")


async def test_takeover_of_an_unknown_seat_ends_the_game(simulator):
    driver = await start_british(simulator, 3)
    backup_path, late_joiner = create_backup(simulator), simulator.add_user("Xylia")
    await driver.host.run_command("game substitute", member="Birch")
    computer_name = driver.game.state.entrants[driver.session.state.find_seen_seat(driver.users[1].member.id)].name
    first_takeover = next(message for message in simulator.house.history() if "takes over" in message.content)
    simulator.env.backend.delete_message(simulator.house.id, first_takeover.id)
    await driver.host.run_command("game substitute", member=computer_name, **{"with": late_joiner.member})
    await restart_on_database(simulator, backup_path)
    assert ENDED_TEXT in driver.house_text


async def test_no_move_is_accepted_and_no_time_passes_until_the_check(simulator):
    driver = await start_british(simulator)
    await post_chat(driver, 1)
    expected_time = driver.play_time
    simulator.env.inject_error("GET", HISTORY_PATH, status=503, code=0, times=4)
    await restart_on_database(simulator, create_backup(simulator))
    assert "Try again in a minute" in await give_favour(driver)
    await simulator.advance_time(50)
    assert driver.play_time == pytest.approx(expected_time, abs=1)
    await simulator.advance_time(60)
    assert "You give" in await give_favour(driver)
    assert driver.session.state.should_clock_run and "restored" not in driver.house_text


async def test_known_restore_with_an_unreadable_house_ends_the_game(simulator):
    driver = await start_parlamentarium(simulator)
    backup_path = create_backup(simulator, "command")
    set_history_denied(simulator, True)
    await restart_on_database(simulator, backup_path)
    assert simulator.bot.session_manager.list_live_runners(None) == []
    set_history_denied(simulator, False)
    await simulator.advance_time(1)
    assert "cannot check" in driver.house_text


@pytest.mark.parametrize("has_moved_before", [True, False])
async def test_game_that_moves_after_a_restore_is_checked_in_its_new_channel(simulator, has_moved_before):
    driver = await start_parlamentarium(simulator)
    backup_path = create_backup(simulator)
    other_simulator, _ = add_channel(simulator)
    moved_driver = GameDriver(other_simulator, [move_user(user, other_simulator) for user in driver.users], driver.id)
    simulator.env.backend.delete_channel(simulator.house.id)
    await simulator.advance_time(10)
    if has_moved_before:
        await moved_driver.host.run_command("game resume")
        await moved_driver.finish_game()
    await restart_on_database(simulator, backup_path)
    await moved_driver.host.run_command("game resume")
    await simulator.advance_time(1)
    assert (ENDED_TEXT in moved_driver.house_text) == has_moved_before
    assert moved_driver.session.state.should_clock_run != has_moved_before


async def test_house_that_becomes_readable_is_checked_then(simulator):
    driver = await start_parlamentarium(simulator)
    backup_path = create_backup(simulator)
    await driver.finish_game()
    set_history_denied(simulator, True)
    await restart_on_database(simulator, backup_path)
    set_history_denied(simulator, False)
    await simulator.advance_time(1)
    assert ENDED_TEXT in driver.house_text


@for_each_game
async def test_ordinary_restart_reads_no_history(simulator, kind):
    driver = await start_game(kind, simulator)
    await post_chat(driver, 3)
    await simulator.advance_time(6)
    await restart_and_wait(simulator)
    assert count_history_requests(simulator) == 0
    assert "restored" not in driver.house_text


async def test_message_sent_before_crash_is_not_detected_as_restore(simulator):
    driver = await start_british(simulator)
    simulator.env.inject_error("POST", f"/channels/{simulator.house.id}/messages", status=503, code=0, times=1)
    await give_favour(driver)
    snapshot_path = create_backup(simulator)
    await simulator.advance_time(10)
    assert "1 favour" in driver.house_text
    await restart_on_database(simulator, snapshot_path)
    assert count_history_requests(simulator) > 0
    assert "restored" not in driver.house_text


@pytest.mark.parametrize("mentions", [[], ["<@&1>"]])
async def test_outsider_notice_sent_before_crash_is_not_detected_as_restore(simulator, mentions):
    driver = await start_british(simulator)
    backend, notice = simulator.env.backend, format_outsider_notice(build_room_destination("labour"), mentions)
    backend.create_message(simulator.get_room("labour").id, backend.bot_user.id, notice, broadcast=False)
    await restart_and_wait(simulator)
    assert count_history_requests(simulator) > 0
    assert "restored" not in driver.house_text


async def test_placeholder_sent_before_crash_is_not_detected_as_restore(simulator, errors_logged):
    driver = await start_british(simulator)
    path = f"/channels/{simulator.house.id}/messages"
    simulator.env.inject_error("POST", path, status=503, code=0, times=1)
    await give_favour(driver)
    snapshot_path = create_backup(simulator)
    simulator.env.inject_error("POST", path, status=400, code=200000, times=1)
    await simulator.advance_time(10)
    assert PLACEHOLDER_HINT in driver.house_text
    errors_logged.clear()
    await restart_on_database(simulator, snapshot_path)
    assert "restored" not in driver.house_text


async def test_results_of_previous_game_are_not_detected_as_restore(simulator):
    driver = await start_british(simulator)
    await driver.host.run_command("game close")
    await simulator.wait_for_text("dissolved", timeout=HOUR, poll_interval=5)
    await start_british(simulator, users=driver.users)
    snapshot_path = create_backup(simulator)
    await simulator.advance_time(80)
    assert "adjourned" in driver.house_text
    await restart_on_database(simulator, snapshot_path)
    assert "restored" not in driver.house_text
    await simulator.advance_time(80)
    await restart_with_no_watermarks(simulator)
    assert "restored" not in driver.house_text and len(simulator.bot.session_manager.list_live_runners(None)) == 1


async def restart_with_no_watermarks(simulator):
    execute_sql(snapshot_path := create_backup(simulator), "DELETE FROM watermarks")
    await restart_on_database(simulator, snapshot_path)


async def test_rooms_of_an_unknown_game_are_listed_and_later_deleted(simulator, caplog):
    backup_path = create_backup(simulator)
    await start_british(simulator, 2, 1)
    await simulator.advance_time(180)
    rooms = simulator.list_rooms() + simulator.list_rooms(is_voice=True)
    labour_room = simulator.env.backend.get_channel(simulator.get_room("labour").id)
    moderator_copy = simulator.env.backend.create_channel(
        simulator.guild.id, labour_room.name, overwrites=labour_room.overwrites
    )
    await restart_on_database(simulator, backup_path)
    await simulator.advance_time(10)
    listing = str(await inspect_database(backup_path))
    logged_channel_ids = {getattr(record, "channel", None) for record in caplog.records}
    assert len(rooms) == 4 and all(str(room.id) in listing and room.id in logged_channel_ids for room in rooms)
    await restart_and_wait(simulator, downtime_seconds=6 * DAY)
    await simulator.advance_time(10)
    assert len(simulator.list_rooms()) == 3
    await restart_and_wait(simulator, downtime_seconds=2 * DAY)
    await simulator.advance_time(10)
    assert [room.id for room in simulator.list_rooms() + simulator.list_rooms(is_voice=True)] == [moderator_copy.id]


async def test_rooms_of_stored_games_are_not_listed(simulator):
    driver = await start_british(simulator)
    await driver.finish_game()
    other_simulator, _ = add_channel(simulator)
    await start_british(other_simulator, users=[move_user(user, other_simulator) for user in driver.users])
    await restart_and_wait(simulator)
    await simulator.advance_time(10)
    assert len(simulator.list_rooms()) == 2
    assert execute_sql(get_database_path(simulator), "SELECT * FROM orphan_rooms") == []


@pytest.mark.parametrize("is_dealt", [False, True])
async def test_export_after_an_abandoned_rematch_gives_the_finished_game(simulator, is_dealt):
    driver = await start_british(simulator)
    await driver.finish_game()
    await driver.host.run_command("game rematch")
    if is_dealt:
        await driver.host.run_command("game start")
        await abandon_game(driver.host)
    else:
        await driver.host.run_command("game end")
    assert json.loads((await export_files(driver.host))["json"])["seed"] == driver.game.state.seed
    for expected_count in reversed(range(1 + is_dealt)):
        await (await driver.host.run_command("game clear")).click_labels("Delete the rooms")
        assert len(simulator.list_rooms()) == expected_count
