"""Measure latency, memory, simultaneous elections and a restart with 100 games of 24 players."""

import asyncio
import json
import random
import sqlite3
import time
from collections import Counter, defaultdict, deque
from contextlib import closing

from benchmarks.harness import (
    compute_percentile,
    count_limited_requests,
    gather_with_limit,
    open_benchmark_harness,
    print_metric,
    read_cpu_seconds,
    read_max_stall_ms,
    read_rss_megabytes,
    run_unthrottled_bot,
    start_baseline,
    start_monitored_bot,
    stop_bot,
)
from games.british import BritishGame
from games.core.game import Close
from tests.support.fake_discord.server import ACK_TIMEOUT_SECONDS
from tests.support.process_harness import find_next_label, wait_until

GAME_COUNT, MOVES_PER_SECOND, BURST_SIZE, DURATION_SECONDS, BURST_INTERVAL_SECONDS = 100, 20, 100, 45, 15


class FavourTraffic:
    """Send `/favour` moves to `groups`. Each posts a public line, which makes it the most expensive common move.

    A move is the command and, if the bot asks for one, the press that confirms it.
    """

    def __init__(self, harness, groups):
        self.harness, self.groups, self.random = harness, groups, random.Random(1)
        self.favour_counts = Counter({user_id: 4 for group in groups for user_id in group.user_ids})
        self.pending_send_times, self.delivery_delays = defaultdict(deque), []
        self.line_counts, self._busy_user_ids = Counter(), set()

    def send_favour(self):
        """Start a move, and return the task whose result is its latency."""
        group = self.random.choice(self.groups)
        idle_user_ids = [user_id for user_id in group.user_ids if user_id not in self._busy_user_ids]
        sender_id = self.random.choice([user_id for user_id in idle_user_ids if self.favour_counts[user_id] > 1])
        recipient_id = self.random.choice([user_id for user_id in group.user_ids if user_id != sender_id])
        self.favour_counts[sender_id] -= 1
        self._busy_user_ids.add(sender_id)
        return asyncio.create_task(self._make_move(group.house, sender_id, recipient_id))

    async def _make_move(self, house, sender_id, recipient_id):
        """Return the latency in ms of the move's slower interaction, less the added delay, or None if one timed out."""
        server = self.harness.server
        interactions = [server.send_command(sender_id, house, "favour", to=f"p{recipient_id}")]
        if label := find_next_label(response := await server.wait_for_response(interactions[0])):
            self.pending_send_times[house.id].append(time.monotonic())
            interactions.append(server.click_component(sender_id, response, label))
            response = await server.wait_for_response(interactions[1])
        self._busy_user_ids.remove(sender_id)
        if response is None:
            return None
        assert response.text.startswith(("You give", "Done.")), response.text
        self.favour_counts[recipient_id] += 1
        return 1000 * (max(interaction.ack_latency_seconds for interaction in interactions) - server.latency / 2)

    def record_message(self, message):
        line_count = message.text.count(" gives ")
        for _ in range(line_count - self.line_counts[message.id]):
            self.delivery_delays.append(time.monotonic() - self.pending_send_times[message.channel_id].popleft())
        self.line_counts[message.id] = line_count

    async def generate_load(self):
        """Return the latencies in ms of the steady moves and of all moves."""
        server, steady, bursts, start_time = self.harness.server, [], [], time.monotonic()
        server.on_message = self.record_message
        for tick in range(MOVES_PER_SECOND * DURATION_SECONDS):
            await asyncio.sleep(start_time + tick / MOVES_PER_SECOND - time.monotonic())
            steady.append(self.send_favour())
            if tick % (MOVES_PER_SECOND * BURST_INTERVAL_SECONDS) == MOVES_PER_SECOND * 2:
                self.backlog = sum(map(len, self.pending_send_times.values()))
                bursts += [self.send_favour() for _ in range(BURST_SIZE)]
        self.unanswered_count = (await asyncio.gather(*steady, *bursts)).count(None)
        return await _gather_latencies(steady), await _gather_latencies(steady + bursts)


