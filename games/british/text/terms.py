"""Players' text for the rejection reasons about the pledge and the clauses of a promise."""

from games.british.reasons import terms as reasons
from games.core.reasons import format_reason
from i18n import gettext, ngettext


@format_reason.register
def _format_reason(reason: reasons.TermReason) -> str:
    match reason:
        case reasons.PledgeRequiresConservative(party):
            return gettext(
                "Only a {party_name} can make a promise about acting as {leader_title}.",
                party_name=party.name,
                leader_title=party.leader_title,
            )
        case reasons.PledgeRequiresLabour(party):
            return party.select_form(
                gettext("Only {party} has an order of business.", party=party.collective_name),
                gettext("Only {party} have an order of business.", party=party.collective_name),
            )
        case reasons.QuestionDecidedByLeader(party):
            return party.select_form(
                gettext(
                    "{party} does not vote on that: its {leader_title} decides.",
                    party=party.capitalized_name,
                    leader_title=party.leader_title,
                ),
                gettext(
                    "{party} do not vote on that: their {leader_title} decides.",
                    party=party.capitalized_name,
                    leader_title=party.leader_title,
                ),
            )
        case reasons.ExpulsionSubjectNotLeader(party):
            return party.select_form(
                gettext(
                    "{party} votes on expelling its {leader_title}, and nobody else.",
                    party=party.capitalized_name,
                    leader_title=party.leader_title,
                ),
                gettext(
                    "{party} vote on expelling their {leader_title}, and nobody else.",
                    party=party.capitalized_name,
                    leader_title=party.leader_title,
                ),
            )
        case reasons.TargetInOtherParty(name):
            return gettext("{name} is in the other party.", name=name)
        case reasons.ClauseAboutAuthor():
            return gettext("A condition is about someone else's move, not your own.")
        case reasons.StandAlreadyPublished(party_name, issue_name):
            return gettext(
                "The {party_name} stand on {issue_name} is already published.",
                party_name=party_name,
                issue_name=issue_name,
            )
        case reasons.StandAlreadyDecided(party_name, issue_name):
            return gettext(
                "The {party_name} stand on {issue_name} is already decided.",
                party_name=party_name,
                issue_name=issue_name,
            )
        case reasons.OrderAlreadyFixed():
            return gettext("The order of business is already fixed.")
        case reasons.CandidateAlreadyLeader(name):
            return gettext("{name} already leads the party.", name=name)
        case reasons.ApplicantAlreadyInParty(name, party):
            return gettext("{name} is already in {party}.", name=name, party=party.full_name)
        case reasons.ActorIsTarget():
            return gettext("That move needs two different members: nobody can do it to themselves.")
        case reasons.ActorAlreadyPublished(name):
            return gettext("{name} has already published the programme, and cannot change it.", name=name)
        case reasons.ExpulsionAlreadyMoved(name):
            return gettext("{name} has already moved that expulsion.", name=name)
        case reasons.OrderAlreadyMoved(name):
            return gettext("{name} has already moved an order of business.", name=name)
        case reasons.VoteAlreadyDecided(name):
            return gettext("{name}'s vote on that is already decided.", name=name)
        case reasons.ExpulsionAlreadyOrdered(name):
            return gettext("The expulsion of {name} has already been ordered.", name=name)
        case reasons.OrderNamesIssues():
            return gettext("A promise to move an order of business cannot say which order.")
        case reasons.ActorAlreadyPlayedDisunity(name, issue_name):
            return gettext("{name} has already played Disunity on {issue_name}.", name=name, issue_name=issue_name)
        case reasons.ActorAlreadyCharged(name):
            return gettext("{name} has already played Weak Leadership.", name=name)
        case reasons.ActorAlreadyWithdrewCharge(name):
            return gettext("{name} has already withdrawn the charge.", name=name)
        case reasons.TargetNotAspirant(name):
            return gettext(
                "{name} cannot take Patronage. It goes only to a hopeful: a member who can win office and has never"
                " led.",
                name=name,
            )
        case reasons.TargetHoldsPatronage(name):
            return gettext("{name} already holds Patronage.", name=name)
        case reasons.FavourCountOutOfRange(total_favours):
            return ngettext(
                "There is {count} favour in the game, so name {count}.",
                "There are {count} favours in the game, so name 1 to {count}.",
                total_favours,
            )
        case reasons.ActorAlreadyIndependent(name):
            return gettext("{name} is already an Independent.", name=name)
        case reasons.ActorAlreadyApplied(name, party):
            return gettext("{name} has already applied to {party}.", name=name, party=party.full_name)
    raise NotImplementedError(f"no message for {reason!r}")
