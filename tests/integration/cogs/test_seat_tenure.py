"""Seat tenure: removal, rejoining, host transfer, and requests that absent players cannot block."""

import discord
import pytest

from bot.models.session_state import Stage
from bot.session.seats import MAX_JOINS
from games.core.pace import DAY, MINUTE
from tests.integration.helpers import abandon_game, create_manager, for_each_game, run_in_dm
from tests.support.confirmations import confirm_move, run_and_confirm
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
from tests.support.recovery import erase_user


@for_each_game
async def test_tenures_record_each_holder_with_times_and_departure(simulator, kind):
    driver = await start_game(kind, simulator)
    host, seat_holder, _ = driver.users
    seat = driver.get_seat(seat_holder)
    await simulator.advance_time(10)
    await leave_game(seat_holder)
    await simulator.advance_time(5)
    await seat_holder.run_command("game join")
    await simulator.advance_time(5)
    await host.run_command("game substitute", member="Birch")
    await restart_bot(simulator)
    tenures = [
        (
            tenure.entrant.player,
            round(tenure.started_at),
            tenure.ended_at and round(tenure.ended_at),
            tenure.departure,
        )
        for tenure in driver.session.state.tenures
        if tenure.seat == seat
    ]
    assert tenures == [
        ("human", 0, 10, "left"),
        ("sincere", 10, 15, "replaced"),
        ("human", 15, 20, "removed"),
        ("sincere", 20, None, None),
    ]


@for_each_game
@pytest.mark.parametrize("consenting_names", [("Ash",), ("Cedar", "Damson")])
async def test_removed_player_returns_only_with_consent(simulator, kind, consenting_names):
    driver = await start_game(kind, simulator, 4)
    host, removed_user, *_ = driver.users
    seat = driver.get_seat(removed_user)
    await host.run_command("game substitute", member="Birch")
    await restart_bot(simulator)
    assert "need consent" in await removed_user.run_command("game join")
    computer_name = driver.game.state.entrants[seat].name
    assert "need consent" in await removed_user.run_command(
        "game substitute", member=computer_name, **{"with": removed_user.member}
    )
    for user in (user for user in driver.users if user.name in consenting_names):
        assert removed_user not in driver.seated_users
        await user.run_command("game substitute", member=computer_name, **{"with": removed_user.member})
    assert driver.get_seat(removed_user) == seat


async def test_erasure_does_not_undo_removal(simulator):
    driver = await start_british(simulator)
    await driver.host.run_command("game substitute", member="Birch")
    await erase_user(driver.users[1])
    assert "need consent" in await driver.users[1].run_command("game join")


async def test_removed_host_loses_the_authority_to_return_or_end_the_game(simulator):
    driver = await start_british(simulator)
    host, requester, supporter = driver.users
    for user in (requester, supporter):
        await user.run_command("game substitute", member="Ash")
    assert "now has no host" in driver.house_text
    assert "need consent" in await host.run_command("game join")
    assert "That is for the host" in await host.run_command("game pause")
    assert "1 of the 2" in await requester.run_command("game pause")


async def test_removed_manager_cannot_consent_to_their_own_return(simulator):
    manager = create_manager(simulator)
    driver = await start_british(simulator, 2, users=[simulator.add_user("Ash"), manager])
    await driver.host.run_command("game substitute", member="Manager")
    computer_name = driver.game.state.entrants[1].name
    assert "need consent" in await manager.run_command(
        "game substitute", member=computer_name, **{"with": manager.member}
    )


@pytest.mark.parametrize("should_rejoin", [False, True])
async def test_leaving_does_not_cancel_a_request_for_removal(simulator, should_rejoin):
    driver = await start_british(simulator, 5)
    _, subject, requester, supporter, last_supporter = driver.users
    await requester.run_command("game substitute", member="Birch")
    agree_id = get_custom_id(requester.read_channel()[-1], "I agree")
    await click_custom_id(supporter, agree_id)
    await leave_game(subject)
    if should_rejoin:
        await subject.run_command("game join")
    assert "Done" in await click_custom_id(last_supporter, agree_id)
    assert "need consent" in await subject.run_command("game join")


