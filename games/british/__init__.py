"""The British Party Game. Ruling numbers in this package are those of docs/british-rulings.md."""

from games.british import text  # noqa: F401 (registers the reason formatters)
from games.british.game import BritishGame
from games.british.scenario.constants import Party
from games.british.scenario.definition import BritishScenario
from games.british.scenario.setup import BritishSetup, Mode

__all__ = ["BritishGame", "BritishScenario", "BritishSetup", "Mode", "Party"]
