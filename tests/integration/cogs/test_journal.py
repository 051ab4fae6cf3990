"""The journal stores references instead of names, and renders the text that was posted in the House."""

import re
import sqlite3
from contextlib import closing

from tests.integration.helpers import for_each_game
from tests.support.confirmations import run_and_confirm
from tests.support.game_driver import export_files, leave_game, restart_bot, start_british, start_game
from tests.support.journal import read_journal_lines


def read_stored_lines(simulator):
    with closing(sqlite3.connect(simulator.bot.settings.database)) as connection:
        return "\n".join(stored_lines for (stored_lines,) in connection.execute("SELECT said FROM journal"))


@for_each_game
async def test_each_line_renders_as_it_was_posted_and_stores_no_name(simulator, kind):
    driver = await start_game(kind, simulator, 2, pace="quick", opponents="computer")
    await simulator.advance_time(200)
    await leave_game(driver.users[1])
    await driver.finish_game()
    posted_text = driver.house_text.replace("\N{ZERO WIDTH SPACE}", "")
    rendered_lines = "\n".join(read_journal_lines(simulator.bot.settings.database, driver.id)).splitlines()
    assert len(rendered_lines) > 30
    assert [line for line in rendered_lines if line not in posted_text and "closing period" not in line] == []
    names = [tenure.entrant.name for tenure in driver.session.state.tenures]
    identifiers = [*names, *(str(user.member.id) for user in driver.users)]
    assert re.findall("|".join(identifiers), read_stored_lines(simulator)) == []


async def test_line_names_the_holder_at_the_time(simulator):
    driver = await start_british(simulator, 2)
    await run_and_confirm(driver.host, "favour", to="Birch")
    await driver.host.run_command("game substitute", member="Birch", **{"with": simulator.add_user("Cedar").member})
    await run_and_confirm(driver.host, "favour", to="Cedar")
    await restart_bot(simulator)
    assert (await driver.host.run_command("game status")).text.splitlines()[-3:] == [
        "**Ash** gives **Birch** 1 favour.",
        "**Cedar** takes over the seat of **Birch**, with all that it holds.",
        "**Ash** gives **Cedar** 1 favour.",
    ]


async def test_timeline_gives_a_deadline_relative_to_its_line(simulator):
    driver = await start_british(simulator, 1)
    await driver.finish_game()
    assert b"The closing period ends after 2 minutes of play, at the bell." in (await export_files(driver.host))["txt"]
