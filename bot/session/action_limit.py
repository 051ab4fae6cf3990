"""The limits on moves and requests, which keep a game's export under Discord's 10 MiB for a file.

The largest repeatable move takes under 400 bytes of the record, and under 450 of the timeline.
"""

from collections.abc import Callable

from bot.models.session_state import SessionState
from games.core.game import UserError
from i18n import gettext

MAX_ACTIONS_PER_PLAYER = 500
MAX_ACTIONS_PER_GAME = 20_000
"""Reached only after many substitutions, or when computer players bargain for weeks."""
AWAITED_ACTION_RESERVE = 100
"""The additional moves that each player may make while the game is waiting for their seat."""


def check_action_limit(
    session_state: SessionState, user_id: int | None, is_awaited: Callable[[], bool] = lambda: False
) -> None:
    """Raise `UserError` if an action by `user_id` would exceed a limit. None is a computer player.

    An action past a limit can use the reserve if `is_awaited()` is true.
    """
    participant = None if user_id is None else session_state.get_participant(user_id)
    action_count = participant.action_count if participant else 0
    if action_count < MAX_ACTIONS_PER_PLAYER and session_state.action_count < MAX_ACTIONS_PER_GAME:
        return
    has_reserve = action_count < MAX_ACTIONS_PER_PLAYER + AWAITED_ACTION_RESERVE
    if has_reserve and is_awaited():
        return
    if session_state.action_count >= MAX_ACTIONS_PER_GAME:
        cause = gettext(
            "This game has reached its limit of {limit} moves and requests.", limit=format(MAX_ACTIONS_PER_GAME, ",")
        )
    else:
        cause = gettext(
            "You have reached the limit of {limit} moves and requests for one person in a game.",
            limit=MAX_ACTIONS_PER_PLAYER,
        )
    if has_reserve:
        advice = gettext("You can still vote and answer when the game is waiting for you.")
    else:
        advice = gettext("/game leave hands your seat to the computer.")
    raise UserError(f"{cause} {advice}")


def record_action(session_state: SessionState, user_id: int | None) -> None:
    """Count one action against the game's limit and, unless it is None, against that of `user_id`."""
    session_state.action_count += 1
    if participant := None if user_id is None else session_state.get_participant(user_id):
        # Past the game's limit, each player has only `AWAITED_ACTION_RESERVE` actions left.
        minimum_count = MAX_ACTIONS_PER_PLAYER if session_state.action_count > MAX_ACTIONS_PER_GAME else 0
        participant.action_count = max(participant.action_count, minimum_count) + 1
