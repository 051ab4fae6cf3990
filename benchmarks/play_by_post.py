"""Measure the length of games by post among simulated people in three time zones, with quiet hours in one.

`tests/support/postal_players.py` describes the people. The times are simulated.
"""

import asyncio
import tempfile
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from statistics import mean

from benchmarks.harness import print_metric
from tests.support.postal_players import simulate_game

GAME_COUNT = 10
CASES = {
    "British, advance votes, all the time used": ("british", {}),
    "British, advance votes, ready after 2 days": ("british", {"ready_after_days": 2}),
    "British, no advance votes, all the time used": ("british", {"uses_orders": False}),
    "Parlamentarium, standing reactions": ("parlamentarium", {}),
    "Parlamentarium, no standing reactions": ("parlamentarium", {"uses_orders": False}),
}


def _play_game(kind, player_options, game_index):
    with tempfile.TemporaryDirectory() as directory:
        return asyncio.run(simulate_game(Path(directory) / "bench.db", kind, f"post-{game_index}", **player_options))


def main():
    # The simulator mostly waits, so more processes than cores change no result.
    with ProcessPoolExecutor(5) as executor:
        for name, case in CASES.items():
            outcomes = [*executor.map(partial(_play_game, *case), range(GAME_COUNT))]
            day_counts, missed, notifications, quiet_notifications, quiet_deadlines = zip(*outcomes, strict=True)
            print(f"{name}, {GAME_COUNT} games", flush=True)
            print_metric("  days: mean; longest", f"{mean(day_counts):.1f}; {max(day_counts):.1f}")
            print_metric("  votes or turns missed", sum(missed))
            print_metric("  pings a game", f"{mean(notifications):.0f}")
            print_metric("  in quiet hours: pings; deadlines", f"{sum(quiet_notifications)}; {sum(quiet_deadlines)}")


if __name__ == "__main__":
    main()
