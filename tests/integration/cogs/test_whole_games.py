"""Complete games, from the lobby to the verified record."""

import asyncio
import csv
import io
import json

import pytest

from bot.demo import run_scripted_demo
from games.core.rng import SeededRandom, compute_commitment
from tests.integration.helpers import export_and_verify, for_each_game
from tests.support.british_forms import make_threat
from tests.support.confirmations import confirm_move, run_and_confirm
from tests.support.game_driver import (
    can_read,
    create_driver,
    restart_bot,
    start_british,
    start_parlamentarium,
)

NON_MOVE_LABELS = ("Refresh", "Board", "Settings", "How to play", "All notes", "More time")
RESULT_STAGE_TEXTS = [
    "Parliament is dissolved",
    "The Labour conference",
    "The Conservative conference",
    "Swing to the Labour Party",
    "the election\nPolicy and party conflict",
    "Every hand, and how it scored",
    "The scores",
    "Had been bluffing",
    "The seed was",
]


async def test_twenty_four_players_play_from_lobby_to_scores(simulator, tmp_path):
    driver = await start_british(simulator, 12, 12)
    labour_users, conservatives, rng = (
        driver.list_party_users("labour"),
        driver.list_party_users("conservative"),
        SeededRandom("24", "votes"),
    )
    await run_and_confirm(labour_users[1], "favour", to=conservatives[1].name, count=3)
    await make_threat(labour_users[2], "Comes out for Welfare", "Resign", "10 points")
    await (await conservatives[0].run_command("programme set")).submit_form()
    for user in labour_users[:7] + conservatives[:7]:
        await user.run_command("party ready")
    await run_and_confirm(conservatives[0], "programme publish")
    for division_index in range(7):
        for user in labour_users:
            await user.get_board(simulator.get_room("labour")).click_labels(
                "Aye" if division_index == 2 or (user in labour_users[:7] and rng.draw_one_in(2)) else "No"
            )
        await simulator.advance_time(30)
    await simulator.wait_for_text("adjourned", timeout=300)

    house_text, result = driver.house_text, driver.game.result
    assert sorted(RESULT_STAGE_TEXTS, key=house_text.index) == RESULT_STAGE_TEXTS
    assert compute_commitment(result.seed) in house_text.partition("Order, order")[0]
    assert f"**Broke promises**: **{labour_users[2].name}** (1 broken, costing 10 points)" in house_text
    for user in driver.users:
        assert (
            f"**{user.name}** {result.totals[driver.get_seat(user)]:+g}".replace("-", "−").replace("+0", "0")
            in house_text
        )

    files = await export_and_verify(driver.host, tmp_path)
    rows = list(csv.DictReader(io.StringIO(files["csv"].decode("utf-8-sig"))))
    assert [float(row["score"]) for row in rows] == list(result.totals)
    assert f"0:00:00  {labour_users[1].name} gives {conservatives[1].name} 3 favours." in files["txt"].decode()


async def test_one_group_plays_both_parties_in_succession(simulator, tmp_path):
    driver = await start_british(simulator, 7, mode="succession", pace="quick")
    first_hands = [user.direct_messages[-1].text for user in driver.users]
    await driver.host.run_command("game close")
    await simulator.wait_for_text("This is the Conservative half", timeout=1000)
    assert "clock has not started" in await driver.host.run_command("favour", to="Birch")
    for user, first_hand in zip(driver.users, first_hands, strict=True):
        assert "Your hand: Labour" in first_hand
        assert "Your hand: Conservative" in user.direct_messages[-1]
        assert can_read(user, simulator.get_room("conservative"))
    await driver.end_briefing()
    assert "Labour, as settled" in driver.host.get_board()
    assert "can expect to score" in await driver.host.run_command("forecast")
    await driver.finish_game()
    record = json.loads((await export_and_verify(driver.host, tmp_path))["json"])["result"]
    assert record["totals"][0] == record["members"][0]["score"] + record["members"][7]["score"]


