"""The notes that players attach to private moves. A note is never part of the move, the journal or the record."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

from bot.models.session_state import Note, Player
from bot.plugin.presenter import AnnotatedMove
from bot.session.session_model import SessionModel


@contextmanager
def attach_note(model: SessionModel, sender: Player, annotated_move: AnnotatedMove) -> Iterator[None]:
    """Store the note of `annotated_move` on `sender`, for the private item that the block gives its recipient."""
    recipient = model.session_state.find_player_by_seat(annotated_move.recipient_seat)
    previous_keys = _list_item_keys(model, recipient)
    yield
    if recipient and (recipient_index := model.session_state.get_participant_index(recipient.user_id)) is not None:
        sender.sent_notes += [
            Note(recipient_index=recipient_index, item_key=key, text=annotated_move.note)
            for key in sorted(_list_item_keys(model, recipient) - previous_keys)
        ]


def delete_stale_notes(model: SessionModel) -> None:
    """Delete each note whose item has closed, or whose recipient no longer holds the seat."""
    session_state = model.session_state

    @cache
    def list_open_keys(recipient_index: int) -> set[str]:
        return _list_item_keys(
            model, session_state.find_player(session_state.participants[recipient_index].user_id or 0)
        )

    for player in (player for player in session_state.players if player.sent_notes):
        player.sent_notes = [
            note for note in player.sent_notes if note.item_key in list_open_keys(note.recipient_index)
        ]


def _list_item_keys(model: SessionModel, player: Player | None) -> set[str]:
    if player is None:
        return set()
    return {item.key for item in model.presenter.list_private_items(model.build_render_context(player))}
