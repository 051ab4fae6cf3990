"""The operator's view of the process: exit codes, logs, `doctor`, backups and metrics."""

import json
import shutil
import socket
import stat

import aiohttp
import discord

from bot.runtime import permissions
from tests.support.fake_discord.models import BOT_TOKEN, BOT_USER_ID
from tests.support.process_harness import wait_until


async def test_rejected_token_prints_instructions_and_exits_with_78(harness):
    bot = await harness.launch_process("run", token="not.the.token")
    assert await bot.wait_for_exit() == 78
    assert "does not accept the token" in bot.log and "Reset Token" in bot.log
    assert "Traceback" not in bot.log and "not.the.token" not in bot.log


async def test_unreachable_discord_prints_error_without_traceback(harness):
    harness.server.fault_hook = lambda request: "drop"
    bot = await harness.launch_process("run")
    assert await bot.wait_for_exit() == 1
    assert "could not be reached" in bot.log and "Traceback" not in bot.log


async def test_debug_log_is_json_with_invite_url_and_no_secret(harness):
    group = harness.create_group(2)
    bot = await harness.start_bot(log_level="debug")
    await harness.start_game(group)
    harness.server.fault_hook = lambda request: "drop" if "/interactions" in request.path else None
    harness.server.send_command(group.user_ids[0], group.house, "hand")
    await wait_until(lambda: "could not be answered" in bot.log)
    [(seed,)] = harness.query_database("SELECT json_extract(state, '$.seed') FROM games")
    assert permissions.build_invite_url(BOT_USER_ID) in " ".join(
        json.loads(line)["message"] for line in bot.log.splitlines()
    )
    assert not [secret for secret in (seed, BOT_TOKEN, "secret-", "Your hand", "Welfare") if secret in bot.log]
    assert {stat.S_IMODE(path.stat().st_mode) for path in harness.directory.glob("backbench.db*")} == {0o600}


async def test_doctor_lists_missing_permissions_by_guild(harness):
    harness.server.add_house()
    harness.server.add_house(permissions=discord.Permissions(view_channel=True, send_messages=True).value)
    doctor = await harness.launch_process("doctor")
    assert await doctor.wait_for_exit() == 1
    statuses = [line.split()[0] for line in doctor.log.splitlines()]
    assert statuses == ["ok"] * 5 + ["FAIL"]
    assert "Manage Channels and Manage Roles" in doctor.log.splitlines()[-1]
    assert harness.server.gateway.identify_count == 0


async def test_game_continues_from_backup_taken_during_play(harness):
    group = harness.create_group(2)
    first_id, second_id = group.user_ids
    bot = await harness.start_bot(moves_per_minute=10_000)
    await harness.start_game(group)
    await harness.make_move(first_id, group.house, "card disunity", issue="welfare")
    backup = await harness.launch_process("backup", "copy.db")
    while backup.process.returncode is None:
        for sender_id, recipient_id in ((first_id, second_id), (second_id, first_id)):
            assert "You give" in (await harness.make_move(sender_id, group.house, "favour", to=f"p{recipient_id}")).text
    assert await backup.wait_for_exit() == 0
    hand = (await harness.send_command(first_id, group.house, "hand")).text
    cards = hand[hand.index("Your hand") : hand.index("**Favours**")]
    await bot.kill_process()
    for path in harness.directory.glob("backbench.db*"):
        path.unlink()
    shutil.copy(harness.directory / "copy.db", harness.database_path)
    await harness.start_bot()
    assert cards in (await harness.send_command(first_id, group.house, "hand")).text
    assert "You give" in (await harness.make_move(first_id, group.house, "favour", to=f"p{second_id}")).text


async def test_health_and_metrics(harness):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    group, gateway = harness.create_group(1), harness.server.gateway
    await harness.start_bot(health_port=port)
    await harness.open_lobby(group)
    async with aiohttp.ClientSession(f"http://127.0.0.1:{port}") as session:
        assert (await session.get("/health")).status == 200
        assert "backbench_live_games 1.0" in await (await session.get("/metrics")).text()
        gateway.is_unavailable = True
        await gateway.drop_connection()
        await wait_until(lambda: gateway.rejection_count)
        response = await session.get("/health")
        assert response.status == 503
        assert await response.json() == {"ok": False, "waiting_for": ["gateway"]}
