"""Regression tests for defects seen in other game bots.

Those that need sockets, races or a killed process are in tests/e2e, and those about secrets in test_secrets.py.
"""

import discord
import pytest
from simcord.preview._markdown import markdown_tokens

from bot.demo.simulator import SimulatedGuild, SimulatedUser
from bot.runtime import permissions
from games.british import moves
from games.british.moves import Act, Choice, Promise, Question, Topic, VoteOn
from games.core.pace import HOUR
from games.parlamentarium.model.state import Phase
from tests.integration.helpers import abandon_game, create_manager, for_each_game, run_in_dm
from tests.support.british_driver import ISSUES
from tests.support.confirmations import confirm_move, run_and_confirm
from tests.support.game_driver import (
    can_read,
    click_custom_id,
    create_driver,
    fast_forward_clock,
    fetch_autocomplete_choices,
    get_channel_text,
    get_custom_id,
    restart_bot,
    start_british,
    start_game,
    start_parlamentarium,
)


def close_dms(user, code=50007):
    user.simulator.env.inject_error(
        "*", f"/channels/{user.member.user.dm_channel.id}/*", status=403, code=code, times=None
    )


def count_dm_requests(user):
    return sum(str(user.member.user.dm_channel.id) in request.path for request in user.simulator.env.http_requests)


async def open_ballot(driver):
    """Open a ballot, and return the channel of its board and the labels of the buttons that vote for it."""
    if driver.session.state.kind == "british":
        await driver.open_first_division()
        return driver.simulator.get_room("labour"), ["Aye"]
    await driver.advance_to_phase(Phase.VOTE)
    return driver.simulator.house, ["Vote", "Yes"]


@pytest.mark.parametrize(("kind", "player_count"), [("british", 24), ("parlamentarium", 4)])
async def test_closed_dm_does_not_block_deal(simulator, kind, player_count):
    users = simulator.add_users(player_count)
    close_dms(unreachable_user := users[3])
    driver = await (
        start_british(simulator, 12, 12, users=users)
        if player_count > 4
        else start_parlamentarium(simulator, users=users)
    )
    assert (
        f"I cannot DM you. `/hand` shows your cards, and is all that you need. {unreachable_user.member.mention}"
        in driver.house_text
    )
    assert "Your hand" in await unreachable_user.run_command("hand")
    assert all("Your hand" not in get_channel_text(channel) for channel in (simulator.house, *simulator.list_rooms()))
    assert sum(bool(user.direct_messages) for user in users) == player_count - 1


@for_each_game
@pytest.mark.parametrize("code", [50007, 50278])
async def test_blocked_dm_is_not_retried(simulator, kind, code):
    driver = await start_game(kind, simulator)
    close_dms(driver.host, code)
    request_count = count_dm_requests(driver.host)
    if kind == "british":
        await run_and_confirm(driver.host, "party resign")
        await run_and_confirm(driver.host, "party apply", party="conservative")
    await simulator.advance_time(300)
    assert "Your hand" in await driver.host.run_command("hand")
    assert count_dm_requests(driver.host) == request_count + 1


async def test_all_dms_stop_when_discord_quarantines_bot(simulator, errors_logged):
    users = simulator.add_users(3)
    simulator.env.inject_error("POST", "/users/@me/channels", status=403, code=20026, times=None)
    driver = await start_british(simulator, 3, users=users)
    assert sum(request.path == "/users/@me/channels" for request in simulator.env.http_requests) == 1
    assert driver.house_text.count("I cannot DM you") == 3
    assert "barred" in errors_logged.pop().getMessage()


async def test_ballot_completes_after_leader_leaves_guild(simulator):
    driver = await start_british(simulator, 6)
    leader = driver.list_party_users("labour")[0]
    voter = next(user for user in driver.users if user is not leader)
    manager = create_manager(simulator)
    await driver.open_first_division()
    simulator.guild.remove_member(leader.member)
    await voter.run_command("vote", choice="aye")
    await simulator.advance_time(60)
    assert "Labour is **for Common Market**" in driver.house_text
    await manager.run_command(
        "game substitute", member=leader.name, **{"with": (substitute := simulator.add_user("Heir")).member}
    )
    assert "Your hand: Labour Minister" in await substitute.run_command("hand")
    await abandon_game(manager)
    await (await manager.run_command("game clear")).click_labels("Delete the rooms")
    assert list(simulator.guild.channels) == ["house"]


