"""The base of every frozen value, and the text types that users fill in."""

from functools import cache
from typing import Annotated, Any, Self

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
        """An instance from values that already have the declared types, which skips validating them."""
        model = _new(cls)
        defaults, names = _blank(cls)
        _set(model, "__dict__", defaults | fields)
        _set(model, "__pydantic_fields_set__", names)
        _set(model, "__pydantic_extra__", None)
        _set(model, "__pydantic_private__", None)
        return model


_new, _set = object.__new__, object.__setattr__


@cache
def _blank(model: type[Model]) -> tuple[dict[str, Any], set[str]]:
    model.model_rebuild()  # its serializer is needed wherever it is nested in plain data
    fields = model.model_fields
    return {name: field.get_default(call_default_factory=True) for name, field in fields.items()}, set(fields)


Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)]
Text = Annotated[str, StringConstraints(max_length=20_000)]
Slug = Annotated[str, StringConstraints(pattern=r"^[a-z0-9]+(-[a-z0-9]+)*$", max_length=80)]
