"""Seeded random games with advance votes, and with extreme lengths."""

from collections import Counter
from dataclasses import replace

import pytest

from games.british import BritishGame, BritishSetup, Mode, moves
from games.british.computer.players import choose_random_move
from games.british.model import events
from games.british.moves import Act, Choice
from games.british.rules import advance_votes
from games.british.scenario.constants import CONSERVATIVE, LABOUR
from games.core.game import HUMAN, Entrant
from games.core.pace import DAY, HOUR, MINUTE, Pace
from games.core.record import Record, build_record
from games.core.replay import replay_record
from games.core.rng import SeededRandom
from games.core.steps import Step
from tests.support.british_driver import ISSUES, BritishDriver, build_vote

SEEDS = [f"advance/{index}" for index in range(6)]
STEPS_PER_SITTING = 200


def deal_game(seed, computer_count=0, mode=Mode.TEAMS, **options):
    parties = (LABOUR,) * 6 + (CONSERVATIVE,) * 6 if mode is Mode.TEAMS else ()
    entrants = [
        Entrant(name=f"Seat {seat}", player="random" if seat < computer_count else HUMAN)
        for seat in range(len(parties) or 6)
    ]
    setup = BritishSetup(entrants=entrants, parties=parties, mode=mode, **{"minutes": 10} | options)
    return BritishGame.deal_game(setup, seed)


def choose_move(view, rng):
    """Return a random legal move or None, with advance votes, promised votes and readiness over-represented."""
    issues = advance_votes.list_coming_issues(view.house)
    if issues and not rng.draw_one_in(3):
        votes = tuple((issue, rng.choose_item([*Choice, None])) for issue in issues if rng.draw_one_in(2))
        pledge = Act(view.seat, build_vote(rng.choose_item(issues), rng.choose_item(list(Choice))))
        advance_move = moves.SetAdvanceVotes(votes, len(view.me.sheet))
        move = rng.choose_item([advance_move, advance_move, moves.Promise(pledge, 1), moves.Ready()])
        return move if view.is_legal(move) else None
    return choose_random_move(view, rng)


def generate_moves(game, seed):
    """Yield a time, a seat and its move until `game` ends. The caller applies each move."""
    rng, now = SeededRandom(seed, "moves"), 0.0
    while True:
        now += game.view(None).house.timing.play / STEPS_PER_SITTING
        game.expire(now)
        if game.result:
            return
        seat = rng.draw_below(len(game.state.entrants))
        if move := choose_move(game.view(seat), rng):
            yield now, seat, move


@pytest.mark.parametrize("mode", Mode)
@pytest.mark.parametrize("computer_count", [0, 4])
def test_game_is_verified_from_its_record(mode, computer_count):
    seed = f"record/{mode}/{computer_count}"
    game = deal_game(seed, computer_count, mode, skips_idle_windows=True, ballot_seconds=20, window_seconds=10)
    steps = []
    for now, seat, move in generate_moves(game, seed):
        steps.append(Step(now, seat, move, game.play(seat, move, now)))
        if isinstance(move, moves.SetAdvanceVotes):
            assert BritishGame.load_json(game.dump_json()).state == game.state
    assert any(isinstance(step.move, moves.SetAdvanceVotes) for step in steps)
    record = Record.model_validate_json(build_record(game, steps).model_dump_json())
    assert replay_record(record, BritishGame).state == game.state


@pytest.mark.parametrize("seed", SEEDS)
def test_no_other_view_depends_on_a_vote_before_it_is_cast(seed):
    game = deal_game(seed, 4, skips_idle_windows=True)
    secret_move_count = 0
    for now, seat, move in generate_moves(game, seed):
        if not isinstance(move, moves.SetAdvanceVotes):
            game.play(seat, move, now)
            continue
        other_seats = [None, *(other_seat for other_seat in range(12) if other_seat != seat)]
        observed_before = [*map(game.view, other_seats), game.deadline, game.awaited_seats]
        if new_events := game.play(seat, move, now):
            assert isinstance(new_events[0], events.BallotOpened)
        else:
            secret_move_count += 1
            assert [*map(game.view, other_seats), game.deadline, game.awaited_seats] == observed_before
    assert secret_move_count


