"""Which game a command resolves to: from a thread, from another channel, and after the game ends."""

import pytest
from simcord.builders import ChannelHandle

from bot.demo.simulator import SimulatedGuild, SimulatedUser
from games.core.pace import DAY, HOUR
from i18n.formatting import format_signed
from tests.integration.helpers import abandon_game, create_manager, for_each_game, run_in_dm
from tests.support.game_driver import (
    click_custom_id,
    fetch_autocomplete_choices,
    get_custom_id,
    restart_bot,
    start_british,
    start_game,
    start_parlamentarium,
)

RULES_INTRODUCTIONS = {"british": "The British Party Game", "parlamentarium": "A bill is before parliament"}


async def create_thread(simulator, parent, owner):
    thread = simulator.env.backend.create_thread(parent.id, "side talk", owner.member.id)
    await simulator.env.settle()
    return ChannelHandle(simulator.env, simulator.guild, thread)


async def host_without_playing(user, kind, channel):
    await user.run_command(f"play {kind}", channel)
    await user.run_command("game leave", channel)


async def backdate_game_end(driver, seconds):
    """Move the game's stored `ended_at` back by `seconds`."""
    with driver.use_bot_clock():
        runner = await driver.simulator.bot.session_manager.fetch_runner(driver.id)
        async with runner.session.begin_transaction() as transaction:
            transaction.session_state.ended_at -= seconds
    await driver.simulator.env.settle()


async def test_join_in_a_thread_under_the_house_finds_the_lobby(simulator):
    host, late_joiner = simulator.add_users(2)
    await host.run_command("play parlamentarium")
    thread = await create_thread(simulator, simulator.house, host)
    assert "You have joined" in await late_joiner.run_command("game join", thread)
    assert "A bill is before parliament" in await simulator.add_user("Onlooker").run_command("rules", thread)
    assert "not a thread" in await host.run_command("play british", thread)


async def test_thread_under_a_room_finds_the_game_before_and_after_the_end(simulator):
    driver = await start_british(simulator, 2)
    thread = await create_thread(simulator, simulator.get_room("labour"), driver.host)
    administrator = create_manager(simulator, "Admin", administrator=True)
    assert "The Labour Party" in await administrator.run_command("game status", thread)
    await driver.finish_game()
    assert "The final scores" in await administrator.run_command("game status", thread)
    assert "The record" in await administrator.run_command("game export", thread)


async def test_resume_in_a_thread_keeps_the_game_in_the_house(simulator):
    driver = await start_parlamentarium(simulator)
    thread = await create_thread(simulator, simulator.house, driver.host)
    await driver.host.run_command("game pause", thread)
    assert "resume the game" in await driver.host.run_command("game resume", thread)
    assert (driver.session.state.is_paused, driver.session.state.channel_id) == (False, simulator.house.id)


async def test_game_picker_names_each_channel(simulator):
    [host] = simulator.add_users(1)
    second_channel, third_channel = (simulator.guild.create_text_channel(name) for name in ("annex", "third"))
    for channel in (simulator.house, second_channel):
        await host_without_playing(host, "british", channel)
    dm_picker = await run_in_dm(host, "game status")
    picker = await host.run_command("game end", third_channel)
    assert dm_picker.labels == [f"{label}, Westminster" for label in picker.labels]
    assert picker.labels == ["The British Party Game, #house", "The British Party Game, #annex"]
    await picker.click_labels(picker.labels[1])
    assert [runner.session.state.channel_id for runner in simulator.bot.session_manager.list_live_runners(None)] == [
        simulator.house.id
    ]


async def test_game_picker_disambiguates_long_identical_channel_names(simulator):
    [host] = simulator.add_users(1)
    channels = [simulator.guild.create_text_channel("x" * 100) for _ in range(2)]
    for channel in channels:
        await host_without_playing(host, "british", channel)
    picker = await host.run_command("game status")
    assert [label[-3:] for label in picker.labels] == ["(1)", "(2)"]
    assert f"(2): <#{channels[1].id}>" in picker


async def test_game_picker_after_restart_reports_expired_command(simulator):
    [host] = simulator.add_users(1)
    for name in ("first", "second"):
        await host_without_playing(host, "british", simulator.guild.create_text_channel(name))
    picker = await host.run_command("who")
    await restart_bot(simulator)
    assert "nothing was done. Type it again" in await picker.click_labels("The British")


