"""The `html` format: one page that holds the campaign, its look and its script, and fetches nothing.

It is written a chunk of entries at a time, and the page draws them on demand. Users' text reaches the page
only inside JSON, apart from the title and the notices, which are escaped.
"""

import re
from base64 import b64encode
from collections.abc import Iterator
from gzip import compress
from hashlib import sha256
from html import escape
from importlib.resources import files
from posixpath import dirname, join, normpath
from typing import Any

from pydantic_core import to_json

from ....domain.progress import Progress
from ....projections.reader import Reader
from ....projections.stats import statistics
from ... import web
from .chunks import chunks_of, lives

_STYLES = ("parts/look.css", "parts/parts.css", "chronicle/chronicle.css")
_IMPORT = re.compile(r'^import \{[^}]*\} from "([^"]+)";\n', re.MULTILINE)
_EXPORT = re.compile(r"^export ", re.MULTILINE)


def write_chronicle(reader: Reader, progress: Progress | None = None) -> Iterator[str]:
    """The page, in pieces. It shows exactly what `reader` sees."""
    party = reader.party()
    script, style = "".join(_modules("chronicle/main.js", set())), "".join(map(_source, _STYLES))
    notices = dict.fromkeys(notice for pack in party.packs for notice in pack.notices)
    opening, closing = _source("chronicle/page.html").split("{data}")
    yield opening.format(
        name=escape(party.name),
        policy=f"default-src 'none'; img-src data:; script-src {_pinned(script)}; style-src {_pinned(style)}",
        icon=b64encode(_source("icon.svg").encode()).decode(),
        style=style,
        notices="".join(f"<p>{escape(notice)}</p>" for notice in notices),
    )
    for chunk in chunks_of(reader, _half_of(progress, 0)):
        yield _block("outline", chunk.outline) + _block("lines", chunk.lines)
        yield _packed_block("details", chunk.details)
    for sheet in lives(reader):
        yield _block("life", sheet)
    counted = statistics(reader, progress=_half_of(progress, 1))
    campaign = {
        "head": reader.head,
        "hash": reader.moment.hash,
        "player": reader.player,
        "day": party.clock.day,
        "miseries": party.miseries,
        "rolls": counted.rolls,
        "dice": [histogram for histogram in counted.dice if histogram.roller is None],
        "rollers": counted.rollers,
        "causes_of_death": counted.causes_of_death,
    }
    yield _block("campaign", campaign) + closing.format(script=script)


def _half_of(progress: Progress | None, half: int) -> Progress | None:
    """The entries are walked twice: for the tale, and for the dice."""
    return progress and (lambda done, total: progress((half * total + done) // 2, total))


def _source(path: str) -> str:
    return files(web).joinpath(path).read_text("utf-8")


def _modules(path: str, seen: set[str]) -> Iterator[str]:
    """A module after those that it imports, as one script. So no two may declare the same name."""
    if path not in seen:
        seen.add(path)
        source = _source(path)
        for imported in _IMPORT.findall(source):
            yield from _modules(normpath(join(dirname(path), imported)), seen)
        yield _EXPORT.sub("", _IMPORT.sub("", source))


def _pinned(source: str) -> str:
    return f"'sha256-{b64encode(sha256(source.encode()).digest()).decode()}'"


def _block(kind: str, value: Any) -> str:
    """With no `<` in it, nothing in the JSON can end the element or open a comment."""
    text = to_json(value, exclude_none=True).decode().replace("<", "\\u003c")
    return f'<script type="application/json" class="{kind}">{text}</script>\n'


def _packed_block(kind: str, value: Any) -> str:
    packed = b64encode(compress(to_json(value, exclude_none=True), 6, mtime=0)).decode()
    return f'<script type="application/gzip" class="{kind}">{packed}</script>\n'
