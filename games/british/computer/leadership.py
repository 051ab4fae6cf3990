"""The Conservative Leader's decisions: admissions and the programme."""

from collections.abc import Hashable
from itertools import product

from games.british import moves
from games.british.analysis.stances import PartyIssue, list_party_issues
from games.british.computer import incentives, voting
from games.british.computer.decision_points import DecisionPoint, ParsedTerm
from games.british.computer.incentives import OpenPromise
from games.british.computer.promise_model import PromiseModel
from games.british.model.house import Phase
from games.british.moves import Move
from games.british.scenario.constants import CONSERVATIVE, LABOUR
from games.british.view import View

Programme = tuple[bool, ...]


def choose_admission(view: View) -> Move | None:
    """Return the answer to the first application that this seat may decide, or None."""
    for applicant in view.house.list_applicants(CONSERVATIVE):
        if view.is_legal(admit := moves.Admit(applicant.seat)):
            model = PromiseModel(view)
            is_profitable = model.compute_advantage(DecisionPoint(model.seat, admit)) > 0
            should_admit = is_profitable and not voting.is_likely_to_leave(model, applicant.seat, CONSERVATIVE)
            return admit if should_admit else moves.TurnAway(applicant.seat)
    return None


def choose_programme_move(view: View) -> Move | None:
    """Return a move that drafts or publishes the best programme, or None.

    Publication waits for Labour's divisions while they are in progress, which is a short delay.
    """
    if not view.is_legal(moves.Publish()):
        return None
    house = view.house
    labour, is_past_deadline = house.caucuses.get(LABOUR), house.phase is Phase.SETTLEMENT
    should_wait = labour is not None and not labour.is_settled and (is_past_deadline or house.is_ready(LABOUR))
    if should_wait and not is_past_deadline:
        return None
    # Past the deadline the draft is published on timeout, so it is kept up to date.
    if (programme := find_best_programme(PromiseModel(view))) != view.draft:
        return moves.Draft(programme)
    return None if should_wait else moves.Publish()


def find_best_programme(model: PromiseModel) -> Programme:
    """Return the programme with the highest expected score, including stakes, favours and threats."""
    seat, incentive_model, utility = model.seat, model.incentive_model, model.baseline.own_utility
    issues_by_promise: dict[OpenPromise, list[int]] = {}
    for party_issue in list_party_issues(model.house.scenario, CONSERVATIVE):
        for promise in incentive_model.list_relevant_promises(DecisionPoint(seat, party_issue)):
            issues_by_promise.setdefault(promise, []).append(party_issue.issue)
    contributions: dict[Hashable, tuple[Hashable, float]] = {}

    def get_contribution(promise: OpenPromise, programme: Programme) -> tuple[Hashable, float]:
        if (key := (promise, *[programme[issue] for issue in issues_by_promise[promise]])) not in contributions:
            contributions[key] = incentive_model.compute_contribution(
                promise, seat, lambda term: _evaluate_term(term, seat, programme)
            )
        return contributions[key]

    def evaluate_programme(programme: Programme) -> float:
        points = utility.compute_expected_score(model.estimate.replace_probabilities(CONSERVATIVE, programme))
        return points + incentives.sum_contributions(
            get_contribution(promise, programme) for promise in issues_by_promise
        )

    return max(product((False, True), repeat=len(model.house.scenario.issues)), key=evaluate_programme)


def _evaluate_term(term: ParsedTerm, leader: int, programme: Programme) -> float | None:
    """Return the truth value of `term` if `leader` publishes `programme`, or None if it is independent of that."""
    seat, proposition = term.subject if isinstance(term.subject, DecisionPoint) else (leader, term.subject)
    if seat == leader and isinstance(proposition, PartyIssue) and proposition.party is CONSERVATIVE:
        return term.compute_probability(programme[proposition.issue])
    return None
