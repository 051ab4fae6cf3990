"""Conversations stay within the limits of a player, a game and a guild, and an idle one makes way."""

import pytest

from bot import screens
from bot.demo.simulator import open_simulator
from bot.runtime.permissions import MAX_GUILD_CHANNELS
from bot.services.conversation_limits import MAX_OPENINGS_PER_HOUR, MAX_PER_GAME, MAX_PER_OPENER
from bot.ui import layout
from games.british import moves
from games.british.moves import Act
from games.core.pace import DAY, MINUTE
from tests.support.conversations import (
    close_conversation,
    list_conversation_channels,
    list_reader_names,
    open_conversation,
    run_talk,
    set_bot_permissions,
)
from tests.support.game_driver import get_channel_text, restart_bot, start_british, start_parlamentarium


def get_channel_ids(simulator):
    return {channel.id for channel in list_conversation_channels(simulator)}


@pytest.mark.parametrize(("pace", "idle_seconds"), [("live", 10 * MINUTE), ("post", 2 * DAY)])
async def test_player_limit_replaces_only_the_longest_idle_conversation(tmp_path, errors_logged, pace, idle_seconds):
    async with open_simulator(tmp_path / "backbench.db", "test", heartbeat_seconds=3600) as simulator:
        driver = await start_british(simulator, 5, 4, pace=pace)
        ash, *others = driver.users
        await ash.run_command("game pause")
        channels = []
        for partner in others[:MAX_PER_OPENER]:
            channels.append(await open_conversation(ash, partner))
            await simulator.advance_time(1)
        await ash.member.send(channels[2], "An old secret")
        await simulator.env.advance_time(idle_seconds - MINUTE)
        assert "Press Close in one that you started" in await run_talk(ash, others[-1])
        channels.append(await open_conversation(others[-2], ash))
        await others[0].member.send(channels[0], "Still here")
        await open_conversation(others[1], ash)
        await ash.member.send(channels[4], "Still here")
        await restart_bot(simulator)
        await simulator.env.advance_time(2 * MINUTE)
        assert f"closed your idle conversation with **{others[3].name}**" in await run_talk(ash, others[-1])
        assert {channel.id for channel in channels} - get_channel_ids(simulator) == {channels[3].id}


async def test_full_table_fits_one_category_and_reuse_shows_no_old_message(simulator):
    category = simulator.guild.create_category("Games")
    simulator.env.backend.edit_channel(simulator.house.id, {"parent_id": category.id})
    driver = await start_british(simulator, 12, 12)
    users = driver.users
    pairs = [(user, users[(index + step) % 24]) for step in (1, 2) for index, user in enumerate(users)]
    oldest_channel = await open_conversation(*pairs[0])
    await users[0].member.send(oldest_channel, "An old secret")
    await simulator.advance_time(1)
    for pair in pairs[1:MAX_PER_GAME]:
        await open_conversation(*pair)
    assert len(simulator.bot.get_channel(category.id).channels) == 1 + 4 + MAX_PER_GAME <= 50
    refusal = await run_talk(*pairs[-1])
    assert "no space for another conversation" in refusal
    assert not [user.name for user in users if user.name in refusal]
    await simulator.advance_time(11 * MINUTE)
    response = await run_talk(*pairs[-1])
    assert "closed" not in response
    assert len(get_channel_ids(simulator)) == MAX_PER_GAME and oldest_channel.id not in get_channel_ids(simulator)
    new_channel = await open_conversation(*pairs[-1])
    assert list_reader_names(new_channel, users) == ["Birch", "Yew"]
    assert "An old secret" not in get_channel_text(new_channel)


async def test_busiest_hand_lists_its_conversations_within_one_message(simulator):
    users = [simulator.add_user(f"{index:02} " + "_" * 29) for index in range(24)]
    driver = await start_british(simulator, 12, 12, users=users)
    leader, *colleagues = driver.list_party_users("labour")
    for opener, *partners in zip(colleagues, colleagues[1:], colleagues[2:], strict=False):
        await open_conversation(opener, leader, *partners)
    seat, other_seats = driver.get_seat(leader), list(map(driver.get_seat, colleagues))
    clauses = tuple(Act(other_seat, moves.PlayDisunity(0)) for other_seat in other_seats[:3])
    for other_seat in other_seats[:9]:
        gift = Act(seat, moves.GiveFavours(other_seat))
        driver.game.play(seat, moves.Promise(gift, 1, clauses), driver.play_time)
        driver.game.play(
            other_seat, moves.OfferDeal(Act(other_seat, moves.PlayDisunity(1)), 1, gift, 1), driver.play_time
        )
    driver.override_game()
    with driver.use_bot_clock():
        spec = screens.render_hand(driver.session, driver.session.state.find_player(leader.member.id))
    assert layout.fits_one_message(spec.prepend_text("x" * 400))
    hand = await leader.run_command("hand")
    assert "9 conversations" in hand and "Accept" in hand.labels
    assert any(custom_id.endswith(":::talk") for _, custom_id, _ in hand.components)
    assert (await run_talk(leader)).text.count("<#") == 9


async def test_opening_and_closing_repeatedly_is_limited(simulator):
    ash, birch = (await start_parlamentarium(simulator)).users
    await ash.run_command("game pause")
    for _ in range(MAX_OPENINGS_PER_HOUR):
        await close_conversation(birch, await open_conversation(ash, birch))
    assert "conversations an hour. Try again in" in await run_talk(ash, birch)
    await close_conversation(ash, await open_conversation(birch, ash))
    await simulator.env.advance_time(61 * MINUTE)
    assert list_reader_names(await open_conversation(ash, birch), [ash, birch]) == ["Ash", "Birch"]


async def test_full_category_puts_the_channel_outside_it(simulator):
    category = simulator.guild.create_category("Games")
    ash, birch = (await start_parlamentarium(simulator)).users
    for channel in (simulator.house, *(simulator.guild.create_text_channel(f"other-{index}") for index in range(49))):
        simulator.env.backend.edit_channel(channel.id, {"parent_id": category.id})
    await simulator.env.settle()
    assert simulator.bot.get_channel((await open_conversation(ash, birch)).id).category is None


async def test_nearly_full_guild_refuses_until_a_conversation_is_idle(simulator):
    ash, birch, cedar = (await start_parlamentarium(simulator, 3)).users
    await ash.run_command("game pause")
    await open_conversation(ash, birch)
    for index in range(MAX_GUILD_CHANNELS - 4):
        simulator.guild.create_text_channel(f"other-{index}")
    await simulator.env.settle()
    assert "ask a server manager to delete some channels" in await run_talk(ash, cedar)
    await simulator.advance_time(11 * MINUTE)
    assert {(await open_conversation(ash, cedar)).id} == get_channel_ids(simulator)


async def test_parlamentarium_starts_without_the_permission_that_talk_names(simulator):
    await set_bot_permissions(simulator, manage_channels=False)
    driver = await start_parlamentarium(simulator)
    assert "I need Manage Channels on this server. Ask a server manager" in await run_talk(*driver.users)
    assert driver.session.state.should_clock_run and not driver.session.state.conversations
    await set_bot_permissions(simulator)
    assert list_reader_names(await open_conversation(*driver.users), driver.users) == ["Ash", "Birch"]
