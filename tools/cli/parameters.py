"""A declared parameter as a command-line option."""

from datetime import datetime
from functools import partial
from typing import Any, cast

import click
from pydantic import BaseModel
from pydantic.fields import FieldInfo

from .completion import candidates
from .shapes import Shape, fields_of

_METAVARS = {"dice": "N,...|ROLL=N,...", "refs": "KEY=VALUE,...", "entry": "ENTRY", "before": "ENTRY"}


def kind_of(field: FieldInfo) -> str | None:
    """What a parameter names, such as a character or an item."""
    return cast(dict[str, str], field.json_schema_extra or {}).get("x-names")


def flag_of(name: str) -> str:
    return f"--{name.replace('_', '-')}"


class Declared(click.Option):
    """Its value is the words that were typed, which `Shape` reads later."""

    def __init__(self, name: str, field: FieldInfo) -> None:
        self.key, self.kind, self.shape = name, kind_of(field), Shape(field.annotation)
        flag, shape = flag_of(name), self.shape
        traits: dict[str, Any] = {}
        if shape.forms == [bool]:
            flag += f"/--no-{flag[2:]}" * (field.default is not False)
            traits.update(is_flag=True, default=None)
        else:
            traits.update(multiple=True, metavar=self._metavar(), shell_complete=partial(candidates, self))
            if shape.truth:
                traits.update(is_flag=False, flag_value="true")
        super().__init__([flag, name], help=field.description, **traits)

    def _metavar(self) -> str:
        shape = self.shape
        one = shape.item if shape.list else shape
        if self.key in _METAVARS:
            return _METAVARS[self.key]
        if one.words:
            word = "|".join(one.words)
        elif self.kind:
            word = self.kind.upper()
        elif one.number:
            word = "N|DICE" if one.text and not shape.list else "N"
        else:
            word = "KEY=VALUE" if one.map and not one.text else "TIME" if datetime in one.forms else "TEXT"
        word += ",..." * bool(shape.list or (shape.map and not shape.text))
        return f"[{word}]" if shape.truth else word


def options_of(model: type[BaseModel]) -> list[click.Parameter]:
    return [Declared(name, field) for name, field in fields_of(model).items()]


def values_of(model: type[BaseModel], typed: dict[str, Any]) -> dict[str, Any]:
    """The parameters that were given, from what click made of their options."""
    return {
        name: words if isinstance(words, bool) else Shape(field.annotation).read_all(words)
        for name, field in fields_of(model).items()
        if (words := typed.get(name, ())) is not None and words != ()
    }