@for_each_game
async def test_majority_can_run_host_actions_without_host(simulator, kind):
    host, requester, supporter = users = simulator.add_users(3)
    await host.run_command(f"play {kind}")
    for command, options in [
        ("game join", {}),
        ("game start", {}),
        ("game pause", {}),
        ("game resume", {}),
        ("game substitute", {"member": "Ash"}),
    ]:
        for user in (requester, supporter):
            await user.run_command(command, **options)
    driver = create_driver(simulator, users)
    await abandon_game(requester)
    await supporter.read_channel()[-1].click_labels("I agree")
    for expected_text in (
        "The cards are dealt",
        "The game is paused",
        "resumes",
        "takes over the seat of **Ash**",
        "abandoned",
    ):
        assert expected_text in driver.house_text


async def test_target_selection_is_rejected_after_turn_timeout(simulator):
    driver = await start_parlamentarium(simulator, 4)
    actor = driver.get_user_at_seat(driver.game.awaited_seats[0])
    response = await actor.get_board().click_labels("Play a card")
    target_prompt = await response.click_labels(next(label for label in response.labels if label != "Get Info"))
    await simulator.advance_time(4 * 90)
    assert driver.game.awaited_seats == (driver.get_seat(actor),)
    state_before = driver.game.dump_json()
    assert "That moment has passed" in await target_prompt.click_labels(target_prompt.labels[0])
    assert driver.game.dump_json() == state_before


@for_each_game
async def test_empty_lobby_is_replaced_and_idle_lobby_expires(simulator, kind):
    first_host, second_host = simulator.add_users(2)
    await first_host.run_command(f"play {kind}")
    stale_join_id = get_custom_id(first_host.get_board(), "Join")
    await first_host.run_command("game leave")
    await second_host.run_command(f"play {kind}")
    assert "Ash" not in second_host.get_board()
    assert "That game is over" in await click_custom_id(first_host, stale_join_id)
    await fast_forward_clock(simulator, HOUR)
    assert (
        get_channel_text(simulator.house)
        == "The lobby has closed, since nobody started the game. `/play` opens another."
    )


@for_each_game
async def test_substitute_inherits_seat_state_during_ballot(simulator, kind):
    driver, substitute = await start_game(kind, simulator), simulator.add_user("Heir")
    departing_user = driver.users[1]
    seat = driver.get_seat(departing_user)
    if kind == "british":
        await run_and_confirm(departing_user, "favour", to="Ash")
        await (await departing_user.run_command("promise")).click_labels(
            "Resigning", "Not to resign", "That is all", "Stake 5"
        )
    channel, aye_labels = await open_ballot(driver)
    await departing_user.get_board(channel).click_labels(*aye_labels)
    hand_text = (await departing_user.run_command("hand")).text
    await driver.host.run_command("game substitute", member="Birch", **{"with": substitute.member})
    if kind == "british":
        # Readiness to settle is not inherited, and the hand shows it.
        await substitute.run_command("party ready")
    assert (await substitute.run_command("hand")).text == hand_text.replace("Birch", "Heir")
    assert "not playing" in await departing_user.run_command("vote", choice="no")
    assert departing_user.direct_messages == substitute.direct_messages == []
    if kind == "british":
        assert "already voted" in await substitute.run_command("vote", choice="no")
        assert (can_read(substitute, channel), can_read(departing_user, channel)) == (True, False)
    else:
        await substitute.run_command("vote", choice="no")
        assert driver.game.state.votes == {seat: False}


@for_each_game
async def test_restart_during_ballot_preserves_state_deadline_and_buttons(simulator, kind):
    driver = await start_game(kind, simulator)
    channel, aye_labels = await open_ballot(driver)
    await driver.host.get_board(channel).click_labels(*aye_labels)
    await simulator.advance_time(20)
    board, state_before, remaining_seconds = (
        driver.users[1].get_board(channel),
        driver.game.dump_json(),
        driver.game.deadline - driver.play_time,
    )
    await restart_bot(simulator, downtime_seconds=3 * HOUR)
    assert driver.game.dump_json() == state_before
    assert driver.game.deadline - driver.play_time == pytest.approx(remaining_seconds, abs=5)
    closes_at = driver.get_ballot().closes if kind == "british" else driver.game.deadline
    assert f"<t:{round(simulator.env.now().timestamp() + closes_at - driver.play_time)}:R>" in driver.host.get_board(
        channel
    )
    assert driver.house_text.count("I was away for 3 hours") == 1
    await board.click_labels(*aye_labels)
    assert driver.get_seat(driver.users[1]) not in driver.game.awaited_seats


