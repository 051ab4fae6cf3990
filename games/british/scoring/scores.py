"""Each member's score (ruling 31)."""

from collections.abc import Sequence
from dataclasses import dataclass
from operator import mul
from typing import Annotated

from pydantic import Field, with_config

from games.british.model.house import Member
from games.british.model.sitting import Hand, Sitting, get_houses_by_party
from games.british.scenario.constants import FAVOUR_VALUE, WEIGHTING_MULTIPLIERS
from games.british.scoring.election import Election, hold_election
from games.core.rng import SeededRandom
from games.core.serialization import ALIASED_FIELDS


@with_config(ALIASED_FIELDS)
@dataclass(frozen=True, slots=True)
class Score:
    """Hold the components of one member's score for one sitting."""

    member: Member
    hand: Hand
    leads: bool
    die: int | None
    """The re-election roll of a member who crossed the floor."""
    keeps_seat: bool
    issue_points: Annotated[tuple[int, ...], Field(alias="issues")]
    seat_points: Annotated[int, Field(alias="seat")]
    office_points: Annotated[float, Field(alias="office")]
    favour_points: Annotated[int, Field(alias="favours")]
    forfeit_points: Annotated[int, Field(alias="forfeits")]

    @property
    def total(self) -> float:
        return sum(self.issue_points) + self.seat_points + self.office_points + self.favour_points + self.forfeit_points


@dataclass(frozen=True, slots=True)
class Result:
    """Hold the election and the scores of a finished game."""

    election: Election
    scores: tuple[Score, ...]
    """One score for each seat in each sitting."""
    totals: tuple[float, ...]
    """The total score of each seat."""
    seed: str

    @property
    def winners(self) -> list[int]:
        return [seat for seat, total in enumerate(self.totals) if total == max(self.totals)]


def compute_result(sittings: Sequence[Sitting], initial_lead: int, seed: str) -> Result:
    election = hold_election(get_houses_by_party(sittings), initial_lead, seed)
    scores = []
    totals = [0.0] * len(sittings[0].hands)
    for sitting in sittings:
        for member, hand in zip(sitting.house.take_snapshot().members, sitting.hands, strict=True):
            die = SeededRandom(seed, f"seat/{member.seat}").roll_die() if member.has_crossed_floor else None
            scores.append(compute_score(member, hand, election, is_leader=sitting.house.is_leader(member), die=die))
            totals[member.seat] += scores[-1].total
    return Result(election, tuple(scores), tuple(totals), seed)


def compute_score(member: Member, hand: Hand, election: Election, *, is_leader: bool, die: int | None) -> Score:
    is_seat_kept = is_reelected(member, election, is_leader=is_leader, die=die)
    seat_points, office_points = score_seat_and_office(member, election, is_seat_kept=is_seat_kept)
    return Score(
        member=member,
        hand=hand,
        leads=is_leader,
        die=die,
        keeps_seat=is_seat_kept,
        issue_points=tuple(map(mul, hand, compute_issue_multipliers(member, election))),
        seat_points=seat_points,
        office_points=office_points,
        favour_points=FAVOUR_VALUE * member.favours,
        forfeit_points=-member.forfeited_points,
    )


def list_seat_rolls(member: Member) -> Sequence[int | None]:
    """Return the equally likely die rolls for the seat of `member`, or `[None]` if no die is rolled."""
    return range(1, 7) if member.has_crossed_floor else [None]


def score_seat_and_office(member: Member, election: Election, *, is_seat_kept: bool) -> tuple[int, float]:
    seat_value, (gain, loss) = member.constituency.value, compute_office_points(member)
    if not is_seat_kept:
        return -seat_value, loss
    return seat_value, gain if member.party is election.winner else loss


def compute_office_points(member: Member) -> tuple[float, float]:
    """Return what office scores if `member` keeps the seat and the party wins, and what it scores if not."""
    office_value = member.office_value
    return office_value / 2 if member.has_left else office_value, -office_value


def has_protected_seat(member: Member, *, is_leader: bool) -> bool:
    """Return whether a winning party would find `member` another seat."""
    return is_leader and not member.has_left


def compute_issue_multipliers(member: Member, election: Election) -> list[int]:
    return [own + winner for own, winner in compute_stand_multipliers(member, election)]


def compute_stand_multipliers(member: Member, election: Election) -> list[tuple[int, int]]:
    """Return, for each issue, the signed multipliers of `member` for their own party's stand and for the winner's."""
    own_weight, winner_weight = get_weights(member)
    winner_conference = election.conferences[election.winner]
    return [
        (own_weight if own_decision.stand else -own_weight, winner_weight if winner_decision.stand else -winner_weight)
        for own_decision, winner_decision in zip(
            election.conferences[member.party or election.winner], winner_conference, strict=True
        )
    ]


def get_weights(member: Member) -> tuple[int, int]:
    """Return the attitude multipliers of `member` for their own party's programme and for the winner's."""
    own_weight, winner_weight = WEIGHTING_MULTIPLIERS[member.weighting]
    return own_weight if member.party else 0, winner_weight


def is_reelected(member: Member, election: Election, *, is_leader: bool, die: int | None) -> bool:
    if member.party is None:
        return False
    if member.has_crossed_floor:
        return die in (5, 6)
    if has_protected_seat(member, is_leader=is_leader) and election.winner is member.party:
        return True
    falls_to = member.constituency.falls_to
    return falls_to is None or election.get_swing_against(member.party) < falls_to
