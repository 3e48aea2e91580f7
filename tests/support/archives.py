"""Campaigns worth archiving, and the tools of someone who reads or forges an archive."""

import io
import json
import random
from contextlib import contextmanager, suppress
from hashlib import sha256
from unittest.mock import patch

import pytest

from scvmledger import Ledger, Refused
from scvmledger.tools import formats
from support.improviser import Improviser
from support.steps import add, do, hurt

SECRETS = ("Lurker", "lurker", "7331", "d997", "under the bridge")  # what `eventful` keeps from the players


@contextmanager
def seeded(seed):
    """The same seeds, salts and times, and so the same dice, on every run."""
    with (
        patch("os.urandom", random.Random(seed).randbytes),
        patch("scvmledger.domain.ledger.drafting._now", lambda: "2026-03-01T19:00:00.000Z"),
    ):
        yield


def eventful(ledger):
    """Every kind of entry, whatever the dice show. Its last roll is sealed, and its last action paused."""
    game = ledger.create("Rötblack 💀", by="Ash")
    do(game, "start-session", title="Into the Åmark")
    add(game, hp=200, items=["weapons.sword", "armor.medium"], pools={"omens": 4}, by="Ash", key="vatan")
    add(game, "Ödön", hp=200, items=["weapons.knife"], by="Björk", note="Swedish\u2028line\r\n\x1b[31m\x85")
    do(game, "add-creature", name="Goblin", hp=7331, morale=7, armor="d2", attack="d4", key="goblin")
    do(game, "add-creature", name="Lurker", hp=30, secret=True, note="It waits under the bridge.")
    do(game, "start-combat", order=["vatan", "goblin", "odon"])
    do(game, "attack", "vatan", target="goblin", dice={"test": [19]}, nonce="nönce\n🎲", by="Ash")
    do(game, "defend", "odon", attacker="goblin", ask=["dice"], by="Björk")
    do(game, "answer", "odon", dice=[3], by="Björk")
    do(game, "answer", "odon", ask=[])
    do(game, "morale", "goblin")
    do(game, "end-combat")
    do(game, "reveal")
    do(game, "roll", expression="2d997", secret=True, nonce="hush")
    game.undo(note="Rolled too soon.")
    game.redo()
    shown = do(game, "roll", expression="3d6", secret=True, note="Weather, for all to know later.")
    do(game, "disclose", entry=shown.entry)
    do(game, "test", "vatan", ability="strength", refs={"message": "m-1"})
    do(game, "spend", "vatan", use="reroll", roll="test")
    blow = do(game, "defend", "odon", damage="2d6", dice={"test": [19]})
    do(game, "amend", entry=blow.entry, set={"dice": {"test": [2]}}, by="Ash", note="It was a 2.")
    wound = hurt(game, 3, played_at="2026-02-28T23:30:00+01:00")
    do(game, "heal", "vatan", amount="d4", before=wound.entry, later="replay")
    game.undo(wound.entry, later="keep")
    do(game, "rewind", to=do(game, "gain", "vatan", silver=5).entry - 1)
    do(game, "configure", packs=["fortune-and-necessity"], misery_die="d100")
    do(game, "start-session", title="Dawn")
    do(game, "new-day", fed=True)
    do(game, "reveal")
    do(game, "roll", expression="d20")
    do(game, "test", "odon", ability="agility", ask=["dice"])
    return game


def improvise(game, rng, moves):
    """Any action at all, with pauses, reveals and every kind of correction."""
    for _ in range(moves):
        improviser = Improviser(game, rng)
        earlier = game.log(before=rng.randint(max(1, game.head - 8), game.head) + 1, limit=1)[0]
        later = {"later": rng.choice(("undo", "replay", "keep"))}
        command = rng.choice(
            [
                *[improviser.command()] * 12,
                {**improviser.command(), "ask": ["choices", "dice"]},
                {**improviser.command(), "before": earlier.entry, **later},
                {"action": "amend", "entry": earlier.entry, "set": improviser.change_to(earlier), **later},
                {"action": "undo", "entry": earlier.entry, **later},
                {"action": "spend", "character": improviser.someone(), "use": "reroll", "roll": "test"},
                {"action": "disclose", "entry": earlier.entry},
                {"action": rng.choice(("undo", "redo", "reveal"))},
                *[{"action": "answer", "entry": line.entry} for line in game.paused()] * 30,
            ]
        )
        signed = {"by": rng.choice(("Ash", "Björk")), "key": f"key-{rng.random()}", "nonce": "ñ"}
        with suppress(Refused):
            game.do({**command, **{name: value for name, value in signed.items() if rng.random() < 0.4}})


def view(game):
    """All that a campaign shows: its party, sheets, log and hashes."""
    party = game.party().model_dump(mode="json")
    return {
        "party": party,
        "sheets": [game.sheet(each["id"]).model_dump(mode="json") for each in party["characters"]],
        "log": [line.to_dict() for line in game.entries()],
    }


def exported(game, format="archive", **options):
    return b"".join(formats.export(game, format, **options))


def imported(ledger, content, **options):
    return ledger.import_file(io.BytesIO(content), **options)


def restored(content):
    ledger = Ledger(":memory:")
    return ledger.campaign(imported(ledger, content).campaign)


def refusal_of(content, folder):
    """Why an import into a new ledger is refused, having checked that it left no file."""
    with Ledger(folder / "new.scvm") as ledger, pytest.raises(Refused) as caught:
        imported(ledger, content)
    assert not list(folder.glob("new.scvm*"))
    return caught.value


def parsed(content):
    return [json.loads(line) for line in content.splitlines()]


def written(lines, **style):
    return "".join(f"{json.dumps(line, **style)}\n" for line in lines).encode()


def entry_lines(lines):
    return [line for line in lines if line["type"] == "entry"]


@contextmanager
def editing(lines, number, part="public"):
    line = entry_lines(lines)[number - 1]
    form = json.loads(line[part])
    yield form
    line[part] = json.dumps(form, separators=(",", ":"), ensure_ascii=False)


def rechained(lines):
    """The archive with every hash and count made to fit."""
    previous, entries = "0" * 64, entry_lines(lines)
    for line in entries:
        digests = (
            line.get(f"{part}_digest") or sha256(line.get(part, "").encode()).hexdigest()
            for part in ("public", "gm", "personal")
        )
        previous = line["hash"] = sha256("".join((previous, *digests)).encode()).hexdigest()
    lines[0].update(entries=len(entries))
    lines[-1].update(entries=len(entries), hash=previous)
    return written(lines)
