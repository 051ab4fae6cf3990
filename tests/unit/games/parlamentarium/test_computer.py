from collections import Counter
from statistics import fmean

import pytest

from games.core.game import Entrant
from games.core.rng import SeededRandom
from games.core.simulation import deal_among, simulate_game
from games.parlamentarium import Action, ParlamentariumGame
from games.parlamentarium.computer import choose_move
from games.parlamentarium.computer.sampling import sample_deals
from games.parlamentarium.model.info import INFO_DECK, LEADERSHIP_CARD, ShiftCard
from games.parlamentarium.model.moves import Discard, Give, Pass, Play, React
from games.parlamentarium.model.scoring import compute_interest
from tests.support.parlamentarium_driver import ParlamentariumDriver

pytestmark = pytest.mark.slow


def get_computer_move(seat):
    return choose_move(seat.view, SeededRandom("test", "computer"))


def sample_hands(seat, other):
    """Return the hands that `seat` samples for `other`, each repeated by its sample count."""
    deals = sample_deals(seat.view, SeededRandom("test", "deals"), 200)
    return [table.members[other.seat].face_down for table, copies in deals for _ in range(copies)]


@pytest.mark.parametrize("seat_count", [2, 3, 4])
def test_computers_finish_game_without_timeout(seat_count):
    game = deal_among(ParlamentariumGame, ["computer"] * seat_count, "among themselves")
    assert all(step.move for step in simulate_game(game))
    assert game.result


def test_move_is_independent_of_hidden_state():
    phases = set()
    game = deal_among(ParlamentariumGame, ["random"] * 4, "secrets")
    for step_index, _ in enumerate(simulate_game(game)):
        seat = next((seat for seat in game.awaited_seats if len(game.list_choices(seat)) > 1), None)
        if seat is None:
            continue
        game_copy, rng = ParlamentariumGame.load_json(game.dump_json()), SeededRandom(str(step_index), "redeal")
        state, table = game_copy.state, game_copy.state.table
        opponents = [member for other_seat, member in enumerate(table.members) if other_seat != seat]
        info_cards = rng.shuffle_items(table.info_deck + [card for member in opponents for card in member.face_down])
        actions = rng.shuffle_items(state.action_deck + [card for member in opponents for card in member.actions])
        for member in opponents:
            member.face_down = tuple(info_cards.pop() for _ in member.face_down)
            member.actions = tuple(actions.pop() for _ in member.actions)
            member.observations = ()
        table.info_deck, state.action_deck, state.seed = info_cards, actions, "another"
        state.votes = {voter: not is_yes for voter, is_yes in state.votes.items()}
        assert game_copy.state.table.members != game.state.table.members
        assert choose_move(game_copy.view(seat), SeededRandom("a", "b")) == choose_move(
            game.view(seat), SeededRandom("a", "b")
        )
        phases.add(state.phase)
    assert phases == {"turn", "window", "trade", "vote"}


@pytest.mark.parametrize("seat_count", [2, 3, 4])
def test_sampled_deals_are_consistent_with_view_and_deck(seat_count):
    for seed in "abcd":
        game = deal_among(ParlamentariumGame, ["random"] * seat_count, seed)
        for step in simulate_game(game):
            if step.move.kind != "play":
                continue
            view = game.view(0)
            spent_cards = [shift.card for tally in view.tallies for shift in tally.shifts]
            for table, _ in sample_deals(view, SeededRandom(seed, "deals"), 3):
                assert [len(member.face_down) for member in table.members] == [
                    member.face_down_count for member in view.members
                ]
                assert table.members[0].face_down == view.hand.face_down
                held_cards = [card for member in table.members for card in member.info_cards]
                assert Counter(held_cards + spent_cards + table.info_deck) <= Counter(INFO_DECK)


def test_sampling_tracks_seen_card_between_hands(driver):
    driver.bo.set_info_cards("A+2 C+2 C-2")
    driver.ada.resolve_card(Action.SHARE, driver.bo)
    seen_card = driver.ada.view.hand.observations[0].held[0]
    assert all(seen_card in hand for hand in sample_hands(driver.ada, driver.bo))
    driver.cy.resolve_card(Action.LOBBY, driver.bo)
    bo_probability, cy_probability = (
        fmean(seen_card in hand for hand in sample_hands(driver.ada, other_seat)) for other_seat in driver.seats[1:3]
    )
    assert bo_probability + cy_probability == pytest.approx(1)
    assert 0.1 < cy_probability < 0.6


