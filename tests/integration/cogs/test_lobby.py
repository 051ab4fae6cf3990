"""Creating, configuring, joining and starting a game, the briefing, and rematches."""

import pytest

from bot.demo.simulator import SimulatedGuild
from bot.ui.posted_messages import walk_components
from tests.integration.helpers import run_in_dm
from tests.support.game_driver import (
    can_read,
    click_custom_id,
    create_driver,
    get_custom_id,
    get_last_mentioned_names,
    start_british,
)


async def test_lobby_shows_end_time_and_dm_notice(simulator):
    [host] = simulator.add_users(1)
    assert "you are its host" in await host.run_command("play british")
    lobby = host.get_board()
    assert "It usually takes about" in lobby
    assert "every timer runs out, it ends by <t:" in lobby
    assert "I will DM you your cards" in lobby
    assert {"Join", "Leave", "Start"} <= set(lobby.labels)


async def test_single_player_defaults_to_labour_quick_pace_and_eleven_computers(simulator):
    [host] = simulator.add_users(1)
    await host.run_command("play british")
    await host.get_board().click_labels("Start")
    setup = create_driver(simulator, [host]).game.state.setup
    assert setup.pace == "quick"
    assert [entrant.player for entrant in setup.entrants] == ["human"] + ["computer"] * 11
    assert [room.name.split("-")[0] for room in simulator.list_rooms()] == ["labour"]


@pytest.mark.parametrize(
    ("player_count", "expected_labour_count", "expected_pace"), [(5, 5, "quick"), (6, 3, "live"), (15, 8, "live")]
)
async def test_small_group_shares_party_and_large_group_is_balanced(
    simulator, player_count, expected_labour_count, expected_pace
):
    users = simulator.add_users(player_count)
    await users[0].run_command("play british")
    for user in users[1:]:
        await user.get_board().click_labels("Join")
    await users[0].run_command("game start")
    driver = create_driver(simulator, users)
    assert (len(driver.list_party_users("labour")), driver.game.state.setup.pace) == (
        expected_labour_count,
        expected_pace,
    )


@pytest.mark.parametrize(
    "input_text", ["conservative", " Conservatives ", "CON", "Conservative Party", '"conservative"']
)
async def test_party_is_parsed_from_any_input_form(simulator, input_text):
    host, other_user = simulator.add_users(2)
    await host.run_command("play british")
    await other_user.run_command("game join", party=input_text)
    assert "Conservative: **Birch** and 5" in host.get_board()


async def test_joining_full_party_or_full_game_is_rejected(simulator):
    users = simulator.add_users(13)
    await users[0].run_command("play british")
    for user in users[:12]:
        await user.run_command("game join", party="labour")
    assert "benches are full" in await users[12].run_command("game join", party="labour")
    assert "Maple" not in users[0].get_board()

    other_simulator = SimulatedGuild(simulator.env)
    other_users = other_simulator.add_users(5)
    await other_users[0].run_command("play parlamentarium")
    responses = [await user.run_command("game join") for user in other_users[1:]]
    assert ["table is full" in response for response in responses] == [False, False, False, True]


async def test_non_playing_host_reads_both_rooms_and_has_no_hand(simulator):
    host, labour_user, conservative_user = simulator.add_users(3)
    await host.run_command("play british")
    await host.get_board().click_labels("Leave")
    await labour_user.get_board().click_labels("Join Labour")
    await conservative_user.get_board().click_labels("Join Conservative")
    await host.get_board().click_labels("Start")
    assert [can_read(host, room) for room in simulator.list_rooms()] == [True, True]
    assert not can_read(labour_user, simulator.get_room("conservative"))
    assert "hosts without playing" in create_driver(simulator, []).house_text
    assert "not playing" in await host.run_command("hand")
    assert host.direct_messages == []


async def test_only_host_can_set_options(simulator):
    host, other_user = simulator.add_users(2)
    await host.run_command("play british")
    await host.get_board().click_labels(
        "Options", "Labour's size", "9 members", "Computer players", "Sincere", "Forecasts", "Off"
    )
    assert "sets the options" in await other_user.get_board().click_labels("Options")
    await host.run_command("game start")
    setup = create_driver(simulator, [host]).game.state.setup
    assert (setup.parties.count("labour"), setup.entrants[1].player) == (9, "sincere")
    assert "turned forecasts off" in await host.run_command("forecast")


async def test_limit_is_one_game_per_channel_and_per_user_in_guild(simulator):
    host, other_user = simulator.add_users(2)
    other_channel = simulator.guild.create_text_channel("annexe")
    await host.run_command("play british")
    assert "already has a game" in await other_user.run_command("play parlamentarium")
    assert "already in another game" in await host.run_command("play parlamentarium", other_channel)
    await other_user.run_command("play parlamentarium", other_channel)
    assert "already in another game" in await other_user.run_command("game join")
    assert len(simulator.bot.session_manager.list_live_runners(None)) == 2


