"""What awaits one player, for their digest and their catch-up."""

from collections.abc import Sequence

from bot.models.session_state import Player, Stage
from bot.plugin.message_registry import MessageContext, render_message
from bot.plugin.presenter import PendingItem
from bot.session.automatic_answers import build_private_call, is_called
from bot.session.session_model import SessionModel
from i18n import gettext, ngettext

MAX_LISTED_ITEMS = 6


def list_pending_items(model: SessionModel, player: Player, *, is_private: bool) -> list[PendingItem]:
    """Return what awaits `player`, earliest first. Unless `is_private`, no secret affects the result."""
    session_state, presenter = model.session_state, model.presenter
    if player.seat is None or session_state.stage is not Stage.PLAYING or session_state.is_paused:
        return []
    has_answered = is_private and presenter.are_answers_secret and player.seat not in model.game.awaited_seats
    prompts = presenter.list_prompts(model.build_render_context())
    open_prompts = [prompt for prompt in prompts if player.seat in prompt.seats and not has_answered]
    items = [
        PendingItem(prompt.key, prompt.reminder or prompt.message, prompt.closes_at)
        for prompt in open_prompts
        if is_called(prompt, player)
    ]
    if is_private:
        items += presenter.list_private_items(model.build_render_context(player))
        if (move := player.scheduled_move) and not move.is_chosen and build_private_call(model, player):
            items += [
                PendingItem(prompt.key, prompt.reminder or prompt.message, move.due_at)
                for prompt in open_prompts
                if prompt.key == move.prompt_key
            ]
    return sorted(items, key=lambda item: item.closes_at)


def format_pending_items(context: MessageContext, items: Sequence[PendingItem]) -> list[str]:
    """Return a line for each of the first `MAX_LISTED_ITEMS` of `items`, and one that counts the rest."""
    lines = [
        gettext(
            "- {item} Deadline: {time}.",
            item=render_message(item.message, context).text,
            time=context.get_render_context().format_relative_time(item.closes_at),
        )
        for item in items[:MAX_LISTED_ITEMS]
    ]
    if excess_count := len(items) - len(lines):
        lines.append(ngettext("- And {count} more.", "- And {count} more.", excess_count))
    return lines
