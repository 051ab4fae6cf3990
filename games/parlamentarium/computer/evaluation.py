"""The evaluation function: a seat's expected result from a table whose cards are all known.

The remaining turns are not simulated. They are modelled as noise in the scores, votes and weights, which grows
with the distance to the vote.
"""

from collections.abc import Sequence
from math import exp
from operator import mul

from games.parlamentarium.computer.opponent_model import compute_logistic, get_voter_model
from games.parlamentarium.model.scoring import compute_interest, compute_penalty, compute_score
from games.parlamentarium.model.table_state import Member, TableState
from games.parlamentarium.model.weight import is_majority, list_shift_requests, transfer_weight
from games.parlamentarium.rules.deal import list_next_policy_sets
from games.parlamentarium.rules.vote import iter_shift_cards
from games.parlamentarium.scenario.constants import MAX_READINGS, ROUNDS_PER_READING, TOTAL_WEIGHT, Bill
from games.parlamentarium.view import View

# In points, points and thirds of a percent, for a vote at a distance of one whole reading.
SCORE_NOISE = 0.7
VOTE_NOISE = 0.4
WEIGHT_NOISE = 9.0
LATER_READING_DISTANCE = 1.2
"""The distance of the vote in any later reading."""
RANK_WEIGHT = 0.05
"""The value of outscoring one opponent, relative to a win, so that a losing seat still plays well."""
_TYPICAL_BUDGET = 150
"""The assumed budget of every later bill, since few cards depend on it."""

Interests = tuple[int, ...]
"""A member's interest in the bill, and then in each bill that could follow it."""


