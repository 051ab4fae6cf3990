"""The `/talk` command, and the handlers that list, open and close private conversations."""

from collections.abc import Collection, Sequence
from functools import partial
from typing import Any

from discord import app_commands

from bot import screens
from bot.client.bot import Backbench
from bot.delivery.conversation_header import CLOSE_ARGUMENT, OFFER_ARGUMENT, list_conversation_buttons
from bot.delivery.conversation_rooms import ConversationWorker
from bot.delivery.messages import format_exposure_warning
from bot.interactions.context import InteractionContext
from bot.models.conversation import MAX_CONVERSATION_SEATS, Conversation
from bot.plugin.render_context import RenderContext
from bot.runtime import permissions
from bot.services import conversation_limits
from bot.session import conversations, notices
from bot.session.outage_notices import explain_cause
from bot.ui.buttons import build_hand_button
from bot.ui.forms import ChoiceField
from bot.ui.message_spec import (
    ActionRowSpec,
    ButtonSpec,
    ContainerSpec,
    MessageSpec,
    Route,
    SelectOptionSpec,
    SelectSpec,
    join_lines,
)
from bot.ui.options import Option
from bot.ui.routes import SharedRoute
from bot.ui.wizard import UnknownComponentError, Wizard
from cogs.shared.autocomplete import TextOption, build_seat_completer
from cogs.shared.base import BaseCog, Interaction
from games.core.game import UserError
from i18n import gettext, gettext_noop, lazy_gettext, ngettext

GROUP_ARGUMENT = "group"
NO_PARTNER_TEXT = lazy_gettext("You are the only person in this game, and computer players do not read messages.")
NOBODY_KEY = 0xFE
"""The key of the form's option that leaves a field without a player."""


def _list_partner_seats(render_context: RenderContext[Any]) -> list[int]:
    return sorted(set(render_context.seats_by_user_id.values()) - {render_context.seat})


def _require_seat(context: InteractionContext) -> int:
    """Return the user's seat in a dealt game. Unlike a move, this is allowed in a briefing or a pause."""
    seat = context.require_player().seat
    if seat is None or not context.session.state.is_dealt:
        raise UserError(notices.explain_moves_unavailable(context.session.state))
    return seat


def _require_membership(context: InteractionContext, key: str) -> Conversation:
    """Return the user's conversation `key`. One that is closed and one of other seats give the same `UserError`."""
    conversation = conversations.find_by_key(context.session.state, key)
    player = context.session.state.find_player(context.user_id)
    if not (conversation and player and player.seat in conversation.seats):
        raise UserError(gettext("That conversation is closed, or you are not in it. /talk lists yours."))
    return conversation


async def _handle_talk(context: InteractionContext, wizard: Wizard, argument: str, *, bot: Backbench) -> MessageSpec:
    """Open the conversation with the seats that are the answers of `wizard`, unless `argument` names an action."""
    name, _, key = argument.partition("/")
    if name == CLOSE_ARGUMENT:
        return await _close_conversation(context, wizard, key)
    async with context.session.lock:
        _require_seat(context)
        render_context = context.session.model.build_render_context(context.require_player())
        if not (argument or wizard.has_pending_input):
            return _render_overview(context, render_context)
    if name == OFFER_ARGUMENT:
        return await _start_offer(context, render_context, key, bot)
    if argument not in ("", GROUP_ARGUMENT):
        raise UnknownComponentError
    seats = _ask_group(wizard, render_context) if argument else [*iter(wizard.consume_answer, None)]
    if len(seats) >= MAX_CONVERSATION_SEATS or max(seats, default=0) >= len(render_context.entrants):
        raise UnknownComponentError
    return await _enter_conversation(context, seats, bot)


