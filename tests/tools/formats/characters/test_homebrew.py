"""Homebrew of the core types works in play, and our own gear leaves as homebrew."""

import pytest

from support.playing import Table
from support.travel import ABILITIES, OURS, as_ocf, bring, entry, ocf, refusal, without_ours


def brewed(type, fields, name="Relic", values=None, **more):
    part = "features" if type in ("class", "companion") else "inventory"
    worn = {"equipped": True} if type in ("weapon", "armor", "shield") else {}
    homebrew = {
        "defaultLanguage": "sv",
        "content": [{"id": "things.relic", "type": type, "fields": fields, **more}],
        "i18n": {"en": {"things.relic.name": "In English"}, "sv": {"things.relic.name": name}},
    }
    powers = {"powers.max": 2, "powers.current": 2, **(values or {})}
    return ocf(powers, homebrew=homebrew, **{part: [entry("homebrew:things.relic", **worn)]})


def holding(type, fields, **more):
    table, file = Table().foe(), brewed(type, fields, **more)
    bring(table, file)
    assert without_ours(as_ocf(table, "tansy")) == file
    return table


def test_a_weapon_has_its_name_and_numbers():
    table = holding("weapon", {"damage": "1d6+1", "attackDrModifier": -2, "defenseDrModifier": -1})
    blow = table.do("attack", "tansy", [10, 4], target="ogre")
    assert (blow.test.dr, table.hp("ogre"), table["tansy"].dr["defense"]) == (10, 25, 11)
    assert table["tansy"].inventory[0].name == "Relic"


def test_a_ranged_weapon_needs_its_ammunition():
    table = holding("weapon", {"damage": "1d4", "ranged": True, "ammo": "bolts"})
    table.refuses("unavailable", "attack", "tansy")


@pytest.mark.parametrize(
    ("switch", "dice", "reported"),
    [
        ("poison", {"damage": [1]}, "poisoned"),
        ("cursed", {"damage": [3], "curse": [1]}, "cursed"),
        ("sepsis", {"damage": [3], "sepsis": [1]}, "sepsis"),
        ("skullSmash", {"damage": [3], "skull": [1]}, "skull_smashed"),
    ],
)
def test_a_weapons_switches_bring_the_core_weapons_rules(switch, dice, reported):
    table = holding("weapon", {"damage": "1d8", switch: True})
    assert table.do("attack", "tansy", {"test": [15], **dice}, target="ogre").data[reported] is True


def test_a_weapon_can_block_powers():
    table = holding("weapon", {"damage": "1d8", "blocksPowers": True})
    table.do("gain", "tansy", item="death")
    assert "Relic" in table.refuses("unavailable", "use-power", "tansy").message


def test_armor_shields_and_weightless_things():
    assert holding("armor", {"tier": 3})["tansy"].armor.die == "d6"
    assert holding("shield", {"price": 4})["tansy"].armor.shield
    assert holding("equipment", {"load": False, "damage": "1d4"})["tansy"].load.items == 0


@pytest.mark.parametrize(
    ("fields", "dice", "hp", "effects"),
    [
        ({"amount": "2d6", "amountKind": "damage", "targets": "1d2"}, [1, 3, 4], 23, []),
        ({"amount": "1d6", "amountKind": "damage", "resistDr": 14}, [3, 14], 30, []),
        ({"amount": "1d6", "amountKind": "distance"}, [3], 30, []),
        (
            {"amount": "1d6", "amountKind": "temporary-hp", "duration": "1d4"},
            [5, 2],
            30,
            [("aegis", 2, "rounds")],
        ),
        (
            {"duration": "1d6", "durationUnit": "minutes", "durationAddsPresence": True},
            [3],
            30,
            [("relic", 5, "minutes")],
        ),
    ],
)
def test_a_scroll_is_read_like_the_cores(fields, dice, hp, effects):
    table = holding("scroll", {"kind": "unclean", **fields}, values={"abilities.presence": 2})
    table.do("use-power", "tansy", [15, *dice], targets=["ogre"])
    assert (table.hp("ogre"), table.effects("ogre")) == (hp, effects)


