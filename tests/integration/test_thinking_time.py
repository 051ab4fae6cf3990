"""A computer player's computation time changes neither its moves nor when they are published."""

import asyncio
import random
import sqlite3
from contextlib import closing

import pytest

from bot.demo.simulator import open_simulator
from bot.session.computer_players import COMPUTE_INTERVAL_SECONDS
from tests.integration.helpers import for_each_game
from tests.support.game_driver import list_requests, start_game

PLAY_SECONDS = 240


async def play_with_compute_delay(kind, database_path, min_seconds, max_seconds):
    """Return the requests and each move's (time, seat, JSON).

    Each computation takes between `min_seconds` and `max_seconds` of simulated time.
    """
    rng = random.Random(1)
    async with open_simulator(database_path, "thinking", computer_delay=2) as simulator:
        driver = await start_game(kind, simulator, 1, opponents="computer", pace="quick", skip_briefing=False)

        async def run_after_delay(queue, job):
            if queue == "computer_moves":
                delay = rng.uniform(min_seconds, max_seconds)
                await simulator.env.external_wait(asyncio.sleep(delay), reason="thinking")
            return job()

        simulator.bot.clock.scheduler.run_in_thread = run_after_delay
        await driver.end_briefing()
        await simulator.advance_time(PLAY_SECONDS)
        requests = list_requests(driver)
    with closing(sqlite3.connect(database_path)) as connection:
        moves = connection.execute("SELECT at, seat, move FROM journal WHERE move NOT NULL ORDER BY id")
        return requests, moves.fetchall()


@for_each_game
@pytest.mark.parametrize("interval_index", [0, 1])
async def test_compute_delay_within_one_interval_is_not_observable(kind, interval_index, tmp_path, errors_logged):
    start_seconds = interval_index * COMPUTE_INTERVAL_SECONDS
    fast_run = await play_with_compute_delay(kind, tmp_path / "fast.db", start_seconds + 0.01, start_seconds + 0.01)
    slow_run = await play_with_compute_delay(kind, tmp_path / "slow.db", start_seconds + 0.02, start_seconds + 0.39)
    assert len(fast_run[1]) > 5
    assert slow_run == fast_run


@for_each_game
async def test_delayed_computer_player_chooses_same_moves(kind, tmp_path, errors_logged):
    _, on_time_moves = await play_with_compute_delay(kind, tmp_path / "punctual.db", 0.01, 0.01)
    _, delayed_moves = await play_with_compute_delay(kind, tmp_path / "late.db", 0.41, 0.79)
    move_count = min(len(on_time_moves), len(delayed_moves))
    assert move_count > 5
    assert [move[0] for move in delayed_moves] != [move[0] for move in on_time_moves]
    assert [move[1:] for move in delayed_moves[:move_count]] == [move[1:] for move in on_time_moves[:move_count]]
