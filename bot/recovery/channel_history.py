"""Reading a game's channels for messages that the bot sent and the database does not account for."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

import discord

from bot.delivery.batching import PLACEHOLDER_HINT
from bot.delivery.messages import OUTSIDER_NOTICE_PREFIXES
from bot.delivery.rate_limiter import RateLimiter
from bot.models.outbox import OutboxMessage
from bot.ui.message_spec import Route
from bot.ui.posted_messages import get_leading_text, has_boxes, list_texts, walk_components

PAGE_SIZE = 100
MAX_PAGE_COUNT = 100


class UnreadableChannelError(Exception):
    """Report that a channel's history cannot be read, and that a retry would also fail."""


@dataclass
class PendingContent:
    """Hold the lines and embed titles that were in one channel's outbox when the database was loaded."""

    lines: set[str] = field(default_factory=set)
    titles: set[str] = field(default_factory=set)

    def add_messages(self, outbox_messages: Iterable[OutboxMessage]) -> None:
        for message in outbox_messages:
            for spec in filter(None, (message.spec, message.fallback_spec)):
                self.lines.update(map(str.strip, spec.text.splitlines()))
                self.titles.update(embed.title for embed in spec.embeds)

    def can_account_for(self, message: discord.Message) -> bool:
        """Return whether `message` could have been sent from that outbox, as one is just before a crash."""
        texts = list_texts(message.content, message.embeds, message.components)
        is_placeholder = any(PLACEHOLDER_HINT in text for text in texts)
        # Outsider notices are the only messages that bypass the outbox.
        if is_placeholder or message.content.startswith(OUTSIDER_NOTICE_PREFIXES):
            return True
        lines = {line.strip() for line in get_leading_text(message).splitlines()} - {""}
        titles = {embed.title or "" for embed in message.embeds}
        return lines <= self.lines and (titles <= self.titles or is_board(message))


def list_routes(message: discord.Message) -> Iterator[Route]:
    """Yield the route of each of the bot's components in `message`."""
    for component in walk_components(message.components):
        if route := Route.parse_custom_id(component.get("custom_id", "")):
            yield route


def collect_game_ids(message: discord.Message) -> set[str]:
    """Return the ids of the games to which the components of `message` are routed."""
    return {route.game_id for route in list_routes(message)}


def has_action(message: discord.Message, game_id: str, action: str) -> bool:
    return any((route.game_id, route.action) == (game_id, action) for route in list_routes(message))


def is_board(message: discord.Message) -> bool:
    """Return whether `message` is a board, the only channel message with a box and several controls."""
    return has_boxes(message) and len(list(list_routes(message))) > 1


def is_posted_by(message: discord.Message, user: discord.abc.Snowflake) -> bool:
    """Return whether `user` posted `message` itself, and not as the response to an interaction."""
    return message.author.id == user.id and not (message.webhook_id or message.interaction_metadata)


def get_readable_channel(
    guild: discord.Guild | None, channel_id: int
) -> discord.TextChannel | discord.VoiceChannel | None:
    """Return the channel `channel_id` of `guild` if the bot may read its history.

    Without Read Message History, Discord returns an empty history and no error.
    """
    channel = guild.get_channel(channel_id) if guild else None
    if not isinstance(channel, discord.TextChannel | discord.VoiceChannel):
        return None
    permissions = channel.permissions_for(channel.guild.me)
    return channel if permissions.view_channel and permissions.read_message_history else None


async def fetch_bot_messages(
    channel: discord.TextChannel | discord.VoiceChannel, rate_limiter: RateLimiter, *, oldest_id: int
) -> list[discord.Message]:
    """Return the bot's messages in `channel` from `oldest_id` onward, oldest first.

    Raise `UnreadableChannelError` if Discord rejects a request, or if there are over `MAX_PAGE_COUNT` pages.
    """
    messages: list[discord.Message] = []
    before: discord.Message | None = None
    for _ in range(MAX_PAGE_COUNT):
        await rate_limiter.acquire_slot(is_urgent=True)
        try:
            page = [message async for message in channel.history(limit=PAGE_SIZE, before=before)]
        except (discord.Forbidden, discord.NotFound) as error:
            raise UnreadableChannelError from error
        messages += (message for message in page if message.id >= oldest_id and is_posted_by(message, channel.guild.me))
        if len(page) < PAGE_SIZE or page[-1].id <= oldest_id:
            return messages[::-1]
        before = page[-1]
    raise UnreadableChannelError
