"""A corrupt row affects at most its own game, and is reported to the operator."""

import gc
import json
from unittest.mock import patch

import pytest

from bot.models.session_state import Stage
from games.core.pace import DAY, HOUR
from tests.integration.helpers import abandon_game, for_each_game, give_favour
from tests.support.confirmations import run_and_confirm
from tests.support.game_driver import (
    contains_seed,
    export_files,
    fast_forward_clock,
    start_british,
    start_game,
    start_parlamentarium,
)
from tests.support.recovery import (
    add_channel,
    create_backup,
    erase_user,
    execute_sql,
    get_database_path,
    list_doctor_failures,
    list_logged_games,
    read_database_bytes,
    restart_and_wait,
    restart_with_damage,
)

CORRUPTIONS = {
    "truncated": "substr({0}, 1, length({0}) / 2)",
    "invalid UTF-8": "substr({0}, 1, 5) || CAST(x'ff' AS TEXT) || substr({0}, 6)",
    "blob": "x'00ff'",
    "wrong shape": "'[1]'",
}
for_each_corruption = pytest.mark.parametrize("corruption", CORRUPTIONS)


def build_update(column, corruption, condition):
    table, name = column.split(".")
    value = CORRUPTIONS.get(corruption, corruption).format(name)
    return f"UPDATE {table} SET {name} = {value} WHERE {condition}"


def pop_quarantined_game_ids(errors_logged):
    game_ids = [record.game for record in errors_logged if "quarantined" in record.getMessage()]
    errors_logged[:] = [record for record in errors_logged if "quarantined" not in record.getMessage()]
    return game_ids


async def assert_move_accepted(driver):
    assert "You give" in await give_favour(driver)


async def play_complete_game(simulator, **options):
    driver = await start_british(simulator, **options)
    await assert_move_accepted(driver)
    await driver.finish_game()
    await simulator.advance_time(10)
    return driver


@pytest.mark.parametrize(
    ("column", "corruption"),
    [
        *((column, corruption) for column in ("games.ledger", "games.state") for corruption in CORRUPTIONS),
        ("games.state", "NULL"),
        ("games.state", "json_set({0}, '$.sittings[0].hands', json('[]'))"),
        ("games.state", "json_set({0}, '$.sittings', json('[]'))"),
        ("games.state", "json_set({0}, '$.entrants', json('[]'))"),
        ("games.ledger", "json_set({0}, '$.kind', 'chess')"),
        ("games.ledger", "json_set({0}, '$.kind', 'parlamentarium')"),
        ("games.ledger", "json_set({0}, '$.id', 'another')"),
        ("games.ledger", "json_set({0}, '$.people[0].seat', 99)"),
        ("games.ledger", "json_set({0}, '$.changed', 1e300)"),
        ("games.ledger", "json_remove({0}, '$.stage')"),
    ],
)
async def test_damaged_live_game_is_quarantined(simulator, errors_logged, caplog, column, corruption):
    driver = await start_british(simulator)
    other_simulator, other_users = add_channel(simulator, "Xylia", "Yorick")
    other_driver = await start_parlamentarium(other_simulator, users=other_users)
    seed, room_ids = driver.game.state.seed, {room.id for room in simulator.list_rooms()}
    update = build_update(column, corruption, "id = ?")
    expected_bytes = execute_sql(create_backup(simulator), f"{update} RETURNING ledger, state", driver.id)

    failures = await restart_with_damage(simulator, update, driver.id)

    path = get_database_path(simulator)
    assert driver.id in failures and other_driver.id not in failures
    assert pop_quarantined_game_ids(errors_logged) == [driver.id]
    assert f"game {driver.id} is quarantined" in await list_doctor_failures(path)
    assert not contains_seed(failures + "".join(str(vars(record)) for record in caplog.records), seed)
    assert (
        execute_sql(path, "SELECT content, state FROM damage_reports JOIN games ON id = game AND is_fatal")
        == expected_bytes
    )
    assert "round 1" in await other_driver.host.run_command("game status")
    await restart_and_wait(simulator)
    assert driver.house_text.count("is damaged") == 1
    assert "lobby is open" in await driver.host.run_command("play parlamentarium")
    assert "You have joined" in await driver.users[1].run_command("game join")
    assert {
        delivery_state.channel_id
        for delivery_state in (
            await simulator.bot.session_manager.fetch_runner(driver.id)
        ).session.delivery_states.values()
    } >= room_ids


