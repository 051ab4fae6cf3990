"""The messages that Parlamentarium posts. The keys and parameter names are a stored format."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from bot.plugin.message_registry import MessageContext, define_message
from bot.ui.buttons import build_hand_button
from bot.ui.message_spec import EmbedSpec, ImageSpec, MessageSpec, join_lines
from bot.ui.text import escape_markdown
from cogs.parlamentarium import formatting
from cogs.parlamentarium.formatting import EMBED_COLOUR, format_vote, format_weight
from cogs.shared.canvas import remove_missing_glyphs
from cogs.shared.chart_labels import format_chart_key
from games.parlamentarium.model.info import InfoCard, ShiftCard
from games.parlamentarium.model.pending_action import Reaction, Resolution
from games.parlamentarium.model.state import Phase
from games.parlamentarium.model.table_state import AppliedShift, VoteTally
from games.parlamentarium.model.weight import Transfer, list_shift_requests
from games.parlamentarium.scenario.constants import BLACKMAIL_PENALTY, MAX_READINGS, TOTAL_WEIGHT, Action, Bill
from games.parlamentarium.text import format_action
from games.parlamentarium.view import View
from i18n import gettext, lazy_gettext, ngettext
from i18n.formatting import format_list, format_signed

HANDS_TITLE = lazy_gettext("Every card, and how it scored")

_BILL_TITLES = {
    1: lazy_gettext("{bill}: first reading"),
    2: lazy_gettext("{bill}: second reading"),
    3: lazy_gettext("{bill}: third reading"),
}
_RESOLUTION_TEXTS = {
    Resolution.STANDS: lazy_gettext("So the {card} stands."),
    Resolution.BLOCKED: lazy_gettext("So the {card} is blocked, and has no effect."),
    Resolution.REVERSED: lazy_gettext("So the {card} is reversed, and works against the one who played it."),
}
_PROMPT_TEXTS = {
    Phase.TURN: lazy_gettext("Your turn."),
    Phase.WINDOW: lazy_gettext("Any answer?"),
    Phase.TRADE: lazy_gettext("Choose a card to give."),
    Phase.VOTE: lazy_gettext("The vote is open."),
}


@define_message("parlamentarium.dealt")
def describe_deal(context: MessageContext, *, bill: Bill, weights: list[int]) -> MessageSpec:
    text = join_lines(
        formatting.describe_subject(get_view(context)) or None,
        gettext(
            "Your faction (your party) and your secret info cards say how many points the bill is worth to you. "
            "Take three turns each, then vote. If it passes, the highest score wins. "
            "If it fails, it is rewritten for another reading, up to three in all."
        ),
    )
    embeds = [EmbedSpec(gettext("The cards are dealt"), text, EMBED_COLOUR), _render_bill(context, 1, bill, weights)]
    return MessageSpec(embeds=embeds, rows=[[build_hand_button()]])


@define_message("parlamentarium.reading_opened")
def describe_reading(context: MessageContext, *, reading: int, bill: Bill, weights: list[int]) -> MessageSpec:
    return MessageSpec(embeds=[_render_bill(context, reading, bill, weights)])


@define_message("parlamentarium.vote_counted")
def describe_count(context: MessageContext, *, count: VoteTally) -> MessageSpec:
    return MessageSpec(embeds=[_render_tally(context, count)])


@define_message("parlamentarium.turn_forgone")
def describe_skipped_turn(context: MessageContext, *, seat: int, timed_out: bool) -> str:
    name = context.format_seat(seat)
    if timed_out:
        return gettext("{name} runs out of time, and discards a card.", name=name)
    return gettext("{name} has nothing to play, and discards a card.", name=name)


@define_message("parlamentarium.card_played")
def describe_play(context: MessageContext, *, seat: int, card: Action, targets: tuple[int, ...]) -> str:
    play = formatting.format_play(card, targets, context.format_seat)
    return join_lines(
        gettext("🃏 {name} plays {play}.", name=context.format_seat(seat), play=play), format_story_line(context, card)
    )


@define_message("parlamentarium.reaction_played")
def describe_reaction(context: MessageContext, *, seat: int, card: Action) -> str:
    return join_lines(
        gettext("↩️ {name} answers with **{card}**.", name=context.format_seat(seat), card=format_action(card)),
        format_story_line(context, card),
    )


@define_message("parlamentarium.reactions_resolved")
def describe_resolution(
    context: MessageContext, *, card: Action, fate: Resolution, reactions: tuple[Reaction, ...] = ()
) -> str:
    # Reactions resolve last first, and each one that is not cancelled cancels the previous one.
    cancellations = (
        gettext(
            "{name}'s {card} cancels {other_name}'s {other_card}.",
            name=context.format_seat(reaction.seat),
            card=format_action(reaction.card),
            other_name=context.format_seat(cancelled_reaction.seat),
            other_card=format_action(cancelled_reaction.card),
        )
        for reaction, cancelled_reaction in zip(reactions[::-2], reactions[-2::-2], strict=False)
    )
    return join_lines(cancellations, _RESOLUTION_TEXTS[fate].format(card=format_action(card)))


@define_message("parlamentarium.no_card_found")
def describe_missing_card(context: MessageContext, *, card: Action) -> str:
    if card is Action.GET_INFO:
        return gettext("The info deck is empty, so there is no card to draw.")
    if card is Action.LOBBY:
        return gettext("There is no info card that Lobby can take, so nothing happens.")
    return gettext("There is no face-down info card to turn up, so nothing happens.")


@define_message("parlamentarium.lobbied")
def describe_lobbying(context: MessageContext, *, seat: int, target: int) -> str:
    return gettext(
        "{name} takes an info card from {target}. Only they know which.",
        name=context.format_seat(seat),
        target=context.format_seat(target),
    )


@define_message("parlamentarium.revealed")
def describe_revelation(context: MessageContext, *, target: int, card: InfoCard, bill: Bill) -> str:
    name = context.format_seat(target)
    card_name = formatting.format_info_cards(get_view(context), card)
    return join_lines(
        gettext("Everyone now sees that {name} holds **{card}**.", name=name, card=card_name),
        format_story_line(context, card),
        describe_held_card(context, bill, card, target),
    )


@define_message("parlamentarium.shared")
def describe_sharing(context: MessageContext, *, seat: int, target: int) -> str:
    return gettext(
        "{names} each see up to two of the other's info cards, in private.", names=context.format_seats((seat, target))
    )


@define_message("parlamentarium.info_drawn")
def describe_info_draw(context: MessageContext, *, seat: int) -> str:
    return gettext("{name} draws an info card.", name=context.format_seat(seat))


@define_message("parlamentarium.votes_stolen")
def describe_vote_theft(
    context: MessageContext, *, transfers: tuple[Transfer, ...], weights: tuple[int, ...] = ()
) -> str:
    changed_seats = {seat for transfer in transfers for seat in (transfer.gainer, transfer.loser)}
    shares = ", ".join(
        f"{context.format_seat(seat)} {format_weight(weight)}"
        for seat, weight in enumerate(weights)
        if seat in changed_seats
    )
    return join_lines(
        gettext("{transfers}.", transfers=_format_transfers(context, transfers)),
        gettext("Share of the vote now: {shares}.", shares=shares) if shares else None,
    )


@define_message("parlamentarium.blackmailed")
def describe_blackmail(context: MessageContext, *, target: int, demand: bool) -> str:
    return ngettext(
        "{name} must vote {vote} in the next vote, or lose {count} point.",
        "{name} must vote {vote} in the next vote, or lose {count} points.",
        BLACKMAIL_PENALTY,
        name=context.format_seat(target),
        vote=format_vote(demand),
    )


@define_message("parlamentarium.trade_closed")
def describe_trade(context: MessageContext, *, seat: int, target: int) -> str:
    return gettext("{names} finish their trade. Only they know the result.", names=context.format_seats((seat, target)))


@define_message("parlamentarium.prompt")
def describe_prompt(context: MessageContext, *, phase: Phase) -> str:
    return str(_PROMPT_TEXTS[phase])


def get_view(context: MessageContext) -> View:
    view: View = context.get_render_context().view
    return view


def format_story_line(context: MessageContext, card: Action | InfoCard) -> str | None:
    """Return the story of `card` as a line of small text, or None if it has none."""
    story = formatting.describe_story(get_view(context), card)
    return f"-# {story}" if story else None


def describe_card_effect(context: MessageContext, bill: Bill, card: InfoCard, holder_seat: int) -> str:
    """Return whether `card` counts for `bill` or, for a shift card, whose votes it moves if `holder_seat` holds it."""
    view = get_view(context)
    if not isinstance(card, ShiftCard):
        return formatting.describe_card_status(view.scenario, bill, card)
    transfers = (Transfer(*request) for request in list_shift_requests(card.shift, holder_seat, len(view.members)))
    return gettext("For the next vote only, {transfers}.", transfers=_format_transfers(context, transfers))


def describe_held_card(context: MessageContext, bill: Bill, card: InfoCard, holder_seat: int) -> str:
    """Return what `card` means for `holder_seat`, to a reader in another seat."""
    if not (points := card.get_value(bill)):
        return describe_card_effect(context, bill, card, holder_seat)
    return gettext(
        "It scores **{points}** for {name} if this bill passes.",
        points=format_signed(points),
        name=context.format_seat(holder_seat),
    )


def _format_transfers(context: MessageContext, transfers: Iterable[Transfer]) -> str:
    """List `transfers`, with those between the same two seats in the same direction added together."""
    weights: Counter[tuple[int, int]] = Counter()
    for transfer in transfers:
        weights[transfer.loser, transfer.gainer] += transfer.weight
    return format_list(
        _format_transfer(context, Transfer(loser=loser, gainer=gainer, weight=weight))
        for (loser, gainer), weight in weights.items()
    )


def _format_transfer(context: MessageContext, transfer: Transfer) -> str:
    names = {"recipient": context.format_seat(transfer.gainer), "source": context.format_seat(transfer.loser)}
    if not transfer.weight:
        return gettext("{source} has no votes left for {recipient} to take", **names)
    return gettext("{recipient} takes {weight} from {source}", weight=format_weight(transfer.weight), **names)


def _build_chart_parties(context: MessageContext, weights: Iterable[int]) -> list[dict[str, Any]]:
    """Return the `parties` of a chart. `symbol` is omitted where it is the initial of the faction's key."""
    view = get_view(context)
    parties = []
    for member, weight, symbol in zip(view.members, weights, _list_faction_symbols(view), strict=True):
        name = context.entrants[member.seat].name
        party = {"name": name, "seat": member.seat, "faction": member.faction.value, "weight": weight}
        parties.append(party if symbol == member.faction[0].upper() else party | {"symbol": symbol})
    return parties


