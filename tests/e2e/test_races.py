import asyncio

import pytest

from tests.support.process_harness import wait_until


async def gather_response_texts(harness, interactions):
    return [response.text for response in await asyncio.gather(*map(harness.server.wait_for_response, interactions))]


async def test_concurrent_gifts_of_last_favours_apply_once(harness):
    group = harness.create_group(2)
    await harness.start_bot()
    await harness.start_game(group)
    # The counts differ, so that it is the rules that reject one gift, and not the idempotency key.
    sender_id, recipient_id = group.user_ids
    confirmations = {
        count: await harness.send_command(sender_id, group.house, "favour", to=f"p{recipient_id}", count=count)
        for count in (3, 4)
    }
    interactions = [
        harness.server.click_component(sender_id, confirmation, f"Give {count} favours")
        for count, confirmation in confirmations.items()
    ]
    assert sorted(text.startswith("You give") for text in await gather_response_texts(harness, interactions)) == [
        False,
        True,
    ]


@pytest.mark.parametrize("kind", ["british", "parlamentarium"])
async def test_concurrent_lobby_opens_and_starts_apply_once(harness, kind):
    group, server = harness.create_group(2), harness.server
    await harness.start_bot()
    open_responses = await gather_response_texts(
        harness, [server.send_command(user_id, group.house, f"play {kind}") for user_id in group.user_ids]
    )
    assert sorted("lobby is open" in text for text in open_responses) == [False, True]
    host_id = group.user_ids["lobby is open" in open_responses[1]]
    lobby = await wait_until(lambda: group.house.board)
    start_responses = await gather_response_texts(
        harness, [server.click_component(host_id, lobby, "Start") for _ in range(2)]
    )
    assert sorted("already started" in text for text in start_responses) == [False, True]
    await harness.wait_until_idle()
    assert group.house.text.count("The cards are dealt") == 1


async def test_concurrent_votes_are_all_answered_and_displayed(harness):
    group, server = harness.create_group(24), harness.server
    await harness.start_bot(dm_gap=0)
    await harness.start_game(group, pace="post")
    await harness.wait_until_idle()
    rooms = sorted(server.list_rooms(group.house), key=lambda room: room.name, reverse=True)
    for room, user_ids in zip(rooms, (group.user_ids[:12], group.user_ids[12:]), strict=True):
        leader_id = next(user_id for user_id in user_ids if f": **p{user_id}**" in room.board.text)
        user_ids.remove(leader_id)
        await harness.make_move(user_ids[0], room, "motion expel", member=f"p{leader_id}")
    await harness.wait_until_idle()
    start_index, votes, release_event = len(server.requests), [], asyncio.Event()
    # The edits are held until every vote is in, so how many are merged does not depend on the machine.
    server.fault_hook = lambda request: release_event if "/channels" in request.path else None
    for pair in zip(group.user_ids[:11], group.user_ids[12:23], strict=True):
        # Mix clicks and commands, so that responses and edits interleave.
        votes += [
            server.click_component(user_id, room.board, "No")
            if user_id % 3
            else server.send_command(user_id, room, "vote", choice="no")
            for user_id, room in zip(pair, rooms, strict=True)
        ]
        await asyncio.sleep(0.02)
    assert all(await gather_response_texts(harness, votes))
    release_event.set()
    await harness.wait_until_idle()
    assert all("**No 11**" in room.board.text for room in rooms)
    for room in rooms:
        assert sum(f"/{room.id}/messages/" in request.path for request in server.requests[start_index:]) <= 5
    assert not [request for request in server.requests[start_index:] if request.status == 429]
