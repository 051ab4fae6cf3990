"""The `computer` player, which evaluates each legal move on deals that are consistent with its view."""

from games.parlamentarium.computer.search import choose_move

__all__ = ["choose_move"]