async def test_vote_from_previous_division_is_rejected(simulator):
    driver = await start_british(simulator)
    room, [aye_label] = await open_ballot(driver)
    stale_custom_id, stale_choice = (
        get_custom_id(driver.host.get_board(room), aye_label),
        (await fetch_autocomplete_choices(driver.host, "vote", "choice"))["Aye"],
    )
    await simulator.advance_time(90)
    state_before = driver.game.dump_json()
    for response in (
        await click_custom_id(driver.host, stale_custom_id, room),
        await driver.host.run_command("vote", choice=stale_choice),
    ):
        assert "That ballot has closed" in response
        assert response.message.ephemeral
    assert driver.game.dump_json() == state_before


@for_each_game
async def test_cancelled_deadline_has_no_effect(simulator, kind):
    driver = await start_game(kind, simulator)
    channel, aye_labels = await open_ballot(driver)
    if kind == "british":
        for user in driver.users:
            await user.get_board(channel).click_labels(*aye_labels)
        await driver.users[0].run_command("party ready", ready=False)
        await simulator.advance_time(120)
        assert driver.house_text.count("🗳️ Labour is") == 1
    await abandon_game(driver.host)
    request_count = len(simulator.env.http_requests)
    await simulator.advance_time(200)
    assert len(simulator.env.http_requests) == request_count


@for_each_game
async def test_game_ends_when_every_deadline_expires(simulator, kind):
    options = {"pace": "quick"} | ({"minutes": 2, "conservative_count": 6} if kind == "british" else {})
    driver = await start_game(kind, simulator, 4, skip_briefing=False, **options)
    game = driver.game
    await simulator.wait_for_text("adjourned", timeout=2500, poll_interval=100)
    if kind == "british":
        assert game.serialize_result()["parties"]["conservative"]["stands"] == [False] * 7
    else:
        assert (game.result.tally.reading, game.result.tally.votes) == (3, (False,) * 4)


async def test_dm_button_routes_to_own_game_and_dm_command_shows_picker(simulator):
    driver = await start_british(simulator, 2)
    other_simulator = SimulatedGuild(simulator.env, simulator.env.create_guild("Strasbourg"))
    user = SimulatedUser(other_simulator, other_simulator.guild.add_member(driver.host.member.user), "Ash")
    await start_parlamentarium(other_simulator, users=[user, other_simulator.add_user("Other")])
    british_dm, parlamentarium_dm = user.direct_messages
    assert "Your hand: Labour" in await british_dm.click_labels("My hand")
    assert "Your secret info cards" in await parlamentarium_dm.click_labels("My hand")
    picker = await run_in_dm(user, "who", member="Birch")
    assert sorted(label.removeprefix("🔔 ") for label in picker.labels) == [
        "Parlamentarium, Strasbourg",
        "The British Party Game, Westminster",
    ]
    assert "Birch" in await picker.click_labels("The British")
    assert "You give **Birch** 1 favour" in await confirm_move(await run_in_dm(user, "favour", to="Birch"))


async def test_buttons_and_board_work_after_119_minutes(simulator):
    driver = await start_british(simulator)
    await fast_forward_clock(simulator, 119 * 60)
    await driver.host.get_board(simulator.get_room("labour")).click_labels("Ready to settle")
    assert "1 of the 2 needed. Ready: **Ash**" in driver.host.get_board(simulator.get_room("labour"))


