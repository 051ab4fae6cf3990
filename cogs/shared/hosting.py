"""Handlers for host actions: the menu, confirmations, and agreeing to or opposing a petition."""

from collections.abc import Awaitable, Callable
from functools import partial

from bot.client.bot import Backbench
from bot.interactions import host_actions, session_lookup
from bot.interactions.context import ActionHandler, InteractionContext
from bot.interactions.host_actions import HostActionRunner
from bot.ui.message_spec import MessageSpec
from bot.ui.options import Option
from bot.ui.routes import HostActionName, SharedRoute
from bot.ui.wizard import Wizard
from cogs.shared import lobby
from games.core.game import UserError
from games.core.pace import DAY, MINUTE
from i18n import gettext, pgettext
from i18n.formatting import format_duration
from storage.destination import HOUSE

EXTENSION_MINUTES = (2, 5, 15, 30, 60, DAY // MINUTE, 3 * 60, 12 * 60, 2 * DAY // MINUTE)
"""The choices in the host menu. Posted component ids store indexes into this tuple."""
MIN_POST_EXTENSION_MINUTES = 3 * 60
"""Shorter choices are offered only at other paces, and longer ones only by post."""


def _confirm_destructive_action(context: InteractionContext, wizard: Wizard, key: str) -> None:
    """Prompt for confirmation if `key` abandons a dealt game or deletes its rooms."""
    if key == HostActionName.END and context.session.state.is_dealt:
        wizard.ask_confirmation(
            gettext("This ends the game for everyone, with no scores. It cannot be undone."),
            gettext("End the game"),
            "danger",
        )
    elif key == HostActionName.CLEAR:
        wizard.ask_confirmation(
            gettext("This deletes the party rooms and private conversations, with all that was said in them."),
            gettext("Delete the rooms"),
            "danger",
        )


async def _handle_host_action(
    context: InteractionContext,
    wizard: Wizard,
    key: str,
    *,
    runner: HostActionRunner,
    open_rematch: Callable[[InteractionContext], Awaitable[None]],
    is_agreeing: bool = False,
) -> MessageSpec:
    """Request the host action `key`. With `is_agreeing`, sign its open petition."""
    if not is_agreeing:
        _confirm_destructive_action(context, wizard, key)
    interaction, session_state = context.interaction, context.session.state
    is_other_channel = interaction.guild_id and session_lookup.get_channel_id(interaction) != session_state.channel_id
    if key == HostActionName.RESUME and HOUSE in session_state.unreachable_destinations and is_other_channel:
        key += f"/{interaction.channel_id}"
    if key.startswith(HostActionName.SUBSTITUTE) and key.count("/") > 1 and not is_agreeing:
        raise UserError(gettext("Name the new player with /game substitute."))
    was_applied, receipt = await runner.request_action(context, key, is_agreeing=is_agreeing)
    if was_applied and key == HostActionName.REMATCH:
        await open_rematch(context)
    if was_applied and key == HostActionName.START and context.is_seated:
        return await context.render_hand()
    return receipt


async def _handle_oppose(context: InteractionContext, wizard: Wizard, key: str) -> MessageSpec:
    return await host_actions.oppose_request(context, key)


def _list_host_options(*, is_paused: bool, can_close: bool) -> list[Option[str]]:
    """Return the options of the host menu. Posted component ids store their keys."""
    options: list[Option[str]] = [
        Option(0, pgettext("host action", "Resume"), HostActionName.RESUME, gettext("Start the clock again"))
        if is_paused
        else Option(
            1, pgettext("host action", "Pause"), HostActionName.PAUSE, gettext("Stop the clock, and all moves")
        ),
        Option(2, pgettext("host action", "Extend"), HostActionName.EXTEND, gettext("Allow more time")),
        Option(3, pgettext("host action", "Close"), HostActionName.CLOSE, gettext("End the bargaining now")),
        Option(
            4,
            pgettext("host action", "Substitute"),
            HostActionName.SUBSTITUTE,
            gettext("Give an absent player's seat to the computer"),
        ),
        Option(5, pgettext("host action", "End"), HostActionName.END, gettext("Abandon the game, unscored")),
    ]
    return [option for option in options if can_close or option.value != HostActionName.CLOSE]


async def _handle_host_menu(
    context: InteractionContext, wizard: Wizard, _: str, *, request_action: ActionHandler
) -> MessageSpec:
    """Prompt for a host action and its argument, and pass the resulting key to `request_action`."""
    render_context = await context.build_render_context()
    wizard.title = gettext("Pause, extend or end")
    key = wizard.ask_choice(
        gettext("The host or a server manager can do these at once. Anyone else asks the other players."),
        _list_host_options(
            is_paused=context.session.state.is_paused, can_close=context.session.presenter.rules.can_close
        ),
    )
    if key == HostActionName.EXTEND:
        duration_options = [
            Option(
                index,
                format_duration(minutes * MINUTE),
                minutes,
                is_listed=(minutes >= MIN_POST_EXTENSION_MINUTES) == render_context.is_by_post,
            )
            for index, minutes in sorted(enumerate(EXTENSION_MINUTES), key=lambda item: item[1])
        ]
        minutes = wizard.ask_choice(gettext("By how long?"), duration_options)
        key += f"/{minutes}"
    elif key == HostActionName.SUBSTITUTE:
        human_seats = sorted(render_context.seats_by_user_id.values())
        seat_options = [Option(seat, render_context.seat_labels[seat], seat) for seat in human_seats]
        seat = wizard.ask_choice(gettext("Whose seat?"), seat_options)
        key += f"/{seat}"
    return await request_action(context, wizard, key)


def build_action_handlers(bot: Backbench) -> dict[str, ActionHandler]:
    """Return this module's action handlers by name, bound to the services of `bot` that each needs."""
    open_rematch = partial(lobby.open_rematch, database=bot.database, membership_checker=bot.membership_checker)
    request_action = partial(_handle_host_action, runner=bot.host_action_runner, open_rematch=open_rematch)
    return {
        SharedRoute.HOST_ACTION: request_action,
        SharedRoute.AGREE: partial(request_action, is_agreeing=True),
        SharedRoute.OPPOSE: _handle_oppose,
        SharedRoute.HOST_MENU: partial(_handle_host_menu, request_action=request_action),
    }
