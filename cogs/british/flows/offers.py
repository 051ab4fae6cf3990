"""The flow that accepts, declines or withdraws an open offer."""

from bot.ui.message_spec import Route, join_lines
from bot.ui.options import Option
from bot.ui.wizard import Wizard
from cogs.british.flows import entry_points
from cogs.british.formatting import descriptions, obligations, offer_texts
from cogs.british.formatting.descriptions import BritishContext
from cogs.british.routes import BritishRoute
from games.british import moves
from games.british.model.sitting import Offer
from games.british.moves import Move
from games.core.game import UserError
from i18n import gettext

_SENT_OFFER_KEY_OFFSET = _NUMBER_MODULUS = 128


def build_answer_route(offer: Offer, *, is_accepted: bool) -> Route:
    """Return the route that answers `offer`, or that says how it closed."""
    return Route(BritishRoute.OFFERS, bytes([offer.sender, _get_response_key(offer) + (not is_accepted)]).hex())


def ask_offer_response(wizard: Wizard, context: BritishContext) -> Move:
    """Ask for an offer that `context.seat` has sent or received, and for the response to it."""
    view, wizard.title = context.view, gettext("Offers")
    _check_offer_open(wizard, context)
    labels = context.seat_labels
    options = [
        Option(offer.recipient + _SENT_OFFER_KEY_OFFSET, gettext("To {name}", name=labels[offer.recipient]), offer)
        if offer.sender == view.seat
        else Option(offer.sender, gettext("From {name}", name=labels[offer.sender]), offer)
        for offer in view.offers
    ]
    offer = wizard.ask_choice_if_ambiguous(
        gettext("Which offer do you want to see?"), options, gettext("You have no offers open.")
    )
    key, terms = _get_response_key(offer), descriptions.describe_offer(offer.deal, context)
    talk_buttons = entry_points.list_talk_buttons(context, offer)
    if offer.sender == view.seat:
        withdraw_option = Option(key, gettext("Withdraw it"), moves.WithdrawOffer(offer.recipient), style="danger")
        return wizard.ask_choice_or_navigate(terms, [withdraw_option], talk_buttons)
    accept, decline = (moves.AnswerOffer(offer.sender, offer.number, answer) for answer in (True, False))
    decline_option = Option(key + 1, gettext("Decline"), decline, style="danger")
    if not view.can_accept(offer):
        question = join_lines(terms, "", gettext("This offer can no longer be accepted."))
        return wizard.ask_choice_or_navigate(question, [decline_option], talk_buttons)
    return wizard.ask_choice_or_navigate(
        join_lines(
            terms, obligations.list_caveats(context, *offer.deal.promises), offer_texts.describe_note(context, offer)
        ),
        [Option(key, gettext("Accept"), accept, style="success"), decline_option],
        [*filter(None, [entry_points.build_counter_button(view, offer)]), *talk_buttons],
    )


def _get_response_key(offer: Offer) -> int:
    """Return the key of the first response. It includes the number, so a stale press never answers a later offer."""
    return offer.number % _NUMBER_MODULUS * 2


def _check_offer_open(wizard: Wizard, context: BritishContext) -> None:
    """Raise `UserError` if the pending answers respond to a received offer that has closed."""
    match wizard.peek_answers():
        case [sender, key, *_] if sender < _SENT_OFFER_KEY_OFFSET:
            open_offers = [(offer.sender, offer.number % _NUMBER_MODULUS) for offer in context.view.received_offers]
            if (sender, key // 2) not in open_offers:
                raise UserError(offer_texts.describe_outcome(context, sender, key // 2, _NUMBER_MODULUS))
