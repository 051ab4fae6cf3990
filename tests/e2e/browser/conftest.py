import shutil

import pytest

from scripts.chromium import open_chromium
from tests.support.page_driver import DESKTOP, PHONE, open_page


@pytest.fixture
async def browser():
    if not shutil.which("chromium"):
        pytest.skip("needs chromium on PATH")
    async with open_chromium() as browser:
        yield browser


@pytest.fixture(params=[PHONE, DESKTOP], ids=["phone", "desktop"])
async def driver(request, browser, demo):
    """Yield the visitor's page at each size."""
    async with open_page(browser, demo.url, request.param) as driver:
        yield driver


@pytest.fixture
async def phone(browser, demo):
    """Yield the visitor's page at phone size only."""
    async with open_page(browser, demo.url, PHONE, has_touch=True) as driver:
        yield driver
