"""The lengths that a host chooses for a British game, and its waits under quiet hours."""

from datetime import UTC, datetime, timedelta
from itertools import repeat

import pytest

from bot.demo.simulator import open_simulator
from bot.models.session_state import Player
from cogs.british.lobby import build_lobby_options, plan_seating
from games.core.game import Entrant
from games.core.pace import DAY, HOUR
from tests.support.confirmations import confirm_move
from tests.support.game_driver import create_driver
from tests.support.lobby_driver import list_timestamps, set_game_quiet_hours

NOON = datetime(2027, 1, 6, 12, tzinfo=UTC)
ACTIVE_DAY_SECONDS = 16 * HOUR


def plan_game(day_seconds=DAY, **settings):
    players = [Player(user_id=seat + 1, name=f"Player {seat}") for seat in range(6)]
    return plan_seating(players, settings, repeat(Entrant(name="Computer", player="sincere")), day_seconds)


@pytest.fixture
async def driver(tmp_path, errors_logged):
    """Start a game by post of six Conservatives at `NOON`, which is quiet from 22:00 to 06:00."""
    async with open_simulator(tmp_path / "test.db", "test", start_time=NOON, heartbeat_seconds=HOUR) as simulator:
        users = simulator.add_users(6)
        await users[0].run_command("play british", pace="post", opponents="sincere")
        for user in users:
            await user.run_command("game join", party="conservative")
        await set_game_quiet_hours(users[0], "UTC", "22:00", "06:00")
        await users[0].run_command("game start")
        yield await create_driver(simulator, users).end_briefing()


def read_hours_from_noon(text):
    return [round((time - NOON) / timedelta(hours=1)) for time in list_timestamps(text)]


def test_default_by_post_counts_whole_days_with_their_quiet_hours():
    plan = plan_game(ACTIVE_DAY_SECONDS, pace="post")
    timing = plan.setup.build_timing()
    assert (timing.play, timing.ballot, timing.window) == (4 * ACTIVE_DAY_SECONDS, 12 * HOUR, 6 * HOUR)
    assert timing.skips_idle_windows
    assert "4 days to bargain, and 12 hours for each vote. You get 6 hours" in plan.notes[0]


def test_note_shows_the_chosen_lengths_and_the_setup_holds_play_time():
    plan = plan_game(ACTIVE_DAY_SECONDS, pace="post", ballot_seconds=2 * DAY, window_seconds=DAY)
    assert (plan.setup.ballot_seconds, plan.setup.window_seconds) == (2 * ACTIVE_DAY_SECONDS, ACTIVE_DAY_SECONDS)
    assert "2 days for each vote. You get 1 day" in plan.notes[0]


def test_window_is_no_longer_than_a_ballot():
    assert "You get 2 hours" in plan_game(pace="post", ballot_seconds=2 * HOUR).notes[0]


def test_window_option_states_its_limit():
    assert "at most the time for each vote" in build_lobby_options()["window_seconds"].label


@pytest.mark.parametrize("day_seconds", [ACTIVE_DAY_SECONDS, DAY])
def test_note_mentions_quiet_hours_only_if_there_are_any(day_seconds):
    notes = plan_game(day_seconds, pace="post").notes
    assert any("does not count the quiet hours" in note for note in notes) is (day_seconds < DAY)


def test_live_game_stores_only_the_lengths_that_were_chosen():
    setup = plan_game(ballot_seconds=90).setup.model_dump()
    assert {"ballot_seconds", "window_seconds", "skips_idle_windows"} & set(setup) == {"ballot_seconds"}


def test_succession_allows_for_a_second_reading_time():
    teams_plan, succession_plan = (plan_game(pace="post", mode=mode) for mode in ("teams", "succession"))
    assert succession_plan.max_duration_seconds == 2 * teams_plan.max_duration_seconds + 12 * HOUR


async def test_half_time_warning_gives_the_real_deadline(driver):
    await driver.simulator.env.advance_time(2 * DAY + HOUR)
    [warning] = (line for line in driver.house_text.splitlines() if "Half time" in line)
    assert read_hours_from_noon(warning) == [96]


async def test_challenge_window_and_cooldown_include_quiet_hours(driver):
    leader, member, *_ = driver.list_party_users("conservative")
    await driver.simulator.env.advance_time(8 * HOUR)
    confirmation = await leader.run_command("party expel", member=member.name)
    assert read_hours_from_noon(confirmation.text) == [22]
    confirmation = await member.run_command("motion expel", member=leader.name)
    assert "1 day, plus any quiet hours" in confirmation
    await confirm_move(confirmation)
    for user in driver.users:
        await confirm_move(await user.run_command("vote", choice="no"))
    await driver.simulator.env.advance_time(4 * HOUR)
    # The wait is 120 hours of play from 20:00, which ends at 12:00 on the eighth day after. It is now midnight.
    for options in ({"member": leader.name}, {}):
        assert "in 7 days 12 hours" in await member.run_command("motion expel", **options)
