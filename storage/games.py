"""Queries on games, journals and outboxes. The bot interprets the JSON values."""

import json
import logging
import math
import sqlite3
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from pydantic_core import from_json

from games.core.game import UserError
from i18n import gettext
from storage.database import Database, Statement
from storage.destination import Destination, build_room_condition

log = logging.getLogger(__name__)

ERASED_MOVE_JSON = "null"
"""Replaces a journal move that could not be decoded, when its bytes have to be erased."""

_UPSERT_GAME_SQL = """
    INSERT INTO games (id, guild, channel, busy, ended, ledger, state) VALUES (?, ?, ?, 1, ?, ?, ?)
    ON CONFLICT (id) DO UPDATE SET guild = excluded.guild, channel = excluded.channel, busy = 1,
        ended = excluded.ended, ledger = excluded.ledger, state = coalesce(excluded.state, state)
"""
_ROOM_CHANNEL_EXPRESSION = f"""
    CASE WHEN {build_room_condition("name")} AND json_valid(CAST(place AS TEXT))
    THEN json_extract(CAST(place AS TEXT), '$.channel') END
"""
"""The channel of a `places` row that is a room. json_extract alone fails the query on a damaged row."""


class DuplicateJournalKeyError(Exception):
    """Report that the journal already has an entry with the update's idempotency key."""


class JournalEntry(NamedTuple):
    """Hold one journal row: the game time `at`, the move as JSON if any, and the public lines."""

    at: float
    seat: int | None
    move: str | None
    lines: list[Any]
    """Format-1 lines are strings, and format-2 lines are JSON objects."""


@dataclass
class StoredGame:
    """Hold one game's rows, not yet validated: a damaged value may be of any SQLite type."""

    id: str
    session_state: Any
    game_state: Any
    guild_id: Any = None
    channel_id: Any = None
    ended_at: Any = None
    has_results: bool = False
    is_quarantined: bool = False
    outbox: dict[Any, Any] = field(default_factory=dict)
    """By message number, in order."""
    delivery_states: dict[Any, Any] = field(default_factory=dict)


@dataclass
class GameUpdate:
    """Hold everything that one transaction on a game writes."""

    game_id: str
    guild_id: int
    channel_id: int
    session_state: str
    game_state: str | None
    """None leaves the stored state as it is."""
    ended_at: float | None
    idempotency_key: str | None
    journal_entries: list[JournalEntry]
    outbox_messages: dict[int, str]
    new_user_ids: Iterable[int]
    extra_statements: list[Statement]


async def commit_update(database: Database, update: GameUpdate) -> None:
    """Commit `update` atomically. Raise `DuplicateJournalKeyError` if its idempotency key is already stored."""
    statements: list[Statement] = [
        (
            _UPSERT_GAME_SQL,
            (
                update.game_id,
                update.guild_id,
                update.channel_id,
                update.ended_at,
                update.session_state,
                update.game_state,
            ),
        )
    ]
    for index, (at, seat, move, lines) in enumerate(update.journal_entries):
        row = update.game_id, at, seat, move, json.dumps(lines), None if index else update.idempotency_key
        statements.append(("INSERT INTO journal (game, at, seat, move, said, key) VALUES (?,?,?,?,?,?)", row))
    statements += [
        ("INSERT INTO outbox VALUES (?, ?, ?)", (update.game_id, *row)) for row in update.outbox_messages.items()
    ]
    statements += [
        ("REPLACE INTO appearances VALUES (?, ?)", (user_id, update.game_id)) for user_id in update.new_user_ids
    ]
    try:
        await database.commit_statements(statements + update.extra_statements)
    except sqlite3.IntegrityError as error:
        if "journal.key" in str(error):
            raise DuplicateJournalKeyError from error
        raise


async def save_delivery_state(
    database: Database, game_id: str, destination: Destination, delivery_state: str, delivered_numbers: Iterable[int]
) -> None:
    """Store `delivery_state` for `destination`, and delete the outbox rows in `delivered_numbers`."""
    await database.commit_statements(
        [
            ("REPLACE INTO places VALUES (?, ?, ?)", (game_id, destination, delivery_state)),
            *(("DELETE FROM outbox WHERE game = ? AND number = ?", (game_id, number)) for number in delivered_numbers),
        ]
    )


