"""Files that are not ledgers, or not ones that this version can read."""

import random

import pytest

from scvmledger.domain.ledger.format import STORE_FORMAT
from support.cli import scvm
from support.damage import PAGE
from support.faults import sql, started


@pytest.fixture
def path(tmp_path):
    return started(tmp_path / "a.scvm")


def refusals_leaving_untouched(path):
    before = path.read_bytes()
    errors = [scvm(f"{line} --json --ledger", path, status=1).json["error"] for line in ("party", "init New")]
    assert (path.read_bytes(), list(path.parent.iterdir())) == (before, [path])
    return errors


@pytest.mark.parametrize(
    "content",
    [b"x", b"Dear diary\n", b'{"type": "header"}\n' * 500, random.Random(1).randbytes(2 * PAGE)],
    ids=["one byte", "text", "JSON lines", "noise"],
)
def test_a_file_that_is_not_a_ledger_is_left_untouched(path, content):
    path.write_bytes(content)
    assert [each["message"] for each in refusals_leaving_untouched(path)] == [f"{path} is not a ledger."] * 2


@pytest.mark.parametrize("statement", ["CREATE TABLE recipes (name)", "CREATE VIEW one AS SELECT 1"])
def test_another_programs_database_is_left_untouched(path, statement):
    path.unlink()
    sql(path, statement)
    assert all("a database, but not a ledger" in each["message"] for each in refusals_leaving_untouched(path))


def test_a_folder_is_not_a_ledger(tmp_path):
    assert "is a folder" in scvm("init New --ledger", tmp_path, status=1).err


def test_a_newer_format_is_refused_and_left_untouched(path):
    sql(path, "INSERT INTO scvm_events VALUES ('format', ?, 'Format', ?1)", STORE_FORMAT + 1)
    for error in refusals_leaving_untouched(path):
        assert f"format {STORE_FORMAT + 1}" in error["message"]
        assert error["hint"] == "Upgrade scvmledger."
