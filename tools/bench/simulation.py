"""A simulated party that really plays, by the rules: fights, powers, days, deaths and corrections."""

import random
import time
from collections.abc import Iterator
from contextlib import nullcontext
from typing import Any

from ...domain.character import Character
from ...domain.errors import Refused
from ...projections.outcome import Outcome
from ..game import Game

Command = dict[str, Any]
_PARTY_SIZE = 4
_MOST_ROUNDS = 6
_ENTRIES_A_COMMIT = 500
_ENTRIES_AN_EVENING = 250
_FOES = ("goblin", "goblin", "scum", "zombie", "berserker", "wickhead")
_SYLLABLES = ("va", "tan", "urm", "gr", "it", "ag", "nes", "mo", "sk", "el", "do", "rn", "ka", "thu")
_PLAYERS = ("north", "east", "south", "west")


def play(game: Game, entries: int, seed: int = 0, *, durably: bool = False) -> float:
    """Play until the campaign has `entries` entries, and give the seconds that the commands took.

    The seed fixes the party's decisions, not the dice. `durably` commits each command by itself.
    """
    party = _Party(game, random.Random(seed))
    commands, store = party.commands(), game.reader().journal.store
    party.head, seconds = game.head, 0.0
    while party.head < entries:
        with nullcontext() if durably else store.transaction():
            end = min(party.head + _ENTRIES_A_COMMIT, entries)
            while party.head < end:
                command, start = next(commands), time.perf_counter()
                try:
                    party.last = game.do(command)
                    party.head = party.last.entry
                    seconds += time.perf_counter() - start
                except Refused:
                    party.last = None  # as at a real table, not all that is tried is allowed
    return seconds


class _Party:
    def __init__(self, game: Game, rng: random.Random) -> None:
        self.game = game
        self.rng = rng
        self.head = 0
        self.last: Outcome | None = None

    def present(self, kind: str) -> list[Character]:
        world = self.game.reader().world()
        return [world.character(id) for id, member in world.campaign.roster.items() if member.kind == kind]

    def standing(self, kind: str) -> list[str]:
        return [who.id for who in self.present(kind) if who.status == "alive"]

    def commands(self) -> Iterator[Command]:
        evening_ends = 0
        while True:
            if self.head >= evening_ends:
                evening_ends = self.head + _ENTRIES_AN_EVENING
                yield {"action": "reveal"}
                yield {"action": "start-session", "title": f"The road to {self.name()}"}
            for command in self.day():
                yield {"by": self.rng.choice(_PLAYERS) if "character" in command else "gm", **command}
                if self.last and self.rng.random() < 0.03:
                    yield from self.second_thoughts(self.last)

    def name(self) -> str:
        return "".join(self.rng.sample(_SYLLABLES, 3)).title()

    def day(self) -> Iterator[Command]:
        yield from self.muster()
        for _ in range(self.rng.randint(2, 5)):
            yield from self.exploring()
        yield from self.fight()
        for who in self.present("character"):
            yield from self.tending(who)
            yield {"action": "rest", "character": who.id, "length": "long"}
            if self.rng.random() < 0.15:
                yield {"action": "get-better", "character": who.id}
        yield {"action": "new-day", "fed": self.rng.random() < 0.9}

    def muster(self) -> Iterator[Command]:
        for who in self.present("character"):
            if who.status == "dead":
                yield {"action": "retire", "character": who.id}
        for _ in range(_PARTY_SIZE - len(self.present("character"))):
            yield {"action": "create-character", "name": self.name()}

    def exploring(self) -> Iterator[Command]:
        for id in self.standing("character")[: self.rng.randint(1, 2)]:
            ability = self.rng.choice(("strength", "agility", "presence", "toughness"))
            yield {"action": "test", "character": id, "ability": ability, "dr": self.rng.choice((10, 12, 14))}
            if self.last and self.last.result == "success":
                yield {"action": "gain", "character": id, "silver": self.rng.randint(1, 20)}
        if self.rng.random() < 0.2:
            yield {"action": "roll", "expression": "d6", "secret": True, "note": "Does anything follow them?"}
        yield {"action": "advance", "minutes": self.rng.randint(10, 90)}

    def fight(self) -> Iterator[Command]:
        yield {"action": "add-creature", "creature": self.rng.choice(_FOES), "count": self.rng.randint(1, 2)}
        yield {"action": "start-combat", "combatants": self.standing("character") + self.standing("creature")}
        while (combat := self.game.reader().world().campaign.combat) and combat.round <= _MOST_ROUNDS:
            friends, foes = self.standing("character"), self.standing("creature")
            if not (friends and foes):
                break
            if combat.turn in foes:
                answers = {"ward": "reduce"} if self.rng.random() < 0.5 else {}
                id = self.rng.choice(friends)
                yield {"action": "defend", "character": id, "attacker": combat.turn, "answers": answers}
            elif combat.turn in friends:
                yield from self.turn(self.game.reader().world().character(combat.turn), self.rng.choice(foes))
            for who in self.present("character"):
                yield from ({"action": each.action, "character": who.id} for each in who.follow_ups[:1])
            yield {"action": "turn-boundary"}
        yield {"action": "end-combat"}
        for who in self.present("creature"):
            yield {"action": "retire", "character": who.id}

    def turn(self, who: Character, foe: str) -> Iterator[Command]:
        scrolls = [copy.id for copy in who.inventory if copy.item.startswith("scrolls.")]
        if scrolls and who.powers.current and self.rng.random() < 0.5:
            target = who.id if "sacred" in (who.carried(scrolls[0]) or who.inventory[0]).item else foe
            yield {"action": "use-power", "character": who.id, "scroll": scrolls[0], "targets": [target]}
            if self.last:
                return
        pauses = self.rng.random() < 0.1
        yield {
            "action": "attack",
            "character": who.id,
            "target": foe,
            **({"ask": ["choices"]} if pauses else {}),
        }
        while paused := self.game.paused():
            pending = paused[0].pending
            answers = {pending.question: self.rng.choice(pending.options)} if pending else {}
            yield {"action": "answer", "entry": paused[0].entry, "answers": answers}

    def tending(self, who: Character) -> Iterator[Command]:
        if who.hemorrhage or who.infected:
            yield {"action": "treat", "character": who.id}
        weapons = [copy for copy in who.inventory if copy.item.startswith("weapons.")]
        ready = [copy for copy in weapons if copy.equipped and not copy.broken and "bow" not in copy.item]
        if who.status == "alive" and len(ready) != 1:
            for copy in weapons:
                yield {"action": "lose", "character": who.id, "item": copy.id}
            yield {"action": "gain", "character": who.id, "item": "weapons.sword"}
            yield {"action": "equip", "character": who.id, "item": "weapons.sword"}

    def second_thoughts(self, last: Outcome) -> Iterator[Command]:
        if last.test and last.status == "done" and self.rng.random() < 0.5:
            yield {"action": "amend", "entry": last.entry, "set": {"dr": 8}, "by": "gm", "note": "Wrong DR."}
        elif self.rng.random() < 0.3:
            for line in self.game.log(action="gain", after=max(0, last.entry - 20), undone=False, limit=1):
                yield {"action": "undo", "entry": line.entry, "later": "keep", "by": "gm"}
        else:
            yield {"action": "undo", "by": "gm"}
            if self.rng.random() < 0.3:
                yield {"action": "redo", "by": "gm"}
