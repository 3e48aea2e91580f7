"""Campaigns through an archive and back."""

import random
import sqlite3
import threading
from contextlib import closing

import pytest

from scvmledger import Ledger, Refused
from scvmledger.tools import formats
from scvmledger.tools.bench.simulation import play
from support.archives import (
    entry_lines,
    eventful,
    exported,
    imported,
    improvise,
    parsed,
    restored,
    seeded,
    view,
)
from support.postgres import cluster, postgres_url  # noqa: F401
from support.steps import add, do, hp, hurt


@pytest.fixture
def game():
    game = Ledger(":memory:").create("Rotblack")
    add(game, hp=50)
    hurt(game, 3)
    return game


@pytest.mark.parametrize("seed", range(8))
def test_a_random_campaign_comes_back_the_same_and_plays_on(seed):
    rng = random.Random(seed)
    with seeded(seed):
        game = Ledger(":memory:").create("Rotblack")
        play(game, 150, seed) if seed % 2 else improvise(game, rng, 120)
        archive = exported(game)
        copy = restored(archive)
        assert view(copy) == view(game)
        assert exported(copy) == archive
        at = rng.randint(2, game.head // 2)
        assert copy.party(at) == game.party(at)

        for each in (game, copy):
            do(each, "rewind", to=at)
        assert view(copy)["sheets"] == view(game)["sheets"]
        improvise(copy, rng, 20)
        assert copy.verify().valid


def test_every_kind_of_entry_comes_back_in_postgresql_and_out_again(postgres_url):  # noqa: F811
    game = eventful(Ledger(":memory:"))
    with Ledger(postgres_url) as ledger:
        assert imported(ledger, exported(game)).change == "created"
        assert view(ledger.campaign()) == view(game)
        assert exported(ledger.campaign()) == exported(game)


def test_a_paused_action_is_answered_after_the_trip():
    copy = restored(exported(eventful(Ledger(":memory:"))))
    assert do(copy, "answer", "odon", dice=[20]).test.face == 20


def test_a_new_seed_is_sealed_just_before_the_first_draw(game):
    do(game, "roll", expression="d6")
    copy = restored(exported(game))
    hurt(copy, 1)
    do(copy, "roll", expression="d6")
    do(copy, "roll", expression="d6")
    assert [line.action for line in copy.entries(game.head + 1)] == ["take-damage", "seal", "roll", "roll"]
    assert copy.verify().rolls.model_dump() == {"proven": 0, "sealed": 2, "orphaned": 1, "table": 0}


def test_what_was_played_before_the_trip_can_be_undone(game):
    copy = restored(exported(game))
    copy.undo()
    assert (hp(game), hp(copy)) == (47, 50)


def test_keys_outlast_the_trip(game):
    first = hurt(game, "d4", key="blow", by="Ash")
    copy = restored(exported(game))
    assert hurt(copy, "d4", key="blow", by="Ash").to_dict() == first.to_dict()
    with pytest.raises(Refused) as caught:
        hurt(copy, 1, key="blow", by="Ash")
    assert (caught.value.code, copy.head) == ("key-reused", game.head)


def test_only_revealed_seeds_are_in_an_archive():
    game = eventful(Ledger(":memory:"))
    journal, archive = game.reader().journal, exported(game)
    seeds = [journal.seed(row.state.decode()) for row in journal.indexes.seals(game.head)]
    assert [seed.hex().encode() in archive for seed in seeds] == [True, True, False]


def test_the_export_says_when_dice_are_still_sealed(game, tmp_path):
    def sealed(game):
        done = game.export("archive", tmp_path / "a.jsonl", overwrite=True)
        assert ("`reveal`" in " ".join(done.notes)) == bool(done.sealed)
        return done.sealed

    do(game, "roll", expression="d6", dice=[3])
    assert sealed(game) == 0
    do(game, "roll", expression="d6")
    do(game, "roll", expression="2d6", secret=True)
    assert sealed(game) == 2
    assert sealed(restored(exported(game))) == 0  # no `reveal` there could prove them
    do(game, "reveal")
    assert sealed(game) == 0


def test_importing_again_changes_nothing_and_a_longer_archive_appends(game):
    ledger, short = Ledger(":memory:"), exported(game)
    assert [imported(ledger, short).change for _ in range(2)] == ["created", "unchanged"]
    game.undo()
    do(game, "configure", packs=["by-the-book"])
    longer = imported(ledger, exported(game))
    assert (longer.change, longer.added, longer.entry) == ("appended", 2, 5)
    older = imported(ledger, short)
    assert (older.change, older.added, "ahead" in older.notes[0]) == ("unchanged", 0, True)
    assert view(ledger.campaign()) == view(game)


def test_a_later_reveal_proves_the_dice_that_an_import_orphaned(game):
    ledger = Ledger(":memory:")
    do(game, "roll", expression="d6")
    assert "cannot be proven" in imported(ledger, exported(game)).notes[0]
    do(game, "reveal")
    assert imported(ledger, exported(game)).notes == ()
    assert ledger.campaign().verify().rolls.proven == 1


def test_a_longer_archive_only_adds_lines(game):
    before = parsed(exported(game))
    game.undo()
    assert parsed(exported(game))[1 : len(before) - 1] == before[1:-1]


def test_a_diverged_archive_is_refused_where_it_diverges(game):
    ledger = Ledger(":memory:")
    imported(ledger, exported(game))
    hurt(ledger.campaign(), 1)
    for _ in range(3):
        hurt(game, 2)
    before = view(ledger.campaign())
    with pytest.raises(Refused) as caught:
        imported(ledger, exported(game))
    assert (caught.value.code, caught.value.details["entry"]) == ("conflict", 4)
    assert view(ledger.campaign()) == before


def test_another_campaign_of_the_same_name_goes_beside_it_unless_that_one_was_named(game):
    ledger = Ledger(":memory:")
    ledger.create("Rotblack")
    with pytest.raises(Refused, match="another campaign than rotblack"):
        imported(ledger, exported(game), campaign="rotblack")
    assert imported(ledger, exported(game)).campaign == "rotblack-2"
    assert imported(ledger, exported(game), campaign="rotblack-2").change == "unchanged"


def test_an_export_stops_at_the_head_that_it_began_with(game):
    before, chunks = exported(game), formats.export(game, "archive")
    game.undo()
    assert b"".join(chunks) == before


def test_backups_taken_during_play_each_continue_the_last(tmp_path):
    with Ledger(tmp_path / "live.scvm") as table, Ledger(tmp_path / "live.scvm") as archivist:
        game, backups = table.create("Rotblack"), Ledger(":memory:")
        add(game, hp=500)
        playing = threading.Thread(target=lambda: [(hurt(game, "d2"), game.undo()) for _ in range(100)])
        playing.start()
        while playing.is_alive():
            imported(backups, exported(archivist.campaign()))
        imported(backups, exported(archivist.campaign()))
        assert (game.head, view(backups.campaign())) == (202, view(game))


def test_a_damaged_ledger_does_not_replace_a_good_backup(tmp_path):
    path, backup = tmp_path / "game.scvm", tmp_path / "backup.jsonl"
    with Ledger(path) as ledger:
        add(game := ledger.create("Rotblack"), note="true")
        hurt(game, 1)
        game.export("archive", backup)
    good = backup.read_bytes()
    with closing(sqlite3.connect(path)) as connection, connection:
        changed = "CAST(replace(state, 'true', 'false') AS BLOB)"
        connection.execute(f"UPDATE scvm_entries SET state={changed} WHERE originator_version=2")
    with Ledger(path) as ledger, pytest.raises(Refused, match="Entry 2"):
        ledger.campaign().export("archive", backup, overwrite=True)
    assert backup.read_bytes() == good


def test_each_entry_can_be_read_as_a_sentence(game):
    assert [line["text"] for line in entry_lines(parsed(exported(game)))] == [
        line.text for line in game.entries()
    ]


def test_nothing_in_an_archive_breaks_a_line_or_steers_a_terminal():
    text = exported(eventful(Ledger(":memory:"))).decode()
    assert "Ödön" in text
    assert len(text.splitlines()) == text.count("\n")
    assert "\x1b" not in text


def test_progress_runs_to_the_end_of_each_stage(game):
    written, read = [], {}
    archive = exported(game, progress=lambda *report: written.append(report))
    imported(Ledger(":memory:"), archive, progress=lambda stage, *report: read.update({stage: report}))
    assert written[-1] == (3, 3)
    assert read == dict.fromkeys(("reading", "verifying", "proofreading", "storing"), (3, 3))
