"""Fixtures for the British rules tests."""

import pytest

from tests.support.british_driver import BritishDriver


@pytest.fixture
def driver() -> BritishDriver:
    return BritishDriver()
