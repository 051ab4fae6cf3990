"""Players' text for the rejection reasons about favours, Party Disunity, Weak Leadership and Patronage."""

from games.british.reasons import cards as reasons
from games.core.reasons import format_reason
from i18n import gettext, ngettext


@format_reason.register
def _format_reason(reason: reasons.CardReason) -> str:
    match reason:
        case reasons.FavourToSelf():
            return gettext("You cannot do yourself a favour. Name another member.")
        case reasons.NoFavoursLeft():
            return gettext("You have no favours left to give. You get more only when another member gives you some.")
        case reasons.InvalidFavourCount(available_count):
            return ngettext(
                "You have {count} favour left, so you can give {count}.",
                "You have {count} favours left, so you can give 1 to {count}.",
                available_count,
            )
        case reasons.DisunityAlreadyPlayed(issue_name):
            return gettext(
                "You have already played Disunity on {issue_name}. You have one card for each issue, so choose"
                " another issue.",
                issue_name=issue_name,
            )
        case reasons.ChargeAlreadyActive():
            return gettext("You have already played Weak Leadership, and you have only one such card.")
        case reasons.ChargeWithdrawnLate():
            return gettext(
                "You withdrew Weak Leadership after your party had settled its programme, so you cannot renew it."
            )
        case reasons.RenewalOutsideClosing():
            return gettext(
                "You withdrew the charge. You can play it again only in the closing period, after the programmes are"
                " settled."
            )
        case reasons.RenewedChargeFinal():
            return gettext("A second charge of Weak Leadership is final, so you cannot withdraw it.")
        case reasons.NoActiveCharge():
            return gettext("You have no Weak Leadership card in play, so there is nothing to withdraw.")
        case reasons.PatronageRequiresLeader(leader_title):
            return gettext("Only your party's {leader_title} can give Patronage.", leader_title=leader_title)
        case reasons.IneligibleForPatronage(name):
            return gettext(
                "Patronage goes to a hopeful in your party: a member who can win office and has never led. {name} is"
                " not one.",
                name=name,
            )
        case reasons.PatronageAlreadyHeld(name):
            return gettext("{name} already holds Patronage, and one card is the limit.", name=name)
        case reasons.NoPatronageLeft():
            return gettext("You have no Patronage left. A card comes back only if its holder leaves.")
    raise NotImplementedError(f"no message for {reason!r}")
