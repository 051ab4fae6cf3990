"""Rules, standings, privacy, voice rooms, the guild greeting, rate limits and board reposting."""

import discord

from bot.demo.simulator import SimulatedGuild
from games.core.pace import DAY, HOUR
from tests.integration.helpers import dump_database, export_and_verify, for_each_game
from tests.support.british_forms import offer_deal
from tests.support.confirmations import run_and_confirm
from tests.support.game_driver import (
    get_channel_text,
    leave_game,
    restart_bot,
    start_british,
    start_game,
    start_parlamentarium,
)
from tests.support.recovery import erase_user


async def test_rules_default_to_current_game(simulator):
    driver = await start_parlamentarium(simulator)
    assert "A bill is before parliament" in await driver.host.run_command("rules")
    assert "A bill is before parliament" in await driver.host.get_board().click_labels("How to play")


async def test_standings_show_games_wins_ratings_and_promises_kept(simulator):
    driver = await start_british(simulator, 6, 6)
    assert "No game has been finished" in await driver.host.run_command("standings")
    for pledge in ("Not to resign", "To resign"):
        await (await driver.host.run_command("promise")).click_labels("Resigning", pledge, "That is all", "Stake 2")
    game = driver.game
    await driver.finish_game()
    rows = (await driver.host.run_command("standings")).text.splitlines()
    winner = game.state.entrants[game.result.winners[0]].name
    assert rows[2].startswith(f"1\\. **{winner}**, rated 10")
    assert "1 win in 1 game" in rows[2]
    assert next(row for row in rows if "**Ash**" in row).endswith("kept 1 of 2 promises")


@for_each_game
async def test_erasure_removes_user_and_keeps_game_for_others(simulator, kind, tmp_path):
    users = [simulator.add_user("Ash"), simulator.add_user("secret", nick="Very_Private")]
    driver = await start_game(kind, simulator, 2, users=users, pace="quick")
    erased_user = users[1]
    await leave_game(erased_user)
    await erased_user.run_command("game join")
    assert "has not ended" in await erase_user(erased_user)
    await driver.finish_game()
    assert "forgotten, from 1 game" in await erase_user(erased_user)
    await restart_bot(simulator)
    database_dump = dump_database(simulator)
    assert "Private" not in database_dump
    assert str(erased_user.member.id) not in database_dump
    assert b"Former player 2" in (await export_and_verify(driver.host, tmp_path))["csv"]
    assert "**Ash**" in await driver.host.run_command("standings")


async def test_offer_notification_goes_to_house_when_dms_are_disabled(simulator):
    users = simulator.add_users(2)
    await (await users[1].run_command("privacy")).click_labels("No DMs")
    driver = await start_british(simulator, 2, users=users)
    await offer_deal(users[0], "Birch", "1 favour", "Support Welfare", "6 points", "8 points")
    assert users[1].direct_messages == []
    assert driver.house_text.endswith(
        f"There is an offer in your hand. Press **My hand** to answer it. {users[1].member.mention}"
    )


async def test_guild_data_is_deleted_thirty_days_after_bot_removal(simulator):
    removed_guild_driver, other_guild_driver = (
        await start_british(simulator, 1),
        await start_parlamentarium(SimulatedGuild(simulator.env), 2, pace="post"),
    )
    backend = simulator.env.backend
    backend.emit("GUILD_DELETE", {"id": str(simulator.guild.id)})
    del backend.guilds[simulator.guild.id]
    await simulator.env.settle()
    for downtime_seconds, is_stored in ((30 * DAY - HOUR, True), (HOUR, False)):
        await restart_bot(simulator, downtime_seconds=downtime_seconds)
        await simulator.advance_time(5)
        assert (
            removed_guild_driver.id in dump_database(simulator),
            other_guild_driver.id in dump_database(simulator),
        ) == (is_stored, True)


async def test_resigning_member_is_disconnected_from_party_voice_room(simulator):
    driver = await start_british(simulator, 3)
    [voice_room], other_channel = simulator.list_rooms(is_voice=True), simulator.guild.create_voice_channel("lounge")
    resigning_user, remaining_user, other_channel_user = driver.users
    for user, channel in (
        (resigning_user, voice_room),
        (remaining_user, voice_room),
        (other_channel_user, other_channel),
    ):
        await user.member.join_voice(channel)
    for user in (resigning_user, other_channel_user):
        await run_and_confirm(user, "party resign")
    channel_by_user = {
        user_id: state.channel_id for user_id, state in simulator.guild.voice_states().items() if state.channel_id
    }
    assert channel_by_user == {remaining_user.member.id: voice_room.id, other_channel_user.member.id: other_channel.id}


