"""The loopback gateway: one session, which a test can drop, resume and replay."""

import asyncio
import json

from aiohttp import web

from tests.support.fake_discord.models import BOT_USER_ID, build_user_payload, generate_snowflake
from tests.support.launch import PROBE_REPLY_OPCODE

INVALID_SESSION_FRAME = json.dumps({"op": 9, "d": False})


class FakeGateway:
    """Serve the WebSocket gateway of `server`."""

    def __init__(self, server):
        self._server = server
        self._socket = self._queue = None
        self._events = []
        self.is_unavailable = False
        self.replay_count = 0
        """The number of already delivered events that are sent again on a resume."""
        self.identify_count = self.resume_count = self.rejection_count = 0
        self.pending_failures = []
        """How each of the next connections fails: "refuse", "close" before HELLO, or in answer to IDENTIFY
        "invalid_session" or a close code."""
        self._probe_results = {}

    @property
    def is_connected(self):
        return self._queue is not None

    def dispatch_event(self, event_name, data):
        self._events.append(json.dumps({"op": 0, "t": event_name, "s": len(self._events) + 1, "d": data}))
        if self._queue:
            self._queue.put_nowait(self._events[-1])

    async def probe_idle(self):
        """Return whether the bot has no work left, once it has received every earlier event."""
        if not self._queue:
            return False
        queue, probe_id = self._queue, generate_snowflake()
        queue.put_nowait(json.dumps({"op": 0, "t": "LOOPBACK_PROBE", "s": None, "d": {"id": probe_id}}))
        while probe_id not in self._probe_results and self._queue is queue:
            await asyncio.sleep(0.01)
        return self._probe_results.pop(probe_id, False)

    async def drop_connection(self):
        self._queue = None
        if self._socket is not None:
            await self._socket.close(code=4000)

    async def handle_connection(self, request):
        failure = self.pending_failures.pop(0) if self.pending_failures else None
        if self.is_unavailable or failure == "refuse":
            self.rejection_count += 1
            return web.Response(status=503)
        socket = self._socket = web.WebSocketResponse(timeout=1)
        await socket.prepare(request)
        if failure == "close":
            await socket.close(code=4000)
            return socket
        queue = asyncio.Queue()
        writer = asyncio.create_task(self._write_frames(socket, queue))
        queue.put_nowait(json.dumps({"op": 10, "d": {"heartbeat_interval": 41250}}))
        try:
            async for frame in socket:
                if frame.type is not web.WSMsgType.TEXT:
                    continue
                payload = json.loads(frame.data)
                if failure is None or payload["op"] != 2:
                    self._handle_payload(payload, queue)
                elif failure == "invalid_session":
                    queue.put_nowait(INVALID_SESSION_FRAME)
                else:
                    await socket.close(code=failure)
        finally:
            writer.cancel()
            if self._queue is queue:
                self._queue = None
        return socket

    def _handle_payload(self, payload, queue):
        if payload["op"] == 1:
            queue.put_nowait(json.dumps({"op": 11}))
        elif payload["op"] == 2:
            self.identify_count += 1
            self._queue, self._events, guild_ids = queue, [], self._server.guilds
            ready = {
                "v": 10,
                "user": build_user_payload(BOT_USER_ID),
                "session_id": "session",
                "resume_gateway_url": f"ws://127.0.0.1:{self._server.port}/gateway",
                "application": {"id": str(BOT_USER_ID), "flags": 0},
                "guilds": [{"id": str(guild_id), "unavailable": True} for guild_id in guild_ids],
            }
            self.dispatch_event("READY", ready)
            for guild_id in guild_ids:
                self.dispatch_event("GUILD_CREATE", self._server.build_guild_payload(guild_id) | {"unavailable": False})
        elif payload["op"] == PROBE_REPLY_OPCODE:
            self._probe_results[payload["d"]["id"]] = payload["d"]["is_idle"]
        elif payload["op"] == 6 and payload["d"]["session_id"] != "session":
            queue.put_nowait(INVALID_SESSION_FRAME)
        elif payload["op"] == 6:
            self.resume_count += 1
            self._queue = queue
            for event in self._events[
                max((payload["d"]["seq"] or 0) - self.replay_count, 1 + len(self._server.guilds)) :
            ]:
                queue.put_nowait(event)
            self.dispatch_event("RESUMED", {})

    @staticmethod
    async def _write_frames(socket, queue):
        while not socket.closed:
            try:
                await socket.send_str(await queue.get())
            except ConnectionError:
                return
