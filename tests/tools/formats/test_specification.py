"""docs/archive.md and the JSON Schema, against real archives. The Node verifier shares none of our code."""

import json
import random
import shutil
import subprocess
from importlib.resources import files
from pathlib import Path
from typing import get_args

import pytest
from jsonschema import Draft202012Validator

from scvmledger import Ledger
from scvmledger.domain.events import AnyEvent
from scvmledger.domain.ledger.entry import Entry, Revision, Standing
from scvmledger.domain.ruling import Roll, Ruling
from scvmledger.tools.formats.archive.lines import MAX_LINE
from scvmledger.tools.formats.spreadsheet import COLUMNS
from support.archives import (
    editing,
    entry_lines,
    eventful,
    exported,
    improvise,
    parsed,
    rechained,
    restored,
    seeded,
    written,
)
from support.steps import do

DOCS = Path(__file__).parents[3] / "docs"
SCHEMA = json.loads(files("scvmledger.tools.formats.archive").joinpath("schema.json").read_text())


@pytest.fixture(scope="module")
def game():
    with seeded(0):
        return eventful(Ledger(":memory:"))


@pytest.fixture
def node(tmp_path):
    program = shutil.which("node") or pytest.skip("Node is not installed.")

    def verdict(content, *receipts):
        (path := tmp_path / "archive.jsonl").write_bytes(content)
        done = subprocess.run([program, DOCS / "verify-archive.mjs", path, *receipts], capture_output=True)
        said = json.loads(done.stdout)
        assert done.returncode == (not said["valid"])
        return said

    return verdict


def assert_agrees(node, archive):
    ours, theirs = restored(archive).verify(), node(archive)
    assert theirs["valid"], theirs
    assert (theirs["entries"], theirs["hash"]) == (ours.head, ours.hash)
    rolls = ours.rolls
    assert theirs["rolls"] == {"proven": rolls.proven, "unrevealed": rolls.orphaned, "table": rolls.table}
    assert rolls.proven > 5


def breaches(lines):
    def errors(name, value):
        schema = {"$defs": SCHEMA["$defs"], **name} if name else SCHEMA
        return [error.message for error in Draft202012Validator(schema).iter_errors(value)]

    found = [message for line in lines for message in errors(None, line)]
    for line in entry_lines(lines):
        for part in line.keys() & {"public", "gm", "personal"}:
            found += errors(
                SCHEMA["$defs"]["entry"]["properties"][part]["contentSchema"], json.loads(line[part])
            )
    return found


@pytest.mark.parametrize("redact", [[], ["gm"], ["Björk"]])
def test_node_and_the_schema_accept_every_kind_of_entry(node, game, redact):
    assert_agrees(node, archive := exported(game, redact=redact))
    assert breaches(parsed(archive)) == []


@pytest.mark.parametrize("seed", range(3))
def test_node_and_the_schema_accept_random_campaigns_that_have_moved(node, seed):
    with seeded(seed):
        rng, game = random.Random(seed), Ledger(":memory:").create("Rotblack")
        improvise(game, rng, 50)
        improvise(game := restored(exported(game)), rng, 100)
        do(game, "reveal")
    for redact in ([], ["gm"]):
        assert_agrees(node, archive := exported(game, redact=redact))
        assert breaches(parsed(archive)) == []


def test_node_reads_a_resaved_archive(node, game):
    resaved = written(parsed(exported(game)), sort_keys=True).replace(b"\n", b"\r\n\r\n")
    assert_agrees(node, b"\xef\xbb\xbf" + resaved)


def test_node_catches_a_change_to_any_drawn_and_revealed_face(node, game):
    original, last = exported(game), game.log(action="reveal")[-1].entry
    caught = 0
    for line in game.entries():
        rolls = [roll for roll in line.rolls if roll.source == "ledger" and roll.entry == line.entry < last]
        lines = parsed(original)
        stored = entry_lines(lines)[line.entry - 1]
        part = "gm" if '"rolls"' in stored.get("gm", "") else "public"
        with editing(lines, line.entry, part) as form:
            rulings = [each["ruling"] for each in (form, *form.get("revisions", ())) if "ruling" in each]
            for roll in (roll for ruling in rulings for roll in ruling.get("rolls", ())):
                if roll["source"] == "ledger" and roll["entry"] == line.entry:
                    roll["faces"][-1] = roll["faces"][-1] % roll["sides"][-1] + 1
        if rolls:
            assert node(written(lines))["problem"] == f"entry {line.entry} does not match its hash"
            assert f"in entry {line.entry} is not what the seed gives" in node(rechained(lines))["problem"]
            caught += 1
    assert caught >= 8


