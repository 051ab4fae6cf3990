import pytest

from tests.support.process_harness import open_harness


@pytest.fixture
async def harness(tmp_path):
    async with open_harness(tmp_path, latency=0.02, is_timed=False) as harness:
        yield harness
    assert harness.server.violations == []


@pytest.fixture
def no_rate_limits(harness):
    """Disable rate limits, which only slow down a test that is not about them."""
    harness.server.rate_limits = None
