"""Games with a scenario other than the rulebook's: play, storage, replay, validation and screens."""

import json
import re
from dataclasses import replace
from functools import cache
from types import SimpleNamespace

import pytest
from pydantic import TypeAdapter, ValidationError

from bot.models.session_state import Stage
from bot.plugin.message_registry import MessageContext, render_message
from bot.plugin.render_context import RenderContext
from bot.ui.wizard import Wizard
from cogs.british.commands import parse_issue
from cogs.british.flows.bluff import list_possible_values
from cogs.british.presenter import BritishPresenter
from games.british import BritishGame, BritishScenario, BritishSetup, Mode, Party, moves
from games.british.analysis.attitudes import infer_beliefs
from games.british.analysis.forecast import compute_forecast
from games.british.scenario.constants import CONSERVATIVE, LABOUR, MINORITY_FOR, UNANIMOUS_AGAINST
from games.british.scenario.rulebook import RULEBOOK_SCENARIO
from games.core.game import Entrant, UserError
from games.core.record import Record, build_record
from games.core.replay import replay_record
from games.core.simulation import simulate_game
from tests.support.british_driver import AYE, BritishDriver, build_vote

pytestmark = pytest.mark.slow

SCENARIO_ADAPTER = TypeAdapter(BritishScenario)
ISSUE_NAMES = ("Car-free centre", "Housing", "Library", "Turbine", "Parks", "Buses", "Bins", "Pool", "Zoo", "Tram")
RULEBOOK_NAMES = re.compile(
    "|".join([*RULEBOOK_SCENARIO.issue_names, "Labour", "Conservative", r"Minister\b", r"Leader\b", "seven"])
)
MEMBER_DISUNITY_PATHS = (("members", "disunity"), ("member", "disunity"))
PRESENTER = BritishPresenter()


def build_scenario_data(issue_count):
    """Return a scenario as JSON data. Its faction is Conservative, and is led by the last issue."""
    return {
        "title": "Town council",
        "parties": {
            "labour": {"name": "Green", "leader_title": "Convener", "colour": 0x2E8B57, "plural_name": "Greens"},
            "conservative": {"name": "Reform", "leader_title": "Chair", "colour": 0xD2801E},
        },
        "issues": [
            {
                "name": name,
                "popular": index % 2 == 0,
                "swing": 10 * index,
                "labour": {"deck": list(MINORITY_FOR), "conference": [1 + index % 6, 6]},
            }
            for index, name in enumerate(ISSUE_NAMES[:issue_count])
        ],
        "faction": {"party": "conservative", "leading_issue": issue_count - 1, "following_issue": 0},
    }


def build_scenario(issue_count):
    return SCENARIO_ADAPTER.validate_python(build_scenario_data(issue_count))


def deal_game(scenario, player="sincere", mode=Mode.TEAMS, party_size=6):
    parties = tuple(party for party in Party for _ in range(party_size)) if mode is Mode.TEAMS else ()
    entrants = [Entrant(name=f"Seat {seat}", player=player) for seat in range(len(parties) or party_size)]
    setup = BritishSetup(entrants=entrants, parties=parties, mode=mode, minutes=10, initial_lead=-1, scenario=scenario)
    return BritishGame.deal_game(setup, "scenario")


@cache
def play_game(issue_count, player, mode):
    """Return a finished game and its steps."""
    game = deal_game(build_scenario(issue_count), player, mode)
    return game, list(simulate_game(game))


def build_render_context(game, seat=None):
    return RenderContext(game.view(seat), seat, game.state.entrants, {}, game.move_adapter, Stage.PLAYING, 0, None)


def render_posts(game, posts):
    tenures = [SimpleNamespace(seat=seat, entrant=entrant) for seat, entrant in enumerate(game.state.entrants)]
    context = MessageContext(SimpleNamespace(tenures=tenures), lambda: build_render_context(game), len(tenures))
    return [render_message(post.message, context) for post in posts]


@pytest.mark.parametrize("mode", Mode)
@pytest.mark.parametrize("player", ["random", "computer"])
@pytest.mark.parametrize("issue_count", [3, 10])
def test_game_finishes_and_its_record_replays(issue_count, player, mode):
    game, steps = play_game(issue_count, player, mode)
    record = Record.model_validate_json(build_record(game, steps).model_dump_json())
    assert [len(party["stands"]) for party in record.result["parties"].values()] == [issue_count] * 2
    assert {len(member["attitudes"]) for member in record.result["members"]} == {issue_count}
    replayed_game = replay_record(record, BritishGame)
    assert replayed_game.state.setup.scenario == build_scenario(issue_count)
    assert replayed_game.result == game.result == BritishGame.load_json(game.dump_json()).result


def test_largest_setup_replays():
    game = deal_game(build_scenario(10), party_size=12)
    record = Record.model_validate_json(build_record(game, list(simulate_game(game))).model_dump_json())
    assert replay_record(record, BritishGame).result == game.result


