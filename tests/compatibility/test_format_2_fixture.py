"""A database of format 2 opens, and its live games continue. Never regenerate it.

The bot was stopped between a commit and its delivery. The games are in guild 1001, by channel:
- 2001 and 2002: finished games, British (with an erased participant) and Parlamentarium.
- 2003: British, in play, with promises, offers, an open ballot, a bluff, two petitions (one names a substitute),
  a takeover, a participant erased during the game, and undelivered messages.
- 2004: British, paused during a casting vote.
- 2005: Parlamentarium, in a reaction window. 2011 and 2012: the same game, paused during a trade and a vote.
- 2006: British succession, paused in the briefing, with a host who observes. 2008: Parlamentarium, in the briefing.
- 2007: British, by post, with an unreachable House.
- 2009: a British lobby.
- 2010: British, finished, with the election results and their images undelivered.

These transient values were set directly on the models: in 2001, `rests`, `publish_by`, `opening_until`,
`untested_parts`, `is_self_blocked` and `seen_seat`; in 2002, `came_to_nothing`; in 2003, the flags of the
Conservative room's delivery state and the outbox row "A stored menu"; in 2006, the setting `initial_lead`.
"""

import shutil
from pathlib import Path
from unittest.mock import patch

import pytest

from bot.cli.verify import verify_record_file
from bot.demo.determinism import use_simulated_time
from bot.demo.simulator import SimulatedGuild, SimulatedUser, create_simulated_bot, open_simulator
from games.core.pace import HOUR
from tests.support.game_driver import create_driver, export_files, get_channel_text

FIXTURE_PATH = Path(__file__).parents[1] / "fixtures" / "format-2" / "games.sqlite"
GUILD_ID, FIRST_CHANNEL_ID, FIRST_USER_ID = 1001, 2001, 3001
USER_COUNTS = (12, 1, 15, 12, 4, 3, 2, 2, 3, 2, 4, 4)
"""By channel. User ids are consecutive, and each channel's first user is its host."""


def create_stored_guild(env):
    """Create the fixture's guild without its party rooms. Return (channel's simulator, users) by channel id."""
    guild, channels, user_id = env.create_guild("Westminster", id=GUILD_ID), {}, FIRST_USER_ID
    for channel_id, user_count in enumerate(USER_COUNTS, FIRST_CHANNEL_ID):
        with patch.object(env.backend, "snowflake", return_value=channel_id):
            simulator = SimulatedGuild(env, guild, f"house-{channel_id}")
        users = []
        for _ in range(user_count):
            name = f"User{user_id - FIRST_USER_ID + 1}"
            with patch.object(env.backend, "snowflake", return_value=user_id):
                account = env.create_user(name)
            users.append(SimulatedUser(simulator, guild.add_member(account), name))
            user_id += 1
        channels[channel_id] = simulator, users
    return channels


@pytest.fixture
async def channels(tmp_path, errors_logged):
    shutil.copy(FIXTURE_PATH, database_path := tmp_path / "stored.db")
    async with open_simulator(tmp_path / "empty.db", "unused") as simulator:
        await simulator.advance_time(HOUR)
        channels = create_stored_guild(simulator.env)
        await simulator.env.restart_bot(use_simulated_time(create_simulated_bot(database_path, "later"), simulator.env))
        await simulator.advance_time(1)
        yield channels


async def assert_record_verifies(user, directory):
    (record_path := directory / "record.json").write_bytes((await export_files(user))["json"])
    assert verify_record_file(record_path).startswith("Verified")


async def test_finished_games_export_records_that_verify(channels, tmp_path):
    for channel_id in (2001, 2002):
        _, users = channels[channel_id]
        await assert_record_verifies(users[0], tmp_path)


async def test_undelivered_messages_are_delivered(channels):
    simulator, users = channels[2003]
    assert get_channel_text(simulator.house).count("**User18** gives **User14** 1 favour.") == 1
    [menu_message] = [message for message in users[0].read_channel() if "A stored menu" in message]
    assert menu_message.labels == ["First topic", "Second topic", "Stored button"]

    simulator, _ = channels[2010]
    await simulator.wait_for_text("adjourned", timeout=120)
    assert sum(len(message.attachments) for message in simulator.house.history()) == 4


async def test_open_offer_and_petition_can_be_accepted(channels):
    simulator, users = channels[2003]
    driver = create_driver(simulator, users)
    assert "You accept the offer from **User14**" in await (await users[3].run_command("hand")).click_labels(
        "Accept", "Accept the deal"
    )
    petition = next(message for message in users[0].read_channel() if "to **User27**" in message)
    await petition.click_labels("I agree")
    assert driver.get_seat(users[13]) == 3


async def test_suspended_briefing_and_unreachable_game_accept_moves(channels):
    succession, by_post = (create_driver(*channels[channel_id]) for channel_id in (2006, 2007))
    await succession.host.run_command("game resume")
    await succession.seated_users[1].run_command("game ready")
    for driver in (succession, by_post):
        sender, recipient = driver.seated_users
        expected = driver.get_member(recipient).favours + 1
        await (await sender.run_command("favour", to=recipient.name)).click_labels("Give 1 favour")
        assert driver.get_member(recipient).favours == expected


async def test_other_live_games_finish_and_verify(channels, tmp_path):
    _, lobby_users = channels[2009]
    await lobby_users[0].run_command("game start")
    drivers = [create_driver(*channels[channel_id]) for channel_id in (2003, 2004, 2005, 2008, 2009, 2011, 2012)]
    for driver in drivers:
        await driver.host.run_command("game resume")
    for driver in drivers:
        await driver.finish_game()
        assert driver.game.result is not None
        await assert_record_verifies(driver.host, tmp_path)
