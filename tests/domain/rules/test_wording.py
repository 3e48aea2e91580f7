"""Commands as people write them: short names, other apps' ids, and one where a list is wanted."""

import pytest

from support.playing import Table, modifiers


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("scimitar", "brown-scimitar"),
        ("elixir", "elixir-vitalis"),
        ("mork-borg-core:weapons.sword", "sword"),
        ("dead saint", "grace-of-a-dead-saint"),
        ("sling", "sling"),
    ],
)
def test_an_item_is_gained_by_any_unambiguous_short_name(written, meant):
    table = Table().add("Vatan")
    table.do("gain", "vatan", item=written)
    assert table.items("vatan") == [(meant, 1)]


def test_a_short_name_that_fits_several_or_none_is_refused():
    table = Table().add("Vatan")
    assert "equipment.wooden-crucifix" in table.refuses("ambiguous", "gain", "vatan", item="crucifix").message
    table.refuses("not-found", "gain", "vatan", item="armor.sword")
    table.refuses("not-found", "gain", "vatan", item="scim")


def test_classes_companions_and_effects_have_short_names_too():
    table = Table().add("Fang", "deserter", "hound")
    table.do("create-companion", "fang", companion="hound")
    table.do("apply", "fang", effect="boons.clarity")
    sheet = table["fang"]
    assert (sheet.class_id, sheet.links) == ("fanged-deserter", {"ancient-gore-hound": "ancient-gore-hound"})
    assert table.effects("fang") == [("clarity", None, None)]
    table.do("dispel", "fang", effect="boons.clarity")
    assert table.effects("fang") == []
    assert table.game.verify().valid


def test_a_packs_name_means_a_carried_kind_of_it_and_no_accessory():
    table = Table().add("Fang", items=["old-sigurds-sling", "sword", "lantern-oil"])
    assert table.do("attack", "fang", [15, 3, 4], weapon="sling").data["damage"] == 7
    table.refuses("not-found", "lose", "fang", item="lantern")


def test_a_crowbar_or_a_bomb_is_the_weapon_only_when_nothing_else_is():
    table = Table().add("Vatan", items=["crowbar", "sword", "bomb"]).add("Urm", items=["crowbar"])
    assert table.do("attack", "vatan", [2]).data["weapon"] == "Sword"
    assert table.do("attack", "urm", [2]).data["weapon"] == "Crowbar"


@pytest.mark.parametrize("aim", [{"target": "Vatan"}, {"targets": "vatan"}, {"targets": ["vatan"]}])
def test_a_scroll_takes_one_target_or_a_list(aim):
    table = Table().add("Urm", powers=1, items=["death"]).add("Vatan")
    assert table.do("use-power", "urm", [15, 1, 1, 1, 1], **aim).command["targets"] == ["vatan"]
    assert table.hp("vatan") == 6
    assert table.game.verify().valid


def test_an_effect_aimed_at_a_target_is_the_characters_and_the_same_words_dispel_it():
    table = Table().add("Urm").add("Vatan")
    hex = {"target": "vatan", "effect": {"name": "Hex", "duration": "2 rounds"}}
    table.do("apply", "urm", **hex)
    assert ([line.by for line in table["vatan"].effects], table.effects("urm")) == (["urm"], [])
    table.do("dispel", "urm", **hex)
    assert table.effects("vatan") == []
    assert table.game.verify().valid


def test_an_inline_effect_is_read_as_it_is_spoken():
    table = Table().add("Vatan", items=["sword"])
    aimed = [{"to": "dr", "rolls": ["Defend"], "value": 2}, {"to": "roll", "rolls": "damage", "value": 3}]
    table.do("apply", "vatan", effect={"name": "Rage", "modifiers": aimed, "duration": "until dawn"})
    assert modifiers(table.do("defend", "vatan", [15], damage="d4")) == [("dr", 2, "Rage")]
    hit = table.do("attack", "vatan", [15, 2])
    assert (modifiers(hit), hit.data["damage"]) == ([], 5)
    assert table.effects("vatan") == [("rage", 24, "hours")]
    assert table.game.verify().valid


def test_one_opt_in_needs_no_list():
    table = Table().add("Rex", "wretched-royalty", "barbarister")
    assert table.do("test", "rex", [10], ability="presence", with_="barbarister").test.dr == 10


def test_a_use_of_luck_is_named_in_any_case():
    table = Table("fortune-and-necessity").add("Tal", pools={"fortune": 2})
    table.do("spend", "tal", use="Lucky Break")
    assert table.pool("tal", "fortune") == (1, 2)


def test_an_edit_takes_the_shape_of_a_sheet():
    table = Table().add("Vatan", items=["armor.heavy"], pools={"omens": 2})
    table.do("edit", "vatan", set={"hp": {"current": 3}, "pools": {"omens": {"current": 1}}, "armor.tier": 1})
    assert (table.hp("vatan"), table.pool("vatan"), table["vatan"].armor.die) == (3, (1, 2), "d2")
    table.refuses("invalid", "edit", "vatan", set={"armor.tier": 4})
    assert table.game.verify().valid
