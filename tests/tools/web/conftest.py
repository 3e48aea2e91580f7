import pytest

from support.browser import Windows, chromium


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def windows(browser):
    windows = Windows(browser)
    yield windows
    windows.close()
