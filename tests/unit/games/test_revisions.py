"""Each game and record names its rules revision."""

import json

import pytest

from games.catalogue import GAMES
from games.core.game import UnknownRevisionError
from games.core.record import Record, build_record
from games.core.replay import replay_record
from games.core.simulation import deal_among, simulate_game

pytestmark = pytest.mark.parametrize("game_class", GAMES.values(), ids=GAMES)


def deal_random_game(game_class, **options):
    return deal_among(
        game_class, ["random"] * game_class.default_side_size * game_class.side_count, "revisions", **options
    )


def test_new_deal_has_revision_2(game_class):
    assert game_class.load_json(deal_random_game(game_class).dump_json()).state.revision == 2


def test_stored_state_without_revision_has_revision_1(game_class):
    stored_state = json.loads(
        deal_random_game(game_class).dump_json(),
        object_hook=lambda fields: {key: value for key, value in fields.items() if key != "revision"},
    )
    assert game_class.load_json(json.dumps(stored_state)).state == deal_random_game(game_class, revision=1).state


def test_stored_state_with_unknown_revision_is_refused(game_class):
    stored_state = json.loads(deal_random_game(game_class).dump_json()) | {"revision": 3}
    with pytest.raises(UnknownRevisionError, match=r"revision 3.*Upgrade Backbench"):
        game_class.load_json(json.dumps(stored_state))


@pytest.mark.parametrize(("revision", "expected_format"), [(1, 1), (2, 2)])
def test_record_names_revision_and_replays_under_it(game_class, revision, expected_format):
    game = deal_random_game(game_class, revision=revision)
    record = Record.model_validate_json(build_record(game, list(simulate_game(game))).model_dump_json())
    assert (record.format, record.revision) == (expected_format, revision)
    assert replay_record(record, game_class).state == game.state
