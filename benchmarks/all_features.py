"""Time each command, component, autocomplete, chart and subcommand in the smallest and the largest game.

The largest British game has 24 players, 238 open promises of three clauses, and 5,000 journal entries. Every game is by
post, with quiet hours. Each time is the median from sending an interaction to receiving its response, with no added
latency.
"""

import asyncio
import json
import sqlite3
import statistics
import time
from contextlib import closing
from dataclasses import replace
from itertools import cycle

from benchmarks.british_moves import build_promise
from benchmarks.harness import UNTHROTTLED_SETTINGS, open_benchmark_harness, print_metric, run_unthrottled_bot, stop_bot
from bot.models.quiet_hours import QuietHours
from bot.plugin.journal import MESSAGE_ADAPTER
from cogs.british.formatting import messages
from cogs.british.screens import charts as british_charts
from cogs.parlamentarium.screens import charts as parlamentarium_charts
from games.british import BritishGame, moves
from games.catalogue import GAMES
from games.core.game import Close
from games.parlamentarium import Faction
from tests.support.fake_discord import models
from tests.support.process_harness import wait_until

REPEAT_COUNT = 9
RULES_QUESTION = "what happens if the vote is a tie"
SHARED_COMMANDS = ["hand", "who", "game status", "rules", "privacy", "settings", "talk", "game pause+game resume"]
COMMANDS = {
    "british": [
        *SHARED_COMMANDS,
        "forecast",
        "whips",
        "bluff",
        "promise",
        "deal",
        "offers",
        "favour",
        "card disunity",
        "card patronage",
        "card weak-leadership",
        "motion expel",
        "motion order",
        "party resign",
        "party apply",
        "party advance",
        "programme set",
    ],
    "parlamentarium": [*SHARED_COMMANDS, "card play", "card pass", "card standing"],
}
COMPONENT_LABELS = {
    "british": [
        "Refresh",
        "Give favours",
        "Offer a deal",
        "Threaten to rebel",
        "Any other promise",
    ],
    "parlamentarium": ["Refresh", "Board", "How to play"],
}
AUTOCOMPLETE_OPTIONS = [
    ("who", "member"),
    ("vote", "choice"),
    ("motion expel", "member"),
    ("card play", "card"),
    ("rules", "topic"),
]


def _fill_game_to_limits(harness, group):
    with closing(sqlite3.connect(harness.database_path)) as connection, connection:
        [(game_id, state_json)] = connection.execute("SELECT id, state FROM games WHERE channel = ?", (group.house.id,))
        game = BritishGame.load_json(state_json)
        seat_moves = [(seat, build_promise(seat, line)) for seat in range(24) for line in range(9 if seat < 2 else 10)]
        seat_moves += [(2 + index % 2, moves.GiveFavours(3 - index % 2)) for index in range(5000)]
        message = replace(messages.describe_move(seat=2, move=moves.GiveFavours(3), remark_index=0), tenure_count=24)
        line = MESSAGE_ADAPTER.dump_python(message)
        for seat, move in seat_moves:
            game.play(seat, move, 0.0)
            row = (
                game_id,
                seat,
                game.move_adapter.dump_json(move).decode(),
                json.dumps([line]),
            )
            connection.execute("INSERT INTO journal (game, at, seat, move, said) VALUES (?, 0, ?, ?, ?)", row)
        connection.execute("UPDATE games SET state = ? WHERE id = ?", (game.dump_json().decode(), game_id))


def _set_quiet_hours_and_absence(harness):
    """Give every game quiet hours, and make its whole journal new to every player."""
    quiet_hours = QuietHours(start_hour=23, end_hour=7, time_zone="Europe/London", includes_weekends=True)
    with closing(sqlite3.connect(harness.database_path)) as connection, connection:
        connection.execute(
            "UPDATE games SET ledger = json_set(ledger, '$.quiet_hours', json(?), '$.latest', 1,"
            " '$.journal_line_count', (SELECT count(*) FROM journal WHERE game = games.id AND said != '[]'))",
            (quiet_hours.model_dump_json(),),
        )


