"""Starting, listing, checking and rebuilding campaigns."""

from typing import TYPE_CHECKING

import click

from ...domain.errors import Refused
from ...domain.ledger.store import is_damage
from ..game import Game
from .context import Context, examples, pass_context

if TYPE_CHECKING:
    from ...domain.ledger.verify import Verification


@click.command(epilog=examples("scvm init Rotblack", "scvm init Rotblack --pack fortune-and-necessity"))
@click.argument("name")
@click.option(
    "--pack", "packs", multiple=True, type=click.Path(), metavar="NAME_OR_PATH", help="An add-on pack."
)
@click.option("--by", envvar="SCVM_BY", help="Who starts it.")
@click.option("--note", help="Free text.")
@pass_context
def init(cli: Context, name: str, packs: tuple[str, ...], by: str | None, note: str | None) -> None:
    """Start a campaign, on the core pack and any others named."""
    game = cli.ledger.create(name, packs, by=by, note=note)
    (first,) = game.log()
    if cli.json:
        cli.print_json({**first.to_dict(), "campaign": game.id})
        return
    cli.say(("#1 ", "bold"), first.text)
    if len(cli.ledger.campaigns()) > 1:
        cli.say(f"The ledger now holds several campaigns. Pick this one with --campaign {game.id}.")


@click.command(epilog=examples("scvm verify", "scvm verify --receipt 12:9f2c41d07be3a856"))
@click.option(
    "--receipt", "receipts", multiple=True, metavar="ENTRY:HASH", help="A hash that the chain must hold."
)
@pass_context
def verify(cli: Context, receipts: tuple[str, ...]) -> int:
    """Check the chain, the sealed dice, every entry against the rules, and the snapshots."""
    with cli.progress("Verifying") as progress:
        checked = cli.game.verify(receipts, progress)
    if cli.json:
        cli.print_json({"ok": True, "verify": checked})
    else:
        show_verification(cli, checked)
    return int(not checked.valid)


def show_verification(cli: Context, checked: "Verification") -> None:
    if not checked.valid:
        cli.say((f"Does not verify, from #{checked.entry}: ", "bold red"), checked.problem or "")
        return
    rolls = checked.rolls
    cli.say(("Verified: ", "bold green"), f"every entry up to #{checked.head}.")
    cli.say(f"  Rolls: {rolls.proven} proven, {rolls.sealed} sealed, {rolls.table} from the table.")
    remarks = {
        "Rolls drawn from a seed that stayed in another ledger": rolls.orphaned,
        "Entries from other rules, which these would rule differently": checked.other_rules,
        "Entries without their GM's part": checked.withheld,
        "Receipts found": checked.receipts,
    }
    for remark, count in remarks.items():
        if count:
            cli.say(f"  {remark}: {count}.")
    cli.say(f"  Receipt: {checked.head}:{checked.hash}")


@click.command(epilog=examples("scvm rebuild", "scvm rebuild --into mended.scvm"))
@click.option(
    "--into",
    type=click.Path(readable=False),
    metavar="NEW",
    help="Leave a damaged ledger as it is, and make a new one from what is sound in all its campaigns.",
)
@pass_context
def rebuild(cli: Context, into: str | None) -> int:
    """Make the cache of snapshots and spare indexes anew from the entries."""
    if into is not None:
        return _rebuild_into(cli, into)
    with cli.progress("Rebuilding") as progress:
        count = cli.game.rebuild(progress)
    if cli.json:
        cli.print_json({"ok": True, "rebuild": {"snapshots": count}})
    else:
        cli.say(f"Rebuilt up to #{cli.game.head}. Snapshots: {count}.")
    return 0


def _rebuild_into(cli: Context, location: str) -> int:
    if not location:
        raise click.BadParameter("it is empty.", param_hint="--into")
    with cli.progress("Rebuilding") as progress:
        results = cli.ledger.rebuild_into(location, progress)
    if cli.json:
        cli.print_json({"ok": True, "rebuild": {"campaigns": results}})
    else:
        for each in results:
            saved = f"saved up to #{each.head}" if each.head else "nothing could be saved"
            loss = (
                " Later entries may be lost." if each.lost is None else f" Later entries lost: {each.lost}."
            )
            cli.say((each.campaign, "bold"), f": {saved}.", ("" if each.lost == 0 else loss, "bold red"))
    return int(any(each.lost != 0 for each in results))


@click.command()
@pass_context
def campaigns(cli: Context) -> None:
    """List the campaigns in the ledger."""
    found = [(each.id, each.name, _head_of(cli.ledger.campaign(each.id))) for each in cli.ledger.campaigns()]
    if cli.json:
        listed = [{"id": id, "name": name, "head": head} for id, name, head in found]
        cli.print_json({"ok": True, "campaigns": listed})
        return
    width = max((len(id) for id, _, _ in found), default=0)
    for id, name, head in found:
        cli.say((id.ljust(width), "bold"), f"  {name}", (f" (#{head})" if head else " (damaged)", "dim"))


def _head_of(game: Game) -> int | None:
    try:
        return game.head
    except Refused as refusal:
        if is_damage(refusal):
            return None
        raise
