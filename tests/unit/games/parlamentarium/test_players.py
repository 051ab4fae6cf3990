from collections import Counter

import pytest

from games.core.rng import SeededRandom
from games.core.simulation import deal_among, simulate_game
from games.parlamentarium import Action, ParlamentariumGame
from games.parlamentarium.model.moves import Give, Pass, React

RNG = SeededRandom("test", "players")


def get_sincere_move(seat):
    return ParlamentariumGame.computer_players["sincere"].choose_response(seat.view, RNG)


def test_random_player_makes_every_kind_of_move():
    games = (deal_among(ParlamentariumGame, ["random"] * 4, str(seed)) for seed in range(20))
    kinds = {step.move.kind for game in games for step in simulate_game(game)}
    assert kinds == {"play", "discard", "react", "pass", "give", "vote"}


@pytest.mark.parametrize("kind", ParlamentariumGame.computer_players)
def test_player_returns_no_move_when_not_awaited(driver, kind):
    assert ParlamentariumGame.computer_players[kind].choose_response(driver.bo.view, RNG) is None


def test_sincere_player_chooses_cards_uniformly_regardless_of_target_count(driver):
    driver.ada.set_actions(Action.GET_INFO, Action.LOBBY, Action.BLOCK)
    play_counts = Counter(get_sincere_move(driver.ada).card for _ in range(1000))
    assert set(play_counts) == {Action.GET_INFO, Action.LOBBY}
    assert 430 < play_counts[Action.GET_INFO] < 570


def test_sincere_player_votes_yes_for_positive_interest(driver):
    driver.bo.set_info_cards("A+1")
    driver.advance_to_vote()
    assert [seat.view.hand.interest for seat in driver.seats] == [4, 0, -3, 2]
    assert [get_sincere_move(seat).yes for seat in driver.seats] == [True, False, False, True]


def test_sincere_player_reacts_only_when_harmed(driver):
    for seat in driver.seats:
        seat.set_actions(Action.BLOCK, Action.REVERSE)
    driver.ada.play_card(Action.STEAL_3, driver.bo, driver.cy)
    assert [get_sincere_move(driver.bo), get_sincere_move(driver.di)] == [React(2, Action.REVERSE), Pass(2)]
    driver.bo.play_reaction(Action.REVERSE)
    assert [get_sincere_move(driver.cy), get_sincere_move(driver.di)] == [Pass(3), React(3, Action.REVERSE)]
    driver.di.play_reaction(Action.BLOCK)
    assert [get_sincere_move(driver.ada), get_sincere_move(driver.cy)] == [Pass(4), React(4, Action.BLOCK)]


def test_sincere_player_passes_on_trade_and_gives_lowest_card(driver):
    driver.bo.set_info_cards("A+1 0-1 B-2 C-1").set_actions(Action.BLOCK)
    driver.ada.play_card(Action.TRADE, driver.bo)
    assert get_sincere_move(driver.bo) == Pass(2)
    driver.pass_all()
    assert get_sincere_move(driver.bo) == Give(3, 3)
