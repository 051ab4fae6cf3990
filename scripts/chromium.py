"""Start the Chromium on PATH under Playwright, for the screenshots and the browser tests."""

import shutil
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from playwright.async_api import Browser, async_playwright

OFFLINE_ARGUMENTS = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]


@asynccontextmanager
async def open_chromium() -> AsyncIterator[Browser]:
    async with (
        async_playwright() as playwright,
        await playwright.chromium.launch(executable_path=shutil.which("chromium"), args=OFFLINE_ARGUMENTS) as browser,
    ):
        yield browser
