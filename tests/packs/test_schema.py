import re
from pathlib import Path
from typing import get_args

import pytest
from jsonschema import Draft202012Validator

from scvmledger.domain.pack.steps import Flag, Moment
from scvmledger.packs import loader
from scvmledger.packs.schema import pack_schema, schema_text

FOLDER = Path(loader.__file__).parent


def errors(data):
    return list(Draft202012Validator(pack_schema()).iter_errors(data))


def test_the_checked_in_schema_is_current():
    Draft202012Validator.check_schema(pack_schema())
    stored = (FOLDER / "pack.schema.json").read_text(encoding="utf-8")
    assert stored == schema_text(), "Run: scvm pack schema > packs/pack.schema.json"


@pytest.mark.parametrize("file", sorted(FOLDER.rglob("*.yaml")), ids=lambda file: file.name)
def test_every_shipped_file_is_valid(file):
    data = loader.parse_yaml(file.read_bytes(), file.name)
    assert errors({"text": {file.stem: data}} if file.parent.name == "text" else data) == []


@pytest.mark.parametrize(
    "data",
    [
        {"clases": {}},
        {"classes": {"Bone Picker": {}}},
        {"classes": {"a": {"flags": ["never-thirsty"]}}},
        {"actions": {"a": {"steps": [{"damage": "d6", "too": "self"}]}}},
    ],
)
def test_an_editor_would_flag_a_slip(data):
    assert errors(data)


def test_every_field_has_help_for_an_editor_to_show():
    models = {"Pack": pack_schema(), **pack_schema()["$defs"]}
    fields = {f"{name}.{key}": each for name in models for key, each in models[name]["properties"].items()}
    assert [name for name, field in fields.items() if not field.get("description")] == []


def test_the_guide_names_every_field_flag_and_moment():
    guide = (Path(__file__).parents[2] / "docs" / "packs.md").read_text(encoding="utf-8")
    shown = set(re.findall(r"[\w.-]+", " ".join(re.findall(r"`([^`\n]+)`", guide))))
    models = [pack_schema(), *pack_schema()["$defs"].values()]
    words = {*get_args(Flag), *get_args(Moment), *(field for each in models for field in each["properties"])}
    assert words - shown == set()
