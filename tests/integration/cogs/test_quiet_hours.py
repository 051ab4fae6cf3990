"""In the quiet hours of a game by post, moves count, but no deadline falls and nobody is notified."""

from contextlib import asynccontextmanager
from datetime import UTC, datetime

import pytest

from bot.demo.simulator import open_simulator
from games.core.pace import HOUR
from games.parlamentarium.scenario.constants import Action
from tests.support.game_driver import restart_bot
from tests.support.lobby_driver import add_manager, list_timestamps, set_server_quiet_hours
from tests.support.notifications import record_notifications
from tests.support.quiet_hours import advance_to, parse_time, start_quiet_game
from tests.support.reaction_driver import submit_move


@pytest.fixture
def open_game(tmp_path, errors_logged):
    """Return a context manager that yields the driver of six Labour members dealt at a time, and the notifications."""

    @asynccontextmanager
    async def open_game_at(time_text, *, skip_briefing=True, **options):
        start_time = datetime.fromtimestamp(parse_time(time_text), UTC)
        async with open_simulator(
            tmp_path / "quiet.db", "quiet", start_time=start_time, heartbeat_seconds=HOUR
        ) as simulator:
            with record_notifications(simulator) as notifications:
                users = simulator.add_users(6)
                driver = await start_quiet_game(simulator, "british", users, sides=["labour"] * 6, **options)
                yield await driver.end_briefing() if skip_briefing else driver, notifications

    return open_game_at


def list_unix_times(text):
    return [timestamp.timestamp() for timestamp in list_timestamps(text)]


def get_room_board(driver):
    return driver.host.get_board(driver.simulator.get_room("labour"))


async def assert_ballot_closes_at(driver, time_text):
    """Assert that the room's board shows `time_text`, and that the open ballot closes then and no sooner."""
    env, expected_time = driver.simulator.env, parse_time(time_text)
    assert pytest.approx(expected_time, abs=2) in list_unix_times(get_room_board(driver).text)
    while (seconds := expected_time - 3 - env.now().timestamp()) > 0.001:
        await env.advance_time(min(seconds, HOUR))
    assert driver.get_ballot().caster is None
    await env.advance_time(6)
    # With no votes it is tied, so it goes to a casting vote.
    assert driver.get_ballot().caster is not None


@pytest.mark.parametrize(
    ("opens_at", "includes_weekends", "closes_at"),
    [
        ("2027-01-12T08:00", False, "2027-01-12T20:00"),
        ("2027-01-12T20:00", False, "2027-01-13T16:00"),
        ("2027-01-12T02:00", False, "2027-01-12T19:00"),
        ("2027-03-27T20:00", False, "2027-03-28T15:00"),
        ("2027-10-30T19:00", False, "2027-10-31T16:00"),
        ("2027-01-15T20:00", True, "2027-01-18T16:00"),
    ],
)
async def test_ballot_closes_when_shown(open_game, opens_at, includes_weekends, closes_at):
    async with open_game(opens_at, includes_weekends=includes_weekends) as (driver, _):
        await driver.open_first_division()
        await assert_ballot_closes_at(driver, closes_at)


@pytest.mark.parametrize(
    ("stopped_at", "hour_count", "closes_at"),
    [
        ("2027-01-12T21:00", 0, "2027-01-13T16:00"),
        ("2027-01-12T21:00", 1, "2027-01-13T17:00"),
        ("2027-01-12T22:00", 4, "2027-01-13T17:00"),
        ("2027-01-13T01:00", 3, "2027-01-13T16:00"),
        ("2027-01-13T05:00", 4, "2027-01-13T18:00"),
        ("2027-01-13T08:00", 9, "2027-01-14T09:00"),
    ],
)
@pytest.mark.parametrize("cause", ["pause", "restart"])
async def test_only_the_active_part_of_a_stop_delays_a_ballot(open_game, cause, stopped_at, hour_count, closes_at):
    async with open_game("2027-01-12T20:00") as (driver, _):
        await driver.open_first_division()
        await advance_to(driver.simulator, stopped_at)
        if cause == "pause":
            await driver.host.run_command("game pause")
            await driver.simulator.env.advance_time(hour_count * HOUR)
            await driver.host.run_command("game resume")
        else:
            await driver.host.run_command("favour", to="Birch", count=1)
            await restart_bot(driver.simulator, downtime_seconds=hour_count * HOUR)
        await assert_ballot_closes_at(driver, closes_at)


async def test_votes_count_in_quiet_hours_and_the_next_call_waits_for_one_digest(open_game):
    async with open_game("2027-01-12T20:00") as (driver, notifications):
        await driver.open_first_division()
        await advance_to(driver.simulator, "2027-01-13T02:00")
        notifications.clear()
        for user in driver.users:
            await user.run_command("vote", choice="aye")
        assert len(driver.house.divisions) == 1
        await driver.host.run_command("vote", choice="aye")
        await restart_bot(driver.simulator)
        await advance_to(driver.simulator, "2027-01-13T06:59")
        assert notifications == []
        await advance_to(driver.simulator, "2027-01-13T08:00")
        digests = [notification for notification in notifications if "Your vote, please" in notification.text]
        assert sorted(digest.target_id for digest in digests) == [user.member.id for user in driver.users[1:]]
        assert len({notification.target_id for notification in notifications}) == len(notifications)
        assert all(parse_time("2027-01-13T19:00") in list_unix_times(digest.text) for digest in digests)


