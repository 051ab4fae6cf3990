"""Two games that differ in one secret show an observer the same public messages, DMs and ephemeral follow-ups."""

import re
from functools import partial

import pytest

from bot.demo.simulator import open_simulator
from games.parlamentarium import Action, Policy
from games.parlamentarium.model.info import PolicyCard
from tests.support.british_forms import offer_deal
from tests.support.confirmations import run_and_confirm
from tests.support.game_driver import list_requests, start_british, start_parlamentarium

STEP_COUNT = 12
ID_PATTERN = re.compile(r"/messages/\d+")
"""Matches a message id, which simcord derives from a counter that private messages also increment."""
start_three_seat_game = partial(start_parlamentarium, seats=3)


async def start_with_settings(simulator, start, *, accepts_dms):
    """Call `start` with three users who can take a vote back, and who each have a reply target."""
    users = simulator.add_users(3)
    for user in users:
        settings = await (await user.run_command("settings")).click_labels("Turn on")
        if not accepts_dms:
            assert "DMs are off" in await settings.click_labels("Turn off")
    driver = await start(simulator, users=users)
    for user in users:
        await user.run_command("hand")
    return driver


async def decline_offer(driver, is_variant):
    """Send and decline an offer whose terms depend on `is_variant`. Return its sender and an observer."""
    sender, recipient, observer = driver.users
    pledge = "3 favours" if is_variant else "2 favours"
    await offer_deal(sender, recipient.name, pledge, "Support Welfare", "6 points", "8 points")
    await driver.simulator.advance_time(1)
    hand = await recipient.run_command("hand")
    assert pledge in hand
    await hand.click_labels("Decline")
    return sender, observer


async def take_back_vote(driver, is_variant):
    """Cast and take back a vote that depends on `is_variant`. Return the voter and an observer."""
    voter, _, observer = driver.users
    await driver.open_first_division()
    await voter.run_command("vote", choice="aye" if is_variant else "no")
    await driver.simulator.advance_time(2)
    await (await voter.run_command("hand")).click_labels("Take it back")
    return voter, observer


async def play_info_card(card, driver, is_variant):
    """Play `card`, which shows its player an info card that depends on `is_variant`. Return them and an observer."""
    table = driver.game.state.table
    actor, target, observer = map(driver.get_user_at_seat, table.turn_order)
    secret_card = PolicyCard(Policy.A, 2 if is_variant else -1)
    table.info_deck.append(secret_card)
    table.members[driver.get_seat(target)].face_down = (secret_card,)
    table.members[driver.get_seat(actor)].actions = (card,)
    driver.override_game()
    options = {} if card is Action.GET_INFO else {"target": target.name}
    await run_and_confirm(actor, "card play", card=card.value, **options)
    return actor, observer


async def request_more_time(driver, is_variant):
    """Press More time as a target who holds a reaction only if `is_variant`. Return them and an observer."""
    table = driver.game.state.table
    actor, target, observer = map(driver.get_user_at_seat, table.turn_order)
    table.members[driver.get_seat(actor)].actions = (Action.STEAL_1,)
    table.members[driver.get_seat(target)].actions = (Action.BLOCK if is_variant else Action.SHARE,)
    driver.override_game()
    await run_and_confirm(actor, "card play", card="steal votes 1", target=target.name)
    await driver.simulator.advance_time(1)
    await target.get_board().click_labels("More time")
    assert driver.session.state.find_player(target.member.id).scheduled_move is None
    return target, observer


def read_private_messages(user):
    return [(message.text, message.labels) for message in (*user.direct_messages, *user.list_ephemeral_messages())]


async def record_outputs(database_path, start, act, *, is_variant, accepts_dms):
    """Return the observer's outputs at each step after `act`, and the holder's final private messages."""
    async with open_simulator(database_path, "twins") as simulator:
        driver = await start_with_settings(simulator, start, accepts_dms=accepts_dms)
        holder, observer = await act(driver, is_variant)
        channels, observer_outputs = [simulator.house, *simulator.list_rooms()], []
        for _ in range(STEP_COUNT):
            public_requests = [
                request
                for request in list_requests(driver)
                if any(f"/channels/{channel.id}/" in request for channel in channels)
            ]
            observer_outputs.append(
                ([ID_PATTERN.sub("", request) for request in public_requests], read_private_messages(observer))
            )
            await simulator.advance_time(5)
        return observer_outputs, read_private_messages(holder)


@pytest.mark.parametrize("accepts_dms", [True, False])
@pytest.mark.parametrize(
    ("start", "act"),
    [
        pytest.param(start_british, decline_offer, id="offer"),
        pytest.param(start_british, take_back_vote, id="take back"),
        pytest.param(start_three_seat_game, request_more_time, id="more time"),
        *(
            pytest.param(start_three_seat_game, partial(play_info_card, card), id=card.value)
            for card in (Action.GET_INFO, Action.LOBBY, Action.SHARE)
        ),
    ],
)
async def test_secret_reaches_its_holder_and_no_observer(start, act, accepts_dms, tmp_path, errors_logged):
    (observer_outputs, holder_outputs), (variant_observer_outputs, variant_holder_outputs) = [
        await record_outputs(tmp_path / f"{is_variant}.db", start, act, is_variant=is_variant, accepts_dms=accepts_dms)
        for is_variant in (False, True)
    ]
    assert observer_outputs == variant_observer_outputs
    assert holder_outputs != variant_holder_outputs
