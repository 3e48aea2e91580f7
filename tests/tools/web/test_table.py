"""The table in a real browser, against a real server."""

import re
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from scvmledger import Ledger
from support.browser import PHONE, scrolls_sideways
from support.leaks import leaked
from support.seats import (
    MARKUP,
    Evening,
    choose,
    dialog,
    finish,
    hp,
    open_entry,
    press,
    sheet,
    shown_entries,
    strike,
    submit,
    tab_to,
)
from support.server import serving


@pytest.fixture(scope="module")
def hosting(browser, tmp_path_factory):
    with Ledger(tmp_path_factory.mktemp("table") / "campaign.scvm") as ledger:
        ledger.create("First")
        with serving(ledger.location) as server:
            yield ledger, server


@pytest.fixture
def evening(hosting, windows):
    yield Evening(*hosting, windows)
    assert windows.errors == []
    assert {urlsplit(url.removeprefix("blob:")).hostname for url in windows.requests} == {"127.0.0.1"}


def test_a_fight_as_gm_and_as_a_player_on_a_phone(evening):
    gm = evening.sit("gm", name="Mistress")
    press(gm, "Invite")
    choose(gm, "Characters", "Vatan")
    submit(gm, name="North")
    link = gm.get_by_label("Invitation link").input_value()
    press(dialog(gm), "Close")
    player = evening.follow(link, PHONE)
    assert "token" not in player.url
    assert all(url.startswith(f"{evening.server.url}/") for url in evening.windows.requests)

    press(gm, "Add creature")
    finish(gm, name="Ghoul", hp="7331", attack="5", morale="9")
    press(gm, "Start combat")
    for name in ("Ghoul", "Vatan", MARKUP):
        choose(gm, "Order", name)
    finish(gm)
    for page in (gm, player):
        expect(page.locator(".order li")).to_have_text(["Ghoul", "Vatan", MARKUP])
        expect(sheet(page, "urm").locator("h3")).to_have_text(MARKUP)

    # The GM starts the blow, and the player is asked about it.
    press(sheet(gm, "ghoul"), "Strike")
    choose(gm, "Character", "Vatan")
    finish(gm, dice="test 3, reroll 4")
    expect(player.locator(".prompt")).to_contain_text("Vatan rolled 3 against DR 12")
    player.get_by_role("button", name="Roll the d20 again").tap()
    for page in (gm, player):
        expect(hp(page, "vatan")).to_have_text("4")
        expect(sheet(page, "vatan").get_by_role("img", name="0 of 1")).to_be_visible()
        expect(page.locator(".prompt")).to_have_count(0)
    blow = evening.game.log(limit=1)[0]
    assert (blow.by, blow.test.face) == ("North", 4)
    expect(gm.locator(f'#lines .line[data-entry="{blow.entry - 1}"]')).to_be_hidden()  # the answered pause

    press(gm, "Next turn")
    expect(player.locator(".order [aria-current]")).to_have_text("Vatan")
    press(sheet(player, "vatan"), "Attack")
    finish(player)  # the weapon and the only foe are chosen already
    expect(gm.locator("#lines .line").first).to_contain_text("Vatan attacks Ghoul with Sword")
    expect(player.locator("#latest")).to_contain_text("Vatan attacks Ghoul")
    expect(player.get_by_role("log")).to_contain_text("Vatan attacks Ghoul")

    expect(sheet(gm, "ghoul")).to_contain_text("/7331 HP")
    assert leaked(["7331"], player.content()) == []
    assert not scrolls_sideways(player)
    assert gm.locator("img").count() == player.locator("img").count() == 0
    assert gm.locator("[style]").count() == 0

    press(gm, "End combat")
    expect(player.locator(".order")).to_have_count(0)
    expect(player.locator("footer")).to_contain_text("MÖRK BORG Third Party License")


