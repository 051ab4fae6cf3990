"""The British game's lobby options, and the assignment of a lobby's players to seats and parties."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from bot.models.session_state import Player, SettingValue
from bot.plugin.lengths import build_length_option, compute_briefing_seconds, convert_to_play_seconds
from bot.plugin.presenter import (
    LobbyOption,
    SeatingPlan,
    build_opponents_option,
    build_pace_option,
    format_resize_advice,
)
from cogs.british.formatting import descriptions
from games.british import BritishSetup, Mode, Party
from games.british.scenario.constants import LABOUR, PARTY_SIZES
from games.british.scenario.definition import BritishScenario
from games.british.scenario.setup import Timing, get_default_scenario
from games.core.game import Entrant, UserError
from games.core.pace import DAY, HOUR, MINUTE, Pace
from i18n import gettext, lazy_gettext, ngettext, pgettext
from i18n.formatting import format_duration

MIN_PARTY_SIZE, MAX_PARTY_SIZE = PARTY_SIZES[0], PARTY_SIZES[-1]
_MINUTE_CHOICES = (10, 20, 30, 45, 60, 90, 120, 180)
_DAY_CHOICES = (1, 2, 3, 4, 5, 7, 10, 14)
_POST_DEFAULTS = {"minutes": 4 * DAY // MINUTE, "ballot_seconds": 12 * HOUR, "window_seconds": 6 * HOUR}
_PACE_NOTES = {
    Pace.LIVE: lazy_gettext("Live pace: up to {bargaining_time} to bargain, and {ballot_time} for each vote."),
    Pace.QUICK: lazy_gettext("Quick pace: up to {bargaining_time} to bargain, and {ballot_time} for each vote."),
    Pace.POST: lazy_gettext("Post pace: up to {bargaining_time} to bargain, and {ballot_time} for each vote."),
}

CONSTITUENCY_NAMES = (
    "Finchley", "Huyton", "Bromley", "Ebbw Vale", "Kinross", "Belper", "Saffron Walden", "Blackburn",
    "Bexley", "Grimsby", "Barnet", "Dundee", "Orpington", "Jarrow", "Woodford", "Poplar", "Wirral",
    "Coventry", "Monmouth", "Stechford", "Torrington", "Cardiff", "Penrith", "Lanark",
)  # fmt: skip


def build_lobby_options() -> dict[str, LobbyOption]:
    """Build the options that the host can set, by settings key."""
    size_labels: dict[SettingValue, str] = {
        size: ngettext("{count} member", "{count} members", size) for size in PARTY_SIZES
    }
    default_size_label = ngettext(
        "its people, and at least {count} member", "its people, and at least {count} members", MIN_PARTY_SIZE
    )
    return {
        "mode": LobbyOption(
            gettext("Mode"),
            {Mode.TEAMS: gettext("Two teams at once"), Mode.SUCCESSION: gettext("Each party in turn")},
            gettext("two teams at once"),
        ),
        "pace": build_pace_option(gettext("live, or quick for a small group")),
        "minutes": build_length_option(
            gettext("Time to bargain"),
            [minutes * MINUTE for minutes in _MINUTE_CHOICES],
            [days * DAY for days in _DAY_CHOICES],
            MINUTE,
        ),
        "labour": LobbyOption(gettext("Labour's size"), size_labels, default_size_label),
        "conservative": LobbyOption(gettext("The Conservatives' size"), size_labels, default_size_label),
        "opponents": build_opponents_option(),
        "forecast": LobbyOption(
            gettext("Forecasts"),
            {True: pgettext("setting", "On"), False: pgettext("setting", "Off")},
            pgettext("setting", "On"),
        ),
        "ballot_seconds": build_length_option(
            gettext("Time for each vote"),
            (30, 45, MINUTE, 90, 2 * MINUTE, 5 * MINUTE),
            (2 * HOUR, 4 * HOUR, 8 * HOUR, 12 * HOUR, DAY, 2 * DAY),
        ),
        "window_seconds": build_length_option(
            gettext("Time to challenge or break a tie (at most the time for each vote)"),
            (15, 20, 30, 45, MINUTE, 2 * MINUTE),
            (HOUR, 2 * HOUR, 4 * HOUR, 6 * HOUR, 12 * HOUR, DAY),
        ),
    }


def plan_seating(
    players: Sequence[Player], settings: Mapping[str, SettingValue], computers: Iterable[Entrant], day_seconds: int
) -> SeatingPlan:
    """Seat `players` under `settings`, and fill empty seats from `computers`. Raise `UserError` if over capacity."""
    scenario = get_default_scenario()
    mode = Mode(str(settings.get("mode", Mode.TEAMS)))
    is_below_minimum = len(players) < MIN_PARTY_SIZE
    sizes = {party: int(settings[party]) for party in Party if party in settings}
    teams: Mapping[Party | None, Sequence[Player]] = (
        {None: _assign_single_group(players, max(sizes.values(), default=MAX_PARTY_SIZE))}
        if mode is Mode.SUCCESSION
        else _assign_teams(
            players, is_below_minimum, {party: sizes.get(party, MAX_PARTY_SIZE) for party in Party}, scenario
        )
    )
    seats: list[Player | None] = []
    sides: list[Party | None] = []
    for side, team in teams.items():
        requested_sizes = [sizes.get(party, MIN_PARTY_SIZE) for party in ([side] if side else Party)]
        size = max(len(team), *requested_sizes)
        seats += [*team, *[None] * (size - len(team))]
        sides += [side] * size
    computer_entrants = iter(computers)
    pace = Pace(str(settings.get("pace", Pace.QUICK if is_below_minimum else Pace.LIVE)))
    chosen_setup = BritishSetup.model_validate(
        {
            "entrants": [Entrant(name=player.name) if player else next(computer_entrants) for player in seats],
            "parties": [side for side in sides if side],
            "pace": pace,
            "scenario": scenario,
            "skips_idle_windows": pace is Pace.POST,
        }
        | (_POST_DEFAULTS if pace is Pace.POST else {})
        | {name: value for name, value in settings.items() if name in BritishSetup.model_fields}
    )
    setup = _convert_to_play_time(chosen_setup, day_seconds) if pace is Pace.POST else chosen_setup
    timing, issue_count = setup.build_timing(), len(scenario.issues)
    max_seconds = timing.compute_max_sitting_seconds(issue_count)
    usual_seconds = _estimate_sitting_seconds(timing, issue_count, len(players))
    if mode is Mode.SUCCESSION:
        briefing_seconds = compute_briefing_seconds(is_by_post=pace is Pace.POST, day_seconds=day_seconds)
        max_seconds, usual_seconds = 2 * max_seconds + briefing_seconds, 2 * usual_seconds + briefing_seconds / 2
    return SeatingPlan(
        setup,
        seats,
        sides,
        max_seconds,
        list(_iter_notes(chosen_setup, day_seconds)),
        usual_duration_seconds=usual_seconds,
    )


def _convert_to_play_time(setup: BritishSetup, day_seconds: int) -> BritishSetup:
    """Return `setup` with its lengths in the play time of a clock that runs for `day_seconds` a day."""
    timing = setup.build_timing()
    return setup.model_copy(
        update={
            "minutes": convert_to_play_seconds(timing.play, day_seconds) // MINUTE,
            "ballot_seconds": convert_to_play_seconds(timing.ballot, day_seconds),
            "window_seconds": convert_to_play_seconds(timing.window, day_seconds),
        }
    )


def _estimate_sitting_seconds(timing: Timing, issue_count: int, player_count: int) -> float:
    """Return the usual duration of a sitting. Parties settle before the deadline, and a lone player much sooner."""
    bargaining_seconds = timing.play * (2 / 3 if player_count > 1 else 1 / 3)
    # With advance votes, the divisions wait once for the last member and once for a casting vote.
    settling_seconds = timing.ballot + timing.window if timing.skips_idle_windows else issue_count * timing.window
    return bargaining_seconds + settling_seconds + timing.closing


def _iter_notes(setup: BritishSetup, day_seconds: int) -> Iterator[str]:
    """Yield the lines that describe `setup` on the lobby's board. The clock runs for `day_seconds` a day."""
    scenario, timing = setup.scenario, setup.build_timing()
    pace_note = _PACE_NOTES[setup.pace].format(
        bargaining_time=format_duration(timing.play), ballot_time=format_duration(timing.ballot)
    )
    window_note = gettext(
        "You get {window_time} to challenge a leader or break a tie.", window_time=format_duration(timing.window)
    )
    yield f"{pace_note} {window_note}"
    if setup.pace is Pace.POST and day_seconds < DAY:
        yield gettext("A length in hours does not count the quiet hours, so a vote can close later than that.")
    if setup.mode is Mode.SUCCESSION:
        yield gettext(
            "Everyone plays {first_party}, and then {second_party}.",
            first_party=scenario.parties.labour.collective_name,
            second_party=scenario.parties.conservative.collective_name,
        )
    if setup.initial_lead:
        yield gettext("From the last election: {lead}.", lead=descriptions.describe_lead(setup.initial_lead, scenario))
    if not setup.forecast:
        yield gettext("Forecasts are off.")


