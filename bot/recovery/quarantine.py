"""Taking a damaged game out of play while keeping its stored data, and erasing that data.

A quarantined game gets a minimal replacement `SessionState`, so the code for any ended game notifies its House,
deletes its rooms and purges it. Its game state stays in `games.state`, and its original session state moves to
`damage_reports`.
"""

import logging
from collections.abc import Mapping
from dataclasses import dataclass, field

import discord

from bot.models.session_state import SessionState, Stage
from bot.plugin.message_registry import MessageContext, define_message
from bot.plugin.presenter import AnyPresenter
from bot.runtime.clock import ClockTimer, PausableClock
from bot.session.decoding import (
    UNPLAYABLE_STATE_REASON,
    DamagedGameError,
    DamagedRow,
    check_game_state,
    decode_delivery_rows,
    decode_session_state,
    has_stale_columns,
    list_user_ids,
)
from bot.session.game_session import EXPECTED_ERRORS, GameSession
from i18n import gettext
from storage import damage, games
from storage.database import Database, Statement
from storage.destination import build_room_destination, build_voice_destination

log = logging.getLogger(__name__)

PROBE_DELAY_SECONDS = 30
"""The delay between an unexpected error and the probe for a stuck game. It outlasts a transient fault."""


@define_message("game.quarantined")
def describe_quarantine(context: MessageContext) -> str:
    return gettext(
        "Use `/play` to open a new game. I am sorry: the stored data of the game here is damaged, so it has"
        " ended with no scores. This channel and its players are free."
    )


@dataclass
class PendingRepairs:
    """Hold the repairs for the damage found in a game, until they are stored."""

    statements: list[Statement] = field(default_factory=list)
    should_notify_house: bool = False


class StuckGameDetector:
    """Quarantine a live game whose clock cannot advance, as with a state that is well-formed but inconsistent.

    Every transaction first advances the clock, so nobody could play, leave or end such a game.
    """

    def __init__(self, session: GameSession, clock: PausableClock) -> None:
        self._session, self._clock, self._repairs = session, clock, PendingRepairs()
        self._timer = ClockTimer(clock, self._probe_game)
        session.on_error = self._schedule_probe

    def _schedule_probe(self) -> None:
        if self._timer.deadline is None:
            self._timer.set_deadline(self._clock.get_time() + PROBE_DELAY_SECONDS)

    async def _probe_game(self) -> None:
        session = self._session
        if session.state.is_live:
            try:
                async with session.begin_transaction() as transaction:
                    transaction.process_deadlines()
            except EXPECTED_ERRORS:
                return
            except Exception:
                log.exception("a game's clock cannot advance", extra={"game": session.id})
                async with session.lock:
                    _quarantine_session(session, UNPLAYABLE_STATE_REASON, self._repairs, was_live=True)
        if self._repairs.statements:
            await store_repairs(session, self._repairs)
            if session.pending_verification:
                await session.pending_verification()


def load_session(
    database: Database, clock: PausableClock, presenters: Mapping[str, AnyPresenter], stored_game: games.StoredGame
) -> tuple[GameSession, PendingRepairs]:
    """Build an unverified session from `stored_game`, even if it is damaged. The game state is not parsed yet."""
    repairs, fatal_reason = PendingRepairs(), None
    try:
        session_state = decode_session_state(stored_game, presenters)
    except DamagedGameError as error:
        session_state, fatal_reason = _build_session_state_from_columns(stored_game, presenters), error.reason
    presenter = presenters[session_state.kind]
    rows = decode_delivery_rows(stored_game, session_state, presenter.side_labels)
    session = GameSession(database, clock, presenter, session_state, stored_game, rows)
    session.is_verified = False
    for row in rows.damaged_rows:
        _discard_row(session, row, repairs)
    if fatal_reason:
        was_live = stored_game.ended_at is None and not stored_game.has_results
        _quarantine_session(session, fatal_reason, repairs, was_live=was_live)
    elif has_stale_columns(stored_game, session_state):
        log.warning("a games row did not match its session state, and is rewritten", extra={"game": session.id})
        repairs.statements.append(
            damage.build_report_insertion(session.id, damage.MALFORMED_COLUMN_REASON, None, is_fatal=False)
        )
    return session, repairs


