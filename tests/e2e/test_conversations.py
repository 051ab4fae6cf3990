"""A conversation has exactly one channel, after concurrent requests and after a crash."""

import asyncio

import pytest

from tests.support.process_harness import wait_until


def list_conversation_channels(harness, group):
    return [room for room in harness.server.list_rooms(group.house) if room.name.startswith("talk-")]


async def start_group(harness, kind):
    await harness.start_bot(freeze_computers=True)
    group = await harness.start_game(harness.create_group(3), kind, pace="post")
    await harness.wait_until_idle()
    return group


def kill_on_request(harness, method, path_suffix):
    """Kill the bot after the server handles the request for `method` and `path_suffix`, before it is answered."""

    def handle_request(request):
        if request.method == method and request.path.endswith(path_suffix):
            harness.server.fault_hook = lambda request: None
            harness.bot.process.kill()

    harness.server.fault_hook = handle_request


async def test_concurrent_requests_share_one_channel(harness):
    group, server = await start_group(harness, "british"), harness.server
    first_id, second_id, _ = group.user_ids
    interactions = [
        server.send_command(user_id, group.house, "talk", **{"with": f"p{partner_id}"})
        for user_id, partner_id in ((first_id, second_id), (second_id, first_id), (first_id, second_id))
    ]
    responses = await asyncio.gather(*map(server.wait_for_response, interactions))
    await harness.wait_until_idle()
    [channel] = list_conversation_channels(harness, group)
    assert all(f"<#{channel.id}>" in response.text for response in responses)
    assert channel.text.count("wants to talk") == 1


@pytest.mark.parametrize("path_suffix", ["/channels", "/messages"])
async def test_interrupted_creation_and_deletion_complete_after_restart(harness, path_suffix):
    group = await start_group(harness, "parlamentarium")
    first_id, second_id, _ = group.user_ids
    options = {"with": f"p{second_id}"}
    kill_on_request(harness, "POST", path_suffix)
    harness.server.send_command(first_id, group.house, "talk", **options)
    await harness.bot.wait_for_exit()
    await harness.start_bot(freeze_computers=True)
    response = await harness.send_command(first_id, group.house, "talk", **options)
    await harness.wait_until_idle()
    [channel] = list_conversation_channels(harness, group)
    assert f"<#{channel.id}>" in response.text
    assert (channel.member_ids, channel.text.count("wants to talk")) == ({first_id, second_id}, 1)

    confirmation = await harness.click_component(first_id, response, "Close")
    kill_on_request(harness, "DELETE", f"/channels/{channel.id}")
    harness.server.click_component(first_id, confirmation, "Close and delete")
    await harness.bot.wait_for_exit()
    await harness.start_bot(freeze_computers=True)
    await wait_until(lambda: not harness.query_database("SELECT 1 FROM places WHERE name LIKE 'talk/%'"))
    assert list_conversation_channels(harness, group) == []
