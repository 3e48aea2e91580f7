"""Pydantic's errors about one place in a pack, in a GM's words and with a suggestion."""

import re
from collections.abc import Sequence

from pydantic_core import ErrorDetails

from ..domain.names import did_you_mean, folded, listed, slug
from ..domain.pack.steps import VERBS
from .nodes import Node
from .problems import Keys, quoted
from .schema import fields_at

_WANTED = {
    "bool": "true or false",
    "int": "a whole number",
    "string": "text",
    "dict": "a mapping of `key: value`",
    "model": "a mapping of `key: value`",
    "tuple": "a list, such as [a, b]",
}
_SHAPES = ("_type", "_parsing", "_from_float", "_parsing_size")


def choices(errors: Sequence[ErrorDetails]) -> list[str]:
    """The fixed words that would have been accepted."""
    expected = (each.get("ctx", {}).get("expected", "") for each in errors if each["type"] == "literal_error")
    return [word for text in expected for word in re.findall(r"'([^']+)'", text)]


def complaint(root: Node, path: Keys, errors: Sequence[ErrorDetails]) -> tuple[str, str | None]:
    """A message and a hint. Each branch of a union has an error, and a wrong shape tells the least."""
    error = next((each for each in errors if not each["type"].endswith(_SHAPES)), None)
    node = root.nearest(path)
    if error is None:
        kinds = dict.fromkeys(
            _WANTED.get(each["type"].partition("_")[0], "something else") for each in errors
        )
        return f"This should be {listed(kinds, 'or')}, not {_shown(node)}.", _purpose(root, path)
    given = error["input"]
    match error["type"]:
        case "missing":
            return "This is needed.", _purpose(root, path)
        case "extra_forbidden":
            return f"There is no field {quoted(path[-1])} here.", _other_field(root, path)
        case "step":
            keys = list(node.value)[:10] if isinstance(node.value, dict) else [node.written]
            near = next(filter(None, (did_you_mean(key, VERBS) for key in keys)), None)
            return "A step is a mapping with a verb, such as {damage: d6}.", near or _one_of(VERBS)
        case "literal_error" if path == ("schema",):
            return f"This scvmledger reads schema 1, not {quoted(given)}.", "Write 1, or upgrade scvmledger."
        case "literal_error":
            words = choices(errors)
            if (word := folded(str(given)[:100])) in words:
                return f"{quoted(given)} must be in lower case.", f"Write it as {word}."
            return f"{quoted(given)} is not known here.", did_you_mean(str(given), words) or _one_of(words)
        case "string_pattern_mismatch":
            return _misspelt(str(given), error.get("ctx", {}).get("pattern", ""), path)
        case _:
            cause = re.sub(r"^(Input|String|Tuple|Dictionary)\b", "This", error["msg"])
            cause = cause.removeprefix("Value error, ").replace(" after validation", "").rstrip(".")
            return re.sub(r"^[a-z]+ ", lambda word: word[0].title(), cause[:300]) + ".", _purpose(root, path)


def _shown(node: Node) -> str:
    if isinstance(node.value, dict | list):
        return "a mapping" if isinstance(node.value, dict) else "a list"
    return "nothing" if node.value is None else quoted(node.written)


def _one_of(words: Sequence[str]) -> str:
    return f"Choose {listed(words, 'or')}."


def _purpose(root: Node, path: Keys) -> str | None:
    """The description of the innermost field on a path."""
    for end in range(len(path), 0, -1):
        if isinstance(key := path[end - 1], str) and (field := fields_at(root, path[: end - 1]).get(key)):
            return f"`{key}`: {field['description']}" if "description" in field else None
    return None


def _other_field(root: Node, path: Keys) -> str:
    fields, key = list(fields_at(root, path[:-1])), str(path[-1])
    if "\N{NO-BREAK SPACE}" in key:
        return "It holds a no-break space. Retype that as a plain one."
    if same := [name for name in fields if folded(name) == folded(key[:100])]:
        return f"Write it as {same[0]}."
    if ":" in key:
        return "Put a space after the colon."
    if " " in key and root.nearest(path).value is None:
        return "Inside { }, put text that holds a comma in quotes."
    if len(path) > 1 and any(key in fields_at(root, path[:end]) for end in range(len(path) - 1)):
        return f"If it belongs further out, check its indentation. {_one_of(fields)}"
    return did_you_mean(key, fields) or _one_of(fields)


def _misspelt(text: str, pattern: str, path: Keys) -> tuple[str, str | None]:
    if re.fullmatch(pattern, "1-3") and not re.fullmatch(pattern, "a"):
        return f"{quoted(text)} is not a total or a range.", "Write 3 or 1-3, with a plain hyphen."
    if path[:1] == ("text",) and len(path) == 2:
        return f"{quoted(text)} is not a language code.", "Write en, sv or pt-BR, for instance."
    id = slug(text[:200], "")
    forms = (".".join(slug(part, "") for part in text[:200].split(".")), id, id.replace("-", "_"))
    right = next((form for form in forms if re.fullmatch(pattern, form)), None)
    signs = "letters and underscores" if "_" in pattern else "letters, digits and hyphens"
    return f"{quoted(text)} may have only lower-case {signs}.", right and f"Write it as {right}."
