"""Rendering of boards and hands with their stage notices. Callers hold the session lock."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple, TypeGuard

from bot.lobby_screen import render_lobby
from bot.models.quiet_hours import QuietHours
from bot.models.session_state import Player, Stage
from bot.plugin.quiet_hours_text import format_quiet_hours
from bot.plugin.render_context import RenderContext
from bot.session import conversations, notices, outage_notices
from bot.session.game_session import GameSession
from bot.ui import layout
from bot.ui.buttons import build_hand_button, build_rules_button, build_talk_button
from bot.ui.message_spec import MAX_BUTTONS_PER_ROW, ButtonSpec, ContainerSpec, MessageSpec, Route, join_lines
from bot.ui.routes import HostActionName, SharedRoute
from games.core.game import UserError
from i18n import gettext, ngettext
from storage.destination import HOUSE, build_room_destination

NOTICE_EMBED_COLOUR = 0xD9A521
MAX_CONVERSATIONS_IN_HAND = 3
RESERVED_TEXT_LENGTH = 460
"""The share of a message that the list of conversations leaves for a receipt and the link to the party's room."""


class Board(NamedTuple):
    """Hold a rendered board and its `key`."""

    key: str
    """The board is reposted when this changes, and is otherwise edited."""
    spec: MessageSpec


def build_board(key: str, spec: MessageSpec) -> Board:
    """Return the board that shows `spec` as one Components V2 message."""
    spec = replace(spec, embeds=(), containers=layout.list_containers(spec))
    return Board(key, layout.truncate_to_one_message(spec))


def render_board(session: GameSession, side: str | None) -> Board | None:
    """Render the board for the room of `side`, or for the House if `side` is None. Return None if there is none."""
    session_state = session.state
    if session_state.stage is Stage.LOBBY:
        return None if side else build_board("lobby", render_lobby(session))
    if not session_state.is_dealt:
        return None
    context, destination = session.model.build_render_context(), build_room_destination(side) if side else HOUSE
    prompt_keys = [
        prompt.key for prompt in session.presenter.list_prompts(context) if prompt.destination == destination
    ]
    board_key = "/".join([session_state.stage, session.presenter.get_board_key(context.view, side), *prompt_keys])
    spec = _add_stage_notice(
        session, session.presenter.render_board(context, side), [build_hand_button()], show_ready_count=not side
    )
    return build_board(board_key, _add_quiet_hours(spec, context.quiet_hours))


def _add_quiet_hours(board: MessageSpec, quiet_hours: QuietHours | None) -> MessageSpec:
    """Return `board` with `quiet_hours` at the end of its last text block, so that it needs no more components."""
    if quiet_hours is None:
        return board
    *containers, last_container = layout.list_containers(board)
    blocks = list(last_container.blocks)
    index = max((index for index, block in enumerate(blocks) if isinstance(block, str)), default=-1)
    blocks.insert(index + 1, f"-# {format_quiet_hours(quiet_hours)}")
    return replace(board, embeds=(), containers=[*containers, replace(last_container, blocks=blocks)])


def render_hand(session: GameSession, player: Player) -> MessageSpec:
    """Render the hand of `player`. Raise `UserError` unless the game is dealt and live."""
    if not session.state.is_dealt:
        raise UserError(notices.explain_moves_unavailable(session.state))
    context = session.model.build_render_context(player)
    spec = _add_stage_notice(
        session,
        session.presenter.render_hand(context),
        [],
        show_ready_count=False,
        show_ready_button=not player.is_ready,
    )
    spec = _add_conversations(spec, session, context)
    side = session.presenter.get_side(context.view, player.seat or 0)
    delivery_state = session.delivery_states.get(build_room_destination(side)) if side else None
    if delivery_state and delivery_state.channel_id:
        channel = f"<#{delivery_state.channel_id}>"
        return spec.prepend_text(gettext("-# Your party talks and votes in {channel}.", channel=channel))
    return spec


def list_conversation_lines(session: GameSession, context: RenderContext[Any]) -> list[str]:
    """Return a line for each conversation of `context.seat`, the most recently requested first."""
    assert context.seat is not None
    lines = []
    own_conversations = conversations.list_conversations(session.state, context.seat)
    for conversation in sorted(own_conversations, key=lambda conversation: conversation.requested_at, reverse=True):
        names = context.format_seats(seat for seat in conversation.seats if seat != context.seat)
        delivery_state = session.delivery_states.get(conversation.destination)
        if delivery_state and delivery_state.channel_id:
            lines.append(gettext("💬 With {names}: {channel}", names=names, channel=f"<#{delivery_state.channel_id}>"))
        else:
            lines.append(gettext("💬 With {names}: no channel yet", names=names))
    return lines