def test_record_with_altered_scenario_is_rejected():
    record = build_record(*play_game(3, "computer", Mode.TEAMS))
    record.setup["scenario"]["issues"] *= 4
    with pytest.raises(UserError, match=r"scenario\.issues"):
        replay_record(record, BritishGame)


@pytest.mark.parametrize("mode", Mode)
def test_scenario_is_stored_once_and_restored_in_every_sitting(mode):
    game = deal_game(build_scenario(3), mode=mode)
    for _ in simulate_game(game):
        state_json = game.dump_json()
        loaded_game = BritishGame.load_json(state_json)
        assert state_json.count(b"Town council") == 1
        assert loaded_game.view(0) == game.view(0)
        assert all(sitting.house.scenario is loaded_game.state.setup.scenario for sitting in loaded_game.state.sittings)


def test_default_scenario_is_not_stored():
    equal_scenario = SCENARIO_ADAPTER.validate_json(SCENARIO_ADAPTER.dump_json(RULEBOOK_SCENARIO))
    game = deal_game(equal_scenario)
    assert b'"scenario":' not in game.dump_json()
    assert "scenario" not in game.state.setup.model_dump(mode="json")
    assert BritishGame.load_json(game.dump_json()).view(None).scenario is RULEBOOK_SCENARIO


@pytest.mark.parametrize("issue", [-1, 3, 10**30])
def test_move_with_issue_index_out_of_range_is_rejected(issue):
    driver = BritishDriver(scenario=build_scenario(3))
    for move in (moves.PlayDisunity(issue), moves.MoveOrder((0, issue))):
        with driver.expect_illegal_move("no such issue"):
            driver.ben.play_move(move)
    for seat, deed in (
        (driver.ben, moves.PlayDisunity(issue)),
        (driver.ben, build_vote(issue, AYE)),
        (driver.gus, moves.Adopt(issue, True)),
    ):
        with driver.expect_illegal_move("no such issue"):
            seat.make_promise(deed)
        with driver.expect_illegal_move("no such issue"):
            driver.cat.offer_deal(moves.Resign(), seat.build_act(deed))
    with driver.expect_illegal_move("no such issue"):
        driver.ben.make_promise(moves.Resign(), moves.Stand(LABOUR, issue, True))


def list_issue_fields(node, path=()):
    """Yield the path, container and key of each issue index in the JSON value `node`. A path omits list indexes."""
    for key, value in node.items() if isinstance(node, dict) else enumerate(node):
        value_path = (*path, key) if isinstance(node, dict) else path
        if isinstance(value, dict | list):
            yield from list_issue_fields(value, value_path)
        elif isinstance(value, int) and (
            value_path[-1] in ("issue", "cause", "order", "first") or value_path[-2:] in MEMBER_DISUNITY_PATHS
        ):
            yield value_path, node, key


def generate_stored_states():
    """Yield the JSON of games with an order of business waiting, in a ballot and lost, then of random play."""
    driver = BritishDriver(scenario=build_scenario(3))
    driver.ben.play_move(moves.MoveOrder((1,)))
    driver.cat.play_move(moves.MoveOrder((2,)))
    yield driver.game.dump_json()
    timing = driver.game.view(None).house.timing
    driver.game.expire(timing.ballot + timing.window)
    yield driver.game.dump_json()
    game = deal_game(build_scenario(3), "random")
    for _ in simulate_game(game):
        yield game.dump_json()


def test_load_rejects_issue_index_out_of_range_in_every_field():
    checked_paths = set()
    for state in map(json.loads, generate_stored_states()):
        for path, container, key in list_issue_fields(state):
            if path in checked_paths:
                continue
            checked_paths.add(path)
            valid_issue = container[key]
            for invalid_issue in (-1, 3):
                container[key] = invalid_issue
                with pytest.raises(ValidationError, match=f"issue index {invalid_issue} is out of range for 3 issues"):
                    BritishGame.load_json(json.dumps(state))
            container[key] = valid_issue
    expected_keys = {"disunity", "pledge", "clauses", "waiting", "ballot", "bars", "offers", "closed_offers"}
    assert expected_keys | {"conferences", "swings", "scores"} <= {key for path in checked_paths for key in path}


def test_draft_must_have_one_stand_per_issue():
    driver = BritishDriver(scenario=build_scenario(3))
    with driver.expect_illegal_move("each of the 3 issues"):
        driver.gus.play_move(moves.Draft((True,) * 7))


def test_beliefs_and_forecast_depend_on_the_scenario():
    scenario = build_scenario(3)
    issue = scenario.issues[0]
    changed_issue = replace(issue, swing=500, labour=replace(issue.labour, deck=UNANIMOUS_AGAINST))
    changed_scenario = replace(scenario, issues=(changed_issue, *scenario.issues[1:]))
    assert max(dict(infer_beliefs(scenario, LABOUR)[0])) == 4
    assert max(dict(infer_beliefs(changed_scenario, LABOUR)[0])) == -2
    assumed_stands = {(LABOUR, 0): True, (CONSERVATIVE, 0): False}
    before, after = (
        compute_forecast(deal_game(variant).view(0), assumed_stands).win_probabilities
        for variant in (scenario, changed_scenario)
    )
    assert after[LABOUR] > before[LABOUR]
    assert sum(after.values()) == pytest.approx(1)


