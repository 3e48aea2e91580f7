"""Archives as they turn up: saved again by other tools, cut off, tampered with or forged."""

import copy
import io
import json
import random

import pytest

from scvmledger import Ledger, Refused
from scvmledger.tools.formats.archive import reader
from support.archives import (
    editing,
    entry_lines,
    eventful,
    exported,
    parsed,
    rechained,
    refusal_of,
    restored,
    seeded,
    view,
    written,
)

ATTACK, REVEAL, HIDDEN, DISCLOSE = 8, 14, 15, 19
JUNK = (None, 0, -1, 3, 2**31, 2**70, 1.5, "", "x", "vatan", True, [], [99], ["x"], [[]], {}, {"a": 1})


@pytest.fixture(scope="module")
def game():
    with seeded(0):
        return eventful(Ledger(":memory:"))


@pytest.fixture(scope="module")
def archive(game):
    return exported(game)


RESAVINGS = {
    "byte-order mark": lambda content: b"\xef\xbb\xbf" + content,
    "CRLF": lambda content: content.replace(b"\n", b"\r\n"),
    "CR": lambda content: content.replace(b"\n", b"\r"),
    "blank lines": lambda content: b"\n \n" + content.replace(b"\n", b"  \n\t\n"),
    "no last line feed": bytes.rstrip,
    "sorted and escaped": lambda content: written(parsed(content), sort_keys=True),
    "unescaped": lambda content: written(parsed(content), ensure_ascii=False),
    "numbers as text": lambda content: written(
        json.loads(line, parse_int=str) for line in content.splitlines()
    ),
    "numbers as floats": lambda content: written(
        json.loads(line, parse_int=float) for line in content.splitlines()
    ),
    "nulls and more fields": lambda content: written(
        {"gm": None, "shelf": 4, **line} for line in parsed(content)
    ),
    "other sentences": lambda content: written({**line, "text": "Lies."} for line in parsed(content)),
}


@pytest.mark.parametrize("resaving", RESAVINGS)
def test_a_resaved_archive_is_the_same_archive(archive, resaving):
    assert exported(restored(RESAVINGS[resaving](archive))) == archive


def test_a_pipe_that_trickles_is_read_whole_and_left_open(archive):
    class Trickle(io.BytesIO):
        def read(self, size):
            return super().read(min(size, 7))

    ledger, stream = Ledger(":memory:"), Trickle(archive)
    ledger.import_file(stream)
    assert (exported(ledger.campaign()), stream.closed) == (archive, False)


def without(content, index):
    lines = content.splitlines(keepends=True)
    del lines[index]
    return b"".join(lines)


def with_line(content, index, **fields):
    lines = parsed(content)
    lines[index].update(fields)
    return written(lines)


DAMAGE = {
    "is empty": lambda content: b"\r\n",
    "cut off after entry 34 of 34": lambda content: without(content, -1),
    "Line 38 of the archive is cut off": lambda content: content[:-20],
    "cut off in mid-line": lambda content: content[: content.index("Ö".encode()) + 1],
    "does not begin with its header": lambda content: without(content, 0),
    "missing or damaged": lambda content: without(content, 1),
    "entry 6 where entry 5 should be": lambda content: without(content, 6),
    "says that it has 34 entries, and it has 33": lambda content: without(content, -2),
    "comes after the closing line": lambda content: content * 2,
    "scvmledger-archive version 2": lambda content: with_line(content, 0, version=2, entries="many"),
    "not its last entry's": lambda content: with_line(content, -1, hash="0" * 64),
    "Line 4 of the archive has the type 'essay'": lambda content: with_line(content, 3, type="essay"),
    "line 4 of the archive, `public`": lambda content: with_line(content, 3, public={}),
    "both given and withheld": lambda content: with_line(content, 2, personal_digest="0" * 64),
    "pack that does not match": lambda content: content.replace(b"d4", b"d6", 1),
    "Entry 4 does not match its hash": lambda content: content.replace("Björk".encode(), b"Birch"),
    "not UTF-8": lambda content: content.decode().encode("latin-1", "replace"),
    "an archive in UTF-8": lambda content: content.decode().encode("utf-16"),
    "Line 1 of the archive is not JSON": lambda content: written(parsed(content), indent=2),
    "is not a JSON object": lambda content: json.dumps(parsed(content)).encode(),
    "nested more than 200": lambda content: content.replace(b"\n", b"\n" + b"[" * 100_000 + b"\n", 1),
}


