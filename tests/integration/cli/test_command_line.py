"""The `backbench` CLI: `simulate`, `verify`, settings, backups, CSV escaping and log redaction."""

import json
import logging
from dataclasses import replace
from pathlib import Path

import pytest

from bot.cli.entry_point import main
from bot.runtime import logs
from bot.runtime.configuration import read_settings, read_token
from bot.services import export
from games.catalogue import GAMES
from games.core.record import build_record
from games.core.simulation import deal_among, simulate_game
from tests.integration.helpers import for_each_game


def run_cli(capsys, *arguments):
    """Run the CLI with `arguments`, and return its exit code and its combined stdout and stderr."""
    exit_code = main(list(map(str, arguments)))
    stdout, stderr = capsys.readouterr()
    return exit_code, stdout + stderr


def create_record(capsys, kind, players="random", output_directory="records"):
    """Simulate one game of `kind`, and return the path of its record in `output_directory`."""
    run_cli(capsys, "simulate", kind, "--games", 1, "--seed", "s", "--players", players, "--records", output_directory)
    return Path(output_directory) / f"{kind}-1.json"


@for_each_game
def test_simulate_prints_deterministic_json(kind, capsys):
    first_summary, second_summary = (
        json.loads(run_cli(capsys, "simulate", kind, "--games", 3, "--challenger", "random", "--json")[1])
        for _ in range(2)
    )
    assert (first_summary["games"], first_summary["roles"]["all"]["seats"]) == (3, 3)
    assert first_summary["moves"] == sum(first_summary["kinds"].values()) > 0
    assert first_summary.pop("seconds") > 0 < second_summary.pop("seconds")
    assert first_summary == second_summary


def test_deal_depends_on_seed_and_not_on_player_kind(capsys):
    hands = [
        [
            member["attitudes"]
            for member in json.loads(create_record(capsys, "british", player_kind, player_kind).read_text())["result"][
                "members"
            ]
        ]
        for player_kind in ("random", "sincere")
    ]
    assert hands[0] == hands[1]


@pytest.mark.parametrize(
    ("option", "value", "expected_message"),
    [
        ("--seats", 5, "6 to 12"),
        ("--players", "clever", "Choose random"),
        ("--seed", "\udcff", "printable text"),
    ],
)
def test_simulate_reports_valid_values_for_invalid_option(capsys, option, value, expected_message):
    exit_code, output = run_cli(capsys, "simulate", " British", option, value)
    assert (exit_code, expected_message in output) == (1, True)


