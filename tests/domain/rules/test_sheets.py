"""Sheets entered by hand, imported, linked and edited."""

import pytest

from support.playing import Table


def test_an_import_enters_linked_sheets_with_all_their_state_in_one_entry():
    table = Table().add("Grub")
    owner = {
        "name": "Grub",
        "handle": "urn:1",
        "class": "gutterborn-scum",
        "features": ["speaker-of-truths", "escaping-fate", "dodging-death"],
        "hp": {"current": 0, "max": 5},
        "pools": {"omens": {"current": 0, "max": 2}},
        "conditions": {"hemorrhage": 1},
        "effects": [{"effect": "unseen", "duration": "2 rounds", "applier": "urn:2"}],
        "counters": {"teeth": 3},
        "spent": {"speak-truth": 1},
        "follow_ups": ["broken", "escape-fate", "dodge-death"],
        "links": {"ancient-gore-hound": "urn:2"},
        "items": [{"item": "death", "summoned": True, "foreign": {"ocf": "{}"}}],
    }
    hound = {"name": "Fang", "handle": "urn:2", "kind": "companion", "template": "ancient-gore-hound"}
    troll = {"name": "Troll", "kind": "creature", "hp": 9, "attack": "2d6"}
    outcome = table.do("import-characters", sheets=[owner, hound, troll])
    assert outcome.command["ids"] == ["grub-2", "fang", "troll"]
    sheet = table["grub-2"]
    assert (sheet.follow_ups, sheet.links) == (("broken", "escape-fate"), {"ancient-gore-hound": "fang"})
    assert (sheet.effects[0].by, sheet.counters["teeth"].current, sheet.conditions.hemorrhage) == (
        "fang",
        3,
        1,
    )
    assert (sheet.inventory[0].expires_in, table.hp("fang"), table["troll"].attack) == (24 * 60, 10, ("2d6",))
    table.do("heal", "grub-2", amount=1)
    assert [offer.uses_left for offer in table["grub-2"].actions if offer.action == "speak-truth"] == [1]
    table.do("undo")
    table.do("undo")
    assert [each.id for each in table.game.party().characters] == ["grub"]


def test_a_sheet_entered_dead_is_dead_and_no_trigger_runs():
    sheet = Table().add("Bo", "gutterborn-scum", "dodging-death", hp=-1)["bo"]
    assert (sheet.status, sheet.follow_ups) == ("dead", ())


def test_an_inline_class_works_like_a_packs():
    monk = {"name": "Monk", "pools": {"omens": "d8"}, "modifiers": [{"to": "capacity", "value": -2}]}
    table = Table().add("Ash", **{"class": monk})
    table.do("new-day", None, [8, 1])
    assert (table["ash"].class_name, table.pool("ash"), table["ash"].load.capacity) == ("Monk", (8, 8), 6)


@pytest.mark.parametrize(
    ("code", "sheet"),
    [
        ("invalid", {"hp": {"current": 5, "max": 4}}),
        ("invalid", {"abilities": {"strength": 7}}),
        ("invalid", {"pools": {"omens": {"current": -1, "max": 1}}}),
        ("invalid", {"items": [{"item": "armor.light", "tiers_lost": 2}]}),
        ("invalid", {"items": [{"item": "rope", "equipped": True}]}),
        ("invalid", {"id": "ash"}),
        ("not-found", {"class": "hermti"}),
        ("not-found", {"pools": {"fortune": 1}}),
        ("not-found", {"links": {"hawk": "nobody"}}),
    ],
)
def test_an_impossible_sheet_is_refused(code, sheet):
    Table().add("Ash").refuses(code, "add-character", name="Bo", **sheet)


def test_creatures_are_numbered_and_their_ids_recorded():
    table = Table()
    assert table.do("add-creature", creature="goblin", count=2).command["ids"] == ["goblin", "goblin-2"]
    table.do("add-creature", name="Goblin")
    assert [each.name for each in table.game.party().characters] == ["Goblin", "Goblin 2", "Goblin 3"]
    table.refuses("invalid", "add-creature", name="Thing")


def test_any_sheet_can_be_a_hireling():
    table = Table().add("Ash").add("Torch Boy")
    table.do("create-companion", "ash", companion="Torch Boy")
    table.do("create-companion", "ash", [4], companion="dog")
    assert (table["ash"].links, table.hp("dog")) == ({"torch-boy": "torch-boy", "dog": "dog"}, 6)
    table.refuses("invalid", "create-companion", "ash", companion="ash")


def test_a_new_name_finds_the_same_character():
    table = Table().add("Ash")
    table.do("rename", "ash", name="Cinder")
    assert (table["cinder"].id, table["ash"].name) == ("ash", "Cinder")


def test_an_edit_sets_maximums_first_and_keeps_within_bounds():
    table = Table().add("Ash", items=["armor.light", {"item": "armor.heavy", "equipped": False}])
    changes = {"hp.current": 12, "hp.max": 12, "pools.omens.current": 1, "pools.omens.max": 3}
    table.do("edit", "ash", set={**changes, "inventory.heavy.equipped": True, "features": ["Stolen Mitre"]})
    assert (table.hp("ash"), table.pool("ash"), table["ash"].dr["defense"]) == (12, (1, 3), 12)
    assert [line.equipped for line in table["ash"].inventory] == [False, True]
    for bad in ({"hp.current": 13}, {"silver": -1}, {"conditions.infected": 1}, {"abilities.luck": 1}):
        table.refuses("invalid", "edit", "ash", set=bad)


def test_the_callers_refs_stay_on_characters_and_items_through_a_replay():
    table = Table().add("Ash", refs={"token": 7})
    slip = table.do("gain", "ash", silver=1).entry
    table.do("gain", "ash", item="rope", refs=["card-1"])
    table.do("undo", entry=slip)
    assert (table["ash"].refs, table["ash"].inventory[0].refs) == ({"token": 7}, ["card-1"])


def test_a_sheet_entered_at_0_hp_owes_its_roll_unless_it_says_what_came_of_it():
    down = {"current": 0, "max": 5}
    table = Table().add("Vatan", hp=down).add("Urm", hp=down, conditions={"hemorrhage": 1})
    table.add("Grit", hp=down, follow_ups=[])
    assert [table[id].follow_ups for id in ("vatan", "urm", "grit")] == [("broken",), (), ()]
    assert table.game.verify().valid


def test_a_creatures_dice_are_edited_as_they_are_entered():
    table = Table().foe(armor=1)
    table.do("edit", "ogre", set={"armor.die": 2})
    assert table.game.reader().world().character("ogre").armor_die == "2"
    table.refuses("invalid", "edit", "ogre", set={"attack": "-3"})
