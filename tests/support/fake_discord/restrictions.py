"""The permissions, quotas and guild settings for which the loopback server rejects a valid request."""

from dataclasses import dataclass, field

import discord

ROLE_OVERWRITE_TYPE, MEMBER_OVERWRITE_TYPE = 0, 1
MAX_CATEGORY_CHANNELS = 50


class ApiError(Exception):
    """Represent an error response with HTTP `status` and Discord's JSON error `code`."""

    def __init__(self, status, code):
        self.status, self.code = status, code


@dataclass
class RateLimitFault:
    """Describe a 429 response, as a return value of `FakeDiscordServer.fault_hook`."""

    retry_after: float
    code: int = 0
    is_global: bool = False


@dataclass
class GuildRestrictions:
    """Hold the settings of one guild. No gateway event reports a change to them."""

    upload_status: int | None = None
    """400 or 403 if uploads are limited. Discord has been seen to use 403."""
    requires_two_factor: bool = False
    are_messages_disabled: bool = False
    blocked_words: list[str] = field(default_factory=list)
    max_channels: int = 500
    max_overwrites: int = 1000

    def check_message(self, body, text, permissions, *, is_edit=False):
        """Raise `ApiError` if the message `body`, which displays `text`, is rejected."""
        if self.are_messages_disabled and not is_edit:
            raise ApiError(400, 40004)
        if body.get("attachments") and self.upload_status:
            raise ApiError(self.upload_status, 400001)
        if body.get("attachments") and not permissions.attach_files:
            raise ApiError(403, 50013)
        if any(word in text for word in self.blocked_words):
            raise ApiError(400, 200000)

    def check_management(self, permissions, required_permission, overwrites=(), guild_permissions=None):
        """Raise `ApiError` unless the bot has `required_permission`, and `guild_permissions` covers `overwrites`."""
        if not getattr(permissions, required_permission):
            raise ApiError(403, 50013)
        if self.requires_two_factor:
            raise ApiError(403, 60003)
        if any(
            (int(overwrite["allow"]) | int(overwrite["deny"])) & ~guild_permissions.value for overwrite in overwrites
        ):
            raise ApiError(403, 50013)

    def check_overwrite_count(self, count):
        if count > self.max_overwrites:
            raise ApiError(400, 30060)


def compute_permissions(base_permissions, overwrites, guild_id, user_id, role_ids):
    """Apply `overwrites` to `base_permissions`, in Discord's documented order."""
    for target_type, target_ids in (
        (ROLE_OVERWRITE_TYPE, [guild_id]),
        (ROLE_OVERWRITE_TYPE, role_ids),
        (MEMBER_OVERWRITE_TYPE, [user_id]),
    ):
        matches = [
            overwrite
            for overwrite in overwrites
            if overwrite["type"] == target_type and int(overwrite["id"]) in target_ids
        ]
        for overwrite in matches:
            base_permissions &= ~int(overwrite["deny"])
        for overwrite in matches:
            base_permissions |= int(overwrite["allow"])
    return discord.Permissions(base_permissions)
