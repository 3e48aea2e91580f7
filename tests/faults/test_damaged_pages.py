"""Whatever a disk does to one page, every answer is right or is refused as damage."""

import random

import pytest

from scvmledger import Ledger
from support.archives import exported
from support.cli import scvm
from support.damage import HARMS, MAIN, PAGE, answers, flipped, harmed, lived_in, noise, pages_of
from support.faults import sql


@pytest.fixture(scope="module")
def times(tmp_path_factory):
    return lived_in(tmp_path_factory.mktemp("sound") / "a.scvm")


@pytest.fixture(scope="module")
def right(times, tmp_path_factory):
    return answers(tmp_path_factory.mktemp("right") / "a.scvm", times[-1])


@pytest.fixture
def path(tmp_path, times):
    (tmp_path / "a.scvm").write_bytes(times[-1])
    return tmp_path / "a.scvm"


def wrong(found, right):
    return [question for question, answer in found.items() if answer != right[question]]


@pytest.mark.parametrize("harm", HARMS)
@pytest.mark.parametrize("rounds", [1, pytest.param(20, marks=pytest.mark.soak)])
def test_no_harm_to_any_page_gives_a_wrong_answer(path, times, right, harm, rounds):
    starts, refused = [*range(0, len(times[-1]), PAGE)] * rounds, 0
    for seed, start in enumerate(starts):
        found = answers(path, harmed(times, harm, seed, start))
        assert not wrong(found, right), (seed, start)
        refused += len(found) < len(right)
    assert refused


@pytest.mark.parametrize("cases", [40, pytest.param(3000, marks=pytest.mark.soak)])
def test_flipped_bits_among_the_small_rows_give_no_wrong_answer(path, times, right, cases):
    starts = pages_of(path, "scvm_events", "scvm_snapshots", "sqlite_autoindex_scvm_entries_1")
    for seed in range(cases):
        found = answers(path, harmed(times, flipped, seed, random.Random(-seed).choice(starts)))
        assert not wrong(found, right), seed


@pytest.mark.parametrize("step", [29, pytest.param(1, marks=pytest.mark.soak)])
def test_a_flipped_bit_in_the_schema_gives_no_wrong_answer(path, times, right, step):
    content = times[-1]
    for at in range(content.index(b"tablescvm_snapshots") - 60, PAGE, step):
        found = answers(path, content[:at] + bytes([content[at] ^ 1]) + content[at + 1 :])
        assert not wrong(found, right), at


def test_a_misnamed_column_of_the_cache_is_mended_by_a_rebuild(path, times, right, caplog):
    at = times[-1].index(b"topic", times[-1].index(b"CREATE TABLE scvm_snapshots"))
    path.write_bytes(times[-1][:at] + b"u" + times[-1][at + 1 :])
    scvm(f"sheet vatan --campaign {MAIN} --ledger", path)
    assert "`rebuild`" in caplog.text
    scvm(f"rebuild --campaign {MAIN} --ledger", path)
    assert answers(path, path.read_bytes()) == right


def test_a_file_whose_end_is_cut_off_is_refused(path, times):
    for size in range(PAGE, len(times[-1]), 3 * PAGE):
        assert answers(path, times[-1][:size]) == {}
    assert "is damaged.\nRestore the ledger from a copy" in scvm("campaigns --ledger", path, status=1).err


@pytest.mark.parametrize("harm", HARMS)
def test_damage_to_the_events_or_the_cache_does_not_change_an_export(path, times, harm):
    with Ledger(path) as ledger:
        archive = exported(ledger.campaign(MAIN))
    for seed, start in enumerate(pages_of(path, "scvm_events", "scvm_snapshots")):
        path.write_bytes(harmed(times, harm, seed, start))
        with Ledger(path) as ledger:
            assert exported(ledger.campaign(MAIN)) == archive, start


@pytest.mark.parametrize("tree", ["scvm_snapshots", "sqlite_autoindex_scvm_snapshots_1"])
def test_a_damaged_cache_is_passed_over_and_mended_as_the_refusal_says(path, times, right, tree, caplog):
    path.write_bytes(harmed(times, noise, 1, pages_of(path, tree)[0]))
    options = f"--campaign {MAIN} --ledger"
    assert "HP 200/200" in scvm(f"sheet vatan {options}", path).out
    assert "`rebuild`" in caplog.text
    assert "`rebuild`" in scvm(f"roll d6 --key new {options}", path, status=1).err
    scvm(f"rebuild {options}", path)
    assert sql(path, "PRAGMA integrity_check") == [("ok",)]
    assert answers(path, path.read_bytes()) == right
