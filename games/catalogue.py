"""The registry of games. Each has a package of the same name in `games` and in `cogs`."""

from games.british import BritishGame
from games.core.game import AnyGame
from games.parlamentarium import ParlamentariumGame

GAMES: dict[str, type[AnyGame]] = {game.name: game for game in (BritishGame, ParlamentariumGame)}
