import aiohttp
import pytest

from tests.support.page_client import PageClient


@pytest.fixture
async def http_session():
    async with aiohttp.ClientSession() as session:
        yield session


@pytest.fixture
def client(demo, http_session):
    return PageClient(demo, http_session, demo.visitor)
