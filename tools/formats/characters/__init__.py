"""Characters that travel: Open Character Format files and Foundry VTT actors, in and out.

Each format maps to and from a `Portable` sheet, whatever the campaign. What a file holds that is not played
here is kept on the sheet and written back. What a format cannot say goes into our own extension.
"""

from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from ....domain.errors import Refused
from ....projections.reader import Reader
from . import documents
from .fitting import import_command
from .foundry import reading as foundry_reading
from .foundry import writing as foundry_writing
from .ocf import files as ocf_files
from .ocf import writing as ocf_writing
from .snapshots import Snapshots

if TYPE_CHECKING:
    from ...game import Game

__all__ = ["Reading", "read_characters", "write_foundry", "write_ocf"]


class Reading(NamedTuple):
    command: dict[str, Any]  # one `import-characters`
    format: Literal["ocf", "foundry"]
    notes: list[str]  # what could not be mapped


def read_characters(content: bytes, game: "Game") -> Reading:
    """The command that brings a file's characters into a campaign. Nothing is appended yet."""
    return _read(content, game.reader())


def _read(content: bytes, reader: Reader) -> Reading:
    document = documents.parsed(content)
    if document.keys() & {"specVersion", "packs", "characters"}:
        format, arrivals = "ocf", ocf_files.arrivals(document)
    elif document.keys() & {"system", "data", "type"}:
        format, arrivals = "foundry", [foundry_reading.arrival(document)]
    else:
        raise documents.not_a_character_file()
    command = import_command(arrivals, reader)
    notes = [note for arrival in arrivals for note in arrival.notes()]
    return Reading(command, format, notes)


def write_ocf(reader: Reader, character: str | None, *, yaml: bool = False) -> bytes:
    """One character or, given none, all who are in play but the creatures. Linked companions come along."""
    snapshots = Snapshots(reader)
    ids = snapshots.party() if character is None else [reader.find(character)]
    if not ids:
        raise Refused("not-found", "There is no character in play to export.")
    sheets = [snapshots.of(id) for id in snapshots.with_companions(ids)]
    document = ocf_writing.document(sheets, snapshots.rules)
    hint = "Export JSON, which may be larger." if yaml else "Export one character at a time."
    content = documents.as_yaml(document) if yaml else documents.as_json(document)
    return _importable(content, reader, hint if yaml or character is None else None)


def write_foundry(reader: Reader, character: str) -> bytes:
    """One actor, for Foundry's Import Data."""
    snapshots = Snapshots(reader)
    document = foundry_writing.document(snapshots.of(reader.find(character)), snapshots.rules)
    return _importable(documents.as_json(document), reader)


def _importable(content: bytes, reader: Reader, hint: str | None = None) -> bytes:
    """A campaign may outgrow a file's limits, and its owner must learn that now and not on importing it."""
    try:
        _read(content, reader)
    except Refused as refusal:
        message = f"That file could not be imported again. {refusal.message}"
        raise Refused(refusal.code, message, f"{hint or ''} An archive holds everything.".strip()) from None
    return content
