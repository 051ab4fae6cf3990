"""The conversion of a promise's terms to stances on a party's issues."""

from typing import NamedTuple

from games.british import moves
from games.british.moves import Act, Choice, Outcome, Promise, Stand, Term, Topic
from games.british.scenario.constants import CONSERVATIVE, LABOUR, Issue, Party
from games.british.scenario.definition import MAX_ISSUE_COUNT, BritishScenario


class PartyIssue(NamedTuple):
    """Identify one issue in one party's programme."""

    party: Party
    issue: Issue


PARTY_ISSUES = {party: tuple(PartyIssue(party, issue) for issue in range(MAX_ISSUE_COUNT)) for party in Party}
"""Sized for the largest scenario. To iterate over those of one scenario, use `list_party_issues`."""

ChoiceVector = tuple[float, float, float]
"""One value for each choice: for, abstain and against."""

FOR: ChoiceVector = (1, 0, 0)
ABSTAIN: ChoiceVector = (0, 1, 0)
AGAINST: ChoiceVector = (0, 0, 1)
CHOICE_VECTORS = {Choice.AYE: FOR, Choice.ABSTAIN: ABSTAIN, Choice.NO: AGAINST}


class Stance(NamedTuple):
    """Represent a term as the choices on `party_issue` that satisfy it."""

    party_issue: PartyIssue
    truth_vector: ChoiceVector
    """1 for each choice that makes the term true, and 0 for the others."""

    @property
    def side(self) -> bool | None:
        """True if the term supports the issue, False if it opposes it, and None if it is neutral."""
        return None if self.truth_vector[0] == self.truth_vector[2] else bool(self.truth_vector[0])


def list_party_issues(scenario: BritishScenario, party: Party) -> tuple[PartyIssue, ...]:
    """Return the `PartyIssue` of `party` for each issue of `scenario`."""
    return PARTY_ISSUES[party][: len(scenario.issues)]


def parse_stance(term: Term) -> Stance | None:
    """Return the stance that `term` takes, or None if it is not about an issue."""
    if isinstance(term, Stand):
        return Stance(PARTY_ISSUES[term.party][term.issue], get_outcome_vector(term.adopted))
    if isinstance(term, Outcome):
        question, truth_vector = term.question, get_outcome_vector(term.carried)
    elif isinstance(term.deed, moves.VoteOn):
        question, truth_vector = term.deed.question, get_act_vector(term)
    elif isinstance(term.deed, moves.Adopt):
        return Stance(PARTY_ISSUES[CONSERVATIVE][term.deed.issue], get_act_vector(term))
    else:
        return None
    return Stance(PARTY_ISSUES[LABOUR][question.subject], truth_vector) if question.topic is Topic.ISSUE else None


def get_act_vector(act: Act) -> ChoiceVector:
    """Return the truth vector of `act`. Performing a deed other than a vote or a stand counts as `FOR`."""
    if isinstance(act.deed, moves.VoteOn):
        aye, abstain, no = truth_vector = CHOICE_VECTORS[act.deed.choice]
        return truth_vector if act.does else (1 - aye, 1 - abstain, 1 - no)
    return get_outcome_vector(act.does == act.deed.stand if isinstance(act.deed, moves.Adopt) else act.does)


def build_stance_act(seat: int, party_issue: PartyIssue, side: bool) -> Act:
    """Return the act by which `seat` takes `side` on `party_issue`: a vote in Labour, or else an adoption."""
    if party_issue.party is CONSERVATIVE:
        return Act(seat, moves.Adopt(party_issue.issue, side))
    question = moves.Question(Topic.ISSUE, party_issue.issue)
    return Act(seat, moves.VoteOn(question, Choice.AYE if side else Choice.NO))


def is_threat(promise: Promise) -> bool:
    """Return whether `promise` pledges a deed that harms the party or one of its members."""
    sanction_types = moves.PlayWeakLeadership, moves.PlayDisunity, moves.Resign, moves.MoveExpulsion, moves.Expel
    return promise.pledge.does and isinstance(promise.pledge.deed, sanction_types)


def get_outcome_vector(is_carried: bool) -> ChoiceVector:
    """Return the truth vector of a term that expects the result `is_carried`."""
    return FOR if is_carried else (0, 1, 1)
