"""Joining, leaving, dealing and the briefing: a session before its clock starts."""

from collections.abc import Callable, Iterator, Sequence
from itertools import cycle

import discord

from bot.models.quiet_hours import QuietHours
from bot.models.session_state import Player, SessionState, Stage
from bot.models.tenure import Tenure
from bot.plugin.presenter import ChannelPost, SeatingPlan
from bot.runtime import permissions
from bot.session import notices
from bot.session.session_model import SessionModel
from bot.session.transaction import SessionTransaction
from bot.ui import text
from games.core.game import CardsDealt, Entrant, UserError
from games.core.pace import HOUR
from games.core.steps import Step
from i18n import gettext


def plan_seating(model: SessionModel, players: Sequence[Player] | None = None) -> SeatingPlan:
    """Return the seating of `players`, by default those in the lobby. Raise `UserError` if they do not fit."""
    session_state = model.session_state
    players = session_state.players if players is None else players
    return model.presenter.plan_seating(
        players,
        session_state.settings,
        generate_computer_entrants(model, list_used_names(session_state)),
        session_state.day_seconds,
    )


def list_used_names(session_state: SessionState, excluded_user_id: int | None = None) -> list[str]:
    """Return each name used in this game by anyone but `excluded_user_id`. No name is given to two holders."""
    return [
        *(
            name
            for participant in session_state.participants
            if participant.user_id is None or participant.user_id != excluded_user_id
            for name in participant.names
        ),
        *(tenure.entrant.name for tenure in session_state.tenures if tenure.participant_index is None),
    ]


def generate_computer_entrants(model: SessionModel, used_names: list[str]) -> Iterator[Entrant]:
    """Yield computer entrants of the session's `opponents` kind, with unique names that are not in `used_names`."""
    computer_players = model.presenter.rules.computer_players
    kind = str(model.session_state.settings.get("opponents", "computer"))
    normalized_names = set(map(text.normalize_name, used_names))
    # Unused names come first. The rest get a numeric suffix.
    for name in cycle(
        sorted(model.presenter.computer_names, key=lambda name: text.normalize_name(name) in normalized_names)
    ):
        used_names = [*used_names, name := text.make_unique_name(name, used_names)]
        yield Entrant(name=name, player=kind if kind in computer_players else "sincere")


def join_lobby(transaction: SessionTransaction, incoming_player: Player) -> None:
    """Add `incoming_player` to the lobby, or change their side. A `UserError` leaves the players unchanged."""
    session_state = transaction.session_state
    player = session_state.find_player(incoming_player.user_id)
    if player and incoming_player.side in (None, player.side):
        raise UserError(gettext("You have already joined. The game begins when the host starts it."))
    if player:
        incoming_player = player.model_copy(update={"side": incoming_player.side})
    else:
        incoming_player.name = text.make_unique_name(
            incoming_player.name, [other_player.name for other_player in session_state.players]
        )
    players = [
        incoming_player if other_player is player else other_player for other_player in session_state.players
    ] + ([] if player else [incoming_player])
    plan_seating(transaction.model, players)
    # A user who rejoins repeatedly must not keep an inactive lobby open.
    if incoming_player.user_id == session_state.host_id or not session_state.get_participant(incoming_player.user_id):
        renew_expiry(transaction)
    session_state.players, session_state.host_id = players, session_state.host_id or incoming_player.user_id
    transaction.register_participant(incoming_player.user_id, incoming_player.name)
    transaction.should_refresh_dms = True


def remove_player(transaction: SessionTransaction, player: Player) -> None:
    """Remove `player` from the players, and their signature from each open petition."""
    transaction.session_state.players.remove(player)
    for petition in transaction.session_state.petitions.values():
        petition.remove_signer(player.user_id)
    transaction.should_refresh_dms = True


def remove_host(transaction: SessionTransaction) -> None:
    """Remove the host. In a lobby, the player who joined first becomes the host. Any other game has none."""
    session_state = transaction.session_state
    session_state.host_id = (
        session_state.players[0].user_id if session_state.players and session_state.stage is Stage.LOBBY else 0
    )
    if (index := session_state.get_participant_index(session_state.host_id)) is not None:
        transaction.queue_message(
            ChannelPost(notices.describe_host_change(participant=index), mention_user_ids=[session_state.host_id])
        )
    elif session_state.is_dealt:
        transaction.queue_message(notices.describe_host_removal())


