"""The public state of one sitting. No field here holds a secret.

Members and caucuses are mutable, but hold only immutable values, so a shallow copy of each is a snapshot.
"""

from collections import Counter
from dataclasses import dataclass, field, fields, replace
from enum import StrEnum
from operator import attrgetter
from typing import Annotated, Self, cast

from pydantic import Field, with_config

from games.british.model import reasons
from games.british.model.sheets import FORFEIT, Line
from games.british.moves import Choice, GiveFavours, Question, Stands, Topic
from games.british.revisions import RuleFlags, get_rule_flags
from games.british.scenario.constants import (
    CONSERVATIVE,
    FAVOURS_PER_MEMBER,
    LEADER_OFFICE_VALUE,
    PATRONAGE_OFFICE_VALUES,
    SHEET_CREDIT,
    Conflict,
    Constituency,
    Disclosure,
    Issue,
    Party,
    Weighting,
    is_large_party,
)
from games.british.scenario.definition import BritishScenario
from games.british.scenario.setup import Timing
from games.core.game import IllegalMove
from games.core.revisions import FIRST_REVISION
from games.core.serialization import ALIASED_FIELDS


class Phase(StrEnum):
    """Enumerate the phases of a sitting, in order."""

    BARGAINING = "bargaining"
    SETTLEMENT = "settlement"
    """After the deadline: each unsettled programme is forced to a decision."""
    CLOSING = "closing"
    BELL = "bell"
    """After the bell: open ballots and windows are finishing."""
    OVER = "over"


class Charge(StrEnum):
    """Enumerate the states of a member's Weak Leadership and Charge Withdrawn cards."""

    HELD = "held"
    PLAYED = "played"
    WITHDRAWN_EARLY = "withdrawn_early"
    WITHDRAWN_LATE = "withdrawn_late"
    RENEWED = "renewed"

    @property
    def is_active(self) -> bool:
        return self in (Charge.PLAYED, Charge.RENEWED)

    @property
    def was_withdrawn(self) -> bool:
        return self not in (Charge.HELD, Charge.PLAYED)


@dataclass(slots=True)
class Member:
    """Hold the public state of one seat."""

    seat: int
    name: str
    is_person: bool
    history: tuple[Party | None, ...]
    """The member's parties in chronological order, with None for a period as an Independent."""
    weighting: Weighting
    office: int
    constituency: Constituency
    disclosure: Disclosure
    ticks: tuple[bool, ...] | None
    open_book: tuple[int, ...] | None
    has_led: bool = False
    patronage: bool = False
    favours: int = FAVOURS_PER_MEMBER
    ready: bool = False
    disunity: tuple[Issue, ...] = ()
    charge: Charge = Charge.HELD
    application: Party | None = None
    sheet: tuple[Line, ...] = ()

    @property
    def party(self) -> Party | None:
        return self.history[-1]

    @property
    def has_left(self) -> bool:
        return len(self.history) > 1

    @property
    def has_crossed_floor(self) -> bool:
        return self.party not in (None, self.history[0])

    @property
    def is_aspirant(self) -> bool:
        return self.office in PATRONAGE_OFFICE_VALUES and not self.has_led

    @property
    def office_value(self) -> int:
        if self.has_led:
            return LEADER_OFFICE_VALUE
        return PATRONAGE_OFFICE_VALUES[self.office] if self.patronage else self.office

    @property
    def remaining_credit(self) -> int:
        return SHEET_CREDIT - sum(line.promise.stake for line in self.sheet)

    @property
    def forfeited_points(self) -> int:
        return sum(line.promise.stake for line in self.sheet if line.status is FORFEIT)

    def set_line(self, index: int, line: Line) -> None:
        self.sheet = (*self.sheet[:index], line, *self.sheet[index + 1 :])


@dataclass(frozen=True, slots=True)
class Motion:
    """Represent a `question` put to `party`. `mover` is None for a division or an election."""

    party: Party
    question: Question
    mover: int | None = None
    order: tuple[Issue, ...] = ()

    @classmethod
    def create_admission(cls, party: Party, seat: int) -> Self:
        """Return the motion to admit `seat` to `party`. The applicant is its mover."""
        return cls(party, Question(Topic.ADMISSION, seat), seat)

    def is_repeat_of(self, other: "Motion") -> bool:
        return (self.party, self.question, self.order) == (other.party, other.question, other.order)


