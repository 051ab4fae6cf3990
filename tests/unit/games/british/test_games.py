"""Tests of rulings 27, 28, 32 and 33, the game record and complete games."""

import json
from typing import get_args

import pytest
from pydantic import ValidationError

from games.british import BritishGame, BritishSetup, Mode, moves
from games.british.model import events
from games.british.scenario.constants import CONSERVATIVE, LABOUR, Disclosure
from games.core.game import CardsDealt, Entrant
from games.core.pace import Pace
from games.core.record import build_record
from games.core.simulation import deal_among, simulate_game
from tests.support.british_driver import CLOSING_SECONDS, PLAY_SECONDS, BritishDriver, parse_stands

pytestmark = pytest.mark.slow


def test_27_disclosure_card_determines_visible_ticks_and_values():
    game = deal_among(BritishGame, ["sincere"] * 24, "disclosure")
    for member in game.view(None).house.members:
        hand = game.view(member.seat).hand
        ticks = tuple(points > 0 for points in hand)
        assert (member.ticks, member.open_book) == {
            Disclosure.OPEN_BOOK: (ticks, hand),
            Disclosure.STANDARD: (ticks, None),
            Disclosure.NEW_MEMBER: (None, None),
        }[member.disclosure]


def test_28_no_other_view_depends_on_a_hand_a_draft_or_the_seed(driver):
    driver.gus.set_hand(1, 0, 1, -1, 1, 0, 1)
    observers = [None, *(seat for seat in range(12) if seat != driver.gus.seat)]
    views_before = [driver.game.view(seat) for seat in observers]
    driver.gus.set_hand(4, -4, 4, 0, 4, -4, 4)
    driver.gus.play_move(moves.Draft(parse_stands("YYYYYYY")))
    driver.game.state.seed = "another"
    assert [driver.game.view(seat) for seat in observers] == views_before


def test_28_result_reveals_hands_and_seed(driver):
    hand = driver.ben.view.hand
    assert driver.game.view(None).hand == ()
    driver.finish_game()
    result = driver.game.view(None).result
    assert (result.scores[driver.ben.seat].hand, result.seed) == (hand, "table")


def test_view_is_an_independent_snapshot(driver):
    view = driver.ben.view
    driver.ben.give_favours(driver.cat)
    driver.mark_party_ready(LABOUR)
    assert (view.me.favours, view.caucus.ballot) == (4, None)
    assert (view.simulate_move(moves.Resign()).me.party, view.me.party) == (None, LABOUR)


def test_32_each_half_has_its_own_deal_favours_sheets_and_clock():
    driver = BritishDriver(mode=Mode.SUCCESSION)
    labour_hand = driver.ben.view.hand
    driver.ben.give_favours(driver.cat, 4)
    driver.ben.make_promise(moves.Resign(), stake=50)
    driver.ben.play_move(moves.MuteOffers())
    driver.settle_labour()
    driver.advance_time(CLOSING_SECONDS)
    view = driver.ben.view
    assert (len(driver.list_events(CardsDealt)), view.result, view.is_muted) == (1, None, True)
    assert (view.me.party, view.me.favours, view.me.sheet) == (CONSERVATIVE, 4, ())
    assert view.first_half_hand == labour_hand != view.hand
    assert view.house.ends == driver.now + PLAY_SECONDS
    assert view.first_half.members[driver.ben.seat].forfeited_points == 50


def test_32_application_to_the_other_party_is_illegal():
    driver = BritishDriver(mode=Mode.SUCCESSION)
    driver.fay.resign_from_party()
    with driver.expect_illegal_move("not sitting"):
        driver.fay.apply_to_party(CONSERVATIVE)


def test_32_one_election_follows_both_halves_and_the_two_scores_add():
    driver = BritishDriver(mode=Mode.SUCCESSION)
    driver.fay.resign_from_party()
    driver.settle_labour("NNYYNYN")
    driver.advance_time(CLOSING_SECONDS)
    driver.settle_conservatives("YYYNNNY")
    result = driver.finish_game()
    assert len(driver.list_events(events.ElectionCounted)) == 1
    assert sum(swing.amount for swing in result.election.swings if swing.cause != "defeat") == 110 + 150 - 100
    assert [score.member.history[0] for score in result.scores] == [LABOUR] * 6 + [CONSERVATIVE] * 6
    assert list(result.totals) == [result.scores[seat].total + result.scores[seat + 6].total for seat in range(6)]


