"""Decision points: the canonical form of one member's choice, independent of how a promise expresses it."""

from functools import lru_cache
from typing import NamedTuple

from games.british import moves
from games.british.analysis import stances
from games.british.analysis.stances import ChoiceVector, PartyIssue
from games.british.model.house import House
from games.british.model.sitting import RuleContext, Sitting
from games.british.moves import Act, Deed, Outcome, Promise, Question, Term, Topic
from games.british.rules import dispatch, membership
from games.british.scenario.constants import CONSERVATIVE, LABOUR
from games.core.game import IllegalMove

Proposition = PartyIssue | Question | Deed
ZERO_VECTOR: ChoiceVector = (0, 0, 0)


class DecisionPoint(NamedTuple):
    """Identify the choice of `seat` on `proposition`."""

    seat: int
    proposition: Proposition


TermSubject = DecisionPoint | Proposition


class ParsedTerm(NamedTuple):
    """Represent a pledge or a clause, about either one member's choice or the result of a proposition."""

    subject: TermSubject
    truth_vector: ChoiceVector

    def compute_probability(self, pass_probability: float) -> float:
        """Return the probability that this term is true, if its subject passes with `pass_probability`."""
        return pass_probability if self.truth_vector[0] else 1 - pass_probability


@lru_cache(maxsize=1024)
def parse_terms(promise: Promise) -> tuple[ParsedTerm, ...]:
    """Return the parsed pledge of `promise`, followed by its parsed clauses."""

    def parse_term(term: Term) -> ParsedTerm:
        if isinstance(term, Act):
            return ParsedTerm(get_decision_point(term), stances.get_act_vector(term))
        if stance := stances.parse_stance(term):
            return ParsedTerm(*stance)
        assert isinstance(term, Outcome)
        return ParsedTerm(term.question, stances.get_outcome_vector(term.carried))

    return tuple(map(parse_term, (promise.pledge, *promise.clauses)))


@lru_cache(maxsize=1024)
def get_decision_point(act: Act) -> DecisionPoint:
    if stance := stances.parse_stance(act):
        return DecisionPoint(act.seat, stance.party_issue)
    return DecisionPoint(act.seat, act.deed.question if isinstance(act.deed, moves.VoteOn) else act.deed)


def compute_dot_product(first: ChoiceVector, second: ChoiceVector) -> float:
    return first[0] * second[0] + first[1] * second[1] + first[2] * second[2]


def add_vectors(first: ChoiceVector, second: ChoiceVector, scale: float = 1) -> ChoiceVector:
    """Return `first` plus `scale` times `second`."""
    return first[0] + scale * second[0], first[1] + scale * second[1], first[2] + scale * second[2]


def build_trial_context(house: House) -> RuleContext:
    """Return a context in which the rules run on a copy of `house`."""
    return RuleContext(Sitting(house.take_snapshot(), [], house.scenario.blank_stands), "", house.now)


def simulate_decision(house: House, decision: DecisionPoint) -> House | None:
    """Return a copy of `house` after the deed or carried motion of `decision`, or None if it is not possible now."""
    context = build_trial_context(house)
    members, party = context.house.members, house.members[decision.seat].party
    if party is None:
        return None
    caucus = context.house.caucuses[party]
    match decision.proposition:
        case Question(Topic.EXPULSION, seat) if members[seat].party is party:
            membership.leave_party(context, members[seat], is_expelled=True)
        case Question(Topic.ADMISSION, seat) if party is LABOUR and members[seat].party is None:
            membership.join_party(context, members[seat], caucus)
        case Question(Topic.LEADER, seat) if caucus.leader is None and members[seat].party is party:
            caucus.leader, members[seat].has_led = seat, True
        case Question(Topic.ORDER):
            pass  # The model assigns no value to the order of business.
        case PartyIssue() | Question() | moves.VoteOn() | moves.Adopt():
            return None
        case deed:
            try:
                next(dispatch.check_move(context, decision.seat, deed), None)
            except IllegalMove:
                return None
            if isinstance(deed, moves.Expel):
                membership.complete_expulsion(context, caucus)
    return context.house


def find_alternative(house: House, decision: DecisionPoint) -> DecisionPoint | None:
    """Return the decision that takes effect if the motion of `decision` is lost, or None.

    If a counter-proposal to expel the Leader fails, the member who made it is expelled instead.
    """
    caucus = house.caucuses.get(CONSERVATIVE)
    if caucus and caucus.expulsion and decision.proposition == Question(Topic.EXPULSION, caucus.leader or 0):
        return DecisionPoint(decision.seat, Question(Topic.EXPULSION, caucus.expulsion.member))
    return None
