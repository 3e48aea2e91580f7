"""`scvm export` and `scvm import`, as they are typed."""

import json
import os
import pty
import subprocess
from contextlib import suppress
from pathlib import Path

import pytest
import yaml

from support.cli import SCVM, scvm


@pytest.fixture(autouse=True)
def campaign(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    scvm("init Rotblack")
    scvm("add-character --name Vatan --hp 8 --by Ash")
    scvm("roll --expression 3d997kh2 --secret")


def test_standard_output_has_the_file_and_nothing_else():
    to_file, piped = scvm("export --format archive -o a.jsonl"), scvm("export --format ARCHIVE --json")
    assert piped.out == Path("a.jsonl").read_text() == scvm("export --format archive -o -").out
    assert "1 roll is still sealed" in to_file.out
    assert "1 roll is still sealed" in piped.err
    assert f"Receipt 3:{piped.lines[-1]['hash']}" in to_file.out


def test_an_archive_goes_through_a_pipe_into_a_new_ledger():
    def send(*more):
        return scvm("import - --ledger new.scvm", *more, input=scvm("export --format archive").out.encode())

    assert "restored rotblack: entries 1 to 3" in send().out
    assert "Nothing to add" in send().out
    scvm("reveal")
    assert "extended rotblack: entry 4" in send().out
    assert scvm("verify --ledger new.scvm --json").json == scvm("verify --json").json
    said = send("--json").json
    assert (said["ok"], said["import"]["change"], said["import"]["entry"]) == (True, "unchanged", 4)


def test_a_file_is_replaced_only_with_force_and_the_ledger_never():
    Path("a.md").write_text("mine")
    assert "--force" in scvm("export --format markdown -o a.md", status=1).err
    assert Path("a.md").read_text() == "mine"
    said = scvm("export --format markdown -o a.md --force --json").json["export"]
    assert (said["path"], said["size"]) == ("a.md", Path("a.md").stat().st_size)
    assert "is a ledger" in scvm("export --format archive -o campaign.scvm --force", status=1).err
    scvm("verify")


def test_the_files_ending_tells_the_format_where_it_can():
    for name, format in {"a.jsonl": "archive", "a.HTML": "html", "a.md": "markdown", "a.yml": "ocf"}.items():
        assert scvm(f"export -o {name} --json").json["export"]["format"] == format
    assert "--format: ocf or foundry." in scvm("export -o a.json", status=2).err
    assert "--format: archive, html" in scvm("export", status=2).err


def test_secrets_and_redactions():
    assert "d997k" not in scvm("export --format csv").out
    assert "d997k" in scvm("export --format csv --secrets").out
    shared = scvm("export --format archive --redact gm --redact ash").out
    assert ("d997k" in shared, "Ash" in shared) == (False, False)


@pytest.mark.parametrize(("format", "name"), [("ocf", "v.json"), ("ocf", "v.YAML"), ("foundry", "v.json")])
def test_a_character_goes_out_and_comes_in_as_one_entry_that_can_be_undone(format, name):
    scvm(f"export --format {format} vatan -o {name}")
    written = Path(name).read_text()
    assert written.startswith("{") == name.endswith(".json")
    assert "Vatan" in json.dumps(yaml.safe_load(written))
    said = scvm(f"import {name} --by Elm --json").json["import"]
    assert (said["format"], said["entry"], said["characters"]) == (format, 4, {"vatan-2": "Vatan"})
    assert "Elm" in scvm("log").out
    assert "Imported Vatan (vatan-3)" in scvm(f"import {name}").out
    scvm("undo --entry 5")
    scvm("sheet vatan-3", status=1)
    assert "characters need a campaign" in scvm(f"import {name} --ledger new.scvm", status=1).err
    assert not Path("new.scvm").exists()


@pytest.mark.parametrize(
    ("name", "code"),
    [("missing", "not-found"), (".", "storage"), ("essay", "invalid"), ("huge", "too-large")],
)
def test_what_cannot_be_imported_is_refused(name, code):
    Path("essay").write_text("Dear diary")
    Path("huge").write_bytes(b"x" * (2**24 + 1))
    assert scvm("import --json", name, status=1).json["error"]["code"] == code


@pytest.mark.parametrize(
    ("line", "stage"),
    [("export --format archive -o b.jsonl", b"exporting"), ("import a.jsonl --ledger new.scvm", b"storing")],
)
def test_a_terminal_shows_a_progress_bar(line, stage):
    scvm("export --format archive -o a.jsonl")
    screen, terminal = pty.openpty()
    environment = {**os.environ, "TERM": "xterm"}
    with subprocess.Popen(
        [SCVM, *line.split()], stdout=subprocess.DEVNULL, stderr=terminal, env=environment
    ) as run:
        os.close(terminal)
        shown = b""
        with (
            suppress(OSError),
            open(screen, "rb", buffering=0) as stream,
        ):  # Linux ends a terminal with an error
            while more := stream.read(4096):
                shown += more
    assert (run.returncode, stage in shown, b"3/3" in shown) == (0, True, True)
