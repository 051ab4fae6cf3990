"""Deterministic random numbers, derived from a seed and a label."""

import hashlib
import random
from collections.abc import Iterable, Sequence
from typing import TypeVar

T = TypeVar("T")


class SeededRandom:
    """Generate the random sequence for `seed` and a `label` such as `"conference/labour/3"`.

    Only string seeding and `random()` are used, since Python guarantees nothing else in `random` to be stable
    between versions.
    """

    def __init__(self, seed: str, label: str) -> None:
        self._random = random.Random(f"{seed}/{label}").random

    def draw_below(self, limit: int) -> int:
        return int(self._random() * limit)

    def draw_one_in(self, denominator: int) -> bool:
        """Return True with probability 1 / `denominator`."""
        return self.draw_below(denominator) == 0

    def roll_die(self) -> int:
        return self.draw_below(6) + 1

    def choose_item(self, items: Sequence[T]) -> T:
        return items[int(self._random() * len(items))]

    def shuffle_items(self, items: Iterable[T]) -> list[T]:
        """Return a new list of `items` in random order."""
        draw = self._random
        return sorted(items, key=lambda _: draw())


def compute_commitment(seed: str) -> str:
    """Return a hash of `seed` that is published before play, to prove afterwards that the seed did not change."""
    return hashlib.sha256(seed.encode()).hexdigest()
