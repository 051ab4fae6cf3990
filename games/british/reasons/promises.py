"""Rejection reasons about promises, offers and debts."""

from games.core.reasons import Reason


class PromiseReason(Reason):
    """Serve as the base class of the reasons that `text.promises` formats."""


class PromiseRequiresParty(PromiseReason):
    """Report that the member `name` is an Independent."""

    name: str


class SheetFull(PromiseReason):
    """Report that the credit sheet of the member `name` has `max_lines` lines."""

    name: str
    max_lines: int


class NoCreditLeft(PromiseReason):
    """Report that the member `name` has staked all of `total_credit`."""

    name: str
    total_credit: int


class PledgeNotOwn(PromiseReason):
    """Report that the pledge is an act of another member."""


class InvalidStake(PromiseReason):
    """Report that the stake of the member `name` is not between 1 and `remaining_credit`."""

    name: str
    remaining_credit: int


class TooManyClauses(PromiseReason):
    """Report that the condition has more than `max_clauses` clauses."""

    max_clauses: int


class ActAlreadySold(PromiseReason):
    """Report that one act would settle both this bargain and an earlier one between the same members."""

    seller_name: str
    buyer_name: str


class OfferToSelf(PromiseReason):
    """Report that the sender is also the recipient."""


class OfferAlreadyOpen(PromiseReason):
    """Report that the sender has an open offer to the member `name`."""

    name: str


class TooManyOffers(PromiseReason):
    """Report that the sender has `max_offers` open offers."""

    max_offers: int


class RecipientBlocked(PromiseReason):
    """Report that a computer member may not make an offer to the member `name` now. The cause is private."""

    name: str


class OfferReplaced(PromiseReason):
    """Report that the sender's open offer has a different number."""


class OfferNotOpen(PromiseReason):
    """Report that the sender has no open offer to the recipient."""


class MuteUnchanged(PromiseReason):
    """Report that the member's mute setting is already `is_muted`."""

    is_muted: bool


class WithholdingNotSupported(PromiseReason):
    """Report that the game's rules revision has no automatic payment."""


class NotAnOpenDebt(PromiseReason):
    """Report that the line is not an open promise of favours."""


class WithholdingUnchanged(PromiseReason):
    """Report that the debt's withholding setting is already `is_withheld`."""

    is_withheld: bool
