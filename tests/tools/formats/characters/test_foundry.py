"""Foundry VTT actors: what one becomes, and what comes back out."""

import re

import pytest

from support.playing import Table, add_on
from support.travel import ABILITIES, actor, as_actor, as_ocf, bring, refusal, thing

PRIEST = actor(
    thing("Heretical Priest", "class", omenDie="1d4"),
    thing("Armored Caster", "feat"),
    thing("STOLEN MITRE", description="<p>Tall.</p>"),
    thing("Bow", "weapon", equipped=True, damageDie="1d6", weaponType="ranged", handed="2", quantity=1),
    thing("Arrow", "ammo", quantity=9, carryWeight=0.05),
    thing("Medium Armor", "armor", equipped=True, maxTier=1, tier={"max": 2, "value": 1}, quantity=1),
    thing("Sack", "container", items=["item000000000007"], quantity=1),
    thing("Medicine box", quantity=3),
    thing("Waterskin", quantity=4),
    thing("Oil lamp", quantity=1),
    thing("Lantern oil", quantity=6),
    hp={"max": 7, "value": 3},
    omens={"min": 0, "max": 2, "value": 2},
    powerUses={"max": 4, "value": 1},
    powerUsesRemaining=0,
    silver=45,
    description="<p>Owes &amp; hides.</p><p><em>Limps</em></p>",
) | {"img": "orla.png", "flags": {"morkborg": {"attackDR": 14}}}


@pytest.fixture
def table():
    return Table()


def gear(table, id="orla"):
    return [(line.item, line.name, line.damage) for line in table[id].inventory]


def without_ours(document):
    return document | {"flags": {key: held for key, held in document["flags"].items() if key != "scvmledger"}}


def test_a_character_has_its_class_pick_and_gear(table):
    bring(table, PRIEST)
    sheet = table["orla"]
    assert (sheet.class_id, sheet.features, sheet.silver) == ("heretical-priest", ("stolen-mitre",), 45)
    assert (sheet.powers.current, sheet.powers.max, sheet.notes) == (1, 4, "Owes & hides.\nLimps")
    assert table.items("orla") == [
        *(("bow", 1), ("arrows", 9), ("medium", 1), ("sack", 1)),
        *(("medicine-chest", 1), ("waterskin", 1), ("lantern", 1)),
    ]
    assert (sheet.armor.tier, sheet.inventory[4].uses, sheet.inventory[6].hours) == (1, 3, 6)
    assert "homebrew" not in as_ocf(table, "orla")


def test_an_export_changes_only_what_changed_in_play(table):
    bring(table, PRIEST)
    assert without_ours(as_actor(table, "orla")) == PRIEST
    table.do("attack", "orla", [2])
    table.do("lose", "orla", item="medicine-chest")
    table.do("edit", "orla", set={"features": ["list-of-sins"]})
    items = {item["name"]: item["system"] for item in as_actor(table, "orla")["items"]}
    assert (items["Arrow"], items["Sack"]["items"]) == ({"quantity": 8, "carryWeight": 0.05}, [])
    assert "List of Sins" in items and not items.keys() & {"Medicine box", "STOLEN MITRE"}


