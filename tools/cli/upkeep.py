"""Starting, listing, checking and rebuilding campaigns."""

import click

from .context import Context, examples, pass_context


@click.command(epilog=examples("scvm init Rotblack", "scvm init Rotblack --pack fortune-and-necessity"))
@click.argument("name")
@click.option(
    "--pack", "packs", multiple=True, type=click.Path(), metavar="NAME_OR_PATH", help="An add-on pack."
)
@click.option("--by", metavar="TEXT", help="Who starts it.")
@click.option("--note", metavar="TEXT", help="Free text.")
@pass_context
def init(cli: Context, name: str, packs: tuple[str, ...], by: str | None, note: str | None) -> None:
    """Start a campaign, on the core pack and any others named."""
    game = cli.ledger.create(name, packs, by=by, note=note)
    (first,) = game.log()
    if cli.json:
        return cli.print_json({**first.to_dict(), "campaign": game.id})
    cli.say(("#1 ", "bold"), first.text)
