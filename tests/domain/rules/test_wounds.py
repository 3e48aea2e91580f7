import pytest

from support.playing import Table, types


def broken_vatan(**sheet) -> Table:
    table = Table().add("Vatan", hp=3, **sheet).add("Urm", items=["medicine-chest"])
    table.do("take-damage", "vatan", amount=3, direct=True)
    return table


def test_several_shields_take_off_one_and_direct_damage_passes_them():
    table = Table().add("Vatan", items=["shield", "shield", "armor.heavy"])
    table.do("take-damage", "vatan", [2], amount=6)
    table.do("take-damage", "vatan", amount=2, direct=True)
    assert table.hp("vatan") == 5
    assert table.do("take-damage", "vatan", amount=0).events == ()


def test_whoever_owes_the_broken_roll_does_nothing_else_until_healed():
    table = broken_vatan()
    table.refuses("unavailable", "test", "vatan", ability="strength")
    table.refuses("unavailable", "rest", "vatan")
    table.do("advance", hours=1)
    table.do("heal", "vatan", amount=1)
    assert table["vatan"].follow_ups == ()


@pytest.mark.parametrize(
    ("dice", "result", "hp", "injuries"),
    [
        ([1, 2, 4], "unconscious", 3, ()),
        ([2, 5, 1, 2], "maimed", 2, ("limb",)),
        ([2, 6, 1, 1], "maimed", 1, ("eye",)),
        ([3, 1], "hemorrhage", 0, ()),
        ([4], "dead", -1, ()),
    ],
)
def test_the_broken_table_outside_a_fight(dice, result, hp, injuries):
    table = broken_vatan()
    assert table.do("broken", "vatan", dice).result == result
    assert (table.hp("vatan"), table["vatan"].conditions.injuries, table["vatan"].follow_ups) == (
        hp,
        injuries,
        (),
    )


@pytest.mark.parametrize(
    ("waking", "hp"),
    [({"action": "end-combat"}, 3), ({"action": "heal", "character": "vatan", "amount": 1}, 1)],
)
def test_the_unconscious_cannot_act_until_healed_or_the_fight_ends(waking, hp):
    table = broken_vatan()
    table.do("start-combat", order=["urm", "vatan"])
    table.do("broken", "vatan", [1, 3, 3])
    table.turns(1)
    assert table["vatan"].conditions.down == 2
    table.refuses("unavailable", "defend", "vatan", damage="d4")
    table.do(**waking)
    assert (table.hp("vatan"), table["vatan"].conditions.down) == (hp, 0)


def test_healing_does_not_stop_a_hemorrhage_and_a_medicine_chest_does():
    table = broken_vatan(conditions={"infected": True})
    table.do("broken", "vatan", [3, 2])
    table.do("heal", "vatan", amount=1)
    assert table["vatan"].conditions.hemorrhage == 2
    table.do("treat", "urm", [1], target="vatan", item="medicine chest")
    conditions = table["vatan"].conditions
    assert (table.hp("vatan"), conditions.hemorrhage, conditions.infected) == (2, 0, False)
    assert table["urm"].inventory[0].uses == 3


def test_treated_on_the_gms_word_they_stay_at_zero_and_owe_nothing():
    table = broken_vatan()
    table.do("broken", "vatan", [3, 1])
    table.do("treat", "vatan")
    table.do("advance", hours=3)
    assert (table["vatan"].status, table["vatan"].follow_ups) == ("broken", ())
    table.refuses("unavailable", "treat", "vatan")


def test_a_second_hemorrhage_buys_no_time():
    table = broken_vatan(conditions={"hemorrhage": 1})
    table.do("broken", "vatan", [3, 2])
    assert table["vatan"].conditions.hemorrhage == 1


def test_rest_heals_by_its_length_and_not_while_infected():
    table = Table().add("Vatan", hp={"current": 1, "max": 20})
    assert table.do("rest", "vatan", [4]).rolls[0].expression == "d4"
    assert table.do("rest", "vatan", [6], length="long").rolls[0].expression == "d6"
    table.do("apply", "vatan", effect="infection")
    assert types(table.do("rest", "vatan")) == []
    assert (table.hp("vatan"), table.game.party().clock.minutes) == (11, 0)


def test_the_dead_roll_nothing_at_dawn_and_only_an_edit_brings_them_back():
    table = Table().add("Vatan")
    table.do("take-damage", "vatan", amount=11)
    table.refuses("dead", "rest", "vatan")
    table.do("new-day", fed=False)
    table.do("edit", "vatan", set={"hp.current": 0})
    assert (table["vatan"].follow_ups, table["vatan"].cause_of_death) == (("broken",), None)


def test_preventing_death_by_a_poisoned_blow_prevents_its_poison_too():
    table = Table("fortune-and-necessity").add("Rex", items=["snake-skin-dagger"])
    table.add("Tal", hp=1, pools={"necessity": 1})
    table.do("attack", "rex", [20, 1], target="tal", answers={"death": "prevent"})
    assert (table.hp("tal"), table.pool("tal", "necessity")) == (1, (0, 1))
