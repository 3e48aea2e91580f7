import pytest

from scvmledger import Ledger, Refused
from scvmledger.tools import formats
from support.archives import (
    SECRETS,
    entry_lines,
    eventful,
    exported,
    imported,
    parsed,
    restored,
    view,
)
from support.leaks import leaked
from support.steps import add, do, hurt, refused


@pytest.fixture
def game():
    return eventful(Ledger(":memory:"))


def hashes(game):
    return [line.hash for line in game.entries()]


def secrets_in(content):
    return leaked(SECRETS, content.decode())


@pytest.mark.parametrize("redact", [["gm"], ["Björk"], ["GM", "ash", "BJORK"]])
def test_a_redacted_copy_verifies_with_the_same_hashes(game, redact):
    copy = restored(exported(game, redact=redact))
    assert (copy.verify().valid, hashes(copy)) == (True, hashes(game))


def test_without_the_gms_parts_a_copy_shows_what_players_saw(game):
    assert secrets_in(exported(game)) == list(SECRETS)
    assert secrets_in(archive := exported(game, redact="gm")) == []
    assert view(copy := restored(archive)) == view(game.remote(player=True))
    assert exported(copy) == archive
    assert "not played on" in refused(copy, "unavailable", "note").message


def test_a_disclosed_entry_stays_whole(game):
    number = game.log(action="disclose")[0].command["entry"]
    whole, redacted = (
        entry_lines(parsed(exported(game, redact=names)))[number - 1] for names in ([], ["gm"])
    )
    assert redacted == whole
    assert "Weather" in redacted["personal"]


@pytest.mark.parametrize("format", ["archive", "markdown", "csv", "html"])
def test_a_player_gets_no_secret_whatever_they_ask_for(game, format):
    options = {} if format == "archive" else {"secrets": True}
    assert secrets_in(exported(game, format, **options))
    assert secrets_in(exported(game.remote(player=True), format, **options)) == []
    assert secrets_in(exported(game, format, **({} if options else {"redact": "gm"}))) == []


def test_a_player_cannot_learn_who_signed_a_secret(game):
    do(game, "roll", expression="d6", secret=True, by="Elm")
    with pytest.raises(Refused) as caught:
        exported(game.remote(player=True), redact="Elmo")
    assert "Elm?" not in caught.value.hint
    with pytest.raises(Refused, match="No entry is by"):
        exported(game.remote(player=True), redact="Elm")


def test_one_persons_name_and_notes_go_and_the_copy_plays_on(game):
    do(game.remote(player=False, via="Björk"), "note", by="Elm", note="Sent for a friend.")
    archive = exported(game, redact="bjork")
    assert [word for word in ("Björk", "Swedish", "a friend", "It was a 2") if word.encode() in archive] == [
        "It was a 2"
    ]
    assert view(copy := restored(archive))["sheets"] == view(game)["sheets"]
    assert hurt(copy, 1, direct=True).entry > game.head


def test_the_export_tells_where_a_redacted_name_remains(game, tmp_path):
    do(game, "reveal")
    assert game.export("archive", tmp_path / "a", redact="Ash").notes == ()
    do(game, "note", note="Ashes to ashes.")
    mention = do(game, "note", by="Elm", note="Thanks,\nASH!")
    (note,) = game.export("archive", tmp_path / "b", redact="Ash").notes
    assert f"occurs in #{mention.entry}:" in note


def test_someone_who_signs_as_gm_can_be_redacted_too(game):
    do(game, "note", by="GM", note="Mine alone.")
    archive = exported(game, redact="by:GM")
    assert (b"Mine alone" in archive, secrets_in(archive)) == (False, list(SECRETS))


def test_a_misspelt_name_is_refused_before_the_first_byte(game):
    with pytest.raises(Refused) as caught:
        formats.export(game, "archive", redact=["Ash", "Bjrk"])
    assert (caught.value.code, caught.value.hint) == ("not-found", "Did you mean Björk?")


def test_a_redacted_archive_never_takes_parts_from_a_whole_campaign():
    game, ledger = Ledger(":memory:").create("Rotblack"), Ledger(":memory:")
    add(game)
    imported(ledger, exported(game))
    do(game, "roll", expression="d6", secret=True)
    with pytest.raises(Refused, match="lacks the GM's parts"):
        imported(ledger, exported(game, redact="gm"))
    assert ledger.campaign().head == 2


def test_dice_drawn_for_public_entries_by_a_secret_correction_check_without_it():
    game = Ledger(":memory:").create("Rotblack")
    add(game, hp=50)
    blow = do(game, "defend", "vatan", damage="d1000", dice={"test": [12]})
    curse = {"name": "Chill", "modifiers": [{"to": "dr", "rolls": "defense", "value": 4}]}
    do(game, "apply", "vatan", effect=curse, before=blow.entry, later="replay", secret=True, nonce="mine")
    do(game, "reveal")
    assert restored(exported(game, redact="gm")).verify().rolls.proven == 1
