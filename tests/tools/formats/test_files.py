"""An export's options, and its file: whole or not at all, and never over what it should not replace."""

import errno
import os
from pathlib import Path

import pytest

from scvmledger import Ledger, Refused
from scvmledger.tools import formats
from support.archives import exported
from support.steps import add


@pytest.fixture
def game(tmp_path):
    with Ledger(tmp_path / "game.scvm") as ledger:
        add(game := ledger.create("Rotblack"))
        yield game


@pytest.fixture
def folder(tmp_path):
    (path := tmp_path / "out").mkdir()
    return path


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_the_file_and_what_is_said_of_it(game, folder):
    done = game.export("Archive", folder / "a")
    assert contents(folder) == {"a": exported(game)}
    assert (done.format, done.size, done.head, done.hash) == (
        "archive",
        len(exported(game)),
        2,
        game.log()[-1].hash,
    )


def test_a_file_is_replaced_only_when_told_and_stays_private(game, folder):
    (path := folder / "a").write_bytes(b"mine")
    path.chmod(0o600)
    with pytest.raises(Refused, match="already exists"):
        game.export("archive", path)
    assert contents(folder) == {"a": b"mine"}
    game.export("archive", path, overwrite=True)
    assert (contents(folder), path.stat().st_mode & 0o777) == ({"a": exported(game)}, 0o600)


@pytest.mark.parametrize("hard_links", [True, False])
def test_a_file_that_appears_meanwhile_is_not_replaced(game, folder, monkeypatch, hard_links):
    def unsupported(*_):
        raise OSError(errno.EPERM, "Operation not permitted")

    if not hard_links:
        monkeypatch.setattr(Path, "hardlink_to", unsupported)
    with pytest.raises(Refused, match="already exists"):
        game.export("archive", folder / "a", progress=lambda *_: (folder / "a").write_bytes(b"theirs"))
    game.export("archive", folder / "b")
    assert contents(folder) == {"a": b"theirs", "b": exported(game)}


@pytest.mark.parametrize(
    ("fault", "seen"),
    [(KeyboardInterrupt(), KeyboardInterrupt), (OSError(errno.ENOSPC, "No space left"), Refused)],
)
def test_an_interrupted_export_leaves_things_as_they_were(game, folder, fault, seen):
    def fail(*_):
        raise fault

    (folder / "old").write_bytes(b"mine")
    for name in ("old", "new"):
        with pytest.raises(seen):
            game.export("archive", folder / name, overwrite=True, progress=fail)
    assert contents(folder) == {"old": b"mine"}


@pytest.mark.parametrize("name", ["game.scvm", "game.scvm-wal", "out/../game.scvm", "link", "closed.scvm"])
def test_a_ledger_is_never_replaced_or_imported(game, folder, tmp_path, name):
    (tmp_path / "link").symlink_to("game.scvm")
    with Ledger(tmp_path / "closed.scvm") as other:
        other.create("Other")
    with pytest.raises(Refused, match="is a ledger"):
        game.export("archive", tmp_path / name, overwrite=True)
    with pytest.raises(Refused, match="is a ledger"):
        Ledger(":memory:").import_file(tmp_path / name)
    assert game.verify().valid


def test_a_link_is_written_through(game, folder):
    (folder / "real").write_bytes(b"old")
    (folder / "link").symlink_to("real")
    game.export("archive", folder / "link", overwrite=True)
    assert ((folder / "link").is_symlink(), (folder / "real").read_bytes()) == (True, exported(game))


@pytest.mark.parametrize(
    ("name", "cause"),
    [(".", "a folder"), ("pipe", "a device"), ("no/such/a", "No such file"), ("a" * 300, "too long")],
)
def test_a_place_that_cannot_take_a_file_is_refused(game, folder, name, cause):
    os.mkfifo(folder / "pipe")
    with pytest.raises(Refused, match=cause):
        game.export("archive", folder / name, overwrite=True)
    assert [path.name for path in folder.iterdir()] == ["pipe"]


@pytest.mark.parametrize(
    ("format", "options", "cause"),
    [
        ("pdf", {}, "no format called 'pdf'"),
        ("archive", {"character": "vatan"}, "takes no `character`"),
        ("markdown", {"redact": ["Ash"]}, "takes no `redact`"),
        ("archive", {"secrets": True}, "takes no `secrets`"),
        ("foundry", {}, "holds one character"),
        ("ocf", {"character": "nobody"}, "nobody"),
    ],
)
def test_bad_options_are_refused_before_the_first_byte(game, format, options, cause):
    with pytest.raises(Refused, match=cause):
        formats.export(game, format, **options)
