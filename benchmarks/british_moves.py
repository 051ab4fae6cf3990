"""Time each kind of British move and timer in the largest state.

There are 24 members. Each has ten open promises of three clauses, except those who keep one line free for a timed
move. The target is under 1 ms.
"""

import statistics
import time
from collections.abc import Callable, Iterator
from functools import partial

from games.british import BritishGame, moves
from games.british.moves import Act, Choice, Outcome, Question, Stand, Topic, VoteOn
from games.british.scenario.constants import CONSERVATIVE, LABOUR
from games.british.scenario.rulebook import RULEBOOK_SCENARIO
from games.core.game import HUMAN, Close
from games.core.simulation import deal_among

ISSUES = RULEBOOK_SCENARIO.issue_indexes
WELFARE = RULEBOOK_SCENARIO.issue_names.index("Welfare")
PARTY_SIZE = 12
REPEAT_COUNT = 31
Action = Callable[[BritishGame], object]


def _build_vote_act(seat: int, issue: int) -> Act:
    return Act(seat, VoteOn(Question(Topic.ISSUE, issue % len(ISSUES)), Choice.AYE))


def build_promise(seat: int, line_index: int) -> moves.Promise:
    """Return a promise by `seat` for `line_index` that no single event resolves, so that the sheets stay full."""
    other_seat, issue = (seat + 1 + line_index) % PARTY_SIZE, ISSUES[line_index % len(ISSUES)]
    clauses = (
        _build_vote_act(other_seat, line_index),
        Stand(CONSERVATIVE, issue, adopted=True) if line_index % 2 else Outcome(Question(Topic.ISSUE, issue), True),
        Act(other_seat, moves.GiveFavours(seat, 40)),
    )
    return moves.Promise(Act(seat, moves.GiveFavours(other_seat, 40)), 5, clauses, any_clause=True)


def _iter_actions(game: BritishGame) -> Iterator[tuple[str, Action]]:
    """Yield a named action for every kind of move and timer. The caller applies each before requesting the next."""
    house = game.state.sittings[0].house
    labour, conservatives = house.caucuses[LABOUR], house.caucuses[CONSERVATIVE]

    def build_move_action(seat: int | None, move: moves.Move, name: str = "") -> tuple[str, Action]:
        assert seat is not None
        return name or move.kind, lambda copy: copy.play(seat, move, house.now)

    def build_timer_action(name: str) -> tuple[str, Action]:
        return f"timer: {name}", lambda copy: copy.expire(copy.deadline or 0)

    def iter_vote_actions(choice: Choice | int, name: str) -> Iterator[tuple[str, Action]]:
        open_ballot = labour.ballot or conservatives.ballot
        assert open_ballot
        *earlier_seats, last_seat = open_ballot.awaited_seats
        yield from (build_move_action(seat, moves.Vote(open_ballot.number, choice)) for seat in earlier_seats)
        yield build_move_action(last_seat, moves.Vote(open_ballot.number, choice), f"vote, ending {name}")

    proposer, recipient, promiser, *_ = (member.seat for member in house.list_members(LABOUR) if not member.has_led)
    defector, challenger, *_ = (member.seat for member in house.list_members(CONSERVATIVE) if not member.has_led)
    for seat in range(2 * PARTY_SIZE):
        for line_index in range(9 if seat in (proposer, recipient, promiser) else 10):
            game.play(seat, build_promise(seat, line_index), 0)
    yield build_move_action(promiser, build_promise(promiser, 9))
    offer = moves.OfferDeal(_build_vote_act(proposer, 6), 5, _build_vote_act(recipient, 6), 5)
    yield from (
        build_move_action(proposer, offer),
        build_move_action(proposer, moves.WithdrawOffer(recipient)),
        build_move_action(proposer, offer),
        build_timer_action("an offer"),
    )
    yield from (
        build_move_action(proposer, offer),
        build_move_action(recipient, moves.AnswerOffer(proposer, 3, accept=True)),
    )
    aspirant = next(member.seat for member in house.list_members(LABOUR) if member.is_aspirant)
    yield build_move_action(labour.leader, moves.GivePatronage(aspirant))
    for move in (moves.MuteOffers(), moves.GiveFavours(recipient), moves.PlayDisunity(WELFARE)):
        yield build_move_action(proposer, move)
    yield from (
        build_move_action(proposer, moves.PlayWeakLeadership()),
        build_move_action(proposer, moves.WithdrawCharge()),
        build_timer_action("a warning"),
    )
    yield build_move_action(proposer, moves.MoveOrder((WELFARE,)))
    yield from iter_vote_actions(Choice.AYE, "a motion")
    yield from (build_move_action(conservatives.leader, moves.Expel(defector)), build_timer_action("an expulsion"))
    yield from (
        build_move_action(defector, moves.Apply(CONSERVATIVE)),
        build_move_action(defector, moves.WithdrawApplication()),
    )
    yield from (
        build_move_action(defector, moves.Apply(CONSERVATIVE)),
        build_move_action(conservatives.leader, moves.Admit(defector)),
    )
    yield from (build_move_action(defector, moves.Resign()), build_move_action(defector, moves.Apply(CONSERVATIVE)))
    yield from (build_move_action(conservatives.leader, moves.TurnAway(defector)), build_timer_action("a cool-down"))
    assert conservatives.leader is not None
    yield build_move_action(challenger, moves.MoveExpulsion(conservatives.leader))
    yield from iter_vote_actions(Choice.AYE, "an expulsion")
    yield from iter_vote_actions(challenger, "an election")
    yield from (build_move_action(member.seat, moves.Ready()) for member in house.members)
    yield from (
        build_move_action(challenger, moves.Draft((True,) * len(ISSUES))),
        build_move_action(challenger, moves.Publish()),
    )
    yield from (
        build_timer_action("a programme"),
        build_timer_action("a tied division"),
        build_timer_action("a casting vote"),
        build_timer_action("a pause"),
    )
    yield "the deadline", lambda copy: copy.apply_host_move(Close(), house.now)
    while not labour.is_settled:
        yield from iter_vote_actions(Choice.AYE, "a division")
    yield build_timer_action("the bell, with the election and scores")


def _measure_median_seconds(state_json: bytes, action: Action) -> float:
    def time_call(function: Callable[[], object]) -> float:
        start_time = time.perf_counter()
        function()
        return time.perf_counter() - start_time

    return statistics.median(time_call(partial(action, BritishGame.load_json(state_json))) for _ in range(REPEAT_COUNT))


def measure_actions() -> dict[str, float]:
    """Return the highest median time in seconds for each kind of action. Only the first plain vote is timed."""
    game = deal_among(BritishGame, [HUMAN] * 2 * PARTY_SIZE, "benchmark")
    assert isinstance(game, BritishGame)
    max_seconds: dict[str, float] = {}
    for name, action in _iter_actions(game):
        if name not in max_seconds or name not in ("vote", "ready"):
            max_seconds[name] = max(max_seconds.get(name, 0), _measure_median_seconds(game.dump_json(), action))
        action(game)
    assert game.result
    return max_seconds


def main() -> None:
    print(f"{'British rules, 24 members, full sheets':<48}{'ms':>6}")
    for name, seconds in measure_actions().items():
        print(f"  {name:<46}{seconds * 1000:>6.2f}")


if __name__ == "__main__":
    main()