async def delete_delivery_state(database: Database, game_id: str, destination: Destination) -> None:
    await database.commit_statements([("DELETE FROM places WHERE game = ? AND name = ?", (game_id, destination))])


def build_outbox_deletion(game_id: str) -> Statement:
    return "DELETE FROM outbox WHERE game = ?", (game_id,)


async def mark_idle(database: Database, game_id: str, reload_at: float | None) -> None:
    """Stop loading `game_id` at startup. `reload_at` is the Unix time to load it again, or None for never."""
    await database.commit_statements([("UPDATE games SET busy = 0, revisit = ? WHERE id = ?", (reload_at, game_id))])


async def load_busy_games(database: Database) -> list[StoredGame]:
    """Return the games that are live or have undelivered messages."""
    return await _load_games(database, "busy")


async def load_game(database: Database, game_id: str) -> StoredGame | None:
    return next(iter(await _load_games(database, "id = ?", game_id)), None)


async def list_game_ids(database: Database) -> list[str]:
    return [game_id for (game_id,) in await database.fetch_rows("SELECT id FROM games ORDER BY rowid")]


async def has_ended(database: Database, game_id: str) -> bool:
    return bool(await database.fetch_rows("SELECT 1 FROM games WHERE id = ? AND ended", game_id))


async def list_games_to_reload(database: Database, now: float) -> list[str]:
    return [game_id for (game_id,) in await database.fetch_rows("SELECT id FROM games WHERE revisit <= ?", now)]


async def find_last_finished(
    database: Database, guild_id: int | None, channel_id: int | None, user_id: int
) -> str | None:
    """Return the id of the latest scored game in `channel_id`, or else the latest of `user_id`.

    If there is none, fall back to an abandoned game, so that the caller can report why it has no record.
    """
    has_results = "EXISTS (SELECT 1 FROM results WHERE game = id)"
    finished_id = await _find_latest(database, has_results, guild_id, channel_id, user_id)
    return finished_id or await find_last_ended(database, guild_id, channel_id, user_id)


async def find_last_ended(database: Database, guild_id: int | None, channel_id: int | None, user_id: int) -> str | None:
    """Search like `find_last_finished`, but include games that were abandoned after the deal."""
    return await _find_latest(database, "state IS NOT NULL", guild_id, channel_id, user_id)


async def find_last_with_rooms(
    database: Database, guild_id: int | None, channel_id: int | None, user_id: int
) -> str | None:
    """Search like `find_last_finished`, but among the ended games that still have party rooms or conversations."""
    has_rooms = f"EXISTS (SELECT 1 FROM places WHERE game = id AND {_ROOM_CHANNEL_EXPRESSION})"
    return await _find_latest(database, has_rooms, guild_id, channel_id, user_id)


async def _find_latest(
    database: Database, condition: str, guild_id: int | None, channel_id: int | None, user_id: int
) -> str | None:
    latest_clause = f"AND ended AND {condition} ORDER BY ended DESC LIMIT 1"
    rows = await database.fetch_rows(
        f"SELECT id FROM games WHERE guild = ? AND channel = ? {latest_clause}", guild_id, channel_id
    ) or await database.fetch_rows(
        "SELECT id FROM games WHERE id IN (SELECT game FROM appearances WHERE user = ?)"
        f" AND guild = coalesce(?, guild) {latest_clause}",
        user_id,
        guild_id,
    )
    return rows[0][0] if rows else None


async def find_game_by_room(database: Database, guild_id: int | None, channel_id: int | None) -> str | None:
    rows = await database.fetch_rows(
        "SELECT game FROM games JOIN places ON game = id WHERE guild = ? AND (busy OR revisit)"
        f" AND {_ROOM_CHANNEL_EXPRESSION} = ?",
        guild_id,
        channel_id,
    )
    return rows[0][0] if rows else None


async def list_channels_in_use(database: Database, guild_id: int) -> set[int]:
    """Return every channel of `guild_id` that has hosted a stored game, or is a room that will be deleted."""
    rows = await database.fetch_rows(
        f"SELECT {_ROOM_CHANNEL_EXPRESSION} FROM games JOIN places ON game = id WHERE guild = ?1 AND (busy OR revisit)"
        " UNION SELECT channel FROM games WHERE guild = ?1",
        guild_id,
    )
    return {channel_id for (channel_id,) in rows}