@dataclass(frozen=True, slots=True)
class Ballot:
    """Hold the votes on `motion`. `closes` is the time at which they are counted."""

    number: int
    motion: Motion
    voters: tuple[int, ...]
    closes: float
    votes: tuple[tuple[int, Choice | int], ...] = ()
    caster: int | None = None
    """Set once the votes are counted and tied: the Minister, who may now cast."""
    casting_vote: Choice | None = None

    @property
    def question(self) -> Question:
        return self.motion.question

    @property
    def is_election(self) -> bool:
        return self.motion.question.topic is Topic.LEADER

    @property
    def awaited_seats(self) -> list[int]:
        if self.caster is not None:
            return [self.caster]
        votes_by_seat = dict(self.votes)
        return [seat for seat in self.voters if seat not in votes_by_seat]

    def list_voters(self, choice: Choice | int) -> list[int]:
        return [seat for seat, vote in self.votes if vote == choice]

    def is_about(self, question: Question) -> bool:
        if self.is_election:
            return question.topic is Topic.LEADER and question.subject in self.voters
        return question == self.question


@dataclass(frozen=True, slots=True)
class Expulsion:
    """Represent the Conservative Leader's pending order to expel the seat `member`."""

    member: int
    until: float | None
    """When it takes effect. None while a counter-proposal is being decided."""


@dataclass(frozen=True, slots=True)
class Publication:
    """Represent a published Conservative programme that is not yet final."""

    stands: tuple[bool, ...]
    until: float | None
    """When it is final. None while a challenge is being decided."""


@dataclass(frozen=True, slots=True)
class Cooldown:
    """Block `motion` (any, if None) by `mover` (anyone, if None) before the time `until`."""

    motion: Motion | None
    mover: int | None
    until: float


@dataclass(slots=True)
class Caucus:
    """Hold a parliamentary party's leader, stands, open ballot and queue of motions."""

    party: Party
    size: int
    """The member count at the deal, which every size-dependent rule uses."""
    leader: int | None
    stands: Stands
    ballot: Ballot | None
    waiting: tuple[Motion, ...]
    order: tuple[Issue, ...]
    pause_until: float | None = None
    division_next: bool = False
    expulsion: Expulsion | None = None
    publication: Publication | None = None
    publish_by: float | None = None

    @classmethod
    def create_unsettled(cls, party: Party, size: int, leader: int | None, scenario: BritishScenario) -> Self:
        """Return a caucus with no business and no stand on any issue of `scenario`."""
        return cls(party, size, leader, scenario.blank_stands, ballot=None, waiting=(), order=scenario.issue_indexes)

    @property
    def is_settled(self) -> bool:
        return None not in self.stands

    @property
    def division(self) -> Ballot | None:
        """The open ballot, if it is on an issue."""
        return self.ballot if self.ballot and self.ballot.question.topic is Topic.ISSUE else None

    @property
    def has_divided(self) -> bool:
        return self.stands.count(None) < len(self.stands) or self.division is not None

    @property
    def next_issue(self) -> Issue:
        return next(issue for issue in self.order if self.stands[issue] is None)

    @property
    def is_open_to_challenge(self) -> bool:
        return any(window and window.until is not None for window in (self.expulsion, self.publication))

    @property
    def is_leader_suspended(self) -> bool:
        """Whether the Conservatives have a motion or ballot pending. Each of theirs concerns the leadership."""
        return self.party is CONSERVATIVE and bool(self.ballot or self.waiting)


# Every view takes a snapshot, and these copy several times faster than `replace`.
_get_member_fields = attrgetter(*(dataclass_field.name for dataclass_field in fields(Member)))
_get_caucus_fields = attrgetter(*(dataclass_field.name for dataclass_field in fields(Caucus)))


