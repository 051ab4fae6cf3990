"""Erasure finds a user by id, changes no other user's data, and leaves no trace in the database files."""

import re
import sqlite3
import subprocess
from contextlib import closing
from unittest.mock import patch

import pytest

from bot.delivery.direct_messages import DirectMessageWorker
from bot.services.format_1_erasure import replace_names
from games.parlamentarium import Action
from games.parlamentarium.model.state import Phase
from tests.compatibility.release_server import open_release_server
from tests.integration.helpers import export_and_verify, for_each_game
from tests.support.british_forms import offer_deal
from tests.support.confirmations import run_and_confirm
from tests.support.game_driver import (
    create_driver,
    export_files,
    get_channel_text,
    leave_game,
    restart_bot,
    start_british,
    start_game,
)
from tests.support.recovery import erase_user

ERASED_NAME = "Xylophonist"


async def erase_user_and_assert_success(user):
    assert "You are forgotten" in await erase_user(user)


def find_stored_identifiers(simulator, user_id, name):
    """Return the forms of `user_id` and `name` that are in the database's files, -wal included."""
    path = simulator.bot.settings.database
    # Closing a file in this process would release SQLite's POSIX locks on it, so another process reads.
    content = subprocess.run(["cat", *path.parent.glob(f"{path.name}*")], capture_output=True, check=True).stdout
    forms = [name.encode()]
    if user_id > 2**48:
        forms += [str(user_id).encode(), user_id.to_bytes(8, "big")]
    return [form for form in forms if form in content]


def list_board_texts(driver):
    return [delivery_state.board_text for delivery_state in driver.session.delivery_states.values()]


@for_each_game
async def test_no_trace_remains_in_any_database_file(simulator, kind, tmp_path):
    users = [simulator.add_user("Ash"), user := simulator.add_user(ERASED_NAME), simulator.add_user("Cedar")]
    driver = await start_game(kind, simulator, users=users)
    await user.run_command("game pause")
    await leave_game(user)
    await user.run_command("game join")
    await driver.finish_game()
    assert len(find_stored_identifiers(simulator, user.member.id, ERASED_NAME)) == 3
    await erase_user_and_assert_success(user)
    assert find_stored_identifiers(simulator, user.member.id, ERASED_NAME) == []
    files = await export_and_verify(driver.host, tmp_path)
    assert b"Former player 2 asks to pause" in files["txt"]
    assert not any(ERASED_NAME.encode() in content for content in files.values())


@pytest.mark.parametrize("is_host", [False, True])
async def test_user_erased_during_game_is_not_stored_but_rejoins_same_seat(simulator, is_host):
    users = [simulator.add_user("Ash"), user := simulator.add_user(ERASED_NAME)]
    driver = await start_british(simulator, 2, users=users[::-1] if is_host else users)
    seat = driver.get_seat(user)
    await leave_game(user)
    await erase_user_and_assert_success(user)
    assert find_stored_identifiers(simulator, user.member.id, ERASED_NAME) == []
    await restart_bot(simulator)
    await user.run_command("game join", party="conservative")
    assert driver.get_seat(user) == seat


async def test_erased_user_digest_is_deleted_when_game_ends(simulator):
    driver = await start_british(simulator, 2)
    await leave_game(driver.users[1])
    await erase_user_and_assert_success(driver.users[1])
    assert driver.session.state.participants[1].user_digest
    await driver.finish_game()
    assert driver.session.state.participants[1].user_digest is None


@for_each_game
async def test_other_user_with_same_name_is_unchanged(simulator, kind):
    host, visitor, player = (
        simulator.add_user("Ash"),
        simulator.add_user("sam1", nick="Sam"),
        simulator.add_user("sam2", nick="Sam"),
    )
    await host.run_command(f"play {kind}", opponents="sincere")
    await visitor.run_command("game join")
    await visitor.run_command("game start")
    await visitor.run_command("game leave")
    await player.run_command("game join")
    await host.run_command("game start")
    driver = await create_driver(simulator, [host, player]).end_briefing()
    await driver.finish_game()
    files_before = await export_files(host)
    await erase_user_and_assert_success(visitor)
    assert await export_files(host) == files_before | {
        "txt": files_before["txt"].replace(b"Sam asks", b"Former player asks")
    }
    assert b"Sam asks" in files_before["txt"]
    assert "**Sam**" in await host.run_command("standings")


