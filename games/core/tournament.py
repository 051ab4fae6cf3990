"""A series of games between computer players, and its statistics."""

import statistics
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from games.core.game import AnyGame
from games.core.simulation import deal_among, simulate_game
from games.core.steps import Step

ALL_ROLES_KEY = "all"


@dataclass
class Tournament:
    """Play a series of games whose deals depend only on `seed`, and collect their statistics.

    A challenger takes the next seat in each game, and is compared with the same deal played without it.
    """

    game_class: type[AnyGame]
    seed: str
    side_size: int
    player_kind: str
    challenger_kind: str | None = None
    game_count: int = 0
    move_counts: Counter[str] = field(default_factory=Counter)
    samples_by_role: defaultdict[str, defaultdict[str, list[float]]] = field(
        default_factory=lambda: defaultdict(lambda: defaultdict(list))
    )
    """The samples of each metric for each role: of the challenger if there is one, or else of every seat."""

    def play_next_game(self) -> tuple[AnyGame, list[Step]]:
        """Play the next deal to its end, and return the game and its steps."""
        player_kinds = [self.player_kind] * self._seat_count
        if self.challenger_kind:
            player_kinds[self.game_count % self._seat_count] = self.challenger_kind
        self.game_count += 1
        return self._play_game(player_kinds)

    def record_samples(self, game: AnyGame, steps: Sequence[Step]) -> None:
        """Add `game` and `steps`, from the latest `play_next_game`, to the statistics."""
        self.move_counts.update(step.move.kind for step in steps if step.move)
        scores = game.scores
        best_score = max(scores)
        control_scores = (
            self._play_game([self.player_kind] * self._seat_count)[0].scores if self.challenger_kind else None
        )
        for seat in [(self.game_count - 1) % self._seat_count] if control_scores else range(self._seat_count):
            for role in (ALL_ROLES_KEY, *game.list_roles(seat)):
                samples_by_metric = self.samples_by_role[role]
                samples_by_metric["score"].append(scores[seat])
                samples_by_metric["wins"].append((scores[seat] == best_score) / scores.count(best_score))
                if control_scores:
                    samples_by_metric["gain"].append(scores[seat] - control_scores[seat])

    def build_summary(self) -> dict[str, Any]:
        """Return the move counts, and the mean and standard error of each metric for each role."""
        return {
            "games": self.game_count,
            "moves": self.move_counts.total(),
            "kinds": dict(self.move_counts.most_common()),
            "roles": {
                role: {"seats": len(samples_by_metric["score"])}
                | {name: _estimate_mean(samples) for name, samples in samples_by_metric.items()}
                for role, samples_by_metric in sorted(self.samples_by_role.items(), key=lambda item: item[0].casefold())
            },
        }

    @property
    def _seat_count(self) -> int:
        return self.side_size * self.game_class.side_count

    def _play_game(self, player_kinds: list[str]) -> tuple[AnyGame, list[Step]]:
        game = deal_among(self.game_class, player_kinds, f"{self.seed}/{self.game_count}")
        return game, list(simulate_game(game))


def _estimate_mean(samples: list[float]) -> dict[str, float | None]:
    """Return the mean of `samples` and its standard error."""
    standard_error = statistics.stdev(samples) / len(samples) ** 0.5 if len(samples) > 1 else None
    return {"mean": statistics.fmean(samples), "error": standard_error}
