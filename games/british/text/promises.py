"""Players' text for the rejection reasons about promises, offers and debts."""

from games.british.reasons import promises as reasons
from games.core.reasons import format_reason
from i18n import gettext, ngettext


@format_reason.register
def _format_reason(reason: reasons.PromiseReason) -> str:
    match reason:
        case reasons.PromiseRequiresParty(name):
            return gettext("{name} is an Independent, and only party members can make promises.", name=name)
        case reasons.SheetFull(name, max_lines):
            return ngettext(
                "{name} can make no more promises: the limit is {count} promise, including those that have ended.",
                "{name} can make no more promises: the limit is {count} promises, including those that have ended.",
                max_lines,
                name=name,
            )
        case reasons.NoCreditLeft(name, total_credit):
            return ngettext(
                "{name} has already staked all {count} point of credit, so can make no more promises.",
                "{name} has already staked all {count} points of credit, so can make no more promises.",
                total_credit,
                name=name,
            )
        case reasons.PledgeNotOwn():
            return gettext("You can promise only a move of your own.")
        case reasons.InvalidStake(name, remaining_credit):
            return gettext(
                "{name} has {remaining_credit} credit left, so can stake 1 to {remaining_credit}.",
                name=name,
                remaining_credit=remaining_credit,
            )
        case reasons.TooManyClauses(max_clauses):
            return ngettext(
                "A condition has at most {count} clause.", "A condition has at most {count} clauses.", max_clauses
            )
        case reasons.ActAlreadySold(seller_name, buyer_name):
            return gettext(
                "{seller_name} and {buyer_name} already have a bargain that the same act would settle, and one act"
                " settles one debt. Name something else.",
                seller_name=seller_name,
                buyer_name=buyer_name,
            )
        case reasons.OfferToSelf():
            return gettext("A deal takes two. Name another member.")
        case reasons.OfferAlreadyOpen(name):
            return gettext("{name} already has an offer from you. Withdraw it to make another.", name=name)
        case reasons.TooManyOffers(max_offers):
            return ngettext(
                "You have {count} offer out, the most allowed. Withdraw one first.",
                "You have {count} offers out, the most allowed. Withdraw one first.",
                max_offers,
            )
        case reasons.RecipientBlocked(name):
            return gettext("{name} is not taking offers from computer members just now.", name=name)
        case reasons.OfferReplaced():
            return gettext("That offer has been replaced. Read the new one in your hand.")
        case reasons.OfferNotOpen():
            return gettext("That offer is no longer open.")
        case reasons.MuteUnchanged(is_muted):
            if is_muted:
                return gettext("Computer members' offers to you are already off.")
            return gettext("Computer members' offers to you are already on.")
        case reasons.WithholdingNotSupported():
            return gettext("In this game favours are never paid for you, so there is nothing to withhold.")
        case reasons.NotAnOpenDebt():
            return gettext("That is not an open promise of favours. Your hand shows those that are.")
        case reasons.WithholdingUnchanged(is_withheld):
            if is_withheld:
                return gettext("You are already withholding that payment.")
            return gettext("You are not withholding that payment.")
    raise NotImplementedError(f"no message for {reason!r}")
