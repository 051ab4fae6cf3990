"""People in three time zones, who look in twice a day, finish games by post in the times that the docs give."""

import re
from pathlib import Path

import pytest

from bot.demo.simulator import open_simulator
from games.core.pace import DAY
from tests.integration.helpers import for_each_game
from tests.support.lobby_driver import list_timestamps
from tests.support.postal_players import START_TIME, simulate_game
from tests.support.quiet_hours import open_quiet_lobby

DOCS_PATH = Path(__file__).parents[3] / "docs" / "by-post.md"
TITLES = {"british": "British", "parlamentarium": "Parlamentarium"}


@pytest.mark.parametrize(("kind", "max_days"), [("british", 7), ("parlamentarium", 14)])
async def test_game_ends_in_time_with_nothing_missed_and_no_ping_in_quiet_hours(
    tmp_path, errors_logged, kind, max_days
):
    outcome = await simulate_game(tmp_path / "post.db", kind, "post-0")
    assert outcome.day_count <= max_days
    assert outcome.notification_count > 0
    assert (outcome.missed_count, outcome.quiet_notification_count, outcome.quiet_deadline_count) == (0, 0, 0)


@for_each_game
async def test_docs_give_the_lengths_that_the_lobby_shows(tmp_path, errors_logged, kind):
    async with open_simulator(tmp_path / "post.db", "docs", start_time=START_TIME) as simulator:
        driver = await open_quiet_lobby(simulator, kind, simulator.add_users(12 if kind == "british" else 4))
        text = driver.host.get_board().text
    usual_length = re.search(r"It usually takes about (.*?)\.", text)[1]
    latest_days = round((max(list_timestamps(text)) - START_TIME).total_seconds() / DAY)
    assert re.search(
        rf"^\| {TITLES[kind]} \|.*\| {usual_length} \| {latest_days} days \|$", DOCS_PATH.read_text("utf-8"), re.M
    )
