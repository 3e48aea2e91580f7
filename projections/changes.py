"""What differs between two states, sheet by sheet and field by field."""

from collections.abc import Iterable
from typing import Any, cast

from ..domain.model import Model
from ..domain.world import World
from .reader import Reader

_NOT_COMPARED = frozenset({"actions", "breakdown", "breakdowns", "groups", "id", "head", "characters"})


class Change(Model):
    """One field before and after. `character` is None for the campaign's own, such as the clock."""

    character: str | None
    name: str | None
    field: str
    before: Any
    after: Any


def fields_of(value: Any, path: str = "") -> dict[str, Any]:
    """A sheet as paths to plain values. Listed things, such as items, go under their ids."""
    inner: Iterable[tuple[str, Any]]
    if isinstance(value, dict):
        inner = ((key, each) for key, each in cast(dict[str, Any], value).items() if key not in _NOT_COMPARED)
    elif (things := _listed_things(value)) is not None:
        inner = ((thing["id"], thing) for thing in things)
    else:
        return {path: value} if value != [] else {}
    return {
        field: leaf
        for key, each in inner
        for field, leaf in fields_of(each, f"{path}.{key}".lstrip(".")).items()
    }


def _listed_things(value: Any) -> list[dict[str, Any]] | None:
    things = cast(list[Any], value) if isinstance(value, list) else None
    return things if things and all(isinstance(thing, dict) and "id" in thing for thing in things) else None


def _differing(before: dict[str, Any], after: dict[str, Any]) -> list[tuple[str, Any, Any]]:
    was, now = fields_of(before), fields_of(after)
    found: list[tuple[str, Any, Any]] = []
    for field in {**was, **now}:
        thing, _, part = field.rpartition(".")
        if "@" in thing and (f"{thing}.name" in was) != (f"{thing}.name" in now):
            if part == "name":  # an item that came or went is one change
                found.append((thing, was.get(field), now.get(field)))
        elif was.get(field) != now.get(field):
            found.append((field, was.get(field), now.get(field)))
    return found


def changes_between(reader: Reader, before: World, after: World, characters: Iterable[str]) -> list[Change]:
    changes: list[Change] = []
    if before.campaign != after.campaign:
        was, now = (reader.party_in(world).model_dump(mode="json") for world in (before, after))
        changes += [
            Change(character=None, name=None, field=f, before=b, after=a) for f, b, a in _differing(was, now)
        ]
    for id in characters:
        old, new = before.character(id), after.character(id)
        if old == new or not reader.sees(after if new.exists else before, id):
            continue
        if old.exists and new.exists:
            was, now = (reader.sheet_in(world, id).model_dump(mode="json") for world in (before, after))
            found = _differing(was, now)
        else:
            found = [("exists", old.exists, new.exists)]
        name = new.name or old.name
        changes += [Change(character=id, name=name, field=f, before=b, after=a) for f, b, a in found]
    return changes