async def test_guild_join_posts_instructions_and_missing_permissions(simulator):
    backend = simulator.env.backend
    await simulator.env.settle()
    for role_id in backend.guilds[simulator.guild.id].members[backend.bot_user.id].role_ids:
        backend.edit_role(simulator.guild.id, role_id, {"permissions": discord.Permissions(manage_channels=True).value})
    await simulator.env.settle()
    message_count = len(simulator.house.history())
    await simulator.bot.cogs["GuildEventListeners"].on_guild_join(simulator.bot.get_guild(simulator.guild.id))
    assert len(simulator.house.history()) == message_count + 1
    assert "`/play british` or `/play parlamentarium`" in get_channel_text(simulator.house)
    assert "My role still needs Manage Roles." in get_channel_text(simulator.house)


async def test_move_rate_limit_applies_per_user(simulator):
    await restart_bot(simulator, moves_per_minute=20)
    limited_user, other_user = (await start_british(simulator, 2)).users
    await simulator.advance_time(61)
    responses = []
    for index in range(21):
        responses.append(await limited_user.run_command("offers", computers=bool(index % 2)))
        await simulator.advance_time(1)
    assert ["limit is 20 moves a minute" in response for response in responses] == [False] * 20 + [True]
    assert "You give" in await run_and_confirm(other_user, "favour", to="Ash")
    await simulator.advance_time(61)
    assert "You give" in await run_and_confirm(limited_user, "favour", to="Birch")


async def test_lookups_are_rate_limited(simulator):
    await restart_bot(simulator, moves_per_minute=60)
    limited_user, other_user = (await start_british(simulator, 2)).users
    await simulator.advance_time(11)
    responses = [await limited_user.run_command("whips") for _ in range(61)]
    assert ["limit is 60 commands and presses" in response for response in responses] == [False] * 60 + [True]
    assert "Your hand" in await other_user.run_command("hand")


async def test_game_limit_applies_per_guild(simulator):
    await restart_bot(simulator, games_per_server=2)
    responses = [
        await user.run_command("play british", simulator.guild.create_text_channel(user.name))
        for user in simulator.add_users(3)
    ]
    assert ["2 games open, which is the most" in response for response in responses] == [False, False, True]
    assert "lobby is open" in await SimulatedGuild(simulator.env).add_user("Other").run_command("play british")


async def test_command_tree_fits_discord_limits_and_syncs_only_on_change(simulator):
    def count_characters(node):
        children = [*node.get("options", ()), *node.get("choices", ())]
        assert len(node.get("options", ())) <= 25
        assert 1 <= len(node.get("description", "x")) <= 100
        assert node.get("description") != "…" and not node.get("description", "").endswith("…")
        assert node.get("type") != 3 or node.get("choices") or node["max_length"] <= 200
        return (
            len(node["name"])
            + len(node.get("description", ""))
            + len(str(node.get("value", "")))
            + sum(map(count_characters, children))
        )

    tree = simulator.bot.tree
    commands = [command.to_dict(tree) for command in tree.get_commands()]
    assert len(commands) <= 100
    assert max(map(count_characters, commands)) <= 8000
    assert all((command["contexts"], command["integration_types"]) == ([0, 1], [0]) for command in commands)
    assert not (
        simulator.bot.intents.members or simulator.bot.intents.presences or simulator.bot.intents.message_content
    )
    await restart_bot(simulator)
    assert sum(request.method == "PUT" for request in simulator.env.http_requests) == 1


async def test_board_is_reposted_after_later_bot_messages(simulator):
    driver = await start_british(simulator)
    for _ in range(5):
        await run_and_confirm(driver.host, "favour", to="Birch")
        await run_and_confirm(driver.users[1], "favour", to="Ash")
    board_indexes = [index for index, message in enumerate(driver.host.read_channel()) if "Who's who" in message.labels]
    assert len(board_indexes) == 1
    assert board_indexes[0] >= len(driver.host.read_channel()) - 3
    assert driver.house_text.count("1 favour.") == 10


async def test_board_is_reposted_after_user_messages(simulator):
    driver = await start_parlamentarium(simulator)
    for _ in range(20):
        await driver.host.member.send(simulator.house, "Hear, hear")
    assert any(label.startswith("Play a card") for label in driver.host.read_channel()[-1].labels)
