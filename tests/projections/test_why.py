"""What changed a field, and what differs between two entries."""

import pytest

from scvmledger import Refused
from scvmledger.projections import reader
from support.steps import add, do, hurt


def trail(game, field, character="vatan", **paging):
    return [(cause.entry, cause.value) for cause in game.why(character, field, **paging)]


def test_undone_entries_and_corrections_are_part_of_the_story(game):
    add(game, hp=8)
    first = hurt(game, 3).entry
    do(game, "gain", "vatan", silver=5)
    hurt(game, 2)
    game.undo(first, by="Ash", note="It missed.")
    causes = game.why("Vatan", "HP")
    assert [(each.entry, each.before, each.value, each.undone, each.ruled_again) for each in causes] == [
        (2, None, 8, False, False),
        (3, 8, 5, True, False),
        (5, 5, 3, False, True),
        (6, 3, 6, False, False),
    ]
    assert "(5 → 3)" in causes[2].text
    assert (causes[3].field, causes[3].by, causes[3].note) == ("hp.current", "Ash", "It missed.")


@pytest.mark.parametrize(
    ("name", "field", "value"),
    [
        ("omens", "pools.omens.current", 2),
        ("omens.max", "pools.omens.max", 2),
        ("Strength", "abilities.strength", 1),
        ("defense", "dr.defense", 14),
        ("dr.agility", "dr.agility", 14),
        ("load", "load.items", 1),
        ("capacity", "load.capacity", 9),
        ("max hp", "hp.max", 10),
        ("infected", "conditions.infected", False),
        ("status", "status", "alive"),
        ("class", "class", "classless"),
        ("Medium Armor.tier", "inventory.armor.medium.tier", 2),
        ("inventory.medium@2.equipped", "inventory.medium@2.equipped", True),
    ],
)
def test_a_field_is_found_by_the_names_that_people_use(game, name, field, value):
    add(game, abilities={"strength": 1}, pools={"omens": 2}, items=["armor.medium"])
    assert [(cause.field, cause.value) for cause in game.why("vatan", name)] == [(field, value)]


def test_an_item_is_followed_after_it_is_gone(game):
    add(game, items=["weapons.sword", "weapons.knife"])
    do(game, "unequip", "vatan", item="sword")
    do(game, "unequip", "vatan", item="knife")
    do(game, "lose", "vatan", item="sword")
    assert trail(game, "sword.equipped") == [(2, True), (3, False), (5, None)]
    assert trail(game, "Sword") == trail(game, "weapons.sword") == trail(game, "sword@2")
    assert trail(game, "sword")[0][1][0]["name"] == "Sword"


def test_the_clock_changes_what_is_left_of_an_effect(game):
    add(game)
    chill = {"name": "Grave chill", "modifiers": [{"to": "dr", "rolls": "presence", "value": 2}]}
    do(game, "apply", "vatan", effect=chill, duration="30 minutes")
    do(game, "advance", minutes=10)
    do(game, "advance", minutes=20)
    assert trail(game, "grave chill.remaining") == [(3, 30), (4, 20), (5, None)]
    assert trail(game, "dr.presence") == [(2, 12), (3, 14), (5, 12)]


def test_a_companions_fall_changes_its_owners_dr(game):
    pack = {
        "id": "hounds",
        "name": "Hounds",
        "companions": {"hound": {"hp": 3, "aura": {"rounds": 2, "modifiers": [{"to": "dr", "value": -2}]}}},
    }
    do(game, "configure", packs=[pack])
    born = add(game).entry
    do(game, "create-companion", "vatan", companion="hound", name="Fang")
    fight = do(game, "start-combat", order=["vatan", "fang"]).entry
    fall = hurt(game, 9, "fang").entry
    assert trail(game, "dr.defense") == [(born, 12), (fight, 10), (fall, 12)]


def test_pages_come_from_either_end(game):
    add(game)
    for _ in range(5):
        hurt(game, 1)
    assert trail(game, "hp", limit=2) == [(6, 6), (7, 5)]
    assert trail(game, "hp", limit=2, before=6) == [(4, 8), (5, 7)]
    assert trail(game, "hp", limit=2, after=0) == [(2, 10), (3, 9)]
    assert game.why("vatan", "hp", after=4, before=6)[0].before == 8


@pytest.mark.parametrize(("slip", "meant"), [("stregth", "strength"), ("sord", "Sword")])
def test_a_slip_gets_a_suggestion(game, slip, meant):
    add(game, items=["weapons.sword"])
    with pytest.raises(Refused) as caught:
        game.why("vatan", slip)
    assert (caught.value.code, meant in caught.value.hint) == ("not-found", True)


def test_no_sheet_is_made_where_the_field_cannot_have_changed(game, monkeypatch):
    add(game, hp=100)
    for _ in range(30):
        hurt(game, 1)
    made, sheet_of = [], reader.sheet_of
    monkeypatch.setattr(reader, "sheet_of", lambda *given: made.append(1) or sheet_of(*given))
    assert [len(trail(game, field)) for field in ("hp", "class", "dr.defense")] == [31, 1, 1]
    assert len(made) <= 5  # one to find each field, and one for each value that needs it


def test_a_diff_has_every_sheet_and_the_clock(game):
    add(game)
    hurt(game, 3)
    add(game, "Urm")
    do(game, "advance", minutes=5)
    do(game, "rename", "vatan", name="Ash")

    def found(*span, **more):
        return [(each.character, each.field, each.before, each.after) for each in game.diff(*span, **more)]

    assert found(2, 5) == [
        (None, "clock.minutes", 0, 5),
        ("vatan", "hp.current", 10, 7),
        ("urm", "exists", False, True),
    ]
    assert found(3, character="ash") == [("vatan", "name", "Vatan", "Ash")]
    assert found(3, 2) == [("vatan", "hp.current", 7, 10)]
    assert found(3, 3) == []
    with pytest.raises(Refused, match="no entry 9"):
        game.diff(2, 9)
