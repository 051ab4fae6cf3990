"""`backbench verify`: checking a game's record by replaying it."""

import json
from pathlib import Path

from pydantic import ValidationError

from bot.cli.formatting import format_count
from games.catalogue import GAMES
from games.core.game import UserError, check_revision
from games.core.record import LATEST_FORMAT, Record
from games.core.replay import format_first_error, replay_record
from games.core.revisions import FIRST_REVISION
from i18n.formatting import format_list

MAX_RECORD_MEGABYTES = 10
MAX_MESSAGE_LENGTH = 600
MAX_NAME_LENGTH = 64


def verify_record_file(path: Path) -> str:
    """Replay the record at `path` and return a summary. Raise `UserError` if it is invalid."""
    try:
        record = _read_record(path)
        game = replay_record(record, GAMES[record.game])
        # The commitment covers only the seed, so it would not expose altered decks or swings.
        if "scenario" in game.state.setup.model_dump():
            raise UserError("Its scenario is not the rulebook's, which is the only one that the bot deals.")
    except UserError as error:
        raise UserError(f"{path} does not verify. {_escape_for_terminal(str(error))}") from None
    highest_score = max(game.scores)
    winners = [
        repr(entrant.name[:MAX_NAME_LENGTH])
        for entrant, score in zip(game.state.entrants, game.scores, strict=True)
        if score == highest_score
    ]
    return (
        "Verified: the deal, the dice and the scores follow from the seed and"
        f" {format_count(len(record.moves), 'move')}.\n"
        f"The highest score is {highest_score:g}, by {format_list(winners)}.\n"
        f"Check that the hash posted at the start of the game was {record.commitment}"
    )


def _escape_for_terminal(message: str) -> str:
    """Truncate `message`, which can quote the record, and escape its control characters and surrogates."""
    escaped = (char if char.isprintable() else repr(char)[1:-1] for char in message[:MAX_MESSAGE_LENGTH])
    return "".join(escaped) + "…" * (len(message) > MAX_MESSAGE_LENGTH)


def _read_record(path: Path) -> Record:
    with path.open("rb") as file:
        content = file.read(MAX_RECORD_MEGABYTES * 2**20 + 1)
    if len(content) > MAX_RECORD_MEGABYTES * 2**20:
        raise UserError(f"It is over {MAX_RECORD_MEGABYTES} MB, which no record is.")
    export_hint = "Use the .json file from /game export, as it came."
    try:
        data = json.loads(content)
    except (ValueError, RecursionError) as error:
        reason = "it is nested too deeply" if isinstance(error, RecursionError) else error
        raise UserError(
            f"It is not whole JSON, so it may be cut short or another kind of file ({reason}). {export_hint}"
        ) from None
    if isinstance(data, dict) and isinstance(data.get("format"), int) and data["format"] > LATEST_FORMAT:
        raise UserError(f"It is in format {data['format']!s:.20}, from a later release. Upgrade Backbench to check it.")
    if isinstance(data, dict) and isinstance(data.get("revision"), int) and data["revision"] > FIRST_REVISION:
        check_revision(data["revision"])
    try:
        record = Record.model_validate(data)
    except ValidationError as error:
        raise UserError(f"It is not a Backbench record ({format_first_error(error)}). {export_hint}") from None
    if record.game not in GAMES:
        raise UserError(f"It is of a game called {record.game!r:.40}, and I know {format_list(GAMES)}.")
    return record
