"""Offers as their two parties see them: in the hand, and in secret notifications."""

from collections.abc import Iterator
from dataclasses import replace

from bot.plugin.message_registry import MessageContext, define_message
from bot.plugin.presenter import SecretNotification
from bot.ui.buttons import build_hand_button
from bot.ui.message_spec import BlockSpec, ButtonSpec, ContainerSpec, MessageSpec, Route, SectionSpec, join_lines
from cogs.british.flows import entry_points
from cogs.british.flows.offers import build_answer_route
from cogs.british.formatting import descriptions, messages, obligations, offer_texts
from cogs.british.formatting.descriptions import BritishContext
from cogs.british.routes import BritishRoute
from cogs.british.screens import advance_votes
from games.british import moves
from games.british.model import events
from games.british.model.sitting import Answer, Offer
from games.british.view import View
from games.core.game import Event
from i18n import gettext, lazy_gettext, ngettext, pgettext

_LAST_ANSWER_TEXTS = {
    Answer.ACCEPTED: lazy_gettext("{name} accepted your offer."),
    Answer.DECLINED: lazy_gettext("{name} declined your offer."),
    Answer.WITHDRAWN: lazy_gettext("You withdrew your offer to {name}."),
    Answer.EXPIRED: lazy_gettext("Your offer to {name} ran out of time."),
    Answer.CANCELLED: lazy_gettext("Your offer to {name} was cancelled, because it could no longer be accepted."),
}


def report_private_event(event: Event, context: BritishContext) -> Iterator[SecretNotification]:
    """Yield a notification to the recipient of a new offer, or to the sender of an accepted or declined one."""
    match event:
        case events.OfferClosed(offer, Answer.ACCEPTED | Answer.DECLINED as answer):
            # An accepted offer needs no fallback, since its promises are posted in the House.
            yield SecretNotification(
                offer.sender,
                describe_answer(offer=offer, answer=answer),
                messages.describe_declined_offer() if answer is Answer.DECLINED else None,
                prefers_reply=not context.is_by_post,
                uses_seat_context=True,
            )
        case events.OfferClosed():
            pass
        case events.OfferMade(offer):
            yield SecretNotification(
                offer.recipient,
                describe_new_offer(offer=offer),
                messages.describe_received_offer(),
                uses_seat_context=True,
            )


@define_message("british.secret.offer")
def describe_new_offer(context: MessageContext, *, offer: Offer) -> MessageSpec:
    """Show `offer` to its recipient, with the buttons that answer it."""
    render_context = replace(context.get_render_context(), seat=offer.recipient)
    counter_button = ButtonSpec(pgettext("answer to an offer", "Counter"), entry_points.build_counter_route(offer))
    buttons = [
        ButtonSpec(gettext("Accept"), build_answer_route(offer, is_accepted=True), "success"),
        counter_button,
        ButtonSpec(gettext("Decline"), build_answer_route(offer, is_accepted=False), "danger"),
        *entry_points.list_talk_buttons(render_context, offer),
    ]
    text = join_lines(
        _describe_received_offer(render_context, offer),
        _explain_deal(),
        offer_texts.describe_note(render_context, offer),
    )
    return MessageSpec(gettext("There is an offer for you."), containers=[ContainerSpec("", [text, buttons])])


@define_message("british.secret.offer_answered")
def describe_answer(context: MessageContext, *, offer: Offer, answer: Answer) -> MessageSpec:
    """Tell the sender of `offer` its `answer`, and which of their advance votes the deal has suspended."""
    render_context = replace(context.get_render_context(), seat=offer.sender)
    terms = descriptions.describe_offer(offer.deal, render_context)
    buttons = [build_hand_button(), *entry_points.list_talk_buttons(render_context, offer)]
    text = _LAST_ANSWER_TEXTS[answer].format(name=context.format_seat(offer.recipient))
    blocks: list[BlockSpec] = [terms]
    if answer is Answer.ACCEPTED:
        blocks += advance_votes.list_suspension_blocks(render_context, offer.deal.mine)
    return MessageSpec(text, containers=[ContainerSpec("", [*blocks, buttons])])


