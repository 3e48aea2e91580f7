"""Carrying out an action from the command line, and telling the table what came of it."""

import sys
from typing import Any

from ...domain.commands import Action
from ...domain.ledger.supply import IN_ORDER
from ...domain.names import listed
from ...projections.outcome import Outcome
from .changes import show_changes, show_entries
from .context import Context
from .prompts import carry_on, prompt_until_done
from .shapes import spelled

_COLOURS = {"crit": "green", "success": "green", "failure": "yellow", "fumble": "red", "dead": "red"}


def play(cli: Context, action: Action, command: dict[str, Any], *, may_prompt: bool) -> None:
    if cli.json:
        cli.print_json(cli.game.do(command))
        return
    # A repeat under a `key` must be the very same command, and a preview cannot be answered.
    at_terminal = sys.stdin.isatty() and sys.stdout.isatty()
    if may_prompt and at_terminal and not command.keys() & {"key", "preview", "before"}:
        outcome = prompt_until_done(cli, action, command)
    else:
        outcome = cli.game.do(command)
    show_outcome(cli, outcome)


def numbered(outcome: Outcome) -> tuple[str, str]:
    return f"#{outcome.entry} ", f"bold {_COLOURS.get(outcome.result or '', '')}"


def show_outcome(cli: Context, outcome: Outcome, *, next_steps: bool = True) -> None:
    lead = ("Preview, nothing is recorded: ", "bold cyan") if outcome.preview else numbered(outcome)
    cli.say(lead, outcome.text, (" (secret)" * outcome.secret, "magenta"))
    affected = [each for each in outcome.revised if each.would]
    if outcome.preview:
        show_entries(cli, [(each.entry, each.would or "") for each in affected])
    else:
        show_entries(
            cli, [(each.entry, f"{each.change.replace('-', ' ')}: {each.text}") for each in affected]
        )
    show_entries(
        cli, [(each.entry, f"could not apply: {text}") for each in outcome.revised for text in each.skipped]
    )
    show_changes(cli, outcome.changes)
    if unused := _unused(outcome):
        cli.say((f"  Not used: {listed(unused)}.", "yellow"))
    if outcome.preview or not next_steps:
        return
    if outcome.pending:
        carry_on(cli, outcome)
    else:
        _show_follow_ups(cli, outcome)


def _unused(outcome: Outcome) -> list[str]:
    dice = [
        f"the {'' if name == IN_ORDER else name + ' '}{'dice' if faces[1:] else 'die'} {spelled([*faces])}"
        for name, faces in outcome.unused_dice.items()
    ]
    answers = [
        f"the answer {spelled({question: answer})}" for question, answer in outcome.unused_answers.items()
    ]
    return [] if outcome.pending else [*dice, *answers]


def _show_follow_ups(cli: Context, outcome: Outcome) -> None:
    involved = {*outcome.names, *(change.character for change in outcome.changes)}
    for who in cli.game.party().characters if involved else ():
        if who.id in involved and who.follow_ups:
            lines = [cli.line(action, who.id) for action in who.follow_ups]
            cli.say((f"  Next for {who.name}: ", "yellow"), "; ".join(lines))
