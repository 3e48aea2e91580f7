"""Seats at the table in the browser, and working its page by the names that people see."""

import re
from itertools import count

import pytest
from playwright.sync_api import expect

from .browser import DESKTOP

MARKUP = '<img src=x onerror="alert(1)"><b>Urm</b>'
CAMPAIGNS = count(1)


class Evening:
    """A campaign with Vatan and someone named in markup, and seats at its table."""

    def __init__(self, ledger, server, windows):
        self.server, self.windows = server, windows
        self.game = ledger.create(f"Rotblack {next(CAMPAIGNS)}")
        self.do("add-character", name="Vatan", hp=9, pools={"omens": 1}, items=["sword"], silver=30)
        self.do("add-character", name=MARKUP, id="urm", hp=6, items=["knife"])

    def do(self, action, character=None, **parameters):
        return self.game.do(
            {"action": action, **({"character": character} if character else {}), **parameters}
        )

    def sit(self, role, device=DESKTOP, server=None, **about):
        token = self.server.token(role, campaign=self.game.id, **about)
        return self.follow(f"{(server or self.server).url}/#token={token}", device)

    def follow(self, link, device=DESKTOP):
        page = self.windows.open(link, device)
        expect(page.locator("#seat")).to_contain_text("Live")
        return page

    def refusals(self):
        """The statuses that the browser's console complained of. It complains of nothing else."""
        statuses = [
            int(re.fullmatch(r"Failed to load .* status of (\d+) .*", said)[1])
            for said in self.windows.errors
        ]
        self.windows.errors.clear()
        return statuses


def sheet(page, id):
    return page.locator(f'.sheet[data-id="{id}"]')


def hp(page, id):
    return sheet(page, id).locator(".hp b")


def press(scope, name):
    scope.get_by_role("button", name=name, exact=True).click()


def dialog(page):
    return page.get_by_role("dialog")


def choose(page, group, option):
    dialog(page).get_by_role("group", name=group, exact=True).get_by_label(option, exact=True).check()


def submit(page, **typed):
    """Fill in the open form by its labels, and send it."""
    expect(dialog(page).locator("[type=submit]")).to_be_visible()
    for label, text in typed.items():
        box = dialog(page).get_by_label(re.compile(f"^{label}$", re.IGNORECASE)).first
        if not box.is_visible():
            dialog(page).get_by_text("More options").click()
        box.fill(text)
    dialog(page).locator("[type=submit]").click()


def finish(page, **typed):
    submit(page, **typed)
    expect(dialog(page)).to_have_count(0)


def open_entry(page, entry):
    page.locator(f'.line[data-entry="{entry}"] button').click()
    expect(dialog(page)).to_have_accessible_name(f"Entry #{entry}")


def strike(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def shown_entries(page):
    return page.locator("#lines .line").evaluate_all("lines => lines.map(line => Number(line.dataset.entry))")


def tab_to(page, target):
    for _ in range(80):
        if target.evaluate("node => node === document.activeElement"):
            return
        page.keyboard.press("Tab")
    pytest.fail(f"The keyboard never reached {target}.")
