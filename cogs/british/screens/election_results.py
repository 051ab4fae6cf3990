"""The sequence of messages that reports the election, and the exported score sheet."""

from collections.abc import Iterator
from typing import Any

from bot.plugin.message_registry import MessageContext, define_message
from bot.plugin.presenter import ChannelPost, Notification, SecretNotification
from bot.ui.buttons import build_member_info_button
from bot.ui.message_spec import EmbedSpec, ImageSpec, MessageSpec, join_lines
from bot.ui.text import escape_markdown
from cogs.british.formatting import descriptions
from cogs.british.formatting.descriptions import BritishContext
from cogs.british.formatting.labels import format_issue_stand
from cogs.british.formatting.messages import get_scenario
from cogs.british.screens import charts, scores
from cogs.shared.chart_labels import format_chart_key
from cogs.shared.score_terms import build_score_button
from games.british.model.sheets import FORFEIT
from games.british.scenario.constants import Conflict, Party
from games.british.scenario.definition import BritishScenario
from games.british.scenario.setup import is_default_scenario
from games.british.scoring.election import ConferenceDecision, Election, Swing
from games.british.scoring.scores import Result, Score
from i18n import gettext, lazy_gettext, ngettext
from i18n.formatting import format_signed

POST_DELAY_SECONDS = 7
DIE_FACE_COUNT = 6

_HANDS_TITLE = lazy_gettext("Every hand, and how it scored")


def list_reveal_titles(scenario: BritishScenario) -> list[str]:
    """Return the titles of the embeds that publish dice or hands in a game of `scenario`."""
    return [*(_format_conference_title(party, scenario) for party in Party), str(_HANDS_TITLE)]


def report_election(context: BritishContext) -> Iterator[Notification]:
    """Yield the posts that report the election, with each player's own score between the winner and the scores."""
    human_seats = list(context.seats_by_user_id.values())
    yield ChannelPost(describe_dissolution(), mention_seats=human_seats)
    for message in (*(describe_conference(party=party) for party in Party), describe_swings(), describe_winner()):
        yield ChannelPost(message, delay_seconds=POST_DELAY_SECONDS)
    for seat in human_seats:
        yield SecretNotification(seat, scores.describe_own_score(seat=seat), prefers_reply=True)
    yield ChannelPost(describe_hands(), delay_seconds=2 * POST_DELAY_SECONDS)
    yield ChannelPost(describe_scores())
    yield ChannelPost(describe_summary(), delay_seconds=POST_DELAY_SECONDS)


@define_message("british.election.dissolution")
def describe_dissolution(context: MessageContext) -> str:
    return gettext(
        "**Parliament is dissolved.** There are no more moves, and the election follows. First, each party's"
        " conference (a meeting of its supporters) accepts or rejects each of the party's stands."
    )


@define_message("british.election.conference")
def describe_conference(context: MessageContext, *, party: Party) -> MessageSpec:
    return MessageSpec(embeds=[_build_conference_embed(_get_result(context).election, party, get_scenario(context))])


@define_message("british.election.swings")
def describe_swings(context: MessageContext) -> MessageSpec:
    scenario = get_scenario(context)
    embeds = [_build_swings_embed(_get_result(context).election, party, scenario) for party in Party]
    text = gettext(
        "**Swing** is the share of voters who change party. A plus brings voters to a party, and a minus sends them"
        " to the other."
    )
    return MessageSpec(text, embeds)


@define_message("british.election.winner")
def describe_winner(context: MessageContext) -> MessageSpec:
    return MessageSpec(embeds=[_build_winner_embed(_get_result(context).election, get_scenario(context))])


@define_message("british.election.hands")
def describe_hands(context: MessageContext) -> MessageSpec:
    render_context = context.get_render_context()
    legend = gettext(
        "Under each name are the secret attitudes (+ for, − against) to: {issues}.",
        issues=", ".join(map(escape_markdown, render_context.view.scenario.issue_names)),
    )
    text = join_lines(
        legend,
        "",
        (_format_score_summary(render_context, score) for score in _get_result(context).scores),
        "",
        gettext("**Who's who** explains anyone's score, line by line."),
    )
    return MessageSpec(embeds=[EmbedSpec(str(_HANDS_TITLE), text)], rows=[[build_member_info_button()]])


