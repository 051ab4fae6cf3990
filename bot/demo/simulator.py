"""A simulated guild with the bot in it, and simulated users, for the demo and the tests."""

from collections.abc import AsyncIterator, Iterable, Iterator
from contextlib import asynccontextmanager
from datetime import datetime
from itertools import count, zip_longest
from pathlib import Path
from typing import Any, Protocol, TypeVar

import discord
import simcord
from simcord import ChannelHandle, GuildHandle

from bot.client.bot import Backbench, create_bot
from bot.demo.determinism import use_simulated_time
from bot.settings import Settings
from bot.ui.posted_messages import has_boxes, list_texts, walk_components

USER_NAMES = (
    "Ash", "Birch", "Cedar", "Damson", "Elm", "Fir", "Gorse", "Hazel", "Ilex", "Juniper", "Kapok", "Larch",
    "Maple", "Nutmeg", "Oak", "Pine", "Quince", "Rowan", "Sallow", "Teak", "Ulmus", "Vine", "Willow", "Yew",
)  # fmt: skip
MAX_TIME_STEP_SECONDS = 120
LabelledT = TypeVar("LabelledT", bound=tuple[Any, ...])


class Observer(Protocol):
    """Receive the actions and messages of a simulation."""

    def record_action(self, user: "SimulatedUser", description: str) -> None: ...
    def record_message(self, observed_message: "ObservedMessage") -> None: ...
    def poll_channels(self) -> None: ...


class ObservedMessage:
    """Represent a `message` and its `followups` as `user` sees them."""

    def __init__(self, user: "SimulatedUser", message: Any, *followups: Any) -> None:
        self.user, self.pages, self.message = user, (message, *followups), (message, *followups)[-1]

    def __contains__(self, expected_text: str) -> bool:
        return expected_text in self.text

    def __repr__(self) -> str:
        return f"{self.text}\n{self.labels}"

    @property
    def channel_id(self) -> int:
        return int(getattr(self.message, "channel_id", None) or self.message.channel.id)

    @property
    def text(self) -> str:
        return "\n".join(map(get_message_text, self.pages))

    @property
    def components(self) -> Iterator[tuple[str, str, str | None]]:
        """The label, the custom id and, for a select option, the value of each labelled component."""
        for component in walk_components(self.message.components):
            if "options" in component:
                yield from (
                    (option["label"], component["custom_id"], option["value"]) for option in component["options"]
                )
            elif "custom_id" in component and "label" in component:
                yield component["label"], component["custom_id"], None

    @property
    def labels(self) -> list[str]:
        return [label for label, _, _ in self.components]

    async def click_labels(self, *labels: str) -> "ObservedMessage":
        """Use the button or option that matches each of `labels`, exactly or by prefix, in successive responses."""
        observed_message = self
        for expected_label in labels:
            label, custom_id, value = _match_label(observed_message.components, expected_label, observed_message)
            observed_message = await observed_message.use_component(
                custom_id, None if value is None else [value], f"presses [{label}]"
            )
        return observed_message

    async def select_role(self, role: simcord.RoleHandle) -> "ObservedMessage":
        """Choose `role` in this message's role select, and return the response."""
        custom_id = next(
            component["custom_id"]
            for component in walk_components(self.message.components)
            if component["type"] == discord.ComponentType.role_select.value
        )
        return await self.use_component(custom_id, [role], f"chooses [@{role.name}]")

    async def submit_form(self, *answers: str | list[str] | None) -> "ObservedMessage":
        raise LookupError(f"Expected a form, but the response is this message:\n{self!r}")

    async def use_component(self, custom_id: str, values: list[Any] | None, description: str = "") -> "ObservedMessage":
        """Click the button `custom_id` if `values` is None, or else select `values`. Return the response."""
        user, actor = self.user, self.user.get_actor(self.channel_id)
        if values is None:
            return await user.perform_action(description, actor.click(self.message, custom_id=custom_id))
        return await user.perform_action(description, actor.select(self.message, values, custom_id=custom_id))


