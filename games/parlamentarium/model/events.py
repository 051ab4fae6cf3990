"""The events of a game. Each holds the data needed to report it, independently of later state."""

from dataclasses import dataclass

from games.core.game import Event
from games.parlamentarium.model.info import InfoCard
from games.parlamentarium.model.pending_action import PendingAction
from games.parlamentarium.model.scoring import Result
from games.parlamentarium.model.table_state import Observation, VoteTally
from games.parlamentarium.model.weight import Transfer
from games.parlamentarium.scenario.constants import Action, Bill


@dataclass(slots=True)
class ReadingOpened(Event):
    """Report that the second or third reading started."""

    reading: int
    bill: Bill
    first_seat: int


@dataclass(slots=True)
class TurnStarted(Event):
    """Report that the turn of `seat` started."""

    prompt: int
    seat: int
    reading: int
    round: int


@dataclass(slots=True)
class TurnSkipped(Event):
    """Report that `seat` discarded a card face down, after a timeout or with no playable card."""

    seat: int
    timed_out: bool


@dataclass(slots=True)
class WindowOpened(Event):
    """Report that a card or a reaction was played: see `pending_action.latest_play`."""

    prompt: int
    pending_action: PendingAction
    prompted_seats: tuple[int, ...]


@dataclass(slots=True)
class WindowClosed(Event):
    """Report that no seat reacted, so `pending_action.resolution` is final. The events of its effects follow."""

    pending_action: PendingAction


@dataclass(slots=True)
class NoCardFound(Event):
    """Report that a Lobby or Reveal found no card in the target's hand, or Get Info none in the deck."""

    card: Action
    actor: int
    target: int | None


@dataclass(slots=True)
class Lobbied(Event):
    """Report that `actor` took an info card from `target`."""

    actor: int
    target: int


@dataclass(slots=True)
class Revealed(Event):
    """Report that `actor` turned the `card` of `target` face up."""

    actor: int
    target: int
    card: InfoCard


@dataclass(slots=True)
class Shared(Event):
    """Report that `actor` and `target` showed each other info cards."""

    actor: int
    target: int


@dataclass(slots=True)
class InfoDrawAnnounced(Event):
    """Report that `actor` drew an info card. The private `InfoDrawn` identifies it."""

    actor: int


@dataclass(slots=True)
class VotesStolen(Event):
    """Report that a Steal Votes card caused `transfers`."""

    transfers: tuple[Transfer, ...]
    weights: tuple[int, ...]
    """Each seat's weight after the transfers."""


@dataclass(slots=True)
class Blackmailed(Event):
    """Report that `actor` blackmailed `target`."""

    actor: int
    target: int
    required_vote: bool
    """The vote that the target must cast."""


@dataclass(slots=True)
class TradeOpened(Event):
    """Report that `actor` and `target` must each choose a card to give."""

    prompt: int
    actor: int
    target: int


@dataclass(slots=True)
class TradeClosed(Event):
    """Report that a trade ended. Only `actor` and `target` learn whether cards were exchanged (ruling 18)."""

    actor: int
    target: int


@dataclass(slots=True)
class VoteOpened(Event):
    """Report that the vote on `bill` started."""

    prompt: int
    reading: int
    bill: Bill


@dataclass(slots=True)
class VoteCounted(Event):
    """Report that the vote closed with `tally`."""

    tally: VoteTally


@dataclass(slots=True)
class GameEnded(Event):
    """Report that the game ended with `result`."""

    result: Result


@dataclass(slots=True)
class PrivateEvent(Event):
    """Represent an event that is visible only to `seat`."""

    seat: int

    @property
    def audience(self) -> tuple[int, ...]:
        return (self.seat,)


@dataclass(slots=True)
class ActionDrawn(PrivateEvent):
    """Report that `seat` drew the action `card`."""

    card: Action


@dataclass(slots=True)
class ActionDiscarded(PrivateEvent):
    """Report that `seat` discarded the action `card`."""

    card: Action


@dataclass(slots=True)
class InfoDrawn(PrivateEvent):
    """Report that `seat` drew the info `card`."""

    card: InfoCard


@dataclass(slots=True)
class ObservationMade(PrivateEvent):
    """Report that `seat` gained `observation` of another hand."""

    observation: Observation


@dataclass(slots=True)
class ReactionPassed(PrivateEvent):
    """Report that `seat` passed in a reaction window."""

    pass


@dataclass(slots=True)
class TradeCardChosen(PrivateEvent):
    """Report that `seat` chose `card` in a trade."""

    card: InfoCard | None
    """None if the seat has no tradable card."""
    timed_out: bool = False


@dataclass(slots=True)
class VoteCast(PrivateEvent):
    """Report that `seat` cast or changed its vote."""

    is_yes: bool
