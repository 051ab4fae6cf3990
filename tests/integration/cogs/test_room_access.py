"""Party room access follows the game state, and is reconciled with Discord's current permission overwrites."""

import discord
import pytest
from simcord.backend.models import Overwrite
from simcord.enums import OverwriteType

from tests.integration.helpers import abandon_game, dump_database
from tests.support.confirmations import run_and_confirm
from tests.support.game_driver import can_read, get_channel_text, leave_game, restart_bot, start_british
from tests.support.recovery import copy_with_backup_api

VIEW, SEND, CONNECT, SPEAK = (
    getattr(discord.Permissions, name).flag for name in ("view_channel", "send_messages", "connect", "speak")
)
MADE_PRIVATE_TEXT = "private again"
for_each_room_kind = pytest.mark.parametrize("is_voice", [False, True], ids=["text", "voice"])


def get_room(simulator, side="labour", *, is_voice=False):
    return simulator.list_rooms(side, is_voice=is_voice)[-1]


def get_overwrites(simulator, room):
    return {
        overwrite.target_id: (overwrite.allow, overwrite.deny)
        for overwrite in simulator.env.backend.channels[room.id].overwrites
    }


def list_readers(room, users):
    return [user.name for user in users if can_read(user, room)]


async def set_overwrite(simulator, room, target_id, allow=0, deny=0):
    is_role = target_id in simulator.env.backend.guilds[simulator.guild.id].roles
    target_type = OverwriteType.ROLE if is_role else OverwriteType.MEMBER
    simulator.env.backend.set_overwrite(room.id, Overwrite(target_id, target_type, allow, deny))
    await simulator.env.settle()


async def sync_to_category(simulator, room, overwrites=()):
    category = simulator.guild.create_category("Public")
    simulator.env.backend.edit_channel(category.id, {}, overwrites=list(overwrites))
    simulator.env.backend.edit_channel(room.id, {"parent_id": category.id}, overwrites=list(overwrites))
    await simulator.env.settle()


async def assign_role(simulator, user, role):
    simulator.env.backend.edit_member(simulator.guild.id, user.member.id, {"role_ids": [role.id]})
    await simulator.env.settle()


@for_each_room_kind
@pytest.mark.parametrize("is_finished", [False, True], ids=["live", "finished"])
@pytest.mark.parametrize("is_bot_offline", [False, True], ids=["running", "down"])
async def test_room_opened_to_everyone_is_made_private(simulator, is_voice, is_finished, is_bot_offline):
    driver = await start_british(simulator, 2, 1)
    room, text_room = get_room(simulator, is_voice=is_voice), get_room(simulator)
    if is_finished:
        await abandon_game(driver.host)
        await restart_bot(simulator)
        assert list(simulator.bot.session_manager.iter_runners()) == []
    if is_bot_offline:
        simulator.env.backend.channels[room.id].overwrites = []
        await restart_bot(simulator)
    else:
        await sync_to_category(simulator, room)
    assert list_readers(room, [*driver.users, simulator.add_user("Onlooker")]) == ["Ash", "Birch"]
    assert get_channel_text(text_room).count(MADE_PRIVATE_TEXT) == 1


async def test_sync_to_a_category_that_is_open_through_a_role_admits_nobody(simulator):
    driver, role = await start_british(simulator, 1, 1), simulator.guild.create_role("Verified")
    room = get_room(simulator)
    category_overwrites = [
        Overwrite(simulator.guild.id, OverwriteType.ROLE, 0, VIEW),
        Overwrite(role.id, OverwriteType.ROLE, VIEW, 0),
    ]
    bot_id = simulator.env.backend.bot_user.id
    simulator.env.backend.edit_member(simulator.guild.id, bot_id, {"role_ids": [*simulator.guild.me._roles, role.id]})
    await sync_to_category(simulator, room, category_overwrites)
    assert list_readers(room, [*driver.users, simulator.add_user("Onlooker", roles=[role])]) == ["Ash"]


async def test_moderator_overwrites_persist_when_player_joins(simulator):
    driver, role = await start_british(simulator, 2, 1), simulator.guild.create_role("Coaches")
    room, muted_user_id = get_room(simulator), driver.users[1].member.id
    role_holder, outsider, late_joiner = (
        simulator.add_user("Coach", roles=[role]),
        simulator.add_user("Press"),
        simulator.add_user("New"),
    )
    mute_overwrite = get_overwrites(simulator, room)[muted_user_id][0] & ~SEND, SEND
    await set_overwrite(simulator, room, muted_user_id, *mute_overwrite)
    await set_overwrite(simulator, room, role.id, VIEW)
    await set_overwrite(simulator, room, outsider.member.id, VIEW | SEND)
    await late_joiner.run_command("game join", party="labour")
    await restart_bot(simulator)
    assert get_overwrites(simulator, room)[muted_user_id] == mute_overwrite
    assert list_readers(room, [*driver.users, role_holder, outsider, late_joiner]) == [
        "Ash",
        "Birch",
        "Coach",
        "Press",
        "New",
    ]
    notices = [line for line in get_channel_text(room).splitlines() if "can also read" in line]
    assert [(role.mention in line, outsider.member.mention in line) for line in notices] == [
        (True, False),
        (True, True),
    ]
    assert MADE_PRIVATE_TEXT not in get_channel_text(room)


