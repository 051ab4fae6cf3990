"""Host actions, which the host, a guild manager or a majority of the players can apply to a game.

Each action is a generator that yields once, a `Message` that describes it. The code before the `yield` validates:
it may raise `UserError`, and does not modify the game. The code after it applies the action.
"""

import re
from collections.abc import Callable, Container, Iterator
from functools import partial

import discord

from bot.interactions.context import InteractionContext
from bot.interactions.membership import MembershipChecker
from bot.models.message import Message
from bot.models.session_state import Petition, Player, Stage
from bot.models.tenure import DepartureReason
from bot.plugin.lengths import convert_to_play_seconds
from bot.plugin.message_registry import MessageContext, render_message
from bot.plugin.presenter import ChannelPost
from bot.runtime import permissions
from bot.services import session_channels
from bot.session import lobby, notices, petitions, seats
from bot.session.action_limit import check_action_limit, record_action
from bot.session.transaction import SessionTransaction
from bot.ui import text
from bot.ui.message_spec import MessageSpec
from bot.ui.routes import HostActionName
from games.core.game import Close, Extend, HostMove, UserError
from games.core.pace import DAY, MINUTE
from i18n import gettext, lazy_gettext
from storage.destination import HOUSE

HostAction = Callable[[InteractionContext, SessionTransaction, list[int], Petition], Iterator[Message]]

REQUEST_CLOSED_TEXT = lazy_gettext("That request is no longer open.")
MAX_ARGUMENT_COUNTS: dict[str, int] = {HostActionName.RESUME: 1, HostActionName.EXTEND: 1, HostActionName.SUBSTITUTE: 2}
LIMIT_EXEMPT_ACTIONS = (
    HostActionName.RESUME,
    HostActionName.CLOSE,
    HostActionName.END,
    HostActionName.REMATCH,
    HostActionName.CLEAR,
)
"""Allowed after a user reaches the action limit. None of them can be repeated indefinitely by itself."""


class HostActionRunner:
    """Apply a host action for an authorized user, or collect the players' signatures on a petition for it."""

    def __init__(
        self, client: discord.Client, membership_checker: MembershipChecker, seed_factory: Callable[[], str]
    ) -> None:
        self._membership_checker = membership_checker
        self._host_actions: dict[str, HostAction] = {
            HostActionName.START: partial(_start_game, client=client, seed_factory=seed_factory),
            HostActionName.PAUSE: _pause_game,
            HostActionName.RESUME: partial(_resume_game, client=client),
            HostActionName.EXTEND: _extend_deadline,
            HostActionName.CLOSE: _advance_deadline,
            HostActionName.SUBSTITUTE: _substitute_player,
            HostActionName.END: _abandon_game,
            HostActionName.REMATCH: _authorize_rematch,
            HostActionName.CLEAR: _clear_rooms,
        }

    async def request_action(
        self, context: InteractionContext, key: str, incoming_player: Player | None = None, *, is_agreeing: bool = False
    ) -> tuple[bool, MessageSpec]:
        """Apply the action that `key` names, or sign its petition. Return whether it was applied, and the response.

        `incoming_player` takes the seat in a substitution. With `is_agreeing`, the petition must already be open.
        """
        name, arguments = _parse_key(key, self._host_actions)
        await self._prepare_request(context, key, name, arguments)
        async with context.begin_transaction() as transaction:
            session_state = transaction.session_state
            transaction.process_deadlines()
            if incoming_player:
                used_names = lobby.list_used_names(session_state, incoming_player.user_id)
                unique_name = text.make_unique_name(incoming_player.name, used_names)
                key += f"/{transaction.register_participant(incoming_player.user_id, unique_name)}"
            open_petition = _find_open_petition(transaction, key)
            if is_agreeing and not open_petition:
                raise UserError(str(REQUEST_CLOSED_TEXT))
            petition = open_petition or petitions.create_petition(
                session_state, key, incoming_player, transaction.session_time
            )
            action_steps = self._host_actions[name](context, transaction, arguments, petition)
            action_description = next(action_steps)
            action_text = render_message(
                action_description,
                MessageContext(session_state, context.session.model.build_render_context, len(session_state.tenures)),
            ).text
            is_approved = _has_authority(context) or petitions.sign_petition(
                session_state, key, petition, context.user_id, transaction.service_time
            )
            if name not in LIMIT_EXEMPT_ACTIONS:
                check_action_limit(session_state, context.user_id)
                record_action(session_state, context.user_id)
            if is_approved:
                session_state.petitions.pop(key, None)
                next(action_steps, None)
                receipt = gettext("Done: I will {action}.", action=action_text)
            else:
                if not open_petition:
                    _open_petition(context, transaction, key, petition, action_description)
                receipt = gettext(
                    "Noted. {signer_count} of the {required_count} players needed agree to {action}.",
                    signer_count=len(petition.signer_ids),
                    required_count=petitions.count_required_signatures(session_state, key),
                    action=action_text,
                )
                receipt += petitions.format_repeat_advice(
                    petitions.compute_wait_seconds(session_state, petition, transaction.service_time)
                )
        return is_approved, await context.render_receipt(receipt)

    async def _prepare_request(self, context: InteractionContext, key: str, name: str, arguments: list[int]) -> None:
        """Run the checks that need I/O, and therefore cannot run under the session lock."""
        session_state = context.session.state
        if (
            name == HostActionName.RESUME
            and arguments
            and not session_channels.delivers_to_channel(context.session, arguments[0])
        ):
            await context.session_manager.check_not_a_room(session_state.guild_id, arguments[0])
        signer_ids = {
            context.user_id,
            *(session_state.petitions[key].signer_ids if key in session_state.petitions else ()),
        }
        lacks_majority = len(signer_ids) < petitions.count_required_signatures(session_state, key)
        if lacks_majority and session_state.find_player(context.user_id) and not _has_authority(context):
            await self._membership_checker.remove_departed_players(context)


