"""A human player's moves, which are applied at once unless they are held until a scheduled time."""

from typing import Any

from bot.models.session_state import Player, ScheduledMove
from bot.plugin.presenter import AnnotatedMove
from bot.session import notes
from bot.session.action_limit import check_action_limit, record_action
from bot.session.transaction import SessionTransaction
from games.core.game import UserError
from i18n import gettext

TAKE_BACK_SECONDS = 5
DEADLINE_MARGIN_SECONDS = 0.001
"""A deadline is processed before a move that has the same play time."""


def submit_move(transaction: SessionTransaction, player: Player, move: Any) -> None:
    """Apply `move` for `player`, or hold it as their `scheduled_move`. Raise `UserError` if it is not allowed."""
    assert player.seat is not None
    transaction.process_deadlines()
    transaction.check_playing()
    move_json = transaction.model.game.move_adapter.dump_json(move).decode()
    scheduled_move = player.scheduled_move
    if scheduled_move and scheduled_move.prompt_key and scheduled_move.move == move_json:
        # An early answer could close the prompt early, and so reveal that the player had been called.
        scheduled_move.is_chosen = True
    elif due_at := _compute_hold_time(transaction, player, move):
        # The move is tried on a copy, so that an illegal one is refused now and not dropped later.
        game = transaction.model.game
        game.load_json(game.dump_json()).play(player.seat, move, transaction.play_time)
        check_action_limit(transaction.session_state, player.user_id, lambda: player.seat in game.awaited_seats)
        record_action(transaction.session_state, player.user_id)
        player.scheduled_move = ScheduledMove(
            move=move_json, due_at=due_at, is_chosen=True, release_at=transaction.service_time + TAKE_BACK_SECONDS
        )
    else:
        transaction.apply_held_move(player)
        transaction.play_move(player.seat, move)


def submit_annotated_move(transaction: SessionTransaction, player: Player, annotated_move: AnnotatedMove) -> None:
    """Call `submit_move` for the move of `annotated_move`, and store its note."""
    transaction.process_deadlines()
    with notes.attach_note(transaction.model, player, annotated_move):
        submit_move(transaction, player, annotated_move.move)


def take_back_move(transaction: SessionTransaction, player: Player, move_json: str) -> None:
    """Cancel the held move of `player`. Raise `UserError` unless it is `move_json`."""
    transaction.process_deadlines()
    if not player.held_move or player.held_move.move != move_json:
        raise UserError(gettext("That vote can no longer be taken back. A vote is final once the others can see it."))
    player.scheduled_move = None


def cancel_automatic_answer(transaction: SessionTransaction, player: Player, prompt_key: str) -> None:
    """Make the game wait for `player` to answer the prompt `prompt_key`. Raise `UserError` if it has closed."""
    transaction.process_deadlines()
    transaction.check_playing()
    model = transaction.model
    prompts = {prompt.key: prompt for prompt in model.presenter.list_prompts(model.build_render_context())}
    if not (prompt := prompts.get(prompt_key)):
        raise UserError(gettext("That moment has passed. See /hand for what is open now."))
    if player.seat not in model.game.awaited_seats or not prompt.automatic_answer:
        raise UserError(gettext("You have nothing to answer now, so you need no more time."))
    player.scheduled_move = None


def _compute_hold_time(transaction: SessionTransaction, player: Player, move: Any) -> float | None:
    """Return the play time until which `player` can take `move` back, or None if it applies at once."""
    if not player.preferences.can_take_back:
        return None
    model = transaction.model
    if (deadline := model.presenter.get_take_back_deadline(model.build_render_context(player), move)) is None:
        return None
    due_at = min(transaction.play_time + TAKE_BACK_SECONDS, deadline - DEADLINE_MARGIN_SECONDS)
    return round(due_at, 3) if due_at > transaction.play_time else None
