"""The root command: it finds a subcommand by name, and imports nothing that only the others need."""

from importlib import import_module
from typing import Any

import click

from ...domain.commands import ACTIONS, Action
from ...domain.errors import Refused
from ...domain.names import did_you_mean, folded, listed
from ...domain.pack import Ruleset
from ...domain.rules import action_named, all_actions
from .context import DEFAULT_LEDGER, Context, examples, safe

# Under each heading of the help: the command's name, and its module and attribute.
COMMANDS = {
    "Getting started": {"demo": ".demo.demo", "init": "upkeep.init", "completion": "completion.completion"},
    "Looking": {"sheet": "sheet.sheet", "party": "party.party", "log": "log.log", "paused": "log.paused"},
    "Settling a dispute": {
        "explain": "inquiries.explain",
        "why": "inquiries.why",
        "diff": "inquiries.diff",
        "odds": "inquiries.odds",
        "stats": "inquiries.stats",
        "verify": "upkeep.verify",
    },
    "Files": {
        "export": "files.export",
        "import": "files.import_",
        "pack": "packs.pack",
        "campaigns": "upkeep.campaigns",
        "rebuild": "upkeep.rebuild",
    },
    "For programs": {"run": "lines.run", "serve": "serving.serve", "token": "serving.token"},
}
_HOMES = {name: home for section in COMMANDS.values() for name, home in section.items()}
_ALSO_CALLED = {
    "cast": "use-power",
    "history": "log",
    "next": "turn-boundary",
    "next-turn": "turn-boundary",
    "status": "party",
}
_FIRST_GROUPS = ("characters", "combat", "hit-points", "broken", "tests", "history")
_SHARED: dict[str, dict[str, Any]] = {
    "ledger": {
        "type": click.Path(readable=False),
        "help": f"A file or postgresql:// URL. By default SCVM_LEDGER, or {DEFAULT_LEDGER}.",
    },
    "campaign": {"metavar": "NAME", "help": "Which one, if the ledger holds several. Or SCVM_CAMPAIGN."},
    "json": {"is_flag": True, "help": "Print JSON, for refusals too."},
}


def _remember(ctx: click.Context, option: click.Parameter, value: Any) -> None:
    cli = ctx.ensure_object(Context)
    if value == "":  # most likely a variable that is not set
        raise click.BadParameter("it is empty.")
    if value is True:
        cli.json = True
    elif isinstance(value, str):
        cli.named[str(option.name)] = value


def with_shared_options(command: click.Command) -> click.Command:
    """Let the options of the root come after a subcommand too."""
    taken = {name for parameter in command.params for name in parameter.opts}
    command.params += [
        click.Option([f"--{name}"], expose_value=False, is_eager=True, callback=_remember, **traits)
        for name, traits in _SHARED.items()
        if f"--{name}" not in taken
    ]
    if isinstance(command, click.Group):
        for inner in command.commands.values():
            with_shared_options(inner)
    return command


def _rules_in_reach(ctx: click.Context) -> tuple[Ruleset, Refused | None]:
    """The campaign's rules, or the core pack's together with why there is no campaign."""
    try:
        return ctx.ensure_object(Context).game.rules(), None
    except Refused as refusal:
        from ...packs.loader import core_rules

        return core_rules(), refusal


def _actions(ctx: click.Context) -> list[Action]:
    return [action for action in all_actions(_rules_in_reach(ctx)[0]) if action.name not in _HOMES]


def _gist(name: str, help: str | None) -> str:
    """Its first sentence, but all of a pack's own summary."""
    text = " ".join(safe(help or "").split())
    return (text.partition(". ")[0] if name in _HOMES or name in ACTIONS else text).removesuffix(".")


def _hint(typed: str, names: list[str]) -> str | None:
    """Commands that have this very word in them come before those that are only spelt alike."""
    word = folded(typed)
    meant = [name for name in names if word in name.split("-") or name == _ALSO_CALLED.get(word)]
    return f"Did you mean {listed(meant, 'or')}?" if meant else did_you_mean(typed, names)


class _Root(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [*_HOMES, *(action.name for action in _actions(ctx))]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        name = folded(cmd_name)
        if home := _HOMES.get(name):
            module, attribute = home.rsplit(".", 1)
            return with_shared_options(getattr(import_module(f".{module}", __package__), attribute))
        if action := ACTIONS.get(name) or action_named(_rules_in_reach(ctx)[0], name):
            from .actions import ActionCommand

            return with_shared_options(ActionCommand(action))
        return None

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        name, *rest = args
        if folded(name) not in {*_HOMES, *ACTIONS}:  # which packs are in play depends on options further on
            scan = with_shared_options(click.Command(name, add_help_option=False))
            scan.make_context(name, list(rest), ctx, ignore_unknown_options=True, resilient_parsing=True)
        if (command := self.get_command(ctx, name)) or ctx.resilient_parsing:
            return command and command.name, command, rest
        if name == "help":
            if not rest or rest[0].startswith("-"):
                click.echo(ctx.get_help())
                ctx.exit()
            return self.resolve_command(ctx, [*rest, "--help"])
        no_campaign = _rules_in_reach(ctx)[1]
        hint = _hint(name, self.list_commands(ctx)) or (no_campaign.message if no_campaign else "")
        raise click.UsageError(f"There is no command or action called {name!r}. {hint}".strip(), ctx)

    def shell_complete(self, ctx: click.Context, incomplete: str) -> list[Any]:
        from click.shell_completion import CompletionItem

        if incomplete.startswith("-"):
            return click.Command.shell_complete(self, ctx, incomplete)
        return [CompletionItem(name) for name in self.list_commands(ctx) if name.startswith(incomplete)]

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        sections = {
            heading: [(name, (found := self.get_command(ctx, name)) and found.help) for name in names]
            for heading, names in COMMANDS.items()
        }
        rules, actions = _rules_in_reach(ctx)[0], _actions(ctx)
        for group in dict.fromkeys((*_FIRST_GROUPS, *(action.group for action in actions))):
            heading = f"Actions: {safe(rules.text(f'groups.{group}'))}"
            sections[heading] = [(action.name, action.summary) for action in actions if action.group == group]
        for heading, rows in sections.items():
            with formatter.section(heading):
                formatter.write_dl([(name.ljust(17), _gist(name, text)) for name, text in rows])


scvm = with_shared_options(
    _Root(
        "scvm",
        help="A MÖRK BORG campaign as an append-only ledger, with undo and provable dice.",
        epilog=examples(
            "scvm init Rotblack",
            "scvm create-character Vatan",
            "scvm defend vatan --damage d6 --dice 1,4,2",
            "scvm undo",
            "scvm defend --help",
        ),
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
    )
)
click.version_option(package_name="scvmledger", message="%(package)s %(version)s")(scvm)
