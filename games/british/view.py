"""All that one seat, or the public, may know (rulings 27 and 28)."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain

from games.british import moves
from games.british.model.house import Ballot, Caucus, House, Member, Phase
from games.british.model.sheets import OPEN, Line
from games.british.model.sitting import AdvanceVote, Answer, ClosedOffer, Hand, Offer, RuleContext, Sitting
from games.british.rules import (
    advance_votes,
    ballots,
    debts,
    dispatch,
    final_resolution,
    opportunities,
    promise_resolution,
)
from games.british.scenario.constants import CONSERVATIVE, Issue, Party
from games.british.scenario.definition import BritishScenario
from games.british.scenario.setup import Mode
from games.british.scoring.scores import Result


@dataclass(frozen=True, slots=True)
class View:
    """Hold the information that is visible to `seat`, or to the public if `seat` is None."""

    mode: Mode
    initial_lead: int
    house: House
    first_half: House | None
    """In the second half of succession mode, the final state of Labour's half."""
    result: Result | None
    draft: moves.Stands
    seat: int | None = None
    hand: Hand = ()
    offers: tuple[Offer, ...] = ()
    """The open offers that this seat has sent or received."""
    last_answer: tuple[int, Answer] | None = None
    is_forecast_enabled: bool = True
    """Whether the host allows players to request a forecast."""
    first_half_hand: Hand = ()
    """In the second half of succession mode, this seat's Labour hand."""
    is_muted: bool = False
    closed_offers: tuple[ClosedOffer, ...] = ()
    """The most recent closed offers between this seat and each other seat, oldest first."""
    blocked_recipients: tuple[int, ...] = ()
    """For a computer member, the seats to which it may not now make an offer."""
    withheld_indexes: tuple[int, ...] = ()
    """The indexes in this seat's credit sheet of the debts that it has chosen not to pay."""
    advance_votes: tuple[AdvanceVote, ...] = ()
    """This seat's advance votes that have not been cast."""

    @property
    def scenario(self) -> BritishScenario:
        return self.house.scenario

    @property
    def me(self) -> Member:
        assert self.seat is not None
        return self.house.members[self.seat]

    @property
    def caucus(self) -> Caucus | None:
        return self.house.caucuses[self.me.party] if self.me.party else None

    @property
    def ballot(self) -> Ballot | None:
        """The ballot in which this seat has yet to vote."""
        ballot = self.house.get_open_ballot(self.me)
        return ballot if ballot and self.seat in ballot.awaited_seats else None

    @property
    def received_offers(self) -> list[Offer]:
        return [offer for offer in self.offers if offer.recipient == self.seat]

    def find_advance_vote(self, issue: Issue) -> AdvanceVote | None:
        return next((vote for vote in self.advance_votes if vote.issue == issue), None)

    def list_suspended_votes(self) -> list[AdvanceVote]:
        """Return this seat's advance votes on coming issues that a later promise would stop from being cast."""
        return [
            vote
            for vote in self.advance_votes
            if advance_votes.list_unwarned_lines(self.house, vote)
            and vote.issue in advance_votes.list_coming_issues(self.house)
        ]

    def check_move(self, move: moves.Move, now: float | None = None) -> None:
        """Raise IllegalMove if the game would reject `move` at `now`.

        The rules run on this view alone, so no rejection can depend on a secret.
        """
        dispatch.check_move(self._build_context(self.house, now), self.me.seat, move)

    def advance_clock(self, now: float) -> "View":
        """Return a copy of this view in which a simulated move is made at `now`. No timer is run."""
        return replace(self, house=replace(self.house, now=max(now, self.house.now)))

    def simulate_move(self, move: moves.Move) -> "View":
        """Return this view as it would be after `move`, or raise IllegalMove.

        Any random tie-break differs from the game's own, since the seed is secret. No advance vote is cast.
        """
        return self.simulate_rules(lambda context: dispatch.apply_move(context, self.me.seat, move))

    def simulate_rules(self, apply_rules: Callable[[RuleContext], None]) -> "View":
        """Return this view after `apply_rules` has mutated a copy of the state that this seat knows."""
        context = self._build_trial_context(None)
        apply_rules(context)
        sitting = context.sitting
        return replace(
            self,
            house=context.house,
            draft=sitting.draft if self.house.is_leader(self.me) else self.draft,
            offers=sitting.offers,
            withheld_indexes=tuple(index for seat, index in sitting.withheld if seat == self.seat),
            advance_votes=sitting.advance_votes,
        )

    def simulate_bell(self) -> "View":
        """Return this view with the open promises judged as they would be if nobody moved before the bell."""
        is_bell_set = self.house.phase in (Phase.CLOSING, Phase.BELL)
        context = self._build_trial_context(max(self.house.now, self.house.ends) if is_bell_set else math.inf)
        final_resolution.close_sheets(context)
        return replace(self, house=context.house)

    def is_legal(self, move: moves.Move) -> bool:
        return dispatch.is_legal(self._build_context(self.house, None), self.me.seat, move)

    def can_accept(self, offer: Offer) -> bool:
        """Return whether this seat can accept `offer`. In revision 1 an offer stays open when it cannot."""
        return self.is_legal(moves.AnswerOffer(offer.sender, offer.number, accept=True))

    def list_broken_lines(self, move: moves.Move) -> list[Line]:
        """Return this seat's open promises that `move` would make false or impossible to keep."""
        return promise_resolution.list_broken_lines(self.house, self.me, move, self.draft) + self.list_blocked_lines(
            move
        )

    def list_blocked_lines(self, move: moves.Move) -> list[Line]:
        """Return the open promises that `move` would leave this seat unable to keep, with no exemption."""
        house, member = self.house, self.me
        if not house.rule_flags.forfeit_needs_opportunity:
            return []
        if isinstance(move, moves.GiveFavours):
            member_after = self.simulate_move(move).me if member.sheet and self.is_legal(move) else member
            unpaid_debts = list(debts.list_debts(member_after))
            has_shortfall = sum(debt.gift.count for debt in unpaid_debts) > member_after.favours
            return [member.sheet[debt.line_index] for debt in unpaid_debts if has_shortfall and debt.gift.to != move.to]
        context = self._build_context(house, None)
        return [
            line
            for line in member.sheet
            if line.status is OPEN
            and (
                opportunities.is_blocked_by(context, line.promise.pledge, move, dispatch.is_legal)
                or (
                    isinstance(move, moves.Expel | moves.MoveExpulsion)
                    and opportunities.is_blocked_by_expulsion(house, line.promise.pledge, move.member)
                )
            )
        ]

    def list_legal_moves(self, *move_types: type) -> list[moves.Move]:
        """Return the legal moves of `move_types`, or of every type if none is given.

        Promises, deals, drafts and advance votes are omitted as too numerous. A gift is listed only with a count
        of 1, and an order of business only with one issue in `first`.
        """
        candidates: Iterable[moves.Move] = self._list_candidate_moves()
        if move_types:
            candidates = (move for move in candidates if isinstance(move, move_types))
        return [move for move in candidates if self.is_legal(move)]

    def _build_context(self, house: House, now: float | None) -> RuleContext:
        muted_seats = {*self.blocked_recipients, self.me.seat} if self.is_muted else self.blocked_recipients
        sitting = Sitting(
            house, [], self.draft, self.offers, muted=tuple(muted_seats), advance_votes=self.advance_votes
        )
        if self.withheld_indexes:
            sitting.withheld = tuple((self.me.seat, index) for index in self.withheld_indexes)
        return RuleContext(sitting, "", house.now if now is None else now)

    def _build_trial_context(self, now: float | None) -> RuleContext:
        """Return a context that the rules may mutate.

        Each payable, unpaid debt is inferred to be withheld, and the Leader's draft to be the published programme.
        """
        context = self._build_context(self.house.take_snapshot(), now)
        unpaid_keys = {(member.seat, debt.line_index) for member, debt in debts.list_payable_debts(self.house)}
        context.sitting.withheld = tuple(sorted(unpaid_keys.union(context.sitting.withheld)))
        if (caucus := self.house.caucuses.get(CONSERVATIVE)) and caucus.publication:
            context.sitting.draft = caucus.publication.stands
        return context

    def _list_candidate_moves(self) -> Iterator[moves.Move]:
        seats = range(len(self.house.members))
        if ballot := self.ballot:
            yield from (moves.Vote(ballot.number, choice) for choice in ballots.list_choices(ballot))
        for offer in self.received_offers:
            yield from (moves.AnswerOffer(offer.sender, offer.number, accept) for accept in (True, False))
        yield from (moves.WithdrawOffer(offer.recipient) for offer in self.offers if offer.sender == self.seat)
        yield from (moves.Ready(not self.me.ready), moves.Resign(), moves.WithdrawApplication())
        yield from (moves.PlayWeakLeadership(), moves.WithdrawCharge(), moves.MuteOffers(not self.is_muted))
        yield from chain(map(moves.Apply, Party), map(moves.PlayDisunity, self.scenario.issue_indexes))
        yield from (moves.MoveOrder((issue,)) for issue in self.scenario.issue_indexes)
        yield from chain(map(moves.GiveFavours, seats), map(moves.MoveExpulsion, seats))
        for debt in debts.list_debts(self.me):
            yield moves.Withhold(debt.line_index, debt.line_index not in self.withheld_indexes)
        if self.house.is_leader(self.me):
            yield moves.Publish()
            for move_type in (moves.GivePatronage, moves.Expel, moves.Admit, moves.TurnAway):
                yield from map(move_type, seats)
