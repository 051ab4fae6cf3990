"""Parlamentarium's reaction windows pass for a player, and their timing and pings reveal no hand."""

import pytest

from bot.demo.simulator import open_simulator
from games.core.pace import HOUR
from games.parlamentarium import Action
from games.parlamentarium.model.moves import Pass, Play
from games.parlamentarium.model.state import Phase
from tests.support.game_driver import list_requests, restart_bot, start_parlamentarium
from tests.support.reaction_driver import CalledPlayers, set_reaction_mode, submit_move

REACTIONS, NO_REACTIONS = (Action.BLOCK, Action.REVERSE), (Action.SHARE, Action.LOBBY)
CALL_TITLE = "You can answer this card"


async def restart_with_closed_dms(driver):
    """Leave the bot with no interaction to follow up, and with each new DM rejected."""
    async with driver.session.begin_transaction() as transaction:
        transaction.has_game_changed = True
    await restart_bot(driver.simulator)
    for user in driver.users:
        path = f"/channels/{user.member.user.dm_channel.id}/messages"
        driver.simulator.env.inject_error("POST", path, status=403, code=50007, times=100)


async def open_window(
    simulator, target_cards=REACTIONS, *, mode="Only when I can react", has_dms=True, pace="live", is_cut_off=False
):
    """Steal from a target who holds `target_cards`. Return the driver, the target and the untargeted user."""
    users = simulator.add_users(3)
    for user in users:
        await set_reaction_mode(user, mode)
        if not has_dms:
            await (await user.run_command("settings")).click_labels("Turn off")
    driver = await start_parlamentarium(simulator, users=users, seats=3, pace=pace)
    table = driver.game.state.table
    actor_seat, target_seat, untargeted_seat = table.turn_order
    table.members[actor_seat].actions = (Action.STEAL_1, *NO_REACTIONS)
    table.members[target_seat].actions, table.members[untargeted_seat].actions = target_cards, NO_REACTIONS
    driver.override_game()
    for user in users:
        await user.run_command("hand")
    if is_cut_off:
        await restart_with_closed_dms(driver)
    play = Play(driver.game.state.prompt, Action.STEAL_1, (target_seat,))
    await submit_move(driver, driver.get_user_at_seat(actor_seat), play)
    return driver, driver.get_user_at_seat(target_seat), driver.get_user_at_seat(untargeted_seat)


def list_calls(user):
    """Return the calls to `user`. The first DM is the hand, which is edited and notifies nobody."""
    messages = [*user.list_ephemeral_messages(), *user.direct_messages[1:]]
    return [message for message in messages if CALL_TITLE in message]


def list_pinged_names(driver):
    return sorted(user.name for user in driver.host.get_board().message.mentions)


def read_public_output(driver):
    """Return each House message's text, controls and mentions, and the number of requests made for the House."""
    messages = [
        (message.text, message.labels, [user.name for user in message.message.mentions])
        for message in driver.host.read_channel()
    ]
    return messages, sum(f"/channels/{driver.simulator.house.id}/" in request for request in list_requests(driver))


async def record_public_output(database_path, target_cards, *, should_pass, step_seconds, **options):
    """Return the public output at each of 30 steps from the opening of a window in which nobody reacts."""
    async with open_simulator(database_path, "test") as simulator:
        driver, target, _ = await open_window(simulator, target_cards, **options)
        outputs, prompt = [], driver.game.state.prompt
        for step_index in range(30):
            if step_index == 2 and should_pass:
                await submit_move(driver, target, Pass(prompt))
            outputs.append(read_public_output(driver))
            await simulator.advance_time(step_seconds)
        assert driver.game.state.phase is Phase.TURN
        return outputs


@pytest.mark.parametrize(
    ("options", "step_seconds"),
    [
        ({}, 0.5),
        ({"pace": "quick"}, 0.5),
        ({"has_dms": False}, 0.5),
        ({"is_cut_off": True}, 0.5),
        ({"mode": "Only when I am targeted"}, 0.75),
        ({"mode": "Always ask me"}, 0.75),
        pytest.param({"pace": "post"}, 750, marks=pytest.mark.slow),
    ],
)
async def test_hands_with_and_without_a_reaction_give_the_same_public_output_at_the_same_times(
    tmp_path, errors_logged, options, step_seconds
):
    is_target_pinged = "mode" in options or options.get("pace") == "post"
    runs = [(NO_REACTIONS, False), (REACTIONS, False), *[(REACTIONS, True)] * (not is_target_pinged)]
    expected, *others = [
        await record_public_output(
            tmp_path / f"{index}.db", cards, should_pass=should_pass, step_seconds=step_seconds, **options
        )
        for index, (cards, should_pass) in enumerate(runs)
    ]
    assert others == [expected] * len(others)


