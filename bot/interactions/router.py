"""Routing of commands, components and autocomplete requests to a session and a handler."""

import logging
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

import discord
from pydantic import ValidationError

from bot.interactions import ended_games, session_lookup, suggestions
from bot.interactions.context import ActionHandler, InteractionContext, InteractionHandler, MoveBuilder
from bot.interactions.game_picker import build_game_picker
from bot.interactions.membership import MembershipChecker
from bot.interactions.pipeline import InteractionPipeline
from bot.services.session_manager import SessionManager
from bot.session import notices
from bot.session.game_session import GameSession
from bot.ui import text
from bot.ui.forms import list_text_input_ids, parse_form_values
from bot.ui.message_spec import CUSTOM_ID_PREFIX, MessageSpec, Route
from bot.ui.routes import SharedRoute
from bot.ui.wizard import UnknownComponentError, Wizard
from games.core.game import UserError
from i18n import gettext

log = logging.getLogger(__name__)

PUBLIC_LOOKUPS = (SharedRoute.STATUS,)
"""The actions for `InteractionRouter.handle_action` whose response is the same for every user."""
GAMELESS_ROUTES = (SharedRoute.RULES, SharedRoute.PRIVACY, SharedRoute.SETTINGS)
PENDING_COMMAND_LIFETIME = timedelta(minutes=15)
"""After this, the ballot or turn that a command was typed for may have passed."""


@dataclass(frozen=True, slots=True)
class _PendingCommand:
    """Hold the `handler` of the command `interaction`, while its user chooses one of `sessions`."""

    interaction: discord.Interaction
    handler: InteractionHandler
    sessions: Sequence[GameSession]

    @property
    def is_expired(self) -> bool:
        return discord.utils.utcnow() - self.interaction.created_at > PENDING_COMMAND_LIFETIME


def _parse_route(custom_id: str) -> Route:
    """Return the route in `custom_id`, or raise `UserError` if this bot could not have generated that id."""
    route = Route.parse_custom_id(custom_id)
    if not (route and re.fullmatch("[ -~]{1,100}", custom_id) and re.fullmatch("[0-9a-f]*", route.idempotency_token)):
        raise UnknownComponentError
    return route


