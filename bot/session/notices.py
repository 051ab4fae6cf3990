"""The messages that every game shares. Keys and parameter names are a stored format."""

from collections.abc import Sequence
from dataclasses import replace

from bot.models.message import Message
from bot.models.session_state import SessionState, Stage
from bot.plugin.message_registry import MessageContext, define_message, render_message
from bot.ui.buttons import build_hand_button
from bot.ui.message_spec import ButtonSpec, MessageSpec, Route
from bot.ui.routes import HostActionName, SharedRoute
from bot.ui.text import escape_markdown
from i18n import gettext, ngettext
from i18n.formatting import format_duration

ROOM_RETENTION_DAYS = 7


def explain_moves_unavailable(session_state: SessionState) -> str:
    """Return the error text for a move made while `session_state` is paused or not in the playing stage."""
    if session_state.is_paused:
        return gettext("The game is paused, so nobody can move. /game resume starts it again.")
    match session_state.stage:
        case Stage.LOBBY:
            return gettext("The game has not started. The host starts it with the Start button, or /game start.")
        case Stage.BRIEFING:
            return gettext("The clock has not started. Read your cards with /hand, then press I'm ready.")
        case Stage.ABANDONED:
            return gettext("That game is over. Open another with /play.")
    return gettext("That game is over. Open another with /play, or /game rematch.")


@define_message("with_hand_button")
def add_hand_button(context: MessageContext, *, message: Message) -> MessageSpec:
    """Render `message` with the hand button as its only component."""
    return replace(render_message(message, context), rows=[[build_hand_button()]])


@define_message("reminder")
def describe_reminder(context: MessageContext, *, prompt: Message) -> str:
    return gettext("A reminder. {prompt}", prompt=render_message(prompt, context).text)


@define_message("lobby.closed")
def describe_lobby_closed(context: MessageContext) -> str:
    return gettext("The lobby is closed.")


@define_message("lobby.expired")
def describe_lobby_expired(context: MessageContext) -> str:
    return gettext("The lobby has closed, since nobody started the game. `/play` opens another.")


@define_message("lobby.rematch")
def describe_rematch(context: MessageContext) -> str:
    return gettext("A rematch, with the same teams. Press Leave to sit it out.")


@define_message("lobby.role_ping")
def describe_new_lobby(context: MessageContext, *, role_id: int, title: str) -> MessageSpec:
    text = gettext("{role} A new game is looking for players: {title}.", role=f"<@&{role_id}>", title=title)
    return MessageSpec(text, rows=[[ButtonSpec(gettext("Join"), Route(SharedRoute.JOIN), "primary")]])


@define_message("lobby.scheduled_start")
def describe_scheduled_start(context: MessageContext) -> str:
    return gettext("It is time to start, and I have dealt the cards.")


@define_message("lobby.start_without_players")
def describe_start_without_players(context: MessageContext) -> str:
    return gettext("It is time to start, but nobody has joined. The lobby stays open, with no start time.")


@define_message("lobby.start_missed")
def describe_missed_start(context: MessageContext, *, starts_at: int) -> str:
    return gettext(
        "I was away at the start time, {time}, so the game has not started. "
        "Press **Start** when everyone is here, or set a new time in **Options**.",
        time=f"<t:{starts_at}:f>",
    )


@define_message("lobby.start_failed")
def describe_failed_start(context: MessageContext, *, reason: str) -> str:
    """Report the plain-text `reason`, which names no user."""
    return gettext(
        "It is time to start, but I cannot. {reason} The lobby stays open: press **Start** when that is done.",
        reason=escape_markdown(reason),
    )


@define_message("game.commitment")
def describe_commitment(context: MessageContext, *, digest: str) -> str:
    return gettext("-# The shuffle's fingerprint, to check after the game: `{digest}`", digest=digest)


@define_message("game.clock_started")
def describe_clock_started(context: MessageContext) -> str:
    return gettext("Order, order. The clock is running.")


@define_message("game.paused")
def describe_pause(context: MessageContext) -> str:
    return gettext("The game is paused. The clock is stopped, and nobody can move until `/game resume`.")


@define_message("game.resumed")
def describe_resumption(context: MessageContext) -> str:
    return gettext(
        "The game resumes.\n-# Deadlines in earlier messages have moved. The board and `/hand` show the new ones."
    )


