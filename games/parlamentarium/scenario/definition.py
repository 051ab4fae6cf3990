"""The content that a game is played with: its faction names and its bills.

The fields follow the layout of a scenario file. Every size is bounded, since a record is untrusted.
"""

import operator
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Annotated

from pydantic import Field
from pydantic.dataclasses import dataclass

from games.core.scenario import SCENARIO_CONFIG, Name, find_repeated_name
from games.parlamentarium.scenario.constants import FACTIONS, POLICIES, Action, Bill, Faction, Policy
from games.parlamentarium.scenario.stories import BudgetStories, CardStories, Description, ShiftStories

MAX_BILL_COUNT = 10
MAX_POLICY_VALUE = 9

PolicyValue = Annotated[int, Field(ge=-MAX_POLICY_VALUE, le=MAX_POLICY_VALUE)]
PolicyValues = tuple[PolicyValue, PolicyValue, PolicyValue, PolicyValue]
"""One faction's value for each of `POLICIES`."""


def _check_unique(label: str, names: Iterable[str]) -> None:
    if (name := find_repeated_name(names)) is not None:
        raise ValueError(f"the {label} {name!r} is used twice")


@dataclass(frozen=True, config=SCENARIO_CONFIG)
class FactionDefinition:
    """Hold the name of one faction."""

    name: Name


@dataclass(frozen=True, config=SCENARIO_CONFIG)
class FactionDefinitions:
    """Hold the four factions, with one field for each `Faction` value."""

    solidarity: FactionDefinition
    ecology: FactionDefinition
    liberty: FactionDefinition
    tradition: FactionDefinition

    def __post_init__(self) -> None:
        _check_unique("faction name", (getattr(self, faction).name for faction in FACTIONS))


@dataclass(frozen=True, config=SCENARIO_CONFIG)
class FactionValues:
    """Hold the policy values of one bill, with one field for each `Faction` value."""

    solidarity: PolicyValues
    ecology: PolicyValues
    liberty: PolicyValues
    tradition: PolicyValues


@dataclass(frozen=True, config=SCENARIO_CONFIG, kw_only=True)
class BillDefinition:
    """Represent one subject of legislation. Each reading's `Bill` selects some of its policies."""

    key: Name
    """The value of `legislation` in a setup, a stored bill and a record."""
    name: Name
    description: Description = ""
    policies: tuple[Name, Name, Name, Name]
    """The name of each of `POLICIES`."""
    values: FactionValues
    stories: CardStories = Field(default_factory=CardStories)
    """The stories of the cards of any policy for which `policy_stories` has none."""
    # These fields are serialized only if they are set, so that a scenario without them keeps its stored form.
    policy_descriptions: Mapping[Policy, Description] = Field(default_factory=dict, exclude_if=operator.not_)
    policy_stories: Mapping[Policy, CardStories] = Field(default_factory=dict, exclude_if=operator.not_)
    action_stories: Mapping[Action, Description] = Field(default_factory=dict, exclude_if=operator.not_)
    budget_stories: BudgetStories | None = Field(default=None, exclude_if=operator.not_)
    shift_stories: ShiftStories | None = Field(default=None, exclude_if=operator.not_)

    def __post_init__(self) -> None:
        _check_unique("policy name", self.policies)

    def __hash__(self) -> int:
        """Hash the fields that affect play, since the mappings are not hashable."""
        return hash((self.key, self.values))

    def get_policy_name(self, policy: Policy) -> str:
        return self.policies[POLICIES.index(policy)]

    def get_policy_story(self, policy: Policy, card_value: int) -> str:
        """Return the story of the card that is worth `card_value` if `policy` is on the bill."""
        story = self.policy_stories.get(policy, self.stories).get_story(card_value)
        return story or self.stories.get_story(card_value)


@dataclass(frozen=True, config=SCENARIO_CONFIG)
class ParlamentariumScenario:
    """Hold the faction names and bills of a game. The deal draws from `bills` by index, so their order matters."""

    title: Name
    factions: FactionDefinitions
    bills: Annotated[tuple[BillDefinition, ...], Field(min_length=1, max_length=MAX_BILL_COUNT)]

    def __post_init__(self) -> None:
        _check_unique("bill key", (bill.key for bill in self.bills))
        _check_unique("bill name", (bill.name for bill in self.bills))

    @cached_property
    def bills_by_key(self) -> dict[str, BillDefinition]:
        return {bill.key: bill for bill in self.bills}

    def check_legislation(self, legislation: str) -> None:
        """Raise `ValueError` unless `legislation` is the key of one of `bills`."""
        if legislation not in self.bills_by_key:
            raise ValueError(f"legislation must be one of {list(self.bills_by_key)}")

    def get_definition(self, bill: Bill) -> BillDefinition:
        return self.bills_by_key[bill.legislation]

    def get_faction_name(self, faction: Faction) -> str:
        definition: FactionDefinition = getattr(self.factions, faction)
        return definition.name

    def list_values(self, bill: Bill, faction: Faction) -> list[int]:
        """Return the value to `faction` of each policy on `bill`."""
        values = self._policy_values[bill.legislation][faction]
        return [values[policy] for policy in bill.policies]

    @cached_property
    def _policy_values(self) -> dict[str, dict[Faction, dict[Policy, int]]]:
        return {
            bill.key: {faction: dict(zip(POLICIES, getattr(bill.values, faction), strict=True)) for faction in FACTIONS}
            for bill in self.bills
        }
