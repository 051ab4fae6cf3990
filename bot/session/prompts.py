"""The announcement of new prompts, and the times of their reminders."""

from bot.plugin.presenter import Prompt
from bot.session.automatic_answers import advance_standing_answers, schedule_automatic_answer, schedule_standing_move
from bot.session.outbox_writer import OutboxWriter
from bot.session.session_model import SessionModel
from games.core.pace import HOUR

REMINDER_LEAD_SECONDS = 3 * HOUR


def update_prompts(model: SessionModel, writer: OutboxWriter, play_time: float, *, is_extended: bool) -> list[Prompt]:
    """Announce each new prompt through `writer`, and return those whose one reminder is due at `play_time`.

    If `is_extended`, the host has moved a deadline, so each reminder is scheduled again.
    """
    session_state, due_prompts = model.session_state, []
    previous_reminder_times, session_state.prompt_reminder_times = session_state.prompt_reminder_times, {}
    prompts = {prompt.key: prompt for prompt in model.presenter.list_prompts(writer.render_context)}
    for player in session_state.players:
        if player.scheduled_move and player.scheduled_move.prompt_key not in (None, *prompts):
            player.scheduled_move = None
    for key, prompt in prompts.items():
        if key not in previous_reminder_times:
            _announce_prompt(model, writer, prompt, play_time)
        if key not in previous_reminder_times or is_extended:
            lead_seconds = min(REMINDER_LEAD_SECONDS, (prompt.closes_at - play_time) / 2)
            reminder_time = prompt.closes_at - lead_seconds if session_state.is_by_post else None
        elif (reminder_time := previous_reminder_times[key]) is not None and reminder_time <= play_time + 1:
            due_prompts.append(prompt)
            reminder_time = None
        session_state.prompt_reminder_times[key] = reminder_time
        # Setting a standing order journals nothing here, so the time at which a prompt closes does not reveal it.
        if writer.journal_entries:
            advance_standing_answers(model, prompt, play_time)
    return due_prompts


def _announce_prompt(model: SessionModel, writer: OutboxWriter, prompt: Prompt, play_time: float) -> None:
    players = list(filter(None, map(model.session_state.find_player_by_seat, prompt.seats)))
    for player in players:
        if player.standing_order and model.presenter.has_standing_order_expired(model.build_render_context(player)):
            player.standing_order = None
    deliveries = [schedule_automatic_answer(model, prompt, player) for player in players]
    for player in players:
        if notification := schedule_standing_move(model, prompt, player, play_time):
            # That move replaces the prompt at once, so nobody is called. A second one would never be played, and
            # scheduling it would reveal it in `automatic_answer_times`.
            writer.queue_secret(notification)
            return
    user_ids = []
    for player, (should_mention, private_call) in zip(players, deliveries, strict=True):
        user_ids += [player.user_id] * should_mention
        if private_call:
            writer.queue_secret(private_call)
    if user_ids:
        writer.queue_mention(prompt.message, user_ids, prompt.destination)
