"""Host actions, majority requests, seat changes and room cleanup."""

import pytest

from bot.models.session_state import Stage
from games.core.pace import DAY, HOUR
from tests.integration.helpers import create_manager, for_each_game
from tests.support.confirmations import run_and_confirm
from tests.support.game_driver import (
    can_read,
    click_custom_id,
    create_driver,
    fast_forward_clock,
    get_channel_text,
    get_custom_id,
    get_last_mentioned_names,
    leave_game,
    restart_bot,
    start_british,
    start_game,
    start_parlamentarium,
)


@for_each_game
async def test_pause_stops_clock_and_rejects_moves(simulator, kind):
    driver = await start_game(kind, simulator)
    await simulator.advance_time(10)
    await driver.host.run_command("game pause")
    state_before = driver.game.dump_json()
    await restart_bot(simulator, downtime_seconds=DAY)
    await simulator.advance_time(300)
    assert "paused" in await driver.host.run_command("vote", choice="no")
    assert driver.game.dump_json() == state_before
    await driver.host.get_board().click_labels("Resume")
    await simulator.advance_time(5)
    assert driver.play_time == pytest.approx(15)


@for_each_game
async def test_extend_postpones_deadline(simulator, kind):
    driver = await start_game(kind, simulator)
    deadline_before = driver.house.ends if kind == "british" else driver.game.deadline
    await driver.host.run_command("game extend", minutes=7)
    assert (driver.house.ends if kind == "british" else driver.game.deadline) == deadline_before + 420
    assert "extended by 7 minutes" in driver.house_text


async def test_close_starts_settlement_once(simulator):
    driver = await start_british(simulator, 3)
    await driver.host.run_command("game close")
    assert get_last_mentioned_names(simulator.get_room("labour")) == {"Ash", "Birch", "Cedar"}
    assert "already over" in await driver.users[1].run_command("game close")


async def test_parlamentarium_has_no_deadline_to_close(simulator):
    assert "no bargaining clock" in await (await start_parlamentarium(simulator)).host.run_command("game close")


@for_each_game
async def test_end_requires_confirmation_and_reveals_no_secret(simulator, kind):
    driver = await start_game(kind, simulator)
    confirmation = await driver.host.run_command("game end")
    assert driver.session.state.is_live
    seed = driver.game.state.seed
    await confirmation.click_labels("End the game")
    assert "abandoned, with no scores" in driver.house_text
    assert seed not in driver.house_text
    assert "played to the end" in await driver.host.run_command("game export")
    assert "lobby is open" in await driver.host.run_command(f"play {kind}")


async def test_guild_manager_can_run_host_actions_and_spectator_cannot(simulator):
    driver = await start_british(simulator)
    assert "That is for the host" in await simulator.add_user("Onlooker").run_command("game pause")
    await create_manager(simulator).run_command("game pause")
    assert driver.session.state.is_paused


async def test_request_needs_majority_counts_each_user_once_and_expires(simulator):
    driver = await start_british(simulator, 5)
    _, requester, supporter, late_supporter, _ = driver.users
    assert "1 of the 3" in await requester.run_command("game pause")
    assert "already asked" in await requester.run_command("game pause")
    agree_id = get_custom_id(requester.read_channel()[-1], "I agree")
    assert "2 of the 3" in await click_custom_id(supporter, agree_id)
    await simulator.advance_time(601)
    assert "no longer open" in await click_custom_id(late_supporter, agree_id)
    assert not driver.session.state.is_paused


@for_each_game
async def test_player_who_leaves_is_replaced_by_computer_and_can_rejoin(simulator, kind):
    driver = await start_game(kind, simulator)
    departing_user = driver.users[1]
    seat = driver.get_seat(departing_user)
    await leave_game(departing_user)
    assert driver.game.state.entrants[seat].player == "sincere"
    assert departing_user.direct_messages == []
    assert "not playing" in await departing_user.run_command("hand")
    assert "Your hand" in await departing_user.run_command("game join")
    assert (driver.get_seat(departing_user), driver.game.state.entrants[seat].name) == (seat, "Birch")


async def test_late_joiner_takes_computer_seat_and_second_hand_is_denied(simulator):
    driver = await start_british(simulator, 2)
    late_joiner, replaced_user = simulator.add_user("Late"), driver.users[1]
    assert "Your hand: Conservative" in await late_joiner.run_command("game join", party="conservative")
    assert can_read(late_joiner, simulator.get_room("conservative"))
    await driver.host.run_command("game substitute", member="Birch", **{"with": simulator.add_user("Heir").member})
    assert "may not see a second hand" in await replaced_user.run_command("game join")
    assert "has seen another hand" in await driver.host.run_command(
        "game substitute", member="Finchley", **{"with": replaced_user.member}
    )


async def test_host_who_has_seen_hand_gets_no_room_access_after_leaving(simulator):
    driver = await start_british(simulator, 2, 1)
    await leave_game(driver.host)
    assert not any(can_read(driver.host, room) for room in simulator.list_rooms())


@for_each_game
async def test_game_without_players_is_paused_then_expires(simulator, kind):
    driver = await start_game(kind, simulator, 1)
    await leave_game(driver.host)
    assert "Everyone has left" in driver.house_text
    await fast_forward_clock(simulator, 14 * DAY)
    assert "abandoned unscored" in driver.house_text


async def test_clear_deletes_rooms(simulator):
    driver = await start_british(simulator, 1, 1)
    assert "No game has finished" in await driver.host.run_command("game clear")
    await driver.finish_game()
    assert "in 7 days" in get_channel_text(simulator.get_room("labour"))
    assert not can_read(driver.host, simulator.get_room("conservative"))
    assert "party room" in await driver.host.run_command("play british", simulator.get_room("labour"))
    await (await driver.host.run_command("game clear")).click_labels("Delete the rooms")
    assert list(simulator.guild.channels) == ["house"]


async def test_rooms_are_deleted_after_seven_days(simulator):
    driver = await start_british(simulator, 1)
    await driver.finish_game()
    await restart_bot(simulator, downtime_seconds=7 * DAY - HOUR)
    await simulator.advance_time(5)
    assert simulator.list_rooms()
    await restart_bot(simulator, downtime_seconds=HOUR)
    await simulator.advance_time(5)
    assert list(simulator.guild.channels) == ["house"]
    assert not simulator.bot.session_manager.active_runners


async def test_substitution_is_reachable_by_buttons(simulator):
    driver = await start_british(simulator)
    await driver.host.get_board().click_labels("My hand", "Board", "Pause, extend or end", "Substitute", "Birch")
    assert "takes over the seat of **Birch**" in driver.house_text


async def test_status_shows_recent_events(simulator):
    driver = await start_british(simulator)
    await run_and_confirm(driver.host, "favour", to="Birch")
    assert "Lately in the House" in (status := await driver.users[2].run_command("game status"))
    assert status.text.endswith("**Ash** gives **Birch** 1 favour.")


async def test_end_abandons_lobby(simulator):
    [host] = simulator.add_users(1)
    await host.run_command("play british")
    session = create_driver(simulator, [host]).session
    await host.run_command("game end")
    assert session.state.stage is Stage.ABANDONED
