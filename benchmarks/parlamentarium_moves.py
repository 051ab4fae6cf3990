"""Random play of Parlamentarium beside OpenSpiel's `python_team_dominoes` (`pip install open_spiel`).

A move is listing the legal choices, picking one and applying it. Both sides deal inside the timed loop.
OpenSpiel deals through 28 chance nodes a game, so it gets three figures: with only players' moves
counted, as ours are; with each chance node counted as a move too; and with the deal not timed at all.
"""

import random
import statistics
import time
from collections.abc import Callable
from functools import partial

from games.core.game import Entrant
from games.parlamentarium import ParlamentariumGame

ROUND_COUNT = 9
SECONDS_PER_ROUND = 0.3

Trial = Callable[[random.Random], tuple[int, float]]
"""Plays one game, and returns the moves counted and the seconds to exclude."""


def build_parlamentarium_trial(seat_count: int, through_views: bool = False, skip_forced: bool = False) -> Trial:
    setup = ParlamentariumGame.build_default_setup([Entrant(name=f"Seat {seat}") for seat in range(seat_count)])

    def run_trial(rng: random.Random) -> tuple[int, float]:
        game, move_count = ParlamentariumGame.deal_game(setup, str(rng.random())), 0
        while awaited := game.awaited_seats:
            seat = awaited[0]
            choices = game.view(seat).choices if through_views else game.list_choices(seat)
            game.play(seat, rng.choice(choices), 0.0)
            move_count += not skip_forced or len(choices) > 1
        return move_count, 0.0

    return run_trial


def build_dominoes_trials() -> dict[str, Trial]:
    import pyspiel
    from open_spiel.python.games import team_dominoes  # noqa: F401 (importing registers the game)

    dominoes_game = pyspiel.load_game("python_team_dominoes")

    def run_trial(rng: random.Random, count_deal: bool = False, time_deal: bool = True) -> tuple[int, float]:
        start_time = time.process_time()
        state, chance_node_count, move_count = dominoes_game.new_initial_state(), 0, 0
        while state.is_chance_node():
            state.apply_action(rng.choice(state.chance_outcomes())[0])
            chance_node_count += 1
        deal_seconds = time.process_time() - start_time
        while not state.is_terminal():
            state.apply_action(rng.choice(state.legal_actions()))
            move_count += 1
        return move_count + chance_node_count * count_deal, 0.0 if time_deal else deal_seconds

    return {
        "Dominoes, players' moves": run_trial,
        "Dominoes, chance nodes counted too": partial(run_trial, count_deal=True),
        "Dominoes, deal not timed": partial(run_trial, time_deal=False),
    }


def measure_move_rate(trial: Trial, rng: random.Random) -> float:
    """Run `trial` for `SECONDS_PER_ROUND`, and return its moves per second."""
    move_count, excluded_seconds, start_time = 0, 0.0, time.process_time()
    while (seconds := time.process_time() - start_time) < SECONDS_PER_ROUND:
        trial_move_count, untimed_seconds = trial(rng)
        move_count, excluded_seconds = move_count + trial_move_count, excluded_seconds + untimed_seconds
    return move_count / (seconds - excluded_seconds)


def main() -> None:
    try:
        baselines = build_dominoes_trials()
    except ImportError:
        raise SystemExit("This benchmark compares with OpenSpiel: pip install open_spiel") from None
    trials = baselines | {
        f"Parlamentarium, {seat_count} players": build_parlamentarium_trial(seat_count) for seat_count in (2, 3, 4)
    }
    trials["  4, a whole view built each move"] = build_parlamentarium_trial(4, through_views=True)
    trials["  4, forced moves not counted"] = build_parlamentarium_trial(4, skip_forced=True)

    # The rounds are interleaved, so that a load spike slows every row equally.
    rng = random.Random(0)
    rounds = [{name: measure_move_rate(trial, rng) for name, trial in trials.items()} for _ in range(ROUND_COUNT)]
    rates = {name: statistics.median(round_rates[name] for round_rates in rounds) for name in trials}
    first_baseline_rate, best_baseline_rate = rates[next(iter(baselines))], max(rates[name] for name in baselines)
    print(f"{'Random play':<36}{'Moves a second':>15}{'x first row':>13}{'x best Dominoes':>17}")
    for name, rate in rates.items():
        print(f"{name:<36}{rate:>15,.0f}{rate / first_baseline_rate:>13.1f}{rate / best_baseline_rate:>17.1f}")


if __name__ == "__main__":
    main()
