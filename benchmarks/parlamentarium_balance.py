"""How games of Parlamentarium end when every seat is the same kind of player."""

import argparse
import sys
from collections import Counter
from collections.abc import Sequence

from games.core.tournament import Tournament
from games.parlamentarium import Faction, ParlamentariumGame
from games.parlamentarium.scenario.rulebook import RULEBOOK_SCENARIO

ENDINGS = ("1st", "2nd", "3rd", "Dies")


def build_row(player_kind: str, seat_count: int, game_count: int) -> str:
    """Play `game_count` games among `seat_count` players of `player_kind`, and format their statistics."""
    tournament = Tournament(ParlamentariumGame, "balance", seat_count, player_kind)
    endings: Counter[str] = Counter()
    for _ in range(game_count):
        game, steps = tournament.play_next_game()
        tournament.record_samples(game, steps)
        result = game.serialize_result()
        endings[ENDINGS[result["reading"] - 1 if result["passed"] else -1]] += 1
    summary = tournament.build_summary()
    wins = [summary["roles"][RULEBOOK_SCENARIO.get_faction_name(faction)]["wins"] for faction in Faction]
    return (
        f"{player_kind:<10}{seat_count:>5}{game_count:>7}{summary['moves'] / game_count:>7.0f}"
        + "".join(f"{100 * endings[ending] / game_count:>6.1f}" for ending in ENDINGS)
        + "".join(f"{100 * estimate['mean']:>12.1f}" for estimate in wins)
        + f"{100 * max(estimate['error'] for estimate in wins):>6.1f}"
    )


def main(arguments: Sequence[str] = ()) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--players", default="sincere", choices=ParlamentariumGame.computer_players)
    parser.add_argument("--games", default=2000, type=int)
    options = parser.parse_args(arguments)
    print("The reading at which the bill passes and each faction's wins, in %, with the wins' standard error")
    print(
        f"{'Players':<10}{'Seats':>5}{'Games':>7}{'Moves':>7}"
        + "".join(f"{ending:>6}" for ending in ENDINGS)
        + "".join(f"{RULEBOOK_SCENARIO.get_faction_name(faction):>12}" for faction in Faction)
        + f"{'+/-':>6}"
    )
    for seat_count in ParlamentariumGame.side_sizes:
        print(build_row(options.players, seat_count, options.games))


if __name__ == "__main__":
    main(sys.argv[1:])