def test_faction_applies_only_to_its_own_party():
    scenario = build_scenario(3)
    faction_game, factionless_game = deal_game(scenario), deal_game(replace(scenario, faction=None))
    for seat in range(12):
        hand = factionless_game.view(seat).hand
        expected = hand if seat < 6 else (scenario.faction.apply_pull(hand[0], hand[2]), *hand[1:])
        assert faction_game.view(seat).hand == expected


def test_bluff_offers_the_true_hand_when_the_leading_issue_is_last():
    game = deal_game(build_scenario(3))
    for view in map(game.view, range(12)):
        for issue, attitude in enumerate(view.hand):
            assert attitude in list_possible_values(view.me, issue, list(view.hand[:issue]), view.scenario)


@pytest.mark.parametrize(
    ("path", "value", "expected"),
    [
        (["issues"], [{"name": "A"}, {"name": "B"}], "at least 3 items"),
        (["issues"], [{"name": str(index)} for index in range(11)], "at most 10 items"),
        (["issues", 0, "name"], " ", "at least 1 character"),
        (["issues", 0, "name"], "x" * 41, "at most 40 characters"),
        (["issues", 0, "name"], "two\nlines", "should match pattern"),
        (["issues", 0, "name"], "HOUSING", "two issues have the name"),
        (["issues", 0, "description"], "x" * 301, "at most 300 characters"),
        (["issues", 0, "swing"], -1, "greater than or equal to 0"),
        (["issues", 0, "swing"], 1001, "less than or equal to 1000"),
        (["issues", 0, "swnig"], 1, "swnig"),
        (["issues", 0, "labour", "deck"], [1] * 9, "at least 12 cards, got 9"),
        (["issues", 0, "labour", "deck"], [2] * 8, "at least 9 items"),
        (["issues", 0, "labour", "deck"], [10**9] * 9, "less than or equal to 99"),
        (["issues", 0, "labour", "conference"], [0, 6], "greater than or equal to 1"),
        (["issues", 0, "labour", "conference"], [6, 7], "less than or equal to 6"),
        (["parties", "labour", "name"], "reform", "both parties have the name"),
        (["parties", "labour", "colour"], 0x1000000, "less than or equal to"),
        (["faction", "leading_issue"], 3, "issue index 3, but there are 3 issues"),
        (["faction", "leading_issue"], 0, "must differ"),
    ],
)
def test_invalid_scenario_is_rejected(path, value, expected):
    data = parent = build_scenario_data(3)
    for key in path[:-1]:
        parent = parent[key]
    parent[path[-1]] = value
    with pytest.raises(ValidationError, match=expected):
        SCENARIO_ADAPTER.validate_json(json.dumps(data))


@pytest.mark.parametrize("mode", Mode)
@pytest.mark.parametrize("issue_count", [3, 10])
def test_screens_show_only_the_scenarios_names(issue_count, mode):
    game = deal_game(build_scenario(issue_count), "random", mode)
    posts = render_posts(game, PRESENTER.report_deal(build_render_context(game)))
    boards, hands = [], []
    for index, step in enumerate(simulate_game(game)):
        public_context = build_render_context(game)
        posts += render_posts(
            game, [post for event in step.events for post in PRESENTER.report_public_event(event, public_context)]
        )
        if index % 10 == 0 and not game.result:
            context = build_render_context(game, index // 10 % len(game.state.entrants))
            boards += [PRESENTER.render_board(public_context, side) for side in (None, *context.view.house.caucuses)]
            hands += [
                PRESENTER.render_hand(context),
                PRESENTER.render_direct_message(context),
                PRESENTER.render_member_info(context, context.seat),
            ]
            hands += [PRESENTER.lookup_flows["forecast"](Wizard("forecast", ()), context)]
    for specs in (boards, hands, posts):
        text = repr(specs)
        assert RULEBOOK_NAMES.findall(text) == []
        assert [name for name in (*ISSUE_NAMES[:issue_count], "Green", "Reform") if name not in text] == []
    assert {"Convener", "Chair"} <= set(re.findall(r"\w+", repr(boards)))
    assert {0x2E8B57, 0xD2801E} <= {container.colour for board in boards for container in board.containers}
    images = [embed.image for spec in posts for embed in spec.embeds if embed.image]
    assert all(PRESENTER.image_renderers[image.renderer_name](**image.parameters) for image in images)


def test_programme_menu_sets_all_ten_stands():
    driver = BritishDriver(scenario=build_scenario(10))
    wizard = Wizard("programme", [0b00000001, 0b10])
    draft = PRESENTER.flows["programme"](wizard, build_render_context(driver.game, driver.gus.seat))
    assert draft == moves.Draft((True, *[False] * 8, True))


def test_issue_name_with_punctuation_is_parsed():
    assert parse_issue("car-free centre", build_scenario(3)) == 0
