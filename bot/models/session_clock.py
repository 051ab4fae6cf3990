"""A session's clock, which follows the service clock except that it stops in quiet hours. This is a stored format."""

from pydantic import BaseModel, ConfigDict

from bot.models.quiet_hours import QuietHours


class SessionClock(BaseModel):
    """Convert between service time and session time, from one instant that is known in both and as a Unix time.

    The service clock stops during downtime, so the instant must be replaced afterwards. The default is the identity.
    """

    model_config = ConfigDict(frozen=True)

    quiet_hours: QuietHours | None = None
    service_time: float = 0
    session_time: float = 0
    unix_time: float = 0

    def compute_session_time(self, service_time: float) -> float:
        seconds = service_time - self.service_time
        if self.quiet_hours:
            seconds = self.quiet_hours.count_active_seconds(self.unix_time, self.unix_time + seconds)
        return self.session_time + seconds

    def compute_service_time(self, session_time: float) -> float:
        """Return the earliest service time at which this clock reads `session_time`."""
        seconds = session_time - self.session_time
        if self.quiet_hours:
            seconds = self.quiet_hours.add_active_seconds(self.unix_time, seconds) - self.unix_time
        return self.service_time + seconds
