"""The `/forecast` screen."""

from collections.abc import Iterator
from itertools import compress

from bot.models.session_state import Stage
from bot.ui.message_spec import ButtonSpec, EmbedSpec, MessageSpec, Route, join_lines
from bot.ui.routes import SharedRoute
from bot.ui.wizard import Wizard
from cogs.british.formatting import descriptions, odds
from cogs.british.formatting.descriptions import BritishContext
from cogs.british.formatting.labels import format_issue_stand
from games.british import moves
from games.british.analysis.forecast import Forecast, compute_forecast, compute_forecast_after, settle_promises
from games.british.model.house import Member
from games.british.scenario.constants import FAVOUR_VALUE, Party
from games.british.scenario.definition import BritishScenario
from games.british.scoring.scores import Result
from games.british.view import View
from games.core.game import UserError
from i18n import gettext, pgettext
from i18n.formatting import format_signed


def _get_reference_party(view: View) -> Party:
    """Return the member's party or, for an Independent, their first party."""
    return view.me.party or next(party for party in view.me.history if party)


def render_forecast(wizard: Wizard, context: BritishContext) -> MessageSpec:
    """Render the forecast for `context.seat`, or the result of a finished game. Raise `UserError` if unavailable."""
    view, scenario = context.view.advance_clock(context.play_time), context.view.scenario
    if context.stage is Stage.ABANDONED:
        raise UserError(gettext("That game is over. It was abandoned, so there is no election to forecast."))
    if view.result:
        return _render_result(context, view.result)
    if context.seat is None:
        raise UserError(gettext("A forecast is worked out from a player's hand, and you have no seat in this game."))
    if not view.is_forecast_enabled:
        raise UserError(gettext("The host has turned forecasts off for this game."))
    forecast, party, view_at_bell = compute_forecast(view), _get_reference_party(view), settle_promises(view)
    text = join_lines(
        [odds.describe_win_probability(side, forecast, scenario) for side in Party],
        odds.describe_reelection_probability(forecast),
        odds.describe_expected_score(forecast, view),
        _describe_promise_costs(view.me, view_at_bell.me),
        "",
        gettext(
            "These figures suppose that the game ends now, and that each undecided issue goes the way that looks"
            " likeliest to you. Each party is against every issue not listed here."
        ),
        _iter_assumed_stands(forecast, scenario),
    )
    colour = descriptions.get_colour(party, scenario)
    embeds = [EmbedSpec(gettext("Forecast"), text, colour)]
    if stands_text := join_lines(_describe_stand_values(view_at_bell, party, forecast)):
        legend = gettext("Each is compared with your party taking the opposite stand.")
        embeds.append(EmbedSpec(gettext("The best stands for you"), join_lines(legend, stands_text), colour))
    if moves_text := join_lines(_describe_move_values(view, party, forecast)):
        embeds.append(EmbedSpec(gettext("What other moves would do"), moves_text, colour))
    return MessageSpec(embeds=embeds, rows=[[ButtonSpec(gettext("Back"), Route(SharedRoute.HAND))]])


def _render_result(context: BritishContext, result: Result) -> MessageSpec:
    lead = descriptions.describe_lead(result.election.final_lead, context.view.scenario)
    text = gettext("That game is over, so there is nothing to forecast. {lead}.", lead=lead)
    if context.seat is not None:
        text += " " + gettext("You scored **{score}**.", score=format_signed(result.totals[context.seat]))
    return MessageSpec(
        embeds=[EmbedSpec(gettext("Forecast"), text)], rows=[[ButtonSpec(gettext("Scores"), Route(SharedRoute.STATUS))]]
    )


def _describe_promise_costs(current_member: Member, member_at_bell: Member) -> str | None:
    points = FAVOUR_VALUE * (member_at_bell.favours - current_member.favours) - (
        member_at_bell.forfeited_points - current_member.forfeited_points
    )
    if not points:
        return None
    return gettext(
        "That includes **{points}** for your open promises and those made to you.", points=format_signed(points)
    )


def _iter_assumed_stands(forecast: Forecast, scenario: BritishScenario) -> Iterator[str]:
    for party in Party:
        issue_names = ", ".join(compress(scenario.issue_names, forecast.stands[party]))
        yield gettext(
            "**{party}** for: {issues}",
            party=scenario.parties[party].name,
            issues=issue_names or pgettext("issue list", "nothing"),
        )


def _describe_stand_values(view_at_bell: View, party: Party, current_forecast: Forecast) -> Iterator[str]:
    """Yield the better stand for the member on each open issue of their `party`, and its value.

    `view_at_bell` has its promises settled, which avoids judging them again for each issue.
    """
    scenario, caucus = view_at_bell.scenario, view_at_bell.caucus
    for issue, issue_name in enumerate(scenario.issue_names):
        if not caucus or caucus.stands[issue] is not None:
            continue
        likely_stand = current_forecast.stands[party][issue]
        other_stands = current_forecast.assumed_stands | {(party, issue): not likely_stand}
        forecasts = {likely_stand: current_forecast, not likely_stand: compute_forecast(view_at_bell, other_stands)}
        best_stand = forecasts[True].expected_score >= forecasts[False].expected_score
        best, worst = forecasts[best_stand], forecasts[not best_stand]
        if odds.compute_score_difference(best, worst):
            value = gettext(
                "**{stand}**: **{points}** points to you",
                stand=format_issue_stand(issue_name, best_stand),
                points=odds.format_score_difference(best, worst),
            )
        else:
            value = gettext("**{issue}**: you score the same either way", issue=issue_name)
        yield join_lines(value, _describe_win_difference(party, best, worst, scenario))


def _describe_move_values(view: View, party: Party, current_forecast: Forecast) -> Iterator[str]:
    """Yield the value to the member of each legal move that changes the votes of their `party`."""
    for move in (moves.PlayWeakLeadership(), moves.WithdrawCharge(), moves.Resign()):
        if view.is_legal(move):
            forecast = compute_forecast_after(view, move, current_forecast.assumed_stands)
            value = gettext(
                "**{deed}**: **{points}** points to you",
                deed=descriptions.to_sentence_case(descriptions.describe_deed(move, str, view.scenario)),
                points=odds.format_score_difference(forecast, current_forecast),
            )
            yield join_lines(value, _describe_win_difference(party, forecast, current_forecast, view.scenario))


def _describe_win_difference(
    party: Party, forecast: Forecast, baseline: Forecast, scenario: BritishScenario
) -> str | None:
    """Compare the win probabilities of `party`, or return None if they round to the same percentage."""
    probability, baseline_probability = (
        odds.format_probability(item.win_probabilities[party]) for item in (forecast, baseline)
    )
    if probability == baseline_probability:
        return None
    return "↳ " + gettext(
        "{party} chance of winning: {probability} rather than {baseline}",
        party=odds.format_possessive_name(party, scenario),
        probability=probability,
        baseline=baseline_probability,
    )
