"""Simulated users who press, type, leave and return at random."""

import random
from collections import Counter, defaultdict
from types import SimpleNamespace
from unittest.mock import patch

import discord
from simcord.builders import ChannelHandle
from simcord.results import to_discord_message

from bot.delivery.worker import DeliveryWorker
from bot.demo.simulator import ObservedForm, ObservedMessage
from tests.support.british_forms import choose_random_answers, choose_raw_values, get_form_custom_id, submit_raw_form
from tests.support.game_driver import can_read, click_custom_id, fast_forward_clock, restart_bot
from tests.support.random_actions.invariants import is_secret_notification
from tests.support.random_actions.options import generate_forged_values, generate_options

USER_NAMES = ["Sam", "Sam", "Welfare", "Finchley", "שרה", "太郎 🎲", "**@everyone_`", "W" * 32]
ACTION_WEIGHTS = {
    "use_hand": 24,
    "press_current_control": 16,
    "press_stale_control": 10,
    "type_any_command": 24,
    "open_form": 5,
    "submit_stale_form": 2,
    "submit_forged_form": 2,
    "answer_notification": 5,
    "change_setting": 3,
    "take_back_vote": 3,
    "request_more_time": 3,
    "request_autocomplete": 2,
    "advance_time": 8,
    "advance_to_deadline": 6,
    "join_game": 4,
    "leave_game": 1.5,
    "substitute_player": 1.5,
    "toggle_server_membership": 1.5,
    "request_erasure": 1,
    "restart_bot": 1,
    "crash_before_delivery": 1,
    "join_voice_room": 1,
    "delete_room_or_message": 1,
    "make_room_public": 0.5,
}
NAVIGATION_LABELS = {"Back", "Cancel", "Change", "Settings", "Refresh", "Board", "Rules", "How to play", "End the game"}
FORM_COMMANDS = ["deal", "deal", "favour", "bluff", "programme set"]
MAX_MENU_DEPTH = 12
IDLE_STEP_LIMIT = 25
"""The steps for which the House may be without a running game before the driver starts or resumes one."""


