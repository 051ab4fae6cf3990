"""Standing reactions answer for a player by post, and reveal neither the choice nor the hand."""

import re
from datetime import UTC, datetime

import pytest

from bot.demo.simulator import open_simulator
from bot.models.quiet_hours import QuietHours
from games.core.pace import HOUR, MINUTE
from games.parlamentarium import Action
from games.parlamentarium.model.moves import Pass, Play, React
from games.parlamentarium.model.state import Phase
from tests.support.game_driver import click_custom_id, leave_game, list_requests, restart_bot, start_parlamentarium
from tests.support.reaction_driver import set_reaction_mode, set_standing_reaction, submit_move

ONE_BLOCK, TWO_BLOCKS = (Action.BLOCK, Action.LOBBY), (Action.BLOCK, Action.BLOCK)
REVERSE_ONLY, NO_REACTIONS = (Action.REVERSE, Action.LOBBY), (Action.SHARE, Action.LOBBY)
REPORT_TITLE = "I played your Block"
NOON = datetime(2027, 1, 6, 12, tzinfo=UTC)


def open_post_simulator(database_path):
    return open_simulator(database_path, "test", start_time=NOON, heartbeat_seconds=HOUR)


@pytest.fixture
async def simulator(tmp_path, errors_logged):
    async with open_post_simulator(tmp_path / "test.db") as simulator:
        yield simulator


async def start_game(simulator, hands=(NO_REACTIONS,) * 3, orders=(None,) * 3):
    """Return the driver and its three users. They, `hands` and `orders` are in turn order."""
    driver = await start_parlamentarium(simulator, 3, pace="post")
    table = driver.game.state.table
    for seat, hand in zip(table.turn_order, hands, strict=True):
        table.members[seat].actions = hand
    driver.override_game()
    users = list(map(driver.get_user_at_seat, table.turn_order))
    for user, order in zip(users, orders, strict=True):
        if order:
            await set_standing_reaction(driver, user, order)
    return driver, *users


async def play_card(driver, card, *targets):
    """Replace the drawn card of the seat in turn with `card`, and play it on the users `targets`."""
    state = driver.game.state
    seat = state.prompted_seats[0]
    state.table.members[seat].actions = (*state.table.members[seat].actions[:2], card)
    driver.override_game()
    move = Play(state.prompt, card, tuple(map(driver.get_seat, targets)))
    receipt = await submit_move(driver, driver.get_user_at_seat(seat), move)
    await driver.simulator.advance_time(1)
    return receipt


async def pass_window(driver, user):
    receipt = await submit_move(driver, user, Pass(driver.game.state.prompt))
    await driver.simulator.advance_time(1)
    return receipt


def get_order(driver, user):
    return driver.session.state.find_player(user.member.id).standing_order


def list_reacting_users(driver):
    return [driver.get_user_at_seat(reaction.seat) for reaction in driver.game.state.pending_action.reactions]


def list_reports(user):
    return [message for message in user.direct_messages if REPORT_TITLE in message]


def read_public_output(driver):
    """Return every request for the House, and the automatic answer times."""
    with driver.use_bot_clock():
        times = driver.session.model.build_render_context().automatic_answer_times
    return [request for request in list_requests(driver) if f"/channels/{driver.simulator.house.id}/" in request], times


async def record_round(database_path, order, hand, *, is_targeted, third_order):
    """Return the public output through a round in which the second player starts with `order` and `hand`."""
    async with open_post_simulator(database_path) as simulator:
        hands, orders = (NO_REACTIONS, hand, NO_REACTIONS), (None, order, third_order)
        driver, first, second, third = await start_game(simulator, hands, orders)
        outputs = []
        for card, target in [
            (Action.STEAL_1, second if is_targeted else third),
            (Action.STEAL_1, first),
            (Action.STEAL_1, second),
        ]:
            await play_card(driver, card, target)
            outputs.append(read_public_output(driver))
            while driver.game.state.phase is Phase.WINDOW:
                await simulator.advance_time(2 * HOUR)
                outputs.append(read_public_output(driver))
        return outputs


@pytest.mark.parametrize("third_order", [None, "pass"])
@pytest.mark.parametrize("is_targeted", [True, False])
async def test_public_requests_depend_on_neither_the_choice_nor_the_hand(
    tmp_path, errors_logged, is_targeted, third_order
):
    runs = [("pass", NO_REACTIONS), ("pass", TWO_BLOCKS), ("block", REVERSE_ONLY)]
    runs += [("block", NO_REACTIONS if is_targeted else TWO_BLOCKS)]
    expected, *others = [
        await record_round(tmp_path / f"{index}.db", *run, is_targeted=is_targeted, third_order=third_order)
        for index, run in enumerate(runs)
    ]
    assert others == [expected] * len(others)


