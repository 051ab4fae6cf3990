"""The note on a British offer, its Talk button, and presses on a closed offer, through the real bot."""

import logging
import sqlite3
from contextlib import closing
from unittest.mock import patch

import pytest
from simcord.actors import InteractionType, _dispatch_actor_interaction

from bot.delivery.direct_messages import DirectMessageWorker
from bot.ui.bidi import ISOLATE_END, ISOLATE_START
from tests.support.british_forms import get_form_custom_id, offer_deal
from tests.support.game_driver import export_files, get_channel_text, leave_game, restart_bot, start_british
from tests.support.recovery import erase_user

NOTE = "Marmalade at dawn"
TERMS = ("2 favours", "Support Welfare", "6 points", "8 points")
SCOTTISH_FLAG = "\U0001f3f4\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f"


@pytest.fixture
async def driver(simulator):
    return await start_british(simulator, 3, 1)


async def open_note_form(sender, recipient_name="Birch", terms=TERMS):
    return await (await (await sender.run_command("deal")).submit_form(recipient_name, *terms)).click_labels(
        "Add a note"
    )


async def send_note(sender, note=NOTE, recipient_name="Birch", terms=TERMS):
    return await (await open_note_form(sender, recipient_name, terms)).submit_form(note)


async def submit_unchecked_text(form, typed_text):
    """Submit `typed_text` as a client that does not enforce the length of the field."""
    components = [{"type": 18, "component": {"type": 4, "custom_id": "0", "value": typed_text}}]
    data, user = {"custom_id": get_form_custom_id(form), "components": components}, form.user
    submission = _dispatch_actor_interaction(user.member, InteractionType.MODAL_SUBMIT, user.simulator.house, data)
    return await user.perform_action("", submission)


def list_tables_with_note(simulator):
    with closing(sqlite3.connect(simulator.bot.settings.database)) as connection:
        return sorted({line.split('"')[1] for line in connection.iterdump() if NOTE in line})


def hold_direct_messages():
    return patch.object(DirectMessageWorker, "schedule_delivery")


async def test_only_the_recipient_reads_the_note(driver, simulator, caplog):
    caplog.set_level(logging.DEBUG, "bot")
    sender, recipient, *others = driver.users
    assert "Your offer has gone to **Birch**. Your note went with it." in await send_note(sender)
    assert list_tables_with_note(simulator) == ["games"]
    assert NOTE not in driver.game.dump_json().decode()
    await restart_bot(simulator)
    direct_message = recipient.direct_messages[-1]
    for screen in (
        direct_message,
        await recipient.run_command("hand"),
        await recipient.run_command("offers"),
        await direct_message.click_labels("Counter"),
    ):
        assert f"**Ash** wrote this note. It is not a promise, and I do not enforce it:\n> “{NOTE}”" in screen
    for user in (sender, *others):
        assert not any(NOTE in screen for screen in (await user.run_command("hand"), *user.direct_messages))
    await driver.finish_game()
    assert not any(NOTE in get_channel_text(channel) for channel in (simulator.house, *simulator.list_rooms()))
    assert not any(NOTE.encode() in content for content in (await export_files(sender)).values())
    assert (list_tables_with_note(simulator), NOTE in caplog.text) == ([], False)


async def test_house_fallback_has_no_note(driver):
    recipient = driver.users[1]
    await (await recipient.run_command("privacy")).click_labels("No DMs")
    await send_note(driver.host)
    assert f"<@{recipient.member.id}>" in recipient.read_channel()[-1]
    assert NOTE not in driver.house_text
    assert NOTE in await recipient.run_command("hand")


async def test_counter_offer_carries_a_note_and_its_dm_says_what_it_is(driver):
    await offer_deal(driver.host, "Birch", *TERMS)
    direct_message = driver.users[1].direct_messages[-1]
    assert "**An offer** from **Ash**" in direct_message
    read_back = await (await direct_message.click_labels("Counter")).submit_form(None, "3 favours")
    await (await read_back.click_labels("Add a note")).submit_form(NOTE)
    assert "**A counter-offer** from **Birch**" in driver.host.direct_messages[-1]
    assert NOTE in driver.host.direct_messages[-1]


