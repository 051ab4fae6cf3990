"""The invariants that must hold after every random action."""

import json
import logging
import sqlite3
from collections import defaultdict
from contextlib import closing

import discord
from simcord.backend.errors import BackendError
from simcord.builders import ChannelHandle
from simcord.http import router

from bot.ui.posted_messages import list_texts
from tests.support.fake_discord.validation import list_violations
from tests.support.game_driver import can_read

SECRET_NOTIFICATION_TEXTS = (
    "There is an offer for you.",
    "accepted your offer.",
    "declined your offer.",
    "You can answer this card",
    "🔒 You ",
    " took your **",
)
RECENT_MESSAGE_COUNT = 8


def is_secret_notification(message):
    """Return whether the simcord backend's `message` has the text of a secret notification."""
    text = "\n".join(list_texts(message.content, [], message.components))
    return any(secret_text in text for secret_text in SECRET_NOTIFICATION_TEXTS)


class InvariantChecker:
    """Check the logs, requests, public messages and room access of the bot on `simulator`."""

    def __init__(self, simulator, caplog, monkeypatch):
        self._simulator, self._caplog = simulator, caplog
        self.users = []
        self._invalid_requests = []
        self._past_player_ids = defaultdict(set)
        self.room_check_count = 0
        dispatch = router.dispatch

        def dispatch_and_validate(backend, method, path, **request):
            problems = list_violations(method, path, request.get("json"))
            try:
                return dispatch(backend, method, path, **request)
            except BackendError as error:
                if error.status == 400:
                    problems.append(error.to_json())
                raise
            finally:
                self._invalid_requests += [(method, path, problem) for problem in problems]

        monkeypatch.setattr(router, "dispatch", dispatch_and_validate)

    def check_all(self):
        self._check_no_internal_error()
        assert self._invalid_requests == []
        self._check_no_public_secret()
        for runner in self._simulator.bot.session_manager.list_live_runners(self._simulator.guild.id):
            if runner.session.state.is_dealt:
                self._check_room_access(runner.session)

    def check_erasure(self, user):
        """Assert that no database file has the id or a unique name of `user`, unless erasure was rejected."""
        path = self._simulator.bot.settings.database
        with closing(sqlite3.connect(path)) as connection:
            if connection.execute("SELECT 1 FROM appearances WHERE user = ?", [user.member.id]).fetchall():
                return
        traces = [str(user.member.id)]
        if not user.name.isascii():
            traces += [user.name, json.dumps(user.name)[1:-1]]
        for file in path.parent.glob(f"{path.name}*"):
            contents = file.read_bytes()
            assert [trace for trace in traces if trace.encode() in contents] == [], f"Found in {file.name}."

    def _check_no_internal_error(self):
        """Fail on a logged error, or on a warning whose exception is not an error response from Discord."""
        for record in self._caplog.records:
            error = record.exc_info[1] if record.exc_info else None
            if record.levelno >= logging.ERROR or (error and not isinstance(error, discord.HTTPException)):
                raise AssertionError(f"The bot logged {record.getMessage()!r}.") from error
        self._caplog.clear()
        counters = self._simulator.bot.counters
        assert (counters["errors"], counters["answers_lost"]) == (0, 0)

    def _check_no_public_secret(self):
        backend = self._simulator.env.backend
        for channel in backend.channels.values():
            if channel.guild_id:
                messages = [message for message in backend.messages[channel.id].values() if not message.is_ephemeral]
                assert [*filter(is_secret_notification, messages[-RECENT_MESSAGE_COUNT:])] == [], channel.name

    def _check_room_access(self, session):
        """Assert that each room's readers are its party's players, and optionally a host who never had a seat."""
        simulator, session_state = self._simulator, session.state
        member_ids = set(simulator.guild.member_ids())
        self._past_player_ids[session.id] |= {player.user_id for player in session_state.players}
        observer_ids = {session_state.host_id} - self._past_player_ids[session.id]
        for side in session.presenter.side_labels:
            seats = session.model.game.view(None).house.members
            expected = {player.user_id for player in session_state.players if seats[player.seat].party == side}
            rooms = [
                ChannelHandle(simulator.env, simulator.guild, channel)
                for channel in simulator.env.backend.channels.values()
                if channel.name == f"{side}-{session.id[:4]}"
            ]
            assert len(rooms) == 2 if expected & member_ids else len(rooms) <= 2, f"{side} has rooms {rooms}."
            for room in rooms:
                readers = {user.member.id for user in self.users if can_read(user, room)}
                assert readers - observer_ids == expected & member_ids, f"Wrong readers in {room.name}."
                self.room_check_count += 1
