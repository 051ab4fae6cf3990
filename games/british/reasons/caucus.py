"""Rejection reasons about readiness, motions, membership and the programme."""

from games.british.scenario.definition import PartyDefinition
from games.core.reasons import Reason


class CaucusReason(Reason):
    """Serve as the base class of the reasons that `text.caucus` formats."""


class ReadinessAfterBargaining(CaucusReason):
    """Report that readiness applies only to the bargaining phase."""


class PartyAlreadySettled(CaucusReason):
    """Report that the member's party has a stand on every issue."""


class ReadinessUnchanged(CaucusReason):
    """Report that the member's readiness is already `is_ready`."""

    is_ready: bool


class SelfExpulsionMotion(CaucusReason):
    """Report that the motion would expel its own mover."""


class NotInYourParty(CaucusReason):
    """Report that the member `name` is not in the mover's party."""

    name: str


class ExpulsionTargetNotLeader(CaucusReason):
    """Report that in `party`, only the leader can be expelled by a motion."""

    party: PartyDefinition


class OrderRequiresLabour(CaucusReason):
    """Report that a Conservative, whose leader has `leader_title`, moved an order of business."""

    labour: PartyDefinition
    leader_title: str


class OrderFixed(CaucusReason):
    """Report that the first division has opened."""


class InvalidOrder(CaucusReason):
    """Report that the order is empty or repeats an issue."""


class OrderUnchanged(CaucusReason):
    """Report that the order equals the current order of business."""


class MotionAfterBell(CaucusReason):
    """Report that after the bell, only a challenge to an open window can be moved."""


class MotionAlreadyOpen(CaucusReason):
    """Report that the same motion by the same mover is in the open ballot."""


class MotionAlreadyWaiting(CaucusReason):
    """Report that the member already has a motion in the queue."""


class AlreadyIndependent(CaucusReason):
    """Report that the member has no party to resign from."""


class LastPartyMember(CaucusReason):
    """Report that resigning would leave the party empty."""


class SelfExpulsion(CaucusReason):
    """Report that the Leader is the target of their own expulsion order."""


class ExpulsionAlreadyOpen(CaucusReason):
    """Report that the expulsion of the member `name` has yet to take effect."""

    name: str


class AlreadyInParty(CaucusReason):
    """Report that the applicant is a member of `party`."""

    party: PartyDefinition


class ResignationRequired(CaucusReason):
    """Report that the applicant is a member of the other party."""


class ApplicationAlreadyOpen(CaucusReason):
    """Report that the applicant has an open application to `party`."""

    party: PartyDefinition


class NoOpenApplication(CaucusReason):
    """Report that the member has no application to withdraw."""


class NotAnApplicant(CaucusReason):
    """Report that the member `name` has no open application to the Leader's party."""

    name: str


class InvalidDraftLength(CaucusReason):
    """Report that the draft does not have `issue_count` stands."""

    issue_count: int


class PublicationAwaitsExpulsion(CaucusReason):
    """Report that in the settlement phase, an open expulsion precedes publication."""


class PartyNotReady(CaucusReason):
    """Report that before the deadline, publication requires the party to be ready."""


class ProgrammeAlreadyPublished(CaucusReason):
    """Report that the programme is published or settled."""
