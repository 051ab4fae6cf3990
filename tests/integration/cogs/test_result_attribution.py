"""A seat's result is attributed to whoever held the seat longest."""

import csv
import io

import pytest

from storage.attribution import find_principal_holder
from tests.compatibility.release_server import open_release_server
from tests.integration.helpers import for_each_game
from tests.support.game_driver import export_files, leave_game, start_british, start_game, start_parlamentarium


async def read_holder_columns(user, seat):
    rows = list(csv.DictReader(io.StringIO((await export_files(user))["csv"].decode("utf-8-sig"))))
    return rows[seat]["name"], rows[seat]["player"], rows[seat]["also played by"]


async def advance_to_final_minute(driver):
    if driver.session.state.kind == "british":
        await driver.simulator.advance_time(600)
        await driver.host.run_command("game close")
        await driver.simulator.wait_for_text("closing period", timeout=2000, poll_interval=30)
    else:
        while (driver.game.view(None).reading, driver.game.view(None).phase) != (3, "vote"):
            await driver.simulator.advance_time(driver.game.deadline - driver.play_time)


@pytest.mark.parametrize(
    ("durations", "expected"),
    [
        ([(0, 90), (None, 10)], 0),
        ([(0, 10), (None, 90)], None),
        ([(0, 30), (1, 40), (0, 30)], 0),
        ([(None, 30), (1, 40), (None, 30)], None),
        ([(None, 50), (0, 50)], 0),
        ([(1, 50), (0, 50)], 1),
    ],
)
def test_principal_holder_has_the_most_time(durations, expected):
    assert find_principal_holder(durations) == expected


@for_each_game
async def test_leaving_just_before_the_end_keeps_the_result(simulator, kind):
    driver = await start_game(kind, simulator, 2)
    await advance_to_final_minute(driver)
    await leave_game(driver.users[1])
    await simulator.wait_for_text("adjourned", timeout=1000)
    assert await read_holder_columns(driver.host, 1) == ("Birch", "human", "")
    assert "**Birch**, rated" in await driver.host.run_command("standings")
    assert "counts for **Birch**" in driver.house_text


async def test_joining_just_before_the_end_earns_no_result(simulator):
    driver = await start_british(simulator, 1)
    await advance_to_final_minute(driver)
    await simulator.add_user("Birch").run_command("game join")
    await simulator.wait_for_text("adjourned", timeout=1000)
    assert await read_holder_columns(driver.host, 1) == ("Finchley", "sincere", "Birch")
    assert "Birch" not in await driver.host.run_command("standings")


async def test_only_scored_games_count_toward_the_standings_window(simulator, monkeypatch):
    driver = await start_parlamentarium(simulator)
    await driver.finish_game()
    monkeypatch.setitem(
        simulator.bot.cogs["StandingsCommands"].show_standings.callback.__globals__, "MAX_RATED_GAMES", 2
    )
    for _ in range(2):
        await driver.host.run_command("play british")
        await driver.host.run_command("game end")
    assert "1 game played" in await driver.host.run_command("standings")


async def test_migration_credits_a_format_1_result_to_a_late_leaver(tmp_path, errors_logged):
    async with open_release_server(tmp_path) as server:
        standings = await server.users["Juniper"].run_command("standings")
        assert ("**Larch**, rated" in standings, "**Nutmeg**, rated" in standings) == (True, True)
        assert await read_holder_columns(server.users["Juniper"], 6) == ("Larch", "human", "")
