"""Dispatch of each move to its handler, and the transition that follows a completed prompt."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from games.core.game import Event, IllegalMove
from games.core.rng import SeededRandom
from games.parlamentarium import reasons
from games.parlamentarium.model.events import GameEnded, ReadingOpened
from games.parlamentarium.model.moves import Discard, Give, Move, Pass, Play, React, Vote
from games.parlamentarium.model.scoring import build_result
from games.parlamentarium.model.state import Phase, State
from games.parlamentarium.rules import trade, turn, vote, window
from games.parlamentarium.rules.deal import draw_action, draw_next_bill
from games.parlamentarium.scenario.constants import INITIAL_ACTION_COUNT, MAX_READINGS


@dataclass(frozen=True, slots=True)
class _PhaseRules:
    list_choices: Callable[[State, int], list[Move]]
    move_handlers: dict[type, Callable[[State, int, Any, float], list[Event]]]
    handle_timeout: Callable[[State], list[Event]]
    close_prompt: Callable[[State, float], list[Event]] | None
    """Called when no seat is awaited. It can open another prompt."""


_PHASE_RULES = {
    Phase.TURN: _PhaseRules(
        turn.list_choices, {Play: turn.apply_play, Discard: turn.apply_discard}, turn.handle_timeout, None
    ),
    Phase.WINDOW: _PhaseRules(
        window.list_choices,
        {React: window.apply_reaction, Pass: window.apply_pass},
        window.handle_timeout,
        window.close_window,
    ),
    Phase.TRADE: _PhaseRules(
        trade.list_choices, {Give: trade.apply_give, Pass: trade.apply_pass}, trade.handle_timeout, trade.close_trade
    ),
    Phase.VOTE: _PhaseRules(vote.list_choices, {Vote: vote.apply_vote}, vote.handle_timeout, vote.close_vote),
}


def list_choices(state: State, seat: int) -> list[Move]:
    """Return the legal moves of `seat`."""
    return _PHASE_RULES[state.phase].list_choices(state, seat) if _can_answer(state, seat) else []


def apply_move(state: State, seat: int, move: Move, now: float) -> list[Event]:
    """Apply the `move` of `seat` at `now`, or raise `IllegalMove` and leave `state` unchanged."""
    phase_rules = _PHASE_RULES[state.phase]
    handler = phase_rules.move_handlers.get(type(move))
    if handler is None or move.prompt != state.prompt or not _can_answer(state, seat):
        raise IllegalMove(_explain_rejection(state, seat, move))
    events = handler(state, seat, move, now)
    return events if state.awaited_seats else events + _advance_game(state, now)


def handle_timeout(state: State) -> list[Event]:
    """Apply the default answer for every awaited seat (ruling 19)."""
    assert state.deadline is not None
    return _PHASE_RULES[state.phase].handle_timeout(state) + _advance_game(state, state.deadline)


def _can_answer(state: State, seat: int) -> bool:
    # A vote can be changed until the last one is cast.
    return seat in state.awaited_seats or (state.phase is Phase.VOTE and seat in state.prompted_seats)


def _advance_game(state: State, now: float) -> list[Event]:
    table, close_prompt = state.table, _PHASE_RULES[state.phase].close_prompt
    events = close_prompt(state, now) if close_prompt else []
    if state.awaited_seats:
        return events
    if table.remaining_turns:
        table.turns_taken += 1
        return events + (turn.start_turn(state, now) if table.remaining_turns else vote.open_vote(state, now))
    if table.tallies[-1].passed or table.reading == MAX_READINGS:
        return [*events, _end_game(state)]
    return events + _start_next_reading(state) + turn.start_turn(state, now)


def _start_next_reading(state: State) -> list[Event]:
    table = state.table
    table.reading += 1
    table.turns_taken = 0
    table.first_seat = (table.first_seat + 1) % len(table.members)
    table.bill = draw_next_bill(table.bill, SeededRandom(state.seed, f"bill/{table.reading}"))
    events: list[Event] = [ReadingOpened(table.reading, table.bill, table.first_seat)]
    for seat in table.turn_order:
        while len(table.members[seat].actions) < INITIAL_ACTION_COUNT:
            events.append(draw_action(state, seat))
    return events


def _end_game(state: State) -> GameEnded:
    state.phase, state.prompted_seats, state.deadline = Phase.OVER, (), None
    state.result = build_result(state.setup.scenario, state.table)
    return GameEnded(state.result)


def _explain_rejection(state: State, seat: int, move: object) -> reasons.ParlamentariumReason:
    if not isinstance(move, Play | Discard | React | Pass | Give | Vote):
        return reasons.UnknownMove()
    status = _get_prompt_status(state, seat)
    if move.prompt < state.prompt:
        return reasons.PromptClosed(status)
    if move.prompt > state.prompt or type(move) not in _PHASE_RULES[state.phase].move_handlers:
        return reasons.WrongPhase(status)
    return status


def _get_prompt_status(state: State, seat: int) -> reasons.PromptStatus:
    if state.phase is Phase.VOTE:
        return reasons.VoteOpen()
    if state.pending_action is None:
        return (
            reasons.YourTurn()
            if seat in state.prompted_seats
            else reasons.NotYourTurn(state.get_name(state.prompted_seats[0]))
        )
    if state.phase is Phase.TRADE:
        if seat in state.awaited_seats:
            return reasons.TradeChoiceRequired()
        if seat in state.prompted_seats:
            return reasons.TradeChoiceMade()
        return reasons.NotInTrade(tuple(map(state.get_name, state.prompted_seats)))
    latest = state.pending_action.latest_play
    if seat == latest.seat:
        return reasons.OwnCard(latest.card)
    if seat in state.awaited_seats:
        return reasons.ReactionRequired(state.get_name(latest.seat), latest.card)
    return reasons.AlreadyPassed(state.get_name(latest.seat), latest.card)
