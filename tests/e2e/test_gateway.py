"""Connecting to the gateway, and payloads that discord.py cannot parse by itself."""

import json

import discord
import pytest

from tests.support.fake_discord.models import Channel
from tests.support.fake_discord.restrictions import RateLimitFault
from tests.support.process_harness import UNREACHABLE_DELAY_SECONDS, wait_until

pytestmark = pytest.mark.usefixtures("no_rate_limits")

CHANNEL_TYPES = [0, 2, 4, 5, 13, 15, 16]
NULLABLE_FIELDS = ["name", "position", "bitrate", "user_limit", "permission_overwrites", "available_tags"]


@pytest.mark.parametrize("failure", ["refuse", "close", "invalid_session", 4000])
async def test_failed_first_connection_logs_one_line_and_is_retried(harness, failure):
    group = harness.create_group(1)
    harness.server.gateway.pending_failures = [failure]
    bot = await harness.start_bot()
    records = [json.loads(line) for line in bot.log.splitlines()]
    assert [record["message"] for record in records if record["level"] != "INFO"] == [
        "Could not connect to Discord's gateway. Retrying in 2 s."
    ]
    assert "lobby is open" in (await harness.send_command(group.user_ids[0], group.house, "play british")).text


@pytest.mark.parametrize(("code", "expected"), [(4004, "does not accept the token"), (4014, "intents")])
async def test_fatal_close_code_exits_with_one_explanation(harness, code, expected):
    harness.server.gateway.pending_failures = [code]
    bot = await harness.launch_process("run")
    assert await bot.wait_for_exit() == 78
    assert expected in bot.log and "Traceback" not in bot.log


async def test_rate_limited_command_sync_does_not_block_startup(harness):
    group = harness.create_group(1)
    harness.server.fault_hook = lambda request: (
        RateLimitFault(UNREACHABLE_DELAY_SECONDS, 30034) if request.path.endswith("/commands") else None
    )
    await harness.start_bot(constants={"bot.client.bot.COMMAND_SYNC_TIMEOUT_SECONDS": 0.1})
    assert "lobby is open" in (await harness.send_command(group.user_ids[0], group.house, "play british")).text


@pytest.mark.parametrize("fields", [{}, dict.fromkeys(NULLABLE_FIELDS)], ids=["omitted", "null"])
async def test_hidden_channels_of_every_type_are_accepted(harness, fields):
    group, server = harness.create_group(1), harness.server
    guild_id = group.house.guild_id
    for channel_type in CHANNEL_TYPES:
        server.add_channel(Channel(guild_id, "staff", channel_type, hidden_fields=fields))
    bot = await harness.start_bot()
    for channel_type in CHANNEL_TYPES:
        server.add_channel(Channel(guild_id, "staff", channel_type, hidden_fields=fields))
        server.update_channel(server.add_channel(Channel(guild_id, "open", channel_type)), hidden_fields=fields)
    await harness.start_game(group)
    await harness.wait_until_idle()
    assert "The cards are dealt" in group.house.text
    assert ('"ERROR"' in bot.log, server.gateway.identify_count) == (False, 1)


async def test_hidden_room_stops_the_clock_until_it_is_visible(harness):
    group, server = harness.create_group(1), harness.server
    await harness.start_bot()
    await harness.start_game(group, pace="post")
    await harness.wait_until_idle()
    [room] = server.list_rooms(group.house)
    deny = {
        "id": str(room.guild_id),
        "type": 0,
        "allow": "0",
        "deny": str(discord.Permissions.view_channel.flag),
    }
    server.update_channel(room, hidden_fields={"name": "___hidden___", "permission_overwrites": [deny]})
    await wait_until(lambda: "I lack View Channel there" in group.house.board.text)
    server.update_channel(room, hidden_fields=None)
    await harness.wait_until_idle()
    assert "clock is stopped" not in group.house.board.text
    assert server.list_rooms(group.house) == [room]
