"""The simulation of complete games between computer players."""

from collections.abc import Iterator

from games.core.game import AnyGame, Entrant
from games.core.revisions import LATEST_REVISION
from games.core.rng import SeededRandom
from games.core.steps import Step, play_computer_responses


def simulate_game(game: AnyGame) -> Iterator[Step]:
    """Play the newly dealt `game` to its end, and yield each step. A human's seat makes no moves."""
    seed = game.state.seed
    response_rng, order_rng = SeededRandom(seed, "players"), SeededRandom(seed, "players/order")
    # Each seat has its own generator, so that a challenger in one seat does not change the others' draws.
    seat_rngs = [SeededRandom(seed, f"players/{seat}") for seat in range(len(game.state.entrants))]
    initiative_policies = {
        seat: player.choose_initiative
        for seat, entrant in enumerate(game.state.entrants)
        if (player := game.computer_players.get(entrant.player)) and player.choose_initiative
    }
    now, next_tick = 0.0, game.tick_seconds
    while True:
        yield from play_computer_responses(game, now, response_rng)
        if (deadline := game.deadline) is None:
            return
        if not initiative_policies or deadline <= next_tick:
            now = deadline
            yield Step(now, None, None, game.expire(now))
            continue
        now, next_tick = next_tick, next_tick + game.tick_seconds
        for seat in order_rng.shuffle_items(range(len(seat_rngs))):
            if seat not in initiative_policies or game.result is not None:
                continue
            if (move := initiative_policies[seat](game.view(seat), seat_rngs[seat])) is not None:
                yield Step(now, seat, move, game.play(seat, move, now))


def deal_among(rules: type[AnyGame], kinds: list[str], seed: str, revision: int = LATEST_REVISION) -> AnyGame:
    """Deal a game of `rules` with the default setup, and one seat for each player kind in `kinds`."""
    entrants = [Entrant(name=f"Seat {seat}", player=kind) for seat, kind in enumerate(kinds)]
    return rules.deal_game(rules.build_default_setup(entrants), seed, revision)
