import pytest

from games.core.game import IllegalMove
from games.parlamentarium import Action
from games.parlamentarium.model.events import NoCardFound, Revealed, VotesStolen
from games.parlamentarium.model.moves import Give, Pass
from games.parlamentarium.model.weight import Transfer
from tests.support.parlamentarium_driver import ParlamentariumDriver, parse_card, parse_cards

SEEDS = [str(seed) for seed in range(20)]


def test_lobby_takes_any_face_down_card_except_leadership_card():
    taken_cards = set()
    for seed in SEEDS:
        driver = ParlamentariumDriver(seed=seed)
        driver.bo.set_info_cards("A+1 0-1 C+2", face_up="A-2")
        driver.ada.resolve_card(Action.LOBBY, driver.bo)
        taken_card = driver.ada.face_down[-1]
        assert taken_card not in driver.bo.face_down
        taken_cards.add(taken_card)
    assert taken_cards == set(parse_cards("A+1 C+2"))


def test_lobby_records_observation_for_both_seats(driver):
    driver.cy.set_info_cards("A+2")
    driver.bo.resolve_card(Action.GET_INFO)
    driver.ada.resolve_card(Action.LOBBY, driver.cy)
    (actor_observation,), (target_observation,) = driver.ada.view.hand.observations, driver.cy.view.hand.observations
    assert (
        actor_observation.action,
        actor_observation.reading,
        actor_observation.round,
        actor_observation.other,
        actor_observation.received,
    ) == ("lobby", 1, 2, 2, parse_card("A+2"))
    assert (target_observation.other, target_observation.held) == (0, parse_cards("A+2"))
    assert driver.bo.view.hand.observations == ()


def test_lobby_on_only_leadership_card_has_no_effect(driver):
    driver.bo.set_info_cards("0-1")
    driver.ada.resolve_card(Action.LOBBY, driver.bo)
    assert driver.list_events(NoCardFound) == [NoCardFound(Action.LOBBY, 0, 1)]
    assert driver.bo.face_down == parse_cards("0-1")


def test_reveal_selects_any_face_down_card_including_leadership_card():
    revealed_cards = set()
    for seed in SEEDS:
        driver = ParlamentariumDriver(seed=seed)
        driver.bo.set_info_cards("A+1 0-1", face_up="A-2")
        driver.ada.resolve_card(Action.REVEAL, driver.bo)
        (event,) = driver.list_events(Revealed)
        assert driver.public_view.members[1].face_up == (parse_card("A-2"), event.card)
        revealed_cards.add(event.card)
    assert revealed_cards == set(parse_cards("A+1 0-1"))


def test_face_up_card_still_counts_for_its_owner(driver):
    initial_interest = driver.bo.set_info_cards("A+2").view.hand.interest
    driver.ada.resolve_card(Action.REVEAL, driver.bo)
    assert (driver.bo.face_down, driver.bo.view.hand.interest) == ((), initial_interest)


def test_share_shows_each_up_to_two_of_the_others_face_down_cards():
    pairs = set()
    for seed in SEEDS:
        driver = ParlamentariumDriver(seed=seed)
        driver.ada.set_info_cards("A+1", face_up="A+2")
        driver.ada.resolve_card(Action.SHARE, driver.bo)
        assert driver.bo.view.hand.observations[0].held == parse_cards("A+1")
        assert driver.bo.face_down == parse_cards("B-1 B-2 D-1")
        pairs.add(frozenset(driver.ada.view.hand.observations[0].held))
    assert pairs == {frozenset(parse_cards(pair)) for pair in ("B-1 B-2", "B-1 D-1", "B-2 D-1")}


def test_get_info_takes_the_top_card(driver):
    top_card = driver.table.info_deck[-1]
    driver.ada.resolve_card(Action.GET_INFO)
    assert driver.ada.face_down == (*parse_cards("B+1 B+2 D+1"), top_card)


