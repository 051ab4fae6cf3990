"""`backbench simulate`: games between computer players, without Discord."""

import json
import time
from pathlib import Path
from typing import Any

from bot.cli.formatting import format_count
from games.core.game import AnyGame, UserError
from games.core.record import MAX_SEED_LENGTH, build_record
from games.core.tournament import Tournament
from i18n.formatting import format_list


def simulate_games(
    rules: type[AnyGame],
    *,
    game_count: int,
    seed: str,
    seat_count: int | None,
    player_kind: str,
    challenger_kind: str | None,
    output_directory: Path | None,
    as_json: bool,
) -> str:
    """Play `game_count` games of `rules`, and return a summary as a text table, or as JSON if `as_json`.

    `player_kind` plays every seat, except one rotating seat if there is a `challenger_kind`. Each game's record
    is written to `output_directory`, if it is given.
    """
    side_size = rules.default_side_size if seat_count is None else seat_count
    if side_size not in rules.side_sizes:
        raise UserError(f"--seats is {rules.side_sizes[0]} to {rules.side_sizes[-1]} for {rules.name}.")
    for kind in (player_kind, challenger_kind or player_kind):
        if kind not in rules.computer_players:
            raise UserError(f"There is no player called {kind}. Choose {format_list(rules.computer_players, 'or')}.")
    if not seed.isprintable() or len(seed) > MAX_SEED_LENGTH // 2:
        raise UserError(f"--seed is printable text of up to {MAX_SEED_LENGTH // 2} characters.")
    if output_directory:
        output_directory.mkdir(parents=True, exist_ok=True)

    tournament = Tournament(rules, seed, side_size, player_kind, challenger_kind)
    elapsed_seconds = 0.0
    for game_number in range(1, game_count + 1):
        started_at = time.perf_counter()
        game, steps = tournament.play_next_game()
        elapsed_seconds += time.perf_counter() - started_at
        tournament.record_samples(game, steps)
        if output_directory:
            path = output_directory / f"{rules.name}-{game_number:0{len(str(game_count))}}.json"
            path.write_text(build_record(game, steps).model_dump_json(), encoding="utf-8")
    summary = tournament.build_summary() | {"seconds": elapsed_seconds}
    return json.dumps(summary) if as_json else _format_summary(summary, challenger_kind)


def _format_summary(summary: dict[str, Any], challenger_kind: str | None) -> str:
    def format_estimate(estimate: dict[str, Any], scale: int = 1) -> str:
        error = "" if estimate["error"] is None else f" +/- {estimate['error'] * scale:.1f}"
        return f"{estimate['mean'] * scale:>10.1f}{error:<9}"

    game_count, heading = summary["games"], f"The {challenger_kind} challenger" if challenger_kind else "Role"
    lines = [
        f"{format_count(game_count, 'game')}, {format_count(summary['moves'], 'move')}, {summary['seconds']:.2f} s",
        "",
        f"{heading:<26}{'Seats':>7}{'Score':>10}{'Wins %':>19}" + (f"{'Gain':>19}" if challenger_kind else ""),
    ]
    for role, row in summary["roles"].items():
        gain = format_estimate(row["gain"]) if challenger_kind else ""
        score, wins = format_estimate(row["score"]), format_estimate(row["wins"], 100)
        lines.append(f"{role:<26}{row['seats']:>7}{score}{wins}{gain}".rstrip())
    lines += ["", "Moves a game"]
    lines += [f"  {kind:<24}{count / game_count:>7.2f}" for kind, count in summary["kinds"].items()]
    return "\n".join(lines)
