"""`rebuild --into`: a sound ledger from a damaged one."""

import pytest

from scvmledger import Ledger, Refused
from support.archives import exported, imported
from support.cli import scvm
from support.damage import HARMS, MAIN, PAGE, SHARED, answers, harmed, lived_in, noise, pages_of
from support.faults import sql
from support.steps import do


@pytest.fixture(scope="module")
def times(tmp_path_factory):
    return lived_in(tmp_path_factory.mktemp("sound") / "a.scvm")


@pytest.fixture
def path(tmp_path, times):
    (tmp_path / "a.scvm").write_bytes(times[-1])
    return tmp_path / "a.scvm"


@pytest.fixture
def new(tmp_path):
    return tmp_path / "new.scvm"


def all_of(path):
    found = answers(path, path.read_bytes())
    return {**found, "campaigns": [(each.id, each.name, each.origin) for each in found["campaigns"]]}


def hashes(location):
    with Ledger(location) as ledger:
        games = (ledger.campaign(each.id) for each in ledger.campaigns())
        return {game.id: [line.hash for line in game.entries()] for game in games if game.verify().valid}


def saved_of(right, results):
    return {each.campaign: right[each.campaign][: each.head] for each in results if each.head}


@pytest.mark.parametrize("tree", ["scvm_events", "scvm_snapshots", "sqlite_autoindex_scvm_entries_1"])
def test_the_new_ledger_has_the_same_answers_dice_keys_and_tokens(path, new, times, tree):
    right, damaged = all_of(path), harmed(times, noise, 1, pages_of(path, tree)[0])
    path.write_bytes(damaged)
    assert scvm("rebuild --ledger", path, "--into", new).out == (
        "rotblack: saved up to #113.\nshared: saved up to #3.\n"
    )
    assert (path.read_bytes(), all_of(new)) == (damaged, right)


@pytest.mark.parametrize("harm", HARMS)
@pytest.mark.parametrize("step", [7, pytest.param(1, marks=pytest.mark.soak)])
def test_whatever_page_is_harmed_what_is_saved_is_true_and_any_loss_is_told(path, new, times, harm, step):
    right, of_entries, saved = hashes(path), pages_of(path, "scvm_entries"), 0
    others = pages_of(path, "scvm_events", "scvm_snapshots", "sqlite_autoindex_scvm_entries_1")
    for seed, start in enumerate((*of_entries, *others)[::step]):
        path.write_bytes(harmed(times, harm, seed, start))
        new.unlink(missing_ok=True)
        with Ledger(path) as ledger:
            try:
                results = ledger.rebuild_into(new)
            except Refused as refusal:
                assert (refusal.code, start in of_entries) == ("storage", True)
                continue
        assert hashes(new) == saved_of(right, results)
        assert [each.head + each.lost for each in results] == [*map(len, right.values())]
        assert start in of_entries or not any(each.lost for each in results), start
        saved += 1
    assert saved


def test_after_a_loss_new_dice_come_from_a_new_seed_and_an_archive_fills_the_gap(path, new):
    with Ledger(path) as ledger:
        archive = exported(ledger.campaign(MAIN))
    sql(path, "UPDATE scvm_entries SET state = x'00' WHERE originator_version = 100")
    assert "up to #99. Later entries lost: 14." in scvm("rebuild --ledger", path, "--into", new, status=1).out
    other = new.with_name("other.scvm")
    assert scvm("rebuild --json --ledger", path, "--into", other, status=1).json["rebuild"]["campaigns"] == [
        {"campaign": MAIN, "head": 99, "lost": 14},
        {"campaign": SHARED, "head": 3, "lost": 0},
    ]
    with Ledger(new) as ledger:
        do(game := ledger.campaign(MAIN), "roll", expression="d20")
        assert [line.action for line in game.entries(100)] == ["seal", "roll"]
    with Ledger(other) as ledger:
        imported(ledger, archive)
        assert exported(ledger.campaign(MAIN)) == archive


@pytest.mark.parametrize("number", [100, 113])
@pytest.mark.parametrize("indexed", [True, False])
def test_a_loss_is_told_without_the_end_mark(path, new, number, indexed):
    sql(path, "DELETE FROM scvm_snapshots")
    sql(path, "UPDATE scvm_entries SET state = x'00' WHERE originator_version = ?", number)
    if not indexed:
        root = pages_of(path, "sqlite_autoindex_scvm_entries_1")[0]
        path.write_bytes(harmed([path.read_bytes()], noise, 1, root))
    said = scvm("rebuild --ledger", path, "--into", new, status=1).out
    assert f"up to #{number - 1}. Later entries lost: {114 - number}." in said


