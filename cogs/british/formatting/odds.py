"""The figures of a forecast, and the differences between two forecasts."""

from collections.abc import Iterator

from cogs.british.formatting.descriptions import to_sentence_case
from games.british.analysis.forecast import Forecast
from games.british.scenario.constants import Party
from games.british.scenario.definition import BritishScenario
from games.british.scenario.setup import Mode
from games.british.view import View
from i18n import gettext
from i18n.formatting import format_signed

_CERTAINTY_TOLERANCE = 1e-9
"""The rounding error allowed in a sum of probabilities that is exactly 0 or 1."""


def format_probability(probability: float) -> str:
    """Return `probability` in whole percent. Only a certainty is shown as 0% or 100%."""
    percent = round(100 * probability)
    if percent == 0 and probability > _CERTAINTY_TOLERANCE:
        return gettext("under 1%")
    if percent == 100 and probability < 1 - _CERTAINTY_TOLERANCE:
        return gettext("over 99%")
    return gettext("{percent}%", percent=percent)


def format_possessive_name(party: Party, scenario: BritishScenario) -> str:
    """Return the possessive name of `party`, for the start of a line."""
    return to_sentence_case(scenario.parties[party].possessive_name)


def format_expected_score(forecast: Forecast) -> str:
    """Return the expected score of `forecast`, to one decimal place."""
    return format_signed(round(forecast.expected_score, 1))


def compute_score_difference(forecast: Forecast, baseline: Forecast) -> float:
    """Return the difference between the expected scores as they are displayed, so that the figures add up."""
    return round(round(forecast.expected_score, 1) - round(baseline.expected_score, 1), 1)


def format_score_difference(forecast: Forecast, baseline: Forecast) -> str:
    """Return `compute_score_difference` with its sign."""
    return format_signed(compute_score_difference(forecast, baseline))


def describe_win_probability(party: Party, forecast: Forecast, scenario: BritishScenario) -> str:
    """Return a line with the probability that `party` wins the election."""
    return gettext(
        "{party} chance of winning the election: **{probability}**",
        party=format_possessive_name(party, scenario),
        probability=format_probability(forecast.win_probabilities[party]),
    )


def describe_reelection_probability(forecast: Forecast) -> str:
    """Return a line with the probability that the member keeps their seat."""
    return gettext(
        "Your chance of keeping your seat: **{probability}**",
        probability=format_probability(forecast.reelection_probability),
    )


def describe_expected_score(forecast: Forecast, view: View) -> str:
    """Return a line with the member's expected score."""
    score = format_expected_score(forecast)
    if view.mode is Mode.SUCCESSION and not view.first_half:
        return gettext("On average you can expect to score **{score}** points in this half.", score=score)
    return gettext("On average you can expect to score **{score}** points.", score=score)


def describe_changes(party: Party, before: Forecast, after: Forecast, scenario: BritishScenario) -> Iterator[str]:
    """Yield a line each for the win probability of `party`, the member's seat if it is affected, and their score."""
    name = format_possessive_name(party, scenario)
    old, new = (format_probability(forecast.win_probabilities[party]) for forecast in (before, after))
    if old == new:
        yield gettext("{party} chance of winning: still **{new}**", party=name, new=new)
    else:
        yield gettext("{party} chance of winning: from {old} to **{new}**", party=name, old=old, new=new)
    old, new = (format_probability(forecast.reelection_probability) for forecast in (before, after))
    if old != new:
        yield gettext("Your chance of keeping your seat: from {old} to **{new}**", old=old, new=new)
    old, new = map(format_expected_score, (before, after))
    if old == new:
        yield gettext("Your expected score: still **{new}**", new=new)
    else:
        yield gettext("Your expected score: from {old} to **{new}**", old=old, new=new)
