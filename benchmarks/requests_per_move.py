"""Count the rate-limited requests of a whole 24-player game at a human pace.

It runs on the simulator, because the game lasts two hours and a count needs no sockets. The plain bot makes two
requests a move by definition.
"""

import asyncio
import tempfile
from collections import Counter
from pathlib import Path

import discord

from benchmarks.harness import print_metric
from bot.demo.simulator import open_simulator
from games.british.scenario.rulebook import RULEBOOK_SCENARIO
from games.core.rng import SeededRandom
from tests.support.british_forms import make_threat, offer_deal
from tests.support.game_driver import start_british

DEAL_COUNT, FAVOUR_COUNT, THREAT_COUNT = 24, 24, 8
FOLLOWUP_CATEGORY = "Ephemeral follow-ups, which are outside the global limit"


async def _confirm_move(response):
    if "Cancel" in response.labels:
        await response.click_labels(response.labels[0])


def _choose_stand_label(rng):
    return rng.choose_item(
        [f"{verb} {name}" for name in RULEBOOK_SCENARIO.issue_names for verb in ("Support", "Oppose")]
    )


async def _play_bargaining(driver, rng):
    simulator, labour, conservatives = (
        driver.simulator,
        driver.list_party_users("labour"),
        driver.list_party_users("conservative"),
    )
    for index in range(DEAL_COUNT):
        sender, recipient = (
            rng.shuffle_items(labour)[:2] if index % 4 else (rng.choose_item(conservatives[1:]), conservatives[0])
        )
        await offer_deal(sender, recipient.name, "1 favour", _choose_stand_label(rng), "2 points", "2 points")
        await simulator.advance_time(30)
        hand = await recipient.run_command("hand")
        await _confirm_move(await hand.click_labels("Accept" if index % 3 else "Decline"))
        await simulator.advance_time(30)
    for user in rng.shuffle_items(driver.users)[:THREAT_COUNT]:
        await make_threat(
            user, f"Comes out for {rng.choose_item(RULEBOOK_SCENARIO.issue_names)}", "Play Weak", "5 points"
        )
        await simulator.advance_time(30)
    for user in driver.users[:FAVOUR_COUNT]:
        recipient = rng.choose_item([other for other in driver.users if other is not user])
        await _confirm_move(await user.run_command("favour", to=recipient.name))
        await simulator.advance_time(20)


async def _play_settlement(driver, rng):
    simulator, labour, conservatives = (
        driver.simulator,
        driver.list_party_users("labour"),
        driver.list_party_users("conservative"),
    )
    await (await conservatives[0].run_command("programme set")).submit_form()
    for side, users in (("conservative", conservatives), ("labour", labour)):
        for user in users[:7]:
            await user.get_board(simulator.get_room(side)).click_labels("Ready to settle")
            await simulator.advance_time(3)
    await _confirm_move(await conservatives[0].run_command("programme publish"))
    while not driver.house.caucuses["labour"].is_settled:
        for user in (
            [driver.get_user_at_seat(seat) for seat in driver.get_ballot().awaited_seats] if driver.get_ballot() else ()
        ):
            response = await user.get_board(simulator.get_room("labour")).click_labels(rng.choose_item(["Aye", "No"]))
            await _confirm_move(response)
            await simulator.advance_time(2)
        await simulator.advance_time(5)
    await simulator.wait_for_text("adjourned", timeout=400)


def _classify_request(request, channels):
    """Return the category of `request`, or None for an interaction's own response, which is not rate-limited."""
    route, channel_id, *_ = request.path.strip("/").split("/")
    if route == "webhooks" and request.method == "POST":
        return FOLLOWUP_CATEGORY
    if route != "channels":
        return None
    if not channels[int(channel_id)].guild_id:
        return "DMs sent" if request.method == "POST" else "DMs edited"
    if request.method == "POST":
        return "messages in channels"
    # An old board is deleted, or is edited to leave only the text above it.
    component_types = {component["type"] for component in (request.json or {}).get("components", ())}
    return "boards redrawn" if discord.ComponentType.container.value in component_types else "old boards taken down"


async def run_benchmark():
    with tempfile.TemporaryDirectory() as directory:
        async with open_simulator(Path(directory) / "bench.db", "bench") as simulator:
            driver, rng = await start_british(simulator, 12, 12), SeededRandom("bench", "people")
            start_index = len(simulator.env.http_requests)
            await _play_bargaining(driver, rng)
            await _play_settlement(driver, rng)
            assert simulator.bot.counters["refusals"] == 0, "the bot refused a scripted move"
            move_count, channels = simulator.bot.counters["moves"], simulator.env.backend.channels
            request_counts = Counter(
                _classify_request(request, channels) for request in simulator.env.http_requests[start_index:]
            )
            setup_request_count = sum(
                request.method != "GET" and request.path.startswith(("/channels", "/guilds", "/users"))
                for request in simulator.env.http_requests[:start_index]
            )
    del request_counts[None]
    followup_count = request_counts.pop(FOLLOWUP_CATEGORY, 0)
    print_metric("Limited requests for the lobby, the rooms and the deal", setup_request_count)
    print_metric("Moves from the end of the briefing to the scores", move_count)
    print_metric("Limited requests a move: ours; the plain bot's", f"{request_counts.total() / move_count:.2f}; 2")
    for kind, count in request_counts.most_common():
        print_metric(f"  {kind}", count)
    print_metric(FOLLOWUP_CATEGORY, followup_count)


def main():
    asyncio.run(run_benchmark())


if __name__ == "__main__":
    main()
