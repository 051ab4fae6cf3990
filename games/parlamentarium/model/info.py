"""The info deck."""

from dataclasses import dataclass
from enum import StrEnum

from games.parlamentarium.scenario.constants import POLICIES, Bill, Policy


@dataclass(frozen=True, slots=True)
class PolicyCard:
    """Represent a card that is worth `value` if `policy` is on the bill."""

    policy: Policy
    value: int

    def get_value(self, bill: Bill) -> int:
        return self.value if self.policy in bill.policies else 0


@dataclass(frozen=True, slots=True)
class BudgetCard:
    """Represent a card that is worth `value` if the budget exceeds `budget_over`."""

    budget_over: int
    value: int

    def get_value(self, bill: Bill) -> int:
        return self.value if bill.budget > self.budget_over else 0


class Shift(StrEnum):
    """Identify the direction in which a shift card moves weight, relative to its holder."""

    FROM_LEFT = "from_left"
    FROM_RIGHT = "from_right"
    FROM_BOTH = "from_both"
    TO_LEFT = "to_left"
    TO_RIGHT = "to_right"


@dataclass(frozen=True, slots=True)
class ShiftCard:
    """Represent a card that moves weight for one vote, and has no score value."""

    shift: Shift

    def get_value(self, bill: Bill) -> int:
        return 0


InfoCard = PolicyCard | BudgetCard | ShiftCard

INFO_DECK: tuple[InfoCard, ...] = (
    *(PolicyCard(policy, value) for policy in POLICIES for value in (-2, -1, -1, +1, +1, +2)),
    *(ShiftCard(shift) for shift in Shift for _ in range(2)),
    *(BudgetCard(threshold, value) for value in (-1, +1) for threshold in (0, 100, 200)),
)

LEADERSHIP_CARD = BudgetCard(0, -1)
"""The party leadership's card, which can be neither traded nor lobbied (ruling 18)."""


def list_movable_slots(face_down: tuple[InfoCard, ...]) -> list[int]:
    """Return the indexes of the cards in `face_down` that can be traded or lobbied."""
    return [slot for slot, card in enumerate(face_down) if card != LEADERSHIP_CARD]