class Evaluator:
    """Evaluate tables for the seat of `view`, with `remaining_turns` before the vote."""

    def __init__(self, view: View, remaining_turns: int) -> None:
        self._scenario = view.scenario
        self._seat = view.own_member.seat
        self._opponents = [
            (member.seat, get_voter_model(member.player)) for member in view.members if member.seat != view.seat
        ]
        self._remaining_readings = MAX_READINGS - view.reading
        next_policy_sets = list_next_policy_sets(view.bill) if self._remaining_readings else []
        self._bills = [
            view.bill,
            *(Bill(view.bill.legislation, policies, _TYPICAL_BUDGET) for policies in next_policy_sets),
        ]
        self._distance = (remaining_turns / (ROUNDS_PER_READING * len(view.members))) ** 0.5
        self._majority_cache: dict[tuple[float, ...], tuple[list[float], list[float]]] = {}

    def compute_interests(self, member: Member) -> Interests:
        """Return the interest of `member` in the current bill and in each possible next bill."""
        cards = member.info_cards
        return tuple([compute_interest(self._scenario, member.faction, cards, bill) for bill in self._bills])

    def evaluate_votes(self, table: TableState, interests_by_seat: Sequence[Interests]) -> tuple[float, float]:
        """Return the value of `table` to the seat if it votes No, and if it votes Yes."""
        own_seat, distance = self._seat, self._distance
        current_interests, *later_interests = zip(*interests_by_seat, strict=True)
        penalties: list[float] = [member.penalty for member in table.members]
        yes_probabilities = []
        for seat, model in self._opponents:
            blackmail = table.members[seat].blackmail
            yes_probability = model.estimate_yes_probability(current_interests[seat], blackmail, VOTE_NOISE * distance)
            yes_probabilities.append(yes_probability)
            if blackmail:
                penalties[seat] += yes_probability * compute_penalty(True, blackmail) + (
                    1 - yes_probability
                ) * compute_penalty(False, blackmail)

        values, own_member = [], table.members[own_seat]
        for vote, pass_probability in enumerate(
            self._estimate_pass_probabilities(_compute_shifted_weights(table), yes_probabilities, distance)
        ):
            # Without blackmail the seat's vote changes only the probability, so the values are computed once.
            if not vote or own_member.blackmail:
                penalties[own_seat] = own_member.penalty + compute_penalty(bool(vote), own_member.blackmail)
                passed_value = self._estimate_win_share(current_interests, penalties, True, distance)
                if later_interests:
                    failed_value = self._evaluate_next_reading(later_interests, penalties, table.weights)
                else:
                    failed_value = self._estimate_win_share(current_interests, penalties, False, distance)
            values.append(pass_probability * passed_value + (1 - pass_probability) * failed_value)
        return values[0], values[1]

    def _evaluate_next_reading(self, bills: list[Interests], penalties: list[float], weights: list[int]) -> float:
        """Return the mean value over `bills`, with the seat casting its best vote on each."""
        bill_outcomes, final_values = [], []
        for interests in bills:
            yes_probabilities = [
                model.estimate_yes_probability(interests[seat], (), VOTE_NOISE * LATER_READING_DISTANCE)
                for seat, model in self._opponents
            ]
            pass_probabilities = self._estimate_pass_probabilities(weights, yes_probabilities, LATER_READING_DISTANCE)
            passed_value = self._estimate_win_share(interests, penalties, True, LATER_READING_DISTANCE)
            bill_outcomes.append((pass_probabilities, passed_value))
            final_values.append(
                _evaluate_best_vote(
                    pass_probabilities,
                    passed_value,
                    self._estimate_win_share(interests, penalties, False, LATER_READING_DISTANCE),
                )
            )
        total = sum(final_values)
        if self._remaining_readings == 1:
            return total / len(bills)
        other_bill_count = len(bills) - 1
        return sum(
            [
                _evaluate_best_vote(*bill_outcome, (total - final_value) / other_bill_count)
                for bill_outcome, final_value in zip(bill_outcomes, final_values, strict=True)
            ]
        ) / len(bills)

    def _estimate_win_share(
        self, interests: Interests, penalties: list[float], has_passed: bool, distance: float
    ) -> float:
        """Estimate the seat's share of the win. It is almost exact when `distance` is 0."""
        noise = 0.1 + SCORE_NOISE * distance
        own_score = compute_score(interests[self._seat], 0, has_passed) - penalties[self._seat]
        odds_sum, beaten_count = 1.0, 0.0
        for seat, _ in self._opponents:
            odds = exp(min((compute_score(interests[seat], 0, has_passed) - penalties[seat] - own_score) / noise, 50))
            odds_sum += odds
            beaten_count += 1 / (1 + odds)
        return 1 / odds_sum + RANK_WEIGHT * beaten_count

    def _estimate_pass_probabilities(
        self, weights: list[int], yes_probabilities: list[float], distance: float
    ) -> tuple[float, float]:
        """Return the probability that the bill passes if the seat votes No, and if it votes Yes."""
        key = (distance, *weights)
        if key not in self._majority_cache:
            yes_weights = [0]
            for seat, _ in self._opponents:
                yes_weights += [yes_weight + weights[seat] for yes_weight in yes_weights]
            self._majority_cache[key] = (
                [_estimate_majority_probability(yes_weight, distance) for yes_weight in yes_weights],
                [
                    _estimate_majority_probability(yes_weight + weights[self._seat], distance)
                    for yes_weight in yes_weights
                ],
            )
        probabilities = [1.0]
        for yes_probability in yes_probabilities:
            probabilities = [
                probability * vote_probability
                for vote_probability in (1 - yes_probability, yes_probability)
                for probability in probabilities
            ]
        if_no, if_yes = self._majority_cache[key]
        return sum(map(mul, probabilities, if_no)), sum(map(mul, probabilities, if_yes))


def _evaluate_best_vote(pass_probabilities: tuple[float, float], passed_value: float, failed_value: float) -> float:
    return failed_value + pass_probabilities[passed_value > failed_value] * (passed_value - failed_value)


def _estimate_majority_probability(yes_weight: int, distance: float) -> float:
    if not distance:
        return is_majority(yes_weight)
    return compute_logistic((yes_weight - TOTAL_WEIGHT / 2 - 1) / (WEIGHT_NOISE * distance))


def _compute_shifted_weights(table: TableState) -> list[int]:
    weights = table.weights.copy()
    for seat, card, _ in iter_shift_cards(table):
        for request in list_shift_requests(card.shift, seat, len(weights)):
            transfer_weight(weights, *request)
    return weights
