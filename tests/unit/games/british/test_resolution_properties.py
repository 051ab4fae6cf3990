"""Tests of promise resolution in seeded random games, against the independent `promise_oracle`."""

import random
from collections import Counter

import pytest

from games.british import BritishGame, Party, moves
from games.british.computer.players import build_random_act, choose_random_move
from games.british.model.house import Phase
from games.british.moves import Act
from games.core.game import Close
from games.core.rng import SeededRandom
from games.core.simulation import deal_among
from tests.support import promise_oracle
from tests.support.british_driver import WELFARE

pytestmark = pytest.mark.slow

GAME_COUNT = 20
MOVE_KINDS = (moves.Vote, moves.Admit, moves.TurnAway, moves.Publish, moves.Apply, moves.Withhold)


class RandomGame:
    """Simulate twelve humans who make frequent deals, act on their promises and often move just before the bell."""

    def __init__(self, seed, revision):
        self.game = deal_among(BritishGame, ["human"] * 12, f"judge/{seed}", revision)
        self.rng, self.seeded_rng = random.Random(seed), SeededRandom(str(seed), "judge")
        self.now, self.history = 0.0, promise_oracle.History()

    @property
    def house(self):
        return self.game.state.sittings[0].house

    def try_move(self, seat, move):
        is_legal = move is not None and self.game.view(seat).is_legal(move)
        if is_legal:
            self.history.record_step(self.game, self.now, self.game.play(seat, move, self.now))
        return is_legal

    def advance_clock(self, seconds):
        self.now += seconds
        while (deadline := self.game.deadline) is not None and deadline <= self.now:
            self.history.record_step(self.game, deadline, self.game.expire(deadline))

    def choose_seat(self):
        leaders = [caucus.leader for caucus in self.house.caucuses.values() if caucus.leader is not None]
        return self.rng.choice([*range(12), *leaders * 4])

    def build_act(self, seat, partner):
        if self.rng.random() < 0.25:
            return Act(seat, moves.GiveFavours(partner, self.rng.randint(1, 3)))
        act = build_random_act(self.game.view(seat), seat, self.seeded_rng)
        return Act(seat, act.deed, does=self.rng.random() < 0.75)

    def make_promise(self):
        seat, partner = self.choose_seat(), self.choose_seat()
        for _ in range(10):
            own_act, partner_act = self.build_act(seat, partner), self.build_act(partner, seat)
            if self.rng.random() < 0.3:
                if self.try_move(seat, moves.Promise(own_act, 1, (partner_act,) * self.rng.randint(0, 1))):
                    return
            elif self.try_move(seat, moves.OfferDeal(own_act, 1, partner_act, 1)):
                offer = next(offer for offer in self.game.view(partner).received_offers if offer.sender == seat)
                self.try_move(partner, moves.AnswerOffer(seat, offer.number, accept=True))
                return

    def act_on_promise(self):
        lines = [line for member in self.house.members for line in member.sheet if line.status == "open"]
        terms = [term for line in lines for term in (line.promise.pledge, *line.promise.clauses)]
        if acts := [term for term in terms if isinstance(term, Act)]:
            act = self.rng.choice(acts)
            match act.deed:
                case moves.MoveOrder():
                    self.try_move(act.seat, moves.MoveOrder((WELFARE,)))
                case moves.Admit(applicant) if self.house.members[applicant].application is None:
                    self.try_move(applicant, moves.Resign())
                    self.try_move(applicant, moves.Apply(Party.CONSERVATIVE))
                case moves.Apply():
                    self.try_move(act.seat, moves.Resign())
                    self.try_move(act.seat, act.deed)
                case deed:
                    self.try_move(act.seat, deed)

    def answer_prompt(self):
        seat = self.choose_seat()
        if legal_moves := self.game.view(seat).list_legal_moves(*MOVE_KINDS):
            self.try_move(seat, self.rng.choice(legal_moves))

    def make_random_move(self):
        seat = self.choose_seat()
        self.try_move(seat, choose_random_move(self.game.view(seat), self.seeded_rng))

    def play_game(self):
        actions = [self.make_promise, self.act_on_promise, self.answer_prompt, self.make_random_move]
        while self.game.result is None:
            self.rng.choices(actions, weights=(3, 3, 3, 1))[0]()
            if self.house.phase is Phase.BARGAINING and self.now > 150:
                self.history.record_step(self.game, self.now, self.game.apply_host_move(Close(), self.now))
            is_settlement = self.house.phase is Phase.SETTLEMENT
            self.advance_clock(self.rng.choice((1, 10, 29) if is_settlement else (0, 0, 0.25, 1, 2, 10)))
        return self.history


@pytest.mark.parametrize("first_seed", range(0, GAME_COUNT, 10))
def test_promise_resolution_satisfies_the_oracle(first_seed):
    statuses = Counter()
    for seed in range(first_seed, first_seed + 10):
        history = RandomGame(seed, revision=2).play_game()
        assert list(promise_oracle.find_violations(history)) == [], f"seed={seed}"
        statuses.update(line.status for member in history.frames[-1].house.members for line in member.sheet)
    assert statuses["open"] == 0
    assert min(statuses[status] for status in ("kept", "forfeit", "lapsed", "cancelled")) >= 20, statuses


def test_oracle_detects_each_violation_kind_in_revision_1():
    undetected_kinds = {promise_oracle.NO_OPPORTUNITY, promise_oracle.NOT_DELIVERED, promise_oracle.SETTLED_TWICE}
    for seed in range(GAME_COUNT):
        undetected_kinds -= {
            kind for kind, _ in promise_oracle.find_violations(RandomGame(seed, revision=1).play_game())
        }
        if not undetected_kinds:
            break
    assert undetected_kinds == set()
