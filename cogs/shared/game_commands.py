"""The `/game` command group, which dispatches to the same handlers as the equivalent buttons."""

from collections.abc import Awaitable, Callable

import discord
from discord import app_commands

from bot.interactions import session_lookup
from bot.interactions.context import InteractionContext
from bot.models.session_state import Player
from bot.services.preferences import load_preferences
from bot.services.session_manager import SessionManager
from bot.session.game_session import GameSession
from bot.ui.message_spec import MessageSpec
from bot.ui.routes import HostActionName, SharedRoute
from cogs.shared import lobby
from cogs.shared.autocomplete import AutocompleteChoices, TextOption, complete_seat
from cogs.shared.base import BaseCog, Interaction
from games.core.game import UserError
from i18n import gettext, gettext_noop
from storage.database import Database

SessionFinder = Callable[[SessionManager, discord.Interaction], Awaitable[GameSession]]


async def _complete_side(interaction: Interaction, current: str) -> AutocompleteChoices:
    presenters = interaction.client.presenters.values()
    sides = {side: label for presenter in presenters for side, label in presenter.side_labels.items()}
    return [
        app_commands.Choice(name=label, value=side) for side, label in sides.items() if current.strip().lower() in side
    ]


async def _build_incoming_player(context: InteractionContext, user: discord.User, database: Database) -> Player:
    """Return `user` as a substitute, or raise `UserError` if they cannot take a seat."""
    if user.bot or not isinstance(user, discord.Member) or user.guild.id != context.session.state.guild_id:
        raise UserError(gettext("Name a person who is in the game's server, and do it from there."))
    async with context.session.lock:
        lobby.check_not_observer(context, user)
    is_admin = (user.resolved_permissions or user.guild_permissions).administrator
    preferences = await load_preferences(database, user.id)
    # The user has not asked to play, so DMs start disabled.
    return Player(
        user_id=user.id, name=user.display_name, is_admin=is_admin, accepts_dms=False, preferences=preferences
    )


class GameCommands(BaseCog):
    """Define the subcommands of `/game`."""

    group = app_commands.Group(name="game", description=gettext_noop("Join, start, pause or end the game."))

    @group.command(
        name="join",
        description=gettext_noop("Join the lobby, or take over a computer's seat in a game that has started."),
    )
    @app_commands.describe(party=gettext_noop("Leave it out to be placed where you are needed"))
    @app_commands.autocomplete(party=_complete_side)
    async def join_game(self, interaction: Interaction, party: TextOption | None = None) -> None:
        async def handle_command(context: InteractionContext) -> MessageSpec:
            side = lobby.resolve_side(context.session, party)
            return await self.router.dispatch_action(context, SharedRoute.JOIN.with_arguments(side))

        await self.router.handle_in_session(interaction, handle_command)

    @group.command(name="leave", description=gettext_noop("Leave the lobby, or hand your seat to the computer."))
    async def leave_game(self, interaction: Interaction) -> None:
        await self.router.handle_action(interaction, SharedRoute.LEAVE)

    @group.command(
        name="start",
        description=gettext_noop("Deal the cards. Computer players fill the seats that the game still needs."),
    )
    async def start_game(self, interaction: Interaction) -> None:
        await self._request_host_action(interaction, HostActionName.START)

    @group.command(
        name="ready",
        description=gettext_noop("Say that you have read your cards. The clock starts when most people have."),
    )
    async def mark_ready(self, interaction: Interaction) -> None:
        await self.router.handle_action(interaction, SharedRoute.READY)

    @group.command(name="status", description=gettext_noop("See the board, and what you have missed."))
    async def show_status(self, interaction: Interaction) -> None:
        await self.router.handle_action(interaction, SharedRoute.STATUS)

    @group.command(name="pause", description=gettext_noop("Stop the clock, and all moves."))
    async def pause_game(self, interaction: Interaction) -> None:
        await self._request_host_action(interaction, HostActionName.PAUSE)

    @group.command(
        name="resume",
        description=gettext_noop("Start the clock again. If the game's channel is lost, the game moves to this one."),
    )
    async def resume_game(self, interaction: Interaction) -> None:
        await self._request_host_action(interaction, HostActionName.RESUME)

    @group.command(name="extend", description=gettext_noop("Allow more time."))
    @app_commands.describe(minutes=gettext_noop("15, unless you say"))
    async def extend_deadline(self, interaction: Interaction, minutes: app_commands.Range[int, 1, 10080] = 15) -> None:
        await self._request_host_action(interaction, HostActionName.EXTEND, minutes)

    @group.command(name="substitute", description=gettext_noop("Give a seat to another person, or to the computer."))
    @app_commands.rename(incoming_user="with")
    @app_commands.describe(
        member=gettext_noop("Whose seat"), incoming_user=gettext_noop("Who takes it. Leave it out for the computer")
    )
    @app_commands.autocomplete(member=complete_seat)
    async def substitute_player(
        self, interaction: Interaction, member: TextOption, incoming_user: discord.User | None = None
    ) -> None:
        """Request that the seat of `member` go to `incoming_user`, or to the computer if that is None."""

        async def handle_command(context: InteractionContext) -> MessageSpec:
            seat = (await context.build_render_context()).resolve_seat(member)
            incoming_player = (
                None
                if incoming_user is None
                else await _build_incoming_player(context, incoming_user, self.bot.database)
            )
            key = f"{HostActionName.SUBSTITUTE}/{seat}"
            _, receipt = await self.bot.host_action_runner.request_action(context, key, incoming_player)
            return receipt

        await self.router.handle_in_session(interaction, handle_command)

    @group.command(
        name="close", description=gettext_noop("Bring the deadline forward to now, and go straight to the settlement.")
    )
    async def advance_deadline(self, interaction: Interaction) -> None:
        await self._request_host_action(interaction, HostActionName.CLOSE)

    @group.command(name="end", description=gettext_noop("Abandon the game, unscored."))
    async def abandon_game(self, interaction: Interaction) -> None:
        await self._request_host_action(interaction, HostActionName.END)

    @group.command(
        name="rematch", description=gettext_noop("Open a lobby with the same teams, starting from the last result.")
    )
    async def open_rematch(self, interaction: Interaction) -> None:
        action = SharedRoute.HOST_ACTION.with_arguments(HostActionName.REMATCH)
        await self._run_post_game_action(interaction, action, session_lookup.find_finished_session)

    @group.command(name="export", description=gettext_noop("Get the last finished game's record, timeline and scores."))
    async def export_game(self, interaction: Interaction) -> None:
        await self._run_post_game_action(interaction, SharedRoute.EXPORT, session_lookup.find_finished_session)

    @group.command(name="clear", description=gettext_noop("Delete the last finished game's party rooms."))
    async def clear_rooms(self, interaction: Interaction) -> None:
        action = SharedRoute.HOST_ACTION.with_arguments(HostActionName.CLEAR)
        await self._run_post_game_action(interaction, action, session_lookup.find_session_to_clear)

    async def _request_host_action(self, interaction: Interaction, name: HostActionName, *arguments: int) -> None:
        await self.router.handle_action(interaction, SharedRoute.HOST_ACTION.with_arguments(name, *arguments))

    async def _run_post_game_action(self, interaction: Interaction, action: str, find_session: SessionFinder) -> None:
        """Dispatch `action` in the session that `find_session` returns."""

        async def handle_command(context: InteractionContext) -> MessageSpec:
            await self.router.attach_session(context, await find_session(context.session_manager, interaction))
            return await self.router.dispatch_action(context, action)

        await self.router.handle_interaction(interaction, handle_command)
