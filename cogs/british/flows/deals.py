"""The form that offers a deal, and its variant for a counter-offer."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from bot.plugin.presenter import AnnotatedMove
from bot.ui.forms import ChoiceField
from bot.ui.message_spec import join_lines
from bot.ui.wizard import UnknownComponentError, Wizard
from cogs.british.flows import deal_pledges, offer_notes, promises, stakes
from cogs.british.flows.deal_pledges import ORIGINAL_PLEDGE_KEY, OTHER_PLEDGE_KEY
from cogs.british.flows.promise_parts import ask_act
from cogs.british.flows.stakes import SUGGESTED_STAKE_KEY
from cogs.british.formatting import offer_texts, read_backs
from cogs.british.formatting.descriptions import BritishContext
from cogs.british.formatting.quantities import format_points
from games.british import moves
from games.british.model.sitting import Answer, Offer
from games.british.moves import Act, OfferDeal
from games.british.view import View
from games.core.game import UserError
from i18n import gettext


def can_offer_deal(view: View, partner_seat: int) -> bool:
    """Return whether the seat of `view` can offer any deal to `partner_seat`."""
    return view.is_legal(_build_minimal_deal(view, partner_seat))


def check_can_offer_deal(view: View, partner_seat: int) -> None:
    """Raise `IllegalMove` unless the seat of `view` can offer some deal to `partner_seat`."""
    view.check_move(_build_minimal_deal(view, partner_seat))


def ask_deal(wizard: Wizard, context: BritishContext) -> OfferDeal | AnnotatedMove:
    """Ask for a partner, both pledges and both stakes in one form, and then for confirmation."""
    view, wizard.title = context.view, gettext("Offer a deal")
    partner_options = [
        replace(promises.build_member_option(context, member), is_listed=can_offer_deal(view, member.seat))
        for member in promises.list_other_members(view)
    ]
    if not (partner_seats := [option.value for option in partner_options if option.is_listed]):
        check_can_offer_deal(view, partner_options[0].value)
    partner_field = ChoiceField(
        gettext("Who is the deal with?"), partner_options, description=gettext("Only they see your offer.")
    )
    partner_seat, *keys = wizard.ask_form(wizard.title, [partner_field, *_build_term_fields(context, partner_seats)])
    return _confirm_deal(wizard, context, partner_seat, keys)


def ask_counter_offer(wizard: Wizard, context: BritishContext) -> OfferDeal | AnnotatedMove:
    """Ask for changes to a received offer, whose sender and number are the first two answers."""
    view, wizard.title = context.view, gettext("Counter-offer")
    offer = _require_received_offer(wizard, context)
    check_can_offer_deal(view, offer.sender)
    text = gettext(
        "The offer from {name} is filled in below. Change what you do not like. You can check it before you send it.",
        name=context.format_seat(offer.sender),
    )
    text = join_lines(text, offer_texts.describe_note(context, offer))
    keys = wizard.ask_form(wizard.title, _build_term_fields(context, [offer.sender], offer), text)
    return _confirm_deal(wizard, context, offer.sender, keys, offer)


def _build_minimal_deal(view: View, partner_seat: int) -> OfferDeal:
    """Return an exchange of one favour, which is legal whenever any deal with `partner_seat` is."""
    own_seat = view.me.seat
    return OfferDeal(
        Act(own_seat, moves.GiveFavours(partner_seat)), 1, Act(partner_seat, moves.GiveFavours(own_seat)), 1
    )


def _require_received_offer(wizard: Wizard, context: BritishContext) -> Offer:
    """Return the offer that the next two answers identify, or raise `UserError`.

    After the form has opened, a closed offer is also returned unless it was accepted, so that no input is lost.
    """
    view, sender, number = context.view, wizard.consume_answer(), wizard.consume_answer()
    if number is None:
        raise UnknownComponentError
    offers = view.received_offers
    if wizard.has_pending_input:
        offers += [closed.offer for closed in view.closed_offers if closed.answer is not Answer.ACCEPTED]
    for offer in offers:
        if (offer.sender, offer.recipient, offer.number % 256) == (sender, view.seat, number):
            return offer
    outcome = offer_texts.describe_outcome(context, sender, number, 256)
    raise UserError(outcome + " " + gettext("You cannot counter a closed offer, but /deal makes a new one."))


def _build_term_fields(
    context: BritishContext, partner_seats: Sequence[int], offer: Offer | None = None
) -> list[ChoiceField]:
    """Return the fields for the own pledge, the partner's pledge and both stakes, with the defaults of `offer`."""
    view, parties = context.view, context.view.scenario.parties
    partner_description = gettext(
        "On an issue: a {party} member's vote, or the {leader_title}'s stand.",
        party=parties.labour.name,
        leader_title=parties.conservative.full_leader_title,
    )
    own_pledge, partner_pledge = (offer.deal.theirs, offer.deal.mine) if offer else (None, None)

    def build_pledge_field(label: str, seats: Sequence[int], pledge: Act | None, other_seat: int) -> ChoiceField:
        key = deal_pledges.find_pledge_key(view.house, pledge, other_seat) if pledge else None
        options = deal_pledges.list_pledge_options(context, seats, pledge if key == ORIGINAL_PLEDGE_KEY else None)
        return ChoiceField(label, options, key, partner_description if len(seats) > 1 else "")

    return [
        build_pledge_field(gettext("What do you give?"), [view.me.seat], own_pledge, partner_seats[0]),
        build_pledge_field(gettext("What do they give?"), partner_seats, partner_pledge, view.me.seat),
        stakes.build_stake_field(
            gettext("Your stake"),
            gettext("The points that you lose if you break your promise."),
            view.me.remaining_credit,
            offer.deal.their_stake if offer else SUGGESTED_STAKE_KEY,
        ),
        stakes.build_stake_field(
            gettext("Their stake"),
            gettext("The points that they lose if they break theirs."),
            max(view.house.members[seat].remaining_credit for seat in partner_seats),
            offer.deal.my_stake if offer else SUGGESTED_STAKE_KEY,
        ),
    ]


