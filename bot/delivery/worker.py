"""The worker that delivers one destination's outbox messages in order, then its board, with retries."""

import logging
import sqlite3
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from itertools import takewhile
from typing import ClassVar, NamedTuple

import discord

from bot.delivery.batching import build_batch, compute_digest, render_images
from bot.delivery.channel_writer import ChannelWriter
from bot.delivery.rate_limiter import RateLimiter
from bot.models.outbox import OutboxMessage
from bot.runtime.clock import TIMER_TOLERANCE_SECONDS, ClockTimer, PausableClock
from bot.screens import Board
from bot.session.game_session import GameSession
from bot.session.notices import ROOM_RETENTION_DAYS
from games.core.pace import DAY
from storage.database import Database
from storage.destination import Destination

log = logging.getLogger(__name__)

BOARD_REPOST_THRESHOLD, BOARD_FORCED_REPOST_THRESHOLD = 8, 20
"""The counts of later messages at which a board is reposted: with the next outbox message, and unconditionally."""
MAX_RETRY_DELAY_SECONDS = 600


class DeliveryRequest(NamedTuple):
    """Represent the next request of a worker, which `execute` sends."""

    http_method: str
    is_urgent: bool
    execute: Callable[[], Awaitable[None]]
    is_final: bool = False
    """Whether the request must not be planned again after it has waited for the rate limiter."""