@pytest.mark.parametrize("column", ["games.ledger", "games.state", "places.place"])
async def test_rooms_of_damaged_game_are_deleted(simulator, errors_logged, column):
    driver = await start_british(simulator, 2, 1)
    await restart_with_damage(simulator, build_update(column, "truncated", "1"))
    if not pop_quarantined_game_ids(errors_logged):
        await abandon_game(driver.host)
    assert len(simulator.list_rooms()) == len(simulator.list_rooms(is_voice=True)) == 2
    await restart_and_wait(simulator, downtime_seconds=8 * DAY)
    await simulator.advance_time(10)
    assert simulator.list_rooms() + simulator.list_rooms(is_voice=True) == []


@pytest.mark.parametrize("corruption", ["truncated", "json_set({0}, '$.settings.pace', 'warp')"])
async def test_damaged_lobby_is_quarantined(simulator, errors_logged, corruption):
    host = simulator.add_user("Ash")
    await host.run_command("play british")
    assert await restart_with_damage(simulator, build_update("games.ledger", corruption, "1"))
    assert len(pop_quarantined_game_ids(errors_logged)) == 1
    assert [message.labels for message in host.read_channel()] == [[]]
    assert "lobby is open" in await host.run_command("play british")


@pytest.mark.parametrize(("kind", "path"), [("british", "$.sittings[0].draft[0]"), ("parlamentarium", "$.asked[0]")])
async def test_game_whose_clock_cannot_advance_is_quarantined(simulator, errors_logged, kind, path):
    driver = await start_game(kind, simulator)
    assert driver.id in await restart_with_damage(simulator, "UPDATE games SET state = json_remove(state, ?)", path)
    await simulator.wait_for_text("is damaged", timeout=DAY, poll_interval=60)
    assert pop_quarantined_game_ids(errors_logged) == [driver.id]
    errors_logged.clear()
    assert "lobby is open" in await driver.host.run_command(f"play {kind}")


async def test_transient_error_does_not_quarantine_a_game(simulator, errors_logged):
    driver = await start_british(simulator)
    with patch.object(type(driver.game), "play", side_effect=RuntimeError):
        assert "something went wrong" in await run_and_confirm(driver.host, "favour", to="Birch")
        await simulator.advance_time(60)
    assert pop_quarantined_game_ids(errors_logged) == []
    errors_logged.clear()
    await assert_move_accepted(driver)


async def test_later_rules_revision_of_paused_game_is_reported(simulator, errors_logged):
    driver = await start_british(simulator)
    await driver.host.run_command("game pause")
    failures = await restart_with_damage(simulator, "UPDATE games SET state = json_set(state, '$.revision', 99)")
    assert "Upgrade Backbench" in failures
    assert "Upgrade Backbench" in errors_logged.pop().reason


@pytest.mark.parametrize("column", ["games.ledger", "games.state"])
async def test_finished_game_damaged_while_running_keeps_its_results(simulator, errors_logged, column):
    driver = await play_complete_game(simulator)
    await restart_and_wait(simulator)
    expected_standings, expected_text = (await driver.host.run_command("standings")).text, driver.house_text
    gc.collect()
    execute_sql(get_database_path(simulator), build_update(column, "truncated", "1"))
    assert "damaged" in await driver.host.run_command("game export")
    assert pop_quarantined_game_ids(errors_logged) == [driver.id]
    assert (await driver.host.run_command("standings")).text == expected_standings
    assert driver.house_text == expected_text


@pytest.mark.parametrize(
    ("column", "corruption", "condition"),
    [
        *(("places.place", corruption, "1") for corruption in CORRUPTIONS),
        ("places.place", "truncated", "name = 'house'"),
        ("places.name", "truncated", "name = 'room/labour'"),
        ("places.name", "invalid UTF-8", "name = 'room/labour'"),
        ("games.id", "truncated", "1"),
        ("games.id", "NULL", "1"),
        ("games.id", "invalid UTF-8", "1"),
        ("games.guild", "blob", "1"),
        ("games.guild", "truncated", "1"),
        ("games.channel", "wrong shape", "1"),
        ("games.busy", "0", "1"),
        ("games.busy", "wrong shape", "1"),
        ("games.ended", "wrong shape", "1"),
        ("games.revisit", "blob", "1"),
    ],
)
async def test_game_continues_when_recoverable_value_is_damaged(simulator, caplog, column, corruption, condition):
    driver = await start_british(simulator)
    await assert_move_accepted(driver)
    expected_room_ids = [room.id for room in simulator.list_rooms()]
    assert "game " in await restart_with_damage(simulator, build_update(column, corruption, condition))
    await assert_move_accepted(driver)
    assert list_logged_games(caplog) == {driver.id}
    assert [room.id for room in simulator.list_rooms()] == expected_room_ids
    assert driver.house_text.count("1 favour") == 2 and "restored" not in driver.house_text
    assert execute_sql(get_database_path(simulator), "SELECT id, guild, channel, busy, ended FROM games") == [
        (driver.id, simulator.guild.id, simulator.house.id, 1, None)
    ]
    _, [other_host] = add_channel(simulator, "Xylia")
    assert "lobby is open" in await other_host.run_command("play british")


