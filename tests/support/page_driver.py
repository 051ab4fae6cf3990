"""Use a page of the browser demo as a person can: only what is in view, and with no automatic scrolling."""

import asyncio
import re
import time
from contextlib import asynccontextmanager

PHONE = {"width": 360, "height": 640}
DESKTOP = {"width": 1280, "height": 720}
TIMEOUT_SECONDS = 60
"""Only stops a hung test."""

_HELPERS = """
const isHit = (element, x, y) => element.contains(document.elementFromPoint(x, y));
const getCentre = (box) => [box.x + box.width / 2, box.y + box.height / 2];
const getLabel = (element) => (element.ariaLabel ?? element.innerText).replace(/\\s+/g, " ").trim();
const listControls = (scope) =>
  [...document.querySelectorAll(`:is(${scope}) :is(button:enabled, a, [role=option], label)`)]
    .filter((element) => element.getClientRects().length)
    .map((element) => ({ element, label: getLabel(element), point: getCentre(element.getClientRects()[0]) }))
    .filter(({ element, point }) => isHit(element, ...point));
"""
_LIST_CONTROLS = f"(scope) => {{ {_HELPERS} return listControls(scope).map(({{ label, point }}) => [label, point]); }}"
_GET_LABEL_AT = f"""([scope, x, y]) => {{ {_HELPERS}
  return listControls(scope).findLast(({{ element }}) => isHit(element, x, y))?.label;
}}"""
_GET_VISIBLE_TEXT = f"""(scope) => {{ {_HELPERS}
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT), range = new Range();
  let text = "";
  while (walker.nextNode()) {{
    const parent = walker.currentNode.parentElement;
    range.selectNode(walker.currentNode);
    const isInView = (box) => isHit(parent, box.x + 1, box.y + box.height / 2);
    if (parent.closest(scope)) text += [...range.getClientRects()].some(isInView) ? walker.currentNode.data : " ";
  }}
  return text.replace(/\\s+/g, " ").trim();
}}"""


class PageDriver:
    """Drive `page`, and append each console error and uncaught exception to `errors`."""

    def __init__(self, page, errors):
        self.page, self.errors = page, errors
        self.received_frames = []
        page.on("console", lambda message: message.type == "error" and errors.append(message.text))
        page.on("pageerror", lambda error: errors.append(str(error)))
        page.on(
            "websocket", lambda socket: socket.on("framereceived", lambda frame: self.received_frames.append(frame))
        )

    async def wait_until(self, get_result, description):
        """Return the first truthy result of the coroutine function `get_result`."""
        deadline = time.monotonic() + TIMEOUT_SECONDS
        while not (result := await get_result()):
            assert not self.errors
            assert time.monotonic() < deadline, f"{description} is not in view:\n{await self.get_visible_text()}"
            await asyncio.sleep(0.03)
        return result

    async def get_visible_text(self, scope="body"):
        return await self.page.evaluate(_GET_VISIBLE_TEXT, scope)

    async def wait_for_text(self, pattern, scope="body"):
        """Return the match when text in view within the selector `scope` matches `pattern`."""

        async def search_text():
            return re.search(pattern, await self.get_visible_text(scope))

        return await self.wait_until(search_text, f"The text {pattern!r}")

    async def list_labels(self, scope="body"):
        """Return the label of each control that is in view and not covered, within the selector `scope`."""
        return [label for label, _ in await self.page.evaluate(_LIST_CONTROLS, scope)]

    async def try_press(self, pattern, scope="body"):
        """Press the last control in view whose label starts with `pattern`. Return its label, or None."""
        await self.page.bring_to_front()
        controls = await self.page.evaluate(_LIST_CONTROLS, scope)
        label, point = next((item for item in reversed(controls) if re.match(pattern, item[0])), (None, None))
        if label is None:
            return None
        await self.page.mouse.move(*point)
        await self.page.mouse.down()
        # The view may have moved since the control was found. A person would then slide off it.
        is_on_target = await self.page.evaluate(_GET_LABEL_AT, [scope, *point]) == label
        if not is_on_target:
            await self.page.mouse.move(0, 0)
        await self.page.mouse.up()
        return label if is_on_target else None

    async def press_controls(self, *patterns, scope="body"):
        """Wait for each control in turn, press it once, and wait until the server has handled it."""
        for pattern in patterns:
            await self.wait_until(lambda pattern=pattern: self.try_press(pattern, scope), f"The control {pattern!r}")
            await self.wait_for_idle()

    async def wait_for_idle(self):
        await self.page.wait_for_selector("[aria-busy]", state="detached", timeout=TIMEOUT_SECONDS * 1000)
        await self.page.evaluate("() => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)))")

    async def choose_option(self, select_pattern, option_pattern):
        await self.press_controls(select_pattern, scope="article")
        await self.press_controls(option_pattern, scope=".choices")

    async def submit_form(self, *labels):
        """Choose the option that starts with each of `labels` in the open form's first selects, and submit it."""
        for index, label in enumerate(labels):
            select = self.page.locator("dialog[open] select").nth(index)
            value = await select.locator("option", has_text=re.compile(f"^\\W*{label}")).first.get_attribute("value")
            await select.select_option(value)
        await self.press_controls("Submit")

    async def open_channel(self, pattern):
        if await self.page.locator("#nav-toggle").is_visible():
            await self.press_controls(".*Channels")
        await self.press_controls(pattern, scope="nav")
        await self.wait_for_text(pattern, "h1")

    async def type_text(self, text):
        await self.page.locator("#composer input").focus()
        await self.page.keyboard.type(text)

    async def send_text(self, text):
        await self.page.locator("#composer input").fill(text)
        async with self.page.expect_response("**/text?*"):
            await self.page.keyboard.press("Enter")
        await self.wait_for_idle()

    async def scroll_messages(self, pixels):
        """Turn the mouse wheel over the messages, as a person does on purpose."""
        scroller = self.page.locator("#scroller")
        box, scroll_top = await scroller.bounding_box(), await scroller.evaluate("(element) => element.scrollTop")
        await self.page.mouse.move(box["x"] + 20, box["y"] + box["height"] / 2)
        await self.page.mouse.wheel(0, pixels)
        await self.page.wait_for_function(
            "(top) => document.getElementById('scroller').scrollTop !== top", arg=scroll_top
        )
        await self.wait_for_idle()

    async def add_player(self):
        """Press "Add a player", and return the driver of the new tab."""
        async with self.page.context.expect_page() as new_page:
            await self.press_controls("Add a player")
        driver = PageDriver(await new_page.value, self.errors)
        await driver.wait_for_text("#house", "h1")
        return driver


@asynccontextmanager
async def open_page(browser, url, viewport, **context_options):
    """Yield a driver for `url`. Fail on a console error, or on a request to any other server, in any tab."""
    errors, origin = [], re.match(r"http://[^/]+/", url)[0]
    async with await browser.new_context(viewport=viewport, **context_options) as context:
        context.on("request", lambda request: request.url.startswith(origin) or errors.append(request.url))
        driver = PageDriver(await context.new_page(), errors)
        await driver.page.goto(url)
        await driver.wait_for_text("#house", "h1")
        yield driver
    assert errors == []
