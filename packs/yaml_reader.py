"""The one YAML reader. It keeps line numbers, notices repeated keys, builds no objects, and is bounded.

Scalars follow YAML 1.2, so `no`, `on`, `1:30` and dates are text. Keys are always text, as in JSON.
"""

import re
from dataclasses import replace
from typing import Any, NamedTuple

import yaml
from yaml.reader import ReaderError

from .nodes import MAX_BYTES, TOO_DEEP, Budget, Node, Scalar
from .problems import Problem, Unreadable, quoted

_WORDS: dict[str, Scalar] = {"": None, "~": None, "null": None, "true": True, "false": False}
_INTEGER = re.compile(r"[-+]?[0-9]{1,18}")
_DECIMAL = re.compile(r"[-+]?([0-9]{1,18}\.[0-9]*|\.[0-9]+)([eE][-+]?[0-9]{1,2})?")
_NO_BREAK_SPACE = re.compile(rb"(^[ -]*|:)\xc2\xa0")
_STANDARD = "tag:yaml.org,2002:"
_TEXT_TAGS = ("!", f"{_STANDARD}str")
_TAGS = {None, *_TEXT_TAGS, *(_STANDARD + name for name in ("int", "float", "bool", "null", "map", "seq"))}
_QUOTE_IT = "Put text in quotes if it holds a colon and a space, or starts with a sign such as * & ! @ or %."
_HINTS = {
    "mapping values are not allowed": f"Check this line's indentation. {_QUOTE_IT}",
    "expected key": "Indent this line as far as its neighbours.",
    "expected <block end>": "Indent this line as far as its neighbours.",
    "expected '-'": "Indent this line as far as its neighbours.",
    "expected ':'": "A key needs a colon and a space after it.",
    "expected ',' or": "Close the bracket, or add the missing comma.",
    "end of stream": "Close the quotation mark.",
    "escape": "Use single quotes around text that holds a backslash.",
}


class _Anchored(NamedTuple):
    node: Node
    values: int
    characters: int
    height: int


def read_yaml(content: bytes, file: str, problems: list[Problem], budget: Budget) -> Node:
    """A file's tree. Mistakes that can be read past go into `problems`, and others raise `Unreadable`."""
    if len(content) > MAX_BYTES:
        raise Unreadable(
            Problem(f"A file may have {MAX_BYTES:,} bytes at most.", None, file, code="too-large")
        )
    try:
        return _Composer(content, file, problems, budget).document()
    except ReaderError as error:
        line = content.count(b"\n", 0, error.position) + 1
        message = f"This is not UTF-8 text: {error.reason}."
        raise Unreadable(Problem(message, "Save it as plain text in UTF-8.", file, line)) from None
    except yaml.MarkedYAMLError as error:
        raise Unreadable(_syntax_problem(error, content, file)) from None
    except UnicodeError:
        raise Unreadable(Problem("A tag holds bytes that are not text.", _QUOTE_IT, file)) from None


def _syntax_problem(error: yaml.MarkedYAMLError, content: bytes, file: str) -> Problem:
    cause, lines = error.problem or "it cannot be parsed", content.splitlines()
    # What was left open is noticed lines later, and is best shown where it began.
    left_open = any(words in cause for words in ("expected ',' or", "expected ':'", "end of stream"))
    mark = (error.context_mark if left_open else None) or error.problem_mark
    index = min(mark.line, len(lines) - 1) if mark else 0
    if "nesting" in cause:  # the parser looks ahead, and so may meet its own limit before ours
        return Problem(TOO_DEEP, None, file, index + 1, code="too-large")
    if "tab" in cause or re.match(rb"[ -]*\t", lines[index]):
        return Problem("This line is indented with a tab.", "YAML needs spaces.", file, index + 1)
    if lines[index].startswith(b"```"):
        return Problem("This is a Markdown code fence.", "Remove both lines of ```.", file, index + 1)
    for number in range(max(0, index - 1), index + 1):  # a key that it spoils is noticed a line later
        if _NO_BREAK_SPACE.search(lines[number]):
            return Problem("This line has a no-break space.", "Retype it as a plain one.", file, number + 1)
    hint = next((hint for words, hint in _HINTS.items() if words in cause), _QUOTE_IT)
    return Problem(f"This is not valid YAML: {cause}.", hint, file, index + 1)