@pytest.mark.parametrize("skips_idle_windows", [False, True])
@pytest.mark.parametrize("seed", SEEDS)
def test_advance_vote_equals_a_vote_by_hand_at_the_opening(seed, skips_idle_windows):
    game, manual_game = (deal_game(seed, skips_idle_windows=skips_idle_windows) for _ in range(2))
    pending_votes, cast_votes, counts = {}, {}, Counter()

    def vote_unless_suspended(seat, division, choice, warned_line_count, now):
        view, vote = manual_game.view(seat), moves.Vote(division.number, choice)
        broken_lines = view.list_broken_lines(vote)
        if any(line is new_line for line in broken_lines for new_line in view.me.sheet[warned_line_count:]):
            return False
        manual_game.play(seat, vote, now)
        return True

    def cast_votes_by_hand(now):
        house = manual_game.state.sittings[0].house
        for seat, issue in [*pending_votes]:
            if house.members[seat].party is not LABOUR:
                del pending_votes[seat, issue]
        while division := manual_game.state.sittings[0].house.caucuses[LABOUR].division:
            if keys := sorted(key for key in pending_votes if key[1] == division.question.subject):
                for seat, issue in keys:
                    choice, warned_line_count = pending_votes.pop((seat, issue))
                    if vote_unless_suspended(seat, division, choice, warned_line_count, now):
                        counts["cast"] += 1
                        if choice is not Choice.ABSTAIN:
                            cast_votes[seat, division.number] = choice, warned_line_count
            elif casting_vote := cast_votes.pop((division.caster, division.number), None):
                vote_unless_suspended(division.caster, division, *casting_vote, now)
            else:
                return

    def expire_timers(now):
        while (deadline := manual_game.deadline) is not None and deadline <= now:
            manual_game._handle_deadline()
            cast_votes_by_hand(deadline)

    for now, seat, move in generate_moves(game, seed):
        expire_timers(now)
        game.play(seat, move, now)
        if isinstance(move, moves.SetAdvanceVotes):
            for issue, choice in move.votes:
                pending_votes.pop((seat, issue), None)
                pending_votes |= {(seat, issue): (choice, move.warned_line_count)} if choice else {}
        else:
            manual_game.play(seat, move, now)
            cast_votes_by_hand(now)
        assert (
            replace(game.state.sittings[0], advance_votes=(), advance_casting_vote=None)
            == manual_game.state.sittings[0]
        )
    expire_timers(float("inf"))
    assert game.state == manual_game.state
    assert counts["cast"]


@pytest.mark.parametrize(
    ("minutes", "ballot_seconds", "window_seconds"),
    [(DAY // MINUTE, 2 * DAY, DAY), (DAY // MINUTE, 2 * HOUR, DAY), (14 * DAY // MINUTE, 2 * HOUR, HOUR)],
)
def test_game_with_extreme_lengths_ends_within_its_bound(minutes, ballot_seconds, window_seconds):
    options = {"minutes": minutes, "ballot_seconds": ballot_seconds, "window_seconds": window_seconds}
    game = deal_game("lengths", 4, pace=Pace.POST, skips_idle_windows=True, **options)
    timing = game.view(None).house.timing
    assert timing.window <= min(timing.ballot, timing.closing / 2)
    for now, seat, move in generate_moves(game, "lengths"):
        game.play(seat, move, now)
    assert game.view(None).house.now <= timing.compute_max_sitting_seconds(len(ISSUES))


def test_unset_lengths_and_votes_are_not_stored():
    state_json = BritishDriver(pace=Pace.POST).game.dump_json().decode()
    keys = ("ballot_seconds", "window_seconds", "skips_idle_windows", "advance_votes", "advance_casting_vote")
    assert [key for key in keys if key in state_json] == []
