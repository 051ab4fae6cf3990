"""Each error response that Discord documents is handled, and players are told its cause."""

import discord
import pytest

from bot.runtime import permissions
from tests.support.fake_discord.models import BOT_PERMISSIONS, Channel
from tests.support.fake_discord.restrictions import MAX_CATEGORY_CHANNELS, ApiError, RateLimitFault
from tests.support.process_harness import UNREACHABLE_DELAY_SECONDS, wait_until

pytestmark = pytest.mark.usefixtures("no_rate_limits")

SHORT_TIMEOUT = {"bot.delivery.channels.ChannelWorker.request_timeout_seconds": 3}
VOICE_PERMISSIONS = discord.Permissions(**dict.fromkeys(permissions.VOICE_PERMISSIONS, True)).value


def get_restrictions(harness, group):
    return harness.server.restrictions[group.house.guild_id]


def revoke_permission(harness, group, name):
    harness.server.set_bot_permissions(group.house.guild_id, BOT_PERMISSIONS & ~getattr(discord.Permissions, name).flag)


def trigger_retry(harness, group):
    """Send a channel event, which makes a failing destination retry without waiting for its backoff."""
    harness.server.update_channel(group.house)


def is_clock_running(harness):
    return harness.query_database("SELECT json_extract(ledger, '$.since') IS NOT NULL FROM games") == [(1,)]


async def start_game(harness, player_count=2, kind="british", **settings):
    group = harness.create_group(player_count)
    await harness.start_bot(**settings)
    await harness.start_game(group, kind, pace="post")
    await harness.wait_until_idle()
    return group


async def give_favour(harness, group):
    await harness.make_move(group.user_ids[0], group.house, "favour", to=f"p{group.user_ids[1]}")


async def test_programme_editor_is_a_valid_request(harness):
    group = harness.create_group(6)
    await harness.start_bot()
    await harness.start_game(group, labour_count=0, conservative=6, pace="post")
    hands = {user_id: await harness.send_command(user_id, group.house, "hand") for user_id in group.user_ids}
    [(leader_id, hand)] = [(user_id, hand) for user_id, hand in hands.items() if "Write the programme" in hand.buttons]
    form = await harness.click_component(leader_id, hand, "Write the programme")
    checkboxes = form.body["modal"]["components"][-1]["component"]
    assert (checkboxes["min_values"], checkboxes["required"]) == (0, False)


@pytest.mark.parametrize(
    ("upload_status", "expected"),
    [(400, "limited uploads"), (403, "limited uploads"), (None, "I lack Attach Files")],
)
async def test_rejected_upload_loses_no_text_and_export_names_the_cause(harness, upload_status, expected):
    group = harness.create_group(1)
    await harness.start_bot(computer_delay=0, moves_per_minute=10_000)
    await harness.open_lobby(group, "parlamentarium", seats=2)
    user_id, house = group.user_ids[0], group.house
    await harness.disable_automatic_passing(user_id, house)
    get_restrictions(harness, group).upload_status = upload_status
    await harness.send_command(user_id, house, "game start")
    if upload_status is None:
        revoke_permission(harness, group, "attach_files")
    await harness.send_command(user_id, house, "game ready")
    while not harness.query_database("SELECT 1 FROM games WHERE ended"):
        await harness.make_move(user_id, house, "card play")
    await harness.wait_until_idle()
    assert "adjourned" in house.text and "clock is stopped" not in house.text
    assert "a message is sent without its pictures" in harness.bot.log and "set aside" not in harness.bot.log
    assert expected in (await harness.send_command(user_id, house, "game export")).text


@pytest.mark.parametrize(
    ("setting", "value", "expected"),
    [
        ("requires_two_factor", True, "two-factor authentication"),
        ("max_channels", 1, "limit of channels"),
        ("max_overwrites", 1, "limit of permission overwrites"),
    ],
)
async def test_rejected_room_creation_stops_the_clock_and_names_the_cause(harness, setting, value, expected):
    group = harness.create_group(1)
    setattr(get_restrictions(harness, group), setting, value)
    await harness.start_bot()
    await harness.start_game(group, pace="post")
    await wait_until(lambda: group.house.board and expected in group.house.board.text)
    await wait_until(lambda: group.house.text.count(expected) == 2)
    assert "permissions." not in group.house.text and not is_clock_running(harness)
    del harness.server.restrictions[group.house.guild_id]
    trigger_retry(harness, group)
    await harness.wait_until_idle()
    assert (len(harness.server.list_rooms(group.house)), is_clock_running(harness)) == (1, True)


async def test_long_rate_limit_on_room_creation_stops_the_clock(harness):
    group = harness.create_group(1)
    await harness.start_bot(constants=SHORT_TIMEOUT)
    harness.server.fault_hook = lambda request: (
        RateLimitFault(UNREACHABLE_DELAY_SECONDS) if "/guilds/" in request.path else None
    )
    await harness.start_game(group, pace="post")
    await wait_until(lambda: "cannot write in the Labour room. Discord has put a rate limit" in group.house.text)
    assert not is_clock_running(harness)