async def _gather_latencies(move_tasks):
    """Return the latency in ms of each of `move_tasks`. An unanswered move counts as Discord's timeout."""
    return [1000 * ACK_TIMEOUT_SECONDS if latency is None else latency for latency in await asyncio.gather(*move_tasks)]


def _print_latencies(name, steady, all_latencies):
    print_metric(
        f"Answer, {name}: p50, p99 between bursts, p99",
        f"{compute_percentile(all_latencies, 0.5):.1f}, {_compute_p99_between_bursts(steady):.1f},"
        f" {compute_percentile(all_latencies, 0.99):.1f} ms",
    )


def _compute_p99_between_bursts(steady):
    return compute_percentile(
        [
            latency_ms
            for tick, latency_ms in enumerate(steady)
            if not 2 * MOVES_PER_SECOND <= tick % (MOVES_PER_SECOND * BURST_INTERVAL_SECONDS) < 3 * MOVES_PER_SECOND
        ],
        0.99,
    )


async def _measure_moves(harness, groups):
    await start_baseline(harness, "floor")
    _print_latencies("the floor", *await FavourTraffic(harness, groups).generate_load())
    await harness.bot.kill_process()

    await start_monitored_bot(harness)
    traffic, request_index, cpu_seconds = (
        FavourTraffic(harness, groups),
        len(harness.server.requests),
        read_cpu_seconds(harness),
    )
    _print_latencies("ours", *await traffic.generate_load())
    cpu_seconds = read_cpu_seconds(harness) - cpu_seconds
    await harness.wait_until_idle()
    request_count, rejected_count = count_limited_requests(harness, request_index)
    move_count = len(traffic.delivery_delays)
    print_metric(
        "Move to public line: p50, p99",
        f"{compute_percentile(traffic.delivery_delays, 0.5):.2f},"
        f" {compute_percentile(traffic.delivery_delays, 0.99):.2f} s",
    )
    print_metric(
        "Lines waiting as the last burst began; unanswered moves", f"{traffic.backlog}; {traffic.unanswered_count}"
    )
    print_metric("Limited requests a move; 429s", f"{request_count / move_count:.2f}; {rejected_count}")
    print_metric("Processor time a move, delivery included", f"{1000 * cpu_seconds / move_count:.1f} ms")
    print_metric("Longest stall under that load", f"{await read_max_stall_ms(harness):.0f} ms")
    await _measure_flood(harness, traffic)
    harness.server.on_message = lambda message: None


async def _measure_flood(harness, traffic):
    """Send 200 `/forecast` commands a second from four users of one guild, while the other games continue."""
    flooding_group, traffic.groups = traffic.groups[0], traffic.groups[1:]
    traffic.delivery_delays.clear()
    moves, start_time = [], time.monotonic()
    for tick in range(200 * 20):
        await asyncio.sleep(start_time + tick / 200 - time.monotonic())
        harness.server.send_command(flooding_group.user_ids[tick % 4], flooding_group.house, "forecast")
        if tick % 40 == 0:
            moves.append(traffic.send_favour())
    latencies = await _gather_latencies(moves)
    await harness.wait_until_idle()
    metrics = (
        compute_percentile(latencies, 0.5),
        compute_percentile(latencies, 0.99),
        compute_percentile(traffic.delivery_delays, 0.99),
    )
    print_metric("Beside a flood: answer p50, p99; public line p99", "{:.0f}, {:.0f} ms; {:.2f} s".format(*metrics))


