"""Typed words as values. A parameter's type says whether `1,4` is a list, and `a=1` a map or just text."""

import re
from collections.abc import Iterator, Mapping
from datetime import datetime
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, cast, get_args, get_origin

from pydantic import BaseModel
from pydantic.fields import FieldInfo
from pydantic_core import to_json

from ...domain.errors import Refused

_TRUTHS = {"true": True, "yes": True, "false": False, "no": False}
_NUMBER = re.compile(r"[-+]?(?:0|[1-9][0-9]{0,17})")
_PAIR = re.compile(r"\s*([^=,\[\]{}\s][^=,\[\]{}]*)=")
_PLAIN = re.compile(r"[^=,\[\]{}]+")
_NOUNS: dict[Any, str] = {
    bool: "true or false",
    int: "number",
    str: "text",
    datetime: "time",
    Any: "anything",
}


def fields_of(model: type[BaseModel]) -> dict[str, FieldInfo]:
    """A model's fields, under the names that users write."""
    return {field.alias or name: field for name, field in model.model_fields.items()}


def _forms(annotation: Any) -> Iterator[Any]:
    origin = get_origin(annotation)
    if origin is Annotated:
        yield from _forms(get_args(annotation)[0])
    elif origin in (Union, UnionType):
        for member in get_args(annotation):
            yield from _forms(member)
    elif annotation is not NoneType:
        yield annotation


def _is_model(form: Any) -> bool:
    return isinstance(form, type) and issubclass(form, BaseModel)


class Shape:
    """The forms that a value of some type may take."""

    def __init__(self, annotation: Any) -> None:
        self.forms = list(_forms(annotation))
        anything = Any in self.forms
        self.words = [word for form in self.forms if get_origin(form) is Literal for word in get_args(form)]
        self.truth = anything or bool in self.forms
        self.number = anything or int in self.forms
        self.text = anything or bool(self.words) or str in self.forms or datetime in self.forms
        self.list = next((form for form in self.forms if get_origin(form) in (list, tuple)), None)
        self.map = next((form for form in self.forms if get_origin(form) is dict or _is_model(form)), None)
        self.nests = anything or bool(self.list or self.map)

    @property
    def item(self) -> "Shape":
        return Shape(get_args(self.list)[0])

    def under(self, key: str) -> "Shape":
        if not _is_model(self.map):
            return Shape(get_args(self.map)[1])
        name, _, inner = key.partition(".")
        field = fields_of(cast(type[BaseModel], self.map)).get(name)
        shape = Shape(field.annotation if field else Any)
        return shape.under(inner) if inner and shape.map else shape

    def describe(self) -> str:
        return " or ".join(dict.fromkeys(map(_described, self.forms)))

    def read(self, typed: str) -> Any:
        """What does not fit is left as text, for the command's own validation to refuse."""
        word = typed.strip()
        if self.nests and word.startswith(("[", "{")):
            return _flow(word)
        if self.map and _PAIR.match(word):
            return self._pairs(word)
        if self.truth and word.lower() in _TRUTHS:
            return _TRUTHS[word.lower()]
        if self.number and _NUMBER.fullmatch(word):
            return int(word)
        if self.list and not self.text:
            return self._items(word)
        return self._completed(typed)

    def _completed(self, typed: str) -> str:
        """One of a few fixed words may be cut to three letters, as `str` or `Agi`."""
        start = typed.strip().lower()
        meant = [word for word in self.words if str(word).startswith(start)]
        return meant[0] if len(meant) == 1 and len(start) >= 3 and str not in self.forms else typed

    def _pairs(self, typed: str) -> dict[str, Any]:
        pairs: dict[str, list[str]] = {}
        value: list[str] = []
        keys = Shape(str if _is_model(self.map) else get_args(self.map)[0])
        for piece in _pieces(typed):
            if pair := _PAIR.match(piece):
                if (key := keys._completed(pair[1].strip())) in pairs:
                    raise Refused("invalid", f"`{key}` is given twice.")
                value = pairs[key] = []
            value.append(piece[pair.end() :] if pair else piece)
        return {key: self.under(key).read(",".join(value)) for key, value in pairs.items()}

    def _items(self, typed: str) -> list[Any]:
        item = self.item
        if item.map and _PAIR.match(typed):
            return [item.read(typed)]
        pieces = _pieces(typed) if item.text else typed.replace(",", " ").split()
        return [item.read(piece.strip()) for piece in pieces if piece.strip()]

    def read_all(self, typed: "tuple[str, ...]") -> Any:
        """The value of an option that may be repeated: lists are joined, and maps merged."""
        whole, *more = map(self.read, typed)
        if self.list and not self.map and isinstance(whole, dict):
            return [whole, *more]
        for value in more:
            if isinstance(whole, list):
                whole = [*whole, *(value if isinstance(value, list) else [value])]  # pyright: ignore
            elif isinstance(whole, dict) and isinstance(value, dict) and whole.keys().isdisjoint(value):  # pyright: ignore
                whole = {**whole, **value}  # pyright: ignore
            else:
                raise Refused("invalid", f"{' and '.join(map(repr, typed))} cannot both be given.")
        return cast(Any, whole)


def _described(form: Any) -> str:
    origin = get_origin(form)
    if origin is Literal:
        return " or ".join(f"`{word}`" for word in get_args(form))
    if origin in (list, tuple, dict):
        inner = Shape(get_args(form)[origin is dict]).describe()
        return f"{'map' if origin is dict else 'list'} of {f'({inner})' if ' or ' in inner else inner}"
    return _NOUNS.get(form) or form.__name__


def _pieces(typed: str) -> Iterator[str]:
    """What lies between the commas that are outside all brackets."""
    depth = start = 0
    for place, letter in enumerate(typed):
        depth += (letter in "[{") - (letter in "]}")
        if letter == "," and depth <= 0:
            yield typed[start:place]
            start = place + 1
    yield typed[start:]


def _flow(typed: str) -> Any:
    from ...packs.loader import parse_yaml

    return parse_yaml(typed.encode(errors="replace"), typed if len(typed) < 60 else f"{typed[:60]}…")


def spelled(value: Any) -> str:
    """A value as it would be typed."""
    if isinstance(value, Mapping):
        if all(map(_is_plain, (pairs := cast(Mapping[str, Any], value)).values())):
            return ",".join(f"{key}={spelled(each)}" for key, each in pairs.items())
    elif isinstance(value, list) and all(map(_is_plain, items := cast(list[Any], value))):
        return ",".join(map(spelled, items))
    return value if isinstance(value, str) else to_json(value).decode()


def _is_plain(value: Any) -> bool:
    return isinstance(value, int) or (isinstance(value, str) and bool(_PLAIN.fullmatch(value)))
