"""A conversation is readable by exactly its members, has no public effect, and is deleted with the rooms."""

import logging
import random
from datetime import UTC, datetime

import discord
import pytest
from simcord.backend.models import Overwrite
from simcord.enums import OverwriteType

from bot.demo.simulator import open_simulator
from bot.models.quiet_hours import QuietHours
from games.core.pace import DAY, HOUR
from tests.integration.helpers import abandon_game, dump_database, for_each_game
from tests.support.confirmations import run_and_confirm
from tests.support.conversations import (
    close_conversation,
    find_linked_channel,
    list_conversation_channels,
    list_reader_names,
    open_conversation,
    run_talk,
    set_bot_permissions,
)
from tests.support.game_driver import get_channel_text, leave_game, restart_bot, start_british, start_game
from tests.support.recovery import (
    create_backup,
    erase_user,
    execute_sql,
    get_database_path,
    list_doctor_failures,
    restart_with_damage,
)

VIEW = discord.Permissions.view_channel.flag


@pytest.fixture
async def slow_simulator(tmp_path, errors_logged):
    """Yield a simulator that crosses days quickly, and starts on a Monday at noon."""
    start_time = datetime(2030, 1, 7, 12, tzinfo=UTC)
    async with open_simulator(tmp_path / "bot.db", "test", start_time=start_time, heartbeat_seconds=HOUR) as simulator:
        yield simulator


def read_public_output(driver):
    """Return what is shown outside conversations, and the journal, from which the export is built."""
    simulator = driver.simulator
    channels = [simulator.house, *simulator.list_rooms("labour"), *simulator.list_rooms("conservative")]
    return (
        [get_channel_text(channel) for channel in channels],
        execute_sql(get_database_path(simulator), "SELECT * FROM journal"),
    )


async def substitute_player(driver, name, incoming_user):
    await driver.host.run_command("game substitute", member=name, **{"with": incoming_user.member})


@for_each_game
async def test_opening_failing_and_closing_have_no_public_effect(simulator, kind, caplog):
    driver = await start_game(kind, simulator)
    ash, birch, cedar = driver.users
    caplog.set_level(logging.DEBUG, "bot")
    expected_output, expected_hand = read_public_output(driver), (await cedar.run_command("hand")).text
    channel = await open_conversation(ash, birch)
    assert not any(user.name.lower() in channel.name for user in driver.users)
    assert simulator.bot.get_channel(channel.id).topic is None
    simulator.env.inject_error("POST", "/guilds/*/channels", status=403, code=60003, times=None)
    assert (await cedar.run_command("hand")).text == expected_hand
    assert "two-factor authentication" in await run_talk(ash, birch, cedar)
    simulator.env.inject_error("DELETE", f"/channels/{channel.id}", status=403, code=50013, times=None)
    await close_conversation(birch, channel)
    assert list_reader_names(channel, driver.users) == []
    assert read_public_output(driver) == expected_output
    assert driver.session.state.should_clock_run
    logged_values = [vars(record) for record in caplog.records if record.name.startswith("bot")]
    assert logged_values and not [values for values in logged_values if "talk" in str(values.get("place"))]


async def test_failed_creation_is_retried_and_pings_once(simulator):
    driver = await start_british(simulator)
    simulator.env.inject_error("POST", "/guilds/*/channels", status=503, times=1)
    assert "cannot make the channel" in await run_talk(driver.host, "Birch")
    assert "no channel yet" in await driver.host.run_command("hand")
    await simulator.advance_time(10)
    [channel] = list_conversation_channels(simulator)
    assert [[user.name for user in message.mentions] for message in channel.history()] == [["Birch"]]


async def test_talk_retries_a_creation_that_has_failed_for_minutes(simulator):
    driver = await start_british(simulator)
    simulator.env.inject_error("POST", "/guilds/*/channels", status=403, code=60003, times=6)
    await run_talk(driver.host, "Birch")
    await simulator.advance_time(300)
    assert list_conversation_channels(simulator) == []
    assert list_reader_names(await open_conversation(driver.host, "Birch"), driver.users) == ["Ash", "Birch"]


@for_each_game
async def test_conversation_follows_the_seat(simulator, kind):
    driver = await start_game(kind, simulator)
    (ash, birch, cedar), zed = driver.users, simulator.add_user("Zed")
    users, channel = [*driver.users, zed], await open_conversation(birch, cedar)
    await substitute_player(driver, "Birch", zed)
    assert list_reader_names(channel, users) == ["Cedar", "Zed"]
    header, notice = cedar.read_channel(channel)
    assert "**Zed**" in header and "**Zed** now has the seat of **Birch**" in notice
    assert (await open_conversation(zed, cedar)).id == channel.id
    await leave_game(zed)
    assert list_reader_names(channel, users) == ["Cedar"]
    assert "**Zed** has left this conversation" in get_channel_text(channel)
    await zed.run_command("game join")
    assert list_reader_names(channel, users) == ["Cedar", "Zed"]
    assert f"<#{channel.id}>" not in await ash.run_command("hand")


