"""The HTTP server. A page posts its actions as forms, and receives its view over a WebSocket."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from aiohttp import web
from simcord import BackendError, SetupError

from bot.demo.browser.actions import PlayerActions
from bot.demo.browser.fields import FormValues, Upload
from bot.demo.browser.forms import Form
from bot.demo.browser.player import Player, PlayerView
from bot.demo.browser.rendering import INLINE_CONTENT_TYPES, render_template
from bot.demo.browser.security import LOOPBACK_ADDRESS, add_security_headers, reject_foreign_requests
from bot.demo.browser.simulation import LiveSimulation
from bot.demo.browser.skipping import SkipRunner
from games.core.game import UserError
from i18n import gettext
from i18n.catalogue import get_catalogue

MAX_REQUEST_MEBIBYTES = 10
"""Discord's default limit for an upload."""


@dataclass(frozen=True, slots=True)
class ActionRequest:
    """Hold a posted form. The page's own `parameters` are in the query string, so they cannot clash with `values`."""

    player: Player
    parameters: dict[str, str]
    values: FormValues

    def get_id(self, name: str) -> int:
        try:
            return int(self.parameters[name])
        except (KeyError, ValueError):
            raise web.HTTPBadRequest(text=f"The query parameter {name} must be an integer.") from None

    def get_open_form(self) -> Form:
        if not (form := self.player.form) or form.id != self.parameters.get("form"):
            raise UserError(gettext("That form has been closed."))
        return form


ActionHandler = Callable[[ActionRequest], Awaitable[dict[str, Any] | None]]


