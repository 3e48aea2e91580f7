"""The four kinds of line in an archive, as docs/archive.md has them. Every version must stay readable."""

import re
from typing import Annotated, Literal, Self

from pydantic import ConfigDict, Field, StringConstraints, model_validator

from ....domain.ledger.chain import Link, is_withheld
from ....domain.model import Model

NAME = "scvmledger-archive"
VERSION = 1
MAX_LINE = 256 * 2**20  # characters

_Digest = Annotated[str, StringConstraints(pattern=r"^[0-9a-f]{64}$")]
_Part = Annotated[str, StringConstraints(pattern=r"^\{")]
_Number = Annotated[int, Field(ge=1, lt=2**31)]
# What JSON may leave raw, but a terminal would obey or a tool would take for the end of a line.
_UNSAFE = re.compile(rb"\x7f|\xc2[\x80-\x9f]|\xe2\x80[\xa8\xa9]")


class Line(Model):
    model_config = ConfigDict(extra="ignore")

    def to_bytes(self) -> bytes:
        written = self.model_dump_json(exclude_none=True).encode()
        if not written.isascii() or b"\x7f" in written:
            written = _UNSAFE.sub(lambda match: b"\\u%04x" % ord(match[0].decode()), written)
        return written + b"\n"


class Header(Line):
    type: Literal["header"] = "header"
    format: str
    version: _Number
    campaign: str
    entries: _Number


class PackLine(Line):
    type: Literal["pack"] = "pack"
    hash: str
    content: str


class EntryLine(Line):
    type: Literal["entry"] = "entry"
    entry: _Number
    text: str | None = None
    hash: _Digest
    public: _Part
    gm: _Part | None = None
    gm_digest: _Digest | None = None
    personal: _Part | None = None
    personal_digest: _Digest | None = None

    @model_validator(mode="after")
    def _has_each_part_once(self) -> Self:
        if (self.gm and self.gm_digest) or (self.personal and self.personal_digest):
            raise ValueError("a part is both given and withheld")
        return self

    @classmethod
    def of(cls, link: Link, text: str) -> "EntryLine":
        parts = {
            f"{name}_digest" if is_withheld(part) else name: part.decode()
            for name, part in (("public", link.public), ("gm", link.gm), ("personal", link.personal))
            if part
        }
        return cls.model_validate({"entry": link.number, "text": text, "hash": link.hash, **parts})

    def link(self) -> Link:
        gm, personal = self.gm or self.gm_digest or "", self.personal or self.personal_digest or ""
        return Link(self.entry, self.hash, self.public.encode(), gm.encode(), personal.encode())


class End(Line):
    type: Literal["end"] = "end"
    entries: _Number
    hash: _Digest
