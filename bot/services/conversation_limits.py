"""Opening a conversation within the limits of its opener, its game and its guild."""

import hashlib
from collections.abc import Collection
from itertools import count

import discord

from bot.models.conversation import Conversation
from bot.models.quiet_hours import add_active_seconds
from bot.plugin.lengths import convert_to_play_seconds
from bot.runtime import permissions
from bot.session import conversations
from bot.session.game_session import GameSession
from bot.session.transaction import SessionTransaction
from games.core.game import UserError
from games.core.pace import HOUR
from i18n import gettext, ngettext
from i18n.formatting import format_duration
from storage.destination import CONVERSATION_KEY_LENGTH

MAX_PER_GAME = 40
"""With the House and four party rooms, this fits in Discord's 50 channels a category."""
MAX_PER_OPENER = 6
"""Only its opener is charged for a conversation, so no player can use up or probe the limit of another."""
MAX_OPENINGS_PER_HOUR = 20
"""For each seat. Each opening pings its members, and counts toward Discord's rate limit on creating channels."""
RESERVED_GUILD_CHANNELS = 4
"""Left free for a game's party rooms, without which its clock stops."""


def open_conversation(
    session: GameSession,
    transaction: SessionTransaction,
    guild: discord.Guild,
    opener_seat: int,
    seats: Collection[int],
    interaction_id: int,
) -> tuple[Conversation, Conversation | None]:
    """Add a conversation among `seats`. Return it, and the idle one that was evicted for it, if any.

    Raise `UserError` at a limit that no idle conversation can relieve.
    """
    session_state, unix_time = transaction.session_state, transaction.unix_time
    _check_opening_rate(session_state.conversations, opener_seat, unix_time)
    if replaced_conversation := _select_replaced_conversation(session, guild, opener_seat, unix_time):
        replaced_conversation.is_closed = True
    conversation = Conversation(
        key=_derive_key(session, interaction_id),
        seats=sorted(seats),
        opener_seat=opener_seat,
        opened_at=unix_time,
        requested_at=unix_time,
    )
    session_state.conversations = [
        *(item for item in session_state.conversations if not item.is_closed or unix_time < item.opened_at + HOUR),
        conversation,
    ]
    conversations.queue_invitation(transaction, conversation)
    return conversation, replaced_conversation


def _derive_key(session: GameSession, interaction_id: int) -> str:
    """Return an unused key. A counter would repeat after a restore, and adopt the channel of other members."""
    used_keys = {conversation.key for conversation in session.state.conversations}
    used_keys.update(destination.conversation_key for destination in session.delivery_states)
    digests = (hashlib.sha256(f"{interaction_id}/{attempt}".encode()).hexdigest() for attempt in count())
    return next(key for digest in digests if (key := digest[:CONVERSATION_KEY_LENGTH]) not in used_keys)


def _check_opening_rate(stored_conversations: list[Conversation], opener_seat: int, unix_time: float) -> None:
    opening_times = [
        conversation.opened_at
        for conversation in stored_conversations
        if conversation.opener_seat == opener_seat and unix_time < conversation.opened_at + HOUR
    ]
    if len(opening_times) >= MAX_OPENINGS_PER_HOUR:
        raise UserError(
            ngettext(
                "You can start {count} conversation an hour. Try again in {duration}.",
                "You can start {count} conversations an hour. Try again in {duration}.",
                MAX_OPENINGS_PER_HOUR,
                duration=format_duration(min(opening_times) + HOUR - unix_time),
            )
        )


def _select_replaced_conversation(
    session: GameSession, guild: discord.Guild, opener_seat: int, unix_time: float
) -> Conversation | None:
    """Return the longest idle conversation under a limit that has been reached, or None if none has been."""
    candidates = conversations.list_conversations(session.state)
    own_conversations = [conversation for conversation in candidates if conversation.opener_seat == opener_seat]
    uncreated_count = sum(_get_channel(session, guild, conversation) is None for conversation in candidates)
    free_channel_count = permissions.MAX_GUILD_CHANNELS - len(guild.channels) - uncreated_count
    idle_duration = format_duration(conversations.get_idle_seconds(session.state))
    if free_channel_count <= 0:
        # A replacement is created while the channel that it replaces may still exist.
        raise UserError(_explain_guild_limit())
    if len(own_conversations) >= MAX_PER_OPENER:
        candidates = own_conversations
        error_text = ngettext(
            "You have started {count} conversation, the most for one player. Press Close in one that you started,"
            " or try again when one has had no message for {duration}.",
            "You have started {count} conversations, the most for one player. Press Close in one that you started,"
            " or try again when one has had no message for {duration}.",
            MAX_PER_OPENER,
            duration=idle_duration,
        )
    elif len(candidates) >= MAX_PER_GAME:
        error_text = gettext(
            "This game has no space for another conversation now. Press Close in one of yours, or try again later:"
            " one that has had no message for {duration} makes way.",
            duration=idle_duration,
        )
    elif free_channel_count <= RESERVED_GUILD_CHANNELS:
        error_text = _explain_guild_limit()
    else:
        return None
    idle_times = [_compute_idle_time(session, guild, conversation) for conversation in candidates]
    if not idle_times or min(idle_times) > unix_time:
        raise UserError(error_text)
    return candidates[idle_times.index(min(idle_times))]


def _explain_guild_limit() -> str:
    return gettext(
        "This server is too near Discord's limit of {limit} channels for another conversation. Press Close in one"
        " of yours, use /game clear on an old game, or ask a server manager to delete some channels.",
        limit=permissions.MAX_GUILD_CHANNELS,
    )


def _get_channel(session: GameSession, guild: discord.Guild, conversation: Conversation) -> discord.TextChannel | None:
    delivery_state = session.delivery_states.get(conversation.destination)
    channel = guild.get_channel(delivery_state.channel_id or 0) if delivery_state else None
    return channel if isinstance(channel, discord.TextChannel) else None


def _compute_idle_time(session: GameSession, guild: discord.Guild, conversation: Conversation) -> float:
    """Return the Unix time from which `conversation` is idle, unless it is used again. Quiet weekends do not count.

    Discord reports a channel's last message id on connection, so a message sent during downtime counts as use.
    """
    session_state, used_at = session.state, conversation.requested_at
    if (channel := _get_channel(session, guild, conversation)) and channel.last_message_id:
        used_at = max(used_at, discord.utils.snowflake_time(channel.last_message_id).timestamp())
    idle_seconds = convert_to_play_seconds(conversations.get_idle_seconds(session_state), session_state.day_seconds)
    return add_active_seconds(session_state.effective_quiet_hours, used_at, idle_seconds)
