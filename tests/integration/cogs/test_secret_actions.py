"""Non-interference by post: notes, advance votes and conversations change nothing that an outsider receives."""

import asyncio
import random
import tempfile
from collections import Counter
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

import hypothesis
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from simcord import ChannelHandle

from bot.demo.simulator import open_simulator
from bot.session import conversations
from bot.session.session_model import SessionModel
from games.british import BritishGame
from tests.integration.helpers import for_each_game
from tests.support.british_driver import ISSUES
from tests.support.confirmations import confirm_move
from tests.support.game_driver import can_read, start_british, start_parlamentarium
from tests.support.observer import collect_outputs, read_response, reject_commit
from tests.support.reaction_driver import set_standing_reaction

NOTE_TEXT = "xylophone"
ROUND_COUNT = 2


async def open_conversation(driver, user, partners, rng):
    names = [partner.name for partner in rng.sample(partners, rng.randint(1, min(len(partners), 3)))]
    return "<#" in await user.run_command("talk", **dict(zip(("with", "second", "third"), names, strict=False)))


async def send_note(driver, user, partners, rng):
    partner = rng.choice(partners)
    if "already has an offer" in (form := await user.run_command("deal", **{"with": partner.name})):
        return False
    read_back = await form.submit_form(None, "1 favour", "1 favour")
    receipt = await (await read_back.click_labels("Add a note")).submit_form(f"{NOTE_TEXT} {rng.random()}")
    return "Your note went with it" in receipt


async def set_advance_vote(driver, user, partners, rng):
    issue_name = driver.house.scenario.issue_names[rng.choice(ISSUES)]
    response = await user.run_command("party advance", issue=issue_name, choice=rng.choice(["aye", "no"]))
    return "is saved" in await confirm_move(response)


async def set_standing_order(driver, user, partners, rng):
    return "Your standing reaction is" in await set_standing_reaction(driver, user, rng.choice(["block", "pass"]))


SECRET_ACTIONS = {
    "british": (open_conversation, send_note, set_advance_vote),
    "parlamentarium": (open_conversation, set_standing_order),
}


async def observe_game(driver, user):
    """Return each readable channel's messages, and the response to each command. Nothing is committed."""
    simulator = driver.simulator
    channels = [
        ChannelHandle(simulator.env, simulator.guild, channel)
        for channel in simulator.env.backend.channels.values()
        if channel.guild_id
    ]
    messages = [
        # `click_custom_id` leaves its own message behind when it opens a form.
        (channel.name, [read_response(item) for item in user.read_channel(channel) if item.text != "An old message"])
        for channel in channels
        if can_read(user, channel)
    ]
    is_seated = user in driver.users
    direct_messages = [*map(read_response, user.direct_messages)] if is_seated else []
    with patch.object(driver.session, "_commit_transaction", reject_commit):
        game = driver.game.load_json(driver.game.dump_json())
        return [*messages, *direct_messages, *await collect_outputs(driver, game, user, driver.session.state.kind)]


async def observe_before_and_after(kind, seed, observer_index):
    """Return what an outsider sees before and after the others take each kind of secret action."""
    with tempfile.TemporaryDirectory() as directory:
        async with open_simulator(Path(directory) / "secrets.db", str(seed)) as simulator:
            rng = random.Random(seed)
            driver = await (
                start_british(simulator, 6, 2, pace="post")
                if kind == "british"
                else start_parlamentarium(simulator, 4, pace="post")
            )
            users = driver.users
            observer = simulator.add_user("Onlooker") if observer_index is None else users[observer_index % len(users)]
            actors = [user for user in users if user is not observer]
            if observer in users:
                # The observer's own secrets put each feature on their screens.
                await observer.run_command("hand")
                for action in SECRET_ACTIONS[kind]:
                    await action(driver, observer, actors[:1], rng)
                if kind == "british":
                    assert await send_note(driver, actors[1], [observer], rng)
            outputs_before, success_counts = await observe_game(driver, observer), Counter()
            for action in SECRET_ACTIONS[kind] * ROUND_COUNT:
                for user in actors[2:5] if kind == "british" else actors:
                    partners = [actor for actor in actors if actor is not user]
                    success_counts[action] += await action(driver, user, partners, rng)
            assert all(success_counts.values()), success_counts
            outputs_after = await observe_game(driver, observer)
            assert simulator.bot.counters["errors"] == 0
            return outputs_before, outputs_after


@for_each_game
@settings(max_examples=5, phases=[hypothesis.Phase.generate])
@given(seed=st.integers(0, 999), observer_index=st.none() | st.integers(0, 7))
def test_outputs_are_independent_of_others_secret_actions(kind, seed, observer_index):
    outputs_before, outputs_after = asyncio.run(observe_before_and_after(kind, seed, observer_index))
    assert outputs_before == outputs_after


def inject_advance_vote_leak(monkeypatch):
    original_view = BritishGame.view
    monkeypatch.setattr(
        BritishGame,
        "view",
        lambda game, seat: replace(original_view(game, seat), advance_votes=game.state.sittings[-1].advance_votes),
    )


def inject_conversation_leak(monkeypatch):
    monkeypatch.setattr(conversations, "list_conversations", lambda state, seat=None: list(state.conversations))


def inject_note_leak(monkeypatch):
    build_context = SessionModel.build_render_context

    def build_leaking_context(model, player=None):
        context = build_context(model, player)
        texts = [note.text for sender in model.session_state.players for note in sender.sent_notes]
        return replace(context, received_notes=dict.fromkeys(context.received_notes, " ".join(texts)))

    monkeypatch.setattr(SessionModel, "build_render_context", build_leaking_context)


@pytest.mark.parametrize("inject_leak", [inject_advance_vote_leak, inject_conversation_leak, inject_note_leak])
async def test_injected_leak_is_detected(inject_leak, monkeypatch):
    inject_leak(monkeypatch)
    outputs_before, outputs_after = await observe_before_and_after("british", 1, 0)
    assert outputs_before != outputs_after
