"""Detecting a player who has left the guild or been banned.

Without the privileged members intent Discord reports neither, so membership is fetched on demand.
"""

import logging
from typing import NamedTuple

import aiohttp
import discord

from bot.delivery.error_codes import ErrorCode
from bot.delivery.rate_limiter import RateLimiter
from bot.session import seats
from bot.session.game_session import GameSession

log = logging.getLogger(__name__)

NOT_A_MEMBER_CODES = (ErrorCode.UNKNOWN_MEMBER, ErrorCode.UNKNOWN_USER)


class Membership(NamedTuple):
    """Hold the result of fetching a guild member."""

    has_departed: bool
    """True only if Discord confirms the departure, and never after a failed request."""
    permissions: discord.Permissions | None = None


async def verify_membership(
    session: GameSession, client: discord.Client, rate_limiter: RateLimiter, user_id: int
) -> Membership:
    """Fetch `user_id` from the guild of `session`, and remove them from the game if they have departed."""
    guild = client.get_guild(session.state.guild_id)
    if guild is None or guild.unavailable:
        return Membership(has_departed=False)
    try:
        await rate_limiter.acquire_slot(is_urgent=True)
        member = await guild.fetch_member(user_id)
    except (discord.HTTPException, aiohttp.ClientError, OSError) as error:
        if not (isinstance(error, discord.NotFound) and error.code in NOT_A_MEMBER_CODES):
            log.warning("membership could not be checked", exc_info=error, extra={"game": session.id})
            return Membership(has_departed=False)
        async with session.begin_transaction() as transaction:
            seats.remove_departed_member(transaction, user_id)
        return Membership(has_departed=True)
    return Membership(has_departed=False, permissions=member.guild_permissions)
