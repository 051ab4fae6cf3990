"""How much of the computer player's advantage depends on knowing the sincere player's strategy.

Its three opponents are registered under other kinds, so it models them as humans. The first kind is the sincere
player unchanged. The second also counts the cost of blackmail when it votes.
"""

from typing import ClassVar

from games.core.game import ComputerPlayer
from games.core.rng import SeededRandom
from games.core.tournament import ALL_ROLES_KEY, Tournament
from games.parlamentarium import ParlamentariumGame
from games.parlamentarium.model.moves import Move, Vote
from games.parlamentarium.model.scoring import compute_penalty
from games.parlamentarium.view import View

GAME_COUNT = 1000
SINCERE = ParlamentariumGame.computer_players["sincere"]


def choose_prudent_move(view: View, rng: SeededRandom) -> Move | None:
    """Return the sincere move for `view`, but count blackmail penalties in a vote."""
    move = SINCERE.choose_response(view, rng)
    if not isinstance(move, Vote):
        return move
    blackmail = view.own_member.blackmail
    return Vote(view.prompt, view.hand.interest > compute_penalty(True, blackmail) - compute_penalty(False, blackmail))


class UnknownOpponentsGame(ParlamentariumGame):
    """Play Parlamentarium with two player kinds that the computer player has no model for."""

    computer_players: ClassVar = {
        **ParlamentariumGame.computer_players,
        "unannounced": SINCERE,
        "prudent": ComputerPlayer(choose_prudent_move),
    }


def main() -> None:
    print(f"{'Opponents':<14}{'Games':>6}{'Computer wins %':>20}")
    for kind in ("unannounced", "prudent"):
        tournament = Tournament(UnknownOpponentsGame, "strangers", 4, kind, challenger_kind="computer")
        for _ in range(GAME_COUNT):
            tournament.record_samples(*tournament.play_next_game())
        wins = tournament.build_summary()["roles"][ALL_ROLES_KEY]["wins"]
        print(f"{kind:<14}{GAME_COUNT:>6}{100 * wins['mean']:>12.1f} +/- {100 * wins['error']:.1f}")


if __name__ == "__main__":
    main()
