"""Every condition on which the rules revisions differ."""

from dataclasses import dataclass
from functools import cache


@dataclass(frozen=True, slots=True)
class RuleFlags:
    """Hold the value of each revision-dependent rule."""

    forfeit_needs_opportunity: bool
    """A pledge lapses if its maker had less than one window in which to keep it."""
    deed_needs_delivery: bool
    """A deed counts once it takes effect, and refraining counts only if the deed was possible."""
    casting_vote_replaces_silence: bool
    """A Minister who cast no ordinary vote in a tied ballot is judged by the casting vote."""
    act_settles_one_debt: bool
    """A favour counts toward one debt, and an act is sold only once to the same member."""
    debts_pay_automatically: bool
    """Promised favours are paid when due, unless they are withheld."""
    stale_offers_close: bool
    """An offer is closed as soon as it can no longer be accepted."""


@cache
def get_rule_flags(revision: int) -> RuleFlags:
    return RuleFlags(
        forfeit_needs_opportunity=revision >= 2,
        deed_needs_delivery=revision >= 2,
        casting_vote_replaces_silence=revision >= 2,
        act_settles_one_debt=revision >= 2,
        debts_pay_automatically=revision >= 2,
        stale_offers_close=revision >= 2,
    )