@pytest.mark.parametrize(
    ("column", "corruption"),
    [
        *(("outbox.letter", corruption) for corruption in CORRUPTIONS),
        ("outbox.letter", "json_set({0}, '$.place', 'nowhere')"),
        ("outbox.letter", "json_set({0}, '$.due', 1e18)"),
        ("outbox.number", "blob"),
        ("outbox.number", "{0} + 1000"),
    ],
)
async def test_damaged_outbox_row_is_skipped(simulator, caplog, column, corruption):
    driver = await start_british(simulator)
    await driver.host.run_command("game close")
    await simulator.wait_for_text("dissolved", timeout=HOUR, poll_interval=5)
    update = build_update(column, corruption, "letter LIKE '%The morning after%'")
    assert driver.id in await restart_with_damage(simulator, update)
    await simulator.wait_for_text("adjourned", timeout=300)
    assert "The scores" in driver.house_text and "The morning after" not in driver.house_text
    assert list_logged_games(caplog) == {driver.id}
    assert execute_sql(get_database_path(simulator), "SELECT count(*) FROM outbox") == [(0,)]


@for_each_corruption
async def test_damaged_journal_line_leaves_status_and_export_working(simulator, caplog, corruption):
    driver = await start_british(simulator)
    await assert_move_accepted(driver)
    update = build_update("journal.said", corruption, "seat IS NOT NULL")
    assert driver.id in await restart_with_damage(simulator, update)
    assert "Lately in the House" in await driver.host.run_command("game status")
    assert list_logged_games(caplog) == {driver.id}
    await driver.finish_game()
    assert "favours" in {
        entry["move"]["kind"] for entry in json.loads((await export_files(driver.host))["json"])["moves"]
    }


@pytest.mark.parametrize(
    ("column", "corruption"),
    [
        ("journal.move", "truncated"),
        ("journal.move", "NULL"),
        ("journal.at", "blob"),
        ("journal.seat", "blob"),
    ],
)
async def test_damaged_move_blocks_export_but_not_erasure(simulator, errors_logged, column, corruption):
    driver = await play_complete_game(simulator)
    assert driver.id in await restart_with_damage(simulator, build_update(column, corruption, "seat IS NOT NULL"))
    assert "would not verify" in await driver.host.run_command("game export")
    assert errors_logged.pop().game == driver.id
    assert "forgotten, from 1 game" in await erase_user(driver.host)


@pytest.mark.parametrize(
    ("column", "corruption"),
    [
        ("results.kind", "truncated"),
        ("results.score", "wrong shape"),
        ("results.name", "blob"),
        ("results.user", "blob"),
        ("results.kept", "invalid UTF-8"),
        ("results.seat", "blob"),
    ],
)
async def test_standings_exclude_game_with_damaged_results(simulator, caplog, column, corruption):
    driver = await play_complete_game(simulator)
    other_simulator, other_users = add_channel(simulator, "Xylia", "Yorick")
    await play_complete_game(other_simulator, labour_count=2, users=other_users)
    update = build_update(column, corruption, "game = ? AND seat = 1")
    assert driver.id in await restart_with_damage(simulator, update, driver.id)
    standings = await driver.host.run_command("standings")
    assert "1 game played" in standings and "Xylia" in standings
    assert list_logged_games(caplog) == {driver.id}


@pytest.mark.parametrize("value", ["x'ff'", "CAST(x'ff' AS TEXT)", "'12.x'", "'nan'", "'1e300'", "'-5'", "''"])
async def test_damaged_meta_keeps_every_clock(simulator, value):
    driver = await start_british(simulator)
    await simulator.advance_time(30)
    await assert_move_accepted(driver)
    expected_time = driver.play_time
    assert "meta" in await restart_with_damage(simulator, f"UPDATE meta SET value = {value}")
    assert driver.play_time == pytest.approx(expected_time + 1, abs=1)
    assert "I was away" not in driver.house_text
    await assert_move_accepted(driver)


