"""`scvm pack`: checking add-on packs, listing them, and their JSON Schema."""

import sys
from pathlib import Path
from typing import Any

import click

from ...domain.pack import Pack
from ...packs.check import check_packs
from ...packs.loader import load_pack, shipped
from ...packs.problems import Problem
from ...packs.schema import schema_text
from .context import DEFAULT_LEDGER, Context, examples, pass_context


@click.group()
def pack() -> None:
    """Check and list add-on packs."""


@pack.command(epilog=examples("scvm pack check my-class.yaml", "scvm pack check base/ extras.yaml --json"))
@click.argument("specs", nargs=-1, required=True, type=click.Path(readable=False), metavar="PATH...")
@click.option("--strict", is_flag=True, help="Fail on warnings too.")
@pass_context
def check(cli: Context, specs: tuple[str, ...], strict: bool) -> None:
    """Report every mistake in some packs. Give those that they depend on too, unless they are shipped."""
    report = check_packs(specs)
    passed = not report.mistakes and not (strict and report.warnings)
    if cli.json:
        problems, warnings = (
            [each.to_dict() for each in found] for found in (report.mistakes, report.warnings)
        )
        packs = [_described(each) for each in report.packs]
        cli.print_json({"ok": passed, "packs": packs, "problems": problems, "warnings": warnings})
    else:
        for problem in (*report.mistakes, *report.warnings):
            _show(cli, problem)
        for each in report.packs:
            cli.say((each.id, "bold"), f" {each.version}: ", ("no mistakes.", "green"))
        for noun, count in (("mistake", len(report.mistakes)), ("warning", len(report.warnings))):
            if count:
                cli.say((f"{count} {noun}{'s' * (count > 1)}.", "bold"))
    if not passed:
        raise click.exceptions.Exit(1)


@pack.command("list")
@pass_context
def list_(cli: Context) -> None:
    """The campaign's packs in the order that they load, and the shipped ones."""
    no_campaign = cli.location == DEFAULT_LEDGER and not cli.campaign and not Path(DEFAULT_LEDGER).exists()
    groups = {
        "campaign": [] if no_campaign else cli.game.rules().packs,
        "shipped": [load_pack(id) for id in shipped()],
    }
    if cli.json:
        cli.print_json({"ok": True, **{key: list(map(_described, each)) for key, each in groups.items()}})
        return
    for heading, packs in zip(("In this campaign", "Shipped"), groups.values(), strict=True):
        if packs:
            cli.say((heading, "bold"))
        for each in packs:
            cli.say(f"  {each.id} {each.version}  ", (each.summary or each.name, "dim"))


@pack.command(epilog=examples("scvm pack schema > pack.schema.json"))
def schema() -> None:
    """Print the JSON Schema that gives an editor completion in a pack's files."""
    sys.stdout.buffer.write(schema_text().encode())


def _described(pack: Pack) -> dict[str, Any]:
    return pack.model_dump(include={"id", "name", "version", "summary", "depends", "notices"})


def _show(cli: Context, problem: Problem) -> None:
    cli.say((problem.statement, "yellow" if problem.code == "warning" else "red"))
    if problem.hint:
        cli.say((f"  {problem.hint}", "dim"))
