import pytest

from games.core.game import IllegalMove
from games.parlamentarium import Action
from games.parlamentarium.model.events import NoCardFound
from games.parlamentarium.model.moves import Pass, React
from games.parlamentarium.model.pending_action import Resolution
from games.parlamentarium.model.state import Phase
from games.parlamentarium.scenario.constants import REACTIONS
from tests.support.parlamentarium_driver import ParlamentariumDriver, parse_cards

STANDS, BLOCKED, REVERSED = Resolution
REACTIONS_BY_CODE = {"B": Action.BLOCK, "R": Action.REVERSE}

# Every chain that four Blocks and two Reverses can make.
CHAINS = {
    "": STANDS, "B": BLOCKED, "BB": STANDS, "BBB": BLOCKED, "BBBB": STANDS,
    "R": REVERSED, "RB": STANDS, "RBB": REVERSED, "RBBB": STANDS, "RBBBB": REVERSED,
    "RR": STANDS, "RRB": REVERSED, "RRBB": STANDS, "RRBBB": REVERSED, "RRBBBB": STANDS,
}  # fmt: skip
IRREVERSIBLE = (Action.TRADE, Action.SHARE, Action.GET_INFO)
STEAL_DELTAS = {
    Action.STEAL_1: {2: [5, -5], 3: [5, -5, 0], 4: [5, -5, 0, 0]},
    Action.STEAL_2: {2: [6, -6], 3: [6, -3, -3], 4: [6, -3, -3, 0]},
    Action.STEAL_3: {2: [6, -6], 3: [6, -3, -3], 4: [3, -3, -3, 3]},
}


def snapshot_table(driver):
    return [
        {"weight": member.weight, "down": seat.face_down, "up": member.face_up, "blackmail": member.blackmail}
        | {"saw": [card for observation in seat.view.hand.observations for card in observation.held]}
        for member, seat in zip(driver.public_view.members, driver.seats, strict=True)
    ]


def build_expected_snapshot(driver, action, resolution):
    """Return the expected snapshot after Ada's `action` on Bo has `resolution`. Each holds one info card."""
    table = snapshot_table(driver)
    actor, target = table[1::-1] if resolution is REVERSED else table[:2]
    actor_cards, target_cards = actor["down"], target["down"]
    match None if resolution is BLOCKED else action:
        case Action.LOBBY:
            actor.update(down=actor_cards + target_cards)
            target.update(down=(), saw=list(target_cards))
        case Action.REVEAL:
            target.update(down=(), up=target_cards)
        case Action.TRADE:
            actor.update(down=target_cards, saw=list(actor_cards))
            target.update(down=actor_cards, saw=list(target_cards))
        case Action.SHARE:
            actor.update(saw=list(target_cards))
            target.update(saw=list(actor_cards))
        case Action.GET_INFO:
            actor.update(down=(*actor_cards, driver.table.info_deck[-1]))
        case Action.BLACKMAIL_YES | Action.BLACKMAIL_NO:
            target.update(blackmail=(action,))
        case Action.STEAL_1 | Action.STEAL_2 | Action.STEAL_3:
            for seat, percent in zip(table, STEAL_DELTAS[action][len(table)], strict=True):
                seat["weight"] += 3 * (-percent if resolution is REVERSED else percent)
    return table


@pytest.mark.parametrize("seat_count", [2, 3, 4])
@pytest.mark.parametrize("action", [action for action in Action if action not in REACTIONS])
def test_each_card_under_each_chain(action, seat_count):
    for chain, resolution in CHAINS.items():
        if "R" in chain and action in IRREVERSIBLE:
            continue
        driver = ParlamentariumDriver(seat_count)
        driver.ada.set_info_cards("A+1")
        driver.bo.set_info_cards("C-2")
        expected = build_expected_snapshot(driver, action, resolution)
        target_count = {Action.GET_INFO: 0, Action.STEAL_2: 2, Action.STEAL_3: 2}.get(action, 1)
        driver.ada.play_card(action, *driver.seats[1 : 1 + target_count])
        # Rotate to the right, so that uninvolved seats react as well as the target and Ada.
        for index, code in enumerate(chain, 1):
            driver.seats[-index % seat_count].play_reaction(REACTIONS_BY_CODE[code])
        driver.pass_all()
        if driver.public_view.phase is Phase.TRADE:
            driver.ada.give_card("A+1")
            driver.bo.give_card("C-2")
        assert (chain, snapshot_table(driver), driver.public_view.turn_seat) == (chain, expected, 1)


