"""The lengths that a host chooses apply to Parlamentarium's timers, and count calendar days under quiet hours."""

import re
from datetime import UTC, datetime
from itertools import repeat

import pytest

from bot.demo.simulator import open_simulator
from bot.models.quiet_hours import QuietHours
from bot.models.session_state import Player
from cogs.parlamentarium.presenter import ParlamentariumPresenter
from cogs.parlamentarium.screens.prompts import compute_pass_delays
from games.core.game import Entrant
from games.core.pace import DAY, HOUR, Pace
from games.parlamentarium import Action, ParlamentariumGame
from games.parlamentarium.model.moves import Pass, Play, React, Vote
from games.parlamentarium.model.state import Phase
from tests.support.game_driver import create_driver
from tests.support.reaction_driver import submit_move

NOON = datetime(2027, 1, 6, 12, tzinfo=UTC)
ACTIVE_DAY_SECONDS = 16 * HOUR


def plan_game(day_seconds=DAY, **settings):
    players = [Player(user_id=seat + 1, name=f"Player {seat}") for seat in range(4)]
    return ParlamentariumPresenter().plan_seating(players, settings, repeat(Entrant(name="Computer")), day_seconds)


@pytest.mark.parametrize("pace", Pace)
def test_default_lengths_are_not_stored(pace):
    assert set(plan_game(pace=pace).setup.model_dump()) == {"entrants", "pace", "legislation"}


def test_note_shows_the_chosen_lengths_and_the_setup_holds_play_time():
    plan = plan_game(ACTIVE_DAY_SECONDS, pace="post", choice_seconds=2 * DAY, window_seconds=DAY)
    assert (plan.setup.choice_seconds, plan.setup.window_seconds) == (2 * ACTIVE_DAY_SECONDS, ACTIVE_DAY_SECONDS)
    assert "2 days a turn" in plan.notes[0]
    assert "or 1 day by someone" in plan.notes[0]


def test_usual_duration_by_post_is_calendar_time_and_ignores_a_longer_limit():
    day_counts = [
        plan_game(day_seconds, pace="post", choice_seconds=choice_seconds).usual_duration_seconds / day_seconds
        for day_seconds in (DAY, ACTIVE_DAY_SECONDS)
        for choice_seconds in (DAY, 3 * DAY)
    ]
    assert day_counts == pytest.approx([day_counts[0]] * 4)


@pytest.mark.parametrize("pace", Pace)
def test_automatic_pass_is_never_later_than_the_window(pace):
    for window_seconds in ParlamentariumPresenter().lobby_options["window_seconds"].choices:
        assert max(filter(None, compute_pass_delays(pace, window_seconds))) <= window_seconds


@pytest.mark.parametrize("seed", list(map(str, range(10))))
def test_slowest_play_ends_within_the_maximum_duration(seed):
    plan = plan_game(pace="post", choice_seconds=6 * HOUR, window_seconds=DAY)
    game, play_time = ParlamentariumGame.deal_game(plan.setup, seed), 0
    while game.result is None:
        play_time = game.deadline - 1
        moves = [(seat, move) for seat in game.awaited_seats for move in game.list_choices(seat)]
        seat, move = min(moves, key=lambda item: not isinstance(item[1], React))
        if isinstance(move, Pass | Vote):
            game.expire(play_time := game.deadline)
        else:
            game.play(seat, move, play_time)
    assert plan.max_duration_seconds / 2 < play_time <= plan.max_duration_seconds


def read_hours_from_noon(message):
    """Return each relative timestamp in `message`, in hours after `NOON`."""
    return [round((int(time) - NOON.timestamp()) / HOUR) for time in re.findall(r"<t:(\d+):R>", message.text)]


async def test_shown_deadlines_are_the_real_ones_under_quiet_hours(tmp_path, errors_logged):
    async with open_simulator(tmp_path / "test.db", "test", start_time=NOON, heartbeat_seconds=HOUR) as simulator:
        users = simulator.add_users(2)
        await users[0].run_command("play parlamentarium", pace="post")
        await users[1].run_command("game join")
        driver = create_driver(simulator, users)
        async with driver.session.begin_transaction() as transaction:
            transaction.session_state.quiet_hours = QuietHours(start_hour=22, end_hour=6, time_zone="UTC")
            transaction.session_state.settings["window_seconds"] = 12 * HOUR
        await users[0].run_command("game start")
        await driver.end_briefing()
        await simulator.advance_time(5)
        first_seat, second_seat = driver.game.state.table.turn_order
        first, second = map(driver.get_user_at_seat, (first_seat, second_seat))
        assert read_hours_from_noon(first.get_board()) == read_hours_from_noon(await first.run_command("hand")) == [24]
        driver.game.state.table.members[first_seat].actions += (Action.STEAL_1,)
        driver.override_game()
        await submit_move(driver, first, Play(driver.game.state.prompt, Action.STEAL_1, (second_seat,)))
        await simulator.advance_time(5)
        assert read_hours_from_noon(first.get_board()) == [20]
        # The hand gives the deadline in its next step, and again in its catch-up.
        assert read_hours_from_noon(await second.run_command("hand")) == [20, 20]
        await simulator.env.advance_time(20 * HOUR - 60)
        assert driver.game.state.phase is Phase.WINDOW
        await simulator.env.advance_time(120)
        assert driver.game.state.phase is Phase.TURN
