"""The fulfilment of pledged favours and cards. Pledged votes and stands are evaluated when they are decided."""

from games.british import moves
from games.british.computer.decision_points import DecisionPoint
from games.british.computer.promise_model import PromiseModel
from games.british.model.house import Phase
from games.british.model.sheets import FALSE, OPEN, Line
from games.british.moves import Act, Move
from games.british.rules import opportunities
from games.british.rules.debts import list_debts
from games.british.scenario.constants import FAVOUR_VALUE
from games.british.view import View


def choose_promised_move(model: PromiseModel) -> Move | None:
    """Return a move that keeps a due promise or changes a debt's withholding, or None.

    A promise is not kept if forfeiting its stake is cheaper.
    """
    view = model.view
    if move := _choose_withholding(view) if view.house.rule_flags.debts_pay_automatically else _choose_gift(view):
        return move
    for line in view.me.sheet:
        deed = line.promise.pledge.deed
        if isinstance(deed, moves.VoteOn | moves.Adopt | moves.GiveFavours) or not _is_due(view, line):
            continue
        if view.is_legal(deed) and model.compute_advantage(DecisionPoint(view.me.seat, deed)) >= 0:
            return deed
    return None


def _choose_withholding(view: View) -> Move | None:
    """Return the next move needed to withhold exactly the debts whose stake is less than their value."""
    for index, line, gift in list_debts(view.me):
        should_withhold = line.promise.stake < FAVOUR_VALUE * gift.count
        if should_withhold != (index in view.withheld_indexes):
            return moves.Withhold(index, should_withhold)
    return None


def _choose_gift(view: View) -> Move | None:
    """Return a gift that pays a due debt. Revision 1 has no automatic payment."""
    due_debts = [(line, gift) for _, line, gift in list_debts(view.me) if _is_due(view, line)]
    for _, gift in due_debts:
        saved_stakes = sum(
            line.promise.stake
            for line, owed_gift in due_debts
            if owed_gift.to == gift.to and owed_gift.count <= gift.count
        )
        if saved_stakes >= FAVOUR_VALUE * gift.count and view.is_legal(gift):
            return gift
    return None


def _is_due(view: View, line: Line) -> bool:
    """Return whether the pledge on `line` should be performed now.

    A pledge waits for its condition, unless that is not decided until the bell. In an exchange of deeds this seat
    acts first, which makes the partner's promise due, but favours are never paid in advance.
    """
    promise = line.promise
    if line.status is not OPEN or not promise.pledge.does or line.progress[0] is FALSE:
        return False
    if line.is_due:
        return True
    if not opportunities.can_be_forfeited(view.house, line):
        return False
    deed_clauses = [
        clause
        for clause in promise.clauses
        if isinstance(clause, Act) and not isinstance(clause.deed, moves.VoteOn | moves.Adopt)
    ]
    if len(deed_clauses) < len(promise.clauses):
        return False
    if not any(clause.does for clause in deed_clauses):
        return view.house.phase is Phase.CLOSING
    return not isinstance(promise.pledge.deed, moves.GiveFavours)
