"""The decks and tables, in the rulebook's layout so that they can be compared with it.

An attitude is positive for the issue as the scenario names it. A lead is positive toward Labour. Swings are in
hundredths of a percent.
"""

from dataclasses import dataclass
from enum import StrEnum


class Party(StrEnum):
    """Enumerate the two parties by their role in the rules. The scenario supplies their names."""

    LABOUR = "labour"
    CONSERVATIVE = "conservative"

    @property
    def opponent(self) -> "Party":
        return CONSERVATIVE if self is LABOUR else LABOUR

    @property
    def sign(self) -> int:
        return 1 if self is LABOUR else -1


LABOUR, CONSERVATIVE = Party

Issue = int
"""An index into the scenario's `issues`."""


class Weighting(StrEnum):
    """Enumerate the weighting cards, which are the keys of `WEIGHTING_MULTIPLIERS`."""

    INFIGHTER = "infighter"
    NOT_INFIGHTER = "not_infighter"
    WEAK = "weak"
    STRONG = "strong"


class Disclosure(StrEnum):
    """Enumerate the disclosure cards, which determine how much of a hand is public."""

    OPEN_BOOK = "open_book"
    STANDARD = "standard"
    NEW_MEMBER = "new_member"


@dataclass(frozen=True, slots=True)
class Constituency:
    """Represent a seat card, which is worth `value` points."""

    value: int
    falls_to: int | None = None
    """The swing, in whole percent, that loses a marginal seat."""


PARTY_SIZES = range(6, 13)
FAVOURS_PER_MEMBER = 4
FAVOUR_VALUE = 2
MAX_SHEET_LINES = 10
SHEET_CREDIT = 50
MAX_CLAUSES = 3
LEADER_OFFICE_VALUE = 30
PATRONAGE_OFFICE_VALUES = {5: 10, 15: 25}
"""An aspirant's office value with a Patronage card, keyed by the value without one."""

ATTITUDES = range(4, -5, -1)

# fmt: off
# card counts       +4 +3 +2 +1  0 -1 -2 -3 -4
EVEN              = (1, 1, 2, 3, 2, 3, 2, 1, 1)
MINORITY_FOR      = (3, 2, 1, 0, 1, 2, 4, 2, 1)
MINORITY_AGAINST  = (1, 2, 4, 2, 1, 0, 1, 2, 3)
MAJORITY_FOR      = (2, 2, 3, 3, 2, 2, 1, 1, 0)
MAJORITY_AGAINST  = (0, 1, 1, 2, 2, 3, 3, 2, 2)
UNANIMOUS_FOR     = (3, 4, 5, 3, 1, 0, 0, 0, 0)
UNANIMOUS_AGAINST = (0, 0, 0, 0, 0, 0, 4, 6, 6)

WEIGHTING_MULTIPLIERS = {  #       own party, winner
    Weighting.INFIGHTER:     (2, 1),
    Weighting.NOT_INFIGHTER: (1, 2),
    Weighting.WEAK:          (1, 1),
    Weighting.STRONG:        (2, 2),
}
WEIGHTING_DECK = tuple(Weighting) * 3

# A party of n is dealt the first n.
OFFICE_DECK = (0, 0, 5, 5, 15, 30,  0, 15, 5,  0, 15, 5)

SEAT_DECK = (
    *[Constituency(5)] * 4,
    *[Constituency(15)] * 4,
    *[Constituency(10, falls_to=swing) for swing in (1, 2, 3, 4)],
)
DISCLOSURE_DECK = (Disclosure.OPEN_BOOK, *[Disclosure.STANDARD] * 10, Disclosure.NEW_MEMBER)

# card cut        2  3  4  5  6  7   8   9  10   J   Q   K
INITIAL_LEADS = ( 7, 5, 3, 3, 1, 1, -1, -1, -3, -3, -5, -7)
# The same ranks: to Labour in the red suits, to the Conservatives in the black.
RANDOM_SWINGS = (0, 20, 40, 60, 80, 100, 100, 120, 140, 160, 180, 200)
# fmt: on


class Conflict(StrEnum):
    """Enumerate the causes of swing other than issues: pool cards and conference defeats."""

    WEAK_LEADERSHIP = "weak_leadership"
    WITHDRAWN = "withdrawn"
    LEFT = "left"
    READMITTED = "readmitted"
    ADMITTED = "admitted"
    DEFEAT = "defeat"


# fmt: off
CONFLICT_SWINGS = {
    Conflict.WEAK_LEADERSHIP: {LABOUR:  -40, CONSERVATIVE:  -60},
    Conflict.WITHDRAWN:       {LABOUR:  -20, CONSERVATIVE:  -30},
    Conflict.LEFT:            {LABOUR: -100, CONSERVATIVE: -100},
    Conflict.READMITTED:      {LABOUR:  -50, CONSERVATIVE:  -50},
    Conflict.ADMITTED:        {LABOUR:   50, CONSERVATIVE:   50},
    Conflict.DEFEAT:          {LABOUR:  -90, CONSERVATIVE:  -60},
}
# fmt: on


def is_large_party(party_size: int) -> bool:
    return party_size >= 10


def compute_conflict_swing(conflict: Conflict, party: Party, party_size: int) -> int:
    """Return the swing to `party` from one `conflict`: a card in its pool, or a defeat at its conference."""
    swing = CONFLICT_SWINGS[conflict][party]
    return swing // 2 if is_large_party(party_size) and conflict is not Conflict.DEFEAT else swing
