"""Serialization of the result for the game record. The keys are a public format: see docs/record.md."""

from collections.abc import Mapping, Sequence
from typing import Any

from games.british.model.house import House
from games.british.scenario.constants import Conflict, Party
from games.british.scoring.scores import Result, Score
from games.core.game import Entrant


def serialize_result(result: Result, houses: Mapping[Party, House], entrants: Sequence[Entrant]) -> dict[str, Any]:
    election = result.election
    return {
        "initial_lead": election.initial_lead,
        "random_swing": election.random_swing,
        "swing": election.swing,
        "final_lead": election.final_lead,
        "winner": election.winner,
        "parties": {party: _serialize_party(result, houses[party], party) for party in Party},
        "members": [_serialize_member(score, entrants) for score in result.scores],
        "totals": result.totals,
    }


def _serialize_party(result: Result, house: House, party: Party) -> dict[str, Any]:
    conference, pool = result.election.conferences[party], house.count_pool_cards(party)
    return {
        "size": house.caucuses[party].size,
        "stands": [decision.stand for decision in conference],
        "disunity": [decision.disunity for decision in conference],
        "dice": [decision.die for decision in conference],
        "accepted": [decision.is_accepted for decision in conference],
        "weak_leadership": pool[Conflict.WEAK_LEADERSHIP],
        "withdrawn": pool[Conflict.WITHDRAWN],
    }


def _serialize_member(score: Score, entrants: Sequence[Entrant]) -> dict[str, Any]:
    member = score.member
    return {
        "seat": member.seat,
        "player": entrants[member.seat].player,
        "history": member.history,
        "has_led": member.has_led,
        "leads": score.leads,
        "attitudes": score.hand,
        "weighting": member.weighting,
        "office": member.office,
        "patronage": member.patronage,
        "seat_value": member.constituency.value,
        "falls_to": member.constituency.falls_to,
        "die": score.die,
        "favours": member.favours,
        "forfeited": member.forfeited_points,
        "score": score.total,
    }
