"""Taking characters in and out of a campaign, and files of our own making to do it with."""

import json
import re

import pytest

from scvmledger import Refused
from scvmledger.tools.formats.characters import read_characters, write_foundry, write_ocf

CORE = "mork-borg-core:"
OURS = "scvmledger.sheet"
PIN = {"id": "mork-borg-core", "version": "0.3.0"}
ABILITIES = ("strength", "agility", "presence", "toughness")


def encoded(document):
    return document if isinstance(document, bytes) else json.dumps(document).encode()


def bring(table, document):
    """Import a file, which rolls nothing. Gives the new ids, and the notes as one text."""
    reading = read_characters(encoded(document), table.game)
    outcome = table.game.do(reading.command)
    assert not outcome.rolls
    ids = [event.character for event in outcome.events if event.type == "CharacterCreated"]
    return ids, "\n".join(reading.notes)


def refusal(table, document, code="invalid"):
    with pytest.raises(Refused) as caught:
        read_characters(encoded(document), table.game)
    assert caught.value.code == code, caught.value.message
    return f"{caught.value.message} {caught.value.hint}"


def as_ocf(table, character=None):
    document = json.loads(write_ocf(table.game.reader(), character))
    check_ocf(document)
    return document


def as_actor(table, character):
    return json.loads(write_foundry(table.game.reader(), character))


def ocf(values=None, **parts):
    """A character called Tansy, with 5 HP."""
    values = {"hp.max": 5, "hp.current": 5, **(values or {})}
    return {
        "specVersion": "0.4.0",
        "id": "tansy",
        "packs": [PIN],
        "values": {id if ":" in id else CORE + id: value for id, value in values.items()},
        **parts,
    }


def entry(item, **more):
    return {"id": item.rpartition(".")[2], "item": item if ":" in item else CORE + item, **more}


def of_class(id, *options):
    picks = {"choices": {"feature": [{"option": each} for each in options]}} if options else {}
    return [entry(f"classes.{id}", **picks)]


def without_ours(document):
    rest = {key: held for key, held in document["extensions"].items() if key != OURS}
    return {key: part for key, part in {**document, "extensions": rest}.items() if part}


def actor(*items, type="character", name="Orla", **system):
    abilities = {ability: {"value": 0} for ability in ABILITIES}
    return {
        "name": name,
        "type": type,
        "system": {"abilities": abilities, "hp": {"max": 7, "value": 7}, **system},
        "items": [{"_id": f"item{n:012}", **item} for n, item in enumerate(items)],
    }


def thing(name, type="misc", **system):
    return {"name": name, "type": type, "system": system}


# Open Character Format's rules of validity, written apart from the reader.

_SWITCH, _COUNT, _DICE = (False, True), range(10**9), re.compile(r"\d+d\d+([-+]\d+(d\d+)?)*")
_NUMBER = range(-(10**9), 10**9)
_INPUTS = {
    **{f"abilities.{ability}": range(-3, 7) for ability in ABILITIES},
    "hp.max": range(1, 10**9),
    "hp.current": _NUMBER,
    **dict.fromkeys(("omens.max", "omens.current", "powers.max", "powers.current"), _COUNT),
    **dict.fromkeys(("silver.current", "load.extra", "condition.hungryDays"), _COUNT),
    **{f"condition.{id}": _SWITCH for id in ("starving", "infected", "philtre", "berserk")},
    **{f"daily.{id}": _SWITCH for id in ("boilingBlood", "college", "bible", "horn", "stones")},
    "condition.hemorrhage": range(3),
    "teeth.charges": range(5),
    "daily.truths": range(3),
}
_STATE = {
    "weapon": {"broken": _SWITCH},
    "shield": {"broken": _SWITCH},
    "armor": {"damage": range(4)},
    "scroll": {"summoned": _SWITCH},
    "equipment": {"uses": _COUNT, "hours": _COUNT},
}
_AMMO = ("arrows", "bolts")
_FIELDS = {  # * marks those that are required
    "weapon": {
        "damage*": _DICE,
        "ammo": _AMMO,
        **dict.fromkeys(("price", "attackDrModifier", "defenseDrModifier"), _NUMBER),
        **dict.fromkeys(("ranged", "twoHanded", "blocksPowers", "cursed", "poison", "sepsis"), _SWITCH),
        **dict.fromkeys(("skullSmash", "fromFeature"), _SWITCH),
    },
    "armor": {"tier*": range(1, 4), "price": _COUNT},
    "shield": {"price": _COUNT},
    "ammo": {"kind*": _AMMO},
    "equipment": {"load": _SWITCH, "damage": _DICE, "price": _COUNT},
    "scroll": {
        "kind*": ("unclean", "sacred"),
        "amountKind": ("damage", "healing", "temporary-hp", "bonus", "distance", "creatures"),
        "durationUnit": ("rounds", "minutes"),
        "durationAddsPresence": _SWITCH,
        **dict.fromkeys(("targets", "amount", "duration"), _DICE),
        **dict.fromkeys(("price", "resistDr"), _COUNT),
    },
    "decoction": {
        "amountKind": ("damage", "healing"),
        "durationUnit": ("rounds", "minutes", "hours"),
        "state": ("philtre", "berserk"),
        "amount": _DICE,
        "duration": _DICE,
        "curesInfection": _SWITCH,
        "resistDr": _COUNT,
    },
    "companion": {"hp": _COUNT, "attackDr": _COUNT, "defenseDr": _NUMBER, "damage": _DICE},
    "class": {
        **{f"{id}*": _DICE for id in (*ABILITIES, "hitDie", "omensDie", "silver", "weaponDie", "armorDie")},
        "scrollWeaponDie": _DICE,
        "scrollArmorDie": _DICE,
        "bestOf": range(5),
        **dict.fromkeys(("startingScroll", "getsBetter", "brews"), _SWITCH),
    },
}
_TOP = "specVersion id packs creating values features inventory applied followUps choices links homebrew"
_ENTRY = {"id", "item", "equipped", "quantity", "state", "choices", "templates", "fields", "grants"}


