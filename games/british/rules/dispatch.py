"""Dispatch of each move to its rule, and the updates that follow every action."""

from collections.abc import Callable
from typing import Any, get_args

from games.british import moves
from games.british.model.events import AdvanceVoteSuspended, MoveMade, ReadinessChanged
from games.british.model.house import Ballot, House, Member, Phase
from games.british.model.sitting import AdvanceVote, RuleContext, RuleGenerator, Sitting
from games.british.reasons import sitting as reasons
from games.british.rules import (
    advance_votes,
    agenda,
    ballots,
    cards,
    clock,
    debts,
    final_resolution,
    membership,
    motions,
    opportunities,
    programme,
    promise_resolution,
    promises,
)
from games.british.scenario.constants import LABOUR, Party
from games.core.game import IllegalMove
from games.core.reasons import GameOver

_RULES_BY_MOVE_TYPE: dict[type, Callable[[RuleContext, Member, Any], RuleGenerator]] = {
    moves.Vote: ballots.cast_vote,
    moves.Ready: motions.set_readiness,
    moves.MoveExpulsion: motions.move_expulsion,
    moves.MoveOrder: motions.move_order,
    moves.GiveFavours: cards.give_favours,
    moves.PlayDisunity: cards.play_disunity,
    moves.PlayWeakLeadership: cards.play_weak_leadership,
    moves.WithdrawCharge: cards.withdraw_charge,
    moves.GivePatronage: cards.give_patronage,
    moves.Resign: membership.resign_from_party,
    moves.Expel: membership.order_expulsion,
    moves.Apply: membership.submit_application,
    moves.WithdrawApplication: membership.withdraw_application,
    moves.Admit: membership.decide_application,
    moves.TurnAway: membership.decide_application,
    moves.Draft: programme.update_draft,
    moves.Publish: programme.publish_programme,
    moves.Promise: promises.make_promise,
    moves.OfferDeal: promises.offer_deal,
    moves.AnswerOffer: promises.answer_offer,
    moves.WithdrawOffer: promises.withdraw_offer,
    moves.MuteOffers: promises.mute_offers,
    moves.Withhold: debts.set_withholding,
    moves.SetAdvanceVotes: advance_votes.set_advance_votes,
}
_PRIVATE_MOVE_TYPES = (
    moves.Draft,
    moves.OfferDeal,
    moves.AnswerOffer,
    moves.WithdrawOffer,
    moves.MuteOffers,
    moves.Withhold,
)
_DEED_TYPES = get_args(get_args(moves.Deed)[0])


def check_move(context: RuleContext, seat: int, move: moves.Move) -> RuleGenerator:
    """Raise IllegalMove unless `seat` may make `move`. Return its rule, suspended before any mutation."""
    house = context.house
    if type(move) not in _RULES_BY_MOVE_TYPE:
        raise IllegalMove(reasons.UnknownMove())
    if house.phase is Phase.OVER:
        raise IllegalMove(GameOver())
    if house.phase is Phase.BELL and not isinstance(move, moves.Vote | moves.MoveExpulsion):
        raise IllegalMove(reasons.BellRung())
    rule_generator = _RULES_BY_MOVE_TYPE[type(move)](context, house.members[seat], move)
    next(rule_generator)
    return rule_generator


def is_legal(context: RuleContext, seat: int, move: moves.Move) -> bool:
    try:
        check_move(context, seat, move)
    except IllegalMove:
        return False
    return True


def apply_move(context: RuleContext, seat: int, move: moves.Move) -> None:
    rule_generator = check_move(context, seat, move)
    if isinstance(move, moves.SetAdvanceVotes):
        next(rule_generator, None)
        # `run_action` updates `House.now` and the promises, which are public.
        if agenda.can_open_ballot(context.sitting, context.house.caucuses[LABOUR]):
            run_action(context, lambda _: None)
        return
    member, rule_flags = context.house.members[seat], context.house.rule_flags
    if not isinstance(move, _PRIVATE_MOVE_TYPES):
        context.emit_event(MoveMade(seat, member.party, move))
        if rule_flags.forfeit_needs_opportunity:
            opportunities.record_own_move(context, member, move, is_legal)
    # A deed is judged before its effects: a promise to resign is kept before leaving could cancel it.
    if isinstance(move, moves.GiveFavours) and rule_flags.act_settles_one_debt:
        debts.judge_gift(context, member, move)
    elif isinstance(move, _DEED_TYPES):
        promise_resolution.judge_deed(context, seat, move)
    run_action(context, lambda _: next(rule_generator, None))


