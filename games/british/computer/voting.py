"""The selection of the vote with the highest expected score."""

from games.british import moves
from games.british.analysis import stances
from games.british.computer.decision_points import DecisionPoint, compute_dot_product, get_decision_point
from games.british.computer.promise_model import PromiseModel
from games.british.model.house import Ballot
from games.british.moves import Act, Choice, Question, Topic
from games.british.rules import ballots
from games.british.scenario.constants import Party


def choose_vote(model: PromiseModel, ballot: Ballot) -> moves.Vote:
    """Return the vote in `ballot` with the highest payoff for this seat."""
    seat, question = model.seat, ballot.question
    if ballot.is_election:
        best_candidate = max(
            ballot.voters,
            key=lambda candidate: model.compute_advantage(DecisionPoint(seat, Question(Topic.LEADER, candidate))),
        )
        return moves.Vote(ballot.number, best_candidate)
    payoffs = model.compute_own_payoffs(get_decision_point(Act(seat, moves.VoteOn(question, Choice.AYE))))
    if question.topic is Topic.ADMISSION and is_likely_to_leave(model, question.subject, ballot.motion.party):
        return moves.Vote(ballot.number, Choice.NO)
    legal_choices = [choice for choice in Choice if choice in ballots.list_choices(ballot)]
    return moves.Vote(
        ballot.number,
        max(legal_choices, key=lambda choice: compute_dot_product(stances.CHOICE_VECTORS[choice], payoffs)),
    )


def is_likely_to_leave(model: PromiseModel, applicant: int, party: Party) -> bool:
    """Return whether `applicant` has left `party` twice.

    Readmission alone always has a positive value, but such a member is predicted to leave again.
    """
    return model.house.members[applicant].history.count(party) > 1
