"""The selection of threats, rebellion cards and expulsions."""

import math

from games.british import moves
from games.british.analysis import stances, whips
from games.british.analysis.stances import PartyIssue, list_party_issues
from games.british.computer import pricing
from games.british.computer.decision_points import DecisionPoint
from games.british.computer.promise_model import PromiseModel
from games.british.model.house import Charge
from games.british.model.sheets import OPEN
from games.british.moves import Act, Move, Question, Topic
from games.british.view import View

CardMove = moves.PlayWeakLeadership | moves.WithdrawCharge | moves.PlayDisunity

MIN_CARD_GAIN, MIN_CONFLICT_GAIN = 1.0, 4.0
"""The minimum gain in points to play a card, and the minimum to threaten, move an expulsion or resign."""
MIN_PASS_PROBABILITY = 0.4
"""A motion is moved only if it is at least this likely to be carried."""


def choose_threat(model: PromiseModel) -> Move | None:
    """Return a promise of Weak Leadership conditional on the stand with the highest expected loss, or None.

    A seat threatens at most once, and not while a colleague's threat is open, since two threats would cancel out
    or both be defied.
    """
    view, seat, party = model.view, model.seat, model.view.me.party
    if party is None or view.me.charge is not Charge.HELD:
        return None
    for member in view.house.list_members(party):
        for line in member.sheet:
            if stances.is_threat(line.promise) and (line.status is OPEN or member.seat == seat):
                return None

    def compute_expected_loss(party_issue: PartyIssue) -> float:
        value, stand_probability = (
            model.compute_own_value(DecisionPoint(seat, party_issue)),
            model.estimate.get_stand_probability(party_issue),
        )
        return value * (1 - stand_probability) if value > 0 else -value * stand_probability

    pending_issues = [
        party_issue
        for party_issue in list_party_issues(view.scenario, party)
        if model.baseline.get_tally(party_issue).pending_weights.keys() - {seat}
    ]
    party_issue = max(pending_issues, key=compute_expected_loss, default=None)
    if party_issue is None or compute_expected_loss(party_issue) < MIN_CONFLICT_GAIN:
        return None
    charge, value = Act(seat, moves.PlayWeakLeadership()), model.compute_own_value(DecisionPoint(seat, party_issue))
    stake = max(pricing.MIN_STAKE, math.ceil(pricing.estimate_costs(model, charge)[-1][0]) + 1)
    threat = moves.Promise(charge, stake, (moves.Stand(party, party_issue.issue, adopted=value < 0),))
    if not view.is_legal(threat):
        return None
    stand_probability = PromiseModel(view.simulate_move(threat)).compute_stand_probability(party_issue)
    defiance_probability = stand_probability if value < 0 else 1 - stand_probability
    gain = value * (stand_probability - model.compute_stand_probability(party_issue)) - defiance_probability * min(
        stake, pricing.compute_cost(model, charge)
    )
    return threat if gain >= MIN_CONFLICT_GAIN and defiance_probability < 0.5 else None


def choose_card(model: PromiseModel) -> Move | None:
    """Return the charge, withdrawal or Party Disunity card with the highest gain, or None if it is too low.

    Once both programmes are known, a member who is unlikely to get office may gain if the other party wins.
    """
    seat, view = model.seat, model.view
    cards: list[CardMove] = [moves.PlayWeakLeadership(), moves.WithdrawCharge()]
    if view.me.charge.is_active:
        cards += map(moves.PlayDisunity, view.scenario.issue_indexes)
    gains = {card: model.compute_advantage(DecisionPoint(seat, card)) for card in cards if view.is_legal(card)}
    best_card = max(gains, key=gains.__getitem__, default=None)
    if best_card is None:
        return None
    # The member has already played Weak Leadership, so Party Disunity has a lower threshold.
    return (
        best_card
        if gains[best_card] >= MIN_CARD_GAIN / (4 if isinstance(best_card, moves.PlayDisunity) else 1)
        else None
    )


def _list_expulsion_targets(view: View) -> list[int]:
    """Return the seats of a leader who is open to challenge and of members with several Party Disunity cards."""
    caucus = view.caucus
    assert caucus
    return [
        member.seat
        for member in view.house.list_members(caucus.party)
        if member.seat != view.seat
        and (len(member.disunity) > 1 or (member.seat == caucus.leader and caucus.is_open_to_challenge))
    ]


def choose_expulsion(model: PromiseModel) -> Move | None:
    """Return an expulsion, or a motion to expel that is likely enough to pass, if one gains enough."""
    view, seat = model.view, model.seat
    for target in _list_expulsion_targets(view):
        if view.is_legal(expulsion := moves.Expel(target)):
            if model.compute_advantage(DecisionPoint(seat, expulsion)) >= MIN_CARD_GAIN:
                return expulsion
        elif view.is_legal(motion := moves.MoveExpulsion(target)):
            question = Question(Topic.EXPULSION, target)
            is_profitable = model.compute_own_value(DecisionPoint(seat, question)) >= MIN_CONFLICT_GAIN
            if is_profitable and _estimate_pass_probability(model, question) >= MIN_PASS_PROBABILITY:
                return motion
    return None


def _estimate_pass_probability(model: PromiseModel, question: Question) -> float:
    voters = model.house.list_members(model.view.me.party)
    return whips.compute_majority_probability(
        0, tuple((whips.VOTE_WEIGHT, model.predict_choice(DecisionPoint(voter.seat, question))) for voter in voters)
    )