async def test_request_for_removal_does_not_pass_to_the_next_holder(simulator):
    driver = await start_british(simulator, 4)
    host, _, requester, supporter = driver.users
    await requester.run_command("game substitute", member="Birch")
    agree_id = get_custom_id(requester.read_channel()[-1], "I agree")
    await host.run_command("game substitute", member="Birch", **{"with": simulator.add_user("Elm").member})
    assert "no longer open" in await click_custom_id(supporter, agree_id)


async def test_departure_removes_only_own_request_support(simulator):
    driver = await start_british(simulator, 5)
    _, requester, departing_supporter, supporter, departing_user = driver.users
    for user in (requester, departing_supporter):
        await user.run_command("game pause")
    await leave_game(departing_supporter)
    assert "2 of the 3" in await supporter.run_command("game pause")
    await leave_game(departing_user)
    assert "Done" in await requester.run_command("game pause")


async def test_repeated_joining_is_limited(simulator):
    driver = await start_british(simulator, 2)
    for _ in range(MAX_JOINS):
        await leave_game(driver.users[1])
        response = await driver.users[1].run_command("game join")
    assert f"{MAX_JOINS} times" in response


async def test_banned_player_cannot_move_from_a_dm(simulator):
    driver = await start_british(simulator)
    banned_user = driver.users[1]
    assert "You give" in await confirm_move(await run_in_dm(banned_user, "favour", to="Cedar"))
    simulator.guild.remove_member(banned_user.member)
    assert "no longer in that game's server" in await run_in_dm(banned_user, "favour", to="Cedar")
    assert (driver.house.members[1].favours, driver.game.state.entrants[1].player) == (3, "sincere")
    banned_user.member = simulator.guild.add_member(banned_user.member.user)
    assert "need consent" in await banned_user.run_command("game join")


async def test_banned_player_cannot_use_a_dm_button(simulator):
    driver = await start_british(simulator)
    simulator.guild.remove_member((banned_user := driver.users[1]).member)
    assert "no longer in that game's server" in await banned_user.direct_messages[0].click_labels("My hand")
    assert banned_user not in driver.seated_users


@pytest.mark.parametrize("is_seated", [False, True])
async def test_banned_host_cannot_pause_from_a_dm(simulator, is_seated):
    driver = await start_british(simulator)
    if not is_seated:
        await leave_game(driver.host)
    simulator.guild.remove_member(driver.host.member)
    await run_in_dm(driver.host, "game pause")
    assert (driver.session.state.is_paused, driver.session.state.host_id) == (False, 0)


async def test_failed_membership_request_removes_nobody(simulator):
    driver = await start_british(simulator)
    simulator.env.inject_error("GET", "/guilds/*/members/*", status=403, code=50001, times=None)
    assert "You give" in await confirm_move(await run_in_dm(driver.users[1], "favour", to="Cedar"))


@for_each_game
async def test_majority_excludes_users_who_left_guild(simulator, kind):
    driver = await start_game(kind, simulator, 4)
    for user in driver.users[:3]:
        simulator.guild.remove_member(user.member)
    assert "Done" in await driver.users[3].run_command("game pause")
    assert driver.seated_users == driver.users[3:]


async def test_lobby_passes_to_a_player_when_its_host_leaves_the_server(simulator):
    host, visitor = simulator.add_users(2)
    await host.run_command("play british")
    await visitor.run_command("game join")
    simulator.guild.remove_member(host.member)
    assert "Your hand" in await visitor.run_command("game start")
    assert "**Birch** is now the host" in get_channel_text(simulator.house)


async def test_repeated_visitor_does_not_keep_a_lobby_open(simulator):
    host, visitor = simulator.add_users(2)
    await host.run_command("play british")
    for _ in range(2):
        await visitor.run_command("game join")
        await visitor.run_command("game leave")
        await fast_forward_clock(simulator, 45 * MINUTE)
    assert "The lobby has closed" in get_channel_text(simulator.house)


