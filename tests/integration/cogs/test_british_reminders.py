"""The mentions and digest items for the closing period and for a suspended advance vote."""

from datetime import UTC, datetime

import pytest

from bot.demo.simulator import open_simulator
from cogs.british.screens import calls
from games.british.model.house import Phase
from games.core.pace import HOUR
from tests.support.british_forms import offer_deal
from tests.support.game_driver import restart_bot, start_british
from tests.support.quiet_hours import advance_to, start_quiet_game

CLOSING_PROMPT = "is your last chance to keep a promise"


@pytest.fixture
async def driver(tmp_path, errors_logged):
    """Start a game by post of two Labour members at 20:00, which is quiet from 23:00 to 07:00."""
    start_time = datetime(2027, 1, 6, 20, tzinfo=UTC)
    async with open_simulator(tmp_path / "test.db", "test", start_time=start_time, heartbeat_seconds=HOUR) as simulator:
        driver = await start_quiet_game(simulator, "british", simulator.add_users(2), sides=["labour"] * 2)
        yield await driver.end_briefing()


async def advance_to_closing(driver):
    await driver.host.run_command("game close")
    while driver.house.phase is not Phase.CLOSING:
        await driver.simulator.advance_time(30)


def get_digest(user):
    [digest] = (message for message in user.direct_messages if "### A reminder" in message)
    return digest


async def test_suspended_vote_is_in_the_digest_and_gets_no_note(driver):
    sender, recipient = driver.users
    await sender.run_command("party advance", issue="welfare", choice="no")
    await offer_deal(sender, recipient.name, "Vote Aye on Welfare", "1 favour")
    await (await recipient.run_command("offers")).click_labels("Accept", "Accept the deal")
    read_back = await (await recipient.run_command("deal")).submit_form(sender.name, "1 favour", "2 favours")
    await (await read_back.click_labels("Add a note")).submit_form("Thank you")
    [note] = driver.session.state.find_player(recipient.member.id).sent_notes
    assert note.item_key.startswith("offer/")
    await advance_to(driver.simulator, "2027-01-07T07:05")
    assert "advance vote on Welfare. It is on hold" in get_digest(sender)
    assert not any("on hold" in message for message in recipient.direct_messages)


async def test_closing_period_by_post_mentions_each_person_once_and_is_in_the_digest(driver):
    simulator = driver.simulator
    for user in driver.users:
        await (await user.run_command("party advance")).click_labels("Set all as my cards say")
    await advance_to_closing(driver)
    await restart_bot(simulator)
    await simulator.advance_time(10)
    [prompt] = (line for line in driver.house_text.splitlines() if CLOSING_PROMPT in line)
    assert all(f"<@{user.member.id}>" in prompt for user in driver.users)
    assert calls.list_mention_seats(driver.session.model.build_render_context(), 0) == [0]
    await advance_to(simulator, "2027-01-07T07:05")
    assert all(CLOSING_PROMPT in get_digest(user) for user in driver.users)


async def test_closing_period_of_a_live_game_has_no_prompt(simulator):
    driver = await start_british(simulator, 1, pace="quick")
    await advance_to_closing(driver)
    assert CLOSING_PROMPT not in driver.house_text
