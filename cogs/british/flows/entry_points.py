"""The buttons that open forms and conversations. Each builder returns None if its move is unavailable."""

from bot.ui.buttons import build_talk_button
from bot.ui.message_spec import ButtonSpec, Route
from cogs.british.flows import deals, promises
from cogs.british.formatting.descriptions import BritishContext
from cogs.british.routes import BritishRoute
from games.british import moves
from games.british.model.house import House, Phase
from games.british.model.sitting import Offer
from games.british.scenario.constants import Party
from games.british.view import View
from i18n import gettext, pgettext


def build_deal_button(view: View) -> ButtonSpec | None:
    """Return the button that opens the deal form for the seat of `view`."""
    is_available = any(deals.can_offer_deal(view, member.seat) for member in promises.list_other_members(view))
    return _build_deal_button() if is_available else None


def build_party_deal_button(house: House, party: Party) -> ButtonSpec | None:
    """Return the button that opens the deal form from the board of `party`, which is the same for every reader."""
    is_available = house.phase is not Phase.BELL and any(map(promises.can_promise, house.list_members(party)))
    return _build_deal_button() if is_available else None


def build_counter_button(view: View, offer: Offer) -> ButtonSpec | None:
    """Return the button that opens the deal form with the terms of `offer`, which the seat of `view` received.

    It remains at the limit on open offers, where its refusal says to withdraw one.
    """
    if offer not in view.received_offers or not view.can_accept(offer):
        return None
    return ButtonSpec(pgettext("answer to an offer", "Counter"), build_counter_route(offer))


def build_counter_route(offer: Offer) -> Route:
    """Return the route that opens the deal form with the terms of `offer`, for its recipient."""
    return Route(BritishRoute.COUNTER_OFFER, bytes([offer.sender, offer.number % 256]).hex())


def list_talk_buttons(context: BritishContext, offer: Offer) -> list[ButtonSpec]:
    """Return the button that opens a conversation with the other party to `offer`, unless that is a computer."""
    other_seat = offer.recipient if offer.sender == context.seat else offer.sender
    return [build_talk_button(other_seat)] if context.is_human(other_seat) else []


def build_programme_button(view: View) -> ButtonSpec | None:
    """Return the button that opens the Leader's programme form."""
    if not view.is_legal(moves.Draft(view.scenario.blank_stands)):
        return None
    return ButtonSpec(gettext("Write the programme"), Route(BritishRoute.PROGRAMME), "primary")


def build_bluff_button(view: View) -> ButtonSpec | None:
    """Return the button that opens the bluff form."""
    return None if view.me.open_book else ButtonSpec(gettext("Bluff"), Route(BritishRoute.BLUFF))


def _build_deal_button() -> ButtonSpec:
    return ButtonSpec(gettext("Offer a deal"), Route(BritishRoute.DEAL_FORM), "primary")
