"""Validation of a promise's parts, none of which may be already decided or impossible (ruling 22)."""

from games.british import moves
from games.british.model.house import Charge, House, Member
from games.british.moves import Act, Deed, Outcome, Question, Stand, Term, Topic
from games.british.reasons import terms as reasons
from games.british.scenario.constants import CONSERVATIVE, FAVOURS_PER_MEMBER, LABOUR, Issue, Party
from games.core.game import IllegalMove


def check_pledge(house: House, pledge: Act) -> None:
    """Raise IllegalMove unless `pledge` is undecided, and possible for its maker without leaving the party."""
    member = house.get_member(pledge.seat)
    _check_act(house, pledge)
    is_conservative = member.party is CONSERVATIVE
    match pledge.deed:
        case moves.Adopt() | moves.Expel() | moves.Admit() if not is_conservative:
            raise IllegalMove(reasons.PledgeRequiresConservative(house.scenario.parties.conservative))
        case moves.MoveOrder() if is_conservative:
            raise IllegalMove(reasons.PledgeRequiresLabour(house.scenario.parties.labour))
        case moves.VoteOn(Question(Topic.ISSUE | Topic.ORDER | Topic.ADMISSION)) if is_conservative:
            raise IllegalMove(reasons.QuestionDecidedByLeader(house.scenario.parties.conservative))
        case moves.VoteOn(Question(Topic.EXPULSION, seat)) | moves.MoveExpulsion(seat) if is_conservative:
            if seat != house.get_caucus(CONSERVATIVE).leader:
                raise IllegalMove(reasons.ExpulsionSubjectNotLeader(house.scenario.parties.conservative))
        case (
            moves.VoteOn(Question(Topic.EXPULSION | Topic.LEADER, seat))
            | moves.MoveExpulsion(seat)
            | moves.Expel(seat)
            | moves.GivePatronage(seat)
        ) if house.members[seat].party not in (None, member.party):
            raise IllegalMove(reasons.TargetInOtherParty(house.members[seat].name))


def check_clause(house: House, author: int, clause: Term) -> None:
    match clause:
        case Act() if clause.seat == author:
            raise IllegalMove(reasons.ClauseAboutAuthor())
        case Act():
            _check_act(house, clause)
        case Stand(party, issue):
            _check_unsettled(house, party, issue)
            if house.rule_flags.deed_needs_delivery and house.get_caucus(party).publication:
                raise IllegalMove(
                    reasons.StandAlreadyPublished(house.scenario.parties[party].name, house.scenario.issue_names[issue])
                )
        case Outcome(question):
            _check_question(house, question)


def _check_unsettled(house: House, party: Party, issue: Issue) -> None:
    house.check_issue(issue)
    if house.get_caucus(party).stands[issue] is not None:
        raise IllegalMove(
            reasons.StandAlreadyDecided(house.scenario.parties[party].name, house.scenario.issue_names[issue])
        )


def _check_question(house: House, question: Question) -> None:
    match question.topic:
        case Topic.ISSUE:
            _check_unsettled(house, LABOUR, question.subject)
        case Topic.ORDER:
            if question.subject or house.get_caucus(LABOUR).has_divided:
                raise IllegalMove(reasons.OrderAlreadyFixed())
        case Topic.ADMISSION:
            _check_not_in_party(house, question.subject, LABOUR)
        case Topic.EXPULSION:
            house.get_member(question.subject)
        case Topic.LEADER:
            if house.is_leader(candidate := house.get_member(question.subject)):
                raise IllegalMove(reasons.CandidateAlreadyLeader(candidate.name))


def _check_not_in_party(house: House, seat: int, party: Party) -> None:
    if (member := house.get_member(seat)).party is house.get_caucus(party).party:
        raise IllegalMove(reasons.ApplicantAlreadyInParty(member.name, house.scenario.parties[party]))