def _list_faction_symbols(view: View) -> list[str]:
    """Return each seat's faction initial, or the seat numbers unless the initials are distinct and drawable."""
    initials = [view.scenario.get_faction_name(member.faction).upper()[0] for member in view.members]
    if len(set(initials)) == len(initials) and all(map(remove_missing_glyphs, initials)):
        return initials
    return [str(member.seat + 1) for member in view.members]


def _render_bill(context: MessageContext, reading: int, bill: Bill, weights: Sequence[int]) -> EmbedSpec:
    view = get_view(context)
    scenario = view.scenario
    values = [scenario.list_values(bill, member.faction) for member in view.members]
    text = join_lines(
        gettext("The bill has a budget of **€{budget}m**, and these policies:", budget=bill.budget),
        formatting.list_policy_proposals(scenario, bill),
        "",
        gettext("Each player's faction, share of the vote, and points for each policy:"),
        (
            f"{context.format_seat(member.seat)}, {formatting.format_faction(scenario, member.faction)},"
            f" {format_weight(weights[member.seat])}: {formatting.format_policy_values(scenario, bill, member_values)}"
            for member, member_values in zip(view.members, values, strict=True)
        ),
        gettext(
            "⚠️ This is the last reading. If the bill fails, each of you scores the opposite of what it is worth to you."
        )
        if reading == MAX_READINGS
        else None,
        format_chart_key(context.entrants, context.format_seat),
    )
    bill_name = scenario.get_definition(bill).name
    chart_data = {
        "title": _BILL_TITLES[reading].format(bill=bill_name),
        "budget": bill.budget,
        "policies": formatting.list_policy_names(scenario, bill),
        "values": values,
        "parties": _build_chart_parties(context, weights),
    }
    alt_text = gettext(
        "The chamber shared out by voting weight, and what each policy on the bill is worth to each faction."
    )
    title = _BILL_TITLES[reading].format(bill=escape_markdown(bill_name))
    return EmbedSpec(title, text, EMBED_COLOUR, ImageSpec("bill", chart_data, alt_text))


