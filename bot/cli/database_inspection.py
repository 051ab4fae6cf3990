"""The database part of `backbench doctor`: every row is decoded as the bot would, and nothing is written."""

import asyncio
import importlib
import sqlite3
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from bot.cli.formatting import format_count
from bot.models.session_state import Stage
from bot.plugin.journal import MESSAGE_ADAPTER
from bot.plugin.presenter import AnyPresenter, Presenter
from bot.session.decoding import (
    DamagedGameError,
    check_game_state,
    check_playable,
    decode_delivery_rows,
    decode_game_state,
    decode_session_state,
    has_stale_columns,
    list_user_ids,
)
from bot.session.notices import ROOM_RETENTION_DAYS
from games.catalogue import GAMES
from games.core.game import HOST_MOVE_ADAPTER
from games.core.pace import DAY
from storage import damage, games, maintenance, orphan_rooms
from storage.database import Database, DatabaseUnusableError

Finding = tuple[bool, str]
"""Whether a check passed, and the line to print."""

DAMAGE_REPORT_DAYS = 7
"""How long damage that the bot has already handled still counts as a failure."""


async def inspect_database(path: Path) -> list[Finding]:
    """Return the findings about `path`. Raise `DatabaseUnusableError` if the file as a whole is unusable."""
    summary = maintenance.inspect_database_file(path)
    if not await asyncio.to_thread(path.exists):
        return [(True, summary)]
    try:
        database = await Database.open_read_only(path)
        try:
            findings = await _inspect_rows(database)
        finally:
            await database.close()
    except sqlite3.Error as error:
        raise DatabaseUnusableError(f"{path} cannot be read ({error}). See docs/recovery.md.") from error
    if all(is_ok for is_ok, _ in findings):
        return [(True, summary), *findings]
    return [(False, f"{path} has damaged rows. See docs/recovery.md."), *findings]


async def _inspect_rows(database: Database) -> list[Finding]:
    presenters = _load_presenters()
    malformed_game_ids = await damage.find_malformed_games(database)
    findings = [
        (False, f"game {_format_id(game_id)}: {damage.MALFORMED_COLUMN_REASON}") for game_id in malformed_game_ids
    ]
    for game_id in await games.list_game_ids(database):
        if stored_game := await games.load_game(database, game_id):
            problems = await _inspect_game(database, stored_game, presenters)
            findings += [(False, f"game {_format_id(game_id)}: {problem}") for problem in problems]
    for report in await damage.list_reports(database):
        outcome = "is quarantined" if report.is_fatal else "was repaired"
        is_old = games.is_finite_number(report.age_seconds) and report.age_seconds > DAMAGE_REPORT_DAYS * DAY
        if report.is_fatal or not is_old:
            findings.append((is_old, f"game {_format_id(report.game_id)} {outcome}: {report.reason}"))
    for table_name, row_count in (await damage.count_malformed_rows(database)).items():
        findings.append(
            (False, f"{table_name} has {format_count(row_count, 'malformed row')}, which the bot will delete")
        )
    for table_name, row_count in (await damage.count_orphan_rows(database)).items():
        findings.append(
            (False, f"{table_name} has {format_count(row_count, 'row')} of no game, which the bot will delete")
        )
    findings += [
        (
            True,
            f"channel {orphan.channel_id} in server {orphan.guild_id} is a room of no stored game. If the"
            f" bot can prove that it made the room, it deletes it {ROOM_RETENTION_DAYS} days after finding it",
        )
        for orphan in await orphan_rooms.list_orphan_rooms(database)
    ]
    return list(dict.fromkeys(findings))


async def _inspect_game(
    database: Database, stored_game: games.StoredGame, presenters: Mapping[str, AnyPresenter]
) -> list[str]:
    try:
        session_state = decode_session_state(stored_game, presenters)
        presenter = presenters[session_state.kind]
        if session_state.deal_count:
            check_game_state(game := decode_game_state(stored_game.game_state, presenter), session_state)
            if session_state.is_live:
                check_playable(game)
    except DamagedGameError as error:
        return [f"{error.reason.removesuffix('.')}. The bot will quarantine it"]
    problems = [
        row.reason for row in decode_delivery_rows(stored_game, session_state, presenter.side_labels).damaged_rows
    ]
    if has_stale_columns(stored_game, session_state):
        problems.append(damage.MALFORMED_COLUMN_REASON)
    if session_state.stage is Stage.OVER and not damage.are_valid_results(
        await damage.read_results(database, stored_game.id)
    ):
        problems.append("its results are damaged, so the standings leave it out")
    if stored_game.is_quarantined:
        return problems
    if not list_user_ids(session_state) <= set(await damage.read_appearances(database, stored_game.id)):
        problems.append("a row of appearances is damaged")
    for _, play_time, seat, move, stored_lines in await games.read_journal_rows(database, stored_game.id):
        if not (games.is_valid_move(play_time, seat, move) and _is_move_of_game(seat, move, presenter)):
            problems.append("a move in its journal is damaged, so it has no verifiable record")
        elif not (games.is_finite_number(play_time) and _are_valid_lines(stored_lines)):
            problems.append("a line of its journal is damaged, and is left out of the timeline")
    return problems


def _is_move_of_game(seat: int | None, move: str | None, presenter: AnyPresenter) -> bool:
    try:
        if move is not None:
            (HOST_MOVE_ADAPTER if seat is None else presenter.rules.move_adapter).validate_json(move)
    except ValidationError:
        return False
    return True


def _are_valid_lines(stored_lines: Any) -> bool:
    if (lines := games.decode_lines(stored_lines)) is None:
        return False
    try:
        for line in lines:
            if not isinstance(line, str):
                MESSAGE_ADAPTER.validate_python(line)
    except ValidationError:
        return False
    return True


def _format_id(game_id: object) -> str:
    """Format `game_id` for the terminal. A damaged id may be of any type, length or content."""
    return game_id if isinstance(game_id, str) and game_id.isalnum() and len(game_id) <= 20 else ascii(game_id)[:20]


def _load_presenters() -> dict[str, AnyPresenter]:
    """Import each game's presenter by name, as the bot does its extension, without making a client."""
    return {
        kind: attribute()
        for kind, rules in GAMES.items()
        for attribute in vars(importlib.import_module(f"cogs.{kind}.presenter")).values()
        if isinstance(attribute, type)
        and issubclass(attribute, Presenter)
        and getattr(attribute, "rules", None) is rules
    }
