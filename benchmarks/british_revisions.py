"""Measure a British computer player's strength under each rules revision, on the same deals.

The gain is over the same deal with that seat played sincerely, among eleven computer members. Each game is valued
by the exact forecast at its end, which removes the variance of the dice.
"""

import argparse
import statistics

from games.british import BritishGame
from games.british.analysis.forecast import compute_forecast
from games.core.simulation import deal_among, simulate_game

SEAT_COUNT = 12


def measure_gain(deal_number: int, revision: int) -> float:
    seat = (deal_number - 1) % SEAT_COUNT
    scores = []
    for kind in ("computer", "sincere"):
        kinds = [kind if index == seat else "computer" for index in range(SEAT_COUNT)]
        game = deal_among(BritishGame, kinds, f"balance/{deal_number}", revision)
        list(simulate_game(game))
        scores.append(compute_forecast(game.view(seat)).expected_score)
    return scores[0] - scores[1]


def print_estimate(label: str, samples: list[float]) -> None:
    standard_error = statistics.stdev(samples) / len(samples) ** 0.5
    print(f"{label:<24}{statistics.fmean(samples):>+7.2f} +/- {standard_error:.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deals", type=int, default=240, choices=range(2, 100_000), metavar="COUNT")
    deal_numbers = range(1, parser.parse_args().deals + 1)
    pairs = [(measure_gain(number, 1), measure_gain(number, 2)) for number in deal_numbers]
    print_estimate("Gain in revision 1", [first for first, _ in pairs])
    print_estimate("Gain in revision 2", [second for _, second in pairs])
    print_estimate("Paired difference", [second - first for first, second in pairs])


if __name__ == "__main__":
    main()
