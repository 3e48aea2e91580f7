"""`scvm demo`: a short adventure by the real rules, with dice that are really drawn.

It plays through the Python API, and shows the command line that would do each step.
"""

import shlex
import shutil
import sys
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any

import click

from ..domain.errors import Refused
from ..domain.events.wounds import DamageTaken
from ..projections.outcome import Outcome
from .cli.actions import ActionCommand
from .cli.context import Context, pass_context
from .cli.group import scvm
from .cli.outcomes import show_outcome

_HEROES = {"Vatan": "fanged-deserter", "Urm": "heretical-priest"}
_FOE = "goblin"
_ROUNDS = 3
_FOLLOWED_UP = ("broken", "create-companion")


@click.command()
@pass_context
def demo(cli: Context) -> int:
    """Play a short adventure into a new ledger, then question, correct and verify it.

    The ledger is demo.scvm, or demo-2.scvm if that is taken, and so on. --ledger names another new file.
    """
    cli.named = {"ledger": _new_file(cli.named.get("ledger"))}
    adventure = _Adventure(cli)
    adventure.gather()
    blow = adventure.fight()
    adventure.dispute(blow)
    status = adventure.prove()
    if not cli.json:
        _suggest(cli, blow)
    return status


def _new_file(named: str | None) -> str:
    if named and ("://" in named or named == ":memory:"):
        raise Refused("invalid", "The demo plays into a new file.", "Name one, or leave --ledger out.")
    for name in [named] if named else (f"demo{f'-{number}' * (number > 1)}.scvm" for number in count(1)):
        try:
            Path(name).touch(exist_ok=False)
        except FileExistsError:
            continue
        except OSError as error:
            hint = "Name a file in a folder that you may write to, with --ledger."
            raise Refused("storage", f"{name} cannot be made: {error.strerror}.", hint) from error
        return name
    raise Refused("conflict", f"{named} is already there, and the demo never overwrites.", "Name a new file.")


class _Adventure:
    def __init__(self, cli: Context) -> None:
        self.cli, self.game = cli, cli.ledger.create("Rotblack")
        self.tests: list[Outcome] = []

    def gather(self) -> None:
        self._chapter("Two scvm are rolled.")
        for name, class_id in _HEROES.items():
            self._do("create-character", **{"name": name, "class": class_id})
        self._ask("sheet vatan")

    def fight(self) -> Outcome:
        """Gives the blow to argue over: the first that drew blood, or else the first."""
        self._chapter("A goblin drops from the rafters.")
        self._do("add-creature", creature=_FOE)
        self._do("start-combat", order=[_FOE, *self._standing()])
        while self._goes_on():
            if (turn := self.game.party().clock.turn) == _FOE:
                victim = max(self._standing(), key=self._hp)
                self._do("defend", character=victim, attacker=_FOE, answers=self._ward(victim))
            elif turn in self._standing():
                self._attack(turn)
            if self._goes_on():
                self._do("turn-boundary")
        self._do("end-combat")
        return next(filter(_drew_blood, self.tests), self.tests[0])

    def dispute(self, blow: Outcome) -> None:
        self._chapter(f"Somebody doubts #{blow.entry}.")
        self._ask(f"explain {blow.entry}")
        self._ask(f"why {blow.command.get('target') or blow.character} hp")
        self._chapter("The table agrees to strike it. What followed is ruled again, and nothing is erased.")
        self._do("undo", entry=blow.entry, later="replay", by="GM", note="it was too dark for that")
        self._ask("party")

    def prove(self) -> int:
        self._chapter("The seed behind the dice is published, and every roll is checked against it.")
        self._do("reveal")
        return self._ask("verify")

    def _hp(self, id: str) -> int:
        return hp.current if (hp := self.game.sheet(id).hp) else 0

    def _standing(self) -> list[str]:
        sheets = map(self.game.sheet, _HEROES)
        return [sheet.id for sheet in sheets if any(offer.action == "defend" for offer in sheet.actions)]

    def _goes_on(self) -> bool:
        return (
            bool(self._standing()) and self._hp(_FOE) > 0 and (self.game.party().clock.round or 0) <= _ROUNDS
        )

    def _ward(self, id: str) -> dict[str, str] | None:
        """Someone who is nearly dead spends an omen on the next hit."""
        return {"ward": "reduce"} if self._hp(id) <= 2 else None

    def _attack(self, id: str) -> None:
        weapons = [each.name for each in self.game.sheet(id).inventory if each.type == "weapon"]
        for weapon in (None, *weapons):
            with suppress(Refused):  # it may be broken or out of arrows, and a refusal records nothing
                self._do("attack", character=id, target=_FOE, weapon=weapon)
                return

    def _do(self, action: str, **parameters: Any) -> None:
        parameters = {name: value for name, value in parameters.items() if value is not None}
        outcome = self.game.do({"action": action, **parameters})
        if self.cli.json:
            self.cli.print_json(outcome)
        else:
            declared = next(each for each in self.game.actions() if each.name == action)
            self.cli.say((f"$ {ActionCommand(declared).line_for(parameters)}", "dim"))
            show_outcome(self.cli, outcome, next_steps=False)
        if outcome.test and not outcome.revised:
            self.tests.append(outcome)
        for who in self.game.party().characters:
            if owed := next((each for each in who.follow_ups if each in _FOLLOWED_UP), None):
                self._do(owed, character=who.id)
                return

    def _ask(self, line: str) -> int:
        if not self.cli.json:
            self.cli.say((f"$ scvm {line}", "dim"))
        return scvm.main(line.split(), "scvm", standalone_mode=False, obj=self.cli) or 0

    def _chapter(self, title: str) -> None:
        if not self.cli.json:
            self.cli.say()
            self.cli.say((title, "bold yellow"))


def _drew_blood(outcome: Outcome) -> bool:
    return any(isinstance(event, DamageTaken) and event.lost for event in outcome.events)


def _suggest(cli: Context, blow: Outcome) -> None:
    program = Path(sys.argv[0])
    on_path = program.stem != "scvm" or program.parent == Path(shutil.which("scvm") or "").parent
    if program.parent != Path.cwd() and program.is_relative_to(Path.cwd()):
        program = program.relative_to(Path.cwd())
    name = "scvm" if on_path else shlex.quote(str(program))
    cli.say()
    cli.say((f"The campaign is in {cli.location}. Try:", "bold yellow"))
    for words in ("log", "redo", f"explain {blow.entry}", "stats", "create-character Grit --guided"):
        cli.say("  ", name, cli.line(*words.split()).removeprefix("scvm"))
    cli.say(f"  {name} --help")
