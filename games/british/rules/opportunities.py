"""Whether a member has had the opportunity to do what a promise names (ruling 23)."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from games.british import moves
from games.british.model.house import Cooldown, House, Member, Motion, Phase
from games.british.model.sheets import (
    FALSE,
    KEPT,
    NO_OPPORTUNITY,
    OPEN,
    TRUE,
    Line,
    Opportunity,
    is_undecided,
)
from games.british.model.sitting import RuleContext
from games.british.moves import Act, Deed, Move, Promise, Question, Term, Topic
from games.british.rules import preconditions
from games.british.scenario.constants import CONSERVATIVE, LABOUR

LegalityCheck = Callable[[RuleContext, int, Move], bool]
"""Returns whether the seat may make the move in the context."""
CountProjection = Callable[[RuleContext, Member], RuleContext]
"""Returns a copy of the context in which the ballot that awaits only this member has been counted."""

POLLED_DEEDS = (moves.VoteOn, moves.Adopt)
"""Deeds that are not moves of their own: a ballot or the programme decides them."""
_TOLERANCE_SECONDS = 1e-6
"""Makes a period of exactly one window count, whatever the floating-point rounding."""


def is_timed(pledge: Act) -> bool:
    """Return whether `pledge` is a move that its maker needs one window for, once it is due."""
    return pledge.does and not isinstance(pledge.deed, moves.VoteOn | moves.Adopt | moves.GiveFavours)


def is_restraint(term: Term) -> bool:
    """Return whether `term` is not to make a move that no ballot or programme will decide."""
    return isinstance(term, Act) and not term.does and not isinstance(term.deed, POLLED_DEEDS)


def has_had_opportunity(house: House, line: Line, now: float) -> bool:
    opportunity = line.opportunity
    return opportunity.is_complete or _is_full_window(house, opportunity.since, now)


def is_due_only_at_bell(promise: Promise) -> bool:
    """Return whether `promise` has a timed pledge and a condition that cannot be true before the bell."""
    waits_for_bell = [
        isinstance(clause, Act) and is_restraint(clause) and not isinstance(clause.deed, moves.MoveOrder)
        for clause in promise.clauses
    ]
    is_late = all(waits_for_bell) if promise.any_clause and waits_for_bell else any(waits_for_bell)
    return is_late and is_timed(promise.pledge)


def can_be_forfeited(house: House, line: Line, now: float | None = None) -> bool:
    """Return False if the pledge of `line` cannot be due and possible for one window before the bell.

    `now` defaults to `house.now`, which is the time of the last move or timer.
    """
    pledge, since = line.promise.pledge, line.opportunity.since
    if not house.rule_flags.forfeit_needs_opportunity or not is_timed(pledge):
        return True
    if house.phase is not Phase.CLOSING or line.opportunity.is_complete:
        return not is_due_only_at_bell(line.promise)
    if since is None:
        now = house.now if now is None else now
        cooldown = find_pledge_cooldown(house, pledge, now)
        since = cooldown.until if cooldown and not line.opportunity.is_self_blocked else now
    return _is_full_window(house, since, house.ends) and not is_due_only_at_bell(line.promise)


def find_pledge_cooldown(house: House, pledge: Act, now: float) -> Cooldown | None:
    """Return the longest cool-down that applies at `now` to the deed of `pledge`, if any."""
    motion = _build_motion(house, pledge) if house.cooldowns else None
    return preconditions.find_cooldown(house, motion, now) if motion else None


def is_in_progress(house: House, pledge: Act) -> bool:
    """Return whether the move of `pledge` has been made and has yet to take effect."""
    member = house.members[pledge.seat]
    match pledge.deed:
        case moves.Apply(party):
            return member.application is party
        case moves.Expel(target) if member.party and house.is_leader(member):
            expulsion = house.caucuses[member.party].expulsion
            return expulsion is not None and expulsion.member == target
    motion = _build_motion(house, pledge)
    return motion is not None and any(
        (queued_motion.mover, queued_motion.question) == (motion.mover, motion.question)
        for queued_motion in house.caucuses[motion.party].waiting
    )


def is_blocked_by(context: RuleContext, pledge: Act, move: Move, is_legal: LegalityCheck) -> bool:
    """Return whether `move`, made by the maker of `pledge`, would make that pledge impossible to keep."""
    house, member = context.house, context.house.members[pledge.seat]
    if not pledge.does or move == pledge.deed:
        return False
    match pledge.deed, move:
        case moves.GivePatronage(), moves.GivePatronage():
            is_last_card = member.party is not None and house.count_remaining_patronage(member.party) == 1
            return is_last_card and _is_possible(context, member, pledge.deed, is_legal)
        case moves.Admit(applicant), moves.TurnAway(rejected_applicant):
            return applicant == rejected_applicant
        case moves.Apply(party), moves.WithdrawApplication():
            return member.application is party
        case (
            (moves.Expel(), moves.Expel())
            | (moves.Apply(), moves.Apply())
            | (moves.MoveExpulsion(), moves.MoveExpulsion() | moves.MoveOrder())
            | (moves.MoveOrder(), moves.MoveExpulsion() | moves.Ready(True))
        ):
            return _is_possible(context, member, pledge.deed, is_legal)
    return False


def is_blocked_by_expulsion(house: House, pledge: Act, expelled_seat: int) -> bool:
    """Return whether `pledge` is of Patronage that its maker could now give to `expelled_seat`."""
    member = house.members[pledge.seat]
    if member.party is None or pledge != Act(member.seat, moves.GivePatronage(expelled_seat)):
        return False
    return house.is_leader(member) and house.count_remaining_patronage(member.party) > 0


def record_own_move(context: RuleContext, member: Member, move: Move, is_legal: LegalityCheck) -> None:
    """Record the pledges that `member` is about to block with `move`."""
    for index, line in enumerate(member.sheet):
        if line.status is OPEN and is_blocked_by(context, line.promise.pledge, move, is_legal):
            _mark_self_blocked(context.house, member, index)


def record_expulsion(house: House, instigator: Member, expelled_seat: int) -> None:
    """Record the pledges that `instigator` blocks by having `expelled_seat` expelled."""
    for index, line in enumerate(instigator.sheet):
        if line.status is OPEN and is_blocked_by_expulsion(house, line.promise.pledge, expelled_seat):
            _mark_self_blocked(house, instigator, index)


def update_lines(
    context: RuleContext, members: Iterable[Member], is_legal: LegalityCheck, project_count: CountProjection
) -> None:
    """Update `opportunity` and `untested_parts` on each open line of `members`."""
    last_voters = list_last_voters(context.house)
    for member in members:
        projection = None
        for index, line in enumerate(member.sheet):
            if line.status is not OPEN:
                continue
            opportunity, untested_parts = line.opportunity, line.untested_parts
            if type(line.promise.pledge.deed) is not moves.GiveFavours:
                opportunity = _compute_opportunity(context, member, line, is_legal)
                if opportunity.since is None and member.seat in last_voters and is_timed(line.promise.pledge):
                    projection = projection or project_count(context, member)
                    opportunity = _add_projected_opportunity(projection, member.seat, index, opportunity, is_legal)
            elif not untested_parts:
                continue
            if untested_parts:
                untested_parts = tuple(
                    part_index for part_index in untested_parts if not _is_tested(context, line, part_index, is_legal)
                )
            is_unchanged = opportunity is line.opportunity or opportunity == line.opportunity
            if not is_unchanged or untested_parts != line.untested_parts:
                member.set_line(index, replace(line, opportunity=opportunity, untested_parts=untested_parts))


def list_last_voters(house: House) -> list[int]:
    """Return each seat that is the only voter whom an open ballot still awaits."""
    awaited_seat_lists = (caucus.ballot.awaited_seats for caucus in house.caucuses.values() if caucus.ballot)
    return [seats[0] for seats in awaited_seat_lists if len(seats) == 1]


def _add_projected_opportunity(
    projection: RuleContext, seat: int, index: int, actual: Opportunity, is_legal: LegalityCheck
) -> Opportunity:
    """Return `actual`, extended by the opportunity that the last voter `seat` would have after the count."""
    member = projection.house.members[seat]
    line = member.sheet[index]
    if line.status is KEPT and line.is_due:
        since = line.opportunity.since
        projected = Opportunity(projection.now if since is None else since, line.opportunity.is_complete)
    elif line.status is OPEN:
        projected = _compute_opportunity(projection, member, line, is_legal)
    else:
        return actual
    return Opportunity(projected.since, actual.is_complete or projected.is_complete, actual.is_self_blocked)


def _build_motion(house: House, pledge: Act) -> Motion | None:
    party = house.members[pledge.seat].party
    match pledge.deed:
        case moves.Apply(target_party):
            return Motion.create_admission(target_party, pledge.seat)
        case moves.MoveExpulsion(target) if party:
            return Motion(party, Question(Topic.EXPULSION, target), pledge.seat)
        case moves.MoveOrder() if party:
            return Motion(party, Question(Topic.ORDER), pledge.seat)
    return None


def _is_full_window(house: House, since: float | None, until: float) -> bool:
    return since is not None and until - since >= house.timing.window - _TOLERANCE_SECONDS


def _mark_self_blocked(house: House, member: Member, index: int) -> None:
    """Mark the line of `member` at `index` as self-blocked. Blocking a due pledge completes its opportunity."""
    line = member.sheet[index]
    is_complete = line.opportunity.is_complete or (
        _is_effectively_due(house, member, line) and not _is_queued(house, member, line)
    )
    opportunity = Opportunity(line.opportunity.since, is_complete, is_self_blocked=True)
    member.set_line(index, replace(line, opportunity=opportunity))


def _is_tested(context: RuleContext, line: Line, part_index: int, is_legal: LegalityCheck) -> bool:
    """Return whether the restraint at `part_index` is decided, or is from a deed that is possible now."""
    if not is_undecided(line.progress[part_index]):
        return True
    term = line.terms[part_index]
    assert isinstance(term, Act)
    deed = term.deed
    if isinstance(deed, moves.GiveFavours):
        deed = moves.GiveFavours(deed.to, line.count_remaining_favours(part_index))
    return _is_possible(context, context.house.members[term.seat], deed, is_legal)


def _compute_opportunity(context: RuleContext, member: Member, line: Line, is_legal: LegalityCheck) -> Opportunity:
    house, pledge, previous = context.house, line.promise.pledge, line.opportunity
    since = context.now if previous.since is None else previous.since
    if isinstance(pledge.deed, POLLED_DEEDS):
        is_open = line.progress[0] is not FALSE and _is_awaited(house, member, pledge.deed)
        return Opportunity(since) if is_open else NO_OPPORTUNITY
    if not pledge.does:
        return previous
    is_self_blocked = previous.is_self_blocked
    is_due = _is_effectively_due(house, member, line)
    if not (is_due or is_self_blocked):
        return NO_OPPORTUNITY
    # A leader who has spent the card, or expelled its recipient, gains nothing from what the recipient does.
    is_spent = is_self_blocked and isinstance(pledge.deed, moves.GivePatronage)
    if not is_spent and _is_prevented_by_target(house, member, pledge.deed):
        return NO_OPPORTUNITY
    is_possible = _is_possible(context, member, pledge.deed, is_legal)
    is_queued = _is_queued(house, member, line)
    is_running = is_due and (is_possible or is_self_blocked) and not is_queued
    is_self_blocked = is_self_blocked and not (is_possible and house.get_open_ballot(member) is None)
    if is_running and house.phase not in (Phase.BELL, Phase.OVER):
        return Opportunity(since, previous.is_complete, is_self_blocked)
    return Opportunity(None, has_had_opportunity(house, line, context.now), is_self_blocked)


def _is_awaited(house: House, member: Member, deed: moves.VoteOn | moves.Adopt) -> bool:
    if isinstance(deed, moves.Adopt):
        return house.is_leader(member)
    ballot = house.get_open_ballot(member)
    return ballot is not None and ballot.is_about(deed.question) and member.seat in ballot.awaited_seats


def _is_effectively_due(house: House, member: Member, line: Line) -> bool:
    """Return whether `line` is due, or would be if `member` answered their party's open applications."""
    is_due = line.is_due
    if is_due or member.party is not CONSERVATIVE or not house.is_leader(member):
        return is_due
    applications = [Act(applicant.seat, moves.Apply(CONSERVATIVE)) for applicant in house.list_applicants(CONSERVATIVE)]
    progress = (
        TRUE if term in applications else part_progress
        for term, part_progress in zip(line.terms, line.progress, strict=True)
    )
    return bool(applications) and Line(line.promise, tuple(progress)).is_due


