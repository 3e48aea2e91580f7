"""Reading a pack: a shipped one, one written inline, or a YAML file or folder.

A folder's files are merged section by section, in name order. `text/LANGUAGE.yaml` holds its names.
"""

from functools import cache
from pathlib import Path
from typing import Any, cast

from pydantic import ValidationError

from ..domain.errors import Refused
from ..domain.names import did_you_mean, listed
from ..domain.pack import Pack

CORE = "mork-borg-core"
_HERE = Path(__file__).parent
_SHIPPED = {
    CORE: "core",
    "fortune-and-necessity": "fortune-and-necessity.yaml",
    "by-the-book": "by-the-book.yaml",
}


def shipped() -> list[str]:
    return list(_SHIPPED)


def load_pack(spec: str | Path | dict[str, Any], *, paths: bool = True) -> Pack:
    """A shipped pack by name, an inline one, or, only if `paths`, a file or folder."""
    if isinstance(spec, dict):
        return _validated(spec, "The pack")
    if isinstance(spec, str) and (id := CORE if spec == "core" else spec) in _SHIPPED:
        return _shipped_pack(id)
    if paths and (pack := _at(Path(spec))):
        return pack
    hint = did_you_mean(str(spec), _SHIPPED) or f"The shipped packs are {listed(_SHIPPED)}."
    raise Refused("not-found", f"There is no pack called {str(spec)!r}.", hint)


@cache
def _shipped_pack(id: str) -> Pack:
    return _validated(_read(_HERE / _SHIPPED[id]), id)


def _at(path: Path) -> Pack | None:
    try:
        return _validated(_read(path), str(path)) if path.exists() else None
    except (OSError, ValueError) as error:
        raise Refused("invalid", f"{path} cannot be read: {error}") from None


def _read(path: Path) -> dict[str, Any]:
    if not path.is_dir():
        return _mapping(path)
    merged: dict[str, Any] = {}
    parts = [_mapping(file) for file in sorted(path.glob("*.yaml"))]
    parts += [{"text": {file.stem: _mapping(file)}} for file in sorted(path.glob("text/*.yaml"))]
    for part in parts:
        for key, value in part.items():
            both_maps = isinstance(value, dict) and isinstance(merged.get(key), dict)
            merged[key] = {**merged[key], **value} if both_maps else value
    return merged


def _mapping(file: Path) -> dict[str, Any]:
    import yaml

    try:
        content = yaml.load(file.read_text(encoding="utf-8"), getattr(yaml, "CSafeLoader", yaml.SafeLoader))
    except yaml.YAMLError as error:
        raise Refused("invalid", f"{file} is not YAML: {error}") from None
    if not isinstance(content, dict):
        raise Refused("invalid", f"{file} must hold a YAML mapping.")
    return cast(dict[str, Any], content)


def _validated(content: dict[str, Any], where: str) -> Pack:
    try:
        return Pack.model_validate(content)
    except ValidationError as error:
        problems = [
            {"pack": content.get("id"), "path": list(each["loc"]), "message": each["msg"], "hint": None}
            for each in error.errors()
        ]
        first = error.errors()[0]
        message = f"{where}: {'.'.join(map(str, first['loc']))}: {first['msg']}"
        raise Refused("invalid", message, problems=problems) from None