def test_decoctions_poison_heal_and_cure():
    table = holding("decoction", {"amount": "1d4", "amountKind": "damage", "resistDr": 12})
    table.do("use-decoction", "tansy", [3, 11])
    assert table.hp("tansy") == 2
    fields = {"amount": "1d4", "amountKind": "healing", "curesInfection": True, "state": "philtre"}
    fields |= {"duration": "1d4", "durationUnit": "hours"}
    table = holding("decoction", fields, values={"hp.current": 1, "condition.infected": True})
    table.do("use-decoction", "tansy", [3, 2])
    assert (table.hp("tansy"), table["tansy"].conditions.infected) == (4, False)
    assert table.effects("tansy") == [("philtre", 2, "hours")]


def test_a_companion_fights_with_its_own_numbers():
    table = holding("companion", {"hp": 5, "attackDr": 9, "defenseDr": 10, "damage": "1d8"})
    table.do("companion-attack", "tansy", [9, 7], target="ogre")
    assert (table.hp("ogre"), table["tansy"].dr["defense"]) == (23, 10)


def test_a_class_rolls_its_own_omens_and_may_brew():
    dice = dict.fromkeys(("hitDie", "silver", "weaponDie", "armorDie"), "1d6") | dict.fromkeys(
        ABILITIES, "3d6"
    )
    table = holding("class", {**dice, "omensDie": "1d8", "brews": True})
    assert table["tansy"].class_name == "Relic" and table.can("tansy", "brew")
    dawn = table.play("new-day", fed=True)
    assert [roll.sides for roll in dawn.rolls if roll.name == "omens"] == [(8,)]


def test_rules_in_the_formula_language_are_reported_and_kept():
    table, file = Table(), brewed("shield", {}, effects=[{"op": "add", "value": "@x + 1"}])
    assert "'effects' of the homebrew 'things.relic'" in bring(table, file)[1]
    assert without_ours(as_ocf(table, "tansy")) == file


def test_dice_that_cannot_be_rolled_are_reported_and_kept():
    table, file = Table(), brewed("weapon", {"damage": "2000d6"})
    assert "'2000d6', which cannot be rolled" in bring(table, file)[1]
    assert as_ocf(table, "tansy")["homebrew"] == file["homebrew"]


def test_an_item_takes_its_definition_to_a_new_owner_who_has_another_of_that_id():
    table = holding("weapon", {"damage": "1d4"})
    bring(table, brewed("weapon", {"damage": "1d12"}, name="Other") | {"id": "urm"})
    table.do("give", "tansy", item="relic", target="urm")
    file, there = as_ocf(table, "urm"), Table()
    del file["extensions"][OURS]
    bring(there, file)
    assert [(line.name, line.damage) for line in there["urm"].inventory] == [
        ("Other", "d12"),
        ("Relic", "d4"),
    ]


@pytest.mark.parametrize(
    ("item", "type", "fields"),
    [
        ("mace", "weapon", {"damage": "1d6", "price": 25}),
        ("horse", "equipment", {"load": False, "price": 80}),
        ({"name": "Fang", "like": "snake-skin-dagger"}, "weapon", {"damage": "1d4", "poison": True}),
        (
            {"name": "Venom", "like": "red-poison"},
            "decoction",
            {"amount": "1d10", "amountKind": "damage", "resistDr": 12},
        ),
        (
            {"name": "Hymn", "like": "grace-of-a-dead-saint"},
            "scroll",
            {"kind": "sacred", "price": 50, "targets": "1d2", "amount": "1d10", "amountKind": "healing"},
        ),
    ],
)
def test_gear_with_no_core_id_leaves_as_homebrew(item, type, fields):
    file = as_ocf(Table().add("Vatan", items=[item]), "vatan")
    [content] = file["homebrew"]["content"]
    assert (content["type"], content["fields"]) == (type, fields)
    assert file["inventory"][0]["item"] == f"homebrew:{content['id']}"


@pytest.mark.parametrize(
    ("type", "fields", "cause"),
    [
        ("weapon", {}, "`damage` is needed"),
        ("armor", {"tier": 4}, "`tier`"),
        ("weapon", {"damage": []}, "`damage`"),
    ],
)
def test_a_wrong_definition_is_refused(type, fields, cause):
    assert cause in refusal(Table(), brewed(type, fields))
