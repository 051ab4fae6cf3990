"""Who can reach the browser demo's server, and what each page receives."""

import json
import re

import pytest

from bot.demo.browser.simulation import MAX_PLAYERS
from tests.support.page_client import PageClient


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "other.invalid"},
        {"Host": "other.invalid:{port}", "Origin": "http://other.invalid:{port}"},
        {"Host": "127.0.0.1:1"},
        {"Origin": "http://other.invalid"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
async def test_request_from_other_origin_or_host_is_rejected(headers, demo, client):
    headers = {name: value.format(port=demo.server.port) for name, value in headers.items()}
    routes = [("", "GET"), ("updates", "GET"), ("../static/main.js", "GET"), ("players", "POST"), ("skip", "POST")]
    assert {await client.fetch_status(path, method, headers=headers) for path, method in routes} == {403}
    assert len(demo.simulation.players) == 1


async def test_page_needs_token_and_accepts_localhost(demo, client):
    host = f"localhost:{demo.server.port}"
    assert await client.fetch_status("", headers={"Host": host, "Origin": f"http://{host}"}) == 200
    assert [await client.fetch_status(path) for path in ("../", "../wrong/", "../wrong/updates")] == [404] * 3
    assert await client.fetch_status("../wrong/players", "POST") == 404


async def test_only_visitor_has_manage_server(demo):
    permissions = []

    async def record_permission(interaction):
        permissions.append(interaction.permissions.manage_guild)

    demo.simulator.bot.add_listener(record_permission, "on_interaction")
    for player in (demo.visitor, await demo.simulation.create_player()):
        await demo.run_commands(player, "rules")
    assert permissions == [True, False]


async def test_player_past_limit_is_rejected(demo, client):
    statuses = [await client.fetch_status("players", "POST") for _ in range(MAX_PLAYERS)]
    assert statuses == [303] * (MAX_PLAYERS - 1) + [409]
    assert len({player.member.name for player in demo.simulation.players.values()}) == MAX_PLAYERS


@pytest.fixture
async def rival(demo, client, http_session):
    """Start a game with the visitor in Labour, and return the client of a Conservative."""
    rival = PageClient(demo, http_session, await demo.simulation.create_player())
    await client.send_text("/play british")
    await client.send_text("/game join labour")
    await rival.send_text("/game join conservative")
    for command in ("/game start", "/game ready"):
        await client.send_text(command)
    await rival.send_text("/game ready")
    return rival


async def test_page_receives_nothing_from_other_room_dm_or_ephemeral_reply(demo, client, rival):
    room, dm = demo.simulator.get_room("labour"), demo.visitor.member.user.dm_channel
    await client.send_text("Secret plan", channel=room.id)
    await client.send_text("Secret note", channel=dm.id)
    await client.send_text("/sample layout")
    own_update, rival_update = await client.fetch_update(), await rival.fetch_update()
    private_ids = [message.id for channel in (room, dm) for message in channel.history()]
    private_ids += [
        item.id for item in demo.simulator.house.history(viewer=demo.visitor.member) if item.flags.ephemeral
    ]
    secrets = ["Secret plan", "Secret note", "Your hand: Labour", room.name, *map(str, [room.id, dm.id, *private_ids])]
    assert [secret for secret in secrets if secret not in json.dumps(own_update)] == []
    async with rival.session.get(rival.url) as response:
        received_text = json.dumps(rival_update) + await response.text()
    assert [secret for secret in (*secrets, demo.visitor.token) if secret in received_text] == []

    paths = set(re.findall(r'"(files/[^"]+)"', await client.fetch_html()))
    assert [await client.fetch_status(path) for path in paths] == [200] * 3
    assert [await rival.fetch_status(path) for path in paths] == [404] * 3


async def test_player_cannot_act_where_they_cannot_read(demo, client, rival):
    room = demo.simulator.get_room("labour")
    assert await rival.send_text("Hello", channel=room.id) == {"error": "You no longer have access to that channel."}
    await client.send_text("/sample selects")
    message = demo.simulator.house.history(viewer=demo.visitor.member)[-1]
    custom_id = message.components[0].children[0].custom_id
    assert "error" in await rival.post_action("component", {"values": "red"}, message=message.id, custom_id=custom_id)
    assert demo.cog.submissions == []


async def test_room_leaves_open_page_when_player_resigns(demo, client, rival):
    async with client.session.ws_connect(client.url + "updates") as socket:
        assert len((await socket.receive_json())["channels"]) == 3
        async with demo.simulation.begin_change():
            result = await demo.visitor.member.slash(demo.simulator.house, "party resign")
            await demo.visitor.member.click(result.response, label="Resign")
        assert [channel["name"] for channel in (await socket.receive_json())["channels"]] == ["house", None]


async def test_skip_stops_for_other_player_without_naming_them(demo, client, rival):
    dm, statuses = rival.player.member.user.dm_channel, []
    while len(dm.history()) < 2:
        statuses.append(await client.skip_ahead())
    assert (demo.simulator.env.now() - dm.history()[-1].created_at).total_seconds() < 1
    assert not [status for status in statuses if "Ash" in status]
    assert re.fullmatch(
        r"Visitor skipped .*\. There is a message for you\.", (await rival.fetch_update())["status"]["text"]
    )