async def test_played_block_reveals_nothing_about_the_other_target(tmp_path, errors_logged):
    outputs = []
    for order, hand in [("pass", NO_REACTIONS), ("block", REVERSE_ONLY), ("block", TWO_BLOCKS)]:
        async with open_post_simulator(tmp_path / f"{len(outputs)}.db") as simulator:
            driver, _, *targets = await start_game(simulator)
            blocker, other = sorted(targets, key=driver.get_seat)
            members = driver.game.state.table.members
            members[driver.get_seat(blocker)].actions, members[driver.get_seat(other)].actions = ONE_BLOCK, hand
            driver.override_game()
            await set_standing_reaction(driver, blocker, "block")
            await set_standing_reaction(driver, other, order)
            await play_card(driver, Action.STEAL_2, blocker, other)
            assert (list_reacting_users(driver), list_reports(other)) == ([blocker], [])
            outputs.append(read_public_output(driver))
    assert outputs[1:] == [outputs[0]] * 2


@pytest.mark.parametrize("card", [Action.STEAL_1, Action.BLACKMAIL_NO, Action.LOBBY, Action.TRADE, Action.SHARE])
async def test_block_is_played_at_once_and_reported_privately(simulator, card):
    driver, _, second, third = await start_game(
        simulator, (NO_REACTIONS, ONE_BLOCK, REVERSE_ONLY), (None, "block", None)
    )
    await play_card(driver, card, second)
    [report] = list_reports(second)
    assert list_reacting_users(driver) == [second]
    assert "You hold no Block now" in report
    assert not any("You can answer" in message for message in third.direct_messages[1:])


@pytest.mark.parametrize("reaction", [Action.BLOCK, Action.REVERSE])
async def test_block_answers_a_reaction_to_the_players_own_card(simulator, reaction):
    hands = (TWO_BLOCKS, (reaction, Action.LOBBY), NO_REACTIONS)
    driver, first, second, _ = await start_game(simulator, hands, ("block", None, None))
    await play_card(driver, Action.STEAL_1, second)
    await submit_move(driver, second, React(driver.game.state.prompt, reaction))
    await simulator.advance_time(1)
    assert list_reacting_users(driver) == [second, first]
    assert "You hold 1 Block." in list_reports(first)[0]


async def test_window_closes_at_once_if_everyone_has_an_order_and_the_turn_ends_the_order(simulator):
    driver, _, second, third = await start_game(simulator, (ONE_BLOCK,) * 3, (None, "pass", "block"))
    await play_card(driver, Action.STEAL_1, second)
    assert driver.game.state.phase is Phase.TURN
    assert (get_order(driver, second), get_order(driver, third)) == (None, "block")
    assert not any("Any answer?" in message for message in driver.host.read_channel())


async def test_window_closes_when_the_last_player_without_an_order_passes(simulator):
    driver, _, second, _ = await start_game(simulator, orders=(None, None, "pass"))
    await play_card(driver, Action.STEAL_1, second)
    await pass_window(driver, second)
    assert driver.game.state.phase is Phase.TURN


async def test_order_applies_to_the_open_window(simulator):
    driver, first, second, third = await start_game(
        simulator, (NO_REACTIONS, ONE_BLOCK, ONE_BLOCK), (None, None, "pass")
    )
    await play_card(driver, Action.STEAL_1, second)
    await set_standing_reaction(driver, second, "block")
    assert list_reacting_users(driver) == [second]
    await set_standing_reaction(driver, first, "pass")
    await simulator.advance_time(1)
    assert (driver.game.state.phase, len(list_reports(second)), list_reports(third)) == (Phase.TURN, 1, [])


async def test_order_set_from_a_private_call_does_not_close_that_window_early(simulator):
    driver, _, _, third = await start_game(simulator, (NO_REACTIONS, NO_REACTIONS, ONE_BLOCK), (None, "pass", None))
    await play_card(driver, Action.GET_INFO)
    expected = read_public_output(driver)
    menu = await third.direct_messages[-1].click_labels("Standing reaction")
    await menu.click_labels("Turn on")
    await simulator.advance_time(MINUTE)
    assert (get_order(driver, third), read_public_output(driver)) == ("block", expected)


@pytest.mark.parametrize("label", ["Turn off", "More time", "Always ask me"])
async def test_player_can_take_back_the_open_window(simulator, label):
    driver, _, second, _ = await start_game(simulator, (NO_REACTIONS, REVERSE_ONLY, NO_REACTIONS), (None, "pass", None))
    await play_card(driver, Action.STEAL_1, second)
    if label == "Always ask me":
        await set_reaction_mode(second, label)
    else:
        await (await second.run_command("card standing" if label == "Turn off" else "hand")).click_labels(label)
    await simulator.advance_time(2 * HOUR)
    assert driver.game.awaited_seats == (driver.get_seat(second),)
    assert get_order(driver, second) == ("pass" if label == "More time" else None)