async def test_deal_in_quiet_hours_is_silent_and_reading_time_runs_from_the_morning(open_game):
    async with open_game("2027-01-12T01:00", skip_briefing=False) as (driver, notifications):
        assert all(user.direct_messages for user in driver.users)
        assert notifications == []
        assert parse_time("2027-01-12T19:00") in list_unix_times(driver.host.get_board().text)
        await advance_to(driver.simulator, "2027-01-12T18:59")
        assert [notification.target_id for notification in notifications] == [user.member.id for user in driver.users]
        assert not driver.session.state.should_clock_run
        await advance_to(driver.simulator, "2027-01-12T19:01")
        assert driver.session.state.should_clock_run


async def test_held_vote_counts_after_five_seconds_in_quiet_hours(open_game):
    async with open_game("2027-01-12T02:00") as (driver, _):
        await driver.open_first_division()
        await (await driver.host.run_command("settings")).click_labels("Turn on")
        assert "Take it back" in (await driver.host.run_command("vote", choice="aye")).labels
        assert driver.get_ballot().votes == ()
        await driver.simulator.advance_time(5.1)
        assert len(driver.get_ballot().votes) == 1


async def test_request_cannot_pass_in_silence_over_a_quiet_weekend(open_game):
    async with open_game("2027-01-16T10:00", includes_weekends=True) as (driver, notifications):
        requester, absent_user = driver.users[1:3]
        assert "2 days 13 hours" in await requester.run_command("game substitute", member=absent_user.name)
        await advance_to(driver.simulator, "2027-01-18T06:59")
        assert notifications == []
        await advance_to(driver.simulator, "2027-01-18T22:58")
        assert absent_user.member.id in [notification.target_id for notification in notifications]
        assert "already asked" in await requester.run_command("game substitute", member=absent_user.name)
        await advance_to(driver.simulator, "2027-01-19T07:01")
        assert "Done" in await requester.run_command("game substitute", member=absent_user.name)


async def test_live_game_ignores_quiet_hours(tmp_path, errors_logged):
    start_time = datetime(2027, 1, 12, 2, tzinfo=UTC)
    async with open_simulator(tmp_path / "live.db", "live", start_time=start_time) as simulator:
        with record_notifications(simulator) as notifications:
            driver = await start_quiet_game(simulator, "parlamentarium", simulator.add_users(2), pace="live")
            await driver.end_briefing()
            await simulator.advance_time(91)
        assert "runs out of time" in driver.house_text
        assert notifications


async def test_invitation_in_quiet_hours_pings_once_in_the_morning(open_game):
    async with open_game("2027-01-12T20:00") as (driver, notifications):
        await advance_to(driver.simulator, "2027-01-13T02:00")
        notifications.clear()
        await driver.host.run_command("talk", **{"with": "Birch"})
        await advance_to(driver.simulator, "2027-01-13T08:00")
        [(unix_time, user_id, _, text)] = notifications
        assert (unix_time, user_id) == (pytest.approx(parse_time("2027-01-13T07:00"), abs=2), driver.users[1].member.id)
        assert "wants to talk" in text


async def test_extension_by_a_day_is_one_calendar_day(open_game):
    async with open_game("2027-01-12T12:00") as (driver, _):
        assert parse_time("2027-01-16T12:00") in list_unix_times(driver.host.get_board().text)
        await driver.host.run_command("game extend", minutes=24 * 60)
        board = driver.host.get_board()
        assert parse_time("2027-01-17T12:00") in list_unix_times(board.text)
        assert "Quiet hours: 23:00 to 07:00" in board


async def test_rematch_takes_the_current_quiet_hours_of_the_server(open_game):
    async with open_game("2027-01-12T12:00") as (driver, _):
        await set_server_quiet_hours(add_manager(driver.simulator), "Tokyo", "22:00", "06:00")
        await driver.host.run_command("game close")
        await advance_to(driver.simulator, "2027-01-22T12:00")
        await driver.host.run_command("game rematch")
        assert "22:00 to 06:00 (Asia/Tokyo)" in driver.host.get_board()


async def test_morning_digest_names_a_card_that_can_be_answered(tmp_path, errors_logged):
    start_time = datetime(2027, 1, 12, 2, tzinfo=UTC)
    async with open_simulator(tmp_path / "a.db", "quiet", start_time=start_time, heartbeat_seconds=HOUR) as simulator:
        driver = await (await start_quiet_game(simulator, "parlamentarium", simulator.add_users(3))).end_briefing()
        seat, members = driver.game.awaited_seats[0], driver.game.state.table.members
        members[seat].actions, members[seat - 1].actions = (Action.GET_INFO,) * 4, (Action.BLOCK,) * 3
        driver.override_game()
        await submit_move(driver, driver.get_user_at_seat(seat), driver.game.list_choices(seat)[0])
        await advance_to(simulator, "2027-01-12T07:01")
        digest = driver.get_user_at_seat((seat - 1) % 3).direct_messages[-1]
        assert "Answer it, or let it pass" in digest and driver.get_user_at_seat(seat).name in digest
        assert list_unix_times(digest.text) == [parse_time("2027-01-12T08:00")]