@define_message("british.election.scores")
def describe_scores(context: MessageContext) -> MessageSpec:
    embed = _build_scores_embed(context.get_render_context(), _get_result(context))
    return MessageSpec(embeds=[embed], rows=[[build_score_button()]])


@define_message("british.election.summary")
def describe_summary(context: MessageContext) -> MessageSpec:
    text = join_lines(_iter_summary_lines(context.get_render_context(), _get_result(context)))
    return MessageSpec(embeds=[EmbedSpec(gettext("The morning after"), text)])


def build_score_sheet(context: BritishContext) -> list[tuple[int, dict[str, Any]]]:
    """Return the seat and the CSV columns of each score in the finished game."""
    scenario = context.view.scenario
    assert context.view.result
    return [
        (
            score.member.seat,
            {
                "first party": str(score.member.history[0]),
                "last party": str(score.member.party or "independent"),
            }
            | {f"{scenario.issue_names[issue]} attitude": score.hand[issue] for issue in scenario.issue_indexes}
            | _get_points_by_source(score)
            | {"score": score.total},
        )
        for score in context.view.result.scores
    ]


def _get_result(context: MessageContext) -> Result:
    """Return the result from the stored game, so that no queued message needs a copy of it."""
    render_context: BritishContext = context.get_render_context()
    assert render_context.view.result
    return render_context.view.result


def _get_points_by_source(score: Score) -> dict[str, float]:
    return {
        "issues": sum(score.issue_points),
        "seat": score.seat_points,
        "office": score.office_points,
        "favours": score.favour_points,
        "forfeits": score.forfeit_points,
    }


def _format_conference_title(party: Party, scenario: BritishScenario) -> str:
    return charts.CONFERENCE_TITLE.format(party=scenario.parties[party].name)


def _describe_decision(decision: ConferenceDecision, scenario: BritishScenario) -> str:
    stand = format_issue_stand(f"**{scenario.issue_names[decision.issue]}**", decision.stand)
    if decision.is_accepted:
        outcome = gettext("✅ {stand}: accepted", stand=stand)
    else:
        outcome = gettext("❌ {stand}: **rejected**", stand=stand)
    if decision.sixths >= DIE_FACE_COUNT:
        return gettext("{outcome}, whatever the roll", outcome=outcome)
    if decision.sixths < 1:
        roll = gettext("No roll could save it.")
    else:
        roll = gettext("Rolled {die}, needed {sixths} or less.", die=decision.die, sixths=decision.sixths)
    if decision.disunity:
        roll = ngettext(
            "{roll} That allows for {count} Disunity card.",
            "{roll} That allows for {count} Disunity cards.",
            decision.disunity,
            roll=roll,
        )
    return f"{outcome}\n↳ {roll}"


def _describe_defeats(election: Election, party: Party) -> str:
    for swing in election.swings:
        if swing.party is party and swing.cause is Conflict.DEFEAT:
            return ngettext(
                "{count} rejection costs the party **{percent}%** of voters. The stand itself does not change.",
                "{count} rejections cost the party **{percent}%** of voters. The stands themselves do not change.",
                swing.count,
                percent=_format_magnitude(swing.amount),
            )
    return gettext("Nothing is rejected, so the conference costs the party no voters.")


