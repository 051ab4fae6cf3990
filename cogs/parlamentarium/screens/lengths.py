"""A game's lengths: the lobby's options and notes, and the estimated duration."""

from collections.abc import Mapping
from statistics import fmean

from bot.models.session_state import SettingValue
from bot.plugin.lengths import build_length_option, convert_to_play_seconds
from bot.plugin.presenter import LobbyOption
from cogs.parlamentarium.screens.prompts import compute_pass_delays
from games.core.pace import DAY, HOUR, MINUTE, Pace
from games.parlamentarium.scenario.constants import INITIAL_ACTION_COUNT, MAX_READINGS, ROUNDS_PER_READING
from games.parlamentarium.scenario.setup import TIMINGS, ParlamentariumSetup, Timing
from i18n import gettext, lazy_gettext
from i18n.formatting import format_duration

USUAL_READING_COUNT = 2.5
USUAL_TIMEOUT_FRACTION = 0.25
"""Except by post, the part of a turn's or a vote's timeout that a person is assumed to use."""
USUAL_POST_TURN_SECONDS, USUAL_POST_WINDOW_SECONDS, USUAL_POST_VOTE_SECONDS = 6 * HOUR, 2 * HOUR, 9 * HOUR
"""The calendar time that each prompt takes by post, among people who visit twice a day."""

_PACE_NOTES = {
    Pace.LIVE: lazy_gettext("Live pace: {turn_time} a turn."),
    Pace.QUICK: lazy_gettext("Quick pace: {turn_time} a turn."),
    Pace.POST: lazy_gettext("By post: {turn_time} a turn."),
}


def build_length_options() -> dict[str, LobbyOption]:
    """Return the lobby options for the lengths, by settings key."""
    return {
        "choice_seconds": build_length_option(
            gettext("Time for a turn or vote"),
            (30, 45, MINUTE, 90, 2 * MINUTE, 3 * MINUTE, 5 * MINUTE),
            (6 * HOUR, 12 * HOUR, DAY, 2 * DAY, 3 * DAY),
        ),
        "window_seconds": build_length_option(
            gettext("Time to answer a card"), (12, 20, 30, 45, MINUTE), (HOUR, 3 * HOUR, 6 * HOUR, 12 * HOUR, DAY)
        ),
    }


def read_chosen_timing(pace: Pace, settings: Mapping[str, SettingValue]) -> Timing:
    """Return the lengths in `settings`, or else those of `pace`, as the host reads them."""
    default = TIMINGS[pace]
    return Timing(
        int(settings.get("choice_seconds", default.choice_seconds)),
        int(settings.get("window_seconds", default.window_seconds)),
    )


def build_setup_lengths(pace: Pace, chosen_timing: Timing, day_seconds: int) -> dict[str, int | None]:
    """Return the setup's fields for `chosen_timing`, in play time. One that equals the default of `pace` is None."""
    lengths: dict[str, int | None] = {}
    for name in ("choice_seconds", "window_seconds"):
        seconds = convert_to_play_seconds(getattr(chosen_timing, name), day_seconds)
        lengths[name] = None if seconds == getattr(TIMINGS[pace], name) else seconds
    return lengths


def compute_max_duration(setup: ParlamentariumSetup) -> int:
    """Return the upper bound on the play time, in seconds."""
    timing, seat_count = setup.timing, len(setup.entrants)
    turn_count = ROUNDS_PER_READING * seat_count
    # Each turn can open a trade. Every card played opens a window, and so does each reaction to one. A reaction is
    # not replaced within a reading, which limits them to the initial hands.
    window_count = turn_count + INITIAL_ACTION_COUNT * seat_count
    return MAX_READINGS * ((2 * turn_count + 1) * timing.choice_seconds + window_count * timing.window_seconds)


def estimate_duration(setup: ParlamentariumSetup, human_count: int, day_seconds: int) -> float:
    """Return the usual play time in seconds. Computer players are assumed to take none."""
    timing = setup.timing
    if setup.pace is Pace.POST:
        active_fraction = day_seconds / DAY
        turn_seconds = min(active_fraction * USUAL_POST_TURN_SECONDS, timing.choice_seconds)
        window_seconds = min(active_fraction * USUAL_POST_WINDOW_SECONDS, timing.window_seconds)
        vote_seconds = min(active_fraction * USUAL_POST_VOTE_SECONDS, timing.choice_seconds)
    else:
        # People do not play more slowly because the host allows it.
        usual_seconds = USUAL_TIMEOUT_FRACTION * min(timing.choice_seconds, TIMINGS[Pace.LIVE].choice_seconds)
        turn_seconds = vote_seconds = usual_seconds
        window_seconds = fmean(filter(None, compute_pass_delays(setup.pace, timing.window_seconds)))
    round_seconds = human_count * turn_seconds + len(setup.entrants) * window_seconds
    return USUAL_READING_COUNT * (ROUNDS_PER_READING * round_seconds + vote_seconds)


def describe_pace(pace: Pace, chosen_timing: Timing) -> str:
    """Return the lobby's note on `pace` and `chosen_timing`."""
    delays = compute_pass_delays(pace, chosen_timing.window_seconds)
    default_time, window_time = format_duration(delays.default_seconds), format_duration(chosen_timing.window_seconds)
    if delays.harmful_seconds:
        reaction_note = gettext(
            "A card can be answered for {default_time}, or {harmful_time} if it harms a person."
            " **More time** makes that {window_time}.",
            default_time=default_time,
            harmful_time=format_duration(delays.harmful_seconds),
            window_time=window_time,
        )
    elif default_time == window_time:
        reaction_note = gettext("A card can be answered for {window_time}.", window_time=window_time)
    else:
        reaction_note = gettext(
            "A card can be answered for {default_time}, or {window_time} by someone at whom it is aimed.",
            default_time=default_time,
            window_time=window_time,
        )
    return f"{_PACE_NOTES[pace].format(turn_time=format_duration(chosen_timing.choice_seconds))} {reaction_note}"
