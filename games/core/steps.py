"""The steps of a game, and the responses of computer players."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from games.core.game import AnyGame, Event
from games.core.rng import SeededRandom


@dataclass(slots=True)
class Step:
    """Hold a move and its events. `move` is None for a timeout, and `seat` is None for a timeout or a host move."""

    at_seconds: float
    seat: int | None
    move: Any
    events: list[Event]


def play_computer_responses(game: AnyGame, now: float, rng: SeededRandom) -> Iterator[Step]:
    """Play and yield the responses of the awaited computer players in `game`, until none returns a move."""
    entrants = game.state.entrants
    while True:
        for seat in game.awaited_seats:
            player = game.computer_players.get(entrants[seat].player)
            if player and (move := player.choose_response(game.view(seat), rng)) is not None:
                yield Step(now, seat, move, game.play(seat, move, now))
                break
        else:
            return
