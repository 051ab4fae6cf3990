"""The result in a game record. The keys are a public format."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from games.core.game import Entrant
from games.parlamentarium.model.scoring import Result


def serialize_result(result: Result, entrants: Sequence[Entrant]) -> dict[str, Any]:
    """Return `result` as a record's `result` object, with the player kinds of `entrants`."""
    tally = result.tally
    return {
        "legislation": tally.bill.legislation,
        "reading": tally.reading,
        "passed": tally.passed,
        "policies": list(tally.bill.policies),
        "budget": tally.bill.budget,
        "players": [
            {
                "seat": score.seat,
                "player": entrants[score.seat].player,
                "faction": score.faction,
                "weight": tally.weights[score.seat],
                "vote": tally.votes[score.seat],
                "info": [asdict(card) for card in score.info],
                "penalty": score.penalty,
                "score": score.total,
            }
            for score in result.scores
        ],
    }
