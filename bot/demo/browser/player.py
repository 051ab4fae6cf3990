"""One person's client: a snapshot of what they can see, and the difference between two snapshots."""

import secrets
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import discord
from simcord import ChannelHandle, MemberActor, SetupError

from bot.demo.browser.directory import Directory
from bot.demo.browser.forms import Form
from bot.demo.browser.rendering import RenderedMessage, render_message, render_template


class Answer(NamedTuple):
    """Identify the message that resulted from a player's latest action."""

    action_number: int
    message_id: int


class Status(NamedTuple):
    """Hold the `text` of a player's latest status line. A page shows each `number` once."""

    number: int
    text: str


@dataclass(frozen=True, slots=True)
class ChannelView:
    """Hold the `messages` of a channel that one player can see, by id and oldest first."""

    handle: ChannelHandle
    messages: dict[int, RenderedMessage]


@dataclass(frozen=True, slots=True)
class PlayerView:
    """Hold everything that one player's page may receive."""

    directory: Directory = field(default_factory=lambda: Directory({}, {}, {}))
    channels: dict[int, ChannelView] = field(default_factory=dict)
    answer: Answer | None = None
    status: Status | None = None
    form: Form | None = None

    def iter_messages(self) -> Iterator[RenderedMessage]:
        for channel in self.channels.values():
            yield from channel.messages.values()

    def find_message(self, channel_id: int, message_id: int) -> RenderedMessage | None:
        return self.channels[channel_id].messages.get(message_id) if channel_id in self.channels else None

    def iter_changed_messages(self, previous: "PlayerView") -> Iterator[RenderedMessage]:
        """Yield the messages that have been posted or edited since `previous`."""
        for channel_id, channel in self.channels.items():
            for message_id, rendered in channel.messages.items():
                earlier = previous.find_message(channel_id, message_id)
                if not earlier or earlier.html != rendered.html:
                    yield rendered

    def build_update(self, previous: "PlayerView") -> dict[str, Any]:
        """Return the JSON that brings a page from `previous` to this view. Ids are strings, as they exceed 2^53."""
        return {
            "channels": [
                {"id": str(channel_id), "name": channel.handle.name, "messageIds": list(map(str, channel.messages))}
                for channel_id, channel in self.channels.items()
            ],
            "changedHtml": {str(item.message.id): item.html for item in self.iter_changed_messages(previous)},
            "answer": self.answer and {"number": self.answer.action_number, "messageId": str(self.answer.message_id)},
            "status": self.status and self.status._asdict(),
            "formHtml": self.form and render_template("form.html", self.directory, form=self.form),
        }


class Player:
    """Hold the client state of `member`. A page proves that it is theirs with `token`."""

    def __init__(self, member: MemberActor) -> None:
        self.member = member
        self.token = secrets.token_urlsafe(16)
        self.answer: Answer | None = None
        self.status: Status | None = None
        self.form: Form | None = None
        self.dismissed_message_ids: set[int] = set()
        self.view = PlayerView()
        self.view_revision = -1
        """The revision of the simulation at which `view` was built."""

    def set_answer(self, message_id: int) -> None:
        self.answer = Answer(self.answer.action_number + 1 if self.answer else 1, message_id)

    def set_status(self, text: str) -> None:
        self.status = Status(self.status.number + 1 if self.status else 1, text)

    def refresh_view(self, guild_directory: Directory) -> None:
        """Rebuild `view` from those channels of `guild_directory` that simcord lets this player read."""
        histories = dict(self._iter_histories([*guild_directory.channels.values(), self.member.user.dm_channel]))
        readable_channels = {handle.id: handle for handle in histories if handle.guild}
        directory = Directory(readable_channels, guild_directory.members, guild_directory.roles)
        # The HTML has names and channel links, so it is reusable only while the directory is unchanged.
        cache = self.view if directory.names == self.view.directory.names else PlayerView()
        channels = {}
        for handle, history in histories.items():
            messages = {
                message.id: render_message(
                    message, self.member.id, directory, cache.find_message(handle.id, message.id)
                )
                for message in history
                if message.id not in self.dismissed_message_ids
            }
            channels[handle.id] = ChannelView(handle, messages)
        self.view = PlayerView(directory, channels, self.answer, self.status, self.form)

    def _iter_histories(
        self, handles: Sequence[ChannelHandle]
    ) -> Iterator[tuple[ChannelHandle, list[discord.Message]]]:
        for handle in handles:
            # simcord raises `SetupError` for a channel that the viewer cannot read.
            with suppress(SetupError):
                yield handle, handle.history(viewer=self.member if handle.guild else self.member.user)
