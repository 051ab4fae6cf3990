"""The input from which a presenter renders a message."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Generic, TypeVar

from pydantic import TypeAdapter

from bot.models.quiet_hours import QuietHours, add_active_seconds
from bot.models.session_state import Stage
from bot.ui import text
from bot.ui.bidi import isolate_name
from bot.ui.message_spec import ButtonSpec, ButtonStyleName, Route
from games.core.game import HUMAN, Entrant, UserError
from games.core.pace import HOUR
from games.core.ranking import compute_ranks
from i18n import gettext, lazy_gettext
from i18n.formatting import format_duration, format_list, format_signed

ViewT = TypeVar("ViewT")


def format_entrant(entrant: Entrant) -> str:
    """Return the name of `entrant` as Markdown, marked if it is a computer player."""
    suffix = "" if entrant.player == HUMAN else f"\N{NO-BREAK SPACE}{text.COMPUTER_MARK}"
    return text.format_bold(entrant.name) + suffix


@dataclass(frozen=True)
class RenderContext(Generic[ViewT]):
    """Hold the `view` of one `seat`, or the public view if `seat` is None, with the entrants and the time."""

    view: ViewT
    seat: int | None
    entrants: Sequence[Entrant]
    seats_by_user_id: Mapping[int, int]
    """The seat of each human player."""
    move_adapter: TypeAdapter[Any]
    stage: Stage
    play_time: float
    epoch: float | None
    """The Unix time that corresponds to `epoch_play_time`. None while the clock is stopped."""
    bluffer_seats: Sequence[int] = ()
    """Empty until the game is over."""
    automatic_answer_times: Mapping[int, float] = field(default_factory=dict)
    """By seat, the play time at which the open prompt's automatic answer is made. This is public."""
    held_move: Any = None
    """The move that `seat` has made and that has not been applied yet."""
    epoch_play_time: float = 0
    quiet_hours: QuietHours | None = None
    is_by_post: bool = False
    standing_order: str | None = None
    """The standing order of `seat`. This is secret."""
    received_notes: Mapping[str, str] = field(default_factory=dict, repr=False)
    """By `PendingItem.key`, the unescaped notes that other players have sent to `seat`. This is secret."""

    @cached_property
    def seat_labels(self) -> list[str]:
        """Each seat's name as plain text, for buttons and menus."""
        return [
            isolate_name(entrant.name) if entrant.player == HUMAN else f"{entrant.name} {text.COMPUTER_MARK}"
            for entrant in self.entrants
        ]

    def format_seat(self, seat: int) -> str:
        return format_entrant(self.entrants[seat])

    def format_score_rows(self, scores: Sequence[float]) -> list[str]:
        """Return one ranked line for each seat in `scores`, highest first."""
        ranked_seats = sorted((rank, seat) for seat, rank in enumerate(compute_ranks(scores)))
        return [f"{rank}\\. {self.format_seat(seat)} {format_signed(scores[seat])}" for rank, seat in ranked_seats]

    def format_seats(self, seats: Iterable[int]) -> str:
        return format_list(map(self.format_seat, seats))

    def is_human(self, seat: int) -> bool:
        return self.entrants[seat].player == HUMAN

    def resolve_seat(self, query: str) -> int:
        """Return the one seat that `query`, a name or a mention, identifies, or raise `UserError`."""
        names = [entrant.name for entrant in self.entrants]
        user_id = text.parse_mention(query)
        if user_id is not None and user_id in self.seats_by_user_id:
            return self.seats_by_user_id[user_id]
        if user_id is not None and not text.find_equal_names(query, names):
            raise UserError(gettext("That person is not playing in this game. Pick a name from the list."))
        return text.resolve_name(query, names, lazy_gettext("There is no player called {query}. Choose {options}."))

    def build_route(self, flow_name: str, player_name: str | None = None) -> Route:
        """Return the route to `flow_name`. If `player_name` is given, its seat answers the flow's first question."""
        return Route(flow_name, f"{self.resolve_seat(player_name):02x}" if player_name else "")

    def compute_unix_time(self, play_time: float) -> float | None:
        """Return the Unix time at which the clock reaches `play_time`, or None while it is stopped."""
        if self.epoch is None:
            return None
        return add_active_seconds(self.quiet_hours, self.epoch, play_time - self.epoch_play_time)

    def format_relative_time(self, play_time: float) -> str:
        """Format `play_time` as a Discord relative timestamp, or as a duration while the clock is stopped."""
        if (unix_time := self.compute_unix_time(play_time)) is not None:
            return f"<t:{round(unix_time)}:R>"
        seconds = max(play_time - self.play_time, 0)
        if self.quiet_hours:
            # A day includes its quiet hours, as it does in the lobby's options.
            seconds += seconds // self.quiet_hours.day_seconds * self.quiet_hours.hour_count * HOUR
        return gettext("after {duration} of play", duration=format_duration(seconds))

    def encode_move(self, move: object) -> str:
        """Return `move` as the JSON that a `Route.action` holds."""
        return self.move_adapter.dump_json(move).decode()

    def build_move_button(self, label: str, move: object, style: ButtonStyleName = "secondary") -> ButtonSpec:
        return ButtonSpec(label, Route(self.encode_move(move)), style)
