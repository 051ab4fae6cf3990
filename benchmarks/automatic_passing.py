"""Compare the moves a player and the length of live Parlamentarium games, with and without automatic passing.

Simulated people play through the bot with the computer player's policy, on the same deals for both settings.
"Always ask me" is the behaviour without automatic passing. The length depends on how soon people answer a
reaction window, which is not known, so three mean response times are shown.
"""

import asyncio
import tempfile
from concurrent.futures import ProcessPoolExecutor
from itertools import product
from pathlib import Path
from statistics import mean

from benchmarks.harness import print_metric
from bot.demo.simulator import open_simulator
from bot.settings import Settings
from tests.support.game_driver import start_parlamentarium
from tests.support.reaction_driver import CalledPlayers, set_reaction_mode

GAME_COUNT = 10
HUMAN_COUNTS, RESPONSE_SECONDS = (4, 1), (3, 6, 10)


async def _play_game(seed, human_count, response_seconds, mode_label):
    """Return the mean moves of a human seat, and the minutes of play."""
    computer_delay = Settings.model_fields["computer_delay"].default
    with tempfile.TemporaryDirectory() as directory:
        async with open_simulator(Path(directory) / "bench.db", seed, computer_delay=computer_delay) as simulator:
            users = simulator.add_users(human_count)
            for user in users:
                await set_reaction_mode(user, mode_label)
            driver = await start_parlamentarium(simulator, users=users, seats=4)
            players = CalledPlayers(driver, seed, "computer", window_seconds=response_seconds)
            await players.play_game()
            return players.move_counts.total() / human_count, driver.session.state.last_step_time / 60


def _measure_means(human_count, response_seconds, mode_label):
    seeds = (f"passing-{index}" for index in range(GAME_COUNT))
    results = [asyncio.run(_play_game(seed, human_count, response_seconds, mode_label)) for seed in seeds]
    return [*map(mean, zip(*results, strict=True))]


def main():
    cases = [*product(HUMAN_COUNTS, RESPONSE_SECONDS, ("Always ask me", "Only when I can react"))]
    # The times are simulated, and the simulator mostly waits, so more processes than cores change no result.
    with ProcessPoolExecutor(6) as executor:
        for (human_count, response_seconds, mode_label), (move_count, minutes) in zip(
            cases, executor.map(_measure_means, *zip(*cases, strict=True)), strict=True
        ):
            print_metric(
                f"{human_count} human, {response_seconds} s, {mode_label}: moves; minutes",
                f"{move_count:.1f}; {minutes:.1f}",
            )


if __name__ == "__main__":
    main()
