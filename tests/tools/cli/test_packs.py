import pytest

from scvmledger.packs.loader import CORE, shipped
from scvmledger.packs.schema import pack_schema
from support.cli import scvm
from support.packs import write_pack

SLIPS = "items:\n  pike: {prise: 3}\n  net: {like: weapons.swrod}"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


def test_check_prints_each_mistake_with_its_place_and_a_suggestion(folder):
    write_pack(folder, SLIPS)
    write_pack(folder, id="fine")
    printed = scvm("pack check mine.yaml fine.yaml", status=1).out.splitlines()
    assert printed[:2] == [
        "mine.yaml:5: items.pike.prise: There is no field 'prise' here.",
        "  Did you mean price?",
    ]
    assert printed[2].startswith("mine.yaml:6: items.net.like: ")
    assert printed[4:] == ["fine 0.1.0: no mistakes.", "2 mistakes."]
    assert not (folder / "campaign.scvm").exists()


def test_check_init_and_configure_give_the_same_problems(folder):
    write_pack(folder, SLIPS)
    report = scvm("pack check mine.yaml --json", status=1).json
    assert (report["ok"], [each["line"] for each in report["problems"]]) == (False, [5, 6])
    assert scvm("init A --pack mine.yaml --json", status=1).json["error"]["problems"] == report["problems"]
    scvm("init A")
    assert (
        scvm("configure --packs mine.yaml --json", status=1).json["error"]["problems"] == report["problems"]
    )
    printed = scvm("configure --packs mine.yaml", status=1).err.splitlines()
    assert [line.partition(": ")[0] for line in printed] == ["Refused", "mine.yaml:5", "mine.yaml:6"]


def test_a_warning_fails_only_a_strict_check(folder):
    write_pack(folder, "actions: {howl: {}}")
    assert "mine.yaml:4: warning: actions.howl" in scvm("pack check mine.yaml").out
    assert len(scvm("pack check mine.yaml --strict --json", status=1).json["warnings"]) == 1


def test_a_missing_file_is_a_mistake():
    assert "There is no pack called 'gone.yaml'." in scvm("pack check gone.yaml", status=1).out


def test_a_packs_text_cannot_drive_the_terminal(folder):
    write_pack(folder, 'version: "\\e[2J"', id="fine")
    write_pack(folder, 'items: {"\\e[2J": {}}')
    assert "\x1b" not in scvm("pack check mine.yaml fine.yaml", status=1).out


def test_list_shows_the_shipped_packs_and_the_campaigns(folder):
    listed = scvm("pack list --json").json
    assert ([each["id"] for each in listed["shipped"]], listed["campaign"]) == (shipped(), [])
    scvm("pack list --ledger elsewhere.scvm", status=1)
    scvm("init A --pack", write_pack(folder, "version: 1.10"))
    assert [each["id"] for each in scvm("pack list --json").json["campaign"]] == [CORE, "mine"]
    assert "mine 1.10" in scvm("pack list").out


def test_schema():
    assert scvm("pack schema").json == pack_schema()
