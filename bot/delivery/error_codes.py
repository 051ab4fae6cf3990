"""Discord's error codes, classified by the part of a request that each one rejects."""

from enum import IntEnum
from http import HTTPStatus

import discord

from i18n import gettext


class ErrorCode(IntEnum):
    """Enumerate the JSON error codes of Discord's API that the bot handles."""

    UNKNOWN_CHANNEL = 10003
    UNKNOWN_MEMBER = 10007
    UNKNOWN_MESSAGE = 10008
    UNKNOWN_USER = 10013
    EXPLICIT_CONTENT = 20009
    SLOWMODE = 20016
    QUARANTINED = 20026
    CHANNEL_WRITE_LIMIT = 20028
    GUILD_WRITE_LIMIT = 20029
    CHANNEL_LIMIT = 30013
    OLD_MESSAGE_EDIT_LIMIT = 30046
    OVERWRITE_LIMIT = 30060
    CHANNELS_TOO_LARGE = 30061
    OPENING_DMS_TOO_FAST = 40003
    MESSAGES_DISABLED = 40004
    REQUEST_TOO_LARGE = 40005
    FEATURE_DISABLED = 40006
    NOT_IN_VOICE = 40032
    ALREADY_ACKNOWLEDGED = 40060
    RESOURCE_RATE_LIMIT = 40062
    MISSING_ACCESS = 50001
    CANNOT_DM_USER = 50007
    MISSING_PERMISSIONS = 50013
    INVALID_FORM_BODY = 50035
    FILE_TOO_LARGE = 50045
    NO_MUTUAL_GUILDS = 50278
    TWO_FACTOR_REQUIRED = 60003
    OVERLOADED = 130000
    AUTOMOD_MESSAGE = 200000
    AUTOMOD_TITLE = 200001
    HARMFUL_LINK = 240000
    UPLOADS_LIMITED = 400001


FILTER_CODES = frozenset(
    {ErrorCode.AUTOMOD_MESSAGE, ErrorCode.AUTOMOD_TITLE, ErrorCode.HARMFUL_LINK, ErrorCode.EXPLICIT_CONTENT}
)
RATE_LIMIT_CODES = frozenset(
    {
        ErrorCode.CHANNEL_WRITE_LIMIT,
        ErrorCode.GUILD_WRITE_LIMIT,
        ErrorCode.OLD_MESSAGE_EDIT_LIMIT,
        ErrorCode.OPENING_DMS_TOO_FAST,
        ErrorCode.RESOURCE_RATE_LIMIT,
    }
)
SERVICE_FAILURE_CODES = frozenset({ErrorCode.FEATURE_DISABLED, ErrorCode.OVERLOADED})
TEMPORARY_CODES = RATE_LIMIT_CODES | SERVICE_FAILURE_CODES | {ErrorCode.SLOWMODE, ErrorCode.MESSAGES_DISABLED}
ACCESS_CODES = frozenset(
    {ErrorCode.MISSING_ACCESS, ErrorCode.MISSING_PERMISSIONS, ErrorCode.TWO_FACTOR_REQUIRED}
    | {ErrorCode.QUARANTINED, ErrorCode.CANNOT_DM_USER, ErrorCode.NO_MUTUAL_GUILDS}
)
CATEGORY_CODES = frozenset(
    {ErrorCode.INVALID_FORM_BODY, ErrorCode.UNKNOWN_CHANNEL} | {ErrorCode.MISSING_ACCESS, ErrorCode.MISSING_PERMISSIONS}
)
"""The codes with which channel creation fails if the category is full, deleted or inaccessible."""
SIZE_CODES = frozenset({ErrorCode.REQUEST_TOO_LARGE, ErrorCode.FILE_TOO_LARGE})


def is_permanent_rejection(error: discord.HTTPException) -> bool:
    """Return whether a retry of the request that raised `error` would be rejected after any delay."""
    return error.status in (400, 403, 404, 413) and error.code not in TEMPORARY_CODES


def is_too_large(error: discord.HTTPException) -> bool:
    return error.status == HTTPStatus.REQUEST_ENTITY_TOO_LARGE or error.code in SIZE_CODES


def is_content_rejection(error: discord.HTTPException) -> bool:
    """Return whether `error` concerns one message's content, so that other messages can still be sent."""
    other_codes = TEMPORARY_CODES | ACCESS_CODES | {ErrorCode.ALREADY_ACKNOWLEDGED}
    is_invalid = error.status == HTTPStatus.BAD_REQUEST and error.code not in other_codes
    return is_invalid or error.code in FILTER_CODES or is_too_large(error)


def may_be_upload_rejection(error: discord.HTTPException) -> bool:
    """Return whether a message with files that raised `error` might be accepted without them."""
    is_expired = error.status == HTTPStatus.NOT_FOUND or error.code == ErrorCode.ALREADY_ACKNOWLEDGED
    return is_permanent_rejection(error) and not is_expired


def is_unknown_channel(error: Exception) -> bool:
    return isinstance(error, discord.NotFound) and error.code == ErrorCode.UNKNOWN_CHANNEL


def describe_content_rejection(error: discord.HTTPException, subject: str) -> str:
    """Explain to players why `error` blocked `subject`, a translated noun phrase such as "this board"."""
    if error.code in (ErrorCode.AUTOMOD_MESSAGE, ErrorCode.AUTOMOD_TITLE):
        return gettext(
            "This server's AutoMod blocked {subject}. A moderator can exempt my role from its rules.", subject=subject
        )
    if error.code in FILTER_CODES:
        return gettext("Discord's content filter blocked {subject}.", subject=subject)
    return gettext("Discord refused {subject} (error {code}).", subject=subject, code=error.code or error.status)


def describe_upload_rejection(error: discord.HTTPException) -> str:
    """Explain to players why `error` blocked the files of a response, and how to get them."""
    if error.code == ErrorCode.UPLOADS_LIMITED:
        explanation = gettext("I could not attach the files, since Discord has limited uploads on this server.")
    elif error.code == ErrorCode.MISSING_PERMISSIONS:
        explanation = gettext("I could not attach the files, since I lack Attach Files in this channel.")
    elif is_too_large(error):
        return gettext("I could not attach the files, since they are over Discord's size limit here.")
    else:
        explanation = describe_content_rejection(error, gettext("the files"))
    export_hint = gettext("Anyone who played can get them with `/game export` in a DM with me.")
    return f"{explanation} {export_hint}"
