"""The JSON Schema of a pack's files, for editors and for suggesting what a place in a pack can hold."""

import json
from collections.abc import Iterator
from functools import cache
from typing import Any

from pydantic.json_schema import GenerateJsonSchema

from ..domain.pack import Pack
from .nodes import Node
from .problems import Keys

Schema = dict[str, Any]


class _ForEditors(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def dict_schema(self, schema: Any) -> Schema:
        made = super().dict_schema(schema)
        return {**made, "additionalProperties": False} if "patternProperties" in made else made


@cache
def pack_schema() -> Schema:
    schema = Pack.model_json_schema(schema_generator=_ForEditors)
    del schema["required"]  # in a folder, only one of the files has the id and the name
    schema["properties"]["version"]["type"] = ["string", "number"]
    return {"$schema": _ForEditors.schema_dialect, **schema, "title": "scvmledger pack"}


def schema_text() -> str:
    """The contents of `pack.schema.json`."""
    return json.dumps(pack_schema(), indent=1, ensure_ascii=False) + "\n"


def fields_at(root: Node, path: Keys) -> dict[str, Schema]:
    """The fields that the mapping at a path may have."""
    options, node = [pack_schema()], root
    for key in path:
        node = node.child(key) or node
        options = [form for option in options for inner in _inside(option, key) for form in _forms(inner)]
        given = node.value if isinstance(node.value, dict) else {}
        meant = [option for option in options if all(name in given for name in option.get("required", ()))]
        options = meant or options
    return {name: field for option in options for name, field in option.get("properties", {}).items()}


def _inside(schema: Schema, key: str | int) -> list[Schema]:
    if isinstance(key, int):
        found = [schema.get("items")]
    else:
        by_pattern = schema.get("patternProperties", {}).values()
        found = [schema.get("properties", {}).get(key), schema.get("additionalProperties"), *by_pattern]
    return [each for each in found if each]


def _forms(schema: Schema) -> Iterator[Schema]:
    if reference := schema.get("$ref"):
        yield from _forms(pack_schema()["$defs"][reference.rpartition("/")[2]])
    elif branches := schema.get("anyOf") or schema.get("oneOf"):
        for branch in branches:
            yield from _forms(branch)
    else:
        yield schema