class LatencyRecorder:
    """Collect the latencies in ms of the interactions that the first user of `group` sends, by name."""

    def __init__(self, harness, group):
        self.harness, self.server, self.house = harness, harness.server, group.house
        self.user_id, self.other_user_id = group.user_ids[0], group.user_ids[-1]
        self._vote_choices = cycle(("aye", "no"))
        self.user_ids, self.samples_ms = group.user_ids, {}

    async def record_latency(self, name, interaction, expected_text=""):
        """Return the response to `interaction`, which must contain `expected_text`."""
        response = await self.server.wait_for_response(interaction)
        assert expected_text in interaction.response_text, f"{name} gave {interaction.response_text!r}"
        self.samples_ms.setdefault(name, []).append(1000 * interaction.ack_latency_seconds)
        await asyncio.sleep(0.02)
        return response

    async def record_command(self, name, command, expected_text="", **options):
        interaction = self.server.send_command(self.user_id, self.house, command, **options)
        return await self.record_latency(name, interaction, expected_text)

    async def measure_first_visits(self):
        """Time what each user can do only once: catching up, and opening a conversation."""
        for user_id in self.user_ids[1 : REPEAT_COUNT + 1]:
            hand = self.server.send_command(user_id, self.house, "hand")
            await self.record_latency("/hand after an absence", hand)
            talk = self.server.send_command(user_id, self.house, "talk", **{"with": f"p{self.user_id}"})
            await self.record_latency("a conversation opened", talk, "in private")

    async def measure_lookups(self, kind):
        server, user_id, house = self.server, self.user_id, self.house
        await self.record_command("a conversation returned to", "talk", **{"with": f"p{self.user_ids[1]}"})
        for command in (command for commands in COMMANDS[kind] for command in commands.split("+")):
            await self.record_command(f"/{command}", command)
        await self.record_command("/rules with a question", "rules", topic=RULES_QUESTION)
        for label in COMPONENT_LABELS[kind]:
            hand = await self.harness.send_command(user_id, house, "hand")
            await self.record_latency(f"[{label}]", server.click_component(user_id, hand, label))
        for command, option in AUTOCOMPLETE_OPTIONS:
            data = models.build_command_data(command, {option: ""}, option)
            await self.record_latency(f"/{command} {option}…", server.send_interaction(user_id, house, 4, data))

    async def measure_british_moves(self):
        server, user_ids = self.server, (self.user_id, self.other_user_id)
        for sender_id, recipient_id in (user_ids, user_ids[::-1]):
            command = server.send_command(sender_id, self.house, "favour", to=f"p{recipient_id}")
            confirmation = await self.record_latency("a favour's confirmation", command, "Give 1 favour?")
            press = server.click_component(sender_id, confirmation, "Give 1 favour")
            await self.record_latency("a favour given", press, "You give")
        await self.record_command("a confirmation with a forecast", "party resign", "Resign from your party?")
        await self.record_command(
            "an advance vote set", "party advance", issue="Welfare", choice=next(self._vote_choices)
        )
        form = await self.harness.open_form(self.user_id, self.house, "deal")
        await self.record_latency("the deal form opened", form)
        # The first two seats are the only ones with a free line in the largest game.
        submission = server.submit_form(form, self._get_first_partner_label(form), "1 favour", "1 favour")
        read_back = await self.record_latency("the deal form submitted", submission)
        assert "Send the offer" in read_back.buttons, read_back.text

    @staticmethod
    def _get_first_partner_label(form):
        return form.original_response.body["modal"]["components"][0]["component"]["options"][0]["label"]

    def compute_medians(self):
        return {name: statistics.median(durations_ms) for name, durations_ms in self.samples_ms.items()}


def _finish_games(harness):
    """Advance each stored game by timeouts to its last deadline, so that the bot scores it at its next start."""
    with closing(sqlite3.connect(harness.database_path)) as connection, connection:
        for game_id, session_json, state_json in connection.execute("SELECT id, ledger, state FROM games").fetchall():
            session_state = json.loads(session_json)
            game, now = GAMES[session_state["kind"]].load_json(state_json), session_state["latest"] + 1
            if isinstance(game, BritishGame):
                game.apply_host_move(Close(), now)
            while game.result is None:
                state_json = game.dump_json().decode()
                game.expire(now := game.deadline)
            connection.execute(
                "UPDATE games SET ledger = ?, state = ? WHERE id = ?",
                (json.dumps(session_state | {"played": now}), state_json, game_id),
            )


