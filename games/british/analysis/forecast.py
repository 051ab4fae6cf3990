"""One seat's election forecast, summed exactly over every die roll and random swing."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from games.british.analysis import attitudes, stances, whips
from games.british.analysis.stances import ChoiceVector, PartyIssue, list_party_issues
from games.british.model.house import House
from games.british.model.sheets import OPEN
from games.british.model.sitting import Hand
from games.british.moves import Move
from games.british.reasons import sitting as reasons
from games.british.scenario import constants
from games.british.scenario.constants import CONSERVATIVE, Conflict, Issue, Party
from games.british.scoring.election import Election, compute_election, round_swing
from games.british.scoring.scores import compute_score, list_seat_rolls
from games.british.view import View
from games.core.game import UserError

AssumedStands = Mapping[tuple[Party, Issue], bool]

RANDOM_SWING_COUNTS = Counter(swing * sign for swing in constants.RANDOM_SWINGS for sign in (1, -1))
_RANDOM_SWING_DISTRIBUTION = {
    swing: count / RANDOM_SWING_COUNTS.total() for swing, count in RANDOM_SWING_COUNTS.items()
}


@dataclass(frozen=True, slots=True)
class Forecast:
    """Hold the expected outcome if the bell rang with `stands` and nothing else changed.

    Open promises are judged as at that bell. In revision 1 they cost nothing yet.
    """

    win_probabilities: Mapping[Party, float]
    reelection_probability: float
    expected_score: float
    """In succession mode, the sum over the halves dealt so far."""
    stands: Mapping[Party, tuple[bool, ...]]

    @property
    def assumed_stands(self) -> dict[tuple[Party, Issue], bool]:
        """`stands` as an argument that holds them constant in another forecast."""
        return _flatten_stands(self.stands)


def compute_forecast(view: View, assumed_stands: AssumedStands | None = None) -> Forecast:
    """Return the forecast for `view`. An unsettled stand is taken from `assumed_stands`, or else predicted."""
    stands, seat = _resolve_stands(view, assumed_stands or {}), view.me.seat
    view = settle_promises(view)
    houses = {
        party: replace(house, caucuses={party: replace(house.caucuses[party], stands=stands[party])})
        for party, house in whips.get_houses(view).items()
    }
    base_election = compute_base_election(houses, view.initial_lead)
    win_probabilities, reelection_probability, expected_score = dict.fromkeys(Party, 0.0), 0.0, 0.0
    for swing, probability in _compute_swing_distribution(base_election, houses).items():
        election = replace(base_election, exact_swing=100 * swing)
        win_probabilities[election.winner] += probability
        seat_probability, points = _compute_mean_outcome(view.house, seat, view.hand, election)
        if view.first_half:
            points += _compute_mean_outcome(view.first_half, seat, view.first_half_hand, election)[1]
        reelection_probability += probability * seat_probability
        expected_score += probability * points
    return Forecast(win_probabilities, min(reelection_probability, 1.0), expected_score, stands)


def compute_base_election(houses: Mapping[Party, House], initial_lead: int) -> Election:
    """Return the election with no conference defeat and no random swing."""
    # Conference always accepts on a 1.
    dice = {party: [1] * len(house.scenario.issues) for party, house in houses.items()}
    return compute_election(houses, initial_lead, dice, 0)


def settle_promises(view: View) -> View:
    """Return `view` with its open promises resolved as a forecast counts them. This is idempotent."""
    house = view.house
    has_open_promise = any(line.status is OPEN for member in house.members for line in member.sheet)
    return view.simulate_bell() if has_open_promise and house.rule_flags.debts_pay_automatically else view


def compute_forecast_after(view: View, move: Move, assumed_stands: AssumedStands | None = None) -> Forecast:
    """Return the forecast after `move`, including any stake that it forfeits, or raise IllegalMove.

    The stands are held constant, so that the difference from `compute_forecast` is the cost of `move`.
    """
    return compute_forecast(view.simulate_move(move), _flatten_stands(_resolve_stands(view, assumed_stands or {})))


def _flatten_stands(stands: Mapping[Party, Sequence[bool]]) -> dict[tuple[Party, Issue], bool]:
    return {(party, issue): stand for party in Party for issue, stand in enumerate(stands[party])}


def _compute_mean_outcome(house: House, seat: int, hand: Hand, election: Election) -> tuple[float, float]:
    """Return the re-election probability and the mean score of `seat`, over its possible die rolls."""
    member = house.members[seat]
    scores = [
        compute_score(member, hand, election, is_leader=house.is_leader(member), die=die)
        for die in list_seat_rolls(member)
    ]
    return sum(score.keeps_seat for score in scores) / len(scores), sum(score.total for score in scores) / len(scores)


def _compute_swing_distribution(base_election: Election, houses: Mapping[Party, House]) -> dict[int, float]:
    """Return the probability of each swing, in whole percent."""
    exact_distribution = {base_election.exact_swing: 1.0}
    for party, decisions in base_election.conferences.items():
        defeat_swing = party.sign * constants.compute_conflict_swing(
            Conflict.DEFEAT, party, houses[party].caucuses[party].size
        )
        for decision in decisions:
            if decision.sixths < 6:
                exact_distribution = _convolve_distributions(
                    exact_distribution, {0: decision.sixths / 6, defeat_swing: 1 - decision.sixths / 6}
                )
    swings = defaultdict[int, float](float)
    for swing, probability in _convolve_distributions(exact_distribution, _RANDOM_SWING_DISTRIBUTION).items():
        swings[round_swing(swing)] += probability
    return swings


def _convolve_distributions(first: Mapping[int, float], second: Mapping[int, float]) -> dict[int, float]:
    sums = defaultdict[int, float](float)
    for first_value, probability in first.items():
        for second_value, second_probability in second.items():
            sums[first_value + second_value] += probability * second_probability
    return sums


def _resolve_stands(view: View, assumed_stands: AssumedStands) -> dict[Party, tuple[bool, ...]]:
    if view.seat is None:
        raise UserError(reasons.ForecastRequiresSeat())
    stands = {}
    for party, house in whips.get_houses(view).items():
        settled_stands = house.caucuses[party].stands
        known_stands = [
            assumed_stands.get(party_issue) if stand is None else stand
            for party_issue, stand in zip(list_party_issues(house.scenario, party), settled_stands, strict=True)
        ]
        predicted_stands = _predict_stands(view, house, party) if None in known_stands else settled_stands
        stands[party] = tuple(
            bool(predicted_stand if stand is None else stand)
            for stand, predicted_stand in zip(known_stands, predicted_stands, strict=True)
        )
    return stands


def _predict_stands(view: View, house: House, party: Party) -> Sequence[bool]:
    """Predict the stands of `party` if each member keeps their pledges and otherwise votes sincerely."""
    choices_by_issue: dict[PartyIssue, dict[int, ChoiceVector]] = {
        party_issue: {} for party_issue in list_party_issues(house.scenario, party)
    }
    for member in house.list_members(party):
        is_own_seat = member.seat == view.seat
        beliefs = (
            attitudes.infer_beliefs(house.scenario, party, open_book=view.hand)
            if is_own_seat
            else attitudes.infer_member_beliefs(house, member)
        )
        sides: list[bool | None] = [None] * len(view.scenario.issues)
        for line in member.sheet:
            if (
                line.status is OPEN
                and (stance := stances.parse_stance(line.promise.pledge))
                and stance.party_issue in choices_by_issue
            ):
                sides[stance.party_issue.issue] = stance.side
        for party_issue, side, draft_stand in zip(choices_by_issue, sides, view.draft, strict=True):
            if is_own_seat and party is CONSERVATIVE and draft_stand is not None:
                side = draft_stand
            sincere_choice = whips.predict_sincere_choice(beliefs[party_issue.issue])
            choices_by_issue[party_issue][member.seat] = (
                sincere_choice if side is None else stances.FOR if side else stances.AGAINST
            )
    return [
        whips.compute_pass_probability(tally, choices_by_issue[party_issue].__getitem__) > 0.5
        for party_issue, tally in zip(choices_by_issue, whips.build_tallies(house, party), strict=True)
    ]
