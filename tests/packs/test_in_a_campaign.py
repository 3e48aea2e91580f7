import pytest

from scvmledger import Ledger, Refused
from support.packs import write_pack
from support.steps import add, do, hp, refused

PIKE = "version: {}\nitems: {{pike: {{type: weapon, damage: {}}}}}"


@pytest.fixture
def game():
    with Ledger(":memory:") as ledger:
        yield ledger.create("Rotblack")


def thrust(game):
    return do(game, "attack", "vatan", weapon="pike", dice=[15, 3]).data["damage"]


def past(game, head):
    lines = [(line.hash, line.text, line.events) for line in game.entries()][:head]
    return lines, [game.sheet("vatan", at) for at in range(2, head + 1)]


def test_a_pack_is_added_updated_and_undone_and_the_past_stays_without_its_file(tmp_path):
    with Ledger(tmp_path / "a.scvm") as ledger:
        game = ledger.create("Rotblack")
        add(game)
        refused(game, "not-found", "gain", "vatan", item="pike")
        file = write_pack(tmp_path, PIKE.format(1, "d6"))
        do(game, "configure", packs=[str(file)])
        do(game, "gain", "vatan", item="pike")
        do(game, "equip", "vatan", item="pike")
        write_pack(tmp_path, PIKE.format(2, "d6+10"))
        assert thrust(game) == 3  # editing the file changes nothing by itself
        head = game.head
        before = past(game, head)
        do(game, "configure", packs=[str(file)])
        assert thrust(game) == 13
    file.unlink()
    with Ledger(tmp_path / "a.scvm") as ledger:
        game = ledger.campaign()
        assert past(game, head) == before
        amended = do(game, "amend", entry=head, set={"dice": {"damage": [5]}})
        assert amended.data["damage"] == 5  # ruled again under the pack of its own time
        game.undo(head + 1, later="replay")
        assert (game.rules().packs[-1].version, thrust(game)) == ("1", 3)
        assert game.verify().valid
        game.export("archive", tmp_path / "a.jsonl")
    with Ledger(":memory:") as elsewhere:
        elsewhere.import_file(tmp_path / "a.jsonl")
        assert thrust(elsewhere.campaign()) == 3


def test_a_pack_in_use_is_neither_undone_nor_dropped_unawares(game, tmp_path):
    added = do(game, "configure", packs=[str(write_pack(tmp_path, PIKE.format(1, "d6")))])
    add(game, items=["pike"])
    refused(game, "affects-later", "undo", entry=added.entry)
    refused(game, "unavailable", "configure", drop=["mine"])
    game.undo()
    game.undo()
    assert [pack.id for pack in game.rules().packs] == ["mork-borg-core"]
    game.redo()
    assert "pike" in game.rules().items


def test_comments_and_layout_do_not_make_another_pack(game, tmp_path):
    do(game, "configure", packs=[str(write_pack(tmp_path, "items: {pike: {price: 3}}"))])
    again = do(
        game, "configure", packs=[str(write_pack(tmp_path, "items:\n  pike:  # long\n    price: '3'"))]
    )
    assert not again.events


@pytest.mark.parametrize("other_mistake", ["", "items: {a: {prise: 1}}"])
def test_starting_and_configuring_place_every_mistake(game, tmp_path, other_mistake):
    file = write_pack(
        tmp_path, f"features:\n  a: {{class: clasless}}\n  b: {{items: [rop]}}\n{other_mistake}"
    )
    with pytest.raises(Refused) as starting:
        Ledger(tmp_path / "new.scvm").create("New", [file])
    assert not (tmp_path / "new.scvm").exists()
    (batched,) = game.do_all([{"action": "configure", "packs": [str(file)]}])
    for error in (starting.value, batched, refused(game, "invalid", "configure", packs=[str(file)])):
        assert (
            f"{file}:5: features.a.class: There is no class 'clasless'. Did you mean classless?"
            in error.message
        )
        assert [each["line"] for each in error.details["problems"]] == [5, 6, 7][: 2 + bool(other_mistake)]


def test_a_dependency_is_never_guessed_from_the_working_folder(game, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_pack(tmp_path / "base", id="base")
    refused(game, "not-found", "configure", packs=[str(write_pack(tmp_path, depends="base"))])


def test_triggers_that_set_each_other_off_come_to_an_end(game):
    thorns = {"triggers": [{"when": "damaged", "steps": [{"damage": 1}]}] * 20}
    do(game, "configure", packs=[{"id": "thorns", "name": "Thorns", "everyone": {"thorns": thorns}}])
    add(game, hp=9000, items=["sword"])
    add(game, "Urm", hp=9000)
    do(game, "attack", "vatan", target="urm", dice=[15, 1])
    assert 2 < 18_000 - hp(game) - hp(game, "urm") <= 1 + 20 * 51
    assert game.verify().valid


def test_names_come_from_the_languages_file_and_english_fills_the_gaps(game, tmp_path):
    body = """
    items: {pike: {}, net: {}}
    text: {en: {items.pike: Long pike, items.net: Fishing net}, sv: {items.pike: Pik}}
    """
    do(game, "configure", packs=[str(write_pack(tmp_path, body))], language="sv")
    add(game, items=["pike", "net"])
    assert [item.name for item in game.sheet("vatan").inventory] == ["Pik", "Fishing net"]
