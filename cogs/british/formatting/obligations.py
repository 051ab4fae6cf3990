"""What a member's open promises require now, and what withholding a debt costs."""

from collections.abc import Iterator
from typing import cast

from bot.ui.message_spec import ButtonSpec, Route
from cogs.british.formatting import advance_vote_texts, descriptions
from cogs.british.formatting.descriptions import BritishContext
from cogs.british.formatting.quantities import format_favours, format_points
from cogs.british.routes import BritishRoute
from games.british import moves
from games.british.model.house import Phase
from games.british.model.sheets import OPEN, UNDECIDED, Line
from games.british.moves import Act, Deed, Move, Promise
from games.british.rules import opportunities
from games.british.rules.debts import Debt, list_debts
from games.british.scenario.constants import FAVOUR_VALUE
from games.british.view import View
from i18n import LazyText, gettext, lazy_gettext, ngettext

_MOTION_DELIVERY_NOTE = lazy_gettext("It counts once the motion is put to the vote.")
_DELIVERY_NOTES: dict[type, LazyText] = {
    moves.MoveExpulsion: _MOTION_DELIVERY_NOTE,
    moves.MoveOrder: _MOTION_DELIVERY_NOTE,
    moves.Expel: lazy_gettext("It counts once the member is out."),
    moves.Apply: lazy_gettext("It counts once the application is decided."),
}


def describe_own_sheet(context: BritishContext) -> Iterator[str]:
    """Yield each line of the credit sheet of `context.seat`, followed by what it requires now."""
    view = context.view
    debts = {debt.line_index: debt for debt in list_debts(view.me)}
    for index, line in enumerate(view.me.sheet):
        yield descriptions.describe_line(line, context.format_seat, view.scenario)
        if index in debts and view.house.rule_flags.debts_pay_automatically:
            yield f"↳ {_describe_debt(view, debts[index])}"
        elif line.status is OPEN and (note := _describe_timed_pledge(view, line)):
            yield f"↳ {note}"


def list_caveats(context: BritishContext, *promises: Promise) -> Iterator[str]:
    """Yield a note for each of the proposed `promises` that is paid automatically, unenforceable or may lapse.

    Also yield one for each advance vote of `context.seat` that they would suspend.
    """
    house = context.view.house
    for promise in promises:
        pledge = promise.pledge
        yield from advance_vote_texts.iter_conflict_warnings(context.view, pledge)
        if pledge.does and isinstance(pledge.deed, moves.GiveFavours):
            if house.rule_flags.debts_pay_automatically:
                yield _describe_automatic_payment(context, promise)
        elif not opportunities.can_be_forfeited(
            house, Line(promise, (UNDECIDED,) * (1 + len(promise.clauses))), context.play_time
        ):
            yield f"⚠️ {_describe_unenforceable_pledge(context, pledge)}"
        elif house.rule_flags.forfeit_needs_opportunity and (obstacle := _describe_obstacle(context, pledge)):
            yield f"⚠️ {_describe_obstructed_pledge(context, pledge, obstacle)}"


def describe_withholding(context: BritishContext, move: moves.Withhold) -> str:
    """Return the cost of withholding the debt at `move.line`."""
    debt = _get_debt(context.view, move.line)
    return gettext(
        "You promised {terms}. {cost} You would be named as a promise-breaker.\n\nNobody is told, but all can see a"
        " debt that is due and unpaid. You can pay after all at any time before the bell.",
        terms=descriptions.describe_terms(debt.line.promise, context.format_seat, context.view.scenario),
        cost=_describe_withholding_cost(context.view, debt),
    )


def describe_resumed_payment(context: BritishContext, move: moves.Withhold) -> str | None:
    """Return the cost of no longer withholding the debt at `move.line`, or None if it would not be paid at once."""
    view = context.view
    if view.simulate_move(move).me.sheet[move.line].status is OPEN:
        return None
    debt = _get_debt(view, move.line)
    return gettext(
        "You pay {name} {favours} ({value}) now, and cannot take them back. That keeps your promise, so you do not"
        " lose the {points} that you staked.",
        name=context.format_seat(debt.gift.to),
        favours=format_favours(debt.gift.count),
        value=format_points(FAVOUR_VALUE * debt.gift.count),
        points=format_points(debt.line.promise.stake),
    )


