"""Gateway input that discord.py 2.7 cannot handle: hidden channels, and a failure before the first READY."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any

import discord

log = logging.getLogger(__name__)

MAX_RETRY_DELAY_SECONDS = 120
"""Keeps a long outage under Discord's limit of 1,000 IDENTIFY calls a day."""
REQUIRED_CHANNEL_FIELDS = {"name": "___hidden___", "position": 0, "bitrate": 0, "user_limit": 0}
"""A default for each field that discord.py reads from a channel payload without one."""

Payload = dict[str, Any]

CHANNEL_SELECTORS: dict[str, Callable[[Payload], list[Payload]]] = {
    "GUILD_CREATE": lambda event: event.get("channels", []),
    "GUILD_UPDATE": lambda event: event.get("channels", []),
    "CHANNEL_CREATE": lambda event: [event],
    "CHANNEL_UPDATE": lambda event: [event],
    "INTERACTION_CREATE": lambda event: [event["channel"]] if "channel" in event else [],
}
"""For each event from which discord.py builds channels, a function that returns their payloads."""


class FirstConnectionError(Exception):
    """Report that the gateway connection failed before there was a session to resume."""


def patch_channel_parsers(client: discord.Client) -> None:
    """Make `client` accept the channels that it may not view, whose fields Discord omits or sets to null."""
    parsers = client._connection.parsers
    for event_name, select_channels in CHANNEL_SELECTORS.items():
        parsers[event_name] = partial(_parse_with_defaults, parsers[event_name], select_channels)


def _parse_with_defaults(
    parse: Callable[[Payload], None], select_channels: Callable[[Payload], list[Payload]], event: Payload
) -> None:
    for channel in select_channels(event):
        fields = {name: value for name, value in channel.items() if value is not None}
        channel.clear()
        channel.update(REQUIRED_CHANNEL_FIELDS | fields)
    parse(event)


async def connect_with_retry(connect: Callable[[], Awaitable[None]]) -> None:
    """Call `connect` again, with exponential backoff, each time that it raises `FirstConnectionError`."""
    delay_seconds = 1
    while True:
        try:
            return await connect()
        except FirstConnectionError as error:
            delay_seconds = min(2 * delay_seconds, MAX_RETRY_DELAY_SECONDS)
            log.warning(
                "Could not connect to Discord's gateway. Retrying in %d s.", delay_seconds, exc_info=error.__cause__
            )
        await asyncio.sleep(delay_seconds)