def test_33_a_rematch_starts_from_the_final_lead_with_the_original_teams(driver):
    driver.fay.resign_from_party()
    driver.fay.join_party(CONSERVATIVE)
    lead = driver.finish_game().election.final_lead
    rematch = BritishGame.deal_game(driver.game.state.setup.model_copy(update={"initial_lead": lead}), "again")
    view = rematch.view(driver.fay.seat)
    assert (view.initial_lead, view.me.history) == (lead, (LABOUR,))
    assert view.hand != driver.fay.view.hand


@pytest.mark.parametrize(
    "options",
    [
        {"parties": (LABOUR,) * 7 + (CONSERVATIVE,) * 5},
        {"parties": (LABOUR,) * 7 + (CONSERVATIVE,) * 6},
        {"mode": Mode.SUCCESSION, "initial_lead": 2},
        {"mode": Mode.SUCCESSION, "minutes": 0},
    ],
)
def test_invalid_setup_fails_validation(options):
    with pytest.raises(ValidationError):
        BritishSetup(entrants=(Entrant(name="Ada"),) * 12, **options)


def test_setup_option_disables_the_forecast(driver):
    assert driver.ben.view.is_forecast_enabled
    assert not BritishDriver(forecast=False).ben.view.is_forecast_enabled


def test_the_record_has_its_public_keys_and_replays_to_the_same_result():
    game = deal_among(BritishGame, ["random"] * 12, "record")
    record = json.loads(build_record(game, list(simulate_game(game))).model_dump_json())
    result = record["result"]
    assert result.keys() >= {
        "initial_lead",
        "random_swing",
        "swing",
        "final_lead",
        "winner",
        "parties",
        "members",
    }
    party_keys = {"size", "stands", "disunity", "dice", "accepted", "weak_leadership", "withdrawn"}
    assert {name: set(party) for name, party in result["parties"].items()} == {
        "labour": party_keys,
        "conservative": party_keys,
    }
    assert set(result["members"][0]) == {
        *("seat", "player", "history", "has_led", "leads", "attitudes", "weighting", "office", "patronage"),
        *("seat_value", "falls_to", "die", "favours", "forfeited", "score"),
    }
    replay = BritishGame.deal_game(BritishSetup(**record["setup"]), record["seed"])
    for entry in record["moves"]:
        replay.expire(entry["at"])
        replay.play(entry["seat"], BritishGame.move_adapter.validate_python(entry["move"]), entry["at"])
    replay.expire(10 * PLAY_SECONDS)
    assert replay.result == game.result


def test_random_players_make_every_kind_of_move():
    missing_kinds = set(get_args(get_args(moves.Move)[0]))
    for seed in range(60):
        setup = BritishGame.build_default_setup([Entrant(name=f"Seat {seat}", player="random") for seat in range(12)])
        if seed % 2:
            setup = setup.model_copy(update={"pace": Pace.POST, "skips_idle_windows": True})
        missing_kinds -= {type(step.move) for step in simulate_game(BritishGame.deal_game(setup, str(seed)))}
        if not missing_kinds:
            break
    assert missing_kinds == set()


def test_sincere_players_vote_and_draft_according_to_their_hands():
    game = deal_among(BritishGame, ["sincere"] * 12, "sincere")
    assert {step.move.kind for step in simulate_game(game) if step.move} == {"vote", "draft", "publish"}
    house = game.view(None).house
    leader = house.caucuses[CONSERVATIVE].leader
    assert house.caucuses[CONSERVATIVE].stands == tuple(points > 0 for points in game.view(leader).hand)
    for ballot in house.divisions:
        expected_aye_voters = [seat for seat in ballot.voters if game.view(seat).hand[ballot.question.subject] > 0]
        assert sorted(ballot.list_voters(moves.Choice.AYE)) == expected_aye_voters
