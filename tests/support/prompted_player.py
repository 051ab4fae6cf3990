"""A player of the browser demo who has read no rules, and acts only on a prompt that is in view."""

import asyncio
import time

from bot.session.outbox_writer import REPLY_DELAY_SECONDS

CALL_LABELS = r"Aye|Let it pass|.*\(Visitor only\)|Vote$"
FOLLOW_UP_LABELS = "(?!Back|Cancel|Dismiss|My hand)"
CALL_SELECTOR = "[data-mention]:visible:has(.control.success)"
"""A ping that offers a move. A card's result is a ping that offers none."""
QUESTION_SELECTOR = "article:visible:last-child:has(.control:text-is('Cancel'))"
HAND_LABELS = "Play|Give|Discard|Yes"
GAME_TIMEOUT_SECONDS = 1500


async def play_to_scores(driver, *, should_skip):
    """Answer each call until the scores are in view, and return the labels pressed and all text that was in view.

    While nothing is asked, press "Skip ahead" if `should_skip`, and otherwise wait.
    """
    pressed_labels, visible_texts, answered_ids = [], [], []
    deadline = time.monotonic() + GAME_TIMEOUT_SECONDS
    while True:
        visible_texts.append(await driver.get_visible_text("article"))
        assert time.monotonic() < deadline and not driver.errors, visible_texts[-1]
        if "the highest score." in visible_texts[-1]:
            return pressed_labels, "\n".join(visible_texts)
        call_ids = await driver.page.locator(CALL_SELECTOR).evaluate_all("(all) => all.map(({id}) => id)")
        call_id = next((item for item in call_ids[-1:] if item not in answered_ids), None)
        if label := call_id and await driver.try_press(CALL_LABELS, f"#{call_id}"):
            answered_ids.append(call_id)
            if label not in ("Aye", "Let it pass"):
                await driver.wait_for_idle()
                # A card's result can follow the call, and push a hand that was opened at once out of view.
                await asyncio.sleep(0 if should_skip else 2 * REPLY_DELAY_SECONDS)
                if not await driver.try_press(HAND_LABELS, "[data-ephemeral]"):
                    await driver.try_press("My hand", "[data-ephemeral]")
                    await driver.press_controls(HAND_LABELS, scope="[data-ephemeral]")
        elif await driver.page.locator(QUESTION_SELECTOR).count():
            label = await driver.try_press(FOLLOW_UP_LABELS, "[data-ephemeral]")
        elif not (label := await driver.try_press("#", "#notices")):
            await (driver.press_controls("Skip ahead") if should_skip else asyncio.sleep(0.3))
        pressed_labels += filter(None, [label])
        await driver.wait_for_idle()


async def play_british(driver, *, should_skip):
    await driver.press_controls("Start", "I'm ready", "Ready to settle")
    await driver.press_controls("#labour", scope="#notices")
    pressed_labels, visible_text = await play_to_scores(driver, should_skip=should_skip)
    assert pressed_labels.count("Aye") == 7
    for expected_title in ("The Labour conference", "The Conservative conference", "Swing to", "the election"):
        assert expected_title in visible_text
    await driver.open_channel("#labour")
    assert (await driver.page.locator("[role=log]:visible").inner_text()).count("Aye: Visitor") == 7


async def play_parlamentarium(driver, *, should_skip):
    await driver.press_controls("Start", "I'm ready")
    pressed_labels, _ = await play_to_scores(driver, should_skip=should_skip)
    assert pressed_labels.count("Play a card (Visitor only)") >= 3
    assert "Vote" in pressed_labels
    house_text = await driver.page.locator("[role=log]:visible").inner_text()
    assert house_text.count("You can answer this card") >= pressed_labels.count("Let it pass")
    assert "Any answer? @Visitor" not in house_text
    assert "runs out of time" not in house_text


GAME_PLAYERS = {"british": play_british, "parlamentarium": play_parlamentarium}
