"""Finding, recording, repairing and erasing damaged rows. No function here logs or reports stored content."""

import logging
import re
from collections.abc import Collection, Iterable, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from games.catalogue import GAMES
from storage import games
from storage.database import Database, Statement

log = logging.getLogger(__name__)

DISCORD_EPOCH_SECONDS = 1_420_070_400
"""No stored Unix time can be earlier."""
MAX_UPTIME_SECONDS = 10**9
SCAN_BATCH_SIZE = 500
"""Games read by one query of a full scan, so that no write waits for the whole scan."""
CHILD_TABLES = ("journal", "outbox", "places", "appearances", "results", "damage_reports", "watermarks")
MALFORMED_COLUMN_REASON = "a column of its games row is malformed"

_INVALID_ID_CONDITION = "(typeof(id) != 'text' OR length(id) < 12 OR id GLOB '*[^0-9a-z]*')"
_MALFORMED_GAME_CONDITION = f"""
    {_INVALID_ID_CONDITION} OR typeof(guild) != 'integer' OR typeof(channel) != 'integer' OR busy NOT IN (0, 1)
    OR typeof(ended) NOT IN ('real', 'null') OR typeof(revisit) NOT IN ('real', 'null')
    OR (ended IS NULL AND NOT busy)
"""
_SESSION_STATE_ID_EXPRESSION = (
    "CASE WHEN json_valid(CAST(ledger AS TEXT)) THEN json_extract(CAST(ledger AS TEXT), '$.id') END"
)
_MALFORMED_ROW_CONDITIONS = {
    "meta": f"""
        typeof(value) != 'text' OR name NOT IN ('uptime', 'alive') AND value GLOB '*[^ -~]*'
        OR name IN ('uptime', 'alive') AND CAST(value AS REAL) != value
        OR name = 'uptime' AND CAST(value AS REAL) NOT BETWEEN 0 AND {MAX_UPTIME_SECONDS}
        OR name = 'alive' AND CAST(value AS REAL) NOT BETWEEN {DISCORD_EPOCH_SECONDS} AND 1e11
    """,
    "departures": f"typeof(at) != 'real' OR at NOT BETWEEN {DISCORD_EPOCH_SECONDS} AND 1e11",
    "watermarks": "typeof(message_id) != 'integer' OR is_restored NOT IN (0, 1)",
    "orphan_rooms": f"typeof(guild) != 'integer' OR typeof(found_at) != 'real' OR found_at < {DISCORD_EPOCH_SECONDS}",
}
"""By table. The bot writes each of these rows again, so a malformed one is deleted."""


class DamageReport(NamedTuple):
    """Describe a stored value that could not be decoded. A report with `is_fatal` quarantines its game."""

    game_id: str
    reason: str
    is_fatal: bool
    age_seconds: float


def build_report_insertion(game_id: str, reason: str, content: Any, *, is_fatal: bool) -> Statement:
    """Return a statement that records `reason` and the damaged `content` for `game_id`."""
    return (
        "INSERT INTO damage_reports (game, reason, is_fatal, content) VALUES (?, ?, ?, ?)",
        (game_id, reason, is_fatal, content),
    )


def build_row_deletion(table: str, key_column: str, game_id: str, key: Any) -> Statement:
    """Return a statement that deletes the row of `game_id` in `table` whose `key_column` equals `key`.

    `key` is compared as bytes, since text that is not valid UTF-8 was read as `bytes`.
    """
    return f"DELETE FROM {table} WHERE game = ? AND CAST({key_column} AS BLOB) = CAST(? AS BLOB)", (game_id, key)


async def list_reports(database: Database) -> list[DamageReport]:
    rows = await database.fetch_rows(
        "SELECT DISTINCT game, reason, is_fatal, strftime('%s', 'now') - found_at FROM damage_reports"
    )
    return [DamageReport(*row) for row in rows]


async def find_malformed_games(database: Database) -> list[Any]:
    """Return the id of each game whose `games` row cannot be trusted to find or load it."""
    return [
        game_id for (game_id,) in await database.fetch_rows(f"SELECT id FROM games WHERE {_MALFORMED_GAME_CONDITION}")
    ]


async def count_malformed_rows(database: Database) -> dict[str, int]:
    """Count, by table, the malformed rows of the tables that hold nothing irreplaceable."""
    return await _count_matching_rows(database, _MALFORMED_ROW_CONDITIONS)


