"""The notices for players about delivery failures and room access."""

from collections.abc import Sequence

from bot.plugin.message_registry import MessageContext, define_message
from bot.session.outage_notices import explain_cause, format_outage, format_room
from i18n import gettext, lazy_gettext, ngettext
from i18n.formatting import format_list
from storage.destination import Destination, DestinationKind

MAX_LISTED_OUTSIDERS = 40
_OUTSIDERS_ADMITTED_ICON = "👁️"
_OUTSIDERS_REMOVED_TEXT = lazy_gettext("🔒 The guests whom a moderator let into {room} no longer have access.")
OUTSIDER_NOTICE_PREFIXES = (_OUTSIDERS_ADMITTED_ICON, _OUTSIDERS_REMOVED_TEXT.message.partition("{")[0])
"""How the English results of `format_outsider_notice` begin. `bot.recovery` matches posted messages on these."""


@define_message("delivery.clock_stopped")
def describe_clock_stopped(context: MessageContext, *, destination: Destination, cause: str, house_id: int) -> str:
    return format_outage(destination, cause, house_id)


@define_message("delivery.dm_closed")
def describe_dm_closed(context: MessageContext) -> str:
    return gettext("I cannot DM you. `/hand` shows your cards, and is all that you need.")


@define_message("delivery.dm_delayed")
def describe_dm_delayed(context: MessageContext) -> str:
    return gettext("Discord is holding up my DM to you. `/hand` shows your cards, and is all that you need.")


@define_message("room.made_private")
def describe_room_made_private(context: MessageContext, *, destination: Destination) -> str:
    return gettext(
        "🔒 I have made {room} private again. Its permissions let in people from outside"
        " the party, who may have seen or heard what was said there.",
        room=format_room(destination),
    )


@define_message("room.update_failed")
def describe_room_update_failed(context: MessageContext, *, destination: Destination, cause: str) -> str:
    return gettext(
        "⚠️ I cannot correct who has access to {room}, so it may not be private. {explanation}",
        room=format_room(destination),
        explanation=explain_cause(cause),
    )


@define_message("room.disconnection_failed")
def describe_disconnection_failed(context: MessageContext, *, destination: Destination, cause: str) -> str:
    return gettext(
        "⚠️ Someone from outside the party is still connected to {room}, and I cannot disconnect them. {explanation}",
        room=format_room(destination),
        explanation=explain_cause(cause),
    )


@define_message("room.creation_failed")
def describe_room_creation_failed(context: MessageContext, *, destination: Destination, cause: str) -> str:
    return gettext(
        "I cannot make {room}, so play goes on without it. {explanation}",
        room=format_room(destination),
        explanation=explain_cause(cause),
    )


@define_message("room.deletion_failed")
def describe_room_deletion_failed(context: MessageContext, *, destination: Destination, cause: str) -> str:
    return gettext(
        "I cannot delete {room} yet. {explanation} A moderator can also delete it by hand.",
        room=format_room(destination),
        explanation=explain_cause(cause),
    )


@define_message("conversation.made_private")
def describe_conversation_made_private(context: MessageContext) -> str:
    return gettext(
        "🔒 I have made this conversation private again. Its permissions let in other people, who may have read it."
    )


@define_message("conversation.exposed")
def describe_conversation_exposed(context: MessageContext, *, channel_id: int, cause: str) -> str:
    return format_exposure_warning(channel_id, cause)


def format_exposure_warning(channel_id: int, cause: str) -> str:
    """Return the warning that `cause` leaves a non-member with access to the conversation in `channel_id`."""
    return gettext(
        "⚠️ Someone else can read your conversation in {channel}, and I cannot remove them. {explanation}",
        channel=f"<#{channel_id}>",
        explanation=explain_cause(cause),
    )


def format_outsider_notice(destination: Destination, mentions: Sequence[str]) -> str:
    """Return the notice that `mentions` also have access to `destination`. It names users, so it is never stored."""
    room = format_room(destination)
    if not mentions:
        return _OUTSIDERS_REMOVED_TEXT.format(room=room)
    names = list(mentions[:MAX_LISTED_OUTSIDERS])
    if excess_count := len(mentions) - len(names):
        names.append(ngettext("{count} more", "{count} more", excess_count))
    if destination.kind is DestinationKind.VOICE_ROOM:
        access_text = ngettext(
            "{names} can also join {room}, since a moderator let them in.",
            "{names} can also join {room}, since a moderator let them in.",
            len(mentions),
            names=format_list(names),
            room=room,
        )
    else:
        access_text = ngettext(
            "{names} can also read {room}, since a moderator let them in.",
            "{names} can also read {room}, since a moderator let them in.",
            len(mentions),
            names=format_list(names),
            room=room,
        )
    block_text = gettext(
        "The other party's players are kept out, whatever roles they hold, unless they are administrators."
    )
    return f"{_OUTSIDERS_ADMITTED_ICON} {access_text} {block_text}"
