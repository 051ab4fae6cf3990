import statistics

import pytest

from games.british import BritishGame, Mode, Party, moves
from games.british.analysis.attitudes import infer_member_beliefs
from games.british.analysis.forecast import compute_forecast, compute_forecast_after
from games.british.scenario.constants import CONSERVATIVE, LABOUR, Constituency
from games.british.scoring.scores import compute_result
from games.core.game import IllegalMove, UserError
from games.core.simulation import deal_among, simulate_game
from tests.support.british_driver import (
    AYE,
    CLOSING_SECONDS,
    ISSUES,
    MARKET,
    NATIONALIZATION,
    NO,
    WELFARE,
    BritishDriver,
    build_vote,
    parse_stands,
)

ELECTION_COUNT = 1000


def assert_forecast_matches_simulation(game: BritishGame) -> None:
    state = game.state
    results = [compute_result(state.sittings, state.initial_lead, str(seed)) for seed in range(ELECTION_COUNT)]
    seat_count = len(state.entrants)
    for seat in range(seat_count):
        forecast = compute_forecast(game.view(seat))
        for forecast_value, value_range, samples in (
            (forecast.win_probabilities[LABOUR], 1, [result.election.winner is LABOUR for result in results]),
            (forecast.reelection_probability, 1, [result.scores[seat - seat_count].keeps_seat for result in results]),
            (forecast.expected_score, 100, [result.totals[seat] for result in results]),
        ):
            standard_error = statistics.pstdev(map(float, samples)) / ELECTION_COUNT**0.5
            rare_event_tolerance = 3 * value_range / ELECTION_COUNT
            assert forecast_value == pytest.approx(
                statistics.fmean(samples), abs=4 * standard_error + rare_event_tolerance
            )


def test_forecast_matches_simulation_for_rebels_crossers_and_independents():
    driver = BritishDriver(initial_lead=1)
    driver.ada.member.constituency = driver.hal.member.constituency = Constituency(10, falls_to=1)
    driver.ben.resign_from_party()
    driver.ben.join_party(CONSERVATIVE)
    driver.ivy.resign_from_party()
    driver.jon.resign_from_party()
    driver.jon.join_party(CONSERVATIVE)
    driver.eve.play_move(moves.PlayDisunity(WELFARE))
    driver.kim.play_move(moves.PlayWeakLeadership())
    driver.settle_parties()
    assert 0.2 < compute_forecast(driver.ada.view).win_probabilities[LABOUR] < 0.8
    assert_forecast_matches_simulation(driver.game)


def test_forecast_matches_simulation_after_random_play():
    game = deal_among(BritishGame, ["random"] * 12, "forecast")
    list(simulate_game(game))
    assert_forecast_matches_simulation(game)


def test_second_half_forecast_sums_both_scores():
    driver = BritishDriver(mode=Mode.SUCCESSION, initial_lead=1)
    driver.fay.resign_from_party()
    driver.settle_labour()
    driver.advance_time(CLOSING_SECONDS)
    driver.settle_conservatives()
    assert_forecast_matches_simulation(driver.game)


def test_first_half_forecast_predicts_conservative_stands_from_decks():
    forecast = compute_forecast(BritishDriver(mode=Mode.SUCCESSION).ben.view)
    assert forecast.stands[CONSERVATIVE] == parse_stands("YYNNNNY")
    assert sum(forecast.win_probabilities.values()) == pytest.approx(1)


def test_win_probability_matches_analytic_value():
    """Compare the forecast with a probability that is derived analytically.

    The programmes differ only by Labour's 0.8% on rents. Labour risks a conference defeat of 0.9% on each of
    Immigration (2 in 6), Decolonization (2), Disarmament (2) and Nationalization (3). The Conservatives risk 0.6%
    on each of the Market (1) and Welfare (1). Labour leads by 7%, and loses to a swing of 3.5%.
    """
    driver = BritishDriver(initial_lead=7)
    driver.settle_parties("NYYNNNN", "NYYNNNY")
    four_defeats = (1 / 3) ** 3 / 2
    three_defeats = ((1 / 3) ** 3 + 3 * (1 / 3) ** 2 * (2 / 3)) / 2
    no_opponent_defeats, one_opponent_defeat, two_opponent_defeats = 25 / 36, 10 / 36, 1 / 36
    # Three defeats give -1.9%, so Labour loses if the random swing against it is 1.6% or more. Four give -2.8%.
    expected_card_count = three_defeats * no_opponent_defeats * 3 + four_defeats * (
        no_opponent_defeats * 8 + one_opponent_defeat * 4 + two_opponent_defeats * 1
    )
    assert compute_forecast(driver.ada.view).win_probabilities[CONSERVATIVE] == pytest.approx(expected_card_count / 24)


