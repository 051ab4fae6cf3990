"""Non-interference: changing the state that is hidden from a seat changes nothing that the seat receives."""

import asyncio
import logging
import re
import tempfile
from itertools import takewhile
from pathlib import Path

import hypothesis
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.demo.simulator import SimulatedGuild, open_simulator
from cogs.british.flows.bluff import list_possible_values
from games.british import BritishGame
from games.british.computer.players import choose_random_move
from games.british.reasons.caucus import NotInYourParty
from games.british.scenario.rulebook import RULEBOOK_SCENARIO
from games.core.game import IllegalMove
from games.core.rng import SeededRandom
from games.parlamentarium import ParlamentariumGame
from games.parlamentarium.model.state import Phase
from tests.integration.helpers import for_each_game
from tests.support.british_driver import ISSUES, MARKET
from tests.support.game_driver import (
    click_custom_id,
    contains_seed,
    get_custom_id,
    restart_bot,
    start_british,
    start_game,
    start_parlamentarium,
)
from tests.support.observer import collect_outputs, follow_flow, read_response, reject_commit


def play_random_moves(game, rng, move_count):
    for _ in range(move_count):
        if isinstance(game, BritishGame):
            move = choose_random_move(game.view(seat := rng.draw_below(12)), rng)
        elif game.view(None).phase is Phase.VOTE and len(game.awaited_seats) == 1:
            return
        else:
            move = rng.choose_item(game.list_choices(seat := rng.choose_item(game.awaited_seats)))
        if move:
            game.play(seat, move, 0)


def resample_hand(member, rng):
    hand = []
    for issue in ISSUES:
        hand.append(rng.choose_item(list_possible_values(member, issue, hand, RULEBOOK_SCENARIO)))
    return member.open_book or tuple(hand)


def resample_hidden_state(game, observer_seat, rng):
    """Return a copy of `game` in which all state that is hidden from `observer_seat` is resampled."""
    game_copy = game.load_json(game.dump_json())
    state = game_copy.state
    state.seed = "another seed"
    if isinstance(game_copy, BritishGame):
        sitting = state.sittings[-1]
        sitting.hands = [
            hand if member.seat == observer_seat else resample_hand(member, rng)
            for member, hand in zip(sitting.house.members, sitting.hands, strict=True)
        ]
        sitting.offers = tuple(offer for offer in sitting.offers if observer_seat in (offer.sender, offer.recipient))
        sitting.last_answers = {seat: answer for seat, answer in sitting.last_answers.items() if seat == observer_seat}
        sitting.muted = tuple(seat for seat in sitting.muted if seat == observer_seat)
        if observer_seat is None or not (
            sitting.house.is_leader(observer := sitting.house.members[observer_seat])
            and observer.party == "conservative"
        ):
            sitting.draft = tuple(rng.draw_one_in(2) for _ in ISSUES)
        return game_copy
    other_members = [member for seat, member in enumerate(state.table.members) if seat != observer_seat]
    action_cards = rng.shuffle_items(
        [*state.action_deck, *(card for member in other_members for card in member.actions)]
    )
    info_cards = rng.shuffle_items(
        [*state.table.info_deck, *(card for member in other_members for card in member.face_down)]
    )
    for member in other_members:
        member.actions = tuple(action_cards.pop() for _ in member.actions)
        member.face_down = tuple(info_cards.pop() for _ in member.face_down)
        member.observations = ()
    state.action_deck, state.table.info_deck = action_cards, info_cards
    state.votes = {seat: vote if seat == observer_seat else not vote for seat, vote in state.votes.items()}
    if state.phase is Phase.WINDOW:
        state.awaited_seats = [
            seat for seat in state.prompted_seats if seat != observer_seat or seat in state.awaited_seats
        ]
    return game_copy


async def collect_resampled_and_original_outputs(kind, seed, move_count, observer_index):
    with tempfile.TemporaryDirectory() as directory:
        async with open_simulator(Path(directory) / "secrets.db", str(seed)) as simulator:
            driver = await (start_british(simulator, 6, 6) if kind == "british" else start_parlamentarium(simulator, 4))
            driver.session._commit_transaction = reject_commit
            game, rng = driver.game.load_json(driver.game.dump_json()), SeededRandom(str(seed), "test")
            play_random_moves(game, rng, move_count)
            seat = None if observer_index is None else observer_index % len(driver.users)
            user = simulator.add_user("Onlooker") if seat is None else driver.get_user_at_seat(seat)
            outputs = [
                await collect_outputs(driver, variant, user, kind)
                for variant in (resample_hidden_state(game, seat, rng), game)
            ]
            assert simulator.bot.counters["errors"] == 0
            return outputs


