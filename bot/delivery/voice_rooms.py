"""A party's voice room. It is created only if the bot has the permissions, and never stops a game's clock."""

from http import HTTPStatus
from typing import Any

import discord

from bot.delivery import access, error_codes, outages
from bot.delivery.access import AccessPlan, Overwrites, OverwriteTarget, Roster
from bot.delivery.error_codes import ErrorCode
from bot.delivery.messages import describe_disconnection_failed
from bot.delivery.overwrites import Room
from bot.delivery.party_rooms import PartyRoomWorker
from bot.runtime import permissions
from bot.session.outage_notices import OutageCause
from storage.destination import build_room_destination


class VoiceRoomWorker(PartyRoomWorker):
    """Maintain a party's voice room, and disconnect users who lose access to it."""

    channel_class = discord.VoiceChannel
    granted_permissions = ("view_channel", "connect", "speak", "use_application_commands")

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._failed_disconnect_user_ids: set[int] = set()
        """The connected users whose disconnection Discord rejected."""

    def render_board(self) -> None:
        return None

    async def report_outage(self, cause: str, *, is_silent: bool = False) -> bool:
        if not is_silent:
            await self.report_room_failure(cause, build_room_destination(self.side))
        return False

    def find_permission_cause(self, guild: discord.Guild) -> str | None:
        kind = OutageCause.MANAGEMENT_PERMISSIONS
        return super().find_permission_cause(guild) or outages.find_permission_cause(
            guild, self.delivery_state.channel_id, permissions.VOICE_PERMISSIONS, kind
        )

    def get_grant(self, current_overwrites: Overwrites) -> int:
        """Return the grant, without `MARKER_FLAG` if the bot's own overwrite shows a room from release 0.1.0."""
        grant = super().get_grant(current_overwrites)
        legacy_grant = grant & ~access.MARKER_FLAG
        return (
            legacy_grant
            if current_overwrites.get(OverwriteTarget(self.guild.me.id), access.EMPTY_OVERWRITE).allow == legacy_grant
            else grant
        )

    async def create_channel(self, roster: Roster) -> None:
        guild = self.guild
        has_capacity = (
            len(guild.channels) + 2 * len(self.session.presenter.side_labels) <= permissions.MAX_GUILD_CHANNELS
        )
        if has_capacity and not permissions.list_missing_permissions(
            guild.me.guild_permissions, permissions.VOICE_PERMISSIONS
        ):
            await super().create_channel(roster)

    async def apply_plan(
        self, channel: Room, current_overwrites: Overwrites, plan: AccessPlan, grant: int, roster: Roster
    ) -> None:
        """Apply `plan`, then disconnect users even if that failed. Losing access does not end a connection."""
        try:
            await super().apply_plan(channel, current_overwrites, plan, grant, roster)
        finally:
            assert isinstance(channel, discord.VoiceChannel)
            self._failed_disconnect_user_ids &= channel.voice_states.keys()
            for user_id in sorted(channel.voice_states.keys() - roster.member_ids - self._failed_disconnect_user_ids):
                if self._must_disconnect(user_id, roster):
                    await self._disconnect_user(user_id)

    def _must_disconnect(self, user_id: int, roster: Roster) -> bool:
        """Return whether to disconnect `user_id`. An outsider whom a moderator moved into a private room stays."""
        member = self.guild.get_member(user_id)
        if member and self.is_admitted_outsider(member):
            return False
        if user_id in self.delivery_state.member_ids:
            return True
        is_administrator = member is not None and member.guild_permissions.administrator
        return not is_administrator and (user_id in roster.opponent_ids or self.delivery_state.was_exposed)

    async def _disconnect_user(self, user_id: int) -> None:
        try:
            async with self.throttle_request():
                await self._client.http.edit_member(self.guild.id, user_id, channel_id=None)
        except discord.HTTPException as error:
            if not error_codes.is_permanent_rejection(error):
                raise
            if error.status != HTTPStatus.NOT_FOUND and error.code != ErrorCode.NOT_IN_VOICE:
                self._failed_disconnect_user_ids.add(user_id)
                notice = describe_disconnection_failed(destination=self.destination, cause=self.find_cause(error))
                await self.post_message(notice, build_room_destination(self.side))
