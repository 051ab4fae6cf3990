"""A member's expected score as a function of an election estimate."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from operator import mul
from typing import NamedTuple

from games.british.analysis.stances import PartyIssue
from games.british.computer.election_estimate import ElectionEstimate
from games.british.model.house import House, Member
from games.british.scenario.constants import CONSERVATIVE, LABOUR, Constituency, Disclosure, Party, Weighting
from games.british.scoring import scores
from games.british.scoring.election import Election


class SeatOfficeCurve(NamedTuple):
    """Represent the points from seat and office as a step function of the swing to Labour."""

    base_points: float
    steps: tuple[tuple[int, float], ...]
    """The swing of each step in whole percent, and its increment in points."""
    min_labour_win_swing: int


class Utility(NamedTuple):
    """Hold the parameters of one member's score function."""

    party: Party | None
    own_weight: int
    winner_weight: int
    hand: tuple[float, ...]
    seat_office_curve: SeatOfficeCurve
    first_half: "Utility | None"
    """In succession mode, the same election decides the score from Labour's half too."""

    def compute_expected_score(self, estimate: ElectionEstimate) -> float:
        """Return the expected score from issues, seat and office under `estimate`."""
        hand_total = sum(self.hand)
        points = self.seat_office_curve.base_points + sum(
            [increment * estimate.compute_tail_probability(swing) for swing, increment in self.seat_office_curve.steps]
        )
        for party, weight in self.compute_party_weights(estimate):
            points += weight * (2 * sum(map(mul, self.hand, estimate.factors[party].stand_probabilities)) - hand_total)
        return points + self.first_half.compute_expected_score(estimate) if self.first_half else points

    def compute_party_weights(self, estimate: ElectionEstimate) -> tuple[tuple[Party, float], tuple[Party, float]]:
        """Return the expected weight of one point of attitude in each party's programme under `estimate`."""
        labour_probability = estimate.compute_tail_probability(self.seat_office_curve.min_labour_win_swing)
        return (
            (LABOUR, self.own_weight * (self.party is LABOUR) + self.winner_weight * labour_probability),
            (
                CONSERVATIVE,
                self.own_weight * (self.party is CONSERVATIVE) + self.winner_weight * (1 - labour_probability),
            ),
        )


def build_utility(
    house: House, seat: int, hand: Sequence[float], initial_lead: int, first_half: Utility | None = None
) -> Utility:
    """Return the score function of `seat` in `house`, assuming that it holds `hand`."""
    member = house.members[seat]
    curve = _build_seat_office_curve(
        member.history, member.constituency, member.office_value, house.is_leader(member), initial_lead
    )
    return Utility(member.party, *scores.get_weights(member), tuple(hand), curve, first_half)


@lru_cache(maxsize=2048)
def compute_stand_value(utility: Utility, estimate: ElectionEstimate, party_issue: PartyIssue) -> float:
    """Return the expected score of `utility` with a stand for `party_issue`, minus that with a stand against."""
    against, in_favour = _estimate_both_stands(estimate, party_issue)
    return utility.compute_expected_score(in_favour) - utility.compute_expected_score(against)


@lru_cache(maxsize=1024)
def _estimate_both_stands(
    estimate: ElectionEstimate, party_issue: PartyIssue
) -> tuple[ElectionEstimate, ElectionEstimate]:
    return estimate.replace_stand(party_issue, False), estimate.replace_stand(party_issue, True)


@lru_cache(maxsize=1024)
def _build_seat_office_curve(
    history: tuple[Party | None, ...], constituency: Constituency, office_value: int, is_leader: bool, initial_lead: int
) -> SeatOfficeCurve:
    """Build the curve by evaluating the scoring rules at every swing that can change the result."""
    member = Member(
        0, "", False, history, Weighting.WEAK, office_value, constituency, Disclosure.NEW_MEMBER, None, None
    )
    max_swing = 5 + abs(initial_lead) // 2
    elections = [Election(initial_lead, {}, (), 0, 100 * swing) for swing in range(-max_swing, max_swing + 1)]

    def compute_points(election: Election) -> float:
        reelections = [
            scores.is_reelected(member, election, is_leader=is_leader, die=die)
            for die in scores.list_seat_rolls(member)
        ]
        return sum(
            sum(scores.score_seat_and_office(member, election, is_seat_kept=is_kept)) for is_kept in reelections
        ) / len(reelections)

    samples = [(election.swing, compute_points(election)) for election in elections]
    steps = tuple(
        (swing, current - previous) for (_, previous), (swing, current) in pairwise(samples) if current != previous
    )
    return SeatOfficeCurve(
        samples[0][1], steps, next(election.swing for election in elections if election.winner is LABOUR)
    )