@for_each_game
@settings(max_examples=12, phases=[hypothesis.Phase.generate])
@given(seed=st.integers(0, 999), move_count=st.integers(0, 70), observer_index=st.none() | st.integers(0, 11))
def test_outputs_are_independent_of_hidden_state(kind, seed, move_count, observer_index):
    resampled_outputs, original_outputs = asyncio.run(
        collect_resampled_and_original_outputs(kind, seed, move_count, observer_index)
    )
    assert resampled_outputs == original_outputs


def inject_view_leak(monkeypatch):
    original_view = BritishGame.view

    def get_leaking_view(game, seat):
        view = original_view(game, seat)
        view.house.members[3].open_book = game.state.sittings[-1].hands[3]
        return view

    monkeypatch.setattr(BritishGame, "view", get_leaking_view)
    return "british"


def inject_error_leak(monkeypatch):
    def reject_move(game, seat, move, now):
        raise IllegalMove(NotInYourParty(f"Birch with {game.state.sittings[-1].hands[1]}"))

    monkeypatch.setattr(BritishGame, "_apply_move", reject_move)
    return "british"


def inject_count_leak(monkeypatch):
    original_view = ParlamentariumGame.view

    def get_leaking_view(game, seat):
        view = original_view(game, seat)
        members = [
            member_view._replace(action_count=len(set(member.actions) & {"trade", "reveal", "lobby"}))
            for member_view, member in zip(view.members, game.state.table.members, strict=True)
        ]
        return view._replace(members=tuple(members))

    monkeypatch.setattr(ParlamentariumGame, "view", get_leaking_view)
    return "parlamentarium"


@pytest.mark.parametrize("inject_leak", [inject_view_leak, inject_error_leak, inject_count_leak])
async def test_injected_leak_is_detected(inject_leak, monkeypatch):
    resampled_outputs, original_outputs = await collect_resampled_and_original_outputs(
        inject_leak(monkeypatch), 1, 0, 0
    )
    assert resampled_outputs != original_outputs


@for_each_game
async def test_games_differing_in_one_hidden_card_send_same_requests_until_reveal(kind, tmp_path):
    async def record_requests(should_change_card):
        async with open_simulator(tmp_path / f"{should_change_card}.db", "twins") as simulator:
            driver = await start_game(kind, simulator, 4, pace="quick", **({"minutes": 1} if kind == "british" else {}))
            holder = next(user for user in driver.users if kind != "british" or not driver.get_member(user).open_book)
            seat, state = driver.get_seat(holder), driver.game.state
            if should_change_card and kind == "british":
                hand, member = state.sittings[0].hands[seat], driver.get_member(holder)
                state.sittings[0].hands[seat] = (
                    next(
                        value
                        for value in list_possible_values(member, MARKET, [], RULEBOOK_SCENARIO)
                        if value != hand[0]
                    ),
                    *hand[1:],
                )
            elif should_change_card:
                member, deck = state.table.members[seat], state.table.info_deck
                hand_index = next(index for index, card in enumerate(member.face_down) if not hasattr(card, "shift"))
                deck_index = next(
                    index
                    for index, card in enumerate(deck)
                    if not hasattr(card, "shift") and card != member.face_down[hand_index]
                )
                cards = list(member.face_down)
                cards[hand_index], deck[deck_index] = deck[deck_index], cards[hand_index]
                member.face_down = tuple(cards)
            driver.override_game()
            dm_channel_ids = [user.member.user.dm_channel.id for user in driver.users if user is not holder]
            channel_ids = [simulator.house.id, *(room.id for room in simulator.list_rooms()), *dm_channel_ids]
            await simulator.wait_for_text("adjourned", timeout=3000, poll_interval=100)
            request_log = [
                [
                    repr((request.method, request.json))
                    for request in simulator.env.http_requests
                    if f"/{channel_id}/" in request.path
                ]
                for channel_id in channel_ids
            ]
            return [
                [re.sub(rf"{driver.id}|'nonce': '\w+'", "", request) for request in requests]
                for requests in request_log
            ]

    def truncate_at_reveal(request_log):
        return [list(takewhile(lambda request: "how it scored" not in request, requests)) for requests in request_log]

    original_log, changed_log = await record_requests(False), await record_requests(True)
    assert truncate_at_reveal(original_log) == truncate_at_reveal(changed_log)
    assert original_log[0] != changed_log[0]


@for_each_game
async def test_export_status_and_log_contain_no_secret_during_game(simulator, kind, caplog):
    caplog.set_level(logging.DEBUG, "bot")
    driver, spectator = await start_game(kind, simulator), simulator.add_user("Onlooker")
    outputs = [
        (await user.run_command(command)).text
        for user in (driver.host, spectator)
        for command in ("game export", "game status")
    ]
    assert "No game has finished" in outputs[0]
    assert "played to the end" in await click_custom_id(driver.host, f"bb:{driver.id}:::export")
    log_entries = [str(record.__dict__) for record in caplog.records]
    assert log_entries
    assert not [
        text for text in outputs + log_entries if contains_seed(text, driver.game.state.seed) or "Your hand" in text
    ]


