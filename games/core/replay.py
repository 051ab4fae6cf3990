"""The verification of a record by replaying it."""

import reprlib
from collections.abc import Iterator
from typing import Any

from pydantic import ValidationError
from pydantic_core import to_jsonable_python

from games.core.game import HOST_MOVE_ADAPTER, AnyGame, IllegalMove, UserError
from games.core.record import Record
from games.core.rng import compute_commitment

MAX_JSON_VALUES = 500
"""The limit for the setup or for one move. A setup for 24 seats has about 100, and every move has fewer."""


def replay_record(record: Record, game_class: type[AnyGame]) -> AnyGame:
    """Replay `record` with `game_class` and return the finished game.

    Raise `UserError` at the first point where `record` is invalid or differs from the replay.
    """
    if compute_commitment(record.seed) != record.commitment:
        raise UserError("The seed does not have the hash that the record gives. One of them has been altered.")
    _check_value_count(record.setup, "The setup")
    try:
        game = game_class.deal_game(game_class.setup_class.model_validate(record.setup), record.seed, record.revision)
    except ValidationError as error:
        raise UserError(f"The setup is not a playable one: {format_first_error(error)}.") from None
    previous_at = 0.0
    for number, timed_move in enumerate(record.moves, 1):
        if timed_move.at < previous_at:
            raise UserError(f"Move {number} is timed before the one ahead of it.")
        previous_at = timed_move.at
        _check_value_count(timed_move.move, f"Move {number}")
        try:
            game.expire(timed_move.at)
            if timed_move.seat is None:
                game.apply_host_move(HOST_MOVE_ADAPTER.validate_python(timed_move.move), timed_move.at)
            else:
                game.play(timed_move.seat, game_class.move_adapter.validate_python(timed_move.move), timed_move.at)
        except ValidationError as error:
            raise UserError(f"Move {number} is not a move of this game: {format_first_error(error)}.") from None
        except IllegalMove as error:
            raise UserError(f"Move {number} would have been refused: {error}") from None
    game.expire(float("inf"))
    for path, recorded, replayed in _find_differences(
        "result", record.result, to_jsonable_python(game.serialize_result())
    ):
        raise UserError(
            f"The record gives {path:.80} as {reprlib.repr(recorded)}, but its seed and moves give"
            f" {reprlib.repr(replayed)}."
        )
    return game


def format_first_error(validation_error: ValidationError) -> str:
    """Return the location and message of the first error in `validation_error`."""
    first_error = validation_error.errors()[0]
    location = ".".join(map(str, first_error["loc"]))
    return f"{location:.80}: {first_error['msg']}" if location else first_error["msg"]


def _check_value_count(value: Any, label: str) -> None:
    """Reject an oversized `value` before validation, which would allocate an error for each of its items."""
    values = [value]
    for current in values:
        if isinstance(current, dict | list):
            if len(values) + len(current) > MAX_JSON_VALUES:
                raise UserError(f"{label} has over {MAX_JSON_VALUES} values, which is more than any game has.")
            values.extend(current.values() if isinstance(current, dict) else current)


def _find_differences(path: str, recorded: Any, replayed: Any) -> Iterator[tuple[str, Any, Any]]:
    if isinstance(recorded, dict) and isinstance(replayed, dict):
        for key in replayed | recorded:
            yield from _find_differences(f"{path}.{key}", recorded.get(key, "nothing"), replayed.get(key, "nothing"))
    elif isinstance(recorded, list) and isinstance(replayed, list) and len(recorded) == len(replayed):
        for index, pair in enumerate(zip(recorded, replayed, strict=True)):
            yield from _find_differences(f"{path}[{index}]", *pair)
    elif recorded != replayed:
        yield path, recorded, replayed