async def test_members_are_warned_in_secret_while_a_former_holder_cannot_be_removed(simulator):
    driver = await start_game("parlamentarium", simulator)
    _, birch, cedar = driver.users
    channel, zed = await open_conversation(birch, cedar), simulator.add_user("Zed")
    await set_bot_permissions(simulator, manage_roles=False)
    await substitute_player(driver, "Birch", zed)
    await simulator.advance_time(30)
    messages = [*cedar.direct_messages, *cedar.list_ephemeral_messages()]
    assert sum("Someone else can read your conversation" in message for message in messages) == 1
    assert "Manage Roles" in await run_talk(cedar, zed)
    assert "conversation" not in driver.house_text and driver.session.state.should_clock_run
    await set_bot_permissions(simulator)
    assert list_reader_names(channel, [*driver.users, zed]) == ["Cedar", "Zed"]


@pytest.mark.parametrize("target", ["everyone", "role", "player", "outsider"])
async def test_access_that_a_moderator_adds_is_revoked(simulator, target):
    driver, role = await start_british(simulator), simulator.guild.create_role("Coaches")
    channel, coach = await open_conversation(*driver.users[:2]), simulator.add_user("Coach", roles=[role])
    target_id, target_type = {
        "everyone": (simulator.guild.id, OverwriteType.ROLE),
        "role": (role.id, OverwriteType.ROLE),
        "player": (driver.users[2].member.id, OverwriteType.MEMBER),
        "outsider": (coach.member.id, OverwriteType.MEMBER),
    }[target]
    simulator.env.backend.set_overwrite(channel.id, Overwrite(target_id, target_type, VIEW, 0))
    await simulator.env.settle()
    assert list_reader_names(channel, [*driver.users, coach]) == ["Ash", "Birch"]
    assert get_channel_text(channel).count("private again") == 1


async def test_deleted_channel_is_recreated_without_a_second_ping(simulator):
    driver = await start_british(simulator)
    simulator.env.backend.delete_channel((await open_conversation(*driver.users[:2])).id)
    await simulator.env.settle()
    [channel] = list_conversation_channels(simulator)
    assert list_reader_names(channel, driver.users) == ["Ash", "Birch"]
    assert "Private conversation" in get_channel_text(channel) and not channel.history()[0].mentions


async def test_ping_waits_for_the_end_of_quiet_hours_and_causes_no_digest(slow_simulator):
    driver = await start_british(slow_simulator, pace="post")
    with driver.use_bot_clock():
        async with driver.session.begin_transaction() as transaction:
            transaction.session_state.quiet_hours = QuietHours(start_hour=13, end_hour=15, time_zone="UTC")
    await slow_simulator.env.advance_time(1.5 * HOUR)
    channel = await open_conversation(*driver.users[:2])
    assert driver.session.state.silenced_participant_indexes == []
    await restart_bot(slow_simulator)
    assert [message.mentions for message in channel.history()] == [[]]
    await slow_simulator.env.advance_time(2 * HOUR)
    _, invitation = channel.history()
    assert [user.name for user in invitation.mentions] == ["Birch"] and not invitation.flags.silent


@for_each_game
@pytest.mark.parametrize("is_cleared", [True, False], ids=["clear", "retention"])
async def test_conversation_is_deleted_with_the_rooms(slow_simulator, kind, is_cleared):
    driver = await start_game(kind, slow_simulator)
    channel = await open_conversation(*driver.users[1:])
    await abandon_game(driver.host)
    await restart_bot(slow_simulator)
    assert "The game is over" in get_channel_text(channel)
    assert list_reader_names(channel, driver.users) == ["Birch", "Cedar"]
    if is_cleared:
        await run_and_confirm(driver.host, "game clear")
    else:
        await slow_simulator.env.advance_time(7 * DAY + 2 * HOUR)
    assert slow_simulator.list_rooms() == []
    assert list(slow_simulator.bot.session_manager.iter_runners()) == []


@pytest.mark.parametrize("has_conversation", [False, True])
async def test_clear_does_not_reveal_whether_there_was_a_conversation(simulator, has_conversation):
    driver = await start_game("parlamentarium", simulator)
    if has_conversation:
        await open_conversation(*driver.users[1:])
    await abandon_game(driver.host)
    assert "Done" in await run_and_confirm(driver.host, "game clear")
    assert "no rooms left" in await run_and_confirm(driver.host, "game clear")


