"""The `/rules` command, its autocomplete and the handler of its components."""

import discord
from discord import app_commands

from bot.interactions import session_lookup
from bot.interactions.context import ActionHandler, InteractionContext
from bot.services.session_manager import SessionManager
from bot.ui import text
from bot.ui.message_spec import MAX_SELECT_OPTIONS, MessageSpec
from bot.ui.routes import SharedRoute
from bot.ui.wizard import Wizard
from cogs.shared.autocomplete import AutocompleteChoices, TextOption
from cogs.shared.base import BaseCog, Interaction
from cogs.shared.rules import screens
from cogs.shared.rules.pages import Passage, load_passages_by_key, load_topics
from cogs.shared.rules.search import get_index
from i18n import gettext_noop


async def _handle_rules(context: InteractionContext, wizard: Wizard, joined_keys: str) -> MessageSpec:
    """Show the passage that the answer in `wizard` indexes: among `joined_keys`, or if that is empty, the topics."""
    game_kind = (
        context.session.state.kind
        if context.game_id
        else await _find_game_kind(context.session_manager, context.interaction)
    )
    index = wizard.consume_answer()
    if joined_keys:
        # An upgrade may have renamed a passage since the component was sent.
        results = [load_passages_by_key().get(key) for key in joined_keys.split(screens.KEY_SEPARATOR)]
        if index is not None and index < len(results) and (passage := results[index]):
            return screens.render_results([result for result in results if result], passage, game_kind)
    elif index is not None and index < len(load_topics()):
        return screens.render_topic(load_topics()[index])
    return screens.render_topic(screens.get_first_topic(game_kind))


ACTION_HANDLERS: dict[str, ActionHandler] = {SharedRoute.RULES: _handle_rules}


async def _find_game_kind(session_manager: SessionManager, interaction: discord.Interaction) -> str | None:
    sessions = await session_lookup.find_sessions(session_manager, interaction, is_public_lookup=True)
    return sessions[0].state.kind if sessions else None


def find_passages(query: str, game_kind: str | None, *, is_partial: bool = False) -> list[Passage]:
    """Return the results for `query`. If it is a label, as autocomplete submits, that passage comes first."""
    normalized_query = text.normalize_unquoted_name(query)
    for passage in load_passages_by_key().values():
        if text.normalize_name(passage.label) == normalized_query:
            related_passages = get_index().search_passages(passage.title, passage.game_kind or game_kind)
            return list(dict.fromkeys([passage, *related_passages]))
    return get_index().search_passages(query, game_kind, is_partial=is_partial)


def _render_answer(query: str, game_kind: str | None) -> MessageSpec:
    if results := find_passages(query, game_kind):
        return screens.render_results(results, results[0], game_kind)
    return screens.render_no_results(query, get_index().search_passages(query, game_kind, is_lenient=True), game_kind)


async def _complete_topic(interaction: Interaction, current: str) -> AutocompleteChoices:
    game_kind = await _find_game_kind(interaction.client.session_manager, interaction)
    if current.strip():
        passages = await interaction.client.clock.scheduler.run_job(
            lambda: find_passages(current, game_kind, is_partial=True)
        )
    else:
        passages = sorted(load_topics(), key=lambda topic: topic.game_kind != game_kind)
    labels = (text.truncate_text(passage.label, 100) for passage in passages[:MAX_SELECT_OPTIONS])
    return [app_commands.Choice(name=label, value=label) for label in labels]


class RulesCommands(BaseCog):
    """Define `/rules`."""

    @app_commands.command(name="rules", description=gettext_noop("Read how to play, or ask about the rules."))
    @app_commands.describe(topic=gettext_noop("A word or a question. Leave it out for the game in a minute"))
    @app_commands.autocomplete(topic=_complete_topic)
    async def show_rules(self, interaction: Interaction, topic: TextOption | None = None) -> None:
        async def handle_command(context: InteractionContext) -> MessageSpec:
            game_kind = await _find_game_kind(context.session_manager, interaction)
            if not topic:
                return screens.render_topic(screens.get_first_topic(game_kind))
            return await self.bot.clock.scheduler.run_job(lambda: _render_answer(topic, game_kind))

        await self.router.handle_interaction(interaction, handle_command)