async def test_order_overrides_an_earlier_always_ask_me(simulator):
    driver, _, second, third = await start_game(simulator, orders=(None, "pass", None))
    await set_reaction_mode(third, "Always ask me")
    await set_standing_reaction(driver, third, "pass")
    await (await third.run_command("settings")).click_labels("Turn on")
    await play_card(driver, Action.STEAL_1, third)
    assert driver.game.state.prompted_seats == (driver.get_seat(second),)


async def test_order_survives_a_restart(simulator):
    driver, _, second, _ = await start_game(simulator, (NO_REACTIONS, ONE_BLOCK, NO_REACTIONS), (None, "block", None))
    async with driver.session.begin_transaction() as transaction:
        transaction.has_game_changed = True
    await restart_bot(simulator)
    assert "Block anything aimed at me" in await second.run_command("hand")
    await play_card(driver, Action.STEAL_1, second)
    assert list_reacting_users(driver) == [second]


async def test_order_does_not_pass_to_a_substitute(simulator):
    driver, _, second, _ = await start_game(simulator, (NO_REACTIONS, ONE_BLOCK, NO_REACTIONS), (None, "block", None))
    await leave_game(second)
    [substitute] = simulator.add_users(1)
    driver.users.append(substitute)
    await substitute.run_command("game join")
    await play_card(driver, Action.STEAL_1, substitute)
    assert (get_order(driver, substitute), list_reacting_users(driver)) == (None, [])


async def test_orders_answer_in_quiet_hours(simulator):
    driver, _, second, _ = await start_game(simulator, (ONE_BLOCK, TWO_BLOCKS, ONE_BLOCK), ("block", "block", "pass"))
    async with driver.session.begin_transaction() as transaction:
        transaction.session_state.quiet_hours = QuietHours(start_hour=13, end_hour=21, time_zone="UTC")
    await simulator.advance_time(2 * HOUR)
    await play_card(driver, Action.STEAL_1, second)
    assert (driver.game.state.phase, len(list_reports(second))) == (Phase.TURN, 2)


async def test_menu_defines_aimed_and_warns_of_no_block(simulator):
    _, _, second, _ = await start_game(simulator)
    menu = await (await second.run_command("hand")).click_labels("Standing reaction")
    assert "Aimed at you means" in menu
    assert "You hold no Block now" in menu


async def test_live_game_has_no_standing_reactions(simulator):
    driver = await start_parlamentarium(simulator)
    assert "Standing reaction" not in (await driver.host.run_command("hand")).labels
    assert "for games by post" in await driver.host.run_command("card standing")
    assert "for games by post" in await click_custom_id(driver.host, f"bb:{driver.id}:::standing/pass")


async def test_spectator_and_unknown_order_are_refused(simulator):
    driver, first, _, _ = await start_game(simulator)
    [spectator] = simulator.add_users(1)
    assert "not playing" in await spectator.run_command("card standing")
    assert "not playing" in await click_custom_id(spectator, f"bb:{driver.id}:::standing/pass")
    await click_custom_id(first, f"bb:{driver.id}:::standing/reverse")
    assert get_order(driver, first) is None


async def test_receipts_of_a_turn_and_a_pass_offer_a_standing_reaction(simulator):
    driver, first, second, third = await start_game(simulator, orders=(None, None, "pass"))
    receipts = [await play_card(driver, Action.STEAL_1, second)]
    receipts += [await pass_window(driver, user) for user in (third, second)]
    assert ["Pass until my turn" in receipt.labels for receipt in receipts] == [True, False, True]
    await receipts[0].click_labels("Pass until my turn")
    assert get_order(driver, first) == "pass"


async def test_last_block_played_by_hand_is_reported_in_the_receipt(simulator):
    driver, _, second, third = await start_game(
        simulator, (NO_REACTIONS, NO_REACTIONS, ONE_BLOCK), (None, None, "block")
    )
    await play_card(driver, Action.STEAL_1, second)
    assert "You hold no Block now" in await submit_move(driver, third, React(driver.game.state.prompt, Action.BLOCK))


async def test_leaving_and_forget_me_delete_the_order(simulator):
    driver, _, second, _ = await start_game(simulator, orders=(None, "block", None))
    assert '"standing_order":"block"' in driver.session.stored_session_state
    await leave_game(second)
    await (await second.run_command("privacy")).click_labels("Forget me", "Forget me")
    assert '"standing_order":"block"' not in driver.session.stored_session_state


async def test_board_gives_both_times_of_a_window_and_offers_a_standing_reaction(simulator):
    driver, _, second, _ = await start_game(simulator)
    await play_card(driver, Action.STEAL_1, second)
    board = second.get_board()
    closing_time, pass_time = map(int, re.findall(r"<t:(\d+):R>", board.text))
    assert closing_time - pass_time == 5 * HOUR
    assert "Pass until my turn" in await board.click_labels("Standing reaction")
