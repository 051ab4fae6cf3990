"""Rejection reasons about votes and motions."""

from games.british.scenario.definition import PartyDefinition
from games.core.reasons import Reason


class BallotReason(Reason):
    """Serve as the base class of the reasons that `text.ballots` formats."""


class OtherPartyBallot(BallotReason):
    """Report that the ballot is open in the other party."""


class BallotClosed(BallotReason):
    """Report that the ballot has closed, and the member's party has none open."""


class BallotSuperseded(BallotReason):
    """Report that the ballot has closed, and the member's party has opened another."""


class CastingVoteOnly(BallotReason):
    """Report that the ballot is tied, and awaits only the casting vote."""

    leader_title: str


class AlreadyVoted(BallotReason):
    """Report that the member has already voted in this ballot."""


class InvalidElectionChoice(BallotReason):
    """Report that the choice is neither a candidate nor an abstention."""


class InvalidCastingVote(BallotReason):
    """Report that the casting vote is neither Aye nor No."""


class InvalidMotionChoice(BallotReason):
    """Report that the choice is a seat, but the ballot is not an election."""


class AdvanceVoteRequiresLabour(BallotReason):
    """Report that the member is not in `labour`, which alone votes on issues."""

    labour: PartyDefinition


class NoComingDivision(BallotReason):
    """Report that the division on every issue has opened."""


class DivisionAlreadyOpened(BallotReason):
    """Report that the division on the issue of an advance vote is open or decided."""

    issue_name: str


class InvalidAdvanceVotes(BallotReason):
    """Report that `votes` is empty or repeats an issue, or that `warned_line_count` is out of range."""
