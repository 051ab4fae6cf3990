"""Scheduling of a session's computer players.

Their moves are computed in a worker thread, and applied through the same transactions as those of human players.
They have no stored state: the game state lists the awaited seats, so their moves are computed again after a
restart.
"""

import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice
from typing import Any, NamedTuple

from bot.runtime.clock import ClockTimer, PausableClock
from bot.session.game_session import GameSession
from games.core.game import UserError
from games.core.rng import SeededRandom

COMPUTE_INTERVAL_SECONDS = 0.4
"""Computation starts this long before a move is due, so that its timing reveals nothing about the hand."""


class MoveRequest(NamedTuple):
    """Hold the inputs from which `policy` computes a move for `seat`, outside the session lock."""

    seat: int
    policy: Callable[[Any, SeededRandom], Any]
    view: Any
    rng: SeededRandom


class ComputerPlayerRunner:
    """Play the computer seats of `session`: responses after `delay_seconds`, and voluntary moves on each tick."""

    def __init__(self, session: GameSession, clock: PausableClock, delay_seconds: float) -> None:
        self._session, self._clock = session, clock
        self._delay_seconds = delay_seconds
        self._compute_interval_seconds = min(COMPUTE_INTERVAL_SECONDS, self._delay_seconds)
        self._response_timer, self._voluntary_move_timer = (
            ClockTimer(self._clock, self._play_responses),
            ClockTimer(self._clock, self._play_voluntary_move),
        )
        self._is_responding = self._is_reschedule_pending = False

    def reschedule_timers(self) -> None:
        """Set or cancel both timers to match the game state. The caller holds the session lock."""
        session = self._session
        if not session.state.should_clock_run:
            self._response_timer.set_deadline(None)
            self._voluntary_move_timer.set_deadline(None)
            return
        game, players = session.model.game, self._get_computer_players()
        if self._is_responding:
            self._is_reschedule_pending = True
        elif self._response_timer.deadline is None and any(seat in players for seat in game.awaited_seats):
            self._response_timer.set_deadline(
                self._clock.get_time() + self._delay_seconds - self._compute_interval_seconds
            )
        if self._voluntary_move_timer.deadline is None and any(player.choose_initiative for player in players.values()):
            self._voluntary_move_timer.set_deadline(
                session.model.compute_service_time(
                    (math.floor(session.model.get_play_time() / game.tick_seconds + 0.01) + 1) * game.tick_seconds
                )
            )

    def _get_computer_players(self) -> dict[int, Any]:
        game = self._session.model.game
        kinds = (entrant.player for entrant in game.state.entrants)
        return {seat: game.computer_players[kind] for seat, kind in enumerate(kinds) if kind in game.computer_players}

    def _build_move_request(self, seat: int, policy: Callable[[Any, SeededRandom], Any], rng_label: str) -> MoveRequest:
        """Build the request for `seat`. `rng_label` must not contain a clock reading, which varies with load."""
        game = self._session.model.game
        return MoveRequest(seat, policy, game.view(seat), SeededRandom(game.state.seed, f"{rng_label}/{seat}"))

    async def _play_responses(self) -> None:
        start_time = self._clock.get_time()
        self._is_responding, self._is_reschedule_pending = True, False
        try:
            async with self._session.lock:
                players, awaited_seats = (
                    self._get_computer_players(),
                    dict.fromkeys(self._session.model.game.awaited_seats),
                )
                rng_label = f"bench/respond/{self._session.state.action_count}"
                requests = [
                    self._build_move_request(seat, players[seat].choose_response, rng_label)
                    for seat in awaited_seats
                    if seat in players
                ]
            await self._apply_moves(await self._compute_moves(_generate_moves(requests), start_time))
        finally:
            self._is_responding = False
        if self._is_reschedule_pending:
            async with self._session.lock:
                self.reschedule_timers()

    async def _play_voluntary_move(self) -> None:
        """Play at most one voluntary move for this tick, so that human players can follow the game."""
        start_time = self._clock.get_time()
        async with self._session.lock:
            tick_index = round(self._session.model.get_play_time() / self._session.model.game.tick_seconds)
            rng_label = f"bench/volunteer/{self._session.state.deal_count}/{tick_index}"
            players = SeededRandom(self._session.model.game.state.seed, rng_label).shuffle_items(
                self._get_computer_players().items()
            )
            requests = [
                self._build_move_request(seat, player.choose_initiative, rng_label)
                for seat, player in players
                if player.choose_initiative
            ]
        await self._apply_moves(await self._compute_moves(islice(_generate_moves(requests), 1), start_time))
        async with self._session.lock:
            self.reschedule_timers()

    async def _compute_moves(self, moves: Iterator[tuple[int, Any]], start_time: float) -> list[tuple[int, Any]]:
        """Compute `moves`, and return a whole number of compute intervals after `start_time`.

        That is one interval unless the process is overloaded, so the computation's duration is not visible.
        """
        computed_moves = await self._clock.scheduler.run_in_thread("computer_moves", lambda: list(moves))
        if self._compute_interval_seconds:
            await self._clock.scheduler.sleep(
                self._compute_interval_seconds - (self._clock.get_time() - start_time) % self._compute_interval_seconds
            )
        return computed_moves

    async def _apply_moves(self, moves: list[tuple[int, Any]]) -> None:
        if not moves:
            return
        async with self._session.begin_transaction() as transaction:
            for seat, move in moves:
                # During the computation, the game state may have changed or a human player may have taken the seat.
                with suppress(UserError):
                    if seat in self._get_computer_players():
                        transaction.play_move(seat, move)


def _generate_moves(requests: list[MoveRequest]) -> Iterator[tuple[int, Any]]:
    for seat, policy, view, rng in requests:
        if (move := policy(view, rng)) is not None:
            yield seat, move
