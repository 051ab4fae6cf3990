"""Message nonces. For a few minutes, Discord answers a repeated nonce with the message that first had it."""

import hashlib
import secrets
from collections.abc import Mapping
from typing import Any

import discord

from bot.ui.posted_messages import list_texts
from storage.destination import Destination


def generate_nonce() -> str:
    """Return a random nonce. One derived from stored data would be repeated after a backup is restored."""
    return secrets.token_hex(12)


def derive_legacy_nonce(game_id: str, destination: Destination, sent_count: int) -> str:
    """Return the nonce that release 0.1.0 used, for a message that was in flight during the upgrade."""
    return hashlib.sha256(f"{game_id}/{destination}/{sent_count}".encode()).hexdigest()[:24]


def has_same_text(message: discord.Message, message_kwargs: Mapping[str, Any]) -> bool:
    """Return whether `message` shows the text of `message_kwargs`, the arguments with which it was sent."""
    components = message_kwargs["view"].to_components()
    expected_texts = list_texts(message_kwargs.get("content"), message_kwargs.get("embeds", ()), components)
    return list_texts(message.content, message.embeds, message.components) == expected_texts
