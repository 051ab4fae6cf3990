"""The SQLite database: connections, migrations and transactions."""

import asyncio
import sqlite3
from collections import deque
from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, closing
from contextvars import ContextVar
from dataclasses import dataclass
from functools import partial
from importlib import resources
from pathlib import Path
from typing import Any, Self, TypeVar

from storage.migrations import seat_tenures

T = TypeVar("T")
Statement = tuple[str, Sequence[Any]]
CompletionWaiter = Callable[[Future[Any]], Awaitable[None]]

APPLICATION_ID = 0x42424E43
MIGRATIONS = sorted(
    (file for file in (resources.files("storage") / "migrations").iterdir() if file.name.endswith(".sql")),
    key=lambda file: file.name,
)
DATA_MIGRATIONS: dict[int, Callable[[sqlite3.Connection], None]] = {2: seat_tenures.upgrade_games}
"""By format number. Each runs after that migration's SQL, in the same transaction."""
BUSY_TIMEOUT_SECONDS = 1
IDENTITY_QUERY = (
    "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_master)"
    " FROM pragma_application_id, pragma_user_version"
)


class DatabaseUnusableError(Exception):
    """Report that a file cannot be used as this release's database. The message gives the cause and the fix."""


def decode_text(raw: bytes) -> str | bytes:
    """Return `raw` as text, or unchanged if it is not valid UTF-8.

    The default decoder fails the whole query, with an error message that quotes the value.
    """
    try:
        return raw.decode()
    except UnicodeDecodeError:
        return raw


def connect_sqlite(path: Path) -> sqlite3.Connection:
    """Open an autocommit connection to `path`, with the settings that every connection needs."""
    connection = sqlite3.connect(path, isolation_level=None, timeout=BUSY_TIMEOUT_SECONDS)
    connection.text_factory = decode_text
    try:
        for pragma in ("synchronous = FULL", "foreign_keys = ON", "secure_delete = ON"):
            connection.execute(f"PRAGMA {pragma}").fetchall()
    except BaseException:
        connection.close()
        raise
    return connection


def open_checked_connection(path: Path) -> sqlite3.Connection:
    """Connect to `path`. Raise `DatabaseUnusableError` unless it is empty or this release can read it."""
    with ExitStack() as cleanup:
        try:
            connection = cleanup.enter_context(closing(connect_sqlite(path)))
            check_identity(path, *connection.execute(IDENTITY_QUERY).fetchone())
        except sqlite3.Error as error:
            raise DatabaseUnusableError(f"{path} cannot be read as a database ({error}).") from error
        cleanup.pop_all()
    return connection


def migrate_database(path: Path) -> None:
    """Enable WAL mode on the database at `path`, and apply its pending migrations."""
    with closing(open_checked_connection(path)) as connection:
        connection.execute("PRAGMA journal_mode = WAL").fetchall()
        apply_migrations(connection)


def apply_migrations(connection: sqlite3.Connection) -> None:
    """Apply each pending migration: its SQL, data step and version number in one transaction."""
    [(version,)] = connection.execute("PRAGMA user_version")
    for number, migration in enumerate(MIGRATIONS[version:], version + 1):
        with connection:
            # executescript commits any open transaction first, so BEGIN must be part of the script.
            connection.executescript(f"BEGIN IMMEDIATE; {migration.read_text(encoding='utf-8')}")
            if data_step := DATA_MIGRATIONS.get(number):
                data_step(connection)
            connection.execute(f"PRAGMA application_id = {APPLICATION_ID}")
            connection.execute(f"PRAGMA user_version = {number}")


def _migrate_and_connect(path: Path) -> sqlite3.Connection:
    migrate_database(path)
    return connect_sqlite(path)


def _connect_read_only(path: Path) -> sqlite3.Connection:
    """Connect to `path`, or if it has an earlier format to a migrated copy in memory."""
    connection = open_checked_connection(path)
    if connection.execute("PRAGMA user_version").fetchone()[0] < len(MIGRATIONS):
        with closing(connection) as source:
            source.backup(connection := connect_sqlite(Path(":memory:")))
        apply_migrations(connection)
    connection.execute("PRAGMA query_only = ON")
    return connection


async def _wait_for_completion(future: Future[Any]) -> None:
    """Wait until `future` is done. Unlike with `asyncio.wrap_future`, cancellation leaves its call queued."""
    loop, completed = asyncio.get_running_loop(), asyncio.Event()
    future.add_done_callback(lambda _: loop.call_soon_threadsafe(completed.set))
    await completed.wait()


completion_waiter: ContextVar[CompletionWaiter] = ContextVar("completion_waiter", default=_wait_for_completion)
"""How a `Database` opened in this context waits for its thread. A simulation sets a deterministic waiter."""


@dataclass
class _PendingWrite:
    statements: list[Statement]
    error: Exception | None = None


def _commit_writes(connection: sqlite3.Connection, pending_writes: deque[_PendingWrite]) -> None:
    """Drain `pending_writes` into one transaction, with one disk sync. Set `error` on each write that fails."""
    batch = [pending_writes.popleft() for _ in range(len(pending_writes))]
    try:
        if batch:
            with connection:
                connection.execute("BEGIN IMMEDIATE")
                for write in batch:
                    _apply_write(connection, write)
    except Exception as error:
        for write in batch:
            write.error = error


