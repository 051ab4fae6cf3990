"""Typed commands, bad input and "Skip ahead", through the browser demo's server."""

import random

import aiohttp
import pytest

from bot.ui.posted_messages import walk_components
from tests.support.page_client import PageClient

DEFAULTS = ["red", 1, 0, True, 0, None, None]


@pytest.mark.parametrize(
    ("text", "changes"),
    [
        ("/sample options red", {}),
        ("  /SAMPLE   Options  COLOUR: red ", {}),
        ("/sample options red at 12:30", {0: "red at 12:30"}),
        ("/sample options dark red count:2", {0: "dark red", 1: 2}),
        ("/sample options ratio:-1.5 colour:red flag:no", {2: -1.5, 3: False}),
        ("/sample options red flag:False size:“very LARGE” member:@visitor", {3: False, 4: 3, 5: "Visitor"}),
    ],
)
async def test_typed_command_runs(text, changes, demo, client):
    assert await client.send_text(text) == {}
    assert demo.cog.submissions == [[changes.get(index, value) for index, value in enumerate(DEFAULTS)]]


@pytest.mark.parametrize(
    ("options", "expected_text"),
    [
        ("count:2", 'value="2"'),
        ("red count:9", "“count”: type a number from 1 to 5."),
        ("red count:two", "“count”: type a whole number."),
        ("red ratio:nan", "“ratio”: type a number."),
        ("red size:small", "“size”: pick an entry from the list."),
        ("red file:a.txt", "“file”: choose a file."),
    ],
)
async def test_incomplete_or_invalid_command_opens_its_form(options, expected_text, demo, client):
    assert await client.send_text(f"/sample options {options}") == {}
    assert expected_text in (await client.fetch_update())["formHtml"]
    assert demo.cog.submissions == []


@pytest.mark.parametrize(
    ("text", "expected_error"),
    [
        (" ", "A message has 1 to 2000 characters."),
        ("😀" * 1001, "A message has 1 to 2000 characters."),
        ("/sample", "There is no command “/sample” here. Type / for the list."),
        ("/favour to:Ash cuont:1", "/favour has no option “cuont”. It has to and count."),
        ("/who player:Ash", "/who has no option “player”. It has member."),
        ("/sample embed now", "/sample embed has no option for “now”."),
    ],
)
async def test_invalid_text_is_rejected(text, expected_error, demo, client):
    assert await client.send_text(text) == {"error": expected_error}
    assert demo.simulator.house.history(viewer=demo.visitor.member) == []


async def test_command_and_button_work_in_dm(demo, client):
    await demo.run_commands(demo.visitor, "play british", "game start")
    dm = demo.visitor.member.user.dm_channel
    assert await client.send_text("/hand", channel=dm.id) == {}
    hand = dm.history(viewer=demo.visitor.member.user)[-1]
    custom_id = next(item["custom_id"] for item in walk_components(hand.components) if "custom_id" in item)
    assert await client.post_action("component", channel=dm.id, message=hand.id, custom_id=custom_id) == {}
    assert "The clock is running" in await client.fetch_html()


async def test_oversized_upload_is_rejected_and_form_stays_open(demo, client):
    await client.send_text("/sample texts")
    data = aiohttp.FormData({"id": "Ash"})
    data.add_field("file", bytes(11 * 2**20), filename="large.bin")
    result = await client.post_action("form", data, form=demo.visitor.form.id)
    assert result == {"error": "The limit is 10 MB. Send something smaller."}
    assert await client.post_action("form", {"id": "Ash"}, form=demo.visitor.form.id) == {}


async def test_random_requests_cause_no_server_error(demo, client):
    rng = random.Random(1)
    await demo.run_commands(demo.visitor, "play british", "sample selects", "sample layout")
    messages = demo.simulator.house.history(viewer=demo.visitor.member)
    texts = [
        "",
        "0",
        "-1",
        "9" * 5000,
        "1e999",
        "red",
        "\0",
        "<@1>",
        "/",
        "/sample options",
        "/sample choices",
        "colour",
    ]
    components = walk_components(component for message in messages[:-1] for component in message.components)
    custom_ids = [component["custom_id"] for component in components if "custom_id" in component]
    statuses = set()
    for _ in range(400):
        form = demo.visitor.form
        names = ["text", "values", *(field.name for field in (form.fields if form else ()))]
        data = aiohttp.FormData(default_to_multipart=rng.random() < 0.5)
        for name in rng.choices(names, k=rng.randint(1, 4)):
            data.add_field(name, rng.choice(texts), filename=rng.choice([None, None, None, "a.txt"]))
        parameters = {
            "channel": rng.choice([demo.simulator.house.id] * 8 + [1, "x"]),
            "message": rng.choice(messages).id,
            "custom_id": rng.choice([*custom_ids, ""]),
            "form": form.id if form else "",
            "option": rng.choice(names),
        }
        action = rng.choice(["text", "text", "component", "form", "suggestions"])
        statuses.add(await client.fetch_status(action, "POST", params=parameters, data=data))
    assert statuses == {200, 400}


@pytest.mark.parametrize("commands", [["play british"], ["play british", "game start", "game ready", "game pause"]])
async def test_skip_does_not_expire_lobby_or_paused_game(commands, demo, client):
    await demo.run_commands(demo.visitor, *commands)
    start_time = demo.simulator.env.now()
    assert await client.post_action("skip") == {"error": "There is nothing to skip. Start or resume a game first."}
    assert demo.simulator.env.now() == start_time


async def test_skip_stops_at_each_deadline_and_before_player_could_miss_prompt(demo, client):
    await demo.run_commands(demo.visitor, "play parlamentarium", "game start")
    assert [await client.skip_ahead() for _ in range(3)] == [
        "Skipped 3 minutes.",
        "Skipped 8 seconds.",
        "Skipped 1 minute 30 seconds. Your time to answer ran out.",
    ]


async def test_modal_has_no_suggestions(demo, client):
    await client.send_text("/sample texts")
    assert await client.post_action("suggestions", form=demo.visitor.form.id, option="id") == {"choices": []}


@pytest.mark.parametrize(("kind", "pace"), [("british", "quick"), ("british", "post"), ("parlamentarium", "live")])
async def test_skips_alone_reach_end_of_game_and_stop_at_every_call(kind, pace, demo, client):
    await demo.run_commands(demo.visitor, f"play {kind}", pace=pace)
    await demo.run_commands(demo.visitor, "game start")
    stop_times = [demo.simulator.env.now()]
    while not (await client.post_action("skip")).get("error"):
        stop_times.append(demo.simulator.env.now())
    assert "adjourned" in await client.fetch_html()
    ping_times = [item.message.created_at for item in demo.visitor.view.iter_messages() if item.is_ping]
    assert len(ping_times) > 7
    assert max(min(abs((stop - ping).total_seconds()) for stop in stop_times) for ping in ping_times) < 0.1


async def test_skip_warns_only_player_who_has_not_answered(demo, client, http_session):
    other = PageClient(demo, http_session, await demo.simulation.create_player())
    await client.send_text("/play parlamentarium")
    await other.send_text("/game join")
    await demo.run_commands(demo.visitor, "game start")
    while not all([(await page.fetch_update())["isPrompted"] for page in (client, other)]):
        await client.skip_ahead()
    await client.send_text("/vote yes")
    assert [(await page.fetch_update())["isPrompted"] for page in (client, other)] == [False, True]
    assert await client.skip_ahead() == "Skipped 1 minute 30 seconds."
    status = (await other.fetch_update())["status"]
    assert status["text"] == "Visitor skipped 1 minute 30 seconds. Your time to answer ran out."
