"""Credit risk: the reliability of a member's promises, and the favours that the member already owes."""

from collections import defaultdict

from games.british import moves
from games.british.model.house import House, Member
from games.british.model.sheets import FORFEIT, Line
from games.british.moves import Act, GiveFavours
from games.british.rules.debts import list_debts

HUMAN_RELIABILITY = 0.9
"""Below 1, since a human may forget or be absent."""


def estimate_reliability(house: House, act: Act) -> float:
    """Return the fraction of the value of `act` that is expected to be delivered once it is promised."""
    member = house.members[act.seat]
    # Leaving a party cancels promises, and costs little to a member who has already left one.
    default_count = member.has_left + sum(line.status is FORFEIT for line in member.sheet)
    if house.rule_flags.debts_pay_automatically:
        # A debt that is due and still open is being withheld, or cannot be paid.
        default_count += sum(debt.line.is_due for debt in list_debts(member))
    return (
        (HUMAN_RELIABILITY if member.is_person else 1) / (1 << default_count) * _estimate_permanence(house, member, act)
    )


def count_uncommitted_favours(house: House, member: Member, excluded_recipient: int | None = None) -> int:
    """Return the favours of `member` minus their debts.

    In revision 1 one gift keeps every promise to the same member, so only the largest debt to each recipient
    counts, and debts to `excluded_recipient` do not.
    """
    if house.rule_flags.act_settles_one_debt:
        return member.favours - sum(debt.gift.count for debt in list_debts(member))
    owed_by_recipient = defaultdict[int, int](int)
    for _, _, gift in list_debts(member):
        owed_by_recipient[gift.to] = max(owed_by_recipient[gift.to], gift.count)
    return member.favours - sum(
        count for recipient, count in owed_by_recipient.items() if recipient != excluded_recipient
    )


def count_additional_favours(house: House, giver: Member, gift: GiveFavours, line: Line | None = None) -> int:
    """Return the favours that a promise of `gift` adds to the other debts of `giver`.

    `line` holds the promise, or is None for one that has not been made.
    """
    other_debts = [debt for debt in list_debts(giver) if debt.line is not line]
    if house.rule_flags.act_settles_one_debt:
        count = line.count_remaining_favours(0) if line else gift.count
        return count if count + sum(debt.gift.count for debt in other_debts) <= giver.favours else 0
    if gift.count > count_uncommitted_favours(house, giver, excluded_recipient=gift.to):
        return 0
    covering_gifts = (debt.gift for debt in other_debts if line is None or debt.line.is_due)
    return max(0, gift.count - max((other.count for other in covering_gifts if other.to == gift.to), default=0))


def _estimate_permanence(house: House, member: Member, act: Act) -> float:
    """Return the probability that `act` is not reversed. A charge or a resignation can be undone later."""
    if act.does and isinstance(act.deed, moves.WithdrawCharge):
        return float(member.party is not None and house.caucuses[member.party].is_settled)
    return 0.5 if act.does and isinstance(act.deed, moves.PlayWeakLeadership | moves.Resign) else 1
