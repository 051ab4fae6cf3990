"""Discord's rate limits as users have observed them: 5 in 5 s on each route of a channel, 50 a second."""

import time
from dataclasses import dataclass


@dataclass
class RateLimitWindow:
    """Count requests in a fixed window of `duration_seconds`."""

    max_requests: int
    duration_seconds: float
    request_count: int = 0
    resets_at: float = 0

    def try_acquire(self):
        """Count one request, and return whether it is within `max_requests`."""
        if (now := time.monotonic()) >= self.resets_at:
            self.request_count, self.resets_at = 0, now + self.duration_seconds
        self.request_count += 1
        return self.request_count <= self.max_requests

    @property
    def remaining_seconds(self):
        return max(self.resets_at - time.monotonic(), 0.001)

    def build_headers(self, bucket):
        return {
            "X-RateLimit-Bucket": bucket,
            "X-RateLimit-Limit": str(self.max_requests),
            "X-RateLimit-Remaining": str(max(self.max_requests - self.request_count, 0)),
            "X-RateLimit-Reset-After": f"{self.remaining_seconds + 0.0005:.3f}",
            "X-RateLimit-Reset": f"{time.time() + self.remaining_seconds:.3f}",
        }


class RateLimits:
    """Apply the global limit, and a limit for each route of each channel."""

    def __init__(self):
        self._global_window = RateLimitWindow(50, 1)
        self._route_windows = {}

    def check_request(self, bucket, channel_id):
        """Return the response headers, and the body of a 429 response or None."""
        if not self._global_window.try_acquire():
            return {"X-RateLimit-Global": "true"}, {
                "retry_after": self._global_window.remaining_seconds,
                "global": True,
            }
        if channel_id is None:
            return {}, None
        window = self._route_windows.setdefault((bucket, channel_id), RateLimitWindow(5, 5))
        error_body = None if window.try_acquire() else {"retry_after": window.remaining_seconds, "global": False}
        return window.build_headers(bucket), error_body