async def oppose_request(context: InteractionContext, key: str) -> MessageSpec:
    """Oppose the open petition `key`, so that only the host or a majority can approve it."""
    async with context.begin_transaction() as transaction:
        if not (petition := _find_open_petition(transaction, key)):
            raise UserError(str(REQUEST_CLOSED_TEXT))
        if not (_has_authority(context) or transaction.session_state.find_player(context.user_id)):
            raise UserError(gettext("That is for the host, a server manager, or the people playing."))
        petitions.oppose_petition(transaction.session_state, petition, transaction.session_time)
        petition.remove_signer(context.user_id)
    return await context.render_receipt(gettext("Noted. It will be done only if the host or a majority agrees."))


def _parse_key(key: str, action_names: Container[str]) -> tuple[str, list[int]]:
    """Split `key` into one of `action_names` and its arguments, each of which fits a 64-bit integer."""
    name, *arguments = key.split("/")
    if (
        name not in action_names
        or len(arguments) > MAX_ARGUMENT_COUNTS.get(name, 0)
        or not all(re.fullmatch("0|[1-9][0-9]{0,18}", argument) and int(argument) < 2**63 for argument in arguments)
    ):
        raise UserError(gettext("That is not something that a host can do."))
    return name, list(map(int, arguments))


def _has_authority(context: InteractionContext) -> bool:
    return context.user_id == context.session.state.host_id or context.is_guild_manager


def _find_open_petition(transaction: SessionTransaction, key: str) -> Petition | None:
    """Delete the expired petitions, and return the one with `key`, if any."""
    session_state = transaction.session_state
    session_state.petitions = {
        other_key: petition
        for other_key, petition in session_state.petitions.items()
        if petition.expires_at > transaction.session_time
    }
    return session_state.petitions.get(key)


