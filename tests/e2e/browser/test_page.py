"""Navigation, scrolling, reloading, the keyboard and the themes."""

import pytest

from tests.support.page_driver import PHONE, open_page

LINES = [f"Line {number} ends." for number in range(30)]


async def get_marks(driver, scope):
    """Return whether `scope` has an unread mark, and the text of its mention mark."""
    return await driver.page.locator(scope).evaluate(
        """(element) => [".unread-mark", ".mention-mark"].map((selector) => element.querySelector(selector))
          .map((mark, index) => index ? (mark.hidden ? "" : mark.firstElementChild.textContent) : !mark.hidden)"""
    )


async def wait_for_message(driver, text):
    """Wait until the page has received a message with `text`, whether or not it is in view."""
    await driver.page.locator("article", has_text=text).wait_for(state="attached")
    await driver.wait_for_idle()


async def test_ping_in_another_channel_shows_marks_and_notice(demo, phone):
    await demo.run_commands(demo.visitor, "play british", "game start")
    await phone.wait_for_text("#labour.*This is the Labour room.*DM from Backbench", "#notices")
    assert not await phone.page.locator("nav").is_visible()
    assert await get_marks(phone, "#nav-toggle") == [True, "2"]
    await phone.press_controls(".*Channels")
    assert [label.split("-")[0] for label in await phone.list_labels("nav ul")] == [
        "#house",
        "#labour",
        "DM from Backbench 1 for you",
    ]
    assert await get_marks(phone, "nav li:nth-child(2)") == [True, "1"]
    await phone.page.keyboard.press("Escape")
    await phone.press_controls("Close notice")
    await phone.press_controls("#labour", scope="#notices")
    await phone.wait_for_text("#labour", "h1")
    assert await phone.get_visible_text("#notices") == ""
    assert await get_marks(phone, "nav li:nth-child(2)") == [False, ""]
    assert await get_marks(phone, "#nav-toggle") == [True, "1"]


async def test_chat_has_mentions_and_channel_links_and_keeps_text_as_text(demo, driver):
    await demo.run_commands(demo.visitor, "play british", "game start")
    other = await driver.add_player()
    room_name, markup = demo.simulator.get_room("labour").name, "<img src=x onerror=alert(1)> &amp;"
    await driver.send_text(f"@ash see #{room_name} {markup}")
    await other.wait_for_text("@Ash see #No access <img src=x onerror=alert\\(1\\)> &amp;", "[data-mention]")
    assert room_name not in await other.page.content()
    await driver.press_controls("#labour", scope="article")
    await driver.wait_for_text("#labour", "h1")


async def test_view_follows_holds_still_and_moves_to_ping(demo, driver):
    other = await demo.simulation.create_player()
    await demo.post_texts(other, *LINES)
    await driver.wait_for_text("Line 29")
    await driver.scroll_messages(-600)
    text_before = await driver.get_visible_text("article")
    await demo.post_texts(other, "Arrived while reading.")
    await driver.wait_for_text("New messages")
    # The bar covers at most the last message.
    assert text_before.startswith((await driver.get_visible_text("article"))[:200])
    await driver.press_controls("New messages")
    await driver.wait_for_text("Arrived while reading")

    await driver.scroll_messages(-600)
    await demo.post_texts(other, f"Over to {demo.visitor.member.mention}")
    await driver.wait_for_text("Over to @Visitor")
    await driver.scroll_messages(-600)
    await driver.send_text("/sample selects")
    await driver.wait_for_text("One colour")


async def test_later_messages_leave_menu_in_view(demo, phone):
    other = await demo.simulation.create_player()
    await phone.send_text("/sample selects")
    await demo.post_texts(other, *LINES)
    await wait_for_message(phone, "Line 29")
    assert {"One colour", "A channel", "New messages ↓"} <= set(await phone.list_labels())


async def test_view_catches_up_after_short_reply_has_been_read(demo, phone):
    other = await demo.simulation.create_player()
    await phone.send_text("/sample options red")
    await demo.post_texts(other, *LINES)
    await phone.wait_for_text("Line 29")


async def test_reload_keeps_channel_position_marks_draft_and_replies(demo, driver):
    await demo.run_commands(demo.visitor, "play british", "game start")
    await driver.open_channel("#labour")
    await driver.send_text("/whips")
    await demo.post_texts(demo.visitor, *LINES, channel=demo.simulator.get_room("labour"))
    await wait_for_message(driver, "Line 29")
    await driver.send_text("The last line")
    await driver.scroll_messages(-500)
    await driver.type_text("Half a sent")
    expected = await driver.get_visible_text(), await driver.page.locator("article").count()
    await driver.page.reload()
    await driver.wait_for_text("#labour", "h1")
    await driver.wait_for_idle()
    assert (await driver.get_visible_text(), await driver.page.locator("article").count()) == expected
    assert await driver.page.locator("#composer input").input_value() == "Half a sent"


