"""The `/privacy` command: the privacy notice, the DM preference and erasure."""

from enum import StrEnum
from functools import partial

from discord import app_commands

from bot.client.bot import Backbench
from bot.client.maintenance import GUILD_RETENTION_DAYS
from bot.interactions.context import ActionHandler, InteractionContext
from bot.services.erasure import erase_user
from bot.services.preferences import save_dm_preference
from bot.ui.message_spec import ButtonSpec, EmbedSpec, MessageSpec, Route
from bot.ui.routes import SharedRoute
from bot.ui.wizard import Wizard
from cogs.shared.base import BaseCog, Interaction
from i18n import gettext, gettext_noop, lazy_gettext, ngettext
from storage import users
from storage.database import Database

PRIVACY_NOTICE_TEXT = lazy_gettext(
    "For each game that you join or host I keep your Discord id, your name as it was then, whether you are an "
    "administrator, when you held a seat, your cards, your moves and your score. I use them to run the game, for "
    "its record and for `/standings`. I also keep your `/settings`.\n\n"
    "Discord sends me the text of your message if it mentions me. I do not use that text, and I keep nothing that "
    "you write in a channel. I keep your note on an offer until the offer closes, and which seats are in each "
    "`/talk` conversation. Nothing goes to anyone but Discord.\n\n"
    "A server's games are deleted {retention_days} days after it removes me. **Forget me** takes your id and name "
    "out of every game now, and deletes your settings. Messages already posted stay in Discord, as do records that "
    "people have exported."
)


class PrivacyActionName(StrEnum):
    """Identify the argument of `SharedRoute.PRIVACY`. Posted messages contain these values, so none can change."""

    ENABLE_DMS = "dms"
    DISABLE_DMS = "quiet"
    ERASE_USER = "forget"


def _build_route(action_name: PrivacyActionName) -> Route:
    return Route(SharedRoute.PRIVACY.with_arguments(action_name))


async def _confirm_and_erase(context: InteractionContext, wizard: Wizard, database: Database) -> str:
    """Prompt for confirmation, erase the user of `context`, and return the receipt."""
    wizard.cancel_action = SharedRoute.PRIVACY
    wizard.ask_confirmation(
        gettext("Your name and your place in the standings will go from every game, for good."),
        gettext("Forget me"),
        "danger",
    )
    context.consume_rate_limit(10)
    game_count = await erase_user(context.session_manager, database, context.user_id)
    return ngettext("You are forgotten, from {count} game.", "You are forgotten, from {count} games.", game_count)


async def _set_dm_preference(context: InteractionContext, database: Database, *, is_enabled: bool) -> str:
    """Store `is_enabled` for the user of `context`, apply it to their live games, and return the receipt."""
    context.consume_rate_limit(1)
    await save_dm_preference(context.session_manager, database, context.user_id, is_enabled=is_enabled)
    if is_enabled:
        return gettext("I will DM you your cards.")
    return gettext("I will send you no DMs. `/hand` has all that you need.")


async def _handle_privacy(
    context: InteractionContext, wizard: Wizard, action_name: str, *, database: Database
) -> MessageSpec:
    """Apply `action_name` if it is a `PrivacyActionName`, and return the privacy notice with its buttons."""
    receipt = ""
    if action_name == PrivacyActionName.ERASE_USER:
        receipt = await _confirm_and_erase(context, wizard, database)
    elif action_name in (PrivacyActionName.ENABLE_DMS, PrivacyActionName.DISABLE_DMS):
        receipt = await _set_dm_preference(context, database, is_enabled=action_name == PrivacyActionName.ENABLE_DMS)
    if await users.has_dms_enabled(database, context.user_id):
        dm_button = ButtonSpec(gettext("No DMs, please"), _build_route(PrivacyActionName.DISABLE_DMS))
    else:
        dm_button = ButtonSpec(gettext("DM me my cards"), _build_route(PrivacyActionName.ENABLE_DMS))
    return MessageSpec(
        receipt,
        [EmbedSpec(gettext("What I keep"), PRIVACY_NOTICE_TEXT.format(retention_days=GUILD_RETENTION_DAYS))],
        [[dm_button, ButtonSpec(gettext("Forget me"), _build_route(PrivacyActionName.ERASE_USER), "danger")]],
    )


def build_action_handlers(bot: Backbench) -> dict[str, ActionHandler]:
    """Return this module's action handlers by name, bound to the services of `bot` that each needs."""
    return {SharedRoute.PRIVACY: partial(_handle_privacy, database=bot.database)}


class PrivacyCommands(BaseCog):
    """Define `/privacy`."""

    @app_commands.command(
        name="privacy", description=gettext_noop("See what I keep about you, turn DMs off, or be forgotten.")
    )
    async def show_privacy_notice(self, interaction: Interaction) -> None:
        await self.router.handle_interaction(
            interaction, lambda context: self.router.dispatch_action(context, SharedRoute.PRIVACY)
        )