class ObservedForm(ObservedMessage):
    """Represent the modal that the simcord `result` opened for `user`."""

    def __init__(self, user: "SimulatedUser", result: Any) -> None:
        super().__init__(user, None)
        self._result, self.title = result, str(result.modal["title"])
        self._components = [*walk_components(result.modal["components"])]
        self.fields: dict[str, Any] = {
            component["label"]: component["component"] for component in self._components if "component" in component
        }
        """The payload of each input, by its label."""

    @property
    def text(self) -> str:
        texts = (component.get(key) for component in self._components for key in ("content", "label", "description"))
        return "\n".join([self.title, *filter(None, texts)])

    @property
    def components(self) -> Iterator[tuple[str, str, str | None]]:
        for field in self.fields.values():
            yield from ((option["label"], field["custom_id"], option["value"]) for option in field.get("options", ()))

    @property
    def defaults(self) -> list[list[str]]:
        """For each field, the labels of its preselected options, or its prefilled text."""
        return [
            [item["label"] for item in field["options"] if item.get("default")]
            if "options" in field
            else [field.get("value") or ""]
            for field in self.fields.values()
        ]

    async def submit_form(self, *answers: str | list[str] | None) -> ObservedMessage:
        """Submit `answers`, one a field: text, a label or its prefix, a list of labels, or None for the default."""
        values: dict[str, Any] = {}
        for field, default_labels, answer in zip_longest(self.fields.values(), self.defaults, answers):
            labels = default_labels if answer is None else [answer] if isinstance(answer, str) else answer
            if "options" not in field:
                values[field["custom_id"]] = labels[0]
                continue
            options = [(option["label"], option["value"]) for option in field["options"]]
            selected_values = [_match_label(options, label, self)[1] for label in labels]
            is_radio_group = field["type"] == discord.ComponentType.radio_group.value
            values[field["custom_id"]] = selected_values[0] if is_radio_group else selected_values
        actor = self.user.get_actor(self._result._interaction.channel_id)
        return await self.user.perform_action(f"submits [{self.title}]", actor.submit_modal(self._result, values))


def _match_label(items: Iterable[LabelledT], expected_label: str, source: ObservedMessage) -> LabelledT:
    """Return the item of `source` whose label equals `expected_label`, or else the first that starts with it."""
    if not (matches := [item for item in items if item[0].startswith(expected_label)]):
        raise LookupError(f"No component label starts with {expected_label!r} in this message:\n{source!r}")
    return min(matches, key=lambda item: item[0] != expected_label)


class SimulatedUser:
    """Act as one guild member."""

    def __init__(self, simulator: "SimulatedGuild", member: simcord.MemberActor, name: str) -> None:
        self.simulator, self.member, self.name = simulator, member, name

    def get_actor(self, channel_id: int) -> Any:
        """Return the simcord actor that interacts in `channel_id`, which may be a DM."""
        return self.member if self.simulator.env.backend.get_channel(channel_id).guild_id else self.member.user

    async def run_command(
        self, command: str, channel: ChannelHandle | None = None, /, **options: Any
    ) -> ObservedMessage:
        """Run the slash `command` with `options` in `channel`, or in the House. Return the response."""
        description = " ".join([f"types /{command}", *(f"{name}:{value}" for name, value in options.items())])
        return await self.perform_action(
            description, self.member.slash(channel or self.simulator.house, command, **options)
        )

    async def perform_action(self, description: str, action: Any) -> ObservedMessage:
        """Await the simcord `action`, report it to the observer as `description`, and return the response."""
        observer = self.simulator.observer
        if observer:
            observer.record_action(self, description)
        result = await action
        if observer:
            observer.poll_channels()
        if result.modal:
            return ObservedForm(self, result)
        return ObservedMessage(self, result.response, *result.followups)

    def read_channel(self, channel: ChannelHandle | None = None) -> list[ObservedMessage]:
        """Return the non-ephemeral messages in `channel`, or in the House."""
        history = (channel or self.simulator.house).history(viewer=self.member)
        return [ObservedMessage(self, message) for message in history if not message.flags.ephemeral]

    def list_ephemeral_messages(self, channel: ChannelHandle | None = None) -> list[ObservedMessage]:
        """Return the messages in `channel`, or in the House, that only this user sees."""
        history = (channel or self.simulator.house).history(viewer=self.member)
        return [ObservedMessage(self, message) for message in history if message.flags.ephemeral]

    def get_board(self, channel: ChannelHandle | None = None) -> ObservedMessage:
        """Return the latest message that has a container and controls in `channel`, or in the House."""
        return next(
            observed_message
            for observed_message in reversed(self.read_channel(channel))
            if has_boxes(observed_message.message) and observed_message.labels
        )

    @property
    def direct_messages(self) -> list[ObservedMessage]:
        return [ObservedMessage(self, message) for message in self.member.user.dm_channel.history()]


