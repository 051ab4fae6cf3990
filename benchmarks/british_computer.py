"""Measure the British computer players' decision time, and how much of a hand a probing player can infer.

`backbench simulate british --challenger computer` measures their strength. The targets are 50 ms a decision, one
second a game of twelve, and 2 ms a forecast. Times are thread CPU time, which excludes other processes.
"""

import statistics
import time
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, ClassVar, TypeVar

from games.british import BritishGame, Party, computer, moves
from games.british.analysis import attitudes, stances
from games.british.analysis.forecast import compute_forecast
from games.british.scenario.constants import CONSERVATIVE, LABOUR
from games.british.scenario.rulebook import RULEBOOK_SCENARIO
from games.british.view import View
from games.core.game import HUMAN, ComputerPlayer
from games.core.rng import SeededRandom
from games.core.simulation import deal_among, simulate_game

T = TypeVar("T")
GAME_COUNT, LARGE_GAME_COUNT, LEADER_GAME_COUNT, PROBED_HAND_COUNT, REPLAY_COUNT = 40, 4, 600, 40, 6


def _time_call(samples: list[float], function: Callable[..., T], *arguments: Any) -> T:
    start_time = time.thread_time()
    result = function(*arguments)
    samples.append(time.thread_time() - start_time)
    return result


def _print_percentiles(name: str, seconds: list[float]) -> None:
    sorted_seconds = sorted(seconds)
    percentiles = statistics.median(sorted_seconds), sorted_seconds[int(0.99 * len(sorted_seconds))], sorted_seconds[-1]
    print(f"  {name:<38}" + "".join(f"{1000 * value:>9.2f}" for value in percentiles))


def measure_speed(seat_count: int, game_count: int) -> None:
    response_times: list[float] = []
    initiative_times: list[float] = []
    game_times: list[float] = []
    forecast_times: list[float] = []

    class TimedGame(BritishGame):
        computer_players: ClassVar[Mapping[str, ComputerPlayer[Any, Any]]] = {
            "computer": ComputerPlayer(
                partial(_time_call, response_times, computer.choose_response),
                partial(_time_call, initiative_times, computer.choose_initiative),
            )
        }

    for index in range(game_count):
        _time_call(game_times, list, simulate_game(deal_among(TimedGame, ["computer"] * seat_count, f"speed/{index}")))
        game = deal_among(BritishGame, ["random"] * seat_count, f"speed/{index}")
        for step_index, _ in enumerate(simulate_game(game)):
            if step_index % 10 == 0:
                _time_call(forecast_times, compute_forecast, game.view(step_index // 10 % seat_count))
    _print_percentiles(f"{seat_count} members: a response", response_times)
    _print_percentiles(f"{seat_count} members: an initiative", initiative_times)
    _print_percentiles(f"{seat_count} members: a whole game", game_times)
    _print_percentiles(f"{seat_count} members: a forecast", forecast_times)


def measure_leader_gain(seed: str) -> float:
    """Return the gain of a computer Leader over a sincere one, among sincere members, on the deal of `seed`.

    Each game is valued by the exact forecast at its end, which removes the variance of the dice and so needs far
    fewer games.
    """
    control = deal_among(BritishGame, ["sincere"] * 12, seed)
    leader = control.view(None).house.caucuses[CONSERVATIVE].leader
    game = deal_among(BritishGame, ["computer" if seat == leader else "sincere" for seat in range(12)], seed)
    list(simulate_game(control))
    list(simulate_game(game))
    return compute_forecast(game.view(leader)).expected_score - compute_forecast(control.view(leader)).expected_score


def _format_mean(samples: Sequence[float]) -> str:
    return f"{statistics.fmean(samples):>9.2f} +/- {statistics.stdev(samples) / len(samples) ** 0.5:.2f}"


def measure_hand_leakage(party: Party, seed: str) -> Counter[str]:
    """Count the cards of the leader of `party` that a prober identifies before and after making offers.

    The prober spends every permitted offer on requesting, at the lowest price, stands against the leader's ticks.
    After each reply it updates its belief about the card that produced the reply.
    """
    house = deal_among(BritishGame, [HUMAN] * 12, seed).view(None).house
    target = house.caucuses[party].leader
    prober = next(member.seat for member in house.list_members(party) if member.seat != target)
    game = deal_among(BritishGame, [HUMAN if seat == prober else "computer" for seat in range(12)], seed)
    rng, hand = SeededRandom(seed, "probe"), game.view(target).hand
    prior_beliefs = attitudes.infer_member_beliefs(house, house.members[target])
    posterior_beliefs, price = list(prior_beliefs), 1
    for issue in rng.shuffle_items(house.scenario.issue_indexes):
        is_against_tick = sum(points * probability for points, probability in prior_beliefs[issue]) <= 0
        requested_act = stances.build_stance_act(target, stances.PartyIssue(party, issue), is_against_tick)
        offer = moves.OfferDeal(moves.Act(prober, moves.GiveFavours(target, price)), 2 * price + 1, requested_act, 3)
        game.play(prober, offer, 0)
        view = game.view(target)
        reply = computer.choose_response(view, rng)
        posterior_beliefs[issue] = _update_belief(reply, view, issue, prior_beliefs, rng)
        price += isinstance(reply, moves.AnswerOffer) and reply.accept
        game.play(
            target,
            reply
            if isinstance(reply, moves.AnswerOffer)
            else moves.AnswerOffer(prober, view.received_offers[0].number, False),
            0,
        )
    correct_counts: Counter[str] = Counter()
    for stage, beliefs in (("before", prior_beliefs), ("after", posterior_beliefs)):
        for card, belief in zip(hand, beliefs, strict=True):
            correct_counts[stage] += card == max(belief, key=lambda pair: pair[1])[0]
    return correct_counts


def _update_belief(
    reply: moves.Move | None, view: View, issue: int, beliefs: tuple[attitudes.Belief, ...], rng: SeededRandom
) -> attitudes.Belief:
    def sample_card(belief: attitudes.Belief) -> int:
        return rng.choose_item([points for points, probability in belief for _ in range(round(100 * probability))])

    def gives_same_reply(card: int) -> bool:
        hand = tuple(
            card if issue_index == issue else sample_card(beliefs[issue_index])
            for issue_index in view.scenario.issue_indexes
        )
        return computer.choose_response(replace(view, hand=hand), rng) == reply

    return tuple(
        (card, probability * (0.1 + sum(gives_same_reply(card) for _ in range(REPLAY_COUNT))))
        for card, probability in beliefs[issue]
    )


def main() -> None:
    print(f"{'British computer members, ms':<40}{'median':>9}{'99%':>9}{'slowest':>9}")
    measure_speed(12, GAME_COUNT)
    measure_speed(24, LARGE_GAME_COUNT)
    print(f"\n{'Cards of 7 that a prober names exactly':<40}{'before':>9}{'after':>9}{'gain':>9}")
    for party in (CONSERVATIVE, LABOUR):
        results = [measure_hand_leakage(party, f"probe/{index}") for index in range(PROBED_HAND_COUNT)]
        gains = [result["after"] - result["before"] for result in results]
        means = "".join(f"{statistics.fmean(result[name] for result in results):>9.2f}" for name in ("before", "after"))
        title = RULEBOOK_SCENARIO.parties[party].full_leader_title
        print(f"  {f'the {title}':<38}{means}{_format_mean(gains)}")
    leader_gains = [measure_leader_gain(f"leadership/{index}") for index in range(LEADER_GAME_COUNT)]
    print(f"\n{'Expected gain as Leader, in points':<40}{_format_mean(leader_gains)}")


if __name__ == "__main__":
    main()
