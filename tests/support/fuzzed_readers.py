"""Each reader with a mutated input. What it accepts is then used, and must be sound."""

import io
import json
import random
from codecs import BOM_UTF8, BOM_UTF16_LE
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import get_args
from unittest.mock import patch

from scvmledger import Ledger, Refused
from scvmledger.domain.commands import OPTIONS
from scvmledger.domain.dice.notation import MAX_TOTAL, parse
from scvmledger.domain.errors import Code
from scvmledger.packs import loader
from scvmledger.packs.check import check_packs
from scvmledger.tools.cli import lines as json_lines
from scvmledger.tools.cli.context import Context
from scvmledger.tools.formats.characters import write_ocf
from support import archives
from support.improviser import Improviser
from support.mutation import HOSTILE, SIGNS, mutated, mutated_bytes, mutated_yaml, places
from support.steps import add, do

GEAR = ["sword", "armor.medium", "shield", "scrolls.unclean.death", "red-poison", "medicine-chest", "food"]


def table(packs=()):
    game = Ledger(":memory:").create("Rotblack", packs)
    kin = {"class": "wretched-royalty", "features": ["hamfund"]}
    add(game, hp=30, items=GEAR, powers=3, silver=200, pools=dict.fromkeys(game.rules().pools, 3), **kin)
    add(game, "Urm", hp=30)
    do(game, "add-creature", creature="goblin")
    do(game, "test", "vatan", ability="strength")
    return game


def require_named(refusal):
    """Bad input is never the storage's fault."""
    assert refusal.code in set(get_args(Code)) - {"storage"} and refusal.message, refusal.to_dict()
    json.dumps(refusal.to_dict(), ensure_ascii=False).encode()  # every interface must be able to print it


@contextmanager
def maybe_refused():
    try:
        yield
    except Refused as refusal:
        require_named(refusal)


def require_sound(game):
    """Whatever was accepted can be shown and proven."""
    try:
        json.dumps(archives.view(game), ensure_ascii=False, allow_nan=False).encode()
        problem = game.verify().problem
    except Refused as refusal:
        problem = refusal.message
    assert problem is None, problem


class Dice:
    SAMPLES = ("d6", "2d6 × 10", "4d6kh3-1", "presence+d4", "3d66dl1", "(d%−2)*(d666+str)", "1000d1000000")
    SIGNS = tuple(each.encode() for each in (*"dkhlx%()+-*/ 09²٣İ", "9" * 30, "(" * 30, "d66", "agility"))

    def feed(self, rng, number):
        content = mutated_bytes(rng, rng.choice(self.SAMPLES).encode(), self.SIGNS)
        self.input = content.decode(errors="surrogateescape")
        dice = parse(self.input)
        faces = [rng.randint(1, sides) for sides in dice.sides]
        assert max(abs(dice.total(faces)), abs(dice.maximum())) <= MAX_TOTAL
        assert parse(dice.text).total(faces) == dice.total(faces)


class PackFiles:
    def __init__(self):
        self.folder = TemporaryDirectory()
        files = sorted(Path(loader.__file__).parent.rglob("*.yaml"))
        self.samples = [file.read_bytes() for file in files if file.parent.name != "text"]

    def feed(self, rng, number):
        sample = rng.choice(self.samples)
        self.input = mutated_bytes(rng, sample if b"\nid: " in sample else b"id: mine\nname: Mine\n" + sample)
        (path := Path(self.folder.name, "mine.yaml")).write_bytes(self.input)
        assert all(each.file or each.pack for each in check_packs([path]).mistakes)
        loader.load_pack(path)