async def test_british_game_is_playable_with_house_buttons_only(simulator):
    [user] = simulator.add_users(1)
    await user.run_command("play british", minutes=5)
    form = await user.get_board().click_labels("Start", "I'm ready", "Give favours", "Continue")
    receipt = await confirm_move(await form.submit_form("Finchley", "1 favour"))
    assert "You give" in receipt
    await receipt.click_labels("My hand", "Ready to settle")
    driver, vote_count = create_driver(simulator, [user]), 0
    while driver.session.state.is_live:
        hand = await user.get_board().click_labels("My hand")
        if "Aye" in hand.labels:
            vote_count += "You vote Aye" in await hand.click_labels("Aye")
        await simulator.advance_time(15)
    await simulator.wait_for_text("adjourned", timeout=100)
    assert vote_count >= 7


@pytest.mark.parametrize(("player_count", "seat_count"), [(1, 4), (2, 2), (3, 3), (4, 4)])
async def test_parlamentarium_is_playable_with_buttons_only(simulator, tmp_path, player_count, seat_count):
    driver, rng = (
        await start_parlamentarium(simulator, player_count, seats=seat_count, opponents="computer"),
        SeededRandom("p", "presses"),
    )
    while driver.session.state.is_live:
        players = map(driver.session.state.find_player_by_seat, driver.game.awaited_seats)
        seats = [player.seat for player in players if not (player.scheduled_move and player.scheduled_move.is_chosen)]
        if not seats:
            await driver.advance_to_next_timer()
            continue
        hand = await driver.get_user_at_seat(seats[0]).get_board().click_labels("My hand")
        _, custom_id, value = rng.choose_item([item for item in hand.components if item[0] not in NON_MOVE_LABELS])
        response = await hand.use_component(custom_id, value and [value])
        while "Cancel" in response.labels:
            response = await confirm_move(response)
    await simulator.wait_for_text("adjourned", timeout=60)
    assert "runs out of time" not in driver.house_text
    assert simulator.bot.counters["refusals"] == 0
    await export_and_verify(driver.host, tmp_path)


async def test_election_results_take_about_one_minute_and_resume_after_restart(simulator):
    driver = await start_british(simulator, 1)
    await driver.host.run_command("game close")
    await simulator.wait_for_text("dissolved", timeout=1000, poll_interval=5)
    await simulator.advance_time(20)
    assert "wins the game" not in driver.house_text and "share the game" not in driver.house_text
    await restart_bot(simulator, downtime_seconds=600)
    assert "The scores" not in driver.house_text
    await simulator.advance_time(40)
    assert [driver.house_text.count(stage) for stage in RESULT_STAGE_TEXTS] == [1] * len(RESULT_STAGE_TEXTS)
    attachments = [attachment for message in simulator.house.history() for attachment in message.attachments]
    assert len(attachments) == 4
    assert all(attachment.description for attachment in attachments)


async def test_single_player_receives_computer_offers_and_can_mute_them(simulator):
    driver = await start_british(simulator, 1, opponents="computer", pace="quick")
    user = driver.host
    await simulator.advance_time(600)
    offer_count = sum("There is an offer" in dm for dm in user.direct_messages)
    assert 1 <= offer_count <= 10
    assert "🤖 promises" in driver.house_text
    await (await user.run_command("hand")).click_labels("Stop offers from computer members")
    await simulator.advance_time(600)
    assert sum("There is an offer" in dm for dm in user.direct_messages) == offer_count


@for_each_game
def test_demo_plays_complete_game_that_depends_on_seed(kind, tmp_path, capsys, errors_logged):
    outputs = []
    for seed in ("one", "two"):
        asyncio.run(run_scripted_demo(kind, seed, tmp_path / f"{seed}.db"))
        outputs.append(capsys.readouterr().out)
        expected_texts = (
            ["promises to", "resigns from", "plays Weak Leadership"] if kind == "british" else ["THE BILL "]
        )
        assert all(text in outputs[-1] for text in [*expected_texts, "THE SCORES"])
    assert outputs[0].partition("THE SCORES")[2] != outputs[1].partition("THE SCORES")[2]