async def test_visitor_starts_a_lobby_whose_host_does_not_answer(simulator):
    host, visitor = simulator.add_users(2)
    await host.run_command("play british")
    await visitor.run_command("game join")
    assert "ask again in 10 minutes" in await visitor.run_command("game start")
    assert get_last_mentioned_names(simulator.house) == {"Ash"}
    await fast_forward_clock(simulator, 9 * MINUTE)
    assert "ask again in 1 minute" in await visitor.run_command("game start")
    await fast_forward_clock(simulator, MINUTE)
    assert "Your hand" in await visitor.run_command("game start")


async def test_objection_makes_a_request_need_a_majority(simulator):
    host, visitor = simulator.add_users(2)
    await host.run_command("play british")
    await visitor.run_command("game join")
    await visitor.run_command("game start")
    oppose_id = get_custom_id(host.read_channel()[-1], "Not now")
    assert "That is for the host" in await click_custom_id(simulator.add_user("Onlooker"), oppose_id)
    await click_custom_id(host, oppose_id)
    await fast_forward_clock(simulator, 11 * MINUTE)
    await visitor.run_command("game start")
    assert create_driver(simulator, []).session.state.stage is Stage.LOBBY


async def test_pause_by_an_absent_host_can_be_lifted_after_a_day(simulator):
    driver = await start_parlamentarium(simulator)
    await driver.host.run_command("game pause")
    assert "ask again in 1 day" in await driver.users[1].run_command("game resume")
    await fast_forward_clock(simulator, DAY)
    await driver.users[1].run_command("game resume")
    assert not driver.session.state.is_paused


@pytest.mark.parametrize("is_active", [False, True])
async def test_unanswered_substitution_applies_only_to_an_inactive_player(simulator, is_active):
    driver = await start_british(simulator)
    _, subject, requester = driver.users
    await requester.run_command("game substitute", member="Birch")
    if is_active:
        await run_and_confirm(subject, "favour", to="Ash")
    await fast_forward_clock(simulator, 10 * MINUTE)
    await requester.run_command("game substitute", member="Birch")
    assert (subject in driver.seated_users) == is_active
    await subject.run_command("game join")
    assert subject in driver.seated_users


async def test_unopposed_substitution_allows_no_irreversible_action_by_one_player(simulator):
    driver = await start_british(simulator, 2)
    host, requester = driver.users
    await requester.run_command("game substitute", member="Ash")
    await fast_forward_clock(simulator, 10 * MINUTE)
    await requester.run_command("game substitute", member="Ash")
    assert "1 of the 2" in await requester.run_command("game substitute", member=driver.game.state.entrants[0].name)
    assert "1 of the 2" in await abandon_game(requester)
    assert "Your hand" in await host.run_command("game join")


async def test_unopposed_substitution_waits_one_day_during_pause(simulator):
    driver = await start_british(simulator, 2)
    await driver.host.run_command("game pause")
    assert "ask again in 1 day" in await driver.users[1].run_command("game substitute", member="Ash")


@pytest.mark.parametrize("is_deleted_first", [False, True])
async def test_unopposed_request_does_not_pass_when_channel_is_deleted(simulator, is_deleted_first):
    driver = await start_parlamentarium(simulator)
    if not is_deleted_first:
        await run_in_dm(driver.users[1], "game substitute", member="Ash")
    simulator.env.backend.delete_channel(simulator.house.id)
    await simulator.advance_time(5)
    for _ in range(2):
        await run_in_dm(driver.users[1], "game substitute", member="Ash")
        await fast_forward_clock(simulator, 10 * MINUTE)
    assert driver.host in driver.seated_users


