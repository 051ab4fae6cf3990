"""The permissions that the bot requires, and checks that a guild grants them."""

from collections.abc import Iterable

import discord

from games.core.game import UserError
from i18n import gettext, lazy_gettext
from i18n.formatting import format_list

HOUSE_PERMISSIONS = ("view_channel", "send_messages", "embed_links", "attach_files", "read_message_history")
TEXT_ROOM_GRANT = (*HOUSE_PERMISSIONS, "use_application_commands")
ROOM_PERMISSIONS = (*TEXT_ROOM_GRANT, "manage_channels", "manage_roles")
CONVERSATION_PERMISSIONS = tuple(name for name in ROOM_PERMISSIONS if name != "attach_files")
VOICE_PERMISSIONS = ("connect", "speak", "move_members")
MAX_GUILD_CHANNELS = 500
_PERMISSION_LABELS = {
    label.message: label
    for label in (
        lazy_gettext("View Channel"),
        lazy_gettext("Send Messages"),
        lazy_gettext("Embed Links"),
        lazy_gettext("Attach Files"),
        lazy_gettext("Read Message History"),
        lazy_gettext("Use Application Commands"),
        lazy_gettext("Manage Channels"),
        lazy_gettext("Manage Roles"),
        lazy_gettext("Connect"),
        lazy_gettext("Speak"),
        lazy_gettext("Move Members"),
    )
}


def build_invite_url(application_id: int) -> str:
    permissions = discord.Permissions(**dict.fromkeys(ROOM_PERMISSIONS + VOICE_PERMISSIONS, True))
    return discord.utils.oauth_url(application_id, permissions=permissions)


def list_missing_permissions(granted: discord.Permissions, required: Iterable[str]) -> list[str]:
    """Return the English display name of each flag in `required` that `granted` lacks. Outage causes store these."""
    if granted.administrator:
        return []
    return [name.replace("_", " ").title() for name in required if not getattr(granted, name)]


def format_permissions(permission_names: Iterable[str]) -> str:
    """Translate and join `permission_names`, which are from `list_missing_permissions`."""
    return format_list(str(_PERMISSION_LABELS.get(name, name)) for name in permission_names)


def is_timed_out(guild: discord.Guild) -> bool:
    """Return whether a timeout restricts the bot in `guild`. Administrators are exempt."""
    return guild.me.is_timed_out() and not guild.me.guild_permissions.administrator


def _require_usable_guild(client: discord.Client, guild_id: int) -> discord.Guild:
    guild = client.get_guild(guild_id)
    if guild is None:
        raise UserError(gettext("I am not a member of that server. Invite me with the link from my log."))
    if guild.unavailable:
        raise UserError(gettext("Discord reports an outage of this server. Try again in a few minutes."))
    if is_timed_out(guild):
        raise UserError(gettext("A moderator has timed me out, so I cannot post. Ask one to remove the timeout."))
    return guild


def check_conversation_permissions(client: discord.Client, guild_id: int) -> discord.Guild:
    """Return the guild `guild_id`, or raise `UserError` unless the bot can create a conversation in it."""
    guild = _require_usable_guild(client, guild_id)
    if missing_names := list_missing_permissions(guild.me.guild_permissions, CONVERSATION_PERMISSIONS):
        raise UserError(
            gettext(
                "To make a private channel I need {permissions} on this server. Ask a server manager to add that"
                " to my role. Until then, you can send each other direct messages.",
                permissions=format_permissions(missing_names),
            )
        )
    return guild


def check_permissions(client: discord.Client, guild_id: int, channel_id: int, *, room_count: int) -> None:
    """Raise `UserError` unless the bot can post in `channel_id` and create `room_count` rooms in `guild_id`."""
    guild = _require_usable_guild(client, guild_id)
    channel = guild.get_channel(channel_id)
    if not isinstance(channel, discord.TextChannel | discord.VoiceChannel):
        raise UserError(
            gettext("A game needs an ordinary text channel that I can see, not a thread. Try again in one.")
        )
    if missing_names := list_missing_permissions(channel.permissions_for(guild.me), HOUSE_PERMISSIONS):
        raise UserError(
            gettext(
                "I need {permissions} in this channel. Ask a server manager to allow that.",
                permissions=format_permissions(missing_names),
            )
        )
    if not room_count:
        return
    if missing_names := list_missing_permissions(guild.me.guild_permissions, ROOM_PERMISSIONS):
        raise UserError(
            gettext(
                "To make the party rooms I need {permissions} on this server. "
                "Ask a server manager to add that to my role.",
                permissions=format_permissions(missing_names),
            )
        )
    if len(guild.channels) + room_count > MAX_GUILD_CHANNELS:
        raise UserError(
            gettext(
                "This server is at Discord's limit of {limit} channels, and I need {room_count} for the"
                " rooms. Delete some, or use /game clear on an old game.",
                limit=MAX_GUILD_CHANNELS,
                room_count=room_count,
            )
        )
