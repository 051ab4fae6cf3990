"""The full state of one sitting, including its secrets, and the context in which a rule runs."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from enum import StrEnum
from operator import not_
from typing import Annotated

from pydantic import Field, with_config

from games.british.model.house import House
from games.british.model.sheets import LineKey
from games.british.moves import Choice, OfferDeal, Stands
from games.british.scenario.constants import Issue, Party
from games.core.game import Event
from games.core.serialization import ALIASED_FIELDS

Hand = tuple[int, ...]
"""A member's attitude to each issue, after the faction rule."""


@dataclass(frozen=True, slots=True)
class Offer:
    """Represent a `deal` that its recipient can accept until the time `expires`."""

    deal: OfferDeal
    number: int
    """Counted within this pair of members, so that it reveals nothing about other offers."""
    expires: float

    @property
    def sender(self) -> int:
        return self.deal.mine.seat

    @property
    def recipient(self) -> int:
        return self.deal.theirs.seat


class Answer(StrEnum):
    """Enumerate the ways in which an offer closes."""

    ACCEPTED = "accepted"
    DECLINED = "declined"
    WITHDRAWN = "withdrawn"
    EXPIRED = "expired"
    CANCELLED = "cancelled"
    """It could no longer be accepted."""


@dataclass(frozen=True, slots=True)
class ClosedOffer:
    """Record the `answer` that closed `offer`."""

    offer: Offer
    answer: Answer


@dataclass(frozen=True, slots=True)
class AdvanceVote:
    """Hold the `choice` that is cast for `seat` when the division on `issue` opens."""

    seat: int
    issue: Issue
    choice: Choice
    warned_line_count: int
    """It may break only the promises at a lower index of the credit sheet."""


@with_config(ALIASED_FIELDS)
@dataclass(slots=True)
class Sitting:
    """Hold the public and secret state of one sitting. Teams mode has one, and succession mode one for each party."""

    house: House
    hands: list[Hand]
    draft: Stands
    offers: tuple[Offer, ...] = ()
    offers_made: dict[int, dict[int, int]] = field(default_factory=dict)
    last_answers: dict[int, tuple[int, Answer]] = field(default_factory=dict)
    """For each sender, the recipient and the answer of their most recently closed offer."""
    closed_offers: tuple[ClosedOffer, ...] = ()
    """The most recent closed offers for each sender and recipient, oldest first."""
    muted: tuple[int, ...] = ()
    """The seats that take no offers from computer members."""
    offer_cooldowns: Annotated[dict[int, float], Field(alias="rests")] = field(default_factory=dict)
    """For each human who recently received a computer member's offer, the earliest time of the next."""
    withheld: tuple[LineKey, ...] = ()
    """The promises of favours that their makers have chosen not to pay."""
    advance_votes: Annotated[tuple[AdvanceVote, ...], Field(exclude_if=not_)] = ()
    """Sorted by seat and issue. One that was not cast remains until its division is decided."""
    advance_casting_vote: Annotated[AdvanceVote | None, Field(exclude_if=not_)] = None
    """The Aye or No that was cast for the Minister in the open division. It also breaks a tie (ruling 34)."""


def get_houses_by_party(sittings: Iterable[Sitting]) -> dict[Party, House]:
    """Map each party to the house of its own sitting among `sittings`."""
    return {party: sitting.house for sitting in sittings for party in sitting.house.caucuses}


@dataclass(slots=True)
class RuleContext:
    """Hold the inputs of a rule that runs at the time `now`, and collect the `events` that it emits."""

    sitting: Sitting
    seed: str
    now: float
    events: list[Event] = field(default_factory=list)

    @property
    def house(self) -> House:
        return self.sitting.house

    def emit_event(self, event: Event) -> None:
        self.events.append(event)


RuleGenerator = Iterator[None]
"""A move's rule is a generator with one `yield`. Before it, the rule may raise IllegalMove and mutates nothing.
After it, the rule mutates the state and never raises. Running it only to the `yield` therefore tests legality."""
