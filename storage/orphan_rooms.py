"""The list of channels that look like party rooms and belong to no stored game."""

from collections.abc import Iterable
from typing import NamedTuple

from storage.database import Database, Statement


class OrphanRoom(NamedTuple):
    """Identify an orphan room. `found_at` is the Unix time of its detection."""

    channel_id: int
    guild_id: int
    found_at: float


async def list_orphan_rooms(database: Database) -> list[OrphanRoom]:
    return [OrphanRoom(*row) for row in await database.fetch_rows("SELECT channel, guild, found_at FROM orphan_rooms")]


async def replace_orphan_rooms(database: Database, rooms: Iterable[OrphanRoom]) -> None:
    insertions: list[Statement] = [("INSERT INTO orphan_rooms VALUES (?, ?, ?)", room) for room in rooms]
    await database.commit_statements([("DELETE FROM orphan_rooms", ()), *insertions])