@for_each_game
@pytest.mark.parametrize("is_finished", [False, True], ids=["live", "finished"])
async def test_forget_me_removes_the_user_from_a_conversation(simulator, kind, is_finished):
    driver = await start_game(kind, simulator)
    _, birch, cedar = driver.users
    channels = [await open_conversation(birch, cedar), await open_conversation(driver.host, birch)]
    await (abandon_game(driver.host) if is_finished else leave_game(birch))
    await erase_user(birch)
    await simulator.advance_time(1)
    assert not [value for value in ("Birch", str(birch.member.id)) if value in dump_database(simulator)]
    assert [list_reader_names(channel, driver.users) for channel in channels] == [["Cedar"], ["Ash"]]
    assert "Birch" not in driver.host.get_board(channels[1]).text


@for_each_game
async def test_backup_is_not_taken_for_stale_and_a_later_conversation_is_collected(slow_simulator, kind):
    driver = await start_game(kind, slow_simulator)
    ash, birch, cedar = driver.users
    await ash.run_command("game pause")
    stored_channel = await open_conversation(ash, birch)
    backup_path = create_backup(slow_simulator)
    await birch.member.send(stored_channel, "After the backup")
    lost_channel = await open_conversation(ash, cedar)
    await restart_bot(slow_simulator, database_path=backup_path)
    assert "backup" not in driver.house_text and await list_doctor_failures(backup_path) == ""
    new_channel = await open_conversation(birch, cedar)
    assert (await open_conversation(ash, birch)).id == stored_channel.id
    assert list_reader_names(lost_channel, driver.users) == ["Ash", "Cedar"]
    await slow_simulator.env.advance_time(7 * DAY + 3 * HOUR)
    assert {item.id for item in list_conversation_channels(slow_simulator)} == {stored_channel.id, new_channel.id}


async def test_channel_is_adopted_after_its_delivery_state_is_damaged(simulator):
    driver = await start_game("parlamentarium", simulator)
    channel = await open_conversation(*driver.users[:2])
    await restart_with_damage(simulator, "UPDATE places SET place = '{' WHERE name LIKE 'talk/%'")
    assert [item.id for item in list_conversation_channels(simulator)] == [channel.id]
    assert (await open_conversation(*driver.users[:2])).id == channel.id


async def test_quarantined_game_keeps_its_conversation_until_it_is_cleared(simulator, errors_logged):
    driver = await start_game("parlamentarium", simulator)
    channel = await open_conversation(*driver.users[:2])
    await restart_with_damage(simulator, "UPDATE games SET state = '{'")
    errors_logged.clear()
    assert list_reader_names(channel, driver.users) == []
    await run_and_confirm(driver.host, "game clear")
    assert list_conversation_channels(simulator) == []


@for_each_game
@pytest.mark.parametrize("seed", range(3))
async def test_each_conversation_is_readable_by_exactly_its_members_after_random_actions(simulator, kind, seed):
    driver, rng = await start_game(kind, simulator, 4), random.Random(seed)
    await driver.host.run_command("game pause")
    users = [*driver.users]
    holders = {driver.get_seat(user): user for user in users}
    channels = {}
    for step in range(50):
        human_seats = [seat for seat, holder in holders.items() if holder]
        seat = rng.choice([seat for seat, holder in holders.items() if holder is not driver.host])
        action = rng.choice(["talk", "talk", "talk", "substitute", "leave", "close", "restart"])
        if action == "talk" and len(human_seats) > 1:
            seats = rng.sample(human_seats, rng.randint(2, len(human_seats)))
            response = await run_talk(*(holders[seat] for seat in seats))
            if channel := find_linked_channel(response):
                assert channels.setdefault(frozenset(seats), channel).id == channel.id
            else:
                assert "the most for one player" in response
        elif action == "substitute":
            users.append(simulator.add_user(f"Substitute {step:02}"))
            await substitute_player(driver, driver.game.state.entrants[seat].name, users[-1])
            holders[seat] = users[-1]
        elif action == "leave" and holders[seat]:
            await leave_game(holders[seat])
            holders[seat] = None
        elif action == "close" and holders[seat] and (own_seat_sets := [seats for seats in channels if seat in seats]):
            await close_conversation(holders[seat], channels.pop(rng.choice(own_seat_sets)))
        elif action == "restart":
            await restart_bot(simulator)
        expected_readers = {
            channel.id: {holders[seat].name for seat in seats if holders[seat]} for seats, channel in channels.items()
        }
        readers = {item.id: set(list_reader_names(item, users)) for item in list_conversation_channels(simulator)}
        assert readers == expected_readers, f"step={step}, action={action}"
    stored_rows = execute_sql(get_database_path(simulator), "SELECT name FROM places WHERE name LIKE 'talk/%'")
    assert len(stored_rows) == len(channels)
