"""The choice of confirmation for each move, and the confirmations about the programme and promises."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from typing import Any

from bot.plugin.presenter import Confirmation
from bot.ui.message_spec import join_lines
from cogs.british.formatting import clauses, descriptions, obligations, odds, prices, read_backs, refusals
from cogs.british.formatting.descriptions import BritishContext
from cogs.british.formatting.quantities import format_points
from cogs.british.screens import card_confirmations, membership_confirmations
from cogs.british.screens.receipts import format_receipt
from games.british import moves
from games.british.analysis import previews
from games.british.model.sheets import Line
from games.british.moves import Move
from games.british.scenario.constants import CONSERVATIVE
from i18n import gettext
from i18n.formatting import format_list

__all__ = [
    "FREE_MOVE_TYPES",
    "PRICED_MOVE_BUILDERS",
    "build_confirmation",
    "format_receipt",
]


def build_confirmation(context: BritishContext, move: Move) -> Confirmation | None:
    """Return the question that precedes `move`, or None if it needs none. Raise `IllegalMove` if it is illegal."""
    refusals.check_move(context, move)
    view = context.view.advance_clock(context.play_time)
    context = replace(context, view=view)
    confirmation = None if isinstance(move, FREE_MOVE_TYPES) else PRICED_MOVE_BUILDERS[type(move)](context, move)
    if not (affected_lines := view.list_broken_lines(move)):
        return confirmation
    blocked_lines = view.list_blocked_lines(move)
    warnings = join_lines(
        f"⚠️ {_describe_affected_promise(context, line, is_blocked=line in blocked_lines)}" for line in affected_lines
    )
    if confirmation:
        return replace(confirmation, text=join_lines(confirmation.text, "", warnings), style="danger")
    if affected_lines == blocked_lines:
        return Confirmation(gettext("Put your promise at risk?"), warnings, gettext("Risk my promise"))
    return Confirmation(gettext("Break your promise?"), warnings, gettext("Break my promise"))


def _describe_affected_promise(context: BritishContext, line: Line, *, is_blocked: bool) -> str:
    fields = {
        "terms": descriptions.describe_terms(line.promise, context.format_seat, context.view.scenario),
        "points": format_points(line.promise.stake),
    }
    if is_blocked:
        return gettext(
            "This may leave you unable to keep your promise {terms}, on which you staked {points}.", **fields
        )
    if line.is_due:
        return gettext("This breaks your promise {terms}, on which you staked {points}. You lose that stake.", **fields)
    return gettext(
        "This breaks your promise {terms}, on which you staked {points}. You lose that stake if the condition is met.",
        **fields,
    )


def _build_publication_confirmation(context: BritishContext, move: moves.Publish) -> Confirmation:
    view, scenario = context.view, context.view.scenario
    view_after = previews.simulate_effect(view, move)
    blank_issue_names = [scenario.issue_names[issue] for issue in scenario.issue_indexes if view.draft[issue] is None]
    text = join_lines(
        descriptions.describe_stands(view_after.house.caucuses[CONSERVATIVE].stands, scenario),
        gettext("Your draft is blank on {issues}. A blank counts as against.", issues=format_list(blank_issue_names))
        if blank_issue_names
        else None,
    )
    if forecast := prices.compute_allowed_forecast(view_after):
        text = join_lines(
            text,
            "",
            odds.describe_win_probability(CONSERVATIVE, forecast, scenario),
            odds.describe_expected_score(forecast, view),
        )
    text = join_lines(text, "", _describe_publication_finality(context, move))
    return Confirmation(gettext("Publish this programme?"), text, gettext("Publish the programme"), "primary")


def _describe_publication_finality(context: BritishContext, move: moves.Publish) -> Iterator[str]:
    view = context.view
    yield gettext("You cannot change it afterwards.")
    if view.simulate_move(move).house.caucuses[CONSERVATIVE].publication:
        yield membership_confirmations.describe_challenge_window(context)
        yield gettext("**If the challenge wins**, you are expelled and the programme is cancelled.")


def _build_acceptance_confirmation(context: BritishContext, move: moves.AnswerOffer) -> Confirmation | None:
    if not move.accept:
        return None
    view = context.view
    deal = next(offer.deal for offer in view.received_offers if offer.sender == move.sender)
    text = join_lines(
        gettext(
            "You promise {terms}. If {name} keeps their side and you break yours, you lose **{points}**.",
            terms=clauses.describe_pledge(deal.theirs, context.format_seat, view.scenario),
            name=context.format_seat(move.sender),
            points=format_points(deal.their_stake),
        ),
        (f"↳ {line}" for line in read_backs.iter_value_lines(context, deal.theirs)),
        "",
        gettext(
            "{name} promises {terms}.",
            name=context.format_seat(move.sender),
            terms=clauses.describe_pledge(deal.mine, context.format_seat, view.scenario),
        ),
        (f"↳ {line}" for line in read_backs.iter_value_lines(context, deal.mine)),
        "",
        gettext("The deal becomes public, and cannot be taken back."),
        obligations.list_caveats(context, *deal.promises),
    )
    return Confirmation(gettext("Accept this deal?"), text, gettext("Accept the deal"), "success")


def _build_withholding_confirmation(context: BritishContext, move: moves.Withhold) -> Confirmation | None:
    if move.withheld:
        text = obligations.describe_withholding(context, move)
        return Confirmation(gettext("Withhold this payment?"), text, gettext("Withhold the payment"))
    if payment_text := obligations.describe_resumed_payment(context, move):
        return Confirmation(gettext("Pay what you promised?"), payment_text, gettext("Pay now"), "primary")
    return None


PRICED_MOVE_BUILDERS: Mapping[type, Callable[[BritishContext, Any], Confirmation | None]] = {
    moves.Expel: membership_confirmations.build_expulsion_confirmation,
    moves.MoveExpulsion: membership_confirmations.build_motion_confirmation,
    moves.Resign: membership_confirmations.build_resignation_confirmation,
    moves.Apply: membership_confirmations.build_application_confirmation,
    moves.PlayWeakLeadership: card_confirmations.build_charge_confirmation,
    moves.WithdrawCharge: card_confirmations.build_charge_withdrawal_confirmation,
    moves.PlayDisunity: card_confirmations.build_disunity_confirmation,
    moves.GivePatronage: card_confirmations.build_patronage_confirmation,
    moves.GiveFavours: card_confirmations.build_gift_confirmation,
    moves.Publish: _build_publication_confirmation,
    moves.AnswerOffer: _build_acceptance_confirmation,
    moves.Withhold: _build_withholding_confirmation,
}
FREE_MOVE_TYPES: tuple[type, ...] = (
    moves.Vote,
    moves.SetAdvanceVotes,
    moves.Ready,
    moves.MoveOrder,
    moves.WithdrawApplication,
    moves.WithdrawOffer,
    moves.MuteOffers,
    moves.OfferDeal,
    moves.Promise,
    moves.Draft,
    moves.Admit,
    moves.TurnAway,
)
"""The moves that are confirmed only if they affect a promise. They cost no points, or their flow has a read-back."""
