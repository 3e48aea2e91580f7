"""The base of every frozen value, and the text types that users fill in."""

from collections.abc import Iterable
from functools import cache
from typing import Annotated, Any, Self, cast

from pydantic import BaseModel, ConfigDict, StringConstraints


class Model(BaseModel):
    """Immutable and closed. Schemas are built on first use, so a short process pays only for its own."""

    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        defer_build=True,
        validate_by_name=True,
        serialize_by_alias=True,
    )

    @classmethod
    def trusted(cls, fields: dict[str, Any]) -> Self:
        """An instance from values that already have the declared types, which skips validating them.

        A dict that has every field is kept, not copied, so it must be in the declared order.
        """
        model = _new(cls)
        defaults, names = _blank(cls)
        _set_fields(model, fields if len(fields) == len(defaults) else defaults | fields)
        _set_names(model, names)
        _set_extra(model, None)
        _set_private(model, None)
        return model


_new = object.__new__
_set_fields, _set_names, _set_extra, _set_private = (
    vars(BaseModel)[slot].__set__
    for slot in ("__dict__", "__pydantic_fields_set__", "__pydantic_extra__", "__pydantic_private__")
)


@cache
def _blank(model: type[Model]) -> tuple[dict[str, Any], set[str]]:
    model.model_rebuild()  # its serializer is needed wherever it is nested in plain data
    fields = model.model_fields
    return {name: field.get_default(call_default_factory=True) for name, field in fields.items()}, set(fields)


def inside(value: Any, path: Iterable[str]) -> Any:
    """What a path of keys leads to in plain data, or None."""
    for key in path:
        value = cast(dict[str, Any], value).get(key) if isinstance(value, dict) else None
    return value


Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)]
Text = Annotated[str, StringConstraints(max_length=20_000)]
Slug = Annotated[str, StringConstraints(pattern=r"^[a-z0-9]+(-[a-z0-9]+)*$", max_length=80)]
