from support.playing import Table


def test_load_counts_entries_and_says_when_it_is_past_twice_the_capacity():
    items = [{"item": "arrows", "quantity": 0}, {"item": "torch", "quantity": 9}, "donkey"]
    table = Table().add("Urm", abilities={"strength": -3}, items=items, extra_load=8)
    assert table["urm"].load.model_dump() == {
        "items": 10,
        "capacity": 5,
        "encumbered": True,
        "overloaded": False,
    }
    table.do("gain", "urm", item="Zweihänder")
    assert (table["urm"].load.overloaded, table["urm"].inventory[-1].equipped) == (True, False)


def test_one_armor_is_worn_at_a_time():
    table = Table().add("Urm", items=["armor.light", "armor.heavy"])
    assert [line.equipped for line in table["urm"].inventory] == [False, True]
    table.do("equip", "urm", item="light armor")
    assert [line.equipped for line in table["urm"].inventory] == [True, False]
    table.refuses("unavailable", "equip", "urm", item="light armor")


def test_buying_and_selling_go_by_the_price_list():
    table = Table().add("Urm", silver=50, items=[{"item": "arrows", "quantity": 3}])
    table.do("buy", "urm", item="arrows")
    table.do("buy", "urm", item="mace")
    table.do("buy", "urm", item="meal")
    assert (table["urm"].silver, table.items("urm")) == (13, [("arrows", 23), ("mace", 1)])
    table.refuses("unavailable", "buy", "urm", item="horse")
    table.refuses("invalid", "buy", "urm", item="eurekia")
    table.do("sell", "urm", item="arrows", quantity=5)
    table.do("sell", "urm", item="mace", silver=7)
    assert (table["urm"].silver, table.items("urm")) == (22, [("arrows", 18)])


def test_things_with_charges_are_bought_one_to_an_entry():
    table = Table().add("Urm", silver=30, abilities={"presence": 1})
    table.do("buy", "urm", item="medicine-chest", quantity=2)
    assert [line.uses for line in table["urm"].inventory] == [5, 5]


def test_armor_is_mended_a_tier_at_a_time_and_never_from_nothing():
    table = Table().add("Urm", silver=100, items=[{"item": "armor.heavy", "tiers_lost": 2}])
    for tier, silver in ((2, 75), (3, 35)):
        table.do("repair", "urm")
        assert (table["urm"].armor.tier, table["urm"].silver) == (tier, silver)
    table.refuses("unavailable", "repair", "urm", item="armor")
    table.do("edit", "urm", set={"inventory.armor.heavy.tiers_lost": 3})
    table.refuses("unavailable", "repair", "urm")


def test_giving_splits_a_stack_and_the_dead_can_be_stripped():
    table = Table().add("Urm", silver=9, items=[{"item": "torch", "quantity": 3}, "sword"]).add("Grit")
    table.do("give", "urm", target="grit", item="torch", quantity=1, silver=4)
    table.refuses("unavailable", "give", "urm", target="grit", silver=6)
    table.do("take-damage", "urm", amount=20)
    table.do("give", "urm", target="grit", all=True)
    assert (table.items("grit"), table["grit"].silver, table.items("urm")) == (
        [("torch", 3), ("sword", 1)],
        9,
        [],
    )
    assert not table["grit"].inventory[1].equipped


def test_a_copy_is_recorded_by_its_id_and_a_slip_gets_a_hint():
    table = Table().add("Urm", items=["rope", "sword", "shortsword"])
    assert table.refuses("not-found", "lose", "urm", item="rpoe").hint == "Did you mean Rope?"
    assert table.do("lose", "urm", item="SWORD").command["item"] == "sword@2"
    table.refuses("not-found", "lose", "urm", item="sword")
    table.refuses("invalid", "lose", "urm")


def test_a_bad_inline_item_is_refused_with_the_cause():
    table = Table().add("Urm")
    typo = {"name": "Charm", "modifiers": [{"to": "dr", "rolls": "defnse", "value": -1}]}
    assert "defense" in table.refuses("invalid", "gain", "urm", item=typo).hint
    table.refuses("invalid", "gain", "urm", item={"name": "Stick", "type": "weapon"})
    table.refuses("invalid", "gain", "urm", item={"damage": "d4"})


def test_inline_items_of_every_type_work_in_play():
    items = [
        {"name": "Blowpipe", "damage": "d2", "ranged": True, "ammo": "darts"},
        {"name": "Darts", "type": "ammo", "kind": "darts"},
        {"name": "Bone mail", "tier": 1, "reduction": "d8"},
        {"name": "Lid", "type": "shield"},
        {"name": "Spark", "type": "scroll", "kind": "profane", "use": [{"damage": "d12"}]},
        {"name": "Tea", "type": "decoction", "use": [{"heal": 1, "to": "target"}]},
    ]
    table = Table().add("Urm", powers=1, items=items).foe()
    table.do("attack", "urm", [12, 2], target="ogre")
    table.do("use-power", "urm", [12, 12], targets=["ogre"])
    table.do("take-damage", "urm", [8], amount=12)
    table.do("use-decoction", "urm")
    assert (table.hp("ogre"), table.hp("urm"), table.items("urm")[1]) == (16, 8, ("darts", 0))