@pytest.mark.parametrize(
    ("change", "problem"),
    [
        (lambda lines: lines.pop(), "cut off"),
        (lambda lines: lines.pop(-2), "count of entries"),
        (lambda lines: lines.pop(5), "entry 4 does not match its hash"),
        (lambda lines: lines.pop(1), "pack that is missing"),
        (lambda lines: lines[1].update(content="{}"), "pack does not match"),
        (lambda lines: lines[2].pop("personal"), "entry 1 does not match its hash"),
        (lambda lines: lines[0].update(version=2), "version 2"),
        (lambda lines: lines.append(lines[-1]), "follows the closing line"),
    ],
)
def test_node_catches_a_damaged_file(node, game, change, problem):
    change(lines := parsed(exported(game)))
    assert problem in node(written(lines))["problem"]


def test_node_catches_a_swapped_seed(node, game):
    lines = parsed(exported(game))
    with editing(lines, game.log(action="reveal")[0].entry) as form:
        form["data"]["seeds"] = ["00" * 32]
    assert "matches no earlier seal" in node(rechained(lines))["problem"]


def test_node_catches_a_rewritten_or_shortened_end_by_a_receipt(node, game):
    lines, receipt = parsed(exported(game)), f"{game.head}:{game.reader().moment.hash[:16]}"
    assert node(written(lines), receipt)["valid"]
    with editing(lines, game.head) as form:
        form["at"] = "1999-01-01T00:00:00Z"
    assert node(rechained(lines))["valid"]
    assert "does not match its receipt" in node(rechained(lines), receipt)["problem"]
    del lines[-2]
    assert "ends before" in node(rechained(lines), receipt)["problem"]


def hit_points_by_the_page(archive):
    sheets, kinds = {}, {}
    for line in entry_lines(parsed(archive)):
        public, gm = json.loads(line["public"]), json.loads(line.get("gm", "{}"))
        entry = {**public, **gm, "ruling": {**public.get("ruling", {}), **gm.get("ruling", {})}}
        for event in entry.get("corrected", ()) if "reach" in entry else entry["ruling"].get("events", ()):
            sheet = sheets.setdefault(event.get("character"), {"hp": 1, "max_hp": 1})
            hp, most, changes = sheet["hp"], sheet["max_hp"], event.get("changes", {})
            if event["type"] in ("CharacterCreated", "SheetCorrected"):
                kinds[event["character"]] = (changes or event).get("kind", kinds.get(event["character"]))
            match event["type"]:
                case "CharacterCreated" | "Recovered" | "Revived":
                    hp, most = event["hp"], event.get("max_hp", most)
                case "DamageTaken":
                    hp -= event["lost"]
                case "Healed":
                    hp += event["amount"]
                case "DeathPrevented":
                    hp = 1
                case "Died":
                    hp = hp if hp == 0 and kinds[event["character"]] == "creature" else min(hp, -1)
                case "MaxHpChanged":
                    most += event["change"]
                case "SheetEdited":
                    hp, most = changes.get("hp.current", hp), changes.get("hp.max", most)
                case "SheetCorrected":
                    hp, most = changes.get("hp", hp), changes.get("max_hp", most)
            sheet.update(hp=min(hp, most), max_hp=most)
    return sheets


@pytest.mark.parametrize("seed", range(3))
def test_hit_points_can_be_rebuilt_as_the_page_says(seed):
    with seeded(seed):
        improvise(game := Ledger(":memory:").create("Rotblack"), random.Random(seed), 200)
    sheets = [game.sheet(each.id) for each in game.party().characters]
    rebuilt = hit_points_by_the_page(exported(game))
    assert [rebuilt[sheet.id] for sheet in sheets] == [
        {"hp": s.hp.current, "max_hp": s.hp.max} for s in sheets
    ]
    assert any(sheet.hp.current < sheet.hp.max for sheet in sheets)


def test_the_schema_rejects_what_is_not_an_archives(game):
    Draft202012Validator.check_schema(SCHEMA)
    lines = parsed(exported(game))
    lines[0]["version"] = 2
    lines[2]["personal_digest"] = "0" * 64
    with editing(lines, 33) as form:
        form["ruling"]["rolls"][0]["source"] = "sleeve"
    assert len(breaches(lines)) == 3


def test_the_page_and_the_schema_name_every_stored_field():
    page, described = (DOCS / "archive.md").read_text(encoding="utf-8"), SCHEMA["$defs"]
    models = {
        "entryFields": Entry,
        "ruling": Ruling,
        "roll": Roll,
        "revision": Revision,
        "standing": Standing,
    }
    for name, model in models.items():
        personal = described["personalPart"]["properties"] if model is Entry else {}
        assert {*described[name]["properties"], *personal} == set(model.model_fields)
    names = [field for model in models.values() for field in model.model_fields]
    names += [event.model_fields["type"].default for event in get_args(get_args(AnyEvent)[0])]
    assert [name for name in (*names, *COLUMNS) if f"`{name}`" not in page] == []
    assert f"{MAX_LINE:,}" in page
