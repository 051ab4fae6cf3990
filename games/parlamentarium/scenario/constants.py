"""The constants that every scenario shares, laid out for comparison with the rulebook."""

from dataclasses import dataclass
from enum import StrEnum

SEAT_COUNTS = range(2, 5)
MAX_READINGS = 3
ROUNDS_PER_READING = 3
INITIAL_ACTION_COUNT = 2
INITIAL_INFO_COUNT = 3
BLACKMAIL_PENALTY = 2
BUDGETS = (0, 50, 100, 150, 200, 250)
"""In millions of euros."""

WEIGHT_PER_PERCENT = 3
"""Weight is stored in thirds of a percentage point, so that three players start equal (ruling 7)."""
TOTAL_WEIGHT = 100 * WEIGHT_PER_PERCENT


class Policy(StrEnum):
    """Identify one of the four policies of a bill. The scenario names it."""

    A = "A"
    B = "B"
    C = "C"
    D = "D"


class Faction(StrEnum):
    """Identify the key of a faction. The scenario names it."""

    SOLIDARITY = "solidarity"
    ECOLOGY = "ecology"
    LIBERTY = "liberty"
    TRADITION = "tradition"


POLICIES = tuple(Policy)
FACTIONS = tuple(Faction)


@dataclass(frozen=True, slots=True)
class Bill:
    """Hold the `policies` and `budget` that one reading votes on."""

    legislation: str
    """The key of a `BillDefinition` in the game's scenario."""
    policies: tuple[Policy, ...]
    budget: int


class Action(StrEnum):
    """Identify a type of action card."""

    TRADE = "trade"
    LOBBY = "lobby"
    REVEAL = "reveal"
    STEAL_1 = "steal_1"
    STEAL_2 = "steal_2"
    STEAL_3 = "steal_3"
    BLACKMAIL_YES = "blackmail_yes"
    BLACKMAIL_NO = "blackmail_no"
    SHARE = "share"
    BLOCK = "block"
    GET_INFO = "get_info"
    REVERSE = "reverse"


_ACTION_COUNTS = {
    Action.TRADE: 6,
    Action.LOBBY: 4,
    Action.REVEAL: 6,
    Action.STEAL_1: 2,
    Action.STEAL_2: 2,
    Action.STEAL_3: 2,
    Action.BLACKMAIL_YES: 2,
    Action.BLACKMAIL_NO: 2,
    Action.SHARE: 4,
    Action.BLOCK: 4,
    Action.GET_INFO: 4,
    Action.REVERSE: 2,
}
ACTION_DECK = tuple(card for card, copies in _ACTION_COUNTS.items() for _ in range(copies))

REACTIONS = (Action.BLOCK, Action.REVERSE)
STEAL_ACTIONS = (Action.STEAL_1, Action.STEAL_2, Action.STEAL_3)
BLACKMAIL_VOTES = {Action.BLACKMAIL_YES: True, Action.BLACKMAIL_NO: False}
"""The vote that each blackmail card requires."""
MUTUAL_ACTIONS = (Action.TRADE, Action.SHARE)
IRREVERSIBLE_ACTIONS = (*MUTUAL_ACTIONS, Action.GET_INFO, Action.BLOCK)