def test_assumed_stand_applies_unless_issue_is_settled():
    driver = BritishDriver()
    driver.mark_party_ready(LABOUR)
    driver.cast_awaited_votes(LABOUR, NO)
    assumed_stands = {(party, issue): True for party in Party for issue in ISSUES}
    assert compute_forecast(driver.ben.view, assumed_stands).stands == {
        LABOUR: parse_stands("NYYYYYY"),
        CONSERVATIVE: parse_stands("Y" * 7),
    }


def test_predicted_labour_stand_follows_ticks_then_promises_then_votes():
    driver = BritishDriver()
    for seat in driver.list_members(LABOUR):
        seat.set_hand(2, 2, 2, 2, 2, 2, 2)

    def predict_market_stand():
        return compute_forecast(driver.gus.view).stands[LABOUR][MARKET]

    assert predict_market_stand()
    for seat in (driver.ada, driver.ben, driver.cat):
        seat.make_promise(build_vote(MARKET, NO))
    assert not predict_market_stand()
    driver.mark_party_ready(LABOUR)
    driver.ben.cast_vote(AYE)
    assert predict_market_stand()


def test_unpublished_draft_affects_only_leaders_forecast():
    driver = BritishDriver()
    driver.gus.set_hand(1, 1, 1, 1, 1, -2, 1)
    driver.gus.play_move(moves.Draft(parse_stands("NN-----")))
    assert compute_forecast(driver.gus.view).stands[CONSERVATIVE] == parse_stands("NNYYYNY")
    assert compute_forecast(driver.hal.view).stands[CONSERVATIVE] == parse_stands("YYYYYNY")
    driver.mark_party_ready(CONSERVATIVE)
    driver.gus.play_move(moves.Publish())
    assert compute_forecast(driver.ada.view).stands[CONSERVATIVE] == parse_stands("NNNNNNN")


@pytest.mark.parametrize(
    "move",
    [moves.Resign(), moves.WithdrawCharge(), moves.PlayDisunity(MARKET), moves.GiveFavours(2, 3)],
)
def test_forecast_after_move_equals_forecast_once_move_is_played(move):
    driver = BritishDriver(initial_lead=1)
    driver.ben.play_move(moves.PlayWeakLeadership())
    driver.ben.make_promise(driver.ben.build_negated_act(move))
    driver.settle_parties()
    view = driver.ben.view
    initial, predicted = compute_forecast(view), compute_forecast_after(view, move)
    assert compute_forecast(view) == initial != predicted
    driver.ben.play_move(move)
    assert predicted == compute_forecast(driver.ben.view)


def test_forecast_rejects_illegal_move_and_public_view():
    driver = BritishDriver()
    with pytest.raises(IllegalMove):
        compute_forecast_after(driver.ben.view, moves.WithdrawCharge())
    with pytest.raises(UserError, match="private"):
        compute_forecast(driver.game.view(None))


def compute_mean_attitude(driver, seat, issue):
    return sum(points * probability for points, probability in infer_member_beliefs(driver.house, seat.member)[issue])


def test_free_vote_updates_belief_and_promised_vote_does_not():
    driver = BritishDriver()
    driver.ben.member.ticks = driver.cat.member.ticks = None
    driver.cat.make_promise(build_vote(MARKET, AYE))
    driver.mark_party_ready(LABOUR)
    driver.cast_awaited_votes(LABOUR, AYE)
    assert compute_mean_attitude(driver, driver.ben, MARKET) > 0.5
    assert compute_mean_attitude(driver, driver.cat, MARKET) == pytest.approx(0)


def test_reward_implies_support_and_threat_implies_opposition():
    driver = BritishDriver()
    driver.hal.member.ticks = driver.ivy.member.ticks = None
    welfare_stand = moves.Stand(CONSERVATIVE, WELFARE, True)
    driver.hal.make_promise(moves.GiveFavours(driver.gus.seat), welfare_stand)
    driver.ivy.make_promise(moves.PlayWeakLeadership(), welfare_stand)
    assert (
        compute_mean_attitude(driver, driver.hal, WELFARE) > 1 > -1 > compute_mean_attitude(driver, driver.ivy, WELFARE)
    )


def test_disarmament_tick_updates_nationalization_belief():
    driver = BritishDriver()
    driver.ben.set_hand(1, 1, 1, 1, 4, 1, 1)
    driver.cat.set_hand(1, 1, 1, 1, -4, 1, 1)
    assert compute_mean_attitude(driver, driver.ben, NATIONALIZATION) > compute_mean_attitude(
        driver, driver.cat, NATIONALIZATION
    )
