"""The choice between answering a prompt for a player and waiting for them.

A player with a standing order is never called. Unless the order makes a move of its own, they get the prompt's
automatic answer, which is advanced once no other player is awaited. Until then they can still answer in person.
"""

from typing import Any, NamedTuple

from bot.models.message import Message
from bot.models.session_state import Player, ReactionMode, ScheduledMove
from bot.plugin.presenter import Prompt, SecretNotification
from bot.session.session_model import SessionModel


class PromptDelivery(NamedTuple):
    """Describe how one player is told of a new prompt."""

    should_mention: bool
    """This is public, so it depends only on the player's settings and the public view."""
    private_call: SecretNotification | None = None


def schedule_automatic_answer(model: SessionModel, prompt: Prompt, player: Player) -> PromptDelivery:
    """Schedule the automatic answer of `player` to the new `prompt`, if any, and return how to tell them."""
    if not (answer := prompt.automatic_answer) or is_called(prompt, player) or player.seat is None:
        return PromptDelivery(should_mention=True)
    _schedule_move(model, prompt, player, answer.move, answer.due_at)
    if not _takes_private_calls(player):
        return PromptDelivery(should_mention=False)
    call = build_private_call(model, player)
    is_live = not model.session_state.is_by_post
    return PromptDelivery(
        # Without DMs, a private call may not arrive.
        should_mention=not player.accepts_dms and player.seat in answer.targeted_seats,
        private_call=SecretNotification(player.seat, call, prefers_reply=is_live) if call else None,
    )


def _takes_private_calls(player: Player) -> bool:
    return not player.standing_order and player.preferences.reaction_mode is ReactionMode.AUTOMATIC


def build_private_call(model: SessionModel, player: Player) -> Message | None:
    """Return the secret call for `player`, who has an automatic answer scheduled, if they have an alternative to it."""
    return (
        model.presenter.build_private_call(model.build_render_context(player)) if _takes_private_calls(player) else None
    )


def is_called(prompt: Prompt, player: Player) -> bool:
    """Return whether the game waits for `player` to answer `prompt` themselves."""
    mode, answer = player.preferences.reaction_mode, prompt.automatic_answer
    if answer is None:
        return True
    return not player.standing_order and (
        mode is ReactionMode.ALWAYS
        or player.seat in answer.called_seats
        or (mode is ReactionMode.TARGETED and player.seat in answer.targeted_seats)
    )


def schedule_standing_move(
    model: SessionModel, prompt: Prompt, player: Player, play_time: float
) -> SecretNotification | None:
    """Schedule for `play_time` any move that the standing order of `player` makes in place of the automatic answer.

    Return the notification of that move, or None if there is no such move.
    """
    if not (player.standing_order and prompt.automatic_answer) or player.seat is None:
        return None
    context = model.build_render_context(player)
    if (move := model.presenter.choose_standing_move(context)) is None:
        return None
    _schedule_move(model, prompt, player, move, play_time)
    message = model.presenter.build_private_call(context)
    assert message
    return SecretNotification(player.seat, message, prefers_reply=not player.accepts_dms)


def advance_standing_answers(model: SessionModel, prompt: Prompt, play_time: float) -> None:
    """Make the automatic answers to `prompt` due at `play_time`, if every awaited seat has a standing order."""
    if not prompt.automatic_answer:
        return
    players = list(map(model.session_state.find_player_by_seat, model.game.awaited_seats))
    moves = [player.scheduled_move for player in players if player and player.standing_order and player.scheduled_move]
    # A move that is already due goes first, since it can replace the prompt.
    if len(moves) == len(players) and all(move.due_at > play_time for move in moves):
        for move in moves:
            move.due_at = play_time


def apply_changed_order(
    model: SessionModel, prompt: Prompt, player: Player, play_time: float
) -> SecretNotification | None:
    """Update the answer of `player` to the open `prompt`, after their standing order is set or revoked.

    Return the result of `schedule_standing_move`. An automatic answer that is already scheduled keeps its time, since
    a prompt that closed now would suggest that the player had been called privately.
    """
    answer, scheduled_move = prompt.automatic_answer, player.scheduled_move
    if not answer or player.seat not in model.game.awaited_seats or (scheduled_move and scheduled_move.is_chosen):
        return None
    if is_called(prompt, player):
        player.scheduled_move = None
    elif player.standing_order and not scheduled_move:
        _schedule_move(model, prompt, player, answer.move, play_time)
    return schedule_standing_move(model, prompt, player, play_time)


def _schedule_move(model: SessionModel, prompt: Prompt, player: Player, move: Any, due_at: float) -> None:
    move_json = model.game.move_adapter.dump_json(move).decode()
    player.scheduled_move = ScheduledMove(move=move_json, due_at=due_at, prompt_key=prompt.key)
