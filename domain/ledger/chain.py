"""The hash chain: an entry as the three parts that are stored, and the hash that covers them.

The hash is built from each part's digest, so a part can be withheld and the chain still checks.
"""

import os
import re
from hashlib import sha256
from itertools import compress
from typing import Any, NamedTuple

from pydantic_core import from_json, to_json

from ..errors import RESTORE, Refused
from ..ruling import Ruling
from .entry import Entry
from .format import Form, upcast_entry
from .secrecy import SECRET, public_entry

GENESIS = "0" * 64
_PERSONAL = ("by", "via", "note", "key", "fingerprint")
_DIGEST = re.compile(rb"[0-9a-f]{64}")
_OF_NOTHING = sha256(b"").hexdigest()


class Link(NamedTuple):
    """An entry as stored. Each part is JSON, empty if there is none, or its hex digest if it is withheld."""

    number: int
    hash: str
    public: bytes
    gm: bytes
    personal: bytes

    def to_bytes(self) -> bytes:
        return b"\n".join((self.hash.encode(), self.public, self.gm, self.personal))

    @classmethod
    def from_bytes(cls, number: int, stored: bytes) -> "Link":
        try:
            hash, public, gm, personal = stored.split(b"\n")
            return cls(number, hash.decode(), public, gm, personal)
        except (ValueError, TypeError, AttributeError) as error:
            raise unreadable(number) from error

    def hash_after(self, previous: str) -> str:
        return _hash(previous, self.public, self.gm, self.personal)

    def checked(self, previous: str) -> "Link":
        if self.hash_after(previous) != self.hash:
            raise unreadable(self.number)
        return self

    def withholding(self, *, gm: bool = False, personal: bool = False) -> "Link":
        """The same link with parts left out. Its hash still checks."""
        return self._replace(
            gm=digest(self.gm).encode() if gm and self.gm else self.gm,
            personal=digest(self.personal).encode() if personal and self.personal else self.personal,
        )


def is_withheld(part: bytes) -> bool:
    return len(part) == 64 and _DIGEST.fullmatch(part) is not None


def digest(part: bytes) -> str:
    if not part:
        return _OF_NOTHING
    return part.decode() if is_withheld(part) else sha256(part).hexdigest()


def _hash(previous: str, public: bytes, gm: bytes, personal: bytes) -> str:
    return sha256(
        f"{previous}{sha256(public).hexdigest()}{digest(gm)}{digest(personal)}".encode()
    ).hexdigest()


def salted(fingerprint: str, salt: str | None) -> str:
    """A command's fingerprint as stored, so that it cannot be used to guess what the GM's part hides."""
    return sha256(f"{salt or ''}{fingerprint}".encode()).hexdigest()[:32]


def _not_empty(model: Entry | Ruling) -> Form:
    fields = model.__dict__
    return dict(compress(fields.items(), fields.values()))


def entry_form(entry: Entry, personal: Form | None = None) -> Form:
    """The entry's fields that are not empty, without its salt. The personal ones go into `personal`."""
    form = _not_empty(entry)
    form.pop("new_rulings", None)
    form.pop("salt", None)
    if "by" in form or "note" in form or "key" in form or "via" in form:
        for field in _PERSONAL:
            if (value := form.pop(field, None)) and personal is not None:
                personal[field] = value
    if "ruling" in form:
        form["ruling"] = _not_empty(form["ruling"])
    if "revisions" in form:
        form["revisions"] = [
            {field: _not_empty(value) if field == "ruling" else value for field, value in revision if value}
            for revision in entry.revisions
        ]
    return form


def link_of(entry: Entry, previous: str) -> Link:
    said: Form = {}
    form = entry_form(entry, said)
    shown = public_entry(form)
    public, gm, personal = to_json(shown, exclude_none=True), b"", b""
    if shown is not form and (hidden := _changed(form, shown)):
        if "ruling" in hidden:
            hidden["ruling"] = _changed(form["ruling"], shown["ruling"])
        gm = to_json({"salt": entry.salt, **hidden}, exclude_none=True)
    if said:
        if "fingerprint" in said:
            said["fingerprint"] = salted(said["fingerprint"], entry.salt if gm else None)
        personal = to_json({"salt": os.urandom(16).hex(), **said})
    return Link(entry.entry, _hash(previous, public, gm, personal), public, gm, personal)


def _changed(whole: Form, shown: Form) -> Form:
    def same(value: Any, other: Any) -> bool:
        return value is other or (list(value) if type(other) is list else value) == other

    return {field: value for field, value in whole.items() if not same(value, shown.get(field))}


def entry_in(link: Link, *, for_gm: bool = True) -> Entry:
    """The entry as the GM sees it, or as players do. Withheld parts are passed over."""
    try:
        form = from_json(link.public)
        sees_all = for_gm and link.gm.startswith(b"{")
        if sees_all:
            hidden = from_json(link.gm)
            if "ruling" in hidden:
                hidden["ruling"] = {**form["ruling"], **hidden["ruling"]}
            form.update(hidden)
        if link.personal.startswith(b"{") and (sees_all or SECRET not in form):
            said = from_json(link.personal)
            form.update((field, said[field]) for field in _PERSONAL if field in said)
        entry = Entry.model_validate(upcast_entry(form))
        for holder in (entry, *entry.revisions):
            if holder.ruling and not isinstance(holder.ruling.command["action"], str):
                raise unreadable(link.number)
        return entry
    except (ValueError, TypeError, KeyError, AttributeError) as error:
        raise unreadable(link.number) from error


def paused_after(link: Link) -> tuple[int, ...]:
    """An entry's `open`, read alone so that opening a ledger need not build the schema of a whole entry."""
    try:
        return tuple(map(int, upcast_entry(from_json(link.public)).get("open", ())))
    except (ValueError, TypeError, KeyError, AttributeError) as error:
        raise unreadable(link.number) from error


def unreadable(number: int) -> Refused:
    message = f"Entry {number} is missing or damaged, and cannot be read."
    return Refused("storage", message, RESTORE, entry=number)
