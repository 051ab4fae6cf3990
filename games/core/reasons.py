"""Why a move was rejected, as data. Each game adds its own reasons, and formats them in its `text` module."""

from dataclasses import dataclass
from functools import singledispatch
from typing import dataclass_transform


@dataclass_transform(frozen_default=True)
@dataclass(frozen=True)
class Reason:
    """Represent the cause of an error. Every subclass is a frozen dataclass, whose fields hold data and no prose."""

    def __init_subclass__(cls) -> None:
        # Generating methods takes about 1 ms a class at import, and a subclass with no fields can inherit them.
        if cls.__annotations__:
            dataclass(frozen=True)(cls)

    def __str__(self) -> str:
        return format_reason(self)


@singledispatch
def format_reason(reason: Reason) -> str:
    """Format `reason` for a player, in the active catalogue. Each `text` module registers one base class."""
    raise NotImplementedError(f"no formatter is registered for {reason!r}")


class CoreReason(Reason):
    """Serve as the base class of the reasons that apply to every game."""


class NoSuchSeat(CoreReason):
    """Report that `seat` is not an index into the entrants."""

    seat: int


class GameOver(CoreReason):
    """Report that the game has a result."""


class CloseNotSupported(CoreReason):
    """Report that the game does not implement the host's `Close` move."""


class ExtendNotSupported(CoreReason):
    """Report that the game does not implement the host's `Extend` move."""


class UnknownRevision(CoreReason):
    """Report that this release does not implement the rules `revision`."""

    revision: int
