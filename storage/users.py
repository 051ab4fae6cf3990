"""Data about users and guilds that spans games, and its erasure."""

import secrets
from collections.abc import Collection
from typing import NamedTuple

from storage.damage import filter_valid_results
from storage.database import Database, Statement
from storage.destination import Destination, build_dm_destination


class SeatResult(NamedTuple):
    """Hold the result of one seat in one game. The fields are in the column order of `results`."""

    game_id: str
    seat: int
    kind: str
    user_id: int | None
    name: str | None
    score: float
    kept_count: int
    broken_count: int

    @property
    def insert_statement(self) -> Statement:
        return "INSERT INTO results VALUES (?, ?, ?, ?, ?, ?, ?, ?)", self


async def list_seat_results(database: Database, guild_id: int, max_games: int) -> list[SeatResult]:
    """Return the results of the latest `max_games` scored games in `guild_id`, oldest first."""
    rows = await database.fetch_rows(
        "SELECT results.* FROM (SELECT id, ended FROM games WHERE guild = ?"
        " AND EXISTS (SELECT 1 FROM results WHERE game = id) ORDER BY ended DESC LIMIT ?)"
        " JOIN results ON game = id ORDER BY ended, game, seat",
        guild_id,
        max_games,
    )
    return [SeatResult(*row) for row in filter_valid_results(rows)]


async def has_dms_enabled(database: Database, user_id: int) -> bool:
    return not await database.fetch_rows("SELECT 1 FROM no_dms WHERE user = ?", user_id)


async def set_dms_enabled(database: Database, user_id: int, *, is_enabled: bool) -> None:
    sql = "DELETE FROM no_dms WHERE user = ?" if is_enabled else "REPLACE INTO no_dms VALUES (?)"
    await database.commit_statements([(sql, (user_id,))])


async def read_preferences(database: Database, user_id: int) -> str | bytes | None:
    """Return the stored JSON of the settings of `user_id`, or None if there is none."""
    rows = await database.fetch_rows("SELECT settings FROM preferences WHERE user = ?", user_id)
    return rows[0][0] if rows else None


async def write_preferences(database: Database, user_id: int, settings_json: str) -> None:
    await database.commit_statements([("REPLACE INTO preferences VALUES (?, ?)", (user_id, settings_json))])


async def delete_preferences(database: Database, user_id: int) -> None:
    """Delete every setting of `user_id`, including the one for DMs."""
    await database.commit_statements(
        (f"DELETE FROM {table} WHERE user = ?", (user_id,)) for table in ("preferences", "no_dms")
    )


async def read_server_settings(database: Database, guild_id: int) -> str | bytes | None:
    """Return the stored JSON of the settings of `guild_id`, or None if there is none."""
    rows = await database.fetch_rows("SELECT settings FROM server_settings WHERE guild = ?", guild_id)
    return rows[0][0] if rows else None


async def write_server_settings(database: Database, guild_id: int, settings_json: str) -> None:
    await database.commit_statements([("REPLACE INTO server_settings VALUES (?, ?)", (guild_id, settings_json))])


def build_outbox_update(game_id: str, number: int, outbox_message: str | None) -> Statement:
    """Return a statement that sets outbox row `number` to `outbox_message`, or deletes it if that is None."""
    if outbox_message is None:
        return "DELETE FROM outbox WHERE game = ? AND number = ?", (game_id, number)
    return "UPDATE outbox SET letter = ? WHERE game = ? AND number = ?", (outbox_message, game_id, number)


def build_journal_update(row_id: int, move: str | None, stored_lines: str) -> Statement:
    return "UPDATE journal SET move = ?, said = ? WHERE id = ?", (move, stored_lines, row_id)


def build_delivery_state_update(game_id: str, destination: Destination, delivery_state: str) -> Statement:
    return "UPDATE places SET place = ? WHERE game = ? AND name = ?", (delivery_state, game_id, destination)


def build_user_erasure(game_id: str, user_id: int) -> list[Statement]:
    """Return statements that erase the DM state, idempotency keys and appearance of `user_id` in `game_id`."""
    return [
        ("DELETE FROM places WHERE game = ? AND name = ?", (game_id, build_dm_destination(user_id))),
        ("UPDATE journal SET key = NULL WHERE game = ? AND instr(key, ?)", (game_id, f"/{user_id}/")),
        ("DELETE FROM appearances WHERE user = ? AND game = ?", (user_id, game_id)),
    ]


def generate_pseudonym() -> int:
    """Return a random number that is negative, and so is no user's id."""
    return -1 - secrets.randbelow(2**62)


async def anonymize_results(database: Database, user_id: int, pseudonym: int) -> None:
    """Replace `user_id` in every result with `pseudonym`, and delete the name.

    Ratings depend on each opponent's history, so unlinking these results would change other users' ratings.
    """
    await database.commit_statements(
        [("UPDATE results SET user = ?, name = NULL WHERE user = ?", (pseudonym, user_id))]
    )


async def update_guild_departures(database: Database, current_guild_ids: Collection[int], now: float) -> None:
    """Record a departure at `now` for each guild with games or settings that is not in `current_guild_ids`.

    Delete the departure of each guild that is in it.
    """
    stored_rows = await database.fetch_rows("SELECT guild FROM games UNION SELECT guild FROM server_settings")
    stored_ids = {guild_id for (guild_id,) in stored_rows}
    departed_ids = {guild_id for (guild_id,) in await database.fetch_rows("SELECT guild FROM departures")}
    await database.commit_statements(
        [
            *(
                ("INSERT INTO departures VALUES (?, ?)", (guild_id, now))
                for guild_id in stored_ids - departed_ids - set(current_guild_ids)
            ),
            *(
                ("DELETE FROM departures WHERE guild = ?", (guild_id,))
                for guild_id in departed_ids.intersection(current_guild_ids)
            ),
        ]
    )


async def purge_departed_guilds(database: Database, left_before: float) -> list[int]:
    """Delete the data of each guild that removed the bot by `left_before`, and return the guild ids."""
    guild_ids = [
        guild_id for (guild_id,) in await database.fetch_rows("SELECT guild FROM departures WHERE at <= ?", left_before)
    ]
    for guild_id in guild_ids:
        await database.commit_statements(
            (f"DELETE FROM {table} WHERE guild = ?", (guild_id,))
            for table in ("games", "server_settings", "departures")
        )
    return guild_ids
