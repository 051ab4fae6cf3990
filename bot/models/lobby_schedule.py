"""What a lobby does at a set time. This is a stored format."""

from pydantic import BaseModel


class LobbySchedule(BaseModel):
    """Hold the timed actions of a lobby. Times are Unix times."""

    starts_at: float | None = None
    ping_at: float | None = None
    """The time of the next attempt to mention the guild's role, or None if no mention is pending."""
    is_ping_deferred: bool = False
    """Whether an attempt has fallen in quiet hours."""
    has_own_quiet_hours: bool = False
    """Whether the host has set `SessionState.quiet_hours`, which then does not follow the guild's."""