@pytest.mark.parametrize("seat_count", [2, 3, 4])
@pytest.mark.parametrize("action", IRREVERSIBLE)
def test_trade_share_and_get_info_cannot_be_reversed(action, seat_count):
    driver = ParlamentariumDriver(seat_count)
    driver.bo.set_actions(Action.BLOCK, Action.REVERSE)
    driver.ada.play_card(action, *([] if action is Action.GET_INFO else [driver.bo]))
    assert driver.bo.view.choices == (Pass(2), React(2, Action.BLOCK))
    with pytest.raises(IllegalMove, match=r"cannot be reversed\. You can play Block, or let it pass"):
        driver.bo.play_reaction(Action.REVERSE)


def test_reverse_cannot_answer_block(driver):
    driver.ada.play_card(Action.LOBBY, driver.bo)
    driver.bo.play_reaction(Action.BLOCK)
    with pytest.raises(IllegalMove, match="Block cannot be reversed"):
        driver.ada.play_reaction(Action.REVERSE)


def test_reaction_to_own_card_is_rejected(driver):
    driver.ada.play_card(Action.LOBBY, driver.bo)
    with pytest.raises(IllegalMove, match="Nobody answers their own card"):
        driver.ada.play_reaction(Action.BLOCK)


def test_reaction_is_a_block_or_a_reverse_from_the_hand(driver):
    driver.ada.play_card(Action.LOBBY, driver.bo)
    with pytest.raises(IllegalMove, match=r"do not hold Block\. You can let it pass"):
        driver.bo.submit_move(React(driver.prompt, Action.BLOCK))
    with pytest.raises(IllegalMove, match="Only Block and Reverse"):
        driver.bo.submit_move(React(driver.prompt, Action.SHARE))


def test_window_prompts_every_other_seat_regardless_of_hand(driver):
    driver.cy.set_actions()
    driver.ada.play_card(Action.LOBBY, driver.bo)
    assert driver.game.awaited_seats == driver.public_view.prompted_seats == (1, 2, 3)
    assert driver.cy.view.choices == (Pass(driver.prompt),)


def test_pass_is_final_until_reaction_opens_new_window(driver):
    driver.ada.play_card(Action.LOBBY, driver.bo)
    driver.bo.submit_pass()
    with pytest.raises(IllegalMove, match="You have let Ada's Lobby pass"):
        driver.bo.play_reaction(Action.BLOCK)
    driver.now = 15
    driver.cy.play_reaction(Action.REVERSE)
    assert (driver.game.awaited_seats, driver.game.deadline) == ((0, 1, 3), 35)


def test_reaction_draws_no_replacement(driver):
    driver.ada.play_card(Action.GET_INFO)
    driver.cy.set_actions(Action.LOBBY).play_reaction(Action.BLOCK)
    driver.pass_all()
    assert driver.cy.view.hand.actions == (Action.LOBBY,)


def test_effect_is_deferred_until_window_closes(driver):
    driver.bo.set_info_cards("A+1")
    driver.ada.play_card(Action.LOBBY, driver.bo)
    assert driver.bo.face_down == parse_cards("A+1")
    driver.expire_prompt()
    assert driver.bo.face_down == ()


@pytest.mark.parametrize("action", [Action.LOBBY, Action.REVEAL])
def test_reversed_action_without_card_to_find_has_no_effect(driver, action):
    driver.ada.set_info_cards(face_up="A+1").play_card(action, driver.bo)
    driver.bo.play_reaction(Action.REVERSE)
    driver.pass_all()
    assert driver.list_events(NoCardFound) == [NoCardFound(action, 1, 0)]
    assert len(driver.bo.face_down) == 3
