"""Party rooms and conversations that the database no longer references, because of a restore or a damaged row."""

import logging
from collections.abc import Collection, Iterable, Iterator

import discord

from bot.delivery.overwrites import Room
from bot.delivery.rate_limiter import RateLimiter
from bot.delivery.room_names import format_conversation_name, format_room_name, is_conversation_name, parse_room_name
from bot.delivery.rooms import CREATION_WINDOW_SECONDS
from bot.models.delivery_state import DeliveryState
from bot.recovery.channel_history import get_readable_channel, is_posted_by, list_routes
from bot.runtime.scheduler import TaskScheduler
from bot.session import conversations
from bot.session.game_session import GameSession
from bot.session.notices import ROOM_RETENTION_DAYS
from bot.ui.posted_messages import get_leading_text
from games.core.pace import DAY
from storage import games, orphan_rooms
from storage.database import Database
from storage.destination import Destination, build_room_destination, build_voice_destination
from storage.orphan_rooms import OrphanRoom

log = logging.getLogger(__name__)


def list_room_candidates(guild: discord.Guild, sides: Collection[str]) -> Iterator[Room]:
    """Yield the channels named as a conversation or as a room of one of `sides` that have the bot's overwrite.

    A cloned room has it too.
    """
    for channel in guild.channels:
        if (
            (parse_room_name(channel.name).side in sides or is_conversation_name(channel.name))
            and isinstance(channel, Room)
            and channel.overwrites_for(guild.me).view_channel
        ):
            yield channel


def _map_room_names(session: GameSession) -> dict[tuple[str, type[Room]], Destination]:
    """Return the destination of each room that `session` can have, by its channel's name and class."""
    destinations: dict[tuple[str, type[Room]], Destination] = {
        (format_conversation_name(conversation.key, session.id), discord.TextChannel): conversation.destination
        for conversation in conversations.list_conversations(session.state)
    }
    for side in session.presenter.side_labels:
        destinations[format_room_name(side, session.id), discord.TextChannel] = build_room_destination(side)
        destinations[format_room_name(side, session.id), discord.VoiceChannel] = build_voice_destination(side)
    return destinations


async def adopt_lost_rooms(session: GameSession, client: discord.Client, database: Database) -> bool:
    """Store the rooms of `session` for which it has no delivery state. Return whether there were any."""
    guild, sides = client.get_guild(session.state.guild_id), session.presenter.side_labels
    destinations = _map_room_names(session)
    if not (guild and destinations) or session.state.are_rooms_cleared:
        return False
    has_adopted = False
    for channel in sorted(list_room_candidates(guild, sides), key=lambda channel: channel.id):
        if not (destination := destinations.get((channel.name, type(channel)))):
            continue
        delivery_state = session.delivery_states.get(destination, DeliveryState())
        if delivery_state.channel_id or delivery_state.channel_requested_at or delivery_state.sent_count:
            continue
        # Two games' ids can have the same prefix.
        if channel.id not in await games.list_channels_in_use(database, guild.id):
            delivery_state.channel_id, delivery_state.channel_requested_at = channel.id, channel.created_at.timestamp()
            session.delivery_states[destination], has_adopted = delivery_state, True
            await games.save_delivery_state(database, session.id, destination, delivery_state.model_dump_json(), [])
    return has_adopted


