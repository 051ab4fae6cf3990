"""Replay tests of records written by release 0.1.0. Never regenerate the records.

Each has a promise resolution that revision 2 corrects.
"""

from pathlib import Path

import pytest

from games.british import BritishGame
from games.core.game import UserError
from games.core.record import Record
from games.core.replay import replay_record

FIXTURE_DIRECTORY = Path(__file__).parents[3] / "fixtures" / "revision-1"


@pytest.mark.parametrize(
    ("record_name", "expected_forfeits"),
    [
        ("one-gift-three-debts", []),
        ("condition-after-bell", [10]),
        ("admission-without-application", [10]),
        ("restraint-outside-power", [10]),
        ("withdrawn-application", [10]),
        ("published-stand", [10]),
        ("offer-outlives-resignation", [4]),
    ],
)
def test_released_record_replays_only_under_revision_1(record_name, expected_forfeits):
    record = Record.model_validate_json((FIXTURE_DIRECTORY / f"{record_name}.json").read_bytes())
    scores = replay_record(record, BritishGame).result.scores
    assert [-score.forfeit_points for score in scores if score.forfeit_points] == expected_forfeits
    with pytest.raises(UserError, match=r"would have been refused|but its seed and moves give"):
        replay_record(record.model_copy(update={"format": 2, "revision": 2}), BritishGame)
