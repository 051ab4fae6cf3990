"""The participants of a game, and the history of each seat's holders. This is a stored format."""

from enum import StrEnum
from typing import Annotated

from pydantic import BaseModel, Field

from games.core.game import Entrant
from games.core.serialization import ALIASED_FIELDS


class Participant(BaseModel):
    """Represent a user to whom the game refers. Tenures and messages hold an index into `participants`."""

    model_config = ALIASED_FIELDS

    user_id: Annotated[int | None, Field(alias="user")]
    """None after erasure."""
    names: list[str] = Field(min_length=1)
    """Each name used in this game, with the current one last."""
    user_digest: str | None = None
    """Replaces `user_id` from an erasure until the game ends, so that the seat restrictions still apply."""
    pseudonym: int | None = None
    """Set by an erasure during the game. It replaces `user_id` in the result, as in their other results."""
    has_observed: bool = False
    """Whether they were given access to every party's room, which makes them ineligible for a seat."""
    seen_seat: int | None = None
    """A seat that they held without a stored tenure, as when a backup from before it was restored."""
    action_count: int = 0

    @property
    def name(self) -> str:
        return self.names[-1]


class DepartureReason(StrEnum):
    """Enumerate the reasons for which a tenure ends."""

    LEFT = "left"
    REMOVED = "removed"
    """Removed by the host, a server manager or a majority."""
    ABSENT = "absent"
    """Removed by an unopposed petition."""
    LEFT_SERVER = "left_server"
    REPLACED = "replaced"
    """A computer player was replaced."""
    UNKNOWN = "unknown"
    """Database format 1 did not store the reason."""

    @property
    def prevents_return(self) -> bool:
        """Whether the user needs consent to take the seat again."""
        return self in (DepartureReason.REMOVED, DepartureReason.LEFT_SERVER)


class Tenure(BaseModel):
    """Represent one holder's uninterrupted time in a seat. Times are seconds of play."""

    model_config = ALIASED_FIELDS

    seat: int
    entrant: Entrant
    participant_index: Annotated[int | None, Field(alias="participant")]
    """None for a computer player."""
    started_at: float
    ended_at: float | None = None
    """None for the seat's last holder."""
    departure: DepartureReason | None = None
