"""The confirmations of the moves that play or give a card."""

from collections.abc import Iterator

from bot.plugin.presenter import Confirmation
from bot.ui.message_spec import join_lines
from cogs.british.formatting import clauses, prices
from cogs.british.formatting.descriptions import BritishContext
from cogs.british.formatting.labels import format_issue_stand
from cogs.british.formatting.quantities import format_favours, format_points
from games.british import moves
from games.british.model.house import Caucus, Charge
from games.british.model.sheets import KEPT, OPEN
from games.british.scenario.constants import FAVOUR_VALUE, Conflict, Issue, compute_conflict_swing
from games.british.scoring.scores import compute_office_points
from games.british.view import View
from i18n import gettext, ngettext
from i18n.formatting import format_signed


def build_charge_confirmation(context: BritishContext, move: moves.PlayWeakLeadership) -> Confirmation:
    """Return the price of Weak Leadership, and of the part that a withdrawal cannot undo."""
    view, party = context.view, _get_caucus(context.view).party
    view_after = view.simulate_move(move)
    if view_after.is_legal(moves.WithdrawCharge()):
        view_after_withdrawal = view_after.simulate_move(moves.WithdrawCharge())
        finality = gettext(
            "You can withdraw the charge later, but a swing of {percent} remains.",
            percent=prices.format_swing_size(prices.compute_swing_change(party, view, view_after_withdrawal)),
        )
    else:
        finality = gettext("A second charge cannot be withdrawn.")
    text = join_lines(
        gettext("You say in public that your party is badly led, which costs it votes."),
        prices.describe_election_price(party, view, view_after),
        "",
        finality,
    )
    return Confirmation(gettext("Play Weak Leadership?"), text, gettext("Play Weak Leadership"))


def build_charge_withdrawal_confirmation(context: BritishContext, move: moves.WithdrawCharge) -> Confirmation:
    """Return what withdrawing the charge recovers, and whether the charge can be renewed."""
    view = context.view
    view_after = view.simulate_move(move)
    text = join_lines(
        gettext("You take back your charge of Weak Leadership, which undoes part of the harm."),
        prices.describe_election_price(_get_caucus(view).party, view, view_after),
        "",
        gettext("You can play it once more, but only in the closing period, after the programmes are settled.")
        if view_after.me.charge is Charge.WITHDRAWN_EARLY
        else gettext("You cannot play it again."),
    )
    return Confirmation(gettext("Withdraw your charge?"), text, gettext("Withdraw my charge"), "primary")


def build_disunity_confirmation(context: BritishContext, move: moves.PlayDisunity) -> Confirmation:
    """Return how Party Disunity changes the conference's die roll, and what a defeat there costs."""
    view, caucus = context.view, _get_caucus(context.view)
    view_after = view.simulate_move(move)
    text = join_lines(
        gettext(
            "Before the election, your party's conference rolls a die to accept or reject its stand on {issue}."
            " If it rejects the stand, {percent} of voters swing away from {party}.",
            issue=view.scenario.issue_names[move.issue],
            percent=prices.format_swing_size(compute_conflict_swing(Conflict.DEFEAT, caucus.party, caucus.size)),
            party=view.scenario.parties[caucus.party].collective_name,
        ),
        "",
        _describe_rejection_rolls(view, view_after, move.issue),
        prices.describe_forecast_change(caucus.party, prices.compute_allowed_forecast(view), view_after),
        "",
        gettext("You cannot take the card back."),
    )
    return Confirmation(gettext("Play Party Disunity?"), text, gettext("Play Disunity"))


def build_patronage_confirmation(context: BritishContext, move: moves.GivePatronage) -> Confirmation:
    """Return how Patronage changes its recipient's office, and how many cards remain."""
    view = context.view
    house_after = view.simulate_move(move).house
    old_gain, old_loss = map(format_signed, compute_office_points(view.house.members[move.to]))
    gain, loss = map(format_signed, compute_office_points(house_after.members[move.to]))
    text = join_lines(
        gettext(
            "You offer {name} a higher office, so the election matters more to them.", name=context.format_seat(move.to)
        ),
        gettext("If the party wins and they keep their seat: from {old} to **{new}** points", old=old_gain, new=gain),
        gettext("Otherwise: from {old} to **{new}** points", old=old_loss, new=loss),
        "",
        ngettext(
            "The card costs you no points, but you cannot take it back. You will have {count} card left.",
            "The card costs you no points, but you cannot take it back. You will have {count} cards left.",
            house_after.count_remaining_patronage(_get_caucus(view).party),
        ),
    )
    return Confirmation(gettext("Give Patronage?"), text, gettext("Give Patronage"), "primary")


def build_gift_confirmation(context: BritishContext, move: moves.GiveFavours) -> Confirmation:
    """Return the points that a gift of favours moves, and the promises that it keeps."""
    view, favours = context.view, format_favours(move.count)
    text = join_lines(
        gettext(
            "You hold {held_favours}. Giving {count} moves **{points}** from your score to {name}."
            " You cannot take a gift back.",
            held_favours=format_favours(view.me.favours),
            count=move.count,
            points=format_points(FAVOUR_VALUE * move.count),
            name=context.format_seat(move.to),
        ),
        _describe_kept_debts(context, move),
    )
    title = gettext("Give {favours}?", favours=favours)
    return Confirmation(title, text, gettext("Give {favours}", favours=favours), "primary")


def _get_caucus(view: View) -> Caucus:
    assert view.caucus
    return view.caucus


def _describe_rejection_rolls(view: View, view_after: View, issue: Issue) -> Iterator[str]:
    """Yield, for each stand that the party can still take on `issue`, how many die rolls reject it."""
    caucus, scenario = _get_caucus(view), view.scenario
    for stand in (True, False):
        if caucus.stands[issue] not in (None, stand):
            continue
        old_count, new_count = (
            6 - scenario.compute_conference_sixths(caucus.party, caucus.size, issue, stand, card_counts[issue])
            for card_counts in (item.house.count_disunity(caucus.party) for item in (view, view_after))
        )
        label = format_issue_stand(scenario.issue_names[issue], stand)
        if old_count == new_count:
            yield ngettext(
                "{stand}: still rejected on **{count}** roll in 6. This card alone changes nothing.",
                "{stand}: still rejected on **{count}** rolls in 6. This card alone changes nothing.",
                new_count,
                stand=label,
            )
        else:
            yield ngettext(
                "{stand}: rejected on **{count}** roll in 6, up from {old_count}",
                "{stand}: rejected on **{count}** rolls in 6, up from {old_count}",
                new_count,
                stand=label,
                old_count=old_count,
            )


def _describe_kept_debts(context: BritishContext, move: moves.GiveFavours) -> Iterator[str]:
    view = context.view
    if not view.me.sheet:
        return
    for line, line_after in zip(view.me.sheet, view.simulate_move(move).me.sheet, strict=True):
        pledge = line.promise.pledge
        is_debt_to_recipient = isinstance(pledge.deed, moves.GiveFavours) and pledge.deed.to == move.to
        if is_debt_to_recipient and line.status is OPEN and line_after.status is KEPT:
            terms = clauses.describe_pledge(pledge, context.format_seat, view.scenario)
            yield gettext("This keeps your promise {terms}.", terms=terms)
