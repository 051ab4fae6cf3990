"""Whip counts: the probability that a party takes a stand, given each member's choice probabilities."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import NamedTuple

from games.british.analysis import attitudes
from games.british.analysis.stances import ChoiceVector
from games.british.model.house import Ballot, Caucus, House
from games.british.moves import Choice, Topic
from games.british.scenario.constants import CONSERVATIVE, LABOUR, Party
from games.british.view import View

VOTE_WEIGHT, MINISTER_VOTE_WEIGHT = 2, 3
"""A weight of 1.5 votes for the Minister breaks ties exactly as a casting vote does."""


class Tally(NamedTuple):
    """Hold the state of one decision: the margin so far, and the vote weight of each seat yet to choose."""

    margin: int
    """The weight of the votes cast for, minus the weight of those cast against."""
    pending_weights: Mapping[int, int]
    is_leaderless: bool = False
    """True if one member will decide alone, and each pending seat is equally likely to be elected Leader."""


def get_houses(view: View) -> dict[Party, House]:
    """Return the House of each party in `view`. The Conservatives' is empty until their half is dealt."""
    house = view.house
    houses = {LABOUR: view.first_half or house, CONSERVATIVE: house}
    if CONSERVATIVE not in house.caucuses:
        undealt_caucus = Caucus.create_unsettled(CONSERVATIVE, len(house.members), None, house.scenario)
        houses[CONSERVATIVE] = House(
            [], {CONSERVATIVE: undealt_caucus}, house.timing, house.ends, (), scenario=house.scenario
        )
    return houses


def build_tallies(house: House, party: Party) -> list[Tally]:
    """Return the tally of `party` on each issue. An undealt party is predicted to follow each deck's majority."""
    caucus = house.caucuses[party]
    stands = caucus.publication.stands if caucus.publication else caucus.stands
    if not house.members:
        return [
            Tally(1 if predict_sincere_choice(belief)[0] > 0.5 else -1, {})
            for belief in attitudes.infer_beliefs(house.scenario, party)
        ]
    if party is CONSERVATIVE and caucus.leader is not None:
        pending_tally = Tally(0, {caucus.leader: VOTE_WEIGHT})
    else:
        pending_tally = Tally(0, _get_vote_weights(house, party), is_leaderless=party is CONSERVATIVE)
    tallies = [pending_tally if stand is None else Tally(1 if stand else -1, {}) for stand in stands]
    if (ballot := caucus.ballot) and ballot.question.topic is Topic.ISSUE:
        tallies[ballot.question.subject] = build_ballot_tally(house, ballot)
    return tallies


def build_ballot_tally(house: House, ballot: Ballot) -> Tally:
    """Return the tally of the open `ballot`."""
    weights = _get_vote_weights(house, ballot.motion.party)
    ayes, noes = (sum(weights.get(seat, 0) for seat in ballot.list_voters(side)) for side in (Choice.AYE, Choice.NO))
    margin = ayes - noes if ballot.caster is None else 0
    return Tally(margin, {seat: weights[seat] for seat in ballot.awaited_seats if seat in weights})


def _get_vote_weights(house: House, party: Party) -> dict[int, int]:
    minister = house.caucuses[party].leader if party is LABOUR else None
    return {
        member.seat: MINISTER_VOTE_WEIGHT if member.seat == minister else VOTE_WEIGHT
        for member in house.list_members(party)
    }


def compute_pass_probability(tally: Tally, predict_seat_choice: Callable[[int], ChoiceVector]) -> float:
    """Return the probability that `tally` passes, given each seat's choices from `predict_seat_choice`."""
    if tally.pending_weights and tally.is_leaderless:
        return sum(predict_seat_choice(seat)[0] for seat in tally.pending_weights) / len(tally.pending_weights)
    if tally.pending_weights:
        return compute_majority_probability(
            tally.margin, tuple([(weight, predict_seat_choice(seat)) for seat, weight in tally.pending_weights.items()])
        )
    return float(tally.margin > 0)


@lru_cache(maxsize=1024)
def predict_sincere_choice(belief: attitudes.Belief) -> ChoiceVector:
    """Return the probability of each choice for a member who votes by the attitude that `belief` describes."""
    probabilities = [0.0, 0.0, 0.0]
    for points, probability in belief:
        probabilities[0 if points > 0 else 2 if points else 1] += probability
    return probabilities[0], probabilities[1], probabilities[2]


@lru_cache(maxsize=2048)
def compute_majority_probability(margin: int, voters: tuple[tuple[int, ChoiceVector], ...]) -> float:
    """Return the probability that `margin` ends above 0, from the weight and choice probabilities of `voters`."""
    distribution = {margin: 1.0}
    for weight, (aye, abstain, no) in voters:
        next_distribution = defaultdict[int, float](float)
        for delta, choice_probability in ((weight, aye), (0, abstain), (-weight, no)):
            if choice_probability:
                for partial_margin, probability in distribution.items():
                    next_distribution[partial_margin + delta] += probability * choice_probability
        distribution = next_distribution
    return sum(probability for final_margin, probability in distribution.items() if final_margin > 0)
