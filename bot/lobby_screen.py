"""Rendering of the lobby's board. Callers hold the session lock."""

from collections.abc import Mapping

import discord

from bot.models.quiet_hours import add_active_seconds
from bot.plugin.presenter import SeatingPlan
from bot.plugin.quiet_hours_text import explain_quiet_hours
from bot.session import lobby
from bot.session.game_session import GameSession
from bot.session.transaction import get_briefing_seconds
from bot.ui.buttons import build_rules_button
from bot.ui.message_spec import BlockSpec, ButtonSpec, ContainerSpec, MessageSpec, Route, SectionSpec, join_lines
from bot.ui.routes import HostActionName, SharedRoute
from bot.ui.text import format_bold
from games.core.pace import DAY, HOUR, MINUTE
from i18n import gettext, ngettext, pgettext
from i18n.formatting import format_duration, format_list


def render_lobby(session: GameSession) -> MessageSpec:
    session_state, presenter, plan = session.state, session.presenter, lobby.plan_seating(session.model)
    join_buttons = [ButtonSpec(gettext("Join"), Route(SharedRoute.JOIN), "primary")]
    if any(plan.sides):
        join_buttons += [
            ButtonSpec(gettext("Join {party}", party=label), Route(SharedRoute.JOIN.with_arguments(side)))
            for side, label in presenter.side_labels.items()
        ]
    start_route = Route(SharedRoute.HOST_ACTION.with_arguments(HostActionName.START))
    blocks: list[BlockSpec] = [
        join_lines(
            presenter.description,
            "",
            plan.notes,
            _format_length(session, plan),
            explain_quiet_hours(quiet_hours) if (quiet_hours := session_state.effective_quiet_hours) else None,
            "",
            [_format_side_members(plan, side, presenter.side_labels) for side in dict.fromkeys(plan.sides)],
            gettext("-# Not listed? Join, and I will DM you your cards."),
        ),
        join_buttons,
        SectionSpec(_format_start(session), ButtonSpec(gettext("Start"), start_route, "success")),
    ]
    other_buttons = [
        ButtonSpec(gettext("Leave"), Route(SharedRoute.LEAVE)),
        ButtonSpec(gettext("Options"), Route(SharedRoute.LOBBY_OPTIONS)),
        build_rules_button(),
    ]
    return MessageSpec(containers=[ContainerSpec(presenter.title, blocks)], rows=[other_buttons])


def _format_start(session: GameSession) -> str:
    """Name the host, and say how the game starts or the lobby closes."""
    session_state = session.state
    if session_state.host_id:
        host_text = gettext("{name} is the host.", name=format_bold(session_state.host_name))
        authority_text = gettext("The host or a majority starts the game.")
    else:
        host_text, authority_text = gettext("There is no host."), gettext("Whoever joins first is the host.")
    if starts_at := session_state.lobby_schedule.starts_at:
        start_text = gettext(
            "⏰ **It starts {relative_time}**, on {time}.",
            relative_time=f"<t:{round(starts_at)}:R>",
            time=f"<t:{round(starts_at)}:f>",
        )
        subtext = gettext("I will ping those who joined. The host can start sooner.")
        return join_lines(start_text, f"-# {host_text} {subtext}")
    expiry_text = gettext(
        "If nobody new joins, this lobby closes {relative_time}.",
        relative_time=session.model.format_relative_time(session_state.expires_at or 0),
    )
    return join_lines(host_text, f"-# {authority_text} {expiry_text}")


def _format_side_members(plan: SeatingPlan, side: str | None, side_labels: Mapping[str, str]) -> str:
    seats = [player for player, seat_side in zip(plan.seats, plan.sides, strict=True) if seat_side == side]
    names = [format_bold(player.name) for player in seats if player]
    if computer_count := len(seats) - len(names):
        names.append(ngettext("{count} computer player", "{count} computer players", computer_count))
    label = side_labels[side] if side else pgettext("list of players", "Playing")
    return f"{label}: {format_list(names)}"


def _format_length(session: GameSession, plan: SeatingPlan) -> str:
    """Describe the usual length of the game in `plan`, and the time by which it must end, in calendar time."""
    session_state, starts_at = session.state, session.state.lobby_schedule.starts_at
    start_time = starts_at or discord.utils.utcnow().timestamp()
    usual_end_time, latest_end_time = (
        add_active_seconds(
            session_state.effective_quiet_hours, start_time, seconds + get_briefing_seconds(session_state)
        )
        for seconds in (plan.usual_duration_seconds, plan.max_duration_seconds)
    )
    usual_seconds = round(usual_end_time - start_time)
    unit_seconds = next(unit for unit in (DAY, HOUR, 5 * MINUTE, MINUTE) if usual_seconds >= 2 * unit or unit == MINUTE)
    duration = format_duration(round(usual_seconds / unit_seconds) * unit_seconds)
    timestamp_style = "f" if starts_at or latest_end_time - start_time > 12 * HOUR else "t"
    end_time = f"<t:{round(latest_end_time) // MINUTE * MINUTE + MINUTE}:{timestamp_style}>"
    if starts_at:
        return gettext(
            "It usually takes about {duration}.\n-# If every timer runs out, it ends by {end_time}.",
            duration=duration,
            end_time=end_time,
        )
    return gettext(
        "It usually takes about {duration}.\n-# If it starts now and every timer runs out, it ends by {end_time}.",
        duration=duration,
        end_time=end_time,
    )