async def test_countdown_ticks_and_follows_skip(demo, phone):
    await demo.run_commands(demo.visitor, "play british", "game start", "game ready", "party ready")
    await phone.press_controls("#labour", scope="#notices")
    first_seconds = int((await phone.wait_for_text(r"closes in (\d+) seconds"))[1])
    await phone.wait_for_text(rf"closes in ({'|'.join(map(str, range(first_seconds)))}) seconds")
    await phone.press_controls("Skip ahead loses your move")
    skipped_seconds = int((await phone.wait_for_text(r"Skipped (\d+) seconds. There is a message", "#status"))[1])
    assert int((await phone.wait_for_text(r"closes in (\d+) seconds"))[1]) <= 46 - skipped_seconds


async def press_by_keyboard(driver, pattern, key="Tab"):
    """Press `key` until a control in view whose text starts with `pattern` has the focus, and then press Enter."""
    for _ in range(40):
        await driver.page.keyboard.press(key)
        if await driver.page.evaluate("(text) => document.activeElement.innerText.startsWith(text)", pattern):
            assert any(label.startswith(pattern) for label in await driver.list_labels())
            await driver.page.keyboard.press("Enter")
            return await driver.wait_for_idle()
    raise AssertionError(f"{key} never reaches {pattern!r}")


async def test_keyboard_alone_starts_game_uses_select_and_votes(demo, driver):
    await demo.run_commands(demo.visitor, "play british")
    await driver.wait_for_text("Start")
    for label in ("Start", "I'm ready", "Bargain"):
        await press_by_keyboard(driver, label)
    await press_by_keyboard(driver, "Give favours", "ArrowDown")
    await press_by_keyboard(driver, "Cancel")
    await press_by_keyboard(driver, "Ready to settle")
    await press_by_keyboard(driver, "#labour", "Shift+Tab")
    await press_by_keyboard(driver, "Aye")
    await driver.wait_for_text("Aye 1: Visitor")


@pytest.mark.parametrize("scheme", ["light", "dark"])
async def test_theme_follows_system_until_toggled_and_nothing_overflows(scheme, browser, demo):
    async def is_dark():
        return await driver.page.evaluate("getComputedStyle(document.body).backgroundColor.match(/\\d+/)[0] < 128")

    await demo.run_commands(demo.visitor, "play british", "game start", "game ready", "hand", "sample layout")
    await demo.post_texts(demo.visitor, "W" * 300, f"```\n{'W' * 300}\n```")
    async with open_page(browser, demo.url, PHONE, color_scheme=scheme) as driver:
        assert await is_dark() == (scheme == "dark")
        await driver.press_controls(".*Channels", "Dark theme")
        await driver.page.reload()
        await driver.wait_for_text("#house", "h1")
        assert await is_dark() == (scheme == "light")
        right_edges = await driver.page.locator("body *").evaluate_all(
            "(elements) => elements.filter((e) => !e.closest('.notice')).map((e) => e.getBoundingClientRect().right)"
        )
        assert max(right_edges) <= PHONE["width"]


async def test_tall_reply_shows_its_top_and_its_controls(demo, phone):
    await demo.run_commands(demo.visitor, "play british")
    await phone.press_controls("Start")
    await phone.wait_for_text("Your hand.*Common Market")
    assert "Your briefing" not in await phone.get_visible_text()
    assert "I'm ready" in await phone.list_labels()


async def test_late_arrival_at_announcement_holds_still(demo, phone):
    other = await demo.simulation.create_player()
    await phone.open_channel("DM")
    await demo.post_texts(other, f"Results for {demo.visitor.member.mention}", *LINES)
    await wait_for_message(phone, "Line 29")
    await phone.press_controls("#house", scope="#notices")
    await demo.post_texts(other, "The last word")
    await wait_for_message(phone, "The last word")
    await phone.wait_for_text("Results for.*New messages")


async def test_old_ping_keeps_its_mark_but_not_its_notice(demo, phone):
    await demo.run_commands(demo.visitor, "play british", "game start", "game pause")
    await phone.wait_for_text("DM from", "#notices")
    async with demo.simulation.begin_change():
        await demo.simulation.advance_time(200)
    await phone.page.locator(".notice").first.wait_for(state="detached")
    assert (await get_marks(phone, "#nav-toggle"))[1] != ""


async def test_offer_is_in_view_whenever_its_buttons_are(demo, driver):
    await demo.run_commands(demo.visitor, "play british", "game start", "game ready")
    await demo.server.skip_runner.skip_ahead(demo.visitor)
    await driver.send_text("/hand")
    await driver.wait_for_text("(?i)offer.*Accept", "[data-ephemeral]")