async def test_longest_names_and_promises_are_not_truncated(simulator):
    users = [simulator.add_user(f"user{index}", nick=f"{index:02}" + "_*"[index % 2] * 30) for index in range(24)]
    driver = await start_british(simulator, 12, 12, users=users)
    game = driver.game
    for seat in range(24):
        other_seats = [
            other_seat
            for other_seat in range(seat // 12 * 12, seat // 12 * 12 + 12)
            if other_seat != seat and not game.view(None).house.members[other_seat].has_led
        ]
        deeds = [VoteOn(Question(Topic.LEADER, other_seat), Choice.NO) for other_seat in other_seats]
        for promise_index in range(10):
            clauses = tuple(Act(other_seat, deeds[promise_index], False) for other_seat in other_seats[:3])
            game.play(seat, Promise(Act(seat, deeds[promise_index], False), 5, clauses), 0)
        for issue in ISSUES:
            game.play(seat, moves.PlayDisunity(issue), 0)
    driver.override_game()
    await driver.open_first_division()
    reader = driver.list_party_users("labour")[-1]
    hand = await reader.run_command("hand")
    assert "You have 10 open promises." in hand
    for response in (await hand.click_labels("My promises"), await reader.run_command("who", member="00")):
        assert response.text.count("Stake 5, open") == 10
    for command in ("whips", "game status"):
        assert (await reader.run_command(command)).text.count("\\_" * 30) >= 6
    assert len(await fetch_autocomplete_choices(reader, "who", "member")) == 24
    assert len((await reader.run_command("who")).labels) == 24 + 1
    await driver.finish_game()
    score_text = driver.house_text.partition("Every hand, and how it scored")[2]
    assert score_text.count(" scores **") == 24
    assert all(score_text.count(f"**{index:02}\\") >= 2 for index in range(24))


def parse_markdown(markup):
    """Return the token types that simcord's Markdown parser finds in `markup`, and the displayed text."""

    def walk_tokens(tokens):
        for token in tokens:
            yield token
            yield from walk_tokens(token.get("children", ()))

    tokens = list(walk_tokens(markdown_tokens(markup)))
    return {token["type"] for token in tokens}, "".join(
        token.get("content", "") for token in tokens if token["type"] == "text"
    )


@for_each_game
@pytest.mark.parametrize(
    "nickname", ["`a` [b](http://c.de) @everyone", "# <@1> ||x|| :smile: \\", "1. discord.gg/x <t:1:R> __y__"]
)
async def test_name_with_markup_is_escaped_and_mentions_nobody(simulator, kind, nickname):
    driver = await start_game(
        kind, simulator, 2, users=[simulator.add_user("plain"), simulator.add_user("odd", nick=nickname)]
    )
    await driver.users[1].run_command("game pause")
    for markup in (
        driver.host.read_channel()[-1].text,
        (await driver.host.run_command("who", member=f"{nickname}!")).text,
    ):
        token_types, displayed_text = parse_markdown(markup)
        assert nickname in displayed_text
        assert not token_types & {
            "link",
            "link_open",
            "code_inline",
            "code",
            "spoiler",
            "mention",
            "heading",
            "timestamp",
            "underline",
        }
    assert not any(message.mention_everyone for message in simulator.house.history())


@for_each_game
async def test_duplicate_player_names_are_disambiguated(simulator, kind):
    users = [simulator.add_user("one", nick="Sam"), simulator.add_user("two", nick="sam")]
    driver = await start_game(kind, simulator, 2, users=users)
    simulator.env.backend.guilds[simulator.guild.id].members[users[0].member.id].nick = "sam (2)"
    assert list(await fetch_autocomplete_choices(users[0], "who", "member", "sam")) == ["Sam", "sam (2)"]
    assert "**Sam**" in await users[1].run_command("who", member=users[0].member.mention)
    assert "**sam (2)**" in await users[0].run_command("who", member="SAM (2)")
    assert [driver.get_seat(user) for user in users] == [0, 1]


def restrict_bot_permissions(simulator, *permission_names):
    """Grant the bot only `permission_names`, and return two users who can use the House."""
    backend = simulator.env.backend
    guild = backend.guilds[simulator.guild.id]
    backend.edit_role(simulator.guild.id, simulator.guild.id, {"permissions": discord.Permissions.none().value})
    for role_id in guild.members[backend.bot_user.id].role_ids:
        backend.edit_role(
            simulator.guild.id,
            role_id,
            {"permissions": discord.Permissions(**dict.fromkeys(permission_names, True)).value},
        )
    player_role = simulator.guild.create_role(
        "People",
        permissions=discord.Permissions(
            **dict.fromkeys((*permissions.HOUSE_PERMISSIONS, "use_application_commands"), True)
        ),
    )
    return [simulator.add_user(name, roles=[player_role]) for name in ("Ash", "Birch")]


@pytest.mark.parametrize("missing_permission", permissions.ROOM_PERMISSIONS)
async def test_missing_permission_is_reported_and_nothing_is_created(simulator, missing_permission):
    host, _ = restrict_bot_permissions(
        simulator, *(name for name in permissions.ROOM_PERMISSIONS if name != missing_permission)
    )
    assert missing_permission.replace("_", " ").title() in await host.run_command("play british")
    assert (simulator.bot.session_manager.list_live_runners(None), list(simulator.guild.channels)) == ([], ["house"])


async def test_required_permissions_suffice_without_voice(simulator):
    driver = await start_british(
        simulator, 1, 1, users=restrict_bot_permissions(simulator, *permissions.ROOM_PERMISSIONS)
    )
    await run_and_confirm(driver.host, "party resign")
    assert not can_read(driver.host, simulator.get_room("labour"))
    assert simulator.list_rooms(is_voice=True) == []
    await driver.finish_game()
    assert simulator.bot.counters["delivery_failures"] == 0


async def test_start_is_rejected_at_guild_channel_limit(simulator):
    [host] = simulator.add_users(1)
    await host.run_command("play british")
    for index in range(498):
        simulator.guild.create_text_channel(f"filler-{index}")
    assert "limit of 500 channels" in await host.run_command("game start")
    assert simulator.list_rooms() == []


@pytest.mark.parametrize("is_bot_offline", [False, True])
async def test_deleted_room_is_recreated_once_with_same_access(simulator, is_bot_offline):
    driver = await start_british(simulator, 2, 1)
    await driver.open_first_division()
    deleted_room = simulator.get_room("labour")
    if is_bot_offline:
        simulator.bot.remove_listener(simulator.bot.cogs["GuildEventListeners"].on_guild_channel_delete)
    simulator.env.backend.delete_channel(deleted_room.id)
    await (restart_bot(simulator) if is_bot_offline else simulator.env.settle())
    [room] = simulator.list_rooms("labour")
    assert [can_read(user, room) for user in (*driver.users, simulator.add_user("Onlooker"))] == [
        True,
        True,
        False,
        False,
    ]
    assert "Aye" in driver.host.get_board(room).labels


@for_each_game
async def test_deleted_board_is_reposted_once(simulator, kind):
    driver = await start_game(kind, simulator)
    simulator.env.backend.delete_message(simulator.house.id, driver.host.get_board().message.id)
    await simulator.env.settle()
    boards = [message for message in driver.host.read_channel() if "How to play" in message.labels]
    assert len(boards) == 1


async def test_administrator_among_players_is_announced(simulator):
    driver = await start_british(
        simulator, 1, 1, users=[simulator.add_user("Ash"), create_manager(simulator, "Boss", administrator=True)]
    )
    assert (
        "**Boss** is an administrator of this server, so Discord lets them read both parties' rooms"
        in driver.house_text
    )
    assert "**Ash** is an administrator" not in driver.house_text


async def test_permanently_rejected_message_does_not_block_outbox(simulator, errors_logged):
    driver = await start_british(simulator)
    simulator.env.inject_error("POST", f"/channels/{simulator.house.id}/messages", status=400, code=200000)
    await run_and_confirm(driver.host, "favour", to="Birch")
    await run_and_confirm(driver.host, "favour", to="Cedar")
    assert ("gives **Birch**" in driver.house_text, "gives **Cedar**" in driver.house_text) == (False, True)
    assert "set aside" in errors_logged.pop().getMessage()
    assert driver.session.state.should_clock_run


async def test_game_with_deleted_house_stops_clock_and_can_be_moved(simulator):
    driver = await start_parlamentarium(simulator)
    other_channel = simulator.guild.create_text_channel("annexe")
    simulator.env.backend.delete_channel(simulator.house.id)
    await simulator.advance_time(600)
    assert driver.play_time == 0
    assert "`/game resume` in another channel" in driver.host.direct_messages[-1]
    await driver.host.run_command("game resume", other_channel)
    assert "Play a card (Birch only)" in driver.host.get_board(other_channel).labels
    await simulator.advance_time(90)
    assert "runs out of time" in get_channel_text(other_channel)