async def load_journal(database: Database, game_id: str) -> list[JournalEntry]:
    """Return the journal of `game_id` without its damaged lines. Raise `UserError` if a move is damaged."""
    entries: list[JournalEntry] = []
    for _, at, seat, move, stored_lines in await read_journal_rows(database, game_id):
        if not is_valid_move(at, seat, move):
            log.error("a move in the journal is damaged", extra={"game": game_id})
            raise UserError(
                gettext(
                    "One of that game's stored moves is damaged, so its record would not verify. Its result"
                    " still counts in /standings."
                )
            )
        at = at if is_finite_number(at) else entries[-1].at if entries else 0
        entries.append(JournalEntry(at, seat, move, _decode_lines_or_warn(game_id, stored_lines)))
    return entries


async def load_recent_lines(database: Database, game_id: str, limit: int) -> list[Any]:
    """Return the last `limit` journal lines of `game_id`, oldest first."""
    rows = await database.fetch_rows(
        "SELECT said FROM journal WHERE game = ? AND said != '[]' ORDER BY id DESC LIMIT ?", game_id, limit
    )
    return [line for (stored_lines,) in reversed(rows) for line in _decode_lines_or_warn(game_id, stored_lines)][
        -limit:
    ]


async def read_journal_rows(database: Database, game_id: str) -> list[tuple[int, Any, Any, Any, Any]]:
    """Return the `id`, `at`, `seat`, `move` and `said` of each journal row, not validated."""
    return await database.fetch_rows("SELECT id, at, seat, move, said FROM journal WHERE game = ? ORDER BY id", game_id)


def is_finite_number(value: object) -> bool:
    return isinstance(value, int | float) and math.isfinite(value)


def is_valid_move(at: object, seat: object, move: object) -> bool:
    """Return whether a journal row holds either no move, or a move with its time and seat."""
    if move is None:
        return seat is None
    return is_finite_number(at) and isinstance(seat, int | None) and is_move_object(move)


def is_move_object(move: object) -> bool:
    decoded = _decode_json(move)
    return isinstance(decoded, dict) and isinstance(decoded.get("kind"), str)


def decode_lines(stored_lines: object) -> list[Any] | None:
    """Return the lines in `stored_lines`, a value of `journal.said`, or None if it is damaged."""
    lines = _decode_json(stored_lines)
    is_valid = isinstance(lines, list) and all(isinstance(line, str | dict) for line in lines)
    return lines if is_valid else None


def _decode_lines_or_warn(game_id: str, stored_lines: object) -> list[Any]:
    if (lines := decode_lines(stored_lines)) is None:
        log.warning("a damaged journal line was skipped", extra={"game": game_id})
    return lines or []


def _decode_json(value: object) -> Any:
    """Return the decoded `value`, or None unless it is JSON text."""
    try:
        return from_json(value) if isinstance(value, str) else None
    except ValueError:
        return None


async def _load_games(database: Database, condition: str, *parameters: str) -> list[StoredGame]:
    from_clause = f"FROM games WHERE {condition}"
    outboxes, delivery_states = defaultdict[str, dict[Any, Any]](dict), defaultdict[str, dict[Any, Any]](dict)
    for game_id, number, message in await database.fetch_rows(
        f"SELECT game, number, letter FROM outbox WHERE game IN (SELECT id {from_clause}) ORDER BY game, number",
        *parameters,
    ):
        outboxes[game_id][number] = message
    for game_id, destination, delivery_state in await database.fetch_rows(
        f"SELECT game, name, place FROM places WHERE game IN (SELECT id {from_clause})", *parameters
    ):
        delivery_states[game_id][destination] = delivery_state
    rows = await database.fetch_rows(
        "SELECT id, ledger, state, guild, channel, ended, EXISTS (SELECT 1 FROM results WHERE game = id),"
        f" EXISTS (SELECT 1 FROM damage_reports WHERE game = id AND is_fatal) {from_clause}",
        *parameters,
    )
    stored_games = [StoredGame(*row) for row in rows]
    for stored_game in stored_games:
        stored_game.outbox, stored_game.delivery_states = outboxes[stored_game.id], delivery_states[stored_game.id]
    return stored_games
