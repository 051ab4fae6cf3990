"""The evaluation of open promises against game events (rulings 22, 23 and 25)."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from games.british import moves
from games.british.model.events import SheetLineChanged
from games.british.model.house import Ballot, House, Member
from games.british.model.sheets import (
    CANCELLED,
    FALSE,
    MOOT,
    OPEN,
    TRUE,
    UNDECIDED,
    Line,
    Progress,
    Truth,
    compute_status,
    is_undecided,
)
from games.british.model.sitting import RuleContext
from games.british.moves import Act, Choice, Deed, Outcome, Question, Stand, Term, Topic, VoteOn
from games.british.rules import opportunities
from games.british.scenario.constants import LABOUR, Issue, Party

TermEvaluator = Callable[[Term, Progress], Progress | None]
"""Returns the new progress of one undecided part of a promise after an event, or None if it is unaffected."""
ExemptionCheck = Callable[[Line, int, Progress], bool]
"""Returns whether the new progress of the line's part at this index is replaced by MOOT."""

_DEFERRED_DEEDS = (moves.Expel, moves.MoveExpulsion, moves.MoveOrder, moves.Apply)
"""Moves that can still be cancelled before they take effect."""
_LEADER_DEEDS = (moves.Adopt, moves.Expel, moves.Admit, moves.GivePatronage)


def judge_deed(context: RuleContext, seat: int, deed: Deed) -> None:
    """Judge a move as it is made. A deferred deed breaks a "does not" now, and meets a "does" on delivery."""
    is_deferred = context.house.rule_flags.deed_needs_delivery and isinstance(deed, _DEFERRED_DEEDS)
    _evaluate_open_lines(context, _build_deed_evaluator(seat, deed, includes_positive=not is_deferred))


def judge_delivery(context: RuleContext, seat: int, deed: Deed) -> None:
    """Judge a deferred deed that has taken effect: a motion put, a member expelled, an application heard."""
    if context.house.rule_flags.deed_needs_delivery:
        _evaluate_open_lines(context, _build_deed_evaluator(seat, deed))


def judge_ballot(context: RuleContext, ballot: Ballot, is_carried: bool | None) -> None:
    """Judge the votes in `ballot`, and its outcome unless `is_carried` is None because a casting vote is pending."""
    question = ballot.question
    ordinary_votes = dict(ballot.votes)
    is_caster_silent = context.house.rule_flags.casting_vote_replaces_silence and ballot.caster not in ordinary_votes

    def evaluate_term(term: Term, _: Progress) -> Progress | None:
        if isinstance(term, Act):
            if not isinstance(term.deed, VoteOn) or term.deed.question != question:
                return None
            if term.seat not in ballot.voters:
                return MOOT
            truth = judge_vote(term, ordinary_votes.get(term.seat, Choice.ABSTAIN))
            if term.seat == ballot.caster and (truth is TRUE or is_caster_silent):
                if is_carried is None:
                    return None
                if ballot.casting_vote:
                    return judge_vote(term, ballot.casting_vote)
            return truth
        if is_carried is None:
            return None
        if isinstance(term, Outcome):
            return _to_truth(term.carried == is_carried) if term.question == question else None
        if term.party is LABOUR and question.topic is Topic.ISSUE and term.issue == question.subject:
            return _to_truth(term.adopted == is_carried)
        return None

    _evaluate_open_lines(context, evaluate_term, _build_nonvoter_exemption(context, ballot))


def judge_leader_election(context: RuleContext, ballot: Ballot, leader: int) -> None:
    ordinary_votes = dict(ballot.votes)

    def evaluate_term(term: Term, _: Progress) -> Progress | None:
        question = get_question(term)
        if question is None or not ballot.is_about(question):
            return None
        if isinstance(term, Outcome):
            return _to_truth(term.carried == (question.subject == leader))
        assert isinstance(term, Act)
        if term.seat not in ballot.voters:
            return MOOT
        return judge_vote(term, ordinary_votes.get(term.seat, Choice.ABSTAIN))

    _evaluate_open_lines(context, evaluate_term, _build_nonvoter_exemption(context, ballot))


def judge_programme(
    context: RuleContext, party: Party, leader: int, stands: Sequence[bool], *, is_timeout: bool
) -> None:
    def is_exempt(line: Line, part_index: int, new_progress: Progress) -> bool:
        term = line.terms[part_index]
        if isinstance(term, Act) and term.seat != leader:
            return part_index == 0 or context.house.rule_flags.deed_needs_delivery
        return is_timeout and _is_exempt_from_forfeit(context, line, part_index, new_progress)

    _evaluate_open_lines(context, _build_programme_evaluator(party, leader, stands), is_exempt)


