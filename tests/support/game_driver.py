"""Drive a game on the simulator through commands and components, with access to the bot's internal state."""

import re
from dataclasses import dataclass

from simcord.backend.access import can_access_channel
from simcord.results import to_discord_message

from bot.demo.determinism import use_simulated_time
from bot.demo.simulator import (
    ObservedForm,
    ObservedMessage,
    SimulatedGuild,
    SimulatedUser,
    create_simulated_bot,
    get_message_text,
)
from games.british import Party


@dataclass
class GameDriver:
    """Drive the game `id` on `simulator`, whose players are `users`."""

    simulator: SimulatedGuild
    users: list[SimulatedUser]
    id: str

    def __post_init__(self):
        assert self.session

    @property
    def session(self):
        """The session, cached because the bot unloads it when the game ends."""
        if runner := self.simulator.bot.session_manager._loaded_runners.get(self.id):
            self._session = runner.session
        return self._session

    @property
    def play_time(self):
        with self.use_bot_clock():
            return self.session.model.get_play_time()

    def use_bot_clock(self):
        return self.simulator.env._bot_scope()

    @property
    def game(self):
        return self.session.model.game

    @property
    def house(self):
        return self.game.view(None).house

    @property
    def host(self):
        return self.users[0]

    @property
    def house_text(self):
        """The text of every non-ephemeral message in the House."""
        return get_channel_text(self.simulator.house)

    def get_seat(self, user):
        return self.session.state.find_player(user.member.id).seat

    def get_member(self, user):
        return self.house.members[self.get_seat(user)]

    def get_user_at_seat(self, seat):
        return next(user for user in self.seated_users if self.get_seat(user) == seat)

    @property
    def seated_users(self):
        return [user for user in self.users if self.session.state.find_player(user.member.id)]

    def list_party_users(self, party):
        """Return the users in `party`, with its leader first if the leader is a user."""
        party_users = [user for user in self.seated_users if self.get_member(user).party == party]
        return sorted(party_users, key=lambda user: not self.house.is_leader(self.get_member(user)))

    def get_ballot(self, party="labour"):
        return self.house.caucuses[Party(party)].ballot

    def override_game(self, game=None):
        """Treat `game`, or the session's own game as the test has modified it, as the stored state."""
        self.session.model.game = game or self.game
        self.session.model.invalidate_view()
        self.session.model.stored_game_state = self.game.dump_json().decode()

    async def end_briefing(self):
        for user in self.seated_users[: len(self.seated_users) // 2 + 1]:
            await user.run_command("game ready")
        return self

    async def open_first_division(self):
        """Open Labour's first division."""
        labour = self.list_party_users("labour")
        for user in labour[: len(labour) // 2 + 1]:
            await user.run_command("party ready")

    async def advance_to_phase(self, phase):
        """Let each deadline and automatic answer of Parlamentarium fall due, until the game is in `phase`."""
        while self.game.view(None).phase is not phase:
            await self.advance_to_next_timer()

    async def advance_to_next_timer(self):
        """Advance to just after the game's deadline, or its first scheduled move if that is sooner."""
        due_times = [player.scheduled_move.due_at for player in self.session.state.players if player.scheduled_move]
        await self.simulator.advance_time(min([*due_times, self.game.deadline]) - self.play_time + 0.01)

    async def finish_game(self):
        if self.session.state.kind == "british":
            await self.host.run_command("game close")
        await self.simulator.wait_for_text("adjourned", timeout=20_000, poll_interval=60)


def get_channel_text(channel):
    return "\n".join(get_message_text(message) for message in channel.history() if not message.flags.ephemeral)


def create_driver(simulator, users):
    return GameDriver(
        simulator,
        users,
        simulator.bot.session_manager.find_runner_by_channel(simulator.guild.id, simulator.house.id).session.id,
    )


async def start_british(simulator, labour_count=3, conservative_count=0, *, users=None, skip_briefing=True, **options):
    users = users or simulator.add_users(labour_count + conservative_count)
    await users[0].run_command("play british", **{"opponents": "sincere", "pace": "live"} | options)
    for user, party in zip(users, ["labour"] * labour_count + ["conservative"] * conservative_count, strict=True):
        await user.run_command("game join", party=party)
    await users[0].run_command("game start")
    driver = create_driver(simulator, users)
    return await driver.end_briefing() if skip_briefing else driver


async def start_parlamentarium(simulator, player_count=2, *, users=None, skip_briefing=True, **options):
    users = users or simulator.add_users(player_count)
    await users[0].run_command("play parlamentarium", **{"opponents": "sincere"} | options)
    for user in users[1:]:
        await user.run_command("game join")
    await users[0].run_command("game start")
    driver = create_driver(simulator, users)
    return await driver.end_briefing() if skip_briefing else driver


async def start_game(kind, simulator, player_count=3, **options):
    return await (start_british if kind == "british" else start_parlamentarium)(simulator, player_count, **options)


async def restart_bot(simulator, *, downtime_seconds=0, database_path=None, **settings):
    """Replace the bot without closing it, as in a crash, after `downtime_seconds`."""
    env, bot = (
        simulator.env,
        create_simulated_bot(database_path or simulator.bot.settings.database, "restarted", **settings),
    )
    bot.heartbeat_seconds = simulator.bot.heartbeat_seconds
    if downtime_seconds:
        setup_hook = bot.setup_hook

        async def run_delayed_setup():
            env._move_clock(env._virtual_time + downtime_seconds)
            await setup_hook()

        bot.setup_hook = run_delayed_setup
    await env.restart_bot(use_simulated_time(bot, env))


async def fast_forward_clock(simulator, seconds):
    """Advance the bot's clock by `seconds` and restart it, which avoids simulating days of heartbeats."""
    simulator.bot.clock.accumulated_seconds += seconds
    await restart_bot(simulator)
    await simulator.advance_time(1)


async def click_custom_id(user, custom_id, channel=None, values=None):
    """Use the component `custom_id` as `user`, whether or not any message still has it."""
    simulator = user.simulator
    channel = channel or simulator.house
    component = {"type": 2, "style": 1, "label": "Old", "custom_id": custom_id}
    if values is not None:
        options = [{"label": value, "value": value} for value in values]
        component = {"type": 3, "custom_id": custom_id, "options": options, "max_values": len(values)}
    backend = simulator.env.backend
    message = backend.create_message(
        channel.id, backend.bot_user.id, "An old message", components=[{"type": 1, "components": [component]}]
    )
    response = await ObservedMessage(user, to_discord_message(simulator.env, message)).use_component(custom_id, values)
    # simcord cannot submit a form whose source message has been deleted.
    if not isinstance(response, ObservedForm):
        backend.delete_message(channel.id, message.id)
    return response


async def export_files(user):
    attachments = (await user.run_command("game export")).message.attachments
    return {
        attachment.filename.rsplit(".", 1)[1]: user.simulator.env.backend.cdn.get(attachment.url)
        for attachment in attachments
    }


def get_custom_id(observed_message, label):
    return next(custom_id for component_label, custom_id, _ in observed_message.components if component_label == label)


async def fetch_autocomplete_choices(user, command, option, query="", **other_options):
    choices = await user.member.autocomplete(user.simulator.house, command, option, query, **other_options)
    return {choice["name"]: choice["value"] for choice in choices}


async def leave_game(user):
    return await (await user.run_command("game leave")).click_labels("Leave the game")


def can_read(user, channel):
    return can_access_channel(user.simulator.env, channel.id, user.member, history=True)


def get_last_mentioned_names(channel):
    """Return the names mentioned by the last message in `channel` that has mentions."""
    return next({user.name for user in message.mentions} for message in reversed(channel.history()) if message.mentions)


def list_requests(driver):
    """Return each request that the bot has made, without the random game id and what is derived from it."""
    random_parts = re.compile(rf"{driver.id}|(?<=[a-z]-){driver.id[:4]}\b|'nonce': '\w+'")
    return [
        random_parts.sub("", repr((request.method, request.path, request.json)))
        for request in driver.simulator.env.http_requests
        if request.path.startswith(("/channels/", "/guilds/"))
    ]


def contains_seed(text, seed):
    """Search `text` for `seed`. The seed "test-1" also occurs in temporary paths, such as "pytest-1"."""
    return bool(re.search(rf"(?<!py){re.escape(seed)}", text))
