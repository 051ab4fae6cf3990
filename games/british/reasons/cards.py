"""Rejection reasons about favours, Party Disunity, Weak Leadership and Patronage."""

from games.core.reasons import Reason


class CardReason(Reason):
    """Serve as the base class of the reasons that `text.cards` formats."""


class FavourToSelf(CardReason):
    """Report that the giver is also the recipient."""


class NoFavoursLeft(CardReason):
    """Report that the giver has no favours."""


class InvalidFavourCount(CardReason):
    """Report that the count is not between 1 and `available_count`."""

    available_count: int


class DisunityAlreadyPlayed(CardReason):
    """Report that the member's Disunity card on `issue_name` is in the pool."""

    issue_name: str


class ChargeAlreadyActive(CardReason):
    """Report that the member's Weak Leadership card is in the pool."""


class ChargeWithdrawnLate(CardReason):
    """Report that a charge that was withdrawn after the party settled cannot be renewed."""


class RenewalOutsideClosing(CardReason):
    """Report that a withdrawn charge can be renewed only in the closing phase."""


class RenewedChargeFinal(CardReason):
    """Report that a renewed charge cannot be withdrawn."""


class NoActiveCharge(CardReason):
    """Report that the member has no charge to withdraw."""


class PatronageRequiresLeader(CardReason):
    """Report that the giver does not lead their party."""

    leader_title: str


class IneligibleForPatronage(CardReason):
    """Report that the member `name` is not an aspirant in the giver's party."""

    name: str


class PatronageAlreadyHeld(CardReason):
    """Report that the member `name` already holds a Patronage card."""

    name: str


class NoPatronageLeft(CardReason):
    """Report that all of the party's Patronage cards are held by members."""
