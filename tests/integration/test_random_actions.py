"""Users act at random on the real bot, across restarts, and the invariants hold throughout.

A seed determines its run. For a longer search: `RANDOM_ACTION_SEEDS=100:200 RANDOM_ACTION_STEPS=600 pytest`.
"""

import os
import random
import secrets
from contextlib import asynccontextmanager, contextmanager

import pytest

from bot.cli.verify import verify_record_file
from bot.demo.simulator import open_simulator
from games.core.pace import DAY, HOUR
from tests.support.game_driver import click_custom_id, fast_forward_clock, restart_bot
from tests.support.lobby_driver import set_server_quiet_hours
from tests.support.random_actions.driver import ACTION_WEIGHTS, RandomDriver
from tests.support.random_actions.invariants import InvariantChecker

SEEDS = range(*map(int, os.environ.get("RANDOM_ACTION_SEEDS", "0:2").split(":")))
STEP_COUNT = int(os.environ.get("RANDOM_ACTION_STEPS", "200"))
CONFIGURATIONS = {
    "teams": ("british", {"mode": "teams", "minutes": 5}),
    "succession": ("british", {"mode": "succession", "minutes": 2}),
    "parlamentarium": ("parlamentarium", {}),
    "british by post": ("british", {"pace": "post", "minutes": 24 * 60}),
    "parlamentarium by post": ("parlamentarium", {"pace": "post"}),
}
MAX_CLOCK_JUMPS = 8
FOCUSED_RUNS = {
    "teams": (
        ["open_form", "submit_stale_form", "submit_forged_form", "answer_notification", "take_back_vote"],
        {"valid form", "stale form", "forged form", "notification", "Send the offer", "Take it back", "Turn on"},
    ),
    "parlamentarium": (
        ["use_hand", "answer_notification", "request_more_time"],
        {"notification", "More time"},
    ),
}
"""By configuration, the actions to repeat and the keys of `RandomDriver.use_counts` that they must reach."""
FOCUSED_STEP_COUNT = 120


@contextmanager
def report_steps_on_failure(driver, directory):
    try:
        yield
    except Exception as error:
        (log_path := directory / "steps.txt").write_text("\n".join(driver.log), encoding="utf-8")
        error.add_note("\n".join([f"The last steps (all are in {log_path}):", *driver.log[-12:]]))
        raise


async def advance_until_games_end(driver):
    """Start a last game, then advance the clock with no user input until every game has timed out."""
    await driver.start_play()
    # `fast_forward_clock` leaves the date unchanged, so it cannot end quiet hours.
    await restart_bot(driver.simulator, downtime_seconds=9 * HOUR)
    for _ in range(MAX_CLOCK_JUMPS):
        if not (game_ids := [runner.session.id for runner in driver.simulator.bot.session_manager.iter_runners()]):
            return
        driver.log.append("advance the clock by 30 days")
        await fast_forward_clock(driver.simulator, 30 * DAY)
        driver.checker.check_all()
    raise AssertionError(f"Games {game_ids} are live or undelivered after {MAX_CLOCK_JUMPS} clock jumps")


async def verify_finished_games(driver, directory):
    """Export and verify each finished game in `directory`, and return the game count."""
    simulator = driver.simulator
    rows = await simulator.bot.database.fetch_rows(
        "SELECT id FROM games WHERE json_extract(ledger, '$.stage') = 'over'"
    )
    for (game_id,) in rows:
        response = await click_custom_id(driver.manager, f"bb:{game_id}:::export")
        urls = [attachment.url for attachment in response.message.attachments if attachment.filename.endswith(".json")]
        assert len(urls) == 1, response.text
        (record_path := directory / f"{game_id}.json").write_bytes(simulator.env.backend.cdn.get(urls[0]))
        assert verify_record_file(record_path).startswith("Verified")
    return len(rows)


@pytest.fixture
def open_driver(tmp_path, caplog, monkeypatch):
    """Return an async context manager that yields a `RandomDriver`, and reports its steps on failure."""

    @asynccontextmanager
    async def open_seeded_driver(configuration, seed, action_weights=ACTION_WEIGHTS):
        run_name = f"{configuration}-{seed}"
        id_rng = random.Random(run_name)
        monkeypatch.setattr(secrets, "token_hex", lambda byte_count: id_rng.randbytes(byte_count).hex())
        async with open_simulator(tmp_path / "random.db", run_name) as simulator:
            checker = InvariantChecker(simulator, caplog, monkeypatch)
            driver = RandomDriver(simulator, checker, run_name, *CONFIGURATIONS[configuration], action_weights)
            if configuration.endswith("by post"):
                # The simulation starts at midnight UTC, so these games are played in quiet hours.
                await set_server_quiet_hours(driver.manager, "UTC")
            with report_steps_on_failure(driver, tmp_path):
                yield driver

    return open_seeded_driver


@pytest.mark.parametrize("configuration", CONFIGURATIONS)
@pytest.mark.parametrize("seed", SEEDS)
async def test_random_actions_break_no_invariant(configuration, seed, open_driver, tmp_path):
    async with open_driver(configuration, seed) as driver:
        for _ in range(STEP_COUNT):
            await driver.run_step()
        await advance_until_games_end(driver)
        finished_count = await verify_finished_games(driver, tmp_path)
        driver.checker.check_all()
        assert finished_count > 0
        assert driver.move_count > 0
        assert driver.checker.room_check_count > 0 or driver.kind != "british"


@pytest.mark.parametrize("configuration", FOCUSED_RUNS)
async def test_focused_actions_reach_forms_notifications_and_timed_controls(configuration, open_driver):
    actions, expected_uses = FOCUSED_RUNS[configuration]
    action_weights = dict.fromkeys(actions, 3) | {"change_setting": 1, "advance_time": 2}
    async with open_driver(configuration, "focused", action_weights) as driver:
        for _ in range(FOCUSED_STEP_COUNT):
            await driver.run_step()
        assert expected_uses - set(driver.use_counts) == set()
