"""The Conservative Leader's programme (rulings 7 and 8)."""

from games.british import moves
from games.british.model import events
from games.british.model.house import Caucus, House, Member, Phase, Publication
from games.british.model.sitting import RuleContext, RuleGenerator
from games.british.reasons import caucus as reasons
from games.british.rules import preconditions, promise_resolution
from games.core.game import IllegalMove


def update_draft(context: RuleContext, member: Member, move: moves.Draft) -> RuleGenerator:
    _check_unpublished(context.house, member)
    if len(move.stands) != (issue_count := len(context.house.scenario.issues)):
        raise IllegalMove(reasons.InvalidDraftLength(issue_count))
    yield
    stand_pairs = zip(context.sitting.draft, move.stands, strict=True)
    context.sitting.draft = tuple(old_stand if new_stand is None else new_stand for old_stand, new_stand in stand_pairs)


def publish_programme(context: RuleContext, member: Member, move: moves.Publish) -> RuleGenerator:
    house = context.house
    caucus = _check_unpublished(house, member)
    preconditions.check_not_suspended(caucus)
    if not can_publish(house, caucus):
        if house.phase is Phase.SETTLEMENT:
            raise IllegalMove(reasons.PublicationAwaitsExpulsion())
        raise IllegalMove(reasons.PartyNotReady())
    yield
    if house.phase is Phase.SETTLEMENT:
        adopt_programme(context, caucus)
    else:
        stands, final_at = _get_draft_stands(context), context.now + house.timing.window
        caucus.publication = Publication(stands, final_at)
        context.emit_event(events.ProgrammePublished(member.seat, stands, final_at))


def can_publish(house: House, caucus: Caucus) -> bool:
    if caucus.is_settled or caucus.publication or caucus.is_leader_suspended:
        return False
    return caucus.publish_by is not None if house.phase is Phase.SETTLEMENT else house.is_ready(caucus.party)


def demand_programme(context: RuleContext, caucus: Caucus) -> None:
    assert caucus.leader is not None
    caucus.publish_by = context.now + context.house.timing.ballot
    context.emit_event(events.ProgrammeDemanded(caucus.leader, caucus.publish_by))


def adopt_programme(context: RuleContext, caucus: Caucus) -> None:
    """Make the Leader's programme final. The draft cannot change while it is published."""
    assert caucus.leader is not None
    is_timeout = caucus.publish_by is not None and context.now >= caucus.publish_by
    caucus.stands = stands = _get_draft_stands(context)
    caucus.publication = caucus.publish_by = None
    context.emit_event(events.ProgrammeSettled(caucus.party, stands))
    promise_resolution.judge_programme(context, caucus.party, caucus.leader, stands, is_timeout=is_timeout)


def _get_draft_stands(context: RuleContext) -> tuple[bool, ...]:
    """Return the draft's stands. A blank counts as against, which is the status quo."""
    return tuple(bool(stand) for stand in context.sitting.draft)


def _check_unpublished(house: House, member: Member) -> Caucus:
    caucus = preconditions.check_leader(house, member, "write_programme")
    if caucus.is_settled or caucus.publication:
        raise IllegalMove(reasons.ProgrammeAlreadyPublished())
    return caucus
