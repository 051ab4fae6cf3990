"""The channel names of party rooms and conversations. Rooms are found by name, so the formats cannot change."""

import re
from typing import NamedTuple

from storage.destination import CONVERSATION_KEY_PATTERN

_GAME_ID_PREFIX_LENGTH = 4
_ROOM_NAME_PATTERN = re.compile(rf"(.+)-([0-9a-f]{{{_GAME_ID_PREFIX_LENGTH}}})")


class RoomName(NamedTuple):
    """Hold the parts of a party room's channel name."""

    side: str
    game_id_prefix: str


def format_room_name(side: str, game_id: str) -> str:
    """Return the name of both the text room and the voice room of `side` in the game `game_id`."""
    return f"{side}-{game_id[:_GAME_ID_PREFIX_LENGTH]}"


def format_conversation_name(key: str, game_id: str) -> str:
    """Return the name of the conversation `key`. It names no member, since Discord has exposed hidden names."""
    return format_room_name(f"talk-{key}", game_id)


def is_conversation_name(channel_name: str) -> bool:
    return bool(re.fullmatch(f"talk-{CONVERSATION_KEY_PATTERN}", parse_room_name(channel_name).side))


def parse_room_name(channel_name: str) -> RoomName:
    """Split `channel_name` into its parts, which are both "" if it is not in the format of a room's name."""
    match = _ROOM_NAME_PATTERN.fullmatch(channel_name)
    return RoomName(match[1], match[2]) if match else RoomName("", "")
