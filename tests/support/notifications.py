"""A record of each message that would make a phone ring, taken from the bot's requests to simcord."""

import re
from contextlib import contextmanager
from typing import NamedTuple
from unittest.mock import patch

import discord
from simcord.http import router

from bot.ui.posted_messages import list_texts


class Notification(NamedTuple):
    """Describe one notification of one target."""

    unix_time: float
    target_id: int
    """The user or role that is notified."""
    is_direct: bool
    text: str


@contextmanager
def record_notifications(simulator):
    """Yield a list that receives each allowed mention, and each DM that does not suppress notifications."""
    notifications, dispatch = [], router.dispatch

    def dispatch_and_record(backend, method, path, **request):
        response = dispatch(backend, method, path, **request)
        if method == "POST" and (match := re.fullmatch(r"/channels/(\d+)/messages|/webhooks/.*", path)):
            body, channel = request["json"], backend.get_channel(int(match[1])) if match[1] else None
            allowed_mentions = body.get("allowed_mentions") or {}
            target_ids = {*map(int, (*allowed_mentions.get("users", ()), *allowed_mentions.get("roles", ())))}
            is_direct = bool(channel and not channel.guild_id)
            if is_direct and not body.get("flags", 0) & discord.MessageFlags.suppress_notifications.flag:
                target_ids.update(channel.recipient_ids)
            text = "\n".join(list_texts(body.get("content") or "", [], body.get("components") or []))
            unix_time = simulator.env.now().timestamp()
            notifications.extend(
                Notification(unix_time, target_id, is_direct, text) for target_id in sorted(target_ids)
            )
        return response

    with patch.object(router, "dispatch", dispatch_and_record):
        yield notifications
