"""A real Chromium, whose windows note every error and every request."""

import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

_QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
DESKTOP = {"viewport": {"width": 1360, "height": 860}}
PHONE = {"viewport": {"width": 375, "height": 740}, "has_touch": True, "is_mobile": True}
PATIENCE = 30_000  # milliseconds


@contextmanager
def chromium():
    if not (path := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("Chromium is not on PATH")
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=path, args=_QUIET)
        yield browser
        browser.close()


class Windows:
    """Each window has its own storage, as another person's would."""

    def __init__(self, browser):
        self.browser = browser
        self.errors, self.requests, self._contexts = [], [], []

    def open(self, url, device=DESKTOP):
        context = self.browser.new_context(**device)
        context.set_default_timeout(PATIENCE)
        self._contexts.append(context)
        page = context.new_page()
        page.on("pageerror", lambda error: self.errors.append(error.stack or str(error)))
        page.on("console", lambda said: said.type == "error" and self.errors.append(said.text))
        page.on("request", lambda request: self.requests.append(request.url))
        page.goto(url)
        return page

    def close(self):
        for context in self._contexts:
            context.close()


def scrolls_sideways(page):
    return page.evaluate("() => document.documentElement.scrollWidth") > page.viewport_size["width"]
