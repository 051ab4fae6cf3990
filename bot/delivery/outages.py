"""Finding the cause of a failed request to a channel."""

from collections.abc import Iterable
from http import HTTPStatus

import aiohttp
import discord

from bot.delivery import error_codes
from bot.delivery.error_codes import ErrorCode
from bot.runtime.permissions import is_timed_out, list_missing_permissions
from bot.session.outage_notices import OutageCause

WRITE_PERMISSIONS = ("view_channel", "send_messages", "embed_links")
"""Without Embed Links, Discord can accept a message and drop its embeds."""

CAUSES_BY_CODE: dict[int, OutageCause] = {
    ErrorCode.UNKNOWN_CHANNEL: OutageCause.CHANNEL_DELETED,
    ErrorCode.SLOWMODE: OutageCause.SLOWMODE,
    ErrorCode.CHANNEL_LIMIT: OutageCause.CHANNEL_LIMIT,
    ErrorCode.CHANNELS_TOO_LARGE: OutageCause.CHANNEL_LIMIT,
    ErrorCode.OVERWRITE_LIMIT: OutageCause.OVERWRITE_LIMIT,
    ErrorCode.MESSAGES_DISABLED: OutageCause.MESSAGES_DISABLED,
    ErrorCode.TWO_FACTOR_REQUIRED: OutageCause.TWO_FACTOR,
    **dict.fromkeys(error_codes.FILTER_CODES, OutageCause.CONTENT_FILTER),
    **dict.fromkeys(error_codes.RATE_LIMIT_CODES, OutageCause.RATE_LIMIT),
    **dict.fromkeys(error_codes.SERVICE_FAILURE_CODES, OutageCause.SERVICE_FAILURE),
}


class KnownOutageError(Exception):
    """Report that the gateway cache predicts a rejection. Rejected requests count toward an IP ban."""

    def __init__(self, cause: str) -> None:
        super().__init__(cause)
        self.cause = cause


def find_permission_cause(
    guild: discord.Guild,
    channel_id: int | None,
    required_permissions: Iterable[str],
    kind: OutageCause = OutageCause.PERMISSIONS,
) -> str | None:
    """Return an outage cause of `kind` if the bot lacks any of `required_permissions`.

    They are checked in `channel_id`, or in `guild` if there is no such channel.
    """
    if is_timed_out(guild):
        return OutageCause.TIMED_OUT
    channel = guild.get_channel(channel_id or 0)
    permissions = channel.permissions_for(guild.me) if channel else guild.me.guild_permissions
    if channel and not permissions.view_channel:
        # A hidden channel's payload lacks the overwrites from which the other permissions are computed.
        return f"{OutageCause.PERMISSIONS}:View Channel"
    if channel and "send_messages" in required_permissions and not permissions.send_messages:
        required_permissions = ["send_messages"]
    missing_permissions = list_missing_permissions(permissions, required_permissions)
    return f"{kind}:{','.join(missing_permissions)}" if missing_permissions else None


def classify_error(error: Exception) -> str:
    """Return the cause of `error`, as far as the error itself shows it."""
    if isinstance(error, KnownOutageError):
        return error.cause
    if isinstance(error, aiohttp.ClientError | OSError):
        return OutageCause.SERVICE_FAILURE
    if not isinstance(error, discord.HTTPException):
        return OutageCause.INTERNAL_ERROR
    if error.code in CAUSES_BY_CODE:
        return CAUSES_BY_CODE[error.code]
    if error.status == HTTPStatus.TOO_MANY_REQUESTS:
        return OutageCause.RATE_LIMIT
    if error.status >= HTTPStatus.INTERNAL_SERVER_ERROR:
        return OutageCause.SERVICE_FAILURE
    if error.code in (ErrorCode.MISSING_ACCESS, ErrorCode.MISSING_PERMISSIONS):
        return OutageCause.PERMISSIONS
    return f"{OutageCause.OTHER_HTTP_ERROR}:{error.code or error.status}"