def _within(values, allowed):
    for key, value in values.items():
        among = allowed.get(key) or allowed[f"{key}*"]
        assert among.fullmatch(value) if among is _DICE else value in among, (key, value)
        assert isinstance(value, bool) == (among is _SWITCH), (key, value)
    assert {key[:-1] for key in allowed if key.endswith("*")} <= values.keys()


def _check_values(values):
    core = {id.removeprefix(CORE): value for id, value in values.items() if id.startswith(CORE)}
    _within(core, _INPUTS)
    for gauge, usual in (("hp", 1), ("omens", 0), ("powers", 0)):
        assert core.get(f"{gauge}.current", usual) <= core.get(f"{gauge}.max", usual)


def _homebrew_types(homebrew):
    content = homebrew.get("content", [])
    assert len({each["id"] for each in content}) == len(content)
    assert "i18n" not in homebrew or homebrew["defaultLanguage"]
    for each in content:
        assert re.fullmatch(r"[a-z0-9]+([-.][a-z0-9]+)*", each["id"])
        if each["type"] in _FIELDS:
            _within(each["fields"], _FIELDS[each["type"]])
    return {f"homebrew:{each['id']}": each["type"] for each in content}


def check_ocf(document):
    from scvmledger.tools.formats.characters.ocf.schema import TYPES

    assert document["specVersion"] == "0.4.0"
    if "characters" in document:
        characters = document["characters"]
        assert document.keys() <= {"specVersion", "characters", "packs", "extensions"}
        assert len({each["id"] for each in characters}) == len(characters)
        listed = [(pack["id"], pack["version"]) for pack in document["packs"]]
        assert len(set(listed)) == len(listed)
        for each in characters:
            assert all((pin["id"], pin["version"]) in listed for pin in each["packs"])
            check_ocf(each)
        return
    assert document.keys() <= {*_TOP.split(), "extensions"} and document["id"] and PIN in document["packs"]
    _check_values(document.get("values", {}))
    types = TYPES | _homebrew_types(document.get("homebrew", {}))
    others = {pin["id"] for pin in document["packs"]} - {PIN["id"]}
    features, inventory, applied, owed = (
        document.get(part, []) for part in ("features", "inventory", "applied", "followUps")
    )
    for ids in ([each["id"] for each in (*features, *inventory, *applied)], [each["id"] for each in owed]):
        assert len(set(ids)) == len(ids) and all(re.fullmatch(r"[A-Za-z0-9][\w-]*", id) for id in ids)
    for each in (*features, *inventory):
        assert each.keys() <= _ENTRY
        if each["item"].partition(":")[0] not in others:
            type = types[each["item"]]
            assert (type in ("class", "companion")) == (each in features)
            assert "equipped" not in each or type in ("weapon", "armor", "shield")
            _within(each.get("state", {}), _STATE.get(type, {}))
    for each in applied:
        assert each.keys() <= {"id", "source", "active", "state", "aura", "appliedBy"}
        assert each["source"] in types or each["source"].partition(":")[0] in others
    slots = {CORE + slot for slot in ("hound", "hawk", "poltroon", "barbarister", "hamfund")}
    assert all(slot in slots for slot in document.get("links", {}) if slot.startswith(CORE))
    assert all(re.fullmatch(r"@?[a-z0-9-]+([./][a-z0-9-]+)+", key) for key in document["extensions"])
