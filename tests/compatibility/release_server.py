"""The simulated server of `fixtures/release-0.1.0`, restored with its ids and running the current bot."""

import json
import shutil
from contextlib import asynccontextmanager
from pathlib import Path
from unittest.mock import patch

import discord
from simcord.backend.models import Overwrite
from simcord.builders import ChannelHandle
from simcord.enums import OverwriteType
from simcord.results import to_discord_message

from bot.demo.determinism import use_simulated_time
from bot.demo.simulator import (
    ObservedMessage,
    SimulatedGuild,
    SimulatedUser,
    create_simulated_bot,
    open_simulator,
)
from tests.support.game_driver import create_driver

RELEASE_DIRECTORY = Path(__file__).parent.parent / "fixtures" / "release-0.1.0"
DOWNTIME_SECONDS = 600


class ReleaseServer:
    """Recreate the users, channels and messages of `snapshot` in the simcord environment `env`."""

    def __init__(self, env, snapshot):
        self.env, self.backend = env, env.backend
        self.guild = env.create_guild("Westminster", id=snapshot["guild"])
        self.users, self._simulators, self._stored_messages, self._ephemeral_messages = {}, {}, [], {}
        house_ids = {user["channel"] for user in snapshot["users"]}
        for channel in snapshot["channels"]:
            if channel["id"] in house_ids:
                with self._fix_next_id(channel["id"]):
                    self._simulators[channel["id"]] = SimulatedGuild(env, self.guild, channel["name"])
        for user in snapshot["users"]:
            with self._fix_next_id(user["id"]):
                account = env.create_user(user["name"])
            member = self.guild.add_member(account)
            self.users[user["name"]] = SimulatedUser(self._simulators[user["channel"]], member, user["name"])
        for channel in snapshot["channels"]:
            if channel["id"] not in house_ids:
                self._restore_channel(channel, snapshot["bot_user"])
            for message in channel["messages"]:
                self._restore_message(channel["id"], message)

    def get_driver(self, host_name):
        house = self.users[host_name].simulator
        return create_driver(house, [user for user in self.users.values() if user.simulator is house])

    def get_room(self, side):
        """Return the text room of `side` in the British game that is in progress."""
        channel_id = self.get_driver("Ash").session.delivery_states[f"room/{side}"].channel_id
        return ChannelHandle(self.env, self.guild, self.backend.get_channel(channel_id))

    def get_ephemeral_message(self, key):
        """Return the stored message `key`, which is the recipient's name and the command, as in "Birch/hand"."""
        return ObservedMessage(self.users[key.partition("/")[0]], self._ephemeral_messages[key])

    def find_stored_message(self, user, channel, label):
        """Return a copy of the last message in `channel` that had a control with `label` in the release.

        The bot redraws its boards at start-up, so only a copy is certain to have the released ids.
        """
        for channel_id, stored in reversed(self._stored_messages):
            if channel_id == channel.id and f'"label": "{label}"' in json.dumps(stored["components"]):
                return ObservedMessage(user, self._create_message(channel_id, stored))
        raise LookupError(f"No stored message in channel {channel.id} has a control labelled {label!r}.")

    def _fix_next_id(self, snowflake):
        return patch.object(self.backend, "snowflake", return_value=snowflake)

    def _restore_channel(self, channel, stored_bot_id):
        overwrites = [
            Overwrite(
                self.backend.bot_user.id if overwrite["target_id"] == stored_bot_id else overwrite["target_id"],
                OverwriteType(overwrite["type"]),
                overwrite["allow"],
                overwrite["deny"],
            )
            for overwrite in channel["overwrites"]
        ]
        with self._fix_next_id(channel["id"]):
            if channel["recipients"]:
                self.backend.get_dm_channel(channel["recipients"][0])
            else:
                self.backend.create_channel(self.guild.id, channel["name"], type=channel["type"], overwrites=overwrites)

    def _restore_message(self, channel_id, stored_message):
        with self._fix_next_id(stored_message["id"]):
            message = self._create_message(channel_id, stored_message)
        if "ephemeral" in stored_message:
            self._ephemeral_messages[stored_message["ephemeral"]] = message
        else:
            self._stored_messages.append((channel_id, stored_message))

    def _build_interaction_metadata(self, user):
        account = {"id": str(user.member.id), "username": user.name, "discriminator": "0", "avatar": None}
        return {"id": "1", "type": 2, "user": account, "authorizing_integration_owners": {}}

    def _create_message(self, channel_id, stored_message):
        recipient = self.users.get(stored_message.get("ephemeral", "").partition("/")[0])
        message = self.backend.create_message(
            channel_id,
            self.backend.bot_user.id,
            stored_message["content"],
            embeds=stored_message["embeds"],
            components=stored_message["components"],
            flags=discord.MessageFlags(ephemeral=recipient is not None).value,
            interaction_metadata=recipient and self._build_interaction_metadata(recipient),
            broadcast=False,
        )
        return to_discord_message(self.env, message)


@asynccontextmanager
async def open_release_server(directory):
    """Start the bot on a copy of the fixture's database, at `directory / "stored.db"`."""
    snapshot = json.loads((RELEASE_DIRECTORY / "components.json").read_bytes())
    shutil.copy(RELEASE_DIRECTORY / "games.sqlite", database_path := directory / "stored.db")
    async with open_simulator(directory / "empty.db", "unused") as simulator:
        env = simulator.env
        await simulator.advance_time(snapshot["unix_time"] + DOWNTIME_SECONDS - env.now().timestamp())
        server = ReleaseServer(env, snapshot)
        await env.restart_bot(use_simulated_time(create_simulated_bot(database_path, "later"), env))
        await simulator.advance_time(1)
        yield server