@pytest.mark.parametrize(
    ("root", "data", "armor"),
    [
        (
            "data",
            {
                "abilities": {ability: {"score": "2"} for ability in ABILITIES},
                "hp": {"current": "3", "max": "7"},
                "omens": 1,
                "powerUsesRemaining": "2",
                "miseries": 0,
                "silver": None,
            },
            {"currentTier": "2", "maxTier": "3"},
        ),
        (
            "data",
            {
                "abilities": {ability: {"score": 0, "value": 2} for ability in ABILITIES},
                "hp": {"current": 7, "value": 3, "max": 7},
                "omens": {"max": 0, "value": 1},
                "powerUses": {"value": 2},
                "powerUsesRemaining": 9,
            },
            {"currentTier": 1, "maxTier": 1, "tier": {"value": 2, "max": 3}},
        ),
        (
            "system",
            {
                "abilities": {ability: {"value": 2} for ability in ABILITIES},
                "hp": {"value": 3, "max": 7},
                "omens": {"max": 1, "value": 1},
                "powerUses": {"max": None, "value": 2},
                "silver": "",
            },
            {"tier": {"value": 2, "max": 3}},
        ),
    ],
)
def test_every_generation_of_the_shape_gives_the_same_sheet_and_leaves_in_todays(table, root, data, armor):
    items = [
        {"name": "Heavy Armor", "type": "armor", root: {"equipped": True, **armor}},
        {"name": "Bolt", "type": "misc", root: {"quantity": "4"}},
    ]
    bring(table, {"name": "Orla", "type": "character", root: data, "items": items})
    out = as_actor(table, "orla")
    bring(table, out | {"flags": {}})
    assert "data" not in out and all("system" in item and "data" not in item for item in out["items"])
    for sheet in (table["orla"], table["orla-2"]):
        assert (set(sheet.abilities.values()), sheet.hp.current, sheet.hp.max) == ({2}, 3, 7)
        assert (table.pool(sheet.id), sheet.powers.max, sheet.class_id) == ((1, 1), 2, "classless")
        assert (sheet.armor.tier, sheet.armor.base_tier, table.items(sheet.id)[1]) == (2, 3, ("bolts", 4))


def test_renamed_and_custom_gear_keeps_its_own_numbers(table):
    blowpipe = {"damageDie": "d2+@abilities.presence.value", "weaponType": "ranged", "usesAmmo": True}
    file = actor(
        thing("Sword", "weapon", damageDie="2d8", equipped=True),
        thing("Widowmaker", "weapon", damageDie="1d10+1", handed=2, price=90, carryWeight=0),
        thing("Blowpipe", "weapon", **blowpipe, ammoId="item000000000003", equipped=True),
        thing("Thorn", "ammo", quantity=2),
        thing("Leather", "armor", tier={"max": 1, "value": 1}, equipped=True),
        thing("Light Armor", "armor", tier={"max": 3, "value": 3}),
        thing("Death"),
        thing(" mace", "Weapon", damageDie="1d6"),
    )
    bring(table, file)
    assert gear(table) == [
        ("custom.sword", "Sword", "2d8"),
        ("custom.widowmaker", "Widowmaker", "d10+1"),
        ("custom.blowpipe", "Blowpipe", "d2+presence"),
        ("custom.thorn", "Thorn", None),
        ("custom.leather", "Leather", None),
        ("armor.heavy", "Heavy armor", None),
        ("custom.death", "Death", None),
        ("weapons.mace", "Mace", "d6"),
    ]
    assert (table["orla"].armor.die, table["orla"].load.items) == ("d2", 7)
    assert table.do("attack", "orla", [15, 8, 7], weapon="sword").data["damage"] == 15
    table.do("attack", "orla", [2], weapon="blowpipe")
    assert ("thorn", 1) in table.items("orla")


@pytest.mark.parametrize(
    ("of_class", "item", "features", "carried"),
    [
        ("Fanged Deserter", thing("Old Sigûrd’s sling", "weapon"), ("old-sigurds-sling",), 1),
        ("Fanged Deserter", thing("Bite Attack", "weapon"), (), 0),
        ("Heretical Priest", thing("(WRONG JESUS) CRUCIFIX"), ("crucifix",), 0),
        ("Heretical Priest", thing("Crucifix, silver"), (), 1),
        ("Wretched Royalty", thing("Eurekia", "weapon", damageDie="2d6"), ("hamfund",), 1),
        ("Wretched Royalty", thing("Barbarister the Incredible Horse", "container"), ("barbarister",), 0),
        ("Wretched Royalty", thing("The Snake-Skin Gift", "container"), ("snake-skin-gift",), 0),
        ("Esoteric Hermit", thing("Harp of the Undying"), ("bard-of-the-undying",), 0),
        ("Adventurer", thing("Wizard Teeth"), (), 1),
    ],
)
def test_an_item_is_a_pick_only_for_its_class(table, of_class, item, features, carried):
    bring(table, actor(thing(of_class, "class"), item))
    assert (table["orla"].features, len(table["orla"].inventory)) == (features, carried)


