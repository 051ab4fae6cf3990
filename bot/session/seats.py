"""Seat transfers during a game. No user is ever shown a second hand."""

from bot.models.session_state import Player, SessionState
from bot.models.tenure import DepartureReason, Tenure
from bot.plugin.presenter import ChannelPost
from bot.session import conversations, lobby, notices
from bot.session.transaction import SessionTransaction
from bot.ui import text
from bot.ui.routes import HostActionName
from games.core.game import HUMAN, Entrant, Substitute, UserError
from i18n import gettext, ngettext

MAX_JOINS = 10
"""The maximum tenures that one user can start without consent. Each enlarges the session state and the record."""


def find_vacant_seat(transaction: SessionTransaction, incoming_player: Player) -> int:
    """Return the computer seat that `incoming_player` can take, or raise `UserError`.

    A returning player gets their previous seat. Otherwise prefer a seat that no human has held, and then a side
    that has a human player.
    """
    model, session_state = transaction.model, transaction.session_state
    if _has_observed(session_state, incoming_player.user_id):
        raise UserError(
            gettext("You have been able to read every party's room, so you cannot take a seat in this game.")
        )
    if (seen_seat := session_state.find_seen_seat(incoming_player.user_id)) is not None:
        _check_can_return(session_state, incoming_player.user_id, seen_seat)
        return seen_seat
    view, get_side = model.get_public_view(), model.presenter.get_side
    human_sides = {get_side(view, player.seat) for player in session_state.players if player.seat is not None}
    vacant_seats = [
        seat
        for seat, entrant in enumerate(model.game.state.entrants)
        if entrant.player != HUMAN and incoming_player.side in (None, get_side(view, seat))
    ]
    if not vacant_seats:
        raise UserError(
            gettext("No computer holds a seat there. The host can give you someone's with /game substitute.")
        )
    seen_seats = {tenure.seat for tenure in session_state.tenures if tenure.participant_index is not None}
    return min(vacant_seats, key=lambda seat: (seat in seen_seats, get_side(view, seat) not in human_sides))


def check_substitution(transaction: SessionTransaction, seat: int, incoming_player: Player | None) -> None:
    """Raise `UserError` unless `seat` can be given to `incoming_player`, or to the computer if that is None."""
    session_state, entrants = transaction.session_state, transaction.model.game.state.entrants
    if not 0 <= seat < len(entrants):
        raise UserError(gettext("There is no such seat in this game."))
    if incoming_player is None:
        index = find_last_human_tenure_index(session_state, seat)
        if index is None or is_barred(session_state.tenures[index]):
            raise UserError(gettext("The computer already plays that seat. Name a person to take it."))
    elif session_state.find_player(incoming_player.user_id):
        raise UserError(gettext("{name} already has a seat in this game.", name=incoming_player.name))
    elif _has_observed(session_state, incoming_player.user_id):
        raise UserError(
            gettext(
                "{name} has been able to read every party's room, so cannot take a seat.", name=incoming_player.name
            )
        )
    elif session_state.find_seen_seat(incoming_player.user_id) not in (None, seat):
        raise UserError(
            gettext(
                "{name} has seen another hand in this game, so can return only to that seat.", name=incoming_player.name
            )
        )


def check_not_barred(session_state: SessionState, user_id: int, seat: int) -> None:
    """Raise `UserError` if `user_id` was removed from `seat`, and so needs consent to return."""
    if is_barred(session_state.find_last_tenure(user_id)):
        reason = gettext("You were removed from this game, so you need consent to return.")
        raise UserError(f"{reason} {_format_consent_advice(session_state, seat)}")


def is_barred(tenure: Tenure | None) -> bool:
    """Return whether the holder of `tenure` needs consent to take the seat again."""
    return bool(tenure and tenure.departure and tenure.departure.prevents_return)


def find_current_tenure_index(session_state: SessionState, seat: int) -> int:
    return max(index for index, tenure in enumerate(session_state.tenures) if tenure.seat == seat)


def find_last_human_tenure_index(session_state: SessionState, seat: int) -> int | None:
    """Return the index of the latest tenure of `seat` that a human player held."""
    indexes = (
        index
        for index, tenure in enumerate(session_state.tenures)
        if tenure.seat == seat and tenure.participant_index is not None
    )
    return max(indexes, default=None)


def bar_return(transaction: SessionTransaction, tenure_index: int) -> None:
    """Mark the ended tenure at `tenure_index` as a removal, so that leaving first does not avoid one."""
    transaction.session_state.tenures[tenure_index].departure = DepartureReason.REMOVED
    transaction.queue_message(notices.describe_return_barred(tenure=tenure_index))
    _revoke_barred_hosting(transaction)


