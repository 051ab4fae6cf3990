import pytest

from tests.support.parlamentarium_driver import ParlamentariumDriver


@pytest.fixture
def driver() -> ParlamentariumDriver:
    return ParlamentariumDriver()