def judge_order_fixed(context: RuleContext) -> None:
    """Judge the parts about moving an order of business, which is impossible once the first division opens."""

    def evaluate_term(term: Term, _: Progress) -> Progress | None:
        is_order_motion = isinstance(term, Act) and isinstance(term.deed, moves.MoveOrder)
        return _evaluate_at_bell(term, _) if is_order_motion else None

    _evaluate_open_lines(context, evaluate_term, _build_omission_exemption(context))


def judge_restraints(context: RuleContext) -> None:
    """Decide, at the bell, the "does not" parts that no automatic payment can make false."""

    def evaluate_term(term: Term, _: Progress) -> Progress | None:
        if not isinstance(term, Act) or term.does or not opportunities.is_restraint(term):
            return None
        return None if isinstance(term.deed, moves.GiveFavours) else TRUE

    _evaluate_open_lines(context, evaluate_term, _build_omission_exemption(context))


def judge_at_bell(context: RuleContext) -> None:
    _evaluate_open_lines(context, _evaluate_at_bell, _build_omission_exemption(context))


def judge_departure(context: RuleContext, member: Member, *, has_resigned: bool, instigator: int | None) -> None:
    """Cancel the promises of `member`. `instigator` is the seat that ordered or moved an expulsion."""

    def survives_departure(pledge: Act) -> bool:
        return isinstance(pledge.deed, moves.Apply) or (has_resigned and isinstance(pledge.deed, moves.Resign))

    sheet = list(member.sheet)
    for index, line in enumerate(sheet):
        if line.status is OPEN and not survives_departure(line.promise.pledge):
            sheet[index] = replace(line, status=CANCELLED)
            context.emit_event(SheetLineChanged(index + 1, sheet[index]))
    member.sheet = tuple(sheet)

    def evaluate_term(term: Term, _: Progress) -> Progress | None:
        if not isinstance(term, Act) or term.seat != member.seat or survives_departure(term):
            return None
        return MOOT if opportunities.is_restraint(term) else None

    # The member is no longer bound to refrain. A buyer who had them expelled is not released by that.
    if context.house.rule_flags.deed_needs_delivery:
        _evaluate_open_lines(context, evaluate_term, exempt_seat=instigator)


def list_broken_lines(
    house: House, member: Member, move: moves.Move, draft: moves.Stands, first_index: int = 0
) -> list[Line]:
    """Return the open promises of `member`, from `first_index` on, whose pledge `move` would make false."""
    evaluate_term: TermEvaluator
    match move:
        case moves.Vote(choice=choice) if ballot := house.get_open_ballot(member):

            def evaluate_term(term: Term, _: Progress) -> Progress | None:
                question = get_question(term)
                assert isinstance(term, Act)
                return judge_vote(term, choice) if question and ballot.is_about(question) else None

        case moves.SetAdvanceVotes(votes):
            evaluate_term = _build_advance_vote_evaluator(votes)
        case moves.Publish() if member.party:
            evaluate_term = _build_programme_evaluator(member.party, member.seat, [bool(stand) for stand in draft])
        case _:
            evaluate_term = _build_deed_evaluator(member.seat, move)
    return [
        line
        for line in member.sheet[first_index:]
        if line.status is OPEN
        and is_undecided(line.progress[0])
        and evaluate_term(line.promise.pledge, line.progress[0]) is FALSE
    ]


def get_question(term: Term) -> Question | None:
    if isinstance(term, Act):
        return term.deed.question if isinstance(term.deed, VoteOn) else None
    return term.question if isinstance(term, Outcome) else None


def judge_vote(act: Act, vote: Choice | int) -> Truth:
    """Return the truth of `act` if its member casts `vote`, which in an election is a seat."""
    assert isinstance(act.deed, VoteOn)
    if isinstance(vote, int):
        vote = Choice.AYE if vote == act.deed.question.subject else Choice.NO
    return TRUE if (vote == act.deed.choice) == act.does else FALSE


def add_favours(term: Act, progress: Progress, count: int) -> Progress:
    """Return the progress of a part about favours once `count` more have been given."""
    assert isinstance(term.deed, moves.GiveFavours)
    given_count = count + (progress if isinstance(progress, int) else 0)
    return _to_truth(term.does) if given_count >= term.deed.count else given_count or progress


def update_line_progress(context: RuleContext, member: Member, index: int, progress: tuple[Progress, ...]) -> None:
    """Store `progress` in the line of `member` at `index`, and emit an event if that closes the line."""
    line = member.sheet[index]
    status = compute_status(line.promise, progress)
    # A division can update every line, and this is several times faster than `replace`.
    line = Line(line.promise, progress, status, line.counterpart, line.opportunity, line.untested_parts)
    member.set_line(index, line)
    if line.status is not OPEN:
        context.emit_event(SheetLineChanged(index + 1, line))


def _to_truth(is_true: bool) -> Truth:
    return TRUE if is_true else FALSE


