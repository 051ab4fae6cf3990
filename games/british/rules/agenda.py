"""The automatic progression of a party's business (rulings 4, 6 and 8)."""

from games.british.model.house import Caucus, House, Motion, Phase
from games.british.model.sitting import RuleContext, Sitting
from games.british.moves import Question, Topic
from games.british.rules import advance_votes, ballots, membership, programme
from games.british.rules.motions import is_moot
from games.british.scenario.constants import LABOUR


def advance_agenda(context: RuleContext, caucus: Caucus) -> bool:
    """Perform the next automatic step for `caucus`, and return whether there was one."""
    house = context.house
    if obsolete_motions := [motion for motion in caucus.waiting if _is_obsolete(house, motion)]:
        ballots.drop_motions(context, caucus, obsolete_motions)
    elif ballot := caucus.ballot:
        if is_moot(house, ballot.motion):
            ballots.abandon_ballot(context, caucus)
        elif not ballot.awaited_seats or ballot.caster not in (None, caucus.leader):
            ballots.close_ballot(context, caucus)
        else:
            return False
    elif caucus.leader is None:
        ballots.open_ballot(context, caucus, Motion(caucus.party, Question(Topic.LEADER)))
    elif motion := _find_next_motion(context.sitting, caucus):
        caucus.waiting = tuple(other for other in caucus.waiting if other is not motion)
        ballots.open_ballot(context, caucus, motion)
    elif caucus.expulsion and caucus.expulsion.until is None:
        membership.complete_expulsion(context, caucus)
    elif caucus.publication and caucus.publication.until is None:
        programme.adopt_programme(context, caucus)
    elif _should_demand_programme(house, caucus):
        programme.demand_programme(context, caucus)
    else:
        return False
    return True


def can_open_ballot(sitting: Sitting, caucus: Caucus) -> bool:
    return caucus.ballot is None and _find_next_motion(sitting, caucus) is not None


def _is_obsolete(house: House, motion: Motion) -> bool:
    assert motion.mover is not None
    has_mover_left = house.members[motion.mover].party is not motion.party
    return is_moot(house, motion) or (has_mover_left and motion.question.topic is not Topic.ADMISSION)


def _find_next_motion(sitting: Sitting, caucus: Caucus) -> Motion | None:
    house = sitting.house
    is_forced = house.phase is Phase.SETTLEMENT
    is_division_due = caucus.party is LABOUR and not caucus.is_settled and (is_forced or house.is_ready(LABOUR))
    eligible_motions = [
        motion for motion in caucus.waiting if not (is_forced and motion.question.topic is Topic.ADMISSION)
    ]
    if eligible_motions and not (is_division_due and caucus.division_next):
        assert caucus.leader is not None
        leader_expulsion = Question(Topic.EXPULSION, caucus.leader)
        return min(eligible_motions, key=lambda motion: motion.question != leader_expulsion)
    if is_division_due and (caucus.pause_until is None or advance_votes.can_skip_window(sitting)):
        return Motion(LABOUR, Question(Topic.ISSUE, caucus.next_issue))
    return None


def _should_demand_programme(house: House, caucus: Caucus) -> bool:
    return (
        house.phase is Phase.SETTLEMENT
        and caucus.party is not LABOUR
        and not (caucus.is_settled or caucus.expulsion or caucus.publication)
        and caucus.publish_by is None
    )
