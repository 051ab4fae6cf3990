"""An act is sold only once to the same member (ruling 26)."""

from collections.abc import Iterator

from games.british.model.house import House
from games.british.model.sheets import OPEN, TRUE, is_undecided
from games.british.moves import Act, Adopt, Choice, GiveFavours, OfferDeal, Promise, Term, Topic, VoteOn
from games.british.reasons import promises as reasons
from games.british.rules import promise_resolution
from games.core.game import IllegalMove


def check_deal_not_sold(house: House, deal: OfferDeal) -> None:
    """Raise IllegalMove if either act in `deal` would also settle an earlier sale to the same member."""
    for act, buyer in ((deal.mine, deal.theirs.seat), (deal.theirs, deal.mine.seat)):
        _check_not_sold(house, act, buyer, includes_rewards=True)


def check_promise_not_sold(house: House, promise: Promise) -> None:
    """Raise IllegalMove if `promise` asks a member for favours for an act that is already sold to them."""
    for clause in promise.clauses:
        if isinstance(clause, Act) and _is_payment(clause, clause.seat, promise.pledge.seat):
            # A promise may mirror the buyer's promise of a reward: together they are one sale.
            _check_not_sold(house, promise.pledge, clause.seat, includes_rewards=False)


def _check_not_sold(house: House, act: Act, buyer: int, *, includes_rewards: bool) -> None:
    # Each favour is allocated to one debt, so favours can be sold again.
    if not house.rule_flags.act_settles_one_debt or (act.does and isinstance(act.deed, GiveFavours)):
        return
    sold_acts = _list_sold_acts(house, act.seat, buyer, includes_rewards=includes_rewards)
    if any(_can_settle_both(house, act, sold_act) for sold_act in sold_acts):
        raise IllegalMove(reasons.ActAlreadySold(house.members[act.seat].name, house.members[buyer].name))


def _list_sold_acts(house: House, seller: int, buyer: int, *, includes_rewards: bool) -> Iterator[Act]:
    """Yield the undecided acts of `seller` that an open line of either member exchanges with `buyer`.

    With `includes_rewards`, that includes the conditions on which `buyer` has promised `seller` favours.
    """
    for line in house.members[seller].sheet:
        if line.status is OPEN and is_undecided(line.progress[0]):
            is_deal = line.counterpart is not None and line.counterpart[0] == buyer
            if is_deal or any(_is_payment(clause, buyer, seller) for clause in line.promise.clauses):
                yield line.promise.pledge
    # The buyer's line stays open when the seller's is cancelled.
    for line in house.members[buyer].sheet:
        is_reward = includes_rewards and _is_payment(line.promise.pledge, buyer, seller)
        if line.status is OPEN and (line.counterpart or is_reward):
            for clause, progress in zip(line.promise.clauses, line.progress[1:], strict=True):
                if isinstance(clause, Act) and clause.seat == seller and is_undecided(progress):
                    yield clause


def _is_payment(term: Term, giver: int, recipient: int) -> bool:
    match term:
        case Act(seat, GiveFavours(to), True):
            return (seat, to) == (giver, recipient)
    return False


def _can_settle_both(house: House, first: Act, second: Act) -> bool:
    """Return whether one vote, stand, move or omission would make both acts of one member true."""
    match first.deed, second.deed:
        case VoteOn(question), VoteOn(other_question):
            is_election = question.topic is other_question.topic is Topic.LEADER
            votes: list[Choice | int] = [Choice.ABSTAIN, *range(len(house.members))] if is_election else list(Choice)
            return (is_election or question == other_question) and any(
                promise_resolution.judge_vote(first, vote) is promise_resolution.judge_vote(second, vote) is TRUE
                for vote in votes
            )
        case Adopt(issue, stand), Adopt(other_issue, other_stand):
            return issue == other_issue and (stand == first.does) == (other_stand == second.does)
        case GiveFavours(recipient), GiveFavours(other_recipient):
            return recipient == other_recipient and not (first.does or second.does)
    return first == second
