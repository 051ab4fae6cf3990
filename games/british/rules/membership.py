"""Leaving and joining a party (rulings 10 and 13 to 17)."""

from dataclasses import replace

from games.british import moves
from games.british.model import events
from games.british.model.house import Caucus, Charge, Expulsion, Member, Motion
from games.british.model.sitting import RuleContext, RuleGenerator
from games.british.moves import Question, Topic
from games.british.reasons import caucus as reasons
from games.british.rules import advance_votes, debts, opportunities, preconditions, promise_resolution
from games.british.scenario.constants import CONSERVATIVE, LABOUR
from games.core.game import IllegalMove


def resign_from_party(context: RuleContext, member: Member, move: moves.Resign) -> RuleGenerator:
    if member.party is None:
        raise IllegalMove(reasons.AlreadyIndependent())
    preconditions.check_not_frozen(context.house)
    if len(context.house.list_members(member.party)) == 1:
        raise IllegalMove(reasons.LastPartyMember())
    yield
    leave_party(context, member, is_expelled=False)


def order_expulsion(context: RuleContext, member: Member, move: moves.Expel) -> RuleGenerator:
    house = context.house
    caucus = preconditions.check_leader(house, member, "expel")
    preconditions.check_not_frozen(house)
    preconditions.check_not_suspended(caucus)
    target = house.get_member(move.member)
    if target is member:
        raise IllegalMove(reasons.SelfExpulsion())
    if target.party is not CONSERVATIVE:
        raise IllegalMove(reasons.NotInYourParty(target.name))
    if caucus.expulsion:
        raise IllegalMove(reasons.ExpulsionAlreadyOpen(house.members[caucus.expulsion.member].name))
    yield
    effective_at = context.now + house.timing.window
    caucus.expulsion = Expulsion(target.seat, effective_at)
    context.emit_event(events.ExpulsionOrdered(member.seat, target.seat, effective_at))


def complete_expulsion(context: RuleContext, caucus: Caucus) -> None:
    assert caucus.expulsion
    assert caucus.leader is not None
    member, caucus.expulsion = context.house.members[caucus.expulsion.member], None
    promise_resolution.judge_delivery(context, caucus.leader, moves.Expel(member.seat))
    leave_party(context, member, is_expelled=True, instigator=caucus.leader)


def submit_application(context: RuleContext, member: Member, move: moves.Apply) -> RuleGenerator:
    if member.party is move.party:
        raise IllegalMove(reasons.AlreadyInParty(context.house.scenario.parties[move.party]))
    caucus = context.house.get_caucus(move.party)
    if member.party:
        raise IllegalMove(reasons.ResignationRequired())
    if member.application:
        raise IllegalMove(reasons.ApplicationAlreadyOpen(context.house.scenario.parties[member.application]))
    preconditions.check_not_frozen(context.house)
    motion = Motion.create_admission(move.party, member.seat)
    preconditions.check_no_cooldown(context, motion)
    yield
    member.application = move.party
    if move.party is LABOUR:
        caucus.waiting += (motion,)


def withdraw_application(context: RuleContext, member: Member, move: moves.WithdrawApplication) -> RuleGenerator:
    if member.application is None:
        raise IllegalMove(reasons.NoOpenApplication())
    yield
    ballot = context.house.caucuses[member.application].ballot
    if ballot and ballot.question == Question(Topic.ADMISSION, member.seat):
        # Otherwise an applicant could force unlimited ballots by withdrawing from each.
        preconditions.start_cooldowns(context, ballot.motion)
    member.application = None


def decide_application(context: RuleContext, member: Member, move: moves.Admit | moves.TurnAway) -> RuleGenerator:
    house = context.house
    caucus = preconditions.check_leader(house, member, "decide_application")
    preconditions.check_not_frozen(house)
    preconditions.check_not_suspended(caucus)
    applicant = house.get_member(move.member)
    if applicant.application is not CONSERVATIVE:
        raise IllegalMove(reasons.NotAnApplicant(applicant.name))
    yield
    promise_resolution.judge_delivery(context, applicant.seat, moves.Apply(CONSERVATIVE))
    if isinstance(move, moves.Admit):
        join_party(context, applicant, caucus)
    else:
        applicant.application = None
        preconditions.start_cooldowns(context, Motion.create_admission(CONSERVATIVE, applicant.seat))


def join_party(context: RuleContext, member: Member, caucus: Caucus) -> None:
    context.emit_event(events.MemberJoined(member.seat, caucus.party, is_returning=caucus.party in member.history))
    member.history += (caucus.party,)
    member.application = None


def leave_party(context: RuleContext, member: Member, *, is_expelled: bool, instigator: int | None = None) -> None:
    """Remove `member` from their party. `instigator` is the seat that ordered or moved an expulsion."""
    assert member.party
    caucus, seat = context.house.caucuses[member.party], member.seat
    # The ballot that expels a debtor may also have made the debt due, and leaving would cancel it.
    debts.pay_due_debts(context)
    if instigator is not None and context.house.rule_flags.forfeit_needs_opportunity:
        opportunities.record_expulsion(context.house, context.house.members[instigator], seat)
    context.emit_event(events.MemberLeft(seat, caucus.party, is_expelled))
    member.history += (None,)
    member.disunity, member.charge, member.patronage = (), Charge.HELD, False
    advance_votes.clear_advance_votes(context.sitting, seat)
    promise_resolution.judge_departure(context, member, has_resigned=not is_expelled, instigator=instigator)

    if (ballot := caucus.ballot) and ballot.caster is None:
        caucus.ballot = replace(
            ballot,
            voters=tuple(voter for voter in ballot.voters if voter != seat),
            votes=tuple(vote for vote in ballot.votes if seat not in vote),
        )
    if caucus.expulsion and seat in (caucus.expulsion.member, caucus.leader):
        context.emit_event(events.ExpulsionLapsed(caucus.expulsion.member))
        caucus.expulsion = None
    if caucus.leader == seat:
        caucus.leader = None
        if caucus.party is CONSERVATIVE:
            context.sitting.draft = context.house.scenario.blank_stands
        if caucus.publication:
            context.emit_event(events.ProgrammeFell())
            caucus.publication = None
