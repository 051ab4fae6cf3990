"""Players' text for the rejection reasons about readiness, motions, membership and the programme."""

from games.british.reasons import caucus as reasons
from games.core.reasons import format_reason
from i18n import gettext, ngettext


@format_reason.register
def _format_reason(reason: reasons.CaucusReason) -> str:
    match reason:
        case reasons.ReadinessAfterBargaining():
            return gettext("The bargaining is over, so there is nothing left to be ready for.")
        case reasons.PartyAlreadySettled():
            return gettext("Your party has already settled its programme.")
        case reasons.ReadinessUnchanged(is_ready):
            if is_ready:
                return gettext("You are already marked as ready.")
            return gettext("You are already marked as not ready.")
        case reasons.SelfExpulsionMotion():
            return gettext("You cannot move your own expulsion, but you can resign.")
        case reasons.NotInYourParty(name):
            return gettext("{name} is not in your party.", name=name)
        case reasons.ExpulsionTargetNotLeader(party):
            return party.select_form(
                gettext(
                    "{party} votes only on expelling its {leader_title}, who alone expels others.",
                    party=party.capitalized_name,
                    leader_title=party.leader_title,
                ),
                gettext(
                    "{party} vote only on expelling their {leader_title}, who alone expels others.",
                    party=party.capitalized_name,
                    leader_title=party.leader_title,
                ),
            )
        case reasons.OrderRequiresLabour(labour, leader_title):
            return labour.select_form(
                gettext(
                    "Only {party} has an order of business. Your {leader_title} decides all issues at once.",
                    party=labour.collective_name,
                    leader_title=leader_title,
                ),
                gettext(
                    "Only {party} have an order of business. Your {leader_title} decides all issues at once.",
                    party=labour.collective_name,
                    leader_title=leader_title,
                ),
            )
        case reasons.OrderFixed():
            return gettext("The order of business was fixed when your party began to vote on the first issue.")
        case reasons.InvalidOrder():
            return gettext("Name one or more issues to take first, each of them once.")
        case reasons.OrderUnchanged():
            return gettext("That is already the order of business.")
        case reasons.MotionAfterBell():
            return gettext("The bell has rung to end the game, so no new motion can be moved.")
        case reasons.MotionAlreadyOpen():
            return gettext("Your motion is being voted on now.")
        case reasons.MotionAlreadyWaiting():
            return gettext("You already have a motion waiting. You may move another once the vote on it has opened.")
        case reasons.AlreadyIndependent():
            return gettext("You are already an Independent. To join a party, use /party apply.")
        case reasons.LastPartyMember():
            return gettext("You are the last member of your party, so you cannot leave it.")
        case reasons.SelfExpulsion():
            return gettext("You cannot expel yourself, but you can resign.")
        case reasons.ExpulsionAlreadyOpen(name):
            return gettext("One expulsion at a time: wait until the order to expel {name} is decided.", name=name)
        case reasons.AlreadyInParty(party):
            return gettext("You are already in {party}.", party=party.full_name)
        case reasons.ResignationRequired():
            return gettext("To join the other party, resign first. Then apply as an Independent.")
        case reasons.ApplicationAlreadyOpen(party):
            return gettext("You have applied to {party}. Withdraw that first.", party=party.full_name)
        case reasons.NoOpenApplication():
            return gettext("You have no application open.")
        case reasons.NotAnApplicant(name):
            return gettext("{name} has not applied to your party.", name=name)
        case reasons.InvalidDraftLength(issue_count):
            return ngettext(
                "A draft has a stand or a blank for each of the {count} issue.",
                "A draft has a stand or a blank for each of the {count} issues.",
                issue_count,
            )
        case reasons.PublicationAwaitsExpulsion():
            return gettext("The open expulsion must be decided first. Then you will be asked to publish.")
        case reasons.PartyNotReady():
            return gettext(
                "You can publish once most people in your party are ready, or at the deadline. Each of you can say so"
                " with /party ready."
            )
        case reasons.ProgrammeAlreadyPublished():
            return gettext("Your programme is published, and cannot be changed.")
    raise NotImplementedError(f"no message for {reason!r}")