def _assign_single_group(players: Sequence[Player], capacity: int) -> Sequence[Player]:
    if len(players) <= capacity:
        return players
    if capacity == MAX_PARTY_SIZE:
        raise UserError(
            gettext(
                "Playing each party in turn takes {party_capacity} people at most. Two teams take {total_capacity}.",
                party_capacity=MAX_PARTY_SIZE,
                total_capacity=2 * MAX_PARTY_SIZE,
            )
        )
    error_text = gettext(
        "{player_count} people do not fit in {capacity} seats.", player_count=len(players), capacity=capacity
    )
    raise UserError(f"{error_text} {format_resize_advice()}")


def _assign_teams(
    players: Sequence[Player], is_below_minimum: bool, capacities: Mapping[Party, int], scenario: BritishScenario
) -> dict[Party | None, list[Player]]:
    """Assign each of `players` to the party that they chose.

    A player who chose none joins the smaller party that is below its capacity, or Labour if `is_below_minimum`.
    """
    if len(players) > (total_capacity := sum(capacities.values())):
        error_text = gettext("The House is full, at {capacity} members.", capacity=total_capacity)
        if total_capacity < 2 * MAX_PARTY_SIZE:
            raise UserError(f"{error_text} {format_resize_advice()}")
        raise UserError(error_text + " " + gettext("You can watch, or open a game in another channel."))
    teams = {party: [player for player in players if player.side == party] for party in Party}
    for party, team in teams.items():
        if len(team) > (capacity := capacities[party]):
            error_text = gettext(
                "The {party} benches are full, at {capacity}. Join {other_party}.",
                party=scenario.parties[party].name,
                capacity=capacity,
                other_party=scenario.parties[party.opponent].full_name,
            )
            raise UserError(f"{error_text} {format_resize_advice()}" if capacity < MAX_PARTY_SIZE else error_text)
    for player in players:
        if player.side is None:
            open_parties = [party for party in Party if len(teams[party]) < capacities[party]]
            teams[LABOUR if is_below_minimum else min(open_parties, key=lambda party: len(teams[party]))].append(player)
    return dict(teams.items())
