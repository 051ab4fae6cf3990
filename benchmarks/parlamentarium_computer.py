"""The decision latency of the Parlamentarium computer player, in games among computers."""

import statistics
import time
from collections import defaultdict

from games.core.rng import SeededRandom
from games.core.simulation import deal_among
from games.parlamentarium import ParlamentariumGame

GAMES_PER_SEAT_COUNT = 20


def measure_decisions(seat_count: int) -> dict[str, list[float]]:
    """Return the milliseconds of each decision among `seat_count` computers, by phase. Omit forced moves."""
    choose_move = ParlamentariumGame.computer_players["computer"].choose_response
    times = defaultdict(list)
    for game_index in range(GAMES_PER_SEAT_COUNT):
        game = deal_among(ParlamentariumGame, ["computer"] * seat_count, f"timing/{game_index}")
        rng = SeededRandom(game.state.seed, "players")
        while game.awaited_seats:
            view = game.view(game.awaited_seats[0])
            # CPU time, which excludes the time slices of other processes.
            start_time = time.process_time()
            move = choose_move(view, rng)
            if len(view.choices) > 1:
                times[view.phase].append((time.process_time() - start_time) * 1000)
            game.play(view.seat, move, 0.0)
    return times


def main() -> None:
    print(f"{'Players':<9}{'Phase':<8}{'Decisions':>10}{'Median ms':>11}{'99% ms':>9}{'Longest ms':>12}")
    for seat_count in ParlamentariumGame.side_sizes:
        for phase, times in sorted(measure_decisions(seat_count).items()):
            median, p99 = statistics.median(times), sorted(times)[len(times) * 99 // 100]
            print(f"{seat_count:<9}{phase:<8}{len(times):>10}{median:>11.1f}{p99:>9.1f}{max(times):>12.1f}")


if __name__ == "__main__":
    main()
