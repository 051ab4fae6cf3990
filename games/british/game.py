"""The `Game` implementation, which has one sitting, or two in succession mode."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Self

from pydantic import TypeAdapter

from games.british.computer.players import COMPUTER_PLAYERS
from games.british.model.events import ElectionCounted
from games.british.model.house import Phase
from games.british.model.sitting import RuleContext, Sitting, get_houses_by_party
from games.british.model.stored_issues import list_member_issues, list_sitting_issues
from games.british.moves import Move
from games.british.reasons import sitting as reasons
from games.british.rules import advance_votes, clock, dispatch, offer_limits, programme
from games.british.rules.deal import deal_sitting, draw_initial_lead
from games.british.scenario.constants import CONSERVATIVE, LABOUR, LEADER_OFFICE_VALUE, PARTY_SIZES, Issue, Party
from games.british.scenario.setup import BritishSetup, Mode
from games.british.scoring.record import serialize_result
from games.british.scoring.scores import Result, compute_result
from games.british.view import View
from games.core.game import HUMAN, CardsDealt, Entrant, Event, Game, IllegalMove
from games.core.revisions import FIRST_REVISION, LATEST_REVISION


@dataclass(slots=True)
class State:
    """Hold the stored state of a game, including its secrets."""

    setup: BritishSetup
    seed: str
    entrants: list[Entrant]
    initial_lead: int
    sittings: list[Sitting]
    result: Result | None = None
    """Stored, so that a later change to the scoring cannot rewrite a finished game."""
    revision: int = FIRST_REVISION

    def __post_init__(self) -> None:
        for sitting in self.sittings:
            sitting.house.scenario = self.setup.scenario
        if invalid_issues := set(self._list_issues()).difference(self.setup.scenario.issue_indexes):
            issue_count = len(self.setup.scenario.issues)
            raise ValueError(f"issue index {min(invalid_issues)} is out of range for {issue_count} issues")

    def _list_issues(self) -> Iterator[Issue]:
        """Yield the value of every `Issue` field in the state."""
        for sitting in self.sittings:
            yield from list_sitting_issues(sitting)
        if self.result:
            election = self.result.election
            yield from (decision.issue for decisions in election.conferences.values() for decision in decisions)
            yield from (swing.cause for swing in election.swings if isinstance(swing.cause, int))
            for score in self.result.scores:
                yield from list_member_issues(score.member)


class BritishGame(Game[State, Move, View]):
    """Apply the rules of The British Party Game."""

    name = "british"
    setup_class = BritishSetup
    state_adapter = TypeAdapter(State)
    move_adapter = TypeAdapter(Move)
    computer_players = COMPUTER_PLAYERS
    side_sizes = PARTY_SIZES
    default_side_size = PARTY_SIZES[0]
    can_close = True
    side_count = len(Party)

    @classmethod
    def deal_game(cls, setup: BritishSetup, seed: str, revision: int = LATEST_REVISION) -> Self:
        initial_lead = setup.initial_lead or draw_initial_lead(seed)
        game = cls(State(setup, seed, list(setup.entrants), initial_lead, [], revision=revision))
        game._open_sitting(setup.parties or [LABOUR] * len(setup.entrants), 0.0)
        return game

    @classmethod
    def build_default_setup(cls, entrants: Sequence[Entrant]) -> BritishSetup:
        parties = tuple(party for party in Party for _ in range(len(entrants) // 2))
        return BritishSetup(entrants=tuple(entrants), parties=parties)

    @property
    def deadline(self) -> float | None:
        timer = clock.find_next_timer(self._sitting)
        return timer[0] if timer else None

    @property
    def awaited_seats(self) -> list[int]:
        house = self._sitting.house
        seats = [seat for caucus in house.caucuses.values() if caucus.ballot for seat in caucus.ballot.awaited_seats]
        caucus = house.caucuses.get(CONSERVATIVE)
        if caucus and caucus.leader is not None:
            can_admit = house.phase is not Phase.SETTLEMENT and not caucus.is_leader_suspended
            if programme.can_publish(house, caucus) or (can_admit and house.list_applicants(CONSERVATIVE)):
                seats.append(caucus.leader)
        return list(dict.fromkeys(seats + [offer.recipient for offer in self._sitting.offers]))

    @property
    def tick_seconds(self) -> float:
        return self._sitting.house.timing.tick_seconds

    def view(self, seat: int | None) -> View:
        state, sitting = self.state, self._sitting
        house = sitting.house.take_snapshot()
        first_half = state.sittings[0].house.take_snapshot() if len(state.sittings) > 1 else None
        public_fields = state.setup.mode, state.initial_lead, house, first_half, state.result
        blank_draft = house.scenario.blank_stands
        if seat is None:
            return View(*public_fields, draft=blank_draft, is_forecast_enabled=state.setup.forecast)
        member = house.get_member(seat)
        return View(
            *public_fields,
            seat=seat,
            hand=sitting.hands[seat],
            draft=sitting.draft if member.party is CONSERVATIVE and house.is_leader(member) else blank_draft,
            offers=tuple(offer for offer in sitting.offers if seat in (offer.sender, offer.recipient)),
            last_answer=sitting.last_answers.get(seat),
            is_forecast_enabled=state.setup.forecast,
            first_half_hand=state.sittings[0].hands[seat] if first_half else (),
            is_muted=seat in sitting.muted,
            closed_offers=tuple(
                closed_offer
                for closed_offer in sitting.closed_offers
                if seat in (closed_offer.offer.sender, closed_offer.offer.recipient)
            ),
            blocked_recipients=offer_limits.list_blocked_recipients(sitting, member),
            withheld_indexes=tuple(index for debtor, index in sitting.withheld if debtor == seat),
            advance_votes=tuple(vote for vote in sitting.advance_votes if vote.seat == seat),
        )

    @property
    def result(self) -> Result | None:
        return self.state.result

    @property
    def scores(self) -> Sequence[float]:
        assert self.result
        return self.result.totals

    def list_roles(self, seat: int) -> list[str]:
        member = self.state.sittings[0].house.members[seat]
        party = member.history[0]
        assert party
        definition = self.state.setup.scenario.parties[party]
        office = definition.leader_title if member.office == LEADER_OFFICE_VALUE else f"office {member.office}"
        return [definition.name, f"{definition.name} {office}"]

    def rename_entrant(self, seat: int, old_name: str, new_name: str) -> None:
        super().rename_entrant(seat, old_name, new_name)
        members = [sitting.house.members[seat] for sitting in self.state.sittings]
        members += [score.member for score in self.result.scores] if self.result else []
        for member in members:
            if member.seat == seat and member.is_person and member.name == old_name:
                member.name = new_name

    def serialize_result(self) -> dict[str, Any]:
        assert self.result
        return serialize_result(self.result, get_houses_by_party(self.state.sittings), self.state.entrants)

    @property
    def _sitting(self) -> Sitting:
        return self.state.sittings[-1]

    def _apply_move(self, seat: int, move: Move, now: float) -> list[Event]:
        return self._apply_action(now, lambda context: dispatch.apply_move(context, seat, move))

    def _handle_deadline(self) -> list[Event]:
        timer = clock.find_next_timer(self._sitting)
        assert timer
        return self._apply_action(timer[0], lambda context: dispatch.run_action(context, timer[1]))

    def _close_play(self, now: float) -> list[Event]:
        if self._sitting.house.phase is not Phase.BARGAINING:
            raise IllegalMove(reasons.BargainingAlreadyOver())
        return self._apply_action(now, lambda context: dispatch.run_action(context, clock.begin_settlement))

    def _extend_deadline(self, seconds: int, now: float) -> list[Event]:
        if self._sitting.house.phase not in (Phase.BARGAINING, Phase.CLOSING):
            raise IllegalMove(reasons.PhaseNotExtendable())
        return self._apply_action(
            now, lambda context: dispatch.run_action(context, partial(clock.extend_deadline, seconds=seconds))
        )

    def _handle_substitution(self, seat: int, now: float) -> list[Event]:
        def replace_entrant(context: RuleContext) -> None:
            member, entrant = context.house.members[seat], self.state.entrants[seat]
            member.name, member.is_person, member.ready = entrant.name, entrant.player == HUMAN, False
            context.sitting.muted = tuple(muted_seat for muted_seat in context.sitting.muted if muted_seat != seat)
            context.sitting.withheld = tuple(key for key in context.sitting.withheld if key[0] != seat)
            advance_votes.clear_advance_votes(context.sitting, seat)

        return self._apply_action(now, lambda context: dispatch.run_action(context, replace_entrant))

    def _apply_action(self, now: float, action: Callable[[RuleContext], None]) -> list[Event]:
        state = self.state
        context = RuleContext(self._sitting, state.seed, max(now, self._sitting.house.now))
        previous_ballot_count = context.house.ballots_held
        action(context)
        dispatch.cast_advance_votes(context, previous_ballot_count)
        if context.house.phase is not Phase.OVER:
            return context.events
        if state.setup.mode is Mode.SUCCESSION and len(state.sittings) == 1:
            opening_events = self._open_sitting([CONSERVATIVE] * len(state.setup.entrants), context.now)
            return [*context.events, CardsDealt(), *opening_events]
        state.result = compute_result(state.sittings, state.initial_lead, state.seed)
        return [*context.events, ElectionCounted()]

    def _open_sitting(self, parties: Sequence[Party], now: float) -> list[Event]:
        state = self.state
        sitting = deal_sitting(state.setup, state.entrants, parties, state.seed, now)
        sitting.house.revision = state.revision
        if state.sittings:
            # Ballots are numbered across sittings, so a first-half button never matches a later ballot.
            sitting.house.ballots_held = self._sitting.house.ballots_held
            sitting.muted = self._sitting.muted
        state.sittings.append(sitting)
        context = RuleContext(sitting, state.seed, now)
        clock.advance_sitting(context)
        return context.events