def test_every_core_item_and_feature_is_known_again_by_its_name(table):
    rules = table.game.rules()
    items = [id for id, item in rules.items.items() if item.type != "service"]
    table.play("add-character", name="Mule", items=items)
    for id in rules.classes:
        features = [each for each in rules.features_of(id) if not rules.features[each].companion]
        weapons = [item for each in features for item in rules.features[each].items]
        table.add(id, id, *features, items=weapons)
    for id in ("mule", *rules.classes):
        [twin], _ = bring(table, as_actor(table, id) | {"flags": {}})
        assert table.items(twin) == table.items(id)
        assert (table[twin].class_id, {*table[twin].features}) == (table[id].class_id, {*table[id].features})


def test_another_class_is_a_packs_if_the_campaign_has_it_and_otherwise_keeps_its_dice():
    file = actor(thing("Gutterborn Scum", "class"), thing("Eel Wife", "class", omenDie="1d6"))
    with_pack, without = Table(add_on(classes={"eel": {"name": "Eel wife"}})), Table()
    bring(with_pack, file)
    notes = bring(without, file)[1]
    assert (with_pack["orla"].class_id, without["orla"].class_name) == ("eel", "Eel Wife")
    assert "the earlier class 'Gutterborn Scum'" in notes
    assert [roll.sides for roll in without.play("new-day", fed=True).rolls if roll.name == "omens"] == [(6,)]


def test_all_that_cannot_be_played_is_reported(table):
    file = actor(
        thing("Esoteric Hermit", "class", omenDie="1d12"),
        thing("Second Sight", "feat"),
        thing("Stone tablet", "scroll", scrollType="tablet"),
        thing("Knife", "weapon", critOn=19),
        thing("Odd stick", "weapon", damageDie="1d6xo"),
        thing("Backpack", "container", carried=False),
        abilities={**{ability: {"value": 8} for ability in ABILITIES}, "luck": {"value": 1}},
        hp={"max": 4, "value": 9},
        silver=12.5,
        miseries={"value": 2},
    )
    _, notes = bring(table, file | {"effects": [{"name": "Glow"}]})
    for said in ("omen die", "Second Sight", "Stone tablet", "crit and fumble", "1d6xo", "put down", "luck"):
        assert said in notes
    for said in ("Strength is 8", "HP is 9", "Silver is 12.5", "miseries", "active effects", "not picked"):
        assert said in notes


def test_a_follower_fights_with_its_items(table):
    claw = thing("Claw", "weapon", damageDie="1d4", equipped=True, carryWeight=0)
    bring(table, actor(claw, type="follower", name="Owl", morale="7", trait="Stares"))
    assert (table["owl"].kind, table["owl"].morale, table["owl"].traits) == ("companion", 7, "Trait: Stares")
    assert table.do("attack", "owl", [15, 3]).data["damage"] == 3


def test_a_class_companion_is_known_under_its_owners_name_and_can_be_linked(table):
    bite = thing("Gore-hound Bite", "weapon", damageDie="1d6")
    [id], notes = bring(table, actor(bite, type="follower", name="Orla’s Ancient Gore-Hound"))
    assert (table[id].template, table[id].attack, table[id].inventory) == ("ancient-gore-hound", ("d6",), ())
    assert "create-companion" in notes
    table.add("Orla", "fanged-deserter", "ancient-gore-hound").do("create-companion", "orla", sheet=id)
    there = Table()
    for each in (id, "orla"):
        bring(there, as_actor(table, each))
    assert there["orla"].links == {"ancient-gore-hound": id}


