"""Input that overlaps an update, or that is repeated by accident."""

import discord
import pytest
from discord import ui

from bot.demo.simulator import USER_NAMES
from tests.support.process_harness import wait_until


async def double_click(driver, locator):
    """Click twice at the centre of `locator`, and let the page respond between the clicks."""
    box = await locator.bounding_box()
    await driver.page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    for click_count in (1, 2):
        await driver.page.mouse.down(click_count=click_count)
        await driver.page.mouse.up(click_count=click_count)
        await driver.wait_for_idle()


async def replace_controls(demo, driver, names, *, should_repost):
    """Edit the newest message in the House, or post it again, with a select of `names` and a button."""
    options = [discord.SelectOption(label=name) for name in names]
    view = ui.View(timeout=None)
    view.add_item(demo.cog.record_component(ui.Select(custom_id="names", options=options, max_values=2)))
    view.add_item(demo.cog.record_component(ui.Button(custom_id="count", label="Count")))
    async with demo.simulation.begin_change():
        channel, previous = demo.simulator.bot.get_channel(demo.simulator.house.id), demo.simulator.house.last_message
        text = f"{previous.content if previous else 'Version'}+"
        if previous and should_repost:
            await previous.delete()
        await (channel.send(text, view=view) if should_repost else previous.edit(content=text, view=view))
        await demo.simulator.env.settle()
    return driver.page.get_by_text(text, exact=True)


@pytest.mark.parametrize("should_repost", [False, True])
async def test_open_menu_keeps_its_ticks_and_scroll_position(should_repost, demo, phone):
    await replace_controls(demo, phone, USER_NAMES, should_repost=True)
    await phone.choose_option("Make a selection", "Birch")
    await phone.page.locator(".choices").evaluate("(element) => (element.scrollTop = 200)")
    await (await replace_controls(demo, phone, USER_NAMES[1:], should_repost=should_repost)).wait_for()
    assert await phone.page.locator(".choices").evaluate("(element) => element.scrollTop") == 200
    await phone.press_controls("Done")
    assert demo.cog.submissions == [["Birch"]]


@pytest.mark.parametrize("should_repost", [False, True])
async def test_keyboard_press_lands_across_update(should_repost, demo, phone):
    await replace_controls(demo, phone, USER_NAMES, should_repost=True)
    await phone.page.get_by_role("button", name="Count").focus()
    await (await replace_controls(demo, phone, USER_NAMES, should_repost=should_repost)).wait_for()
    await phone.page.keyboard.down("Space")
    frame_count = len(phone.received_frames)
    await replace_controls(demo, phone, USER_NAMES, should_repost=should_repost)
    await wait_until(lambda: len(phone.received_frames) > frame_count)
    await phone.page.keyboard.up("Space")
    await phone.wait_for_text("Answer 1")


async def test_double_click_on_option_presses_nothing_behind_menu(demo, phone):
    await phone.send_text("/sample selects")
    await phone.press_controls("One colour")
    await double_click(phone, phone.page.locator(".menu[open] button", has_text="Blue"))
    assert demo.cog.submissions == [["blue"]]
    assert await phone.page.locator("dialog[open]").count() == 0


async def test_double_click_skips_once(demo, phone):
    await demo.run_commands(demo.visitor, "play parlamentarium", "game start")
    start_time = demo.simulator.env.now()
    await double_click(phone, phone.page.locator("#skip"))
    assert round((demo.simulator.env.now() - start_time).total_seconds()) == 180


async def test_form_is_submitted_once_while_its_request_is_pending(demo, phone):
    await replace_controls(demo, phone, USER_NAMES, should_repost=True)
    await phone.choose_option("Make a selection", "Birch")
    async with demo.simulation.begin_operation():
        assert [await phone.try_press("Done"), await phone.try_press("Done")] == ["Done", "Done"]
    await phone.wait_for_text("Answer 1")
    await phone.send_text("Finished")
    assert demo.cog.submissions == [["Birch"]]


async def test_tab_completes_command_without_running_it(phone):
    await phone.type_text("/sample emb")
    await phone.page.keyboard.press("Tab")
    assert await phone.page.locator("#composer input").input_value() == "/sample embed "


async def test_enter_on_group_name_runs_no_subcommand(demo, phone):
    await phone.type_text("/game\n")
    await phone.wait_for_text("/game clear", "#command-picker [aria-selected=true]")
    assert demo.simulator.bot.counters["interactions"] == 0


async def test_text_for_lost_room_is_not_posted_in_house(demo, phone):
    await demo.run_commands(demo.visitor, "play british", "game start", "game ready")
    await phone.open_channel("#labour")
    await phone.type_text("Keep this quiet: ")
    result = await demo.run_commands(demo.visitor, "party resign")
    async with demo.simulation.begin_change():
        await demo.visitor.member.click(result.response, label="Resign")
    await phone.wait_for_text("no longer have access", "#status")
    await phone.page.keyboard.type("secret\n")
    await phone.wait_for_idle()
    assert not [message for message in demo.simulator.house.history() if message.content == "secret"]


async def test_reload_keeps_end_of_tall_message_in_view(demo, phone):
    await demo.post_texts(await demo.simulation.create_player(), "\n".join(f"Line {index}." for index in range(80)))
    await phone.wait_for_text("Line 0")
    await phone.press_controls("New messages")
    await phone.page.reload()
    await phone.wait_for_text("Line 79")


async def test_smooth_scroll_is_not_interrupted(demo, phone):
    await demo.post_texts(await demo.simulation.create_player(), *(f"Line {index}." for index in range(40)))
    await phone.wait_for_text("Line 39")
    await phone.page.locator("#scroller").evaluate("(element) => element.scrollTo({ top: 0, behavior: 'smooth' })")
    await phone.wait_for_text(r"Line 0\.")


async def test_status_line_moves_no_control(demo, phone):
    await (await replace_controls(demo, phone, USER_NAMES, should_repost=True)).wait_for()
    button = phone.page.get_by_role("button", name="Count")
    expected_box = await button.bounding_box()
    await phone.send_text("/nonsense")
    await phone.wait_for_text("There is no command", "#status")
    assert await button.bounding_box() == expected_box
