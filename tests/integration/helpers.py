"""Marks and helper functions that several integration test modules share."""

import sqlite3
from contextlib import closing

import discord
import pytest

from bot.cli.verify import verify_record_file
from games.catalogue import GAMES
from tests.support.confirmations import run_and_confirm
from tests.support.game_driver import export_files

for_each_game = pytest.mark.parametrize("kind", GAMES)


def create_manager(simulator, name="Manager", **permissions):
    """Add a user whose role has `permissions`, or Manage Server if none are given."""
    role = simulator.guild.create_role(name, permissions=discord.Permissions(**permissions or {"manage_guild": True}))
    return simulator.add_user(name, roles=[role])


async def run_in_dm(user, command, **options):
    return await user.perform_action("", user.member.user.slash(command, **options))


async def abandon_game(user):
    """Run `/game end` as `user`, confirm it, and return the response."""
    return await (await user.run_command("game end")).click_labels("End the game")


async def give_favour(driver):
    """Give one favour from the host to the second user, and return the response."""
    return await run_and_confirm(driver.host, "favour", to=driver.users[1].name)


async def export_and_verify(user, directory):
    """Export the game as `user`, verify a copy of its record in `directory`, and return the files by extension."""
    files = await export_files(user)
    (record_path := directory / "record.json").write_bytes(files["json"])
    assert verify_record_file(record_path).startswith("Verified")
    return files


def dump_database(simulator):
    """Return the bot's whole database as SQL text."""
    with closing(sqlite3.connect(simulator.bot.settings.database)) as connection:
        return "\n".join(connection.iterdump())
