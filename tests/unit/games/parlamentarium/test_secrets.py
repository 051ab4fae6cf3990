"""Two games that differ only in a secret are identical to the seats that cannot see it."""

import pytest

from games.core.game import IllegalMove
from games.parlamentarium import Action
from tests.support.parlamentarium_driver import ParlamentariumDriver


def snapshot_observer(driver):
    return driver.list_visible_events(None), driver.public_view, driver.list_visible_events(driver.di), driver.di.view


@pytest.mark.parametrize("action", [Action.LOBBY, Action.SHARE, Action.TRADE, Action.BLACKMAIL_NO])
def test_action_reveals_no_hand_to_observer(action):
    def play_variant(info, actions):
        driver = ParlamentariumDriver()
        driver.bo.set_info_cards(info).set_actions(*actions)
        driver.ada.resolve_card(action, driver.bo)
        driver.expire_prompt()
        return snapshot_observer(driver)

    assert play_variant("A+1 A+2", [Action.BLOCK, Action.REVERSE]) == play_variant("0-1 to_left", [Action.LOBBY] * 2)


def test_failed_trade_is_indistinguishable_to_observer():
    def play_variant(info):
        driver = ParlamentariumDriver()
        driver.bo.set_info_cards(info)
        driver.ada.resolve_card(Action.TRADE, driver.bo)
        driver.bo.submit_move(driver.bo.view.choices[0])
        pending_view = driver.ada.view
        driver.ada.give_card("B+1")
        return pending_view, snapshot_observer(driver)

    assert play_variant("0-1") == play_variant("A+1")


def test_cards_drawn_and_discarded_are_secret():
    def play_variant(step):
        driver = ParlamentariumDriver()
        driver.game.state.action_deck = driver.game.state.action_deck[::step]
        driver.table.info_deck = driver.table.info_deck[::step]
        driver.ada.resolve_card(Action.GET_INFO)
        driver.expire_prompt()
        return snapshot_observer(driver), driver.ada.face_down, driver.list_visible_events(driver.bo)

    first_result, second_result = play_variant(1), play_variant(-1)
    assert [first == second for first, second in zip(first_result, second_result, strict=True)] == [True, False, False]


def test_passes_are_secret(driver):
    driver.ada.play_card(Action.LOBBY, driver.bo)
    before = snapshot_observer(driver)
    driver.bo.submit_pass()
    assert snapshot_observer(driver) == before
    assert (driver.bo.view.hand.is_awaited, driver.di.view.hand.is_awaited) == (False, True)


def test_open_votes_are_secret(driver):
    driver.advance_to_vote()
    before = snapshot_observer(driver)
    driver.bo.cast_vote(True)
    assert snapshot_observer(driver) == before


def test_error_does_not_reveal_who_has_chosen_in_trade(driver):
    driver.ada.resolve_card(Action.TRADE, driver.bo)
    with pytest.raises(IllegalMove) as before:
        driver.di.submit_pass()
    driver.bo.give_card("B-1")
    with pytest.raises(IllegalMove) as after:
        driver.di.submit_pass()
    assert str(before.value) == str(after.value)


def test_view_is_immutable_snapshot(driver):
    driver.ada.resolve_card(Action.SHARE, driver.bo)
    view = driver.bo.view
    before = hash(view), repr(view)
    driver.bo.resolve_card(Action.LOBBY, driver.ada)
    driver.cast_votes("YYYY")
    assert (hash(view), repr(view)) == before
    assert (driver.public_view.hand, driver.public_view.choices) == (None, ())
