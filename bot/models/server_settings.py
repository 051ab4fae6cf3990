"""A guild's settings. This is a stored format."""

from pydantic import BaseModel

from bot.models.quiet_hours import QuietHours


class ServerSettings(BaseModel):
    """Hold what applies to every game in one guild. It identifies no user."""

    quiet_hours: QuietHours | None = None
    ping_role_id: int | None = None
    """The role that is mentioned for a new lobby."""
    last_ping_at: float | None = None
    """The Unix time of the last such mention."""
    last_time_zone: str | None = None
    """The IANA key that was last entered in a form."""

    @property
    def default_time_zone(self) -> str | None:
        return self.quiet_hours.time_zone if self.quiet_hours else self.last_time_zone
