"""A fake Discord server on loopback, with what simcord lacks: sockets, rate limits, nonces, deadlines and faults."""

import asyncio
import json
import math
import time
from collections import defaultdict
from contextlib import asynccontextmanager, suppress
from typing import NamedTuple

import discord
from aiohttp import web

from tests.support.fake_discord import models, validation
from tests.support.fake_discord.gateway import FakeGateway
from tests.support.fake_discord.limits import RateLimits
from tests.support.fake_discord.models import (
    BOT_TOKEN,
    BOT_USER_ID,
    EPHEMERAL_FLAG,
    Channel,
    Interaction,
    Message,
    generate_snowflake,
)
from tests.support.fake_discord.restrictions import (
    MAX_CATEGORY_CHANNELS,
    ApiError,
    GuildRestrictions,
    RateLimitFault,
    compute_permissions,
)

ACK_TIMEOUT_SECONDS, TOKEN_LIFETIME_SECONDS, NONCE_LIFETIME_SECONDS = 3, 15 * 60, 3 * 60


class RequestRecord(NamedTuple):
    """Record one request from the bot, and the status of its response."""

    timestamp: float
    method: str
    path: str
    status: int
    is_rate_limited_route: bool


def build_response(data, status=200, headers=()):
    """Return `data` as a JSON response, with the exact content type that discord.py requires."""
    if data is None:
        return web.Response(status=204, headers=dict(headers))
    return web.Response(
        body=json.dumps(data),
        status=status,
        headers={"Content-Type": "application/json", "Via": "1.1 loopback", **dict(headers)},
    )


