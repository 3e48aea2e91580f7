"""Every action as a subcommand, made from its declaration."""

import os
import re
import shlex
from collections.abc import Mapping, Sequence
from typing import Any

import click
from pydantic import create_model

from ...domain.commands import OPTIONS, Action
from ...domain.errors import Refused
from ...domain.rules import action_named
from .completion import candidates
from .context import Context, examples, safe
from .outcomes import play
from .parameters import Declared, flag_of, values_of
from .shapes import fields_of, spelled

# Required parameters may be given without their option's name, and so may these. For other actions: `target`.
_ALSO_BARE = {
    "add-creature": "creature",
    "amend": "set",
    "answer": "entry",
    "create-character": "name",
    "defend": "attacker",
    "gain": "item",
    "give": "item",
    "lose": "item",
    "note": "text",
    "repair": "item",
    "rest": "length",
    "start-combat": "order",
    "start-session": "title",
    "undo": "entry",
    "use-decoction": "decoction",
    "use-power": "scroll",
}
_DICE = re.compile(r"\d+|\d*[dD]\d.*")


class ActionCommand(click.Command):
    def __init__(self, action: Action) -> None:
        self.action, fields = action, fields_of(action.command)
        self.options = {name: Declared(name, field) for name, field in fields.items() if name != "action"}
        self.required = [name for name in self.options if fields[name].is_required()]
        bare = dict.fromkeys(("character", *self.required, _ALSO_BARE.get(action.name, "target")))
        self.bare = [name for name in bare if name in self.options]
        usage = " ".join(name.upper() if name in self.required else f"[{name.upper()}]" for name in self.bare)
        no_prompt = click.Option(
            ["--no-prompt"], is_flag=True, envvar="SCVM_NO_PROMPT", help="Ask nothing, even at a terminal."
        )
        words = click.Argument(["words"], nargs=-1, metavar=usage, shell_complete=self._complete_word)
        super().__init__(
            action.name,
            params=[words, *self.options.values(), no_prompt],
            help=safe(action.summary),
            epilog=examples(*map(self.line_for, action.examples)) if action.examples else None,
        )

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        try:
            return super().parse_args(ctx, args)
        except click.NoSuchOption as error:
            if self.name != "amend":
                raise
            hint = (
                f"The entry's own parameters go in --set, as in --set {error.option_name.lstrip('-')}=VALUE."
            )
            raise click.UsageError(f"No such option {error.option_name!r}. {hint}", ctx) from None

    def invoke(self, ctx: click.Context) -> None:
        cli = ctx.ensure_object(Context)
        try:
            play(cli, self.action, self.command_from(ctx), may_prompt=not ctx.params["no_prompt"])
        except Refused as refusal:
            if refusal.hint and refusal.code == "invalid" and not cli.json:
                refusal.hint = re.sub(r"`(\w+)`", self._as_option, refusal.hint)
            raise

    def _as_option(self, quoted: re.Match[str]) -> str:
        return flag_of(quoted[1]) if quoted[1] in self.options else quoted[0]

    def command_from(self, ctx: click.Context) -> dict[str, Any]:
        """The command that a parsed line stands for."""
        typed = {**ctx.params, **self._placed(ctx, ctx.params["words"])}
        if missing := [name for name in self.required if not typed.get(name)]:
            raise click.UsageError(f"Missing {' and '.join(name.upper() for name in missing)}.", ctx)
        try:
            command = {"action": self.name, **values_of(self.action.command, typed)}
        except Refused as refusal:
            raise click.UsageError(refusal.message, ctx) from None
        if by := os.environ.get("SCVM_BY"):
            command.setdefault("by", by)
        if self.name == "amend" and isinstance(command["entry"], int) and typed["set"]:
            command.update(_as_amended(ctx.ensure_object(Context), command["entry"], typed["set"]))
        return command

    def _placed(self, ctx: click.Context, words: Sequence[str]) -> dict[str, tuple[str, ...]]:
        """Which parameter each bare word is."""
        slots = self._slots(ctx)
        if "character" in slots and "character" not in self.required and 0 < len(words) < len(slots):
            a_name = slots[1] == "entry" and not words[0].lstrip("#").isdigit()
            if not (a_name or (slots[1] == "text" and ctx.params["note"])):
                slots.remove("character")
        if slots[-1:] == ["attacker"] and words and _DICE.fullmatch(words[-1]) and not ctx.params["damage"]:
            slots[-1] = "damage"
        placed: dict[str, tuple[str, ...]] = {
            slot: (word.lstrip("#") if slot == "entry" else word,)
            for slot, word in zip(slots, words, strict=False)
        }
        if extra := words[len(slots) :]:
            if not (slots and self._takes_many(slots[-1])):
                hint = "Put quotes around a value with spaces, and an option's name before its value."
                raise click.UsageError(f"Unexpected {extra[0]!r}. {hint}", ctx)
            placed[slots[-1]] += tuple(extra)
        return placed

    def _slots(self, ctx: click.Context) -> list[str]:
        from_numbers = ctx.params.get("hp") or ctx.params.get("creature")
        bare = ["name"] if self.name == "add-creature" and from_numbers else self.bare
        return [name for name in bare if not ctx.params.get(name)]

    def _takes_many(self, slot: str) -> bool:
        shape = self.options[slot].shape
        return shape.nests and not shape.text

    def _complete_word(self, ctx: click.Context, parameter: click.Parameter, incomplete: str) -> list[str]:
        slots, place = self._slots(ctx), len(ctx.params.get("words") or ())
        if not slots or (place >= len(slots) and not self._takes_many(slots[-1])):
            return []
        return candidates(self.options[slots[min(place, len(slots) - 1)]], ctx, parameter, incomplete)

    def line_for(self, parameters: Mapping[str, Any]) -> str:
        """The command line for these parameters."""
        rest, words = dict(parameters), ["scvm", self.action.name]
        for name in self.bare:
            if isinstance(rest.get(name), str | int):
                words.append(str(rest.pop(name)))
            elif name == "order":
                words += rest.pop(name, ())
            elif name != "character":
                break
        for name, value in rest.items():
            if self.options[name].is_flag or value is True:
                words.append(flag_of(name if value else f"no_{name}"))
            else:
                words += [flag_of(name), spelled(value)]
        return shlex.join(words)

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        sections: dict[str, list[tuple[str, str]]] = {"Parameters": [], "Options of every action": []}
        for option in self.get_params(ctx):
            own = isinstance(option, Declared) and option.key not in OPTIONS
            if isinstance(option, click.Option) and (record := option.get_help_record(ctx)):
                sections["Parameters" if own else "Options of every action"].append(record)
        for heading, records in sections.items():
            if records:
                with formatter.section(heading):
                    formatter.write_dl(records)

    def format_help(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        self.format_usage(ctx, formatter)
        self.format_help_text(ctx, formatter)
        self.format_epilog(ctx, formatter)  # the examples are what a GM wants first
        self.format_options(ctx, formatter)


def _as_amended(cli: Context, entry: int, typed: tuple[str, ...]) -> dict[str, Any]:
    """An amend's `set`, read by the types of the action that it changes."""
    for line in cli.game.log(after=entry - 1, limit=1) if 0 < entry <= cli.game.head else ():
        if action := action_named(cli.game.rules(), line.command["action"]):
            return values_of(create_model("Amend", set=(action.command, ...)), {"set": typed})
    return {}


def command_in(cli: Context, words: Sequence[str]) -> dict[str, Any]:
    """The command that words such as `defend vatan --damage d6` stand for."""
    parent = click.get_current_context()
    root = parent.find_root().command
    assert isinstance(root, click.Group)
    name, command, rest = root.resolve_command(parent, list(words))
    if not isinstance(command, ActionCommand):
        raise click.UsageError(f"{name} is not an action.", parent)
    with command.make_context(name, rest, parent, obj=cli) as ctx:
        return command.command_from(ctx)
