"""The working of one seat's final score."""

from collections.abc import Iterator

from bot.plugin.message_registry import MessageContext, define_message
from bot.ui.message_spec import ContainerSpec, EmbedSpec, MessageSpec, join_lines
from bot.ui.text import escape_markdown
from cogs.british.formatting import descriptions
from cogs.british.formatting.descriptions import BritishContext
from cogs.shared.score_terms import ScoreTerm, format_own_score_title, format_terms, format_total
from games.british.model.sheets import FORFEIT
from games.british.scenario.constants import FAVOUR_VALUE
from games.british.scoring.election import Election
from games.british.scoring.scores import Result, Score, compute_stand_multipliers, get_weights
from i18n import gettext, ngettext
from i18n.formatting import format_signed


def render_score(context: BritishContext) -> list[ContainerSpec]:
    """Render the working of the score of `context.seat`."""
    assert context.seat is not None
    return [_render_own_score(context, context.seat)]


def render_member_score(context: BritishContext, seat: int) -> list[EmbedSpec]:
    """Render the working of the score of `seat` for any reader, or nothing if the game has no result."""
    if not context.view.result:
        return []
    return [EmbedSpec(gettext("How the score adds up"), _format_working(context, seat), _get_colour(context, seat))]


@define_message("british.election.own_score")
def describe_own_score(context: MessageContext, *, seat: int) -> MessageSpec:
    return MessageSpec(
        gettext("This is how you scored."), containers=[_render_own_score(context.get_render_context(), seat)]
    )


def _get_result(context: BritishContext) -> Result:
    assert context.view.result
    return context.view.result


def _list_scores(context: BritishContext, seat: int) -> list[Score]:
    """Return the score of `seat` in each sitting."""
    return [score for score in _get_result(context).scores if score.member.seat == seat]


def _get_colour(context: BritishContext, seat: int) -> int:
    return descriptions.get_colour(_list_scores(context, seat)[-1].member.party, context.view.scenario)


def _render_own_score(context: BritishContext, seat: int) -> ContainerSpec:
    title = format_own_score_title(_get_result(context).totals[seat])
    return ContainerSpec(title, [_format_working(context, seat)], _get_colour(context, seat))


def _format_working(context: BritishContext, seat: int) -> str:
    return "\n\n".join(_iter_paragraphs(context, seat))


def _iter_paragraphs(context: BritishContext, seat: int) -> Iterator[str]:
    result, scenario, scores = _get_result(context), context.view.scenario, _list_scores(context, seat)
    yield gettext(
        "Government: {party}. On each issue, a stand for it scores the attitude, and a stand against it scores the"
        " opposite.",
        party=escape_markdown(scenario.parties[result.election.winner].full_name),
    )
    for score in scores:
        role = escape_markdown(descriptions.describe_role(score.member, scenario, is_leader=score.leads))
        if len(scores) > 1:
            role = gettext("{role}: {points} in this half", role=role, points=format_signed(score.total))
        yield join_lines(f"__{role}__", _describe_weights(score), format_terms(_iter_issue_terms(context, score)))
        yield format_terms(_iter_career_terms(context, score))
    yield format_total(result.totals[seat])


def _describe_weights(score: Score) -> str:
    own_weight, winner_weight = get_weights(score.member)
    if not own_weight:
        return gettext("With no party, only the government's stands count, ×{weight}.", weight=winner_weight)
    return gettext(
        "Own party's stands count ×{own_weight}, the government's ×{winner_weight}.",
        own_weight=own_weight,
        winner_weight=winner_weight,
    )


def _iter_issue_terms(context: BritishContext, score: Score) -> Iterator[ScoreTerm]:
    election, party = _get_result(context).election, score.member.party
    for issue, (own_multiplier, winner_multiplier) in enumerate(compute_stand_multipliers(score.member, election)):
        attitude = score.hand[issue]
        fields = {
            "issue": escape_markdown(context.view.scenario.issue_names[issue]),
            "attitude": format_signed(attitude),
            "winner_stand": descriptions.format_stand(election.get_stand(election.winner, issue)),
            "winner_points": format_signed(attitude * winner_multiplier),
        }
        if party is None:
            reason = gettext("{issue}, attitude {attitude}: government {winner_stand} ({winner_points})", **fields)
        else:
            reason = gettext(
                "{issue}, attitude {attitude}: own party {own_stand} ({own_points}),"
                " government {winner_stand} ({winner_points})",
                own_stand=descriptions.format_stand(election.get_stand(party, issue)),
                own_points=format_signed(attitude * own_multiplier),
                **fields,
            )
        yield ScoreTerm(score.issue_points[issue], reason)


def _iter_career_terms(context: BritishContext, score: Score) -> Iterator[ScoreTerm]:
    """Yield the terms of `score` for the seat, office, favours and each forfeit."""
    election, member = _get_result(context).election, score.member
    yield ScoreTerm(score.seat_points, _describe_seat(score, election))
    yield ScoreTerm(score.office_points, " ".join(_iter_office_sentences(score)))
    favours = ngettext(
        "{count} favour held, worth {value} points.",
        "{count} favours held, worth {value} points each.",
        member.favours,
        value=FAVOUR_VALUE,
    )
    yield ScoreTerm(score.favour_points, favours)
    for line in member.sheet:
        if line.status is FORFEIT:
            terms = descriptions.describe_terms(line.promise, context.format_seat, context.view.scenario)
            yield ScoreTerm(
                -line.promise.stake, gettext("Stake forfeited for breaking a promise {terms}.", terms=terms)
            )


def _describe_seat(score: Score, election: Election) -> str:
    member, limit = score.member, score.member.constituency.falls_to
    if member.party is None:
        return gettext("Seat lost: an Independent is never re-elected.")
    if member.has_crossed_floor and score.keeps_seat:
        return gettext("Seat kept: changing party needs a roll of 5 or 6, and it was {die}.", die=score.die)
    if member.has_crossed_floor:
        return gettext("Seat lost: changing party needs a roll of 5 or 6, and it was {die}.", die=score.die)
    if limit is None:
        return gettext("Seat kept: it is safe from any swing.")
    swing = election.get_swing_against(member.party)
    if swing <= 0:
        return gettext("Seat kept: there was no swing against the party.")
    fields = {"swing": swing, "limit": limit}
    if not score.keeps_seat:
        return gettext("Seat lost: the swing against the party was {swing}%, and {limit}% loses it.", **fields)
    if swing < limit:
        return gettext(
            "Seat kept: the swing against the party was {swing}%, and it takes {limit}% to lose it.", **fields
        )
    return gettext(
        "Seat kept despite a {swing}% swing against the party: a winning leader is always re-elected.", swing=swing
    )


def _iter_office_sentences(score: Score) -> Iterator[str]:
    member = score.member
    if not member.office_value:
        yield gettext("Office (a government job): none to win or lose.")
    elif score.office_points > 0:
        yield gettext("Office (a government job) won: the party won and the seat was kept.")
    elif score.keeps_seat:
        yield gettext("Office (a government job) missed: the party lost the election.")
    else:
        yield gettext("Office (a government job) missed: the seat was lost.")
    if member.has_led:
        yield gettext("It is worth {value} to anyone who has led a party.", value=member.office_value)
    elif member.patronage:
        yield gettext(
            "The leader's Patronage raised its worth from {office} to {value}.",
            office=member.office,
            value=member.office_value,
        )
    if 0 < score.office_points < member.office_value:
        yield gettext("Having left a party halves the {value}.", value=member.office_value)