def describe_withhold_receipt(context: BritishContext, move: moves.Withhold) -> str:
    """Return the acknowledgement of `move`."""
    gift = _get_debt(context.view, move.line).gift
    if move.withheld:
        return ngettext(
            "You withhold the {count} favour promised to {name}.",
            "You withhold the {count} favours promised to {name}.",
            gift.count,
            name=context.format_seat(gift.to),
        )
    return ngettext(
        "You no longer withhold the {count} favour promised to {name}.",
        "You no longer withhold the {count} favours promised to {name}.",
        gift.count,
        name=context.format_seat(gift.to),
    )


def describe_pending_delivery(view: View, move: Move) -> str:
    """Return a space and a note if `move` is promised and does not keep the promise at once, or an empty string."""
    if not (note := _get_delivery_note(view, move)):
        return ""
    pledge = Act(view.me.seat, moves.MoveOrder() if isinstance(move, moves.MoveOrder) else cast(Deed, move))
    if not any(line.status is OPEN and line.promise.pledge == pledge for line in view.me.sheet):
        return ""
    return " " + gettext("You promised this.") + " " + note


def build_withhold_button(context: BritishContext) -> ButtonSpec | None:
    """Return a button that toggles the only debt of `context.seat` or opens a menu of several, or None if none."""
    match context.view.list_legal_moves(moves.Withhold):
        case []:
            return None
        case [moves.Withhold() as move]:
            return context.build_move_button(gettext("Withhold") if move.withheld else gettext("Pay after all"), move)
    label = gettext("Withhold or pay…") if context.view.withheld_indexes else gettext("Withhold…")
    return ButtonSpec(label, Route(BritishRoute.WITHHOLD))


def _get_debt(view: View, line_index: int) -> Debt:
    return next(debt for debt in list_debts(view.me) if debt.line_index == line_index)


def _describe_automatic_payment(context: BritishContext, promise: Promise) -> str:
    if promise.pledge.seat == context.seat:
        if promise.clauses:
            return gettext("Your favours are paid automatically when due, unless withheld.")
        return gettext("Your favours are paid automatically at once, or as soon as you hold them.")
    if promise.clauses:
        return gettext("Their favours are paid automatically when due, unless withheld.")
    return gettext("Their favours are paid automatically at once, or as soon as they hold them.")


def _describe_unenforceable_pledge(context: BritishContext, pledge: Act) -> str:
    if pledge.seat == context.seat:
        return gettext("Your promise cannot be enforced: it could not fall due in time to be kept before the bell.")
    return gettext(
        "The promise of {name} cannot be enforced: it could not fall due in time to be kept before the bell.",
        name=context.format_seat(pledge.seat),
    )


def _describe_obstructed_pledge(context: BritishContext, pledge: Act, obstacle: str) -> str:
    if pledge.seat == context.seat:
        return gettext("Your promise lapses at no cost if this does not change: {obstacle}.", obstacle=obstacle)
    return gettext(
        "The promise of {name} lapses at no cost if this does not change: {obstacle}.",
        name=context.format_seat(pledge.seat),
        obstacle=obstacle,
    )


def _describe_withholding_cost(view: View, debt: Debt) -> str:
    count, stake = debt.gift.count, format_points(debt.line.promise.stake)
    if count > view.me.favours:
        shortfall = ngettext(
            "You hold {held_count} of the {count} favour promised."
            " Withholding stops the payment if you come to hold enough.",
            "You hold {held_count} of the {count} favours promised."
            " Withholding stops the payment if you come to hold enough.",
            count,
            held_count=view.me.favours,
        )
        if debt.line.is_due:
            return shortfall + " " + gettext("Unpaid, it forfeits {points} at the bell.", points=stake)
        return shortfall + " " + gettext("Unpaid, it forfeits {points} if it falls due.", points=stake)
    fields = {"favours": format_favours(count), "value": format_points(FAVOUR_VALUE * count), "points": stake}
    if debt.line.is_due:
        return gettext("Withholding keeps {favours} ({value}), and forfeits {points} at the bell.", **fields)
    return gettext("Withholding keeps {favours} ({value}), and forfeits {points} if it falls due.", **fields)


