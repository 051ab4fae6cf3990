"""Predicates on the Discord channels that a session uses."""

from bot.session.game_session import GameSession


def delivers_to_channel(session: GameSession, channel_id: int | None) -> bool:
    """Return whether any destination of `session` is currently bound to `channel_id`."""
    return any(delivery_state.channel_id == channel_id for delivery_state in session.delivery_states.values())


def uses_channel(session: GameSession, channel_id: int | None) -> bool:
    """Return whether `channel_id` is the House of `session`, or the channel of another of its destinations."""
    return channel_id == session.state.channel_id or delivers_to_channel(session, channel_id)


def has_rooms(session: GameSession) -> bool:
    """Return whether `session` has requested a party room or a conversation that it has not since deleted."""
    return any(delivery_state.channel_requested_at for delivery_state in session.delivery_states.values())
