"""The first message of a conversation. It is a board, so that it is edited when its members change."""

from bot.models.conversation import Conversation
from bot.plugin.message_registry import MessageContext, render_message
from bot.screens import Board, build_board
from bot.session import conversations, notices
from bot.session.game_session import GameSession
from bot.ui.buttons import build_hand_button
from bot.ui.message_spec import ButtonSpec, ContainerSpec, MessageSpec, Route, join_lines
from bot.ui.routes import SharedRoute
from i18n import gettext, pgettext
from i18n.formatting import format_duration

OFFER_ARGUMENT, CLOSE_ARGUMENT = "offer", "close"
"""Each follows `SharedRoute.TALK` in a posted route, and precedes the conversation's key."""


def list_conversation_buttons(session: GameSession, conversation: Conversation) -> list[ButtonSpec]:
    """Return the controls of `conversation`, which are the same for each member."""
    offer_route, close_route = (
        Route(SharedRoute.TALK.with_arguments(argument, conversation.key))
        for argument in (OFFER_ARGUMENT, CLOSE_ARGUMENT)
    )
    can_offer = session.presenter.offer_flow_name and session.state.is_live
    return [
        *([ButtonSpec(gettext("Make an offer"), offer_route, "success")] if can_offer else ()),
        build_hand_button(),
        ButtonSpec(pgettext("conversation", "Close"), close_route),
    ]


def render_header(session: GameSession, conversation: Conversation) -> Board:
    """Render the members of `conversation`, its other readers and its lifetime. The caller holds the lock."""
    session_state = session.state
    context = MessageContext(session_state, session.model.build_render_context, len(session_state.tenures))
    lines = [
        gettext("Between {names}.", names=context.format_seats(conversation.seats)),
        gettext("This server's owner and administrators can also read it."),
    ]
    administrator_seats = [
        player.seat
        for player in session_state.players
        if player.is_admin and player.seat is not None and player.seat not in conversation.seats
    ]
    if administrator_seats:
        lines.append(gettext("In this game, that includes {names}.", names=context.format_seats(administrator_seats)))
    if (host_index := conversations.find_observing_host_index(session_state)) is not None:
        host_name = context.format_participant(host_index)
        lines.append(gettext("{name} hosts without a seat, and can read it too.", name=host_name))
    if session_state.is_live:
        lines += [
            gettext("-# Whoever takes over one of your seats can read all of it."),
            gettext(
                "-# After {duration} without a message, I may delete it to make way for another.",
                duration=format_duration(conversations.get_idle_seconds(session_state)),
            ),
        ]
    else:
        lines.append(render_message(notices.describe_room_retention(days=notices.ROOM_RETENTION_DAYS), context).text)
    container = ContainerSpec(gettext("🔒 Private conversation"), [join_lines(lines)])
    buttons = list_conversation_buttons(session, conversation)
    return build_board("conversation", MessageSpec(containers=[container], rows=[buttons]))
