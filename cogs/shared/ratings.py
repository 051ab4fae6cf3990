"""Ratings from scores, on OpenSkill's Bradley-Terry model with full pairing.

That model compares every pair of seats and counts a tie as half a win. So from equal ratings the mean
rises with the score, and the uncertainty does not depend on the score at all. The library's default,
Plackett-Luce, has neither property.
"""

import math
from collections.abc import Sequence

from openskill.models import BradleyTerryFull, BradleyTerryFullRating

from games.core.ranking import compute_ranks

Skill = BradleyTerryFullRating


def _compute_pair_weight(seat_count: int) -> float:
    """Return the weight of one pairwise comparison in a game of `seat_count` seats. It is 1 for two.

    The model takes a seat's n - 1 comparisons to be independent, which would make one game of 24 final.
    Their sum would then have variance (n - 1) / 4, whereas a rank has (n * n - 1) / 12. This is the ratio.
    """
    return 3 / (seat_count + 1)


def _compute_gamma(scale: float, seat_count: int, mean: float, variance: float, *_: object) -> float:
    """Return the library's default factor for the update of the variance, times the pair weight."""
    return math.sqrt(variance) / scale * _compute_pair_weight(seat_count)


_MODEL = BradleyTerryFull(gamma=_compute_gamma)


def create_skill() -> Skill:
    """Return the initial skill of an unrated player."""
    return _MODEL.rating()


def update_skills(skills: Sequence[Skill], scores: Sequence[float]) -> list[Skill]:
    """Return each seat's skill after a game that it began with `skills` and ended with `scores`."""
    # The library updates each object once for every seat that holds it, so no two seats may share one.
    teams = [[_MODEL.rating(skill.mu, skill.sigma)] for skill in skills]
    teams = _MODEL.rate(teams, ranks=list(compute_ranks(scores)))
    weight = _compute_pair_weight(len(skills))
    updated_skills = [skill for [skill] in teams]
    for old_skill, new_skill in zip(skills, updated_skills, strict=True):
        new_skill.mu = old_skill.mu + weight * (new_skill.mu - old_skill.mu)
    return updated_skills


def compute_rating(skill: Skill) -> int:
    """Return the displayed rating: three standard deviations below the mean, and 1000 for an unrated player."""
    return round(skill.ordinal(alpha=10, target=1000))
