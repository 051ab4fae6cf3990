import asyncio
import sqlite3
import stat
import threading
from contextlib import closing, contextmanager
from pathlib import Path

import pytest

from storage import database as database_module
from storage import games, maintenance, users
from storage.database import Database, DatabaseUnusableError

DATABASE_PATH = Path("data/backbench.db")


def build_update(key=None, state="state", move='{"kind":"ready"}'):
    return games.GameUpdate(
        "g", 1, 2, "session state", state, None, key, [games.JournalEntry(0, 1, move, [])], {}, [], []
    )


@pytest.fixture
async def database():
    database = await Database.open(DATABASE_PATH)
    yield database
    await database.close()


async def test_open_creates_private_migrated_file_with_full_sync(database):
    assert stat.S_IMODE(DATABASE_PATH.stat().st_mode) == 0o600
    assert await database.fetch_rows("PRAGMA synchronous") == [(2,)]
    assert await database.fetch_rows("PRAGMA user_version") == [(len(database_module.MIGRATIONS),)]


async def test_duplicate_idempotency_key_rolls_back_update(database):
    await games.commit_update(database, build_update("1", "first"))
    with pytest.raises(games.DuplicateJournalKeyError):
        await games.commit_update(database, build_update("1", "second"))
    assert (await games.load_game(database, "g")).game_state == "first"
    assert len(await games.load_journal(database, "g")) == 1


async def test_failed_write_does_not_affect_its_batch(database):
    keys = ["1", "2", "1", "3", "2"]
    outcomes = await asyncio.gather(
        *(games.commit_update(database, build_update(key, f"state {number}")) for number, key in enumerate(keys)),
        return_exceptions=True,
    )
    assert [isinstance(outcome, games.DuplicateJournalKeyError) for outcome in outcomes] == [
        False,
        False,
        True,
        False,
        True,
    ]
    assert await database.fetch_rows("SELECT key FROM journal") == [("1",), ("2",), ("3",)]
    assert (await games.load_game(database, "g")).game_state == "state 3"


@contextmanager
def block_database_thread(database):
    released = threading.Event()
    database._executor.submit(released.wait)
    try:
        yield
    finally:
        released.set()


async def test_concurrent_writes_share_one_commit(database):
    executed_sql = []
    await database._run_in_thread(lambda: database._connection.set_trace_callback(executed_sql.append))
    with block_database_thread(database):
        writes = asyncio.gather(*(games.commit_update(database, build_update(str(key))) for key in range(5)))
        await asyncio.sleep(0)
    await writes
    assert executed_sql.count("COMMIT") == 1
    assert len(await games.load_journal(database, "g")) == 5


async def test_cancelled_write_commits_before_the_next_read(database):
    with block_database_thread(database):
        write = asyncio.create_task(database.set_metadata(key="value"))
        await asyncio.sleep(0)
        write.cancel()
        await asyncio.wait([write])
    assert write.cancelled()
    assert await database.get_metadata("key") == "value"


async def test_close_completes_queued_writes_and_rejects_later_calls(database):
    with block_database_thread(database):
        calls = asyncio.gather(database.set_metadata(key="queued"), database.close(), database.close())
        await asyncio.sleep(0)
        with pytest.raises(ValueError, match="closed"):
            await database.set_metadata(key="late")
    await calls
    with pytest.raises(ValueError, match="closed"):
        await database.get_metadata("key")
    with closing(sqlite3.connect(DATABASE_PATH)) as connection:
        assert connection.execute("SELECT value FROM meta").fetchall() == [("queued",)]


async def test_full_disk_stores_only_successful_writes(database):
    await database.fetch_rows("PRAGMA max_page_count = 60")
    outcomes = await asyncio.gather(
        *(games.commit_update(database, build_update(str(key), move="x" * 10_000)) for key in range(40)),
        return_exceptions=True,
    )
    assert any(isinstance(outcome, sqlite3.OperationalError) for outcome in outcomes)
    stored_keys = [int(key) for (key,) in await database.fetch_rows("SELECT key FROM journal ORDER BY id")]
    assert stored_keys == [key for key, outcome in enumerate(outcomes) if outcome is None]


async def test_busy_games_query_uses_index(database):
    [(*_, plan)] = await database.fetch_rows("EXPLAIN QUERY PLAN SELECT id, ledger, state FROM games WHERE busy")
    assert "games_busy" in plan


async def test_new_migration_runs_once_and_rolls_back_on_failure(database, monkeypatch):
    await games.commit_update(database, build_update())
    await database.close()
    released_migrations, new_migration = database_module.MIGRATIONS, Path("later.sql")
    monkeypatch.setattr(database_module, "MIGRATIONS", [*released_migrations, new_migration])
    new_migration.write_text("ALTER TABLE games ADD note; SELECT nonsense")
    with pytest.raises(sqlite3.OperationalError):
        await Database.open(DATABASE_PATH)
    new_migration.write_text("ALTER TABLE games ADD note")
    for _ in range(2):
        reopened = await Database.open(DATABASE_PATH)
        assert await reopened.fetch_rows("SELECT state, note FROM games") == [("state", None)]
        await reopened.close()
    monkeypatch.setattr(database_module, "MIGRATIONS", released_migrations)
    with pytest.raises(DatabaseUnusableError, match="later release"):
        await Database.open(DATABASE_PATH)


async def test_open_rejects_foreign_file_without_modifying_it():
    Path("notes.db").write_text("These are notes, and not a database at all.")
    with closing(sqlite3.connect("other.db")) as connection:
        connection.execute("CREATE TABLE games (id)")
    for name, expected_message in [
        ("notes.db", "cannot be read as a database"),
        ("other.db", "another program's"),
        (".", "is a directory"),
    ]:
        expected_content = Path(name).is_file() and Path(name).read_bytes()
        with pytest.raises(DatabaseUnusableError, match=expected_message):
            await Database.open(Path(name))
        assert (Path(name).is_file() and Path(name).read_bytes()) == expected_content


async def test_corrupt_file_fails_inspection_and_backup(database):
    await games.commit_update(database, build_update(state="x" * 50_000))
    await database.close()
    content = DATABASE_PATH.read_bytes()
    DATABASE_PATH.write_bytes(content[:-20_000] + b"\xff" * 20_000)
    with pytest.raises(DatabaseUnusableError, match="damaged"):
        maintenance.inspect_database_file(DATABASE_PATH)
    with pytest.raises(DatabaseUnusableError):
        maintenance.back_up_database(DATABASE_PATH, Path("copy.db"))
    assert not Path("copy.db").exists()


async def test_settings_of_a_departed_guild_without_games_are_purged(database):
    for guild_id in (1, 2):
        await users.write_server_settings(database, guild_id, "{}")
    await users.update_guild_departures(database, {2}, now=100)
    assert await users.purge_departed_guilds(database, left_before=100) == [1]
    assert [await users.read_server_settings(database, guild_id) for guild_id in (1, 2)] == [None, "{}"]
