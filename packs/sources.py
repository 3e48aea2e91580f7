"""Where a pack's tree comes from: a shipped name, a mapping written inline, or a YAML file or folder.

A folder's files are joined section by section, in name order. `text/LANGUAGE.yaml` holds its names.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from ..domain.names import did_you_mean, folded, listed
from .nodes import MAX_BYTES, Budget, Node, node_of
from .problems import Keys, Problem, Unreadable, quoted

CORE = "mork-borg-core"
SHIPPED = {
    CORE: "core",
    "fortune-and-necessity": "fortune-and-necessity.yaml",
    "by-the-book": "by-the-book.yaml",
}
MAX_FILES = 200
_SUFFIXES = (".yaml", ".yml")

Spec = str | Path | Mapping[str, Any]


@dataclass
class Source:
    root: Node | None = None  # None if any of it could not be read
    problems: list[Problem] = field(default_factory=list[Problem])
    unread: list[Path] = field(default_factory=list[Path])  # a folder's other folders
    torn_from: Path | None = None  # the folder of a pack.yaml that was named without its neighbours


def shipped_id(spec: Spec) -> str | None:
    """A shipped pack's name wins over a file of that name, which can be written as `./NAME`."""
    if not isinstance(spec, str) or len(spec) > 100 or any(sign in spec for sign in "./\\"):
        return None
    id = CORE if folded(spec) == "core" else folded(spec)
    return id if id in SHIPPED else None


def read_source(spec: Spec, paths: bool) -> Source:
    """Without `paths`, nothing on disk is looked at but the shipped packs."""
    if isinstance(spec, Mapping):
        try:
            return Source(node_of(spec, Budget()))
        except Unreadable as stop:
            return Source(None, [stop.problem])
    if id := shipped_id(spec):
        return _at(Path(__file__).parent / SHIPPED[id])
    try:
        if paths and spec and Path(spec).exists():
            return _at(Path(spec))
    except OSError as error:
        return Source(None, [Problem(f"{quoted(str(spec))} cannot be read: {error.strerror}.")])
    where = "Give a file's or a folder's path" if paths else "Files are not read here. Send the pack inline"
    hint = did_you_mean(str(spec), SHIPPED) or f"{where}, or name {listed(SHIPPED, 'or')}."
    return Source(None, [Problem(f"There is no pack called {str(spec)[:500]!r}.", hint, code="not-found")])


def _yaml_files(folder: Path) -> list[Path]:
    files = (each for each in folder.iterdir() if each.suffix.lower() in _SUFFIXES)
    return sorted(
        (each for each in files if not each.name.startswith(".")), key=lambda each: each.name.lower()
    )


def _at(path: Path) -> Source:
    files, texts, unread = [path], list[Path](), list[Path]()
    if path.is_dir():
        files = _yaml_files(path)
        for folder in sorted(each for each in path.iterdir() if each.is_dir()):
            if folder.name.lower() == "text":
                texts += _yaml_files(folder)
            elif not folder.name.startswith(".") and any(folder.glob("*.y*ml")):
                unread.append(folder)
    if not files:
        return Source(None, [Problem("This folder has no .yaml file.", "Start with pack.yaml.", str(path))])
    if len(files) + len(texts) > MAX_FILES:
        message = f"A pack may have {MAX_FILES} files at most."
        return Source(None, [Problem(message, None, str(path), code="too-large")])
    problems: list[Problem] = []
    root: dict[str, Node] = {}
    budget, room, whole = Budget(), MAX_BYTES, True
    for file in (*files, *texts):
        try:
            content = _content(file, room)
            room -= len(content)
            part = _mapping(content, str(file), problems, budget)
        except Unreadable as stop:
            problems.append(stop.problem)
            whole = False
            if stop.problem.code == "too-large":
                break
            continue
        if file in texts:
            part = replace(part, value={"text": replace(part, value={file.stem: part})})
        _join(root, part, (), problems)
    if whole and not root:
        return Source(None, [Problem("This pack is empty.", "Start with `id:` and `name:`.", str(path))])
    main = next((file for file in files if file.stem.lower() == "pack"), files[0])
    torn_from = path.parent if main == path and path.stem.lower() == "pack" else None
    return Source(Node(root, str(main), 1) if whole else None, problems, unread, torn_from)


def _content(file: Path, room: int) -> bytes:
    try:
        if not file.is_file():  # a pipe or a device might never end
            raise Unreadable(Problem("This is not an ordinary file.", None, str(file)))
        with file.open("rb") as opened:
            content = opened.read(room + 1)
    except OSError as error:
        raise Unreadable(Problem(f"This cannot be read: {error.strerror}.", None, str(file))) from None
    if len(content) > room:
        raise Unreadable(
            Problem(f"A pack may have {MAX_BYTES:,} bytes at most.", None, str(file), code="too-large")
        )
    return content


def _mapping(content: bytes, file: str, problems: list[Problem], budget: Budget) -> Node:
    from .yaml_reader import read_yaml

    node = read_yaml(content, file, problems, budget)
    if node.value is not None and not isinstance(node.value, dict):
        hint = "A pack is written as `key: value` lines, starting with `id:` and `name:`."
        raise Unreadable(Problem("This file does not hold a mapping.", hint, file, node.line))
    return replace(node, value=node.value or {})


def _join(into: dict[str, Node], part: Node, path: Keys, problems: list[Problem]) -> None:
    """Sections and languages may be spread over files. A definition may not."""
    for key, node in part.value.items() if isinstance(part.value, dict) else ():
        first = into.get(key)
        spreads = path in ((), ("text",))
        if first is None or (spreads and first.value is None):
            into[key] = node
        elif spreads and isinstance(first.value, dict) and isinstance(node.value, dict | None):
            joined = dict(first.value)
            _join(joined, node, (*path, key), problems)
            into[key] = replace(first, value=joined)
        else:
            message = f"This is given twice, first at {first.file}:{first.line}."
            hint = "Keep one. A folder holds one pack." if not path else "Keep one."
            problems.append(Problem(message, hint, node.file, node.line, path=(*path, key)))
