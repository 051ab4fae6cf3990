"""Rank numbers for scores and ratings."""

from collections.abc import Sequence


def compute_ranks(values: Sequence[float]) -> list[int]:
    """Return the rank of each of `values`, highest first. Equal values share a rank: 1, 1, 3."""
    ranks: dict[float, int] = {}
    for rank, value in enumerate(sorted(values, reverse=True), 1):
        ranks.setdefault(value, rank)
    return [ranks[value] for value in values]
