"""The prompt that asks which of several games a command addresses."""

from collections.abc import Sequence

import discord

from bot.models.session_state import Stage
from bot.session.game_session import GameSession
from bot.ui import text
from bot.ui.bidi import isolate_name
from bot.ui.message_spec import ButtonSpec, MessageSpec, Route, build_button_rows, join_lines
from i18n import gettext

MAX_BUTTONS, MAX_ROWS = 25, 5
MAX_NAME_WIDTH = 22
"""A mark, a title, a channel name, a guild name and a number must fit the 80 characters of a button label."""
WAITING_MARK = "🔔"


async def build_game_picker(
    interaction: discord.Interaction, sessions: Sequence[GameSession], action: str
) -> MessageSpec:
    """Return a message with a button that runs `action` in each of `sessions`, first those that await the user."""
    awaiting_sessions = [session for session in sessions if await _is_user_awaited(session, interaction.user.id)]
    labelled_sessions = sorted(
        zip(format_game_labels(interaction, sessions), sessions, strict=True),
        key=lambda item: item[1] not in awaiting_sessions,
    )
    buttons, lines = [], []
    for label, session in labelled_sessions[:MAX_BUTTONS]:
        route, link = Route(action, game_id=session.id), f"{text.escape_markdown(label)}: <#{session.state.channel_id}>"
        if session in awaiting_sessions:
            buttons.append(ButtonSpec(f"{WAITING_MARK} {label}", route, "primary"))
            lines.append(gettext("- {game} {mark} **is waiting for you**", game=link, mark=WAITING_MARK))
        else:
            buttons.append(ButtonSpec(label, route))
            lines.append(f"- {link}")
    return MessageSpec(
        join_lines(
            gettext("You are in more than one game. Which do you mean?"),
            lines,
            gettext("-# In a game's own channel or room, I do not ask."),
        ),
        rows=build_button_rows(buttons, -(-len(buttons) // MAX_ROWS)),
    )


def format_game_labels(
    interaction: discord.Interaction, sessions: Sequence[GameSession], *, includes_title: bool = True
) -> list[str]:
    """Return a distinct plain-text label for each of `sessions`."""
    # Mobile clients truncate labels, so the channel is omitted if the guild identifies the game.
    includes_channel = len({session.state.guild_id for session in sessions}) < len(sessions)
    labels = [
        ", ".join(
            [session.presenter.title] * includes_title
            + _list_location_names(interaction, session, includes_channel=includes_channel)
        )
        for session in sessions
    ]
    # Channel and guild names are not unique, so the picker's text also links to each channel.
    if len(set(labels)) < len(labels):
        return [f"{label} ({number})" for number, label in enumerate(labels, 1)]
    return labels


async def _is_user_awaited(session: GameSession, user_id: int) -> bool:
    """Return whether `user_id` has cards to read, or a prompt or a private item to answer. This is secret."""
    async with session.lock:
        session_state, model = session.state, session.model
        player = session_state.find_player(user_id)
        if not (player and session_state.is_dealt) or session_state.is_paused or model.is_quarantined:
            return False
        if session_state.stage is Stage.BRIEFING:
            return not player.is_ready
        context = model.build_render_context(player)
        prompts = session.presenter.list_prompts(model.build_render_context())
        has_answered = context.held_move is not None or player.seat not in model.game.awaited_seats
        is_prompted = not has_answered and any(player.seat in prompt.seats for prompt in prompts)
        return is_prompted or any(session.presenter.list_private_items(context))


def _list_location_names(
    interaction: discord.Interaction, session: GameSession, *, includes_channel: bool
) -> list[str]:
    guild = interaction.client.get_guild(session.state.guild_id)
    if guild is None:
        return [gettext("a server that I have left")]
    names = []
    if includes_channel:
        channel = guild.get_channel(session.state.channel_id)
        names.append(f"#{_format_name(channel.name)}" if channel else gettext("a lost channel"))
    if interaction.guild_id is None:
        names.append(_format_name(guild.name))
    return names


def _format_name(name: str) -> str:
    return text.truncate_text(isolate_name(text.sanitize_text(name)), MAX_NAME_WIDTH)
