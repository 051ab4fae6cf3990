"""The interface that every game implements, and the types that all games share."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar, Generic, Literal, Protocol, Self, TypeVar

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter

from games.core import reasons
from games.core.pace import DAY, Pace
from games.core.revisions import FIRST_REVISION, LATEST_REVISION
from games.core.rng import SeededRandom

HUMAN = "human"


class UserError(Exception):
    """Signal a rejected request. `str` gives plain text that tells the player the cause and what would work."""


class IllegalMove(UserError):  # noqa: N818 (a public name)
    """Signal a move that the rules do not allow. The game is unchanged, and `str` formats `reason` for the player."""

    def __init__(self, reason: reasons.Reason) -> None:
        super().__init__(reason)
        self.reason = reason


class UnknownRevisionError(UserError):
    """Signal that a stored state or a record names a rules revision that this release does not implement."""


def check_revision(revision: int) -> None:
    """Raise UnknownRevisionError unless this release implements `revision`."""
    if not FIRST_REVISION <= revision <= LATEST_REVISION:
        raise UnknownRevisionError(reasons.UnknownRevision(revision))


class Event:
    """Represent something that happened in a game. Subclasses hold data and no prose."""

    __slots__ = ()

    @property
    def audience(self) -> tuple[int, ...] | None:
        """The seats that may see the event, or None if it is public."""
        return None


@dataclass(slots=True)
class CardsDealt(Event):
    """Report that every seat has new cards."""


class Entrant(BaseModel):
    """Identify who holds a seat. `player` is `HUMAN`, or a key of `Game.computer_players`."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    name: str
    player: str = HUMAN


class Setup(BaseModel):
    """Hold the settings that are fixed before the deal. A seat is an index into `entrants`."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    entrants: tuple[Entrant, ...]
    pace: Pace = Pace.LIVE


@dataclass(frozen=True)
class Close:
    """End open play now, before its deadline."""

    kind: Literal["close"] = "close"


@dataclass(frozen=True)
class Extend:
    """Postpone the current deadline by `seconds`."""

    seconds: Annotated[int, Field(ge=1, le=7 * DAY)]
    kind: Literal["extend"] = "extend"


@dataclass(frozen=True)
class Substitute:
    """Transfer `seat`, with all that it holds, to `entrant`."""

    seat: int
    entrant: Entrant
    kind: Literal["substitute"] = "substitute"


HostMove = Annotated[Close | Extend | Substitute, Field(discriminator="kind")]
"""A move that the host makes, without a seat."""
HOST_MOVE_ADAPTER: TypeAdapter[HostMove] = TypeAdapter(HostMove)


class State(Protocol):
    """Declare the fields that every game's stored state has."""

    setup: Any
    """The game's own subclass of `Setup`."""

    @property
    def seed(self) -> str: ...
    @property
    def revision(self) -> int: ...
    @property
    def entrants(self) -> list[Entrant]:
        """The current holder of each seat. `setup.entrants` has the holders at the deal."""


StateT = TypeVar("StateT", bound=State)
MoveT = TypeVar("MoveT")
ViewT = TypeVar("ViewT")


@dataclass(frozen=True)
class ComputerPlayer(Generic[ViewT, MoveT]):
    """Define a kind of computer player. Each callback takes its seat's view, and returns a move or None."""

    choose_response: Callable[[ViewT, SeededRandom], MoveT | None]
    """Called whenever its seat is in `Game.awaited_seats`."""
    choose_initiative: Callable[[ViewT, SeededRandom], MoveT | None] | None = None
    """Called every `Game.tick_seconds`, whether or not its seat is awaited."""


