"""Bayesian inference of a member's hand from the decks, the ticks, and the member's promises and votes."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from games.british.analysis import stances
from games.british.model.house import House, Member
from games.british.moves import Choice
from games.british.scenario.constants import LABOUR, Party
from games.british.scenario.definition import BritishScenario, Faction

Belief = tuple[tuple[int, float], ...]
"""Each attitude that the member may hold on one issue, with its probability."""
Observation = tuple[int, bool, float]
"""The issue, the side that the member took, and the attitude at which that side has probability 0.5."""

VOTE_THRESHOLD, REQUEST_THRESHOLD = 0.0, 1.5
"""Requesting a stand in a promise implies a stronger attitude than voting for it."""
NOISE_PROBABILITY = 0.15
"""The probability that a member takes a side for a reason other than attitude, such as the election."""


def infer_member_beliefs(house: House, member: Member) -> tuple[Belief, ...]:
    """Return a belief about the attitude of `member` on each issue, from the public state of `house`."""
    party = member.history[0]
    assert party
    return infer_beliefs(
        house.scenario, party, member.ticks, member.open_book, frozenset(_list_observations(house, member))
    )


@lru_cache(maxsize=1024)
def infer_beliefs(
    scenario: BritishScenario,
    party: Party,
    ticks: tuple[bool, ...] | None = None,
    open_book: tuple[int, ...] | None = None,
    observations: frozenset[Observation] = frozenset(),
) -> tuple[Belief, ...]:
    """Return a belief for each issue of `scenario`, about a member who was dealt into `party`.

    An `open_book` hand is known exactly. Otherwise the decks are the prior, conditioned on `ticks` and
    `observations`.
    """
    if open_book:
        return tuple(((points, 1.0),) for points in open_book)

    evidence = [
        _Evidence(
            ticks[issue] if ticks else None,
            tuple(sorted(observation[1:] for observation in observations if observation[0] == issue)),
        )
        for issue in scenario.issue_indexes
    ]
    beliefs = [
        _compute_posterior(scenario.issues[issue][party].cards, evidence[issue]) for issue in scenario.issue_indexes
    ]
    if faction := scenario.get_faction(party):
        leading, following = faction.leading_issue, faction.following_issue
        beliefs[leading], beliefs[following] = _compute_faction_posteriors(
            beliefs[leading], scenario.issues[following][party].cards, evidence[following]
        )
    return tuple(beliefs)


class _Evidence(NamedTuple):
    """Hold the public evidence about one attitude."""

    tick: bool | None
    sides: tuple[tuple[bool, float], ...]

    def compute_likelihood(self, points: int) -> float:
        if self.tick not in (None, points > 0):
            return 0.0
        return math.prod(_compute_side_likelihood(points, side, threshold) for side, threshold in self.sides)


@lru_cache(maxsize=1024)
def _compute_posterior(deck: tuple[int, ...], evidence: _Evidence) -> Belief:
    return _normalise_weights(
        {points: card_count * evidence.compute_likelihood(points) for points, card_count in Counter(deck).items()}
    )


@lru_cache(maxsize=1024)
def _compute_faction_posteriors(
    leading_belief: Belief, following_deck: tuple[int, ...], evidence: _Evidence
) -> tuple[Belief, Belief]:
    """Return the posteriors of the leading and the following issue, which the faction rule correlates."""
    likelihoods = {points: evidence.compute_likelihood(points) for points in range(-4, 5)}
    leading_weights, following_weights = defaultdict[int, float](float), defaultdict[int, float](float)
    for dealt_points, card_count in Counter(following_deck).items():
        for leading_points, probability in leading_belief:
            held_points = Faction.apply_pull(dealt_points, leading_points)
            leading_weights[leading_points] += probability * card_count * likelihoods[held_points]
            following_weights[held_points] += probability * card_count * likelihoods[held_points]
    return _normalise_weights(leading_weights), _normalise_weights(following_weights)


def _normalise_weights(weights: dict[int, float]) -> Belief:
    total = sum(weights.values())
    return tuple((points, weight / total) for points, weight in weights.items() if weight)


def _compute_side_likelihood(points: int, side: bool, threshold: float) -> float:
    return NOISE_PROBABILITY + (1 - 2 * NOISE_PROBABILITY) / (1 + math.exp(threshold - (points if side else -points)))


def _list_observations(house: House, member: Member) -> Iterator[Observation]:
    pledged_issues = set()
    for line in member.sheet:
        if stance := stances.parse_stance(line.promise.pledge):
            pledged_issues.add(stance.party_issue)
        for clause in line.promise.clauses:
            if (stance := stances.parse_stance(clause)) and stance.side is not None:
                # The clause of a threat names the stand that its author opposes.
                yield stance.party_issue.issue, stance.side != stances.is_threat(line.promise), REQUEST_THRESHOLD
    for ballot in house.divisions if LABOUR in member.history else ():
        issue = ballot.motion.question.subject
        for seat, choice in ballot.votes:
            # A promised vote may have been paid for, so it is not evidence.
            if seat == member.seat and choice is not Choice.ABSTAIN and (LABOUR, issue) not in pledged_issues:
                yield issue, choice is Choice.AYE, VOTE_THRESHOLD
