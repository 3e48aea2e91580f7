from support.playing import Table


def test_each_derived_number_is_the_sum_of_its_breakdown():
    table = Table().add(
        "Ash", "fanged-deserter", abilities={"strength": -3}, items=["armor.heavy", "donkey"], extra_load=5
    )
    sheet = table["ash"]
    parts = {path: [(part.source, part.value) for part in each] for path, each in sheet.breakdowns.items()}
    assert parts["dr.agility"] == [
        ("Base", 12),
        ("Encumbered", 2),
        ("Heavy armor", 4),
        ("Fanged Deserter", 2),
    ]
    assert parts["load.items"] == [("Heavy armor", 1), ("Other things", 5)]
    assert (sheet.dr["agility"], sheet.load.items, sheet.load.capacity) == (20, 6, 5)


def test_the_actions_on_offer_follow_the_characters_state():
    table = Table().add("Ash", "fanged-deserter", items=["bow"])
    assert [table.can("ash", action) for action in ("bite", "attack", "broken", "equip", "unequip")] == [
        True,
        False,
        False,
        False,
        True,
    ]
    table.do("take-damage", "ash", amount=10)
    assert [table.can("ash", action) for action in ("bite", "test", "broken", "heal")] == [
        False,
        False,
        True,
        True,
    ]


def test_groups_hold_every_action_and_item_once():
    sheet = Table().add("Ash", items=["rope", "death", "unmet-fate", "sword"])["ash"]
    carried = [(group.name, len(group.members)) for group in sheet.groups if group.of == "inventory"]
    assert carried == [("Weapons", 1), ("Unclean scrolls", 1), ("Sacred scrolls", 1), ("Equipment", 1)]
    grouped = [action for group in sheet.groups if group.of == "actions" for action in group.members]
    assert sorted(grouped) == sorted(offer.action for offer in sheet.actions)


def test_a_player_sees_no_creatures_numbers_and_no_secret_creature():
    table = Table().add("Ash").foe(hp=4321, morale=9, armor="d6", attack="d12")
    table.do("add-creature", name="Lurker", hp=5, secret=True)
    table.play("start-combat")
    player = table.game.remote(player=True)
    shown = player.sheet("ogre").model_dump(exclude_defaults=True)
    assert shown == {"id": "ogre", "name": "Ogre", "kind": "creature", "status": "alive", "masked": True}
    party = player.party()
    assert [each.hp and each.hp.max for each in party.characters] == [10, None]
    assert "lurker" not in party.model_dump_json().lower()
