"""Released commands, custom ids and option keys are accepted, and keep their meaning.

Old messages still carry these ids, so never edit `fixtures/release-0.1.0/interface`. A control may be reworded, or
no longer be shown. The topics of `/rules` are pinned in `test_stored_keys.py`.
"""

import json
from contextlib import aclosing
from dataclasses import replace

import pytest

from bot.ui.wizard import Wizard
from cogs.british.flows import deal_pledges
from games.catalogue import GAMES
from tests.compatibility.control_checks import check_checkpoint, check_flow
from tests.compatibility.interface_snapshot import CHECKPOINT_GENERATORS, collect_commands
from tests.compatibility.release_server import RELEASE_DIRECTORY
from tests.compatibility.stored_rows import find_lost_paths


def load_snapshot(name):
    return json.loads((RELEASE_DIRECTORY / "interface" / f"{name}.json").read_bytes())


async def test_each_released_command_keeps_its_options(simulator):
    expected, actual = load_snapshot("commands"), collect_commands(simulator.bot)
    assert list(find_lost_paths(expected, actual, "commands")) == []
    new_required_options = [
        (command, name)
        for command, options in expected.items()
        for name, option in actual[command].items()
        if option["required"] and name not in options
    ]
    assert new_required_options == []


async def test_each_released_action_has_a_handler(simulator):
    actual = {kind: {*presenter.flows, *presenter.lookup_flows} for kind, presenter in simulator.bot.presenters.items()}
    actual["shared"] = set(simulator.bot.router.action_handlers)
    for owner, expected in load_snapshot("actions").items():
        assert set(expected) <= actual[owner]


@pytest.mark.parametrize("kind", GAMES)
async def test_each_released_component_id_and_option_key_keeps_its_meaning(simulator, kind):
    snapshot, failures = load_snapshot(kind), {}
    async for checkpoint in CHECKPOINT_GENERATORS[kind](simulator):
        failures[checkpoint.name] = [
            failure async for failure in check_checkpoint(checkpoint, snapshot[checkpoint.name])
        ]
    assert failures == {name: [] for name in snapshot}


@pytest.fixture
async def minister_checkpoint(simulator):
    async with aclosing(CHECKPOINT_GENERATORS["british"](simulator)) as checkpoints:
        async for checkpoint in checkpoints:
            if checkpoint.name == "minister":
                return checkpoint
    raise LookupError("No checkpoint is named 'minister'.")


async def list_flow_failures(checkpoint, path):
    released = load_snapshot("british")[checkpoint.name]["flows"][path]
    return [failure async for failure in check_flow(checkpoint, path, released)]


async def test_shifted_key_of_a_question_is_reported(minister_checkpoint, monkeypatch):
    ask_choice = Wizard.ask_choice

    def ask_with_shifted_keys(wizard, question, options):
        return ask_choice(wizard, question, [replace(option, key=option.key + 1) for option in options])

    monkeypatch.setattr(Wizard, "ask_choice", ask_with_shifted_keys)
    failures = await list_flow_failures(minister_checkpoint, "disunity:")
    assert failures[0].startswith("disunity:00 is rejected")
    assert failures[1] == "disunity:01 meant 'Immigration controls', and now selects ['Common Market']"


async def test_shifted_key_of_a_form_is_reported(minister_checkpoint, monkeypatch):
    list_pledge_options = deal_pledges.list_pledge_options

    def list_with_swapped_stands(*arguments):
        return [replace(option, key=option.key ^ 1) for option in list_pledge_options(*arguments)]

    monkeypatch.setattr(deal_pledges, "list_pledge_options", list_with_swapped_stands)
    failures = await list_flow_failures(minister_checkpoint, "bargain:0100")
    assert (
        failures[0] == "bargain:010011 meant 'Vote Aye on Common Market', and now selects ['Vote No on Common Market']"
    )
