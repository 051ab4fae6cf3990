"""The handler that shows a hand and, to a player who returns to a game by post, what they have missed."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import NamedTuple

import discord

from bot.client.bot import Backbench
from bot.interactions.context import ActionHandler, InteractionContext
from bot.models.session_state import Player
from bot.plugin.journal import render_journal_lines
from bot.plugin.message_registry import MessageContext
from bot.session import visits
from bot.session.game_session import GameSession
from bot.session.pending_items import format_pending_items, list_pending_items
from bot.ui.buttons import build_catch_up_button, build_hand_button
from bot.ui.message_spec import BlockSpec, ButtonSpec, ContainerSpec, MessageSpec, Route, join_lines
from bot.ui.routes import SharedRoute
from bot.ui.wizard import UnknownComponentError, Wizard
from i18n import gettext, ngettext
from storage import games
from storage.database import Database

MAX_SUMMARY_LINES, MAX_SUMMARY_LENGTH, MAX_SCANNED_LINES = 5, 500, 60
PAGE_LINE_COUNT = 15
VISIT_REFRESH_SECONDS = 60
"""A visit that is more recent than this, and has seen every line, is not stored again."""


class RenderedLine(NamedTuple):
    """Hold the message key and the text of one journal line."""

    key: str | None
    text: str


async def _handle_hand(context: InteractionContext, wizard: Wizard, _: str, *, database: Database) -> MessageSpec:
    session, hand = context.session, await context.render_hand()
    if not session.state.is_by_post:
        return hand
    async with session.lock:
        player, unix_time = context.require_player(), discord.utils.utcnow().timestamp()
        last_visit, line_count = player.last_visit, session.state.journal_line_count
        is_returning = visits.is_returning(player, unix_time)
    first_index = last_visit.journal_line_count
    if first_index < line_count or unix_time - last_visit.unix_time > VISIT_REFRESH_SECONDS:
        async with session.begin_transaction() as transaction:
            visits.record_visit(transaction.session_state, context.require_player(), unix_time)
    # A first visit has no earlier one to catch up from, unless play has begun.
    if not (is_returning and first_index < line_count and (last_visit.unix_time or session.state.last_step_time)):
        return hand
    lines = await _load_lines(context, database, max(first_index, line_count - MAX_SCANNED_LINES), line_count)
    async with session.lock:
        summary = _build_summary(session, context.require_player(), lines, first_index, line_count)
    # A phone shows the end of a long message, and the hand's own next step is at its start.
    return replace(hand, containers=[*hand.containers, summary])


def _select_lines(lines: Sequence[RenderedLine], own_name: str, headline_keys: Collection[str]) -> list[str]:
    """Return, in order, the texts of as many `lines` as fit the summary.

    Those that have `own_name` or one of `headline_keys` are preferred, and then the latest.
    """
    is_important = [own_name in line.text or line.key in headline_keys for line in lines]
    indexes = sorted(range(len(lines)), key=lambda index: (is_important[index], index))[-MAX_SUMMARY_LINES:]
    while len(indexes) > 1 and sum(len(lines[index].text) for index in indexes) > MAX_SUMMARY_LENGTH:
        del indexes[0]
    return [lines[index].text for index in sorted(indexes)]


def _build_summary(
    session: GameSession, player: Player, lines: Sequence[RenderedLine], first_index: int, line_count: int
) -> ContainerSpec:
    """Summarize `lines`, the latest of those from `first_index` up to `line_count`, and list what awaits `player`."""
    assert player.seat is not None
    context = MessageContext(session.state, session.model.build_render_context, len(session.state.tenures))
    texts = _select_lines(lines, context.format_seat(player.seat), session.presenter.headline_keys)
    item_lines = format_pending_items(context, list_pending_items(session.model, player, is_private=True))
    blocks: list[BlockSpec] = [join_lines(texts)]
    if len(texts) < (unseen_count := line_count - first_index):
        blocks.append([build_catch_up_button(first_index, unseen_count)])
    if item_lines:
        blocks.append(join_lines(gettext("**Waiting for you**, in your hand above:"), item_lines))
    return ContainerSpec(gettext("Since you last looked"), blocks)


async def _load_lines(context: InteractionContext, database: Database, start: int, stop: int) -> list[RenderedLine]:
    """Return each journal line whose index is from `start` up to `stop`."""
    session = context.session
    async with session.lock:
        stored_lines = await games.load_recent_lines(database, session.id, session.state.journal_line_count - start)
        get_render_context = cache(session.model.build_render_context)
        return [
            RenderedLine(
                line.get("key") if isinstance(line, dict) else None,
                join_lines(render_journal_lines([line], session.state, get_render_context)),
            )
            for line in stored_lines[: stop - start]
        ]


async def _handle_catch_up(
    context: InteractionContext, wizard: Wizard, argument: str, *, database: Database
) -> MessageSpec:
    """Return one page of the journal, from the line index `argument`."""
    line_count = context.session.state.journal_line_count
    if not (argument.isdecimal() and (start := int(argument)) < line_count):
        raise UnknownComponentError
    stop = min(start + PAGE_LINE_COUNT, line_count)
    buttons = [build_hand_button()]
    if stop < line_count:
        label = ngettext("Next ({count} more)", "Next ({count} more)", line_count - stop)
        buttons.insert(0, ButtonSpec(label, Route(SharedRoute.CATCH_UP.with_arguments(stop))))
    text = join_lines(line.text for line in await _load_lines(context, database, start, stop))
    return MessageSpec(containers=[ContainerSpec(gettext("Since you last looked"), [text])], rows=[buttons])


def build_action_handlers(bot: Backbench) -> dict[str, ActionHandler]:
    """Return this module's action handlers by name, bound to the services of `bot` that each needs."""
    return {
        SharedRoute.HAND: partial(_handle_hand, database=bot.database),
        SharedRoute.CATCH_UP: partial(_handle_catch_up, database=bot.database),
    }
