"""The chronicle, opened from a file in a real browser."""

import json
import re
from base64 import b64decode
from gzip import decompress

import pytest
from playwright.sync_api import expect

from scvmledger import Ledger
from scvmledger.tools.bench.simulation import play
from scvmledger.tools.formats.chronicle import chunks, write_chronicle
from support.archives import seeded
from support.browser import DESKTOP, PHONE, scrolls_sideways
from support.leaks import leaked
from support.steps import add, do

MARKUP = "</script><!--<script><img src=x onerror=alert(1)>{data}"
SECRETS = ("Lurker", "under the bridge", "7331", "d997", '"sides":997')


@pytest.fixture(scope="module")
def game():
    with Ledger(":memory:") as ledger:
        game = ledger.create(f"Rötblack {MARKUP}")
        commands = [
            {"action": "start-session", "title": f"Into the Åmark {MARKUP}", "played_at": "2026-03-01T19:00"},
            {"action": "add-character", "name": "Vatan", "hp": 9, "items": ["sword", "armor.medium"]},
            {"action": "add-character", "name": f"Ödön {MARKUP}", "id": "odon", "hp": 3},
            {"action": "add-creature", "name": "Ghoul", "hp": 7331, "attack": "d6"},  # entry 5
            {"action": "add-creature", "name": "Lurker", "hp": 5, "secret": True, "note": "under the bridge"},
            {"action": "roll", "expression": "d997", "secret": True},
            {"action": "start-combat", "order": ["vatan", "ghoul"]},
            {"action": "defend", "character": "vatan", "attacker": "ghoul", "dice": [2, 6, 1]},
            {"action": "take-damage", "character": "vatan", "amount": 3, "direct": True},  # entry 10
            {"action": "undo", "by": "Mistress", "note": f"Wrong scvm. {MARKUP}"},
            {"action": "end-combat"},
            {"action": "roll", "expression": "d20"},
            {"action": "reveal"},
            {"action": "roll", "expression": "d20"},  # entry 15
            {"action": "new-day"},
            {
                "action": "take-damage",
                "character": "odon",
                "amount": 5,
                "direct": True,
                "cause": "a long fall",
            },
            {"action": "take-damage", "character": "ghoul", "amount": 1},
        ]
        for command in commands:
            game.do(command)
        yield game


@pytest.fixture(scope="module")
def simulated():
    with Ledger(":memory:") as ledger:
        with seeded(3):
            play(game := ledger.create("Grift"), 600, seed=3)
        yield game


@pytest.fixture
def opened(windows, tmp_path):
    path = tmp_path / "chronicle.html"

    def open(game, device=DESKTOP, at="", **options):
        game.export("html", path, overwrite=True, **options)
        return windows.open(path.as_uri() + at, device)

    yield open
    assert windows.errors == []
    assert {url.partition("#")[0] for url in windows.requests} == {path.as_uri()}


def line(page, entry, within="#pages"):
    return page.locator(f'{within} .line[data-entry="{entry}"]')


def unfolded(page, entry, within="#pages"):
    line(page, entry, within).get_by_role("button").click()
    return line(page, entry, within).locator(".explanation")


def blocks(page, kind):
    return re.findall(rf'<script type="[^"]+" class="{kind}">(.*?)</script>', page)


def unpacked(page):
    return page + "".join(decompress(b64decode(block)).decode() for block in blocks(page, "details"))


def test_the_tale_is_told_by_evening_day_and_fight_with_markup_as_text(opened, game):
    page = opened(game, PHONE)
    expect(page.locator("h1")).to_have_text(f"Rötblack {MARKUP}")
    expect(page.locator("#pages :is(h2, h3, h4)")).to_have_text(
        ["The beginning", "Day 1", f"Into the Åmark {MARKUP}", "Day 1", "Fight 1", "Day 2"]
    )
    expect(page.locator(".evening").last).to_contain_text("Evening 1 · 1 March 2026")
    expect(page.locator(".battle .line-number")).to_have_text([f"#{entry}" for entry in range(8, 13)])
    expect(line(page, 10)).to_contain_text(f"Undone in #11 by Mistress: “Wrong scvm. {MARKUP}”")
    expect(line(page, 11).locator(".stamp")).to_have_text("Correction")
    expect(page.locator("footer")).to_contain_text("MÖRK BORG Third Party License")
    assert page.locator("img").count() == 0
    assert not scrolls_sideways(page)


def test_a_roll_opens_into_its_explanation(opened, game):
    page = opened(game)
    blow = unfolded(page, 9)
    expect(blow.get_by_role("row", name="Armor d4")).to_contain_text("rolled at the table")
    expect(blow.locator(".sum").first).to_have_text("12 base+ 2 Medium armor= 14")
    expect(blow.locator("code")).to_have_text(game.explain(9).receipt)
    expect(unfolded(page, 13)).to_contain_text("recomputed from the seed revealed in #14")
    expect(unfolded(page, 15)).to_contain_text("still secret")
    expect(unfolded(page, 9)).to_be_hidden()


