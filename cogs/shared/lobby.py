"""Handlers that open a lobby, and that join or leave a game."""

from collections.abc import Mapping
from functools import partial

import discord

from bot.client.bot import Backbench
from bot.interactions.context import ActionHandler, InteractionContext
from bot.interactions.membership import MembershipChecker
from bot.models.session_state import Player, SettingValue, Stage
from bot.models.tenure import DepartureReason
from bot.services.preferences import load_preferences
from bot.session import lobby, notices, seats
from bot.session.action_limit import check_action_limit, record_action
from bot.session.game_session import GameSession
from bot.session.transaction import SessionTransaction
from bot.ui import text
from bot.ui.message_spec import MessageSpec
from bot.ui.routes import SharedRoute
from bot.ui.wizard import Wizard
from cogs.shared import lobby_options, start_time_form
from cogs.shared.base import Interaction
from games.core.game import UserError
from i18n import gettext, gettext_noop, lazy_gettext
from storage import users
from storage.database import Database

START_DESCRIPTION = gettext_noop("When the game starts by itself, such as: friday 7pm, or: in 2 hours")


async def _build_player(interaction: discord.Interaction, database: Database, side: str | None = None) -> Player:
    """Return the user of `interaction` as a player on `side` who has no seat yet."""
    user = interaction.user
    return Player(
        user_id=user.id,
        name=user.display_name,
        side=side,
        is_admin=interaction.permissions.administrator,
        accepts_dms=await users.has_dms_enabled(database, user.id),
        preferences=await load_preferences(database, user.id),
    )


async def open_lobby(
    interaction: Interaction, kind: str, settings: Mapping[str, SettingValue | None], start_text: str | None = None
) -> None:
    """Open a lobby of `kind`, hosted by the user of `interaction`, with the `settings` that are not None.

    `start_text` is a typed start time, in the guild's default time zone.
    """

    async def handle_command(context: InteractionContext) -> MessageSpec:
        guild_id, channel_id = interaction.guild_id, interaction.channel_id
        if guild_id is None or channel_id is None:
            raise UserError(gettext("A game needs a channel in a server. Use /play there."))
        context.consume_rate_limit(5)
        host = await _build_player(interaction, interaction.client.database)
        server_settings = await context.session_manager.server_settings.load_settings(guild_id)

        def initialize_lobby(transaction: SessionTransaction) -> None:
            transaction.session_state.settings = {name: value for name, value in settings.items() if value is not None}
            transaction.session_state.quiet_hours = server_settings.quiet_hours
            context.session_manager.check_user_available(transaction.session_state, host.user_id)
            lobby.join_lobby(transaction, host)
            if server_settings.ping_role_id:
                transaction.session_state.lobby_schedule.ping_at = transaction.unix_time
            if start_text:
                time_zone = server_settings.default_time_zone
                lobby.set_start_time(
                    transaction, start_time_form.parse_start_time(start_text, time_zone, transaction.session_state)
                )

        await context.session_manager.open_lobby(
            kind, guild_id, channel_id, host.user_id, context.idempotency_key, initialize_lobby
        )
        return MessageSpec(
            gettext(
                "The lobby is open, and you are its host. Press **Start** when everyone has joined, "
                "or set a start time in **Options**. "
                "To host without playing, press **Leave**."
            )
        )

    await interaction.client.router.handle_interaction(interaction, handle_command)


async def open_rematch(
    context: InteractionContext, *, database: Database, membership_checker: MembershipChecker
) -> None:
    """Open a lobby, hosted by the user of `context`, with the same teams except for unavailable players."""
    previous_session: GameSession = context.session
    previous_state, session_manager = previous_session.state, context.session_manager
    accepts_dms_by_user_id = {
        player.user_id: await users.has_dms_enabled(database, player.user_id) for player in previous_state.players
    }
    preferences_by_user_id = {
        player.user_id: await load_preferences(database, player.user_id) for player in previous_state.players
    }
    permissions_by_user_id = await membership_checker.audit_players(context)
    server_settings = await session_manager.server_settings.load_settings(previous_state.guild_id)

    def initialize_lobby(transaction: SessionTransaction) -> None:
        transaction.session_state.settings = {
            **previous_state.settings,
            **previous_session.presenter.get_rematch_settings(previous_session.model.get_public_view()),
        }
        transaction.session_state.quiet_hours = previous_state.quiet_hours
        transaction.session_state.lobby_schedule.has_own_quiet_hours = previous_state.lobby_schedule.has_own_quiet_hours
        lobby.apply_server_quiet_hours(transaction, server_settings.quiet_hours)
        transaction.register_participant(
            context.user_id, text.make_unique_name(context.interaction.user.display_name, [])
        )
        for player in previous_session.state.players:
            if session_manager.is_user_available(transaction.session_state, player.user_id):
                returning_player = Player(**player.model_dump(include={"user_id", "name", "side", "is_admin"}))
                returning_player.accepts_dms = accepts_dms_by_user_id[player.user_id]
                returning_player.preferences = preferences_by_user_id[player.user_id]
                if player.user_id in permissions_by_user_id:
                    returning_player.is_admin = permissions_by_user_id[player.user_id].administrator
                try:
                    lobby.join_lobby(transaction, returning_player)
                except UserError:
                    # Substitutes can leave a party with more players than it was dealt seats.
                    lobby.join_lobby(transaction, returning_player.model_copy(update={"side": None}))
        lobby.renew_expiry(transaction)
        transaction.outbox_writer.queue_mention(
            notices.describe_rematch(), [player.user_id for player in transaction.session_state.players]
        )

    await session_manager.open_lobby(
        previous_state.kind,
        previous_state.guild_id,
        previous_state.channel_id,
        context.user_id,
        f"{context.idempotency_key}/rematch",
        initialize_lobby,
    )


