"""Rejection reasons about lookups in the `House`."""

from typing import Literal

from games.british.scenario.definition import PartyDefinition
from games.core.reasons import Reason

PartyAction = Literal[
    "vote", "move_motion", "play_disunity", "play_weak_leadership", "withdraw_charge", "give_patronage"
]
"""An action that only a member of a party can take."""


class LookupReason(Reason):
    """Serve as the base class of the reasons that `text.lookup` formats."""


class NoSuchMember(LookupReason):
    """Report that a seat is not an index into the members."""


class NoSuchIssue(LookupReason):
    """Report that an issue is not an index into the scenario's issues."""


class PartyNotSitting(LookupReason):
    """Report that `party` plays in the other half of a succession game."""

    party: PartyDefinition


class PartyRequired(LookupReason):
    """Report that an Independent attempted `action`, which requires a party."""

    action: PartyAction