class PacksInPlay:
    """Some of the core pack's definitions are changed, and everything that they touch is played."""

    def __init__(self):
        core = loader.load_pack(loader.CORE).model_dump(mode="json", exclude_unset=True)
        self.sections = {
            key: value for key, value in core.items() if isinstance(value, dict) and key != "text"
        }

    def feed(self, rng, number):
        name = rng.choice(list(self.sections))
        chosen = dict(rng.sample(list(self.sections[name].items()), min(4, len(self.sections[name]))))
        self.input = {"id": "mine", "name": "Mine", name: mutated(rng, chosen)}
        check_packs([self.input], paths=False)
        game = table([self.input])
        commands = [{"action": "new-day"}, {"action": "create-character", "name": "Grit"}]
        for id in chosen:
            commands += {
                "items": [
                    {"action": action, "item": id} for action in ("gain", "equip", "use", "sell", "buy")
                ],
                "effects": [{"action": "apply", "effect": id}, {"action": "advance", "rounds": 3}],
                "tables": [{"action": "lookup", "table": id}],
                "classes": [{"action": "create-character", "name": "Grit", "class": id}],
                "creatures": [{"action": "add-creature", "creature": id}],
                "companions": [{"action": "create-companion", "companion": id}],
                "actions": [{"action": "apply", "effect": {"name": "Gift", "actions": [id]}}, {"action": id}],
            }.get(name, [])
        fields = {action.name: action.command.model_fields for action in game.actions()}
        for command in (*commands, {"action": "attack", "target": "goblin"}, {"action": "get-better"}):
            with maybe_refused():
                game.do(
                    {
                        **command,
                        **{key: "vatan" for key in fields.get(command["action"], ()) if key == "character"},
                    }
                )
        require_sound(game)


# What must have happened for an action to be possible, and then its parameters.
FIGHT = {"action": "start-combat", "order": ["vatan", "goblin"]}
OCCASIONS = {
    **dict.fromkeys(("turn-boundary", "end-combat", "leave-combat"), (FIGHT, {})),
    "join-combat": (FIGHT, {"character": "urm"}),
    "broken": ({"action": "take-damage", "character": "vatan", "amount": 30, "direct": True}, {}),
    "dispel": ({"action": "apply", "character": "vatan", "effect": "blind"}, {"effect": "blind"}),
    "return": ({"action": "retire", "character": "urm"}, {"character": "urm"}),
    "answer": ({"action": "attack", "character": "vatan", "weapon": "sword", "ask": ["dice"]}, {}),
    "redo": ({"action": "undo"}, {}),
    "disclose": ({"action": "roll", "expression": "d6", "secret": True}, {"entry": 6}),
    "equip": ({"action": "unequip", "character": "vatan", "item": "sword"}, {"item": "sword"}),
    "repair": ({"action": "attack", "character": "vatan", "weapon": "sword", "dice": [1]}, {"item": "sword"}),
    "use-power": (
        {"action": "unequip", "character": "vatan", "item": "armor.medium"},
        {"targets": ["goblin"]},
    ),
    "treat": ({"action": "apply", "character": "vatan", "effect": "infection"}, {}),
    "give": (None, {"item": "sword", "target": "urm"}),
    "spend": (None, {"use": "reroll", "roll": "test"}),
    "rewind": (None, {"to": 3}),
    "dismiss": (None, {"follow_up": "create-companion"}),
}


def table_for(action):
    game = table()
    if action in game.rules().actions:
        do(game, "apply", "vatan", effect={"name": "Gift", "actions": [action]})
    elif prelude := OCCASIONS.get(action, [None])[0]:
        game.do(prelude)
    return game


def parameters_of(actions):
    """Each action with each of its parameters. The options that all actions share come last."""
    pairs = [(action, name) for action in actions for name in action.command.model_fields if name != "action"]
    return sorted(pairs, key=lambda pair: pair[1] in OPTIONS)


