"""The lookup of a session's private conversations, and the notices that are posted in them."""

from collections.abc import Collection

from bot.models.conversation import Conversation
from bot.models.session_state import SessionState
from bot.plugin.message_registry import MessageContext, define_message
from bot.session.transaction import SessionTransaction
from games.core.pace import DAY, MINUTE
from i18n import gettext

LIVE_IDLE_SECONDS, POST_IDLE_SECONDS = 10 * MINUTE, 2 * DAY


def get_idle_seconds(session_state: SessionState) -> int:
    """Return the time without use after which a conversation can be evicted for another."""
    return POST_IDLE_SECONDS if session_state.is_by_post else LIVE_IDLE_SECONDS


def list_conversations(session_state: SessionState, seat: int | None = None) -> list[Conversation]:
    """Return the open conversations of `seat`, or of every seat if it is None, oldest first."""
    return [
        conversation
        for conversation in session_state.conversations
        if not conversation.is_closed and (seat is None or seat in conversation.seats)
    ]


def find_by_key(session_state: SessionState, key: str) -> Conversation | None:
    return next((conversation for conversation in list_conversations(session_state) if conversation.key == key), None)


def find_by_seats(session_state: SessionState, seats: Collection[int]) -> Conversation | None:
    sorted_seats = sorted(seats)
    return next((item for item in list_conversations(session_state) if item.seats == sorted_seats), None)


def list_user_ids(session_state: SessionState, seats: Collection[int]) -> list[int]:
    return [player.user_id for player in session_state.players if player.seat in seats]


def find_observing_host_index(session_state: SessionState) -> int | None:
    """Return the participant index of a host who reads every conversation.

    That is only a host whom the deal announced as an observer, since any other can still take a seat.
    """
    index = session_state.get_participant_index(session_state.host_id)
    is_observer = index is not None and session_state.participants[index].has_observed
    return index if is_observer and session_state.is_host_observing else None


def queue_invitation(transaction: SessionTransaction, conversation: Conversation) -> None:
    """Queue the message in `conversation` that mentions each member but its opener."""
    writer, invited_seats = transaction.outbox_writer, set(conversation.seats) - {conversation.opener_seat}
    writer.queue_mention(
        describe_invitation(seat=conversation.opener_seat),
        list_user_ids(transaction.session_state, invited_seats),
        conversation.destination,
    )


def announce_takeover(transaction: SessionTransaction, tenure_index: int, previous_tenure_index: int) -> None:
    """Tell each conversation of a seat that its tenure at `tenure_index` has replaced `previous_tenure_index`."""
    tenure = transaction.session_state.tenures[tenure_index]
    message = describe_member_change(
        tenure=tenure_index, previous_tenure=previous_tenure_index, is_human=tenure.participant_index is not None
    )
    for conversation in list_conversations(transaction.session_state, tenure.seat):
        transaction.outbox_writer.queue_mention(message, [], conversation.destination)


@define_message("conversation.invitation")
def describe_invitation(context: MessageContext, *, seat: int) -> str:
    return gettext("{name} wants to talk in private.", name=context.format_seat(seat))


@define_message("conversation.member_changed")
def describe_member_change(context: MessageContext, *, tenure: int, previous_tenure: int, is_human: bool) -> str:
    names = {"name": context.format_tenure(tenure), "previous_name": context.format_tenure(previous_tenure)}
    if is_human:
        return gettext(
            "🔁 {name} now has the seat of {previous_name} in this conversation, and can read its earlier messages.",
            **names,
        )
    return gettext(
        "🔁 {previous_name} has left this conversation. The computer plays that seat as {name}, and does not read"
        " messages. A person who takes the seat can read them all.",
        **names,
    )
