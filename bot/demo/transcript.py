"""A running transcript of a simulation's channels, printed to standard output."""

import re
import textwrap
from collections import Counter
from itertools import groupby
from typing import Any

import discord

from bot.demo.simulator import ObservedForm, ObservedMessage, SimulatedGuild, SimulatedUser
from bot.ui.posted_messages import get_leading_text, has_boxes, walk_components
from bot.ui.text import strip_markdown

LINE_WIDTH = 100
MAX_BOARDS_PER_CHANNEL = 3
"""Later boards are not printed, since they would only repeat the text messages."""


class Transcript:
    """Print the commands that users run and the messages that the bot posts in `simulator`."""

    def __init__(self, simulator: SimulatedGuild) -> None:
        self._simulator = simulator
        self._printed_message_ids: set[int] = set()
        self._board_counts: Counter[int] = Counter()
        self._heading = ""

    def record_action(self, user: SimulatedUser, description: str) -> None:
        if description.startswith("types") and not description.startswith("types /hand"):
            self._print_heading("")
            print(f"> {user.name} {description}")

    def record_message(self, observed_message: ObservedMessage) -> None:
        self._print_heading(f"only {observed_message.user.name} sees this")
        if isinstance(observed_message, ObservedForm):
            self._print_wrapped("\n".join([observed_message.title, *observed_message.fields]), "  | ")
            return
        for page in observed_message.pages:
            self._print_wrapped(page.content, "")
            self._print_boxes(page.embeds, page.components)

    def poll_channels(self) -> None:
        """Print the messages that have been posted since the last call."""
        simulator, printed_lines = self._simulator, set()
        board_message_ids = {
            delivery_state.board_message_id
            for runner in simulator.bot.session_manager.iter_runners()
            for delivery_state in runner.session.delivery_states.values()
        }
        for channel in (simulator.house, *simulator.list_rooms()):
            for message in channel.history():
                if message.id in self._printed_message_ids or message.flags.ephemeral:
                    continue
                self._printed_message_ids.add(message.id)
                self._board_counts[channel.id] += (is_board := message.id in board_message_ids)
                shows_boxes = has_boxes(message) and not (
                    is_board and self._board_counts[channel.id] > MAX_BOARDS_PER_CHANNEL
                )
                # A room receives copies of the House's lines about its party.
                new_lines = [
                    line
                    for line in get_leading_text(message).splitlines()
                    if channel is simulator.house or line not in printed_lines
                ]
                printed_lines.update(new_lines)
                if new_lines or shows_boxes:
                    self._print_heading(f"#{channel.name}")
                    self._print_wrapped("\n".join(new_lines), "")
                if shows_boxes:
                    components = [item for item in message.components if not isinstance(item, discord.TextDisplay)]
                    self._print_boxes(message.embeds, components)

    def _print_heading(self, heading: str) -> None:
        if heading != self._heading:
            self._heading = heading
            print(f"\n--- {heading} ".ljust(LINE_WIDTH // 2, "-") if heading else "")

    def _print_boxes(self, embeds: list[Any], components: list[Any]) -> None:
        """Print `embeds`, and then the text and the controls of `components` in reading order."""
        for embed in embeds:
            self._print_wrapped((embed.title or "").upper(), "  | ")
            self._print_wrapped(embed.description or "", "  | ")
        payloads = (item for item in walk_components(components) if "content" in item or "custom_id" in item)
        for is_text, group in groupby(payloads, lambda item: "content" in item):
            if is_text:
                text = "\n".join(item["content"] for item in group)
                self._print_wrapped(re.sub("(?m)^### (.*)", lambda match: match[1].upper(), text), "  | ")
            else:
                labels = (f"[{item.get('label') or item['placeholder']}]" for item in group)
                self._print_wrapped(" ".join(label.replace(" ", "\N{NO-BREAK SPACE}") for label in labels), "  ")

    def _print_wrapped(self, markdown: str, indent: str) -> None:
        for line in strip_markdown(re.sub(r"<(@|#|t:)(\d+):?\w?>", self._format_token, markdown)).splitlines():
            wrapped = textwrap.fill(line, LINE_WIDTH, initial_indent=indent, subsequent_indent=indent + "  ")
            print(wrapped.replace("\N{NO-BREAK SPACE}", " ") or indent.rstrip())

    def _format_token(self, match: re.Match[str]) -> str:
        """Format the user mention, channel mention or timestamp in `match` as plain text."""
        env, value = self._simulator.env, int(match[2])
        if match[1] == "t:":
            remaining_seconds = round(value - env.now().timestamp())
            duration = (
                f"{round(remaining_seconds / 60)} min" if remaining_seconds >= 90 else f"{max(remaining_seconds, 0)} s"
            )
            return f"in {duration}" if match[0].endswith("R>") else f"{duration} from now"
        return f"{match[1]}{(env.backend.users if match[1] == '@' else env.backend.channels)[value].name}"