def _add_conversations(hand: MessageSpec, session: GameSession, context: RenderContext[Any]) -> MessageSpec:
    """Return `hand` with a Talk button, and with as many of its seat's conversations as fit one message."""
    lines = list_conversation_lines(session, context)
    if not lines and len(context.seats_by_user_id) < 2:
        return hand
    hand_with_button = _add_button(hand, build_talk_button())
    if layout.fits_one_message(hand_with_button.prepend_text("…")):
        hand = hand_with_button
    if not lines:
        return hand
    for listed_count in range(min(len(lines), MAX_CONVERSATIONS_IN_HAND), -1, -1):
        listed_lines = lines[:listed_count]
        if listed_count < len(lines):
            listed_lines.append(
                ngettext("💬 {count} conversation: see `/talk`", "💬 {count} conversations: see `/talk`", len(lines))
            )
        spec = hand.prepend_text(join_lines(f"-# {line}" for line in listed_lines))
        if layout.measure_text(spec) + RESERVED_TEXT_LENGTH <= layout.MAX_LAYOUT_TEXT_LENGTH:
            break
    return spec


def _add_button(hand: MessageSpec, button: ButtonSpec) -> MessageSpec:
    """Return `hand` with `button` in the row that has Refresh or How to play, or else in a new row."""

    def has_space(block: object) -> TypeGuard[Sequence[ButtonSpec]]:
        return (
            isinstance(block, list | tuple)
            and len(block) < MAX_BUTTONS_PER_ROW
            and any(item.route.action in (SharedRoute.HAND, SharedRoute.RULES) for item in block)
        )

    blocks = [*(block for container in hand.containers for block in container.blocks), *hand.rows]
    if not (row := next(filter(has_space, blocks), None)):
        return replace(hand, rows=[*hand.rows, [button]])
    containers = [
        replace(container, blocks=[[*row, button] if block is row else block for block in container.blocks])
        for container in hand.containers
    ]
    return replace(hand, containers=containers, rows=[[*row, button] if item is row else item for item in hand.rows])


def _add_stage_notice(
    session: GameSession,
    spec: MessageSpec,
    leading_buttons: list[ButtonSpec],
    *,
    show_ready_count: bool,
    show_ready_button: bool = True,
) -> MessageSpec:
    """Put the reason that the clock is stopped first in `spec`, and replace its controls in a pause or a briefing."""
    session_state = session.state
    lines, buttons = [outage_notices.explain_clock_stopped(session_state)], []
    is_suspended = session_state.is_paused or session_state.stage is Stage.BRIEFING
    if session_state.is_paused:
        resume_route = Route(SharedRoute.HOST_ACTION.with_arguments(HostActionName.RESUME))
        buttons.append(ButtonSpec(gettext("Resume"), resume_route, "success"))
    elif is_suspended:
        buttons += [ButtonSpec(gettext("I'm ready"), Route(SharedRoute.READY), "success")] * show_ready_button
        lines.append(
            _format_briefing_notice(session, show_ready_count=show_ready_count, is_ready=not show_ready_button)
        )
    if not (text := join_lines(*lines)):
        return spec
    if is_suspended:
        spec = replace(layout.remove_controls(spec), rows=[[*leading_buttons, *buttons, build_rules_button()]])
    return replace(spec, containers=[ContainerSpec("", [text], NOTICE_EMBED_COLOUR), *spec.containers])


def _format_briefing_notice(session: GameSession, *, show_ready_count: bool, is_ready: bool) -> str:
    session_state = session.state
    sentences = [gettext("You are ready.") if is_ready else gettext("Read your cards, then press **I'm ready**.")]
    if session_state.briefing_remaining is None:
        relative_time = session.model.format_relative_time(session_state.expires_at or 0)
        sentences.append(
            gettext("The clock starts when most people are, or {relative_time}.", relative_time=relative_time)
        )
    else:
        sentences.append(gettext("The clock starts when most people are."))
    if show_ready_count:
        ready_count = sum(player.is_ready for player in session_state.players)
        sentences.append(
            gettext(
                "Ready so far: {ready_count} of {player_count}.",
                ready_count=ready_count,
                player_count=len(session_state.players),
            )
        )
    return " ".join(sentences)
