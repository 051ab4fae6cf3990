"""The "Skip ahead" button: running the clock to the next deadline."""

import asyncio
import math
from collections.abc import Iterator
from typing import NamedTuple

from bot.client.bot import Backbench
from bot.demo.browser.player import Player
from bot.demo.browser.simulation import LiveSimulation
from bot.models.session_state import Player as SessionPlayer
from bot.models.session_state import Stage
from bot.runtime.clock import TIMER_TOLERANCE_SECONDS
from bot.session.game_session import GameSession
from games.core.game import UserError
from i18n import gettext
from i18n.formatting import format_duration

STEP_MARGIN_SECONDS = 0.01
"""Added to each step, so that timers which differ only by a rounding error fire in the same step."""


class SkipEnd(NamedTuple):
    """Hold the users whose ping interrupted a skip, and those whose prompt expired at its deadline."""

    pinged_user_ids: frozenset[int] = frozenset()
    expired_user_ids: frozenset[int] = frozenset()


class SkipRunner:
    """Run one skip of `simulation` at a time."""

    def __init__(self, simulation: LiveSimulation) -> None:
        self._simulation, self._bot = simulation, simulation.simulator.bot
        self._lock = asyncio.Lock()

    def is_prompted(self, player: Player) -> bool:
        """Return whether `player` has an unanswered prompt, which a skip would let expire."""
        return player.member.id in _iter_prompted_user_ids(self._bot, math.inf)

    async def skip_ahead(self, requester: Player) -> None:
        """Advance to the next deadline that changes what a player sees, or until a player is pinged."""
        if self._lock.locked():
            raise UserError(gettext("Another tab is already skipping ahead."))
        if _find_next_deadline(self._bot) is None:
            raise UserError(gettext("There is nothing to skip. Start or resume a game first."))
        simulation, end = self._simulation, None
        start_time = simulation.simulator.env.now()
        async with self._lock:
            while end is None:
                # The simulator is released between steps, so that pages are updated and other tabs can act.
                async with simulation.begin_operation():
                    end = await self._run_step()
        async with simulation.begin_change():
            seconds = (simulation.simulator.env.now() - start_time).total_seconds()
            for player in simulation.players.values():
                player.set_status(_describe_skip(player, requester, seconds, end))

    async def _run_step(self) -> SkipEnd | None:
        """Advance to the bot's next timer, and return None if the skip should continue."""
        simulation, bot = self._simulation, self._bot
        if (deadline := _find_next_deadline(bot)) is None:
            return SkipEnd()
        previous_views = {player: simulation.get_view(player) for player in simulation.players.values()}
        expiring_user_ids = frozenset(_iter_prompted_user_ids(bot, deadline))
        step_seconds = min(simulation.timer_queue.get_idle_seconds(), deadline - bot.clock.get_time())
        await simulation.advance_time(step_seconds + STEP_MARGIN_SECONDS)
        is_view_changed, pinged_user_ids = False, set()
        for player, previous in previous_views.items():
            for rendered in simulation.get_view(player).iter_changed_messages(previous):
                is_view_changed = True
                if rendered.is_ping and not previous.find_message(rendered.message.channel.id, rendered.message.id):
                    pinged_user_ids.add(player.member.id)
        if is_view_changed and _is_reached(deadline, bot.clock.get_time()):
            return SkipEnd(expired_user_ids=expiring_user_ids)
        return SkipEnd(frozenset(pinged_user_ids)) if pinged_user_ids else None


def _describe_skip(reader: Player, requester: Player, seconds: float, end: SkipEnd) -> str:
    """Return the status for `reader`. It has nothing about another player's pings or prompts, which may be private."""
    duration = format_duration(max(round(seconds), 1))
    if reader is requester:
        sentences = [gettext("Skipped {duration}.", duration=duration)]
    else:
        sentences = [gettext("{name} skipped {duration}.", name=requester.member.name, duration=duration)]
    if reader.member.id in end.pinged_user_ids:
        sentences.append(gettext("There is a message for you."))
    if reader.member.id in end.expired_user_ids:
        sentences.append(gettext("Your time to answer ran out."))
    return " ".join(sentences)


def _is_reached(deadline: float, clock_time: float) -> bool:
    """Return whether `clock_time` is at `deadline`, allowing for a timer that fires slightly early."""
    return deadline <= clock_time + TIMER_TOLERANCE_SECONDS


def _find_next_deadline(bot: Backbench) -> float | None:
    """Return the clock time of the next start time, end of reading time, game timer or delayed message.

    The expiry of a lobby or of a paused game does not count, since reaching it would only end the game.
    """
    deadlines = filter(None, _iter_deadlines(bot))
    return min((deadline for deadline in deadlines if not _is_reached(deadline, bot.clock.get_time())), default=None)


def _iter_deadlines(bot: Backbench) -> Iterator[float | None]:
    for runner in bot.session_manager.iter_runners():
        state, model = runner.session.state, runner.session.model
        if state.stage is Stage.LOBBY and (starts_at := state.lobby_schedule.starts_at):
            yield model.convert_unix_time(starts_at)
        if state.stage is Stage.BRIEFING and state.briefing_remaining is None and state.expires_at is not None:
            yield state.clock.compute_service_time(state.expires_at)
        if state.should_clock_run and model.game.deadline is not None:
            yield model.compute_service_time(model.game.deadline)
            yield from (model.compute_service_time(due_at) for _, due_at in state.iter_scheduled_times())
        yield from (message.due_at for message in runner.session.outbox)


def _iter_prompted_user_ids(bot: Backbench, deadline: float) -> Iterator[int]:
    """Yield the users who have not answered a prompt that closes by the clock time `deadline`."""
    for session in (runner.session for runner in bot.session_manager.iter_runners()):
        if session.state.should_clock_run:
            for prompt in session.presenter.list_prompts(session.model.build_render_context()):
                # A prompt's seats are public, so they include those who have answered in secret.
                seats = set(prompt.seats).intersection(session.model.game.awaited_seats)
                for player in (player for player in session.state.players if player.seat in seats):
                    closes_at = player.scheduled_move.due_at if player.scheduled_move else prompt.closes_at
                    if _has_choice(session, player) and _is_reached(
                        session.model.compute_service_time(closes_at) or 0, deadline
                    ):
                        yield player.user_id


def _has_choice(session: GameSession, player: SessionPlayer) -> bool:
    """Return whether the awaited `player` has not answered, and has an alternative to any automatic answer."""
    if not (scheduled_move := player.scheduled_move):
        return True
    context = session.model.build_render_context(player)
    return not scheduled_move.is_chosen and session.presenter.build_private_call(context) is not None
