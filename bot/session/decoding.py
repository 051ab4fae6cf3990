"""Decoding and validation of a stored game's rows, shared by the bot and the `doctor` command."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import count
from typing import Any, NamedTuple

from pydantic import TypeAdapter

from bot.models.delivery_state import DeliveryState
from bot.models.outbox import OutboxMessage
from bot.models.session_state import SessionState, Stage
from bot.plugin.presenter import AnyPresenter
from games.core.game import AnyGame, Entrant, UnknownRevisionError, UserError
from games.core.pace import HOUR
from i18n import gettext
from storage.damage import MAX_UPTIME_SECONDS
from storage.destination import HOUSE, Destination, DestinationKind, build_room_destination, build_voice_destination
from storage.games import StoredGame

OUTBOX_MESSAGE_ADAPTER = TypeAdapter(OutboxMessage)
MAX_SNOWFLAKE = 2**63 - 1
MAX_CLOCK_STEPS = 10_000
UNPLAYABLE_STATE_REASON = "games.state cannot be played on"


class DamagedGameError(UserError):
    """Signal that a stored game cannot be played or shown. `reason` is for the operator, and quotes no stored data."""

    def __init__(self, reason: str = "") -> None:
        super().__init__(gettext("That game's stored data is damaged, so I cannot open it. /play opens a new game."))
        self.reason = reason


class DamagedRow(NamedTuple):
    """Identify an invalid `outbox` or `places` row. The game can continue without it."""

    table_name: str
    key_column: str
    key: Any
    content: Any

    @property
    def reason(self) -> str:
        return f"a row of {self.table_name} cannot be decoded"


@dataclass
class DeliveryRows:
    """Hold a game's decoded `outbox` and `places` rows, and those that failed validation."""

    outbox: list[OutboxMessage] = field(default_factory=list)
    delivery_states: dict[Destination, DeliveryState] = field(default_factory=dict)
    damaged_rows: list[DamagedRow] = field(default_factory=list)


def decode_session_state(stored_game: StoredGame, presenters: Mapping[str, AnyPresenter]) -> SessionState:
    """Return the session state of `stored_game`. Raise `DamagedGameError` if it is invalid or inconsistent."""
    with _convert_errors("games.ledger cannot be decoded"):
        session_state = SessionState.model_validate_json(stored_game.session_state)
    if session_state.kind not in presenters:
        raise DamagedGameError("games.ledger names an unknown kind of game")
    with _convert_errors("games.ledger is inconsistent"):
        _require_valid(session_state.id == stored_game.id and session_state.is_live == (session_state.ended_at is None))
        _require_valid(
            all(
                0 <= value <= MAX_SNOWFLAKE
                for value in (session_state.guild_id, session_state.channel_id, session_state.outbox_sequence)
            )
        )
        timestamps = (
            session_state.updated_at,
            session_state.accumulated_play_time,
            session_state.last_step_time,
            session_state.running_since,
            session_state.expires_at,
        )
        _require_valid(all(0 <= timestamp < MAX_UPTIME_SECONDS for timestamp in timestamps if timestamp is not None))
        _require_valid(not (session_state.is_live and (stored_game.has_results or stored_game.is_quarantined)))
        if not presenters[session_state.kind].side_labels:
            _require_valid(
                not any(Destination(name).kind is DestinationKind.TEXT_ROOM for name in stored_game.delivery_states)
            )
        if session_state.stage is Stage.LOBBY:
            _require_valid(not session_state.deal_count)
            _check_lobby_settings(session_state, presenters[session_state.kind])
        elif not stored_game.is_quarantined:
            _require_valid(bool(session_state.deal_count) or session_state.stage is Stage.ABANDONED)
        _require_valid(bool(session_state.deal_count) or stored_game.game_state is None or stored_game.is_quarantined)
    return session_state


def decode_game_state(state: Any, presenter: AnyPresenter) -> AnyGame:
    """Parse `state`, a `games.state` value, with the rules of `presenter`. Raise `DamagedGameError` on failure."""
    with _convert_errors("games.state cannot be decoded"):
        return presenter.rules.load_json(state)