def _render_overview(context: InteractionContext, render_context: RenderContext[Any]) -> MessageSpec:
    partner_seats = _list_partner_seats(render_context)
    lines = screens.list_conversation_lines(context.session, render_context)
    rows: list[ActionRowSpec] = []
    if partner_seats:
        introduction = gettext(
            "**Who do you want to talk to?** I make a private channel, and tell no other player.\n"
            "-# The server's owner and administrators can read any channel."
        )
        options = tuple(SelectOptionSpec(f"{seat:02x}", render_context.seat_labels[seat]) for seat in partner_seats)
        rows.append(SelectSpec(gettext("Talk with one player"), Route(SharedRoute.TALK, ".0"), options))
    else:
        introduction = str(NO_PARTNER_TEXT)
    buttons = [build_hand_button()]
    if len(partner_seats) > 1:
        group_route = Route(SharedRoute.TALK.with_arguments(GROUP_ARGUMENT))
        buttons.insert(0, ButtonSpec(gettext("Talk in a group"), group_route))
    elif not partner_seats and (flow_name := context.session.presenter.offer_flow_name):
        buttons.insert(0, ButtonSpec(gettext("Make an offer"), Route(flow_name), "success"))
    containers = [ContainerSpec(gettext("Your conversations"), [join_lines(lines)])] if lines else []
    return MessageSpec(containers=[*containers, ContainerSpec("", [introduction, *rows, buttons])])


def _ask_group(wizard: Wizard, render_context: RenderContext[Any]) -> list[int]:
    options: list[Option[int | None]] = [
        Option(seat, render_context.seat_labels[seat], seat) for seat in _list_partner_seats(render_context)
    ]
    if not options:
        raise UserError(str(NO_PARTNER_TEXT))
    optional_options: list[Option[int | None]] = [Option(NOBODY_KEY, gettext("Nobody else"), None), *options]
    wizard.title = gettext("Talk in a group")
    fields = [
        ChoiceField(gettext("First player"), options),
        ChoiceField(gettext("Second player"), optional_options, NOBODY_KEY),
        ChoiceField(gettext("Third player"), optional_options, NOBODY_KEY),
    ]
    return [seat for seat in wizard.ask_form(wizard.title, fields) if seat is not None]


async def _enter_conversation(context: InteractionContext, named_seats: Collection[int], bot: Backbench) -> MessageSpec:
    """Open, or return to, the conversation of the user and `named_seats`, and link to its channel."""
    session, replaced_conversation = context.session, None
    context.consume_rate_limit(1)
    # `context.begin_transaction` would add a journal entry, and could publicly end a petition about this player.
    async with session.begin_transaction() as transaction:
        seat = _require_seat(context)
        render_context = session.model.build_render_context(context.require_player())
        if not (partner_seats := sorted(set(named_seats) - {seat})):
            raise UserError(gettext("Name another player to talk with. /talk alone lists them."))
        if conversation := conversations.find_by_seats(session.state, [seat, *partner_seats]):
            conversation.requested_at, is_new = transaction.unix_time, False
        elif not all(map(render_context.is_human, partner_seats)):
            return _render_computer_advice(context, render_context, partner_seats)
        else:
            guild, is_new = permissions.check_conversation_permissions(bot, session.state.guild_id), True
            conversation, replaced_conversation = conversation_limits.open_conversation(
                session, transaction, guild, seat, [seat, *partner_seats], context.interaction.id
            )
    runner = context.session_manager.find_active_runner(session.state.guild_id, session.id)
    assert runner
    worker = runner.coordinator.get_conversation_worker(conversation.destination)
    await worker.wait_for_channel()
    async with session.lock:
        _require_membership(context, conversation.key)
        lines = _describe_channel(worker, render_context.format_seats(partner_seats), is_new=is_new)
        buttons = list_conversation_buttons(session, conversation)
    if replaced_conversation and seat in replaced_conversation.seats:
        names = render_context.format_seats(other for other in replaced_conversation.seats if other != seat)
        lines.append(gettext("-# To make way, I closed your idle conversation with {names}.", names=names))
    return MessageSpec(join_lines(lines), rows=[buttons])


def _describe_channel(worker: ConversationWorker, names: str, *, is_new: bool) -> list[str]:
    if not (channel_id := worker.delivery_state.channel_id):
        return [
            gettext("I cannot make the channel for your conversation with {names} yet.", names=names),
            explain_cause(worker.failure_cause) or gettext("Discord is slow to answer."),
            gettext("`/talk` will link to it as soon as it exists."),
        ]
    channel = f"<#{channel_id}>"
    lines = [
        gettext("Go to {channel} to talk with {names} in private.", channel=channel, names=names)
        if is_new
        else gettext("Your conversation with {names} is in {channel}.", channel=channel, names=names)
    ]
    if worker.failure_cause and worker.is_known_exposed:
        lines.append(format_exposure_warning(channel_id, worker.failure_cause))
    return lines


