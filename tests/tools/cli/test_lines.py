import json
import subprocess

import pytest

from scvmledger.tools.cli import lines
from support.cli import SCVM, scvm

HURT = b'{"action": "take-damage", "character": "urm", "amount": 1}'
SHEET = b'{"query": "sheet", "character": "urm"}'
either_way = pytest.mark.parametrize("run", ["run", "run --batch"])


@either_way
def test_a_query_sees_the_commands_before_it_and_none_after(table, run):
    replies = scvm(run, input=b"\n".join([SHEET, HURT, SHEET, HURT, HURT, SHEET])).lines
    assert [
        reply["sheet"]["hp"]["current"] if "sheet" in reply else f"#{reply['entry']}" for reply in replies
    ] == [3, "#5", 2, "#6", "#7", 0]


def test_a_file_as_an_editor_saves_it(table, folder):
    (folder / "evening.jsonl").write_bytes(b"\xef\xbb\xbf" + HURT + b"\r\n\r\n  \r\n" + HURT + b"\r\n")
    assert [reply["entry"] for reply in scvm("run evening.jsonl").lines] == [5, 6]


@either_way
@pytest.mark.parametrize(
    ("bad", "code", "words"),
    [
        (b"{oops", "invalid", "Line 3 is not JSON"),
        (b"[1]", "invalid", "Line 3 is not a JSON object"),
        (b'{"action": "note", "text": "\xf6"}', "invalid", "Line 3 is not UTF-8"),
        (b'{"action": "roll", "expression": NaN}', "invalid", "Line 3 is not JSON"),
        (b'{"a": ' + b"[" * 32 + b"]" * 32 + b"}", "too-large", "Line 3 is nested"),
        (b"[" * 100_000, "too-large", "Line 3 is nested"),
        (b"x" * (3 * lines.MAX_LINE), "too-large", "Line 3 is longer"),
        (b'{"action": "defnd"}', "invalid", "no action called"),
        (b'{"query": "sheet", "character": "nobody"}', "not-found", "nobody"),
    ],
    ids=lambda value: value[:12] if isinstance(value, str) else len(value),
)
def test_a_bad_line_is_refused_by_number_and_the_rest_go_on(table, run, bad, code, words):
    first, refusal, last = scvm(run, input=b"\n".join([HURT, b"", bad, HURT]), status=1).lines
    assert (refusal["error"]["code"], refusal["error"]["line"]) == (code, 3)
    assert words in refusal["error"]["message"]
    assert (first["entry"], last["entry"]) == (5, 6)


def test_a_line_of_exactly_the_limit_is_taken(table):
    assert scvm("run", input=HURT.ljust(lines.MAX_LINE) + b"\r\n").json["entry"] == 5


def test_utf_16_is_named_as_the_cause(table):
    assert "UTF-16" in scvm("run", input=HURT.decode().encode("utf-16"), status=1).json["error"]["message"]


def test_a_long_batch_is_split(table, monkeypatch):
    monkeypatch.setattr(lines, "BATCH", 2)
    assert [reply["entry"] for reply in scvm("run --batch", input=b"\n".join([HURT] * 3)).lines] == [5, 6, 7]


def test_a_failed_verification_fails_the_run(table):
    query = json.dumps({"query": "verify", "receipts": ["2:" + "0" * 16]})
    assert scvm("run", input=query.encode(), status=1).json["verify"]["valid"] is False


def test_each_reply_comes_before_the_next_line_is_sent(table, monkeypatch):
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)
    with subprocess.Popen([SCVM, "run"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as process:
        for entry in (5, 6):
            process.stdin.write(HURT + b"\n")
            assert json.loads(process.stdout.readline())["entry"] == entry
    assert process.returncode == 0
