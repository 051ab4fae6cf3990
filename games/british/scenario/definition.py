"""The content that a game is played with: its parties, its issues and its faction.

The fields follow the layout of a scenario file. Every size is bounded, since a record is untrusted.
"""

from functools import cached_property
from typing import Annotated

from pydantic import Field
from pydantic.dataclasses import dataclass

from games.british.scenario import text
from games.british.scenario.constants import ATTITUDES, EVEN, LABOUR, PARTY_SIZES, Issue, Party, is_large_party
from games.core.scenario import MAX_DESCRIPTION_LENGTH, SCENARIO_CONFIG, Name, find_repeated_name

MIN_ISSUE_COUNT, MAX_ISSUE_COUNT = 3, 10
MAX_CARD_COUNT = 99
MAX_SWING = 1000

Description = Annotated[str, Field(max_length=MAX_DESCRIPTION_LENGTH)]
CardCount = Annotated[int, Field(ge=0, le=MAX_CARD_COUNT)]
Sixths = Annotated[int, Field(ge=1, le=6)]


@dataclass(frozen=True, config=SCENARIO_CONFIG)
class PartyDefinition:
    """Define the names and the colour of one party."""

    name: Name
    leader_title: Name
    colour: Annotated[int, Field(ge=0, le=0xFFFFFF)]
    plural_name: Name | None = None
    """Set if sentences name the party in the plural, as in "the Conservatives lead"."""

    @property
    def full_name(self) -> str:
        return text.format_full_name(self.name)

    @property
    def collective_name(self) -> str:
        """The party as a noun inside a sentence."""
        return text.format_plural_name(self.plural_name) if self.plural_name else self.name

    @property
    def capitalized_name(self) -> str:
        """`collective_name` at the start of a sentence."""
        return text.format_capitalized_plural_name(self.plural_name) if self.plural_name else self.name

    @property
    def possessive_name(self) -> str:
        return text.format_possessive(self.collective_name)

    @property
    def full_leader_title(self) -> str:
        return text.format_leader_title(self.name, self.leader_title)

    def select_form(self, singular: str, plural: str) -> str:
        """Return whichever of `singular` and `plural` agrees with `collective_name`."""
        return plural if self.plural_name else singular


@dataclass(frozen=True, config=SCENARIO_CONFIG)
class PartyDefinitions:
    """Hold both parties' definitions, indexed by `Party`."""

    labour: PartyDefinition
    conservative: PartyDefinition

    def __post_init__(self) -> None:
        if self.labour.name.casefold() == self.conservative.name.casefold():
            raise ValueError(f"both parties have the name {self.labour.name!r}")

    def __getitem__(self, party: Party) -> PartyDefinition:
        return self.labour if party is LABOUR else self.conservative


@dataclass(frozen=True, config=SCENARIO_CONFIG)
class PartyPosition:
    """Define one party's deck and conference odds on one issue."""

    deck: Annotated[tuple[CardCount, ...], Field(min_length=len(ATTITUDES), max_length=len(ATTITUDES))] = EVEN
    """The card count for each of `ATTITUDES`."""
    conference: tuple[Sixths, Sixths] = (5, 5)
    """The sixths in which conference accepts a stand for, and a stand against."""

    def __post_init__(self) -> None:
        if sum(self.deck) < PARTY_SIZES[-1]:
            raise ValueError(f"deck must have at least {PARTY_SIZES[-1]} cards, got {sum(self.deck)}")

    @cached_property
    def cards(self) -> tuple[int, ...]:
        """The attitude on each card of `deck`, before shuffling."""
        return tuple(attitude for attitude, count in zip(ATTITUDES, self.deck, strict=True) for _ in range(count))


@dataclass(frozen=True, config=SCENARIO_CONFIG)
class IssueDefinition:
    """Define one issue, whose positions are indexed by `Party`."""

    name: Name
    description: Description = ""
    popular: bool = False
    """The stand that voters prefer."""
    swing: Annotated[int, Field(ge=0, le=MAX_SWING)] = 0
    """The swing to a party that alone takes the `popular` stand, in hundredths of a percent."""
    labour: PartyPosition = PartyPosition()
    conservative: PartyPosition = PartyPosition()

    def __getitem__(self, party: Party) -> PartyPosition:
        return self.labour if party is LABOUR else self.conservative


@dataclass(frozen=True, config=SCENARIO_CONFIG)
class Faction:
    """Define a faction in `party`: a strong attitude to `leading_issue` shifts the attitude to `following_issue`."""

    party: Party
    leading_issue: Annotated[Issue, Field(ge=0, lt=MAX_ISSUE_COUNT)]
    following_issue: Annotated[Issue, Field(ge=0, lt=MAX_ISSUE_COUNT)]

    def __post_init__(self) -> None:
        if self.leading_issue == self.following_issue:
            raise ValueError(f"leading_issue and following_issue must differ, got {self.leading_issue} for both")

    @staticmethod
    def apply_pull(following_attitude: int, leading_attitude: int) -> int:
        """Return the dealt `following_attitude` after the pull of `leading_attitude`."""
        pull = max(abs(leading_attitude) - 1, 0)
        return max(-4, min(4, following_attitude + (pull if leading_attitude > 0 else -pull)))


@dataclass(frozen=True, config=SCENARIO_CONFIG)
class BritishScenario:
    """Define the parties and issues of a game. An `Issue` is an index into `issues`."""

    title: Name
    parties: PartyDefinitions
    issues: Annotated[tuple[IssueDefinition, ...], Field(min_length=MIN_ISSUE_COUNT, max_length=MAX_ISSUE_COUNT)]
    faction: Faction | None = None
    description: Description = ""

    def __post_init__(self) -> None:
        if (name := find_repeated_name(self.issue_names)) is not None:
            raise ValueError(f"two issues have the name {name!r}")
        if self.faction:
            index = max(self.faction.leading_issue, self.faction.following_issue)
            if index >= len(self.issues):
                raise ValueError(f"faction names issue index {index}, but there are {len(self.issues)} issues")

    def __hash__(self) -> int:
        return self._hash

    @cached_property
    def _hash(self) -> int:
        """The hash, cached since a scenario is a cache key on hot paths. Without strings it is valid in any process."""
        return hash(tuple((issue.popular, issue.swing, issue.labour, issue.conservative) for issue in self.issues))

    @cached_property
    def issue_indexes(self) -> tuple[Issue, ...]:
        return tuple(range(len(self.issues)))

    @cached_property
    def issue_names(self) -> tuple[str, ...]:
        return tuple(issue.name for issue in self.issues)

    @cached_property
    def blank_stands(self) -> tuple[None, ...]:
        return (None,) * len(self.issues)

    def get_faction(self, party: Party) -> Faction | None:
        """Return the faction of `party`, or None if it has none."""
        return self.faction if self.faction and self.faction.party is party else None

    def compute_conference_sixths(self, party: Party, size: int, issue: Issue, stand: bool, disunity: int) -> int:
        """Return the probability, in sixths, that the conference of `party` accepts `stand` on `issue`.

        `size` is the party's size at the deal, and `disunity` its number of Party Disunity cards on `issue`.
        """
        disunity_penalty = disunity // 2 if is_large_party(size) else disunity - 1 if size >= 8 else disunity
        # The forecast relies on a die of 1 always accepting.
        return max(self.issues[issue][party].conference[0 if stand else 1] - min(max(disunity_penalty, 0), 2), 1)
