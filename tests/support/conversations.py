"""Open, find and close private conversations on the simulator."""

import re

import discord

from tests.support.game_driver import can_read


def list_conversation_channels(simulator):
    return simulator.list_rooms("talk-")


def find_linked_channel(response):
    """Return the conversation's channel to which `response` links, or None."""
    channel_ids = set(map(int, re.findall(r"<#(\d+)>", response.text)))
    return next((item for item in list_conversation_channels(response.user.simulator) if item.id in channel_ids), None)


async def run_talk(user, *partners):
    """Run `/talk` as `user` with `partners`, which are users or typed text, and return the response."""
    names = (getattr(partner, "name", partner) for partner in partners)
    return await user.run_command("talk", **dict(zip(("with", "second", "third"), names, strict=False)))


async def open_conversation(user, *partners):
    """Return the channel of the conversation among `user` and `partners`."""
    response = await run_talk(user, *partners)
    channel = find_linked_channel(response)
    assert channel, response
    return channel


async def close_conversation(user, channel):
    return await user.get_board(channel).click_labels("Close", "Close and delete")


def list_reader_names(channel, users):
    return [user.name for user in users if can_read(user, channel)]


async def set_bot_permissions(simulator, **changes):
    """Give the bot's own role every permission but Administrator, with `changes` applied."""
    backend, role_id = simulator.env.backend, simulator.bot.get_guild(simulator.guild.id).me.top_role.id
    permissions = discord.Permissions.all()
    permissions.update(administrator=False, **changes)
    backend.edit_role(simulator.guild.id, role_id, {"permissions": permissions.value})
    await simulator.env.settle()
