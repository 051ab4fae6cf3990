"""Each stored key and value of each fixture survives a load and a dump, after the migrations have run."""

import shutil
from pathlib import Path

import pytest
from pydantic import create_model

from storage.database import Database
from tests.compatibility import stored_rows
from tests.compatibility.stored_rows import find_lost_paths, find_round_trip_losses, read_rows

FIXTURE_DIRECTORY = Path(__file__).parent.parent / "fixtures"
FIXTURE_NAMES = sorted(path.parent.name for path in FIXTURE_DIRECTORY.glob("*/games.sqlite"))


async def read_rows_before_and_after_migration(fixture_name, directory):
    database_path = directory / "copy.db"
    shutil.copy(FIXTURE_DIRECTORY / fixture_name / "games.sqlite", database_path)
    original_rows = read_rows(database_path)
    await (await Database.open(database_path)).close()
    return original_rows, read_rows(database_path)


@pytest.mark.parametrize("fixture_name", FIXTURE_NAMES)
async def test_each_row_survives_load_and_dump(fixture_name, tmp_path):
    original_rows, migrated_rows = await read_rows_before_and_after_migration(fixture_name, tmp_path)
    assert {row[0] for row in original_rows} == set(stored_rows.ROUND_TRIPS)
    assert {row[:2] for row in original_rows} <= {row[:2] for row in migrated_rows}
    assert find_round_trip_losses(migrated_rows) == []


async def test_a_renamed_field_with_a_default_is_reported(tmp_path, monkeypatch):
    _, rows = await read_rows_before_and_after_migration("release-0.1.0", tmp_path)
    fields = {name: (field.annotation, field) for name, field in stored_rows.SessionState.model_fields.items()}
    del fields["deal_count"]
    fields["deal_count"] = (int, 0)
    monkeypatch.setattr(
        stored_rows,
        "SessionState",
        create_model("RenamedState", __config__=stored_rows.SessionState.model_config, **fields),
    )
    expected = [f"ledger[{key}].deals is missing" for row_type, key, *_ in rows if row_type == "ledger"]
    assert len(expected) == 5
    assert find_round_trip_losses(rows) == expected


@pytest.mark.parametrize(
    ("actual", "expected_losses"),
    [
        ({"items": [{"count": 1, "added": 0}], "added": 0}, []),
        ({"items": [{"total": 1}]}, ["row.items[0].count is missing"]),
        ({"items": [{"count": 0}]}, ["row.items[0].count changed from 1 to 0"]),
        ({"items": [{"count": True}]}, ["row.items[0].count changed from 1 to True"]),
        ({"items": []}, ["row.items changed from [{'count': 1}] to []"]),
    ],
)
def test_the_comparison_names_the_lost_path(actual, expected_losses):
    assert list(find_lost_paths({"items": [{"count": 1}]}, actual, "row")) == expected_losses
