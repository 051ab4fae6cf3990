"""Rate limits on computer members' offers to human players."""

from games.british.model.house import House, Member
from games.british.model.sitting import Sitting
from games.british.reasons import promises as reasons
from games.core.game import IllegalMove

MAX_PENDING_COMPUTER_OFFERS = 2
"""The maximum number of open offers from computer members to one human."""


def compute_cooldown_seconds(house: House) -> float:
    """Return the minimum interval between computer offers to one human. It scales with the game's duration."""
    return max(1.5 * house.timing.ballot, house.timing.play / 15)


def list_computer_senders(sitting: Sitting, seat: int) -> list[int]:
    members = sitting.house.members
    return [offer.sender for offer in sitting.offers if offer.recipient == seat and not members[offer.sender].is_person]


def list_blocked_recipients(sitting: Sitting, sender: Member) -> tuple[int, ...]:
    """Return the seats to which `sender` may not now make an offer. The cause of each block is private."""
    if sender.is_person:
        return ()
    limited_seats = {
        member.seat
        for member in sitting.house.members
        if member.is_person
        and (
            member.seat in sitting.offer_cooldowns
            or len(list_computer_senders(sitting, member.seat)) >= MAX_PENDING_COMPUTER_OFFERS
        )
    }
    # A seat with an open offer to `sender` is exempt, since the reply may be a counter-offer.
    offering_seats = {offer.sender for offer in sitting.offers if offer.recipient == sender.seat}
    return tuple(sorted((limited_seats - offering_seats).union(sitting.muted)))


def check_not_blocked(sitting: Sitting, sender: Member, recipient: Member) -> None:
    if recipient.seat in list_blocked_recipients(sitting, sender):
        raise IllegalMove(reasons.RecipientBlocked(recipient.name))