def _is_possible(context: RuleContext, member: Member, deed: Deed, is_legal: LegalityCheck) -> bool:
    match deed:
        case moves.VoteOn() | moves.Adopt():
            return _is_awaited(context.house, member, deed)
        case moves.MoveOrder():
            issues = context.house.scenario.issue_indexes
            return any(is_legal(context, member.seat, moves.MoveOrder((issue,))) for issue in issues)
        case moves.Apply() if member.party is not None:
            cooldown = find_pledge_cooldown(context.house, Act(member.seat, deed), context.now)
            return cooldown is None and is_legal(context, member.seat, moves.Resign())
    return is_legal(context, member.seat, deed)


def _is_queued(house: House, member: Member, line: Line) -> bool:
    """Return whether the pledge is a motion that would wait behind a ballot that its maker did not cause."""
    match line.promise.pledge.deed:
        case moves.MoveExpulsion() | moves.MoveOrder():
            ballot = house.get_open_ballot(member)
        case moves.Apply(party) if party is LABOUR:
            ballot = house.caucuses[LABOUR].ballot
        case _:
            return False
    return ballot is not None and not (line.opportunity.is_self_blocked and ballot.motion.mover == member.seat)


def _is_prevented_by_target(house: House, member: Member, deed: Deed) -> bool:
    """Return whether the member whom `deed` names is out of the party, or has `member` suspended."""
    match deed:
        case moves.Expel(target) | moves.MoveExpulsion(target) | moves.GivePatronage(target):
            if member.party is None or house.members[target].party is not member.party:
                return True
            caucus = house.caucuses[member.party]
            motions = [*caucus.waiting, *([caucus.ballot.motion] if caucus.ballot else [])]
            is_suspended = caucus.leader == member.seat and caucus.is_leader_suspended
            return is_suspended and any(motion.mover == target for motion in motions)
    return False