async def test_long_rate_limit_on_a_revocation_stops_the_clock_and_the_rooms_messages(harness):
    group = await start_game(harness, constants=SHORT_TIMEOUT)
    [room] = harness.server.list_rooms(group.house)
    text_before = room.text
    harness.server.fault_hook = lambda request: (
        RateLimitFault(UNREACHABLE_DELAY_SECONDS) if "/permissions/" in request.path else None
    )
    await harness.click_component(
        group.user_ids[1], await harness.send_command(group.user_ids[1], group.house, "game leave"), "Leave the game"
    )
    await wait_until(lambda: "rate limit" in group.house.text)
    assert (room.text, is_clock_running(harness)) == (text_before, False)


async def test_room_is_made_private_while_a_message_to_it_is_rate_limited(harness):
    group = await start_game(harness)
    [room], server = harness.server.list_rooms(group.house), harness.server
    server.fault_hook = lambda request: (
        RateLimitFault(UNREACHABLE_DELAY_SECONDS) if f"/{room.id}/messages" in request.path else None
    )
    await harness.send_command(group.user_ids[0], group.house, "game extend")
    await wait_until(lambda: any(request.status == 429 for request in server.requests))
    server.update_channel(room, overwrites=[])
    await wait_until(lambda: not server.can_read(1, room) and room.member_ids == set(group.user_ids))


async def test_room_is_made_outside_a_category_that_is_full(harness):
    group, server = harness.create_group(1), harness.server
    category = server.add_channel(Channel(group.house.guild_id, "games", 4))
    group.house.category_id = category.id
    await harness.start_bot()
    # The bot gets no event for these, as when they are made just before its own request.
    for _ in range(MAX_CATEGORY_CHANNELS):
        filler = Channel(group.house.guild_id, "filler", category_id=category.id)
        server.channels[filler.id] = filler
    await harness.start_game(group, pace="post")
    await harness.wait_until_idle()
    assert [room.category_id for room in server.list_rooms(group.house)] == [None]


async def test_two_factor_on_edit_and_on_deletion_is_named(harness):
    group = await start_game(harness)
    (host_id, other_user_id), house = group.user_ids, group.house
    get_restrictions(harness, group).requires_two_factor = True
    await harness.click_component(
        other_user_id, await harness.send_command(other_user_id, house, "game leave"), "Leave the game"
    )
    await wait_until(lambda: "cannot set up the Labour room. This server requires two-factor" in house.text)
    await harness.click_component(host_id, await harness.send_command(host_id, house, "game end"), "End the game")
    await harness.click_component(host_id, await harness.send_command(host_id, house, "game clear"), "Delete the rooms")
    await wait_until(lambda: "cannot delete the Labour room yet. This server requires two-factor" in house.text)
    get_restrictions(harness, group).requires_two_factor = False
    trigger_retry(harness, group)
    await wait_until(lambda: not harness.server.list_rooms(house))


async def test_lost_manage_roles_is_named(harness):
    group = await start_game(harness)
    revoke_permission(harness, group, "manage_roles")
    await harness.click_component(
        group.user_ids[1], await harness.send_command(group.user_ids[1], group.house, "game leave"), "Leave the game"
    )
    await wait_until(lambda: "I lack Manage Roles there" in group.house.text)
    harness.server.set_bot_permissions(group.house.guild_id, BOT_PERMISSIONS)
    await harness.wait_until_idle()
    assert [room.member_ids for room in harness.server.list_rooms(group.house)] == [{group.user_ids[0]}]


async def test_player_is_admitted_and_revoked_without_attach_files(harness):
    group = await start_game(harness, 1)
    [room], late_joiner_id = harness.server.list_rooms(group.house), 5
    revoke_permission(harness, group, "attach_files")
    await harness.send_command(late_joiner_id, group.house, "game join", party="labour")
    await harness.wait_until_idle()
    assert harness.server.can_read(late_joiner_id, room)
    await harness.click_component(
        late_joiner_id, await harness.send_command(late_joiner_id, group.house, "game leave"), "Leave the game"
    )
    await harness.wait_until_idle()
    assert (room.member_ids, is_clock_running(harness)) == (set(group.user_ids), True)


@pytest.mark.parametrize(
    ("api_error", "expected"),
    [
        (ApiError(400, 40004), "temporarily disabled sending messages"),
        (ApiError(403, 40004), "temporarily disabled sending messages"),
        (ApiError(400, 20016), "Slowmode"),
        (ApiError(403, 50009), "error 50009"),
    ],
)
async def test_rejected_messages_are_kept_and_the_board_names_the_cause(harness, api_error, expected):
    group = await start_game(harness)
    house_path = f"/{group.house.id}/messages"
    harness.server.fault_hook = lambda request: api_error if request.path.endswith(house_path) else None
    await give_favour(harness, group)
    await wait_until(lambda: expected in group.house.board.text)
    harness.server.fault_hook = lambda request: None
    trigger_retry(harness, group)
    await harness.wait_until_idle()
    assert (group.house.text.count("1 favour."), is_clock_running(harness)) == (1, True)
    assert expected not in group.house.board.text


