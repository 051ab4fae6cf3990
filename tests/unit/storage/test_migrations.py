"""Migration from format 1, and erasure from the write-ahead log."""

import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from storage import database as database_module
from storage.database import Database, connect_sqlite

ROOT = Path(__file__).parents[3]
DATABASE_PATH = Path("backbench.db")
KILLED_MIGRATION_SCRIPT = """
import os, pathlib, sys
sys.path.insert(0, sys.argv[1])
from storage import database

def kill_process(connection):
    connection.execute("PRAGMA cache_size = 1")
    connection.execute("UPDATE games SET ledger = hex(randomblob(100000))")
    os._exit(9)

database.DATA_MIGRATIONS[2] = kill_process
database.migrate_database(pathlib.Path(sys.argv[2]))
"""


@pytest.fixture(autouse=True)
def _copy_format_1_database(tmp_path):
    shutil.copy(ROOT / "tests/fixtures/format-1/games.sqlite", tmp_path / DATABASE_PATH)


def dump_database():
    with closing(connect_sqlite(DATABASE_PATH)) as connection:
        return connection.execute("PRAGMA user_version").fetchone()[0], list(connection.iterdump())


async def test_data_step_runs_once_after_the_sql_inside_its_transaction(monkeypatch):
    calls = []

    def record_call(connection):
        calls.append((connection.in_transaction, connection.execute("SELECT * FROM watermarks").fetchall()))

    monkeypatch.setitem(database_module.DATA_MIGRATIONS, 2, record_call)
    for _ in range(2):
        await (await Database.open(DATABASE_PATH)).close()
    assert calls == [(True, [])]
    assert dump_database()[0] == len(database_module.MIGRATIONS)


async def test_failed_data_step_leaves_format_1_intact(monkeypatch):
    def raise_error(connection):
        connection.execute("DELETE FROM journal")
        raise RuntimeError

    expected = dump_database()
    monkeypatch.setitem(database_module.DATA_MIGRATIONS, 2, raise_error)
    with pytest.raises(RuntimeError):
        await Database.open(DATABASE_PATH)
    assert dump_database() == expected


def test_killed_migration_leaves_format_1_intact():
    expected = dump_database()
    assert subprocess.run([sys.executable, "-c", KILLED_MIGRATION_SCRIPT, ROOT, DATABASE_PATH]).returncode == 9
    assert dump_database() == expected


@pytest.mark.parametrize(
    "column", ["games.ledger", "games.state", "journal.said", "journal.move", "journal.at", "places.place"]
)
@pytest.mark.parametrize("value", ["substr({}, 1, 9)", "CAST(x'7bff' AS TEXT)", "x'00'", "7", "'[]'", "'{{}}'"])
async def test_damaged_rows_do_not_fail_the_migration(column, value):
    table, name = column.split(".")
    with closing(connect_sqlite(DATABASE_PATH)) as connection:
        connection.execute(f"UPDATE {table} SET {name} = {value.format(name)}")
    database = await Database.open(DATABASE_PATH)
    assert await database.fetch_rows("PRAGMA user_version") == [(len(database_module.MIGRATIONS),)]
    await database.close()


async def test_truncate_wal_fails_under_a_reader_and_then_removes_erased_data():
    database = await Database.open(DATABASE_PATH)
    await database.set_metadata(name="Erased Name")
    with closing(sqlite3.connect(DATABASE_PATH, isolation_level=None)) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM meta").fetchall()
        await database.commit_statements([("DELETE FROM meta WHERE name = 'name'", ())])
        assert (await database.truncate_wal(), database.is_wal_truncation_pending) == (False, True)
    assert (await database.truncate_wal(), database.is_wal_truncation_pending) == (True, False)
    assert [path.name for path in Path().glob(f"{DATABASE_PATH}*") if b"Erased Name" in path.read_bytes()] == []
    await database.close()