def list_received_offers(view: View) -> list[Offer]:
    """Return the offers that the seat of `view` has received, the first to expire first."""
    return sorted(view.received_offers, key=lambda offer: offer.expires)


def list_received_blocks(context: BritishContext, max_count: int) -> list[BlockSpec]:
    """Return at most `max_count` received offers with their buttons, and one button for the rest."""
    view, offers = context.view, list_received_offers(context.view)
    blocks: list[BlockSpec] = []
    for index, offer in enumerate(offers[:max_count], start=1):
        buttons: list[ButtonSpec | None] = [_build_answer_button(context, offer, is_accepted=False)]
        if view.can_accept(offer):
            text = join_lines(
                _describe_received_offer(context, offer),
                obligations.list_caveats(context, *offer.deal.promises),
                _explain_deal() if index == 1 else None,
                offer_texts.describe_note(context, offer),
            )
            accept_button = _build_answer_button(context, offer, is_accepted=True)
            buttons[:0] = [accept_button, entry_points.build_counter_button(view, offer)]
        else:
            text = gettext("The offer from {name} can no longer be accepted.", name=context.format_seat(offer.sender))
        buttons += entry_points.list_talk_buttons(context, offer)
        if index == max_count < len(offers):
            buttons.append(_build_all_offers_button(view))
        blocks += [text, [*filter(None, buttons)]]
    return blocks


def list_sent_blocks(context: BritishContext, *, is_compact: bool) -> list[BlockSpec]:
    """Return each sent offer with Withdraw, and the last answer. With `is_compact`, several share one button."""
    view = context.view
    offers = [offer for offer in view.offers if offer.sender == view.seat]
    blocks: list[BlockSpec] = []
    if view.last_answer and all(offer.recipient != view.last_answer[0] for offer in offers):
        recipient, answer = view.last_answer
        outcome = _LAST_ANSWER_TEXTS[answer].format(name=context.format_seat(recipient))
        blocks.append(gettext("-# The last offer that you sent: {outcome}", outcome=outcome))
    if is_compact and offers:
        text = ngettext("📤 You have sent {count} open offer.", "📤 You have sent {count} open offers.", len(offers))
        return [SectionSpec(text, _build_all_offers_button(view)), *blocks]
    sections = [
        SectionSpec(
            gettext(
                "📤 Your offer to {name} lapses {time}.\n-# {terms}",
                name=context.format_seat(offer.recipient),
                time=offer_texts.format_expiry_time(context, offer.expires),
                terms=descriptions.describe_offer(offer.deal, context),
            ),
            context.build_move_button(gettext("Withdraw"), moves.WithdrawOffer(offer.recipient)),
        )
        for offer in offers
    ]
    return [*sections, *blocks]


def _describe_received_offer(context: BritishContext, offer: Offer) -> str:
    """Return the sender, expiry and terms of `offer`. Only a seat's view can show that it is a counter-offer."""
    fields = {"name": context.format_seat(offer.sender), "time": offer_texts.format_expiry_time(context, offer.expires)}
    if any(other.recipient == offer.sender and other.expires <= offer.expires for other in context.view.offers):
        heading = gettext("📨 **A counter-offer** from {name}, which lapses {time}.", **fields)
    else:
        heading = gettext("📨 **An offer** from {name}, which lapses {time}.", **fields)
    return f"{heading}\n> " + descriptions.describe_offer(offer.deal, context, "\n> ")


def _explain_deal() -> str:
    return gettext("-# Each promise depends on the other. A stake is the points that you lose if you break yours.")


def _build_answer_button(context: BritishContext, offer: Offer, *, is_accepted: bool) -> ButtonSpec:
    move = moves.AnswerOffer(offer.sender, offer.number, is_accepted)
    if is_accepted:
        return context.build_move_button(gettext("Accept"), move, "success")
    return context.build_move_button(gettext("Decline"), move, "danger")


def _build_all_offers_button(view: View) -> ButtonSpec:
    return ButtonSpec(gettext("All offers ({count})", count=len(view.offers)), Route(BritishRoute.OFFERS))
