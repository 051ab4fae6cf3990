"""The lines of a credit sheet, and the resolution state of their promises."""

from dataclasses import dataclass
from enum import StrEnum

from games.british.moves import Act, GiveFavours, Promise, Term


class Truth(StrEnum):
    """Enumerate the truth values of a pledge or a clause."""

    UNDECIDED = "undecided"
    TRUE = "true"
    FALSE = "false"
    MOOT = "moot"
    """The event that would decide it never occurred. It breaks no pledge and meets no condition."""


class Status(StrEnum):
    """Enumerate the resolution states of a promise."""

    OPEN = "open"
    KEPT = "kept"
    FORFEIT = "forfeit"
    CANCELLED = "cancelled"
    LAPSED = "lapsed"
    """Never enforced: its condition failed, or there was no opportunity to keep it."""


class LapseReason(StrEnum):
    """Enumerate the causes of a lapse, other than a false condition."""

    NO_OPPORTUNITY = "no_opportunity"
    NOT_IN_POWER = "not_in_power"
    """A "does not" pledge of a deed that was never possible."""
    CONDITION_MOOT = "condition_moot"


UNDECIDED, TRUE, FALSE, MOOT = Truth
OPEN, KEPT, FORFEIT, CANCELLED, LAPSED = Status

Progress = Truth | int
"""A part's truth or, while it is undecided, how many of the favours that it names have been given."""


LineKey = tuple[int, int]
"""A seat, and an index into its credit sheet."""

_DECIDED_TRUTHS = frozenset((TRUE, FALSE, MOOT))


def is_undecided(progress: Progress) -> bool:
    return progress is UNDECIDED or progress not in _DECIDED_TRUTHS


@dataclass(frozen=True, slots=True)
class Opportunity:
    """Track how long the maker of a pledge has been able to keep it."""

    since: float | None = None
    """The start of the current unbroken period in which it can be kept."""
    is_complete: bool = False
    """Whether an earlier period was long enough."""
    is_self_blocked: bool = False
    """Whether the maker's own move is the obstacle, in which case the time still counts."""


NO_OPPORTUNITY = Opportunity()


@dataclass(frozen=True, slots=True)
class Line:
    """Hold one `promise` on a credit sheet, with its resolution state."""

    promise: Promise
    progress: tuple[Progress, ...]
    """The progress of the pledge, then of each clause."""
    status: Status = OPEN
    counterpart: LineKey | None = None
    """The other half of a deal. Like the fields below, it is not recorded in revision 1."""
    opportunity: Opportunity = NO_OPPORTUNITY
    untested_parts: tuple[int, ...] = ()
    """The indexes of the "does not" parts whose deed has not been possible since the promise was made."""

    @property
    def terms(self) -> tuple[Term, ...]:
        """The pledge, then each clause."""
        return self.promise.pledge, *self.promise.clauses

    @property
    def is_due(self) -> bool:
        """Whether the condition has come true."""
        progress = self.progress
        if TRUE not in progress:
            return len(progress) == 1
        return _is_condition_met(self.promise, progress[1:])

    @property
    def lapse_reason(self) -> LapseReason | None:
        if self.status is not LAPSED or MOOT not in self.progress:
            return None
        if self.progress[0] is not MOOT:
            return LapseReason.CONDITION_MOOT
        return LapseReason.NO_OPPORTUNITY if self.promise.pledge.does else LapseReason.NOT_IN_POWER

    def count_remaining_favours(self, part_index: int) -> int:
        """Return how many more favours would decide the undecided part at `part_index`."""
        term = self.promise.clauses[part_index - 1] if part_index else self.promise.pledge
        given_count = self.progress[part_index]
        assert isinstance(term, Act)
        assert isinstance(term.deed, GiveFavours)
        return term.deed.count - (given_count if isinstance(given_count, int) else 0)


def compute_status(promise: Promise, progress: tuple[Progress, ...]) -> Status:
    """Return the status of `promise` given `progress`.

    It is forfeit as soon as its condition is true and its pledge false (ruling 23).
    """
    pledge, clauses = progress[0], progress[1:]
    if pledge is TRUE:
        return KEPT
    if pledge is MOOT:
        return LAPSED
    failed_count = clauses.count(FALSE) + clauses.count(MOOT)
    if failed_count and (not promise.any_clause or failed_count == len(clauses)):
        return LAPSED
    return FORFEIT if pledge is FALSE and _is_condition_met(promise, clauses) else OPEN


def _is_condition_met(promise: Promise, clauses: tuple[Progress, ...]) -> bool:
    return TRUE in clauses if promise.any_clause and clauses else clauses.count(TRUE) == len(clauses)