def test_sampling_infers_leadership_card_from_failed_lobby(driver):
    driver.bo.set_info_cards("0-1 A+1 A+1")
    for lobbyist in (driver.cy, driver.di, driver.cy):
        lobbyist.resolve_card(Action.LOBBY, driver.bo)
    assert set(sample_hands(driver.ada, driver.bo)) == {(LEADERSHIP_CARD,)}


def test_sampling_is_conditioned_on_past_votes(driver):
    driver.game.state.entrants[1] = Entrant(name="Bo", player="sincere")
    bill = driver.public_view.bill
    driver.bo.set_info_cards("A+2 C+1 B-1")

    def estimate_yes_fraction():
        hands = sample_hands(driver.ada, driver.bo)
        return fmean(
            compute_interest(driver.public_view.scenario, driver.bo.member.faction, hand, bill) > 0 for hand in hands
        )

    assert estimate_yes_fraction() < 0.25
    driver.cast_votes("NYNN")
    assert estimate_yes_fraction() > 0.5
    assert not any(isinstance(card, ShiftCard) for hand in sample_hands(driver.ada, driver.bo) for card in hand)


def build_last_vote(ada_cards, bo_cards):
    """Return two players at the last vote, where Ada decides a bill with faction values of 4 and -1."""
    driver = ParlamentariumDriver(2)
    driver.advance_to_vote()
    driver.table.reading, driver.table.weights = 3, [240, 60]
    driver.ada.set_info_cards(face_up=ada_cards)
    driver.bo.set_info_cards(face_up=bo_cards)
    return driver


def test_computer_votes_against_bill_that_benefits_opponent_more():
    driver = build_last_vote(ada_cards="A-2 A-1", bo_cards="A+2 C+2")
    assert (driver.ada.view.hand.interest, get_computer_move(driver.ada).yes) == (1, False)


def test_computer_votes_for_bill_that_costs_opponent_more():
    driver = build_last_vote(ada_cards="A-2 C-2 A-1", bo_cards="C-1 C-1")
    assert (driver.ada.view.hand.interest, get_computer_move(driver.ada).yes) == (-1, True)


def test_computer_obeys_blackmail_when_its_vote_is_not_decisive(driver):
    driver.table.weights = [0, 100, 100, 100]
    driver.bo.resolve_card(Action.BLACKMAIL_NO, driver.ada)
    driver.advance_to_vote()
    assert get_computer_move(driver.ada).yes is False


def test_computer_blackmails_closest_opponent_against_their_interest(driver):
    driver.bo.set_info_cards(face_up="A+1 B+1 B-2")
    driver.di.set_info_cards(face_up="A+2 C+1 D-2")
    driver.ada.set_actions(Action.BLACKMAIL_NO, Action.BLOCK)
    assert get_computer_move(driver.ada) == Play(1, Action.BLACKMAIL_NO, (3,))


def test_computer_trades_negative_card(driver):
    driver.ada.set_info_cards("A+2 C-2 C+1").resolve_card(Action.TRADE, driver.di)
    assert get_computer_move(driver.ada) == Give(driver.prompt, 1)


def test_computer_reverses_lobby_but_does_not_block_reveal(driver):
    driver.di.set_info_cards("A+2 C+2").set_actions(Action.BLOCK)
    driver.ada.play_card(Action.REVEAL, driver.di)
    assert get_computer_move(driver.di) == Pass(driver.prompt)
    driver = ParlamentariumDriver()
    driver.di.set_info_cards("A+2 C+2").set_actions(Action.REVERSE)
    driver.ada.play_card(Action.LOBBY, driver.di)
    assert get_computer_move(driver.di) == React(driver.prompt, Action.REVERSE)


def test_computer_discards_block_before_reverse(driver):
    driver.ada.set_actions(Action.REVERSE, Action.BLOCK, Action.BLOCK)
    assert get_computer_move(driver.ada) == Discard(1, 1)
