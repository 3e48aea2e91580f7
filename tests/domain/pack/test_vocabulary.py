"""What a GM can say in a pack, shown on inventions that the core pack has nothing like."""

from support.playing import Table, add_on

ANCHORITE = add_on(
    classes={
        "anchorite": {
            "armor": "d2+2",
            "flags": ["never-hungry", "never-infected", "heals-only-by-resting"],
            "modifiers": [{"to": "armor-limit", "rolls": "sacred", "value": 2}],
            "triggers": [
                {"when": "creation.scroll", "steps": [{"draw": "sacred-scrolls"}]},
                {"when": "get-better", "steps": [{"adjust": "max-hp", "by": 1}]},
            ],
        }
    },
    items={
        "flamberge": {"like": "weapons.sword", "attack_dr": -2, "crit": 3},
        "needle": {
            "type": "weapon",
            "damage": "d4",
            "load": False,
            "flags": ["ignores-armor", "damage-twice"],
        },
        "knots": {
            "uses": "3d6",
            "triggers": [
                {
                    "when": "broken",
                    "steps": [
                        {"adjust": "uses", "by": "-d6", "as": "untied"},
                        {"heal": "$untied", "always": True},
                    ],
                }
            ],
        },
        "lye": {
            "uses": 2,
            "use": [
                {
                    "test": "presence",
                    "success": [
                        {"damage": "d8"},
                        {
                            "apply": {
                                "name": "Burning",
                                "triggers": [{"when": "expire", "steps": [{"damage": "d8", "to": "self"}]}],
                            },
                            "to": "target",
                            "duration": "1 round",
                        },
                    ],
                }
            ],
        },
        "skull": {"limit": {"uses": "presence+d4"}},
        "carapace": {
            "type": "armor",
            "tier": 3,
            "defense_dr": 0,
            "triggers": [
                {"when": "broken", "steps": [{"lose": "this"}]},
                {"when": "wounded", "steps": [{"damage": "d4"}]},
            ],
        },
    },
)


def anchorite(*items, **sheet) -> Table:
    return Table(ANCHORITE).add("Ash", "anchorite", items=list(items), **sheet).foe(armor="d2", attack="d12")


def test_an_add_on_class_is_drawn_with_the_others_and_has_its_own_creation_steps():
    table = Table(ANCHORITE)
    dice = {"class": [7], "armor": [2], "sacred-scrolls": [4], "weapon": [1], "equipment-3": [5]}
    table.play("create-character", None, dice, name="Ash")
    assert table.items("ash")[:3] == [("femur", 1), ("heavy", 1), ("aegis-of-sorrow", 1)]


def test_a_class_has_its_own_part_of_getting_better():
    table = anchorite()
    table.do("get-better", "ash", [1] * 11)
    assert table["ash"].hp.max == 11


def test_flags_switch_off_hunger_infection_and_healing():
    table = anchorite(hp={"current": 1, "max": 9})
    table.play("advance", days=4, fed=False)
    table.do("apply", "ash", effect="infection")
    table.do("heal", "ash", amount=5)
    table.do("rest", "ash", [2])
    assert table.hp("ash") == 3


def test_an_armor_limit_can_be_for_one_kind_of_scroll():
    table = anchorite("armor.heavy", "enochian-syntax", "death", powers=2)
    table.do("use-power", "ash", [12], scroll="enochian-syntax")
    table.refuses("unavailable", "use-power", "ash", scroll="death")


def test_weapons_can_triple_ignore_armor_and_roll_twice():
    table = anchorite("flamberge", "needle")
    assert table.do("attack", "ash", [20, 4], weapon="flamberge").data["damage"] == 12
    table.do("attack", "ash", [12, 1, 3], weapon="needle", target="ogre")
    assert (table.hp("ogre"), table["ash"].load.items) == (27, 1)


def test_a_trigger_can_spend_charges_in_place_of_being_broken():
    table = anchorite({"item": "knots", "uses": 2})
    table.do("take-damage", "ash", [5], amount=10)
    assert (table.hp("ash"), table["ash"].inventory[0].uses, table["ash"].follow_ups) == (2, 0, ())


def test_an_item_can_burn_now_and_next_round():
    table = anchorite("lye")
    table.do("use", "ash", [12, 8, 1], item="lye", target="ogre")
    table.do("advance", None, [5, 2], rounds=1)
    assert (table.hp("ogre"), table["ash"].inventory[0].uses) == (20, 1)


def test_an_item_can_have_a_rolled_number_of_uses_a_day():
    table = anchorite("skull", abilities={"presence": 1})
    table.do("use", "ash", [1], item="skull")
    table.do("use", "ash", item="skull")
    table.refuses("unavailable", "use", "ash", item="skull")


def test_armor_can_strike_back_and_be_lost_with_its_wearer():
    table = anchorite("carapace")
    assert table.do("defend", "ash", [2, 11, 1, 4, 1], attacker="ogre").test.dr == 12
    assert (table.hp("ogre"), table.items("ash"), table["ash"].follow_ups) == (27, [], ("broken",))


def test_a_trigger_can_ask_first_while_its_item_has_charges():
    steps = [{"adjust": "uses", "by": -1}, {"heal": 2}]
    charm = {"uses": 1, "triggers": [{"when": "wounded", "ask": "charm", "steps": steps}]}
    table = Table(add_on(items={"charm": charm})).add("Ash", items=["charm"])
    table.do("take-damage", "ash", amount=3)
    assert table.hp("ash") == 7
    paused = table.do("take-damage", "ash", amount=3, ask=["choices"])
    assert (paused.pending.question, paused.pending.options) == ("charm", ("pass", "use"))
    table.do("answer", "ash", answers={"charm": "use"})
    assert table.hp("ash") == 6
    assert table.do("take-damage", "ash", amount=3, ask=["choices"]).status == "done"
    assert table.game.verify().valid


def test_an_effect_without_a_count_of_rounds_acts_each_round_of_a_fight_and_only_there():
    bleeding = {"triggers": [{"when": "round", "steps": [{"damage": 1, "to": "self"}]}]}
    table = Table(add_on(effects={"bleeding": bleeding})).add("Ash").foe()
    table.do("start-combat", order=["ash", "ogre"])
    table.do("apply", "ash", effect="bleeding")
    table.turns(4)
    assert table.hp("ash") == 8
    table.do("end-combat")
    table.do("advance", minutes=1)
    assert (table.hp("ash"), table.effects("ash")) == (8, [("bleeding", None, None)])


def test_a_features_armor_is_put_on_unless_some_is_worn():
    crab = add_on(
        classes={"crab": {"armor": "d2"}},
        features={"plates": {"class": "crab", "items": ["plates"]}},
        items={"plates": {"type": "armor", "tier": 3}},
    )
    table = Table(crab)
    for name, face in (("Bare", 1), ("Clad", 2)):
        table.play("create-character", None, {"armor": [face]}, name=name, class_="crab")
    assert (table["bare"].armor.tier, table["clad"].armor.tier) == (3, 1)
