"""The rows of a session's outbox. This is a stored format."""

from dataclasses import dataclass
from typing import Annotated

from pydantic import Field, with_config

from bot.models.message import Message
from bot.ui.message_spec import MessageSpec
from games.core.serialization import ALIASED_FIELDS
from storage.destination import Destination


@dataclass(frozen=True, slots=True)
class PageSource:
    """Identify the `message` from which an outbox page was rendered, so that erasure can render it again."""

    message: Message
    page_index: int
    page_count: int
    viewer_index: int | None = None
    """The participant whose render context was used, or None for the public one."""


@with_config(ALIASED_FIELDS)
@dataclass(frozen=True, slots=True)
class OutboxMessage:
    """Represent one rendered page that awaits delivery to `destination`."""

    sequence_number: Annotated[int, Field(alias="number")]
    destination: Annotated[Destination, Field(alias="place")]
    spec: Annotated[MessageSpec, Field(alias="screen")]
    mention_user_ids: Annotated[tuple[int, ...], Field(alias="pings")] = ()
    due_at: Annotated[float, Field(alias="due")] = 0
    source: PageSource | None = None
    """None in a row of database format 1."""
    is_secret: bool = False
    """Whether only the user of the DM `destination` may see `spec`."""
    fallback_spec: MessageSpec | None = None
    """Replaces a secret `spec` that is redirected to the House. Without one, the message is not redirected."""
    prefers_reply: bool = False
    """Whether to send it as an ephemeral follow-up, if the user has an interaction that can take one."""
    mention_role_id: int | None = None
