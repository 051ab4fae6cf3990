"""Stateful tests of the invariants that hold after any sequence of legal and illegal moves."""

import pytest
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from games.british import BritishGame, Mode, Party, moves
from games.british.computer.players import choose_random_move
from games.british.model.house import Phase
from games.british.model.sheets import OPEN
from games.core.game import Close, Entrant, IllegalMove, Substitute
from games.core.rng import SeededRandom
from tests.support.british_driver import ISSUES, SEAT_NAMES, BritishDriver

pytestmark = pytest.mark.slow

seats = st.integers(0, 11)
numbers = st.integers(-1, 13)
issues, parties, choices = st.integers(-1, len(ISSUES)), st.sampled_from(Party), st.sampled_from(moves.Choice)
questions = st.builds(moves.Question, st.sampled_from(moves.Topic), numbers)
public_deeds = st.one_of(
    *(
        st.builds(move_type, numbers)
        for move_type in (moves.Expel, moves.Admit, moves.MoveExpulsion, moves.GivePatronage)
    ),
    *map(st.builds, (moves.PlayWeakLeadership, moves.WithdrawCharge, moves.Resign)),
    st.builds(moves.MoveOrder, st.lists(issues, max_size=2).map(tuple)),
    st.builds(moves.PlayDisunity, issues),
    st.builds(moves.GiveFavours, numbers, numbers),
    st.builds(moves.Apply, parties),
)
deeds = public_deeds | st.builds(moves.VoteOn, questions, choices) | st.builds(moves.Adopt, issues)
acts = st.builds(moves.Act, numbers, deeds, st.booleans())
clauses = st.lists(
    acts | st.builds(moves.Stand, parties, issues) | st.builds(moves.Outcome, questions), max_size=4
).map(tuple)
arbitrary_moves = st.one_of(
    public_deeds,
    *map(st.builds, (moves.WithdrawApplication, moves.Publish)),
    *(st.builds(move_type, st.booleans()) for move_type in (moves.Ready, moves.MuteOffers)),
    *(st.builds(move_type, numbers) for move_type in (moves.TurnAway, moves.WithdrawOffer)),
    st.builds(moves.Vote, numbers, choices | numbers),
    st.builds(moves.Draft, st.lists(st.none() | st.booleans(), min_size=6, max_size=8).map(tuple)),
    st.builds(moves.Promise, acts, numbers, clauses, st.booleans()),
    st.builds(moves.OfferDeal, acts, numbers, acts, numbers),
    st.builds(moves.AnswerOffer, numbers, numbers),
    st.builds(moves.Withhold, numbers, st.booleans()),
)


class RandomPlayMachine(RuleBasedStateMachine):
    """Apply arbitrary moves, host moves and clock advances to one game."""

    @initialize(mode=st.sampled_from(Mode), computers=st.sets(st.sampled_from(SEAT_NAMES)), seed=st.integers(0, 999))
    def deal_game(self, mode, computers, seed):
        self.driver = BritishDriver(computers, seed=str(seed), mode=mode, minutes=10)
        self.game, self.rng = self.driver.game, SeededRandom(str(seed), "any play")

    def try_action(self, action) -> bool:
        """Run `action` and return whether it was legal. Assert that an illegal one leaves the state unchanged."""
        state_before = self.game.dump_json()
        try:
            action()
        except IllegalMove as error:
            assert str(error).endswith(".")
            assert self.game.dump_json() == state_before
            return False
        return True

    @rule(seat=seats, move=arbitrary_moves)
    def try_arbitrary_move(self, seat, move):
        player = self.driver.seats[seat % len(self.driver.seats)]
        if isinstance(move, moves.Promise):
            move = moves.Promise(player.build_act(move.pledge.deed), move.stake, move.clauses, move.any_clause)
        is_legal = player.view.is_legal(move)
        assert self.try_action(lambda: player.play_move(move)) == is_legal

    @rule(count=st.integers(1, 10))
    def play_legal_moves(self, count):
        for _ in range(count):
            player = self.rng.choose_item(self.driver.seats)
            if move := choose_random_move(player.view, self.rng):
                player.play_move(move)
                self.check_each_party_has_leader_or_election()

    @rule()
    def answer_prompts(self):
        for player in (self.driver.seats[seat] for seat in self.game.awaited_seats):
            if legal_moves := player.view.list_legal_moves(moves.Vote, moves.AnswerOffer, moves.Admit, moves.Publish):
                player.play_move(self.rng.choose_item(legal_moves))

    @rule(seconds=st.sampled_from([1, 29, 30, 60, 119, 300]))
    def advance_time(self, seconds):
        self.driver.advance_time(seconds)

    @precondition(lambda self: self.driver.now > 100)
    @rule()
    def close_bargaining(self):
        self.try_action(lambda: self.driver.apply_host_move(Close()))

    @rule(seat=numbers, player_kind=st.sampled_from(["human", "sincere"]))
    def substitute_player(self, seat, player_kind):
        self.try_action(lambda: self.driver.apply_host_move(Substitute(seat, Entrant(name="Zoe", player=player_kind))))

    @invariant()
    def check_favours_and_credit(self):
        members = self.driver.house.members
        assert sum(member.favours for member in members) == 4 * len(members)
        assert all(
            member.favours >= 0 and member.remaining_credit >= 0 and len(member.sheet) <= 10 for member in members
        )

    @invariant()
    def check_each_party_has_leader_or_election(self):
        house = self.driver.house
        for party, caucus in house.caucuses.items():
            members = [member.seat for member in house.list_members(party)]
            assert members
            assert house.count_remaining_patronage(party) >= 0
            # Labour's election waits for a ballot that was open when the Minister left.
            is_election_pending = caucus.ballot and (caucus.ballot.is_election or party is Party.LABOUR)
            assert caucus.leader in members or (caucus.leader is None and is_election_pending)

    @invariant()
    def check_state_round_trips(self):
        assert BritishGame.load_json(self.game.dump_json()).state == self.game.state

    def teardown(self):
        if hasattr(self, "driver"):
            assert self.driver.finish_game()
            self.check_state_round_trips()
            for sitting in self.game.state.sittings:
                assert sitting.house.phase is Phase.OVER
                assert all(line.status is not OPEN for member in sitting.house.members for line in member.sheet)


TestRandomPlay = RandomPlayMachine.TestCase
TestRandomPlay.settings = settings(
    max_examples=25,
    stateful_step_count=50,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
