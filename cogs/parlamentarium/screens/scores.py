"""The working of each seat's final score, and the messages that report the scores."""

from collections.abc import Iterator

from bot.plugin.message_registry import MessageContext, define_message
from bot.ui.message_spec import ContainerSpec, EmbedSpec, MessageSpec, join_lines
from bot.ui.text import escape_markdown
from cogs.parlamentarium import formatting
from cogs.parlamentarium.formatting import EMBED_COLOUR, ParlamentariumContext
from cogs.parlamentarium.messages import HANDS_TITLE, get_view
from cogs.shared.score_terms import ScoreTerm, build_score_button, format_own_score_title, format_terms, format_total
from games.parlamentarium.model.scoring import Result, Score, compute_penalty, compute_score
from games.parlamentarium.view import View
from i18n import gettext, ngettext
from i18n.formatting import format_signed


def render_score(context: ParlamentariumContext) -> list[ContainerSpec]:
    """Render the working of the score of `context.seat`."""
    assert context.seat is not None
    return [_render_own_score(context.view, context.seat)]


@define_message("parlamentarium.own_score")
def describe_own_score(context: MessageContext, *, seat: int) -> MessageSpec:
    return MessageSpec(gettext("This is how you scored."), containers=[_render_own_score(get_view(context), seat)])


@define_message("parlamentarium.hands")
def describe_hands(context: MessageContext) -> MessageSpec:
    render_context = context.get_render_context()
    scores = _get_result(render_context.view).scores
    text = "\n\n".join(_format_summary(render_context, score) for score in scores)
    return MessageSpec(embeds=[EmbedSpec(str(HANDS_TITLE), text, EMBED_COLOUR)])


@define_message("parlamentarium.scores")
def describe_scores(context: MessageContext) -> MessageSpec:
    result = _get_result(get_view(context))
    headline = ngettext(
        "🏆 {names} wins the game.",
        "🏆 {names} share the game.",
        len(result.winners),
        names=context.format_seats(result.winners),
    )
    rows = context.get_render_context().format_score_rows([score.total for score in result.scores])
    embed = EmbedSpec(gettext("The scores"), join_lines(headline, "", rows), EMBED_COLOUR)
    return MessageSpec(embeds=[embed], rows=[[build_score_button()]])


def _get_result(view: View) -> Result:
    assert view.result
    return view.result


def _render_own_score(view: View, seat: int) -> ContainerSpec:
    result = _get_result(view)
    score, interest = result.scores[seat], format_signed(result.scores[seat].interest)
    if result.tally.passed:
        subtotal = gettext("So the bill was worth {interest} to you, and it passed.", interest=interest)
    else:
        subtotal = gettext("So the bill was worth {interest} to you, but it failed.", interest=interest)
    paragraphs = [
        format_terms(_iter_interest_terms(view, score)),
        join_lines(subtotal, format_terms(_iter_vote_terms(view, score))),
        format_total(score.total),
    ]
    return ContainerSpec(format_own_score_title(score.total), ["\n\n".join(paragraphs)], EMBED_COLOUR)


def _iter_interest_terms(view: View, score: Score) -> Iterator[ScoreTerm]:
    """Yield the terms that sum to `score.interest`."""
    bill, faction = _get_result(view).tally.bill, formatting.format_faction(view.scenario, score.faction)
    for name, value in zip(formatting.list_policy_names(view.scenario, bill), score.policy_values, strict=True):
        reason = gettext(
            "{policy}: its value to your faction, {faction}", policy=escape_markdown(name), faction=faction
        )
        yield ScoreTerm(value, reason)
    for card, value in zip(score.info, score.info_values, strict=True):
        reason = gettext(
            "Card “{card}”. {status}",
            card=formatting.format_info_cards(view, card),
            status=formatting.describe_card_status(view.scenario, bill, card),
        )
        yield ScoreTerm(value, reason)


def _iter_vote_terms(view: View, score: Score) -> Iterator[ScoreTerm]:
    """Yield the terms that take `score.interest` to `score.total`: the reversal, and each penalty."""
    points = compute_score(score.interest, 0, _get_result(view).tally.passed)
    if points != score.interest:
        reason = gettext(
            "The last reading failed, so {interest} becomes {points}",
            interest=format_signed(score.interest),
            points=format_signed(points),
        )
        yield ScoreTerm(points - score.interest, reason)
    for tally in view.tallies:
        is_yes = tally.votes[score.seat]
        for card in tally.blackmail[score.seat]:
            if penalty := compute_penalty(is_yes, [card]):
                reason = gettext(
                    "{reading}: blackmailed to vote {demand}, but the vote was {vote}",
                    reading=formatting.READING_TITLES[tally.reading],
                    demand=formatting.format_vote(not is_yes),
                    vote=formatting.format_vote(is_yes),
                )
                yield ScoreTerm(-penalty, reason)


def _format_summary(context: ParlamentariumContext, score: Score) -> str:
    """Return the public working of `score`, with one term for the faction and one for the info cards."""
    view = context.view
    card_values = list(zip(score.info, score.info_values, strict=True))
    counted_cards = formatting.format_info_cards(view, *(card for card, value in card_values if value))
    other_cards = formatting.format_info_cards(view, *(card for card, value in card_values if not value))
    faction_reason = gettext(
        "{faction}: {policy_values}",
        faction=formatting.format_faction(view.scenario, score.faction),
        policy_values=formatting.format_policy_values(view.scenario, _get_result(view).tally.bill, score.policy_values),
    )
    terms = [ScoreTerm(sum(score.policy_values), faction_reason)]
    if counted_cards:
        terms.append(ScoreTerm(sum(score.info_values), gettext("Cards: {cards}", cards=counted_cards)))
    return join_lines(
        gettext("{name} scores **{total}**", name=context.format_seat(score.seat), total=format_signed(score.total)),
        format_terms([*terms, *_iter_vote_terms(view, score)]),
        gettext("Cards that did not count: {cards}", cards=other_cards) if other_cards else None,
    )
