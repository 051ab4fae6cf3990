import logging
import os

import pytest
import simcord
from hypothesis import settings

from bot.demo.simulator import open_simulator
from tests.support.browser_demo import open_browser_demo

settings.register_profile("repeatable", derandomize=True, database=None, deadline=None)
settings.load_profile("repeatable")
# simcord polls for idleness every 50 ms by default, which would dominate the duration of a test.
simcord.Env._settle_internal.__kwdefaults__["idle"] = 0.002


@pytest.fixture(autouse=True)
def _isolate_settings(monkeypatch, tmp_path):
    """Hide any real token from the test, whether it is in the environment or in `.env`."""
    for name in os.environ:
        if name.upper().startswith(("DISCORD_", "BACKBENCH_")):
            monkeypatch.delenv(name)
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def errors_logged(caplog):
    """Yield the list of ERROR records. A test removes those that it expects, and any that remain fail it."""
    records = []

    class RecordCollector(logging.Handler):
        def emit(self, record):
            records.append(record)

    handler = RecordCollector(logging.ERROR)
    logging.getLogger().addHandler(handler)
    yield records
    logging.getLogger().removeHandler(handler)
    assert not [(record.getMessage(), record.exc_info) for record in records]


@pytest.fixture
async def simulator(tmp_path, errors_logged):
    async with open_simulator(tmp_path / "backbench.db", "test") as simulator:
        yield simulator


@pytest.fixture
async def demo(tmp_path, errors_logged):
    async with open_browser_demo(tmp_path / "backbench.db") as demo:
        yield demo
