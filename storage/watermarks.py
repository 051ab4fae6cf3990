"""The last message id that the database has recorded for each game, used to detect a restore."""

from collections.abc import Collection
from typing import NamedTuple

from storage.database import Database, Statement
from storage.destination import HOUSE

MARK_AS_BACKUP_SQL = "REPLACE INTO meta VALUES ('is_backup', '1')"


class Watermark(NamedTuple):
    """Hold the last recorded `message_id` of a game, and whether the game was restored from a backup."""

    message_id: int = 0
    is_restored: bool = False


async def load_watermarks(database: Database) -> dict[str, Watermark]:
    """Return the watermarks of the live games. In a restored backup, first flag each of those games."""
    if await database.get_metadata("is_backup"):
        flag_games_sql = (
            "INSERT INTO watermarks SELECT id, 0, 1 FROM games WHERE busy AND ended IS NULL"
            " ON CONFLICT (game) DO UPDATE SET is_restored = 1"
        )
        await database.commit_statements([(flag_games_sql, ()), ("DELETE FROM meta WHERE name = 'is_backup'", ())])
    rows = await database.fetch_rows(
        "SELECT id, message_id, is_restored FROM games JOIN watermarks ON game = id WHERE busy"
    )
    return {game_id: Watermark(message_id, bool(is_restored)) for game_id, message_id, is_restored in rows}


def build_watermark_update(game_id: str, message_id: int) -> Statement:
    """Return a statement that stores `message_id` and clears `is_restored`, if `game_id` is stored."""
    return "REPLACE INTO watermarks SELECT id, ?, 0 FROM games WHERE id = ?", (message_id, game_id)


async def find_last_message_id(
    database: Database, guild_id: int, channel_id: int, excluded_game_ids: Collection[str]
) -> int:
    """Return the id of the newest message in `channel_id` from a game not in `excluded_game_ids`, or 0."""
    rows = await database.fetch_rows(
        "SELECT id, json_extract(CAST(place AS TEXT), '$.last_message') FROM games JOIN places ON game = id"
        " WHERE guild = ? AND channel = ? AND name = ? AND json_valid(CAST(place AS TEXT))",
        guild_id,
        channel_id,
        HOUSE,
    )
    return max(
        (
            message_id
            for game_id, message_id in rows
            if game_id not in excluded_game_ids and isinstance(message_id, int)
        ),
        default=0,
    )