def _render_tally(context: MessageContext, tally: VoteTally) -> EmbedSpec:
    title = gettext("The bill passes") if tally.passed else gettext("The bill fails")
    totals = gettext(
        "Yes {yes_weight}, No {no_weight}",
        yes_weight=format_weight(tally.yes_weight),
        no_weight=format_weight(TOTAL_WEIGHT - tally.yes_weight),
    )
    text = join_lines(
        (_describe_shift(context, shift) for shift in tally.shifts),
        (_format_vote_line(context, tally, seat) for seat in range(len(tally.votes))),
        gettext("**{totals}.** To pass, Yes needs more than 50%.", totals=totals),
        _describe_consequence(tally),
        format_chart_key(context.entrants, context.format_seat),
    )
    parties = _build_chart_parties(context, tally.weights)
    chart_data = {"title": f"{title}: {totals}", "parties": parties, "votes": tally.votes}
    alt_text = gettext(
        "The votes as one bar against the halfway line. {totals}. {result}.", totals=totals, result=title
    )
    return EmbedSpec(title, text, EMBED_COLOUR, ImageSpec("vote", chart_data, alt_text))


def _describe_shift(context: MessageContext, shift: AppliedShift) -> str:
    effect = gettext(
        "{name} holds a shift card. For this vote only, {transfers}.",
        name=context.format_seat(shift.seat),
        transfers=_format_transfers(context, shift.transfers),
    )
    return join_lines(effect, format_story_line(context, shift.card))


def _describe_consequence(tally: VoteTally) -> str:
    if tally.passed:
        return gettext("The game is over. Your score starts from what the bill is worth to you.")
    if tally.reading == MAX_READINGS:
        return gettext("The game is over. Your score starts from the opposite of what the bill was worth to you.")
    return gettext("The bill is rewritten for another reading. You keep your cards, except shift cards.")


def _format_vote_line(context: MessageContext, tally: VoteTally, seat: int) -> str:
    is_yes = tally.votes[seat]
    vote = format_vote(is_yes)
    if seat in tally.silent:
        vote = gettext("{vote}, by running out of time", vote=vote)
    if penalty := tally.penalties[seat]:
        vote = ngettext(
            "{vote}. That defies blackmail, and costs {count} point",
            "{vote}. That defies blackmail, and costs {count} points",
            penalty,
            vote=vote,
        )
    return f"{'✅' if is_yes else '❌'} {context.format_seat(seat)}, {format_weight(tally.weights[seat])}: {vote}"
