"""Time the start of one 24-player game, and simultaneous ballots in both parties, against the plain bot."""

import asyncio
import time

from benchmarks.harness import (
    count_limited_requests,
    open_benchmark_harness,
    print_metric,
    read_max_stall_ms,
    start_baseline,
    start_monitored_bot,
)
from tests.support.process_harness import wait_until


async def _cast_votes(rooms_with_users, cast_vote):
    """Cast twelve votes in each room over two seconds, and return the time of the last."""
    for index in range(12):
        await asyncio.sleep(2 / 11 if index else 0)
        for room, user_ids in rooms_with_users:
            cast_vote(user_ids[index], room)
    return time.monotonic()


async def _measure_start(harness, group):
    """Start a game for `group`. Return the elapsed seconds, and each party's room with its user ids."""
    await harness.open_lobby(group)
    await harness.wait_until_idle()
    start_time = time.monotonic()
    harness.server.send_command(group.user_ids[0], group.house, "game start")
    await wait_until(lambda: [bool(room.board) for room in harness.server.list_rooms(group.house)] == [True, True])
    assert "Your hand" in (await harness.send_command(group.user_ids[-1], group.house, "hand")).text
    elapsed_seconds = time.monotonic() - start_time
    for user_id in group.user_ids[:13]:
        await harness.send_command(user_id, group.house, "game ready")
    await harness.wait_until_idle()
    return elapsed_seconds, [(room, sorted(room.member_ids)) for room in harness.server.list_rooms(group.house)]


async def _measure_ballots(harness, rooms_with_users, cast_vote):
    """Time a ballot on expelling the leader, which is the only kind that both parties can hold."""
    for room, user_ids in rooms_with_users:
        leader_id = next(user_id for user_id in user_ids if f": **p{user_id}**" in room.board.text)
        await harness.make_move(user_ids[user_ids[0] == leader_id], room, "motion expel", member=f"p{leader_id}")
    await wait_until(lambda: all("Yet to vote" in room.board.text for room, _ in rooms_with_users))
    await asyncio.sleep(6)
    request_index, last_vote_time = len(harness.server.requests), await _cast_votes(rooms_with_users, cast_vote)
    await wait_until(lambda: all("Noes 12" in room.text for room, _ in rooms_with_users))
    return time.monotonic() - last_vote_time, *count_limited_requests(harness, request_index)


async def run_benchmark():
    async with open_benchmark_harness() as harness:
        server = harness.server
        vote_methods = {
            "pressed": lambda user_id, room: server.click_component(user_id, room.board, "No"),
            "typed": lambda user_id, room: server.send_command(user_id, room, "vote", choice="no"),
        }
        await start_monitored_bot(harness)
        for method_name, cast_vote in vote_methods.items():
            elapsed_seconds, rooms_with_users = await _measure_start(harness, harness.create_group(24))
            print_metric("Start, until both rooms are ready and /hand works", f"{elapsed_seconds:.2f} s")
            metrics = await _measure_ballots(harness, rooms_with_users, cast_vote)
            print_metric(
                f"24 votes {method_name}: shown after the last; requests; 429s", "{:.2f} s; {}; {}".format(*metrics)
            )
        print_metric("Longest stall", f"{await read_max_stall_ms(harness):.0f} ms")
        await harness.bot.kill_process()

        rooms = [room for room, _ in rooms_with_users]
        await start_baseline(harness, "plain")
        for room, user_ids in rooms_with_users:
            server.send_command(user_ids[0], room, "vote", choice="no")
        await asyncio.sleep(6)
        request_index, last_vote_time = len(server.requests), await _cast_votes(rooms_with_users, vote_methods["typed"])
        await wait_until(lambda: all("after 13 moves" in room.text for room in rooms))
        board_delay_seconds = time.monotonic() - last_vote_time
        await wait_until(lambda: all(room.text.count("gives a move") == 13 for room in rooms))
        metrics = (
            board_delay_seconds,
            time.monotonic() - last_vote_time,
            *count_limited_requests(harness, request_index),
        )
        print_metric(
            "The plain bot: its board; its last line; requests; 429s",
            "{:.2f} s; {:.2f} s; {}; {}".format(*metrics),
        )


def main():
    asyncio.run(run_benchmark())


if __name__ == "__main__":
    main()
