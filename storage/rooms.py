"""Queries about the party rooms of games that are not in memory."""

from storage.database import Database


async def list_idle_games(database: Database, guild_id: int | None = None) -> list[str]:
    """Return the ids of the finished, unloaded games whose rooms remain, in `guild_id` or in every guild."""
    rows = await database.fetch_rows(
        "SELECT id FROM games WHERE revisit IS NOT NULL AND NOT busy AND guild = coalesce(?, guild)", guild_id
    )
    return [game_id for (game_id,) in rows]
