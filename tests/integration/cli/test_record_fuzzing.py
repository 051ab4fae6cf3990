"""`backbench verify` on corrupt records prints a short, printable error that names the cause."""

import json
import random
import resource
import subprocess
import sys
from functools import cache
from pathlib import Path

import pytest

from bot.cli.verify import verify_record_file
from games.catalogue import GAMES
from games.core.game import UserError
from games.core.record import build_record
from games.core.simulation import deal_among, simulate_game
from tests.integration.helpers import for_each_game

PROJECT_ROOT = Path(__file__).parents[3]
MEMORY_LIMIT_BYTES = 1_000_000 * 1024
CONTROL_TEXT = "\x1b[2J\x07\r\N{RIGHT-TO-LEFT OVERRIDE}"
EDGE_CASE_VALUES = [
    *(None, True, False, 0, -1, 1, 2, 7, 12, 255, 2**63, -(2**63), 10**400, 10**4299 + 1),
    *(0.5, 1e308, float("nan"), float("inf")),
    *("", "0", "aye", "labour", "issue", "favours", "\ud800", CONTROL_TEXT, "x" * 5000),
    *([], [[]], [0] * 8, [None] * 600, {}, {"kind": None}, {"kind": []}, {"\ud800": 1}, {CONTROL_TEXT: 1}),
    json.loads("[" * 400 + "]" * 400),
]
EXPECTED_CAUSES = (
    "Move ",
    "The setup",
    "The seed",
    "The record gives",
    "It is not a",
    "It is of a game",
    "Upgrade Backbench",
)


@cache
def build_record_text(kind):
    game_class = GAMES[kind]
    game = deal_among(game_class, ["random"] * game_class.default_side_size * game_class.side_count, "fuzzing")
    return build_record(game, list(simulate_game(game))).model_dump_json()


def verify_record(record, tmp_path):
    """Return the text that `verify` would print."""
    path = tmp_path / "record.json"
    path.write_text(json.dumps(record))
    try:
        return verify_record_file(path)
    except UserError as error:
        return str(error).removeprefix(f"{path} does not verify. ")


def list_entries(value):
    """Return each (container, key) pair under `value`."""
    keys = value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    return [entry for key in keys for entry in [(value, key), *list_entries(value[key])]]


def mutate_record(record, rng):
    early_move = rng.choice(record["moves"][:40])
    entries = rng.choice(
        [[(record, key) for key in record], list_entries(record["setup"]), list_entries(record["result"])]
        + [list_entries(early_move)] * 5
    )
    container, key = rng.choice(entries)
    if rng.random() < 0.1:
        del container[key]
    else:
        container[key] = rng.choice(EDGE_CASE_VALUES)


@for_each_game
def test_mutated_record_verifies_or_is_rejected_with_cause(kind, tmp_path):
    rng, rejection_count = random.Random(kind), 0
    for _ in range(200):
        record = json.loads(build_record_text(kind))
        mutate_record(record, rng)
        output = verify_record(record, tmp_path)
        assert output.replace("\n", "").isprintable()
        assert len(output) < 1000
        assert output.startswith("Verified") or any(cause in output for cause in EXPECTED_CAUSES), output
        rejection_count += not output.startswith("Verified")
    assert rejection_count > 130


def build_favour_promise(count):
    pledge = {"seat": 0, "deed": {"kind": "favours", "to": 1, "count": count}}
    return {"at": 0, "seat": 0, "move": {"kind": "promise", "pledge": pledge, "stake": 1}}


@pytest.mark.parametrize("revision", [1, 2])
@pytest.mark.parametrize("count", [0, -1, 49, 10**30])
def test_promise_with_out_of_range_favour_count_is_rejected(revision, count, tmp_path):
    record = json.loads(build_record_text("british")) | {
        "revision": revision,
        "moves": [build_favour_promise(count)],
    }
    expected = "Move 1 would have been refused: There are 48 favours in the game, so name 1 to 48."
    assert verify_record(record, tmp_path) == expected


def test_control_characters_in_a_name_are_escaped(tmp_path):
    record = json.loads(build_record_text("british"))
    for entrant in record["setup"]["entrants"]:
        entrant["name"] = CONTROL_TEXT
    assert r"\x1b[2J\x07\r\u202e" in verify_record(record, tmp_path)
    record["moves"] = [{"at": 0, "seat": 0, "move": {"kind": "move_expulsion", "member": 11}}]
    assert verify_record(record, tmp_path).endswith(r"\x1b[2J\x07\r\u202e is not in your party.")


def test_later_revision_is_reported_before_schema_validation(tmp_path):
    assert "Upgrade Backbench" in verify_record({"format": 2, "revision": 3}, tmp_path)


@for_each_game
def test_many_long_extensions_are_replayed(kind, tmp_path):
    record = json.loads(build_record_text(kind))
    record["moves"] = [{"at": 0, "seat": None, "move": {"kind": "extend", "seconds": 604_800}}] * 2000
    assert verify_record(record, tmp_path).startswith("The record gives result.")


@pytest.mark.parametrize(
    ("build_fields", "expected"),
    [
        (lambda items: {"moves": items}, "moves.0.at: Field required"),
        (lambda items: {"setup": {"entrants": items}}, "The setup has over 500 values"),
        (
            lambda items: {"moves": [{"at": 0, "seat": 0, "move": {"kind": "promise", "clauses": items}}]},
            "Move 1 has over 500 values",
        ),
    ],
    ids=["moves", "entrants", "clauses"],
)
def test_millions_of_empty_objects_are_rejected_within_one_gigabyte(build_fields, expected, tmp_path):
    record = json.loads(build_record_text("british")) | build_fields("ITEMS")
    path = tmp_path / "record.json"
    path.write_text(json.dumps(record).replace('"ITEMS"', "[" + "{}," * 3_200_000 + "{}]"))
    process = subprocess.run(
        [sys.executable, "-m", "bot", "verify", path],
        cwd=PROJECT_ROOT,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (MEMORY_LIMIT_BYTES, MEMORY_LIMIT_BYTES)),
        capture_output=True,
        text=True,
        check=False,
    )
    assert (process.returncode, expected in process.stderr) == (1, True), process.stderr