class Game(ABC, Generic[StateT, MoveT, ViewT]):
    """Apply the rules to one game's `state`. All times are seconds of play since the deal."""

    name: ClassVar[str]
    setup_class: ClassVar[type[Setup]]
    state_adapter: ClassVar[TypeAdapter[Any]]
    move_adapter: ClassVar[TypeAdapter[Any]]
    computer_players: ClassVar[Mapping[str, ComputerPlayer[Any, Any]]]
    side_sizes: ClassVar[range]
    """The allowed seat counts of a side, or of the whole game if it has no sides."""
    default_side_size: ClassVar[int]
    side_count: ClassVar[int] = 1
    can_close: ClassVar[bool] = False
    """Whether the host move `Close` is ever legal."""

    def __init__(self, state: StateT) -> None:
        check_revision(state.revision)
        self.state = state

    @classmethod
    @abstractmethod
    def deal_game(cls, setup: Any, seed: str, revision: int = LATEST_REVISION) -> Self: ...

    @classmethod
    @abstractmethod
    def build_default_setup(cls, entrants: Sequence[Entrant]) -> Setup:
        """Return the default setup for `entrants`, divided equally between the sides."""

    @classmethod
    def load_json(cls, state_json: str | bytes) -> Self:
        return cls(cls.state_adapter.validate_json(state_json))

    def dump_json(self) -> bytes:
        return self.state_adapter.dump_json(self.state)

    def play(self, seat: int, move: MoveT, now: float) -> list[Event]:
        """Handle the deadlines due by `now`, then apply `move` for `seat`.

        If `move` is illegal, raise IllegalMove and change nothing.
        """
        if not 0 <= seat < len(self.state.entrants):
            raise IllegalMove(reasons.NoSuchSeat(seat))
        if (deadline := self.deadline) is None or deadline <= now:
            return self._apply_after_deadlines(now, lambda game_copy: game_copy.play(seat, move, now))
        return self._apply_move(seat, move, now)

    def apply_host_move(self, host_move: HostMove, now: float) -> list[Event]:
        """Apply `host_move` at `now`, with the same guarantees as `play`."""
        if (deadline := self.deadline) is None or deadline <= now:
            return self._apply_after_deadlines(now, lambda game_copy: game_copy.apply_host_move(host_move, now))
        if isinstance(host_move, Close):
            return self._close_play(now)
        if isinstance(host_move, Extend):
            return self._extend_deadline(host_move.seconds, now)
        if not 0 <= host_move.seat < len(self.state.entrants):
            raise IllegalMove(reasons.NoSuchSeat(host_move.seat))
        self.state.entrants[host_move.seat] = host_move.entrant
        return self._handle_substitution(host_move.seat, now)

    def expire(self, now: float) -> list[Event]:
        """Handle each deadline due by `now` at its own time, so that a late call gives the same outcome."""
        events: list[Event] = []
        while (deadline := self.deadline) is not None and deadline <= now:
            events += self._handle_deadline()
        return events

    def rename_entrant(self, seat: int, old_name: str, new_name: str) -> None:
        """Replace `old_name` with `new_name` wherever it is stored for a human in `seat`."""
        state = self.state
        dealt_entrants = list(state.setup.entrants)
        for entrants in (dealt_entrants, state.entrants):
            if entrants[seat] == Entrant(name=old_name):
                entrants[seat] = Entrant(name=new_name)
        state.setup = state.setup.model_copy(update={"entrants": tuple(dealt_entrants)})

    @property
    def tick_seconds(self) -> float:
        """The interval between calls to each computer player's `choose_initiative`."""
        return 10

    @property
    @abstractmethod
    def deadline(self) -> float | None:
        """The time of the next timer, or None if the game is over."""

    @property
    @abstractmethod
    def awaited_seats(self) -> Sequence[int]:
        """The seats from which a response is required. This may be secret."""

    @abstractmethod
    def view(self, seat: int | None) -> ViewT:
        """Return all that `seat` may know, or the public view if `seat` is None."""

    @property
    @abstractmethod
    def result(self) -> object | None:
        """The result, or None until the game is over."""

    @property
    @abstractmethod
    def scores(self) -> Sequence[float]:
        """Each seat's final score."""

    @abstractmethod
    def list_roles(self, seat: int) -> Sequence[str]:
        """Return the roles dealt to `seat`, such as its party or office, by which simulation statistics are grouped."""

    @abstractmethod
    def serialize_result(self) -> dict[str, Any]:
        """Return the result in the format of the game record."""

    @abstractmethod
    def _apply_move(self, seat: int, move: MoveT, now: float) -> list[Event]: ...

    @abstractmethod
    def _handle_deadline(self) -> list[Event]:
        """Run the one timer that is due at `deadline`."""

    def _close_play(self, now: float) -> list[Event]:
        raise IllegalMove(reasons.CloseNotSupported())

    def _extend_deadline(self, seconds: int, now: float) -> list[Event]:
        raise IllegalMove(reasons.ExtendNotSupported())

    def _handle_substitution(self, seat: int, now: float) -> list[Event]:
        """Update the state after `state.entrants[seat]` has changed."""
        return []

    def _apply_after_deadlines(self, now: float, action: Callable[[Self], list[Event]]) -> list[Event]:
        """Run `expire` and `action` on a copy, so that an IllegalMove leaves even the timers unchanged."""
        if self.deadline is None:
            raise IllegalMove(reasons.GameOver())
        game_copy = self.load_json(self.dump_json())
        events = game_copy.expire(now) + action(game_copy)
        self.state = game_copy.state
        return events


AnyGame = Game[Any, Any, Any]
