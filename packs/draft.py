"""A draft: a pack as it was written, the mistakes in its form, and as much of a `Pack` as is sound.

What is wrong is cut out and the rest validated again, so that its references can be checked in the same run.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, cast

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from ..domain.names import folded
from ..domain.pack import Pack
from ..domain.pack.checks import MOST_PROBLEMS
from ..domain.pack.steps import VERBS
from .complaints import choices, complaint
from .nodes import Node
from .problems import Keys, Problem
from .sources import Source

_NUMBER = re.compile(r"-?(0|[1-9][0-9]{0,17})")
_MOST_PASSES = 10
_UNNAMED = "unnamed"


class Draft:
    def __init__(self, source: Source) -> None:
        self.root = source.root or Node(None)
        self.torn_from = source.torn_from
        id = self.root.child("id")
        self.id = id.written[:128] if id and id.written else None
        self.problems = [replace(each, pack=self.id) for each in source.problems[:MOST_PROBLEMS]]
        self.warnings = [
            Problem("The files in this folder are not read.", "Move them up.", str(each), code="warning")
            for each in source.unread
        ]
        self._respelt: dict[Keys, object] = {}
        self._omitted: set[Keys] = set()  # blank fields, and all that is faulty
        self._faulty: set[Keys] = set()
        self._damaged: set[Keys] = set()  # what is faulty, and all that holds it
        self._lost_names: set[str] = set()
        self.pack = self._validated() if source.root else None

    def problem(self, path: Keys, message: str, hint: str | None = None, **more: Any) -> Problem:
        node = self.root.nearest(path)
        return Problem(message, hint, node.file, node.line, self.id, path, **more)

    def written_path(self, path: Sequence[str | int]) -> Keys:
        """A path into `pack` as a path into what was written, whose lists may be longer."""
        written: Keys = ()
        for key in path:
            if isinstance(key, int) and written in self._damaged:
                kept, key = key, -1
                while kept >= 0:
                    key += 1
                    kept -= (*written, key) not in self._omitted
            written = (*written, key)
        return written

    def explains(self, path: Keys | None, message: str) -> bool:
        """Whether a broken reference may only follow from a mistake that is reported already."""
        return path in self._damaged or not self._lost_names.isdisjoint(re.findall(r"'([^']+)'", message))

    def _validated(self) -> Pack | None:
        for _ in range(_MOST_PASSES):
            data = self._data(self.root, ())
            data.update({key: _UNNAMED for key in ("id", "name") if (key,) in self._faulty})
            try:
                return Pack.model_validate(data)
            except ValidationError as error:
                found = _by_place(data, error.errors(include_url=False))
            for path, errors in [(self.written_path(path), errors) for path, errors in found.items()]:
                if len(self.problems) >= MOST_PROBLEMS:
                    return None
                if not self._forgives(path, errors):
                    self._cut(path, errors)
        return None

    def _data(self, node: Node, path: Keys) -> Any:
        """Numbers are numbers whether quoted or not. The schema reads every other scalar from its text."""
        value = node.value
        if isinstance(value, dict):
            places = ((key, (*path, key), each) for key, each in value.items())
            return {key: self._data(each, at) for key, at, each in places if at not in self._omitted}
        if isinstance(value, list):
            places = (((*path, index), each) for index, each in enumerate(value))
            return [self._data(each, at) for at, each in places if at not in self._omitted]
        if path in self._respelt:
            return self._respelt[path]
        if isinstance(value, float) or (isinstance(value, bool) and path[-2:-1] != ("report",)):
            return node.written
        return int(value) if isinstance(value, str) and _NUMBER.fullmatch(value) else value

    def _forgives(self, path: Keys, errors: list[ErrorDetails]) -> bool:
        """Accept a blank field, a number where text is wanted, and a fixed word in another letter case."""
        node, kinds = self.root.nearest(path), {each["type"] for each in errors}
        about_key = errors[0]["loc"][-1:] == ("[key]",) or kinds & {"missing", "extra_forbidden"}
        if about_key or path in self._respelt or isinstance(node.value, dict | list):
            return False
        if node.value is None:
            if blank := isinstance(path[-1], str):
                self._omitted.add(path)
            return blank
        if "string_type" in kinds:
            self._respelt[path] = node.written
        elif (word := folded(node.written[:100])) in choices(errors):
            self._respelt[path] = word
        return path in self._respelt

    def _cut(self, path: Keys, errors: list[ErrorDetails]) -> None:
        kinds = {each["type"] for each in errors}
        if path not in self._damaged or not kinds & {"missing", "step"}:
            code = "too-large" if kinds & {"too_long", "string_too_long"} else "invalid"
            self.problems.append(self.problem(path, *complaint(self.root, path, errors), code=code))
        self._mark(path)
        if "missing" in kinds and len(path) > 1:
            self._mark(path[:-1])

    def _mark(self, path: Keys) -> None:
        self._omitted.add(path)
        self._faulty.add(path)
        self._damaged.update(path[:end] for end in range(len(path) + 1))
        node = self.root.nearest(path)
        if len(path) <= 2:  # a whole definition, or a whole section of them
            ids = [
                *map(str, path[-1:]),
                *(node.value if len(path) == 1 and isinstance(node.value, dict) else ()),
            ]
            self._lost_names.update(ids, map(folded, ids))
        elif named := node if path[-1:] == ("as",) else node.child("as"):
            self._lost_names.update((named.written, named.written.lower()))


def _by_place(data: Any, errors: list[ErrorDetails]) -> dict[Keys, list[ErrorDetails]]:
    """Every branch of a union complains, and the one that got furthest is the one that was meant."""
    places: dict[Keys, list[ErrorDetails]] = {}
    for error in errors:
        places.setdefault(_place(data, error), []).append(error)
    outer = {path[:end] for path in places for end in range(len(path))}
    return {path: found for path, found in places.items() if path not in outer}


def _place(data: Any, error: ErrorDetails) -> Keys:
    """The keys that lead to an error, without the labels that pydantic gives to steps and unions."""
    location, path = error["loc"], list[str | int]()
    for index, key in enumerate(location):
        last = index == len(location) - 1
        if index and isinstance(location[index - 1], int) and key in VERBS and not last:
            continue
        here = cast(list[Any] | dict[Any, Any], data)
        if (isinstance(data, dict) and key in data) or (isinstance(data, list) and key in range(len(here))):
            path.append(key)
            data = cast(Any, here)[key]
        elif last and error["type"] == "missing":
            path.append(key)
    return tuple(path)
