"""Open Character Format: what a file becomes, and what comes back out."""

import pytest

from scvmledger import Refused
from scvmledger.tools.formats.characters import write_foundry, write_ocf
from scvmledger.tools.formats.characters.ocf.schema import TYPES
from support.playing import Table, add_on
from support.travel import CORE, OURS, PIN, as_ocf, bring, entry, ocf, of_class, refusal, without_ours

HOUND = ocf({"hp.max": 10, "hp.current": 7}, id="fang", features=[entry("companions.ancient-gore-hound")])
OWNER = ocf(features=of_class("fanged-deserter", "ancient-gore-hound"), links={f"{CORE}hound": "fang"})
CAUSE = {
    "field": f"{CORE}omens.current",
    "by": -2,
    "requested": -2,
    "taken": -2,
    "reason": "requested",
    "clamped": False,
    "tags": [],
}


@pytest.fixture
def table():
    return Table()


def export_of(*characters, **more):
    return {"specVersion": "0.4.0", "characters": list(characters), "packs": [PIN], **more}


def test_a_character_arrives_as_one_entry_that_can_be_undone(table):
    file = ocf(
        {"abilities.strength": -2, "omens.max": 2, "omens.current": 1, "silver.current": 30, "load.extra": 1},
        features=of_class("gutterborn-scum", "dodging-death"),
        inventory=[
            entry("weapons.flail", equipped=True, state={"broken": True}),
            entry("weapons.knife"),
            entry("armor.medium", equipped=True, state={"damage": 1}),
            entry("ammo.bolts", quantity=0),
            entry("equipment.lantern", state={"hours": 3}),
            entry("equipment.medicine-chest"),
            entry("equipment.lard"),
            entry("equipment.donkey"),
        ],
    )
    bring(table, file)
    sheet = table["tansy"]
    flail, knife, _, bolts, lantern, chest, lard, _ = sheet.inventory
    assert (sheet.class_id, sheet.features, sheet.silver) == ("gutterborn-scum", ("dodging-death",), 30)
    assert (sheet.load.items, sheet.load.capacity, sheet.armor.tier, sheet.armor.base_tier) == (8, 6, 1, 2)
    assert (flail.broken, flail.equipped, knife.equipped, bolts.quantity) == (True, True, False, 0)
    assert (lantern.hours, chest.uses, lard.uses, table.pool("tansy")) == (3, 0, 5, (1, 2))
    assert without_ours(as_ocf(table, "tansy")) == file
    assert table.game.head == 2
    table.game.undo()
    assert not table.game.party().characters


def test_every_core_item_is_the_core_packs_own(table):
    carried = [id for id, type in TYPES.items() if type not in ("class", "companion", "boon")]
    file = ocf(inventory=[{"id": f"n{n}", "item": id} for n, id in enumerate(carried)])
    bring(table, file)
    assert len(TYPES) == 92
    assert [CORE + line.item for line in table["tansy"].inventory] == carried
    assert as_ocf(table, "tansy")["inventory"] == file["inventory"]


def test_conditions_and_daily_uses_hold_in_play(table):
    values = {"condition.infected": True, "condition.hemorrhage": 2, "condition.philtre": True}
    values |= {"condition.hungryDays": 1, "daily.truths": 1, "daily.college": True, "teeth.charges": 3}
    features = of_class("esoteric-hermit", "speaker-of-truths", "initiate-of-the-invisible-college")
    bring(table, ocf(values, features=features))
    sheet = table["tansy"]
    assert (sheet.conditions.infected, sheet.conditions.hemorrhage, sheet.dr["presence"]) == (True, 2, 16)
    assert table.effects("tansy") == [("philtre", None, None)]
    assert sheet.counters["teeth"].current == 3
    table.refuses("unavailable", "invisible-college", "tansy")
    table.do("speak-truth", "tansy")
    table.refuses("unavailable", "speak-truth", "tansy")
    out = as_ocf(table, "tansy")
    assert out["values"] == ocf(values | {"daily.truths": 2})["values"]
    assert [each["source"] for each in out["applied"]] == [f"{CORE}boons.clarity"]