def _build_deed_evaluator(seat: int, deed: object, *, includes_positive: bool = True) -> TermEvaluator:
    def evaluate_term(term: Term, progress: Progress) -> Progress | None:
        if not isinstance(term, Act) or term.seat != seat or type(term.deed) is not type(deed):
            return None
        if isinstance(deed, moves.GiveFavours) and isinstance(term.deed, moves.GiveFavours):
            return add_favours(term, progress, deed.count) if term.deed.to == deed.to else None
        if term.does and not includes_positive:
            return None
        return _to_truth(term.does) if term.deed == deed or isinstance(deed, moves.MoveOrder) else None

    return evaluate_term


def _build_advance_vote_evaluator(votes: Sequence[tuple[Issue, Choice | None]]) -> TermEvaluator:
    choices = {Question(Topic.ISSUE, issue): choice for issue, choice in votes if choice}

    def evaluate_term(term: Term, _: Progress) -> Progress | None:
        question = get_question(term)
        return judge_vote(term, choices[question]) if isinstance(term, Act) and question in choices else None

    return evaluate_term


def _build_programme_evaluator(party: Party, leader: int, stands: Sequence[bool]) -> TermEvaluator:
    def evaluate_term(term: Term, _: Progress) -> Progress | None:
        if isinstance(term, Stand) and term.party is party:
            return _to_truth(term.adopted == stands[term.issue])
        if isinstance(term, Act) and isinstance(term.deed, moves.Adopt):
            is_adopted = term.seat == leader and stands[term.deed.issue] == term.deed.stand
            return _to_truth(is_adopted == term.does)
        return None

    return evaluate_term


def _evaluate_at_bell(term: Term, _: Progress) -> Progress:
    if isinstance(term, Act) and not isinstance(term.deed, opportunities.POLLED_DEEDS):
        return FALSE if term.does else TRUE
    return MOOT


def _is_exempt_from_forfeit(context: RuleContext, line: Line, part_index: int, new_progress: Progress) -> bool:
    house = context.house
    is_broken_pledge = part_index == 0 and new_progress is FALSE and house.rule_flags.forfeit_needs_opportunity
    return is_broken_pledge and not opportunities.has_had_opportunity(house, line, context.now)


def _build_nonvoter_exemption(context: RuleContext, ballot: Ballot) -> ExemptionCheck:
    """Build a check that exempts a member who cast no vote in `ballot` and had less than one window to vote."""

    def is_exempt(line: Line, part_index: int, new_progress: Progress) -> bool:
        seat = line.promise.pledge.seat
        has_voted = seat in dict(ballot.votes) or (seat == ballot.caster and ballot.casting_vote is not None)
        return not has_voted and _is_exempt_from_forfeit(context, line, part_index, new_progress)

    return is_exempt


def _build_omission_exemption(context: RuleContext) -> ExemptionCheck:
    """Build a check that exempts an omitted deed if it was never possible."""
    house = context.house

    def is_exempt(line: Line, part_index: int, new_progress: Progress) -> bool:
        pledge = line.promise.pledge
        if new_progress is TRUE and house.rule_flags.deed_needs_delivery:
            return part_index in line.untested_parts
        if house.rule_flags.forfeit_needs_opportunity:
            return opportunities.is_timed(pledge) and _is_exempt_from_forfeit(context, line, part_index, new_progress)
        # Whoever has led since making a promise that is still open leads now: leaving would cancel it.
        is_leaders_pledge = part_index == 0 and isinstance(pledge.deed, _LEADER_DEEDS)
        return is_leaders_pledge and not house.is_leader(house.members[pledge.seat])

    return is_exempt


def _evaluate_open_lines(
    context: RuleContext,
    evaluate_term: TermEvaluator,
    is_exempt: ExemptionCheck | None = None,
    *,
    exempt_seat: int | None = None,
) -> None:
    """Apply `evaluate_term` to all undecided parts of each open promise at once, except those of `exempt_seat`."""
    for member in context.house.members:
        for index, line in enumerate(member.sheet):
            if line.status is not OPEN or member.seat == exempt_seat:
                continue
            promise, updated_progress = line.promise, None
            for part_index, old_progress in enumerate(line.progress):
                # This is the innermost loop of most moves, so `is_undecided` and `line.terms` are inlined.
                if old_progress is not UNDECIDED and type(old_progress) is not int:
                    continue
                term = promise.clauses[part_index - 1] if part_index else promise.pledge
                if new_progress := evaluate_term(term, old_progress):
                    updated_progress = updated_progress or list(line.progress)
                    updated_progress[part_index] = (
                        MOOT if is_exempt and is_exempt(line, part_index, new_progress) else new_progress
                    )
            if updated_progress:
                update_line_progress(context, member, index, tuple(updated_progress))
