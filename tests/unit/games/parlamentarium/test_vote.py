import json

import pytest

from games.core.game import IllegalMove
from games.parlamentarium import Action
from games.parlamentarium.model.events import GameEnded
from games.parlamentarium.model.moves import Vote
from games.parlamentarium.model.state import Phase
from tests.support.parlamentarium_driver import ParlamentariumDriver, parse_cards


def test_interest_sums_faction_values_and_applicable_cards(driver):
    assert [seat.view.hand.interest for seat in driver.seats] == [4, -1, -3, 2]
    driver.ada.set_info_cards("A-2 B+2 from_left", face_up="C+1")
    assert driver.ada.view.hand.interest == 4 - 2 + 1


@pytest.mark.parametrize(("card_text", "expected_value"), [("0+1", 1), ("0-1", -1), ("100+1", 0), ("200-1", 0)])
def test_budget_card_counts_when_the_budget_is_strictly_over(driver, card_text, expected_value):
    assert driver.ada.set_info_cards(card_text).view.hand.interest == 4 + expected_value


@pytest.mark.parametrize(("weights", "should_pass"), [([75, 75, 75, 75], False), ([76, 75, 75, 74], True)])
def test_bill_needs_more_than_half_the_weight(driver, weights, should_pass):
    driver.table.weights = weights
    driver.cast_votes("YYNN")
    assert driver.public_view.last_tally.passed is should_pass


def test_vote_can_be_changed_until_all_have_voted(driver):
    driver.advance_to_vote()
    driver.ada.cast_vote(False)
    assert (driver.ada.view.hand.vote, len(driver.ada.view.choices)) == (False, 2)
    assert driver.game.awaited_seats == (1, 2, 3)
    driver.cast_votes("YYNY")
    assert driver.public_view.last_tally.votes == (True, True, False, True)
    with pytest.raises(IllegalMove, match="The game is over"):
        driver.ada.cast_vote(False)


def test_move_for_previous_vote_is_rejected(driver):
    driver.advance_to_vote()
    stale_move = Vote(driver.prompt, True)
    driver.cast_votes("NNNN")
    driver.advance_to_vote()
    with pytest.raises(IllegalMove, match="That moment has passed"):
        driver.ada.submit_move(stale_move)


def test_vote_not_cast_in_time_is_no(driver):
    driver.advance_to_vote()
    driver.bo.cast_vote(True)
    driver.expire_prompt()
    tally = driver.public_view.last_tally
    assert (tally.votes, tally.silent) == ((False, True, False, False), (0, 2, 3))


@pytest.mark.parametrize(
    ("shift", "two_seat_weights", "three_seat_weights", "four_seat_weights"),
    [
        ("from_left", [165, 135], [115, 85, 100], [90, 60, 75, 75]),
        ("from_right", [165, 135], [115, 100, 85], [90, 75, 75, 60]),
        ("from_both", [180, 120], [130, 85, 85], [105, 60, 75, 60]),
        ("to_left", [135, 165], [85, 115, 100], [60, 90, 75, 75]),
        ("to_right", [135, 165], [85, 100, 115], [60, 75, 75, 90]),
    ],
)
def test_shift_card_applies_automatically(shift, two_seat_weights, three_seat_weights, four_seat_weights):
    for weights in (two_seat_weights, three_seat_weights, four_seat_weights):
        driver = ParlamentariumDriver(len(weights))
        driver.ada.set_info_cards(shift)
        driver.cast_votes("N" * len(weights))
        assert list(driver.public_view.last_tally.weights) == weights


def test_shift_can_pass_bill(driver):
    driver.bo.set_info_cards(face_up="from_left")
    driver.cast_votes("YYNN")
    assert (driver.game.result.tally.yes_weight, driver.game.result.tally.passed) == (165, True)


def test_shifts_are_temporary_and_steals_are_permanent(driver):
    driver.ada.set_info_cards("from_left A+1", face_up="to_right").resolve_card(Action.STEAL_1, driver.cy)
    driver.cast_votes("NNNN")
    assert driver.percentages == [30, 25, 20, 25]
    assert (driver.ada.face_down, driver.ada.view.own_member.face_up) == (parse_cards("A+1"), ())


@pytest.mark.parametrize(("first_seat", "weights"), [(0, (100, 15, 85, 100)), (2, (115, 0, 85, 100))])
def test_shifts_apply_in_turn_order(driver, first_seat, weights):
    driver.table.weights = [100, 0, 100, 100]
    driver.ada.set_info_cards("from_left")
    driver.cy.set_info_cards("to_right")
    driver.table.first_seat = first_seat
    driver.cast_votes("NNNN")
    assert driver.public_view.last_tally.weights == weights


