"""The moves that a player can make. Each carries the number of the prompt that it answers.

A secret card is identified by its slot, which is its index in the player's own hand.
"""

from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import Field

from games.parlamentarium.scenario.constants import Action


@dataclass(frozen=True, slots=True)
class Play:
    """Play `card` in the seat's turn."""

    prompt: int
    card: Action
    on: tuple[int, ...] = ()
    """The targets. In Steal Votes 3 these are the two seats that lose weight, and the fourth player is the ally."""
    kind: Literal["play"] = "play"


@dataclass(frozen=True, slots=True)
class Discard:
    """Discard the action card in `slot`, in a turn with no playable card."""

    prompt: int
    slot: int
    kind: Literal["discard"] = "discard"


@dataclass(frozen=True, slots=True)
class React:
    """Answer the latest card with `card`, which is Block or Reverse."""

    prompt: int
    card: Action
    kind: Literal["react"] = "react"


@dataclass(frozen=True, slots=True)
class Pass:
    """Decline to react, or in a trade declare that no card is tradable."""

    prompt: int
    kind: Literal["pass"] = "pass"


@dataclass(frozen=True, slots=True)
class Give:
    """Choose the face-down card in `slot` to give in a trade."""

    prompt: int
    slot: int
    kind: Literal["give"] = "give"


@dataclass(frozen=True, slots=True)
class Vote:
    """Vote for the bill if `yes`, and otherwise against it."""

    prompt: int
    yes: bool
    kind: Literal["vote"] = "vote"


Move = Annotated[Play | Discard | React | Pass | Give | Vote, Field(discriminator="kind")]
