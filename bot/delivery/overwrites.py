"""The requests that apply an `AccessPlan` to a room's permission overwrites."""

from collections.abc import Callable
from contextlib import AbstractAsyncContextManager
from typing import Literal

import discord

from bot.delivery import access, error_codes
from bot.delivery.access import AccessPlan, Overwrite, Overwrites, OverwriteTarget
from bot.delivery.error_codes import ErrorCode

MAX_SINGLE_WRITES = 3
"""Above this many changes, one request replaces the whole list, so that the room is private sooner."""

Room = discord.TextChannel | discord.VoiceChannel


class OverwriteWriter:
    """Write overwrites one target at a time where possible, so that a moderator's concurrent edit is kept."""

    def __init__(self, client: discord.Client, throttle_request: Callable[[], AbstractAsyncContextManager[None]]):
        self._client, self._throttle_request = client, throttle_request
        self.absent_user_ids: set[int] = set()
        """The users whose overwrite Discord rejected because they have left the guild."""

    def list_changed_targets(self, plan: AccessPlan) -> list[OverwriteTarget]:
        """Return the changed targets of `plan`, except users who are known to have left the guild."""
        return [target for target in plan.changed_targets if target.id not in self.absent_user_ids]

    async def apply_plan(self, room: Room, current_overwrites: Overwrites, plan: AccessPlan, grant: int) -> None:
        """Apply `plan` to `room`, and record each successful write in `current_overwrites`."""
        # A bot may set only the permissions that it holds, and Manage Roles only as an administrator.
        settable_flags = room.guild.me.guild_permissions.value & ~discord.Permissions.manage_roles.flag | grant
        changed_targets = self.list_changed_targets(plan)
        can_replace = not any((allow | deny) & ~settable_flags for allow, deny in plan.overwrites.values())
        if len(changed_targets) > MAX_SINGLE_WRITES and can_replace:
            await self._replace_all(room, current_overwrites, plan)
        for target in changed_targets:
            overwrite = plan.overwrites.get(target, access.EMPTY_OVERWRITE)
            if overwrite == current_overwrites.get(target, access.EMPTY_OVERWRITE):
                continue
            try:
                await self._write_overwrite(room, current_overwrites, target, overwrite)
            except discord.Forbidden as error:
                reduced_overwrite = Overwrite(overwrite.allow & settable_flags, overwrite.deny & settable_flags)
                if error.code != ErrorCode.MISSING_PERMISSIONS or reduced_overwrite == overwrite:
                    raise
                await self._write_overwrite(room, current_overwrites, target, reduced_overwrite)

    async def _replace_all(self, room: Room, current_overwrites: Overwrites, plan: AccessPlan) -> None:
        """Replace every overwrite of `room` in one request.

        If Discord rejects the list, leave `current_overwrites` unchanged, since single revocations may succeed.
        """
        try:
            async with self._throttle_request():
                edited_room = await room.edit(overwrites=access.convert_overwrites(room.guild, plan.overwrites))
        except discord.HTTPException as error:
            if error_codes.is_unknown_channel(error) or not error_codes.is_permanent_rejection(error):
                raise
        else:
            current_overwrites.clear()
            current_overwrites.update(access.read_overwrites(edited_room))

    async def _write_overwrite(
        self, room: Room, current_overwrites: Overwrites, target: OverwriteTarget, overwrite: Overwrite
    ) -> None:
        # `set_permissions` needs a Member object, which the cache lacks without the members intent.
        http = self._client.http
        target_type: Literal[0, 1] = 0 if target.is_role else 1
        try:
            async with self._throttle_request():
                if overwrite == access.EMPTY_OVERWRITE:
                    await http.delete_channel_permissions(room.id, target.id)
                else:
                    allow, deny = map(str, overwrite)
                    await http.edit_channel_permissions(room.id, target.id, allow, deny, target_type)
        except discord.NotFound as error:
            if error_codes.is_unknown_channel(error):
                raise
            if overwrite != access.EMPTY_OVERWRITE:
                self.absent_user_ids.add(target.id)
                return
        if overwrite == access.EMPTY_OVERWRITE:
            current_overwrites.pop(target, None)
        else:
            current_overwrites[target] = overwrite
