"""A database of format 1 opens without loss, and its games continue. Never regenerate the fixture.

Format 1 holds, in one server:
- in channel 2001, a finished British game, and one with promises, an offer, a petition and a division open;
- in channel 2002, a finished game of Parlamentarium, and one in its second round;
- in channel 2003, a British game whose election night is still in the outbox.
"""

import json
import shutil
from pathlib import Path
from unittest.mock import patch

import pytest

from bot.cli.verify import verify_record_file
from bot.demo.determinism import use_simulated_time
from bot.demo.simulator import (
    USER_NAMES,
    SimulatedGuild,
    SimulatedUser,
    create_simulated_bot,
    open_simulator,
)
from games.catalogue import GAMES
from games.core.pace import DAY
from tests.support.game_driver import create_driver, export_files, get_channel_text

FIXTURE_DIRECTORY = Path(__file__).parents[1] / "fixtures" / "format-1"
GUILD_ID, FIRST_CHANNEL_ID, FIRST_USER_ID = 1001, 2001, 3001


def create_stored_guild(env):
    """Create the fixture's guild in `env`, and return a simulator with three users for each channel."""
    guild, simulators_with_users = env.create_guild("Westminster", id=GUILD_ID), []
    for channel_index in range(3):
        with patch.object(env.backend, "snowflake", return_value=FIRST_CHANNEL_ID + channel_index):
            simulator = SimulatedGuild(env, guild, f"house-{channel_index}")
        users = []
        for index in range(3 * channel_index, 3 * channel_index + 3):
            with patch.object(env.backend, "snowflake", return_value=FIRST_USER_ID + index):
                user = env.create_user(USER_NAMES[index])
            users.append(SimulatedUser(simulator, guild.add_member(user), USER_NAMES[index]))
        simulators_with_users.append((simulator, users))
    return simulators_with_users


@pytest.fixture
async def channels(tmp_path, errors_logged):
    shutil.copy(FIXTURE_DIRECTORY / "games.sqlite", database_path := tmp_path / "stored.db")
    async with open_simulator(tmp_path / "empty.db", "unused") as simulator:
        await simulator.advance_time(DAY / 8)
        simulators_with_users = create_stored_guild(simulator.env)
        await simulator.env.restart_bot(use_simulated_time(create_simulated_bot(database_path, "later"), simulator.env))
        await simulator.advance_time(1)
        yield dict(zip(("british", "parlamentarium", "election"), simulators_with_users, strict=True))


@pytest.mark.parametrize("kind", GAMES)
def test_stored_record_verifies(kind):
    assert verify_record_file(FIXTURE_DIRECTORY / f"{kind}.json").startswith("Verified")


@pytest.mark.parametrize("kind", GAMES)
async def test_finished_game_exports_its_original_record(channels, kind):
    _, users = channels[kind]
    actual, expected = (
        json.loads((await export_files(users[0]))["json"]),
        json.loads((FIXTURE_DIRECTORY / f"{kind}.json").read_bytes()),
    )
    assert {key: actual[key] for key in expected} == expected
    assert users[0].name in await users[0].run_command("standings")


async def test_british_game_continues_to_final_scores(channels):
    simulator, (ash, birch, cedar) = channels["british"]
    driver = create_driver(simulator, [ash, birch, cedar])
    assert [driver.get_member(user).favours for user in driver.users] == [2, 6, 4]
    assert "Rent decontrol. Stake 10, open." in await ash.run_command("who", member="Cedar")
    assert "You accept the offer from **Ash**" in await (await birch.run_command("hand")).click_labels(
        "Accept", "Accept the deal"
    )
    await cedar.get_board(simulator.get_room("labour")).click_labels("Aye")
    assert driver.get_seat(cedar) not in driver.get_ballot().awaited_seats
    await driver.finish_game()
    assert "The scores" in driver.house_text


async def test_parlamentarium_continues_to_final_scores(channels):
    driver = create_driver(*channels["parlamentarium"])
    assert "round 2" in await driver.host.run_command("game status")
    await driver.finish_game()
    assert "how it scored" in driver.house_text


async def test_stored_election_results_are_delivered_with_images(channels):
    simulator, _ = channels["election"]
    await simulator.wait_for_text("adjourned", timeout=120)
    assert "The scores" in get_channel_text(simulator.house)
    assert sum(len(message.attachments) for message in simulator.house.history()) == 4
