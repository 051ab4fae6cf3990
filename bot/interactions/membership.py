"""Checks that users are still members of a game's guild."""

import asyncio
from weakref import WeakKeyDictionary

import discord

from bot.delivery.member_lookup import verify_membership
from bot.delivery.rate_limiter import RateLimiter
from bot.interactions.context import InteractionContext
from bot.runtime.clock import PausableClock
from bot.session.game_session import GameSession
from games.core.game import UserError
from i18n import gettext

AUDIT_INTERVAL_SECONDS = 60


class MembershipChecker:
    """Verify guild membership with Discord, and remove the players who have left the guild."""

    def __init__(self, client: discord.Client, clock: PausableClock, rate_limiter: RateLimiter) -> None:
        self._client, self._clock, self._rate_limiter = client, clock, rate_limiter
        self._audit_times: WeakKeyDictionary[GameSession, float] = WeakKeyDictionary()

    async def require_membership(self, context: InteractionContext) -> None:
        """Reject a DM interaction whose user has left the guild of `context.session`, and remove that player."""
        if context.interaction.guild_id is None:
            has_departed, context.fetched_permissions = await verify_membership(
                context.session, self._client, self._rate_limiter, context.user_id
            )
            if has_departed:
                raise UserError(gettext("You are no longer in that game's server, so you cannot take part in it."))

    async def remove_departed_players(self, context: InteractionContext) -> None:
        """Run `audit_players`, unless it has run for `context.session` within `AUDIT_INTERVAL_SECONDS`."""
        session = context.session
        if (
            session not in self._audit_times
            or self._clock.get_time() - self._audit_times[session] >= AUDIT_INTERVAL_SECONDS
        ):
            await self.audit_players(context)

    async def audit_players(self, context: InteractionContext) -> dict[int, discord.Permissions]:
        """Remove the players who have left the guild. Return the fetched permissions of the rest, by user id."""
        session = context.session
        self._audit_times[session] = self._clock.get_time()
        user_ids = [player.user_id for player in session.state.players]
        results = await asyncio.gather(
            *(verify_membership(session, self._client, self._rate_limiter, user_id) for user_id in user_ids)
        )
        return {
            user_id: result.permissions
            for user_id, result in zip(user_ids, results, strict=True)
            if result.permissions is not None
        }
