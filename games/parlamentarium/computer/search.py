"""Move selection, by applying each candidate under the rules to a sample of deals."""

from collections.abc import Sequence
from typing import NamedTuple

from games.core.rng import SeededRandom
from games.parlamentarium.computer.evaluation import Evaluator
from games.parlamentarium.computer.opponent_model import predict_trade_slot
from games.parlamentarium.computer.sampling import sample_deals
from games.parlamentarium.model.moves import Discard, Give, Move, Play, React, Vote
from games.parlamentarium.model.pending_action import PendingAction, Resolution
from games.parlamentarium.model.state import Phase
from games.parlamentarium.model.table_state import Member, TableState
from games.parlamentarium.rules import actions
from games.parlamentarium.scenario.constants import MAX_READINGS, Action
from games.parlamentarium.view import View

EVALUATION_BUDGET = 150
"""The work in one decision: deals sampled, times outcomes tried on each."""
MAX_DEAL_COUNT = 40
VOTE_DEAL_COUNT = 100

REACTION_DISCOUNT = 0.65
"""The factor on a card's gain for each harmed seat that could block or reverse it."""
INFORMATION_VALUE = 0.002
"""The value of seeing one more of an opponent's cards."""
HOLDING_VALUES = {
    Action.BLOCK: 0.02,
    Action.REVERSE: 0.035,
    Action.BLACKMAIL_YES: 0.025,
    Action.BLACKMAIL_NO: 0.025,
    Action.LOBBY: 0.005,
    Action.TRADE: 0.005,
    Action.STEAL_1: 0.01,
    Action.STEAL_2: 0.01,
    Action.STEAL_3: 0.005,
}
"""The value of keeping a card while turns remain."""

_INFORMATION_ACTIONS = (Action.REVEAL, Action.SHARE)


class Outcome(NamedTuple):
    """Hold the effect of a move if no seat reacts to it."""

    pending_action: PendingAction | None = None
    """None if no card and no weight would move."""
    trade_slot: int | None = None
    """The slot that this seat gives, if a trade choice is being evaluated."""


def choose_move(view: View, rng: SeededRandom) -> Move | None:
    """Return the best of the legal moves in `view`, or None if there is none."""
    choices = view.choices
    if len(choices) < 2:
        return choices[0] if choices else None
    if view.phase is Phase.VOTE:
        no_value, yes_value = _evaluate_outcomes(view, [Outcome()], VOTE_DEAL_COUNT, rng)[Outcome()]
        return Vote(view.prompt, yes_value > no_value)
    gains = _estimate_gains(view, [_predict_outcome(view, move) for move in choices], rng)
    return max(zip(choices, gains, strict=True), key=lambda pair: _score_move(view, *pair))[0]


def _estimate_gains(view: View, outcomes: list[Outcome], rng: SeededRandom) -> list[float]:
    """Return the gain of each of `outcomes` over no change, as a share of a win."""
    distinct_outcomes = list(dict.fromkeys([Outcome(), *outcomes]))
    if len(distinct_outcomes) == 1:
        return [0.0] * len(outcomes)
    values = _evaluate_outcomes(
        view, distinct_outcomes, min(EVALUATION_BUDGET // len(distinct_outcomes), MAX_DEAL_COUNT), rng
    )
    # The vote is chosen after the sum over deals, since the seat will not know which deal is the true one.
    return [max(values[outcome]) - max(values[Outcome()]) for outcome in outcomes]


def _predict_outcome(view: View, move: Move) -> Outcome:
    pending_action = view.pending_action
    if isinstance(move, Play):
        pending_action = PendingAction(view.own_member.seat, move.card, move.on)
    elif pending_action and isinstance(move, React):
        pending_action = pending_action.with_reaction(view.own_member.seat, move.card)
    if (
        pending_action is None
        or pending_action.resolution is Resolution.BLOCKED
        or pending_action.card in _INFORMATION_ACTIONS
    ):
        return Outcome()
    return Outcome(pending_action, move.slot if isinstance(move, Give) else None)


def _evaluate_outcomes(
    view: View, outcomes: Sequence[Outcome], deal_count: int, rng: SeededRandom
) -> dict[Outcome, list[float]]:
    """Return the mean value of each of `outcomes` if the seat then votes No, and if it votes Yes."""
    evaluator = Evaluator(view, max(view.remaining_turns - 1, 0))
    values = [[0.0, 0.0] for _ in outcomes]
    for table, copies in sample_deals(view, rng, deal_count):
        initial_interests = [evaluator.compute_interests(member) for member in table.members]
        for outcome, vote_values in zip(outcomes, values, strict=True):
            next_table = _apply_outcome(outcome, table, view.own_member.seat, rng)
            interests_by_seat = [
                interests if new_member.face_down is old_member.face_down else evaluator.compute_interests(new_member)
                for interests, old_member, new_member in zip(
                    initial_interests, table.members, next_table.members, strict=True
                )
            ]
            no_value, yes_value = evaluator.evaluate_votes(next_table, interests_by_seat)
            vote_values[0] += no_value * copies / deal_count
            vote_values[1] += yes_value * copies / deal_count
    return dict(zip(outcomes, values, strict=True))


def _apply_outcome(outcome: Outcome, deal: TableState, own_seat: int, rng: SeededRandom) -> TableState:
    if not (pending_action := outcome.pending_action):
        return deal
    members = [
        Member(member.faction, (), member.face_down, member.face_up, member.blackmail, member.penalty)
        for member in deal.members
    ]
    table = TableState(deal.bill, members, deal.weights.copy(), deal.info_deck.copy(), deal.first_seat, deal.reading)
    if pending_action.card is not Action.TRADE:
        actions.ACTION_HANDLERS[pending_action.card](table, pending_action, lambda: rng)
        return table
    trade_slots = {
        seat: predict_trade_slot(members[seat].face_down, table.bill) for seat in pending_action.actor_and_target
    }
    if outcome.trade_slot is not None:
        trade_slots[own_seat] = outcome.trade_slot
    actions.apply_trade(table, pending_action, {seat: slot for seat, slot in trade_slots.items() if slot is not None})
    return table


def _score_move(view: View, move: Move, gain: float) -> float:
    """Return `gain`, adjusted for the reactions, information and card cost that the search omits."""
    assert view.hand
    if isinstance(move, Discard):
        return -_estimate_holding_value(view, view.hand.actions[move.slot])
    if isinstance(move, React):
        return gain - _estimate_holding_value(view, move.card)
    if not isinstance(move, Play):
        return gain
    for harmed_seat in PendingAction(view.own_member.seat, move.card, move.on).list_harmed_seats(len(view.members)):
        if view.members[harmed_seat].action_count:
            gain *= REACTION_DISCOUNT
    if move.card in _INFORMATION_ACTIONS:
        shown_count = actions.SHARED_CARD_COUNT if move.card is Action.SHARE else 1
        gain += INFORMATION_VALUE * shown_count * _estimate_unseen_fraction(view, move.on[0])
    return gain - _estimate_holding_value(view, move.card)


def _estimate_holding_value(view: View, card: Action) -> float:
    remaining_rounds = (view.remaining_turns - 1) / len(view.members) + (view.reading < MAX_READINGS)
    return HOLDING_VALUES.get(card, 0.0) * min(remaining_rounds / 2, 1.0)


def _estimate_unseen_fraction(view: View, seat: int) -> float:
    assert view.hand
    seen_count = sum(len(observation.held) for observation in view.hand.observations if observation.other == seat)
    face_down_count = view.members[seat].face_down_count
    return max(face_down_count - seen_count, 0) / face_down_count
