"""The events of a game. Each holds all the data needed to report it, independent of later state."""

from dataclasses import dataclass

from games.british.model.house import Ballot, Motion, Phase
from games.british.model.sheets import Line
from games.british.model.sitting import AdvanceVote, Answer, Offer
from games.british.moves import Move, Promise
from games.british.scenario.constants import Party
from games.core.game import Event


@dataclass(slots=True)
class MoveMade(Event):
    """Report a public `move` by `seat`, which was then in `party`."""

    seat: int
    party: Party | None
    move: Move


@dataclass(slots=True)
class BallotOpened(Event):
    """Report that `ballot` is open for votes."""

    ballot: Ballot


@dataclass(slots=True)
class BallotTied(Event):
    """Report that `ballot` is tied and awaits a casting vote."""

    ballot: Ballot


@dataclass(slots=True)
class BallotDecided(Event):
    """Report that the motion of `ballot` was carried or lost."""

    ballot: Ballot
    is_carried: bool


@dataclass(slots=True)
class LeaderElected(Event):
    """Report that `ballot` elected `leader`. `is_by_lot` is true if a random draw broke a tie."""

    ballot: Ballot
    leader: int
    is_by_lot: bool


@dataclass(slots=True)
class BallotAbandoned(Event):
    """Report that `ballot` closed without a count, because its motion became moot."""

    ballot: Ballot


@dataclass(slots=True)
class MotionDropped(Event):
    """Report that `motion` was removed from the queue without a ballot."""

    motion: Motion


@dataclass(slots=True)
class MemberLeft(Event):
    """Report that `seat` resigned or was expelled from `party`."""

    seat: int
    party: Party
    is_expelled: bool


@dataclass(slots=True)
class MemberJoined(Event):
    """Report that `seat` was admitted to `party`."""

    seat: int
    party: Party
    is_returning: bool


@dataclass(slots=True)
class ApplicationLapsed(Event):
    """Report that the application of `seat` was undecided at the bell."""

    seat: int


@dataclass(slots=True)
class ExpulsionOrdered(Event):
    """Report that `leader` ordered the expulsion of `seat`, which takes effect at `effective_at`."""

    leader: int
    seat: int
    effective_at: float


@dataclass(slots=True)
class ExpulsionLapsed(Event):
    """Report that the expulsion of `seat` was cancelled, because that member or the Leader left."""

    seat: int


@dataclass(slots=True)
class ReadinessChanged(Event):
    """Report a change in whether `party` may settle before the deadline."""

    party: Party
    is_ready: bool


@dataclass(slots=True)
class ProgrammeDemanded(Event):
    """Report that `leader` must publish a programme by `due_at`."""

    leader: int
    due_at: float


@dataclass(slots=True)
class ProgrammePublished(Event):
    """Report that `leader` published `stands`, which can be challenged until `final_at`."""

    leader: int
    stands: tuple[bool, ...]
    final_at: float


@dataclass(slots=True)
class ProgrammeFell(Event):
    """Report that the published programme was cancelled, because the Leader left."""

    pass


@dataclass(slots=True)
class ProgrammeSettled(Event):
    """Report the final `stands` of `party`."""

    party: Party
    stands: tuple[bool, ...]


@dataclass(slots=True)
class TimeWarning(Event):
    """Report the time that remains before the deadline."""

    remaining_seconds: float


@dataclass(slots=True)
class PhaseBegan(Event):
    """Report the start of `phase`."""

    phase: Phase
    ends_at: float


@dataclass(slots=True)
class SheetLineChanged(Event):
    """Report that a promise was made or resolved. `line_number` starts at 1."""

    line_number: int
    line: Line


@dataclass(slots=True)
class DebtPaid(Event):
    """Report that `seat` automatically paid `count` promised favours to `recipient`."""

    seat: int
    recipient: int
    count: int


@dataclass(slots=True)
class OfferMade(Event):
    """Report `offer` to its sender and recipient only."""

    offer: Offer

    @property
    def audience(self) -> tuple[int, ...]:
        return self.offer.sender, self.offer.recipient


@dataclass(slots=True)
class OfferClosed(OfferMade):
    """Report that `offer` was closed with `answer`."""

    answer: Answer


@dataclass(slots=True)
class AdvanceVoteSuspended(Event):
    """Report to its member only that `vote` was not cast, because it would break `promise` without a warning."""

    vote: AdvanceVote
    promise: Promise

    @property
    def audience(self) -> tuple[int, ...]:
        return (self.vote.seat,)


@dataclass(slots=True)
class ElectionCounted(Event):
    """Report that the election was held, and that every view has the result."""
