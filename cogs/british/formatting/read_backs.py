"""What a member reads before making a promise, offering a deal or admitting an applicant."""

from collections.abc import Iterator
from dataclasses import replace

from bot.ui.message_spec import join_lines
from cogs.british.formatting import clauses, descriptions, obligations, odds, offer_texts, prices
from cogs.british.formatting.descriptions import BritishContext
from cogs.british.formatting.quantities import format_favours, format_points
from games.british import moves
from games.british.analysis import stances
from games.british.analysis.forecast import Forecast, compute_forecast
from games.british.model.sitting import Offer
from games.british.moves import Act, OfferDeal, Promise, Stand
from games.british.rules.promises import OFFER_BALLOT_LENGTHS
from games.british.scenario.constants import CONSERVATIVE, FAVOUR_VALUE
from games.british.view import View
from i18n import gettext


def describe_own_attitude(view: View, stand: Stand) -> str:
    """Return whether `stand` agrees with the card that the seat of `view` holds on its issue."""
    if not (points := view.hand[stand.issue]):
        return gettext("Your card is indifferent to this issue")
    attitude = descriptions.describe_attitude(points)
    if (points > 0) == stand.adopted:
        return gettext("Agrees with your card ({attitude})", attitude=attitude)
    return gettext("Disagrees with your card ({attitude})", attitude=attitude)


def describe_promise(context: BritishContext, promise: Promise) -> str:
    """Return the terms, stake and caveats of `promise`. A stake of 0 has yet to be chosen."""
    terms = descriptions.describe_terms(promise, context.format_seat, context.view.scenario)
    summary = gettext("You promise {terms}.", terms=terms)
    if promise.stake:
        summary += " " + gettext("You stake {points} on it.", points=format_points(promise.stake))
    return join_lines(
        summary,
        "",
        gettext("Everyone sees it, and you cannot take it back. If you break it, you lose the points that you stake."),
        _describe_credit(context.view, promise.stake),
        obligations.list_caveats(context, promise),
    )


def describe_deal(context: BritishContext, deal: OfferDeal) -> str:
    """Return both sides of `deal` with their values, and its expiry and caveats. A stake of 0 has yet to be chosen."""
    view, name = context.view, context.format_seat(deal.theirs.seat)
    own_terms, partner_terms = (
        clauses.describe_pledge(act, context.format_seat, view.scenario) for act in (deal.mine, deal.theirs)
    )
    stakes_text = gettext(
        "**Stakes**: break your side and you lose {points}. If they break theirs, they lose {partner_points}.",
        points=format_points(deal.my_stake),
        partner_points=format_points(deal.their_stake),
    )
    return join_lines(
        gettext("**You** promise {terms}.", terms=own_terms),
        (f"↳ {line}" for line in iter_value_lines(context, deal.mine)),
        "",
        gettext("{name} promises {terms}.", name=name, terms=partner_terms),
        (f"↳ {line}" for line in iter_value_lines(context, deal.theirs)),
        "",
        stakes_text if deal.my_stake else gettext("Whoever breaks their side loses the points that they stake."),
        gettext("A stake is lost only if the other side was kept."),
        _describe_credit(view, deal.my_stake),
        "",
        gettext(
            "The offer is private and binds nobody until they accept. Then the deal becomes public. The offer lapses"
            " {time}.",
            time=offer_texts.format_expiry_time(
                context, context.play_time + OFFER_BALLOT_LENGTHS * view.house.timing.ballot
            ),
        ),
        obligations.list_caveats(context, *deal.promises),
    )


def describe_original_offer(context: BritishContext, offer: Offer, counter_deal: OfferDeal) -> str:
    """Return what happens to the received `offer` when the legal `counter_deal` is sent, and when it is accepted."""
    view = context.view
    if offer not in view.offers:
        return gettext("Their own offer has closed, so this is a new offer.")
    view_after_offer = view.simulate_move(counter_deal)
    acceptance = moves.AnswerOffer(view.me.seat, view_after_offer.offers[-1].number, accept=True)
    if offer in replace(view_after_offer, seat=offer.sender, withheld_indexes=()).simulate_move(acceptance).offers:
        return gettext(
            "**Their offer stays open**, even if they accept yours, and accepting it would make a second deal."
            " Decline it in your hand, or let it expire {time}.",
            time=offer_texts.format_expiry_time(context, offer.expires),
        )
    return gettext(
        "**Their offer stays open** until they accept yours, or until it expires {time}. Until then you can still"
        " accept or decline it in your hand.",
        time=offer_texts.format_expiry_time(context, offer.expires),
    )


def describe_admission(context: BritishContext, move: moves.Admit) -> str:
    """Return the effects of the legal `move`, and of refusing the application instead."""
    view = context.view
    return join_lines(
        gettext("{name} asks to join your party.", name=context.format_seat(move.member)),
        "",
        gettext("**Admit**: they join at once, and can read everything that was said in your party's room."),
        prices.describe_election_price(CONSERVATIVE, view, view.simulate_move(move)),
        "",
        gettext("**Turn away**: they stay an Independent, and lose their seat unless a party takes them."),
    )


def _describe_credit(view: View, stake: int) -> str:
    credit = format_points(view.me.remaining_credit)
    if not stake:
        return gettext("You have {credit} left to stake in this game.", credit=credit)
    return gettext(
        "This uses {stake} of the {credit} that you have left to stake in this game.", stake=stake, credit=credit
    )


def iter_value_lines(context: BritishContext, act: Act) -> Iterator[str]:
    """Yield what `act` is worth to `context.seat`, if it is a gift or takes a side on an issue."""
    view = context.view
    if act.does and isinstance(gift := act.deed, moves.GiveFavours):
        points, held_count = format_points(FAVOUR_VALUE * gift.count), view.house.members[act.seat].favours
        if act.seat == view.seat:
            yield gettext(
                "That costs you {points}. You hold {favours}.", points=points, favours=format_favours(held_count)
            )
        elif gift.to == view.seat:
            yield gettext(
                "That gains you {points}. They hold {favours}.", points=points, favours=format_favours(held_count)
            )
    elif (stance := stances.parse_stance(act)) and stance.side is not None:
        stand = Stand(stance.party_issue.party, stance.party_issue.issue, stance.side)
        yield describe_own_attitude(view, stand) + "."
        if baseline := prices.compute_allowed_forecast(view):
            yield _describe_stand_value(view, stand, baseline)


def _describe_stand_value(view: View, stand: Stand, baseline: Forecast) -> str:
    """Return the forecast difference between `stand` and its opposite, with the other stands of `baseline`."""
    forecast, opposite_forecast = (
        compute_forecast(view, {**baseline.assumed_stands, (stand.party, stand.issue): side})
        for side in (stand.adopted, not stand.adopted)
    )
    points = odds.compute_score_difference(forecast, opposite_forecast)
    if points > 0:
        return gettext(
            "If this decides the issue, you gain about {points} points, election included.", points=format(points, "g")
        )
    if points < 0:
        return gettext(
            "If this decides the issue, you lose about {points} points, election included.", points=format(-points, "g")
        )
    return gettext("If this decides the issue, your forecast score does not change.")
