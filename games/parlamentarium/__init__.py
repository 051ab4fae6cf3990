"""Parlamentarium. Ruling numbers in this package are those of docs/parlamentarium-rulings.md."""

from games.parlamentarium import text  # noqa: F401 (registers the reason formatter)
from games.parlamentarium.game import ParlamentariumGame
from games.parlamentarium.scenario.constants import Action, Faction, Policy
from games.parlamentarium.scenario.definition import ParlamentariumScenario
from games.parlamentarium.scenario.setup import ParlamentariumSetup

__all__ = ["Action", "Faction", "ParlamentariumGame", "ParlamentariumScenario", "ParlamentariumSetup", "Policy"]
