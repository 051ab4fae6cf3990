"""Damage, copy and restore the database of a bot that runs on the simulator."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

from bot.cli.database_inspection import inspect_database
from bot.demo.determinism import use_simulated_time
from bot.demo.simulator import SimulatedGuild, SimulatedUser, create_simulated_bot
from storage import maintenance
from storage.database import connect_sqlite
from tests.support.game_driver import restart_bot


def get_database_path(simulator):
    return simulator.bot.settings.database


def execute_sql(path, sql, *parameters):
    """Run `sql` on the database at `path` with foreign keys off, so that it can create inconsistent rows."""
    with closing(connect_sqlite(path)) as connection:
        connection.execute("PRAGMA foreign_keys = OFF")
        return connection.execute(sql, parameters).fetchall()


def copy_with_backup_api(source_path, target_path):
    with closing(sqlite3.connect(source_path)) as source, closing(sqlite3.connect(target_path)) as target:
        source.backup(target)


def copy_files(source_path, target_path):
    for suffix in ("", "-wal"):
        shutil.copy(f"{source_path}{suffix}", f"{target_path}{suffix}")


BACKUP_METHODS = {"command": maintenance.back_up_database, "backup API": copy_with_backup_api, "file copy": copy_files}


def create_backup(simulator, method="backup API"):
    path = get_database_path(simulator)
    copy_path = path.with_name(f"copy-{len(list(path.parent.glob('copy-*.db')))}.db")
    BACKUP_METHODS[method](path, copy_path)
    return copy_path


async def restart_on_database(simulator, database_path):
    await simulator.env.restart_bot(use_simulated_time(create_simulated_bot(database_path, "restored"), simulator.env))
    await simulator.advance_time(1)


async def restart_with_damage(simulator, sql, *parameters):
    """Apply `sql` to a copy of the database and restart on it. Return `doctor`'s failures before the restart."""
    copy_path = create_backup(simulator)
    execute_sql(copy_path, sql, *parameters)
    failures = await list_doctor_failures(copy_path)
    await restart_on_database(simulator, copy_path)
    return failures


async def restart_and_wait(simulator, **options):
    await restart_bot(simulator, **options)
    await simulator.advance_time(1)


async def list_doctor_failures(path):
    return "\n".join(line for is_ok, line in await inspect_database(path) if not is_ok)


def add_channel(simulator, *names):
    """Return another channel of the same server, with a new member for each of `names`."""
    other = SimulatedGuild(simulator.env, simulator.guild, "other")
    return other, [other.add_user(name) for name in names]


def move_user(user, simulator):
    return SimulatedUser(simulator, user.member, user.name)


async def erase_user(user):
    return await (await user.run_command("privacy")).click_labels("Forget me", "Forget me")


def read_database_bytes(path):
    return b"".join(file.read_bytes() for file in Path(path).parent.glob(f"{path.name}*"))


def list_logged_games(caplog):
    return {record.game for record in caplog.records if record.levelname != "INFO" and hasattr(record, "game")}
