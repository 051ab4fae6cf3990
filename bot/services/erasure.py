"""Erasure of one user from all stored data. The other players' games are preserved."""

import json
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

from bot.models.delivery_state import DeliveryState
from bot.models.outbox import OutboxMessage
from bot.models.session_state import SessionState
from bot.recovery.quarantine import erase_damaged_values
from bot.services import format_1_erasure
from bot.services.session_manager import SessionManager, SessionRunner
from bot.session import lobby
from bot.session.decoding import OUTBOX_MESSAGE_ADAPTER
from bot.session.transaction import SessionTransaction
from bot.ui.message_spec import MessageSpec, SelectSpec
from games.core.game import HOST_MOVE_ADAPTER, Entrant, Substitute, UserError
from i18n import gettext
from storage import damage, games, users
from storage.attribution import hash_user_id
from storage.database import Database
from storage.destination import HOUSE, build_dm_destination


async def erase_user(session_manager: SessionManager, database: Database, user_id: int) -> int:
    """Erase `user_id` from every stored game, and return the number of games that referred to them.

    Raise `UserError` if the user is a player in a live game.
    """
    await damage.delete_orphan_rows(database)
    game_ids = await damage.find_games_of_user(database, user_id)
    runners = [loaded_runner for game_id in game_ids if (loaded_runner := await session_manager.fetch_runner(game_id))]
    for runner in runners:
        _check_not_playing(runner.session.state, user_id)
    pseudonym = users.generate_pseudonym()
    try:
        for runner in runners:
            await _erase_from_game(runner, database, user_id, pseudonym)
        await users.anonymize_results(database, user_id, pseudonym)
        await users.delete_preferences(database, user_id)
    finally:
        await database.truncate_wal()
    return len(runners)


def _check_not_playing(session_state: SessionState, user_id: int) -> None:
    if session_state.is_live and session_state.find_player(user_id):
        raise UserError(gettext("You are playing in a game that has not ended. Leave it with /game leave first."))


async def _erase_from_game(runner: SessionRunner, database: Database, user_id: int, pseudonym: int) -> None:
    session = runner.session
    await erase_damaged_values(session, database)
    async with session.begin_transaction() as transaction:
        _check_not_playing(transaction.session_state, user_id)
        erasure = _Erasure(transaction, user_id)
        erasure.erase_from_session_state(pseudonym)
        await erasure.erase_from_journal(database)
        replacements = erasure.erase_from_outbox(session.outbox)
        transaction.extra_statements += users.build_user_erasure(session.id, user_id)
        runner.coordinator.discard_direct_messages(user_id)
        session.model.drafts.pop(user_id, None)
        for destination, delivery_state in session.delivery_states.items():
            if erasure.erase_from_delivery_state(delivery_state):
                transaction.extra_statements.append(
                    users.build_delivery_state_update(session.id, destination, delivery_state.model_dump_json())
                )
    outbox_messages = (
        replacements.get(outbox_message.sequence_number, outbox_message) for outbox_message in session.outbox
    )
    session.outbox[:] = [outbox_message for outbox_message in outbox_messages if outbox_message]


