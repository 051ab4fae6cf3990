"""The value of a deal to this seat, and its estimated value to the partner."""

import math
from collections import defaultdict

from games.british import moves
from games.british.analysis import stances
from games.british.analysis.stances import ChoiceVector, PartyIssue
from games.british.computer import credit
from games.british.computer.decision_points import add_vectors, compute_dot_product, get_decision_point
from games.british.computer.preferences import ValueDistribution, compute_payoffs
from games.british.computer.promise_model import PromiseModel
from games.british.model.sheets import OPEN, UNDECIDED, Line
from games.british.moves import Act, OfferDeal
from games.british.rules import opportunities
from games.british.scenario.constants import FAVOUR_VALUE, LABOUR

MIN_DEAL_GAIN = 0.5
"""The minimum gain, in points, to accept or propose a deal."""
MIN_STAKE = 3
COST_PER_LINE, COST_PER_CREDIT_POINT = 0.1, 0.03
"""The cost, in points, of using a line and a point of credit on the credit sheet."""
ACCEPTANCE_CONFIDENCE, PROPOSAL_CONFIDENCE = 0.8, 0.97
"""The required probability that a stake is binding: to accept a deal, and to propose one."""


def compute_gain(model: PromiseModel, deal: OfferDeal) -> float:
    """Return the gain from `deal` to this seat, whose act is `deal.mine`, if both promises are kept.

    Return negative infinity if this seat cannot pledge its act, both acts have the same proposition, or the
    partner's stake is not binding.
    """
    if (
        not can_pledge(model, deal.mine)
        or get_decision_point(deal.mine).proposition == get_decision_point(deal.theirs).proposition
    ):
        return -math.inf
    partner_line = Line(deal.promises[1], (UNDECIDED, UNDECIDED))
    if not opportunities.can_be_forfeited(model.house, partner_line):
        return -math.inf
    if deal.their_stake < compute_min_stake(model, deal.theirs, deal.mine, ACCEPTANCE_CONFIDENCE):
        return -math.inf
    # Adverse selection: a partner who accepts `price` is more likely to have acted without payment.
    price = sum(
        max(value, 0) * probability for value, probability in estimate_benefits(model, deal.mine, deal.theirs.seat)
    )
    return (
        compute_benefit(model, deal.theirs, max(price, 1))
        - compute_cost(model, deal.mine)
        - _compute_sheet_cost(deal.my_stake)
    )


def compute_cost(model: PromiseModel, own_act: Act) -> float:
    """Return the points that this seat loses by performing `own_act` instead of its best choice."""
    if own_act.does and isinstance(own_act.deed, moves.GiveFavours):
        return FAVOUR_VALUE * own_act.deed.count
    return _compute_regret(model.compute_own_payoffs(get_decision_point(own_act)), stances.get_act_vector(own_act))


def compute_benefit(model: PromiseModel, partner_act: Act, price: float) -> float:
    """Return the points that this seat gains by paying `price` for `partner_act`, relative to not paying."""
    decision, truth_vector = get_decision_point(partner_act), stances.get_act_vector(partner_act)
    partner = model.house.members[partner_act.seat]
    if isinstance(gift := partner_act.deed, moves.GiveFavours):
        is_recipient = partner_act.does and gift.to == model.seat
        points: float = FAVOUR_VALUE * credit.count_additional_favours(model.house, partner, gift) * is_recipient
    elif model.baseline.is_hypothetical_vote(decision):
        return 0
    else:
        unpaid_choice, paid_choice = (
            model.predict_choice_with_bonus(decision, truth_vector, 0),
            model.predict_choice_with_bonus(decision, truth_vector, price),
        )
        probability_delta = compute_dot_product(
            add_vectors(paid_choice, unpaid_choice, -1), model.get_effects(decision)
        )
        points = (
            model.compute_own_value(decision)
            * probability_delta
            / max(compute_dot_product(paid_choice, truth_vector), 0.01)
        )
    return points * credit.estimate_reliability(model.house, partner_act) if points > 0 else points


def estimate_costs(model: PromiseModel, act: Act) -> ValueDistribution:
    """Return the distribution of the cost of `act` to `act.seat`, ascending, from public information."""
    decision, truth_vector = get_decision_point(act), stances.get_act_vector(act)
    effects, incentives = model.get_effects(decision), model.incentive_model.get_incentives(decision)
    distribution = defaultdict[float, float](float)
    for value, probability in model.baseline.get_value_distribution(act.seat, decision):
        distribution[round(_compute_regret(compute_payoffs(value, effects, incentives), truth_vector), 1)] += (
            probability
        )
    return tuple(sorted(distribution.items()))


