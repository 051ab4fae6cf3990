"""Set a guild's settings and a lobby's options through their forms."""

import re
from datetime import UTC, datetime

import discord

from tests.support.game_driver import create_driver


def add_manager(simulator):
    role = simulator.guild.create_role("Managers", permissions=discord.Permissions(manage_guild=True))
    return simulator.add_user("Manager", roles=[role])


async def submit_quiet_hours(screen, time_zone, start="23:00", end="08:00", *, includes_weekends=False):
    """Open the quiet-hours form from `screen`, which is Options or /settings, and submit it."""
    form = await screen.click_labels(next(label for label in screen.labels if label.endswith(" quiet hours")))
    return await form.submit_form(start, end, ["All"] * includes_weekends, time_zone)


async def set_server_quiet_hours(manager, *arguments, **options):
    return await submit_quiet_hours(await manager.run_command("settings"), *arguments, **options)


async def set_game_quiet_hours(host, *arguments, **options):
    return await submit_quiet_hours(await host.get_board().click_labels("Options"), *arguments, **options)


def get_session_state(simulator):
    return create_driver(simulator, []).session.state


def list_timestamps(text):
    return [datetime.fromtimestamp(int(seconds), UTC) for seconds in re.findall(r"<t:(\d+)", text)]
