"""Interest and the final score (rulings 2, 4, 5 and 15)."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Annotated

from pydantic import Field, with_config

from games.core.serialization import ALIASED_FIELDS
from games.parlamentarium.model.info import InfoCard
from games.parlamentarium.model.table_state import Member, TableState, VoteTally
from games.parlamentarium.scenario.constants import BLACKMAIL_PENALTY, BLACKMAIL_VOTES, Action, Bill, Faction
from games.parlamentarium.scenario.definition import ParlamentariumScenario


def compute_interest(scenario: ParlamentariumScenario, faction: Faction, cards: Iterable[InfoCard], bill: Bill) -> int:
    """Return the value of `bill` to a member of `faction` who holds `cards`."""
    total = sum(scenario.list_values(bill, faction))
    for card in cards:
        total += card.get_value(bill)
    return total


def compute_penalty(is_yes: bool, blackmail: Iterable[Action]) -> int:
    """Return the points that the vote `is_yes` costs a member who is subject to `blackmail`."""
    return BLACKMAIL_PENALTY * [BLACKMAIL_VOTES[card] for card in blackmail].count(not is_yes)


def compute_score(interest: int, penalty: int, has_passed: bool) -> int:
    """Return the final score. `interest` is negated unless the bill `has_passed`."""
    return (interest if has_passed else -interest) - penalty


@dataclass(frozen=True, slots=True)
class Score:
    """Represent one seat's score, with its breakdown."""

    seat: int
    faction: Faction
    policy_values: tuple[int, ...]
    """The faction's value for each policy on the last bill, in the bill's order."""
    info: tuple[InfoCard, ...]
    info_values: tuple[int, ...]
    """The value of each card in `info`."""
    interest: int
    penalty: int
    total: int


@with_config(ALIASED_FIELDS)
@dataclass(frozen=True, slots=True)
class Result:
    """Hold the last vote, each seat's score and the winning seats."""

    tally: Annotated[VoteTally, Field(alias="count")]
    """The last vote."""
    scores: tuple[Score, ...]
    winners: tuple[int, ...]


def build_result(scenario: ParlamentariumScenario, table: TableState) -> Result:
    """Score every member of `table` on its last vote."""
    tally = table.tallies[-1]
    scores = tuple(_build_score(scenario, seat, member, tally) for seat, member in enumerate(table.members))
    max_total = max(score.total for score in scores)
    return Result(tally, scores, tuple(score.seat for score in scores if score.total == max_total))


def _build_score(scenario: ParlamentariumScenario, seat: int, member: Member, tally: VoteTally) -> Score:
    interest = compute_interest(scenario, member.faction, member.info_cards, tally.bill)
    return Score(
        seat,
        member.faction,
        tuple(scenario.list_values(tally.bill, member.faction)),
        member.info_cards,
        tuple([card.get_value(tally.bill) for card in member.info_cards]),
        interest,
        member.penalty,
        compute_score(interest, member.penalty, tally.passed),
    )
