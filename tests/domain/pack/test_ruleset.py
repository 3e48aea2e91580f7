import re
from pathlib import Path

import pytest

import scvmledger.domain
from scvmledger import Refused
from scvmledger.domain.commands import ACTIONS
from scvmledger.domain.names import folded
from scvmledger.domain.pack import Pack, Ruleset
from scvmledger.domain.pack.checks import BUILT_IN_ACTIONS
from scvmledger.domain.rules import all_actions
from scvmledger.packs.loader import CORE, load_pack, shipped
from support.playing import add_on


def rules_with(**sections) -> Ruleset:
    return Ruleset([load_pack(CORE), Pack.model_validate(add_on(**sections))])


def problems(**sections) -> list[dict]:
    with pytest.raises(Refused) as caught:
        rules_with(**sections)
    return caught.value.details["problems"]


@pytest.mark.parametrize("id", shipped())
def test_a_pack_survives_being_stored(id):
    stored = load_pack(id).model_dump_json(exclude_unset=True)
    again = Pack.model_validate_json(stored)
    assert (again, again.model_dump_json(exclude_unset=True)) == (load_pack(id), stored)


def test_every_bad_reference_is_reported_at_once_with_its_place():
    found = problems(
        features={"gills": {"class": "fanged-desserter", "actions": ["swim"]}},
        actions={
            "dive": {"steps": [{"test": "agility", "failure": [{"damage": "$depth"}, {"apply": "dizy"}]}]}
        },
    )
    assert {each["pack"] for each in found} == {"add-on"}
    assert {".".join(map(str, each["path"])): each["hint"] for each in found} == {
        "features.gills.actions.0": None,
        "features.gills.class": "Did you mean fanged-deserter?",
        "actions.dive.steps.0.failure.0.damage": None,
        "actions.dive.steps.0.failure.1.apply": "Did you mean dizzy?",
    }


def reapplying(effect: str) -> dict:
    return {"triggers": [{"when": "expire", "steps": [{"apply": effect}]}]}


@pytest.mark.parametrize(
    ("sections", "words"),
    [
        ({"effects": {"tick": reapplying("tock"), "tock": reapplying("tick")}}, "without end"),
        ({"tables": {"maze": {"items": [{"table": "maze"}]}}}, "circle"),
        ({"actions": {"undo": {}}}, "built-in"),
        ({"items": {"pistol": {"type": "weapon", "damage": "d8", "ammo": "shot"}}}, "ammunition"),
        ({"items": {"copy": {"like": "original"}, "original": {}}}, "defined before"),
        ({"items": {"weapons.femur": None}}, "no item 'weapons.femur'"),
    ],
)
def test_a_pack_that_could_not_be_played_is_refused(sections, words):
    assert words in problems(**sections)[0]["message"]


def test_a_later_pack_changes_only_the_fields_that_it_gives():
    sword = rules_with(items={"weapons.sword": {"price": 1}}).items["weapons.sword"]
    assert (sword.name, sword.damage, sword.price) == ("Sword", "d6", 1)


def test_the_core_pack_is_whole():
    rules = rules_with()
    types = [item.type for item in rules.items.values()]
    counts = (
        len(rules.classes),
        len(rules.features),
        len(rules.companions),
        types.count("scroll"),
        types.count("decoction"),
    )
    assert counts == (7, 30, 5, 20, 8)
    assert {f"{section}.{id}" for section, id in rules.origins if id} <= load_pack(CORE).text["en"].keys()


def test_every_built_in_action_is_reserved():
    assert ACTIONS.keys() == BUILT_IN_ACTIONS


def test_every_action_is_described_and_its_examples_are_valid():
    for action in all_actions(rules_with()):
        fields = action.command.model_fields
        assert action.summary and action.examples, action.name
        assert [name for name in fields if name != "action" and not fields[name].description] == []
        for example in action.examples:
            action.command.model_validate({"action": action.name, **example})


def test_no_python_in_the_domain_names_what_a_pack_defines():
    ordinary_words = {"death"}
    named: set[str] = set()
    for id in shipped():
        pack = load_pack(id)
        arms = [
            key for key, item in pack.items.items() if item and item.type in ("weapon", "scroll", "decoction")
        ]
        named |= {
            key.rpartition(".")[2]
            for key in (*pack.classes, *pack.features, *pack.pools, *pack.companions, *arms)
        }
    assert len(named) > 90
    found = {
        (file.name, name)
        for file in Path(scvmledger.domain.__file__).parent.rglob("*.py")
        for text in [
            "-" + folded(re.sub(r"([a-z])([A-Z])", r"\1 \2", file.read_text(encoding="utf-8"))) + "-"
        ]
        for name in named - ordinary_words
        if f"-{name}-" in text
    }
    assert found == set()
