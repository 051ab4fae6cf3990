"""The data step of migration 2: seat tenures, derived from each game's setup and substitutions."""

import json
import sqlite3
from contextlib import suppress
from typing import Any

from storage.attribution import find_principal_holder, hash_user_id

JsonObject = dict[str, Any]

DECODING_ERRORS = (ValueError, TypeError, LookupError, AttributeError, RecursionError, OverflowError)
MAX_PARTY_SIZE = 12


def upgrade_games(connection: sqlite3.Connection) -> None:
    """Rewrite format-1 rows as format 2, inside the migration's open transaction.

    It must not commit, and must skip any row that it cannot decode. `connection` returns text that is
    not valid UTF-8 as `bytes`.
    """
    for (row_id,) in connection.execute("SELECT rowid FROM games").fetchall():
        # The bot quarantines a skipped game when it loads it.
        with suppress(*DECODING_ERRORS):
            _upgrade_game(connection, row_id)


def _upgrade_game(connection: sqlite3.Connection, row_id: int) -> None:
    query = "SELECT id, ledger, state FROM games WHERE rowid = ?"
    game_id, stored_session_state, stored_game_state = connection.execute(query, (row_id,)).fetchone()
    session_state = json.loads(stored_session_state)
    seen_seats = {int(user_id): seat for user_id, seat in session_state.pop("seen").items()}
    session_state["participants"] = [
        {"user": int(user_id), "names": names} for user_id, names in session_state.pop("names").items()
    ]
    session_state["tenures"] = []
    if session_state["deals"]:
        session_state["tenures"] = _build_tenures(
            json.loads(stored_game_state), _read_substitutions(connection, game_id), session_state
        )
        _link_participants(session_state, seen_seats)
    [(session_state["action_count"],)] = connection.execute(
        "SELECT count(move) FROM journal WHERE game = ?", (game_id,)
    )
    _drop_exceeded_sizes(session_state)
    credits = _list_result_credits(session_state) if session_state["stage"] == "over" else []
    connection.execute("UPDATE games SET ledger = ? WHERE rowid = ?", (json.dumps(session_state), row_id))
    connection.executemany(
        "UPDATE results SET user = ?, name = ? WHERE seat = ? AND game = ?", [(*row, game_id) for row in credits]
    )


def _read_substitutions(connection: sqlite3.Connection, game_id: str) -> list[tuple[float, int, JsonObject]]:
    """Return the time, the seat and the new entrant of each substitution in `game_id`."""
    substitutions = []
    query = "SELECT at, move FROM journal WHERE game = ? AND seat IS NULL AND move IS NOT NULL ORDER BY id"
    for at, stored_move in connection.execute(query, (game_id,)):
        with suppress(*DECODING_ERRORS):
            match json.loads(stored_move):
                case {"seat": int(seat), "entrant": {"name": str(name), "player": str(player)}}:
                    substitutions.append((float(at), seat, {"name": name, "player": player}))
    return substitutions


def _build_tenures(
    game_state: JsonObject, substitutions: list[tuple[float, int, JsonObject]], session_state: JsonObject
) -> list[JsonObject]:
    tenures: list[JsonObject] = []
    current: dict[int, JsonObject] = {}

    def start_tenure(at: float, seat: int, entrant: JsonObject) -> None:
        if previous := current.get(seat):
            is_human = previous["entrant"]["player"] == "human"
            previous |= {"ended_at": at, "departure": "unknown" if is_human else "replaced"}
        current[seat] = {"seat": seat, "entrant": entrant, "participant": None, "started_at": at}
        tenures.append(current[seat])

    for seat, entrant in enumerate(game_state["setup"]["entrants"]):
        start_tenure(0.0, seat, entrant)
    for at, seat, entrant in substitutions:
        if seat in current:
            start_tenure(at, seat, entrant)
    for seat, entrant in enumerate(game_state["entrants"]):
        # These differ only if a substitution's journal row is damaged.
        if current[seat]["entrant"] != entrant:
            start_tenure(session_state["latest"], seat, entrant)
    return tenures


def _link_participants(session_state: JsonObject, seen_seats: dict[int, int]) -> None:
    """Set the participant of each human's tenure. `seen_seats` maps user ids to the seat that they held."""
    participants, tenures = session_state["participants"], session_state["tenures"]
    indexes = {participant["user"]: index for index, participant in enumerate(participants)}
    if (
        session_state["kind"] == "british"
        and session_state["host"] in indexes
        and session_state["host"] not in seen_seats
    ):
        participants[indexes[session_state["host"]]]["has_observed"] = True
    # Format 1 kept the id of a user who was erased during the game.
    for user_id, seat in seen_seats.items():
        if user_id not in indexes:
            indexes[user_id] = len(participants)
            digest = None if session_state["ended"] else hash_user_id(session_state["id"], user_id)
            participants.append({"user": None, "names": [f"Former player {seat + 1}"], "user_digest": digest})
    indexes_by_name = {
        (seat, name): indexes[user_id]
        for user_id, seat in seen_seats.items()
        for name in participants[indexes[user_id]]["names"]
    }
    indexes_by_seat = {player["seat"]: indexes.get(player["user"]) for player in session_state["people"]}
    for tenure in tenures:
        if tenure["entrant"]["player"] != "human":
            continue
        seat, name = tenure["seat"], tenure["entrant"]["name"]
        index = None if "ended_at" in tenure else indexes_by_seat.get(seat)
        if index is None:
            index = indexes_by_name.setdefault((seat, name), len(participants))
        if index == len(participants):
            participants.append({"user": None, "names": [name]})
        tenure["participant"] = index
    seated_indexes = {tenure["participant"] for tenure in tenures}
    for user_id, seat in seen_seats.items():
        if indexes[user_id] not in seated_indexes:
            participants[indexes[user_id]]["seen_seat"] = seat


def _drop_exceeded_sizes(session_state: JsonObject) -> None:
    """Remove the size settings if the players exceed them. A size is a minimum in format 1, and exact in format 2."""
    settings, players = session_state["settings"], session_state["people"]
    sizes = {key: settings[key] for key in ("labour", "conservative", "seats") if key in settings}
    if "seats" in sizes or settings.get("mode") == "succession":
        is_exceeded = len(players) > max(sizes.values(), default=MAX_PARTY_SIZE)
    else:
        capacity = sizes.get("labour", MAX_PARTY_SIZE) + sizes.get("conservative", MAX_PARTY_SIZE)
        sides = [player["side"] for player in players]
        is_exceeded = len(players) > capacity or any(sides.count(side) > size for side, size in sizes.items())
    if is_exceeded:
        session_state["settings"] = {key: value for key, value in settings.items() if key not in sizes}


def _list_result_credits(session_state: JsonObject) -> list[tuple[int | None, str | None, int]]:
    """Return the user, the name and the seat for the result of each seat that had a substitution."""
    credits = []
    for seat in {tenure["seat"] for tenure in session_state["tenures"] if "ended_at" in tenure}:
        index = find_principal_holder(
            (tenure["participant"], tenure.get("ended_at", session_state["latest"]) - tenure["started_at"])
            for tenure in session_state["tenures"]
            if tenure["seat"] == seat
        )
        user_id = None if index is None else session_state["participants"][index]["user"]
        credits.append((user_id, None if user_id is None else session_state["participants"][index]["names"][-1], seat))
    return credits