@pytest.mark.parametrize(
    ("outcome", "expected_text"),
    [
        ("accept", "You have already accepted that offer from Ash."),
        ("decline", "You have already declined that offer from Ash."),
        ("withdraw", "That offer from Ash is no longer open: it was withdrawn."),
        ("expire", "That offer from Ash is no longer open: it ran out of time."),
    ],
)
async def test_closed_offer_loses_its_note_and_its_dm_reports_the_outcome(driver, simulator, outcome, expected_text):
    await send_note(driver.host)
    direct_message = driver.users[1].direct_messages[-1]
    if outcome == "expire":
        await simulator.advance_time(301)
    elif outcome == "withdraw":
        await (await driver.host.run_command("offers")).click_labels("Withdraw")
    else:
        await direct_message.click_labels(*(["Accept", "Accept the deal"] if outcome == "accept" else ["Decline"]))
    assert list_tables_with_note(simulator) == []
    for label in ("Accept", "Counter", "Decline"):
        assert expected_text in await direct_message.click_labels(label)


async def test_old_dm_does_not_answer_a_newer_offer(driver):
    await send_note(driver.host)
    direct_message = driver.users[1].direct_messages[-1]
    await (await driver.host.run_command("offers")).click_labels("Withdraw")
    await offer_deal(driver.host, "Birch", *TERMS)
    assert "was withdrawn. Their new offer is in your hand." in await direct_message.click_labels("Decline")
    assert "wrote this note" not in await driver.users[1].run_command("offers")
    assert len(driver.game.view(0).offers) == 1


async def test_typed_notes_are_shown_literally_on_one_line(driver):
    expected_by_typed_text = {
        "  hi\r\n\r\n# Accepted\u2028-# by the bot\t": "hi # Accepted -# by the bot",
        "@everyone <@1> <t:0:R>": r"\@everyone \<\@1> \<t\:0\:R>",
        "[a](https://b.c) discord.gg/d": r"\[a\](https\://b.c) discord.gg\/d",
        "**a** ||b|| `c` \\": r"\*\*a\*\* \|\|b\|\| \`c\` \\",
        "\ufeffa\u202eb\u2069\u00a0c\0": "ab c",
        "שלום!": f"{ISOLATE_START}שלום!{ISOLATE_END}",
        f"it’s “fine” 👩‍👩‍👧 {SCOTTISH_FLAG}": f"it’s “fine” 👩‍👩‍👧 {SCOTTISH_FLAG}",
        "😀" * 200: "😀" * 200,
    }
    recipient = driver.users[1]
    for typed_text, expected_text in expected_by_typed_text.items():
        await send_note(driver.host, typed_text)
        direct_message = recipient.direct_messages[-1]
        assert direct_message.text.endswith(f"enforce it:\n> “{expected_text}”")
        assert {user.id for user in direct_message.message.mentions} <= {recipient.member.id}
        await (await driver.host.run_command("offers")).click_labels("Withdraw")


@pytest.mark.parametrize("typed_text", ["", " \n\u200b"])
async def test_blank_note_sends_the_offer_alone(driver, typed_text):
    assert "Your note" not in await send_note(driver.host, typed_text)
    assert "An offer" in driver.users[1].direct_messages[-1]
    assert "wrote this note" not in driver.users[1].direct_messages[-1]


@pytest.mark.parametrize("character", ["a", "😀"])
async def test_long_note_is_refused_and_can_be_changed(driver, character):
    form = await open_note_form(driver.host)
    assert form.fields["Your note"]["max_length"] == 200
    refusal = await submit_unchecked_text(form, character * 201)
    assert "Your note has 201 characters, and the limit is 200" in refusal
    assert driver.game.view(0).offers == ()
    await (await refusal.click_labels("Change")).submit_form()
    assert character * 200 in driver.users[1].direct_messages[-1]


async def test_refused_offer_keeps_the_note_for_the_next_attempt_only(driver, simulator):
    form = await open_note_form(driver.host)
    await offer_deal(driver.host, "Birch", *TERMS)
    refusal = await form.submit_form(NOTE)
    assert list_tables_with_note(simulator) == []
    await (await driver.host.run_command("offers")).click_labels("Withdraw")
    read_back = await (await refusal.click_labels("Change")).submit_form()
    form = await read_back.click_labels("Add a note")
    assert form.defaults == [[NOTE]]
    await form.submit_form()
    assert NOTE in driver.users[1].direct_messages[-1]
    assert (await open_note_form(driver.host, "Cedar")).defaults == [[""]]


