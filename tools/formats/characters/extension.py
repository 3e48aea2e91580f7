"""Our own part of a file: how a sheet differs from what the rest of that file says.

Each difference records a digest of what the file said in that place. Where another app has since changed
that, the difference is stale and the file wins.
"""

import json
from collections.abc import Iterator, Mapping, Sequence
from copy import deepcopy
from hashlib import sha256
from typing import Any, cast

from pydantic import BaseModel, Field
from pydantic_core import to_jsonable_python

from ....domain.errors import Refused
from ....domain.model import Model, Name, Slug, inside
from ....domain.validation import validated
from .documents import Json, sparse
from .portable import Gear, Held, Identity, Portable, plain
from .report import Report, quoted

VERSION = 1
_WHAT = "the file's scvmledger extension"
_RECORDS = ("items", "effects")
_MAPS = ("abilities", "pools", "counters", "spent", "links", *_RECORDS)
_NAMES = ("identity", "id", "name")


class _Difference(Model):
    path: list[str] = Field(min_length=1, max_length=3)
    value: Any = None  # None takes away what the file says
    over: str | None = None  # None where the file says nothing


class _Extension(Model):
    version: int = VERSION
    name: Name | None = None
    instead_of: str | None = None  # the name that the rest of the file gave
    id: Slug | None = None
    identity: Identity | None = None
    differences: list[_Difference] = Field(default=[], max_length=10_000)
    order: dict[str, list[str]] = {}  # of items and effects, where the file's is another


def written(sheet: Portable, keys: Mapping[str, Mapping[str, str]], said: Portable) -> Json:
    """The extension that turns what a file says into `sheet`. `keys` gives the file's for each record."""
    ours, theirs = _tree(sheet), _tree(said)
    order: dict[str, list[str]] = {}
    for part in _RECORDS:
        ours[part] = {keys.get(part, {}).get(key, key): record for key, record in ours[part].items()}
        if [key for key in theirs[part] | ours[part] if key in ours[part]] != list(ours[part]):
            order[part] = list(ours[part])
    return sparse(
        version=VERSION,
        name=sheet.name != said.name and sheet.name,
        instead_of=sheet.name != said.name and said.name,
        id=sheet.id,
        identity=said.identity is None and sheet.identity,
        differences=[
            {"path": path, "value": value, **sparse(over=_digest(theirs, path))}
            for path, value in _differences(ours, theirs, [])
        ],
        order=order,
    )


def applied(said: Portable, sent: Any, report: Report) -> Portable:
    """What a file says, with the differences in its extension that still hold."""
    if sent is None:
        return said
    extension, theirs = _parsed(sent), _tree(said)
    ours = deepcopy(theirs)
    for difference in extension.differences:
        *parents, last = path = difference.path
        if parents and not _is_divided(parents):
            raise Refused("invalid", f"In {_WHAT}, a sheet has no {quoted('.'.join(path))}.")
        if not isinstance(holder := inside(ours, parents), dict):
            continue  # the other app took away this item or effect
        if difference.over != _digest(theirs, path):
            report.say(
                f"Another app changed {quoted('.'.join(path))} after the export, and its change stands."
            )
        elif difference.value is None:
            cast(Json, holder).pop(last, None)
        else:
            holder[last] = difference.value
    renamed = said.name is not None and said.name != extension.instead_of
    names = {
        "name": said.name if renamed else extension.name or said.name,
        "id": extension.id,
        "identity": said.identity or extension.identity,
    }
    sheet = validated(Portable, ours | names, _WHAT)
    items = {
        key: gear.model_copy(update={"foreign": said.items[key].foreign if key in said.items else {}})
        for key, gear in _in_order(sheet.items, extension.order.get("items", ())).items()
    }
    effects = _in_order(sheet.effects, extension.order.get("effects", ()))
    return sheet.model_copy(update={"items": items, "effects": effects, "foreign": said.foreign})


def _parsed(sent: Any) -> _Extension:
    if not isinstance(sent, dict):
        raise Refused("invalid", f"{_WHAT.capitalize()} must be an object.")
    fields = cast(Json, sent)
    if isinstance(version := fields.get("version"), int) and version > VERSION:
        raise Refused("invalid", "The file was written by a newer scvmledger.", "Upgrade this one.")
    return validated(_Extension, fields, _WHAT)


def _tree(part: Portable | Gear | Held) -> Json:
    """The JSON of all that is not at its default."""
    tree: Json = {}
    for name, field in type(part).model_fields.items():
        value = getattr(part, name)
        if name in _RECORDS:
            tree[name] = {key: _tree(record) for key, record in value.items()}
        elif name in _MAPS or not (name in _NAMES or field.exclude or value == field.default):
            as_json = plain(value) if isinstance(value, BaseModel) else to_jsonable_python(value)
            tree[field.alias or name] = as_json
    return tree


def _is_divided(path: Sequence[str]) -> bool:
    """Whether what is at this path differs part by part, and not as a whole."""
    return (len(path) == 1 and path[0] in _MAPS) or (len(path) == 2 and path[0] in _RECORDS)


def _differences(ours: Json, theirs: Json, path: list[str]) -> Iterator[tuple[list[str], Any]]:
    for key in ours | theirs:
        if ours.get(key) == theirs.get(key):
            continue
        if key in ours and key in theirs and _is_divided([*path, key]):
            yield from _differences(ours[key], theirs[key], [*path, key])
        else:
            yield [*path, key], ours.get(key)


def _digest(tree: Json, path: Sequence[str]) -> str | None:
    said = inside(tree, path)
    if path[0] == "features":  # they go with the class
        said = [said, tree.get("class")]
    return None if said is None else sha256(json.dumps(said, sort_keys=True).encode()).hexdigest()[:12]


def _in_order(records: dict[str, Any], order: Sequence[str]) -> dict[str, Any]:
    return {key: records[key] for key in (*order, *records) if key in records}
