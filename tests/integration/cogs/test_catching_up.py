"""By post, a returning player sees what they missed, and reminders come as one digest."""

from datetime import timedelta

import pytest

from bot.demo.simulator import open_simulator
from bot.plugin.message_registry import RENDERERS
from games.core.pace import HOUR, MINUTE
from games.parlamentarium.model.state import Phase
from tests.support.british_forms import choose_first_answers
from tests.support.confirmations import run_and_confirm
from tests.support.game_driver import click_custom_id, restart_bot, start_british, start_parlamentarium
from tests.support.lobby_driver import list_timestamps
from tests.support.notifications import record_notifications

TITLE = "Since you last looked"


@pytest.fixture
async def simulator(tmp_path, errors_logged):
    async with open_simulator(tmp_path / "backbench.db", "test", heartbeat_seconds=HOUR) as simulator:
        yield simulator


async def pass_favour_around(driver, gift_count):
    """Make the second and third users give each other one favour in turn, `gift_count` times."""
    for index in range(gift_count):
        giver, recipient = driver.users[1 + index % 2], driver.users[2 - index % 2]
        await run_and_confirm(giver, "favour", to=recipient.name, count=1)


async def test_returning_player_sees_each_missed_line_once(simulator):
    driver = await start_british(simulator, 6, pace="post")
    await driver.host.run_command("hand")
    await run_and_confirm(driver.host, "favour", to="Elm", count=1)
    await simulator.env.advance_time(20 * MINUTE)
    await pass_favour_around(driver, 2)
    await restart_bot(simulator)
    await run_and_confirm(driver.host, "party ready")
    summary = (await driver.host.run_command("hand")).text.partition(TITLE)[2].partition("###")[0]
    assert (summary.count("**Birch**"), summary.count("**Cedar**"), summary.count("Elm")) == (2, 2, 0)
    await simulator.env.advance_time(20 * MINUTE)
    assert TITLE not in await driver.host.run_command("hand")


async def test_long_absence_is_summarized_and_can_be_read_in_full(simulator):
    driver = await start_british(simulator, 6, pace="post")
    await driver.host.run_command("hand")
    await simulator.env.advance_time(20 * MINUTE)
    await pass_favour_around(driver, 20)
    hand = await driver.host.run_command("hand")
    await pass_favour_around(driver, 2)
    first_page = await hand.click_labels("Read all 20")
    assert first_page.text.count("**Birch**") == 15
    last_page = await first_page.click_labels("Next (7 more)")
    assert last_page.text.count("**Birch**") == 7
    assert last_page.labels == ["My hand"]
    for argument in ("", "-1", "999", "²"):
        assert "not one of mine" in await click_custom_id(driver.host, f"bb:{driver.id}:::news/{argument}")


async def test_live_game_has_no_catch_up(simulator):
    driver = await start_british(simulator, 6)
    await simulator.advance_time(20 * MINUTE)
    await pass_favour_around(driver, 2)
    assert TITLE not in await driver.host.run_command("hand")


async def test_reminder_is_one_digest_of_all_that_awaits_a_player(simulator):
    driver = await start_british(simulator, 6, pace="post")
    voter, recipient, user_without_dms = driver.users[:3]
    await (await user_without_dms.run_command("privacy")).click_labels("No DMs")
    await driver.open_first_division()
    await voter.run_command("vote", choice="aye")
    form = await voter.run_command("deal", **{"with": recipient.name})
    await (await form.submit_form(None, *choose_first_answers(form)[1:])).click_labels("Send the offer")
    with record_notifications(simulator) as notifications:
        for _ in range(11):
            await simulator.env.advance_time(HOUR)
    texts = {notification.target_id: notification.text for notification in notifications}
    assert sorted(notification.target_id for notification in notifications) == [
        user.member.id for user in driver.users[1:]
    ]
    assert "Your vote, please" in texts[recipient.member.id]
    assert [user_id for user_id, text in texts.items() if "the offer from **Ash**" in text] == [recipient.member.id]
    assert "ready to settle" in await recipient.direct_messages[-1].click_labels("Read ")
    assert "may be waiting for you" in texts[user_without_dms.member.id]


@pytest.mark.parametrize("has_voted", [False, True])
async def test_public_reminder_does_not_show_who_has_voted_in_secret(simulator, has_voted):
    driver = await start_parlamentarium(simulator, 3, pace="post")
    user_without_dms, voter, idle_user = driver.users
    await (await user_without_dms.run_command("privacy")).click_labels("No DMs")
    while driver.game.view(None).phase is not Phase.VOTE:
        await simulator.env.advance_time(driver.game.deadline - driver.play_time + 0.01)
    for user in [voter, *[user_without_dms] * has_voted]:
        await run_and_confirm(user, "vote", choice="yes")
    with record_notifications(simulator) as notifications:
        await simulator.env.advance_time(23 * HOUR)
    assert {(notification.target_id, notification.is_direct) for notification in notifications} == {
        (user_without_dms.member.id, False),
        (idle_user.member.id, True),
    }


async def test_summary_prefers_lines_that_name_the_reader_and_lists_what_awaits_them(simulator):
    driver = await start_british(simulator, 6, pace="post")
    await driver.host.run_command("hand")
    await simulator.env.advance_time(20 * MINUTE)
    await run_and_confirm(driver.users[4], "favour", to=driver.host.name, count=1)
    await pass_favour_around(driver, 10)
    for user in driver.users[1:5]:
        await user.run_command("party ready")
    summary = (await driver.host.run_command("hand")).text.partition(TITLE)[2]
    assert "**Elm**" in summary and "Your vote, please" in summary


async def test_extension_moves_the_reminder_and_the_deadline_in_the_dm(simulator):
    driver = await start_parlamentarium(simulator, 2, pace="post")
    user = driver.get_user_at_seat(driver.game.awaited_seats[0])
    [deadline] = list_timestamps(user.direct_messages[0].text)
    await driver.host.run_command("game extend", minutes=24 * 60)
    await driver.host.run_command("game pause")
    await simulator.env.advance_time(4 * HOUR)
    await driver.host.run_command("game resume")
    assert list_timestamps(user.direct_messages[0].text) == [deadline + timedelta(hours=28)]
    with record_notifications(simulator) as notifications:
        await simulator.env.advance_time(47 * HOUR)
    assert [notification.unix_time for notification in notifications] == [
        pytest.approx(deadline.timestamp() + 25 * HOUR, abs=2)
    ]


async def test_each_headline_key_is_a_message(simulator):
    assert {*simulator.bot.presenters["british"].headline_keys} <= {*RENDERERS}


async def test_catch_up_gives_no_deadline_that_has_been_brought_forward(simulator):
    driver = await start_british(simulator, 6, pace="post", minutes=24 * 60)
    await simulator.env.advance_time(13 * HOUR)
    await driver.host.run_command("game close")
    page = await click_custom_id(driver.host, f"bb:{driver.id}:::news/0")
    assert "Half time" in page and "Bargaining ends" not in page
