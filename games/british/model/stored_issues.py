"""Traversal of the issue indexes in stored state, whose valid range depends on the scenario."""

from collections.abc import Iterable, Iterator

from games.british import moves
from games.british.model.house import Member
from games.british.model.sitting import Sitting
from games.british.scenario.constants import Issue


def list_sitting_issues(sitting: Sitting) -> Iterator[Issue]:
    """Yield the value of every `Issue` field in `sitting`."""
    house = sitting.house
    for member in house.members:
        yield from list_member_issues(member)
    motions = [ballot.motion for ballot in house.divisions]
    motions += [cooldown.motion for cooldown in house.cooldowns if cooldown.motion]
    for caucus in house.caucuses.values():
        yield from caucus.order
        motions += caucus.waiting
        if caucus.ballot:
            motions.append(caucus.ballot.motion)
    for motion in motions:
        yield from motion.order
    yield from (vote.issue for vote in (*sitting.advance_votes, sitting.advance_casting_vote) if vote)
    offers = (*sitting.offers, *(closed_offer.offer for closed_offer in sitting.closed_offers))
    yield from _list_term_issues(act for offer in offers for act in (offer.deal.mine, offer.deal.theirs))


def list_member_issues(member: Member) -> Iterator[Issue]:
    """Yield the value of every `Issue` field in `member`."""
    yield from member.disunity
    yield from _list_term_issues(term for line in member.sheet for term in line.terms)


def _list_term_issues(terms: Iterable[moves.Term]) -> Iterator[Issue]:
    for term in terms:
        value = term.deed if isinstance(term, moves.Act) else term
        if isinstance(value, (moves.Stand, moves.Adopt, moves.PlayDisunity)):
            yield value.issue
        elif isinstance(value, moves.MoveOrder):
            yield from value.first
