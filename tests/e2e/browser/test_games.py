"""Whole games in Chromium. `make soak` also plays both in real time, without skipping."""

import json
import signal

import pytest

from tests.support.browser_demo import launch_browser_demo
from tests.support.page_driver import PHONE, open_page
from tests.support.prompted_player import GAME_PLAYERS


@pytest.mark.parametrize("kind", GAME_PLAYERS)
async def test_player_who_only_answers_prompts_reaches_scores(kind, demo, driver):
    await demo.run_commands(demo.visitor, f"play {kind}")
    await GAME_PLAYERS[kind](driver, should_skip=True)
    await driver.open_channel("#house")
    await driver.send_text("/game export")
    async with driver.page.expect_download() as download:
        await driver.press_controls(rf"{kind}-\w+\.json")
    assert json.loads((await (await download.value).path()).read_bytes())["game"] == kind


async def test_two_people_make_deal(demo, driver):
    await demo.run_commands(demo.visitor, "play british")
    await driver.press_controls("Join Labour")
    partner = await driver.add_player()
    await partner.wait_for_text("You are Ash")
    await partner.press_controls("Join Labour")
    await demo.run_commands(demo.visitor, "game start")
    for player in (driver, partner):
        await player.press_controls("#labour", scope="#notices")
        await player.press_controls("I'm ready")
    await driver.press_controls("Offer a deal")
    await driver.submit_form("Ash", "Vote Aye on Welfare", "Oppose Common Market", "5", "5")
    await driver.press_controls("Send", scope="article")

    await partner.wait_for_text("There is an offer", "#notices")
    await partner.press_controls("DM", scope="#notices")
    await partner.press_controls("Accept", "Accept the deal")
    for player in (driver, partner):
        await player.open_channel("#house")
        await player.try_press("New messages")
        await player.wait_for_text("promises to vote (No on Common Market|Aye on Welfare).*stakes 5 points")


@pytest.mark.parametrize("stop_signal", [signal.SIGINT, signal.SIGTERM])
async def test_command_opens_on_lobby_runs_clock_and_stops_cleanly(stop_signal, browser, tmp_path):
    (temporary_directory := tmp_path / "temporary").mkdir()
    async with (
        launch_browser_demo("parlamentarium", TMPDIR=str(temporary_directory)) as (process, url),
        open_page(browser, url, PHONE) as driver,
    ):
        await driver.wait_for_text("Discord is simulated")
        await driver.wait_for_text("Visitor is the host")
        html = await driver.page.content()
        assert "simcord" not in html.lower() and "TestBot" not in html
        await driver.press_controls("Start", "I'm ready")
        # A computer player plays Trade first, and its reaction window closes in real time.
        await driver.wait_for_text("Choose a card")
        process.process.send_signal(stop_signal)
        assert await process.wait_for_exit() == 0
        await driver.wait_for_text("The demo has stopped")
        await driver.page.close()
        driver.errors[:] = [error for error in driver.errors if "ERR_CONNECTION_REFUSED" not in error]
    assert list(temporary_directory.iterdir()) == []