def resolve_side(session: GameSession, query: str | None) -> str:
    """Return the key of the side that `query` names. If the game has no sides, return `query` unchanged."""
    sides = list(session.presenter.side_labels)
    if not (query and sides):
        return query or ""
    return sides[
        text.resolve_name(
            text.normalize_unquoted_name(query).removesuffix(" party").removesuffix("s"),
            sides,
            lazy_gettext("There is no party called {query}. Choose {options}."),
        )
    ]


def check_not_observer(context: InteractionContext, user: discord.abc.User) -> None:
    """Raise `UserError` if a moderator has given `user` access to every party's room, like an observing host.

    A user admitted to one room knows no more than a member who has crossed the floor, and only loses that access.
    """
    session = context.session
    runner = context.session_manager.find_active_runner(session.state.guild_id, session.id)
    if not (runner and session.presenter.side_labels and isinstance(user, discord.Member)):
        return
    sides = {worker.side for worker in runner.coordinator.list_room_workers() if worker.is_admitted_outsider(user)}
    if sides == set(session.presenter.side_labels):
        name = text.make_unique_name(user.display_name, [])
        raise UserError(
            gettext("A moderator has let {name} into every party's room, so they cannot take a seat.", name=name)
        )


async def _handle_join(
    context: InteractionContext, wizard: Wizard, side: str, *, database: Database, membership_checker: MembershipChecker
) -> MessageSpec:
    sides = context.session.presenter.side_labels
    if side and side not in sides:
        raise UserError(
            gettext(
                "{title} has no such party to join. Join without naming one.", title=context.session.presenter.title
            )
        )
    incoming_player = await _build_player(context.interaction, database, side or None)
    is_full = len(context.session.state.players) == len({tenure.seat for tenure in context.session.state.tenures})
    if is_full and context.session.state.is_dealt and not context.is_seated:
        await membership_checker.remove_departed_players(context)
    async with context.begin_transaction() as transaction:
        session_state = transaction.session_state
        transaction.process_deadlines()
        if not session_state.is_live:
            raise UserError(notices.explain_moves_unavailable(session_state))
        context.session_manager.check_user_available(session_state, context.user_id)
        if session_state.stage is Stage.LOBBY:
            lobby.join_lobby(transaction, incoming_player)
            context.is_result_on_board = True
            if starts_at := session_state.lobby_schedule.starts_at:
                start_time = f"<t:{round(starts_at)}:R>"
                return MessageSpec(gettext("You have joined. I will ping you when it starts, {time}.", time=start_time))
            return MessageSpec(gettext("You have joined. Your cards come when the host starts the game."))
        if session_state.find_player(context.user_id):
            raise UserError(gettext("You already have a seat in this game. /hand shows it."))
        seat = seats.find_vacant_seat(transaction, incoming_player)
        check_not_observer(context, context.interaction.user)
        check_action_limit(session_state, context.user_id)
        seats.transfer_seat(transaction, seat, incoming_player, DepartureReason.REPLACED)
        record_action(session_state, context.user_id)
    return (await context.render_hand()).prepend_text(gettext("You have taken over a computer's seat."))


async def _handle_leave(context: InteractionContext, wizard: Wizard, _: str) -> MessageSpec:
    if context.is_seated:
        wizard.ask_confirmation(
            gettext("The computer will play your seat. `/game join` takes it back."),
            gettext("Leave the game"),
            "danger",
        )
    async with context.begin_transaction() as transaction:
        player = context.require_player()
        transaction.process_deadlines()
        if transaction.session_state.stage is Stage.LOBBY:
            lobby.remove_player(transaction, player)
            context.is_result_on_board = True
        elif transaction.session_state.is_dealt and player.seat is not None:
            seats.transfer_seat(transaction, player.seat, None, DepartureReason.LEFT)
        else:
            raise UserError(notices.explain_moves_unavailable(transaction.session_state))
    if context.user_id == transaction.session_state.host_id:
        return MessageSpec(gettext("You have left the game. You are still its host."))
    return MessageSpec(gettext("You have left the game."))


async def _handle_ready(context: InteractionContext, wizard: Wizard, _: str) -> MessageSpec:
    async with context.begin_transaction() as transaction:
        lobby.mark_ready(transaction, context.require_player())
    context.is_result_on_board = True
    return await context.render_receipt(gettext("Noted: you are ready to begin."))


def build_action_handlers(bot: Backbench) -> dict[str, ActionHandler]:
    """Return this module's action handlers by name, bound to the services of `bot` that each needs."""
    handle_join = partial(_handle_join, database=bot.database, membership_checker=bot.membership_checker)
    return {
        SharedRoute.JOIN: handle_join,
        SharedRoute.LEAVE: _handle_leave,
        SharedRoute.READY: _handle_ready,
        **lobby_options.build_action_handlers(bot),
    }
