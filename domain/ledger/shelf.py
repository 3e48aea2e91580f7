"""The shelf: packs stored by content hash, so that a campaign's past never changes with a file."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from hashlib import sha256
from typing import Any, Protocol

from pydantic import ValidationError

from ..errors import RESTORE, Refused
from ..names import did_you_mean
from ..pack import Pack, Ruleset
from .store import ENTRIES, Row, Store

_HASH = re.compile(r"sha256:[0-9a-f]{64}")
MAX_PACKS = 50


class PackSource(Protocol):
    def load(self, spec: Any, *, shipped: bool = False) -> Pack: ...

    def located(self, refusal: Refused, specs: Sequence[Any]) -> Refused:
        """The refusal of these packs, with the file and line of each mistake."""
        ...


def content_of(pack: Pack) -> bytes:
    return pack.model_dump_json(exclude_unset=True).encode()


def hash_of(content: bytes) -> str:
    return f"sha256:{sha256(content).hexdigest()}"


@lru_cache(maxsize=64)
def _pack(content: bytes) -> Pack:
    try:
        return Pack.model_validate_json(content)
    except ValidationError as error:
        raise Refused(
            "storage", "A stored pack cannot be read.", "It may need a newer scvmledger."
        ) from error


@lru_cache(maxsize=32)
def _ruleset(contents: tuple[bytes, ...]) -> Ruleset:
    return Ruleset([_pack(content) for content in contents])


class Shelf:
    def __init__(self, store: Store | None) -> None:
        """Without a store, it holds only what is offered."""
        self._store = store
        self._contents: dict[str, bytes] = {}  # stored, or offered and not stored yet
        self._rulesets: dict[tuple[str, ...], Ruleset] = {}

    def content(self, hash: str) -> bytes:
        if hash not in self._contents:
            row = self._stored(hash)
            if row is None or hash_of(row.state) != hash:
                raise Refused("storage", f"The pack {hash} is missing or damaged.", RESTORE, pack=hash)
            self._contents[hash] = row.state
        return self._contents[hash]

    def ruleset(self, hashes: tuple[str, ...]) -> Ruleset:
        if (rules := self._rulesets.get(hashes)) is None:
            rules = self._rulesets[hashes] = _ruleset(tuple(map(self.content, hashes)))
        return rules

    def offer(self, content: bytes) -> str:
        """Make a pack known. It is stored with the first entry that plays with it."""
        hash = hash_of(content)
        self._contents[hash] = content
        return hash

    def missing_rows(self, hashes: Iterable[str]) -> list[Row]:
        absent = [hash for hash in hashes if not self._stored(hash)]
        return [Row(f"pack/{hash}", 1, "Pack", self.content(hash)) for hash in absent]

    def change(
        self, present: Sequence[str], specs: Sequence[Any], dropped: Sequence[str], source: PackSource | None
    ) -> tuple[list[str], tuple[str, ...]]:
        """The hashes of the packs added or updated, and the campaign's whole list afterwards, checked."""
        added = self._resolve(specs, present, source)
        packs = self._merged(present, added, dropped)
        try:
            self.ruleset(packs)
        except Refused as refusal:
            raise (
                source.located(refusal, [spec for spec in specs if spec not in added]) if source else refusal
            ) from None
        return added, packs

    def _resolve(self, specs: Sequence[Any], present: Sequence[str], source: PackSource | None) -> list[str]:
        """The hashes of the packs named, and of the shipped ones they need that are not `present`."""

        def known(spec: Any, shipped: bool = False) -> str:
            is_hash = isinstance(spec, str) and _HASH.fullmatch(spec)
            if is_hash and (spec in self._contents or self._stored(spec)):
                return spec
            if is_hash or source is None:
                raise Refused("not-found", f"The pack {spec!r} is not in this ledger.")
            return self.offer(content_of(source.load(spec, shipped=shipped)))

        hashes = [known(spec) for spec in specs]
        ids = {self._pack(hash).id for hash in (*present, *hashes)}
        for hash in hashes:  # grows as dependencies are found
            pack = self._pack(hash)
            for needed in (id for id in pack.depends if id not in ids):
                ids.add(needed)
                try:
                    hashes.append(known(needed, shipped=True))
                except Refused as error:
                    message = f"The pack {pack.id} needs the pack {needed}."
                    raise Refused("not-found", message, "Name that one too.") from error
        return hashes

    def _merged(
        self, present: Sequence[str], added: Sequence[str], dropped: Sequence[str]
    ) -> tuple[str, ...]:
        """Each pack comes after those that it depends on."""
        by_id = {self._pack(hash).id: hash for hash in (*present, *added)}
        for id in dropped:
            if id == next(iter(by_id)):
                raise Refused("invalid", f"{id} is the core pack, which every campaign needs.")
            if not by_id.pop(id, None):
                raise Refused("not-found", f"This campaign has no pack {id!r}.", did_you_mean(id, by_id))
        if len(by_id) > MAX_PACKS:
            raise Refused("too-large", f"A campaign may have {MAX_PACKS} packs at most.")
        ordered: dict[str, str] = {}

        def add(id: str, needed_by: tuple[str, ...]) -> None:
            if id in needed_by:
                raise Refused("invalid", f"These packs depend on each other: {' → '.join((*needed_by, id))}.")
            if id not in by_id:
                raise Refused("unavailable", f"The pack {needed_by[-1]} needs the pack {id}.")
            if id not in ordered:
                for needed in self._pack(by_id[id]).depends:
                    add(needed, (*needed_by, id))
                ordered[id] = by_id[id]

        for id in by_id:
            add(id, ())
        return tuple(ordered.values())

    def _stored(self, hash: str) -> Row | None:
        return self._store.last(ENTRIES, f"pack/{hash}") if self._store else None

    def _pack(self, hash: str) -> Pack:
        return _pack(self.content(hash))