def test_player_with_no_weight_still_acts_votes_and_can_win(driver):
    driver.table.weights = [0, 100, 100, 100]
    driver.ada.resolve_card(Action.SHARE, driver.bo)
    driver.cast_votes("NYYN")
    assert driver.game.result.winners == (0,)


def test_blackmail_is_public_cumulative_and_penalized_on_failed_reading(driver):
    driver.ada.resolve_card(Action.BLACKMAIL_YES, driver.di)
    driver.bo.resolve_card(Action.BLACKMAIL_YES, driver.di)
    driver.cy.resolve_card(Action.BLACKMAIL_NO, driver.di)
    assert len(driver.public_view.members[3].blackmail) == 3
    driver.cast_votes("NNNN")
    assert (driver.public_view.members[3].blackmail, driver.public_view.members[3].penalty) == ((), 4)
    driver.cast_votes("YYYY")
    assert driver.di.score == driver.di.view.hand.interest - 4


def test_blackmail_obeyed_costs_nothing(driver):
    driver.ada.resolve_card(Action.BLACKMAIL_NO, driver.di)
    driver.cast_votes("YYYN")
    assert driver.game.scores == [4, -1, -3, 2]


def test_equal_scores_share_the_win(driver):
    driver.di.set_info_cards("A+2")
    driver.cast_votes("YYYY")
    assert driver.list_events(GameEnded)[0].result.winners == (0, 3)


def test_each_later_reading_has_a_new_bill_and_the_next_first_player():
    for seed in range(30):
        driver = ParlamentariumDriver(seed=str(seed))
        for reading in (2, 3):
            previous_bill = driver.public_view.bill
            driver.cast_votes("NNNN")
            view = driver.public_view
            assert (view.reading, view.round, view.turn_seat) == (reading, 1, reading - 1)
            assert (view.bill.legislation, len(view.bill.policies)) == (previous_bill.legislation, 3)
            assert view.bill.policies != previous_bill.policies
            assert view.bill.budget != previous_bill.budget


def test_hands_persist_and_action_cards_refill_to_two(driver):
    driver.advance_to_vote()
    driver.cy.set_actions()
    driver.di.set_actions(Action.REVERSE)
    driver.cast_votes("NNNN")
    assert [member.action_count for member in driver.public_view.members] == [2, 3, 2, 2]
    assert (driver.di.view.hand.actions[0], driver.di.face_down) == ("reverse", parse_cards("D-2 D-1 B-1"))


def test_after_a_third_failure_the_score_is_minus_the_interest_less_penalties(driver):
    driver.ada.resolve_card(Action.BLACKMAIL_YES, driver.bo)
    for _ in range(3):
        driver.cast_votes("NNNN")
    interests = [seat.view.hand.interest for seat in driver.seats]
    assert any(interests)
    assert driver.game.scores == [-interests[0], -interests[1] - 2, -interests[2], -interests[3]]
    assert (driver.public_view.phase, driver.game.deadline, driver.game.awaited_seats) == (Phase.OVER, None, ())


def test_result_has_score_breakdown_and_serializes_to_record():
    driver = ParlamentariumDriver(2)
    driver.ada.set_info_cards("A-1 from_left 100+1")
    driver.bo.set_info_cards("0+1")
    driver.bo.resolve_card(Action.BLACKMAIL_NO, driver.ada)
    driver.cast_votes("YN")
    ada = driver.public_view.result.scores[0]
    assert (ada.policy_values, ada.info_values, ada.interest, ada.total) == ((1, 3), (-1, 0), 3, 1)
    assert json.loads(json.dumps(driver.game.serialize_result())) == {
        "legislation": "water", "reading": 1, "passed": True, "policies": ["A", "C"], "budget": 100,
        "players": [
            {"seat": 0, "player": "human", "faction": "solidarity", "weight": 165, "vote": True,
             "info": [{"policy": "A", "value": -1}, {"budget_over": 100, "value": 1}],
             "penalty": 2, "score": 1},
            {"seat": 1, "player": "human", "faction": "ecology", "weight": 135, "vote": False,
             "info": [{"budget_over": 0, "value": 1}], "penalty": 0, "score": 0},
        ],
    }  # fmt: skip
