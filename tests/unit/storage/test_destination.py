"""A destination is parsed from, and serialized as, its stored text."""

import sqlite3
from contextlib import closing

import pytest
from pydantic import TypeAdapter

from storage.destination import (
    HOUSE,
    Destination,
    DestinationKind,
    build_conversation_destination,
    build_dm_destination,
    build_room_condition,
    build_room_destination,
    build_voice_destination,
)

CASES = [
    (HOUSE, "house", DestinationKind.HOUSE, ""),
    (build_room_destination("labour"), "room/labour", DestinationKind.TEXT_ROOM, "labour"),
    (build_voice_destination("labour"), "voice/labour", DestinationKind.VOICE_ROOM, "labour"),
    (build_conversation_destination("0a1b2c"), "talk/0a1b2c", DestinationKind.CONVERSATION, ""),
    (build_dm_destination(42), "dm/42", DestinationKind.DIRECT_MESSAGE, ""),
]


@pytest.mark.parametrize(("destination", "text", "expected_kind", "expected_side"), CASES)
def test_json_round_trip_preserves_text_and_type(destination, text, expected_kind, expected_side):
    adapter = TypeAdapter(dict[Destination, Destination])
    serialized = adapter.dump_json({destination: destination}).decode()
    assert serialized == f'{{"{text}":"{text}"}}'
    [(key, value)] = adapter.validate_json(serialized).items()
    assert (key.kind, value.kind, value.side) == (expected_kind, expected_kind, expected_side)


@pytest.mark.parametrize(
    "stored_value", ["", "nowhere", "house/1", "room", "dm/", "dm/x", "talk/x", "dm/1\n", b"house", 7, None]
)
def test_damaged_value_is_malformed(stored_value):
    assert Destination(stored_value).kind is DestinationKind.MALFORMED


def test_only_a_direct_message_has_a_user_id():
    assert build_dm_destination(42).user_id == 42
    with pytest.raises(ValueError, match="TEXT_ROOM has no user_id"):
        _ = build_room_destination("42").user_id


def test_room_condition_selects_party_rooms_and_conversations():
    with closing(sqlite3.connect(":memory:")) as connection:
        query = f"SELECT ?1 WHERE {build_room_condition('?1')}"
        rows = [row for destination, *_ in CASES for row in connection.execute(query, (destination,))]
    assert rows == [("room/labour",), ("voice/labour",), ("talk/0a1b2c",)]
