"""Proactive throttling under Discord's rate limits. discord.py waits only once a limit is exhausted."""

import asyncio
import re
import time
from collections import deque
from http import HTTPStatus
from types import SimpleNamespace

import aiohttp

from bot.delivery.error_codes import ErrorCode
from bot.session.outage_notices import OutageCause

_MESSAGES_PATH_PATTERN = re.compile(r"/channels/(\d+)/messages")
_RESOURCE_PATH_PATTERN = re.compile(r"/(?:channels|guilds)/(\d+)")
GLOBAL_RESOURCE_ID = 0
MIN_DM_BACKOFF_SECONDS, MAX_DM_BACKOFF_SECONDS = 60, 1800
LOW_PRIORITY_SHARE = 0.9
"""The fraction of each second's requests that may be non-urgent. The rest are reserved for prompts."""
BURST_DIVISOR = 8
"""Non-urgent requests are spread over this many parts of a second."""


class DmBackoff:
    """Hold the backoff that all DMs share, since Discord limits DMs per bot. Times are `PausableClock` times."""

    def __init__(self) -> None:
        self.expires_at = 0.0
        self.is_blocked = False
        """Whether Discord has quarantined the bot. If so, no DM is sent until a restart."""
        self.lock = asyncio.Lock()
        """Held while a DM channel is opened, so that one rejection stops the waiting workers."""
        self._delay_seconds = 0

    def increase_delay(self, clock_time: float) -> None:
        """Start a backoff at `clock_time` that is twice as long as the last, unless one is in progress."""
        if clock_time >= self.expires_at:
            self._delay_seconds = min(max(2 * self._delay_seconds, MIN_DM_BACKOFF_SECONDS), MAX_DM_BACKOFF_SECONDS)
            self.expires_at = clock_time + self._delay_seconds

    def reset_delay(self) -> None:
        self._delay_seconds = 0


class RateLimiter:
    """Throttle requests globally, per channel and for DMs, using the rate limit headers of responses."""

    def __init__(self, requests_per_second: int, dm_interval_seconds: float) -> None:
        self._limits_by_urgency = {True: requests_per_second, False: int(requests_per_second * LOW_PRIORITY_SHARE)}
        self._locks_by_urgency = {True: asyncio.Lock(), False: asyncio.Lock()}
        self._recent_request_times: deque[float] = deque(maxlen=requests_per_second)
        self._route_available_at: dict[tuple[str, int], float] = {}
        self._dm_interval_seconds, self._next_dm_at = dm_interval_seconds, 0.0
        self.dm_backoff = DmBackoff()
        self._rate_limits: dict[int, tuple[float, OutageCause]] = {}
        """By channel id, guild id or `GLOBAL_RESOURCE_ID`: the expiry time and the kind of the latest rate limit."""
        self.trace_config = aiohttp.TraceConfig()
        self.trace_config.on_request_end.append(self._record_route_limit)
        self.trace_config.on_request_end.append(self._record_rate_limit)

    async def wait_for_channel(self, method: str, channel_id: int) -> None:
        """Wait until the rate limit of `channel_id` allows a message request with the HTTP `method`."""
        if (delay_seconds := self._route_available_at.pop((method, channel_id), 0) - time.monotonic()) > 0:
            await asyncio.sleep(delay_seconds)

    async def acquire_slot(self, *, is_urgent: bool) -> None:
        """Wait until the global limit allows a request. Part of that limit is reserved for `is_urgent` requests."""
        limit = self._limits_by_urgency[is_urgent]
        # A whole second's requests at once could be delayed, as by a database write, into Discord's next window.
        windows = [(limit, 1.0)] if is_urgent else [(limit, 1.0), (-(-limit // BURST_DIVISOR), 1 / BURST_DIVISOR)]
        async with self._locks_by_urgency[is_urgent]:
            while True:
                if (delay_seconds := max(self._compute_delay(*window) for window in windows)) < 1e-4:
                    break
                await asyncio.sleep(delay_seconds)
            self._recent_request_times.append(time.monotonic())

    def _compute_delay(self, max_count: int, window_seconds: float) -> float:
        """Return the seconds until fewer than `max_count` requests are within the last `window_seconds`."""
        if len(self._recent_request_times) < max_count:
            return 0
        return self._recent_request_times[-max_count] + window_seconds - time.monotonic()

    async def acquire_dm_slot(self) -> None:
        """Wait for the minimum interval between DMs, since Discord quarantines a bot that starts many at once."""
        now = time.monotonic()
        scheduled_at = max(self._next_dm_at, now)
        self._next_dm_at = scheduled_at + self._dm_interval_seconds
        await asyncio.sleep(scheduled_at - now)

    def find_rate_limit(self, *resource_ids: int) -> OutageCause | None:
        """Return the kind of rate limit, if any, that applies to the channels or guilds in `resource_ids`."""
        limits = (self._rate_limits.get(resource_id) for resource_id in (*resource_ids, GLOBAL_RESOURCE_ID))
        return next((cause for expires_at, cause in filter(None, limits) if expires_at > time.monotonic()), None)

    async def _record_rate_limit(
        self, session: aiohttp.ClientSession, context: SimpleNamespace, params: aiohttp.TraceRequestEndParams
    ) -> None:
        if not (path_match := _RESOURCE_PATH_PATTERN.search(params.url.path)):
            return
        response, resource_id, cause = params.response, int(path_match[1]), OutageCause.RATE_LIMIT
        if response.status == HTTPStatus.TOO_MANY_REQUESTS and response.content_type == "application/json":
            body = await response.json()
            delay_seconds = body.get("retry_after", 0)
            resource_id = GLOBAL_RESOURCE_ID if body.get("global") else resource_id
            cause = OutageCause.SLOWMODE if body.get("code") == ErrorCode.SLOWMODE else cause
        elif response.headers.get("X-RateLimit-Remaining") == "0":
            delay_seconds = float(response.headers.get("X-RateLimit-Reset-After", 0))
        else:
            return
        # One second is added to cover the latency of the retried request's next rejection.
        limit = time.monotonic() + delay_seconds + 1, cause
        self._rate_limits[resource_id] = max(limit, self._rate_limits.get(resource_id, limit))

    def prune_expired(self) -> None:
        now = time.monotonic()
        self._rate_limits = {key: limit for key, limit in self._rate_limits.items() if limit[0] > now}
        self._route_available_at = {
            route: available_at for route, available_at in self._route_available_at.items() if available_at > now
        }

    async def _record_route_limit(
        self, session: aiohttp.ClientSession, context: SimpleNamespace, params: aiohttp.TraceRequestEndParams
    ) -> None:
        """Spread a channel's remaining requests over the time until its limit resets.

        A burst that exhausted the limit would block the channel for seconds.
        """
        headers = params.response.headers
        if (path_match := _MESSAGES_PATH_PATTERN.search(params.url.path)) and "X-RateLimit-Reset-After" in headers:
            interval_seconds = float(headers["X-RateLimit-Reset-After"]) / (
                int(headers.get("X-RateLimit-Remaining", 0)) + 1
            )
            self._route_available_at[params.method, int(path_match[1])] = time.monotonic() + interval_seconds