def _confirm_deal(
    wizard: Wizard, context: BritishContext, partner_seat: int, keys: Sequence[int], offer: Offer | None = None
) -> OfferDeal | AnnotatedMove:
    """Show the deal that `keys`, the values of the term fields, describe, and ask for confirmation."""
    view, (own_key, partner_key, *stake_keys) = context.view, keys
    check_can_offer_deal(view, partner_seat)
    own_act = _resolve_pledge(wizard, context, own_key, view.me.seat, partner_seat, offer)
    partner_act = _resolve_pledge(wizard, context, partner_key, partner_seat, view.me.seat, offer)
    view.check_move(OfferDeal(own_act, 1, partner_act, 1))
    suggested_stakes = stakes.compute_suggested_stakes(view, own_act, partner_act)
    # A suggestion depends on the game state, so it is pinned to the value that the read-back shows.
    own_stake, partner_stake = (
        wizard.pin_value(suggested_stake) if key == SUGGESTED_STAKE_KEY else key
        for key, suggested_stake in zip(stake_keys, suggested_stakes, strict=True)
    )
    view.check_move(deal := OfferDeal(own_act, own_stake, partner_act, partner_stake))
    has_suggested_vote_stake = any(
        key == SUGGESTED_STAKE_KEY and isinstance(act.deed, moves.VoteOn)
        for key, act in zip(stake_keys, (own_act, partner_act), strict=True)
    )
    read_back = join_lines(
        read_backs.describe_deal(context, deal),
        gettext("-# A suggested stake can be less than the issue is worth, since one vote may not decide it.")
        if has_suggested_vote_stake
        else None,
        _iter_low_stake_notes(deal, *suggested_stakes),
        ["", read_backs.describe_original_offer(context, offer, deal)] if offer else None,
    )
    return offer_notes.confirm_offer(wizard, context, deal, read_back)


def _resolve_pledge(
    wizard: Wizard, context: BritishContext, key: int, seat: int, other_seat: int, offer: Offer | None
) -> Act:
    """Return the pledge by `seat` for `key`, asking for it if `key` is `OTHER_PLEDGE_KEY`."""
    view, name = context.view, context.format_seat(seat)
    if key == OTHER_PLEDGE_KEY:
        if seat == view.seat:
            return ask_act(wizard, context, seat, gettext("What kind of thing do you offer?"))
        return ask_act(wizard, context, seat, gettext("What kind of thing do you want from {name}?", name=name))
    if offer and key == ORIGINAL_PLEDGE_KEY:
        return offer.deal.mine if seat == offer.sender else offer.deal.theirs
    if pledge := deal_pledges.build_common_pledge(view.house, key, seat, other_seat):
        return pledge
    raise UserError(
        gettext(
            "{name} has no vote on the issues: the {leader_title} decides them for that party. Pick favours or"
            " something else, or make the deal with another member.",
            name=context.entrants[seat].name,
            leader_title=view.scenario.parties.conservative.full_leader_title,
        )
    )


def _iter_low_stake_notes(deal: OfferDeal, own_suggestion: int, partner_suggestion: int) -> Iterator[str]:
    if deal.my_stake < own_suggestion:
        yield "⚠️ " + gettext(
            "They may not trust your low stake. Suggested: {points}.", points=format_points(own_suggestion)
        )
    if deal.their_stake < partner_suggestion:
        yield "⚠️ " + gettext(
            "With so low a stake, they may gain by breaking their promise. Suggested: {points}.",
            points=format_points(partner_suggestion),
        )
