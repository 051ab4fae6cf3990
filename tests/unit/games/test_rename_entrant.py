"""Renaming the person in one seat."""

import pytest

from games.british import BritishGame, BritishSetup, Mode
from games.catalogue import GAMES
from games.core.game import Entrant, Substitute


def deal_finished_game(game_class, names):
    entrants = [Entrant(name=name) for name in names]
    entrants += [Entrant(name="Other")] * (game_class.default_side_size * game_class.side_count - len(names))
    game = game_class.deal_game(game_class.build_default_setup(entrants), "rename")
    game.expire(float("inf"))
    return game


@pytest.mark.parametrize("game_class", GAMES.values(), ids=GAMES)
def test_rename_does_not_affect_another_seat_with_the_same_name(game_class):
    game = deal_finished_game(game_class, ["Sam", "Sam"])
    game.rename_entrant(1, "Sam", "Former player")
    assert game.dump_json() == deal_finished_game(game_class, ["Sam", "Former player"]).dump_json()


def test_rename_covers_both_sittings_and_keeps_the_substitute():
    setup = BritishSetup(entrants=tuple(Entrant(name=f"Name {seat}") for seat in range(6)), mode=Mode.SUCCESSION)
    game = BritishGame.deal_game(setup, "rename")
    while len(game.state.sittings) == 1:
        game.expire(now := game.deadline)
    game.apply_host_move(Substitute(2, Entrant(name="Zoe")), now)
    game.expire(float("inf"))
    game.rename_entrant(2, "Name 2", "Former player")
    assert b"Name 2" not in game.dump_json()
    assert [score.member.name for score in game.result.scores if score.member.seat == 2] == [
        "Former player",
        "Zoe",
    ]