def test_each_seat_is_offered_only_what_it_may_do(evening):
    evening.do("add-creature", name="Lurker", hp=5, secret=True, note="Under the bridge.")
    rolled = evening.do("test", "urm", ability="agility").entry
    player, viewer = evening.sit("player", characters=["vatan"], name="North"), evening.sit("viewer")
    expect(viewer.locator("#play button, #history-tools button")).to_have_count(0)
    expect(sheet(player, "urm").get_by_role("button")).to_have_count(0)
    expect(player.locator("#controls button")).to_have_text(["Roll dice"])
    for page in (player, viewer):
        expect(page.get_by_role("button", name="Invite")).to_have_count(0)
        assert "Lurker" not in page.content() and "bridge" not in page.content()
        open_entry(page, rolled)
        expect(dialog(page).get_by_role("button")).to_have_text(["Close", "Sheets then"])
        press(dialog(page), "Close")

    press(sheet(player, "vatan"), "More actions for Vatan")
    offered = set(dialog(player).get_by_role("button").all_text_contents())
    assert {"Attack", "Give"} <= offered and not offered & {"Heal", "Edit", "Gain", "Rest"}
    press(dialog(player), "Unequip")
    expect(dialog(player).get_by_label(re.compile("^(Dice|Secret|Before)$"))).to_have_count(0)
    finish(player)
    press(player, "Undo")
    finish(player)
    assert evening.game.sheet("vatan").inventory[0].equipped

    evening.do("disclose", entry=rolled - 1)
    expect(sheet(viewer, "lurker")).to_be_visible()
    expect(viewer.locator("#lines")).to_contain_text("Under the bridge.")


def test_undo_shows_its_preview_and_asks_about_later_entries(evening):
    gift = evening.do("gain", "vatan", item="flail").entry
    sale = evening.do("sell", "vatan", item="flail", silver=20).entry
    gm = evening.sit("gm", name="Mistress")
    open_entry(gm, gift)
    press(dialog(gm), "Undo")
    expect(dialog(gm).get_by_role("group", name="Later entries are affected")).to_be_visible()
    submit(gm)  # which needs a choice first
    dialog(gm).get_by_label("They are undone too").check()
    expect(dialog(gm).get_by_role("row", name="Vatan Silver 50 30")).to_be_visible()
    assert evening.game.head == sale

    evening.do("note", text="Meanwhile, at another window.")
    submit(gm, why="He never had it.")
    expect(dialog(gm).get_by_role("alert")).to_contain_text("The preview is now up to date")
    assert evening.refusals() == [409]
    finish(gm)
    expect(gm.locator(".line.undone")).to_have_count(2)
    expect(gm.locator(f'.line[data-entry="{gift}"]')).to_contain_text("by Mistress: “He never had it.”")
    expect(sheet(gm, "vatan")).to_contain_text("30 silver")

    press(gm, "Redo")
    finish(gm)
    expect(sheet(gm, "vatan")).to_contain_text("50 silver")


def test_an_entry_is_explained_and_amended_and_the_slider_shows_the_past(evening):
    blow = evening.do("defend", "urm", damage="d6", dice=[9, 5]).entry
    gm = evening.sit("gm")
    open_entry(gm, blow)
    expect(dialog(gm).get_by_role("row", name="Damage d6")).to_contain_text("rolled at the table")
    expect(dialog(gm)).to_contain_text(evening.game.explain(blow).receipt)
    press(dialog(gm), "Amend")
    dialog(gm).get_by_label("Damage (d6)").fill("2")
    submit(gm)
    expect(dialog(gm).get_by_role("row", name=re.compile("HP 1 4$"))).to_be_visible()
    finish(gm)
    expect(hp(gm, "urm")).to_have_text("4")
    assert evening.game.log(limit=1)[0].command["set"].keys() == {"dice"}

    slider = gm.get_by_role("slider", name="Sheets at")
    slider.fill(str(blow))
    expect(hp(gm, "urm")).to_have_text("1")
    expect(gm.locator("#sheets button")).to_have_count(0)
    evening.do("heal", "urm", amount=1)
    expect(gm.locator("#lines .line").first).to_contain_text("heals")
    expect(hp(gm, "urm")).to_have_text("1")
    slider.fill("2")
    expect(gm.locator(".sheet h3")).to_have_text(["Vatan"])
    press(gm, "Back to now")
    expect(hp(gm, "urm")).to_have_text("5")
    expect(gm.locator("#moment")).to_have_text("Now")


def test_an_omen_spent_afterwards_and_the_gear_of_the_dead(evening):
    evening.do("take-damage", "urm", amount=9)
    miss = evening.do("test", "vatan", ability="agility", dice=[2]).entry
    gm, player = evening.sit("gm"), evening.sit("player", characters=["vatan"])
    open_entry(player, miss)
    press(dialog(player), "Spend luck")
    choose(player, "Roll", "test")
    finish(player)
    expect(gm.locator(f'.line[data-entry="{miss}"]')).to_contain_text("Ruled again")
    assert evening.game.sheet("vatan").pools["omens"].current == 0

    gm.get_by_text("The fallen (1)").click()
    press(gm.locator(".graves"), MARKUP)
    press(sheet(gm, "urm"), f"More actions for {MARKUP}")
    press(dialog(gm), "Give")
    dialog(gm).get_by_label("All", exact=True).check()
    finish(gm)
    expect(sheet(player, "vatan")).to_contain_text("Knife")