async def test_only_the_holder_of_a_reaction_is_called_and_only_privately(simulator):
    driver, target, untargeted = await open_window(simulator)
    await simulator.advance_time(1)
    [call] = list_calls(target)
    assert call.message.flags.ephemeral
    assert (list_calls(untargeted), list_pinged_names(driver)) == ([], [])
    await call.click_labels("Block")
    assert [reaction.card for reaction in driver.game.state.pending_action.reactions] == [Action.BLOCK]


async def test_call_goes_by_dm_after_a_restart_and_the_pass_still_happens(simulator):
    driver, target, _ = await open_window(simulator)
    await restart_bot(simulator)
    await simulator.advance_time(1)
    [call] = list_calls(target)
    assert not call.message.flags.ephemeral
    await simulator.advance_time(12)
    assert driver.game.state.phase is Phase.TURN


async def test_call_that_cannot_be_sent_privately_is_never_posted(simulator):
    driver, target, _ = await open_window(simulator, has_dms=False)
    await restart_bot(simulator)
    await simulator.advance_time(2)
    assert (list_calls(target), CALL_TITLE in driver.house_text, driver.session.outbox) == ([], False, [])
    assert list_pinged_names(driver) == [target.name]


async def test_anyone_can_ask_for_more_time(simulator):
    driver, _, untargeted = await open_window(simulator)
    hand = await untargeted.get_board().click_labels("More time")
    await simulator.advance_time(16)
    assert driver.game.state.phase is Phase.WINDOW
    await hand.click_labels("Let it pass")
    assert driver.game.state.phase is Phase.TURN


async def test_more_time_for_a_closed_window_is_refused(simulator):
    driver, target, _ = await open_window(simulator)
    await simulator.advance_time(13)
    assert "That moment has passed" in await list_calls(target)[0].click_labels("More time")
    assert driver.game.state.phase is Phase.TURN


async def test_extension_delays_the_automatic_pass(simulator):
    driver, _, _ = await open_window(simulator)
    await driver.host.run_command("game extend", minutes=2)
    await simulator.advance_time(129)
    assert driver.game.state.phase is Phase.WINDOW
    await simulator.advance_time(2)
    assert driver.game.state.phase is Phase.TURN


async def test_always_ask_me_applies_to_the_open_window(simulator):
    driver, target, _ = await open_window(simulator)
    await set_reaction_mode(target, "Always ask me")
    await simulator.advance_time(16)
    assert driver.game.awaited_seats == (driver.get_seat(target),)


async def test_by_post_a_harmed_player_is_pinged_and_can_shorten_the_window(simulator):
    driver, target, _ = await open_window(simulator, NO_REACTIONS, pace="post")
    assert list_pinged_names(driver) == [target.name]
    await target.get_board().click_labels("Let it pass")
    await simulator.advance_time(HOUR + 1)
    assert driver.game.state.phase is Phase.TURN


async def test_pause_stops_the_automatic_pass(simulator):
    driver, _, _ = await open_window(simulator)
    await driver.host.run_command("game pause")
    await simulator.advance_time(60)
    await driver.host.run_command("game resume")
    await simulator.advance_time(9)
    assert driver.game.state.phase is Phase.WINDOW
    await simulator.advance_time(2)
    assert driver.game.state.phase is Phase.TURN


@pytest.mark.parametrize(("mode", "is_untargeted_asked"), [("Only when I am targeted", False), ("Always ask me", True)])
async def test_setting_pings_and_awaits_a_player_whatever_they_hold(simulator, mode, is_untargeted_asked):
    driver, target, untargeted = await open_window(simulator, NO_REACTIONS, mode=mode)
    expected_users = [target, *[untargeted] * is_untargeted_asked]
    assert list_pinged_names(driver) == sorted(user.name for user in expected_users)
    await simulator.advance_time(16)
    assert sorted(driver.game.awaited_seats) == sorted(map(driver.get_seat, expected_users))


async def test_whole_game_has_the_same_result_in_fewer_moves(tmp_path, errors_logged):
    scores, move_counts = [], []
    for mode in ("Always ask me", "Only when I can react"):
        async with open_simulator(tmp_path / f"{len(scores)}.db", "test") as simulator:
            users = simulator.add_users(4)
            for user in users:
                await set_reaction_mode(user, mode)
            players = CalledPlayers(await start_parlamentarium(simulator, users=users), "test", turn_seconds=1)
            await players.play_game()
            scores.append(players.driver.game.scores)
            move_counts.append(players.move_counts.total())
    assert scores[0] == scores[1]
    assert move_counts[1] < 0.6 * move_counts[0]