def test_boons_work_and_those_that_are_off_are_kept(table):
    applied = [
        {"id": "g", "source": f"{CORE}boons.grace", "state": {"bonus": 4}, "appliedBy": "a-stranger"},
        {"id": "u", "source": f"{CORE}boons.unseen", "state": {"rounds": 2}, "appliedBy": "fang"},
        {"id": "c", "source": f"{CORE}boons.clarity", "active": False},
        {"id": "p", "source": f"{CORE}companions.poltroon", "aura": "capering", "appliedBy": "a-jester"},
    ]
    _, notes = bring(table, export_of(ocf(applied=applied), HOUND))
    assert [(e.effect, e.amount, e.remaining, e.by) for e in table["tansy"].effects] == [
        ("grace", 4, None, None),
        ("unseen", None, 2, "fang"),
    ]
    assert "the inactive boon 'clarity' and the aura 'capering'" in notes
    assert as_ocf(table, "tansy")["applied"] == applied
    assert table.do("test", "tansy", [9], ability="agility", grace="test").test.total == 13
    assert as_ocf(table, "tansy")["applied"] == applied[1:]


@pytest.mark.parametrize(
    ("hp", "owed", "follow_ups"),
    [
        (0, "broken", ("broken",)),
        (0, None, ()),
        (3, "broken", ()),
        (-1, "dodging-death", ("dodge-death",)),
        (0, "dodging-death", ()),
    ],
)
def test_a_roll_is_owed_only_if_the_file_says_so_and_it_has_not_lapsed(table, hp, owed, follow_ups):
    stored = [{"id": f"{owed}-1", "followUp": f"{CORE}{owed}"}] if owed else []
    features = of_class("gutterborn-scum", "dodging-death")
    _, notes = bring(table, ocf({"hp.current": hp}, features=features, followUps=stored))
    assert table["tansy"].follow_ups == follow_ups
    assert ("has lapsed" in notes) == bool(owed and not follow_ups)
    assert as_ocf(table, "tansy").get("followUps", []) == (stored if follow_ups else [])


def test_fate_is_escaped_once_for_each_omen_spent(table):
    owed = [{"id": "e-1", "followUp": f"{CORE}escaping-fate", "params": {"spent": 2}, "cause": CAUSE}]
    features = of_class("gutterborn-scum", "escaping-fate")
    bring(table, ocf({"omens.max": 3, "omens.current": 1}, features=features, followUps=owed))
    assert as_ocf(table, "tansy")["followUps"] == owed
    table.do("test", "tansy", [9], ability="agility", omen=True)
    *_, new = as_ocf(table, "tansy")["followUps"]
    assert (new["id"], new["params"], new["cause"].keys()) == ("escaping-fate-1", {"spent": 1}, CAUSE.keys())
    table.do("escape-fate", "tansy", [1, 2, 1])
    assert table.pool("tansy") == (2, 3)
    assert "followUps" not in as_ocf(table, "tansy")


def test_a_linked_companion_comes_and_goes_with_its_owner(table):
    assert bring(table, export_of(OWNER, HOUND))[0] == ["tansy", "fang"]
    assert (table["tansy"].links, table.hp("fang")) == ({"ancient-gore-hound": "fang"}, 7)
    assert table.do("companion-attack", "fang", [10, 5]).data["damage"] == 5
    assert [without_ours(each) for each in as_ocf(table, "tansy")["characters"]] == [OWNER, HOUND]


def test_a_link_finds_a_companion_that_came_earlier(table):
    bring(table, HOUND)
    bring(table, OWNER)
    assert table["tansy"].links == {"ancient-gore-hound": "fang"}


def test_a_link_to_nobody_is_reported_and_written_back(table):
    assert "is not in the file or the campaign" in bring(table, OWNER)[1]
    assert table["tansy"].follow_ups == ("create-companion",)
    assert without_ours(as_ocf(table, "tansy")) == OWNER
    assert "the companion that tansy came without" in bring(table, HOUND)[1]


