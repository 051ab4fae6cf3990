"""The guilds, channels, messages and interactions of the loopback server, and their payloads."""

import asyncio
import itertools
import time
from dataclasses import dataclass, field

import discord

from bot.runtime.permissions import ROOM_PERMISSIONS
from tests.support.fake_discord.validation import COMPONENTS_V2_FLAG, CONTAINER, LABEL, RADIO_GROUP, walk_components

BOT_TOKEN = "loopback.token"
BOT_USER_ID = 1000
BOT_PERMISSIONS = discord.Permissions(**dict.fromkeys(ROOM_PERMISSIONS, True)).value
EVERYONE_PERMISSIONS = discord.Permissions(view_channel=True).value
EPHEMERAL_FLAG = 64
OBFUSCATED_FLAG = 1 << 17
_snowflake_counter = itertools.count()


def generate_snowflake():
    return (int(time.time() * 1000) - discord.utils.DISCORD_EPOCH) << 22 | next(_snowflake_counter) % 2**22


def build_user_payload(user_id):
    return {
        "id": str(user_id),
        "username": f"p{user_id}",
        "discriminator": "0",
        "avatar": None,
        "bot": user_id == BOT_USER_ID,
    }


def build_member_payload(user_id, role_ids=()):
    joined_at = "2027-01-01T00:00:00+00:00"
    return {
        "user": build_user_payload(user_id),
        "roles": list(map(str, role_ids)),
        "joined_at": joined_at,
        "flags": 0,
        "permissions": "0",
    }


@dataclass
class Message:
    """Represent a message that the bot posted, with the merged `body` of its requests."""

    channel_id: int
    body: dict
    id: int = field(default_factory=generate_snowflake)
    updated_at: float = field(default_factory=time.monotonic)

    @property
    def text(self):
        embed_texts = (embed.get(part) for embed in self.body.get("embeds") or () for part in ("title", "description"))
        component_texts = (component.get("content") for component in self.components)
        return "\n".join(part for part in (self.body.get("content"), *embed_texts, *component_texts) if part)

    @property
    def components(self):
        return [*walk_components(self.body.get("components") or ())]

    @property
    def is_layout(self):
        """Whether it uses Components V2."""
        return bool((self.body.get("flags") or 0) & COMPONENTS_V2_FLAG)

    @property
    def is_boxed(self):
        return bool(self.body.get("embeds")) or any(component["type"] == CONTAINER for component in self.components)

    @property
    def buttons(self):
        """By label, the id of the first button, or the id and value of the first menu option, with that label."""
        components_by_label = {}
        for component in (component for component in self.components if "custom_id" in component):
            for option in component.get("options", [component]):
                components_by_label.setdefault(option["label"], (component["custom_id"], option.get("value")))
        return components_by_label

    def apply_edit(self, body):
        """Merge `body` into this message. An edit can set a flag, and cannot clear one."""
        flags = (self.body.get("flags") or 0) | (body.get("flags") or 0)
        self.body, self.updated_at = self.body | body | {"flags": flags}, time.monotonic()

    def build_payload(self):
        return {
            "id": str(self.id),
            "channel_id": str(self.channel_id),
            "author": build_user_payload(BOT_USER_ID),
            "content": self.body.get("content") or "",
            "embeds": self.body.get("embeds") or [],
            "flags": self.body.get("flags") or 0,
            "components": self.body.get("components") or [],
            "attachments": [],
            "mentions": [],
            "mention_roles": [],
            "mention_everyone": False,
            "pinned": False,
            "tts": False,
            "type": 0,
            "timestamp": discord.utils.snowflake_time(self.id).isoformat(),
            "edited_timestamp": None,
        }