class OrphanRoomCollector:
    """Record the rooms that belong to no stored game, and delete them after `ROOM_RETENTION_DAYS`.

    The delay is the same as for any ended game, and protects the rooms from a start on the wrong database.
    """

    def __init__(
        self,
        client: discord.Client,
        database: Database,
        scheduler: TaskScheduler,
        rate_limiter: RateLimiter,
        sides: Iterable[str],
    ) -> None:
        self._client, self._database, self._scheduler = client, database, scheduler
        self._rate_limiter, self._sides = rate_limiter, list(sides)
        self._retained_channel_ids: set[int] = set()
        """Channels that could not be proved to be the bot's own, and are not examined again."""

    async def collect_rooms(self, sessions: Iterable[GameSession], now: float) -> None:
        """Record new orphan rooms, and delete those that have expired at the Unix time `now`.

        `sessions` are the sessions in memory, whose rooms may not be stored yet.
        """
        database = self._database
        unstored_names = {
            name
            for session in sessions
            for name, _ in _map_room_names(session)
            if not session.is_verified
            or any(
                delivery_state.channel_requested_at and not delivery_state.channel_id
                for delivery_state in session.delivery_states.values()
            )
        }
        previous_orphans = {orphan.channel_id: orphan for orphan in await orphan_rooms.list_orphan_rooms(database)}
        current_orphans: list[OrphanRoom] = []
        for guild in self._client.guilds:
            await self._scheduler.yield_to_interactions()
            if guild.unavailable:
                current_orphans += (orphan for orphan in previous_orphans.values() if orphan.guild_id == guild.id)
            elif candidates := list(list_room_candidates(guild, self._sides)):
                used_channel_ids = await games.list_channels_in_use(database, guild.id)
                orphan_channels = [
                    channel
                    for channel in candidates
                    if channel.id not in used_channel_ids and channel.name not in unstored_names
                ]
                for channel in orphan_channels:
                    if channel.id not in previous_orphans:
                        log.warning(
                            "a room belongs to no stored game", extra={"guild": guild.id, "channel": channel.id}
                        )
                        previous_orphans[channel.id] = OrphanRoom(channel.id, guild.id, now)
                expired_channels = [
                    channel
                    for channel in orphan_channels
                    if previous_orphans[channel.id].found_at + ROOM_RETENTION_DAYS * DAY <= now
                ]
                deleted_ids = await self._delete_proven_rooms(expired_channels, now)
                current_orphans += (
                    previous_orphans[channel.id] for channel in orphan_channels if channel.id not in deleted_ids
                )
        if previous_orphans:
            await orphan_rooms.replace_orphan_rooms(database, current_orphans)

    async def _delete_proven_rooms(self, channels: list[Room], now: float) -> set[int]:
        """Delete each text room in `channels` that the bot provably created, with its voice room. Return the ids."""
        deleted_ids: set[int] = set()
        for channel in channels:
            if not isinstance(channel, discord.TextChannel) or channel.id in self._retained_channel_ids:
                continue
            voice_rooms = [
                voice_room
                for voice_room in channels
                if isinstance(voice_room, discord.VoiceChannel)
                and voice_room.name == channel.name
                and abs((voice_room.created_at - channel.created_at).total_seconds()) < CREATION_WINDOW_SECONDS
            ]
            try:
                if not await self._is_unused_own_room(channel, now):
                    self._retained_channel_ids.add(channel.id)
                    continue
                targets: list[Room] = [*sorted(voice_rooms, key=lambda voice_room: voice_room.id)[:1], channel]
                for target in targets:
                    await self._rate_limiter.acquire_slot(is_urgent=False)
                    await target.delete()
                    deleted_ids.add(target.id)
                    log.info("a room of no stored game was deleted", extra={"channel": target.id})
            except discord.HTTPException as error:
                log.warning("a room could not be deleted", exc_info=error, extra={"channel": channel.id})
        return deleted_ids

    async def _is_unused_own_room(self, channel: discord.TextChannel, now: float) -> bool:
        """Return whether the bot created `channel` as a room, and has not posted there for `ROOM_RETENTION_DAYS`."""
        if not get_readable_channel(channel.guild, channel.id):
            return False
        oldest_messages, newest_messages = [
            await self._fetch_page(channel, oldest_first=oldest_first) for oldest_first in (True, False)
        ]
        side, game_id_prefix = parse_room_name(channel.name)
        # A room's first message is its game's English greeting, or a board whose routes have the game's id.
        is_own = any(
            f"this is the {side} room" in get_leading_text(message).lower()
            or any(route.game_id.startswith(game_id_prefix) for route in list_routes(message))
            for message in oldest_messages
        )
        # A recent message means that another process, with the same token, is using the room.
        return is_own and all(
            message.created_at.timestamp() + ROOM_RETENTION_DAYS * DAY <= now for message in newest_messages
        )

    async def _fetch_page(self, channel: discord.TextChannel, *, oldest_first: bool) -> list[discord.Message]:
        await self._rate_limiter.acquire_slot(is_urgent=False)
        page = channel.history(oldest_first=oldest_first)
        return [message async for message in page if is_posted_by(message, channel.guild.me)]