class Parameters:
    """Each hostile value in each parameter of each action, in a fixed order."""

    def __init__(self):
        actions = table().actions()
        self.pairs = parameters_of(actions)
        self.valid = {action.name: self.accepted(action) for action in actions}
        self.games = {}

    def accepted(self, action):
        """A command that the table takes, if one is found, so that the rule itself is reached."""
        improviser = Improviser(table_for(action.name), random.Random(action.name))
        who, fields = improviser.world.character("vatan"), action.command.model_fields
        actor = {"character": "vatan"} if "character" in fields else {}
        guesses = [{**actor, **OCCASIONS[action.name][1]}] if action.name in OCCASIONS else []
        guesses += [{**actor, **improviser.parameters(action.name, who)} for _ in range(5)]
        guesses += [
            {**example, **({"entry": 5} if "entry" in example else {})} for example in action.examples
        ]
        for guess in guesses:
            with maybe_refused():
                improviser.game.do({"action": action.name, **guess})
                return guess
        return guesses[0]

    def command(self, rng, number):
        action, name = self.pairs[number // len(HOSTILE) % len(self.pairs)]
        name = action.command.model_fields[name].alias or name
        return action.name, {
            "action": action.name,
            **self.valid[action.name],
            name: HOSTILE[number % len(HOSTILE)],
        }

    def feed(self, rng, number):
        action, self.input = self.command(rng, number)
        game = self.games.pop(action, None) or table_for(action)
        head = game.head
        try:
            game.remote(player=False).do(self.input).model_dump_json(warnings="error")
        except Refused:
            assert game.head == head
            self.games[action] = game
            raise
        require_sound(game)


class Commands(Parameters):
    """Whole commands, mutated at any depth."""

    def __init__(self):
        super().__init__()
        self.improviser = Improviser(table(), None)

    def command(self, rng, number):
        action, _ = rng.choice(self.pairs)
        improviser = self.improviser
        improviser.rng = rng
        inline = {"name": "Chill", "modifiers": [{"to": "dr", "value": 2}], "duration": "d4 rounds"}
        command = rng.choice(
            [
                improviser.command(),
                {"action": action.name, **self.valid[action.name]},
                {"action": action.name, **rng.choice(action.examples or [{}])},
                {"action": "add-character", **improviser.sheet()},
                {"action": "import-characters", "sheets": [improviser.sheet()]},
                {"action": "apply", "character": "vatan", "effect": inline},
                {
                    "action": "gain",
                    "character": "vatan",
                    "item": {"name": "Fang", "like": "sword", "uses": "d4"},
                },
                {
                    "action": "amend",
                    "entry": 5,
                    "set": {"dr": 9, "dice": {"test": [3]}, "answers": {"fate": "keep"}},
                },
                {
                    "action": "edit",
                    "character": "vatan",
                    "set": {"hp.max": 9, "pools.omens.current": 1, "name": "V"},
                },
            ]
        )
        return command["action"], mutated(rng, command)


class Lines:
    """Commands and queries as the bytes that `scvm run` reads, with and without `--batch`."""

    QUERIES = (
        {"query": "sheet", "character": "vatan", "at": 3},
        {"query": "log", "limit": 2},
        {"query": "explain", "entry": 5},
        {"query": "why", "character": "vatan", "field": "hp"},
        {"query": "odds", "command": {"action": "test", "character": "vatan", "ability": "agility"}},
    )
    SIGNS = (*SIGNS, b"\r\n", b"NaN", b"\xe2\x80\xa8", b'"query": 1, ', b'{"a":' * 40, BOM_UTF16_LE)

    def __init__(self):
        self.improviser, self.game = Improviser(table(), None), table()

    def line(self, rng):
        self.improviser.rng = rng
        request = rng.choice(self.QUERIES) if rng.random() < 0.3 else self.improviser.command()
        if rng.random() < 0.3:
            return json.dumps(mutated(rng, request)).encode()
        line = json.dumps(request, ensure_ascii=False).encode()
        if rng.random() < 0.05:  # at the limit, or just over
            return line.rjust(json_lines.MAX_LINE + rng.randrange(4))
        return mutated_bytes(rng, line, self.SIGNS) if rng.random() < 0.7 else line

    def replies(self, options):
        cli, out = Context(), io.TextIOWrapper(io.BytesIO())
        cli.game = self.game
        with patch("sys.stdin", io.TextIOWrapper(io.BytesIO(self.input))), redirect_stdout(out):
            status = json_lines.run.main(options, standalone_mode=False, obj=cli)
        replies = [json.loads(line) for line in out.buffer.getvalue().decode().splitlines()]
        assert status == (not all(reply["ok"] for reply in replies))
        return replies

    def feed(self, rng, number):
        lines = [self.line(rng) for _ in range(rng.randint(1, 4))]
        self.input = rng.choice((b"", b"", BOM_UTF8)) + rng.choice((b"\n", b"\r\n")).join(lines)
        if self.game.head > (head := self.improviser.game.head):
            self.game = table()
        replies = self.replies(["--batch"] * (number % 2))
        asked = [
            n for n, line in enumerate(self.input.split(b"\n"), 1) if line.removeprefix(BOM_UTF8).strip()
        ]
        assert len(replies) == len(asked), "One line out for each line in."
        refusals = []
        for line, reply in zip(asked, replies, strict=True):
            if not reply["ok"]:
                assert reply["error"]["line"] == line
                refusals.append(Refused(reply["error"]["code"], reply["error"]["message"]))
                require_named(refusals[-1])
        assert [reply["entry"] for reply in replies if "hash" in reply] == [
            *range(head + 1, self.game.head + 1)
        ]
        if self.game.head > head:
            require_sound(self.game)
        if refusals and len(refusals) == len(replies):
            raise refusals[0]


class Archives:
    """Bytes and lines are mutated, and so are the entries inside, with every hash then made to fit."""

    def __init__(self):
        self.content = archives.exported(archives.eventful(Ledger(":memory:")))

    def feed(self, rng, number):
        lines, self.input = archives.parsed(self.content), "mutated bytes or lines"
        if number % 4 == 0:
            content = mutated_bytes(rng, self.content)
        elif number % 4 == 1:
            content = archives.written(mutated(rng, lines))
        else:
            line = rng.choice(archives.entry_lines(lines))
            part = rng.choice([name for name in ("public", "gm", "personal") if name in line])
            self.input = line[part] = json.dumps(mutated(rng, json.loads(line[part])), separators=(",", ":"))
            content = archives.rechained(
                lines[: lines.index(line) + rng.choice((1, 3))][: len(lines) - 1] + lines[-1:]
            )
        require_sound(archives.restored(content))


class CharacterFiles:
    def __init__(self, format):
        game, rng = table(), random.Random(format)
        do(game, "create-companion", "vatan", companion="hamfund")
        do(game, "apply", "vatan", effect="unseen", duration="3 rounds")
        do(game, "add-character", **{**Improviser(game, rng).sheet(), "name": "Grit"})
        ids = [who.id for who in game.party().characters]
        self.samples = [self.written(game, format, id) for id in ids]

    def written(self, game, format, id):
        return archives.exported(game, format, character=id)

    def content(self, rng, number):
        sample = rng.choice(self.samples)
        if number % 3:
            original = json.loads(sample)
            for holder, key in list(places(original)) if number % 3 == 1 else ():
                if key == "scvmledger":  # as another program would write it
                    del holder[key]
            sample = json.dumps(mutated(rng, original)).encode()
        return sample if number % 3 else mutated_bytes(rng, sample)

    def feed(self, rng, number):
        self.input = self.content(rng, number)
        ledger = Ledger(":memory:")
        game = ledger.create("Rotblack")
        try:
            archives.imported(ledger, self.input)
        except Refused:
            assert game.head == 1
            raise
        require_sound(game)


class YamlCharacterFiles(CharacterFiles):
    def written(self, game, format, id):
        return write_ocf(game.reader(), id, yaml=True)

    def content(self, rng, number):
        return (mutated_yaml if number % 3 else mutated_bytes)(rng, rng.choice(self.samples))


READERS = {
    "dice": Dice,
    "pack-files": PackFiles,
    "packs-in-play": PacksInPlay,
    "parameters": Parameters,
    "commands": Commands,
    "lines": Lines,
    "archives": Archives,
    "ocf": lambda: CharacterFiles("ocf"),
    "ocf-yaml": lambda: YamlCharacterFiles("ocf"),
    "foundry": lambda: CharacterFiles("foundry"),
}
