"""An action card that has been played, and its chain of reactions (rulings 13 and 14)."""

from dataclasses import dataclass
from enum import StrEnum

from games.parlamentarium.model.weight import Transfer, TransferRequest, apply_transfers
from games.parlamentarium.scenario.constants import (
    IRREVERSIBLE_ACTIONS,
    MUTUAL_ACTIONS,
    REACTIONS,
    STEAL_ACTIONS,
    WEIGHT_PER_PERCENT,
    Action,
)


class Resolution(StrEnum):
    """Identify the net effect of the reactions on an action card."""

    STANDS = "stands"
    BLOCKED = "blocked"
    REVERSED = "reversed"


@dataclass(frozen=True, slots=True)
class Reaction:
    """Hold the Block or Reverse `card` that `seat` played."""

    seat: int
    card: Action


@dataclass(frozen=True, slots=True)
class PendingAction:
    """Hold the `card` that `seat` played on `targets`, until it takes effect."""

    seat: int
    card: Action
    targets: tuple[int, ...]
    reactions: tuple[Reaction, ...] = ()

    @property
    def latest_play(self) -> "PendingAction | Reaction":
        """The card that a reaction would answer, with its seat."""
        return self.reactions[-1] if self.reactions else self

    @property
    def allowed_reactions(self) -> tuple[Action, ...]:
        """The cards that can answer `latest_play`."""
        return (Action.BLOCK,) if self.latest_play.card in IRREVERSIBLE_ACTIONS else REACTIONS

    @property
    def resolution(self) -> Resolution:
        """The resolution if no other seat reacts.

        Each effective reaction cancels the previous one, so the first applies only in a chain of odd length.
        """
        if len(self.reactions) % 2 == 0:
            return Resolution.STANDS
        return Resolution.BLOCKED if self.reactions[0].card is Action.BLOCK else Resolution.REVERSED

    @property
    def actor_and_target(self) -> tuple[int, int]:
        """The two seats of a card with one target, under the current resolution."""
        if self.resolution is Resolution.REVERSED:
            return self.targets[0], self.seat
        return self.seat, self.targets[0]

    def with_reaction(self, seat: int, card: Action) -> "PendingAction":
        """Return a copy with the reaction `card` of `seat` appended."""
        return PendingAction(self.seat, self.card, self.targets, (*self.reactions, Reaction(seat, card)))

    def find_ally(self, seat_count: int) -> int | None:
        """Return the fourth player in Steal Votes 3, or None if there is none among `seat_count`."""
        other_seats = (seat for seat in range(seat_count) if seat != self.seat and seat not in self.targets)
        return next(other_seats, None) if self.card is Action.STEAL_3 else None

    def list_transfer_requests(self, seat_count: int) -> list[TransferRequest]:
        """Return the transfers of a Steal Votes card, under the current resolution (ruling 10)."""
        percent = 5 if self.card is Action.STEAL_1 else 6 // len(self.targets)
        ally = self.find_ally(seat_count)
        pairs = zip(self.targets, (self.seat, self.seat if ally is None else ally), strict=False)
        if self.resolution is Resolution.REVERSED:
            return [(recipient, target, percent * WEIGHT_PER_PERCENT) for target, recipient in pairs]
        return [(target, recipient, percent * WEIGHT_PER_PERCENT) for target, recipient in pairs]

    def transfer_weights(self, weights: list[int]) -> tuple[Transfer, ...]:
        """Apply a Steal Votes card to `weights` in place, under the current resolution. Return what moved."""
        return apply_transfers(weights, self.list_transfer_requests(len(weights)))

    def list_harmed_seats(self, seat_count: int) -> list[int]:
        """Return the seats that the card harms, under the current resolution."""
        if self.resolution is Resolution.BLOCKED or self.card in MUTUAL_ACTIONS or not self.targets:
            return []
        if self.card in STEAL_ACTIONS:
            return [source for source, _, _ in self.list_transfer_requests(seat_count)]
        return [self.actor_and_target[1]]

    def list_targeted_seats(self, seat_count: int) -> list[int]:
        """Return the seats at which the card is aimed, under the current resolution.

        A card that is blocked or reversed has been turned against the seat that played it.
        """
        seats = self.targets if self.resolution is Resolution.STANDS else (self.seat,)
        return sorted({*seats, *self.list_harmed_seats(seat_count)})
