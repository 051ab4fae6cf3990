"""Generate continuous traffic in several games during injected failures, and verify the outcome."""

import asyncio
import json
import random
import re
from collections import Counter
from contextlib import asynccontextmanager
from functools import partial

from bot.ui.message_spec import Route
from bot.ui.wizard import Wizard
from games.catalogue import GAMES
from games.core.game import HOST_MOVE_ADAPTER
from tests.support.journal import read_journal_lines
from tests.support.process_harness import MOVE_RECEIPT_PREFIXES, find_next_label, wait_until


def normalize_line(line):
    """Remove the pings, deadlines and headings, which the journal does not render as the channel does."""
    return re.sub(r"^### |( <@\d+>)+$|<t:\d+:R>|after [\w ]+ of play", "", line)


def derive_idempotency_key(interaction):
    """Return the key under which the journal stores the move of `interaction`."""
    route = Route.parse_custom_id(interaction.data.get("custom_id", ""))
    if not (route and route.idempotency_token):
        return str(interaction.id)
    answers = Wizard.parse_answers(route, interaction.data.get("values"))
    return f"{route.game_id}/{interaction.user_id}/{route.idempotency_token}/{answers}/{route.action}"


class TrafficGenerator:
    """Play three games through `harness`, with random choices derived from `seed`."""

    def __init__(self, harness, seed):
        self.harness, self.random = harness, random.Random(seed)
        self.groups = [(kind, harness.create_group(3)) for kind in ("british", "british", "parlamentarium")]
        self.sent_interactions = []
        self._timeouts = {}

    @asynccontextmanager
    async def generate_traffic(self):
        tasks = [asyncio.create_task(self._play_games(*kind_and_group)) for kind_and_group in self.groups]
        try:
            yield
        finally:
            for task in tasks:
                task.cancel()
            for outcome in await asyncio.gather(*tasks, return_exceptions=True):
                assert isinstance(outcome, asyncio.CancelledError), repr(outcome)

    @property
    def confirmed_moves(self):
        """The interactions that were answered with a receipt."""
        return [
            interaction
            for interaction in self.sent_interactions
            if interaction.response_text.startswith(MOVE_RECEIPT_PREFIXES)
        ]

    def count_moves_by_kind(self):
        kinds = {group.house.id: kind for kind, group in self.groups}
        return Counter(kinds[interaction.channel.id] for interaction in self.confirmed_moves)

    async def _send_command(self, user_id, house, command, **options):
        """Send `command`, and select the first option of each question. Return the last response, or None if lost."""
        server = self.harness.server
        response = await self._send_interaction(partial(server.send_command, user_id, house, command, **options))
        while label := find_next_label(response):
            response = await self._send_interaction(partial(server.click_component, user_id, response, label))
        return response

    async def _send_interaction(self, send_interaction):
        server = self.harness.server
        await wait_until(lambda: server.gateway.is_connected, 600)
        self.sent_interactions.append(interaction := send_interaction())
        house = interaction.channel
        # A response can be lost. The timeout doubles after each loss, so a slow machine still makes progress.
        timeout = self._timeouts.pop(house.id, 0.7)
        await asyncio.wait([wait_task := asyncio.create_task(interaction.response_event.wait())], timeout=timeout)
        wait_task.cancel()
        if not interaction.response_event.is_set() and server.gateway.is_connected:
            self._timeouts[house.id] = min(2 * timeout, 10)
        return interaction.original_response if interaction.response_event.is_set() else None

    async def _retry_command(self, user_id, house, command, *expected_texts, **options):
        while not (
            (response := await self._send_command(user_id, house, command, **options))
            and any(expected_text in response.text for expected_text in expected_texts)
        ):
            await asyncio.sleep(0.1)

    async def _play_games(self, kind, group):
        house, (host_id, *other_user_ids) = group.house, group.user_ids
        while True:
            await self._retry_command(
                host_id, house, f"play {kind}", "lobby is open", "already has a game", pace="live"
            )
            for user_id, side in zip(other_user_ids, ("labour", "conservative"), strict=True):
                await self._retry_command(
                    user_id, house, "game join", "joined", **({"party": side} if kind == "british" else {})
                )
            await self._retry_command(host_id, house, "game start", "Your hand", "already started")
            for user_id in other_user_ids:
                await self._retry_command(user_id, house, "game ready", "ready", "already started")
            for _ in range(self.random.randrange(15, 60)):
                await self._play_move(kind, group)
            await self._retry_command(host_id, house, "game end", "There is no game here", "already over")
            if kind == "british" and self.random.random() < 0.7:
                await self._retry_command(host_id, house, "game clear", "no rooms left")

    async def _play_move(self, kind, group):
        user_id, other_user_id = self.random.sample(group.user_ids, 2)
        if kind == "british":
            await self._send_command(user_id, group.house, "favour", to=f"p{other_user_id}")
        else:
            await self._send_command(user_id, group.house, "card play")
        await asyncio.sleep(0.02)

    def verify_consistency(self):
        """Assert that the database and the channels agree with the responses, and return the counts checked."""
        harness = self.harness
        self._verify_receipts()
        games = harness.query_database("SELECT id, channel, ledger, state FROM games")
        for game_id, _, session_json, state_json in games:
            if state_json:
                self._verify_replay(game_id, json.loads(session_json), state_json)
        line_count = sum(self._verify_house_messages(group.house) for _, group in self.groups)
        self._verify_rooms(games)
        return {"games": len(games), "answered moves": self.count_moves_by_kind(), "lines": line_count}

    def _verify_receipts(self):
        """Assert that each receipt has its own journal row, which holds the move unless it is a scheduled pass."""
        moves_by_key = dict(self.harness.query_database("SELECT key, move FROM journal WHERE key NOT NULL"))
        for interaction in self.confirmed_moves:
            key, receipt = derive_idempotency_key(interaction), interaction.response_text
            assert key in moves_by_key, f"no unused journal row has key {key!r}, for the receipt {receipt!r}"
            assert moves_by_key.pop(key) or receipt.startswith("You let"), f"the journal row {key!r} has no move"

    def _verify_replay(self, game_id, session_state, state_json):
        """Assert that replaying the journal gives `state_json`, which shows that no move was applied twice."""
        stored_game = GAMES[session_state["kind"]].load_json(state_json)
        replayed_game = stored_game.deal_game(stored_game.state.setup, stored_game.state.seed)
        for play_time, seat, move in self.harness.query_database(
            "SELECT at, seat, move FROM journal WHERE game = ? AND move NOT NULL ORDER BY id", game_id
        ):
            replayed_game.expire(play_time)
            if seat is None:
                replayed_game.apply_host_move(HOST_MOVE_ADAPTER.validate_json(move), play_time)
            else:
                replayed_game.play(seat, replayed_game.move_adapter.validate_json(move), play_time)
        replayed_game.expire(session_state["latest"])
        assert json.loads(replayed_game.dump_json()) == json.loads(state_json)

    def _verify_house_messages(self, house):
        game_ids = self.harness.query_database("SELECT id FROM games WHERE channel = ?", house.id)
        texts = (text for (game_id,) in game_ids for text in read_journal_lines(self.harness.database_path, game_id))
        expected_counts = Counter(normalize_line(text.splitlines()[0]) for text in texts)
        actual_counts = Counter(map(normalize_line, house.text.splitlines()))
        mismatches = {
            line: (count, actual_counts[line])
            for line, count in expected_counts.items()
            if actual_counts[line] != count
        }
        assert not mismatches, f"(expected, actual) message counts differ: {mismatches}"
        boards = [message for message in house.messages.values() if "How to play" in message.buttons]
        assert len(boards) <= 1, f"expected at most 1 board, found {len(boards)}"
        return expected_counts.total()

    def _verify_rooms(self, game_rows):
        expected_rooms = Counter()
        for game_id, _, session_json, _ in game_rows:
            session_state = json.loads(session_json)
            if session_state["kind"] == "british" and session_state["deals"] and not session_state["cleared"]:
                expected_rooms.update(f"{side}-{game_id[:4]}" for side in ("labour", "conservative"))
        rooms = Counter(room.name for _, group in self.groups for room in self.harness.server.list_rooms(group.house))
        assert not rooms - expected_rooms, f"duplicate or orphan rooms: {rooms - expected_rooms}"
        live_id_prefixes = {
            game_id[:4]
            for game_id, _, session_json, _ in game_rows
            if json.loads(session_json)["stage"] in ("briefing", "playing")
        }
        assert not [name for name in expected_rooms - rooms if name[-4:] in live_id_prefixes], "a live game has no room"