def _check_other_member(house: House, actor: Member, seat: int) -> Member:
    if seat == actor.seat:
        raise IllegalMove(reasons.ActorIsTarget())
    return house.get_member(seat)


def _check_not_in_progress(house: House, actor: Member, deed: Deed) -> None:
    """Raise IllegalMove if `actor` has already started `deed`, and so could not deliver it in return."""
    if actor.party is None:
        return
    caucus = house.caucuses[actor.party]
    moved_questions = [motion.question for motion in caucus.waiting if motion.mover == actor.seat]
    match deed:
        case moves.Adopt() if caucus.publication and house.is_leader(actor):
            raise IllegalMove(reasons.ActorAlreadyPublished(actor.name))
        case moves.MoveExpulsion(seat) if Question(Topic.EXPULSION, seat) in moved_questions:
            raise IllegalMove(reasons.ExpulsionAlreadyMoved(actor.name))
        case moves.MoveOrder() if Question(Topic.ORDER) in moved_questions:
            raise IllegalMove(reasons.OrderAlreadyMoved(actor.name))


def _check_act(house: House, act: Act) -> None:
    actor = house.get_member(act.seat)
    if house.rule_flags.deed_needs_delivery:
        _check_not_in_progress(house, actor, act.deed)
    match act.deed:
        case moves.VoteOn(question):
            _check_question(house, question)
            ballot = house.get_open_ballot(actor)
            has_voted = ballot and (ballot.caster is not None or actor.seat not in ballot.awaited_seats)
            if ballot and has_voted and ballot.is_about(question):
                raise IllegalMove(reasons.VoteAlreadyDecided(actor.name))
        case moves.Adopt(issue):
            _check_unsettled(house, CONSERVATIVE, issue)
        case moves.Expel(seat):
            expulsion = house.get_caucus(CONSERVATIVE).expulsion
            target = _check_other_member(house, actor, seat)
            if expulsion and expulsion.member == seat:
                raise IllegalMove(reasons.ExpulsionAlreadyOrdered(target.name))
        case moves.Admit(seat):
            _check_other_member(house, actor, seat)
            _check_not_in_party(house, seat, CONSERVATIVE)
        case moves.MoveExpulsion(seat):
            _check_other_member(house, actor, seat)
        case moves.MoveOrder(first):
            _check_question(house, Question(Topic.ORDER))
            if first:
                raise IllegalMove(reasons.OrderNamesIssues())
        case moves.PlayDisunity(issue):
            house.check_issue(issue)
            if issue in actor.disunity:
                raise IllegalMove(reasons.ActorAlreadyPlayedDisunity(actor.name, house.scenario.issue_names[issue]))
        case moves.PlayWeakLeadership() if actor.charge not in (Charge.HELD, Charge.WITHDRAWN_EARLY):
            raise IllegalMove(reasons.ActorAlreadyCharged(actor.name))
        case moves.WithdrawCharge() if actor.charge.was_withdrawn:
            raise IllegalMove(reasons.ActorAlreadyWithdrewCharge(actor.name))
        case moves.GivePatronage(seat):
            recipient = _check_other_member(house, actor, seat)
            if not recipient.is_aspirant:
                raise IllegalMove(reasons.TargetNotAspirant(recipient.name))
            if recipient.patronage and house.is_leader(actor):
                raise IllegalMove(reasons.TargetHoldsPatronage(recipient.name))
        case moves.GiveFavours(seat, count):
            _check_other_member(house, actor, seat)
            total_favours = FAVOURS_PER_MEMBER * len(house.members)
            if not 1 <= count <= total_favours:
                raise IllegalMove(reasons.FavourCountOutOfRange(total_favours))
        case moves.Resign() if actor.party is None:
            raise IllegalMove(reasons.ActorAlreadyIndependent(actor.name))
        case moves.Apply(party):
            if actor.application is house.get_caucus(party).party:
                raise IllegalMove(reasons.ActorAlreadyApplied(actor.name, house.scenario.parties[party]))
