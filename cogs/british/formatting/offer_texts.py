"""The text about an offer apart from its terms: its expiry, its note, and how it closed."""

from bot.ui.notes import format_note
from cogs.british.formatting.descriptions import BritishContext
from games.british.model.house import House, Phase
from games.british.model.sitting import Answer, Offer
from i18n import gettext, lazy_gettext

_OUTCOME_TEXTS = {
    Answer.ACCEPTED: lazy_gettext("You have already accepted that offer from {name}."),
    Answer.DECLINED: lazy_gettext("You have already declined that offer from {name}."),
    Answer.WITHDRAWN: lazy_gettext("That offer from {name} is no longer open: it was withdrawn."),
    Answer.EXPIRED: lazy_gettext("That offer from {name} is no longer open: it ran out of time."),
    Answer.CANCELLED: lazy_gettext("That offer from {name} was cancelled, because it could no longer be accepted."),
}


def get_item_key(offer: Offer) -> str:
    """Return the `PendingItem.key` of `offer`. Stored digests and notes contain it, so it cannot change."""
    return f"offer/{offer.sender}/{offer.number}"


def compute_closing_time(house: House, expires_at: float) -> float:
    """Return the play time by which an offer that expires at `expires_at` closes, given the bell if that is set."""
    return min(expires_at, house.ends) if house.phase is Phase.CLOSING else expires_at


def format_expiry_time(context: BritishContext, expires_at: float) -> str:
    """Return when an offer with the play time `expires_at` closes. Only the closing period has a known bell."""
    house = context.view.house
    expiry = context.format_relative_time(compute_closing_time(house, expires_at))
    bell_time = max(house.ends, context.play_time) + house.timing.closing
    can_outlast_bell = house.phase is not Phase.CLOSING and expires_at > bell_time
    return gettext("{time}, or when play ends if that is sooner", time=expiry) if can_outlast_bell else expiry


def describe_note(context: BritishContext, offer: Offer) -> str | None:
    """Return the note on `offer`, if it has one and `context` is that of its recipient."""
    note = context.received_notes.get(get_item_key(offer))
    return format_note(note, context.format_seat(offer.sender)) if note else None


def describe_outcome(context: BritishContext, sender: int | None, number: int, modulus: int) -> str:
    """Return, as plain text, how the offer from `sender` closed whose number modulo `modulus` is `number`."""
    view = context.view
    for closed_offer in reversed(view.closed_offers):
        offer = closed_offer.offer
        if (offer.sender, offer.recipient, offer.number % modulus) == (sender, view.seat, number):
            outcome = _OUTCOME_TEXTS[closed_offer.answer].format(name=context.entrants[offer.sender].name)
            break
    else:
        outcome = gettext("That offer is no longer open.")
    if any(offer.sender == sender for offer in view.received_offers):
        return outcome + " " + gettext("Their new offer is in your hand.")
    return outcome