async def test_clock_starts_when_majority_ends_briefing(simulator):
    driver = await start_british(simulator, 4, skip_briefing=False)
    board_user, command_user, hand_user, _ = driver.users
    await simulator.advance_time(100)
    assert "clock has not started" in await board_user.run_command("favour", to="Birch")
    await board_user.get_board().click_labels("I'm ready")
    await command_user.run_command("party ready")
    assert driver.play_time == 0
    await (await hand_user.run_command("hand")).click_labels("I'm ready")
    await simulator.advance_time(10)
    assert driver.play_time == pytest.approx(10)


async def test_briefing_times_out_after_three_minutes(simulator):
    driver = await start_british(simulator, skip_briefing=False)
    await simulator.advance_time(179)
    assert "clock is running" not in driver.house_text
    await simulator.advance_time(1)
    assert "clock is running" in driver.house_text


async def test_each_player_gets_hand_by_dm_and_mention_in_room(simulator):
    driver = await start_british(simulator, 2, 1, skip_briefing=False)
    for user in driver.users:
        [dm] = user.direct_messages
        issue_lines = [
            line for line in (await user.run_command("hand")).text.splitlines() if line.startswith(tuple("👍👎🤷"))
        ]
        assert len(issue_lines) == 7
        assert all(line in dm for line in issue_lines)
    assert get_last_mentioned_names(simulator.get_room("labour")) == {"Ash", "Birch"}


async def test_dms_are_rate_limited(simulator):
    simulator.bot.rate_limiter._dm_interval_seconds = 0.2
    start_time = simulator.env.now()
    await start_british(simulator, 3, skip_briefing=False)
    assert (simulator.env.now() - start_time).total_seconds() == pytest.approx(5 * 0.2, abs=0.01)


async def test_rematch_keeps_teams_and_starts_from_final_lead(simulator):
    driver = await start_british(simulator, 1, 1)
    await driver.finish_game()
    lead, hands = driver.game.result.election.final_lead, driver.game.state.sittings[0].hands
    rematch_id = get_custom_id(driver.host.read_channel()[-1], "Rematch")
    await click_custom_id(driver.host, rematch_id)
    assert "already has a game" in await click_custom_id(driver.host, rematch_id)
    await driver.host.run_command("game start")
    rematch_driver = create_driver(simulator, driver.users)
    assert rematch_driver.game.state.initial_lead == lead
    assert rematch_driver.game.state.sittings[0].hands != hands
    assert [rematch_driver.get_member(user).party for user in driver.users] == ["labour", "conservative"]


async def test_commands_without_game_suggest_play_command(simulator):
    [user] = simulator.add_users(1)
    for command in ("hand", "promise", "card pass", "game start", "game status"):
        assert "/play" in await user.run_command(command)
    assert "needs a channel in a server" in await run_in_dm(user, "play british")


async def test_options_show_a_typed_value(simulator):
    [host] = simulator.add_users(1)
    await host.run_command("play british", minutes=100)
    options = await host.get_board().click_labels("Options")
    descriptions = [
        option["description"]
        for component in walk_components(options.message.components)
        for option in component.get("options", ())
    ]
    assert "minutes: 100, as typed in /play" in descriptions


async def test_pace_change_cannot_put_a_player_in_two_live_games(simulator):
    host, user = simulator.add_users(2)
    await user.run_command("play parlamentarium", simulator.guild.create_text_channel("annexe"))
    await host.run_command("play british", pace="post")
    await user.run_command("game join")
    assert "Birch is in another game" in await host.get_board().click_labels("Options", "Pace", "Live")
    assert create_driver(simulator, []).session.state.is_by_post


async def test_lengths_follow_the_pace(simulator):
    [host] = simulator.add_users(1)
    await host.run_command("play parlamentarium")
    session = create_driver(simulator, []).session
    name, option = next(item for item in session.presenter.lobby_options.items() if item[1].post_values)
    post_labels = [option.choices[value] for value in option.post_values]
    live_labels = [label for label in option.choices.values() if label not in post_labels]
    live_menu = await host.get_board().click_labels("Options", option.label)
    assert live_menu.labels[1:-2] == live_labels
    response = await live_menu.click_labels(live_labels[0], "Pace", "Quick")
    assert name in session.state.settings
    response = await response.click_labels("Pace", "By post")
    assert f"**{option.label}** did not suit the new pace" in response
    assert name not in session.state.settings
    assert (await response.click_labels(option.label)).labels[1:-2] == post_labels