@pytest.mark.parametrize("subject_index", [0, 1])
async def test_agreeing_to_ones_own_removal_does_not_cancel_it(simulator, subject_index):
    driver = await start_british(simulator, 5)
    subject = driver.users[subject_index]
    await driver.users[2].run_command("game substitute", member=subject.name)
    agree_id = get_custom_id(subject.read_channel()[-1], "I agree")
    for user in (driver.users[3], subject):
        await click_custom_id(user, agree_id)
    assert "need consent" in await subject.run_command("game join")


async def test_rematch_majority_excludes_users_who_left_guild(simulator):
    driver = await start_parlamentarium(simulator, 3)
    await driver.finish_game()
    for user in driver.users[:2]:
        simulator.guild.remove_member(user.member)
    assert "Done" in await driver.users[2].run_command("game rematch")
    assert "**Ash**" in await driver.users[2].run_command("standings")


async def test_visitor_takes_seat_of_user_who_left_guild(simulator):
    driver = await start_parlamentarium(simulator, 4)
    simulator.guild.remove_member(driver.users[2].member)
    assert "You have taken over" in await simulator.add_user("Visitor").run_command("game join")
    assert driver.game.state.entrants[2].name == "Visitor"


async def test_rematch_uses_current_administrator_status(simulator):
    administrator = create_manager(simulator, administrator=True)
    driver = await start_british(simulator, 2, users=[simulator.add_user("Ash"), administrator])
    await driver.finish_game()
    role_id = simulator.env.backend.guilds[simulator.guild.id].members[administrator.member.id].role_ids[0]
    simulator.env.backend.remove_member_role(simulator.guild.id, administrator.member.id, role_id)
    for command in ("game rematch", "game start"):
        await driver.host.run_command(command)
    assert driver.house_text.count("is an administrator") == 1


async def test_rematch_requester_becomes_host(simulator):
    driver = await start_parlamentarium(simulator)
    host, requester = driver.users
    await leave_game(host)
    await driver.finish_game()
    await requester.run_command("game rematch")
    assert create_driver(simulator, []).session.state.host_id == requester.member.id
    assert "forgotten, from 1 game" in await erase_user(host)


async def test_rematch_omits_users_who_left_guild(simulator):
    driver = await start_parlamentarium(simulator, 3)
    await driver.finish_game()
    simulator.guild.remove_member(driver.users[1].member)
    await driver.host.run_command("game rematch")
    assert [player.name for player in create_driver(simulator, []).session.state.players] == ["Ash", "Cedar"]


async def test_rematch_reassigns_players_beyond_party_size(simulator):
    users = simulator.add_users(7)
    await users[0].run_command("play british", labour=6, opponents="sincere")
    for index, user in enumerate(users):
        await user.run_command("game join", party="labour" if index < 6 else "conservative")
    await users[0].run_command("game start")
    driver = await create_driver(simulator, users).end_briefing()
    await driver.finish_game()
    driver.session.state.players[6].side = "labour"
    await users[0].run_command("game rematch")
    assert "Conservative: **Gorse** and 5" in users[0].get_board()


@pytest.mark.parametrize(
    ("command", "options", "capacity"),
    [
        ("play british", {"labour": 8, "conservatives": 7}, 15),
        ("play british", {"labour": 6}, 18),
        ("play british", {"mode": "succession", "labour": 7}, 7),
        ("play parlamentarium", {"seats": 2}, 2),
    ],
)
async def test_requested_size_is_exact(simulator, command, options, capacity):
    host, *other_users, extra_user = simulator.add_users(capacity + 1)
    await host.run_command(command, **options)
    for user in other_users:
        await user.run_command("game join")
    assert "allow more seats in Options" in await extra_user.run_command("game join")
    await host.run_command("game start")
    setup = create_driver(simulator, []).game.state.setup
    assert len(setup.entrants) == capacity
    if "conservatives" in options:
        assert setup.parties.count("labour") == 8


