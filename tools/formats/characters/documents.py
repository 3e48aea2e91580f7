"""A character file as plain JSON data: read within limits, and written as JSON or YAML."""

import json
import math
import re
from typing import Any, cast

from ....domain.errors import Refused
from ..files import MAX_CHARACTER_FILE

Json = dict[str, Any]
MAX_NESTING = 64
CUT_OFF = "The file may be cut off. Export or copy it again."
_OCF_KEY = re.compile(rb"specVersion|packs|characters")
_SURROGATE = re.compile("[\ud800-\udfff]")


def parsed(content: bytes) -> Json:
    if len(content) > MAX_CHARACTER_FILE:
        raise Refused("too-large", f"A character file may have {MAX_CHARACTER_FILE:,} bytes at most.")
    document = _json_or_yaml(content)
    if not isinstance(document, dict):
        raise not_a_character_file()
    _check(document, 1)
    return cast(Json, document)


def not_a_character_file() -> Refused:
    return Refused(
        "invalid",
        "This is neither an archive, an Open Character Format file nor a Foundry VTT actor.",
        "An archive begins with its header. OCF has a `specVersion`, and an actor a `type` and a `system`.",
    )


def _json_or_yaml(content: bytes) -> Any:
    try:
        return json.loads(content, object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        if error.doc.lstrip().startswith(("{", "//", "/*")):
            raise _not_json(error) from None
    except UnicodeDecodeError as error:
        hint = CUT_OFF if error.end == len(error.object) else "Save it as plain text in UTF-8."
        raise Refused("invalid", f"The file is not UTF-8 text: {error.reason}.", hint) from None
    except RecursionError:
        raise _too_deep() from None
    except ValueError:
        raise Refused("too-large", "The file holds a number with thousands of digits.") from None
    from ....packs.loader import parse_yaml

    try:
        return parse_yaml(content, "The file")
    except Refused as refusal:
        if refusal.code == "invalid" and not _OCF_KEY.search(content.replace(b"\0", b"")):  # UTF-16 too
            raise not_a_character_file() from None  # a page or a picture, whose YAML is beside the point
        raise


def _not_json(error: json.JSONDecodeError) -> Refused:
    if error.doc[error.pos :].startswith(("//", "/*")):
        return Refused("invalid", f"Line {error.lineno} has a comment, and JSON allows none.")
    if not error.doc.rstrip().endswith("}") or error.pos >= len(error.doc.rstrip()):
        where = f"line {error.lineno}, column {error.colno}"
        return Refused("invalid", f"The file's JSON does not end where it should ({where}).", CUT_OFF)
    cause = error.msg.removesuffix(" at").removesuffix(" starting").lower()
    return Refused("invalid", f"The file is not JSON: {cause} at line {error.lineno}, column {error.colno}.")


def _without_repeats(pairs: list[tuple[str, Any]]) -> Json:
    members: Json = {}
    for key, value in pairs:
        if key in members:
            raise Refused("invalid", f"The file gives {key[:60]!r} twice in one object.", "Keep one of them.")
        members[key] = value
    return members


def _too_deep() -> Refused:
    return Refused("too-large", f"A character file may be nested {MAX_NESTING} deep at most.")


def _check(value: Any, depth: int) -> None:
    """Refuse whatever could not be stored and written back."""
    if isinstance(value, str):
        if _SURROGATE.search(value):
            raise Refused("invalid", f"The text {value[:60]!a} holds half of a Unicode character.")
    elif isinstance(value, float):
        if not math.isfinite(value):
            raise Refused("invalid", f"The file holds the number {value}, which JSON does not have.")
    elif isinstance(value, dict | list):
        if depth > MAX_NESTING:
            raise _too_deep()
        inside = cast(Any, value)
        for each in (*inside, *inside.values()) if isinstance(value, dict) else inside:
            _check(each, depth + 1)


def compact(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def as_json(document: Json) -> bytes:
    """Indented, unless that makes it too large to read again."""
    indented = (json.dumps(document, ensure_ascii=False, indent=2) + "\n").encode()
    return indented if len(indented) <= MAX_CHARACTER_FILE else f"{compact(document)}\n".encode()


def as_yaml(document: Json) -> bytes:
    import yaml

    class Dumper(yaml.SafeDumper):
        def ignore_aliases(self, data: Any) -> bool:
            return True

    def text(_: Dumper, value: str) -> yaml.ScalarNode:
        # Quoted wherever a reader of any YAML version might see something other than this text.
        bare = value[:1].isalpha() and value.isprintable() and value.lower() not in ("true", "false", "null")
        return yaml.ScalarNode("tag:yaml.org,2002:str", value, style=None if bare else '"')

    Dumper.add_representer(str, text)
    return yaml.dump(document, Dumper=Dumper, sort_keys=False, allow_unicode=True, width=110).encode()


def sparse(**fields: Any) -> Json:
    """The fields that hold something."""
    return {name: value for name, value in fields.items() if value}


def given(**fields: Any) -> Json:
    """The fields that are not None."""
    return {name: value for name, value in fields.items() if value is not None}