def test_the_same_file_again_makes_new_sheets_that_are_linked_to_each_other(table):
    bring(table, export_of(OWNER, HOUND))
    ids, notes = bring(table, as_ocf(table))
    assert ids == ["tansy-2", "fang-2"] and "already has this character as tansy" in notes
    assert table["tansy-2"].links == {"ancient-gore-hound": "fang-2"}
    first, _, second, second_hound = as_ocf(table)["characters"]
    assert (first["id"], second["links"]) == ("tansy", {f"{CORE}hound": second_hound["id"]})


def test_what_is_not_played_comes_out_unchanged_beside_what_play_changed(table):
    file = ocf(
        {"heresy:doom": 3, "homebrew:marks": ["a", 1]},
        packs=[PIN, {"id": "heresy", "version": "2.0.0-rc.1"}],
        creating=True,
        features=[*of_class("classless"), entry("heresy:curses.rot", state={"stage": 2})],
        inventory=[
            entry("heresy:gear.censer", equipped=True, state={"smoke": 1}, fields={"hue": "green"}),
            entry("weapons.sword", equipped=True, templates=["heresy:rusty"]),
            entry("equipment.food", quantity=3),
        ],
        applied=[{"id": "hex", "source": "heresy:hexes.bile"}],
        followUps=[{"id": "rot-1", "followUp": "heresy:curses.rot#spread", "to": "applied"}],
        choices={"patron": [{"option": 2}]},
        links={"heresy:imp": "https://example.org/imp"},
        homebrew={"rules": {"fields": {"marks": {"type": "set"}}}},
        extensions={"org.example": {"name": "Tansy Nine-Toes", "x": [None, 1.5, {}]}, "@a/b": None},
    )
    [id], notes = bring(table, file)
    for named in (
        "heresy:doom",
        "curses.rot",
        "gear.censer",
        "templates",
        "bile",
        "#spread",
        "patron",
        "imp",
    ):
        assert named in notes
    assert table[id].name == "Tansy Nine-Toes"
    assert without_ours(as_ocf(table, id)) == file
    table.do("take-damage", id, amount=2, direct=True)
    table.do("use", id, item="food")
    table.do("unequip", id, item="sword")
    file["values"][f"{CORE}hp.current"] = 3
    file["inventory"][1]["equipped"], file["inventory"][2]["quantity"] = False, 2
    assert without_ours(as_ocf(table, id)) == file
    table.add("Urm").do("give", id, item="censer", target="urm")
    given = as_ocf(table, "urm")
    assert (given["inventory"], given["packs"]) == (file["inventory"][:1], file["packs"])


def test_an_exports_own_extensions_and_pack_details_come_back(table):
    packs = [PIN | {"url": "https://example.org/core.json"}]
    bring(table, export_of(ocf(), packs=packs, extensions={"org.example": [1]}))
    out = as_ocf(table)
    assert (out["packs"], out["extensions"]) == (packs, {"org.example": [1]})


def test_an_older_pack_is_upgraded(table):
    old = {"specVersion": "0.2.0", "packs": [PIN | {"version": "0.1.2"}]}
    _, notes = bring(table, ocf({"tests.truth": True, "tests.horn": False}) | old)
    assert "tests.truth" in notes and "tests.horn" not in notes
    assert without_ours(as_ocf(table, "tansy")) == ocf()


def test_mistakes_in_a_file_are_reported_and_its_export_is_valid(table):
    file = ocf(
        {
            "abilities.agility": 9,
            "hp.current": 8,
            "omens.current": 2,
            "load.items": 3,
            "silver.current": "12",
        },
        features=of_class("heretical-priest", "wizard-teeth"),
        inventory=[
            entry("weapons.mace", equipped=True),
            entry("weapons.ray-gun"),
            entry("equipment.rope", equipped=True, state={"frayed": True}),
            entry("equipment.rope"),
            entry("armor.light", equipped=True, state={"damage": 3}),
            entry("armor.heavy", equipped=True),
        ],
        links={f"{CORE}cat": "tom"},
    )
    _, notes = bring(table, file)
    for said in ("Agility is 9", "HP is 8", "omens is 2", "load.items", "wizard-teeth", "mace", "ray-gun"):
        assert said in notes
    for said in ("cannot be equipped", "frayed", "used twice", "damage to", "one suit", ":cat"):
        assert said in notes
    sheet = table["tansy"]
    assert (sheet.abilities["agility"], sheet.hp.current, sheet.silver, sheet.features) == (6, 5, 12, ())
    assert len(as_ocf(table, "tansy")["inventory"]) == len(sheet.inventory) == 6