def _resolved(text: str) -> Scalar:
    if _INTEGER.fullmatch(text):
        return int(text)
    return float(text) if _DECIMAL.fullmatch(text) else _WORDS.get(text.lower(), text)


class _Composer:
    """Builds nodes from the parser's events, so that a limit is met before the rest is even parsed."""

    def __init__(self, content: bytes, file: str, problems: list[Problem], budget: Budget) -> None:
        self.parser: Any = getattr(yaml, "CSafeLoader", yaml.SafeLoader)(content)
        self.file = file
        self.problems = problems
        self.budget = budget
        self.anchors: dict[str, _Anchored] = {}
        self.deepest = 0

    def document(self) -> Node:
        root = Node(None, self.file, 1)
        while not isinstance(event := self.parser.get_event(), yaml.StreamEndEvent):
            if isinstance(event, yaml.DocumentStartEvent):
                node = self.node(self.parser.get_event(), 0)
                if node.value is not None and root.value is not None:
                    raise self.unreadable("A second document begins here.", "Remove the ---.", node.line)
                root = root if node.value is None else node
        return root

    def node(self, event: Any, depth: int) -> Node:
        line, budget = event.start_mark.line + 1, self.budget
        if isinstance(event, yaml.AliasEvent):
            return self.alias(event.anchor or "", depth, line)
        if event.tag not in _TAGS:
            raise self.unreadable(f"The tag {quoted(event.tag)} is not read here.", _QUOTE_IT, line)
        values, characters, deepest = budget.values, budget.characters, self.deepest
        self.deepest = depth
        if isinstance(event, yaml.ScalarEvent):
            budget.spend(1, len(event.value), depth, self.file, line)
            is_text = event.tag in _TEXT_TAGS or (event.style and not event.tag)
            node = Node(event.value if is_text else _resolved(event.value), self.file, line, event.value)
        else:
            self.deepest = depth + 1
            budget.spend(1, 0, depth + 1, self.file, line)
            compose = self.sequence if isinstance(event, yaml.SequenceStartEvent) else self.mapping
            node = Node(compose(depth + 1), self.file, line)
        if event.anchor:
            size = budget.values - values, budget.characters - characters, self.deepest - depth
            self.anchors[event.anchor] = _Anchored(node, *size)
        self.deepest = max(deepest, self.deepest)
        return node

    def alias(self, name: str, depth: int, line: int) -> Node:
        if not (found := self.anchors.get(name)):
            message = f"The alias {quoted('*' + name)} names no anchor that ends before it."
            raise self.unreadable(message, _QUOTE_IT, line)
        self.deepest = max(self.deepest, depth + found.height)
        self.budget.spend(found.values, found.characters, depth + found.height, self.file, line)
        return found.node

    def sequence(self, depth: int) -> list[Node]:
        items: list[Node] = []
        while not isinstance(event := self.parser.get_event(), yaml.SequenceEndEvent):
            items.append(self.node(event, depth))
        return items

    def mapping(self, depth: int) -> dict[str, Node]:
        own: dict[str, Node] = {}
        merged: dict[str, Node] = {}
        while not isinstance(event := self.parser.get_event(), yaml.MappingEndEvent):
            key, line = self.node(event, depth), event.start_mark.line + 1
            if isinstance(key.value, list | dict):
                raise self.unreadable("A key must be plain text.", "Look for a doubled bracket.", line)
            value = self.node(self.parser.get_event(), depth)
            if key.written == "<<":
                self.merge(value, merged, line)
            elif first := own.get(key.written):
                message = f"{quoted(key.written)} is given twice, first on line {first.line}."
                self.problems.append(Problem(message, "Keep one, or join the two.", self.file, line))
            else:
                own[key.written] = value if value.line == line else replace(value, line=line)
        return {**merged, **own} if merged else own

    def merge(self, value: Node, merged: dict[str, Node], line: int) -> None:
        for source in value.value if isinstance(value.value, list) else [value]:
            if not isinstance(source.value, dict):
                raise self.unreadable("Only mappings can be merged with <<.", None, line)
            for key, node in source.value.items():
                merged.setdefault(key, node)

    def unreadable(self, message: str, hint: str | None, line: int | None) -> Unreadable:
        return Unreadable(Problem(message, hint, self.file, line))
