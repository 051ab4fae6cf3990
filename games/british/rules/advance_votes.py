"""Private votes on Labour's coming divisions, and the windows that they make unnecessary (rulings 34 and 35)."""

from games.british import moves
from games.british.model.house import House, Member
from games.british.model.sheets import FALSE, Line
from games.british.model.sitting import AdvanceVote, RuleContext, RuleGenerator, Sitting
from games.british.reasons import ballots as reasons
from games.british.rules import promise_resolution
from games.british.scenario.constants import LABOUR, Issue
from games.core.game import IllegalMove


def list_coming_issues(house: House) -> list[Issue]:
    """Return the issues whose division has yet to open, in the order of business."""
    if not (caucus := house.caucuses.get(LABOUR)):
        return []
    open_issue = caucus.division.question.subject if caucus.division else None
    return [issue for issue in caucus.order if caucus.stands[issue] is None and issue != open_issue]


def check_can_vote_in_advance(house: House, member: Member) -> None:
    labour = house.scenario.parties.labour
    if member.party is not LABOUR:
        raise IllegalMove(reasons.AdvanceVoteRequiresLabour(labour))
    if not list_coming_issues(house):
        raise IllegalMove(reasons.NoComingDivision())


def set_advance_votes(context: RuleContext, member: Member, move: moves.SetAdvanceVotes) -> RuleGenerator:
    house, sitting = context.house, context.sitting
    check_can_vote_in_advance(house, member)
    choices = dict(move.votes)
    if not choices or len(choices) < len(move.votes) or not 0 <= move.warned_line_count <= len(member.sheet):
        raise IllegalMove(reasons.InvalidAdvanceVotes())
    coming_issues = list_coming_issues(house)
    for issue in choices:
        house.check_issue(issue)
        if issue not in coming_issues:
            raise IllegalMove(reasons.DivisionAlreadyOpened(house.scenario.issue_names[issue]))
    yield
    votes = [vote for vote in sitting.advance_votes if vote.seat != member.seat or vote.issue not in choices]
    votes += [AdvanceVote(member.seat, issue, choice, move.warned_line_count) for issue, choice in move.votes if choice]
    # Votes are cast in this order, which must not reveal when each was set.
    sitting.advance_votes = tuple(sorted(votes, key=lambda vote: (vote.seat, vote.issue)))


def list_unwarned_lines(house: House, vote: AdvanceVote) -> list[Line]:
    """Return the promises that `vote` would break and that were made after it was set. With any, it is not cast."""
    move = moves.SetAdvanceVotes(((vote.issue, vote.choice),))
    return promise_resolution.list_broken_lines(
        house, house.members[vote.seat], move, (), first_index=vote.warned_line_count
    )


def list_permitted_choices(house: House, member: Member, issue: Issue) -> list[moves.Choice]:
    """Return the votes on `issue` that break no open promise of `member`."""
    return [
        choice
        for choice in moves.Choice
        if not promise_resolution.list_broken_lines(house, member, moves.SetAdvanceVotes(((issue, choice),)), ())
    ]


def is_in_conflict(vote: AdvanceVote, pledge: moves.Act) -> bool:
    """Return whether casting `vote` would make `pledge` false."""
    return (
        pledge.seat == vote.seat
        and promise_resolution.get_question(pledge) == moves.Question(moves.Topic.ISSUE, vote.issue)
        and promise_resolution.judge_vote(pledge, vote.choice) is FALSE
    )


def clear_advance_votes(sitting: Sitting, seat: int) -> None:
    sitting.advance_votes = tuple(vote for vote in sitting.advance_votes if vote.seat != seat)
    if sitting.advance_casting_vote and sitting.advance_casting_vote.seat == seat:
        sitting.advance_casting_vote = None


def can_skip_window(sitting: Sitting) -> bool:
    """Return whether nobody could use the window before Labour's next division."""
    house = sitting.house
    if not house.timing.skips_idle_windows:
        return False
    members, issue = house.list_members(LABOUR), house.caucuses[LABOUR].next_issue
    human_seats = {member.seat for member in members if member.is_person}
    return len(human_seats) == len(members) or human_seats <= {
        vote.seat for vote in sitting.advance_votes if vote.issue == issue and not list_unwarned_lines(house, vote)
    }
