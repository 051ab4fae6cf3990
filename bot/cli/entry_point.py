"""The argument parser. Each subcommand imports its dependencies lazily, to keep start-up fast."""

import argparse
import sqlite3
import sys
import traceback
from collections.abc import Sequence
from pathlib import Path

from bot.runtime.configuration import ConfigurationError, read_settings
from games.catalogue import GAMES
from games.core.game import UserError
from storage.database import DatabaseUnusableError

CONFIGURATION_ERROR_EXIT_CODE = 78
"""EX_CONFIG. A bot that keeps logging in with a bad token gets its address banned."""


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the subcommand in `arguments`, which defaults to `sys.argv`, and return the exit code."""
    options = _build_parser().parse_args(arguments)
    try:
        return int(options.action(options) or 0)
    except (UserError, OSError, ConfigurationError, DatabaseUnusableError) as error:
        print(f"backbench: {error}", file=sys.stderr)
        return CONFIGURATION_ERROR_EXIT_CODE if isinstance(error, ConfigurationError | DatabaseUnusableError) else 1
    except KeyboardInterrupt:
        return 130
    except Exception as error:
        return _report_unexpected_error(error)


def _report_unexpected_error(error: Exception) -> int:
    """Print `error` without its message, which may quote a seed or a hand. Return the exit code."""
    if getattr(error, "sqlite_errorcode", 0) & 0xFF == sqlite3.SQLITE_CORRUPT:
        print(
            "backbench: The database file is damaged. Restore a backup: see docs/recovery.md.",
            file=sys.stderr,
        )
        return CONFIGURATION_ERROR_EXIT_CODE
    if isinstance(error, sqlite3.Error):
        print(f"backbench: The database could not be used ({error}).", file=sys.stderr)
        return 1
    print(f"backbench: an unexpected {type(error).__name__} was raised at:", file=sys.stderr)
    traceback.print_tb(error.__traceback__)
    return 1


def _handle_run(options: argparse.Namespace) -> None:
    from bot.cli.run import run_bot

    run_bot(read_settings())


def _handle_demo(options: argparse.Namespace) -> None:
    from bot.demo import run_demo

    run_demo(options.game, options.seed, use_browser=options.browser)


def _handle_verify(options: argparse.Namespace) -> None:
    from bot.cli.verify import verify_record_file

    print(verify_record_file(options.record))


def _handle_doctor(options: argparse.Namespace) -> int:
    from bot.cli.doctor import run_doctor

    return run_doctor()


def _handle_backup(options: argparse.Namespace) -> None:
    from storage.maintenance import back_up_database

    back_up_database(database_path := read_settings().database, options.file)
    print(f"Copied {database_path} to {options.file}. To restore it, stop the bot and follow docs/recovery.md.")


def _handle_simulate(options: argparse.Namespace) -> None:
    from bot.cli.simulate import simulate_games

    print(
        simulate_games(
            GAMES[options.game],
            game_count=options.games,
            seed=options.seed,
            seat_count=options.seats,
            player_kind=options.players,
            challenger_kind=options.challenger,
            output_directory=options.records,
            as_json=options.json,
        )
    )


def _parse_keyword(argument: str) -> str:
    return argument.strip().lower()


def _parse_positive_integer(argument: str) -> int:
    if not argument.strip().isdecimal() or int(argument) < 1:
        raise argparse.ArgumentTypeError(f"give a whole number from 1, not {argument!r}")
    return int(argument)


def _build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="backbench", description="A Discord bot that referees political tabletop games."
    )
    subparsers = parser.add_subparsers(required=True, metavar="COMMAND")

    subparsers.add_parser("run", help="start the bot, with DISCORD_TOKEN from the environment or .env").set_defaults(
        action=_handle_run
    )

    demo_parser = subparsers.add_parser("demo", help="the real bot on a simulated Discord, with no token")
    demo_parser.set_defaults(action=_handle_demo)
    demo_parser.add_argument("game", nargs="?", type=_parse_keyword, choices=GAMES, default=next(iter(GAMES)))
    demo_parser.add_argument("--seed", help="another seed is another game")
    demo_parser.add_argument("--browser", action="store_true", help="play a seat yourself, in your browser")

    simulate_parser = subparsers.add_parser("simulate", help="play the rules alone, between computer players")
    simulate_parser.set_defaults(action=_handle_simulate)
    simulate_parser.add_argument("game", type=_parse_keyword, choices=GAMES)
    simulate_parser.add_argument(
        "--games", type=_parse_positive_integer, default=100, metavar="N", help="how many (100)"
    )
    simulate_parser.add_argument("--seed", default="1", help="the same seed gives the same deals, whoever plays")
    simulate_parser.add_argument(
        "--seats", type=_parse_positive_integer, metavar="N", help="the size of each party, or of the table"
    )
    simulate_parser.add_argument(
        "--players",
        type=_parse_keyword,
        default="sincere",
        metavar="KIND",
        help="random, sincere or computer (sincere)",
    )
    simulate_parser.add_argument(
        "--challenger", type=_parse_keyword, metavar="KIND", help="takes the next seat each game"
    )
    simulate_parser.add_argument("--records", type=Path, metavar="DIR", help="write each game's record here")
    simulate_parser.add_argument("--json", action="store_true", help="print one JSON object")

    verify_parser = subparsers.add_parser("verify", help="replay a game's record, and check it against its hash")
    verify_parser.set_defaults(action=_handle_verify)
    verify_parser.add_argument("record", type=Path)

    subparsers.add_parser("doctor", help="check the settings, database, token and permissions").set_defaults(
        action=_handle_doctor
    )

    backup_parser = subparsers.add_parser("backup", help="copy the database, which is safe while games run")
    backup_parser.set_defaults(action=_handle_backup)
    backup_parser.add_argument("file", type=Path)
    return parser