def estimate_benefits(model: PromiseModel, act: Act, seat: int) -> ValueDistribution:
    """Return the distribution of the value of `act` to `seat`, from public information."""
    decision, truth_vector = get_decision_point(act), stances.get_act_vector(act)
    choice_delta = add_vectors(
        model.predict_choice_with_bonus(decision, truth_vector, 1000),
        model.predict_choice_with_bonus(decision, truth_vector, 0),
        -1,
    )
    probability_delta = compute_dot_product(choice_delta, model.get_effects(decision))
    return tuple(
        (value * probability_delta, probability)
        for value, probability in model.baseline.get_value_distribution(seat, decision)
    )


def estimate_surplus(model: PromiseModel, deal: OfferDeal) -> ValueDistribution:
    """Return the distribution of the net value of `deal` to the partner, from public information."""
    benefits, costs = estimate_benefits(model, deal.mine, deal.theirs.seat), estimate_costs(model, deal.theirs)
    sheet_cost = _compute_sheet_cost(deal.their_stake)
    return tuple(
        (benefit - cost - sheet_cost, benefit_probability * cost_probability)
        for benefit, benefit_probability in benefits
        for cost, cost_probability in costs
    )


def compute_min_stake(model: PromiseModel, act: Act, counterpart_act: Act, confidence: float) -> int:
    """Return the smallest stake that exceeds the cost of `act` with probability `confidence`.

    It uses public information only, so that a stake reveals little about a hand.
    """
    if isinstance(gift := act.deed, moves.GiveFavours):
        return FAVOUR_VALUE * gift.count + 1
    if _is_decided_before(model, act, counterpart_act):
        return MIN_STAKE  # A member who acts first and defaults is not paid.
    cost_quantile, cumulative_probability = 0.0, 0.0
    for points, probability in estimate_costs(model, act):
        if cumulative_probability < confidence:
            cost_quantile, cumulative_probability = points, cumulative_probability + probability
    return max(MIN_STAKE, math.floor(cost_quantile) + 1)


def can_pledge(model: PromiseModel, own_act: Act) -> bool:
    """Return whether this seat can perform `own_act` now, consistently with its open promises and offers."""
    view, decision = model.view, get_decision_point(own_act)
    offered_acts = [
        offer.deal.mine for offer in view.offers if offer.sender == view.seat and offer.deal.mine != own_act
    ]
    if isinstance(gift := own_act.deed, moves.GiveFavours):
        reserved_count = sum(act.deed.count for act in offered_acts if isinstance(act.deed, moves.GiveFavours))
        return own_act.does and gift.count <= credit.count_uncommitted_favours(view.house, view.me) - reserved_count
    for pledge in offered_acts + [line.promise.pledge for line in view.me.sheet if line.status is OPEN]:
        is_same_card = isinstance(pledge.deed, moves.GivePatronage) and isinstance(own_act.deed, moves.GivePatronage)
        if is_same_card or (get_decision_point(pledge) == decision and pledge != own_act):
            return False
    if isinstance(decision.proposition, PartyIssue):
        return own_act.seat in model.baseline.get_tally(decision.proposition).pending_weights
    return model.baseline.get_successor(decision) is not None


def _compute_sheet_cost(stake: int) -> float:
    return COST_PER_LINE + COST_PER_CREDIT_POINT * stake


def _compute_regret(payoffs: ChoiceVector, truth_vector: ChoiceVector) -> float:
    return max(payoffs) - max(payoff for payoff, is_kept in zip(payoffs, truth_vector, strict=True) if is_kept)


def _is_decided_before(model: PromiseModel, act: Act, other: Act) -> bool:
    first, second = get_decision_point(act).proposition, get_decision_point(other).proposition
    if not isinstance(first, PartyIssue):
        return act.does and isinstance(second, moves.GiveFavours)
    if isinstance(second, PartyIssue) and first.party is second.party is LABOUR:
        order = model.house.caucuses[LABOUR].order
        return order.index(first.issue) < order.index(second.issue)
    return isinstance(second, moves.GiveFavours)
