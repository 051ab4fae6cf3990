import pytest

from games.core.game import Close, Entrant, IllegalMove, Substitute
from games.core.pace import Pace
from games.parlamentarium import Action
from games.parlamentarium.model.events import ActionDrawn, TurnSkipped, TurnStarted
from games.parlamentarium.model.moves import Discard, Pass, Play, Vote
from games.parlamentarium.model.state import Phase
from tests.support.parlamentarium_driver import ParlamentariumDriver


@pytest.mark.parametrize("seat_count", [2, 3, 4])
def test_three_rounds_in_seat_order_precede_vote(seat_count):
    driver = ParlamentariumDriver(seat_count)
    driver.advance_to_vote()
    turns = [(turn.round, turn.seat) for turn in driver.list_events(TurnStarted)]
    assert [(1, 0), *turns] == [(round, seat) for round in (1, 2, 3) for seat in range(seat_count)]


def test_turn_begins_with_a_draw(driver):
    top_card = driver.game.state.action_deck[-1]
    driver.ada.resolve_card(Action.GET_INFO)
    assert driver.bo.view.hand.actions == (Action.SHARE, Action.TRADE, top_card)
    assert driver.list_events(ActionDrawn) == [ActionDrawn(1, top_card)]


def test_only_legal_plays_are_offered_and_each_once(driver):
    driver.ada.set_actions(Action.LOBBY, Action.LOBBY, Action.BLOCK, Action.STEAL_2, Action.GET_INFO)
    driver.cy.set_info_cards(face_up="A+1")
    assert [(play.card, play.on) for play in driver.ada.view.choices] == [
        ("lobby", (1,)), ("lobby", (3,)),
        ("steal_2", (1, 2)), ("steal_2", (1, 3)), ("steal_2", (2, 3)),
        ("get_info", ()),
    ]  # fmt: skip
    assert driver.bo.view.choices == ()


@pytest.mark.parametrize("action", [Action.LOBBY, Action.REVEAL, Action.TRADE, Action.SHARE])
def test_target_must_hold_a_face_down_card(driver, action):
    driver.bo.set_info_cards(face_up="A+1")
    with pytest.raises(IllegalMove, match=r"Bo has no face-down info card .* Name Cy or Di"):
        driver.ada.play_card(action, driver.bo)


@pytest.mark.parametrize("action", [Action.TRADE, Action.SHARE])
def test_trade_and_share_require_own_face_down_card(driver, action):
    driver.ada.set_info_cards(face_up="A+1").set_actions(action, Action.LOBBY)
    with pytest.raises(IllegalMove, match=r"you do not have one\. You can play Lobby"):
        driver.ada.play_from_hand(action, driver.bo)


@pytest.mark.parametrize(
    ("action", "targets", "expected_error"),
    [
        (Action.BLOCK, (), "only for answering"),
        (Action.REVERSE, (1,), "only for answering"),
        (Action.GET_INFO, (1,), "has no target"),
        (Action.LOBBY, (), "one opponent. Name Bo, Cy or Di"),
        (Action.LOBBY, (0,), "one opponent"),
        (Action.LOBBY, (-1,), "one opponent"),
        (Action.STEAL_1, (4,), "one opponent"),
        (Action.STEAL_2, (1,), "two different opponents"),
        (Action.STEAL_3, (1, 1), "two different opponents"),
    ],
)
def test_invalid_targets_are_rejected_with_hint(driver, action, targets, expected_error):
    driver.ada.set_actions(action)
    with pytest.raises(IllegalMove, match=expected_error):
        driver.ada.submit_move(Play(driver.prompt, action, targets))


def test_card_must_be_held_and_played_in_turn(driver):
    with pytest.raises(IllegalMove, match=r"do not hold Lobby\. You can play Share or Trade"):
        driver.ada.play_from_hand(Action.LOBBY, driver.bo)
    with pytest.raises(IllegalMove, match="It is Ada's turn"):
        driver.bo.play_from_hand(Action.SHARE, driver.ada)
    with pytest.raises(IllegalMove, match="not the time for that"):
        driver.ada.submit_move(Vote(driver.prompt, True))
    with pytest.raises(IllegalMove, match="not a move in Parlamentarium"):
        driver.ada.submit_move(Close())


