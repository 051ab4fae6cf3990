"""No stored JSON key and no `/rules` topic key may be removed or reassigned. Additions are allowed.

Never regenerate the snapshots. To rename a stored field, give it an alias that keeps its key.
"""

import json
from pathlib import Path

import pytest
from pydantic import BaseModel, Field, TypeAdapter

from bot.plugin.journal import MESSAGE_ADAPTER
from bot.session.decoding import OUTBOX_MESSAGE_ADAPTER
from bot.session.game_session import DeliveryState, SessionState
from games.catalogue import GAMES
from games.core.game import HOST_MOVE_ADAPTER
from tests.compatibility.stored_keys import SCHEMA_MODES, collect_key_paths
from tests.support.game_driver import click_custom_id

SNAPSHOT_DIRECTORY = Path(__file__).parents[1] / "fixtures" / "format-2"
EXPECTED_KEY_PATHS = json.loads((SNAPSHOT_DIRECTORY / "stored-keys.json").read_bytes())
ROOT_ADAPTERS = {
    "session_state": TypeAdapter(SessionState),
    "outbox_message": OUTBOX_MESSAGE_ADAPTER,
    "delivery_state": TypeAdapter(DeliveryState),
    "journal_line": MESSAGE_ADAPTER,
    "order": HOST_MOVE_ADAPTER,
    **{f"{kind}/state": game_class.state_adapter for kind, game_class in GAMES.items()},
    **{f"{kind}/move": game_class.move_adapter for kind, game_class in GAMES.items()},
}


@pytest.mark.parametrize("mode", SCHEMA_MODES)
@pytest.mark.parametrize("root_name", EXPECTED_KEY_PATHS)
def test_each_stored_key_is_in_the_schema(root_name, mode):
    actual = collect_key_paths(ROOT_ADAPTERS[root_name], mode)
    assert [path for path in EXPECTED_KEY_PATHS[root_name] if path not in actual] == []


def test_key_paths_follow_the_alias_of_each_mode():
    class Item(BaseModel):
        aliased: int = Field(alias="count")
        validation_only: int = Field(validation_alias="total")

    adapter = TypeAdapter(dict[str, list[Item | None]])
    assert collect_key_paths(adapter, "validation") == {"{}[].count", "{}[].total"}
    assert collect_key_paths(adapter, "serialization") == {"{}[].count", "{}[].validation_only"}


async def test_each_rules_topic_key_opens_the_same_topic(simulator):
    """A key is the index of a section in `docs`. Edit a title in the snapshot only if its section is retitled."""
    user = simulator.add_user("Ash")
    for key, (kind, expected_title) in json.loads((SNAPSHOT_DIRECTORY / "rules-topics.json").read_bytes()).items():
        first_page = (await click_custom_id(user, "bb:::.0:rules", values=[key])).pages[0]
        assert first_page.embeds[0].title == expected_title, key
        assert kind in first_page.content.lower(), key