def test_omens_wait_in_a_campaign_that_has_none():
    table, file = Table("fortune-and-necessity"), ocf({"omens.max": 2, "omens.current": 1})
    assert "the pool 'omens'" in bring(table, file)[1]
    assert without_ours(as_ocf(table, "tansy")) == file


def test_a_new_class_replaces_the_one_that_came(table):
    bring(table, ocf(features=of_class("gutterborn-scum", "cowards-jab")))
    table.do("edit", "tansy", set={"class": "heretical-priest", "features": ["crucifix"]})
    [now] = as_ocf(table, "tansy")["features"]
    assert now["item"] == f"{CORE}classes.heretical-priest"
    assert now["choices"] == {"feature": [{"option": "crucifix"}]}


def test_imported_supplies_stack_with_new_ones(table):
    bring(table, ocf(inventory=[entry("ammo.arrows", quantity=3)]))
    table.do("gain", "tansy", item="arrows", quantity=4)
    assert as_ocf(table, "tansy")["inventory"] == [entry("ammo.arrows", quantity=7)]


@pytest.mark.parametrize(
    ("id", "name"),
    [
        ("old-nan", "Old Nan"),
        ("5b0c7c1e-3f0a-4d55", "Gutterborn Scum"),
        ("https://example.org/a", "Gutterborn Scum"),
    ],
)
def test_a_name_is_made_up_where_the_file_has_none(table, id, name):
    [made], notes = bring(table, ocf(id=id, features=of_class("gutterborn-scum", "cowards-jab")))
    assert table[made].name == name and "gives no name" in notes


def test_another_apps_edits_stand_and_the_rest_of_our_extension_holds(table):
    effects = [{"effect": "philtre", "duration": "2 hours"}, {"effect": "blind", "duration": "1 hour"}]
    items = ["mace", "whip", {"item": "club", "expires": "3 hours"}]
    table.add("Vatan", items=items, effects=effects, conditions={"injuries": ["lost an eye"]})
    file = as_ocf(table, "vatan")
    file["values"][f"{CORE}hp.current"] = 4
    file["values"][f"{CORE}condition.philtre"] = False
    file["homebrew"]["content"][0]["fields"]["damage"] = "1d12"
    file["extensions"]["org.example"] = {"name": "Vatan the Lesser"}
    del file["inventory"][2]
    there = Table()
    [id], notes = bring(there, file)
    sheet = there[id]
    assert (sheet.name, sheet.hp.current, sheet.conditions.injuries) == (
        "Vatan the Lesser",
        4,
        ("lost an eye",),
    )
    assert [(line.item, line.damage) for line in sheet.inventory] == [
        ("custom.mace", "d12"),
        ("weapons.whip", "d2"),
    ]
    assert there.effects(id) == [("blind", 1, "hours")]
    assert "Another app changed" in notes


def test_a_rename_here_outlasts_the_name_in_another_apps_extension(table):
    bring(table, ocf(extensions={"org.example": {"name": "Tansy"}}))
    table.do("rename", "tansy", name="Old Tansy")
    there = Table()
    bring(there, as_ocf(table, "tansy"))
    assert there["tansy"].name == "Old Tansy"


