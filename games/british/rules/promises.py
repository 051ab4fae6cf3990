"""Promises and offers of deals (rulings 21, 24 and 26)."""

from dataclasses import replace

from games.british.model.events import OfferClosed, OfferMade, SheetLineChanged
from games.british.model.house import House, Member
from games.british.model.sheets import UNDECIDED, Line, LineKey
from games.british.model.sitting import Answer, ClosedOffer, Offer, RuleContext, RuleGenerator
from games.british.moves import AnswerOffer, MuteOffers, OfferDeal, Promise, WithdrawOffer
from games.british.reasons import promises as reasons
from games.british.rules import offer_limits, opportunities, sales, terms
from games.british.scenario.constants import MAX_CLAUSES, MAX_SHEET_LINES, SHEET_CREDIT
from games.core.game import IllegalMove

OFFER_BALLOT_LENGTHS = 5
"""How long an offer stays open, in ballot lengths."""
MAX_OPEN_OFFERS = 3
"""The maximum number of open offers from one member."""
MAX_CLOSED_OFFERS = 3
"""The number of closed offers that are retained for each sender and recipient."""


def check_can_promise(member: Member) -> None:
    if member.party is None:
        raise IllegalMove(reasons.PromiseRequiresParty(member.name))
    if len(member.sheet) >= MAX_SHEET_LINES:
        raise IllegalMove(reasons.SheetFull(member.name, MAX_SHEET_LINES))
    if not member.remaining_credit:
        raise IllegalMove(reasons.NoCreditLeft(member.name, SHEET_CREDIT))


def make_promise(context: RuleContext, member: Member, move: Promise) -> RuleGenerator:
    _check_own_pledge(member, move)
    _check_promise(context.house, move)
    sales.check_promise_not_sold(context.house, move)
    yield
    _append_line(context, move)


def offer_deal(context: RuleContext, member: Member, move: OfferDeal) -> RuleGenerator:
    sitting = context.sitting
    _check_own_pledge(member, move.promises[0])
    recipient = context.house.get_member(move.theirs.seat)
    if recipient is member:
        raise IllegalMove(reasons.OfferToSelf())
    open_recipients = [offer.recipient for offer in sitting.offers if offer.sender == member.seat]
    if recipient.seat in open_recipients:
        raise IllegalMove(reasons.OfferAlreadyOpen(recipient.name))
    if len(open_recipients) >= MAX_OPEN_OFFERS:
        raise IllegalMove(reasons.TooManyOffers(MAX_OPEN_OFFERS))
    offer_limits.check_not_blocked(sitting, member, recipient)
    check_deal(context.house, move)
    yield
    if recipient.is_person and not member.is_person:
        sitting.offer_cooldowns[recipient.seat] = context.now + offer_limits.compute_cooldown_seconds(context.house)
    offer_counts = sitting.offers_made.setdefault(member.seat, {})
    offer_counts[recipient.seat] = offer_counts.get(recipient.seat, 0) + 1
    offer = Offer(move, offer_counts[recipient.seat], context.now + OFFER_BALLOT_LENGTHS * context.house.timing.ballot)
    sitting.offers += (offer,)
    context.emit_event(OfferMade(offer))


def answer_offer(context: RuleContext, member: Member, move: AnswerOffer) -> RuleGenerator:
    offer = _get_open_offer(context, move.sender, member.seat)
    if offer.number != move.number:
        raise IllegalMove(reasons.OfferReplaced())
    if move.accept:
        check_deal(context.house, offer.deal)
    yield
    close_offer(context, offer, Answer.ACCEPTED if move.accept else Answer.DECLINED)
    if move.accept:
        house = context.house
        counterparts = [(seat, len(house.members[seat].sheet)) for seat in (offer.recipient, offer.sender)]
        for promise, counterpart in zip(offer.deal.promises, counterparts, strict=True):
            _append_line(context, promise, counterpart if house.rule_flags.act_settles_one_debt else None)


def withdraw_offer(context: RuleContext, member: Member, move: WithdrawOffer) -> RuleGenerator:
    offer = _get_open_offer(context, member.seat, move.to)
    yield
    close_offer(context, offer, Answer.WITHDRAWN)


def mute_offers(context: RuleContext, member: Member, move: MuteOffers) -> RuleGenerator:
    sitting = context.sitting
    if (member.seat in sitting.muted) == move.muted:
        raise IllegalMove(reasons.MuteUnchanged(move.muted))
    yield
    sitting.muted = tuple(sorted({member.seat}.symmetric_difference(sitting.muted)))
    for sender in offer_limits.list_computer_senders(sitting, member.seat):
        close_offer(context, _get_open_offer(context, sender, member.seat), Answer.DECLINED)


def check_deal(house: House, deal: OfferDeal) -> None:
    """Raise IllegalMove unless both halves of `deal` could be written now."""
    for promise in deal.promises:
        _check_promise(house, promise)
    sales.check_deal_not_sold(house, deal)


def close_stale_offers(context: RuleContext) -> None:
    """Close each offer that can no longer be accepted."""
    for offer in context.sitting.offers:
        try:
            check_deal(context.house, offer.deal)
        except IllegalMove:
            close_offer(context, offer, Answer.CANCELLED)


def close_offer(context: RuleContext, offer: Offer, answer: Answer) -> None:
    sitting = context.sitting
    sitting.offers = tuple(open_offer for open_offer in sitting.offers if open_offer is not offer)
    sitting.last_answers[offer.sender] = offer.recipient, answer
    evicted_key = offer.sender, offer.recipient, offer.number - MAX_CLOSED_OFFERS
    sitting.closed_offers = (
        *(
            closed_offer
            for closed_offer in sitting.closed_offers
            if (closed_offer.offer.sender, closed_offer.offer.recipient, closed_offer.offer.number) != evicted_key
        ),
        ClosedOffer(offer, answer),
    )
    context.emit_event(OfferClosed(offer, answer))


def _get_open_offer(context: RuleContext, sender: int, recipient: int) -> Offer:
    for offer in context.sitting.offers:
        if (offer.sender, offer.recipient) == (sender, recipient):
            return offer
    raise IllegalMove(reasons.OfferNotOpen())


def _check_own_pledge(member: Member, move: Promise) -> None:
    if move.pledge.seat != member.seat:
        raise IllegalMove(reasons.PledgeNotOwn())


def _check_promise(house: House, move: Promise) -> None:
    member = house.get_member(move.pledge.seat)
    check_can_promise(member)
    if not 1 <= move.stake <= member.remaining_credit:
        raise IllegalMove(reasons.InvalidStake(member.name, member.remaining_credit))
    if len(move.clauses) > MAX_CLAUSES:
        raise IllegalMove(reasons.TooManyClauses(MAX_CLAUSES))
    terms.check_pledge(house, move.pledge)
    for clause in move.clauses:
        terms.check_clause(house, member.seat, clause)


def _append_line(context: RuleContext, move: Promise, counterpart: LineKey | None = None) -> None:
    member = context.house.members[move.pledge.seat]
    line = Line(move, (UNDECIDED,) * (1 + len(move.clauses)), counterpart=counterpart)
    if context.house.rule_flags.deed_needs_delivery:
        restraints = (part_index for part_index, term in enumerate(line.terms) if opportunities.is_restraint(term))
        line = replace(line, untested_parts=tuple(restraints))
    member.sheet += (line,)
    context.emit_event(SheetLineChanged(len(member.sheet), line))