def _open_petition(
    context: InteractionContext,
    transaction: SessionTransaction,
    key: str,
    petition: Petition,
    action_description: Message,
) -> None:
    """Store `petition` under `key`, and queue the message that asks the other players to sign it."""
    session_state = transaction.session_state
    session_state.petitions[key] = petition
    wait_seconds = petitions.compute_wait_seconds(session_state, petition, transaction.service_time)
    message = petitions.describe_petition(
        participant=transaction.register_participant(context.user_id, context.require_player().name),
        action=action_description,
        key=key,
        required=petitions.count_required_signatures(session_state, key),
        has_host=bool(session_state.host_id),
        wait=None if wait_seconds is None else round(wait_seconds),
    )
    mention_user_ids = [
        user_id
        for user_id in petitions.list_presumed_absent(session_state, key)
        if wait_seconds and user_id != context.user_id
    ]
    transaction.queue_message(
        ChannelPost(message, transaction.outbox_writer.channel_destinations[::-1], mention_user_ids=mention_user_ids)
    )


def _check_dealt(transaction: SessionTransaction) -> None:
    if not transaction.session_state.is_dealt:
        raise UserError(notices.explain_moves_unavailable(transaction.session_state))


def _check_host_move(transaction: SessionTransaction, host_move: HostMove) -> None:
    """Raise `UserError` if the rules reject `host_move`, which is applied to a copy of the game."""
    game = transaction.model.game
    game.load_json(game.dump_json()).apply_host_move(host_move, transaction.play_time)


def _start_game(
    context: InteractionContext,
    transaction: SessionTransaction,
    arguments: list[int],
    _: Petition,
    *,
    client: discord.Client,
    seed_factory: Callable[[], str],
) -> Iterator[Message]:
    lobby.check_can_deal(transaction, client)
    yield petitions.describe_action(power=HostActionName.START)
    lobby.deal_game(transaction, seed_factory)


def _pause_game(
    context: InteractionContext, transaction: SessionTransaction, arguments: list[int], _: Petition
) -> Iterator[Message]:
    _check_dealt(transaction)
    if transaction.session_state.is_paused:
        raise UserError(gettext("The game is already paused. /game resume starts it again."))
    yield petitions.describe_action(power=HostActionName.PAUSE)
    transaction.session_state.is_paused = True
    transaction.broadcast_message(notices.describe_pause())


def _resume_game(
    context: InteractionContext,
    transaction: SessionTransaction,
    arguments: list[int],
    _: Petition,
    *,
    client: discord.Client,
) -> Iterator[Message]:
    """Resume a paused game. If the House is unreachable, move it to the channel id in `arguments`."""
    _check_dealt(transaction)
    session_state = transaction.session_state
    should_move_house = (
        HOUSE in session_state.unreachable_destinations and bool(arguments) and arguments[0] != session_state.channel_id
    )
    if should_move_house:
        context.session_manager.check_channel_available(session_state.guild_id, arguments[0])
        permissions.check_permissions(client, session_state.guild_id, arguments[0], room_count=0)
    elif not session_state.is_paused:
        raise UserError(
            gettext("The game is not paused. Its clock starts again as soon as I can write in all its channels.")
            if session_state.unreachable_destinations
            else gettext("The game is not paused.")
        )
    if not session_state.players:
        raise UserError(gettext("Nobody is left to play. /game join takes a seat, and /game end ends the game."))
    yield (
        petitions.describe_move_request(channel=arguments[0])
        if should_move_house
        else petitions.describe_action(power=HostActionName.RESUME)
    )
    session_state.is_paused = False
    if should_move_house:
        session_state.channel_id = arguments[0]
    transaction.broadcast_message(notices.describe_resumption())


def _extend_deadline(
    context: InteractionContext, transaction: SessionTransaction, arguments: list[int], _: Petition
) -> Iterator[Message]:
    _check_dealt(transaction)
    if len(arguments) != 1 or not 1 <= arguments[0] * MINUTE <= 7 * DAY:
        raise UserError(gettext("Extend the time by 1 minute to 7 days."))
    seconds = arguments[0] * MINUTE
    host_move = Extend(convert_to_play_seconds(seconds, transaction.session_state.day_seconds))
    _check_host_move(transaction, host_move)
    yield petitions.describe_extension_request(seconds=seconds)
    transaction.broadcast_message(notices.describe_extension(seconds=seconds))
    transaction.apply_host_move(host_move)