@for_each_game
async def test_forged_or_cross_guild_custom_id_changes_no_state(simulator, kind):
    driver = await start_game(kind, simulator)
    player, spectator = driver.users[1], simulator.add_user("Onlooker")
    other_guild_user = SimulatedGuild(simulator.env).add_user("Stranger")
    game_state_before, session_state_before = driver.game.dump_json(), driver.session.state.model_dump()
    forged_actions = [
        "nonsense",
        "{",
        '{"kind":"close"}',
        '{"kind":"favours","to":-1}',
        '{"kind":"favours","to":0,"count":-3}',
        '{"kind":"substitute","seat":0,"entrant":{"name":"x"}}',
        '{"kind":"vote","ballot":1,"choice":99}',
        '{"kind":"play","prompt":1,"card":"lobby","on":[9]}',
        '{"kind":"patronage","to":1000000000000}',
        "power/",
        "power/extend",
        "power/extend/-1",
        "power/extend/²",
        "power/substitute/99",
        "power/substitute/0/1",
        "agree/end",
        "agree/pause",
        "join/whigs",
        "options",
        "this/1",
        "power/clear",
        "power/rematch",
        "power/start",
        "undo",
        "wait/",
        "wait/1",
        "settings/unknown",
        "draft",
    ]
    for action in forged_actions:
        for answers in ("", "zz", "ff" * 9):
            assert (await click_custom_id(player, f"bb:{driver.id}:0:{answers}:{action}")).message.ephemeral
    for action in ("hand", "promise", "play", "leave", "read", "power/pause", '{"kind":"ready"}', "bluff"):
        assert "Your hand" not in await click_custom_id(spectator, f"bb:{driver.id}::00:{action}")
    for action in ("status", "who", "join", "export"):
        assert "no longer have" in await click_custom_id(other_guild_user, f"bb:{driver.id}:::{action}")
    assert "no longer have" in await click_custom_id(player, "bb:000000000000:::hand")
    assert "not one of mine" in await click_custom_id(player, "bb::::hand")
    assert (driver.game.dump_json(), driver.session.state.model_dump()) == (game_state_before, session_state_before)


async def test_button_acts_as_clicking_user(simulator):
    driver = await start_british(simulator)
    button_owner, clicking_user, _ = driver.users
    confirmation = await (await button_owner.run_command("favour")).submit_form("Cedar", "2 favours")
    await click_custom_id(clicking_user, get_custom_id(confirmation, confirmation.labels[0]))
    assert [driver.get_member(user).favours for user in driver.users] == [4, 2, 6]


async def collect_private_pages(user):
    responses = [await user.run_command(command) for command in ("hand", "forecast", "party resign")]
    threat_form = await (await user.run_command("hand")).click_labels("Threaten to rebel", "Continue")
    return [
        *((response.text, response.labels) for response in responses),
        read_response(threat_form),
        read_response(user.direct_messages[0]),
    ]


async def test_bluff_renders_identically_to_real_hand_for_two_minutes(simulator):
    driver = await start_british(simulator, 4)
    assert "`/bluff` lets anyone forge one" in driver.house_text
    assert all(user.direct_messages[0].message.edited_at for user in driver.users)
    user = next(user for user in driver.users if driver.get_member(user).disclosure == "standard")
    seat, house_text_before = driver.get_seat(user), driver.house_text
    real_hand, real_pages = driver.game.view(seat).hand, await collect_private_pages(user)

    await follow_flow(await user.run_command("bluff"))
    await restart_bot(simulator)
    bluff_hand = tuple(driver.session.state.find_player(user.member.id).bluff.cards)
    bluff_pages = await collect_private_pages(user)
    assert bluff_hand != real_hand
    assert tuple(points > 0 for points in bluff_hand) == driver.get_member(user).ticks
    assert (driver.game.view(seat).hand, driver.house_text) == (real_hand, house_text_before)

    await simulator.advance_time(120)
    assert user.direct_messages[0].text == real_pages[-1][0]
    driver.game.state.sittings[0].hands[seat] = bluff_hand
    driver.override_game()
    assert (await collect_private_pages(user))[:-1] == bluff_pages[:-1]
    await (await user.run_command("privacy")).click_labels("No DMs", "DM me")
    assert user.direct_messages[0].text == bluff_pages[-1][0]
    await driver.finish_game()
    assert f"**Had been bluffing**: **{user.name}**" in driver.house_text


async def test_open_book_cannot_bluff(simulator):
    driver = await start_british(simulator, 12)
    open_book_user = next(user for user in driver.users if driver.get_member(user).open_book)
    assert "nothing to bluff with" in await open_book_user.run_command("bluff")
