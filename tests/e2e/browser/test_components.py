"""Each kind of message, component and input, from the bot to the page and back."""

from pathlib import Path

PRESS_COUNT = 200


async def list_loaded_images(driver):
    return await driver.page.locator("img").evaluate_all(
        "(images) => Promise.all(images.map((image) => image.decode().then(() => [image.alt, image.naturalWidth])))"
    )


async def test_components_v2_message(demo, driver):
    await driver.send_text("/sample layout")
    assert await list_loaded_images(driver) == [["A small square", 60], ["A large square", 60]]
    await driver.wait_for_text("Ash offers a vote.*Only you can see this")
    page = driver.page
    assert await page.get_by_role("heading", name="Offers").count() == 1
    assert await page.get_by_role("button", name="Closed").is_disabled()
    assert await page.get_by_role("link", name="Site").get_attribute("href") == "https://a.invalid/"
    async with page.expect_download() as download:
        await driver.press_controls("notes.html")
    assert (await download.value).suggested_filename == "notes.html"
    assert Path(await (await download.value).path()).read_bytes() == b"<script>1</script>"
    await driver.press_controls("Accept")
    await driver.wait_for_text("Answer 1")
    await driver.press_controls("Dismiss")
    assert "Answer 1" not in await driver.get_visible_text()


async def test_embed_shows_each_part_and_loads_no_remote_image(phone):
    await phone.send_text("/sample embed")
    assert await list_loaded_images(phone) == [["A rising chart", 60]]
    await phone.wait_for_text("An author ?A title ?A description ?A field ?A value ?A footer")


async def test_selects_send_each_choice_and_keep_none(demo, phone):
    await phone.send_text("/sample selects")
    for select, option in [("One", "Blue"), ("One", "Blue"), ("Green", "Green"), ("A person", "V"), ("A ch", "#h")]:
        await phone.choose_option(select, option)
        await phone.press_controls("Dismiss")
    assert demo.cog.submissions == [["blue"], ["blue"], ["green"], ["Visitor"], ["house"]]

    await phone.choose_option("Two colours", "Red")
    await phone.press_controls("Done")
    await phone.wait_for_text("choose from 2 to 2", ".menu")
    await phone.press_controls("Blue", "Done", "Dismiss")
    assert demo.cog.submissions[5:] == [["red", "blue"]]
    assert await phone.page.locator(":checked").count() == 0


async def test_tap_outside_menu_closes_it_without_pressing_what_is_behind(demo, phone):
    await phone.send_text("/sample selects")
    box = await phone.page.locator("#skip").bounding_box()
    await phone.press_controls("One colour")
    await phone.page.touchscreen.tap(box["x"] + 5, box["y"] + 5)
    await phone.wait_for_idle()
    assert await phone.page.locator("dialog[open]").count() == 0
    assert await phone.get_visible_text("#status") == ""


async def test_modal_with_text_file_and_checkbox_survives_reload(demo, driver):
    page = driver.page
    await driver.send_text("/sample texts")
    await driver.wait_for_text("A <form> Fill in each part", "dialog")
    await page.keyboard.type("<b>Zoë")
    await page.keyboard.press("Tab")
    await page.keyboard.press("End")
    await page.keyboard.type("\nupon")
    await driver.press_controls("Agree")
    await page.reload()
    files = [{"name": name, "mimeType": "text/plain", "buffer": b"\xef\xbb\xbfa\r\n"} for name in ("a.toml", "é b.txt")]
    await page.get_by_label("Upload").set_input_files(files)
    await driver.press_controls("Submit")
    await driver.wait_for_text("Form received")
    uploads = [(file["name"], file["buffer"]) for file in files]
    assert demo.cog.submissions == [{"Name": "<b>Zoë", "Story": "Once\nupon", "Upload": uploads, "Agree": True}]


async def test_modal_with_choices_keeps_values_after_rejection(demo, phone):
    page = phone.page
    await phone.send_text("/sample choices")
    await page.get_by_label("Ink", exact=False).first.select_option("green")
    await page.get_by_label("Person").select_option(label="Visitor")
    group = page.get_by_role("group", name="Group")
    for name in ("Green", "Blue"):
        await group.get_by_label(name).check()
    await phone.press_controls("Submit")
    await phone.wait_for_text("choose from 1 to 2", "dialog")
    await group.get_by_label("Green").uncheck()
    await phone.press_controls("Submit")
    expected = {"Ink": ["green"], "Person": ["Visitor"], "Role": [], "Radio": "blue", "Group": ["red", "blue"]}
    assert demo.cog.submissions == [expected]


async def test_cancelled_modal_stays_closed(demo, phone):
    await phone.send_text("/sample texts")
    async with phone.page.expect_response("**/cancel?*"):
        await phone.page.keyboard.press("Escape")
    await phone.page.reload()
    await phone.wait_for_text("#house", "h1")
    assert demo.cog.submissions == []


async def test_command_picker_options_and_autocomplete(demo, driver):
    await driver.type_text("/opt")
    assert [label.split()[:2] for label in await driver.list_labels("#command-picker")][-1] == ["/sample", "options"]
    await driver.press_controls("/sample options")
    await driver.wait_for_text("RedGreenBlue", "dialog")
    await driver.page.keyboard.type("gr")
    await driver.wait_for_text("^Green$", "dialog [role=listbox]")
    await driver.press_controls("Green")
    await driver.page.get_by_label("flag").select_option(label="No")
    await driver.page.get_by_label("file").set_input_files({"name": "a.txt", "mimeType": "text/plain", "buffer": b"a"})
    await driver.press_controls("Submit")
    await driver.wait_for_text("Options received")
    assert demo.cog.submissions == [["ink-green", 1, 0, False, 0, None, ("a.txt", b"a")]]


async def test_submit_lands_while_suggestions_are_open(demo, driver):
    await driver.send_text("/sample options")
    await driver.page.keyboard.type("e")
    await driver.wait_for_text("RedGreenBlue", "dialog")
    assert await driver.try_press("Submit")
    await driver.wait_for_text("Options received")
    assert demo.cog.submissions[0][0] == "e"


async def test_unknown_command_keeps_typed_text(phone):
    await phone.send_text("/nonsense here")
    await phone.wait_for_text("There is no command", "#status")
    assert await phone.page.locator("#composer input").input_value() == "/nonsense here"


async def test_each_press_lands_while_timer_edits_and_reposts_its_message(demo, driver):
    await driver.send_text("/sample repost")
    async with demo.run_clock():
        for _ in range(PRESS_COUNT):
            await driver.wait_until(lambda: driver.try_press("Count"), "Count")
        await driver.send_text("Finished")
    assert len(demo.cog.submissions) == PRESS_COUNT
    assert demo.cog.repost_count > 5


async def test_each_press_lands_while_game_timers_fire(demo, phone):
    await demo.run_commands(demo.visitor, "play british", "game start", "game ready")
    # An offer would move Refresh below the view.
    await phone.send_text("/offers computers:False")
    await phone.send_text("/hand")
    counters = demo.simulator.bot.counters
    expected_count = counters["interactions"] + PRESS_COUNT
    async with demo.run_clock():
        for index in range(PRESS_COUNT):
            await phone.wait_until(lambda: phone.try_press("Refresh"), "Refresh")
            if index % 20 == 0:
                await demo.server.skip_runner.skip_ahead(demo.visitor)
        await phone.send_text("Finished")
    assert counters["interactions"] == expected_count