@for_each_game
@pytest.mark.parametrize("players", ["random", "sincere"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_record_verifies_in_any_supported_encoding(kind, players, encoding, capsys):
    path = create_record(capsys, kind, players)
    path.write_text(json.dumps(json.loads(path.read_text()), indent=2), encoding=encoding, newline="\r\n")
    assert run_cli(capsys, "verify", path)[0] == 0


def increment_score(record):
    (record["result"].get("members") or record["result"]["players"])[1]["score"] += 1


@for_each_game
@pytest.mark.parametrize(
    ("mutate_record", "expected_message"),
    [
        (increment_score, "[1].score as"),
        (lambda record: record.update(seed="other"), "does not have the hash"),
        (lambda record: record.update(moves=record["moves"][:3]), "but its seed and moves give"),
        (lambda record: record["moves"][0].update(seat=99), "Move 1 would have been refused"),
        (lambda record: record["moves"][0].update(move={"kind": "cheat"}), "Move 1 is not a move"),
        (lambda record: record["moves"][0].update(at=float("inf")), "moves.0.at"),
        (lambda record: record["setup"].update(entrants=[]), "not a playable one"),
        (lambda record: record.update(game="chess"), "a game called 'chess'"),
        (lambda record: record.update(format=3), "from a later release"),
        (lambda record: record.update(revision=3), "rules revision 3, and this release has revisions 1 to 2"),
        (lambda record: record.update(revision=0), "revision: Input should be greater than or equal to 1"),
        (lambda record: record.update(format=1), "a record in format 1 has revision 1"),
        (lambda record: record.pop("revision"), "must name its revision"),
        (lambda record: record.pop("result"), "not a Backbench record"),
    ],
)
def test_modified_record_fails_verification(kind, mutate_record, expected_message, capsys):
    path = create_record(capsys, kind, "sincere")
    record = json.loads(path.read_text())
    mutate_record(record)
    path.write_text(json.dumps(record))
    exit_code, output = run_cli(capsys, "verify", path)
    assert (exit_code, expected_message in output) == (1, True), output


@for_each_game
def test_consistent_record_with_another_scenario_fails_verification(kind, capsys):
    game_class = GAMES[kind]
    setup = deal_among(game_class, ["random"] * game_class.default_side_size * game_class.side_count, "x").state.setup
    game = game_class.deal_game(setup.model_copy(update={"scenario": replace(setup.scenario, title="Altered")}), "x")
    (path := Path("altered.json")).write_text(build_record(game, list(simulate_game(game))).model_dump_json())
    exit_code, output = run_cli(capsys, "verify", path)
    assert (exit_code, "scenario is not the rulebook's" in output) == (1, True), output


@pytest.mark.parametrize(
    ("content", "expected_message"),
    [
        (b'{"format": 1, "game": "brit', "cut short"),
        (b"\x89PNG\r\n\x1a\n\xff", "another kind of file"),
        (b"", "not whole JSON"),
        (b"[1, 2]", "not a Backbench record"),
        (b"[" * 200_000, "nested too deeply"),
        (b" " * (10 * 2**20 + 1), "over 10 MB"),
    ],
    ids=range(6),
)
def test_malformed_or_oversized_file_is_rejected_with_cause(content, expected_message, capsys):
    Path("file").write_bytes(content)
    exit_code, output = run_cli(capsys, "verify", "file")
    assert (exit_code, expected_message in output) == (1, True), output


def test_run_without_token_prints_instructions_and_creates_no_file(capsys):
    exit_code, output = run_cli(capsys, "run")
    assert (exit_code, "Reset Token" in output) == (78, True)
    assert list(Path().iterdir()) == []


@pytest.mark.parametrize(
    "env_content",
    [
        "DISCORD_TOKEN=a.b",
        "\ufeffDISCORD_TOKEN=a.b\r\n",
        'export discord_token = "a.b"  # mine',
        "DISCORD_TOKEN=“a.b”",
        "DISCORD_TOKEN='Bot a.b '",
        "DISCORD_TOKEN=<a.b>",
    ],
)
def test_token_is_parsed_despite_quotes_prefix_or_bom(env_content):
    Path(".env").write_bytes(env_content.encode())
    assert read_token(read_settings()) == "a.b"


@pytest.mark.parametrize(
    ("env_content", "expected_message"),
    [
        ("DISCORD_TOKEN=a.b".encode("utf-16"), "not UTF-8"),
        (b"BACKBENCH_HEALTH_PORT=web", "BACKBENCH_HEALTH_PORT: Input should be"),
    ],
)
def test_invalid_settings_are_reported_with_cause(env_content, expected_message, capsys):
    Path(".env").write_bytes(env_content)
    exit_code, output = run_cli(capsys, "doctor")
    assert (exit_code, expected_message in output) == (1, True), output


def test_backup_requires_database_and_never_overwrites(capsys):
    assert "no database at" in run_cli(capsys, "backup", "copy.db")[1]
    Path("backbench.db").touch()
    Path("copy.db").write_text("precious")
    assert "never overwrites" in run_cli(capsys, "backup", "copy.db")[1]
    assert Path("copy.db").read_text() == "precious"


@pytest.mark.parametrize("name", ["=1+1", "+1", "-1", "@SUM(A1)"])
def test_csv_export_escapes_formula_prefix(name):
    assert export.format_csv([{"name": name, "score": -2.5}]) == f'\ufeff"name","score"\r\n"\'{name}",-2.5\r\n'


def test_log_records_error_type_and_trace_but_not_its_words():
    try:
        raise KeyError("a secret hand")
    except KeyError as error:
        record = logging.LogRecord(
            "bot", logging.ERROR, "", 0, "at %s", ("/webhooks/1/token/messages",), (KeyError, error, None)
        )
    logs.RedactionFilter().filter(record)
    assert (record.getMessage(), record.error) == ("at /webhooks/1/…/messages", "KeyError")
    assert "secret" not in str(record.__dict__)
    assert record.trace[0].endswith("but_not_its_words")
