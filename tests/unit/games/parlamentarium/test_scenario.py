import json
from dataclasses import replace

import pytest
from pydantic import TypeAdapter, ValidationError

from games.core.game import Entrant, UserError
from games.core.record import Record, build_record
from games.core.replay import replay_record
from games.core.simulation import simulate_game
from games.parlamentarium import Faction, ParlamentariumGame, ParlamentariumScenario, ParlamentariumSetup
from games.parlamentarium.scenario.rulebook import RULEBOOK_SCENARIO
from tests.support.parlamentarium_driver import build_largest_scenario_data, build_school_scenario_data, deal_game

SCENARIO_ADAPTER = TypeAdapter(ParlamentariumScenario)


def play_game(scenario, player_kind="random", seat_count=4):
    entrants = [Entrant(name=f"Seat {seat}", player=player_kind) for seat in range(seat_count)]
    game = ParlamentariumGame.deal_game(ParlamentariumSetup(entrants=entrants, scenario=scenario), "scenario")
    record = build_record(game, list(simulate_game(game)))
    return game, Record.model_validate_json(record.model_dump_json())


def test_default_scenario_is_omitted_from_state_and_record():
    equal_scenario = SCENARIO_ADAPTER.validate_json(SCENARIO_ADAPTER.dump_json(RULEBOOK_SCENARIO))
    game, record = play_game(equal_scenario)
    assert list(record.setup) == list(json.loads(game.dump_json())["setup"]) == ["entrants", "pace", "legislation"]


@pytest.mark.parametrize(("player_kind", "seat_count"), [("random", 4), ("sincere", 3), ("computer", 2)])
@pytest.mark.parametrize("build_data", [build_school_scenario_data, build_largest_scenario_data])
def test_custom_scenario_is_scored_stored_and_replayed(build_data, player_kind, seat_count):
    data = build_data()
    game, record = play_game(data, player_kind, seat_count)
    [bill] = [bill for bill in data["bills"] if bill["key"] == record.result["legislation"]]
    for score in game.result.scores:
        expected_values = [bill["values"][score.faction]["ABCD".index(policy)] for policy in record.result["policies"]]
        assert list(score.policy_values) == expected_values
        assert game.list_roles(score.seat) == [data["factions"][score.faction]["name"]]
    assert ParlamentariumGame.load_json(game.dump_json()).state == game.state
    assert replay_record(record, ParlamentariumGame).state == game.state


def test_scenario_without_stories_keeps_its_stored_keys():
    _, record = play_game(build_school_scenario_data())
    assert list(record.setup["scenario"]["bills"][0]) == ["key", "name", "description", "policies", "values", "stories"]


def test_scenario_with_stories_is_stored_and_deals_the_same_cards():
    game, record = play_game(replace(RULEBOOK_SCENARIO, title="Copy"))
    assert replay_record(record, ParlamentariumGame).state.setup.scenario.bills == RULEBOOK_SCENARIO.bills
    assert ParlamentariumGame.load_json(game.dump_json()).state == game.state
    assert record.result == play_game(RULEBOOK_SCENARIO)[1].result


def test_record_with_altered_values_fails_verification():
    _, record = play_game(build_school_scenario_data())
    record.setup["scenario"]["bills"][0]["values"] = {faction: [9] * 4 for faction in Faction}
    with pytest.raises(UserError, match=r"result\.players\[0\]\.score"):
        replay_record(record, ParlamentariumGame)


def test_deal_draws_from_every_bill():
    scenario = SCENARIO_ADAPTER.validate_python(build_largest_scenario_data())
    keys = {deal_game(seed=str(seed), scenario=scenario).view(None).bill.legislation for seed in range(100)}
    assert keys == set(scenario.bills_by_key)


def test_setup_rejects_legislation_outside_scenario():
    with pytest.raises(ValidationError, match="legislation must be one of"):
        deal_game(scenario=build_school_scenario_data(), legislation="water")


def test_load_rejects_bill_outside_scenario():
    state = json.loads(deal_game().dump_json())
    state["table"]["bill"]["legislation"] = "phones"
    with pytest.raises(ValidationError, match="legislation must be one of"):
        ParlamentariumGame.load_json(json.dumps(state))


@pytest.mark.parametrize(
    ("path", "value", "expected_error"),
    [
        (["bills"], [], "at least 1 item"),
        (["bills"], build_school_scenario_data()["bills"] * 11, "at most 10 items"),
        (["bills"], build_school_scenario_data()["bills"] * 2, "bill key 'phones' is used twice"),
        (["bills", 0, "name"], "x" * 41, "at most 40 characters"),
        (["bills", 0, "name"], " ", "at least 1 character"),
        (["bills", 0, "name"], "two\nlines", "should match pattern"),
        (["bills", 0, "description"], "x" * 301, "at most 300 characters"),
        (["bills", 0, "stories"], {"mildly_for": "x" * 301}, "at most 300 characters"),
        (["bills", 0, "action_stories"], {"trade": "x" * 301}, "at most 300 characters"),
        (["bills", 0, "action_stories"], {"bribe": "x"}, "bribe"),
        (["bills", 0, "policy_descriptions"], {"E": "x"}, "'A', 'B', 'C' or 'D'"),
        (["bills", 0, "budget_stories"], {"for_over_50": "x"}, "for_over_50"),
        (["bills", 0, "policies"], list("abcde"), "at most 4 items"),
        (["bills", 0, "policies"], list("abcA"), "policy name 'A' is used twice"),
        (["bills", 0, "values", "ecology"], [1, 2, 3, 10], "less than or equal to 9"),
        (["bills", 0, "polices"], [], "polices"),
        (["factions", "ecology", "name"], "parents", "faction name 'parents' is used twice"),
    ],
)
def test_invalid_scenario_is_rejected(path, value, expected_error):
    data = parent = build_school_scenario_data()
    for key in path[:-1]:
        parent = parent[key]
    parent[path[-1]] = value
    with pytest.raises(ValidationError, match=expected_error):
        SCENARIO_ADAPTER.validate_python(data)
