"""Voting weight, and how it moves (rulings 7 to 9)."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from games.parlamentarium.model.info import Shift
from games.parlamentarium.scenario.constants import TOTAL_WEIGHT, WEIGHT_PER_PERCENT

TransferRequest = tuple[int, int, int]
"""The source seat, the recipient seat and the requested weight."""

_LEFT, _SELF, _RIGHT = 1, 0, -1
_SHIFT_OFFSETS = {
    Shift.FROM_LEFT: [(_LEFT, _SELF)],
    Shift.FROM_RIGHT: [(_RIGHT, _SELF)],
    Shift.FROM_BOTH: [(_LEFT, _SELF), (_RIGHT, _SELF)],
    Shift.TO_LEFT: [(_SELF, _LEFT)],
    Shift.TO_RIGHT: [(_SELF, _RIGHT)],
}


@dataclass(frozen=True, slots=True)
class Transfer:
    """Represent a move of `weight` from seat `loser` to seat `gainer`."""

    loser: int
    gainer: int
    weight: int
    """The weight actually moved, in thirds of a percentage point."""


def list_shift_requests(shift: Shift, holder_seat: int, seat_count: int) -> list[TransferRequest]:
    """Return the transfers that `shift` requests when `holder_seat` holds it."""
    return [
        ((holder_seat + source) % seat_count, (holder_seat + recipient) % seat_count, 5 * WEIGHT_PER_PERCENT)
        for source, recipient in _SHIFT_OFFSETS[shift]
    ]


def transfer_weight(weights: list[int], source: int, recipient: int, requested_weight: int) -> int:
    """Move up to `requested_weight` from `source` to `recipient` in `weights`. Return the amount moved."""
    moved_weight = min(requested_weight, weights[source])
    weights[source] -= moved_weight
    weights[recipient] += moved_weight
    return moved_weight


def apply_transfers(weights: list[int], requests: Iterable[TransferRequest]) -> tuple[Transfer, ...]:
    """Apply `requests` to `weights` in order, and return the resulting transfers."""
    return tuple([Transfer(request[0], request[1], transfer_weight(weights, *request)) for request in requests])


def sum_yes_weight(weights: Sequence[int], votes: Sequence[bool]) -> int:
    return sum([weight for weight, is_yes in zip(weights, votes, strict=True) if is_yes])


def is_majority(yes_weight: int) -> bool:
    """Return whether `yes_weight` passes a bill. A tie fails (ruling 3)."""
    return 2 * yes_weight > TOTAL_WEIGHT