def _build_conference_embed(election: Election, party: Party, scenario: BritishScenario) -> EmbedSpec:
    decisions = election.conferences[party]
    party_name, colour = scenario.parties[party].name, descriptions.get_colour(party, scenario)
    chart_rows = [
        [format_issue_stand(scenario.issue_names[decision.issue], decision.stand), decision.sixths, decision.die]
        for decision in decisions
    ]
    alt_text = gettext(
        "The {party} conference rejects {rejected_count} of the {issue_count} stands. The text gives each result.",
        party=party_name,
        rejected_count=sum(not decision.is_accepted for decision in decisions),
        issue_count=descriptions.format_issue_count(scenario),
    )
    return EmbedSpec(
        _format_conference_title(party, scenario),
        join_lines(
            gettext("One die is rolled for each stand. The less the supporters like it, the lower the roll must be."),
            (_describe_decision(decision, scenario) for decision in decisions),
            _describe_defeats(election, party),
        ),
        colour,
        ImageSpec("conference", {"party": party_name, "colour": colour, "decisions": chart_rows}, alt_text),
    )


def _describe_swing_cause(election: Election, swing: Swing, scenario: BritishScenario) -> str:
    if isinstance(swing.cause, int):
        return format_issue_stand(scenario.issue_names[swing.cause], election.get_stand(swing.party, swing.cause))
    multiplier = f" ×{swing.count}" if swing.count > 1 else ""
    return f"{descriptions.CONFLICT_LABELS[swing.cause]}{multiplier}"


def _describe_swing(election: Election, swing: Swing, scenario: BritishScenario) -> str:
    cause = _describe_swing_cause(election, swing, scenario)
    if isinstance(swing.cause, int):
        cause = gettext("{stand}: a popular stand that only this party took", stand=cause)
    return f"{descriptions.format_percent(swing.amount)} {cause}"


def _build_swings_embed(election: Election, party: Party, scenario: BritishScenario) -> EmbedSpec:
    swings = [swing for swing in election.swings if swing.party is party]
    lines = [_describe_swing(election, swing, scenario) for swing in swings]
    total = descriptions.format_percent(sum(swing.amount for swing in swings))
    return EmbedSpec(
        gettext("Swing to {party}", party=scenario.parties[party].full_name),
        join_lines(lines, gettext("**{swing} in all**", swing=total))
        if lines
        else gettext("Nothing that this party did moved any voters."),
        descriptions.get_colour(party, scenario),
    )


def _format_magnitude(hundredths: int) -> str:
    return format(abs(hundredths) / 100, "g")


def _format_directed_swing(hundredths: int, scenario: BritishScenario) -> str:
    """Format a swing to Labour of `hundredths` of a percent as a swing to whichever party gains."""
    if not hundredths:
        return gettext("0% to either party")
    party = scenario.parties.labour if hundredths > 0 else scenario.parties.conservative
    return gettext("{swing}% to {party}", swing=_format_magnitude(hundredths), party=party.collective_name)


def _describe_total_swing(election: Election, scenario: BritishScenario) -> str:
    exact_swing = _format_directed_swing(election.exact_swing, scenario)
    if not election.exact_swing:
        return gettext("In all there is **no swing**.")
    if not election.swing:
        return gettext("In all that is {swing}. Under 0.5% counts as **no swing**.", swing=exact_swing)
    if election.exact_swing == 100 * election.swing:
        return gettext("In all the swing is **{swing}**.", swing=exact_swing)
    return gettext(
        "In all that is {swing}, rounded to a swing of **{percent}%**.", swing=exact_swing, percent=abs(election.swing)
    )


