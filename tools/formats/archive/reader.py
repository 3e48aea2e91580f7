"""Reading an archive's lines into packs and links. What they say is checked by `Ledger.restore`."""

import io
from collections.abc import Iterator
from typing import Any, BinaryIO, TypeVar, cast

from pydantic_core import from_json

from ....domain.errors import Code, Refused
from ....domain.ledger.copying import Piece
from ....domain.ledger.shelf import hash_of
from ....domain.validation import validated
from .lines import MAX_LINE, NAME, VERSION, End, EntryLine, Header, Line, PackLine

Parsed = TypeVar("Parsed", bound=Line)
_NOTHING = "Nothing was imported."
_ANOTHER_COPY = f"{_NOTHING} Copy or export it again."


class ArchiveReader:
    """Reads the header at once, and the rest one line at a time."""

    def __init__(self, stream: BinaryIO) -> None:
        self._text = io.TextIOWrapper(stream, encoding="utf-8-sig")
        self._number = 0  # of the line last read
        self._entries = 0
        self.header = self._header()

    def _header(self) -> Header:
        form = self._next() or {}
        if form.get("format") != NAME:
            raise Refused("invalid", "The archive does not begin with its header line.", _ANOTHER_COPY)
        version = str(form.get("version"))[:20]
        if version.isdecimal() and int(version) > VERSION:
            message = f"This is {NAME} version {version}, and this scvmledger reads versions up to {VERSION}."
            raise Refused("unavailable", message, "Upgrade scvmledger.")
        return self._as(Header, form)

    def pieces(self) -> Iterator[Piece]:
        last = None
        while (form := self._next()) is not None:
            match form.get("type"):
                case "pack":
                    yield self._pack(self._as(PackLine, form))
                case "entry":
                    last = self._as(EntryLine, form).link()
                    self._entries += 1
                    if last.number != self._entries:
                        raise self._refusal(f"has entry {last.number} where entry {self._entries} should be")
                    yield last
                case "end":
                    return self._close(self._as(End, form), last.hash if last else "")
                case other:
                    raise self._refusal(f"has the type {str(other)[:40]!r}, and not pack, entry or end")
        message = f"The archive is cut off after entry {self._entries} of {self.header.entries}."
        raise Refused("invalid", f"{message} Its closing line is missing.", _ANOTHER_COPY)

    def _pack(self, line: PackLine) -> bytes:
        if hash_of(content := line.content.encode()) != line.hash:
            hint = "Its text was changed, perhaps by a tool that rewrote accents or quotes. Use the original."
            raise self._refusal("holds a pack that does not match its hash", hint)
        return content

    def _close(self, end: End, hash: str) -> None:
        for count in (end.entries, self.header.entries):
            if count != self._entries:
                message = f"The archive says that it has {count} entries, and it has {self._entries}."
                raise Refused("invalid", message, _ANOTHER_COPY)
        if end.hash != hash:
            raise self._refusal("closes it with a hash that is not its last entry's")
        if self._next() is not None:
            raise self._refusal("comes after the closing line", "A file holds one campaign.")

    def _next(self) -> dict[str, Any] | None:
        """The next line that is not blank."""
        while line := self._read():
            self._number += 1
            if len(line) > MAX_LINE:
                raise self._refusal(f"is longer than {MAX_LINE:,} characters", code="too-large")
            if not line.isspace():
                return self._parsed(line)
        return None

    def _read(self) -> str:
        try:
            return self._text.readline(MAX_LINE + 1)
        except UnicodeDecodeError as error:
            if error.reason == "unexpected end of data":
                raise Refused("invalid", "The archive is cut off in mid-line.", _ANOTHER_COPY) from error
            raise Refused("invalid", "The archive is not UTF-8 text.", "Save it as UTF-8.") from error

    def _parsed(self, line: str) -> dict[str, Any]:
        try:
            form = from_json(line, cache_strings="keys")
        except ValueError as error:
            cause = str(error).partition(" at line ")[0]
            if "recursion limit" in cause:
                raise self._refusal("is nested more than 200 deep", code="too-large") from error
            if cause.startswith("EOF") and not line.endswith("\n"):
                raise self._refusal("is cut off", _ANOTHER_COPY) from error
            hint = "Each line must be one whole JSON object, neither wrapped nor indented over several."
            raise self._refusal(f"is not JSON ({cause})", hint) from error
        if not isinstance(form, dict):
            raise self._refusal("is not a JSON object")
        return cast(dict[str, Any], form)

    def _as(self, kind: type[Parsed], form: dict[str, Any]) -> Parsed:
        return validated(kind, form, f"line {self._number} of the archive")

    def _refusal(self, problem: str, hint: str = _NOTHING, *, code: Code = "invalid") -> Refused:
        return Refused(code, f"Line {self._number} of the archive {problem}.", hint, line=self._number)
