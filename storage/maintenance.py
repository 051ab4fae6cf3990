"""Inspection and backup of the database from another process. Both are safe while the bot runs."""

import os
import sqlite3
from contextlib import closing
from pathlib import Path

from storage.database import MIGRATIONS, DatabaseUnusableError, ensure_private_file, open_checked_connection
from storage.watermarks import MARK_AS_BACKUP_SQL


def inspect_database_file(path: Path) -> str:
    """Return a one-line summary of the database at `path`, or raise `DatabaseUnusableError`."""
    if not path.exists():
        nearest_directory = next(directory for directory in path.resolve().parents if directory.exists())
        if not os.access(nearest_directory, os.W_OK):
            raise DatabaseUnusableError(f"{path} cannot be created, since {nearest_directory} is not writable.")
        return f"{path} will be created at the first start"
    with closing(open_checked_connection(path)) as connection:
        [(version,)] = connection.execute("PRAGMA user_version")
        _check_integrity(connection, path)
        [(game_count, busy_count)] = (
            connection.execute("SELECT count(*), total(busy) FROM games") if version else [(0, 0)]
        )
    noun = "game" if game_count == 1 else "games"
    return f"{path} is sound, format {version} of {len(MIGRATIONS)}, {game_count} {noun}, {busy_count:.0f} active"


def back_up_database(path: Path, backup_path: Path) -> None:
    """Copy the database at `path` to the new file `backup_path`. Delete the copy if it fails verification."""
    if not path.exists():
        raise DatabaseUnusableError(
            f"There is no database at {path}. Run this where the bot runs, or set BACKBENCH_DATABASE."
        )
    if backup_path.exists():
        raise DatabaseUnusableError(f"{backup_path} already exists, and a backup never overwrites. Specify a new file.")
    with closing(open_checked_connection(path)) as source:
        ensure_private_file(backup_path)
        try:
            with closing(sqlite3.connect(backup_path)) as target:
                source.backup(target)
                if target.execute("PRAGMA user_version").fetchone()[0]:
                    with target:
                        target.execute(MARK_AS_BACKUP_SQL)
                # Leave WAL mode, so that the backup is a single file.
                target.execute("PRAGMA journal_mode = DELETE").fetchall()
                _check_integrity(target, backup_path)
        except BaseException as error:
            backup_path.unlink()
            if isinstance(error, sqlite3.Error):
                raise DatabaseUnusableError(f"The backup failed ({error}), and {backup_path} was not kept.") from error
            raise


def _check_integrity(connection: sqlite3.Connection, path: Path) -> None:
    try:
        check_result = connection.execute("PRAGMA quick_check").fetchone()[0]
    except sqlite3.DatabaseError as error:
        check_result = str(error)
    if check_result != "ok":
        raise DatabaseUnusableError(f"{path} is damaged ({check_result}). Restore a backup.")
