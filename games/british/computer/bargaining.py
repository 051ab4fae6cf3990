"""The selection of offers, counter-offers, answers and withdrawals."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import product

from games.british import moves
from games.british.analysis import stances
from games.british.analysis.stances import list_party_issues
from games.british.computer import credit, pricing
from games.british.computer.decision_points import DecisionPoint, get_decision_point
from games.british.computer.pricing import MIN_DEAL_GAIN
from games.british.computer.promise_model import PromiseModel
from games.british.model.sitting import Offer
from games.british.moves import Act, Move, OfferDeal
from games.british.rules.debts import list_debts
from games.british.scenario.constants import FAVOUR_VALUE, FAVOURS_PER_MEMBER
from games.british.view import View
from games.core.rng import SeededRandom

MAX_OFFERS_EVALUATED = 6
"""Per sender and sitting. Later offers are declined unevaluated, so that probing cannot reveal the hand."""
MAX_OFFERS_INITIATED = 3
"""Per recipient and sitting. Beyond this count, only counter-offers are made."""
MIN_OFFER_GAIN = 0.1
"""The minimum gain of an offer in points, weighted by its probability of acceptance."""
MIN_ACT_VALUE = 1.0
"""The minimum value of an act to its buyer, in points."""


def choose_answer(view: View, offer: Offer, rng: SeededRandom) -> Move:
    """Return an answer to `offer`, or a counter-offer. After a counter-offer, the next call declines `offer`."""
    accept, decline = (moves.AnswerOffer(offer.sender, offer.number, is_accepted) for is_accepted in (True, False))
    if offer.number > MAX_OFFERS_EVALUATED or not view.is_legal(accept):
        return decline
    model, deal = PromiseModel(view), _swap_sides(offer.deal)
    if pricing.compute_gain(model, deal) >= MIN_DEAL_GAIN:
        return accept
    # A human may bid repeatedly. Two computer players would never terminate, so each gets one bid.
    is_sender_human = view.house.members[offer.sender].is_person
    for own_offer in _list_offers_to(view, offer.sender):
        if _has_same_subject(own_offer.deal, deal) and (own_offer.expires >= offer.expires or not is_sender_human):
            return decline
    return _choose_counter_offer(model, deal, rng) or decline


def choose_offer(model: PromiseModel, partners: Iterable[int]) -> OfferDeal | None:
    """Return the offer to one of `partners` with the highest expected gain, or None if none is high enough."""
    best_deal, best_gain = None, MIN_OFFER_GAIN
    for partner in partners:
        previous_deals = [offer.deal for offer in _list_offers_to(model.view, partner)]
        for deal in _build_deals(model, _list_acts_to_offer(model, partner), _list_acts_to_request(model, partner)):
            if (gain := pricing.compute_gain(model, deal)) > max(best_gain, MIN_DEAL_GAIN):
                # A partner who refused a deal would refuse any no better, so only the added probability counts.
                refused_probability = max(
                    (
                        _estimate_acceptance(model, previous)
                        for previous in previous_deals
                        if _has_same_subject(previous, deal)
                    ),
                    default=0,
                )
                expected_gain = gain * (_estimate_acceptance(model, deal) - refused_probability)
                if expected_gain > best_gain and model.view.is_legal(deal):
                    best_deal, best_gain = deal, expected_gain
    return best_deal


def can_offer_to(view: View, seat: int) -> bool:
    """Return whether `seat` is another member, is not blocked, and is below `MAX_OFFERS_INITIATED`."""
    is_limit_reached = any(offer.number >= MAX_OFFERS_INITIATED for offer in _list_offers_to(view, seat))
    return seat != view.seat and seat not in view.blocked_recipients and not is_limit_reached


def choose_withdrawal(model: PromiseModel) -> Move | None:
    """Return the withdrawal of an open offer that has become illegal or has a negative gain, or None."""
    view = model.view
    for offer in view.offers:
        if offer.sender == view.seat:
            view_without_offers = replace(view, offers=(), blocked_recipients=())
            if not view_without_offers.is_legal(offer.deal) or pricing.compute_gain(model, offer.deal) < 0:
                return moves.WithdrawOffer(offer.recipient)
    return None


def _choose_counter_offer(model: PromiseModel, received_deal: OfferDeal, rng: SeededRandom) -> OfferDeal | None:
    """Return the variant of `received_deal` with the highest surplus for the partner, or None.

    A random markup on the minimum gain hides this seat's reservation price.
    """
    partner, min_gain = received_deal.theirs.seat, MIN_DEAL_GAIN + rng.draw_below(3) / 2
    if isinstance(received_deal.mine.deed, moves.GiveFavours):
        offered_acts, requested_acts = _list_favour_acts(model, model.seat, partner), [received_deal.theirs]
    else:
        offered_acts, requested_acts = (
            [received_deal.mine],
            [received_deal.theirs, *_list_acts_to_request(model, partner)],
        )
    deals = [
        deal
        for deal in _build_deals(model, offered_acts, requested_acts)
        if pricing.compute_gain(model, deal) >= min_gain and model.view.is_legal(deal)
    ]
    return max(deals, key=lambda deal: _estimate_mean_surplus(model, deal), default=None)


def _build_deals(model: PromiseModel, offered_acts: list[Act], requested_acts: list[Act]) -> Iterator[OfferDeal]:
    for own_act, partner_act in product(offered_acts, requested_acts):
        if not (isinstance(own_act.deed, moves.GiveFavours) and isinstance(partner_act.deed, moves.GiveFavours)):
            own_stake = pricing.compute_min_stake(model, own_act, partner_act, pricing.PROPOSAL_CONFIDENCE)
            yield OfferDeal(
                own_act,
                own_stake,
                partner_act,
                pricing.compute_min_stake(model, partner_act, own_act, pricing.PROPOSAL_CONFIDENCE),
            )


def _list_acts_to_request(model: PromiseModel, partner: int) -> list[Act]:
    acts = [
        stances.build_stance_act(partner, party_issue, model.compute_own_value(DecisionPoint(partner, party_issue)) > 0)
        for party_issue in _list_pending_issues(model, partner)
    ] + _list_patronage_acts(model, partner, model.seat)
    valuable_acts = [
        act for act in acts if pricing.compute_benefit(model, act, FAVOUR_VALUE * FAVOURS_PER_MEMBER) > MIN_ACT_VALUE
    ]
    return valuable_acts + _list_favour_acts(model, partner, model.seat)


def _list_acts_to_offer(model: PromiseModel, partner: int) -> list[Act]:
    seat = model.seat
    acts = [
        stances.build_stance_act(
            seat, party_issue, model.baseline.estimate_value(partner, DecisionPoint(seat, party_issue)) > 0
        )
        for party_issue in _list_pending_issues(model, seat)
    ] + _list_patronage_acts(model, seat, partner)
    valuable_acts = [act for act in acts if max(pricing.estimate_benefits(model, act, partner))[0] > MIN_ACT_VALUE]
    return valuable_acts + _list_favour_acts(model, seat, partner)


def _list_pending_issues(model: PromiseModel, seat: int) -> list[stances.PartyIssue]:
    party = model.house.members[seat].party
    return (
        [
            party_issue
            for party_issue in list_party_issues(model.house.scenario, party)
            if seat in model.baseline.get_tally(party_issue).pending_weights
        ]
        if party
        else []
    )


def _list_patronage_acts(model: PromiseModel, leader: int, aspirant: int) -> list[Act]:
    house, act = model.house, Act(leader, moves.GivePatronage(aspirant))
    is_eligible = house.is_leader(house.members[leader]) and house.members[aspirant].is_aspirant
    return [act] if is_eligible and model.baseline.get_successor(get_decision_point(act)) else []


def _list_favour_acts(model: PromiseModel, giver: int, recipient: int) -> list[Act]:
    house, member = model.house, model.house.members[giver]
    if not house.rule_flags.act_settles_one_debt and any(debt.gift.to == recipient for debt in list_debts(member)):
        return []
    max_count = min(credit.count_uncommitted_favours(house, member), 2 * FAVOURS_PER_MEMBER)
    return [Act(giver, moves.GiveFavours(recipient, count)) for count in range(1, max_count + 1)]


def _estimate_acceptance(model: PromiseModel, deal: OfferDeal) -> float:
    return sum(probability for points, probability in pricing.estimate_surplus(model, deal) if points >= MIN_DEAL_GAIN)


def _estimate_mean_surplus(model: PromiseModel, deal: OfferDeal) -> float:
    return sum(points * probability for points, probability in pricing.estimate_surplus(model, deal))


def _list_offers_to(view: View, seat: int) -> list[Offer]:
    known_offers = (*(closed.offer for closed in view.closed_offers), *view.offers)
    return [offer for offer in known_offers if (offer.sender, offer.recipient) == (view.seat, seat)]


def _has_same_subject(first: OfferDeal, second: OfferDeal) -> bool:
    """Return whether `first` and `second` share an act other than a gift of favours."""
    shared_acts = {first.mine, first.theirs} & {second.mine, second.theirs}
    return any(not isinstance(act.deed, moves.GiveFavours) for act in shared_acts)


def _swap_sides(deal: OfferDeal) -> OfferDeal:
    return OfferDeal(deal.theirs, deal.their_stake, deal.mine, deal.my_stake)