def test_what_needs_a_missing_pack_keeps_its_numbers():
    pack = add_on(
        effects={"holy": {}},
        features={"halo": {"class": "classless"}},
        items={
            "flamberge": {"type": "weapon", "damage": "d12", "flags": ["ignores-armor"]},
            "rod": {"type": "weapon", "damage": "d3", "use": [{"apply": "holy"}]},
        },
    )
    here, there = Table(pack).add("Vatan", "classless", "halo", items=["flamberge", "rod"]), Table()
    _, notes = bring(there, as_ocf(here, "vatan"))
    assert [line.damage for line in there["vatan"].inventory] == ["d12", "d3"]
    assert "'Flamberge' is in none of" in notes and "'Rod' keeps its numbers" in notes
    home = Table(pack)
    bring(home, as_ocf(there, "vatan"))
    assert home["vatan"].features == ("halo",)


def test_someone_who_is_down_stays_down_only_where_there_is_a_fight(table):
    table.add("Vatan", hp=4).foe().do("start-combat", order=["ogre", "vatan"])
    table.do("take-damage", "vatan", amount=4, direct=True)
    table.do("broken", "vatan", {"broken": [1], "rounds": [3], "recovery": [2]})
    file, calm = as_ocf(table, "vatan"), Table()
    assert "gets up" in bring(calm, file)[1]
    bring(table, file)
    assert (calm.hp("vatan"), table.hp("vatan-2"), table["vatan-2"].conditions.down) == (2, 0, 3)


def test_a_player_cannot_export_a_creature_or_learn_of_a_secret_one(table):
    table.add("Vatan").foe("Ogre").do("add-creature", name="Lurker", hp=9, secret=True)
    table.do("create-companion", "vatan", sheet="ogre")
    table.do("apply", "vatan", effect="unseen", duration="2 rounds", applier="lurker", secret=True)
    player = table.game.remote(player=True).reader()
    for write in (write_ocf, write_foundry):
        for name, code in (("ogre", "forbidden"), ("lurker", "not-found")):
            with pytest.raises(Refused) as caught:
                write(player, name)
            assert caught.value.code == code
    for content in (write_ocf(player, None), write_ocf(player, "vatan")):
        assert b"characters" not in content and b"appliedBy" not in content
    assert len(as_ocf(table, "vatan")["characters"]) == 2


def test_an_empty_party_is_not_exported(table):
    with pytest.raises(Refused, match="no character in play"):
        as_ocf(table.foe())


def test_what_a_command_put_into_foreign_does_not_spoil_an_export(table):
    junk = {"ocf": "[1]", "foundry": '{"name": 3}', "scvmledger": "{", "ocf-export": "7"}
    table.add("Vatan", foreign=junk, items=[{"item": "rope", "foreign": junk}])
    assert as_ocf(table, "vatan")["inventory"][0]["item"] == f"{CORE}equipment.rope"
    assert b'"Rope"' in write_foundry(table.game.reader(), "vatan")


@pytest.mark.parametrize(
    ("file", "cause"),
    [
        (ocf(specVersion="0.5.0"), "newer than 0.4.0"),
        (export_of(ocf(), specVersion="1.0.0", novelty=1), "newer than 0.4.0"),
        (ocf(packs=[PIN | {"version": "0.10.0"}]), "newer than 0.3.0"),
        (ocf(extensions={OURS: {"version": 2}}), "newer scvmledger"),
        (ocf(packs=[{"id": "srd-5", "version": "1.0.0"}]), "another game: it uses srd-5"),
        (ocf(name="Tansy"), "there is no `name`"),
        (ocf({"hp.max": True}), "hp.max must be a whole number"),
        (ocf({"hp.max": 2.5}), "hp.max must be a whole number"),
        (ocf({"condition.infected": "a little"}), "must be true or false"),
        (ocf({"hp.max": None}), "a value is text"),
        (ocf(inventory=[entry("weapons.bow", quantity=-1)]), "inventory.0.quantity"),
        (ocf(inventory=[{"id": "bow", "item": "bow"}]), "is not an item's id"),
        (export_of(ocf(), ocf()), "Two characters in the file have the id 'tansy'"),
        (export_of(HOUND, ocf(features=3)), "character 2 of the file"),
    ],
)
def test_a_file_that_cannot_be_read_is_refused_with_the_cause(table, file, cause):
    assert cause in refusal(table, file)