def _apply_write(connection: sqlite3.Connection, write: _PendingWrite) -> None:
    """Apply `write` in a savepoint. An OperationalError, such as a full disk, propagates to fail the whole batch."""
    connection.execute("SAVEPOINT write")
    try:
        for statement in write.statements:
            connection.execute(*statement)
    except sqlite3.OperationalError:
        raise
    except Exception as error:
        write.error = error
        connection.execute("ROLLBACK TO write")
    connection.execute("RELEASE write")


class Database:
    """Run one SQLite connection on a dedicated thread. Create it with `open` or `open_read_only`.

    Calls run in submission order, even if the caller is cancelled. A transaction is a single call, so no read
    runs inside one.
    """

    _connection: sqlite3.Connection

    def __init__(self) -> None:
        self._executor = ThreadPoolExecutor(max_workers=1, thread_name_prefix="database")
        self._wait_for_completion = completion_waiter.get()
        self._pending_writes: deque[_PendingWrite] = deque()
        self._commit_future: Future[None] | None = None
        self._close_future: Future[None] | None = None
        self.is_wal_truncation_pending = False

    @classmethod
    async def open(cls, path: Path) -> Self:
        """Open `path`, creating the file if it is missing and applying any pending migrations."""
        ensure_private_file(path)
        return await cls._connect(partial(_migrate_and_connect, path))

    @classmethod
    async def open_read_only(cls, path: Path) -> Self:
        """Open `path` in the current format without changing the file. Safe while the bot runs."""
        return await cls._connect(partial(_connect_read_only, path))

    @classmethod
    async def _connect(cls, connection_factory: Callable[[], sqlite3.Connection]) -> Self:
        database = cls()
        try:
            database._connection = await database._run_in_thread(connection_factory)
        except BaseException:
            database._executor.shutdown(wait=False)
            raise
        return database

    async def close(self) -> None:
        """Close the connection after the calls already submitted. Idempotent."""
        if self._close_future is None:
            self._close_future = self._executor.submit(self._connection.close)
            self._executor.shutdown(wait=False)
        await self._wait_for_result(self._close_future)

    async def fetch_rows(self, sql: str, *parameters: Any) -> list[Any]:
        """Execute `sql` with `parameters` and return all its rows."""
        return await self._run_in_thread(lambda: self._connection.execute(sql, parameters).fetchall())

    async def commit_statements(self, statements: Iterable[Statement]) -> None:
        """Commit `statements` atomically and durably. Concurrent writes share one disk sync."""
        self._check_open()
        self._pending_writes.append(write := _PendingWrite(list(statements)))
        # A commit that has not started will include `write`. The append must precede this check.
        if self._commit_future is None or self._commit_future.running() or self._commit_future.done():
            self._commit_future = self._executor.submit(_commit_writes, self._connection, self._pending_writes)
        await self._wait_for_result(self._commit_future)
        if write.error:
            raise write.error

    async def _run_in_thread(self, function: Callable[[], T]) -> T:
        self._check_open()
        return await self._wait_for_result(self._executor.submit(function))

    async def _wait_for_result(self, future: Future[T]) -> T:
        await self._wait_for_completion(future)
        return future.result()

    def _check_open(self) -> None:
        if self._close_future is not None:
            raise ValueError("The database connection is closed.")

    async def get_metadata(self, name: str) -> str | None:
        rows = await self.fetch_rows("SELECT value FROM meta WHERE name = ?", name)
        return rows[0][0] if rows else None

    async def set_metadata(self, **values: object) -> None:
        await self.commit_statements(build_metadata_updates(values))

    async def truncate_wal(self) -> bool:
        """Checkpoint and empty the -wal file, so that erased data is in neither file.

        Return False if another connection, such as a backup, prevents it. `is_wal_truncation_pending`
        then stays set, and the heartbeat retries.
        """
        self.is_wal_truncation_pending = True
        # TRUNCATE blocks every write while it waits for a reader. PASSIVE detects most readers at once.
        for mode in ("PASSIVE", "TRUNCATE"):
            try:
                [(is_busy, frame_count, copied_count)] = await self.fetch_rows(f"PRAGMA wal_checkpoint({mode})")
            except sqlite3.OperationalError:
                return False
            if is_busy or copied_count < frame_count:
                return False
        self.is_wal_truncation_pending = False
        return True


def build_metadata_updates(values: Mapping[str, object]) -> list[Statement]:
    return [("REPLACE INTO meta VALUES (?, ?)", (name, str(value))) for name, value in values.items()]


def check_identity(path: Path, application_id: int, version: int, schema_object_count: int) -> None:
    """Raise `DatabaseUnusableError` if `path` belongs to another application or has a later `version`."""
    if schema_object_count and application_id != APPLICATION_ID:
        raise DatabaseUnusableError(f"{path} is another program's database. Set BACKBENCH_DATABASE to a new file.")
    if version > len(MIGRATIONS):
        raise DatabaseUnusableError(f"{path} was written by a later release of Backbench. Upgrade to open it.")


def ensure_private_file(path: Path) -> None:
    """Create `path` if it is missing, and set its mode to 0600, since it stores hands and seeds.

    SQLite gives the -wal and -shm files the same mode.
    """
    if path.is_dir():
        raise DatabaseUnusableError(f"{path} is a directory. Specify a file in it, such as {path / 'backbench.db'}.")
    path.parent.mkdir(parents=True, exist_ok=True)
    if not path.exists():
        path.touch(mode=0o600)
    path.chmod(0o600)