def transfer_seat(
    transaction: SessionTransaction, seat: int, incoming_player: Player | None, departure: DepartureReason
) -> None:
    """Give `seat` to `incoming_player`, or to the computer if that is None.

    `departure` is recorded if a human player held the seat.
    """
    model, session_state = transaction.model, transaction.session_state
    previous_index = find_current_tenure_index(session_state, seat)
    previous_tenure = session_state.tenures[previous_index]
    previous_tenure.ended_at, previous_tenure.departure = transaction.play_time, DepartureReason.REPLACED
    if outgoing_player := session_state.find_player_by_seat(seat):
        previous_tenure.departure = departure
        transaction.apply_held_move(outgoing_player)
        lobby.remove_player(transaction, outgoing_player)
    used_names = lobby.list_used_names(session_state, incoming_player.user_id if incoming_player else None)
    if incoming_player:
        participant_index = _seat_player(transaction, seat, incoming_player, used_names)
        entrant = Entrant(name=incoming_player.name)
    else:
        participant_index, entrant = None, next(lobby.generate_computer_entrants(model, used_names))
    session_state.tenures.append(
        Tenure(seat=seat, entrant=entrant, participant_index=participant_index, started_at=transaction.play_time)
    )
    takeover_message = notices.describe_takeover(tenure=len(session_state.tenures) - 1, previous_tenure=previous_index)
    transaction.queue_message(
        ChannelPost(takeover_message, transaction.outbox_writer.channel_destinations[::-1], mention_seats=[seat])
    )
    conversations.announce_takeover(transaction, len(session_state.tenures) - 1, previous_index)
    transaction.apply_host_move(Substitute(seat, entrant))
    transaction.should_refresh_dms = True
    _revoke_barred_hosting(transaction)
    lobby.end_briefing_if_ready(transaction)
    if incoming_player:
        lobby.announce_administrator(transaction, incoming_player)
    elif not session_state.players and session_state.is_live:
        session_state.is_paused = True
        transaction.queue_message(notices.describe_everyone_left())


def remove_departed_member(transaction: SessionTransaction, user_id: int) -> None:
    """Remove `user_id`, who has left the game's guild, as a player and as the host."""
    session_state = transaction.session_state
    transaction.process_deadlines()
    player, index = session_state.find_player(user_id), session_state.get_participant_index(user_id)
    if index is None or not (player or session_state.host_id == user_id):
        return
    was_live = session_state.is_live
    if was_live:
        transaction.queue_message(notices.describe_guild_departure(participant=index))
    if player and not session_state.is_dealt:
        # In a finished game their result is unaffected, since it is attributed by tenure.
        lobby.remove_player(transaction, player)
    elif player and player.seat is not None:
        transfer_seat(transaction, player.seat, None, DepartureReason.LEFT_SERVER)
    if session_state.host_id == user_id:
        lobby.remove_host(transaction)
    if not was_live:
        transaction.should_refresh_dms = False


def record_seen_hand(transaction: SessionTransaction, user_id: int, name: str, seat: int) -> None:
    """Restrict `user_id` to `seat`, which they held in play that a restored backup does not contain."""
    transaction.session_state.participants[transaction.register_participant(user_id, name)].seen_seat = seat


def _seat_player(transaction: SessionTransaction, seat: int, incoming_player: Player, used_names: list[str]) -> int:
    """Add `incoming_player` to the players in `seat`, and return their participant index."""
    model, session_state = transaction.model, transaction.session_state
    last_index = find_last_human_tenure_index(session_state, seat)
    if last_index is None or session_state.tenures[last_index] is not session_state.find_last_tenure(
        incoming_player.user_id
    ):
        # Petitions to substitute this seat referred to its previous holder.
        session_state.petitions = {
            key: petition
            for key, petition in session_state.petitions.items()
            if key.split("/")[:2] != [HostActionName.SUBSTITUTE, str(seat)]
        }
    incoming_player.name, incoming_player.seat = text.make_unique_name(incoming_player.name, used_names), seat
    # Idempotency tokens contain this count, and must differ from those of the player's earlier tenures.
    incoming_player.move_count = session_state.outbox_sequence * 1000
    incoming_player.side = model.presenter.get_side(model.get_public_view(), seat)
    session_state.players.append(incoming_player)
    return transaction.register_participant(incoming_player.user_id, incoming_player.name)


def _revoke_barred_hosting(transaction: SessionTransaction) -> None:
    """Remove a barred host, who could otherwise undo their own removal."""
    session_state = transaction.session_state
    if session_state.is_live and is_barred(session_state.find_last_tenure(session_state.host_id)):
        lobby.remove_host(transaction)


def _has_observed(session_state: SessionState, user_id: int) -> bool:
    return any(
        session_state.participants[index].has_observed for index in session_state.list_participant_indexes(user_id)
    )


def _check_can_return(session_state: SessionState, user_id: int, seat: int) -> None:
    if session_state.find_player_by_seat(seat):
        raise UserError(gettext("Someone else now holds your old seat, and you may not see a second hand."))
    check_not_barred(session_state, user_id, seat)
    participant_indexes = session_state.list_participant_indexes(user_id)
    if sum(tenure.participant_index in participant_indexes for tenure in session_state.tenures) >= MAX_JOINS:
        reason = ngettext(
            "You have taken this seat {count} time, so you need consent to return.",
            "You have taken this seat {count} times, so you need consent to return.",
            MAX_JOINS,
        )
        raise UserError(f"{reason} {_format_consent_advice(session_state, seat)}")


def _format_consent_advice(session_state: SessionState, seat: int) -> str:
    holder_name = session_state.tenures[find_current_tenure_index(session_state, seat)].entrant.name
    return gettext(
        "Ask the host or the players to use /game substitute, with {name} as “member” and you as “with”.",
        name=holder_name,
    )