def _list_offer_buttons(flow_name: str, render_context: RenderContext[Any], seats: Sequence[int]) -> list[ButtonSpec]:
    return [
        ButtonSpec(
            gettext("Offer to {name}", name=render_context.seat_labels[seat]),
            Route(flow_name, f"{seat:02x}"),
            "success",
        )
        for seat in seats
    ]


def _render_computer_advice(
    context: InteractionContext, render_context: RenderContext[Any], partner_seats: Sequence[int]
) -> MessageSpec:
    """Explain that the computer players in `partner_seats` cannot talk, and offer what can be done instead."""
    human_seats = [seat for seat in partner_seats if render_context.is_human(seat)]
    computer_seats = [seat for seat in partner_seats if seat not in human_seats]
    lines = [
        ngettext(
            "{names} is a computer player, and does not read messages.",
            "{names} are computer players, and do not read messages.",
            len(computer_seats),
            names=render_context.format_seats(computer_seats),
        )
    ]
    buttons = []
    if flow_name := context.session.presenter.offer_flow_name:
        lines.append(gettext("To bargain with a computer player, make it an offer."))
        buttons += _list_offer_buttons(flow_name, render_context, computer_seats)
    else:
        lines.append(gettext("To influence a computer player, use the cards in your hand."))
    if human_seats:
        buttons.append(ButtonSpec(gettext("Talk without them"), Route(SharedRoute.TALK, bytes(human_seats).hex())))
    return MessageSpec(join_lines(lines), rows=[[*buttons, build_hand_button()]])


async def _start_offer(
    context: InteractionContext, render_context: RenderContext[Any], key: str, bot: Backbench
) -> MessageSpec:
    """Start an offer to the other member of the conversation `key`, or ask to which if there are several."""
    if not (flow_name := context.session.presenter.offer_flow_name):
        raise UnknownComponentError
    async with context.session.lock:
        seats = [seat for seat in _require_membership(context, key).seats if seat != render_context.seat]
    if len(seats) == 1:
        return await bot.router.dispatch_action(context, flow_name, seats)
    return MessageSpec(
        gettext("Who is your offer for? Only they will see it."),
        rows=[_list_offer_buttons(flow_name, render_context, seats)],
    )


async def _close_conversation(context: InteractionContext, wizard: Wizard, key: str) -> MessageSpec:
    async with context.session.lock:
        seats = _require_membership(context, key).seats
        names = context.session.model.build_render_context().format_seats(seats)
    wizard.title = gettext("Close this conversation?")
    wizard.ask_confirmation(
        gettext("This deletes the channel of {names}, with all that was said in it.", names=names),
        gettext("Close and delete"),
        "danger",
    )
    context.consume_rate_limit(1)
    async with context.session.begin_transaction():
        _require_membership(context, key).is_closed = True
    return await context.render_receipt(gettext("The conversation is closed."), can_show_hand=False)


_complete_partner = build_seat_completer(_list_partner_seats)


class TalkCommands(BaseCog):
    """Define `/talk`."""

    @app_commands.command(name="talk", description=gettext_noop("Talk in private with up to three other players."))
    @app_commands.rename(first="with")
    @app_commands.describe(
        first=gettext_noop("A player. Leave it out to see your conversations"),
        second=gettext_noop("A second player"),
        third=gettext_noop("A third player"),
    )
    @app_commands.autocomplete(first=_complete_partner, second=_complete_partner, third=_complete_partner)
    async def open_conversation(
        self,
        interaction: Interaction,
        first: TextOption | None = None,
        second: TextOption | None = None,
        third: TextOption | None = None,
    ) -> None:
        def build_route(render_context: RenderContext[Any]) -> Route:
            seats = map(render_context.resolve_seat, filter(None, (first, second, third)))
            return Route(SharedRoute.TALK, bytes(seats).hex())

        await self.router.submit_move(interaction, None, build_route, is_for_move=False)


async def setup(bot: Backbench) -> None:
    """Register this module's action handlers and commands with `bot`."""
    bot.router.action_handlers[SharedRoute.TALK] = partial(_handle_talk, bot=bot)
    await bot.add_cog(TalkCommands(bot))