async def test_issue_with_the_same_name_is_unchanged(simulator):
    users = [simulator.add_user("Ash"), user := simulator.add_user("Welfare")]
    driver = await start_british(simulator, 2, users=users)
    await run_and_confirm(user, "favour", to="Ash")
    await driver.finish_game()
    await erase_user_and_assert_success(user)
    timeline = (await export_files(driver.host))["txt"].decode()
    assert "Former player 2 gives Ash 1 favour" in timeline
    assert len(re.findall("(?:For|Against) Welfare: ", timeline)) == 2


async def test_other_users_ratings_are_unchanged(simulator):
    users = simulator.add_users(3)
    for _ in range(3):
        await (await start_game("parlamentarium", simulator, users=users, pace="quick")).finish_game()

    async def read_ratings():
        return dict(re.findall(r"\*\*(\w+)\*\*, rated (\d+)", (await users[0].run_command("standings")).text))

    expected = await read_ratings()
    for user in users[1:]:
        await erase_user_and_assert_success(user)
        del expected[user.name]
        assert await read_ratings() == expected


async def test_result_of_user_erased_during_game_keeps_pseudonym(simulator):
    users = simulator.add_users(2)
    await (await start_british(simulator, 2, users=users)).finish_game()
    driver = await start_british(simulator, 2, users=users)
    await simulator.advance_time(1200)
    await leave_game(users[1])
    await erase_user_and_assert_success(users[1])
    await driver.finish_game()
    with closing(sqlite3.connect(simulator.bot.settings.database)) as connection:
        first_row, second_row = connection.execute("SELECT user, name FROM results WHERE seat = 1")
    assert first_row == second_row
    assert (first_row[0] < 0, first_row[1]) == (True, None)


async def test_other_users_requests_stay_open(simulator):
    driver = await start_british(simulator, 4)
    _, requester, supporter, erased_user = driver.users
    await requester.run_command("game pause")
    await leave_game(erased_user)
    await erase_user_and_assert_success(erased_user)
    assert "Done" in await supporter.run_command("game pause")


async def test_user_named_in_open_request_is_erased(simulator):
    driver, user = await start_british(simulator), simulator.add_user(ERASED_NAME)
    await driver.users[1].run_command("game substitute", member="Cedar", **{"with": user.member})
    await erase_user_and_assert_success(user)
    assert find_stored_identifiers(simulator, user.member.id, ERASED_NAME) == []


async def test_undelivered_messages_are_rewritten(simulator):
    users = [simulator.add_user("Ash"), user := simulator.add_user(ERASED_NAME)]
    driver = await start_british(simulator, 2, users=users)
    await driver.host.run_command("game close")
    await simulator.wait_for_text("Parliament is dissolved", timeout=2000, poll_interval=5)
    assert any(ERASED_NAME in repr(message) for message in driver.session.outbox)
    await erase_user_and_assert_success(user)
    assert find_stored_identifiers(simulator, user.member.id, ERASED_NAME) == []
    await simulator.wait_for_text("adjourned", timeout=120)
    results = get_channel_text(simulator.house).partition("Parliament is dissolved")[2]
    assert (ERASED_NAME in results, results.count("**Former player 2**") >= 2) == (False, True)


@pytest.mark.parametrize("should_restart", [False, True])
@for_each_game
async def test_text_above_live_board_is_erased_and_board_stays_editable(simulator, kind, should_restart):
    users = [simulator.add_user("Ash"), user := simulator.add_user(ERASED_NAME), simulator.add_user("Cedar")]
    driver = await start_game(kind, simulator, users=users)
    if kind == "british":
        await driver.open_first_division()
        channel = simulator.get_room("labour")
    else:
        channel = simulator.house
        await driver.advance_to_phase(Phase.VOTE)
    await leave_game(user)
    assert any(user.member.mention in text or ERASED_NAME in text for text in list_board_texts(driver))
    await erase_user_and_assert_success(user)
    assert find_stored_identifiers(simulator, user.member.id, ERASED_NAME) == []
    if should_restart:
        await restart_bot(simulator)
    board_id = driver.host.get_board(channel).message.id
    await driver.host.run_command("game pause")
    await simulator.advance_time(5)
    board = next(message for message in driver.host.read_channel(channel) if message.message.id == board_id)
    assert "paused" in board.text.lower()
    assert (ERASED_NAME in board, user.member.mention in board) == (False, False)
    assert find_stored_identifiers(simulator, user.member.id, ERASED_NAME) == []