def quarantine_if_state_damaged(session: GameSession, repairs: PendingRepairs) -> None:
    """Quarantine `session` if its game state is invalid, and add the resulting statements to `repairs`."""
    if session.state.deal_count:
        try:
            check_game_state(session.model.game, session.state)
        except DamagedGameError as error:
            _quarantine_session(session, error.reason, repairs, was_live=session.state.is_live)


async def store_repairs(session: GameSession, repairs: PendingRepairs) -> None:
    """Store `repairs` in one transaction, and then empty it."""
    async with session.begin_transaction(should_verify=False) as transaction:
        transaction.extra_statements += repairs.statements
        transaction.should_refresh_dms = True
        if repairs.should_notify_house:
            transaction.queue_message(describe_quarantine())
    repairs.statements, repairs.should_notify_house = [], False


async def erase_damaged_values(session: GameSession, database: Database) -> None:
    """Erase the damaged values of `session`, since they cannot be searched for a user id.

    A quarantined game loses its original session state, its game state and its journal. Its results stay.
    """
    async with session.begin_transaction() as transaction:
        if not session.model.is_quarantined:
            user_ids = list_user_ids(transaction.session_state)
            transaction.extra_statements += await damage.build_damage_erasure(database, session.id, user_ids)
            return
        transaction.extra_statements += damage.build_quarantine_erasure(session.id)
        # Any other quarantined game's outbox holds only the notice, which names nobody.
        if transaction.session_state.stage is Stage.OVER:
            transaction.extra_statements.append(games.build_outbox_deletion(session.id))
            session.outbox.clear()


def _discard_row(session: GameSession, row: DamagedRow, repairs: PendingRepairs) -> None:
    log.warning(
        "a damaged row is discarded, and its game continues", extra={"game": session.id, "table": row.table_name}
    )
    repairs.statements += [
        damage.build_report_insertion(session.id, row.reason, row.content, is_fatal=False),
        damage.build_row_deletion(row.table_name, row.key_column, session.id, row.key),
    ]


def _quarantine_session(session: GameSession, reason: str, repairs: PendingRepairs, *, was_live: bool) -> None:
    log.error("a damaged game is quarantined", extra={"game": session.id, "reason": reason})
    session_state = session.state
    repairs.statements.append(
        damage.build_report_insertion(session.id, reason, session.stored_session_state, is_fatal=True)
    )
    if session_state.stage is not Stage.OVER:
        # A finished game's results are still worth delivering, but a live game's prompts are not.
        repairs.statements.append(games.build_outbox_deletion(session.id))
        session.outbox.clear()
    repairs.should_notify_house = was_live
    replacement = SessionState(
        **session_state.model_dump(
            include={"id", "kind", "guild_id", "channel_id", "host_id", "outbox_sequence", "are_rooms_cleared"}
        ),
        stage=Stage.OVER if session_state.stage is Stage.OVER else Stage.ABANDONED,
        ended_at=session_state.ended_at or discord.utils.utcnow().timestamp(),
    )
    session.enter_quarantine(replacement)


def _build_session_state_from_columns(
    stored_game: games.StoredGame, presenters: Mapping[str, AnyPresenter]
) -> SessionState:
    """Build a replacement for the unreadable session state of `stored_game` from its other columns.

    The game kind is the one whose rooms best match its `places` rows.
    """

    def count_rooms(kind: str) -> int:
        return sum(
            build_destination(side) in stored_game.delivery_states
            for side in presenters[kind].side_labels
            for build_destination in (build_room_destination, build_voice_destination)
        )

    def read_id(value: object) -> int:
        return max(value, 0) if isinstance(value, int) else 0

    return SessionState(
        id=stored_game.id,
        kind=max(presenters, key=lambda kind: (count_rooms(kind), len(presenters[kind].side_labels))),
        guild_id=read_id(stored_game.guild_id),
        channel_id=read_id(stored_game.channel_id),
        host_id=0,
        stage=Stage.OVER if stored_game.has_results else Stage.ABANDONED,
        updated_at=damage.MAX_UPTIME_SECONDS,
        outbox_sequence=max(map(read_id, stored_game.outbox), default=0),
        ended_at=stored_game.ended_at if games.is_finite_number(stored_game.ended_at) else None,
    )
