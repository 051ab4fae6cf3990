"""The attribution of a seat to its holders. The bot and the migration to format 2 share these rules."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable


def find_principal_holder(durations: Iterable[tuple[int | None, float]]) -> int | None:
    """Return the participant who held a seat longest, or None if computer players did.

    `durations` has the participant index and the seconds of play of each tenure, oldest first. A tie goes to
    a human before a computer player, and then to the earlier holder.
    """
    totals: defaultdict[int | None, float] = defaultdict(float)
    for participant, seconds in durations:
        totals[participant] += seconds
    return max(totals, key=lambda participant: (totals[participant], participant is not None))


def hash_user_id(game_id: str, user_id: int) -> str:
    """Return a digest that identifies `user_id` within `game_id` without storing the id."""
    return hashlib.sha256(f"{game_id}/{user_id}".encode()).hexdigest()[:32]
