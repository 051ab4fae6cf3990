"""One session's game in memory, and the views derived from it. Nothing here locks, stores or sends."""

from typing import Any

import discord.utils

from bot.models.session_clock import SessionClock
from bot.models.session_state import Player, SessionState, Stage
from bot.plugin.presenter import AnyPresenter
from bot.plugin.render_context import RenderContext
from bot.runtime.clock import PausableClock
from bot.session.decoding import DamagedGameError, decode_game_state
from games.core.game import AnyGame
from games.core.pace import DAY

MAX_CLOCK_DRIFT_SECONDS = 2
"""The error allowed in displayed timestamps. Correcting them redraws every board."""


class SessionModel:
    """Hold a session's `session_state` and `game`, and derive times, views and render contexts from them."""

    def __init__(
        self,
        session_state: SessionState,
        presenter: AnyPresenter,
        clock: PausableClock,
        stored_game_state: Any = None,
        *,
        is_quarantined: bool = False,
    ) -> None:
        self.session_state, self.presenter, self._clock = session_state, presenter, clock
        self.stored_game_state = stored_game_state
        """The last committed `games.state`, from which `game` is decoded."""
        self.is_quarantined = is_quarantined
        self._game: AnyGame | None = None
        self._public_view: Any = None
        self._epoch = 0.0
        self.drafts: dict[int, tuple[str, str]] = {}
        """By user id, the action and the typed text of their last uncommitted form. This is never stored."""

    @property
    def game(self) -> AnyGame:
        """The game. It is decoded on first use, so that start-up does not wait for every game."""
        if self._game is None:
            if self.is_quarantined:
                raise DamagedGameError
            self._game = decode_game_state(self.stored_game_state, self.presenter)
        return self._game

    @game.setter
    def game(self, game: AnyGame) -> None:
        self._game = game

    def revert_game(self) -> None:
        """Discard every change to `game` that is not in `stored_game_state`."""
        self._game = self._public_view = None

    def quarantine_game(self, replacement: SessionState) -> None:
        """Use `replacement` as `session_state`, and make `game` raise `DamagedGameError`."""
        self.session_state, self.stored_game_state, self.is_quarantined = replacement, None, True
        self.revert_game()

    def get_session_time(self) -> float:
        return self.session_state.clock.compute_session_time(self._clock.get_time())

    def get_play_time(self) -> float:
        """Return the elapsed seconds of play."""
        state = self.session_state
        running_seconds = 0 if state.running_since is None else self.get_session_time() - state.running_since
        return max(round(state.accumulated_play_time + running_seconds, 3), state.last_step_time)

    def compute_service_time(self, play_time: float) -> float | None:
        """Return the service clock's time at `play_time`, or None while play is stopped."""
        state = self.session_state
        if state.running_since is None:
            return None
        return state.clock.compute_service_time(state.running_since + play_time - state.accumulated_play_time)

    def convert_unix_time(self, unix_time: float) -> float:
        """Return the service clock's time at `unix_time`, if it does not stop before then."""
        return self._clock.get_time() + unix_time - discord.utils.utcnow().timestamp()

    def compute_unix_time(self, session_time: float) -> float:
        """Return the Unix time at which the session's clock reaches `session_time`."""
        return self.session_state.clock.compute_service_time(session_time) - self.convert_unix_time(0)

    def format_relative_time(self, session_time: float) -> str:
        """Format `session_time` as a relative timestamp, rounded to 5 seconds so that repeated renders are equal."""
        return f"<t:{5 * round(self.compute_unix_time(session_time) / 5)}:R>"

    def synchronize_clock(self, service_time: float) -> None:
        """Replace the session's clock if its quiet hours have changed, or it no longer matches the wall clock.

        It is also replaced daily, which bounds the work of reading it.
        """
        state, clock = self.session_state, self.session_state.clock
        quiet_hours = state.effective_quiet_hours if state.is_live else None
        is_stale = clock.quiet_hours and (
            abs(self.convert_unix_time(clock.unix_time) - clock.service_time) > MAX_CLOCK_DRIFT_SECONDS
            or service_time - clock.service_time > DAY
        )
        if is_stale or quiet_hours != clock.quiet_hours:
            state.clock = SessionClock(
                quiet_hours=quiet_hours,
                service_time=service_time,
                session_time=clock.compute_session_time(service_time),
                unix_time=service_time - self.convert_unix_time(0),
            )

    def _get_epoch(self, play_time: float) -> tuple[float | None, float]:
        """Return a Unix time and its play time, which stay equal between renders. `play_time` is the current one."""
        state, clock = self.session_state, self.session_state.clock
        if state.running_since is None:
            return None, 0
        if clock.quiet_hours:
            return clock.unix_time, state.accumulated_play_time + clock.session_time - state.running_since
        epoch = discord.utils.utcnow().timestamp() - play_time
        if abs(epoch - self._epoch) > MAX_CLOCK_DRIFT_SECONDS:
            self._epoch = epoch
        return self._epoch, 0

    def get_public_view(self) -> Any:
        """Return a spectator's view of `game`, cached until `invalidate_view`."""
        if self._public_view is None:
            self._public_view = self.game.view(None)
        return self._public_view

    def invalidate_view(self) -> None:
        """Drop the cached public view. Call this after each change to `game`."""
        self._public_view = None

    def list_party_user_ids(self, side: str) -> list[int]:
        """Return the ids of the users who belong in the room of `side`."""
        if not self.session_state.deal_count:
            return []
        view, presenter = self.get_public_view(), self.presenter
        return [
            player.user_id
            for player in self.session_state.players
            if player.seat is not None and presenter.get_side(view, player.seat) == side
        ]

    def build_render_context(self, player: Player | None = None) -> RenderContext[Any]:
        """Return the render context of `player`, or the public one if `player` is None."""
        state, play_time = self.session_state, self.get_play_time()
        seat = player.seat if player else None
        view = self.get_public_view() if seat is None else self.game.view(seat)
        if player and player.bluff:
            view = self.presenter.apply_bluff(view, player.bluff.cards)
        epoch, epoch_play_time = self._get_epoch(play_time)
        return RenderContext(
            view=view,
            seat=seat,
            entrants=tuple(self.game.state.entrants),
            seats_by_user_id={
                other_player.user_id: other_player.seat
                for other_player in state.players
                if other_player.seat is not None
            },
            move_adapter=self.game.move_adapter,
            stage=state.stage,
            play_time=play_time,
            epoch=epoch,
            epoch_play_time=epoch_play_time,
            quiet_hours=state.clock.quiet_hours,
            is_by_post=state.is_by_post,
            standing_order=player.standing_order if player else None,
            received_notes=state.get_received_notes(player.user_id) if player else {},
            bluffer_seats=tuple(state.bluffer_seats) if state.stage is Stage.OVER else (),
            automatic_answer_times={
                other_player.seat: other_player.scheduled_move.due_at
                for other_player in state.players
                if other_player.seat is not None
                and other_player.scheduled_move
                and other_player.scheduled_move.prompt_key
            },
            held_move=self.game.move_adapter.validate_json(scheduled_move.move)
            if player and (scheduled_move := player.scheduled_move) and scheduled_move.is_chosen
            else None,
        )
