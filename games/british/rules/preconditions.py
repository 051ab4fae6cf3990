"""Checks that several rules share: a leader's powers, the freeze at the deadline, and cool-downs."""

from games.british.model.house import Caucus, Cooldown, House, Member, Motion, Phase
from games.british.model.sitting import RuleContext
from games.british.moves import Topic
from games.british.reasons import sitting as reasons
from games.british.scenario.constants import CONSERVATIVE
from games.core.game import IllegalMove

GENERAL_COOLDOWN_BALLOT_LENGTHS, MOVER_COOLDOWN_BALLOT_LENGTHS = 2, 10
"""Ballot lengths before a lost motion may be moved again (ruling 11)."""


def check_leader(house: House, member: Member, power: reasons.LeaderPower) -> Caucus:
    """Return the Conservative caucus, or raise IllegalMove about `power` unless `member` leads it."""
    if member.party is not CONSERVATIVE or not house.is_leader(member):
        parties = house.scenario.parties
        raise IllegalMove(reasons.LeaderRequired(power, parties.conservative, parties.labour))
    return house.caucuses[CONSERVATIVE]


def check_not_suspended(caucus: Caucus) -> None:
    if caucus.is_leader_suspended:
        raise IllegalMove(reasons.LeaderSuspended())


def check_not_frozen(house: House) -> None:
    if house.phase is Phase.SETTLEMENT:
        raise IllegalMove(reasons.FrozenForSettlement())


def find_cooldown(house: House, motion: Motion, now: float) -> Cooldown | None:
    """Return the longest cool-down that applies to `motion` at `now`, if any."""
    is_application = motion.question.topic is Topic.ADMISSION
    cooldowns = (
        cooldown
        for cooldown in house.cooldowns
        if cooldown.until > now
        and cooldown.mover in (None, motion.mover)
        and (motion.is_repeat_of(cooldown.motion) if cooldown.motion else not is_application)
    )
    return max(cooldowns, key=lambda cooldown: cooldown.until, default=None)


def check_no_cooldown(context: RuleContext, motion: Motion) -> None:
    if cooldown := find_cooldown(context.house, motion, context.now):
        remaining_seconds = cooldown.until - context.now
        if motion.question.topic is Topic.ADMISSION:
            raise IllegalMove(reasons.ApplicationCooldown(remaining_seconds))
        if cooldown.motion:
            raise IllegalMove(reasons.MotionCooldown(remaining_seconds))
        raise IllegalMove(reasons.MoverCooldown(remaining_seconds))


def start_cooldowns(context: RuleContext, lost_motion: Motion) -> None:
    house = context.house
    general_until, mover_until = (
        context.now + ballot_lengths * house.timing.ballot
        for ballot_lengths in (GENERAL_COOLDOWN_BALLOT_LENGTHS, MOVER_COOLDOWN_BALLOT_LENGTHS)
    )
    house.cooldowns += (Cooldown(lost_motion, lost_motion.mover, mover_until),)
    if lost_motion.question.topic is not Topic.ADMISSION:
        house.cooldowns += (
            Cooldown(lost_motion, None, general_until),
            Cooldown(None, lost_motion.mover, general_until),
        )
