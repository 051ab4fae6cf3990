"""The incentives that open promises add to a choice: forfeited stakes, earned favours and triggered threats."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable

from games.british import moves
from games.british.analysis import stances
from games.british.analysis.stances import ChoiceVector, PartyIssue
from games.british.computer import credit
from games.british.computer.baseline_model import BaselineModel
from games.british.computer.decision_points import (
    ZERO_VECTOR,
    DecisionPoint,
    ParsedTerm,
    TermSubject,
    add_vectors,
    compute_dot_product,
    get_decision_point,
    parse_terms,
)
from games.british.computer.preferences import predict_best_choice
from games.british.model.house import House
from games.british.model.sheets import FALSE, MOOT, OPEN, TRUE, Line, Progress
from games.british.moves import Act, Choice
from games.british.rules import opportunities

TermProbability = Callable[[ParsedTerm], float | None]
"""Returns the probability that a term is true after the evaluated choice, or None if it is independent of it."""

_DECIDED_PROBABILITIES: dict[Progress, float] = {TRUE: 1, FALSE: 0, MOOT: 0}


class OpenPromise:
    """Hold the parsed terms and the forfeitable stake of an open promise."""

    __slots__ = ("clauses", "decision", "line", "pledge", "source_key", "stake", "values_if_due")

    def __init__(self, house: House, line: Line) -> None:
        self.line = line
        self.stake = line.promise.stake if opportunities.can_be_forfeited(house, line) else 0
        self.pledge, *clauses = parse_terms(line.promise)
        self.clauses = [
            (term, _DECIDED_PROBABILITIES.get(progress))
            for term, progress in zip(clauses, line.progress[1:], strict=True)
        ]
        assert isinstance(self.pledge.subject, DecisionPoint)
        self.decision = seat, proposition = self.pledge.subject
        self.source_key: Hashable = self.decision
        """Equal for all promises that one deed would keep."""
        if isinstance(proposition, moves.GiveFavours):
            self.source_key = self if house.rule_flags.act_settles_one_debt else (seat, proposition.to)
        self.values_if_due: dict[int, float] = {}


class IncentiveModel:
    """Index the open promises by subject, and compute their incentives at each decision point."""

    def __init__(self, baseline: BaselineModel) -> None:
        self.baseline = baseline
        self._promises_by_subject: defaultdict[TermSubject, list[OpenPromise]] = defaultdict(list)
        self._incentives: dict[DecisionPoint, ChoiceVector] = {}
        for promise in (
            OpenPromise(baseline.house, line)
            for member in baseline.house.members
            for line in member.sheet
            if line.status is OPEN
        ):
            subjects = [term.subject for term, known_probability in promise.clauses if known_probability is None]
            for subject in subjects if promise.line.progress[0] is FALSE else (promise.decision, *subjects):
                self._promises_by_subject[subject].append(promise)

    def list_relevant_promises(self, decision: DecisionPoint) -> list[OpenPromise]:
        """Return the promises that depend on the choice at `decision`, or on the result of its proposition."""
        return self._promises_by_subject.get(decision, []) + self._promises_by_subject.get(decision.proposition, [])

    def get_incentives(self, decision: DecisionPoint) -> ChoiceVector:
        """Return the points that `decision.seat` gains or loses through promises with each choice."""
        if decision not in self._incentives:
            self._incentives[decision] = ZERO_VECTOR
            # An additional gift keeps none of the existing promises, so they give no incentive for it.
            is_gift = isinstance(decision.proposition, moves.GiveFavours)
            is_separate_gift = is_gift and self.baseline.house.rule_flags.act_settles_one_debt
            if not is_separate_gift and (promises := dict.fromkeys(self.list_relevant_promises(decision))):
                aye, abstain, no = (
                    sum_contributions(
                        [self.compute_contribution(promise, decision.seat, get_probability) for promise in promises]
                    )
                    for get_probability in [
                        self._condition_on_choice(decision, choice_index) for choice_index in range(3)
                    ]
                )
                self._incentives[decision] = aye, abstain, no
        return self._incentives[decision]

    def compute_contribution(
        self, promise: OpenPromise, seat: int, get_probability: TermProbability
    ) -> tuple[Hashable, float]:
        """Return a key for the deed or stake through which `promise` affects `seat`, and its value in points."""
        if promise.decision.seat == seat:
            kept_probability = 0 if promise.line.progress[0] is FALSE else get_probability(promise.pledge)
            if kept_probability is not None:
                return promise, -promise.stake * (1 - kept_probability) * self._estimate_condition(
                    promise, get_probability, is_pessimistic=False
                )
        if (value := promise.values_if_due.get(seat)) is None:
            value = promise.values_if_due[seat] = self._compute_value_if_due(promise, seat)
        return promise.source_key, value and value * self._estimate_condition(
            promise, get_probability, is_pessimistic=value > 0
        )

    def _condition_on_choice(self, decision: DecisionPoint, choice_index: int) -> TermProbability:
        def get_probability(term: ParsedTerm) -> float | None:
            if term.subject == decision:
                return term.truth_vector[choice_index]
            return (
                term.compute_probability(self.baseline.get_effects(decision)[choice_index])
                if term.subject == decision.proposition
                else None
            )

        return get_probability

    def _compute_value_if_due(self, promise: OpenPromise, seat: int) -> float:
        baseline, line, decision, truth_vector = (
            self.baseline,
            promise.line,
            promise.decision,
            promise.pledge.truth_vector,
        )
        if line.progress[0] is FALSE or baseline.is_hypothetical_vote(decision):
            return 0
        effects, author = baseline.get_effects(decision), baseline.house.members[decision.seat]
        choice_with_stake = predict_best_choice(
            baseline.get_decider_values(decision), effects, add_vectors(ZERO_VECTOR, truth_vector, promise.stake)
        )
        value = baseline.estimate_value(seat, decision) * compute_dot_product(
            add_vectors(choice_with_stake, baseline.predict_choice(decision), -1), effects
        )
        if seat == author.seat:
            return value - promise.stake * (1 - compute_dot_product(choice_with_stake, truth_vector))
        if isinstance(gift := decision.proposition, moves.GiveFavours):
            value *= credit.count_additional_favours(baseline.house, author, gift, line) / gift.count
        return value * credit.estimate_reliability(baseline.house, line.promise.pledge) if value > 0 else value

    def _estimate_condition(
        self, promise: OpenPromise, get_probability: TermProbability, *, is_pessimistic: bool
    ) -> float:
        """Return a lower bound on the probability of the condition of `promise`.

        The bound holds for any dependence between the clauses, so a contradictory condition has probability 0.
        """
        probabilities = [
            self._estimate_clause(term, get_probability, is_pessimistic=is_pessimistic)
            if known_probability is None
            else known_probability
            for term, known_probability in promise.clauses
        ]
        if promise.line.promise.any_clause and probabilities:
            return max(probabilities)
        return max(0.0, 1 - len(probabilities) + sum(probabilities))

    def _estimate_clause(self, clause: ParsedTerm, get_probability: TermProbability, *, is_pessimistic: bool) -> float:
        """Return the probability that `clause` is true.

        With `is_pessimistic`, which is set for rewards, it is 0 if the author or an ally could make the clause
        false.
        """
        if (probability := get_probability(clause)) is not None:
            return probability
        baseline, subject = self.baseline, clause.subject
        if isinstance(subject, DecisionPoint):
            if is_pessimistic and (
                not isinstance(subject.proposition, PartyIssue) or baseline.house.members[subject.seat].is_person
            ):
                return 0
            return compute_dot_product(self._predict_choice(subject), clause.truth_vector)
        if is_pessimistic or not isinstance(subject, PartyIssue):
            return 0
        return clause.compute_probability(baseline.strategic_estimate.get_stand_probability(subject))

    def _predict_choice(self, decision: DecisionPoint) -> ChoiceVector:
        """Return the choice probabilities at `decision`. A vote in the open ballot is known, though not yet judged."""
        baseline, (seat, proposition) = self.baseline, decision
        ballot = baseline.house.get_open_ballot(baseline.house.members[seat])
        if ballot and isinstance(choice := dict(ballot.votes).get(seat), Choice):
            cast_vote = Act(seat, moves.VoteOn(ballot.question, choice))
            if get_decision_point(cast_vote) == decision:
                return stances.get_act_vector(cast_vote)
        if isinstance(proposition, PartyIssue) and seat not in baseline.get_tally(proposition).pending_weights:
            return ZERO_VECTOR
        return baseline.predict_choice(decision)


def sum_contributions(contributions: Iterable[tuple[Hashable, float]]) -> float:
    """Sum the largest of `contributions` for each source. A card is played once, however many promises name it."""
    largest_by_source: dict[Hashable, float] = {}
    for source, points in contributions:
        if abs(points) > abs(largest_by_source.get(source, 0)):
            largest_by_source[source] = points
    return sum(largest_by_source.values())