@dataclass
class Channel:
    """Represent a guild channel, or a DM channel if `guild_id` is None."""

    guild_id: int | None
    name: str
    type: int = 0
    overwrites: list = field(default_factory=list)
    id: int = field(default_factory=generate_snowflake)
    messages: dict[int, Message] = field(default_factory=dict)
    is_locked: bool = False
    """Whether an overwrite denies the bot access."""
    category_id: int | None = None
    last_message_id: int | None = None
    hidden_fields: dict | None = None
    """If the bot may not view it, the fields that its payload has beside the id, type and flags."""

    @property
    def text(self):
        return "\n".join(message.text for message in self.messages.values())

    @property
    def board(self):
        boards = (message for message in reversed(self.messages.values()) if message.is_boxed and message.buttons)
        return next(boards, None)

    @property
    def member_ids(self):
        return {
            int(overwrite["id"]) for overwrite in self.overwrites if overwrite["type"] == 1 and int(overwrite["allow"])
        } - {BOT_USER_ID}

    def build_payload(self):
        if self.guild_id is None:
            return {"id": str(self.id), "type": 1, "recipients": [build_user_payload(int(self.name))]}
        if self.hidden_fields is not None:
            identity = {"id": str(self.id), "guild_id": str(self.guild_id), "type": self.type}
            return identity | {"flags": OBFUSCATED_FLAG} | self.hidden_fields
        deny_overwrites = [{"id": str(BOT_USER_ID), "type": 1, "allow": "0", "deny": "2048"}] * self.is_locked
        overwrites = [
            overwrite for overwrite in self.overwrites if not (self.is_locked and int(overwrite["id"]) == BOT_USER_ID)
        ] + deny_overwrites
        fields = {"name": self.name, "type": self.type, "position": 0, "bitrate": 64000, "user_limit": 0}
        fields |= {"parent_id": self.category_id and str(self.category_id)}
        fields |= {"last_message_id": self.last_message_id and str(self.last_message_id)}
        return {"id": str(self.id), "guild_id": str(self.guild_id), "permission_overwrites": overwrites} | fields


@dataclass
class Interaction:
    """Represent an interaction that was sent to the bot, and its response."""

    user_id: int
    channel: Channel
    source_message: Message | None
    data: dict
    id: int = field(default_factory=generate_snowflake)
    created_at: float = field(default_factory=time.monotonic)
    ack_latency_seconds: float | None = None
    original_response: Message | None = None
    response_text: str = ""
    """The text of `original_response` as this interaction left it. A later interaction can edit that message."""
    followups: list[Message] = field(default_factory=list)
    is_expired: bool = False
    """Set by a test to reject the response as late, regardless of the elapsed time."""
    response_event: asyncio.Event = field(default_factory=asyncio.Event)


def build_guild_payload(guild_id, channels, permissions=BOT_PERMISSIONS):
    def build_role_payload(role_id, role_permissions):
        return {
            "id": str(role_id),
            "name": str(role_id),
            "permissions": str(role_permissions),
            "colors": {"primary_color": 0},
        }

    return {
        "id": str(guild_id),
        "name": f"Server {guild_id}",
        "owner_id": "1",
        "member_count": 1,
        "permissions": str(permissions),
        "roles": [build_role_payload(guild_id, EVERYONE_PERMISSIONS), build_role_payload(guild_id + 1, permissions)],
        "members": [build_member_payload(BOT_USER_ID, [guild_id + 1])],
        "channels": [channel.build_payload() for channel in channels if channel.guild_id == guild_id],
    }


def build_interaction_payload(interaction, interaction_type):
    channel = interaction.channel
    payload = {
        "id": str(interaction.id),
        "application_id": str(BOT_USER_ID),
        "token": f"secret-{interaction.id}",
        "type": interaction_type,
        "version": 1,
        "data": interaction.data,
        "attachment_size_limit": 10 * 2**20,
        "channel": channel.build_payload(),
        "channel_id": str(channel.id),
        "guild_id": str(channel.guild_id),
        "member": build_member_payload(interaction.user_id),
    }
    return payload | ({"message": interaction.source_message.build_payload()} if interaction.source_message else {})


def build_command_data(command, options, focused_option=None):
    option_types = {str: 3, int: 4, bool: 5}
    name, *subcommand = command.split()
    option_payloads = [
        {"name": key, "type": option_types[type(value)], "value": value, "focused": key == focused_option}
        for key, value in options.items()
    ]
    nested = [{"name": subcommand[0], "type": 1, "options": option_payloads}] if subcommand else option_payloads
    return {"id": "1", "name": name, "type": 1, "options": nested}


def build_submission_data(modal, labels):
    """Return a submission of `modal` that selects one of `labels` in each field, and the defaults in the rest."""
    components, remaining_labels = [], iter(labels)
    for index, component in enumerate(modal["components"], 1):
        submitted_component = {"type": component["type"], "id": index}
        if component["type"] == LABEL:
            submitted_component["component"] = _build_field_data(component["component"], next(remaining_labels, None))
        components.append(submitted_component)
    return {"custom_id": modal["custom_id"], "components": components}


def _build_field_data(form_field, label):
    options = form_field["options"]
    if label is None:
        values = [option["value"] for option in options if option.get("default")]
    else:
        values = [{option["label"]: option["value"] for option in options}[label]]
    answer = {"value": next(iter(values), None)} if form_field["type"] == RADIO_GROUP else {"values": values}
    return {"type": form_field["type"], "custom_id": form_field["custom_id"]} | answer