def test_get_info_can_be_played_on_an_empty_deck_and_gives_nothing(driver):
    driver.table.info_deck.clear()
    driver.ada.resolve_card(Action.GET_INFO)
    assert driver.list_events(NoCardFound) == [NoCardFound(Action.GET_INFO, 0, None)]
    assert len(driver.ada.face_down) == 3


def test_trade_swaps_cards_after_both_choices(driver):
    driver.ada.resolve_card(Action.TRADE, driver.cy)
    driver.cy.give_card("D+2")
    assert (driver.cy.view.hand.trade_card, driver.ada.face_down) == (parse_card("D+2"), parse_cards("B+1 B+2 D+1"))
    with pytest.raises(IllegalMove, match="You have made your choice"):
        driver.cy.give_card("D+1")
    with pytest.raises(IllegalMove, match="Ada and Cy are trading"):
        driver.bo.give_card("B-1")
    driver.ada.give_card("B+2")
    assert (driver.ada.face_down, driver.cy.face_down) == (parse_cards("B+1 D+1 D+2"), parse_cards("D+1 B+1 B+2"))
    (observation,) = driver.ada.view.hand.observations
    assert (observation.other, observation.held, observation.received) == (2, parse_cards("B+2"), parse_card("D+2"))


def test_trade_rejects_pass_and_leadership_card(driver):
    driver.bo.set_info_cards("0-1 A+1")
    driver.ada.resolve_card(Action.TRADE, driver.bo)
    assert driver.bo.view.choices == (Give(driver.prompt, 1),)
    with pytest.raises(IllegalMove, match=r"cannot be refused\. Choose a card to give"):
        driver.bo.submit_pass()
    with pytest.raises(IllegalMove, match="leadership's card cannot be traded"):
        driver.bo.give_card("0-1")
    with pytest.raises(IllegalMove, match="no such card"):
        driver.bo.submit_move(Give(driver.prompt, -1))


def test_trade_with_only_leadership_card_has_no_effect(driver):
    driver.bo.set_info_cards("0-1")
    driver.ada.resolve_card(Action.TRADE, driver.bo)
    assert driver.bo.view.choices == (Pass(driver.prompt),)
    driver.bo.submit_pass()
    driver.ada.give_card("B+2")
    assert (driver.ada.face_down, driver.bo.face_down) == (parse_cards("B+1 B+2 D+1"), parse_cards("0-1"))
    assert driver.bo.view.hand.observations[0].received is None


def test_trade_timeout_gives_random_card_for_awaited_seat():
    given_cards = set()
    for seed in SEEDS:
        driver = ParlamentariumDriver(seed=seed)
        driver.bo.set_info_cards("A+1 0-1 C+2")
        driver.ada.resolve_card(Action.TRADE, driver.bo)
        driver.ada.give_card("B+2")
        driver.expire_prompt()
        assert driver.bo.face_down[-1] == parse_card("B+2")
        given_cards.add(driver.ada.face_down[-1])
    assert given_cards == set(parse_cards("A+1 C+2"))


def test_steal_is_limited_to_target_weight(driver):
    driver.table.weights = [144, 6, 75, 75]
    driver.ada.resolve_card(Action.STEAL_1, driver.bo)
    assert driver.list_events(VotesStolen) == [VotesStolen((Transfer(1, 0, 6),), (150, 0, 75, 75))]


def test_steal_votes_3_transfers_from_first_target_to_actor_and_second_to_ally(driver):
    driver.table.weights = [75, 75, 147, 3]
    driver.ada.resolve_card(Action.STEAL_3, driver.di, driver.cy)
    assert driver.percentages == [26, 28, 46, 0]


def test_reversed_steal_transfers_in_target_order_until_weight_is_zero(driver):
    driver.table.weights = [12, 138, 75, 75]
    driver.ada.play_card(Action.STEAL_2, driver.di, driver.cy)
    driver.bo.play_reaction(Action.REVERSE)
    driver.pass_all()
    assert driver.percentages == [0, 46, 26, 28]