class RandomDriver:
    """Perform random actions from `seed` in games of `kind`, and run `checker` after each."""

    def __init__(self, simulator, checker, seed, kind, play_options, action_weights=ACTION_WEIGHTS):
        self.simulator, self.backend, self.random = simulator, simulator.env.backend, random.Random(seed)
        self.checker, self.kind, self.play_options = checker, kind, play_options
        self.log, self.move_count, self._action_weights = [], 0, action_weights
        self.use_counts = Counter()
        """The number of presses by label, and of form submissions and notification answers by kind."""
        role = simulator.guild.create_role("Managers", permissions=discord.Permissions(manage_guild=True))
        self.manager = simulator.add_user("Manager", roles=[role])
        self.users = [simulator.add_user(name) for name in USER_NAMES]
        checker.users = [*self.users, self.manager]
        self._other_channel = simulator.guild.create_text_channel("general")
        thread = self.backend.create_thread(simulator.house.id, "talk", self.manager.member.id)
        self._thread = ChannelHandle(simulator.env, simulator.guild, thread)
        self._seen_components, self._seen_forms = defaultdict(list), []
        self._idle_step_count = IDLE_STEP_LIMIT

    async def run_step(self):
        session = self._find_house_session()
        self._idle_step_count = 0 if session and session.state.should_clock_run else self._idle_step_count + 1
        if self._idle_step_count > IDLE_STEP_LIMIT:
            self._idle_step_count = 0
            await self.start_play()
            return
        [action] = self.random.choices(list(self._action_weights), list(self._action_weights.values()))
        await getattr(self, action)(self._pick_user())
        self.checker.check_all()

    async def start_play(self):
        """Advance the House's game from its current stage toward play."""
        members = [user for user in self.users if self.is_member(user)] or [self.manager]
        players = self.random.sample(members, self.random.randint(1, min(len(members), 6)))
        if self._find_house_session() is None:
            options = {
                "pace": self.random.choice(["quick", "quick", "live", "post"]),
                "opponents": self.random.choice(["sincere", "computer"]),
            }
            await self.run_command(players[0], f"play {self.kind}", **options | self.play_options)
        for user in players:
            await self.run_command(user, "game join")
        await self.run_command(self.manager, "game start")
        await self.run_command(self.manager, "game resume")
        for user in self._list_players():
            await self.run_command(user, "game ready")

    def is_member(self, user):
        return user.member.id in self.simulator.guild.member_ids()

    async def run_command(self, user, command, channel=None, /, **options):
        """Type in `channel`, by default the House. A user who is not in the server types in their DM."""
        channel = channel or self.simulator.house
        if channel.guild and self.is_member(user):
            interaction = user.member.slash(channel, command, **options)
        else:
            channel, interaction = user.member.user.dm_channel, user.member.user.slash(command, **options)
        description = f"types /{command} {options} in {channel.name or 'a DM'}"
        return await self._run_interaction(user, description, user.perform_action("", interaction))

    async def use_hand(self, user):
        await self._follow_menus(await self.run_command(user, "hand", self._pick_channel(user)))

    async def press_current_control(self, user):
        channel = self._pick_channel(user)
        messages = [
            message
            for message in self.backend.messages[channel.id].values()
            if message.components and message.visible_to(user.member.id)
        ]
        public_messages = [message for message in messages if not message.is_ephemeral]
        if candidates := self.random.choice([messages, public_messages, public_messages[-2:]]):
            message = ObservedMessage(user, to_discord_message(self.simulator.env, self.random.choice(candidates)))
            self._record_components(message, channel)
            await self._follow_menus(message)

    async def press_stale_control(self, user):
        """Press a control that `user` saw earlier, as a client does that has missed the later edits."""
        if controls := self._seen_components[user]:
            channel, (label, custom_id, value) = self.random.choice(controls[-self.random.choice([30, 999]) :])
            if channel.id in self.backend.channels and self._can_use(user, channel):
                interaction = click_custom_id(user, custom_id, channel, None if value is None else [value])
                response = await self._run_interaction(user, f"presses stale [{label}] {custom_id}", interaction)
                await self._follow_menus(response)

    async def type_any_command(self, user):
        command = self.random.choice(self._list_commands())
        channel = self._pick_channel(user)
        candidates = [other_user.member for other_user in self.users if channel.guild and self.is_member(other_user)]
        options = generate_options(self.random, command, self._list_names(), candidates)
        await self._follow_menus(await self.run_command(user, command.qualified_name, channel, **options))

    async def open_form(self, user):
        if self.kind == "british":
            command = self.random.choice(FORM_COMMANDS)
            await self._follow_menus(await self.run_command(user, command, self._pick_channel(user)))

    async def submit_stale_form(self, _):
        """Submit a form that was opened earlier, as a client does that has kept it open."""
        if self._seen_forms:
            form = self.random.choice(self._seen_forms[-self.random.choice([3, 999]) :])
            await self._submit_raw_form(form.user, "stale form", form, choose_raw_values(form, self.random))

    async def submit_forged_form(self, user):
        """Submit any user's form as `user`, with values that no client would send."""
        if self._seen_forms:
            form = self.random.choice(self._seen_forms)
            values = generate_forged_values(self.random, choose_raw_values(form, self.random))
            await self._submit_raw_form(user, "forged form", form, values)

    async def answer_notification(self, _):
        """Use the latest secret DM or ephemeral follow-up of a player who has one."""
        notifications = [
            ObservedMessage(user, to_discord_message(self.simulator.env, message))
            for user in self._list_players()
            for message in self._list_notifications(user)[-1:]
        ]
        if notifications:
            self.use_counts["notification"] += 1
            await self._follow_menus(self.random.choice(notifications))

    async def change_setting(self, user):
        await self._follow_menus(await self.run_command(user, "settings", self._pick_channel(user)), 2)

    async def take_back_vote(self, user):
        """Vote with the take-back setting on, and press Take it back before or after the vote is applied."""
        if self.kind != "british":
            return
        settings = await self.run_command(user, "settings")
        for control in [control for control in settings.components if control[1].endswith(":01:settings/undo")]:
            await self._click_component(settings, control)
        await self.run_command(user, "party ready")
        receipt = await self.run_command(user, "vote", choice=self.random.choice(["aye", "no"]))
        await self._click_after_delay(receipt, "Take it back")

    async def request_more_time(self, user):
        await self._click_after_delay(await self.run_command(user, "game status"), "More time")

    async def request_autocomplete(self, user):
        """Type a command with one of its own suggestions."""
        channel = self._pick_channel(user)
        command, parameter = self.random.choice(
            [
                (command, parameter)
                for command in self._list_commands()
                for parameter in command.parameters
                if parameter.autocomplete
            ]
        )
        actor = (user.member, channel) if channel.guild else (user.member.user,)
        name, prefix = command.qualified_name, self.random.choice(["", "", "s", "🎲"])
        self.log.append(f"{self._describe_user(user)} autocompletes /{name} {parameter.display_name}:{prefix}")
        if choices := await actor[0].autocomplete(*actor[1:], name, parameter.display_name, prefix):
            options = {parameter.display_name: self.random.choice(choices)["value"]}
            await self._follow_menus(await self.run_command(user, name, channel, **options))

    async def advance_time(self, _):
        seconds = self.random.choice([0.1, 1, 5, 20, 45, 120])
        self.log.append(f"{seconds} s pass")
        await self.simulator.advance_time(seconds)

    async def advance_to_deadline(self, _):
        """Stop just before or just after the next deadline of the House's game."""
        session = self._find_house_session()
        if session and session.state.should_clock_run:
            with self.simulator.env._bot_scope():
                seconds = max(
                    session.model.game.deadline - session.model.get_play_time() + self.random.choice([-1.1, 0, 0]), 0
                )
            self.log.append(f"{seconds} s pass")
            await (
                self.simulator.advance_time(seconds) if seconds <= 90 else fast_forward_clock(self.simulator, seconds)
            )

    async def join_game(self, _):
        await self._follow_menus(await self.run_command(self.random.choice(self.users), "game join"), 1)

    async def leave_game(self, user):
        await self._click_labels(await self.run_command(user, "game leave"), "Leave the game")

    async def substitute_player(self, user):
        replacement_options = [
            {},
            *({"with": other_user.member} for other_user in self.users if self.is_member(other_user)),
        ]
        options = {"member": self.random.choice(self._list_names()), **self.random.choice(replacement_options)}
        await self.run_command(self.random.choice([user, self.manager]), "game substitute", **options)

    async def toggle_server_membership(self, user):
        """Readmit someone who is not in the server, or else ban or kick `user`."""
        guild, absent_users = (
            self.simulator.guild,
            [other_user for other_user in self.users if not self.is_member(other_user)],
        )
        if absent_users and self.random.random() < 0.6:
            user = self.random.choice(absent_users)
            self.log.append(f"{self._describe_user(user)} returns to the server")
            if guild.get_ban(user.member.user):
                self.backend.remove_ban(guild.id, user.member.id)
            user.member = guild.add_member(user.member.user)
        elif user is not self.manager and self.is_member(user):
            is_ban = self.random.random() < 0.7
            self.log.append(f"{self._describe_user(user)} is {'banned' if is_ban else 'kicked'}")
            if is_ban:
                self.backend.apply_ban(guild.id, user.member.id, None)
            else:
                guild.remove_member(user.member)
        await self.simulator.env.settle()

    async def request_erasure(self, _):
        user = self.random.choice(self.users)
        await self._click_labels(await self.run_command(user, "privacy"), "Forget me", "Forget me")
        self.checker.check_erasure(user)

    async def restart_bot(self, _):
        downtime = self.random.choice([0, 30, 4000])
        self.log.append(f"the bot restarts after {downtime} s")
        await restart_bot(self.simulator, downtime_seconds=downtime)

    async def crash_before_delivery(self, user):
        """Store an action of `user`, and kill the bot before it posts or edits anything."""
        self.log.append("delivery stops")
        with patch.object(DeliveryWorker, "schedule_delivery"), patch.object(self.checker, "check_all"):
            await self.random.choice([self.use_hand, self.leave_game, self.join_game])(user)
        await self.restart_bot(user)

    async def join_voice_room(self, user):
        if rooms := [room for room in self.simulator.list_rooms(is_voice=True) if self._can_use(user, room)]:
            room = self.random.choice(rooms)
            self.log.append(f"{self._describe_user(user)} connects to {room.name}")
            await user.member.join_voice(room)

    async def delete_room_or_message(self, _):
        channel = self.random.choice(
            [self.simulator.house, *self.simulator.list_rooms(), *self.simulator.list_rooms(is_voice=True)]
        )
        messages = [message for message in self.backend.messages[channel.id].values() if not message.is_ephemeral]
        if channel is not self.simulator.house and self.random.random() < 0.5:
            self.log.append(f"a moderator deletes {channel.name}")
            self.backend.delete_channel(channel.id)
        elif messages:
            self.log.append(f"a moderator deletes a recent message in {channel.name}")
            self.backend.delete_message(channel.id, self.random.choice(messages[-3:]).id)
        await self.simulator.env.settle()

    async def make_room_public(self, _):
        session = self._find_house_session()
        if rooms := [room for room in self.simulator.list_rooms() if session and room.name.endswith(session.id[:4])]:
            room = self.random.choice(rooms)
            self.log.append(f"a moderator removes every overwrite of {room.name}")
            self.backend.edit_channel(room.id, {}, overwrites=[])
            await self.simulator.advance_time(5)

    async def _follow_menus(self, message, max_depth=MAX_MENU_DEPTH):
        """Press random controls until the menu that `message` opens is finished or abandoned."""
        for _ in range(max_depth):
            if isinstance(message, ObservedForm):
                if self.random.random() < 0.1:
                    return
                message = await self._submit_form(message)
            if not (controls := list(message.components)):
                return
            forward_controls = [control for control in controls if control[0] not in NAVIGATION_LABELS]
            if self.random.random() < 0.9:
                controls = forward_controls
            if not controls:
                return
            message = await self._click_component(message, self.random.choice(controls))
            is_unfinished = isinstance(message, ObservedForm) or "Cancel" in message.labels
            if not is_unfinished and self.random.random() < 0.7:
                return

    async def _submit_form(self, form):
        answers = choose_random_answers(form, self.random)
        self.use_counts["valid form"] += 1
        return await self._run_interaction(form.user, f"submits [{form.title}] {answers}", form.submit_form(*answers))

    async def _submit_raw_form(self, user, submission_kind, form, values):
        if self.is_member(user):
            self.use_counts[submission_kind] += 1
            custom_id = get_form_custom_id(form)
            description = f"submits a {submission_kind} {custom_id} {values}"
            submission = submit_raw_form(user, custom_id, *values)
            await self._follow_menus(await self._run_interaction(user, description, submission))

    async def _click_after_delay(self, message, label):
        """Press `label`, if `message` has it, after a delay that may exceed the control's deadline."""
        if label in message.labels:
            seconds = self.random.choice([0, 0, 1, 6, 20])
            self.log.append(f"{seconds} s pass")
            await self.simulator.advance_time(seconds)
            await self._click_labels(message, label)

    async def _click_labels(self, message, *labels):
        for label in labels:
            for control in [component for component in message.components if component[0] == label][:1]:
                message = await self._click_component(message, control)

    async def _click_component(self, message, component):
        label, custom_id, value = component
        values = None if value is None else [value]
        self.use_counts[label] += 1
        description = f"presses [{label}] {custom_id} {values or ''}"
        return await self._run_interaction(message.user, description, message.use_component(custom_id, values))

    async def _run_interaction(self, user, description, interaction):
        self.log.append(f"{self._describe_user(user)} {description}")
        counters = self.simulator.bot.counters
        move_count, request_count = counters["moves"], len(self.backend.http_requests)
        response = await interaction
        requests = self.backend.http_requests[request_count:]
        assert any(request.path.endswith("/callback") for request in requests), "The interaction has no response."
        self.move_count += counters["moves"] - move_count
        assert self.is_member(user) or counters["moves"] == move_count, "A user outside the server made a move."
        channel = response.message and self._get_handle(self.backend.channels[response.message.channel_id])
        if isinstance(response, ObservedForm):
            self._seen_forms.append(response)
        elif channel and self._can_use(user, channel):
            self._record_components(response, channel)
        else:
            # The interaction deleted its channel or revoked the user's access, which hides the response.
            response = ObservedMessage(user, SimpleNamespace(content="", embeds=[], components=[]))
        self.log[-1] += f" -> {response.text[:90]!r}"
        self.checker.check_all()
        return response

    def _get_handle(self, channel):
        return ChannelHandle(self.simulator.env, self.simulator.guild if channel.guild_id else None, channel)

    def _record_components(self, message, channel):
        self._seen_components[message.user] += [(channel, control) for control in message.components]

    def _list_notifications(self, user):
        """Return the secret notifications that `user` can use, oldest first."""
        channels = [self.simulator.house, user.member.user.dm_channel, *self.simulator.list_rooms()]
        messages = [
            message
            for channel in channels
            if self._can_use(user, channel)
            for message in self.backend.messages[channel.id].values()
            if message.visible_to(user.member.id) and is_secret_notification(message)
        ]
        return sorted(messages, key=lambda message: message.id)

    def _describe_user(self, user):
        return "Manager" if user is self.manager else f"user {self.users.index(user)} ({user.name})"

    def _find_house_session(self):
        runner = self.simulator.bot.session_manager.find_runner_by_channel(
            self.simulator.guild.id, self.simulator.house.id
        )
        return runner and runner.session

    def _list_players(self):
        session = self._find_house_session()
        return [user for user in self.users if session and session.state.find_player(user.member.id)]

    def _list_names(self):
        session = self._find_house_session()
        if session and session.state.is_dealt:
            return [entrant.name for entrant in session.model.game.state.entrants] + [
                user.member.mention for user in self._list_players()
            ]
        return USER_NAMES

    def _list_commands(self):
        return [command for command in self.simulator.bot.tree.walk_commands() if hasattr(command, "parameters")]

    def _pick_user(self):
        session, players = self._find_house_session(), self._list_players()
        awaited = [
            user
            for user in players
            if session.state.is_dealt
            and session.state.find_player(user.member.id).seat in session.model.game.awaited_seats
        ]
        groups = [awaited, players, players, [*self.users, self.manager]]
        return self.random.choice(self.random.choice([group for group in groups if group]))

    def _can_use(self, user, channel):
        return channel.guild is None or (self.is_member(user) and can_read(user, channel))

    def _pick_channel(self, user):
        house, direct_messages = self.simulator.house, user.member.user.dm_channel
        channels = [house] * 4 + [self._thread, self._other_channel, direct_messages] + self.simulator.list_rooms() * 2
        return self.random.choice([channel for channel in channels if self._can_use(user, channel)])
