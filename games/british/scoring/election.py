"""The conferences and the general election (rulings 29 and 30)."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

from games.british.model.house import House
from games.british.scenario import constants
from games.british.scenario.constants import CONSERVATIVE, LABOUR, Conflict, Issue, Party
from games.core.rng import SeededRandom


@dataclass(frozen=True, slots=True)
class ConferenceDecision:
    """Record whether a conference accepts the parliamentary party's `stand` on `issue`."""

    issue: Issue
    stand: bool
    disunity: int
    sixths: int
    die: int

    @property
    def is_accepted(self) -> bool:
        return self.die <= self.sixths


@dataclass(frozen=True, slots=True)
class Swing:
    """Record one `cause` of swing to `party`. A negative `amount` is a swing against it."""

    party: Party
    cause: Issue | Conflict
    count: int
    amount: int


@dataclass(frozen=True, slots=True)
class Election:
    """Hold the outcome of the conferences and the general election."""

    initial_lead: int
    conferences: Mapping[Party, tuple[ConferenceDecision, ...]]
    swings: tuple[Swing, ...]
    random_swing: int
    exact_swing: int
    """The swing toward Labour, in hundredths of a percent."""

    @property
    def swing(self) -> int:
        """The swing toward Labour, in whole percent."""
        return round_swing(self.exact_swing)

    @property
    def final_lead(self) -> int:
        return self.initial_lead + 2 * self.swing

    @property
    def winner(self) -> Party:
        return LABOUR if self.final_lead > 0 else CONSERVATIVE

    def get_swing_against(self, party: Party) -> int:
        return -party.sign * self.swing

    def get_stand(self, party: Party, issue: Issue) -> bool:
        return self.conferences[party][issue].stand


def round_swing(hundredths: int) -> int:
    """Round `hundredths` to the nearest whole percent, with halves away from zero."""
    magnitude = (abs(hundredths) + 50) // 100
    return magnitude if hundredths >= 0 else -magnitude


def hold_election(houses: Mapping[Party, House], initial_lead: int, seed: str) -> Election:
    """Draw the dice and the random swing from `seed`, and compute the election.

    `houses` maps each party to the final state of its own sitting.
    """
    issues = houses[LABOUR].scenario.issue_indexes
    dice = {
        party: [SeededRandom(seed, f"conference/{party}/{issue:d}").roll_die() for issue in issues] for party in Party
    }
    rng = SeededRandom(seed, "swing")
    return compute_election(
        houses, initial_lead, dice, rng.choose_item(constants.RANDOM_SWINGS) * rng.choose_item((1, -1))
    )


def compute_election(
    houses: Mapping[Party, House], initial_lead: int, dice: Mapping[Party, list[int]], random_swing: int
) -> Election:
    conferences = {party: _compute_conference(houses[party], party, dice[party]) for party in Party}
    swings: list[Swing] = []
    for party in Party:
        for decision, opponent_decision in zip(conferences[party], conferences[party.opponent], strict=True):
            definition = houses[party].scenario.issues[decision.issue]
            if definition.swing and decision.stand == definition.popular != opponent_decision.stand:
                swings.append(Swing(party, decision.issue, 1, definition.swing))
        defeat_count = sum(not decision.is_accepted for decision in conferences[party])
        conflicts = houses[party].count_pool_cards(party) + Counter({Conflict.DEFEAT: defeat_count})
        size = houses[party].caucuses[party].size
        swings += [
            Swing(party, conflict, card_count, card_count * constants.compute_conflict_swing(conflict, party, size))
            for conflict in Conflict
            if (card_count := conflicts[conflict])
        ]
    exact_swing = random_swing + sum(swing.party.sign * swing.amount for swing in swings)
    return Election(initial_lead, conferences, tuple(swings), random_swing, exact_swing)


def _compute_conference(house: House, party: Party, dice: list[int]) -> tuple[ConferenceDecision, ...]:
    caucus, scenario = house.caucuses[party], house.scenario
    return tuple(
        ConferenceDecision(
            issue,
            stand,
            card_count,
            scenario.compute_conference_sixths(party, caucus.size, issue, stand, card_count),
            die,
        )
        for issue, stand, card_count, die in zip(
            scenario.issue_indexes, map(bool, caucus.stands), house.count_disunity(party), dice, strict=True
        )
    )
