"""Play both games on the simulator, and capture each screen from the browser demo's page at phone width.

`python -m scripts.screenshots [OUTPUT_DIRECTORY]` needs the `screenshots` extra, and Chromium on PATH.
"""

import asyncio
import sys
import tempfile
from pathlib import Path

from playwright.async_api import Page

from bot.demo.browser.server import PageServer, serve_pages
from bot.demo.browser.simulation import LiveSimulation
from bot.demo.simulator import ObservedMessage, SimulatedGuild, get_message_text, open_simulator
from scripts.chromium import open_chromium

PHONE_WIDTH, MIN_HEIGHT = 390, 300


class ScreenshotWriter:
    """Save screenshots of `page` as PNG files in `output_directory`. The clock of `simulation` does not run."""

    def __init__(self, simulation: LiveSimulation, server: PageServer, page: Page, output_directory: Path) -> None:
        self.simulation, self.server, self.page, self.output_directory = simulation, server, page, output_directory

    async def capture_message(self, name: str, observed: ObservedMessage) -> ObservedMessage:
        """Capture the page of the user of `observed`, with a viewport that just fits that message."""
        page, message = self.page, observed.message
        # A new player has a new view, and no read state from an earlier screenshot.
        await page.goto(self.server.get_page_url(self.simulation.add_player(observed.user.member)))
        article = page.locator(f"#message-{message.id}")
        await article.wait_for(state="attached")
        await page.evaluate("(fragment) => (location.hash = fragment)", f"{observed.channel_id}/{message.id}")
        await article.wait_for()
        await article.evaluate("(element) => Promise.all([...element.querySelectorAll('img')].map((i) => i.decode()))")
        for _ in range(await page.locator(".notice").count()):
            await page.locator(".notice button").first.click()
        # The height of the view depends on whether the "New messages" bar is shown, which depends on that height.
        for _ in range(2):
            spare_height = await article.evaluate(
                "(element) => document.getElementById('scroller').clientHeight - element.offsetHeight"
            )
            height = await page.evaluate("innerHeight") - spare_height
            await page.set_viewport_size({"width": PHONE_WIDTH, "height": max(height, MIN_HEIGHT)})
            await page.evaluate("new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)))")
        await page.screenshot(path=self.output_directory / f"{name}.png")
        return observed

    async def capture_post(self, name: str, user, expected_text: str) -> None:
        await self.capture_message(
            name,
            next(
                observed
                for observed in reversed(user.read_channel())
                if expected_text in get_message_text(observed.message)
            ),
        )