async def count_orphan_rows(database: Database) -> dict[str, int]:
    """Count, by table, the rows whose `game` column references no game."""
    return await _count_matching_rows(database, {table: _build_orphan_condition(table) for table in CHILD_TABLES})


async def _count_matching_rows(database: Database, conditions: dict[str, str]) -> dict[str, int]:
    """Count the rows that match each table's SQL condition in `conditions`. Omit the tables with none."""
    row_counts = {}
    for table, condition in conditions.items():
        [(row_counts[table],)] = await database.fetch_rows(f"SELECT count(*) FROM {table} WHERE {condition}")
    return {table: row_count for table, row_count in row_counts.items() if row_count}


def _build_orphan_condition(table: str) -> str:
    """Return a condition that takes one index lookup for each game, however many rows the games have."""
    return f"""game IN (
        WITH RECURSIVE keys (key) AS (
            SELECT min(game) FROM {table}
            UNION ALL SELECT (SELECT min(game) FROM {table} WHERE game > keys.key) FROM keys
            WHERE keys.key IS NOT NULL
        ) SELECT keys.key FROM keys WHERE NOT EXISTS (SELECT 1 FROM games WHERE id = keys.key)
    )"""


async def repair_rows(database: Database) -> None:
    """Delete malformed rows that are replaceable, and mark malformed `games` rows to be loaded.

    Loading a game restores its `guild`, `channel` and `ended` columns from its session state.
    """
    for table in await count_malformed_rows(database):
        log.warning("malformed rows were deleted", extra={"table": table})
        await database.commit_statements([(f"DELETE FROM {table} WHERE {_MALFORMED_ROW_CONDITIONS[table]}", ())])
    for (row_id,) in await database.fetch_rows(f"SELECT rowid FROM games WHERE {_MALFORMED_GAME_CONDITION}"):
        await _repair_game_row(database, row_id)


async def _repair_game_row(database: Database, row_id: int) -> None:
    [(game_id, is_invalid_id, session_id)] = await database.fetch_rows(
        f"SELECT id, {_INVALID_ID_CONDITION}, {_SESSION_STATE_ID_EXPRESSION} FROM games WHERE rowid = ?", row_id
    )
    if is_invalid_id:
        is_usable = isinstance(session_id, str) and not await database.fetch_rows(
            "SELECT 1 FROM games WHERE id = ? AND rowid != ?", session_id, row_id
        )
        game_id = session_id if is_usable else f"damaged{row_id:05}"
    update_sql = """
        UPDATE games SET id = ?, busy = 1, revisit = 0,
            guild = CASE typeof(guild) WHEN 'integer' THEN guild ELSE 0 END,
            channel = CASE typeof(channel) WHEN 'integer' THEN channel ELSE 0 END,
            ended = CASE typeof(ended) WHEN 'real' THEN ended END
        WHERE rowid = ?
    """
    await database.commit_statements(
        [
            (update_sql, (game_id, row_id)),
            build_report_insertion(game_id, MALFORMED_COLUMN_REASON, None, is_fatal=False),
        ]
    )
    log.warning("a malformed games row was repaired", extra={"game": game_id})


async def delete_orphan_rows(database: Database) -> None:
    """Delete the rows that reference no game. Neither a guild purge nor a user erasure would find them."""
    await repair_rows(database)
    for table, row_count in (await count_orphan_rows(database)).items():
        log.warning("rows that name no game were deleted", extra={"table": table, "rows": row_count})
        await database.commit_statements([(f"DELETE FROM {table} WHERE {_build_orphan_condition(table)}", ())])


def are_valid_results(rows: Sequence[Sequence[Any]]) -> bool:
    """Return whether `rows` are one game's complete `results`, in the table's column order."""
    return (
        len(rows) > 1
        and [row[1] for row in rows] == list(range(len(rows)))
        and all(
            kind in GAMES
            and kind == rows[0][2]
            and isinstance(user_id, int | None)
            and isinstance(name, str | None)
            and games.is_finite_number(score)
            and isinstance(kept, int)
            and isinstance(broken, int)
            for _, _, kind, user_id, name, score, kept, broken, *_ in rows
        )
    )