def test_lives_deaths_and_dice(opened, game):
    page = opened(game)
    expect(page.locator(".sheet h3")).to_have_text(["Vatan", f"Ödön {MARKUP}"])
    expect(page.locator(".sheet.dead")).to_contain_text("Died on day 2 (#17): a long fall")
    chart = page.locator('[data-id="vatan"] .chart')
    expect(chart).to_have_accessible_name("HP from entry 3 to 18: 9 at first, 9 at most, 4 at last")
    expect(chart.locator(".corrected")).to_have_text("Corrected to 4 HP in #11")
    typed = page.locator("figure", has_text=re.compile("d20.*typed in")).locator(".chart")
    expect(typed).to_have_accessible_name(re.compile(r"^Faces of the d20\. 1: 0, 2: 1, 3: 0"))
    page.locator(".sheet.dead").get_by_role("link", name="#17").click()
    expect(line(page, 17).get_by_role("button")).to_be_focused()


@pytest.mark.parametrize(
    ("typed", "found"),
    [("ODON fall", [17]), ("mistress", [10, 11]), ("#9", [9]), ("lurker", []), ("(.*[", [])],
)
def test_search(opened, game, typed, found):
    page = opened(game)
    page.get_by_role("searchbox").fill(typed)
    expect(page.get_by_role("status")).to_contain_text(f"{len(found)} entr")
    expect(page.locator("#results .line-number")).to_have_text([f"#{entry}" for entry in found])


def test_secrets_are_in_the_file_only_when_asked_for(opened, game):
    def secrets_for(reader):
        return leaked(SECRETS, unpacked("".join(write_chronicle(reader))))

    assert (secrets_for(game.reader()), secrets_for(game.reader().as_player())) == (list(SECRETS), [])
    page = opened(game, secrets=True)
    expect(line(page, 6)).to_contain_text("SecretLurker")
    expect(page.locator("footer")).to_contain_text("only the GM saw")


def test_an_answered_pause_shows_only_when_it_is_sought(opened):
    with Ledger(":memory:") as ledger:
        add(game := ledger.create("Grift"), pools={"omens": 1})
        do(game, "test", "vatan", ability="strength", dice=[3], ask=["choices"])
        do(game, "answer", "vatan")
        expect(opened(game).locator("#pages .line-number:visible")).to_have_text(["#1", "#2", "#4"])
        expect(line(opened(game, at="#entry-3"), 3)).to_be_visible()


def test_a_short_chronicle_prints_whole(opened, simulated):
    page = opened(simulated, secrets=True)
    page.emulate_media(media="print")
    expect(page.locator("#pages .line:visible")).to_have_count(
        sum(bool(each.note or not each.continued_in) for each in simulated.entries())
    )
    expect(page.get_by_role("searchbox")).to_be_hidden()


def test_a_long_chronicle_is_drawn_a_chunk_at_a_time(opened, simulated, monkeypatch):
    monkeypatch.setattr(chunks, "ENTRIES_A_CHUNK", 50)
    page = opened(simulated, at="#entry-333", secrets=True)
    expect(page.locator("#pages .line")).to_have_count(50)
    expect(line(page, 333)).to_be_in_viewport()
    page.get_by_role("link", name="Later").last.click()
    expect(page.locator(".pager").first).to_contain_text("Entries 351 to 400")
    page.get_by_role("searchbox").fill("#577")
    expect(unfolded(page, 577, "#results")).to_contain_text(simulated.explain(577).receipt)
    page.get_by_role("link", name="See it in its place").click()
    expect(line(page, 577)).to_be_in_viewport()


def test_a_birth_and_a_death_put_into_the_past_are_among_the_lives():
    game = Ledger(":memory:").create("Rotblack")
    do(game, "note", text="A crypt.")
    do(game, "add-character", name="Vatan", hp=3, before=2)
    do(game, "take-damage", "vatan", amount=30, before=2)
    [chunk] = chunks.chunks_of(game.reader(), None)
    assert (chunk.outline["births"], chunk.outline["deaths"]) == ([("vatan", 3, 1)], [("vatan", 4, 1)])
    assert chunk.lines[-1]["died"]


def test_a_campaign_with_nothing_in_it(opened):
    with Ledger(":memory:") as ledger:
        page = opened(ledger.create("Void"))
    expect(page.locator("main")).to_contain_text("Nobody has lived yet.")


def test_charts_and_explanations_agree_with_the_queries(simulated):
    told = []
    page = "".join(write_chronicle(simulated.reader(), lambda *report: told.append(report)))
    assert told == sorted(told) and told[-1] == (simulated.head, simulated.head)

    points = [point for block in blocks(page, "outline") for point in json.loads(block)["hp"]]
    assert len(points) > 10
    for id, entry, hp, _ in points:
        if id in {each.id for each in simulated.party(entry).characters}:
            assert simulated.sheet(id, entry).hp.current == hp
    lives = [json.loads(block) for block in blocks(page, "life")]
    last = {id: hp for id, _, hp, _ in points}
    assert {life["id"]: last[life["id"]] for life in lives} == {
        life["id"]: life["hp"]["current"] for life in lives
    }

    details = [each for block in blocks(page, "details") for each in json.loads(decompress(b64decode(block)))]
    for entry, detail in list(enumerate(details, 1))[:200]:
        if (full := simulated.explain(entry)).entry == entry:
            assert [roll["proof"] for roll in detail.get("rolls", [])] == [roll.proof for roll in full.rolls]
            assert [each["total"] for each in detail.get("arithmetic", [])] == [
                s.total for s in full.arithmetic
            ]
