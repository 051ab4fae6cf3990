"""Rejection reasons about phases and shared preconditions."""

from typing import Literal

from games.british.scenario.definition import PartyDefinition
from games.core.reasons import Reason

LeaderPower = Literal["expel", "decide_application", "write_programme"]
"""An action that only the Conservative Leader can take."""


class SittingReason(Reason):
    """Serve as the base class of the reasons that `text.sitting` formats."""


class UnknownMove(SittingReason):
    """Report that the move's type belongs to another game."""


class BellRung(SittingReason):
    """Report that after the bell, only votes and challenges are accepted."""


class BargainingAlreadyOver(SittingReason):
    """Report that the host's `Close` move applies only to the bargaining phase."""


class PhaseNotExtendable(SittingReason):
    """Report that the host's `Extend` move applies only to the bargaining and closing phases."""


class FrozenForSettlement(SittingReason):
    """Report that the settlement phase accepts no motions and no changes of membership."""


class ForecastRequiresSeat(SittingReason):
    """Report that a forecast was requested for the public view."""


class LeaderRequired(SittingReason):
    """Report that only the leader of `conservative` has `power`."""

    power: LeaderPower
    conservative: PartyDefinition
    labour: PartyDefinition


class LeaderSuspended(SittingReason):
    """Report that a motion to expel the Conservative Leader is waiting or open."""


class CooldownReason(SittingReason):
    """Serve as the base class of the reasons that apply for another `remaining_seconds`."""

    remaining_seconds: float


class ApplicationCooldown(CooldownReason):
    """Report that the member's last application to the party failed."""


class MotionCooldown(CooldownReason):
    """Report that the same motion was recently lost."""


class MoverCooldown(CooldownReason):
    """Report that the member recently lost a different motion."""
