"""Estimates of a stand's value to a member whose hand is hidden, and of that member's choice."""

from collections import defaultdict
from functools import lru_cache

from games.british.analysis import attitudes
from games.british.analysis.stances import ChoiceVector, PartyIssue
from games.british.computer.election_estimate import ElectionEstimate
from games.british.computer.utility import Utility, compute_stand_value

ValueDistribution = tuple[tuple[float, float], ...]
"""Pairs of a possible value in points and its probability."""

VALUE_UNCERTAINTY = 1.0
"""The assumed error, in points, in an estimate of another member's interests other than attitude."""
HUMAN_SINCERE_PROBABILITY, COMPUTER_SINCERE_PROBABILITY = 0.4, 0.1
"""The probability that a member chooses by attitude alone, ignoring the election."""


@lru_cache(maxsize=2048)
def predict_best_choice(
    distribution: ValueDistribution, effects: ChoiceVector, incentives: ChoiceVector
) -> ChoiceVector:
    """Return the probability that each choice has the highest payoff, for a value drawn from `distribution`."""
    probabilities = [0.0, 0.0, 0.0]
    for value, probability in distribution:
        payoffs = compute_payoffs(value, effects, incentives)
        probabilities[payoffs.index(max(payoffs))] += probability
    return probabilities[0], probabilities[1], probabilities[2]


def compute_payoffs(value: float, effects: ChoiceVector, incentives: ChoiceVector) -> ChoiceVector:
    """Return the payoff of each choice: `value` times `effects`, plus `incentives`.

    Ties are broken by the sign of `value`, and by abstaining if it is 0.
    """
    tiebreak = value * 1e-6
    return (
        value * effects[0] + incentives[0] + tiebreak,
        value * effects[1] + incentives[1] + 1e-12,
        value * effects[2] + incentives[2] - tiebreak,
    )


@lru_cache(maxsize=1024)
def compute_mean_hand(beliefs: tuple[attitudes.Belief, ...]) -> tuple[float, ...]:
    return tuple(sum(points * probability for points, probability in belief) for belief in beliefs)


@lru_cache(maxsize=1024)
def estimate_stand_values(
    utility: Utility, estimate: ElectionEstimate, party_issue: PartyIssue, belief: attitudes.Belief, is_human: bool
) -> ValueDistribution:
    """Return the distribution of the value of a stand for `party_issue`, given `belief` about the attitude."""
    attitude_weight = 2 * dict(utility.compute_party_weights(estimate))[party_issue.party]
    electoral_value = (
        compute_stand_value(utility, estimate, party_issue) - attitude_weight * utility.hand[party_issue.issue]
    )
    sincere_probability = HUMAN_SINCERE_PROBABILITY if is_human else COMPUTER_SINCERE_PROBABILITY
    electoral_distribution = (
        (0, sincere_probability),
        (electoral_value - VALUE_UNCERTAINTY, (1 - sincere_probability) / 2),
        (electoral_value + VALUE_UNCERTAINTY, (1 - sincere_probability) / 2),
    )
    distribution = defaultdict[float, float](float)
    for points, probability in belief:
        for offset, offset_probability in electoral_distribution:
            distribution[round(attitude_weight * points + offset)] += probability * offset_probability
    return tuple(distribution.items())
