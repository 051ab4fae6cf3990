"""The price of a move, from a comparison of the seat's views before and after it."""

from collections.abc import Iterator

from bot.ui.message_spec import join_lines
from cogs.british.formatting import odds
from cogs.british.formatting.descriptions import BritishContext
from games.british.analysis import previews, whips
from games.british.analysis.forecast import Forecast, compute_base_election, compute_forecast
from games.british.scenario.constants import Party
from games.british.scoring import scores
from games.british.view import View
from i18n import gettext
from i18n.formatting import format_list, format_signed


def compute_allowed_forecast(view: View) -> Forecast | None:
    """Return the forecast for `view`, or None if the host has disabled forecasts."""
    return compute_forecast(view) if view.is_forecast_enabled else None


def describe_forecast_change(party: Party, baseline: Forecast | None, view_after: View) -> Iterator[str]:
    """Yield the lines that compare `baseline`, if there is one, with the forecast for `view_after`.

    Unsettled stands are held constant.
    """
    if baseline:
        forecast = compute_forecast(view_after, baseline.assumed_stands)
        yield from odds.describe_changes(party, baseline, forecast, view_after.scenario)


def compute_swing_change(party: Party, view: View, view_after: View) -> int:
    """Return the swing that `party` gains between `view` and `view_after`, in hundredths of a percent."""
    return previews.compute_card_swing(view_after, party) - previews.compute_card_swing(view, party)


def describe_swing_change(party: Party, view: View, view_after: View) -> str:
    """Return a sentence with the swing that `party` gains or loses between `view` and `view_after`."""
    swing = compute_swing_change(party, view, view_after)
    fields = {"party": view.scenario.parties[party].collective_name, "percent": format_swing_size(swing)}
    if swing < 0:
        return gettext("At the election, {percent} of voters swing away from {party}.", **fields)
    if swing > 0:
        return gettext("At the election, {percent} of voters swing to {party}.", **fields)
    return gettext("In total, no voters swing to or from {party}.", **fields)


def describe_election_price(party: Party, view: View, view_after: View) -> str:
    """Return the change in the swing to `party` and, if forecasts are enabled, in the forecast."""
    return join_lines(
        describe_swing_change(party, view, view_after),
        describe_forecast_change(party, compute_allowed_forecast(view), view_after),
    )


def format_swing_size(hundredths: int) -> str:
    """Return the magnitude of a swing of `hundredths` of a percent."""
    return gettext("{percent}%", percent=format(abs(hundredths) / 100, "g"))


def compute_seat_points(view: View, *, is_seat_kept: bool) -> int:
    """Return what the member's seat scores."""
    election = compute_base_election(whips.get_houses(view), view.initial_lead)
    return scores.score_seat_and_office(view.me, election, is_seat_kept=is_seat_kept)[0]


def describe_application_price(context: BritishContext, party: Party) -> str:
    """Return a line each for the seat and the office of `context.seat`, an Independent, if `party` admits them.

    Raise `IllegalMove` if `party` is not sitting.
    """
    view = context.view
    view_after = previews.simulate_admission(view, party)
    baseline = compute_allowed_forecast(view)
    return join_lines(
        describe_seat_and_office(view_after),
        odds.describe_reelection_probability(compute_forecast(view_after, baseline.assumed_stands))
        if baseline
        else None,
    )


def describe_seat_and_office(view: View) -> Iterator[str]:
    """Yield what the seat and any office score for a member who has joined a party, and on what conditions."""
    member = view.me
    assert member.party
    party_name = view.scenario.parties[member.party].collective_name
    yield gettext(
        "**Seat**: {gain} points if you keep it, {loss} if not. {condition}",
        gain=format_signed(compute_seat_points(view, is_seat_kept=True)),
        loss=format_signed(compute_seat_points(view, is_seat_kept=False)),
        condition=_describe_reelection_condition(view, party_name),
    )
    gain, loss = scores.compute_office_points(member)
    if loss:
        yield gettext(
            "**Office**: {gain} points if you keep your seat and your party wins, otherwise {loss}.",
            gain=format_signed(gain),
            loss=format_signed(loss),
        )


def _describe_reelection_condition(view: View, party_name: str) -> str:
    member = view.me
    if member.has_crossed_floor:
        election = compute_base_election(whips.get_houses(view), view.initial_lead)
        rolls = [
            str(die)
            for die in scores.list_seat_rolls(member)
            if scores.is_reelected(member, election, is_leader=False, die=die)
        ]
        return gettext("You keep it only if a die shows {rolls}.", rolls=format_list(rolls, "or"))
    if swing := member.constituency.falls_to:
        return gettext(
            "You lose it if {percent}% of voters or more swing away from {party}.", percent=swing, party=party_name
        )
    return gettext("It is safe, so you keep it.")