def _advance_deadline(
    context: InteractionContext, transaction: SessionTransaction, arguments: list[int], _: Petition
) -> Iterator[Message]:
    _check_dealt(transaction)
    _check_host_move(transaction, Close())
    yield petitions.describe_action(power=HostActionName.CLOSE)
    transaction.session_state.is_paused = False
    if transaction.session_state.stage is Stage.BRIEFING:
        transaction.end_briefing()
    transaction.broadcast_message(notices.describe_deadline_advanced())
    transaction.apply_host_move(Close())


def _substitute_player(
    context: InteractionContext, transaction: SessionTransaction, arguments: list[int], petition: Petition
) -> Iterator[Message]:
    """Transfer the seat in `arguments` to the petition's incoming player, or else to the computer.

    If the computer already holds the seat, bar its last human holder from returning.
    """
    _check_dealt(transaction)
    session_state, incoming_player = transaction.session_state, petition.incoming_player
    seat = arguments[0] if arguments else -1
    seats.check_substitution(transaction, seat, incoming_player)
    if incoming_player:
        context.session_manager.check_user_available(
            session_state, incoming_player.user_id, user_name=incoming_player.name
        )
        if incoming_player.user_id == context.user_id:
            seats.check_not_barred(session_state, context.user_id, seat)
    holder = session_state.find_player_by_seat(seat)
    last_human_tenure_index = seats.find_last_human_tenure_index(session_state, seat)
    if not (incoming_player or holder) and last_human_tenure_index is not None:
        petition.unopposed_at = None
        yield petitions.describe_bar_request(tenure=last_human_tenure_index)
        seats.bar_return(transaction, last_human_tenure_index)
        return
    yield petitions.describe_substitution_request(
        tenure=seats.find_current_tenure_index(session_state, seat),
        new_holder=session_state.get_participant_index(incoming_player.user_id) if incoming_player else None,
    )
    required_count = petitions.count_required_signatures(session_state, HostActionName.SUBSTITUTE)
    if holder and holder.user_id == context.user_id:
        # A holder who signs other players' petition counts as removed, so cannot void it by leaving and rejoining.
        departure = DepartureReason.REMOVED if set(petition.signer_ids) - {context.user_id} else DepartureReason.LEFT
    elif _has_authority(context) or len(petition.signer_ids) >= required_count:
        departure = DepartureReason.REMOVED
    else:
        departure = DepartureReason.ABSENT
    seats.transfer_seat(transaction, seat, incoming_player, departure)


def _abandon_game(
    context: InteractionContext, transaction: SessionTransaction, arguments: list[int], _: Petition
) -> Iterator[Message]:
    if not transaction.session_state.is_live:
        raise UserError(gettext("That game is already over."))
    yield petitions.describe_action(power=HostActionName.END)
    transaction.queue_message(
        notices.describe_abandonment() if transaction.session_state.is_dealt else notices.describe_lobby_closed()
    )
    transaction.end_game(Stage.ABANDONED)


def _authorize_rematch(
    context: InteractionContext, transaction: SessionTransaction, arguments: list[int], _: Petition
) -> Iterator[Message]:
    """Validate a rematch. The caller opens the new lobby, since that is a transaction on another session."""
    if transaction.session_state.stage is not Stage.OVER:
        raise UserError(gettext("A rematch follows a game that was played to the end. /play opens a new one."))
    context.session_manager.check_channel_available(
        transaction.session_state.guild_id, transaction.session_state.channel_id
    )
    yield petitions.describe_action(power=HostActionName.REMATCH)


def _clear_rooms(
    context: InteractionContext, transaction: SessionTransaction, arguments: list[int], _: Petition
) -> Iterator[Message]:
    if transaction.session_state.is_live:
        raise UserError(gettext("The rooms are in use until the game ends."))
    session_state = transaction.session_state
    # In a game with no party rooms, a refusal would reveal whether there was a conversation.
    is_answer_secret = session_state.has_ended and not (
        context.session.presenter.side_labels or session_state.are_rooms_cleared
    )
    if not (is_answer_secret or session_channels.has_rooms(context.session)):
        raise UserError(gettext("That game has no rooms left to clear."))
    yield petitions.describe_action(power=HostActionName.CLEAR)
    session_state.are_rooms_cleared = True