class PageServer:
    """Serve each player of `simulation` under a path that has their secret token."""

    def __init__(self, simulation: LiveSimulation) -> None:
        self._simulation = simulation
        self.skip_runner = SkipRunner(simulation)
        self.port = 0
        self.application = web.Application(
            middlewares=[reject_foreign_requests], client_max_size=MAX_REQUEST_MEBIBYTES * 2**20
        )
        self.application.on_response_prepare.append(add_security_headers)
        action_handlers: dict[str, ActionHandler] = {
            "text": self._send_text,
            "component": self._use_component,
            "dismiss": self._dismiss_message,
            "form": self._submit_form,
            "cancel": self._cancel_form,
            "suggestions": self._fetch_suggestions,
            "skip": self._skip_ahead,
        }
        self.application.add_routes(
            [
                web.static("/static", Path(__file__).parent / "static"),
                web.get("/", self._send_page),
                web.get("/{token}/", self._send_page),
                web.get("/{token}/updates", self._stream_updates),
                web.get(r"/{token}/files/{attachment_id:\d{1,20}}/{filename}", self._send_file),
                web.post("/{token}/players", self._add_player),
                *(
                    web.post(f"/{{token}}/{name}", partial(self._handle_action, handler))
                    for name, handler in action_handlers.items()
                ),
            ]
        )

    def get_page_url(self, player: Player) -> str:
        return f"http://{LOOPBACK_ADDRESS}:{self.port}/{player.token}/"

    def _get_player(self, request: web.Request) -> Player:
        if not (player := self._simulation.players.get(request.match_info.get("token", ""))):
            raise web.HTTPNotFound(text=gettext("Open the whole address that is printed in the terminal."))
        return player

    async def _fetch_view(self, player: Player) -> PlayerView:
        async with self._simulation.begin_operation():
            return self._simulation.get_view(player)

    async def _send_page(self, request: web.Request) -> web.Response:
        player, simulation = self._get_player(request), self._simulation
        html = render_template(
            "page.html",
            (await self._fetch_view(player)).directory,
            language=get_catalogue().locale.replace("_", "-"),
            player_name=player.member.name,
            guild_name=simulation.simulator.guild.name,
            commands=simulation.commands,
            guild_command_names=player.member.available_commands(simulation.simulator.house),
            dm_command_names=player.member.user.available_commands(),
        )
        return web.Response(text=html, content_type="text/html")

    async def _stream_updates(self, request: web.Request) -> web.WebSocketResponse:
        player, socket = self._get_player(request), web.WebSocketResponse(compress=False)
        await socket.prepare(request)
        async with asyncio.TaskGroup() as task_group:
            push_task = task_group.create_task(self._push_updates(player, socket))
            # A page sends nothing, so this returns when it disconnects.
            await socket.receive()
            push_task.cancel()
        return socket

    async def _push_updates(self, player: Player, socket: web.WebSocketResponse) -> None:
        sent_view = PlayerView()
        with suppress(ConnectionError):
            while True:
                view = await self._simulation.wait_for_view(player, sent_view)
                now = self._simulation.simulator.env.now().timestamp()
                clock_state = {"now": now, "isPrompted": self.skip_runner.is_prompted(player)}
                await socket.send_json(view.build_update(sent_view) | clock_state)
                sent_view = view

    async def _send_file(self, request: web.Request) -> web.Response:
        view = await self._fetch_view(self._get_player(request))
        for rendered in view.iter_messages():
            for attachment in rendered.message.attachments:
                if attachment.id == int(request.match_info["attachment_id"]):
                    is_inline = attachment.content_type in INLINE_CONTENT_TYPES
                    return web.Response(
                        body=await attachment.read(),
                        content_type=attachment.content_type if is_inline else "application/octet-stream",
                        headers={"Content-Disposition": "inline" if is_inline else "attachment"},
                    )
        raise web.HTTPNotFound(text=gettext("That file is not in any message that you can see."))

    async def _add_player(self, request: web.Request) -> web.Response:
        self._get_player(request)
        try:
            player = await self._simulation.create_player()
        except UserError as error:
            raise web.HTTPConflict(text=str(error)) from None
        # No page has another player's token, so this is the only way back to a tab that has been closed.
        print(gettext("{name} plays at {url}", name=player.member.name, url=self.get_page_url(player)), flush=True)
        raise web.HTTPSeeOther(f"/{player.token}/")

    async def _handle_action(self, handler: ActionHandler, request: web.Request) -> web.Response:
        """Run `handler`. A rejection has status 200, since it is a normal outcome that the page shows as `error`."""
        player = self._get_player(request)
        try:
            result = await handler(ActionRequest(player, dict(request.query), await _read_form(request)))
        except UserError as error:
            result = {"error": str(error)}
        except (SetupError, BackendError) as error:
            result = {"error": gettext("Discord would refuse that: {reason}", reason=error)}
        return web.json_response(result or {})

    def _build_actions(self, request: ActionRequest) -> PlayerActions:
        return PlayerActions(self._simulation, request.player, request.get_id("channel"))

    async def _send_text(self, request: ActionRequest) -> None:
        text = "".join(value for value in request.values.get("text", ()) if isinstance(value, str))
        async with self._simulation.begin_change():
            await self._build_actions(request).send_text(text, should_show_options="options" in request.parameters)

    async def _use_component(self, request: ActionRequest) -> None:
        message_id, custom_id = request.get_id("message"), request.parameters.get("custom_id", "")
        async with self._simulation.begin_change():
            await self._build_actions(request).use_component(message_id, custom_id, request.values)

    async def _dismiss_message(self, request: ActionRequest) -> None:
        async with self._simulation.begin_change():
            self._build_actions(request).dismiss_message(request.get_id("message"))

    async def _submit_form(self, request: ActionRequest) -> None:
        async with self._simulation.begin_change():
            await self._build_actions(request).submit_form(request.get_open_form(), request.values)

    async def _cancel_form(self, request: ActionRequest) -> None:
        async with self._simulation.begin_change():
            with suppress(UserError):
                request.get_open_form()
                request.player.form = None

    async def _fetch_suggestions(self, request: ActionRequest) -> dict[str, Any]:
        async with self._simulation.begin_operation():
            form, option_name = request.get_open_form(), request.parameters.get("option", "")
            return {"choices": await self._build_actions(request).fetch_suggestions(form, option_name, request.values)}

    async def _skip_ahead(self, request: ActionRequest) -> None:
        await self.skip_runner.skip_ahead(request.player)


async def _read_form(request: web.Request) -> FormValues:
    try:
        form = await request.post()
    except web.HTTPRequestEntityTooLarge:
        raise UserError(
            gettext("The limit is {size} MB. Send something smaller.", size=MAX_REQUEST_MEBIBYTES)
        ) from None
    except (ValueError, LookupError) as error:
        raise web.HTTPBadRequest(text=f"The request body is not a valid form: {error}") from None
    values: defaultdict[str, list[str | Upload]] = defaultdict(list)
    for name, value in form.items():
        if isinstance(value, web.FileField):
            with value.file:
                values[name].append((value.filename, value.file.read()))
        elif isinstance(value, str):
            # Browsers submit each line break as CRLF.
            values[name].append(value.replace("\r\n", "\n"))
    return values


@asynccontextmanager
async def serve_pages(simulation: LiveSimulation) -> AsyncIterator[PageServer]:
    """Serve `simulation` on a free port of the loopback interface."""
    server = PageServer(simulation)
    runner = web.AppRunner(server.application, access_log=None, shutdown_timeout=0.1)
    await runner.setup()
    try:
        await web.TCPSite(runner, LOOPBACK_ADDRESS, 0).start()
        server.port = runner.addresses[0][1]
        yield server
    finally:
        await runner.cleanup()
