"""A user's personal settings, which are stored once and copied to their player in each live game."""

import logging
from collections.abc import Callable

from pydantic import ValidationError

from bot.models.session_state import Player, Preferences, ReactionMode
from bot.services.session_manager import SessionManager
from storage import users
from storage.database import Database

log = logging.getLogger(__name__)


async def load_preferences(database: Database, user_id: int) -> Preferences:
    """Return the preferences of `user_id`, or the defaults if none are stored or the row is damaged."""
    try:
        return Preferences.model_validate_json(await users.read_preferences(database, user_id) or "{}")
    except ValidationError:
        log.warning("a row of the preferences table cannot be decoded, so the defaults apply")
        return Preferences()


async def save_preferences(
    session_manager: SessionManager, database: Database, user_id: int, preferences: Preferences
) -> None:
    """Store `preferences` for `user_id`, and apply them to the user's live games."""

    def apply_preferences(player: Player) -> None:
        previous_mode, player.preferences = player.preferences.reaction_mode, preferences
        # A standing order overrides the mode, unless the mode is the later choice.
        if preferences.reaction_mode is ReactionMode.ALWAYS and previous_mode is not ReactionMode.ALWAYS:
            player.standing_order = None
            if player.scheduled_move and not player.scheduled_move.is_chosen:
                player.scheduled_move = None

    await users.write_preferences(database, user_id, preferences.model_dump_json(exclude_defaults=True))
    await _update_players(session_manager, user_id, apply_preferences)


async def save_dm_preference(
    session_manager: SessionManager, database: Database, user_id: int, *, is_enabled: bool
) -> None:
    """Store whether `user_id` takes DMs, and apply that to the user's live games."""

    def apply_dm_preference(player: Player) -> None:
        player.accepts_dms = is_enabled

    await users.set_dms_enabled(database, user_id, is_enabled=is_enabled)
    await _update_players(session_manager, user_id, apply_dm_preference)


async def _update_players(
    session_manager: SessionManager, user_id: int, update_player: Callable[[Player], None]
) -> None:
    for runner in session_manager.list_live_runners(None):
        if runner.session.state.find_player(user_id):
            async with runner.session.begin_transaction() as transaction:
                if player := transaction.session_state.find_player(user_id):
                    update_player(player)
                    transaction.should_refresh_dms = True
