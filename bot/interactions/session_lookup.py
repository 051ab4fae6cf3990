"""Lookup of the session that an interaction addresses: its channel's, or else its user's."""

import discord

from bot.models.session_state import Stage
from bot.services import session_channels
from bot.services.session_manager import GameQuery, SessionManager
from bot.session.game_session import GameSession
from bot.session.notices import ROOM_RETENTION_DAYS
from games.core.game import UserError
from games.core.pace import DAY, HOUR
from i18n import gettext
from storage import games
from storage.database import Database

JUST_ENDED_SECONDS, POST_JUST_ENDED_SECONDS = HOUR, DAY
"""For this long after it ends, a channel's game takes precedence over the user's live games elsewhere."""
RECENTLY_ENDED_SECONDS = ROOM_RETENTION_DAYS * DAY
"""For this long after it ends, a game is the fallback for commands that match no live game."""


def get_channel_id(interaction: discord.Interaction) -> int | None:
    """Return the id of the channel of `interaction`. A thread counts as its parent channel."""
    channel = interaction.channel
    return channel.parent_id if isinstance(channel, discord.Thread) else interaction.channel_id


def get_command_kind(session_manager: SessionManager, interaction: discord.Interaction) -> str | None:
    """Return the kind of game whose package in `cogs` defines the command of `interaction`, or None if it is shared."""
    module_name = (interaction.command.module if interaction.command else None) or ""
    return next((kind for kind in session_manager.presenters if module_name.startswith(f"cogs.{kind}.")), None)


async def find_sessions(
    session_manager: SessionManager, interaction: discord.Interaction, *, is_public_lookup: bool = False
) -> list[GameSession]:
    """Return the sessions that the command `interaction` can address. If there are several, its user must choose.

    A command of one kind of game addresses the user's dealt games of that kind, or else their others of that kind.
    If there is none, one session of another kind is returned, which refuses it.
    """
    sessions = await _find_nearest_sessions(session_manager, interaction, is_public_lookup=is_public_lookup)
    if (kind := get_command_kind(session_manager, interaction)) is None:
        return sessions
    matching_sessions = [session for session in sessions if session.state.kind == kind]
    return [session for session in matching_sessions if session.state.is_dealt] or matching_sessions or sessions[:1]


async def _find_nearest_sessions(
    session_manager: SessionManager, interaction: discord.Interaction, *, is_public_lookup: bool
) -> list[GameSession]:
    """Return the first match among these, of any kind.

    The order is: the channel's live game, the user's live seats, a game that has just ended in
    the channel, the live games that the user hosts, and a recently ended game. A game that has just ended in
    the channel precedes the seats with `is_public_lookup`, or if the user may have played it alongside them.
    """
    user_id, guild_id, channel_id = interaction.user.id, interaction.guild_id, get_channel_id(interaction)
    if guild_id and channel_id and (channel_runner := session_manager.find_runner_by_channel(guild_id, channel_id)):
        return [channel_runner.session]
    live_sessions = [runner.session for runner in session_manager.list_live_runners(guild_id)]
    seated_sessions = [session for session in live_sessions if session.state.find_player(user_id)]
    if seated_sessions and not (guild_id or is_public_lookup):
        return seated_sessions
    own_sessions = seated_sessions or [session for session in live_sessions if session.state.host_id == user_id]
    ended_session = await _find_stored_session(session_manager, interaction, games.find_last_ended)
    if ended_session is None or ended_session.state.ended_at is None:
        return own_sessions
    age_seconds = discord.utils.utcnow().timestamp() - ended_session.state.ended_at
    if not own_sessions:
        return [ended_session] if age_seconds <= RECENTLY_ENDED_SECONDS else []
    if not (guild_id and session_channels.uses_channel(ended_session, channel_id)):
        return own_sessions
    ended_state = ended_session.state
    is_concurrent = ended_state.find_player(user_id) and any(
        session.state.is_by_post for session in (ended_session, *seated_sessions)
    )
    if seated_sessions and not (is_public_lookup or is_concurrent):
        return seated_sessions
    max_age_seconds = POST_JUST_ENDED_SECONDS if is_concurrent and ended_state.is_by_post else JUST_ENDED_SECONDS
    return [ended_session] if age_seconds <= max_age_seconds else own_sessions


async def find_finished_session(session_manager: SessionManager, interaction: discord.Interaction) -> GameSession:
    """Return the session to export or rematch. An abandoned or live one is returned only if none has finished."""
    room_session = await _find_stored_session(session_manager, interaction)
    if room_session and room_session.state.stage is Stage.OVER:
        return room_session
    if session := await _query_session(session_manager, interaction, games.find_last_finished) or room_session:
        return session
    raise UserError(gettext("No game has finished here yet. Until one has, its cards and its seed stay secret."))


async def find_session_to_clear(session_manager: SessionManager, interaction: discord.Interaction) -> GameSession:
    """Return the session, finished or abandoned, whose rooms `/game clear` deletes."""
    if session := await _find_stored_session(
        session_manager, interaction, games.find_last_with_rooms, games.find_last_ended
    ):
        return session
    raise UserError(gettext("No game has finished here yet, so there are no rooms to clear."))


async def _find_stored_session(
    session_manager: SessionManager, interaction: discord.Interaction, *queries: GameQuery
) -> GameSession | None:
    """Return the session that owns the room of `interaction`, or else the first that one of `queries` finds."""
    for query in (_find_room_owner, *queries):
        if session := await _query_session(session_manager, interaction, query):
            return session
    return None


async def _query_session(
    session_manager: SessionManager, interaction: discord.Interaction, query: GameQuery
) -> GameSession | None:
    runner = await session_manager.fetch_by_query(
        query, interaction.guild_id, get_channel_id(interaction), interaction.user.id
    )
    return runner.session if runner else None


async def _find_room_owner(database: Database, guild_id: int | None, channel_id: int | None, _: int) -> str | None:
    return await games.find_game_by_room(database, guild_id, channel_id)


async def find_component_session(
    session_manager: SessionManager, interaction: discord.Interaction, game_id: str
) -> GameSession:
    """Return the session of `game_id`, which is trusted only in that game's guild or in a participant's DM."""
    if runner := await session_manager.fetch_runner(game_id):
        session_state = runner.session.state
        if interaction.guild_id == session_state.guild_id or (
            not interaction.guild_id and session_state.get_participant(interaction.user.id)
        ):
            return runner.session
    raise UserError(gettext("That button belongs to a game that I no longer have. /play opens a new one."))