class InteractionRouter:
    """Route each interaction to its session, and to the shared handler, flow or move that its action names."""

    def __init__(
        self, session_manager: SessionManager, pipeline: InteractionPipeline, membership_checker: MembershipChecker
    ) -> None:
        self.session_manager = session_manager
        self.action_handlers: dict[str, ActionHandler] = {SharedRoute.SELECT_GAME: self._run_pending_command}
        self._pipeline, self._membership_checker = pipeline, membership_checker
        self.handle_interaction = self._pipeline.handle_interaction
        self._pending_commands: dict[tuple[int, str], _PendingCommand] = {}
        """By user id and idempotency key, the commands that await a game selection."""

    async def attach_session(self, context: InteractionContext, session: GameSession) -> None:
        """Bind `context` to `session` and verify guild membership, as every interaction with a game must."""
        context.attach_session(session)
        await self._membership_checker.require_membership(context)

    async def handle_in_session(
        self,
        interaction: discord.Interaction,
        handler: InteractionHandler,
        *,
        is_public_lookup: bool = False,
        action: str = "",
    ) -> None:
        """Run `handler` in the session that `interaction` addresses, or prompt for one if several match.

        `is_public_lookup` is passed to `session_lookup.find_sessions`. If `handler` only dispatches `action`, the
        prompt holds that, and so outlasts a restart.
        """

        async def run_in_session(context: InteractionContext) -> MessageSpec:
            sessions = await session_lookup.find_sessions(
                self.session_manager, interaction, is_public_lookup=is_public_lookup
            )
            if game_id := suggestions.find_tagged_game_id(interaction):
                sessions = [session for session in sessions if session.id == game_id]
                if not sessions:
                    raise UserError(
                        gettext("That choice is from another game, so nothing was done. Type the command again.")
                    )
            if not sessions:
                raise UserError(gettext("There is no game here, and you are not in one. Open one with /play."))
            if len(sessions) == 1:
                await self.attach_session(context, sessions[0])
                return await handler(context)
            if not action:
                self._pending_commands[context.user_id, context.idempotency_key] = _PendingCommand(
                    interaction, handler, sessions
                )
            picker_action = SharedRoute.SELECT_GAME.with_arguments(context.idempotency_key, *filter(None, [action]))
            return await build_game_picker(interaction, sessions, picker_action)

        await self.handle_interaction(interaction, run_in_session)

    async def handle_action(self, interaction: discord.Interaction, action: str) -> None:
        """Handle the command `interaction` as a press of a button whose route has `action`."""
        await self.handle_in_session(
            interaction,
            lambda context: self.dispatch_action(context, action),
            is_public_lookup=action in PUBLIC_LOOKUPS,
            action=action,
        )

    async def submit_move(
        self,
        interaction: discord.Interaction,
        kind: str | None,
        build_move: MoveBuilder,
        *,
        is_for_move: bool = True,
        is_public_lookup: bool = False,
    ) -> None:
        """Apply the move, dispatch the route or send the message that `build_move` returns.

        The game must be of `kind`, unless that is None. `is_for_move` is false for a read-only command, and
        `is_public_lookup` is passed to `session_lookup.find_sessions`.
        """

        async def handle_command(context: InteractionContext) -> MessageSpec:
            session_state = context.session.state
            if is_for_move and not session_state.is_live:
                raise UserError(notices.explain_moves_unavailable(session_state))
            if kind not in (None, session_state.kind):
                raise UserError(
                    gettext(
                        "That command is not part of {title}. See /hand for your moves.",
                        title=context.session.presenter.title,
                    )
                )
            render_context = await context.build_render_context(is_for_move=is_for_move, allow_ended=True)
            if isinstance(move := build_move(render_context), Route):
                return await self.dispatch_action(context, move.action, Wizard.parse_answers(move, None))
            action = "" if isinstance(move, MessageSpec) else render_context.encode_move(move)
            return await context.apply_flow_result(move, await context.create_wizard(action), render_context)

        await self.handle_in_session(interaction, handle_command, is_public_lookup=is_public_lookup)

    async def handle_component(self, interaction: discord.Interaction) -> None:
        """Dispatch the route in the custom id of `interaction`, which is from a component or a modal."""
        data: dict[str, Any] = dict(interaction.data or {})
        custom_id = str(data.get("custom_id"))
        prefix, _, custom_id_suffix = custom_id.partition(":")
        if prefix != CUSTOM_ID_PREFIX:
            # A program that embeds the bot can have components of its own.
            return
        # The value of a role select is an id, which its handler reads, and not the key of an option.
        values = None if data.get("component_type") == discord.ComponentType.role_select.value else data.get("values")
        selected_values = list(map(str, values)) if isinstance(values, list) else None

        async def handle_route(context: InteractionContext) -> MessageSpec:
            route = _parse_route(custom_id)
            if route.game_id:
                await self.attach_session(
                    context,
                    await session_lookup.find_component_session(self.session_manager, interaction, route.game_id),
                )
            elif route.action.partition("/")[0] not in GAMELESS_ROUTES:
                raise UnknownComponentError
            answers = Wizard.parse_answers(route, selected_values)
            choice_values, typed_text = {}, ""
            if interaction.type is discord.InteractionType.modal_submit:
                context.form_values = parse_form_values(data.get("components", ()))
                # The idempotency key is stored in the journal, so typed text is left out of it.
                choice_values = dict(context.form_values)
                for input_id in list_text_input_ids(data.get("components", ())):
                    typed_text += "".join(choice_values.pop(input_id, ()))
            if route.idempotency_token and route.action.partition("/")[0] not in self.action_handlers:
                # The token is the player's move count, so a second press on one message has the same key.
                context.idempotency_key = (
                    f"{route.game_id}/{context.user_id}/{route.idempotency_token}/{answers}/{route.action}"
                    f"{choice_values or ''}"
                )
            with context.keep_draft(route.action, typed_text):
                return await self.dispatch_action(context, route.action, answers)

        runner = self.session_manager.find_active_runner(interaction.guild_id or 0, custom_id_suffix.partition(":")[0])
        await self.handle_interaction(
            interaction,
            handle_route,
            runner.coordinator.find_editable_board_worker(interaction.message.id)
            if runner and interaction.message
            else None,
        )

    async def dispatch_action(
        self, context: InteractionContext, action: str, answers: list[int] | None = None
    ) -> MessageSpec:
        """Run the shared handler or flow that `action` names, with `answers`, or else apply it as a JSON move."""
        name, _, argument = action.partition("/")
        wizard = await context.create_wizard(action, answers)
        if name in ended_games.ACTION_HANDLERS and context.session.state.has_ended:
            return await ended_games.ACTION_HANDLERS[name](context)
        if name in self.action_handlers:
            return await self.action_handlers[name](context, wizard, argument)
        presenter = context.session.presenter
        render_context = await context.build_render_context(
            is_for_move=action not in presenter.lookup_flows, allow_ended=True
        )
        if flow := presenter.lookup_flows.get(action) or presenter.flows.get(action):
            return await context.apply_flow_result(flow(wizard, render_context), wizard, render_context)
        try:
            move = render_context.move_adapter.validate_json(action)
        except ValidationError:
            raise UnknownComponentError from None
        return await context.apply_flow_result(move, wizard, render_context)

    async def list_autocomplete_choices(
        self,
        interaction: discord.Interaction,
        list_choices: Callable[[GameSession], list[tuple[str, str]]],
        *,
        is_public_lookup: bool = False,
    ) -> list[discord.app_commands.Choice[str]]:
        """Return the (label, value) pairs that `list_choices` gives for each matching session, as choices.

        Exceptions are caught here, since discord.py would only log one and send no response.
        """
        values_by_label: dict[str, str] = {}
        try:
            sessions = await session_lookup.find_sessions(
                self.session_manager, interaction, is_public_lookup=is_public_lookup
            )
            pairs_by_session: dict[GameSession, list[tuple[str, str]]] = {session: [] for session in sessions}
            for session in sessions:
                async with session.lock:
                    if session.state.is_dealt or (is_public_lookup and session.state.has_ended):
                        with suppress(UserError):
                            pairs_by_session[session] = list_choices(session)
            values_by_label = suggestions.merge_suggestions(interaction, pairs_by_session)
        except Exception:
            log.exception("autocomplete failed")
        return [
            discord.app_commands.Choice(name=text.truncate_text(label, suggestions.MAX_CHOICE_LENGTH), value=value)
            for label, value in values_by_label.items()
        ][:25]

    def prune_expired(self) -> None:
        """Delete the expired cooldowns and pending commands."""
        self._pipeline.prune_expired()
        self._pending_commands = {
            key: command for key, command in self._pending_commands.items() if not command.is_expired
        }

    async def _run_pending_command(self, context: InteractionContext, wizard: Wizard, argument: str) -> MessageSpec:
        """Run a command in the selected game. `argument` is its idempotency key, then its action if it has one."""
        command_key, _, action = argument.partition("/")
        if action:
            context.idempotency_key = f"{context.user_id}/{command_key}"
            return await self.dispatch_action(context, action)
        command = self._pending_commands.pop((context.user_id, command_key), None)
        if command and not command.is_expired:
            suggestions.check_names_unambiguous(command.interaction, context.session, command.sessions)
            return await command.handler(context)
        if not context.is_seated:
            raise UserError(gettext("I no longer have that command, so nothing was done. Type it again."))
        return (await context.render_hand()).prepend_text(
            gettext("I no longer have that command, so nothing was done. Here is your hand in that game.")
        )
