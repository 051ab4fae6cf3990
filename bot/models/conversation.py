"""A private conversation among seats. This is a stored format."""

from pydantic import BaseModel, Field

from storage.destination import CONVERSATION_KEY_PATTERN, Destination, build_conversation_destination

MAX_CONVERSATION_SEATS = 4


class Conversation(BaseModel):
    """Represent the private channel of `seats`. Every field is secret from the other seats. Times are Unix times."""

    key: str = Field(pattern=f"^{CONVERSATION_KEY_PATTERN}$")
    """Part of the channel's name, so it is derived from neither `seats` nor a count of conversations."""
    seats: list[int] = Field(min_length=2, max_length=MAX_CONVERSATION_SEATS)
    """In ascending order. It never changes, since a new member could read the earlier messages."""
    opener_seat: int
    opened_at: float
    requested_at: float
    """When a member last opened it or returned to it. Discord holds the time of its last message."""
    is_closed: bool = False
    """A closed conversation stays stored only while it counts toward the limit on openings."""

    @property
    def destination(self) -> Destination:
        return build_conversation_destination(self.key)