def _build_winner_embed(election: Election, scenario: BritishScenario) -> EmbedSpec:
    winner = scenario.parties[election.winner]
    if winner.plural_name:
        title = gettext("{party} win the election", party=winner.capitalized_name)
    else:
        title = gettext("{party} wins the election", party=winner.capitalized_name)
    exact_swing = _format_directed_swing(election.exact_swing, scenario)
    final_lead = descriptions.describe_lead(election.final_lead, scenario)
    text = join_lines(
        gettext(
            "Policy and party conflict, both parties together: {swing}.",
            swing=_format_directed_swing(election.exact_swing - election.random_swing, scenario),
        ),
        gettext(
            "Luck (the cut of the pack, a random card): {swing}.",
            swing=_format_directed_swing(election.random_swing, scenario),
        ),
        _describe_total_swing(election, scenario),
        "",
        gettext("At the start: {lead}.", lead=descriptions.describe_lead(election.initial_lead, scenario)),
        gettext(
            "One party gains what the other loses, so the lead moves by {percent}%.",
            percent=abs(election.final_lead - election.initial_lead),
        )
        if election.swing
        else None,
        gettext("Result: **{lead}.** The winner forms the government.", lead=final_lead),
    )
    causes = [
        [
            f"{scenario.parties[swing.party].name[:3]}: {_describe_swing_cause(election, swing, scenario)}",
            swing.party.sign * swing.amount,
        ]
        for swing in election.swings
    ]
    chart_parameters = {
        "lead": election.initial_lead,
        "swing": election.exact_swing,
        "headline": final_lead,
        "causes": [*causes, [gettext("Luck"), election.random_swing]],
    }
    if not is_default_scenario(scenario):
        chart_parameters["parties"] = charts.list_party_styles(scenario)
    alt_text = gettext(
        "A swingometer, with a bar for each cause. The swing is {swing}. {outcome}.", swing=exact_swing, outcome=title
    )
    return EmbedSpec(
        title, text, descriptions.get_colour(election.winner, scenario), ImageSpec("swing", chart_parameters, alt_text)
    )


def _format_score_summary(context: BritishContext, score: Score) -> str:
    """Return the total of `score`, each source of points that is not zero, and the attitudes."""
    subtotals = [
        f"{charts.SCORE_SOURCE_LABELS[source]} {format_signed(points)}"
        for source, points in _get_points_by_source(score).items()
        if points or source == "issues"
    ]
    summary = gettext(
        "{name} scores **{total}**: {subtotals}",
        name=context.format_seat(score.member.seat),
        total=format_signed(score.total),
        subtotals=", ".join(subtotals),
    )
    return join_lines(summary, f"-# {', '.join(map(format_signed, score.hand))}")


def _build_scores_embed(context: BritishContext, result: Result) -> EmbedSpec:
    winner_line = ngettext(
        "🏆 {winners} wins the game.",
        "🏆 {winners} share the game.",
        len(result.winners),
        winners=context.format_seats(result.winners),
    )
    chart_rows = []
    for seat in sorted(range(len(result.totals)), key=lambda seat: -result.totals[seat]):
        halves = [_get_points_by_source(score) for score in result.scores if score.member.seat == seat]
        points_by_source = {source: sum(half[source] for half in halves) for source in halves[0]}
        chart_rows.append([context.entrants[seat].name, seat, points_by_source])
    alt_text = gettext(
        "Each member's score as a bar, split into issues, seat, office, favours and forfeits. The text gives"
        " every figure."
    )
    text = join_lines(
        winner_line,
        "",
        context.format_score_rows(result.totals),
        format_chart_key(context.entrants, context.format_seat),
    )
    return EmbedSpec(gettext("The scores"), text, image=ImageSpec("scores", {"rows": chart_rows}, alt_text))


def _iter_summary_lines(context: BritishContext, result: Result) -> Iterator[str]:
    members = [score.member for score in result.scores]
    forfeit_entries = [
        ngettext(
            "{name} ({promise_count} broken, costing {count} point)",
            "{name} ({promise_count} broken, costing {count} points)",
            member.forfeited_points,
            name=context.format_seat(member.seat),
            promise_count=promise_count,
        )
        for member in members
        if (promise_count := sum(line.status is FORFEIT for line in member.sheet))
    ]
    lost_seats = dict.fromkeys(score.member.seat for score in result.scores if not score.keeps_seat)
    yield gettext("**Broke promises**: {members}", members=", ".join(forfeit_entries) or gettext("nobody"))
    yield gettext("**Lost their seats**: {members}", members=context.format_seats(lost_seats))
    yield gettext(
        "**Had been bluffing**: {members}",
        members=context.format_seats(context.bluffer_seats),
    )