@pytest.mark.parametrize(
    ("system", "numbers", "said"),
    [
        (
            {"attack": {"name": "Beak 2D4 + 1"}, "armor": {"name": "Hide -d2"}, "morale": 9},
            (("2d4+1",), "d2", 9),
            "",
        ),
        ({"attack": "", "armor": "", "morale": 0}, ((), None, None), ""),
        ({"attack": {"name": "Bite d4, tail d8"}, "morale": None}, (("d4",), None, None), "Only the first"),
        ({"attack": {"name": "Dread gaze"}, "armor": {"name": "No armor"}}, ((), None, None), "has no die"),
    ],
)
def test_a_creatures_dice_are_found_in_its_text(table, system, numbers, said):
    file = actor(type="creature", name="Thing", **system)
    assert said in bring(table, file)[1]
    sheet = table["thing"]
    assert (sheet.kind, (sheet.attack, sheet.armor.die, sheet.morale)) == ("creature", numbers)
    assert as_actor(table, "thing")["system"] == file["system"]
    assert table.game.remote(player=True).sheet("thing").masked


def test_a_new_actor_spells_out_its_numbers_and_keeps_text_as_text(table):
    items = ["crossbow", {"item": "bolts", "quantity": 5}, {"item": "heavy", "tiers_lost": 1}]
    table.add("Vatan", "heretical-priest", items=items, notes="<script>alert(1)</script>", pools={"omens": 3})
    out = as_actor(table, "vatan")
    items = {item["name"]: item for item in out["items"]}
    assert len({item["_id"] for item in out["items"] if re.fullmatch(r"\w{16}", item["_id"])}) == len(items)
    assert items["Heretical Priest"]["system"]["omenDie"] == "1d4"
    assert items["Heretical Priest"]["system"]["startingSilver"] == "3d6*10"
    assert items["Heavy Armor"]["system"]["tier"] == {"max": 3, "value": 2}
    crossbow = items["Crossbow"]["system"]
    assert (crossbow["damageDie"], crossbow["handed"], crossbow["ammoId"]) == (
        "1d8",
        "2",
        items["Bolt"]["_id"],
    )
    assert out["system"]["description"] == "<p>&lt;script&gt;alert(1)&lt;/script&gt;</p>"
    assert out["system"]["omens"] == {"max": 3, "value": 3}


def test_edits_made_in_foundry_stand_beside_what_it_cannot_hold(table):
    items = [{"item": "sword", "broken": True}, {"name": "Thorn", "damage": "d4", "crit": 3}]
    table.add("Vatan", "esoteric-hermit", "hawk-as-weapon", items=items, conditions={"infected": True})
    out = as_actor(table, "vatan")
    out["name"], out["system"]["hp"]["value"] = "Vatan II", 2
    out["items"][0]["name"], out["items"][-1]["system"]["damageDie"] = "Adventurer", "1d8"
    there = Table()
    bring(there, out)
    sheet = there["vatan"]
    assert (sheet.name, sheet.hp.current, sheet.class_id, sheet.features) == ("Vatan II", 2, "classless", ())
    assert sheet.conditions.infected and sheet.inventory[0].broken and sheet.inventory[1].damage == "d8"


@pytest.mark.parametrize(
    ("file", "cause"),
    [
        (actor(type="container"), "is not a character: its type is 'container'"),
        (actor(type="misery-tracker"), "is not a character"),
        (thing("Sword", "weapon", damageDie="1d6"), "is not a character"),
        (actor() | {"_stats": {"systemId": "dnd5e"}}, "another game: 'dnd5e'"),
        (actor() | {"flags": {"exportSource": {"system": "cy-borg"}}}, "another game: 'cy-borg'"),
        (actor(abilities={"str": {"value": 10}}), "another game"),
        (actor() | {"_stats": {"systemId": "morkborg", "systemVersion": "6.0.0"}}, "newer than 5.x"),
        (actor(silver="lots"), "system.silver"),
        (actor(thing("Rope", quantity=[1])), "items.0.system.quantity"),
        (actor(name=" "), "no name"),
    ],
)
def test_what_is_not_a_readable_actor_is_refused_with_the_cause(table, file, cause):
    assert cause in refusal(table, file)
