"""The channels to which a session delivers messages. A destination's text is a stored format."""

import re
from enum import StrEnum
from typing import Any

from pydantic import GetCoreSchemaHandler
from pydantic_core import CoreSchema, core_schema

CONVERSATION_KEY_LENGTH = 6
CONVERSATION_KEY_PATTERN = f"[0-9a-f]{{{CONVERSATION_KEY_LENGTH}}}"
_FORMAT = re.compile(rf"house|(?:room|voice)/.*|dm/[0-9]+|talk/{CONVERSATION_KEY_PATTERN}", re.DOTALL)


class DestinationKind(StrEnum):
    """Classify a destination. Each value but `MALFORMED` is a stored prefix."""

    HOUSE = "house"
    TEXT_ROOM = "room"
    VOICE_ROOM = "voice"
    DIRECT_MESSAGE = "dm"
    CONVERSATION = "talk"
    MALFORMED = "malformed"
    """Read from a damaged row. The row's decoder decides whether the session can continue."""


class Destination(str):
    """Identify a channel as one of `house`, `room/SIDE`, `voice/SIDE`, `talk/KEY` and `dm/USER_ID`.

    Like a `StrEnum` member, it hashes, serializes and binds in SQL as its text. Call the constructor only
    on a stored value, and otherwise use `HOUSE` or a `build_*_destination` function.
    """

    __slots__ = ()

    @property
    def kind(self) -> DestinationKind:
        return DestinationKind(self.partition("/")[0]) if _FORMAT.fullmatch(self) else DestinationKind.MALFORMED

    @property
    def side(self) -> str:
        """The key of the party that owns this room, or "" for any other kind."""
        prefix, _, side = self.partition("/")
        return "" if prefix in (DestinationKind.DIRECT_MESSAGE, DestinationKind.CONVERSATION) else side

    @property
    def conversation_key(self) -> str:
        """The key of this conversation, or "" for any other kind."""
        prefix, _, key = self.partition("/")
        return key if prefix == DestinationKind.CONVERSATION else ""

    @property
    def user_id(self) -> int:
        """The recipient of this direct message. Any other kind raises `ValueError`."""
        prefix, _, user_id = self.partition("/")
        if prefix != DestinationKind.DIRECT_MESSAGE:
            raise ValueError(f"a destination of kind {self.kind.name} has no user_id")
        return int(user_id)

    @classmethod
    def __get_pydantic_core_schema__(cls, source: Any, handler: GetCoreSchemaHandler) -> CoreSchema:
        return core_schema.no_info_after_validator_function(cls, core_schema.str_schema())


HOUSE = Destination(DestinationKind.HOUSE)
"""The session's public channel."""


def build_room_destination(side: str) -> Destination:
    return Destination(f"{DestinationKind.TEXT_ROOM}/{side}")


def build_voice_destination(side: str) -> Destination:
    return Destination(f"{DestinationKind.VOICE_ROOM}/{side}")


def build_conversation_destination(key: str) -> Destination:
    return Destination(f"{DestinationKind.CONVERSATION}/{key}")


def build_dm_destination(user_id: int) -> Destination:
    return Destination(f"{DestinationKind.DIRECT_MESSAGE}/{user_id}")


def build_room_condition(column: str) -> str:
    """Return an SQL condition that holds if the destination in `column` is a party room or a conversation."""
    patterns = (build_room_destination("%"), build_voice_destination("%"), build_conversation_destination("%"))
    return "(" + " OR ".join(f"{column} LIKE '{pattern}'" for pattern in patterns) + ")"
