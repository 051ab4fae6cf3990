"""Reading the JSON columns of a database, and comparing them before and after a round trip."""

import json
import sqlite3
from contextlib import closing

from bot.session.decoding import OUTBOX_MESSAGE_ADAPTER
from bot.session.game_session import DeliveryState, SessionState
from games.catalogue import GAMES
from games.core.game import HOST_MOVE_ADAPTER

ROW_QUERY = """
    WITH kinds AS (SELECT id AS game, json_extract(ledger, '$.kind') AS kind FROM games)
    SELECT 'ledger', id, kind, ledger FROM games JOIN kinds ON id = game
    UNION ALL SELECT 'state', id, kind, state FROM games JOIN kinds ON id = game WHERE state IS NOT NULL
    UNION ALL SELECT 'letter', game || '/' || number, kind, letter FROM outbox JOIN kinds USING (game)
    UNION ALL SELECT 'place', game || '/' || name, kind, place FROM places JOIN kinds USING (game)
    UNION ALL SELECT iif(seat IS NULL, 'order', 'move'), game || '/' || id, kind, move
        FROM journal JOIN kinds USING (game) WHERE move IS NOT NULL
"""
ROUND_TRIPS = {
    "ledger": lambda game_class, text: SessionState.model_validate_json(text).model_dump_json(),
    "state": lambda game_class, text: game_class.load_json(text).dump_json(),
    "letter": lambda game_class, text: OUTBOX_MESSAGE_ADAPTER.dump_json(OUTBOX_MESSAGE_ADAPTER.validate_json(text)),
    "place": lambda game_class, text: DeliveryState.model_validate_json(text).model_dump_json(),
    "move": lambda game_class, text: game_class.move_adapter.dump_json(game_class.move_adapter.validate_json(text)),
    "order": lambda game_class, text: HOST_MOVE_ADAPTER.dump_json(HOST_MOVE_ADAPTER.validate_json(text)),
}


def read_rows(database_path):
    """Return (row type, primary key, game kind, JSON text) for each stored JSON value."""
    with closing(sqlite3.connect(database_path)) as connection:
        return connection.execute(ROW_QUERY).fetchall()


def find_lost_paths(expected, actual, path):
    """Yield the path of each key or value of `expected` that `actual` lacks. Extra keys are allowed."""
    if isinstance(expected, dict) and isinstance(actual, dict):
        for key, value in expected.items():
            if key in actual:
                yield from find_lost_paths(value, actual[key], f"{path}.{key}")
            else:
                yield f"{path}.{key} is missing"
    elif isinstance(expected, list) and isinstance(actual, list) and len(expected) == len(actual):
        for index, (value, actual_value) in enumerate(zip(expected, actual, strict=True)):
            yield from find_lost_paths(value, actual_value, f"{path}[{index}]")
    elif expected != actual or isinstance(expected, bool) != isinstance(actual, bool):
        yield f"{path} changed from {expected!r} to {actual!r}"


def find_round_trip_losses(rows):
    """Load and dump each of `rows`, and return the paths that did not survive."""
    return [
        loss
        for row_type, key, kind, text in rows
        for loss in find_lost_paths(
            json.loads(text), json.loads(ROUND_TRIPS[row_type](GAMES[kind], text)), f"{row_type}[{key}]"
        )
    ]
