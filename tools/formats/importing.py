"""Imports: an archive or a character file, told apart by content and brought in whole or not at all."""

import io
import os
import re
from collections.abc import Iterator
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO, Literal

from pydantic import Field

from ...domain.errors import Refused
from ...domain.ledger.chain import Link
from ...domain.model import Model
from .archive.lines import NAME
from .files import MAX_CHARACTER_FILE, is_ledger

if TYPE_CHECKING:
    from ...domain.ledger.copying import Piece, Restored, StagedProgress
    from ..game import Game
    from ..ledger import Ledger

_BYTES_TO_TELL_BY = 1 << 16
_ARCHIVE = re.compile(rb'"format"\s*:\s*"%b"|\A\W*type"\s*:\s*"(header|pack|entry|end)"' % NAME.encode())


class Imported(Model):
    format: str = Field(description="archive, ocf or foundry.")
    campaign: str = Field(description="The id of the campaign that it became or went into.")
    change: Literal["created", "appended", "unchanged"]
    added: int = Field(description="How many entries are new.")
    entry: int = Field(
        description="An archive's last entry, or the one entry that brought in the characters."
    )
    hash: str = Field(description="That entry's receipt.")
    characters: dict[str, str] = Field(default={}, description="For a character file: the new names, by id.")
    notes: tuple[str, ...] = Field(description="What could not be mapped or proven, in sentences.")


def import_file(
    ledger: "Ledger",
    source: str | os.PathLike[str] | BinaryIO,
    *,
    campaign: str | None = None,
    by: str | None = None,
    progress: "StagedProgress | None" = None,
) -> Imported:
    """Bring in an archive, an OCF file or a Foundry actor, from a path or a binary stream.

    Characters go into `campaign` as one entry, signed `by`. An archive finds its own campaign, and is refused
    if `campaign` names another. `progress` is told the stage, the entries done, and the entries in all.
    """
    named = isinstance(source, str | os.PathLike)
    what = os.fspath(source) if named else "The file"
    try:
        if named and is_ledger(Path(source)):
            raise Refused("invalid", f"{what} is a ledger.", "Open it as one, or export an archive from it.")
        with open(source, "rb") if named else nullcontext(source) as opened:
            stream = _Resumed(opened)
            if _ARCHIVE.search(stream.beginning):
                return _import_archive(ledger, io.BufferedReader(stream), campaign, progress)
            content = io.BufferedReader(stream).read(MAX_CHARACTER_FILE + 1)
    except OSError as error:
        code = "not-found" if isinstance(error, FileNotFoundError) else "storage"
        raise Refused(code, f"{what} cannot be read: {error.strerror or error}.") from error
    if not content.strip():
        raise Refused("invalid", f"{what} is empty.")
    if len(content) > MAX_CHARACTER_FILE:
        message = f"{what} is over the {MAX_CHARACTER_FILE:,} bytes that a character file may have."
        raise Refused("too-large", message, "It does not begin as an archive in UTF-8 does, either.")
    return _import_characters(_game_for_characters(ledger, campaign, what), content, by)


class _Resumed(io.RawIOBase):
    """A stream whose beginning can be looked at first, even if it is a pipe. Closing it leaves that open."""

    def __init__(self, stream: BinaryIO) -> None:
        self._stream = stream
        self.beginning = b""
        while more := stream.read(_BYTES_TO_TELL_BY - len(self.beginning)):
            self.beginning += more
        self._replayed = io.BytesIO(self.beginning)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._replayed.read(len(buffer)) or self._stream.read(len(buffer))
        buffer[: len(data)] = data
        return len(data)


def _import_archive(
    ledger: "Ledger", stream: BinaryIO, campaign: str | None, progress: "StagedProgress | None"
) -> Imported:
    from .archive.legibility import require_legible
    from .archive.reader import ArchiveReader

    archive = ArchiveReader(stream)

    def report(stage: str, done: int, total: int) -> None:
        if progress:
            progress(stage, done, total or max(done, archive.header.entries))

    proofread = partial(require_legible, progress=partial(report, "proofreading"))
    restored = ledger.restore(_only_of(ledger, campaign, archive.pieces()), report, proofread)
    return Imported(
        format="archive",
        campaign=restored.listing.id,
        change=restored.change,
        added=restored.added,
        entry=restored.verification.head,
        hash=restored.verification.hash,
        notes=tuple(_notes(ledger.campaign(restored.listing.id), restored)),
    )


def _only_of(ledger: "Ledger", campaign: str | None, pieces: "Iterator[Piece]") -> "Iterator[Piece]":
    try:
        meant = ledger.campaign(campaign).listing if campaign else None
    except Refused as refusal:
        if refusal.code != "not-found":
            raise
        meant = None
    for piece in pieces:
        if meant and isinstance(piece, Link) and piece.number == 1 and piece.hash != meant.origin:
            message = f"The archive is of another campaign than {meant.id}."
            raise Refused("conflict", message, "Name no campaign, and it is imported beside that one.")
        yield piece


def _notes(game: "Game", restored: "Restored") -> Iterator[str]:
    checked = restored.verification
    if (ahead := game.head - checked.head) > 0:
        yield f"The campaign here is ahead of the archive by {ahead:,}, at entry {game.head}."
    if game.reader().journal.withheld_since:
        yield "The campaign here lacks the GM's parts, so it can be read and verified but not played on."
    if checked.rolls.orphaned and restored.added:
        yield (
            f"Rolls whose seed stayed behind, and that cannot be proven here: {checked.rolls.orphaned:,}. "
            "To prove them, `reveal` in the ledger that drew them, and import that archive before playing on."
        )
    if checked.other_rules:
        yield f"Entries from other rules, which these would rule differently: {checked.other_rules:,}."


def _game_for_characters(ledger: "Ledger", campaign: str | None, what: str) -> "Game":
    try:
        return ledger.campaign(campaign)
    except Refused as refusal:
        message = f"{what} does not begin as an archive in UTF-8 does, and characters need a campaign."
        raise Refused(refusal.code, f"{message} {refusal.message}", refusal.hint) from refusal


def _import_characters(game: "Game", content: bytes, by: str | None) -> Imported:
    from .characters import read_characters

    reading = read_characters(content, game)
    outcome = game.do({**reading.command, "by": by} if by else reading.command)
    return Imported(
        format=reading.format,
        campaign=game.id,
        change="appended",
        added=1,
        entry=outcome.entry,
        hash=outcome.hash or "",
        characters={
            event.character: event.name for event in outcome.events if event.type == "CharacterCreated"
        },
        notes=tuple(reading.notes),
    )
