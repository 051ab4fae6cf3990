"""The lock and the transactions of one game."""

import asyncio
import sqlite3
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from typing import Any

from bot.models.delivery_state import DeliveryState
from bot.models.outbox import OutboxMessage
from bot.models.session_state import SessionState
from bot.plugin.presenter import AnyPresenter
from bot.runtime.clock import PausableClock
from bot.session.decoding import DeliveryRows
from bot.session.session_model import SessionModel
from bot.session.transaction import SessionTransaction
from games.core.game import UserError
from storage import games
from storage.database import Database
from storage.destination import Destination

EXPECTED_ERRORS = (UserError, sqlite3.Error, games.DuplicateJournalKeyError)


class GameSession:
    """Serialize the transactions of one game, and roll back any that is not committed to the database."""

    def __init__(
        self,
        database: Database,
        clock: PausableClock,
        presenter: AnyPresenter,
        session_state: SessionState,
        stored_game: games.StoredGame,
        delivery_rows: DeliveryRows,
    ) -> None:
        self._database, self._clock, self.presenter = database, clock, presenter
        self.model = SessionModel(
            session_state, presenter, clock, stored_game.game_state, is_quarantined=bool(stored_game.is_quarantined)
        )
        self.id = session_state.id
        self.lock = asyncio.Lock()
        """Readers hold it too, since a transaction is visible in memory before it is committed."""
        self.outbox: list[OutboxMessage] = delivery_rows.outbox
        self.delivery_states: dict[Destination, DeliveryState] = delivery_rows.delivery_states
        self.commit_listeners: list[Callable[[SessionTransaction], None]] = []
        self.on_error: Callable[[], None] = lambda: None
        """Called when a transaction raises an exception that is not one of `EXPECTED_ERRORS`."""
        self.is_verified = True
        """False from loading until the stored game has been verified. Nothing is delivered meanwhile."""
        self.pending_verification: Callable[[], Awaitable[None]] | None = None
        """The remaining part of the verification. It is awaited before every transaction."""
        self._stored_session_state = stored_game.session_state

    @property
    def state(self) -> SessionState:
        return self.model.session_state

    @property
    def stored_session_state(self) -> Any:
        """The last committed `games.ledger` value."""
        return self._stored_session_state

    def enter_quarantine(self, replacement_state: SessionState) -> None:
        """Stop reading the stored game state, and use `replacement_state` from now on, even after a rollback."""
        self.model.quarantine_game(replacement_state)
        self._stored_session_state = replacement_state.model_dump_json()

    @asynccontextmanager
    async def begin_transaction(
        self, idempotency_key: str | None = None, *, should_verify: bool = True
    ) -> AsyncIterator[SessionTransaction]:
        """Yield a transaction under `lock`. Commit it on exit, or roll it back on an exception.

        `idempotency_key` is stored in the journal, which rejects a duplicate. Only the verification itself passes
        `should_verify=False`.
        """
        if should_verify and self.pending_verification:
            await self.pending_verification()
        async with self.lock:
            transaction = SessionTransaction(self.model, idempotency_key, self._clock.get_time())
            try:
                yield transaction
                transaction.prepare_commit()
                if not await self._commit_transaction(transaction):
                    return
            except BaseException as error:
                self.model.revert_game()
                if self._stored_session_state:
                    self.model.session_state = SessionState.model_validate_json(self._stored_session_state)
                    if isinstance(error, Exception) and not isinstance(error, EXPECTED_ERRORS):
                        self.on_error()
                raise
            self.outbox += transaction.outbox_writer.outbox_messages
            for listener in self.commit_listeners:
                listener(transaction)

    async def _commit_transaction(self, transaction: SessionTransaction) -> bool:
        if (update := transaction.build_commit(self._stored_session_state)) is None:
            return False
        try:
            await games.commit_update(self._database, update)
        except sqlite3.OperationalError:
            # No move can be committed, so deadlines must not advance. The heartbeat resumes the clock.
            self._clock.add_pause_reason("database")
            raise
        self._stored_session_state = update.session_state
        self.model.stored_game_state = update.game_state or self.model.stored_game_state
        return True