async def capture_british(simulator: SimulatedGuild, writer: ScreenshotWriter) -> None:
    users, spectator = simulator.add_users(6), simulator.add_user("Onlooker")
    host, capture = users[0], writer.capture_message
    await host.run_command("play british", pace="quick", minutes=10)
    for user, party in zip(users, ["labour"] * 3 + ["conservative"] * 3, strict=True):
        await user.run_command("game join", party=party)
    await capture("british-lobby", host.get_board())
    await capture("british-options", await host.get_board().click_labels("Options"))
    await capture("british-briefing", await host.run_command("game start"))
    await capture("british-dm", host.direct_messages[-1])
    await writer.capture_post("british-opening", host, "The cards are dealt")
    for user in users[:4]:
        await user.run_command("game ready")
    hands = [await user.run_command("hand") for user in users]
    leader = next((hand.user for hand in hands if "Your hand: Conservative Leader" in hand), None)

    await capture("british-hand", hands[0])
    form = await hands[0].click_labels("Offer a deal")
    offer = await form.submit_form(users[1].name, "Vote Aye on Welfare", "Oppose Disarmament")
    await (await capture("british-deal", offer)).click_labels("Send")
    await capture("british-offer-dm", users[1].direct_messages[-1])
    hand = await capture("british-offer", await users[1].run_command("hand"))
    await (await capture("british-accept", await hand.click_labels("Accept"))).click_labels("Accept")
    await capture(
        "british-promise", await (await host.run_command("promise")).click_labels("Weak Leadership", "To play")
    )
    await capture("british-forecast", await host.run_command("forecast"))
    await capture("settings", await host.run_command("settings"))
    await capture("british-who", await spectator.run_command("who", member=host.name))
    await (await capture("british-resign", await users[2].run_command("party resign"))).click_labels("Resign")
    await capture("british-independent", await users[2].run_command("hand"))
    application = await capture("british-apply", await users[2].run_command("party apply", party="conservative"))
    await application.click_labels("Send")
    if leader:
        await capture("british-programme", await (await leader.run_command("programme set")).submit_form())
        await capture("british-leader", await leader.run_command("hand"))
    for user in users[:2]:
        await user.run_command("party ready")
    room = simulator.get_room("labour")
    await host.get_board(room).click_labels("Aye")
    await capture("british-ballot", users[1].get_board(room))
    await capture("british-whips", await host.run_command("whips"))
    await capture("british-house", spectator.get_board())
    await capture("status", await spectator.run_command("game status"))
    await users[1].run_command("game pause")
    await writer.capture_post("petition", host, "asks to pause")
    await capture("rules", await host.run_command("rules", topic="rebelling"))
    await capture("refusal", await host.run_command("favour", to="Birch", count=9))

    await host.run_command("game close")
    await simulator.wait_for_text("adjourned", timeout=900, poll_interval=30)
    for name, expected_text in {
        "conference": "The Labour conference",
        "swings": "Swing to the Labour",
        "winner": "the election",
        "hands": "how it scored",
        "scores": "The scores",
        "epilogue": "The morning after",
        "adjourned": "adjourned",
    }.items():
        await writer.capture_post(f"british-{name}", host, expected_text)
    await capture("british-score", await host.run_command("hand"))
    await capture("standings", await host.run_command("standings"))
    await capture("privacy", await host.run_command("privacy"))
    await capture("export", await host.run_command("game export"))


async def capture_parlamentarium(simulator: SimulatedGuild, writer: ScreenshotWriter) -> None:
    user, captured_names = simulator.add_user("Ash"), set()

    async def capture_once(name: str, observed: ObservedMessage) -> ObservedMessage:
        if name not in captured_names:
            captured_names.add(name)
            await writer.capture_message(f"parlamentarium-{name}", observed)
        return observed

    await user.run_command("play parlamentarium")
    await capture_once("lobby", user.get_board())
    await capture_once("briefing", await user.run_command("game start"))
    await writer.capture_post("parlamentarium-bill", user, "first reading")
    await user.run_command("game ready")
    while "Refresh" in (hand := await user.run_command("hand")).labels:
        board = user.get_board()
        label = next((label for label in ("Play", "Give", "Discard", "Yes") if label in hand.labels), None)
        if "More time" in board.labels:
            await capture_once("window", board)
        if label is None:
            await capture_once("call" if "Let it pass" in hand.labels else "hand", hand)
            await simulator.advance_time(4)
            continue
        if label == "Play":
            await capture_once("dm", user.direct_messages[0])
            await capture_once("turn", board)
        observed = await (await capture_once(label.lower(), hand)).click_labels(label)
        while "Cancel" in observed.labels:
            observed = await (await capture_once("target", observed)).click_labels(observed.labels[0])
    await simulator.wait_for_text("adjourned", timeout=60)
    await writer.capture_post("parlamentarium-vote", user, "Yes needs more than 50%")
    await capture_once("score", await user.run_command("hand"))


async def capture_games(output_directory: Path) -> None:
    for capture_game, seed in ((capture_british, "album-2"), (capture_parlamentarium, "album")):
        with tempfile.TemporaryDirectory() as database_directory:
            async with open_simulator(Path(database_directory) / "screenshots.db", seed) as simulator:
                simulation = LiveSimulation(simulator)
                async with serve_pages(simulation) as server, open_chromium() as browser:
                    page = await browser.new_page(viewport={"width": PHONE_WIDTH, "height": 800}, timezone_id="UTC")
                    await capture_game(simulator, ScreenshotWriter(simulation, server, page, output_directory))


if __name__ == "__main__":
    output_directory = Path(sys.argv[1] if sys.argv[1:] else "screenshots")
    output_directory.mkdir(parents=True, exist_ok=True)
    asyncio.run(capture_games(output_directory))
