"""The record of what each player by post has seen, from which their catch-up is derived."""

from bot.models.session_state import Player, SessionState, Visit
from games.core.pace import MINUTE

ABSENCE_SECONDS = 15 * MINUTE
"""A player who has acted more recently than this is assumed to be reading the House."""


def is_returning(player: Player, unix_time: float) -> bool:
    return unix_time - player.last_visit.unix_time >= ABSENCE_SECONDS


def record_visit(session_state: SessionState, player: Player, unix_time: float) -> None:
    """Record that `player` has seen every journal line."""
    player.last_visit = Visit(journal_line_count=session_state.journal_line_count, unix_time=unix_time)


def extend_visit(session_state: SessionState, user_id: int, unix_time: float) -> None:
    """Record that `user_id` is still present. One who acts on returning, without catching up, keeps their backlog."""
    if (
        session_state.is_by_post
        and (player := session_state.find_player(user_id))
        and not is_returning(player, unix_time)
    ):
        record_visit(session_state, player, unix_time)