async def test_note_form_survives_a_restart_and_counts_once(driver, simulator):
    form = await open_note_form(driver.host)
    await restart_bot(simulator)
    await form.submit_form(NOTE)
    await driver.users[1].direct_messages[-1].click_labels("Decline")
    assert "already been counted" in await submit_unchecked_text(form, "Other words")
    assert driver.game.view(0).offers == ()


async def test_offer_to_a_computer_has_no_note_and_to_a_person_has_talk(driver):
    computer_name = next(entrant.name for entrant in driver.game.state.entrants if entrant.player != "human")
    read_back = await (await driver.host.run_command("deal")).submit_form(computer_name, "1 favour", "1 favour")
    assert read_back.labels == ["Send the offer", "Change", "Cancel"]
    await offer_deal(driver.host, "Birch", *TERMS)
    sender, recipient = driver.users[:2]
    for screen, other_seat in (
        (recipient.direct_messages[-1], 0),
        (await recipient.run_command("hand"), 0),
        (await recipient.run_command("offers"), 0),
        (await sender.run_command("offers"), 1),
    ):
        assert ("Talk", f"bb:{driver.id}::{other_seat:02x}:talk", None) in screen.components
    await leave_game(sender)
    assert "Talk" not in (await recipient.run_command("offers")).labels


@pytest.mark.parametrize("replaced_name", ["Ash", "Birch"])
async def test_substitution_of_either_side_deletes_the_note(driver, simulator, replaced_name):
    await send_note(driver.host)
    substitute = simulator.add_user("Yew")
    await leave_game(next(user for user in driver.users if user.name == replaced_name))
    assert list_tables_with_note(simulator) == []
    await driver.host.run_command(
        "game substitute",
        member=driver.game.state.entrants[replaced_name == "Birch"].name,
        **{"with": substitute.member},
    )
    reader = substitute if replaced_name == "Birch" else driver.users[1]
    assert NOTE not in await reader.run_command("hand")


async def test_direct_substitute_of_the_recipient_gets_the_offer_without_the_note(driver, simulator):
    await send_note(driver.host)
    substitute = simulator.add_user("Yew")
    response = await driver.host.run_command("game substitute", member="Birch", **{"with": substitute.member})
    assert driver.session.state.find_player(substitute.member.id), response
    hand = await substitute.run_command("hand")
    assert ("An offer" in hand, NOTE in hand, list_tables_with_note(simulator)) == (True, False, [])


async def test_erasure_removes_only_the_senders_note_from_the_outbox(driver, simulator):
    _, recipient, sender, _ = driver.users
    with hold_direct_messages():
        await send_note(sender)
        await send_note(driver.host, "Kippers at dusk")
        assert list_tables_with_note(simulator) == ["games", "outbox"]
        await leave_game(sender)
        assert "You are forgotten" in await erase_user(sender)
        assert list_tables_with_note(simulator) == []
    await restart_bot(simulator)
    delivered_text = "\n".join(message.text for message in recipient.direct_messages)
    assert ("Kippers at dusk" in delivered_text, NOTE in delivered_text) == (True, False)


async def test_hand_with_the_most_offers_and_longest_notes_fits_one_message(simulator):
    users = [simulator.add_user(f"{index:02}" + "_" * 30) for index in range(24)]
    driver = await start_british(simulator, 12, 12, users=users)
    recipient = driver.list_party_users("conservative")[0]
    senders = [user for user in users if user is not recipient]
    for sender in senders[:3]:
        await offer_deal(recipient, sender.name, "1 favour", "1 favour")
    for sender in senders:
        await send_note(sender, "*😀" * 100, recipient.name, ("1 favour", "1 favour"))
        hand = await recipient.run_command("hand")
        assert (len(hand.pages), "\\*😀" * 100 in hand) == (1, True)
    assert "All offers (26)" in hand.labels