async def _measure_groups(harness, groups_by_kind):
    """Return, by game kind, the median latencies in each of its groups."""
    recorders = [(kind, LatencyRecorder(harness, group)) for kind, groups in groups_by_kind.items() for group in groups]
    for kind, recorder in recorders:
        await recorder.measure_first_visits()
        for _ in range(REPEAT_COUNT):
            await recorder.measure_lookups(kind)
            if kind == "british":
                await recorder.measure_british_moves()
    await stop_bot(harness)
    _finish_games(harness)
    await harness.start_bot(**UNTHROTTLED_SETTINGS)
    await wait_until(lambda: not harness.query_database("SELECT 1 FROM games WHERE busy"))
    medians_by_kind = {kind: [] for kind in groups_by_kind}
    for kind, recorder in recorders:
        for _ in range(REPEAT_COUNT):
            await recorder.record_command("/hand with a score's working", "hand", "Your score")
        medians_by_kind[kind].append(recorder.compute_medians())
    return medians_by_kind


async def _measure_interactions():
    async with open_benchmark_harness() as harness:
        groups_by_kind = {
            "british": (harness.create_group(2), harness.create_group(24)),
            "parlamentarium": (harness.create_group(2), harness.create_group(4)),
        }
        async with run_unthrottled_bot(harness):
            for kind, groups in groups_by_kind.items():
                for group in groups:
                    await harness.start_game(group, kind, pace="post")
        _fill_game_to_limits(harness, groups_by_kind["british"][1])
        _set_quiet_hours_and_absence(harness)
        harness.server.rate_limits, harness.server.latency = None, 0
        await harness.start_bot(**UNTHROTTLED_SETTINGS)
        await harness.wait_until_idle()
        for kind, (small, large) in (await _measure_groups(harness, groups_by_kind)).items():
            print_metric(f"\n{kind}, in ms", " smallest  largest")
            for name in small:
                print_metric(name, f"{small[name]:8.1f} {large[name]:8.1f}")
        print()
        for arguments in (
            ["--help"],
            ["doctor"],
            ["backup", "copy.db"],
            ["simulate", "british", "--games", "1", "--seats", "12", "--players", "random", "--records", "."],
            ["verify", "british-1.json"],
            ["simulate", "parlamentarium", "--games", "100"],
            ["demo", "british", "--seed", "1"],
            ["demo", "parlamentarium", "--seed", "1"],
        ):
            start_time = time.monotonic()
            assert await (await harness.launch_process(*arguments)).wait_for_exit() == 0, harness.bot.log
            print_metric(f"backbench {' '.join(arguments[:2])}", f"{time.monotonic() - start_time:.2f} s")


def _measure_charts():
    points_by_source = dict(zip(british_charts.SCORE_SOURCE_COLOURS, (40, -15, 30, 8, -10), strict=True))
    factions = [
        {"name": "W" * 32, "seat": seat, "faction": faction, "weight": 75} for seat, faction in enumerate(Faction)
    ]
    renderers = {
        "conference": lambda: british_charts.render_conference_chart(
            "Labour", 0xD6293E, [("Against Immigration controls", 4, 5)] * 7
        ),
        "swing": lambda: british_charts.render_swing_chart(
            3, -150, "The Conservatives lead by 1%", [("Lab: Member readmitted ×2", -100)] * 19
        ),
        "scores": lambda: british_charts.render_score_chart([("W" * 32, seat, points_by_source) for seat in range(24)]),
        "bill": lambda: parlamentarium_charts.render_bill_chart(
            "Water Solidarity: first reading", 250, ["Infrastructure"] * 3, [[1, -2, 3]] * 4, factions
        ),
        "vote": lambda: parlamentarium_charts.render_vote_chart(
            "The bill fails: Yes 50%, No 50%", factions, [True, False] * 2
        ),
    }
    for name, render in renderers.items():
        durations_ms = []
        for _ in range(REPEAT_COUNT):
            start_time = time.perf_counter()
            render()
            durations_ms.append(1000 * (time.perf_counter() - start_time))
        print_metric(
            f"The {name} chart at its largest: median, longest",
            f"{statistics.median(durations_ms):.0f}, {max(durations_ms):.0f} ms",
        )


def main():
    _measure_charts()
    asyncio.run(_measure_interactions())


if __name__ == "__main__":
    main()
