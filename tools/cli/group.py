"""The root command: it finds a subcommand by name, and imports nothing that the others need."""

from importlib import import_module
from typing import Any

import click

from .context import DEFAULT_LEDGER, Context

# Under each heading of the help: the command's name, and its module and attribute.
COMMANDS = {
    "Start": {"init": "upkeep.init"},
    "Questions": {
        "explain": "inquiries.explain",
        "why": "inquiries.why",
        "diff": "inquiries.diff",
        "odds": "inquiries.odds",
        "stats": "inquiries.stats",
    },
    "Files": {"export": "files.export", "import": "files.import_", "pack": "packs.pack"},
    "Programs": {"run": "lines.run", "serve": "serving.serve", "token": "serving.token"},
}
_HOMES = {name: home for section in COMMANDS.values() for name, home in section.items()}


def _remember(ctx: click.Context, option: click.Parameter, value: Any) -> None:
    if value not in (None, False):
        setattr(ctx.ensure_object(Context), {"--ledger": "location"}.get(option.opts[0], option.name), value)


_SHARED: dict[str, dict[str, Any]] = {
    "--ledger": {
        "type": click.Path(readable=False),
        "help": f"A file or postgresql:// URL. By default SCVM_LEDGER, or {DEFAULT_LEDGER}.",
    },
    "--campaign": {"metavar": "NAME", "help": "Which one, if the ledger holds several. Or SCVM_CAMPAIGN."},
    "--json": {"is_flag": True, "help": "Print JSON, for refusals too."},
}


def with_shared_options(command: click.Command) -> click.Command:
    """Let the options of the root come after a subcommand too."""
    taken = {name for parameter in command.params for name in parameter.opts}
    command.params += [
        click.Option([name], expose_value=False, is_eager=True, callback=_remember, **traits)
        for name, traits in _SHARED.items()
        if name not in taken
    ]
    if isinstance(command, click.Group):
        for inner in command.commands.values():
            with_shared_options(inner)
    return command


class _Root(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_HOMES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if home := _HOMES.get(cmd_name):
            module, attribute = home.split(".")
            return with_shared_options(getattr(import_module(f".{module}", __package__), attribute))
        return None


scvm = with_shared_options(
    _Root(
        "scvm",
        help="A MÖRK BORG campaign as an append-only ledger, with undo and provable dice.",
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
    )
)