@for_each_game
async def test_lookups_after_end_resolve_to_finished_game(simulator, kind):
    driver = await start_game(kind, simulator, 2, pace="quick")
    host, spectator = driver.host, simulator.add_user("Onlooker")
    hand_custom_id = get_custom_id(host.get_board(), "My hand")
    await driver.finish_game()
    await restart_bot(simulator)
    score_row = f"**Ash** {format_signed(driver.game.scores[driver.get_seat(host)])}"
    dm_response = await run_in_dm(host, "hand")
    for hand in (await host.run_command("hand"), await click_custom_id(host, hand_custom_id), dm_response):
        assert score_row in hand
        assert "Your score" in hand
        assert hand.labels == ["Rematch", "Export", "Who's who", "Rules"]
    assert "Your score" not in await spectator.run_command("hand")
    status = await spectator.run_command("game status")
    assert score_row in status
    assert score_row in await status.click_labels("Who's who", "Birch", "Back")
    assert RULES_INTRODUCTIONS[kind] in await spectator.run_command("rules")
    assert RULES_INTRODUCTIONS[kind] in await status.click_labels("Rules")
    assert await fetch_autocomplete_choices(spectator, "who", "member", "birch") == {"Birch": "Birch"}
    assert "**Birch**" in await spectator.run_command("who", member="birch")


async def test_british_lookups_after_the_end(simulator):
    driver = await start_british(simulator, 2)
    await driver.finish_game()
    assert "whips' sheet" in await driver.host.run_command("whips")
    assert "Your score" in await driver.host.run_command("hand")
    assert "That game is over" in await driver.host.run_command("forecast")
    assert "That game is over" in await driver.host.run_command("bluff")


@for_each_game
@pytest.mark.parametrize("is_abandoned", [False, True])
async def test_moves_after_end_are_rejected(simulator, kind, is_abandoned):
    driver = await start_game(kind, simulator, 2, pace="quick")
    await (abandon_game(driver.host) if is_abandoned else driver.finish_game())
    commands = ("promise", "card pass", "card play", "game join", "game leave", "game pause", "game ready")
    for command in (*commands, "game start", "game extend"):
        assert "That game is over" in await driver.host.run_command(command), command
    assert "That game is over" in await driver.host.run_command("vote", choice="yes")
    assert await fetch_autocomplete_choices(driver.host, "card play", "card") == {}
    assert await fetch_autocomplete_choices(driver.host, "favour", "to") == {}


@for_each_game
async def test_abandoned_game_shows_only_what_was_public(simulator, kind):
    driver = await start_game(kind, simulator, 2)
    host = driver.host
    public_text = (await host.run_command("who", member="Birch")).text
    await abandon_game(driver.host)
    assert (await host.run_command("who", member="Birch")).text == public_text
    hand, status = await host.run_command("hand"), await host.run_command("game status")
    assert hand.text == status.text
    assert hand.text.endswith("no scores and its cards stay secret. Open another with `/play`.")
    assert hand.labels == ["Who's who", "Rules"]


async def test_moves_resolve_to_new_game_and_public_lookups_to_channel_game(simulator):
    finished_driver = await start_parlamentarium(simulator, pace="quick")
    await finished_driver.finish_game()
    other_simulator = SimulatedGuild(simulator.env, simulator.guild, "annex")
    host = SimulatedUser(other_simulator, finished_driver.host.member, "Ash")
    await start_british(other_simulator, 1, users=[host])
    assert "Your hand: Labour" in await finished_driver.host.run_command("hand")
    assert "The final scores" in await finished_driver.host.run_command("game status")
    assert RULES_INTRODUCTIONS["parlamentarium"] in await finished_driver.host.run_command("rules")
    await backdate_game_end(finished_driver, HOUR)
    assert "The Labour Party" in await finished_driver.host.run_command("game status")


async def test_host_command_in_a_game_that_just_ended_does_not_reach_their_other_game(simulator):
    driver = await start_parlamentarium(simulator, pace="quick")
    await driver.finish_game()
    await host_without_playing(driver.host, "british", simulator.guild.create_text_channel("annex"))
    assert "already over" in await driver.host.run_command("game end")
    assert len(simulator.bot.session_manager.list_live_runners(None)) == 1


async def test_game_that_ended_over_a_week_ago_is_not_found(simulator):
    driver = await start_parlamentarium(simulator)
    await abandon_game(driver.host)
    await backdate_game_end(driver, 7 * DAY + 1)
    assert "There is no game here" in await driver.host.run_command("hand")


async def test_export_in_an_abandoned_rematchs_room_finds_the_finished_game(simulator):
    driver = await start_british(simulator, 2)
    await driver.finish_game()
    await driver.host.run_command("game rematch")
    await driver.host.run_command("game start")
    await abandon_game(driver.host)
    export = await driver.host.run_command("game export", simulator.get_room("labour"))
    assert [driver.id in file.filename for file in export.message.attachments] == [True] * 3


@pytest.mark.parametrize("entry_point", ["command", "press", "export"])
async def test_dm_interaction_is_rejected_after_user_leaves_guild(simulator, entry_point):
    driver = await start_parlamentarium(simulator, pace="quick")
    departing_user = driver.users[1]
    if entry_point == "export":
        await driver.finish_game()
    simulator.guild.remove_member(departing_user.member)
    await simulator.env.settle()
    if entry_point == "press":
        response = await departing_user.direct_messages[0].click_labels("My hand")
    else:
        response = await run_in_dm(departing_user, "game export" if entry_point == "export" else "hand")
    assert "no longer in that game's server" in response