@for_each_game
async def test_pending_secret_notifications_are_deleted_or_rewritten(simulator, kind):
    users = [other_user := simulator.add_user("Ash"), user := simulator.add_user(ERASED_NAME)]
    driver = await start_game(kind, simulator, 2, users=users)
    with patch.object(DirectMessageWorker, "schedule_delivery"):
        if kind == "british":
            for sender, recipient in (users, users[::-1]):
                await offer_deal(sender, recipient.name, "2 favours", "Support Welfare", "6 points", "8 points")
        else:
            actor = driver.get_user_at_seat(driver.game.awaited_seats[0])
            driver.game.state.table.members[driver.get_seat(actor)].actions = (Action.SHARE,)
            driver.override_game()
            await run_and_confirm(actor, "card play", card="share", target=users[actor is other_user].name)
            await simulator.advance_time(driver.game.deadline - driver.play_time + 2)
        await leave_game(user)
        secret_messages = [message for message in driver.session.outbox if message.is_secret]
        assert {message.destination.user_id for message in secret_messages} == {user.member.id, other_user.member.id}
        assert any(ERASED_NAME in repr(message.spec) for message in secret_messages)
        await erase_user_and_assert_success(user)
        assert find_stored_identifiers(simulator, user.member.id, ERASED_NAME) == []
    dm_counts = [len(recipient.direct_messages) for recipient in users]
    await restart_bot(simulator)
    await simulator.advance_time(2)
    new_text = "\n".join(message.text for message in other_user.direct_messages[dm_counts[0] :])
    assert ("There is an offer for you" if kind == "british" else "You saw") in new_text
    assert ERASED_NAME not in new_text
    assert len(user.direct_messages) == dm_counts[1]
    assert find_stored_identifiers(simulator, user.member.id, ERASED_NAME) == []


async def test_privacy_notice_states_which_text_discord_sends(simulator):
    notice = await simulator.add_user("Ash").run_command("privacy")
    assert "if it mentions me" in notice
    assert "cannot read" not in notice


@pytest.mark.parametrize(
    ("name", "alias", "reader"),
    [("Larch", "Former player 7", "Juniper"), ("Nutmeg", "Former player 2", "Maple")],
)
async def test_name_is_erased_from_a_format_1_game(tmp_path, errors_logged, name, alias, reader):
    async with open_release_server(tmp_path) as server:
        user, reader = server.users[name], server.users[reader]
        files_before = await export_files(reader)
        await erase_user_and_assert_success(user)
        assert find_stored_identifiers(user.simulator, user.member.id, name) == []
        files_after = await export_and_verify(reader, tmp_path)
        assert files_after == {
            key: content.replace(name.encode(), alias.encode()) for key, content in files_before.items()
        }


@pytest.mark.parametrize(
    ("name", "line", "expected"),
    [
        ("Welfare", "✅ For **Welfare**: accepted", "✅ For **Welfare**: accepted"),
        ("Welfare", "**Welfare** gives **Ash** 1 favour.", "**X** gives **Ash** 1 favour."),
        ("Lobby", "🃏 **Lobby** plays **Lobby** on **Ash**.", "🃏 **X** plays **Lobby** on **Ash**."),
        ("Block", "↩️ **Ash** answers with **Block**.", "↩️ **Ash** answers with **Block**."),
        (
            "lost",
            "🗳️ The motion on expelling **lost** is **lost**: Ayes 1",
            "🗳️ The motion on expelling **X** is **lost**: Ayes 1",
        ),
        ("rejected", "❌ For **Welfare**: **rejected**", "❌ For **Welfare**: **rejected**"),
        ("Broke promises", "**Broke promises**: **Broke promises** (1", "**Broke promises**: **X** (1"),
        (", ", "Aye: **Ash**, **Birch** and **, **.", "Aye: **Ash**, **Birch** and **X**."),
        ("a*b", "Aye: **a\\*b**.", "Aye: **X**."),
    ],
)
def test_format_1_name_is_replaced_only_where_it_names_a_player(name, line, expected):
    assert replace_names(line, [name], "X") == expected
