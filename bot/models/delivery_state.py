"""The delivery progress of one channel. This is a stored format."""

from typing import Annotated

from pydantic import BaseModel, Field

from games.core.serialization import ALIASED_FIELDS


class DeliveryState(BaseModel):
    """Hold the delivery progress of one destination."""

    model_config = ALIASED_FIELDS

    channel_id: Annotated[int | None, Field(alias="channel")] = None
    sent_count: Annotated[int, Field(alias="sent")] = 0
    """The number of messages sent."""
    nonce: str | None = None
    """The next message's nonce. It is None in a row from release 0.1.0, which derived it from `sent_count`."""
    is_board_in_flight: bool = False
    """Whether a message that holds only a board may have been sent under `nonce`."""
    last_message_id: Annotated[int | None, Field(alias="last_message")] = None
    """The id of the newest message sent to this destination."""
    channel_requested_at: Annotated[float | None, Field(alias="ordered")] = None
    """The Unix time of the last request to create the channel."""
    member_ids: Annotated[list[int], Field(alias="members")] = []
    """The users to whom the bot last granted access. Discord's overwrites, not this list, decide access."""
    was_exposed: bool = False
    """Whether the room was found accessible to non-members, and its party has not been notified yet."""
    admitted_digest: str = ""
    """A hash of the roles and non-members whose access was last reported to the party, or "" for none."""
    reported_cause: str = ""
    """The cause of the current failure, once it has been announced."""
    board_message_id: Annotated[int | None, Field(alias="board")] = None
    board_text: str = ""
    """The outbox text above the board. An edit of a Components V2 message must send it again."""
    board_has_content: Annotated[bool, Field(alias="board_has_text")] = False
    """Whether the board is a classic message with content, which an edit to Components V2 would erase."""
    board_key: Annotated[str, Field(alias="moment")] = ""
    board_digest: Annotated[str, Field(alias="digest")] = ""
    messages_since_board: Annotated[int, Field(alias="buried")] = 0
    superseded_board: Annotated[tuple[int, bool] | None, Field(alias="retiring")] = None
    """The previous board's message id, and whether that message has classic content to keep."""
    superseded_board_text: str = ""
    """The `board_text` of the previous board."""
