"""The `/hand`, `/who` and `/vote` commands."""

from typing import Any

from discord import app_commands

from bot.interactions.context import ActionHandler, InteractionContext
from bot.plugin.render_context import RenderContext
from bot.session import player_moves
from bot.session.game_session import GameSession
from bot.ui import text
from bot.ui.buttons import build_talk_button
from bot.ui.message_spec import ButtonSpec, MessageSpec, Route
from bot.ui.options import Option
from bot.ui.routes import SharedRoute
from bot.ui.wizard import Wizard
from cogs.shared.autocomplete import (
    AutocompleteChoices,
    TextOption,
    complete_lookup_seat,
    filter_suggestions,
    parse_suggested_move,
)
from cogs.shared.base import BaseCog, Interaction
from games.core.game import UserError
from i18n import gettext, gettext_noop, lazy_gettext
from i18n.formatting import format_list

VOTE_SYNONYMS = ({"aye", "yes", "yea", "for", "y"}, {"no", "nay", "against", "n"})


async def _handle_member_info(context: InteractionContext, wizard: Wizard, _: str) -> MessageSpec:
    render_context = await context.build_render_context(allow_ended=True)
    wizard.title = gettext("Who's who")
    seat = wizard.ask_choice(
        gettext("Whose cards and record?"),
        [Option(seat, label, seat) for seat, label in enumerate(render_context.seat_labels)],
    )
    async with context.session.lock:
        public_context = context.session.model.build_render_context()
    buttons = [
        ButtonSpec(gettext("Someone else"), Route(SharedRoute.MEMBER_INFO)),
        ButtonSpec(gettext("Back"), Route(wizard.cancel_action)),
    ]
    if context.is_seated and seat != render_context.seat and public_context.is_human(seat):
        buttons.insert(0, build_talk_button(seat))
    # Every user gets the public view, even of their own seat.
    return MessageSpec(embeds=context.session.presenter.render_member_info(public_context, seat), rows=[buttons])


async def _handle_take_back(context: InteractionContext, wizard: Wizard, move_json: str) -> MessageSpec:
    async with context.begin_transaction() as transaction:
        player_moves.take_back_move(transaction, context.require_player(), move_json)
    return (await context.render_hand()).prepend_text(gettext("Your vote is taken back, and nobody saw it."))


async def _handle_more_time(context: InteractionContext, wizard: Wizard, prompt_key: str) -> MessageSpec:
    async with context.begin_transaction() as transaction:
        player_moves.cancel_automatic_answer(transaction, context.require_player(), prompt_key)
    return (await context.render_hand()).prepend_text(gettext("The game is waiting for your answer."))


ACTION_HANDLERS: dict[str, ActionHandler] = {
    SharedRoute.TAKE_BACK: _handle_take_back,
    SharedRoute.MORE_TIME: _handle_more_time,
    SharedRoute.MEMBER_INFO: _handle_member_info,
}


async def _complete_vote_choice(interaction: Interaction, current: str) -> AutocompleteChoices:
    """Suggest votes. Each value is an encoded move, so one selected in this ballot cannot count in the next."""

    def list_suggestions(session: GameSession) -> list[tuple[str, str]]:
        if not (player := session.state.find_player(interaction.user.id)):
            return []
        render_context = session.model.build_render_context(player)
        votes = session.presenter.get_vote_choices(render_context)
        return filter_suggestions(((label, render_context.encode_move(move)) for label, move in votes.items()), current)

    return await interaction.client.router.list_autocomplete_choices(interaction, list_suggestions)


def _resolve_vote(session: GameSession, context: RenderContext[Any], query: str) -> Any:
    """Return the vote that `query` names: an autocomplete value, a label, a synonym or a player."""
    votes = session.presenter.get_vote_choices(context)
    labels = list(votes)
    if suggested_move := parse_suggested_move(context, query):
        if suggested_move not in votes.values():
            raise UserError(gettext("That ballot has closed. Another is open: see /hand."))
        return suggested_move
    if text.parse_mention(query) is None:
        normalized_query = text.normalize_unquoted_name(query)
        synonyms = next((synonym_set for synonym_set in VOTE_SYNONYMS if normalized_query in synonym_set), set())
        indexes = text.find_equal_names(query, labels)
        indexes = indexes or [index for index, label in enumerate(labels) if text.normalize_name(label) in synonyms]
        if indexes:
            return votes[labels[indexes[0]]]
        if synonyms and len(normalized_query) > 1:
            # Otherwise "for" would be a final vote for a candidate called Bradford.
            raise UserError(
                gettext("This ballot is not a yes or no question. Choose {options}.", options=format_list(labels, "or"))
            )
        if not text.find_equal_names(query, context.seat_labels):
            return votes[
                labels[text.resolve_name(query, labels, lazy_gettext("There is no choice {query}. Choose {options}."))]
            ]
    # A mention or a full name means that player, and never a candidate whose name merely contains it.
    label = context.seat_labels[context.resolve_seat(query)]
    if label not in votes:
        raise UserError(
            gettext(
                "{name} is not a choice in this ballot. Choose {options}.",
                name=label,
                options=format_list(labels, "or"),
            )
        )
    return votes[label]


class PlayerCommands(BaseCog):
    """Define `/hand`, `/who` and `/vote`."""

    @app_commands.command(name="hand", description=gettext_noop("See your cards, and every move that is open to you."))
    async def show_hand(self, interaction: Interaction) -> None:
        await self.router.handle_action(interaction, SharedRoute.HAND)

    @app_commands.command(name="who", description=gettext_noop("See what is public about a player."))
    @app_commands.describe(member=gettext_noop("Any player"))
    @app_commands.autocomplete(member=complete_lookup_seat)
    async def show_member_info(self, interaction: Interaction, member: TextOption | None = None) -> None:
        await self.router.submit_move(
            interaction,
            None,
            lambda render_context: render_context.build_route(SharedRoute.MEMBER_INFO, member),
            is_for_move=False,
            is_public_lookup=True,
        )

    @app_commands.command(name="vote", description=gettext_noop("Vote in the open ballot."))
    @app_commands.describe(choice=gettext_noop("Aye, No, Abstain, or a candidate"))
    @app_commands.autocomplete(choice=_complete_vote_choice)
    async def cast_vote(self, interaction: Interaction, choice: TextOption) -> None:
        async def handle_command(context: InteractionContext) -> MessageSpec:
            render_context = await context.build_render_context(is_for_move=True)
            return await self.router.dispatch_action(
                context, render_context.encode_move(_resolve_vote(context.session, render_context, choice))
            )

        await self.router.handle_in_session(interaction, handle_command)
