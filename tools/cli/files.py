"""`scvm export` and `scvm import`."""

import sys
from pathlib import Path
from typing import Any

import click

from ...domain.names import listed
from .. import formats
from .context import Context, examples, pass_context

_STANDARD_STREAM = "-"


@click.command(
    epilog=examples(
        "scvm export --format archive -o rotblack.jsonl",
        "scvm export --format archive --redact gm -o for-the-players.jsonl",
        "scvm export -o chronicle.html --force",
        "scvm export --format ocf vatan -o vatan.yaml",
    )
)
@click.argument("character", required=False)
@click.option(
    "--format",
    type=click.Choice(list(formats.FORMATS), case_sensitive=False),
    help=" ".join(f"{name}: {format.summary}." for name, format in formats.FORMATS.items())
    + " Left out, FILE's ending tells it.",
)
@click.option("-o", "--output", metavar="FILE", help="Write this file instead of standard output.")
@click.option("--force", is_flag=True, help="Replace FILE if it exists.")
@click.option("--secrets", is_flag=True, help="Put what only the GM sees into html, markdown or csv.")
@click.option(
    "--redact",
    metavar="gm|PERSON",
    multiple=True,
    help="Leave the GM's parts, or a person's name and notes, out of an archive. May be repeated.",
)
@pass_context
def export(cli: Context, format: str | None, output: str | None, force: bool, **options: Any) -> None:
    """Write the campaign as an archive, a chronicle or a table of rolls, or write characters."""
    format = format or _format_of(output)
    if output is None or output == _STANDARD_STREAM:
        exported = _to_standard_output(cli, format, options)
    else:
        with cli.progress("exporting") as progress:
            exported = formats.export_to(
                cli.game, format, output, overwrite=force, progress=progress, **options
            )
        if cli.json:
            return cli.print_json({"ok": True, "export": exported})
        cli.say("Wrote ", (output, "bold"), f" ({exported.size:,} bytes), as of entry {exported.head}.")
        if format == "archive":
            cli.say((f"Receipt {exported.head}:{exported.hash}", "dim"))
    for note in exported.notes:
        cli.say((note, "yellow"), err=exported.path is None)
    return None


def _format_of(output: str | None) -> str:
    suffix = Path(output or "").suffix.lower()
    fitting = [name for name, format in formats.FORMATS.items() if format.suffix == suffix]
    if suffix in formats.YAML_SUFFIXES:
        return "ocf"
    if len(fitting) != 1:
        choices = listed(fitting or formats.FORMATS, "or")
        raise click.UsageError(f"Say which --format: {choices}.", click.get_current_context())
    return fitting[0]


def _to_standard_output(cli: Context, format: str, options: dict[str, Any]) -> formats.Exported:
    try:
        if sys.stdout.isatty():  # a bar would be drawn through the text
            return formats.export_into(cli.game, format, sys.stdout.buffer, **options)
        with cli.progress("exporting") as progress:
            return formats.export_into(cli.game, format, sys.stdout.buffer, progress=progress, **options)
    finally:
        sys.stdout.buffer.flush()


@click.command(
    "import",
    epilog=examples("scvm import rotblack.jsonl --ledger restored.scvm", "scvm import vatan.yaml"),
)
@click.argument("file")
@click.option("--by", metavar="NAME", envvar="SCVM_BY", help="Who brings in the characters.")
@pass_context
def import_(cli: Context, file: str, by: str | None) -> None:
    """Bring in an archive, an OCF file or a Foundry actor. FILE may be - for standard input."""
    source = sys.stdin.buffer if file == _STANDARD_STREAM else file
    with cli.progress("importing") as progress:
        imported = formats.import_file(cli.ledger, source, campaign=cli.campaign, by=by, progress=progress)
    if cli.json:
        return cli.print_json({"ok": True, "import": imported})
    cli.say(_summary(cli, imported))
    for note in imported.notes:
        cli.say((note, "yellow"))
    return None


def _summary(cli: Context, imported: formats.Imported) -> str:
    campaign, last = imported.campaign, imported.entry
    if imported.format != "archive":
        names = ", ".join(f"{name} ({id})" for id, name in imported.characters.items())
        return f"#{last} Imported {names} into {campaign}. `{cli.line('undo', str(last))}` takes it back."
    if imported.change == "unchanged":
        return f"Nothing to add: {campaign} already has everything up to entry {last}."
    span = f"entry {last}" if imported.added == 1 else f"entries {last - imported.added + 1} to {last}"
    verb = "restored" if imported.change == "created" else "extended"
    return f"Verified the archive, and {verb} {campaign}: {span}."
