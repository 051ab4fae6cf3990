"""The order in which open promises are paid and judged at the end of a sitting (ruling 23)."""

from collections import Counter
from dataclasses import replace
from typing import NamedTuple

from games.british.model.events import DebtPaid
from games.british.model.house import House
from games.british.model.sheets import MOOT, OPEN, TRUE, Truth, is_undecided
from games.british.model.sitting import RuleContext
from games.british.moves import Act, GiveFavours
from games.british.rules import debts, promise_resolution


class _Clause(NamedTuple):
    """Identify an undecided "does not give favours" clause in the condition of a debt."""

    debtor: int
    line_index: int
    part_index: int
    giver: int
    gift: GiveFavours
    """The smallest gift from `giver` that would make the clause false."""
    is_tested: bool


def close_sheets(context: RuleContext) -> None:
    """Decide every promise that is still open at the end of the sitting."""
    if context.house.rule_flags.debts_pay_automatically:
        promise_resolution.judge_restraints(context)
        debts.pay_due_debts(context)
        if clauses := _list_clauses(context.house):
            _mark_clauses(context, _select_true_clauses(context, clauses), TRUE)
            debts.pay_due_debts(context)
            # A clause that is still undecided would be falsified by the payments that it triggers.
            _mark_clauses(context, clauses, MOOT)
    promise_resolution.judge_at_bell(context)


def _list_clauses(house: House) -> list[_Clause]:
    return [
        _Clause(
            member.seat,
            index,
            part_index,
            term.seat,
            GiveFavours(term.deed.to, line.count_remaining_favours(part_index)),
            is_tested=part_index not in line.untested_parts,
        )
        for member in house.members
        for index, line in enumerate(member.sheet)
        if line.status is OPEN and debts.is_debt(line)
        for part_index, term in enumerate(line.promise.clauses, 1)
        if isinstance(term, Act)
        and not term.does
        and isinstance(term.deed, GiveFavours)
        and is_undecided(line.progress[part_index])
    ]


def _select_true_clauses(context: RuleContext, clauses: list[_Clause]) -> list[_Clause]:
    """Return the `clauses` that remain true after all the payments that they trigger."""
    candidates = [clause for clause in clauses if clause.is_tested]
    selected_clauses = candidates
    while falsified_clauses := _list_falsified_clauses(context, selected_clauses):
        selected_clauses = [clause for clause in selected_clauses if clause not in falsified_clauses]
    # The payment that excluded a clause may have depended on another excluded clause.
    for clause in candidates:
        if clause not in selected_clauses and not _list_falsified_clauses(context, [*selected_clauses, clause]):
            selected_clauses = [*selected_clauses, clause]
    return selected_clauses


def _list_falsified_clauses(context: RuleContext, clauses: list[_Clause]) -> list[_Clause]:
    """Assume on a snapshot that `clauses` are true, and return those that the resulting payments falsify."""
    trial_context = RuleContext(
        replace(context.sitting, house=context.house.take_snapshot()), context.seed, context.now
    )
    _mark_clauses(trial_context, clauses, TRUE)
    debts.pay_due_debts(trial_context)
    paid_counts: Counter[tuple[int, int]] = Counter()
    for event in trial_context.events:
        match event:
            case DebtPaid(giver, recipient, count):
                paid_counts[giver, recipient] += count
    return [clause for clause in clauses if paid_counts[clause.giver, clause.gift.to] >= clause.gift.count]


def _mark_clauses(context: RuleContext, clauses: list[_Clause], truth: Truth) -> None:
    """Set each of `clauses` that is undecided, on an open line, to `truth`."""
    for clause in clauses:
        member, part_index = context.house.members[clause.debtor], clause.part_index
        line = member.sheet[clause.line_index]
        if line.status is OPEN and is_undecided(line.progress[part_index]):
            progress = (*line.progress[:part_index], truth, *line.progress[part_index + 1 :])
            promise_resolution.update_line_progress(context, member, clause.line_index, progress)
