"""The check of a move whose refusal states a wait as it will pass on the player's own clock."""

import math
from dataclasses import replace

import discord

from cogs.british.formatting.descriptions import BritishContext
from games.british.moves import Move
from games.british.reasons.sitting import CooldownReason
from games.core.game import IllegalMove
from games.core.pace import MINUTE


def check_move(context: BritishContext, move: Move) -> None:
    """Raise `IllegalMove` unless `move` is legal now. The wait for a cool-down includes any quiet hours.

    An error is plain text, so it cannot hold a timestamp.
    """
    try:
        context.view.check_move(move, max(context.play_time, context.view.house.now))
    except IllegalMove as error:
        if not (isinstance(error.reason, CooldownReason) and context.is_by_post):
            raise
        if (end_time := context.compute_unix_time(context.play_time + error.reason.remaining_seconds)) is None:
            raise
        wait_minutes = math.ceil(round(end_time - discord.utils.utcnow().timestamp()) / MINUTE)
        raise IllegalMove(replace(error.reason, remaining_seconds=max(wait_minutes, 1) * MINUTE)) from None
