"""An action's questions at a terminal. Each is a recorded pause, so leaving a prompt loses nothing."""

import shutil
import sys
from typing import Any

import click

from ...domain.commands import Action
from ...domain.errors import Refused
from ...domain.names import did_you_mean, folded
from ...domain.pack.ruleset import stem
from ...domain.ruling import Pending
from ...projections.outcome import Outcome
from .context import Context, safe
from .shapes import Shape

_FEW = 5


def prompt_until_done(cli: Context, action: Action, command: dict[str, Any]) -> Outcome:
    outcome, rolls_shown = _begin(cli, action, command), 0
    sender = {option: command[option] for option in ("by", "nonce") if option in command}
    while pending := outcome.pending:
        try:
            if rolled := [f"{r.name} {r.expression} {r.total}" for r in outcome.rolls[rolls_shown:]]:
                cli.say((f"Rolled: {', '.join(rolled)}.", "dim"))
            rolls_shown = len(outcome.rolls)
            outcome = _answered(cli, outcome, pending, sender)
        except KeyboardInterrupt:
            cli.say()
            for line in cli.game.paused():
                if line.entry >= outcome.entry and line.command == outcome.command:
                    carry_on(cli, line)
            raise click.Abort from None
    return outcome


def _begin(cli: Context, action: Action, command: dict[str, Any]) -> Outcome:
    if action.name == "answer" and not command.keys() & {"answers", "dice"}:
        if waiting := _paused_meant(cli, command):
            return waiting
    elif action.rule and not command.get("before"):
        command = {**command, "ask": list(dict.fromkeys([*command.get("ask", ()), "choices"]))}
    return cli.game.do(command)


def _paused_meant(cli: Context, command: dict[str, Any]) -> Outcome | None:
    """The one paused action that an `answer` means. Without one, the ledger says what is wrong."""
    lines = cli.game.paused()
    if isinstance(entry := command.get("entry"), int):
        named = cli.game.log(after=max(0, entry - 1), limit=1)
        lines = [line for line in lines for each in named if line.entry in (each.entry, each.continued_in)]
    elif name := command.get("character"):
        mine = [line for line in lines if folded(name) == line.character]
        lines = mine or [line for line in lines if cli.game.reader().find(name) in line.names]
    if len(lines) > 1:
        raise Refused(
            "ambiguous", "Several actions are paused.", f"`{cli.line('paused')}` lists their entries."
        )
    return lines[0] if lines else None


def _answered(cli: Context, outcome: Outcome, pending: Pending, sender: dict[str, Any]) -> Outcome:
    while True:
        reply = _choice(cli, pending) if pending.question else _faces(cli, outcome, pending)
        if outcome.entry not in (line.entry for line in cli.game.paused()):
            hint = f"`{cli.line('log')}` shows what happened."
            raise Refused("conflict", f"#{outcome.entry} was answered or undone elsewhere.", hint)
        try:
            return cli.game.do({"action": "answer", "entry": outcome.entry, **reply, **sender})
        except Refused as refusal:
            if refusal.code not in ("invalid", "too-large"):
                raise
            cli.say((refusal.message, "red"))


def _typed(prompt: str) -> str:
    print(safe(prompt), end=" ", flush=True)
    if not (line := sys.stdin.readline()):
        raise KeyboardInterrupt  # Ctrl-D leaves as Ctrl-C does
    return line.strip()


def _faces(cli: Context, outcome: Outcome, pending: Pending) -> dict[str, Any]:
    roll = pending.rolls[0]
    whose = f"{outcome.names[roll.character]}'s" if roll.character in outcome.names else "The"
    faces = "face" if len(roll.sides) == 1 else f"{len(roll.sides)} faces"
    or_draw = " [Enter draws]" * (cli.game.party().settings.dice == "ledger")
    typed = _typed(f"{whose} {roll.name} roll ({roll.expression}), {faces}{or_draw}:")
    return {"dice": Shape(list[int]).read(typed)} if typed else {}


def _choice(cli: Context, pending: Pending) -> dict[str, Any]:
    labels = {option: pending.labels.get(option, option) for option in pending.options}
    counted = not any(option.isdigit() for option in labels)  # else a number would mean two things
    numbers = {str(number): option for number, option in enumerate(labels, 1)} if counted else {}
    cli.say((pending.prompt or f"{pending.question}?", "bold"))
    _show_menu(cli, [f"{number:>2}) " * counted + text for number, text in enumerate(_offered(labels), 1)])
    while typed := _typed(f"{pending.question} [{stem(pending.options[0])}]:"):
        if len(meant := [numbers[typed]] if typed in numbers else _meant(folded(typed), labels)) == 1:
            return {"answers": {pending.question: meant[0]}}
        hint = did_you_mean(typed, map(stem, meant or labels)) or "Type a name or its number."
        cli.say((f"That is {'more than one' if meant else 'not on offer'}. {hint}", "red"))
    return {"answers": {pending.question: pending.options[0]}}


def _offered(labels: dict[str, str]) -> list[str]:
    """A few options are shown with the word to type, where their labels are not just names."""
    if len(labels) > _FEW or all(folded(label) == folded(stem(option)) for option, label in labels.items()):
        return list(labels.values())
    return [f"{stem(option)}: {label}" for option, label in labels.items()]


def _meant(typed: str, labels: dict[str, str]) -> list[str]:
    names = {
        option: {folded(option), folded(stem(option)), folded(label)} for option, label in labels.items()
    }
    exact = [option for option in names if typed in names[option]]
    begun = [option for option in names if folded(stem(option)).startswith(typed)]
    return exact or begun or [option for option in names if folded(labels[option]).startswith(typed)]


def _show_menu(cli: Context, options: list[str]) -> None:
    width = max(map(len, options)) + 2
    across = max(1, (shutil.get_terminal_size().columns - 2) // width)
    for first in range(0, len(options), across):
        cli.say(" " + "".join(option.ljust(width) for option in options[first : first + across]).rstrip())


def carry_on(cli: Context, paused: Outcome) -> None:
    """Say how to go on with a paused action."""
    assert paused.pending
    question, entry = paused.pending.question, str(paused.entry)
    reply = f"--answers {question}=ANSWER" if question else "--dice FACES"
    cli.say((f"  #{entry} is paused. ", "yellow"), f"Carry on: {cli.line('answer', entry)} [{reply}]")
    cli.say(f"  Or take it back: {cli.line('undo', entry)}")