def test_a_player_types_the_dice_that_the_gm_asks_for(evening):
    evening.do("configure", dice_source="table", players_roll=True)
    player, viewer = evening.sit("player", characters=["urm"]), evening.sit("viewer")
    evening.do("defend", "urm", damage="2d4")
    expect(viewer.locator(".prompt h2")).to_have_text(f"Waiting for {MARKUP}")
    player.get_by_label("test d20").fill("2")
    evening.do("note", text="This must not wipe what is being typed.")
    expect(player.locator("#lines .line").first).to_contain_text("wipe")
    press(player, "Enter the dice")
    expect(player.get_by_label("damage d4, die 1")).to_be_focused()
    strike(player, "1", "Tab", "3", "Enter")
    expect(hp(viewer, "urm")).to_have_text("2")


def test_a_guided_character_is_made_through_prompts(evening):
    gm = evening.sit("gm")
    press(gm, "Roll a character")
    choose(gm, "Class", "Fanged Deserter")
    dialog(gm).get_by_label("Guided").check()
    finish(gm, name="Agnes")
    answered = 0
    while paused := evening.game.paused():
        prompt = gm.get_by_role("group", name=re.compile(f"entry {paused[0].entry}$"))
        prompt.get_by_role("button").last.click()
        expect(prompt).to_have_count(0)
        answered += 1
    expect(sheet(gm, "agnes")).to_contain_text("Fanged Deserter")
    choices = evening.game.log(limit=1)[0].choices
    assert answered and [choice.answer for choice in choices] == [choice.options[-1] for choice in choices]


def test_nested_parameters_reach_the_command(evening):
    gm = evening.sit("gm")
    press(gm, "Enter a character")
    finish(gm, name="Agnes", strength="-2", hp='{"current": 2, "max": 5}', omens="3", items="sword, rope")
    agnes = evening.game.sheet("agnes")
    assert (agnes.abilities["strength"], agnes.hp.current, agnes.pools["omens"].max) == (-2, 2, 3)
    assert [item.name for item in agnes.inventory] == ["Sword", "Rope"]

    press(sheet(gm, "agnes"), "More actions for Agnes")
    press(dialog(gm), "Edit")
    finish(gm, name="conditions.infected", value="true")
    expect(sheet(gm, "agnes")).to_contain_text("Infected")

    press(sheet(gm, "urm"), "Test Agility +0")
    dialog(gm).get_by_text("More options").click()
    press(dialog(gm), "Add to Modifiers")
    dialog(gm).get_by_role("radio", name="DR").check()
    finish(gm, value="3", source="Ice")
    assert evening.game.log(limit=1)[0].test.dr == 15


def test_every_action_on_offer_has_a_form_with_every_control_labelled(evening):
    evening.do("create-character", name="Agnes", **{"class": "occult-herbmaster"})
    gm = evening.sit("gm")
    opened = gm.evaluate("""async () => {
        const { state } = await import("./table/state.js");
        const { openAction } = await import("./table/forms.js");
        return Object.fromEntries([...state.actions].map(([name, { schema }]) => {
            openAction(name, schema.required?.includes("character") ? { character: "agnes" } : {});
            const controls = [...document.querySelectorAll("dialog :is(input, select, textarea)")];
            return [name, controls.filter((control) => !control.labels.length).length];
        }));
    }""")
    assert opened == {action.name: 0 for action in evening.game.actions()}


def test_a_refusal_shows_its_hint_and_keeps_the_form(evening):
    gm = evening.sit("gm")
    press(gm, "Add creature")
    submit(gm, creature="gobblin")
    expect(dialog(gm).get_by_role("alert")).to_contain_text("no creature called 'gobblin'")
    expect(dialog(gm).locator(".hint")).to_contain_text("goblin")
    expect(dialog(gm).get_by_label("Creature", exact=True)).to_have_value("gobblin")
    assert evening.refusals() == [404]
    finish(gm, creature="Goblin")
    expect(sheet(gm, "goblin")).to_be_visible()