class SimulatedGuild:
    """Hold a simcord guild and its House channel, and control simulated time."""

    def __init__(self, env: simcord.Env, guild: GuildHandle | None = None, house_name: str = "house") -> None:
        self.env = env
        self.guild = guild or env.create_guild("Westminster")
        self.house = self.guild.create_text_channel(house_name)
        self.observer: Observer | None = None

    @property
    def bot(self) -> Backbench:
        assert isinstance(self.env.bot, Backbench)
        return self.env.bot

    def add_user(self, name: str, **member_options: Any) -> SimulatedUser:
        return SimulatedUser(self, self.guild.add_member(self.env.create_user(name), **member_options), name)

    def add_users(self, user_count: int) -> list[SimulatedUser]:
        return [self.add_user(name) for name in USER_NAMES[:user_count]]

    def list_rooms(self, side: str = "", *, is_voice: bool = False) -> list[ChannelHandle]:
        """Return the text rooms, or the voice rooms if `is_voice`, whose names start with `side`."""
        channels = self.env.backend.channels.values()
        return [
            ChannelHandle(self.env, self.guild, channel)
            for channel in channels
            if channel.guild_id == self.guild.id
            and channel.overwrites
            and (channel.name or "").startswith(side)
            and (channel.type == 2) == is_voice
        ]

    def get_room(self, side: str) -> ChannelHandle:
        return self.list_rooms(side)[-1]

    def show_message(self, observed_message: ObservedMessage) -> ObservedMessage:
        """Pass `observed_message` to the observer, if there is one, and return it."""
        if self.observer:
            self.observer.record_message(observed_message)
        return observed_message

    async def advance_time(self, seconds: float) -> None:
        while seconds > 0:
            await self.env.advance_time(min(seconds, MAX_TIME_STEP_SECONDS))
            seconds -= MAX_TIME_STEP_SECONDS
            if self.observer:
                self.observer.poll_channels()

    async def wait_for_text(self, expected_text: str, *, timeout: float, poll_interval: float = 10) -> None:
        """Advance time, by up to `timeout` seconds, until one of the House's last 3 messages has `expected_text`."""
        remaining_seconds = timeout
        while not any(expected_text in get_message_text(message) for message in self.house.history()[-3:]):
            if (remaining_seconds := remaining_seconds - poll_interval) < 0:
                raise TimeoutError(f"{expected_text!r} not in the last 3 House messages after timeout={timeout}s")
            await self.advance_time(poll_interval)


def is_pinged_by_role(member: simcord.MemberActor, message: discord.Message) -> bool:
    """Return whether `message` notified a role of `member`. simcord's `role_mentions` includes suppressed ones."""
    backend = member._env.backend
    role_ids = backend.guilds[member.guild.id].members[member.id].role_ids
    return not set(role_ids).isdisjoint(backend.get_message(message.channel.id, message.id).ping_role_ids)


def get_message_text(message: Any) -> str:
    return "\n".join(list_texts(message.content, message.embeds, message.components))


def create_simulated_bot(database_path: Path, seed: str, **settings: Any) -> Backbench:
    """Create a bot with no throttling, whose deals derive from `seed`. `settings` are overrides; no `.env` is read."""
    unthrottled_settings: dict[str, Any] = {"computer_delay": 0, "dm_gap": 0, "requests_per_second": 100_000}
    # Simulated users act with no delay between interactions.
    unthrottled_settings["moves_per_minute"] = 100_000
    seeds = (f"{seed}-{game_number}" for game_number in count(1))
    return create_bot(
        Settings.model_construct(database=database_path, **unthrottled_settings | settings), seeds.__next__
    )


@asynccontextmanager
async def open_simulator(
    database_path: Path,
    seed: str,
    *,
    start_time: datetime | None = None,
    heartbeat_seconds: float | None = None,
    **settings: Any,
) -> AsyncIterator[SimulatedGuild]:
    """Run a bot on a new simulated guild. Its clock starts at `start_time`, or at simcord's fixed epoch."""
    bot = create_simulated_bot(database_path, seed, **settings)
    bot.heartbeat_seconds = heartbeat_seconds or bot.heartbeat_seconds
    # An idle client sets up the account and the date, which the bot would cache and tick through.
    env = simcord.Env(discord.Client(intents=discord.Intents(guilds=True)), settle_timeout=60)
    await env.start()
    try:
        assert env.bot.user
        await env.bot.user.edit(username="Backbench")
        if start_time:
            await env.advance_time(max((start_time - env.now()).total_seconds(), 0))
        await env.restart_bot(use_simulated_time(bot, env))
        yield SimulatedGuild(env)
    finally:
        await env.shutdown()
    env.raise_errors()
