"""The model of how opponents vote and trade."""

from dataclasses import dataclass
from math import tanh

from games.parlamentarium.model.info import InfoCard, list_movable_slots
from games.parlamentarium.model.scoring import compute_penalty
from games.parlamentarium.scenario.constants import Action, Bill


@dataclass(frozen=True, slots=True)
class VoterModel:
    """Represent a logistic model of one opponent's vote."""

    threshold: float
    """The interest at which Yes is as likely as No."""
    penalty_weight: float
    """The points of interest that equal one point of blackmail penalty."""
    noise: float
    """The scale, in points, on which the vote is uncertain even when the hand is known."""

    def estimate_yes_probability(self, interest: int, blackmail: tuple[Action, ...], extra_noise: float = 0.0) -> float:
        """Return the probability of Yes for `interest` and `blackmail`, adding `extra_noise` to `noise`."""
        margin = interest - self.threshold
        if blackmail:
            margin += self.penalty_weight * (compute_penalty(False, blackmail) - compute_penalty(True, blackmail))
        return compute_logistic(margin / (self.noise + extra_noise))


_SINCERE_MODEL = VoterModel(threshold=0.5, penalty_weight=0.0, noise=0.15)
_STRATEGIC_MODEL = VoterModel(threshold=1.0, penalty_weight=1.0, noise=0.8)


def get_voter_model(player: str) -> VoterModel:
    """Return the model for the kind `player`. Player kinds and the sincere strategy are public."""
    return _SINCERE_MODEL if player == "sincere" else _STRATEGIC_MODEL


def predict_trade_slot(face_down: tuple[InfoCard, ...], bill: Bill) -> int | None:
    """Return the slot of the tradable card in `face_down` that is worth least on `bill`."""
    return min(list_movable_slots(face_down), key=lambda slot: face_down[slot].get_value(bill), default=None)


def compute_logistic(log_odds: float) -> float:
    return 0.5 + 0.5 * tanh(log_odds / 2)