class _Erasure:
    """Remove `user_id` from the game that `transaction` modifies."""

    def __init__(self, transaction: SessionTransaction, user_id: int) -> None:
        self._transaction, self._user_id = transaction, user_id
        session_state = transaction.session_state
        self._participant_index = session_state.get_participant_index(user_id)
        self._tenures = [
            tenure
            for tenure in session_state.tenures
            if self._participant_index is not None and tenure.participant_index == self._participant_index
        ]
        self._alias = (
            gettext("Former player {number}", number=self._tenures[0].seat + 1)
            if self._tenures
            else gettext("Former player")
        )
        self._seat_names = {(tenure.seat, tenure.entrant.name) for tenure in self._tenures}
        own_names = (
            set() if self._participant_index is None else set(session_state.participants[self._participant_index].names)
        )
        unshared_names = own_names.difference(lobby.list_used_names(session_state, user_id))
        self._format_1_names = unshared_names | {name for _, name in self._seat_names}
        """The names to match in format 1 text. A shared name refers to whoever held a seat under it."""

    def erase_from_session_state(self, pseudonym: int) -> None:
        """Replace the user's names with the alias. A live game that restricts the user retains `pseudonym`."""
        transaction, session_state, user_id = self._transaction, self._transaction.session_state, self._user_id
        if player := session_state.find_player(user_id):
            lobby.remove_player(transaction, player)
        session_state.petitions = {
            key: petition
            for key, petition in session_state.petitions.items()
            if not (petition.incoming_player and petition.incoming_player.user_id == user_id)
        }
        for petition in session_state.petitions.values():
            petition.remove_signer(user_id)
        if self._participant_index is not None:
            participant = session_state.participants[self._participant_index]
            participant.user_id, participant.names = None, [self._alias]
            is_restricted = self._tenures or participant.has_observed or participant.seen_seat is not None
            if session_state.is_live and is_restricted:
                participant.user_digest, participant.pseudonym = hash_user_id(session_state.id, user_id), pseudonym
        for tenure in self._tenures:
            tenure.entrant = tenure.entrant.model_copy(update={"name": self._alias})
        for seat, name in self._seat_names:
            transaction.model.game.rename_entrant(seat, name, self._alias)
            transaction.model.invalidate_view()
            transaction.has_game_changed = True
        transaction.should_refresh_dms = session_state.is_live
        if session_state.host_id == user_id:
            lobby.remove_host(transaction)

    def erase_from_delivery_state(self, state: DeliveryState) -> bool:
        """Remove the user from the room members and the board text in `state`. Return whether it changed."""
        previous_state = state.model_copy()
        state.member_ids = [member_id for member_id in state.member_ids if member_id != self._user_id]
        state.board_text, state.superseded_board_text = (
            format_1_erasure.replace_names(
                text.replace(f"<@{self._user_id}>", self._alias), self._format_1_names, self._alias
            )
            for text in (state.board_text, state.superseded_board_text)
        )
        return state != previous_state

    async def erase_from_journal(self, database: Database) -> None:
        """Rewrite the journal rows that hold names: substitutions, which the record quotes, and format 1 lines."""
        rows = await games.read_journal_rows(database, self._transaction.session_state.id)
        for row_id, _, seat, move, lines_json in rows:
            lines = json.loads(lines_json)
            new_lines = [
                format_1_erasure.replace_names(line, self._format_1_names, self._alias)
                if isinstance(line, str)
                else line
                for line in lines
            ]
            new_move = self._rename_substitute(move) if seat is None and move else move
            if (new_move, new_lines) != (move, lines):
                self._transaction.extra_statements.append(
                    users.build_journal_update(row_id, new_move, json.dumps(new_lines))
                )

    def erase_from_outbox(self, outbox: Iterable[OutboxMessage]) -> dict[int, OutboxMessage | None]:
        """Rewrite the messages of `outbox`. Return the replacements by sequence number, with None for a deletion."""
        transaction, replacements = self._transaction, {}
        for outbox_message in outbox:
            mention_user_ids = tuple(user_id for user_id in outbox_message.mention_user_ids if user_id != self._user_id)
            pages = self._render_pages(outbox_message, mention_user_ids)
            new_outbox_message = (
                replace(outbox_message, spec=pages[0], mention_user_ids=mention_user_ids) if pages else None
            )
            # The alias can be longer than the name, and so need another page.
            for page in pages[1:]:
                transaction.outbox_writer.queue_page(
                    outbox_message.destination, page, mention_user_ids, None, is_secret=outbox_message.is_secret
                )
            message_json = OUTBOX_MESSAGE_ADAPTER.dump_json(new_outbox_message).decode() if new_outbox_message else None
            transaction.extra_statements.append(
                users.build_outbox_update(transaction.session_state.id, outbox_message.sequence_number, message_json)
            )
            replacements[outbox_message.sequence_number] = new_outbox_message
        return replacements

    def _render_pages(self, outbox_message: OutboxMessage, mention_user_ids: tuple[int, ...]) -> list[MessageSpec]:
        """Return the pages that replace `outbox_message`, or an empty list if it is to be deleted."""
        actions = [
            button.route.action for row in outbox_message.spec.rows if not isinstance(row, SelectSpec) for button in row
        ]
        if outbox_message.destination == build_dm_destination(self._user_id) or any(
            action.endswith(f"/{self._user_id}") for action in actions
        ):
            return []
        if outbox_message.is_secret and outbox_message.destination == HOUSE:
            # It was redirected, so `spec` is its fallback, which names nobody else.
            return [outbox_message.spec] if mention_user_ids else []
        if source := outbox_message.source:
            end = None if source.page_index == source.page_count - 1 else source.page_index + 1
            # If `source` is damaged, the rendered text is rewritten instead.
            with suppress(LookupError, ValueError):
                writer = self._transaction.outbox_writer
                return writer.render_pages(source.message, mention_user_ids, source.viewer_index)[
                    source.page_index : end
                ]
        spec = replace(outbox_message.spec, text=outbox_message.spec.text.replace(f" <@{self._user_id}>", ""))
        return format_1_erasure.replace_names_in_spec(spec, self._format_1_names, self._alias).split_pages()

    def _rename_substitute(self, host_move_json: str) -> str:
        match json.loads(host_move_json):
            case {"seat": int(seat), "entrant": {"name": str(name), "player": "human"}} if (
                seat,
                name,
            ) in self._seat_names:
                return HOST_MOVE_ADAPTER.dump_json(Substitute(seat, Entrant(name=self._alias))).decode()
        return host_move_json