@define_message("game.extended")
def describe_extension(context: MessageContext, *, seconds: int) -> str:
    return gettext("The time is extended by {duration}.", duration=format_duration(seconds))


@define_message("game.deadline_advanced")
def describe_deadline_advanced(context: MessageContext) -> str:
    return gettext("Bargaining is ended early.")


@define_message("game.abandoned")
def describe_abandonment(context: MessageContext) -> str:
    return gettext("The game is abandoned, with no scores.")


@define_message("game.expired")
def describe_game_expired(context: MessageContext, *, days: int) -> str:
    return ngettext(
        "The game has been stopped for {count} day, and is abandoned unscored.",
        "The game has been stopped for {count} days, and is abandoned unscored.",
        days,
    )


@define_message("game.finished")
def describe_game_finished(
    context: MessageContext, *, seed: str, has_rooms: bool, winner_seats: Sequence[int] = ()
) -> MessageSpec:
    buttons = [
        ButtonSpec(gettext("My score"), Route(SharedRoute.HAND)),
        ButtonSpec(
            gettext("Rematch"), Route(SharedRoute.HOST_ACTION.with_arguments(HostActionName.REMATCH)), "primary"
        ),
        ButtonSpec(gettext("Export"), Route(SharedRoute.EXPORT)),
    ]
    if has_rooms:
        buttons.append(
            ButtonSpec(gettext("Clear the rooms"), Route(SharedRoute.HOST_ACTION.with_arguments(HostActionName.CLEAR)))
        )
    text = gettext("The House stands adjourned: the game is over.\n-# The seed was `{seed}`.", seed=seed)
    spec = MessageSpec(text, rows=[buttons])
    if not winner_seats:
        return spec
    names = context.format_seats(winner_seats)
    return spec.prepend_text(
        ngettext(
            "🏆 {names} has the highest score.", "🏆 {names} share the highest score.", len(winner_seats), names=names
        )
    )


@define_message("room.game_over")
def describe_room_retention(context: MessageContext, *, days: int) -> str:
    return ngettext(
        "The game is over. This room stays private, and I will delete it when the host clears it or in {count} day.",
        "The game is over. This room stays private, and I will delete it when the host clears it or in {count} days.",
        days,
    )


@define_message("host.observes")
def describe_observing_host(context: MessageContext, *, participant: int) -> str:
    return gettext(
        "{name} hosts without playing, and can read every room.", name=context.format_participant(participant)
    )


@define_message("host.changed")
def describe_host_change(context: MessageContext, *, participant: int) -> str:
    return gettext("{name} is now the host.", name=context.format_participant(participant))


@define_message("host.removed")
def describe_host_removal(context: MessageContext) -> str:
    return gettext("The game now has no host. A majority of the players, or a server manager, can do what a host can.")


@define_message("seat.administrator")
def describe_administrator(context: MessageContext, *, seat: int) -> str:
    return gettext(
        "{name} is an administrator of this server, so Discord lets them read both parties' rooms."
        " They cannot see anyone's cards.",
        name=context.format_seat(seat),
    )


@define_message("seat.taken_over")
def describe_takeover(context: MessageContext, *, tenure: int, previous_tenure: int) -> str:
    return gettext(
        "{name} takes over the seat of {previous_name}, with all that it holds.",
        name=context.format_tenure(tenure),
        previous_name=context.format_tenure(previous_tenure),
    )


@define_message("seat.return_barred")
def describe_return_barred(context: MessageContext, *, tenure: int) -> str:
    return gettext("{name} can return only if the host or a majority agrees.", name=context.format_tenure(tenure))


@define_message("seat.left_server")
def describe_guild_departure(context: MessageContext, *, participant: int) -> str:
    return gettext("{name} is no longer in this server.", name=context.format_participant(participant))


@define_message("seat.all_vacated")
def describe_everyone_left(context: MessageContext) -> str:
    return gettext("Everyone has left, so the game is paused. `/game join` takes a seat again.")


@define_message("seat.result_credited")
def describe_result_credit(context: MessageContext, *, seat: int, tenure: int) -> str:
    return gettext(
        "-# The score of {seat_name} counts for {holder_name}, who played most of the game in that seat.",
        seat_name=context.format_seat(seat),
        holder_name=context.format_tenure(tenure),
    )