async def test_slowmode_rate_limit_is_named(harness):
    group = await start_game(harness, constants=SHORT_TIMEOUT)
    [room] = harness.server.list_rooms(group.house)
    harness.server.fault_hook = lambda request: (
        RateLimitFault(UNREACHABLE_DELAY_SECONDS, 20016) if f"/{group.house.id}/" in request.path else None
    )
    await give_favour(harness, group)
    await wait_until(lambda: "Slowmode is holding back" in room.text)


async def test_timeout_is_named_and_play_resumes_when_it_is_removed(harness):
    group = await start_game(harness)
    harness.server.time_out_bot(group.house.guild_id, True)
    await wait_until(lambda: not is_clock_running(harness))
    assert "timed me out" in (await harness.send_command(group.user_ids[0], group.house, "hand")).text
    other_channel = harness.server.add_house(group.house.guild_id)
    assert "timed me out" in (await harness.send_command(5, other_channel, "play british")).text
    harness.server.time_out_bot(group.house.guild_id, False)
    await harness.wait_until_idle()
    assert is_clock_running(harness)


async def test_lost_embed_links_stops_the_clock(harness):
    group = await start_game(harness, kind="parlamentarium")
    revoke_permission(harness, group, "embed_links")
    await wait_until(lambda: not is_clock_running(harness))
    assert "I lack Embed Links" in (await harness.send_command(group.user_ids[0], group.house, "hand")).text


async def test_board_blocked_by_automod_keeps_its_buttons(harness):
    group = harness.create_group(2)
    (host_id, other_user_id), house = group.user_ids, group.house
    await harness.start_bot()
    get_restrictions(harness, group).blocked_words = [f"p{other_user_id}"]
    await harness.send_command(host_id, house, "play parlamentarium", pace="post")
    await harness.click_component(other_user_id, await wait_until(lambda: house.board), "Join")
    await harness.wait_until_idle()
    assert "AutoMod blocked this board" in house.board.text
    await harness.click_component(host_id, house.board, "Start")
    for user_id in group.user_ids:
        await harness.send_command(user_id, house, "game ready")
    await harness.wait_until_idle()
    assert "AutoMod blocked this board" in house.board.text and "My hand" in house.board.buttons
    assert "AutoMod blocked a message of mine" in house.text and is_clock_running(harness)
    assert "AutoMod blocked my answer" in (await harness.send_command(host_id, house, "game status")).text


async def test_rejected_dm_opening_points_every_player_to_their_hand(harness):
    group, server = harness.create_group(7), harness.server
    server.is_dm_opening_limited = True
    await harness.start_bot(constants={"bot.delivery.rate_limiter.MIN_DM_BACKOFF_SECONDS": UNREACHABLE_DELAY_SECONDS})
    await harness.start_game(group, pace="post")
    await wait_until(
        lambda: all(f"is all that you need. <@{user_id}>" in group.house.text for user_id in group.user_ids)
    )
    assert sum(request.path.endswith("/@me/channels") for request in server.requests) == 1


@pytest.mark.parametrize("can_move_members", [True, False])
async def test_voice_access_is_revoked_before_the_disconnection(harness, can_move_members):
    server = harness.server
    group = harness.create_group(2, server.add_house(permissions=BOT_PERMISSIONS | VOICE_PERMISSIONS))
    await harness.start_bot()
    await harness.start_game(group, pace="post")
    await harness.wait_until_idle()
    text_room, voice_room = sorted(server.list_rooms(group.house), key=lambda room: room.type)
    leaver_id, guild_id = group.user_ids[1], group.house.guild_id
    server.set_voice_state(guild_id, leaver_id, voice_room)
    if not can_move_members:
        server.set_bot_permissions(guild_id, server.guilds[guild_id] & ~discord.Permissions.move_members.flag)
    await harness.click_component(
        leaver_id, await harness.send_command(leaver_id, group.house, "game leave"), "Leave the game"
    )
    await harness.wait_until_idle()
    path_suffixes = (f"/{voice_room.id}/permissions/{leaver_id}", f"/members/{leaver_id}")
    assert [request.method for request in server.requests if request.path.endswith(path_suffixes)] == [
        "DELETE",
        "PATCH",
    ]
    assert not server.can_read(leaver_id, voice_room)
    assert (server.voice_states[leaver_id] is None) == can_move_members
    assert ("I lack Move Members" in text_room.text) != can_move_members


async def test_player_who_left_the_server_blocks_nothing_and_loses_the_seat(harness):
    group, server = await start_game(harness), harness.server
    [room], leaver_id = server.list_rooms(group.house), group.user_ids[1]
    server.departed_user_ids.add(leaver_id)
    server.update_channel(
        room, overwrites=[overwrite for overwrite in room.overwrites if int(overwrite["id"]) != leaver_id]
    )
    await harness.wait_until_idle()
    assert sum("/permissions/" in request.path for request in server.requests) == 1
    assert f"takes over the seat of **p{leaver_id}**" in group.house.text
    assert is_clock_running(harness)
