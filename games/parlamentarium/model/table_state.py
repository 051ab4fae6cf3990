"""The table state: the bill, each member's cards and weight, and the log of play."""

from dataclasses import dataclass
from typing import Annotated

from pydantic import Field, with_config

from games.core.serialization import ALIASED_FIELDS
from games.parlamentarium.model.info import InfoCard, ShiftCard
from games.parlamentarium.model.weight import Transfer, sum_yes_weight
from games.parlamentarium.scenario.constants import ROUNDS_PER_READING, Action, Bill, Faction


@with_config(ALIASED_FIELDS)
@dataclass(frozen=True, slots=True)
class ActionLogEntry:
    """Hold the public record of an action on info cards. After a Reverse, `actor` is the original target."""

    reading: int
    action: Action
    actor: int
    target: int | None = None
    revealed: InfoCard | None = None
    found_no_card: Annotated[bool, Field(alias="came_to_nothing")] = False
    """Whether a Lobby found no card to take."""


@with_config(ALIASED_FIELDS)
@dataclass(frozen=True, slots=True)
class Observation:
    """Hold what one member learned of the hand of seat `other` by Share, Trade or Lobby."""

    action: Action
    reading: int
    round: int
    log_index: Annotated[int, Field(alias="minute")]
    """The index of the action in `TableState.action_log`."""
    other: int
    held: tuple[InfoCard, ...] = ()
    """The cards known to be in the other hand: those shown, or the one that moved to it."""
    received: InfoCard | None = None
    """The card that came from the other hand. A trade with neither this nor `held` exchanged nothing."""


@dataclass(frozen=True, slots=True)
class AppliedShift:
    """Hold the shift `card` of `seat`, and the `transfers` that it caused in a vote."""

    seat: int
    card: ShiftCard
    was_face_up: bool
    transfers: tuple[Transfer, ...]


@dataclass(frozen=True, slots=True)
class VoteTally:
    """Represent a counted vote. `votes`, `weights`, `blackmail` and `penalties` are indexed by seat."""

    reading: int
    bill: Bill
    votes: tuple[bool, ...]
    silent: tuple[int, ...]
    """The seats that timed out, and so voted No."""
    shifts: tuple[AppliedShift, ...]
    weights: tuple[int, ...]
    """After the shifts."""
    blackmail: tuple[tuple[Action, ...], ...]
    penalties: tuple[int, ...]
    """For this vote alone."""
    passed: bool

    @property
    def yes_weight(self) -> int:
        return sum_yes_weight(self.weights, self.votes)


@with_config(ALIASED_FIELDS)
@dataclass(slots=True)
class Member:
    """Represent a seat's faction and cards. The fields are tuples so that a view can share them."""

    faction: Faction
    actions: tuple[Action, ...]
    face_down: tuple[InfoCard, ...]
    face_up: tuple[InfoCard, ...] = ()
    blackmail: tuple[Action, ...] = ()
    penalty: int = 0
    observations: Annotated[tuple[Observation, ...], Field(alias="learned")] = ()

    @property
    def info_cards(self) -> tuple[InfoCard, ...]:
        return self.face_up + self.face_down

    def pop_info_card(self, slot: int) -> InfoCard:
        cards = self.face_down
        self.face_down = cards[:slot] + cards[slot + 1 :]
        return cards[slot]

    def pop_action_card(self, slot: int) -> Action:
        cards = self.actions
        self.actions = cards[:slot] + cards[slot + 1 :]
        return cards[slot]


@with_config(ALIASED_FIELDS)
@dataclass(slots=True)
class TableState:
    """Hold the state that action cards operate on. Computer players also build it for sampled deals."""

    bill: Bill
    members: list[Member]
    weights: list[int]
    info_deck: list[InfoCard]
    """Drawn from the end."""
    first_seat: Annotated[int, Field(alias="first")]
    """The seat that has the first turn of this reading."""
    reading: int = 1
    turns_taken: int = 0
    """In this reading."""
    action_log: Annotated[tuple[ActionLogEntry, ...], Field(alias="minutes")] = ()
    tallies: Annotated[tuple[VoteTally, ...], Field(alias="counts")] = ()

    @property
    def round(self) -> int:
        return min(self.turns_taken // len(self.members) + 1, ROUNDS_PER_READING)

    @property
    def remaining_turns(self) -> int:
        """The number of turns before the vote, including the current one."""
        return ROUNDS_PER_READING * len(self.members) - self.turns_taken

    @property
    def turn_seat(self) -> int:
        return (self.first_seat + self.turns_taken) % len(self.members)

    @property
    def turn_order(self) -> list[int]:
        return [*range(self.first_seat, len(self.members)), *range(self.first_seat)]