def test_the_keyboard_alone_plays_answers_and_undoes(evening):
    gm = evening.sit("gm")
    keys, defend = gm.keyboard, sheet(gm, "vatan").get_by_role("button", name="Defend")
    tab_to(gm, defend)
    keys.press("Enter")
    keys.press("Escape")
    expect(defend).to_be_focused()

    keys.press("Enter")
    tab_to(gm, dialog(gm).get_by_label("Damage", exact=True).first)
    strike(gm, "d", "6", "Tab", "Enter")  # on to More options, and open them
    tab_to(gm, dialog(gm).get_by_label("Dice"))
    keys.type("test 2, reroll 3, damage 4\n")
    expect(gm.get_by_role("button", name="Keep the failure")).to_be_focused()
    strike(gm, "Tab", "Enter")
    expect(hp(gm, "vatan")).to_have_text("5")
    expect(defend).to_be_focused()  # although the sheet was drawn anew

    tab_to(gm, gm.get_by_role("button", name="Undo", exact=True))
    keys.press("Enter")
    expect(dialog(gm).get_by_label("Why")).to_be_focused()
    keys.type("Wrong scvm.\n")
    expect(hp(gm, "vatan")).to_have_text("9")

    tab_to(gm, gm.get_by_role("slider"))
    keys.press("ArrowLeft")
    expect(hp(gm, "vatan")).to_have_text("5")
    keys.press("End")
    expect(hp(gm, "vatan")).to_have_text("9")


def test_the_history_has_no_gap_after_the_server_restarts(evening):
    evening.game.do_all([{"action": "roll", "expression": "d6"}] * 70)
    with serving(evening.server.location) as first:
        gm = evening.sit("gm", server=first)
    expect(gm.locator("#seat")).to_contain_text("Reconnecting")
    evening.do("take-damage", "urm", amount=2)
    evening.game.undo()
    evening.do("take-damage", "urm", amount=1)
    with serving(evening.server.location, "--port", str(urlsplit(first.url).port)):
        expect(hp(gm, "urm")).to_have_text("5")
        press(gm, "Earlier entries")
        expect(gm.locator("#lines .line")).to_have_count(evening.game.head)
        assert shown_entries(gm) == list(range(evening.game.head, 0, -1))
        gm.close()
    assert all("net::ERR_" in said for said in evening.windows.errors)
    evening.windows.errors.clear()


def test_a_command_whose_reply_was_lost_is_not_recorded_twice(evening):
    gm = evening.sit("gm")
    gm.route("**/commands", lambda route: (route.fetch(), route.abort()), times=1)
    press(gm, "Roll dice")
    submit(gm, expression="d20")
    expect(dialog(gm).get_by_role("alert")).to_contain_text("did not answer")
    finish(gm)
    assert len(evening.game.log(action="roll")) == 1
    assert "net::ERR_FAILED" in evening.windows.errors.pop()


def test_the_gm_hands_over_a_character_and_revokes_a_seat(evening):
    gm, player = evening.sit("gm"), evening.sit("player", characters=["vatan"], name="North")
    press(gm, "Invite")
    press(dialog(gm), "Characters of North")
    choose(gm, "Characters", MARKUP)
    submit(gm)
    expect(dialog(gm)).to_contain_text("player: vatan, urm")
    evening.do("advance", minutes=1)
    expect(sheet(player, "urm").get_by_role("button", name="Attack")).to_be_visible()

    press(dialog(gm), "Revoke North")
    expect(player.get_by_role("heading", name="The door is barred")).to_be_visible()
    assert set(evening.refusals()) == {401}
    player.get_by_label("Link or token").fill(evening.server.token("viewer", campaign=evening.game.id))
    press(player, "Enter")
    expect(player.locator("#seat")).to_contain_text("Live")


def test_an_admin_starts_a_campaign_and_saves_its_chronicle(evening):
    page = evening.windows.open(f"{evening.server.url}/#token={evening.server.token('admin')}")
    page.get_by_label("A new campaign’s name").fill("Grift")
    press(page, "Begin")
    expect(page.get_by_role("heading", level=1)).to_have_text("Grift")
    page.get_by_title("Your seat").click()
    with page.expect_download() as saved:
        press(page, "Save the chronicle")
    assert "<title>The chronicle of Grift</title>" in saved.value.path().read_text("utf-8")
