"""Stateless computer players, which maximise their expected score from one seat's view."""

from games.british.computer.policy import choose_initiative, choose_response

__all__ = ["choose_initiative", "choose_response"]
