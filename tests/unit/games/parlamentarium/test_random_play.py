"""Invariants that hold under any sequence of legal and illegal moves."""

from collections import Counter

import pytest
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from games.core.game import CardsDealt, IllegalMove
from games.core.rng import SeededRandom
from games.core.simulation import deal_among, simulate_game
from games.parlamentarium import Action, ParlamentariumGame
from games.parlamentarium.model.info import INFO_DECK
from games.parlamentarium.model.moves import Discard, Give, Pass, Play, React, Vote
from games.parlamentarium.scenario.constants import ACTION_DECK
from tests.support.parlamentarium_driver import deal_game

pytestmark = pytest.mark.slow

SEATS = SLOTS = st.integers(-1, 4)
ACTIONS = st.sampled_from(Action)
ANY_MOVE = st.one_of(
    st.tuples(st.just(Play), ACTIONS, st.lists(SEATS, max_size=3).map(tuple)),
    st.tuples(st.just(React), ACTIONS),
    st.tuples(st.sampled_from([Discard, Give]), SLOTS),
    st.tuples(st.just(Vote), st.booleans()),
    st.tuples(st.just(Pass)),
)


def count_cards(state) -> Counter:
    table = state.table
    cards = [*state.action_deck, *state.action_discards, *table.info_deck]
    cards += [shift.card for tally in table.tallies for shift in tally.shifts]
    cards += [card for member in table.members for card in member.actions + member.blackmail + member.info_cards]
    if state.pending_action:
        cards += [played.card for played in (state.pending_action, *state.pending_action.reactions)]
    return Counter(cards)


class GameStateMachine(RuleBasedStateMachine):
    @initialize(seat_count=st.integers(2, 4), seed=st.integers(0, 10_000))
    def start_game(self, seat_count, seed):
        self.game, self.now = deal_game(seat_count, str(seed)), 0.0

    @precondition(lambda self: self.game.result is None)
    @rule(move_seed=st.integers(0, 999), move_count=st.integers(1, 12))
    def play_legal_moves(self, move_seed, move_count):
        rng = SeededRandom(str(move_seed), "moves")
        for _ in range(move_count):
            if awaited := self.game.awaited_seats:
                seat = rng.choose_item(awaited)
                self.game.play(seat, rng.choose_item(self.game.view(seat).choices), self.now)

    @rule(seat=SEATS, parts=ANY_MOVE, staleness=st.sampled_from([0, 0, 0, 1, -1]))
    def submit_arbitrary_move(self, seat, parts, staleness):
        game, before = self.game, self.game.dump_json()
        move = parts[0](game.state.prompt - staleness, *parts[1:])
        normalized_move = move
        if isinstance(move, Play):
            normalized_move = Play(move.prompt, move.card, tuple(sorted(move.on)))
        elif isinstance(move, Discard) and seat in game.awaited_seats:
            hand = game.view(seat).hand.actions
            if 0 <= move.slot < len(hand):
                normalized_move = Discard(move.prompt, hand.index(hand[move.slot]))
        if normalized_move in game.list_choices(seat):
            assert game.play(seat, move, self.now)
        else:
            with pytest.raises(IllegalMove, match=r"^[A-Z].*\.$"):
                game.play(seat, move, self.now)
            assert game.dump_json() == before

    @precondition(lambda self: self.game.result is None)
    @rule()
    def expire_prompt(self):
        self.now = self.game.deadline
        assert self.game.expire(self.now)

    @rule()
    def reload_game(self):
        resumed = ParlamentariumGame.load_json(self.game.dump_json())
        assert resumed.state == self.game.state
        self.game = resumed

    @invariant()
    def check_cards_are_conserved(self):
        assert count_cards(self.game.state) == Counter(ACTION_DECK + INFO_DECK)

    @invariant()
    def check_weights_sum_to_300(self):
        table = self.game.state.table
        for weights in (table.weights, *(tally.weights for tally in table.tallies)):
            assert sum(weights) == 300
            assert min(weights) >= 0

    @invariant()
    def check_awaited_seats_have_moves(self):
        game = self.game
        assert bool(game.awaited_seats) == (game.deadline is not None) == (game.result is None)
        assert all(game.list_choices(seat) for seat in game.awaited_seats)

    def teardown(self):
        if hasattr(self, "game"):
            self.game.expire(self.now + 3 * 13 * 90 + 20)
            assert self.game.result


TestGameStateMachine = GameStateMachine.TestCase
TestGameStateMachine.settings = settings(
    max_examples=60,
    stateful_step_count=60,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)


@pytest.mark.parametrize("seat_count", [2, 3, 4])
def test_game_replays_from_json_moves_with_reload_after_each(seat_count):
    for seed in "abc":
        game, replay = (deal_among(ParlamentariumGame, ["random"] * seat_count, seed) for _ in range(2))
        for step in simulate_game(game):
            move = game.move_adapter.validate_json(game.move_adapter.dump_json(step.move))
            assert replay.play(step.seat, move, step.at_seconds) == step.events
            assert not any(isinstance(event, CardsDealt) for event in step.events)
            replay = ParlamentariumGame.load_json(replay.dump_json())
        assert replay.state == game.state
        assert len(game.dump_json()) < 20_000


def test_longest_moves_fit_in_a_button():
    moves = [Play(999, Action.BLACKMAIL_YES, (3,)), Play(999, Action.STEAL_3, (2, 3)), Discard(999, 2)]
    assert max(len(ParlamentariumGame.move_adapter.dump_json(move)) for move in moves) < 65