def run_action(context: RuleContext, action: Callable[[RuleContext], None]) -> None:
    """Run `action`, then the automatic steps and promise updates that follow from it."""
    previous_readiness = _get_readiness(context.house)
    action(context)
    event_index = len(context.events)
    clock.advance_sitting(context)
    context.events[event_index:event_index] = [
        ReadinessChanged(party, is_ready)
        for party, is_ready in _get_readiness(context.house).items()
        if is_ready != previous_readiness[party]
    ]
    # Making, declining or withdrawing an offer changes nothing that a promise or another offer depends on.
    if not context.events or any(event.audience is None for event in context.events):
        _update_promises(context)
    if context.house.phase is Phase.OVER:
        final_resolution.close_sheets(context)


def cast_advance_votes(context: RuleContext, previous_ballot_count: int) -> None:
    """Cast the advance votes in each division with a number above `previous_ballot_count`, and in each tie.

    This reads every seat's secrets, so it is separate from `run_action`, which also runs on a view.
    """
    sitting, house = context.sitting, context.house
    while (sitting.advance_votes or sitting.advance_casting_vote) and (division := house.caucuses[LABOUR].division):
        if division.number > previous_ballot_count:
            previous_ballot_count = division.number
            _cast_opening_votes(context, division)
        elif division.caster is not None and (vote := sitting.advance_casting_vote):
            sitting.advance_casting_vote = None
            if vote.seat == division.caster and not advance_votes.list_unwarned_lines(house, vote):
                _apply_advance_vote(context, division, vote)
        else:
            return


def _cast_opening_votes(context: RuleContext, division: Ballot) -> None:
    sitting, house = context.sitting, context.house
    for vote in [vote for vote in sitting.advance_votes if vote.issue == division.question.subject]:
        if lines := advance_votes.list_unwarned_lines(house, vote):
            context.emit_event(AdvanceVoteSuspended(vote, lines[0].promise))
            continue
        sitting.advance_votes = tuple(other for other in sitting.advance_votes if other is not vote)
        if vote.seat == house.caucuses[LABOUR].leader and vote.choice is not moves.Choice.ABSTAIN:
            sitting.advance_casting_vote = vote
        _apply_advance_vote(context, division, vote)


def _apply_advance_vote(context: RuleContext, division: Ballot, vote: AdvanceVote) -> None:
    # `_update_promises` depends on the events of one move, so each vote has its own context.
    vote_context = RuleContext(context.sitting, context.seed, context.now)
    apply_move(vote_context, vote.seat, moves.Vote(division.number, vote.choice))
    context.events += vote_context.events


def _update_promises(context: RuleContext) -> None:
    house = context.house
    rule_flags = house.rule_flags
    match context.events:
        case [MoveMade(voter, _, moves.Vote())]:
            # A vote that closes no ballot makes nothing due, and affects only its voter and the last voter.
            members = [house.members[seat] for seat in (voter, *opportunities.list_last_voters(house))]
        case _:
            members = house.members
            debts.pay_due_debts(context)
    if rule_flags.forfeit_needs_opportunity or rule_flags.deed_needs_delivery:
        opportunities.update_lines(context, members, is_legal, _project_count)
    if rule_flags.stale_offers_close:
        promises.close_stale_offers(context)


def _project_count(context: RuleContext, voter: Member) -> RuleContext:
    """Return a copy of `context` after the ballot of `voter` is counted. It is built from public data only."""
    house = context.house.take_snapshot()
    caucus = house.require_caucus(voter, "vote")
    draft = caucus.publication.stands if caucus.publication else house.scenario.blank_stands
    projection = RuleContext(Sitting(house, [], draft), "", context.now)
    ballots.close_ballot(projection, caucus)
    if caucus.ballot and caucus.ballot.caster == voter.seat:
        ballots.close_ballot(projection, caucus)
    clock.advance_sitting(projection)
    return projection


def _get_readiness(house: House) -> dict[Party, bool]:
    if house.phase is not Phase.BARGAINING:
        return {}
    return {party: house.is_ready(party) for party, caucus in house.caucuses.items() if not caucus.is_settled}
