"""The decisions to resign from a party and to apply to one."""

import math
from dataclasses import replace

from games.british import moves
from games.british.analysis import whips
from games.british.computer.baseline_model import BaselineModel
from games.british.computer.decision_points import DecisionPoint, build_trial_context
from games.british.computer.dissent import MIN_CONFLICT_GAIN
from games.british.computer.promise_model import PromiseModel
from games.british.model.sheets import OPEN
from games.british.moves import Move
from games.british.rules import membership
from games.british.scenario.constants import LABOUR, Party

HUMAN_ADMISSION_PROBABILITY = 0.7
"""The probability that a human admits an applicant whose admission raises their score."""
MIN_ADMISSION_PROBABILITY = 0.1
"""A lower bound on the estimated probability of admission, since an application costs nothing."""


def choose_resignation(model: PromiseModel) -> Move | None:
    """Return a resignation if joining the other party gains enough and there is time to be admitted."""
    member, house, resignation = model.view.me, model.house, DecisionPoint(model.seat, moves.Resign())
    if member.party is None or member.party.opponent not in house.caucuses or member.has_left:
        return None
    if house.ends - house.now < house.timing.closing / 2 or any(line.status is OPEN for line in member.sheet):
        return None
    if not (resigned_model := model.baseline.get_successor(resignation)):
        return None
    admitted_model = _simulate_admission(resigned_model, member.party.opponent)
    resignation_gain, admission_gain = (
        model.compute_own_value(resignation),
        _compute_admission_gain(resigned_model, admitted_model, member.seat),
    )
    is_profitable = (
        resignation_gain + admission_gain >= MIN_CONFLICT_GAIN
        and resignation_gain + admission_gain * _estimate_admission_probability(resigned_model, admitted_model)
        >= MIN_CONFLICT_GAIN
    )
    return moves.Resign() if is_profitable else None


def choose_application(model_before: BaselineModel) -> Move | None:
    """Return the legal application with the highest expected gain, or None if no gain is positive."""
    gains = {}
    for party in Party:
        if model_before.view.is_legal(moves.Apply(party)):
            model_after = _simulate_admission(model_before, party)
            gains[party] = _compute_admission_gain(model_before, model_after, model_before.seat) * max(
                _estimate_admission_probability(model_before, model_after), MIN_ADMISSION_PROBABILITY
            )
    best_party = max(gains, key=gains.__getitem__, default=None)
    return moves.Apply(best_party) if best_party and gains[best_party] > 0 else None


def _simulate_admission(model_before: BaselineModel, party: Party) -> BaselineModel:
    context = build_trial_context(model_before.house)
    membership.join_party(context, context.house.members[model_before.seat], context.house.caucuses[party])
    return BaselineModel(replace(model_before.view, house=context.house))


def _compute_admission_gain(model_before: BaselineModel, model_after: BaselineModel, seat: int) -> float:
    return model_after.get_known_utility(seat).compute_expected_score(
        model_after.strategic_estimate
    ) - model_before.get_known_utility(seat).compute_expected_score(model_before.strategic_estimate)


def _estimate_admission_probability(model_before: BaselineModel, model_after: BaselineModel) -> float:
    """Return the probability that the party admits this seat, which turns `model_before` into `model_after`."""
    house, party, votes = model_before.house, model_after.view.me.party, []
    for member in house.list_members(party):
        if party is LABOUR or house.is_leader(member):
            gain_probability = 1 / (1 + math.exp(-2 * _compute_admission_gain(model_before, model_after, member.seat)))
            aye_probability = gain_probability * (HUMAN_ADMISSION_PROBABILITY if member.is_person else 1)
            votes.append((whips.VOTE_WEIGHT, (aye_probability, 0.0, 1 - aye_probability)))
    return whips.compute_majority_probability(0, tuple(votes))
