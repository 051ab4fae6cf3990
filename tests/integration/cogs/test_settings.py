"""Personal settings, and the British vote that can be taken back."""

import pytest

from bot.models.session_state import Preferences, ReactionMode
from games.british.moves import Choice
from tests.support.game_driver import (
    click_custom_id,
    get_channel_text,
    get_custom_id,
    leave_game,
    list_requests,
    restart_bot,
    start_british,
    start_parlamentarium,
)


async def enable_take_back(user):
    assert "Taking a vote back is on" in await click_custom_id(user, "bb:::01:settings/undo")


def get_preferences(driver, user):
    return driver.session.state.find_player(user.member.id).preferences


@pytest.fixture
async def driver(simulator):
    driver = await start_british(simulator, 3)
    await enable_take_back(driver.host)
    await driver.open_first_division()
    return driver


def list_voters(driver, choice=Choice.AYE):
    return [seat for seat in driver.get_ballot().list_voters(choice) if driver.house.members[seat].is_person]


async def press_aye(driver):
    return await driver.host.get_board(driver.simulator.get_room("labour")).click_labels("Aye")


async def test_settings_apply_to_later_and_live_games_and_survive_a_restart(simulator):
    early_user, late_user = users = simulator.add_users(2)
    await (await early_user.run_command("settings")).click_labels("Always ask me")
    driver = await start_parlamentarium(simulator, users=users)
    await (await late_user.run_command("hand")).click_labels("Settings", "Only when I am targeted", "Turn on")
    await restart_bot(simulator)
    assert get_preferences(driver, early_user) == Preferences(reaction_mode=ReactionMode.ALWAYS)
    assert get_preferences(driver, late_user) == Preferences(reaction_mode=ReactionMode.TARGETED, can_take_back=True)


async def test_dm_setting_is_the_one_in_privacy(simulator):
    user = simulator.add_user("Ash")
    assert "DMs are off" in await (await user.run_command("settings")).click_labels("Turn off")
    assert "DM me my cards" in (await user.run_command("privacy")).labels


async def test_forget_me_deletes_settings(simulator):
    await enable_take_back(user := simulator.add_user("Ash"))
    await (await user.run_command("privacy")).click_labels("Forget me", "Forget me")
    assert await simulator.bot.database.fetch_rows("SELECT * FROM preferences") == []


async def test_damaged_settings_give_the_defaults(simulator):
    user = simulator.add_user("Ash")
    await simulator.bot.database.commit_statements([("INSERT INTO preferences VALUES (?, '{')", (user.member.id,))])
    assert "Taking a vote back is off" in await user.run_command("settings")


async def test_held_vote_makes_no_public_request_until_five_seconds_pass(driver):
    request_count = len(list_requests(driver))
    assert "Take it back" in (await press_aye(driver)).labels
    await driver.simulator.advance_time(4.5)
    assert (list_voters(driver), len(list_requests(driver))) == ([], request_count)
    await driver.simulator.advance_time(1)
    assert list_voters(driver) == [driver.get_seat(driver.host)]


async def test_vote_that_is_taken_back_is_never_shown_and_can_be_replaced(driver):
    room_text = get_channel_text(room := driver.simulator.get_room("labour"))
    hand = await (await press_aye(driver)).click_labels("Take it back")
    await driver.simulator.advance_time(6)
    assert (list_voters(driver), get_channel_text(room)) == ([], room_text)
    await hand.click_labels("No")
    await driver.simulator.advance_time(6)
    assert list_voters(driver, Choice.NO) == [driver.get_seat(driver.host)]


async def test_vote_cannot_be_taken_back_after_five_seconds(driver):
    receipt = await press_aye(driver)
    await driver.simulator.advance_time(6)
    assert "can no longer be taken back" in await receipt.click_labels("Take it back")
    assert list_voters(driver) == [driver.get_seat(driver.host)]


async def test_button_for_an_earlier_vote_does_not_take_back_a_later_one(driver):
    receipt = await press_aye(driver)
    stale_id = get_custom_id(receipt, "Take it back")
    await (await receipt.click_labels("Take it back")).click_labels("No")
    assert "can no longer be taken back" in await click_custom_id(driver.host, stale_id)
    await driver.simulator.advance_time(6)
    assert list_voters(driver, Choice.NO) == [driver.get_seat(driver.host)]


async def test_vote_that_closes_an_offer_is_not_held(driver):
    issue_name = driver.game.view(None).scenario.issue_names[driver.get_ballot().question.subject]
    form = await (await driver.host.run_command("hand")).click_labels("Offer a deal")
    await (await form.submit_form(driver.users[1].name, f"Vote No on {issue_name}", "1 favour")).click_labels("Send")
    assert len(driver.game.view(driver.get_seat(driver.host)).offers) == 1
    await press_aye(driver)
    assert list_voters(driver) == [driver.get_seat(driver.host)]


async def test_second_vote_is_refused_at_once_and_not_held(driver):
    await press_aye(driver)
    await driver.simulator.advance_time(6)
    assert "Take it back" not in (await press_aye(driver)).labels


async def test_held_vote_counts_if_the_ballot_times_out(driver):
    ballot = driver.get_ballot()
    await driver.simulator.advance_time(ballot.closes - driver.play_time - 2)
    await press_aye(driver)
    await driver.simulator.advance_time(3)
    assert driver.get_ballot() is None or driver.get_ballot().number != ballot.number
    moves = await driver.simulator.bot.database.fetch_rows(
        "SELECT at FROM journal WHERE seat = ? AND move LIKE '%vote%'", driver.get_seat(driver.host)
    )
    assert moves == [(pytest.approx(ballot.closes - 0.001, abs=1e-4),)]


@pytest.mark.parametrize("interruption", ["restart", "close", "leave", "other move"])
async def test_held_vote_is_not_lost(driver, interruption):
    seat = driver.get_seat(driver.host)
    await press_aye(driver)
    match interruption:
        case "restart":
            await restart_bot(driver.simulator)
            await driver.simulator.advance_time(6)
        case "close":
            await driver.host.run_command("game close")
        case "leave":
            await leave_game(driver.host)
        case "other move":
            await (await driver.host.run_command("party resign")).click_labels("Resign")
    rows = await driver.simulator.bot.database.fetch_rows("SELECT move FROM journal WHERE seat = ?", seat)
    assert any('"aye"' in move for (move,) in rows)
