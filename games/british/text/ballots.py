"""Players' text for the rejection reasons about votes and motions."""

from games.british.reasons import ballots as reasons
from games.core.reasons import format_reason
from i18n import gettext


@format_reason.register
def _format_reason(reason: reasons.BallotReason) -> str:
    match reason:
        case reasons.OtherPartyBallot():
            return gettext("That ballot is the other party's. You can vote only in your own party's ballots.")
        case reasons.BallotClosed():
            return gettext("That ballot has closed.")
        case reasons.BallotSuperseded():
            return gettext("That ballot has closed. Another is open: see your hand.")
        case reasons.CastingVoteOnly(leader_title):
            return gettext(
                "The votes are counted and tied. Only the {leader_title} can vote now.", leader_title=leader_title
            )
        case reasons.AlreadyVoted():
            return gettext("You have already voted in this ballot, and votes are final.")
        case reasons.InvalidElectionChoice():
            return gettext("This is an election. Vote for a member of your party, or abstain.")
        case reasons.InvalidCastingVote():
            return gettext("A casting vote is Aye or No.")
        case reasons.InvalidMotionChoice():
            return gettext("Vote Aye, No or abstain.")
        case reasons.AdvanceVoteRequiresLabour(labour):
            return gettext(
                "Only members of {party} vote on the issues, so only they can vote in advance.", party=labour.full_name
            )
        case reasons.NoComingDivision():
            return gettext("No issue is left to vote on in advance. See your hand for what to do next.")
        case reasons.DivisionAlreadyOpened(issue_name):
            return gettext(
                "The vote on {issue} has already opened, so an advance vote cannot be set or changed. See your hand.",
                issue=issue_name,
            )
        case reasons.InvalidAdvanceVotes():
            return gettext("Those advance votes are not valid. Set them again from your hand.")
    raise NotImplementedError(f"no message for {reason!r}")
