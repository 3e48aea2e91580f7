"""Exports: each format declared once, its options checked before the first byte, and what was written."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from pydantic import Field

from ...domain.errors import Refused
from ...domain.model import Model
from ...domain.names import did_you_mean, folded, listed
from ...projections.reader import Reader
from .files import whole_file

if TYPE_CHECKING:
    from ...domain.progress import Progress
    from ..game import Game


class Exported(Model):
    format: str
    campaign: str
    path: str | None = None
    size: int = Field(description="In bytes.")
    head: int = Field(description="The last entry that it covers.")
    hash: str = Field(description="That entry's receipt.")
    sealed: int = Field(description="For an archive: rolls that it cannot prove until a `reveal`.")
    notes: tuple[str, ...] = Field(description="What its owner should know, in sentences.")


@dataclass
class _Job:
    game: "Game"
    reader: Reader
    character: str | None
    secrets: bool
    redact: Sequence[str]
    progress: "Progress | None"
    yaml: bool
    sealed: int = 0
    notes: list[str] = field(default_factory=list[str])

    @property
    def audience(self) -> Reader:
        """The reader for the formats that leave out secrets unless asked."""
        return self.reader if self.secrets else self.reader.as_player()


def _archive(job: _Job) -> Iterator[bytes]:
    from .archive.writer import ArchiveWriter

    writer = ArchiveWriter(job.game, job.reader, job.redact)

    def written() -> Iterator[bytes]:
        yield from writer.lines(job.progress)
        job.sealed, job.notes = writer.sealed(), writer.notes()

    return written()


def _html(job: _Job) -> Iterator[bytes]:
    from .chronicle import write_chronicle

    return map(str.encode, write_chronicle(job.audience, job.progress))


def _markdown(job: _Job) -> Iterator[bytes]:
    from .markdown import write_markdown

    return map(str.encode, write_markdown(job.audience, job.progress))


def _csv(job: _Job) -> Iterator[bytes]:
    from .spreadsheet import write_rolls

    return map(str.encode, write_rolls(job.audience, job.progress))


def _ocf(job: _Job) -> Iterable[bytes]:
    from .characters import write_ocf

    return [write_ocf(job.reader, job.character, yaml=job.yaml)]


def _foundry(job: _Job) -> Iterable[bytes]:
    from .characters import write_foundry

    if job.character is None:
        raise Refused("invalid", "A Foundry file holds one character.", "Name the character to export.")
    return [write_foundry(job.reader, job.character)]


@dataclass(frozen=True)
class Format:
    summary: str
    suffix: str
    media_type: str
    option: str  # the one of `character`, `secrets` and `redact` that it takes
    write: Callable[[_Job], Iterable[bytes]]


FORMATS = {
    "archive": Format(
        "The whole campaign, to check and import", ".jsonl", "application/jsonl", "redact", _archive
    ),
    "html": Format("The chronicle, as one page", ".html", "text/html; charset=utf-8", "secrets", _html),
    "markdown": Format("The log as a story", ".md", "text/markdown; charset=utf-8", "secrets", _markdown),
    "csv": Format("One row for each roll", ".csv", "text/csv; charset=utf-8", "secrets", _csv),
    "ocf": Format("Characters in Open Character Format", ".json", "application/json", "character", _ocf),
    "foundry": Format(
        "One character as a Foundry VTT actor", ".json", "application/json", "character", _foundry
    ),
}
YAML_SUFFIXES = (".yaml", ".yml")  # an OCF file with one of these is YAML
_BYTES_A_CHUNK = 1 << 16


def _begin(
    game: "Game",
    format: str,
    character: str | None,
    secrets: bool,
    redact: str | Sequence[str],
    progress: "Progress | None",
    *,
    yaml: bool = False,
) -> tuple[_Job, Iterator[bytes]]:
    if not (chosen := FORMATS.get(name := folded(format))):
        hint = did_you_mean(format, FORMATS) or f"The formats are {listed(FORMATS)}."
        raise Refused("invalid", f"There is no format called {format[:100]!r}.", hint)
    for option, given in {"character": character is not None, "secrets": secrets, "redact": redact}.items():
        if given and option != chosen.option:
            others = listed(other for other, each in FORMATS.items() if each.option == option)
            raise Refused("invalid", f"The {name} format takes no `{option}`.", f"That is for {others}.")
    names = [redact] if isinstance(redact, str) else redact
    job = _Job(game, game.reader(), character, secrets, names, progress, yaml)
    return job, _in_chunks(chosen.write(job))


def _in_chunks(pieces: Iterable[bytes]) -> Iterator[bytes]:
    chunk = bytearray()
    for piece in pieces:
        chunk += piece
        if len(chunk) >= _BYTES_A_CHUNK:
            yield bytes(chunk)
            chunk.clear()
    if chunk:
        yield bytes(chunk)


def _finish(job: _Job, format: str, size: int, path: str | None = None) -> Exported:
    return Exported(
        format=folded(format),
        campaign=job.game.id,
        path=path,
        size=size,
        head=job.reader.head,
        hash=job.reader.moment.hash,
        sealed=job.sealed,
        notes=tuple(job.notes),
    )


def export(
    game: "Game",
    format: str,
    *,
    character: str | None = None,
    secrets: bool = False,
    redact: str | Sequence[str] = (),
    progress: "Progress | None" = None,
) -> Iterator[bytes]:
    """The campaign as it stands at this call, however play goes on. Bad options are refused at once.

    `character` is for `ocf` and `foundry`. `secrets` puts what only the GM sees into `html`, `markdown` and
    `csv`. `redact` leaves `gm`, or people by name, out of an `archive`. A player's game never gives what only
    the GM sees. `progress` is told the entries done, and the entries in all.
    """
    return _begin(game, format, character, secrets, redact, progress)[1]


def export_into(
    game: "Game",
    format: str,
    stream: BinaryIO,
    *,
    character: str | None = None,
    secrets: bool = False,
    redact: str | Sequence[str] = (),
    progress: "Progress | None" = None,
) -> Exported:
    """`export`, written to an open stream."""
    job, chunks = _begin(game, format, character, secrets, redact, progress)
    return _finish(job, format, sum(map(stream.write, chunks)))


def export_to(
    game: "Game",
    format: str,
    path: str | os.PathLike[str],
    *,
    overwrite: bool = False,
    character: str | None = None,
    secrets: bool = False,
    redact: str | Sequence[str] = (),
    progress: "Progress | None" = None,
) -> Exported:
    """`export`, written to a file whole or not at all. An OCF file is YAML if its name says so."""
    yaml = Path(path).suffix.lower() in YAML_SUFFIXES
    job, chunks = _begin(game, format, character, secrets, redact, progress, yaml=yaml)
    with whole_file(Path(path), overwrite=overwrite) as stream:
        size = sum(map(stream.write, chunks))
    return _finish(job, format, size, os.fspath(path))
