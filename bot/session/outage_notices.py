"""Notices that explain why the bot cannot use one of a game's channels, and how to fix it."""

from enum import StrEnum

from bot.models.session_state import SessionState
from bot.runtime.permissions import format_permissions
from i18n import LazyText, gettext, lazy_gettext
from storage.destination import HOUSE, Destination, DestinationKind


class OutageCause(StrEnum):
    """Enumerate the causes of an outage. A cause is stored as `VALUE` or `VALUE:DETAIL`."""

    PERMISSIONS = "permissions"
    """The detail, if known, is the missing permissions' names, separated by commas."""
    MANAGEMENT_PERMISSIONS = "management_permissions"
    TIMED_OUT = "timed_out"
    TWO_FACTOR = "two_factor"
    RATE_LIMIT = "rate_limit"
    SLOWMODE = "slowmode"
    MESSAGES_DISABLED = "messages_disabled"
    CONTENT_FILTER = "content_filter"
    CHANNEL_LIMIT = "channel_limit"
    OVERWRITE_LIMIT = "overwrite_limit"
    CHANNEL_DELETED = "channel_deleted"
    GUILD_UNAVAILABLE = "guild_unavailable"
    SERVICE_FAILURE = "service_failure"
    INTERNAL_ERROR = "internal_error"
    OTHER_HTTP_ERROR = "other_refusal"
    """The detail is Discord's error code."""


CAUSE_EXPLANATIONS: dict[str, LazyText] = {
    OutageCause.TIMED_OUT: lazy_gettext("A moderator has timed me out, and can remove the timeout."),
    OutageCause.TWO_FACTOR: lazy_gettext(
        "This server requires two-factor authentication (2FA) for moderators. Whoever owns this bot must"
        " turn it on for their Discord account, or the server's owner must lift the requirement."
    ),
    OutageCause.RATE_LIMIT: lazy_gettext("Discord has put a rate limit on me, and I am waiting for it to end."),
    OutageCause.SLOWMODE: lazy_gettext("Slowmode is holding back my messages. A moderator can turn it off there."),
    OutageCause.MESSAGES_DISABLED: lazy_gettext(
        "Discord has temporarily disabled sending messages. I will keep trying."
    ),
    OutageCause.CONTENT_FILTER: lazy_gettext(
        "This server's AutoMod, or Discord's own filter, blocks my messages. A moderator can exempt my role."
    ),
    OutageCause.CHANNEL_LIMIT: lazy_gettext(
        "This server is at Discord's limit of channels. Delete some, or use `/game clear` on an old game."
    ),
    OutageCause.OVERWRITE_LIMIT: lazy_gettext(
        "Discord's limit of permission overwrites has been reached. A moderator can remove some."
    ),
    OutageCause.CHANNEL_DELETED: lazy_gettext("That channel has been deleted."),
    OutageCause.GUILD_UNAVAILABLE: lazy_gettext("I have been removed from the server, or Discord reports its outage."),
    OutageCause.SERVICE_FAILURE: lazy_gettext("Discord is failing or not answering. I will keep trying."),
    OutageCause.INTERNAL_ERROR: lazy_gettext(
        "Something went wrong on my side. Whoever runs this bot can check its log."
    ),
}
ROOM_SETUP_CAUSES = frozenset(
    {
        OutageCause.MANAGEMENT_PERMISSIONS,
        OutageCause.TWO_FACTOR,
        OutageCause.CHANNEL_LIMIT,
        OutageCause.OVERWRITE_LIMIT,
    }
)


def explain_clock_stopped(session_state: SessionState) -> str | None:
    """Return the notice for a pause or for each outage in `session_state`, or None if there is neither."""
    if session_state.is_paused:
        return gettext("⏸️ **Paused.** Nobody can move until `/game resume`.")
    if not session_state.unreachable_destinations:
        return None
    return "\n".join(
        format_outage(destination, session_state.outage_causes.get(destination, ""), session_state.channel_id)
        for destination in session_state.unreachable_destinations
    )


def format_outage(destination: Destination, cause: str, house_channel_id: int) -> str:
    """Return the notice that the clock is stopped for `destination`. `cause` is "" if it is unknown."""
    channel = f"<#{house_channel_id}>" if destination == HOUSE else format_room(destination)
    if cause.partition(":")[0] in ROOM_SETUP_CAUSES:
        summary = gettext("⏸️ **The clock is stopped**, since I cannot set up {channel}.", channel=channel)
    else:
        summary = gettext("⏸️ **The clock is stopped**, since I cannot write in {channel}.", channel=channel)
    sentences = [
        summary,
        explain_cause(cause),
        gettext("The clock starts again when I can."),
        gettext("To move the game, use `/game resume` in another channel.") if destination == HOUSE else "",
    ]
    return " ".join(filter(None, sentences))


def format_room(destination: Destination) -> str:
    """Return the noun phrase for the text room or voice room at `destination`."""
    party_name = destination.side.capitalize()
    if destination.kind is DestinationKind.VOICE_ROOM:
        return gettext("the {party} voice room", party=party_name)
    return gettext("the {party} room", party=party_name)


def explain_cause(cause: str) -> str:
    """Return a description of `cause` and of who can fix it, or "" if `cause` is unknown."""
    kind, _, detail = cause.partition(":")
    if kind in (OutageCause.PERMISSIONS, OutageCause.MANAGEMENT_PERMISSIONS):
        if not detail:
            return gettext("I lack a permission there. Ask a server manager to check my permissions.")
        return gettext(
            "I lack {permissions} there. Ask a server manager to check my permissions.",
            permissions=format_permissions(detail.split(",")),
        )
    if kind == OutageCause.OTHER_HTTP_ERROR:
        return gettext(
            "Discord refuses my request with error {code}. Whoever runs this bot can check its log.", code=detail
        )
    return str(CAUSE_EXPLANATIONS.get(kind, ""))