def _describe_debt(view: View, debt: Debt) -> str:
    if debt.line_index in view.withheld_indexes:
        return gettext("**Withheld.**") + " " + _describe_withholding_cost(view, debt)
    if debt.line.is_due:
        return gettext(
            "**Due now**: {favours}, and you hold {held_count}. It is paid as soon as you hold enough."
            " If you never do, you lose the stake.",
            favours=format_favours(debt.gift.count),
            held_count=view.me.favours,
        )
    return gettext("It is paid automatically when due.") + " " + _describe_withholding_cost(view, debt)


def _describe_timed_pledge(view: View, line: Line) -> str:
    pledge = line.promise.pledge
    if not opportunities.is_timed(pledge):
        return ""
    return f"{_describe_due_state(view, line)} {_get_delivery_note(view, pledge.deed)}".strip()


def _describe_due_state(view: View, line: Line) -> str:
    """Return whether the timed pledge of `line` is owed now, from the same `opportunity` as its verdict."""
    house, pledge, opportunity = view.house, line.promise.pledge, line.opportunity
    if isinstance(pledge.deed, moves.MoveOrder):
        reminder = gettext("**Due now**: it must be done before the first division.")
    else:
        reminder = gettext("**Due now**: it must be done before the bell.")
    if not house.rule_flags.forfeit_needs_opportunity:
        return reminder if line.is_due else ""
    if house.phase is Phase.BELL or opportunities.is_in_progress(house, pledge):
        return ""
    if opportunity.since is not None or opportunity.is_complete:
        return reminder
    if line.is_due:
        return gettext("It is due, but not open to you now. If that does not change, it lapses at no cost.")
    return ""


def _get_delivery_note(view: View, move: object) -> str:
    return str(_DELIVERY_NOTES.get(type(move), "")) if view.house.rule_flags.deed_needs_delivery else ""


def _describe_obstacle(context: BritishContext, pledge: Act) -> str | None:
    """Return a clause that says what prevents the deed of `pledge` now, or None if nothing does."""
    house = context.view.house
    member, name = house.members[pledge.seat], context.format_seat(pledge.seat)
    match pledge.deed:
        case moves.Adopt() | moves.Expel() | moves.Admit() | moves.GivePatronage() if not house.is_leader(member):
            return gettext("{name} does not lead the party", name=name)
        case moves.GivePatronage() if member.party and not house.count_remaining_patronage(member.party):
            return gettext("no Patronage card is left")
        case moves.Admit(seat) if house.members[seat].application is not member.party:
            return gettext("{name} has not applied", name=context.format_seat(seat))
        case moves.WithdrawCharge() if not member.charge.is_active:
            return gettext("there is no charge to withdraw")
        case moves.Expel(seat) | moves.MoveExpulsion(seat) | moves.GivePatronage(seat) if (
            house.members[seat].party is not member.party
        ):
            return gettext("{name} is not in the party", name=context.format_seat(seat))
        case moves.Expel() | moves.Admit() | moves.GivePatronage() if (
            member.party and house.caucuses[member.party].is_leader_suspended
        ):
            return gettext("{name} is suspended", name=name)
        case moves.Resign() | moves.Apply() if len(house.list_members(member.party)) == 1:
            return gettext("{name} is the party's last member", name=name)
        case _ if cooldown := opportunities.find_pledge_cooldown(house, pledge, context.play_time):
            end_time = context.format_relative_time(cooldown.until)
            return gettext("{name} is under a cool-down, which ends {time}", name=name, time=end_time)
        case moves.MoveExpulsion() | moves.MoveOrder() if pledge.does and house.get_open_ballot(member):
            return gettext("the motion would wait behind a ballot")
    return None