@pytest.mark.parametrize("cause", DAMAGE)
def test_a_damaged_archive_is_refused_with_the_cause(archive, cause, tmp_path):
    assert cause in refusal_of(DAMAGE[cause](archive), tmp_path).message


def test_a_line_past_the_limit_is_refused(archive, tmp_path, monkeypatch):
    monkeypatch.setattr(reader, "MAX_LINE", 1000)
    refusal = refusal_of(archive, tmp_path)
    assert (refusal.code, refusal.details) == ("too-large", {"line": 2})


def another_face(form):
    roll = form["ruling"]["rolls"][0]
    roll["faces"][0] = roll["faces"][0] % 997 + 1


@pytest.mark.parametrize(
    ("number", "part", "change", "cause"),
    [
        (HIDDEN, "gm", another_face, "not what the sealed seed gives"),
        (ATTACK, "public", lambda form: form["ruling"].update(result="crit"), "not what the rules give"),
        (ATTACK, "public", lambda form: form.update(entry=9), "out of its place"),
        (ATTACK, "public", lambda form: form.update(format=2), "is in format 2"),
        (ATTACK, "public", lambda form: form.update(at="yesterday"), "entry 8"),
        (ATTACK, "gm", lambda form: form["ruling"].update(events=[{"type": "Ascended"}]), "cannot be read"),
        (REVEAL, "public", lambda form: form["data"].update(seeds=["00" * 32]), "does not match its seal"),
        (REVEAL, "public", lambda form: form["data"].pop("seeds"), "entry 14"),
        (DISCLOSE, "public", lambda form: form["request"].update(entry=2**70), "cannot exist"),
    ],
)
def test_a_forgery_with_a_new_chain_is_refused(archive, tmp_path, number, part, change, cause):
    lines = parsed(archive)
    if number != HIDDEN:  # later dice would give it away first
        lines = [line for line in lines if line.get("entry", 0) <= number]
    with editing(lines, number, part) as form:
        change(form)
    assert cause in refusal_of(rechained(lines), tmp_path).message


def test_nonsense_that_no_rule_is_run_on_is_refused_too(game, tmp_path):
    lines = [line for line in parsed(exported(game, redact="gm")) if line.get("entry", 0) <= ATTACK]
    with editing(lines, ATTACK) as form:
        form["ruling"]["command"]["character"] = 3
    assert "makes no sense at entry 8" in refusal_of(rechained(lines), tmp_path).message


def places_in(holder):
    for key in holder if isinstance(holder, dict) else range(len(holder)):
        yield holder, key
        if isinstance(holder[key], dict | list):
            yield from places_in(holder[key])


@pytest.mark.parametrize("kind", ["whole", "redacted", "under other rules"])
def test_nonsense_is_refused_or_harmless(game, kind):
    original, refusals = parsed(exported(game, redact=["gm"] * (kind == "redacted"))), 0
    for seed in range(100):
        rng = random.Random(seed)
        number = rng.randint(1, game.head)
        lines = [copy.copy(line) for line in original if line.get("entry", 0) <= number]
        part = rng.choice([part for part in ("public", "public", "gm") if part in entry_lines(lines)[-1]])
        with editing(lines, number, part) as form:
            holder, key = rng.choice(list(places_in(form)))
            holder.pop(key) if seed % 4 == 0 else holder.__setitem__(key, rng.choice(JUNK))
            form.update({"rules": 2} if kind == "under other rules" else {})
        try:
            forged = restored(rechained(lines))
        except Refused:
            refusals += 1
        else:
            assert len(view(forged)["log"]) == number
    assert refusals > 50