async def test_size_below_current_player_count_is_rejected(simulator):
    host, *other_users = simulator.add_users(3)
    await host.run_command("play parlamentarium")
    for user in other_users:
        await user.run_command("game join")
    assert "table is full, at 2" in await host.get_board().click_labels("Options", "Players", "2 players")
    assert "seats" not in create_driver(simulator, []).session.state.settings


async def test_computer_takes_a_seat_when_every_computer_name_is_used(simulator):
    host, departing_user = simulator.add_users(2)
    await host.run_command("play parlamentarium")
    for name in simulator.bot.presenters["parlamentarium"].computer_names:
        visitor = simulator.add_user(name)
        await visitor.run_command("game join")
        await visitor.run_command("game leave")
    await departing_user.run_command("game join")
    await host.run_command("game start")
    await leave_game(departing_user)
    assert create_driver(simulator, []).game.state.entrants[1].name == "Brabant (2)"


@for_each_game
async def test_pause_suspends_the_briefing(simulator, kind):
    driver = await start_game(kind, simulator, skip_briefing=False)
    await simulator.advance_time(100)
    await driver.host.run_command("game pause")
    await fast_forward_clock(simulator, DAY)
    await driver.host.run_command("game resume")
    await simulator.advance_time(78)
    assert driver.session.state.stage is Stage.BRIEFING
    assert "I'm ready" in driver.host.get_board().labels
    await simulator.advance_time(3)
    assert driver.session.state.stage is Stage.PLAYING


async def test_briefing_that_everyone_leaves_continues_on_return(simulator):
    driver = await start_british(simulator, 1, skip_briefing=False)
    await leave_game(driver.host)
    await driver.host.run_command("game join")
    await driver.host.run_command("game resume")
    assert driver.session.state.stage is Stage.BRIEFING


async def test_paused_briefing_expires_after_14_days(simulator):
    driver = await start_british(simulator, 1, skip_briefing=False)
    await driver.host.run_command("game pause")
    await fast_forward_clock(simulator, 14 * DAY)
    assert "abandoned unscored" in driver.house_text


async def test_briefing_ends_when_a_departure_leaves_a_ready_majority(simulator):
    driver = await start_british(simulator, 2, skip_briefing=False)
    await driver.host.run_command("game ready")
    await leave_game(driver.users[1])
    assert driver.session.state.stage is Stage.PLAYING


@pytest.mark.parametrize("is_erased", [False, True])
async def test_host_who_read_both_rooms_cannot_take_a_seat(simulator, is_erased):
    host, player = simulator.add_users(2)
    await host.run_command("play british")
    await host.run_command("game leave")
    await player.run_command("game join")
    await host.run_command("game start")
    if is_erased:
        await erase_user(host)
        assert not can_read(host, simulator.get_room("labour"))
    assert "every party's room" in await host.run_command("game join")
    assert "every party's room" in await player.run_command("game substitute", member="Huyton", **{"with": host.member})


@pytest.mark.parametrize("is_in_dm", [False, True])
async def test_new_administrator_is_announced_once(simulator, is_in_dm):
    driver = await start_british(simulator)
    promoted_user = driver.users[1]
    role = simulator.guild.create_role("Admins", permissions=discord.Permissions(administrator=True))
    simulator.env.backend.add_member_role(simulator.guild.id, promoted_user.member.id, role.id)
    for _ in range(2):
        command = (
            run_in_dm(promoted_user, "favour", to="Ash") if is_in_dm else promoted_user.run_command("favour", to="Ash")
        )
        assert "You give" in await confirm_move(await command)
    assert driver.house_text.count("**Birch** is an administrator") == 1


async def test_game_cannot_move_into_an_old_party_room(simulator):
    finished_driver = await start_british(simulator, 1)
    await finished_driver.finish_game()
    old_room = simulator.get_room("labour")
    driver = await start_british(simulator, 1, users=finished_driver.users)
    simulator.env.backend.delete_channel(simulator.house.id)
    await simulator.advance_time(1)
    assert "party room" in await driver.host.run_command("game resume", old_room)
    assert driver.session.state.channel_id == simulator.house.id
