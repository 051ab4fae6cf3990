"""The model of each member's values and choices, ignoring promises."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property

from games.british import moves
from games.british.analysis import attitudes, whips
from games.british.analysis.stances import AGAINST, CHOICE_VECTORS, FOR, ChoiceVector, PartyIssue, list_party_issues
from games.british.computer.decision_points import ZERO_VECTOR, DecisionPoint, find_alternative, simulate_decision
from games.british.computer.election_estimate import ElectionEstimate, build_estimate
from games.british.computer.preferences import (
    VALUE_UNCERTAINTY,
    ValueDistribution,
    compute_mean_hand,
    estimate_stand_values,
    predict_best_choice,
)
from games.british.computer.utility import Utility, build_utility, compute_stand_value
from games.british.model.house import Ballot
from games.british.moves import Question, Topic
from games.british.scenario.constants import FAVOUR_VALUE, Party
from games.british.view import View

DISRUPTION_PENALTY = 2.0
"""The minimum gain, in points, for which a member supports an expulsion or a change to the order of business."""
DISRUPTIVE_TOPICS = Topic.EXPULSION, Topic.ORDER
DEFAULT_VOTE_EFFECTS: ChoiceVector = (0.75, 0.5, 0.25)
"""The assumed pass probability after each choice, in an election or in a ballot that is not open."""


class BaselineModel:
    """Model the House from one seat's view, ignoring promises. Results are computed lazily and cached for one move."""

    def __init__(self, view: View) -> None:
        self.view, self.house, self.seat = view, view.house, view.me.seat
        self.houses = whips.get_houses(view)
        self._beliefs: dict[int, tuple[attitudes.Belief, ...]] = {}
        self._utilities: dict[int, Utility] = {}
        self._predicted_choices: dict[DecisionPoint, ChoiceVector] = {}
        self._effects: dict[DecisionPoint, ChoiceVector] = {}
        self._value_distributions: dict[tuple[int, DecisionPoint], ValueDistribution] = {}
        self._successors: dict[DecisionPoint, BaselineModel | None] = {}

    @cached_property
    def tallies(self) -> dict[Party, list[whips.Tally]]:
        return {party: whips.build_tallies(house, party) for party, house in self.houses.items()}

    @cached_property
    def sincere_estimate(self) -> ElectionEstimate:
        """The first-order election estimate, in which every member votes by attitude alone."""
        return self.estimate_election(
            lambda seat, party_issue: whips.predict_sincere_choice(self.get_beliefs(seat)[party_issue.issue])
        )

    @cached_property
    def own_utility(self) -> Utility:
        view = self.view
        first_half_utility = (
            build_utility(view.first_half, self.seat, view.first_half_hand, view.initial_lead)
            if view.first_half
            else None
        )
        return build_utility(self.house, self.seat, view.hand, view.initial_lead, first_half_utility)

    def estimate_election(self, predict_choice: Callable[[int, PartyIssue], ChoiceVector]) -> ElectionEstimate:
        """Return the election estimate when `predict_choice` gives each seat's choice on each issue."""

        def compute_stand_probability(party_issue: PartyIssue) -> float:
            return whips.compute_pass_probability(
                self.get_tally(party_issue), lambda seat: predict_choice(seat, party_issue)
            )

        return build_estimate(
            self.houses,
            {
                party: tuple(map(compute_stand_probability, list_party_issues(self.house.scenario, party)))
                for party in Party
            },
        )

    def get_tally(self, party_issue: PartyIssue) -> whips.Tally:
        return self.tallies[party_issue.party][party_issue.issue]

    def get_beliefs(self, seat: int) -> tuple[attitudes.Belief, ...]:
        if seat not in self._beliefs:
            self._beliefs[seat] = attitudes.infer_member_beliefs(self.house, self.house.members[seat])
        return self._beliefs[seat]

    def get_public_utility(self, seat: int) -> Utility:
        """Return the utility of `seat` inferred from public information only, even if it is this seat."""
        if seat not in self._utilities:
            initial_lead, first_half_utility = self.view.initial_lead, None
            if first_half := self.view.first_half:
                first_half_utility = build_utility(
                    first_half,
                    seat,
                    compute_mean_hand(attitudes.infer_member_beliefs(first_half, first_half.members[seat])),
                    initial_lead,
                )
            self._utilities[seat] = build_utility(
                self.house, seat, compute_mean_hand(self.get_beliefs(seat)), initial_lead, first_half_utility
            )
        return self._utilities[seat]

    def get_known_utility(self, seat: int) -> Utility:
        """Return the exact utility if `seat` is this seat, or else its public utility."""
        return self.own_utility if seat == self.seat else self.get_public_utility(seat)

    def compute_own_value(self, decision: DecisionPoint) -> float:
        """Return the points that this seat gains if the proposition of `decision` passes rather than fails."""
        if isinstance(decision.proposition, PartyIssue):
            return compute_stand_value(self.own_utility, self.sincere_estimate, decision.proposition)
        return self._compute_deed_value(self.seat, decision, lambda model: model.own_utility)

    def get_value_distribution(self, seat: int, decision: DecisionPoint) -> ValueDistribution:
        """Return the distribution of the value of `decision` to `seat`, from public information only."""
        if (seat, decision) not in self._value_distributions:
            if isinstance(proposition := decision.proposition, PartyIssue):
                belief, is_human = self.get_beliefs(seat)[proposition.issue], self.house.members[seat].is_person
                distribution = estimate_stand_values(
                    self.get_public_utility(seat), self.sincere_estimate, proposition, belief, is_human
                )
            else:
                value = self._compute_deed_value(seat, decision, lambda model: model.get_public_utility(seat))
                uncertainty = 0 if isinstance(proposition, moves.GiveFavours) or not value else VALUE_UNCERTAINTY
                distribution = (value - uncertainty, 0.5), (value + uncertainty, 0.5)
            self._value_distributions[seat, decision] = distribution
        return self._value_distributions[seat, decision]

    def estimate_value(self, seat: int, decision: DecisionPoint) -> float:
        """Return the value of `decision` to `seat`: exact for this seat, or else the mean of its distribution."""
        if seat == self.seat:
            return self.compute_own_value(decision)
        return sum(value * probability for value, probability in self.get_value_distribution(seat, decision))

    def predict_choice(self, decision: DecisionPoint) -> ChoiceVector:
        """Return the probability of each choice at `decision`. A deed other than a vote is predicted not to occur."""
        if decision not in self._predicted_choices:
            is_vote = isinstance(decision.proposition, PartyIssue | Question)
            self._predicted_choices[decision] = (
                predict_best_choice(self.get_decider_values(decision), FOR, ZERO_VECTOR) if is_vote else AGAINST
            )
        return self._predicted_choices[decision]

    def get_decider_values(self, decision: DecisionPoint) -> ValueDistribution:
        """Return the distribution of the value of `decision` to `decision.seat`. It is exact for this seat."""
        return (
            ((self.compute_own_value(decision), 1.0),)
            if decision.seat == self.seat
            else self.get_value_distribution(decision.seat, decision)
        )

    def get_effects(self, decision: DecisionPoint) -> ChoiceVector:
        """Return the cached `compute_effects` of `decision` under this model's predictions."""
        if decision not in self._effects:
            self._effects[decision] = self.compute_effects(decision, self.predict_choice)
        return self._effects[decision]

    def compute_effects(
        self, decision: DecisionPoint, predict_choice: Callable[[DecisionPoint], ChoiceVector]
    ) -> ChoiceVector:
        """Return the pass probability after each choice at `decision`, when other seats follow `predict_choice`."""
        decider, proposition = decision
        if isinstance(proposition, PartyIssue):
            tally = self.get_tally(proposition)
        elif not isinstance(proposition, Question):
            return FOR
        elif (ballot := self.find_ballot(decision)) and not ballot.is_election:
            tally = whips.build_ballot_tally(self.house, ballot)
        else:
            return DEFAULT_VOTE_EFFECTS
        other_choices = {
            seat: predict_choice(DecisionPoint(seat, proposition)) for seat in tally.pending_weights if seat != decider
        }
        aye, abstain, no = (
            whips.compute_pass_probability(tally, (other_choices | {decider: choice}).__getitem__)
            for choice in CHOICE_VECTORS.values()
        )
        return aye, abstain, no

    def find_ballot(self, decision: DecisionPoint) -> Ballot | None:
        """Return the open ballot on the question of `decision`, or None."""
        ballot = self.house.get_open_ballot(self.house.members[decision.seat])
        is_matching = ballot and isinstance(decision.proposition, Question) and ballot.is_about(decision.proposition)
        return ballot if is_matching else None

    def is_hypothetical_vote(self, decision: DecisionPoint) -> bool:
        """Return whether `decision` is a vote in a ballot that is not open. It has no value as a reward or threat."""
        return isinstance(decision.proposition, Question) and not self.find_ballot(decision)

    def get_successor(self, decision: DecisionPoint | None) -> "BaselineModel | None":
        """Return the model of the House after the deed or motion of `decision`, or None if it is not possible."""
        if decision is None:
            return None
        if decision not in self._successors:
            house = simulate_decision(self.house, decision)
            successor = self._successors[decision] = BaselineModel(replace(self.view, house=house)) if house else None
            if successor and successor.tallies == self.tallies:
                # The tallies are unchanged, and one card is assumed not to change any vote.
                probabilities = {
                    party: factors.stand_probabilities for party, factors in self.strategic_estimate.factors.items()
                }
                successor.strategic_estimate, successor._beliefs = (
                    build_estimate(successor.houses, probabilities),
                    self._beliefs,
                )
        return self._successors[decision]

    @cached_property
    def strategic_estimate(self) -> ElectionEstimate:
        """The second-order election estimate, in which every member also weighs the effect on the election."""
        return self.estimate_election(lambda seat, party_issue: self.predict_choice(DecisionPoint(seat, party_issue)))

    def _compute_deed_value(
        self, seat: int, decision: DecisionPoint, get_utility: Callable[["BaselineModel"], Utility]
    ) -> float:
        if isinstance(gift := decision.proposition, moves.GiveFavours):
            return FAVOUR_VALUE * gift.count * ((seat == gift.to) - (seat == decision.seat))
        if (successor := self.get_successor(decision)) is None:
            return 0
        alternative = self.get_successor(find_alternative(self.house, decision)) or self
        is_disruptive = isinstance(decision.proposition, Question) and decision.proposition.topic in DISRUPTIVE_TOPICS
        value = get_utility(successor).compute_expected_score(successor.strategic_estimate) - get_utility(
            alternative
        ).compute_expected_score(alternative.strategic_estimate)
        return value - DISRUPTION_PENALTY * is_disruptive