def check_game_state(game: AnyGame, session_state: SessionState) -> None:
    """Raise `DamagedGameError` unless `game` can build its views and is consistent with `session_state`."""
    with _convert_errors("games.state is inconsistent with itself or with games.ledger"):
        seats = range(len(game.state.entrants))
        _require_valid(len(seats) == len(game.state.setup.entrants))
        _require_valid((game.result is not None) == (session_state.stage is Stage.OVER) == (game.deadline is None))
        _require_valid(all(seat in seats for seat in game.awaited_seats))
        occupied_seats = [player.seat for player in session_state.players]
        _require_valid(len(set(occupied_seats).intersection(seats)) == len(occupied_seats))
        _require_valid({tenure.seat for tenure in session_state.tenures} == set(seats))
        _require_valid(
            all(seat in seats for conversation in session_state.conversations for seat in conversation.seats)
        )
        # A per-seat list that is too short raises `IndexError` for the last seat.
        for seat in (None, seats[-1]):
            game.view(seat)


def check_playable(game: AnyGame) -> None:
    """Expire every deadline of `game`, which mutates it. Raise `DamagedGameError` if it does not finish."""
    with _convert_errors(UNPLAYABLE_STATE_REASON):
        for _ in range(MAX_CLOCK_STEPS):
            if (deadline := game.deadline) is None:
                return
            game.expire(deadline)
        _require_valid(game.deadline is None)


def decode_delivery_rows(stored_game: StoredGame, session_state: SessionState, sides: Iterable[str]) -> DeliveryRows:
    """Decode the outbox and delivery states of `stored_game`, and collect invalid rows in `damaged_rows`."""
    rows = DeliveryRows()
    channel_destinations = {
        HOUSE,
        *(
            build_destination(side)
            for side in sides
            for build_destination in (build_room_destination, build_voice_destination)
        ),
    }

    def check_destination(destination: Destination) -> None:
        _require_valid(
            destination in channel_destinations
            or destination.kind in (DestinationKind.DIRECT_MESSAGE, DestinationKind.CONVERSATION)
        )

    for sequence_number, content in stored_game.outbox.items():
        try:
            outbox_message = OUTBOX_MESSAGE_ADAPTER.validate_json(content)
            check_destination(outbox_message.destination)
            _require_valid(
                outbox_message.sequence_number == sequence_number <= session_state.outbox_sequence
                and outbox_message.due_at < session_state.updated_at + HOUR
            )
            # A spec that discord.py rejects would block every later message to its destination.
            outbox_message.spec.build_message_kwargs(stored_game.id)
            rows.outbox.append(outbox_message)
        except (ValueError, TypeError):
            rows.damaged_rows.append(DamagedRow("outbox", "number", sequence_number, content))
    for name, content in stored_game.delivery_states.items():
        try:
            check_destination(destination := Destination(name))
            delivery_state = DeliveryState.model_validate_json(content)
            _require_valid(
                0 <= (delivery_state.channel_id or 0) <= MAX_SNOWFLAKE
                and 0 <= (delivery_state.board_message_id or 0) <= MAX_SNOWFLAKE
            )
            rows.delivery_states[destination] = delivery_state
        except (ValueError, TypeError):
            rows.damaged_rows.append(DamagedRow("places", "name", name, content))
    return rows


def list_user_ids(session_state: SessionState) -> set[int]:
    """Return the user ids that the `appearances` table should hold for `session_state`."""
    return {participant.user_id for participant in session_state.participants if participant.user_id is not None}


def has_stale_columns(stored_game: StoredGame, session_state: SessionState) -> bool:
    """Return whether the lookup columns of `stored_game` differ from `session_state`."""
    return (stored_game.guild_id, stored_game.channel_id, stored_game.ended_at) != (
        session_state.guild_id,
        session_state.channel_id,
        session_state.ended_at,
    )


def _check_lobby_settings(session_state: SessionState, presenter: AnyPresenter) -> None:
    computer_entrants = (Entrant(name=f"Computer {number}", player="sincere") for number in count())
    try:
        presenter.plan_seating(
            session_state.players, session_state.settings, computer_entrants, session_state.day_seconds
        )
    except UserError:
        # An earlier release may have admitted more players. The lobby is valid again when one leaves.
        return


def _require_valid(condition: bool) -> None:
    if not condition:
        raise ValueError("a stored value failed validation")


@contextmanager
def _convert_errors(reason: str) -> Iterator[None]:
    """Replace any error with `DamagedGameError(reason)`, since the original may quote a seed or a hand."""
    try:
        yield
    except UnknownRevisionError as error:
        raise DamagedGameError(str(error)) from None
    except MemoryError:
        raise
    except Exception:
        raise DamagedGameError(reason) from None
