"""Promised favours: which debt a gift settles, and automatic payment (ruling 23)."""

from collections.abc import Iterator
from typing import NamedTuple

from games.british import moves
from games.british.model.events import DebtPaid
from games.british.model.house import House, Member
from games.british.model.sheets import OPEN, Line, LineKey, is_undecided
from games.british.model.sitting import RuleContext, RuleGenerator
from games.british.moves import Act, GiveFavours, Term
from games.british.reasons import promises as reasons
from games.british.rules import promise_resolution
from games.core.game import IllegalMove


class Debt(NamedTuple):
    """Represent an open promise of favours, whether or not it is due."""

    line_index: int
    line: Line
    gift: GiveFavours
    """The gift that would keep the promise."""


def is_debt(line: Line) -> bool:
    pledge = line.promise.pledge
    return pledge.does and isinstance(pledge.deed, GiveFavours)


def list_debts(member: Member) -> Iterator[Debt]:
    for index, line in enumerate(member.sheet):
        if line.status is OPEN and is_debt(line):
            yield _build_debt(index, line)


def list_payable_debts(house: House) -> Iterator[tuple[Member, Debt]]:
    """Yield each debt that is due and that its debtor can afford. Between moves, these are all withheld."""
    for member in house.members:
        for index, line in enumerate(member.sheet):
            # This runs after every move, so a `Debt` is built only for a line that passes.
            if (
                line.status is OPEN
                and line.is_due
                and is_debt(line)
                and line.count_remaining_favours(0) <= member.favours
            ):
                yield member, _build_debt(index, line)


def set_withholding(context: RuleContext, member: Member, move: moves.Withhold) -> RuleGenerator:
    sitting, key = context.sitting, (member.seat, move.line)
    if not context.house.rule_flags.debts_pay_automatically:
        raise IllegalMove(reasons.WithholdingNotSupported())
    if all(debt.line_index != move.line for debt in list_debts(member)):
        raise IllegalMove(reasons.NotAnOpenDebt())
    if (key in sitting.withheld) == move.withheld:
        raise IllegalMove(reasons.WithholdingUnchanged(move.withheld))
    yield
    sitting.withheld = tuple(sorted({key}.symmetric_difference(sitting.withheld)))


def pay_due_debts(context: RuleContext) -> None:
    """Pay every payable debt that is not withheld, including those that a payment makes payable."""
    while context.house.rule_flags.debts_pay_automatically:
        for member, debt in list_payable_debts(context.house):
            if (member.seat, debt.line_index) not in context.sitting.withheld:
                context.emit_event(DebtPaid(member.seat, debt.gift.to, debt.gift.count))
                _judge_gift(context, member, debt.gift, [debt])
                context.house.transfer_favours(member, debt.gift)
                break
        else:
            return


def judge_gift(context: RuleContext, giver: Member, gift: GiveFavours) -> None:
    """Judge a manual `gift` from `giver`. It is allocated to the due debts, then to the others, oldest first."""
    debts = [debt for debt in list_debts(giver) if debt.gift.to == gift.to]
    _judge_gift(context, giver, gift, sorted(debts, key=lambda debt: not debt.line.is_due))


def _build_debt(index: int, line: Line) -> Debt:
    deed = line.promise.pledge.deed
    assert isinstance(deed, GiveFavours)
    return Debt(index, line, GiveFavours(deed.to, line.count_remaining_favours(0)))


def _judge_gift(context: RuleContext, giver: Member, gift: GiveFavours, debts: list[Debt]) -> None:
    house = context.house
    parts_by_line = _find_gift_parts(house, giver, gift)
    shares = _allocate_gift(house, giver, gift, debts, parts_by_line)
    for (seat, index), part_indexes in parts_by_line.items():
        line = house.members[seat].sheet[index]
        progress = list(line.progress)
        for part_index in part_indexes:
            term = line.terms[part_index]
            assert isinstance(term, Act)
            is_payment = term.does and (part_index == 0 or _is_price(line, term))
            count = shares.get((seat, index), 0) if is_payment else gift.count
            progress[part_index] = promise_resolution.add_favours(term, progress[part_index], count)
        promise_resolution.update_line_progress(context, house.members[seat], index, tuple(progress))


def _allocate_gift(
    house: House, giver: Member, gift: GiveFavours, debts: list[Debt], parts_by_line: dict[LineKey, list[int]]
) -> dict[LineKey, int]:
    """Return how many favours of `gift` count toward each line that promises them or asks for them."""
    shares: dict[LineKey, int] = {}
    unallocated_count = unclaimed_count = gift.count
    for debt in debts:
        share = shares[giver.seat, debt.line_index] = min(unallocated_count, debt.gift.count)
        unallocated_count -= share
        # A payment toward a conditional debt, due or not, buys only what that condition names.
        if debt.line.promise.clauses:
            unclaimed_count -= share
    for debt in list_debts(giver):
        if debt.line.counterpart:
            shares[debt.line.counterpart] = shares.get((giver.seat, debt.line_index), 0)
    unclaimed_by_seat = [unclaimed_count] * len(house.members)
    unmatched_debts = [debt for debt in debts if not debt.line.counterpart and shares[giver.seat, debt.line_index]]
    for (seat, index), part_indexes in parts_by_line.items():
        if seat != giver.seat and (seat, index) not in shares:
            line = house.members[seat].sheet[index]
            prices = [
                line.count_remaining_favours(part_index)
                for part_index in part_indexes
                if _is_price(line, line.terms[part_index])
            ]
            mirrored_debts = [
                debt for debt in unmatched_debts if prices and line.promise.pledge in debt.line.promise.clauses
            ]
            unmatched_debts = [debt for debt in unmatched_debts if debt not in mirrored_debts]
            mirrored_count = sum(shares[giver.seat, debt.line_index] for debt in mirrored_debts)
            share = min(unclaimed_by_seat[seat], max(max(prices, default=0) - mirrored_count, 0))
            shares[seat, index] = mirrored_count + share
            unclaimed_by_seat[seat] -= share
    return shares


def _find_gift_parts(house: House, giver: Member, gift: GiveFavours) -> dict[LineKey, list[int]]:
    """Return the undecided parts, by open line, about favours from `giver` to the recipient of `gift`."""
    parts_by_line: dict[LineKey, list[int]] = {}
    for member in house.members:
        for index, line in enumerate(member.sheet):
            for part_index, term in enumerate(line.terms if line.status is OPEN else ()):
                if (
                    isinstance(term, Act)
                    and term.seat == giver.seat
                    and isinstance(term.deed, GiveFavours)
                    and term.deed.to == gift.to
                    and is_undecided(line.progress[part_index])
                ):
                    parts_by_line.setdefault((member.seat, index), []).append(part_index)
    return parts_by_line


def _is_price(line: Line, clause: Term) -> bool:
    """Return whether `clause` asks for favours as payment, as opposed to observing other members' gifts."""
    assert isinstance(clause, Act)
    assert isinstance(clause.deed, GiveFavours)
    return clause.does and (line.counterpart is not None or clause.deed.to == line.promise.pledge.seat)