async def _measure_elections(harness, groups):
    """Move every game to 25 seconds before the end of its closing period, and measure the elections."""
    with closing(sqlite3.connect(harness.database_path)) as connection, connection:
        for game_id, session_json, state_json in connection.execute(
            "SELECT id, ledger, state FROM games WHERE busy"
        ).fetchall():
            game, session_state = BritishGame.load_json(state_json), json.loads(session_json)
            game.apply_host_move(Close(), now := session_state["latest"] + 1)
            while game.view(None).house.phase != "closing":
                game.expire(now := game.deadline)
            clock_time = float(connection.execute("SELECT value FROM meta WHERE name = 'uptime'").fetchone()[0])
            session_state |= {"played": game.deadline - 25, "since": clock_time, "latest": now}
            connection.execute(
                "UPDATE games SET ledger = ?, state = ? WHERE id = ?",
                (json.dumps(session_state), game.dump_json().decode(), game_id),
            )
    await start_monitored_bot(harness)
    request_index, probes, rng = len(harness.server.requests), [], random.Random(2)
    await wait_until(lambda: any("The bell" in group.house.text[-2000:] for group in groups[:5]))
    start_time = time.monotonic()
    while not all("adjourned" in next(reversed(group.house.messages.values())).text for group in groups):
        group = rng.choice(groups)
        probes.append(harness.server.send_command(group.user_ids[0], group.house, rng.choice(["hand", "rules"])))
        await asyncio.sleep(0.1)
    elapsed_seconds = time.monotonic() - start_time
    await harness.wait_until_idle()
    max_latency = max(interaction.ack_latency_seconds or float("inf") for interaction in probes)
    print_metric(
        "100 election nights at once: slowest answer; 429s",
        f"{max_latency:.2f} s; {count_limited_requests(harness, request_index)[1]}",
    )
    print_metric(
        "  until all had adjourned; longest stall",
        f"{elapsed_seconds:.0f} s; {await read_max_stall_ms(harness):.0f} ms",
    )


def _copy_games(database, source, copy_count, id_prefix):
    """Insert `copy_count` copies of each game in `source` into `database`. They share the original's channels."""
    with closing(sqlite3.connect(database)) as connection, connection:
        connection.execute("ATTACH ? AS source", (str(source),))
        for index in range(copy_count):
            id_expression = f"'{id_prefix}{index:03}' || substr({{0}}, 5)"
            connection.execute(
                f"INSERT INTO games SELECT {id_expression.format('id')}, guild, channel, busy, ended, NULL,"
                f" json_set(ledger, '$.id', {id_expression.format('id')}), state FROM source.games"
            )
            connection.execute(
                f"INSERT INTO places SELECT {id_expression.format('game')}, name, place FROM source.places"
            )


async def _measure_restart(harness, groups, live_path):
    _copy_games(harness.database_path, finished_path := _snapshot_database(harness, "finished"), 99, "x")
    _copy_games(harness.database_path, live_path, 10, "y")
    finished_path.unlink()
    counts = harness.query_database("SELECT total(busy), count(*) - total(busy) FROM games")[0]
    start_time, gateway = time.monotonic(), harness.server.gateway
    await harness.launch_process("run", module="benchmarks.loop_monitor")
    await wait_until(lambda: gateway.is_connected)
    response = await harness.send_command(groups[0].user_ids[0], groups[0].house, "hand")
    assert "Your hand" in response.text
    print_metric(
        f"Restart to first answer, {counts[0]:,.0f} live and {counts[1]:,.0f} finished",
        f"{time.monotonic() - start_time:.2f} s",
    )
    await asyncio.sleep(15)
    print_metric("  longest stall in the next 15 s", f"{await read_max_stall_ms(harness):.0f} ms")
    return read_rss_megabytes(harness)


def _snapshot_database(harness, name):
    with closing(sqlite3.connect(harness.database_path)) as connection:
        connection.execute("VACUUM INTO ?", (str(path := harness.directory / f"{name}.db"),))
    return path


async def run_benchmark():
    async with open_benchmark_harness() as harness:
        groups = [harness.create_group(24) for _ in range(GAME_COUNT)]
        async with run_unthrottled_bot(harness):
            await read_max_stall_ms(harness)
            await gather_with_limit(harness.start_game(group) for group in groups)
            print_metric("Longest stall while the 100 games are dealt", f"{await read_max_stall_ms(harness):.0f} ms")
        live_path = _snapshot_database(harness, "live")
        await _measure_moves(harness, groups)
        rss_at_100 = read_rss_megabytes(harness)
        print_metric("Memory with 100 live games", f"{rss_at_100:.0f} MB")
        await stop_bot(harness)
        await _measure_elections(harness, groups)
        await stop_bot(harness)
        rss_at_1000 = await _measure_restart(harness, groups, live_path)
        print_metric("Memory for each further game", f"{(rss_at_1000 - rss_at_100) / 900:.2f} MB")


def main():
    asyncio.run(run_benchmark())


if __name__ == "__main__":
    main()