async def test_outsider_is_named_but_not_stored(simulator):
    await start_british(simulator, 1)
    outsider = simulator.add_user("Press")
    await set_overwrite(simulator, get_room(simulator, is_voice=True), outsider.member.id, VIEW | CONNECT | SPEAK)
    assert f"{outsider.member.mention} can also join the Labour voice room" in get_channel_text(get_room(simulator))
    assert str(outsider.member.id) not in dump_database(simulator)


@for_each_room_kind
async def test_admitted_role_never_grants_access_to_other_party(simulator, is_voice):
    driver, role = await start_british(simulator, 1, 2), simulator.guild.create_role("Coaches")
    room, (_, early_holder, late_holder) = get_room(simulator, is_voice=is_voice), driver.users
    role_holder = simulator.add_user("Coach", roles=[role])
    await assign_role(simulator, early_holder, role)
    await set_overwrite(simulator, room, role.id, VIEW)
    await assign_role(simulator, late_holder, role)
    assert list_readers(room, [*driver.users, role_holder]) == ["Ash", "Coach"]
    await role_holder.run_command("game join", party="conservative")
    assert list_readers(room, [*driver.users, role_holder]) == ["Ash"]

    simulator.env.backend.delete_overwrite(room.id, role.id)
    await simulator.env.settle()
    assert set(get_overwrites(simulator, room)) == {simulator.guild.id, simulator.guild.me.id, driver.host.member.id}
    assert "no longer have access" in get_channel_text(get_room(simulator))


@for_each_room_kind
async def test_player_of_the_other_party_admitted_by_a_moderator_is_removed(simulator, is_voice):
    driver = await start_british(simulator, 1, 1)
    room = get_room(simulator, is_voice=is_voice)
    await set_overwrite(simulator, room, driver.users[1].member.id, VIEW)
    assert list_readers(room, driver.users) == ["Ash"]
    assert MADE_PRIVATE_TEXT in get_channel_text(get_room(simulator))


async def test_mute_persists_after_leaving_and_rejoining(simulator):
    driver = await start_british(simulator, 2)
    room, user = get_room(simulator), driver.users[1]
    mute_overwrite = get_overwrites(simulator, room)[user.member.id][0] & ~SEND, SEND
    await set_overwrite(simulator, room, user.member.id, *mute_overwrite)
    await leave_game(user)
    assert not can_read(user, room)
    await user.run_command("game join")
    assert get_overwrites(simulator, room)[user.member.id] == mute_overwrite


@for_each_room_kind
async def test_grant_made_after_a_backup_is_revoked_by_the_restore(simulator, is_voice):
    await start_british(simulator, 1, 1)
    database, late_joiner = simulator.bot.settings.database, simulator.add_user("Late")
    copy_with_backup_api(database, "backup.db")
    await late_joiner.run_command("game join", party="labour")
    copy_with_backup_api("backup.db", database)
    await restart_bot(simulator)
    rooms = simulator.list_rooms(is_voice=is_voice)
    assert [can_read(late_joiner, room) for room in rooms] == [False, False]
    await late_joiner.run_command("game join")
    assert sum(can_read(late_joiner, room) for room in rooms) == 1


async def test_stale_voice_grant_from_the_release_is_revoked(simulator):
    driver, former_player = await start_british(simulator, 1), simulator.add_user("Former")
    room, backend = get_room(simulator, is_voice=True), simulator.env.backend
    user_ids = backend.bot_user.id, driver.host.member.id, former_player.member.id
    backend.channels[room.id].overwrites = [
        Overwrite(simulator.guild.id, OverwriteType.ROLE, 0, VIEW),
        *(Overwrite(user_id, OverwriteType.MEMBER, VIEW | CONNECT | SPEAK, 0) for user_id in user_ids),
    ]
    await restart_bot(simulator)
    assert list_readers(room, [driver.host, former_player]) == ["Ash"]


