"""A document as a tree in which every value knows its file and line, and the limits on such a tree."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, cast

from .problems import Keys, Problem, Unreadable

MAX_BYTES = 2_000_000
MAX_VALUES = 100_000  # with every alias written out
MAX_NESTING = 64
TOO_DEEP = f"Lists and mappings may be nested {MAX_NESTING} deep at most."

Scalar = str | int | float | bool | None


@dataclass(slots=True)
class Node:
    """Nodes may be shared, as YAML's aliases share them, so none is changed once it is built."""

    value: "Scalar | list[Node] | dict[str, Node]"
    file: str | None = None
    line: int | None = None
    written: str = ""  # a scalar as it was typed

    def child(self, key: str | int) -> "Node | None":
        if isinstance(self.value, dict):
            return self.value.get(key) if isinstance(key, str) else None
        if isinstance(self.value, list) and isinstance(key, int) and 0 <= key < len(self.value):
            return self.value[key]
        return None

    def nearest(self, path: Keys) -> "Node":
        """The node at a path, or the last one on the way to it."""
        node = self
        for key in path:
            if (inner := node.child(key)) is None:
                break
            node = inner
        return node

    def plain(self) -> Any:
        if isinstance(self.value, dict):
            return {key: node.plain() for key, node in self.value.items()}
        return [node.plain() for node in self.value] if isinstance(self.value, list) else self.value


class Budget:
    """Counts what a document comes to, and stops it at the first limit that it passes."""

    def __init__(self) -> None:
        self.values = 0
        self.characters = 0

    def spend(self, values: int, characters: int, depth: int, file: str | None, line: int | None) -> None:
        self.values += values
        self.characters += characters
        if depth > MAX_NESTING:
            message = TOO_DEEP
        elif self.values > MAX_VALUES:
            message = f"There may be {MAX_VALUES:,} values at most, counting each alias in full."
        elif self.characters > MAX_BYTES:
            message = f"There may be {MAX_BYTES:,} characters at most, counting each alias in full."
        else:
            return
        raise Unreadable(Problem(message, None, file, line, code="too-large"))


def node_of(value: object, budget: Budget, depth: int = 0) -> Node:
    """The tree for what was sent as JSON or built in Python."""
    if isinstance(value, Mapping):
        fields = cast(Mapping[object, object], value)
        budget.spend(1, sum(len(str(key)) for key in fields), depth + 1, None, None)
        return Node({str(key): node_of(each, budget, depth + 1) for key, each in fields.items()})
    if isinstance(value, list | tuple):
        budget.spend(1, 0, depth + 1, None, None)
        return Node([node_of(each, budget, depth + 1) for each in cast(list[object], value)])
    if not isinstance(value, Scalar) or (isinstance(value, int) and value.bit_length() > 64):
        raise Unreadable(Problem("A pack holds only mappings, lists, text and ordinary numbers."))
    written = str(value)
    budget.spend(1, len(written), depth, None, None)
    return Node(value, written=written)