class FakeDiscordServer:
    """Serve Discord's HTTP API with a round-trip `latency` in seconds.

    Unless `is_timed`, no response is too late and no nonce expires, so that machine load cannot change a result.
    """

    def __init__(self, latency, is_timed=True):

        self.latency, self.port, self.is_timed = latency, 0, is_timed
        self.restrictions = defaultdict(GuildRestrictions)
        self.violations = []
        """Each documented limit that a request has broken."""
        self.is_dm_opening_limited = False
        self.voice_states, self.departed_user_ids, self._timed_out_guild_ids = {}, set(), set()
        self.gateway, self.rate_limits = FakeGateway(self), RateLimits()
        self.guilds, self.channels, self.interactions = {}, {}, {}
        self.requests = []
        self.fault_hook = lambda request: None
        """May return a status, `ApiError` or `RateLimitFault` to fail with, an `asyncio.Event` to wait for, "drop"
        to close the connection before handling the request, or "lose" to close it afterwards."""
        self.on_message = lambda message: None
        self._nonces, self._dm_channels = {}, {}

    # Test controls.

    def add_house(self, guild_id=None, permissions=models.BOT_PERMISSIONS):
        if is_new := guild_id is None:
            self.guilds[guild_id := generate_snowflake() * 2] = permissions
        house = Channel(guild_id, "house")
        self.channels[house.id] = house
        self.gateway.dispatch_event(
            *(
                ("GUILD_CREATE", self.build_guild_payload(guild_id))
                if is_new
                else ("CHANNEL_CREATE", house.build_payload())
            )
        )
        return house

    def list_rooms(self, house):
        return [
            channel for channel in self.channels.values() if channel.guild_id == house.guild_id and channel.overwrites
        ]

    def get_dm_channel(self, user_id):
        return self._dm_channels[str(user_id)]

    def add_channel(self, channel):
        self.channels[channel.id] = channel
        self.gateway.dispatch_event("CHANNEL_CREATE", channel.build_payload())
        return channel

    def update_channel(self, channel, **fields):
        vars(channel).update(fields)
        self.gateway.dispatch_event("CHANNEL_UPDATE", channel.build_payload())

    def set_bot_permissions(self, guild_id, permissions):
        self.guilds[guild_id] = permissions
        role = self.build_guild_payload(guild_id)["roles"][1]
        self.gateway.dispatch_event("GUILD_ROLE_UPDATE", {"guild_id": str(guild_id), "role": role})

    def time_out_bot(self, guild_id, is_timed_out):
        (self._timed_out_guild_ids.add if is_timed_out else self._timed_out_guild_ids.discard)(guild_id)
        disabled_until = "2999-01-01T00:00:00+00:00" if is_timed_out else None
        member = models.build_member_payload(BOT_USER_ID, [guild_id + 1]) | {
            "communication_disabled_until": disabled_until
        }
        self.gateway.dispatch_event("GUILD_MEMBER_UPDATE", member | {"guild_id": str(guild_id)})

    def set_voice_state(self, guild_id, user_id, channel):
        self.voice_states[user_id] = channel
        state = {"user_id": str(user_id), "channel_id": channel and str(channel.id), "session_id": "voice"}
        member = models.build_member_payload(user_id)
        self.gateway.dispatch_event("VOICE_STATE_UPDATE", state | {"guild_id": str(guild_id), "member": member})

    def can_read(self, user_id, channel):
        base = models.EVERYONE_PERMISSIONS
        return compute_permissions(base, channel.overwrites, channel.guild_id, user_id, []).view_channel

    def delete_channel(self, channel):
        self.gateway.dispatch_event("CHANNEL_DELETE", self.channels.pop(channel.id).build_payload())

    def set_channel_locked(self, channel, is_locked):
        self.update_channel(channel, is_locked=is_locked)

    def remove_bot(self, guild_id):
        del self.guilds[guild_id]
        self.gateway.dispatch_event("GUILD_DELETE", {"id": str(guild_id)})

    def send_interaction(self, user_id, channel, interaction_type, data, source_message=None):
        interaction = Interaction(user_id, channel, source_message, data)
        self.interactions[interaction.id] = interaction
        self.gateway.dispatch_event(
            "INTERACTION_CREATE", models.build_interaction_payload(interaction, interaction_type)
        )
        return interaction

    def send_command(self, user_id, channel, command, **options):
        return self.send_interaction(user_id, channel, 2, models.build_command_data(command, options))

    def click_component(self, user_id, message, label):
        custom_id, value = message.buttons[label]
        data = (
            {"custom_id": custom_id, "component_type": 3, "values": [value]}
            if value
            else {"custom_id": custom_id, "component_type": 2}
        )
        return self.send_interaction(user_id, self.channels[message.channel_id], 3, data, message)

    def submit_form(self, opening_interaction, *labels):
        """Submit the modal that answered `opening_interaction`. `labels` is passed to `build_submission_data`."""
        data = models.build_submission_data(opening_interaction.original_response.body["modal"], labels)
        return self.send_interaction(
            opening_interaction.user_id, opening_interaction.channel, 5, data, opening_interaction.source_message
        )

    async def wait_for_response(self, interaction, timeout=20):
        """Return the response to `interaction`, or None if its user saw that the bot did not respond."""
        while not (self.is_timed or interaction.response_event.is_set()) and self.gateway.is_connected:
            with suppress(TimeoutError):
                await asyncio.wait_for(interaction.response_event.wait(), 0.1)
        for seconds in (ACK_TIMEOUT_SECONDS, timeout) if self.is_timed else ():
            with suppress(TimeoutError):
                async with asyncio.timeout(seconds):
                    await interaction.response_event.wait()
            if interaction.response_event.is_set() or interaction.ack_latency_seconds is None:
                break
        return interaction.original_response if interaction.response_event.is_set() else None

    def clear_history(self):
        """Discard stored messages and requests, so that garbage collection in a long run does not delay responses."""
        for history in (self.interactions, self._nonces, *(channel.messages for channel in self.channels.values())):
            history.clear()
        del self.requests[:-1]

    def build_guild_payload(self, guild_id):
        return models.build_guild_payload(guild_id, self.channels.values(), self.guilds[guild_id])

    # HTTP API.

    def list_routes(self):
        message_route = "/channels/{channel_id}/messages/{message_id}"
        overwrite_route = "/channels/{channel_id}/permissions/{target_id}"
        application = {"id": str(BOT_USER_ID), "name": "Backbench", "description": "", "icon": None, "verify_key": ""}
        application |= {"bot_public": True, "bot_require_code_grant": False, "owner": models.build_user_payload(1)}
        return [
            ("GET", "/users/@me", lambda _: models.build_user_payload(BOT_USER_ID)),
            ("GET", "/users/@me/guilds", lambda _: [self.build_guild_payload(guild_id) for guild_id in self.guilds]),
            ("GET", "/oauth2/applications/@me", lambda _: application),
            ("PUT", f"/applications/{BOT_USER_ID}/commands", lambda _: []),
            ("POST", "/users/@me/channels", self._open_dm),
            ("POST", "/guilds/{guild_id}/channels", self._create_channel),
            ("GET", "/channels/{channel_id}", lambda _, channel_id: self._require_channel(channel_id).build_payload()),
            ("PATCH", "/channels/{channel_id}", self._edit_channel),
            ("DELETE", "/channels/{channel_id}", self._delete_channel),
            ("PUT", overwrite_route, self._put_overwrite),
            ("DELETE", overwrite_route, self._delete_overwrite),
            ("PATCH", "/guilds/{guild_id}/members/{user_id}", self._disconnect_member),
            ("GET", "/guilds/{guild_id}/members/{user_id}", self._get_member),
            ("GET", "/channels/{channel_id}/messages", self._list_messages),
            ("POST", "/channels/{channel_id}/messages", self._post_message),
            ("PATCH", message_route, self._edit_message),
            ("DELETE", message_route, self._delete_message),
            ("POST", "/interactions/{interaction_id}/{token}/callback", self._acknowledge_interaction),
            ("PATCH", f"/webhooks/{BOT_USER_ID}/{{token}}/messages/@original", self._edit_original),
            ("POST", f"/webhooks/{BOT_USER_ID}/{{token}}", self._post_followup),
        ]

    def build_handler(self, route, action):
        is_limited = not route.startswith(("/interactions", "/webhooks"))

        async def handle_request(request):
            if request.content_type.startswith("multipart"):
                body = json.loads((await request.post())["payload_json"])
            else:
                body = await request.json() if request.can_read_body else dict(request.query)
            await asyncio.sleep(self.latency / 2)
            fault = self.fault_hook(request)
            if isinstance(fault, asyncio.Event):
                await fault.wait()
                fault = None
            if violations := validation.list_violations(request.method, request.path, body):
                self.violations += [f"{request.method} {route}: {violation}" for violation in violations]
                fault = ApiError(400, 50035)
            response = self._process_request(
                request, route, is_limited, fault, lambda: action(body, **request.match_info)
            )
            self.requests.append(
                RequestRecord(time.monotonic(), request.method, request.path, response.status, is_limited)
            )
            await asyncio.sleep(self.latency / 2)
            if fault in ("drop", "lose") and request.transport:
                request.transport.abort()
            return response

        return handle_request

    def _process_request(self, request, route, is_rate_limited_route, fault, run_action):
        if is_rate_limited_route and request.headers.get("Authorization") != f"Bot {BOT_TOKEN}":
            return build_response({"code": 0, "message": "401: Unauthorized"}, 401)
        fault = RateLimitFault(0.2) if fault == 429 else fault
        if isinstance(fault, RateLimitFault):
            return build_response(
                {"retry_after": fault.retry_after, "global": fault.is_global, "code": fault.code}, 429
            )
        if isinstance(fault, ApiError):
            return build_response({"code": fault.code, "message": "Refused"}, fault.status)
        if fault not in (None, "lose"):
            return build_response({"code": 0, "message": "A fault"}, 500 if fault == "drop" else fault)
        headers, error_body = (
            self.rate_limits.check_request(f"{request.method} {route}", request.match_info.get("channel_id"))
            if is_rate_limited_route and self.rate_limits
            else ({}, None)
        )
        try:
            return (
                build_response(error_body, 429, headers) if error_body else build_response(run_action(), 200, headers)
            )
        except ApiError as error:
            return build_response({"code": error.code, "message": "Refused"}, error.status, headers)

    def _require_channel(self, channel_id):
        if not (channel := self.channels.get(int(channel_id))):
            raise ApiError(404, 10003)
        if channel.is_locked or (channel.guild_id and channel.guild_id not in self.guilds):
            raise ApiError(403, 50001)
        if channel.hidden_fields is not None or not self._get_permissions(channel.guild_id, channel).view_channel:
            raise ApiError(403, 50001)
        return channel

    def _get_permissions(self, guild_id, channel=None):
        """Return the bot's permissions in `channel`, or in the guild if `channel` is None."""
        if guild_id is None:
            return discord.Permissions.all()
        base, overwrites = (
            self.guilds[guild_id] | models.EVERYONE_PERMISSIONS,
            channel.overwrites if channel else [],
        )
        permissions = compute_permissions(base, overwrites, guild_id, BOT_USER_ID, [guild_id + 1])
        if guild_id in self._timed_out_guild_ids:
            return permissions & discord.Permissions(view_channel=True, read_message_history=True)
        return permissions

    def _check_message(self, channel, body, *, is_edit=False):
        permissions, text = self._get_permissions(channel.guild_id, channel), Message(channel.id, body).text
        self.restrictions[channel.guild_id].check_message(body, text, permissions, is_edit=is_edit)

    def _check_management(self, guild_id, channel, required_permission, overwrites=()):
        permissions, guild_permissions = self._get_permissions(guild_id, channel), self._get_permissions(guild_id)
        self.restrictions[guild_id].check_management(permissions, required_permission, overwrites, guild_permissions)

    def _require_message(self, channel_id, message_id):
        if not (message := self._require_channel(channel_id).messages.get(int(message_id))):
            raise ApiError(404, 10008)
        return message

    def _open_dm(self, body):
        if self.is_dm_opening_limited:
            raise ApiError(403, 40003)
        channel = self._dm_channels.setdefault(user_id := str(body["recipient_id"]), Channel(None, user_id))
        return self.channels.setdefault(channel.id, channel).build_payload()

    def _create_channel(self, body, guild_id):
        guild_id, overwrites, category_id = int(guild_id), body["permission_overwrites"], body.get("parent_id")
        category_id = category_id and int(category_id)
        self._check_management(guild_id, None, "manage_channels", overwrites)
        channels = [channel for channel in self.channels.values() if channel.guild_id == guild_id]
        if len(channels) >= self.restrictions[guild_id].max_channels:
            raise ApiError(400, 30013)
        if category_id and sum(channel.category_id == category_id for channel in channels) >= MAX_CATEGORY_CHANNELS:
            raise ApiError(400, 50035)
        self.restrictions[guild_id].check_overwrite_count(len(overwrites))
        return self.add_channel(
            Channel(guild_id, body["name"], body["type"], overwrites, category_id=category_id)
        ).build_payload()

    def _edit_channel(self, body, channel_id):
        channel, overwrites = self._require_channel(channel_id), body["permission_overwrites"]
        self._check_management(channel.guild_id, channel, "manage_roles", overwrites)
        self.restrictions[channel.guild_id].check_overwrite_count(len(overwrites))
        self.update_channel(
            channel,
            overwrites=[overwrite for overwrite in overwrites if int(overwrite["id"]) not in self.departed_user_ids],
        )
        return channel.build_payload()

    def _delete_channel(self, body, channel_id):
        channel = self._require_channel(channel_id)
        self._check_management(channel.guild_id, channel, "manage_channels")
        self.delete_channel(channel)

    def _put_overwrite(self, body, channel_id, target_id):
        channel, overwrite = self._require_channel(channel_id), body | {"id": target_id}
        self._check_management(channel.guild_id, channel, "manage_roles", [overwrite])
        if int(target_id) in self.departed_user_ids:
            raise ApiError(404, 10009)
        others = [existing for existing in channel.overwrites if int(existing["id"]) != int(target_id)]
        if len(others) == len(channel.overwrites):
            self.restrictions[channel.guild_id].check_overwrite_count(len(others) + 1)
        self.update_channel(channel, overwrites=[*others, overwrite])

    def _delete_overwrite(self, body, channel_id, target_id):
        channel = self._require_channel(channel_id)
        self._check_management(channel.guild_id, channel, "manage_roles")
        self.update_channel(
            channel,
            overwrites=[overwrite for overwrite in channel.overwrites if int(overwrite["id"]) != int(target_id)],
        )

    def _get_member(self, body, guild_id, user_id):
        if int(user_id) in self.departed_user_ids:
            raise ApiError(404, 10007)
        return models.build_member_payload(int(user_id))

    def _disconnect_member(self, body, guild_id, user_id):
        if not self._get_permissions(int(guild_id)).move_members:
            raise ApiError(403, 50013)
        if not self.voice_states.get(int(user_id)):
            raise ApiError(400, 40032)
        self.set_voice_state(int(guild_id), int(user_id), None)
        return models.build_member_payload(int(user_id))

    def _list_messages(self, query, channel_id):
        after, before = int(query.get("after", 0)), int(query.get("before", 2**64))
        messages = [
            message for message in self._require_channel(channel_id).messages.values() if after < message.id < before
        ]
        limit = int(query.get("limit", 50))
        return [
            message.build_payload() for message in reversed(messages[:limit] if "after" in query else messages[-limit:])
        ]

    def _post_message(self, body, channel_id):
        channel, nonce_entry = self._require_channel(channel_id), self._nonces.get(body.get("nonce"))
        if not self._get_permissions(channel.guild_id, channel).send_messages:
            raise ApiError(403, 50013)
        self._check_message(channel, body)
        nonce_lifetime = NONCE_LIFETIME_SECONDS if self.is_timed else math.inf
        if nonce_entry and body.get("enforce_nonce") and time.monotonic() - nonce_entry[1] < nonce_lifetime:
            return self._require_message(nonce_entry[0].channel_id, nonce_entry[0].id).build_payload()
        message = Message(channel.id, body)
        channel.messages[message.id], self._nonces[body.get("nonce")] = message, (message, time.monotonic())
        channel.last_message_id = message.id
        self.on_message(message)
        return message.build_payload()

    def _edit_message(self, body, channel_id, message_id):
        message = self._require_message(channel_id, message_id)
        self._check_message(self._require_channel(channel_id), body, is_edit=True)
        self._apply_edit(message, body)
        self.on_message(message)
        return message.build_payload()

    def _apply_edit(self, message, body):
        if violations := validation.check_edit(message.body, body):
            self.violations += [f"edited message: {violation}" for violation in violations]
            raise ApiError(400, 50035)
        message.apply_edit(body)

    def _delete_message(self, body, channel_id, message_id):
        del self._require_channel(channel_id).messages[self._require_message(channel_id, message_id).id]

    def _acknowledge_interaction(self, body, interaction_id, token):
        interaction = self.interactions[int(interaction_id)]
        if interaction.ack_latency_seconds is not None:
            raise ApiError(400, 40060)
        elapsed_seconds = time.monotonic() - interaction.created_at
        if interaction.is_expired or (self.is_timed and elapsed_seconds > ACK_TIMEOUT_SECONDS):
            raise ApiError(404, 10062)
        self._check_response(interaction, body.get("data") or {})
        interaction.ack_latency_seconds = elapsed_seconds
        if body["type"] == validation.MODAL_CALLBACK:
            interaction.original_response = Message(interaction.channel.id, {"modal": body["data"]})
            interaction.response_event.set()
            return {"interaction": {"id": interaction_id, "type": 2}}
        is_update = body["type"] in (6, 7)
        interaction.original_response = (
            interaction.source_message if is_update else Message(interaction.channel.id, {"flags": EPHEMERAL_FLAG})
        )
        if body["type"] not in (5, 6):
            self._edit_original(body["data"], token)
        return {"interaction": {"id": interaction_id, "type": 2}}

    def _require_interaction(self, token):
        interaction = self.interactions[int(token.removeprefix("secret-"))]
        if interaction.ack_latency_seconds is None:
            raise ApiError(404, 10015)
        if time.monotonic() - interaction.created_at > TOKEN_LIFETIME_SECONDS:
            raise ApiError(401, 50027)
        return interaction

    def _check_response(self, interaction, body):
        if interaction.channel.guild_id in self.guilds:
            self._check_message(interaction.channel, body, is_edit=True)

    def _post_followup(self, body, token):
        interaction = self._require_interaction(token)
        self._check_response(interaction, body)
        interaction.followups.append(message := Message(interaction.channel.id, body))
        return message.build_payload()

    def _edit_original(self, body, token):
        interaction = self._require_interaction(token)
        self._check_response(interaction, body)
        self._apply_edit(interaction.original_response, body)
        interaction.response_text = interaction.original_response.text
        interaction.response_event.set()
        return interaction.original_response.build_payload()


@asynccontextmanager
async def start_server(latency=0.0, is_timed=True):
    server, app = FakeDiscordServer(latency, is_timed), web.Application(client_max_size=25 * 2**20)
    app.router.add_get("/gateway", server.gateway.handle_connection)
    for method, route, action in server.list_routes():
        app.router.add_route(method, f"/api/v10{route}", server.build_handler(route, action))
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1)
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0, backlog=1024).start()
    server.port = runner.addresses[0][1]
    try:
        yield server
    finally:
        await runner.cleanup()