def filter_valid_results(rows: Iterable[Sequence[Any]]) -> list[Any]:
    """Return the `results` rows of the undamaged games. `rows` are ordered by game and then by seat."""
    valid_rows = []
    for game_id, group in groupby(rows, key=lambda row: row[0]):
        if are_valid_results(game_rows := list(group)):
            valid_rows += game_rows
        else:
            log.warning("a game with damaged results is left out of the standings", extra={"game": game_id})
    return valid_rows


async def read_results(database: Database, game_id: str) -> list[Any]:
    """Return the `results` rows of `game_id` in seat order, not validated."""
    return await database.fetch_rows("SELECT * FROM results WHERE game = ? ORDER BY seat", game_id)


async def read_appearances(database: Database, game_id: str) -> list[Any]:
    """Return the user ids in the `appearances` rows of `game_id`, not validated."""
    return [user_id for (user_id,) in await database.fetch_rows("SELECT user FROM appearances WHERE game = ?", game_id)]


async def find_games_of_user(database: Database, user_id: int) -> list[str]:
    """Return the id of each game that references `user_id`.

    Session states are searched too, since `appearances` may be damaged.
    """
    matches = await database.fetch_rows(
        "SELECT id FROM appearances JOIN games ON id = game WHERE user = ?1 UNION SELECT game"
        " FROM damage_reports WHERE instr(CAST(content AS BLOB), CAST(?1 AS BLOB))",
        user_id,
    )
    id_pattern = re.compile(rf"(?<![\w.]){user_id}(?![\w.])".encode())
    [(last_row_id,)] = await database.fetch_rows("SELECT coalesce(max(rowid), 0) FROM games")
    for start in range(0, last_row_id, SCAN_BATCH_SIZE):
        rows = await database.fetch_rows(
            "SELECT id, CAST(ledger AS BLOB) FROM games WHERE rowid > ? AND rowid <= ? AND instr(ledger, ?)",
            start,
            start + SCAN_BATCH_SIZE,
            str(user_id),
        )
        for game_id, session_state in rows:
            if (game_id,) not in matches and id_pattern.search(session_state):
                log.warning("a row of appearances is missing or damaged", extra={"game": game_id})
                matches.append((game_id,))
    return list(dict.fromkeys(game_id for (game_id,) in matches))


async def build_damage_erasure(database: Database, game_id: str, known_user_ids: Collection[int]) -> list[Statement]:
    """Return statements that erase the values of the playable `game_id` that cannot be searched by user id.

    `known_user_ids` are the users in its session state.
    """
    is_unknown = f"(user IS NULL OR user NOT IN ({', '.join('?' * len(known_user_ids))}))"
    statements: list[Statement] = [
        ("UPDATE damage_reports SET content = NULL WHERE game = ?", (game_id,)),
        (
            f"UPDATE results SET user = NULL, name = NULL WHERE game = ? AND {is_unknown}"
            # A negative user with no name is the pseudonym of an erased user.
            " AND NOT (typeof(user) = 'integer' AND user < 0 AND name IS NULL)",
            (game_id, *known_user_ids),
        ),
        (f"DELETE FROM appearances WHERE game = ? AND {is_unknown}", (game_id, *known_user_ids)),
        *(("REPLACE INTO appearances VALUES (?, ?)", (user_id, game_id)) for user_id in known_user_ids),
    ]
    for row_id, _, _, move, stored_lines in await games.read_journal_rows(database, game_id):
        if move is not None and not games.is_move_object(move):
            statements.append(("UPDATE journal SET move = ? WHERE id = ?", (games.ERASED_MOVE_JSON, row_id)))
        if games.decode_lines(stored_lines) is None:
            statements.append(("UPDATE journal SET said = '[]' WHERE id = ?", (row_id,)))
    return statements


def build_quarantine_erasure(game_id: str) -> list[Statement]:
    """Return statements that erase all of the quarantined `game_id` that cannot be searched by user id."""
    is_malformed = "typeof(user) != 'integer'"
    return [
        ("UPDATE games SET state = NULL WHERE id = ?", (game_id,)),
        ("UPDATE damage_reports SET content = NULL WHERE game = ?", (game_id,)),
        ("DELETE FROM journal WHERE game = ?", (game_id,)),
        (f"DELETE FROM appearances WHERE game = ? AND {is_malformed}", (game_id,)),
        (f"UPDATE results SET user = NULL, name = NULL WHERE game = ? AND {is_malformed}", (game_id,)),
    ]
