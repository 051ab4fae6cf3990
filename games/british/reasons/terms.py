"""Rejection reasons about the pledge and the clauses of a promise."""

from games.british.scenario.definition import PartyDefinition
from games.core.reasons import Reason


class TermReason(Reason):
    """Serve as the base class of the reasons that `text.terms` formats."""


class PledgeRequiresConservative(TermReason):
    """Report that the deed is a power of the leader of `party`, and the member is not in `party`."""

    party: PartyDefinition


class PledgeRequiresLabour(TermReason):
    """Report that the deed is an order of business, which only `party` has."""

    party: PartyDefinition


class QuestionDecidedByLeader(TermReason):
    """Report that `party` holds no ballot on the question."""

    party: PartyDefinition


class ExpulsionSubjectNotLeader(TermReason):
    """Report that `party` holds a ballot on no expulsion but its leader's."""

    party: PartyDefinition


class TargetInOtherParty(TermReason):
    """Report that the deed targets the member `name`, who is in the other party."""

    name: str


class ClauseAboutAuthor(TermReason):
    """Report that the clause is an act of the promise's author."""


class StandAlreadyPublished(TermReason):
    """Report that the party's stand on the issue is published."""

    party_name: str
    issue_name: str


class StandAlreadyDecided(TermReason):
    """Report that the party's stand on the issue is settled."""

    party_name: str
    issue_name: str


class OrderAlreadyFixed(TermReason):
    """Report that no ballot on the order of business can still be held."""


class CandidateAlreadyLeader(TermReason):
    """Report that the candidate `name` leads their party."""

    name: str


class ApplicantAlreadyInParty(TermReason):
    """Report that the member `name` is in `party`."""

    name: str
    party: PartyDefinition


class ActorIsTarget(TermReason):
    """Report that the deed targets its own actor."""


class ActorAlreadyPublished(TermReason):
    """Report that the Leader `name` has published the programme."""

    name: str


class ExpulsionAlreadyMoved(TermReason):
    """Report that the member `name` has that expulsion motion in the queue."""

    name: str


class OrderAlreadyMoved(TermReason):
    """Report that the member `name` has an order of business in the queue."""

    name: str


class VoteAlreadyDecided(TermReason):
    """Report that the member `name` can no longer vote in the open ballot on the question."""

    name: str


class ExpulsionAlreadyOrdered(TermReason):
    """Report that the Leader has ordered the expulsion of the member `name`."""

    name: str


class OrderNamesIssues(TermReason):
    """Report that a `MoveOrder` deed must have an empty `first`."""


class ActorAlreadyPlayedDisunity(TermReason):
    """Report that the member `name` has played Party Disunity on `issue_name`."""

    name: str
    issue_name: str


class ActorAlreadyCharged(TermReason):
    """Report that the member `name` cannot play Weak Leadership again."""

    name: str


class ActorAlreadyWithdrewCharge(TermReason):
    """Report that the member `name` has played Charge Withdrawn."""

    name: str


class TargetNotAspirant(TermReason):
    """Report that the member `name` is not eligible for Patronage."""

    name: str


class TargetHoldsPatronage(TermReason):
    """Report that the member `name` already holds a Patronage card."""

    name: str


class FavourCountOutOfRange(TermReason):
    """Report that the count is not between 1 and `total_favours`, the number in the game."""

    total_favours: int


class ActorAlreadyIndependent(TermReason):
    """Report that the member `name` has no party to resign from."""

    name: str


class ActorAlreadyApplied(TermReason):
    """Report that the member `name` has an open application to `party`."""

    name: str
    party: PartyDefinition
