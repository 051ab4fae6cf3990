"""The default scenario, in the rulebook's layout so that it can be compared with it."""

from games.british.scenario.constants import (
    EVEN,
    LABOUR,
    MAJORITY_AGAINST,
    MAJORITY_FOR,
    MINORITY_AGAINST,
    MINORITY_FOR,
    UNANIMOUS_AGAINST,
    UNANIMOUS_FOR,
)
from games.british.scenario.definition import (
    BritishScenario,
    Faction,
    IssueDefinition,
    PartyDefinition,
    PartyDefinitions,
    PartyPosition,
)

# fmt: off
_ISSUE_ROWS = (
    # name                 popular swing  Labour: deck, conference    Conservative: deck, conference
    ("Common Market",        False, 30,  (EVEN,             (5, 6)),  (MINORITY_AGAINST,  (5, 5))),
    ("Immigration controls", True,  80,  (MINORITY_FOR,     (4, 6)),  (MINORITY_AGAINST,  (6, 3))),
    ("Welfare",              True,  90,  (UNANIMOUS_FOR,    (6, 3)),  (EVEN,              (5, 6))),
    ("Decolonization",       False,  0,  (MAJORITY_FOR,     (6, 4)),  (EVEN,              (3, 6))),
    ("Disarmament",          False, 60,  (MINORITY_FOR,     (5, 4)),  (MAJORITY_AGAINST,  (4, 6))),
    ("Nationalization",      False, 70,  (EVEN,             (5, 3)),  (UNANIMOUS_AGAINST, (3, 6))),
    ("Rent decontrol",       False, 80,  (MAJORITY_AGAINST, (3, 6)),  (MAJORITY_FOR,      (6, 4))),
)
# fmt: on
_ISSUE_NAMES = [row[0] for row in _ISSUE_ROWS]

RULEBOOK_SCENARIO = BritishScenario(
    title="The British Party Game",
    parties=PartyDefinitions(
        labour=PartyDefinition("Labour", "Minister", 0xD6293E),
        conservative=PartyDefinition("Conservative", "Leader", 0x1F77D0, plural_name="Conservatives"),
    ),
    issues=tuple(
        IssueDefinition(
            name, popular=popular, swing=swing, labour=PartyPosition(*labour), conservative=PartyPosition(*conservative)
        )
        for name, popular, swing, labour, conservative in _ISSUE_ROWS
    ),
    faction=Faction(LABOUR, _ISSUE_NAMES.index("Disarmament"), _ISSUE_NAMES.index("Nationalization")),
)