@with_config(ALIASED_FIELDS)
@dataclass(slots=True)
class House:
    """Hold the public state of one sitting."""

    members: list[Member]
    caucuses: dict[Party, Caucus]
    timing: Timing
    ends: float
    """The deadline while bargaining, and the bell in the closing period."""
    warnings: tuple[float, ...]
    now: float = 0.0
    """The time of the last move or timer."""
    phase: Phase = Phase.BARGAINING
    ballots_held: int = 0
    cooldowns: Annotated[tuple[Cooldown, ...], Field(alias="bars")] = ()
    divisions: tuple[Ballot, ...] = ()
    """Labour's finished divisions in the order they were held, so one for each issue at most."""
    opening_until: float | None = None
    """In a game dealt with no human players, the time at which the parties become ready."""
    revision: int = FIRST_REVISION
    """A copy of the game's rules revision, since the rules also run on a view."""
    scenario: Annotated[BritishScenario, Field(exclude=True)] = field(default=cast(BritishScenario, None), repr=False)
    """A reference to the setup's scenario. It is not stored, and `State` sets it after a load."""

    @property
    def rule_flags(self) -> RuleFlags:
        return get_rule_flags(self.revision)

    def take_snapshot(self) -> "House":
        return replace(
            self,
            members=[Member(*_get_member_fields(member)) for member in self.members],
            caucuses={party: Caucus(*_get_caucus_fields(caucus)) for party, caucus in self.caucuses.items()},
        )

    def get_member(self, seat: int) -> Member:
        """Return the member in `seat`, or raise IllegalMove."""
        if not 0 <= seat < len(self.members):
            raise IllegalMove(reasons.NoSuchMember())
        return self.members[seat]

    def check_issue(self, issue: Issue) -> None:
        """Raise IllegalMove unless `issue` is an index into the scenario's issues."""
        if issue not in self.scenario.issue_indexes:
            raise IllegalMove(reasons.NoSuchIssue())

    def get_caucus(self, party: Party) -> Caucus:
        """Return the caucus of `party`, or raise IllegalMove if it is not in this sitting."""
        if party not in self.caucuses:
            raise IllegalMove(reasons.PartyNotSitting(self.scenario.parties[party]))
        return self.caucuses[party]

    def require_caucus(self, member: Member, action: reasons.PartyAction) -> Caucus:
        """Return the caucus of `member`, or raise IllegalMove because an Independent cannot take `action`."""
        if member.party is None:
            raise IllegalMove(reasons.PartyRequired(action))
        return self.caucuses[member.party]

    def list_members(self, party: Party | None) -> list[Member]:
        return [member for member in self.members if member.history[-1] is party]

    def is_leader(self, member: Member) -> bool:
        return member.party is not None and self.caucuses[member.party].leader == member.seat

    def get_open_ballot(self, member: Member) -> Ballot | None:
        return self.caucuses[member.party].ballot if member.party else None

    def list_applicants(self, party: Party) -> list[Member]:
        return [member for member in self.members if member.application is party]

    def transfer_favours(self, giver: Member, gift: GiveFavours) -> None:
        giver.favours -= gift.count
        self.members[gift.to].favours += gift.count

    def count_remaining_patronage(self, party: Party) -> int:
        card_count = 2 if is_large_party(self.caucuses[party].size) else 1
        return card_count - sum(member.patronage for member in self.list_members(party))

    def is_ready(self, party: Party) -> bool:
        """Return whether `party` may settle before the deadline (ruling 5)."""
        if humans := [member for member in self.list_members(party) if member.is_person]:
            return 2 * sum(member.ready for member in humans) > len(humans)
        readiness = [
            member.ready or (member.party is not None and self.caucuses[member.party].is_settled)
            for member in self.members
            if member.is_person
        ]
        return 2 * sum(readiness) >= len(readiness) if readiness else self.opening_until is None

    def count_disunity(self, party: Party) -> list[int]:
        """Return the number of Party Disunity cards in the pool of `party`, for each issue."""
        played_issues = [issue for member in self.list_members(party) for issue in member.disunity]
        return [played_issues.count(issue) for issue in self.scenario.issue_indexes]

    def count_pool_cards(self, party: Party) -> Counter[Conflict]:
        """Count the cards other than Party Disunity in the pool of `party`.

        Record cards are derived from each member's `history` (ruling 16).
        """
        pool: Counter[Conflict] = Counter()
        for member in self.members:
            is_loyal = member.charge is Charge.HELD and len(member.history) == 1
            if is_loyal or not (membership_count := member.history.count(party)):
                continue
            if membership_count > 1:
                pool[Conflict.READMITTED] += membership_count - 1
            if member.history[0] is not party:
                pool[Conflict.ADMITTED] += 1
            if member.party is not party:
                pool[Conflict.LEFT] += 1
                continue
            if member.charge.is_active:
                pool[Conflict.WEAK_LEADERSHIP] += 1
            if member.charge.was_withdrawn:
                pool[Conflict.WITHDRAWN] += 1
        return pool