class DeliveryWorker(ChannelWriter, ABC):
    """Plan, throttle and retry the requests for one destination."""

    request_timeout_seconds: ClassVar[float] = 10
    """How long a request may be pending, as it is while discord.py retries, before players are notified."""
    can_repost_board: ClassVar[bool] = True
    """Whether the board is posted again when later messages have scrolled it away."""
    is_destination_secret: ClassVar[bool] = False
    """Whether `destination` is omitted from the log."""

    def __init__(
        self,
        session: GameSession,
        destination: Destination,
        rate_limiter: RateLimiter,
        inherited_sequence_numbers: frozenset[int],
        *,
        client: discord.Client,
        database: Database,
        clock: PausableClock,
        counters: Counter[str],
        get_worker: Callable[[Destination], "DeliveryWorker"],
        on_idle: Callable[[], None],
    ) -> None:
        """Create an idle worker.

        `get_worker` returns the session's worker for a destination. `on_idle` is called after each run.
        """
        super().__init__(
            session,
            destination,
            rate_limiter,
            inherited_sequence_numbers,
            client=client,
            database=database,
            counters=counters,
        )
        self._clock, self._get_worker, self._on_idle = clock, get_worker, on_idle
        self._timer = ClockTimer(self._clock, self._handle_timer)
        self._is_running = self._is_wake_pending = self.is_sending = False
        self._board: Board | None = None
        self._is_board_stale = True
        """Whether the game may have changed since `_board` was rendered."""
        self._failure_count = 0
        self._suspension_count = 0

    @abstractmethod
    async def reconcile_channel(self) -> bool:
        """Create, update or delete the channel as the session requires. Return whether it should exist."""

    @abstractmethod
    def render_board(self) -> Board | None:
        """Render this destination's board, if it has one. The caller holds the session's lock."""

    def list_undeliverable_messages(self) -> list[OutboxMessage]:
        """Return the messages to drop when `reconcile_channel` finds that the channel should not exist."""
        return self._list_pending_messages()

    async def handle_failure(self, error: Exception) -> bool:
        """Handle `error`. Return True to continue immediately, or False to retry after a backoff."""
        return False

    async def handle_delivery_complete(self) -> None:
        """Clear the reported failure, since every due message has been delivered."""
        if self.delivery_state.reported_cause:
            await self.store_reported_cause("")

    async def store_reported_cause(self, cause: str) -> None:
        self.delivery_state.reported_cause = cause
        self.mark_dirty()
        await self.flush_state()

    async def report_timeout(self) -> None:
        """Report that a request has been pending for `request_timeout_seconds`."""

    def get_retry_delay(self) -> float:
        """Return the exponential backoff for the current failure count, in seconds."""
        return min(2.0 ** min(self._failure_count, 10) * 3, MAX_RETRY_DELAY_SECONDS)

    @property
    def is_access_verified(self) -> bool:
        """Whether the channel was last found to be readable only by authorized users."""
        return True

    @property
    def may_be_awaited(self) -> bool:
        """Whether an interaction may wait for this worker, which therefore must not yield to interactions."""
        return False

    @property
    def is_discarded(self) -> bool:
        return self._is_discarded

    @property
    def is_idle(self) -> bool:
        return not self._is_running and self._timer.deadline is None and not self._failure_count

    @property
    def is_retention_expired(self) -> bool:
        ended_at = self.session.state.ended_at
        return ended_at is not None and discord.utils.utcnow().timestamp() >= ended_at + ROOM_RETENTION_DAYS * DAY

    def schedule_delivery(self, *, ignore_backoff: bool = False) -> None:
        """Start or wake the delivery loop. After a failure it waits for the backoff, unless `ignore_backoff`."""
        if self._is_discarded or not self.session.is_verified:
            return
        self._is_wake_pending = self._is_board_stale = True
        if not self._is_running and (ignore_backoff or not self._failure_count):
            self._is_running = True
            self._clock.scheduler.start_task(self._run_loop())

    def discard_destination(self) -> None:
        """Stop permanently, and never store this destination's state again."""
        self._is_discarded, self._is_wake_pending = True, False
        self._timer.set_deadline(None)
        self.session.delivery_states.pop(self.destination, None)

    @contextmanager
    def monitor_request(self) -> Iterator[None]:
        """Call `report_timeout` periodically while the block is pending.

        The block is not cancelled, since that could leave discord.py's rate limit lock held.
        """

        async def report_and_repeat() -> None:
            # The cause can change while one request is retried.
            if is_pending:
                timeout_timer.set_deadline(self._clock.get_time() + self.request_timeout_seconds)
                await self.report_timeout()

        timeout_timer, is_pending = ClockTimer(self._clock, report_and_repeat), True
        timeout_timer.set_deadline(self._clock.get_time() + self.request_timeout_seconds)
        try:
            yield
        finally:
            is_pending = False
            timeout_timer.set_deadline(None)

    @contextmanager
    def suspend_board_updates(self) -> Iterator[None]:
        """Suspend board edits during an interaction with the board, since the response may edit it."""
        self._suspension_count += 1
        try:
            yield
        finally:
            self._suspension_count -= 1
            self.schedule_delivery()

    def get_send_time(self, message: OutboxMessage) -> float:
        """Return the clock time from which `message` can be sent."""
        return message.due_at

    def _get_due_time(self) -> float:
        """Return the latest clock time that counts as reached, since a timer can fire slightly early."""
        return self._clock.get_time() + 2 * TIMER_TOLERANCE_SECONDS

    def _list_due_messages(self) -> list[OutboxMessage]:
        due_time = self._get_due_time()
        return [*takewhile(lambda message: self.get_send_time(message) <= due_time, self._list_pending_messages())]

    async def _handle_timer(self) -> None:
        self.schedule_delivery(ignore_backoff=True)

    async def _run_loop(self) -> None:
        try:
            while self._is_wake_pending:
                if not self.may_be_awaited:
                    await self._clock.scheduler.yield_to_interactions()
                self._is_wake_pending = False
                try:
                    await self._deliver_pending()
                except Exception as error:
                    if await self._recover_from_error(error):
                        self._is_wake_pending = True
                    else:
                        break
        finally:
            self._is_running, self._board = False, None
        self._on_idle()

    async def _recover_from_error(self, error: Exception) -> bool:
        self._is_send_unconfirmed = True
        self._counters["delivery_failures"] += 1
        destination_field = {} if self.is_destination_secret else {"place": self.destination}
        log.warning("delivery failed", exc_info=error, extra={"game": self.session.id, **destination_field})
        if self._is_discarded:
            return False
        with suppress(sqlite3.Error):
            if not isinstance(error, sqlite3.Error) and await self.handle_failure(error):
                return True
        if self.is_retention_expired:
            self._failure_count = 0
            self.mark_dirty(*self._list_pending_messages())
            with suppress(sqlite3.Error):
                await self.flush_state()
            return False
        self._failure_count += 1
        self._timer.set_deadline(self._clock.get_time() + self.get_retry_delay())
        return False

    async def _deliver_pending(self) -> None:
        while not self._is_discarded:
            await self.flush_state()
            if not await self.reconcile_channel():
                if undeliverable_messages := self.list_undeliverable_messages():
                    self.mark_dirty(*undeliverable_messages)
                await self.flush_state()
                break
            await self.flush_state()
            if not self.is_access_verified:
                continue
            if not (request := await self._plan_request()):
                break
            self.is_sending = True
            try:
                await self._execute_throttled(request)
            finally:
                self.is_sending = False
        self._failure_count = 0
        self._timer.set_deadline(next(map(self.get_send_time, self._list_pending_messages()), None))
        await self.handle_delivery_complete()

    async def _execute_throttled(self, planned_request: DeliveryRequest) -> None:
        delivery_state = self.delivery_state
        with self.monitor_request():
            await self.rate_limiter.wait_for_channel(planned_request.http_method, delivery_state.channel_id or 0)
        await self.rate_limiter.acquire_slot(is_urgent=planned_request.is_urgent)
        if self.delivery_state is not delivery_state:
            return
        request = (
            await self._plan_request() if self._is_board_stale and not planned_request.is_final else planned_request
        )
        if request and self.is_access_verified and not self._is_discarded:
            with self.monitor_request():
                await request.execute()

    async def _plan_request(self) -> DeliveryRequest | None:
        if self._is_board_stale:
            async with self.session.lock:
                self._board, self._is_board_stale = self.render_board(), False
        board, delivery_state, due_messages = self._board, self.delivery_state, self._list_due_messages()
        should_repost = self.can_repost_board and delivery_state.messages_since_board >= (
            BOARD_REPOST_THRESHOLD if due_messages else BOARD_FORCED_REPOST_THRESHOLD
        )
        should_post_board = board is not None and (
            delivery_state.board_message_id is None
            or board.key != delivery_state.board_key
            or should_repost
            or not self.can_edit_board(board)
        )
        if delivery_state.superseded_board and not self._suspension_count:
            has_text = delivery_state.superseded_board[1] or delivery_state.superseded_board_text
            return DeliveryRequest("PATCH" if has_text else "DELETE", False, self._remove_superseded_board)
        if board is None and delivery_state.board_message_id:
            self._replace_board(None)
            await self.flush_state()
            return await self._plan_request()
        if delivery_state.superseded_board and should_post_board:
            return None
        if due_messages or should_post_board:
            if (
                self._is_nonce_inherited
                and due_messages
                and due_messages[0].sequence_number in self._inherited_sequence_numbers
            ):
                # An earlier process cannot have sent the newer messages, so they go in a separate batch.
                inherited_messages = [
                    message for message in due_messages if message.sequence_number in self._inherited_sequence_numbers
                ]
                should_post_board, due_messages = (
                    should_post_board and inherited_messages == due_messages,
                    inherited_messages,
                )
            batch = (
                build_batch(due_messages[:1], None)
                if due_messages and self._is_batching_disabled
                else build_batch(due_messages, board if should_post_board else None)
            )
            if is_final := any(embed.image for embed in batch.spec.embeds):
                batch = await render_images(batch, self.session, self._clock.scheduler)
            is_urgent = should_post_board or any(message.mention_user_ids for message in due_messages)
            return DeliveryRequest("POST", is_urgent, partial(self.send_batch, batch), is_final)
        if board and compute_digest(board.spec) != delivery_state.board_digest and not self._suspension_count:
            return DeliveryRequest("PATCH", False, partial(self.update_board, board))
        return None
