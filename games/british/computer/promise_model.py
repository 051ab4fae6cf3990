"""The model of each member's choices under the open promises, and of their value to this seat."""

from functools import cached_property

from games.british.analysis import whips
from games.british.analysis.stances import ChoiceVector, PartyIssue
from games.british.computer.baseline_model import BaselineModel
from games.british.computer.decision_points import ZERO_VECTOR, DecisionPoint, add_vectors
from games.british.computer.election_estimate import ElectionEstimate
from games.british.computer.incentives import IncentiveModel
from games.british.computer.preferences import compute_payoffs, predict_best_choice
from games.british.computer.utility import compute_stand_value
from games.british.view import View


class PromiseModel:
    """Model the House to a depth of one: each member weighs the promises, and assumes that the others do not."""

    def __init__(self, view: View) -> None:
        self.view, self.house, self.seat = view, view.house, view.me.seat
        self.baseline = BaselineModel(view)
        self._predicted_choices: dict[DecisionPoint, ChoiceVector] = {}
        self._effects: dict[DecisionPoint, ChoiceVector] = {}

    @cached_property
    def incentive_model(self) -> IncentiveModel:
        return IncentiveModel(self.baseline)

    @cached_property
    def estimate(self) -> ElectionEstimate:
        return self.baseline.estimate_election(
            lambda seat, party_issue: self.predict_choice(DecisionPoint(seat, party_issue))
        )

    def compute_stand_probability(self, party_issue: PartyIssue) -> float:
        return whips.compute_pass_probability(
            self.baseline.get_tally(party_issue), lambda seat: self.predict_choice(DecisionPoint(seat, party_issue))
        )

    def predict_choice(self, decision: DecisionPoint) -> ChoiceVector:
        """Return the probability of each choice at `decision`, including incentives."""
        if decision not in self._predicted_choices:
            baseline, incentives = self.baseline, self.incentive_model.get_incentives(decision)
            self._predicted_choices[decision] = (
                predict_best_choice(baseline.get_decider_values(decision), baseline.get_effects(decision), incentives)
                if incentives != ZERO_VECTOR
                else baseline.predict_choice(decision)
            )
        return self._predicted_choices[decision]

    def get_effects(self, decision: DecisionPoint) -> ChoiceVector:
        """Return the pass probability after each choice at `decision`."""
        if decision not in self._effects:
            self._effects[decision] = self.baseline.compute_effects(decision, self.predict_choice)
        return self._effects[decision]

    def compute_own_value(self, decision: DecisionPoint) -> float:
        """Return the points that this seat gains if the proposition of `decision` passes rather than fails."""
        if isinstance(decision.proposition, PartyIssue):
            return compute_stand_value(self.baseline.own_utility, self.estimate, decision.proposition)
        return self.baseline.compute_own_value(decision)

    def compute_own_payoffs(self, decision: DecisionPoint) -> ChoiceVector:
        """Return the payoff of each choice at `decision`, which must belong to this seat."""
        return compute_payoffs(
            self.compute_own_value(decision), self.get_effects(decision), self.incentive_model.get_incentives(decision)
        )

    def compute_advantage(self, decision: DecisionPoint) -> float:
        """Return this seat's payoff for choosing `FOR` at `decision`, minus its payoff for `AGAINST`."""
        payoffs = self.compute_own_payoffs(decision)
        return payoffs[0] - payoffs[2]

    def predict_choice_with_bonus(
        self, decision: DecisionPoint, rewarded_choices: ChoiceVector, bonus_points: float
    ) -> ChoiceVector:
        """Return the publicly predicted choice at `decision`, with `bonus_points` added to `rewarded_choices`."""
        incentives = add_vectors(self.incentive_model.get_incentives(decision), rewarded_choices, bonus_points)
        if not isinstance(decision.proposition, PartyIssue) and incentives == ZERO_VECTOR:
            return self.baseline.predict_choice(decision)
        return predict_best_choice(
            self.baseline.get_value_distribution(decision.seat, decision), self.get_effects(decision), incentives
        )