async def test_nothing_is_posted_in_a_room_that_cannot_be_made_private(simulator):
    driver = await start_british(simulator, 2)
    room = get_room(simulator)
    text_before = get_channel_text(room)
    simulator.env.inject_error("*", f"/channels/{room.id}/permissions/*", status=403, code=60003, times=None)
    await set_overwrite(simulator, room, simulator.guild.id, VIEW)
    await driver.host.get_board(room).click_labels("Ready to settle")
    await driver.open_first_division()
    assert get_channel_text(room) == text_before
    assert "two-factor" in driver.house_text and not driver.session.state.should_clock_run
    simulator.env.backend.faults.clear()
    await simulator.advance_time(10)
    assert MADE_PRIVATE_TEXT in get_channel_text(room) and driver.session.state.should_clock_run


async def test_voice_room_that_cannot_be_made_private_is_reported_and_clock_runs(simulator):
    driver = await start_british(simulator, 1)
    room = get_room(simulator, is_voice=True)
    simulator.env.inject_error("*", f"/channels/{room.id}/permissions/*", status=403, code=60003, times=None)
    await set_overwrite(simulator, room, simulator.guild.id, VIEW)
    await simulator.advance_time(60)
    assert get_channel_text(get_room(simulator)).count("Labour voice room, so it may not be private") == 1
    assert driver.session.state.should_clock_run


async def test_unauthorized_users_are_disconnected_from_voice_room(simulator):
    driver, spectator = await start_british(simulator, 1, 1), simulator.add_user("Onlooker")
    room = get_room(simulator, is_voice=True)
    backend, opponent = simulator.env.backend, driver.users[1]
    for user in (driver.host, spectator):
        backend.set_voice_state(simulator.guild.id, user.member.id, room.id)
    await set_overwrite(simulator, room, simulator.guild.id, VIEW)
    backend.set_voice_state(simulator.guild.id, opponent.member.id, room.id)
    await simulator.env.settle()
    assert list(simulator.guild.voice_states()) == [driver.host.member.id]


async def test_missed_channel_event_is_found_when_an_outsider_acts_in_the_room(simulator):
    await start_british(simulator, 1)
    room, spectator = get_room(simulator), simulator.add_user("Onlooker")
    simulator.env.backend.channels[room.id].overwrites = []
    await spectator.run_command("game status", room)
    assert not can_read(spectator, room)


async def test_member_who_rejoins_the_server_is_readmitted_when_they_act(simulator):
    driver = await start_british(simulator, 2)
    room, user = get_room(simulator), driver.users[1]
    channel = simulator.env.backend.channels[room.id]
    simulator.guild.remove_member(user.member)
    channel.overwrites = [overwrite for overwrite in channel.overwrites if overwrite.target_id != user.member.id]
    await simulator.advance_time(5)
    user.member = simulator.guild.add_member(user.member.user)
    await user.run_command("hand")
    assert can_read(user, room)


async def test_moves_cause_no_access_requests(simulator):
    driver = await start_british(simulator, 2, 1)
    await set_overwrite(simulator, get_room(simulator), simulator.guild.create_role("Coaches").id, VIEW)
    request_count = len(simulator.env.http_requests)
    assert "You give" in await run_and_confirm(driver.host, "favour", get_room(simulator), to="Birch")
    paths = [request.path for request in simulator.env.http_requests[request_count:]]
    assert [path for path in paths if "/messages" not in path and "/interactions" not in path] == []


async def test_erased_player_loses_access_without_notice(simulator):
    driver = await start_british(simulator, 2)
    await abandon_game(driver.host)
    response = await (await driver.users[1].run_command("privacy")).click_labels("Forget me")
    await response.click_labels(response.labels[0])
    assert list_readers(get_room(simulator), driver.users) == ["Ash"]
    assert MADE_PRIVATE_TEXT not in get_channel_text(get_room(simulator))


async def test_leaving_game_keeps_deny_overwrite_against_admitted_role(simulator):
    driver = await start_british(simulator, 2, 1)
    room, opponent, role = get_room(simulator), driver.users[2], simulator.guild.create_role("Press")
    await assign_role(simulator, opponent, role)
    await set_overwrite(simulator, room, role.id, VIEW)
    await leave_game(opponent)
    assert not can_read(opponent, room)


async def test_outsider_admitted_to_both_rooms_cannot_take_a_seat(simulator):
    driver, visitor = await start_british(simulator, 1, 1), simulator.add_user("Visitor")
    for side in ("labour", "conservative"):
        await set_overwrite(simulator, get_room(simulator, side), visitor.member.id, allow=VIEW)
    assert "every party's room" in await visitor.run_command("game join", party="labour")
    assert "every party's room" in await driver.host.run_command(
        "game substitute", member="Finchley", **{"with": visitor.member}
    )