def test_with_nothing_playable_a_card_is_discarded(driver):
    driver.ada.set_actions(Action.BLOCK, Action.BLOCK, Action.REVERSE)
    assert driver.ada.view.choices == (Discard(1, 0), Discard(1, 2))
    with pytest.raises(IllegalMove, match="no such card"):
        driver.ada.discard_card(-1)
    driver.ada.discard_card(2)
    assert driver.ada.view.hand.actions == (Action.BLOCK, Action.BLOCK)
    assert driver.public_view.turn_seat == 1


def test_discard_is_rejected_with_playable_card(driver):
    with pytest.raises(IllegalMove, match="only when nothing can be played"):
        driver.ada.discard_card(0)


def test_discards_are_reshuffled_when_deck_is_empty(driver):
    state = driver.game.state
    pile = [*state.action_deck, Action.GET_INFO]
    state.action_deck, state.action_discards = [], pile[:-1]
    driver.ada.resolve_card(Action.GET_INFO)
    shuffled = [*state.action_deck, driver.bo.view.hand.actions[-1]]
    assert shuffled != pile
    assert sorted(shuffled) == sorted(pile)
    assert state.action_discards == []


def test_turn_timeout_discards_drawn_card(driver):
    driver.ada.set_actions(Action.BLOCK, Action.LOBBY, Action.BLOCK)
    driver.expire_prompt()
    assert driver.ada.view.hand.actions == (Action.BLOCK, Action.LOBBY)
    assert driver.list_events(TurnSkipped) == [TurnSkipped(0, timed_out=True)]


@pytest.mark.parametrize(
    ("pace", "choice_seconds", "window_seconds"),
    [(Pace.LIVE, 90, 20), (Pace.QUICK, 45, 12), (Pace.POST, 86_400, 21_600)],
)
def test_prompt_timeouts_match_pace(pace, choice_seconds, window_seconds):
    driver = ParlamentariumDriver(pace=pace)
    assert driver.game.deadline == choice_seconds
    driver.now = 5
    driver.ada.play_card(Action.TRADE, driver.bo)
    assert driver.game.deadline == 5 + window_seconds
    driver.expire_prompt()
    assert (driver.public_view.phase, driver.game.deadline) == (Phase.TRADE, 5 + window_seconds + choice_seconds)
    driver.advance_to_vote()
    assert driver.public_view.deadline == driver.now + choice_seconds


def test_move_for_earlier_window_is_rejected(driver):
    driver.ada.play_card(Action.GET_INFO)
    stale_move = Pass(driver.prompt)
    driver.bo.play_reaction(Action.BLOCK)
    with pytest.raises(IllegalMove, match=r"That moment has passed\. Bo's Block is on the table"):
        driver.cy.submit_move(stale_move)


def test_move_after_deadline_is_rejected_without_state_change(driver):
    before, driver.now = driver.game.dump_json(), 90
    with pytest.raises(IllegalMove, match=r"That moment has passed\. It is Bo's turn"):
        driver.ada.play_from_hand(Action.SHARE, driver.bo)
    assert driver.game.dump_json() == before


def test_one_late_expiry_equals_stepwise_expiry():
    stepped_driver, idle_driver = ParlamentariumDriver(), ParlamentariumDriver()
    while stepped_driver.game.result is None:
        stepped_driver.expire_prompt()
    assert idle_driver.game.expire(1e9) == stepped_driver.events
    assert (stepped_driver.now, stepped_driver.game.result.tally.passed) == (3 * 13 * 90, False)


def test_substitute_takes_the_seat_with_its_cards(driver):
    hand = driver.ada.view.hand
    driver.game.apply_host_move(Substitute(0, Entrant(name="Eve", player="computer")), 1)
    assert (driver.ada.view.own_member.name, driver.ada.view.hand) == ("Eve", hand)