def renew_expiry(transaction: SessionTransaction) -> None:
    """Restart the lobby's inactivity timeout, which does not end before any start time."""
    session_state, starts_at = transaction.session_state, transaction.session_state.lobby_schedule.starts_at
    # Session time never runs faster than Unix time.
    seconds_until_start = max(starts_at - transaction.unix_time, 0) if starts_at else 0
    timeout_seconds = 3 * session_state.day_seconds if session_state.is_by_post else HOUR
    session_state.expires_at = transaction.session_time + seconds_until_start + timeout_seconds


def set_start_time(transaction: SessionTransaction, starts_at: float | None) -> None:
    """Schedule the deal for the Unix time `starts_at`, or cancel it if that is None."""
    transaction.session_state.lobby_schedule.starts_at = starts_at
    renew_expiry(transaction)


def set_quiet_hours(transaction: SessionTransaction, quiet_hours: QuietHours | None) -> None:
    """Set the lobby's `quiet_hours`, and recompute the times that depend on them."""
    session_state = transaction.session_state
    session_state.quiet_hours = quiet_hours
    if session_state.is_by_post:
        renew_expiry(transaction)
    if session_state.lobby_schedule.ping_at is not None:
        session_state.lobby_schedule.ping_at = transaction.unix_time


def apply_server_quiet_hours(transaction: SessionTransaction, quiet_hours: QuietHours | None) -> None:
    """Update the lobby for its guild's new `quiet_hours`. A lobby that has set its own keeps those."""
    session_state = transaction.session_state
    has_own_hours = session_state.lobby_schedule.has_own_quiet_hours
    set_quiet_hours(transaction, session_state.quiet_hours if has_own_hours else quiet_hours)


def check_can_deal(transaction: SessionTransaction, client: discord.Client) -> None:
    """Raise `UserError` unless the session is a lobby with a player, and `client` has the required permissions."""
    model, session_state = transaction.model, transaction.session_state
    if session_state.stage is not Stage.LOBBY:
        raise UserError(
            gettext("The game has already started.")
            if session_state.is_live
            else notices.explain_moves_unavailable(session_state)
        )
    if not session_state.players:
        raise UserError(gettext("Nobody has joined yet. Press Join first."))
    permissions.check_permissions(
        client, session_state.guild_id, session_state.channel_id, room_count=len(model.presenter.side_labels)
    )


def deal_game(transaction: SessionTransaction, seed_factory: Callable[[], str]) -> None:
    """Seat the players, deal with a seed from `seed_factory`, and start the briefing."""
    model, session_state = transaction.model, transaction.session_state
    seating = plan_seating(model)
    model.game = model.presenter.rules.deal_game(seating.setup, seed_factory())
    for seat, (player, side) in enumerate(zip(seating.seats, seating.sides, strict=True)):
        participant_index = session_state.get_participant_index(player.user_id) if player else None
        entrant = seating.setup.entrants[seat]
        session_state.tenures.append(
            Tenure(seat=seat, entrant=entrant, participant_index=participant_index, started_at=0)
        )
        if player:
            player.seat, player.side = seat, side
    session_state.petitions = {}
    session_state.lobby_schedule.starts_at = session_state.lobby_schedule.ping_at = None
    transaction.record_step(Step(0.0, None, None, [CardsDealt()]))
    host_index = session_state.get_participant_index(session_state.host_id)
    if model.presenter.side_labels and session_state.is_host_observing and host_index is not None:
        session_state.participants[host_index].has_observed = True
        transaction.broadcast_message(notices.describe_observing_host(participant=host_index))
    for player in session_state.players:
        announce_administrator(transaction, player)


def announce_administrator(transaction: SessionTransaction, player: Player) -> None:
    """Announce that `player` can read every room, if they are a guild administrator and the game has rooms."""
    if player.is_admin and player.seat is not None and transaction.model.presenter.side_labels:
        transaction.queue_message(notices.describe_administrator(seat=player.seat))


def mark_ready(transaction: SessionTransaction, player: Player) -> None:
    """Mark `player` as ready, which may end the briefing. Raise `UserError` if they cannot be marked."""
    session_state = transaction.session_state
    if session_state.stage is Stage.PLAYING:
        raise UserError(gettext("The clock has already started. Your cards are always in /hand."))
    if session_state.stage is not Stage.BRIEFING:
        raise UserError(notices.explain_moves_unavailable(session_state))
    if player.is_ready:
        raise UserError(gettext("You are already marked as ready. The clock starts when most people are."))
    player.is_ready = True
    end_briefing_if_ready(transaction)


def end_briefing_if_ready(transaction: SessionTransaction) -> None:
    """End the briefing if a majority of the players are ready."""
    players = transaction.session_state.players
    ready_count = sum(player.is_ready for player in players)
    if transaction.session_state.stage is Stage.BRIEFING and 2 * ready_count > len(players):
        transaction.end_briefing()
