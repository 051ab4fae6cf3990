"""A ballot, from its opening to its effect (rulings 1 to 3 and 13)."""

from collections import Counter
from dataclasses import replace

from games.british import moves
from games.british.model import events
from games.british.model.house import Ballot, Caucus, Member, Motion, Phase
from games.british.model.sitting import RuleContext, RuleGenerator
from games.british.moves import Choice, Topic
from games.british.reasons import ballots as reasons
from games.british.rules import membership, preconditions, promise_resolution
from games.british.scenario.constants import LABOUR
from games.core.game import IllegalMove
from games.core.rng import SeededRandom


def open_ballot(context: RuleContext, caucus: Caucus, motion: Motion) -> None:
    house = context.house
    house.ballots_held += 1
    voters = tuple(member.seat for member in house.list_members(caucus.party))
    is_division = motion.question.topic is Topic.ISSUE
    is_first_division = is_division and not caucus.has_divided
    caucus.ballot = Ballot(house.ballots_held, motion, voters, context.now + house.timing.ballot)
    caucus.division_next = not is_division
    if is_division:
        caucus.pause_until = None
    context.emit_event(events.BallotOpened(caucus.ballot))
    if is_first_division:
        promise_resolution.judge_order_fixed(context)
    elif motion.mover is not None and motion.question.topic is Topic.EXPULSION:
        promise_resolution.judge_delivery(context, motion.mover, moves.MoveExpulsion(motion.question.subject))
    elif motion.mover is not None and motion.question.topic is Topic.ORDER:
        promise_resolution.judge_delivery(context, motion.mover, moves.MoveOrder())


def cast_vote(context: RuleContext, member: Member, move: moves.Vote) -> RuleGenerator:
    caucus = context.house.require_caucus(member, "vote")
    ballot = caucus.ballot
    if ballot is None or ballot.number != move.ballot:
        if any(other.ballot and other.ballot.number == move.ballot for other in context.house.caucuses.values()):
            raise IllegalMove(reasons.OtherPartyBallot())
        raise IllegalMove(reasons.BallotSuperseded() if ballot else reasons.BallotClosed())
    if member.seat not in ballot.awaited_seats:
        if ballot.caster is not None:
            raise IllegalMove(reasons.CastingVoteOnly(context.house.scenario.parties.labour.leader_title))
        raise IllegalMove(reasons.AlreadyVoted())
    if move.choice not in list_choices(ballot):
        if ballot.is_election:
            raise IllegalMove(reasons.InvalidElectionChoice())
        raise IllegalMove(reasons.InvalidMotionChoice() if ballot.caster is None else reasons.InvalidCastingVote())
    yield
    if ballot.caster is None:
        caucus.ballot = replace(ballot, votes=(*ballot.votes, (member.seat, move.choice)))
    else:
        assert isinstance(move.choice, Choice)
        caucus.ballot = replace(ballot, casting_vote=move.choice)
        close_ballot(context, caucus)


def list_choices(ballot: Ballot) -> list[Choice | int]:
    if ballot.is_election:
        return [*ballot.voters, Choice.ABSTAIN]
    return list(Choice) if ballot.caster is None else [Choice.AYE, Choice.NO]


def close_ballot(context: RuleContext, caucus: Caucus) -> None:
    """Count the votes in the open ballot of `caucus`, or end its wait for a casting vote."""
    ballot = caucus.ballot
    assert ballot
    if ballot.is_election:
        _elect_leader(context, caucus, ballot)
        return
    majority = len(ballot.list_voters(Choice.AYE)) - len(ballot.list_voters(Choice.NO))
    if ballot.caster is not None:
        # A Minister who has left has no casting vote, so their ordinary vote cannot substitute for one.
        deciding_vote = ballot.casting_vote or dict(ballot.votes).get(ballot.caster)
        decide_motion(
            context, caucus, ballot, is_carried=deciding_vote is Choice.AYE and ballot.caster == caucus.leader
        )
    elif majority == 0 and caucus.party is LABOUR and caucus.leader is not None:
        caucus.ballot = replace(ballot, caster=caucus.leader, closes=context.now + context.house.timing.window)
        context.emit_event(events.BallotTied(caucus.ballot))
        promise_resolution.judge_ballot(context, caucus.ballot, is_carried=None)
    else:
        decide_motion(context, caucus, ballot, is_carried=majority > 0)


def abandon_ballot(context: RuleContext, caucus: Caucus) -> None:
    assert caucus.ballot
    context.emit_event(events.BallotAbandoned(caucus.ballot))
    caucus.ballot = None


def decide_motion(context: RuleContext, caucus: Caucus, ballot: Ballot, *, is_carried: bool) -> None:
    """End `ballot`, which is not an election, and apply the outcome `is_carried`."""
    house, motion, subject = context.house, ballot.motion, ballot.question.subject
    caucus.ballot = None
    context.emit_event(events.BallotDecided(ballot, is_carried))
    promise_resolution.judge_ballot(context, ballot, is_carried)
    if ballot.question.topic is Topic.ADMISSION:
        promise_resolution.judge_delivery(context, subject, moves.Apply(caucus.party))
    match ballot.question.topic:
        case Topic.ISSUE:
            house.divisions += (ballot,)
            sitting = context.sitting
            sitting.advance_votes = tuple(vote for vote in sitting.advance_votes if vote.issue != subject)
            sitting.advance_casting_vote = None
            caucus.stands = (*caucus.stands[:subject], is_carried, *caucus.stands[subject + 1 :])
            if caucus.is_settled:
                context.emit_event(events.ProgrammeSettled(caucus.party, tuple(map(bool, caucus.stands))))
            elif house.phase is Phase.BARGAINING:
                caucus.pause_until = context.now + house.timing.window
        case topic if not is_carried:
            preconditions.start_cooldowns(context, motion)
            drop_motions(context, caucus, [other for other in caucus.waiting if other.is_repeat_of(motion)])
            if topic is Topic.ADMISSION:
                house.members[subject].application = None
        case Topic.EXPULSION:
            membership.leave_party(context, house.members[subject], is_expelled=True, instigator=motion.mover)
        case Topic.ADMISSION:
            membership.join_party(context, house.members[subject], caucus)
        case Topic.ORDER:
            caucus.order = motion.order


def drop_motions(context: RuleContext, caucus: Caucus, motions: list[Motion]) -> None:
    for motion in motions:
        caucus.waiting = tuple(other for other in caucus.waiting if other is not motion)
        context.emit_event(events.MotionDropped(motion))


def _elect_leader(context: RuleContext, caucus: Caucus, ballot: Ballot) -> None:
    house = context.house
    vote_counts = Counter(choice for _, choice in ballot.votes)
    max_votes = max(vote_counts[seat] for seat in ballot.voters)
    tied_seats = sorted(seat for seat in ballot.voters if vote_counts[seat] == max_votes)
    leader = SeededRandom(context.seed, f"lot/{caucus.party}/{ballot.number}").choose_item(tied_seats)
    caucus.ballot, caucus.leader = None, leader
    house.members[leader].has_led = True
    for member in house.list_members(caucus.party):
        member.patronage = False
    context.emit_event(events.LeaderElected(ballot, leader, is_by_lot=len(tied_seats) > 1))
    promise_resolution.judge_leader_election(context, ballot, leader)