@pytest.mark.parametrize("value", ["17", "'soon'"])
async def test_damaged_departure_restarts_the_retention_period(simulator, value):
    await play_complete_game(simulator)
    path = get_database_path(simulator)
    execute_sql(path, "UPDATE games SET guild = 5, ledger = json_set(ledger, '$.guild', 5)")
    assert "departures" in await restart_with_damage(simulator, f"INSERT INTO departures VALUES (5, {value})")
    await simulator.advance_time(10)
    path = get_database_path(simulator)
    assert execute_sql(path, "SELECT count(*) FROM games") == [(1,)]
    execute_sql(path, "UPDATE games SET state = x'ff', ledger = 'damaged', revisit = NULL")
    execute_sql(path, "UPDATE results SET game = 'truncated'")
    await restart_and_wait(simulator, downtime_seconds=31 * DAY)
    await simulator.advance_time(10)
    assert b"Birch" not in read_database_bytes(path)


@for_each_game
@pytest.mark.parametrize("column", ["games.ledger", "games.state"])
async def test_erasure_removes_bytes_of_quarantined_game(simulator, errors_logged, kind, column):
    driver = await start_game(kind, simulator)
    await restart_with_damage(simulator, build_update(column, "invalid UTF-8", "1"))
    assert pop_quarantined_game_ids(errors_logged) == [driver.id]
    assert "forgotten, from 1 game" in await erase_user(driver.host)
    await simulator.advance_time(10)
    database_bytes = read_database_bytes(get_database_path(simulator))
    assert b"Ash" not in database_bytes and str(driver.host.member.id).encode() not in database_bytes
    await restart_and_wait(simulator)
    assert (await simulator.bot.session_manager.fetch_runner(driver.id)).session.state.stage is Stage.ABANDONED


@pytest.mark.parametrize(
    "update",
    [
        "UPDATE games SET state = substr(state, 1, 2000)",
        "UPDATE games SET ledger = ledger || 'x'",
        "UPDATE journal SET said = '[\"**Ash** gives' WHERE seat IS NOT NULL",
        'UPDATE journal SET move = \'{"name": "Ash\' WHERE seat IS NOT NULL',
        "UPDATE places SET place = place || 'x'",
        "UPDATE appearances SET user = user / 1000 + user % 1000",
        "UPDATE appearances SET user = CAST(user AS BLOB)",
        "UPDATE appearances SET game = substr(game, 1, 4)",
        "UPDATE results SET user = CAST(user AS BLOB) WHERE name = 'Ash'",
        "UPDATE results SET game = 'truncated' WHERE name = 'Ash'",
    ],
)
async def test_erasure_leaves_no_trace_in_damaged_finished_game(simulator, errors_logged, update):
    driver = await play_complete_game(simulator)
    await restart_and_wait(simulator)
    await simulator.advance_time(10)
    gc.collect()
    execute_sql(path := get_database_path(simulator), update)
    assert "forgotten, from 1 game" in await erase_user(driver.host)
    await simulator.advance_time(10)
    pop_quarantined_game_ids(errors_logged)
    database_bytes = read_database_bytes(path)
    assert b"Ash" not in database_bytes and str(driver.host.member.id).encode() not in database_bytes
    assert execute_sql(path, "SELECT count(*) FROM results WHERE name = 'Birch'") == [(1,)]


async def test_doctor_finds_nothing_in_undamaged_games(simulator):
    await play_complete_game(simulator)
    other_simulator, other_users = add_channel(simulator, "Xylia", "Yorick")
    await start_parlamentarium(other_simulator, users=other_users)
    await simulator.add_user("Zed").run_command("play british")
    await fast_forward_clock(simulator, 60)
    assert await list_doctor_failures(get_database_path(simulator)) == ""


async def test_damaged_delivery_row_of_an_old_game_does_not_end_the_next(simulator):
    old_driver = await start_british(simulator, 3)
    await old_driver.finish_game()
    new_driver = await start_british(simulator, 3, users=old_driver.users)
    await (await old_driver.users[1].run_command("game clear")).click_labels("Delete")
    await restart_with_damage(
        simulator, "UPDATE places SET place = substr(place, 1, 20) WHERE game = ? AND name = 'house'", old_driver.id
    )
    assert (new_driver.session.state.is_live, "restored" in new_driver.house_text) == (True, False)
