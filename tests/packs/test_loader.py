import os
import sys

import pytest

from scvmledger import Ledger, Refused
from scvmledger.packs.loader import CORE, load_pack, shipped
from scvmledger.packs.nodes import MAX_BYTES
from scvmledger.packs.sources import MAX_FILES
from support.packs import write, write_pack

CLEAN = """\
schema: 1
id: mine
name: Mine
items:
  pike: {type: weapon, damage: d8, price: 12, two_handed: true, modifiers: [{to: capacity, value: -1}]}
"""


def refusal(spec, **options):
    with pytest.raises(Refused) as caught:
        load_pack(spec, **options)
    return caught.value


def test_shipped_packs_load_by_name_in_any_case():
    assert [load_pack(id.upper(), paths=False).id for id in shipped()] == shipped()
    assert load_pack("core").id == CORE
    assert "by-the-book" in refusal("by-the-bok").hint


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("schema", "\ufeffschema"),
        ("\n", "\r\n"),
        ("\n", "  \n\n"),
        (": d8", ":\td8"),
        ("weapon", "Weapon"),
        ("capacity", "CAPACITY"),
        ("12", "'12'"),
        ("12", "12.0"),
        ("-1", '"-1"'),
        ("schema: 1", "schema: '1'"),
        ("true", "yes"),
        ("true", "TRUE"),
        ("items:", "effects:\ndepends:\nitems:"),
    ],
)
def test_a_file_as_people_save_it_is_the_same_pack(tmp_path, old, new):
    clean, saved = tmp_path / "clean.yaml", tmp_path / "saved.yaml"
    clean.write_bytes(CLEAN.encode())
    saved.write_bytes(CLEAN.replace(old, new).encode())
    assert load_pack(saved).model_dump_json(exclude_unset=True) == load_pack(clean).model_dump_json(
        exclude_unset=True
    )


@pytest.mark.parametrize("text", ["1.0", "1.10", "2", "no", "on", "true", "2024-01-02", "1e3"])
def test_names_and_versions_stay_as_they_were_typed(tmp_path, text):
    pack = load_pack(write(tmp_path / "a.yaml", f"id: a\nname: {text}\nversion: {text}"))
    assert (pack.name, pack.version) == (text, text)


def test_no_and_on_are_ids_and_languages_like_any_other(tmp_path):
    pack = load_pack(
        write_pack(tmp_path, "items: {on: {like: no}, no: {}, 13: {}}\ntext: {no: {items.on: På}}")
    )
    assert (list(pack.items), pack.items["on"].like) == (["on", "no", "13"], "no")
    assert pack.text == {"no": {"items.on": "På"}}


def test_a_report_keeps_its_truth_values(tmp_path):
    pack = load_pack(write_pack(tmp_path, "actions: {a: {steps: [{report: {a: true, b: 2, c: no}}]}}"))
    assert pack.actions["a"].steps[0].report == {"a": True, "b": 2, "c": "no"}


def test_a_folder_is_joined_in_name_order_with_a_text_file_for_each_language(tmp_path):
    write(tmp_path / "pack.yaml", "id: mine\nname: Mine\ntext: {sv: {items.b: Båge}}")
    write(tmp_path / "B.YML", "items: {b: {}}")
    write(tmp_path / "a.yaml", "items: {a: {}}")
    write(tmp_path / "empty.yaml", "# nothing yet")
    write(tmp_path / "._a.yaml", "\0 a file manager's leavings")
    write(tmp_path / "README.md", "Not: YAML: at all")
    write(tmp_path / "text" / "sv.yaml", "items.a: Yxa")
    write(tmp_path / "text" / "en.yaml", "items.a: Axe")
    pack = load_pack(tmp_path)
    assert list(pack.items) == ["a", "b"]
    assert pack.text == {"sv": {"items.b": "Båge", "items.a": "Yxa"}, "en": {"items.a": "Axe"}}


def test_a_definition_in_two_files_names_both(tmp_path):
    first = write(tmp_path / "a.yaml", "id: mine\nname: Mine\nitems:\n  axe: {}")
    second = write(tmp_path / "b.yaml", "items:\n  axe: {price: 2}")
    assert refusal(tmp_path).message == f"{second}:2: items.axe: This is given twice, first at {first}:4."


def test_each_unreadable_file_of_a_folder_is_reported(tmp_path):
    write(tmp_path / "a.yaml", "id: [")
    write(tmp_path / "b.yaml", "- a list")
    (tmp_path / "c.yaml").symlink_to("nowhere")
    os.mkfifo(tmp_path / "d.yaml")
    files = [each["file"] for each in refusal(tmp_path).details["problems"]]
    assert files == [str(tmp_path / f"{name}.yaml") for name in "abcd"]


@pytest.mark.parametrize("spec", ["", "no/such/file.yaml", "a\0b", "\ud800"])
def test_a_path_that_leads_nowhere(spec):
    assert refusal(spec).code == "not-found"


def test_a_folder_or_file_with_nothing_in_it(tmp_path):
    assert "no .yaml file" in refusal(tmp_path).message
    assert "is empty" in refusal(write(tmp_path / "a.yaml", "")).message


def test_a_folder_is_bounded_as_a_whole(tmp_path):
    for name in "abc":
        write(tmp_path / "large" / f"{name}.yaml", "#" * (MAX_BYTES // 2))
    for number in range(MAX_FILES + 1):
        write(tmp_path / "many" / f"{number}.yaml", "")
    assert [refusal(tmp_path / name).code for name in ("large", "many")] == ["too-large"] * 2


def test_an_inline_pack_is_bounded_and_plain():
    circle = {"id": "a", "name": "A"}
    circle["items"] = circle
    assert refusal(circle).code == "too-large"
    assert refusal({"id": "a", "name": object()}).code == "invalid"
    assert refusal({"id": "a", "name": "A", "items": {"b": {"prise": 1}}}).hint == "Did you mean price?"


def test_without_paths_no_file_is_opened_and_none_is_told_of(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(tmp_path / "base" / "pack.yaml", "id: base\nname: Base")
    touched, watching = [], True
    sys.addaudithook(lambda event, details: watching and "base" in str(details[:1]) and touched.append(event))
    with Ledger(":memory:") as ledger:
        remote = ledger.create("Rotblack").remote(player=False)
        needy = {"id": "needy", "name": "Needy", "depends": ["base"]}
        try:
            for spec in ("base", "./base/pack.yaml", str(tmp_path / "base"), needy):
                with pytest.raises(Refused) as caught:
                    remote.do({"action": "configure", "packs": [spec]})
                assert caught.value.code == "not-found"
            assert not {"open", "os.listdir", "os.scandir"} & set(touched)
            assert load_pack("base").id == "base"
            assert "open" in touched
        finally:
            watching = False