def test_a_file_that_was_cut_short_gives_what_it_still_has(path, new, times):
    right, heads = hashes(path), set()
    for size in range(PAGE + 100, len(times[-1]), 2 * PAGE):
        path.write_bytes(times[-1][:size])
        new.unlink(missing_ok=True)
        with Ledger(path) as ledger:
            try:
                results = ledger.rebuild_into(new)
            except Refused as refusal:
                assert refusal.hint == "Go back to a copy or an archive."
                continue
        assert hashes(new) == saved_of(right, results)
        for each in results:
            lost = len(right[each.campaign]) - each.head
            assert each.lost is None or min(lost, 1) <= each.lost <= lost
        assert path.read_bytes() == times[-1][:size]
        heads.add(results[0].head)
    assert len(heads) > 3


@pytest.mark.parametrize(
    ("target", "cause"),
    [
        ("{}", "exists already"),
        ("{}-wal", "would not last"),
        (":memory:", "would not last"),
        ("{}/under", "cannot be made"),
        ("postgresql+psycopg://ash:hush@/db", "not a PostgreSQL URL"),
    ],
)
def test_a_target_that_will_not_do_is_refused(path, target, cause):
    before = path.read_bytes()
    refusal = scvm("rebuild --ledger", path, "--into", target.format(path), status=1).err
    assert (cause in refusal, "hush" in refusal) == (True, False)
    assert (path.read_bytes(), [*path.parent.iterdir()]) == (before, [path])


def test_the_new_file_is_as_private_as_the_old(path, new):
    path.chmod(0o600)
    scvm("rebuild --ledger", path, "--into", new)
    assert new.stat().st_mode & 0o777 == 0o600


def test_a_log_beside_the_file_is_read_and_left_as_it_is(path, new):
    crashed = [path.with_name(f"crashed{end}") for end in ("", "-wal")]
    with Ledger(path) as ledger:
        do(ledger.campaign(MAIN), "roll", expression="d6")
        before = [path.read_bytes(), path.with_name("a.scvm-wal").read_bytes()]
    for file, content in zip(crashed, before, strict=True):
        file.write_bytes(content)
    assert "saved up to #114" in scvm("rebuild --ledger", crashed[0], "--into", new).out
    assert [file.read_bytes() for file in crashed] == before


def test_without_the_cache_events_tell_of_lost_entries(path, new):
    sql(path, "DELETE FROM scvm_snapshots")
    sql(path, "DELETE FROM scvm_entries WHERE originator_version > 100")
    assert (
        "up to #100. Later entries lost: 10." in scvm("rebuild --ledger", path, "--into", new, status=1).out
    )


def test_with_nothing_to_save_no_file_is_left(path, new):
    sql(path, "DELETE FROM scvm_entries")
    assert "Nothing of any campaign" in scvm("rebuild --ledger", path, "--into", new, status=1).err
    assert [*path.parent.iterdir()] == [path]


def test_a_damaged_campaign_is_listed_as_such(path):
    sql(path, "DELETE FROM scvm_entries WHERE originator_version > 100")
    assert [each["head"] for each in scvm("campaigns --json --ledger", path).json["campaigns"]] == [None, 3]


def test_no_file_is_made_when_there_is_nothing_to_read(tmp_path, new):
    assert "no ledger" in scvm("rebuild --ledger", tmp_path / "none", "--into", new, status=1).err
    assert not new.exists()


@pytest.mark.parametrize(
    "statement",
    [
        "DELETE FROM scvm_events WHERE originator_id = 'campaigns'",
        "DELETE FROM scvm_events WHERE originator_id = 'campaigns' AND originator_version = 2",
        "UPDATE scvm_events SET state = replace(state, 'age\":\"', 'age\":\"x') WHERE topic = 'Campaign'",
    ],
)
def test_campaigns_are_found_by_their_first_entries_if_their_list_is_wrong(path, new, statement):
    right = all_of(path)
    sql(path, "DELETE FROM scvm_snapshots")
    sql(path, statement)
    scvm("rebuild --ledger", path, "--into", new)
    assert all_of(new) == (right if "UPDATE" in statement else {**right, "tokens": {}})


def test_a_damaged_pack_ends_a_campaign_there_unless_it_is_a_shipped_one(tmp_path, new):
    with Ledger(path := tmp_path / "a.scvm") as ledger:
        do(game := ledger.create("Rotblack"), "roll", expression="d6")
        do(game, "configure", packs=[{"id": "mine", "name": "Mine", "version": "1.0.0"}])
    sql(path, "UPDATE scvm_entries SET state = x'00' WHERE topic = 'Pack'")
    assert "up to #2. Later entries lost: 1." in scvm("rebuild --ledger", path, "--into", new, status=1).out
    assert len(hashes(new)["rotblack"]) == 2


@pytest.mark.parametrize("harm", ["DELETE FROM scvm_events", "UPDATE scvm_events SET state = x'7b'"])
def test_tokens_that_cannot_be_trusted_are_left_behind(path, new, caplog, harm):
    sql(path, f"{harm} WHERE originator_id = 'tokens' AND originator_version = 2")
    sql(path, "DELETE FROM scvm_snapshots WHERE originator_id = 'tokens'")
    scvm("rebuild --ledger", path, "--into", new)
    assert "tokens could not be saved" in caplog.text
    assert all_of(new)["tokens"] == {}
