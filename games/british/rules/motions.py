"""Motions, and declarations of readiness to settle (rulings 4 to 6, 10 and 11)."""

from dataclasses import replace

from games.british import moves
from games.british.model.house import Caucus, House, Member, Motion, Phase
from games.british.model.sitting import RuleContext, RuleGenerator
from games.british.moves import Question, Topic
from games.british.reasons import caucus as reasons
from games.british.rules import preconditions
from games.british.scenario.constants import CONSERVATIVE
from games.core.game import IllegalMove


def set_readiness(context: RuleContext, member: Member, move: moves.Ready) -> RuleGenerator:
    house = context.house
    if house.phase is not Phase.BARGAINING:
        raise IllegalMove(reasons.ReadinessAfterBargaining())
    if member.party and house.caucuses[member.party].is_settled:
        raise IllegalMove(reasons.PartyAlreadySettled())
    if member.ready == move.ready:
        raise IllegalMove(reasons.ReadinessUnchanged(move.ready))
    yield
    member.ready = move.ready


def move_expulsion(context: RuleContext, member: Member, move: moves.MoveExpulsion) -> RuleGenerator:
    house = context.house
    caucus = house.require_caucus(member, "move_motion")
    target = house.get_member(move.member)
    if target is member:
        raise IllegalMove(reasons.SelfExpulsionMotion())
    if target.party is not caucus.party:
        raise IllegalMove(reasons.NotInYourParty(target.name))
    if caucus.party is CONSERVATIVE and target.seat != caucus.leader:
        raise IllegalMove(reasons.ExpulsionTargetNotLeader(house.scenario.parties.conservative))
    motion = Motion(caucus.party, Question(Topic.EXPULSION, target.seat), member.seat)
    if not caucus.is_open_to_challenge:
        _check_can_move(context, caucus, motion)
    yield
    caucus.waiting += (motion,)
    caucus.expulsion = caucus.expulsion and replace(caucus.expulsion, until=None)
    caucus.publication = caucus.publication and replace(caucus.publication, until=None)


def move_order(context: RuleContext, member: Member, move: moves.MoveOrder) -> RuleGenerator:
    caucus = context.house.require_caucus(member, "move_motion")
    if caucus.party is CONSERVATIVE:
        parties = context.house.scenario.parties
        raise IllegalMove(reasons.OrderRequiresLabour(parties.labour, parties.conservative.leader_title))
    if caucus.has_divided:
        raise IllegalMove(reasons.OrderFixed())
    if not move.first or len(set(move.first)) < len(move.first):
        raise IllegalMove(reasons.InvalidOrder())
    for issue in move.first:
        context.house.check_issue(issue)
    order = (*move.first, *(issue for issue in context.house.scenario.issue_indexes if issue not in move.first))
    if order == caucus.order:
        raise IllegalMove(reasons.OrderUnchanged())
    motion = Motion(caucus.party, Question(Topic.ORDER), member.seat, order)
    _check_can_move(context, caucus, motion)
    yield
    caucus.waiting += (motion,)


def is_moot(house: House, motion: Motion) -> bool:
    """Return whether the waiting or open `motion` can no longer have any effect."""
    caucus = house.caucuses[motion.party]
    match motion.question:
        case Question(Topic.EXPULSION, seat):
            return house.members[seat].party is not motion.party or len(house.list_members(motion.party)) == 1
        case Question(Topic.ADMISSION, seat):
            return house.members[seat].application is not motion.party
        case Question(Topic.ORDER):
            return caucus.has_divided or motion.order == caucus.order
    return False


def _check_can_move(context: RuleContext, caucus: Caucus, motion: Motion) -> None:
    if context.house.phase is Phase.BELL:
        raise IllegalMove(reasons.MotionAfterBell())
    preconditions.check_not_frozen(context.house)
    if caucus.ballot and caucus.ballot.motion == motion:
        raise IllegalMove(reasons.MotionAlreadyOpen())
    if any(queued_motion.mover == motion.mover for queued_motion in caucus.waiting):
        raise IllegalMove(reasons.MotionAlreadyWaiting())
    preconditions.check_no_cooldown(context, motion)