async def run_crash_loop(harness, kill_count, seed):
    traffic, settings = TrafficGenerator(harness, seed), {"moves_per_minute": 10_000, "computer_delay": 0.5}
    await harness.start_bot(**settings)
    async with traffic.generate_traffic():
        for _ in range(kill_count):
            # Half of the kills immediately follow a request that creates or deletes something.
            await asyncio.sleep(traffic.random.uniform(0.2, 2.5))
            if traffic.random.random() < 0.5:
                await _wait_for_channel_request(harness.server)
            await harness.bot.kill_process()
            await harness.start_bot(**settings)
        await wait_until(lambda: len(traffic.confirmed_moves) > kill_count)
        await wait_until(lambda: traffic.count_moves_by_kind().keys() == GAMES.keys())
    for _, group in traffic.groups:
        await harness.send_command(group.user_ids[0], group.house, "game pause")
    await harness.wait_until_idle()
    assert not [process.log for process in harness.processes if '"ERROR"' in process.log]
    return traffic.verify_consistency()


async def _wait_for_channel_request(server):
    request_event = asyncio.Event()
    server.fault_hook = lambda request: request_event.set() if "/channels" in request.path else None
    await asyncio.wait([wait_task := asyncio.create_task(request_event.wait())], timeout=1)
    wait_task.cancel()
    server.fault_hook = lambda request: None
