"""Character files as people save them, cut off, oversized, and wrong in any one place."""

import json
import random
from copy import deepcopy

import pytest
import yaml

from scvmledger import Refused
from scvmledger.tools.formats.characters import documents, read_characters, write_foundry, write_ocf
from support.cli import scvm
from support.playing import Table
from support.travel import as_actor, as_ocf, bring, encoded, entry, ocf, refusal

WRONG = (None, True, -1, 10**30, 1.5, "", " ", "x" * 300, "d6", [], [[]], ["x"], {}, {"x": {}})


@pytest.fixture
def table():
    items = ["mace", "light", {"item": "lantern", "hours": 2}, {"name": "Venom", "like": "red-poison"}]
    effects = [{"effect": "grace", "amount": 2}, {"effect": {"name": "Hex"}, "duration": "1 hour"}]
    table = Table().add("Ödön", "fanged-deserter", "ancient-gore-hound", items=items, effects=effects)
    table.do("create-companion", "odon")
    return table.foe(attack="d6", armor="d2", morale=7)


@pytest.mark.parametrize("as_yaml", [False, True])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_byte_order_mark_and_windows_lines_change_nothing(table, as_yaml, encoding):
    clean = write_ocf(table.game.reader(), None, yaml=as_yaml)
    saved = f"\n{clean.decode()}\n".replace("\n", "\r\n").encode(encoding)
    assert read_characters(saved, table.game) == read_characters(clean, table.game)


def test_yaml_says_the_same_as_json_to_any_reader():
    texts = ["no", "1e3", "0o17", "~", "tRue", "2020-01-01", "a: b", " a", "a\n\nb\x85", "", "Ödön 🜏", "007"]
    table = Table()
    bring(table, ocf(extensions={"org.example": {text: [text, 1e-7, None] for text in texts}}))
    content = write_ocf(table.game.reader(), "tansy", yaml=True)
    assert yaml.safe_load(content) == as_ocf(table, "tansy")
    bring(table, content)
    assert (
        as_ocf(table, "tansy-2")["extensions"]["org.example"]
        == yaml.safe_load(content)["extensions"]["org.example"]
    )


def test_an_export_that_is_cut_off_anywhere_is_refused(table):
    reader = table.game.reader()
    for content in (write_ocf(reader, "odon"), write_foundry(reader, "odon")):
        for end in range(1, len(content) - 1, 29):
            assert "cut off" in refusal(table, content[:end])
    lines = write_ocf(reader, "odon", yaml=True).splitlines(keepends=True)
    for end in range(1, len(lines)):
        refusal(table, b"".join(lines[:end]))


@pytest.mark.parametrize(
    ("content", "code", "cause"),
    [
        (b"Dear diary", "invalid", "neither"),
        (b"[]", "invalid", "neither"),
        (b'{"title": "x"}', "invalid", "neither"),
        (b'{"id": 1,}', "invalid", "line 1, column"),
        (b'{"id": 1, "id": 2}', "invalid", "'id' twice"),
        (b'{"id": "\xe5 "}', "invalid", "UTF-8"),
        (b'{"id": "\\ud800"}', "invalid", "half of a Unicode character"),
        (b'// Tansy\n{"id": 1}', "invalid", "Line 1 has a comment"),
        (b'{"id": NaN}', "invalid", "JSON does not have"),
        (b'{"id": %b}' % (b"9" * 5000), "too-large", "digits"),
        (b'{"id": %b}' % (b"[" * 64 + b"]" * 64), "too-large", "64 deep"),
        (b"[" * 100_000, "too-large", "64 deep"),
        (b" " * 16_000_001, "too-large", "16,000,000 bytes"),
        (b"<!doctype html>\n<style>\n  a: b: c", "invalid", "neither"),
        (b"\x89PNG\r\n\x1a\n", "invalid", "UTF-8"),
        (b"specVersion: 0.4.0\nid: a: b", "invalid", "not valid YAML"),
        (ocf(inventory=[entry("equipment.rope")] * 501), "too-large", "500"),
        (ocf(extensions={"org.example": "x" * 1_000_000}), "too-large", "1,000,000 characters"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_not_a_character_file_or_is_past_a_limit_is_refused(content, code, cause):
    assert cause in refusal(Table(), content, code)


def laden(characters, items):
    table = Table()
    for number in range(characters):
        table.game.do({"action": "add-character", "name": f"C{number}", "hp": 1, "items": ["sword"] * items})
    return table.game


@pytest.mark.soak
def test_the_most_characters_with_the_most_gear_go_out_and_come_in():
    sheets = read_characters(write_ocf(laden(200, 500).reader(), None), Table().game).command["sheets"]
    assert [len(sheet["items"]) for sheet in sheets] == [500] * 200


def test_an_export_gives_up_its_indentation_to_fit_and_is_refused_if_it_cannot(monkeypatch):
    game = laden(2, 20)
    indented = write_ocf(game.reader(), None)
    monkeypatch.setattr(documents, "MAX_CHARACTER_FILE", len(indented) - 1)
    compact = write_ocf(game.reader(), None)
    assert (json.loads(compact), compact.count(b"\n")) == (json.loads(indented), 1)
    monkeypatch.setattr(documents, "MAX_CHARACTER_FILE", len(compact) - 1)
    with pytest.raises(Refused, match="could not be imported again") as caught:
        write_ocf(game.reader(), None)
    assert "one character at a time" in caught.value.hint


@pytest.mark.parametrize("write", [write_ocf, write_foundry])
def test_a_sheet_that_has_outgrown_a_file_is_not_exported(write):
    game = laden(1, 500)
    write(game.reader(), "c0")
    game.do({"action": "gain", "character": "c0", "item": "flail"})
    with pytest.raises(Refused, match="500"):
        write(game.reader(), "c0")


def places(value, path=()):
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield (*path, key)
            yield from places(value[key], (*path, key))


@pytest.mark.parametrize(("export", "id"), [(as_ocf, "odon"), (as_actor, "odon"), (as_actor, "ogre")])
def test_a_wrong_value_anywhere_is_refused_or_gives_a_sheet_that_can_leave_again(table, export, id):
    document, rng, refused, taken = export(table, id), random.Random(5), 0, 0
    for *parents, last in places(document):
        there = Table()
        for wrong in rng.sample(WRONG, 2):
            holder = spoilt = deepcopy(document)
            for key in parents:
                holder = holder[key]
            holder[last] = wrong
            try:
                [first, *_], _ = bring(there, encoded(spoilt))
            except Refused:
                refused += 1
                continue
            taken += 1
            for write in (write_ocf, write_foundry):
                read_characters(write(there.game.reader(), first), there.game)
    assert refused and taken


def test_characters_travel_by_the_command_line(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "tansy.json").write_text(json.dumps(ocf({"heresy:doom": 1})))
    scvm("init Rotblack")
    ran = scvm("import tansy.json")
    assert "heresy:doom" in ran.out + ran.err
    scvm("export --format ocf tansy -o out.yaml")
    scvm("export --format foundry tansy -o out.json")
    assert (tmp_path / "out.yaml").read_text().startswith("specVersion:")
    assert scvm("--json import out.yaml").json["import"]["characters"] == {"tansy-2": "Tansy"}
    assert scvm("--json import out.json").json["import"]["format"] == "foundry"
    scvm("verify")
