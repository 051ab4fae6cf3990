"""CLI and log output about a damaged database, which must never include stored data."""

import logging
import shutil
from pathlib import Path
from unittest.mock import patch

import pytest
from pydantic import TypeAdapter

from bot.cli.entry_point import main
from bot.runtime import logs
from storage.database import migrate_database
from tests.support.game_driver import contains_seed
from tests.support.recovery import execute_sql

FIXTURES_DIRECTORY = Path(__file__).parents[2] / "fixtures"
DATABASE_PATH = Path("backbench.db")


def run_doctor(capsys):
    """Run `doctor`, and return its lines about the database. With no token set, it makes no network request."""
    main(["doctor"])
    return [line for line in capsys.readouterr().out.splitlines() if "database:" in line]


@pytest.mark.parametrize("fixture", ["format-1", "release-0.1.0"])
def test_doctor_accepts_format_1_and_leaves_it_unchanged(capsys, fixture):
    shutil.copy(FIXTURES_DIRECTORY / fixture / "games.sqlite", DATABASE_PATH)
    expected_bytes = DATABASE_PATH.read_bytes()
    [line] = run_doctor(capsys)
    assert line.startswith("ok") and "is sound, format 1 of 4" in line
    assert DATABASE_PATH.read_bytes() == expected_bytes


@pytest.mark.parametrize("value", ["substr(state, 1, 3000)", "state || CAST(x'ff' AS TEXT)"])
def test_doctor_names_only_the_damaged_game_of_format_1(capsys, value):
    shutil.copy(FIXTURES_DIRECTORY / "format-1/games.sqlite", DATABASE_PATH)
    [(game_id, seed)] = execute_sql(
        DATABASE_PATH, "SELECT id, json_extract(state, '$.seed') FROM games WHERE busy LIMIT 1"
    )
    execute_sql(DATABASE_PATH, f"UPDATE games SET state = {value} WHERE id = ?", game_id)
    summary, line = run_doctor(capsys)
    assert summary.startswith("FAIL") and "sound" not in summary
    assert line.startswith(f"FAIL database: game {game_id}:") and not contains_seed(line, seed)


def test_unexpected_error_is_printed_without_its_message(capsys):
    state = "".join(["secret", "seed"])
    with patch("storage.maintenance.back_up_database", side_effect=lambda *_: TypeAdapter(int).validate_json(state)):
        assert main(["backup", "copy.db"]) == 1
    output = capsys.readouterr().err
    assert "ValidationError" in output and "entry_point.py" in output and state not in output


def test_damaged_page_is_reported_in_one_line(capsys):
    shutil.copy(FIXTURES_DIRECTORY / "format-1/games.sqlite", DATABASE_PATH)
    content = DATABASE_PATH.read_bytes()
    DATABASE_PATH.write_bytes(content[:4096] + b"\xff" * (len(content) - 4096))
    with patch("bot.cli.run.run_bot", side_effect=lambda settings: migrate_database(settings.database)):
        assert main(["run"]) == 78
    [line] = capsys.readouterr().err.splitlines()
    assert "Restore a backup" in line or "cannot be read as a database" in line


def test_log_omits_the_repr_of_a_failed_task():
    message = "Task exception was never retrieved\nfuture: <Task exception=ValueError('secret')>"
    record = logging.LogRecord("asyncio", logging.ERROR, "", 0, message, None, None)
    logs.RedactionFilter().filter(record)
    assert record.getMessage() == "Task exception was never retrieved"
