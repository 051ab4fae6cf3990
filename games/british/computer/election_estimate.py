"""A normal approximation of the election: close to the exact forecast, and a hundred times faster."""

import math
import statistics
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from games.british.analysis.forecast import RANDOM_SWING_COUNTS
from games.british.analysis.stances import PartyIssue
from games.british.model.house import House
from games.british.scenario import constants
from games.british.scenario.constants import CONSERVATIVE, LABOUR, Conflict, Party
from games.british.scenario.definition import BritishScenario

StandProbabilities = tuple[float, ...]
"""For each issue, the probability that a party stands for it."""

_RANDOM_SWING_VARIANCE = statistics.pvariance(map(float, RANDOM_SWING_COUNTS.elements()))


class PartyFactors(NamedTuple):
    """Hold one party's inputs to the election. `pool_swing` is toward that party, in hundredths of a percent."""

    party: Party
    party_size: int
    disunity_counts: tuple[int, ...]
    pool_swing: int
    stand_probabilities: StandProbabilities


class ElectionEstimate:
    """Represent the swing to Labour as a normal distribution.

    Create it only with `get_cached_estimate`, so that equal estimates are one object and are cheap cache keys.
    """

    __slots__ = ("factors", "mean_swing", "scenario", "standard_deviation")

    def __init__(self, scenario: BritishScenario, labour: PartyFactors, conservative: PartyFactors) -> None:
        (labour_mean, labour_variance), (conservative_mean, conservative_variance) = (
            _compute_swing_moments(scenario, labour),
            _compute_swing_moments(scenario, conservative),
        )
        self.scenario = scenario
        self.factors = {LABOUR: labour, CONSERVATIVE: conservative}
        self.mean_swing = labour_mean - conservative_mean
        self.standard_deviation = math.sqrt(labour_variance + conservative_variance + _RANDOM_SWING_VARIANCE)

    def compute_tail_probability(self, min_swing: int) -> float:
        """Return the probability that the swing to Labour rounds to `min_swing` percent or more."""
        return math.erfc((100 * min_swing - 50 - self.mean_swing) / self.standard_deviation / math.sqrt(2)) / 2

    def get_stand_probability(self, party_issue: PartyIssue) -> float:
        return self.factors[party_issue.party].stand_probabilities[party_issue.issue]

    def replace_probabilities(self, party: Party, probabilities: StandProbabilities) -> "ElectionEstimate":
        """Return the estimate in which `party` has the stand `probabilities`."""
        new_factors = PartyFactors(*self.factors[party][:-1], probabilities)
        opponent_factors = self.factors[party.opponent]
        return (
            get_cached_estimate(self.scenario, new_factors, opponent_factors)
            if party is LABOUR
            else get_cached_estimate(self.scenario, opponent_factors, new_factors)
        )

    def replace_stand(self, party_issue: PartyIssue, stand: bool) -> "ElectionEstimate":
        """Return the estimate in which `party_issue` is certain to have `stand`."""
        probabilities = self.factors[party_issue.party].stand_probabilities
        return self.replace_probabilities(
            party_issue.party,
            (*probabilities[: party_issue.issue], float(stand), *probabilities[party_issue.issue + 1 :]),
        )


get_cached_estimate = lru_cache(maxsize=1024)(ElectionEstimate)


def build_estimate(
    houses: Mapping[Party, House], probabilities: Mapping[Party, StandProbabilities]
) -> ElectionEstimate:
    """Return the estimate for each party's House in `houses` and its stand `probabilities`."""

    def build_factors(party: Party) -> PartyFactors:
        house = houses[party]
        size = house.caucuses[party].size
        pool_swing = sum(
            card_count * constants.compute_conflict_swing(card, party, size)
            for card, card_count in house.count_pool_cards(party).items()
        )
        return PartyFactors(party, size, tuple(house.count_disunity(party)), pool_swing, probabilities[party])

    return get_cached_estimate(houses[LABOUR].scenario, build_factors(LABOUR), build_factors(CONSERVATIVE))


@lru_cache(maxsize=1024)
def _compute_swing_moments(scenario: BritishScenario, factors: PartyFactors) -> tuple[float, float]:
    """Return the mean and variance of the swing from one party's `factors`.

    A popular stand that both parties take cancels out, so each party can be summed independently.
    """
    mean, variance = float(factors.pool_swing), 0.0
    for probability, (mean_against, square_against, mean_for, square_for) in zip(
        factors.stand_probabilities,
        _compute_issue_moments(scenario, factors.party, factors.party_size, factors.disunity_counts),
        strict=True,
    ):
        issue_mean = mean_against + probability * (mean_for - mean_against)
        mean += issue_mean
        variance += square_against + probability * (square_for - square_against) - issue_mean * issue_mean
    return mean, variance


@lru_cache(maxsize=256)
def _compute_issue_moments(
    scenario: BritishScenario, party: Party, party_size: int, disunity_counts: tuple[int, ...]
) -> list[list[float]]:
    """Return for each issue the mean and mean square of the swing from a stand against, then from a stand for."""
    defeat_swing = constants.compute_conflict_swing(Conflict.DEFEAT, party, party_size)
    moments: list[list[float]] = [[] for _ in scenario.issue_indexes]
    for issue, definition in enumerate(scenario.issues):
        for stand in (False, True):
            swing = definition.swing if stand == definition.popular else 0
            defeat_probability = (
                1 - scenario.compute_conference_sixths(party, party_size, issue, stand, disunity_counts[issue]) / 6
            )
            moments[issue] += (
                swing + defeat_probability * defeat_swing,
                (1 - defeat_probability) * swing**2 + defeat_probability * (swing + defeat_swing) ** 2,
            )
    return moments
