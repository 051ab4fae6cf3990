"""Stored journal lines and outbox rows name these keys and parameters. Additions are allowed."""

import inspect
import json
from pathlib import Path

from bot.plugin.message_registry import RENDERERS

SNAPSHOT_PATH = Path(__file__).parent.parent / "fixtures" / "message-keys.json"


def list_parameters(renderer):
    """Return the keyword-only parameters of `renderer`, with whether each is required."""
    parameters = inspect.signature(renderer).parameters.values()
    return {
        parameter.name: parameter.default is parameter.empty
        for parameter in parameters
        if parameter.kind is parameter.KEYWORD_ONLY
    }


async def test_each_stored_message_can_still_be_rendered(simulator):
    for key, stored_names in json.loads(SNAPSHOT_PATH.read_bytes()).items():
        parameters = list_parameters(RENDERERS[key])
        required_names = {name for name, is_required in parameters.items() if is_required}
        assert required_names <= set(stored_names) <= set(parameters), key


async def test_each_message_is_in_the_snapshot(simulator):
    assert set(RENDERERS) - set(json.loads(SNAPSHOT_PATH.read_bytes())) == set()
