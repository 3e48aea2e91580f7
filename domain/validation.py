"""Turning what a user sent into a model, or into a refusal that names each mistake."""

from collections.abc import Mapping, Sequence
from copy import deepcopy
from typing import Any, TypeVar, cast

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from .errors import Refused
from .names import did_you_mean, folded

Parsed = TypeVar("Parsed", bound=BaseModel)
_TOO_LARGE = {"too_long", "string_too_long", "recursion_loop"}
_MOST_MISTAKES_NAMED = 4


def validated(model: type[Parsed], sent: Mapping[str, Any], what: str) -> Parsed:
    try:
        return model.__pydantic_validator__.validate_python(sent)
    except ValidationError as error:
        mistakes = error.errors()
    if (tidied := _with_words_folded(sent, mistakes)) is not None:
        try:
            return model.model_validate(tidied)
        except ValidationError as error:
            mistakes = error.errors()
    raise _refusal(model, sent, mistakes, what)


def _path(sent: Any, location: Sequence[str | int]) -> list[Any]:
    """The keys that lead to a mistake, without the names that pydantic gives to the branches of a union."""
    path: list[Any] = []
    for step in location:
        if (isinstance(sent, Mapping) and step in sent) or (
            isinstance(sent, list | tuple) and isinstance(step, int) and step < len(cast(Any, sent))
        ):
            path.append(step)
            sent = cast(Any, sent)[step]
    return path


def _with_words_folded(sent: Mapping[str, Any], mistakes: list[ErrorDetails]) -> dict[str, Any] | None:
    """A copy in which `Strength` is `strength`, wherever one of a few fixed words was wanted."""
    words = [each for each in mistakes if each["type"] == "literal_error" and isinstance(each["input"], str)]
    words = [each for each in words if _path(sent, each["loc"])]  # a model may have renamed the field
    if not words:
        return None
    tidied = deepcopy(dict(sent))
    for mistake in words:
        *parents, last = _path(sent, mistake["loc"])
        holder: Any = tidied
        for step in parents:
            holder = holder[step]
        if isinstance(holder, dict) and mistake["loc"][-1] == "[key]":
            if last in holder:
                holder[folded(last)] = cast(Any, holder).pop(last)
        elif isinstance(holder, dict | list) and holder[last] == mistake["input"]:
            holder[last] = folded(mistake["input"])
    return tidied


def _refusal(
    model: type[BaseModel], sent: Mapping[str, Any], mistakes: list[ErrorDetails], what: str
) -> Refused:
    said: dict[tuple[Any, ...], str] = {}
    hint = None
    for mistake in mistakes:
        path, kind = _path(sent, mistake["loc"]), mistake["type"]
        if kind == "missing":
            path.append(mistake["loc"][-1])
        where = ".".join(map(str, path))[:100]
        if kind == "missing":
            text = f"`{where}` is needed"
        elif kind == "extra_forbidden":
            text = f"there is no `{where}`"
            hint = hint or did_you_mean(
                where, [field.alias or name for name, field in model.model_fields.items()]
            )
        else:
            cause = mistake["msg"].removeprefix("Value error, ").rstrip(".")
            text = f"`{where}`: " * bool(where) + cause[0].lower() + cause[1:]
        said.setdefault(tuple(path), text)
    # Each branch of a union complains, and the one that got furthest is the one that was meant.
    outer = {path[:length] for path in said for length in range(len(path))}
    causes = [text for path, text in said.items() if path not in outer][:_MOST_MISTAKES_NAMED]
    code = "too-large" if any(mistake["type"] in _TOO_LARGE for mistake in mistakes) else "invalid"
    return Refused(code, f"In {what}, {'; '.join(causes)}.", hint)
