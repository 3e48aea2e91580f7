"""`scvm serve` and `scvm token`."""

from typing import get_args

import click

from ...domain.errors import Refused
from ...domain.validation import validated
from ..server.limits import Limits
from ..server.tokens import Grant, Issued, NewToken, Role, Tokens
from .context import Context, examples, pass_context

DEFAULT_PORT = 7666
_SERVER_EXTRA = ("fastapi", "starlette", "uvicorn")
_LIMITS = " ".join(
    f"{name.replace('_', '-')} ({field.default:,}): {field.description}"
    for name, field in Limits.model_fields.items()
)


@click.command(
    epilog=examples(
        "scvm serve",
        "scvm serve --port 8080 --origin https://vtt.example",
        "scvm serve --host 0.0.0.0 --limit streams=100",
    )
)
@click.option(
    "--port", type=click.IntRange(0, 65535), default=DEFAULT_PORT, show_default=True, help="0: any free one."
)
@click.option("--host", default="127.0.0.1", show_default=True, help="0.0.0.0 lets in other machines.")
@click.option("--origin", "origins", metavar="URL", multiple=True, help="A site whose pages may call it.")
@click.option("--limit", "limits", metavar="NAME=N", multiple=True, help=f"Change a limit. {_LIMITS}")
@pass_context
def serve(cli: Context, port: int, host: str, origins: tuple[str, ...], limits: tuple[str, ...]) -> None:
    """Serve the HTTP API and the table in the browser, until Ctrl-C."""
    try:
        from ..server import running
    except ModuleNotFoundError as error:
        if error.name not in _SERVER_EXTRA:
            raise
        hint = "Install scvmledger with its `server` extra."
        raise Refused(
            "unavailable", f"The server needs {error.name}, which is not installed.", hint
        ) from None
    pairs = (limit.partition("=") for limit in limits)
    chosen = validated(Limits, {name.lower().replace("-", "_"): n for name, _, n in pairs}, "--limit")

    def announce(url: str, issued: Issued) -> None:
        link = f"{url}/#token={issued.token}"
        if cli.json:
            return cli.print_json({"ok": True, "url": url, "link": link, **issued.model_dump()})
        cli.say(f"Serving {issued.campaign or 'every campaign'} at {url}. Ctrl-C stops it.")
        cli.say("The GM's link, good until then: ", (link, "bold"))
        return cli.say((f"The API is described at {url}/openapi.json", "dim"))

    running.serve(cli.ledger, cli.campaign, host, port, origins, chosen, announce)


@click.group()
def token() -> None:
    """Make, list and revoke the tokens that the server lets in."""


def _characters(**traits: bool):
    help = "A player's character. May be repeated."
    return click.option("--character", "characters", metavar="NAME", multiple=True, help=help, **traits)  # pyright: ignore


def _described(grant: Grant) -> str:
    playing = f", playing {', '.join(grant.characters)}" if grant.characters else ""
    return f"{grant.id}  {grant.name}: {grant.role} of {grant.campaign or 'every campaign'}{playing}"


@token.command(
    epilog=examples(
        "scvm token create --role player --character vatan --name Ada",
        "scvm token create --role admin --name bot --json",
    )
)
@click.option("--role", type=click.Choice(get_args(Role), case_sensitive=False), required=True)
@_characters()
@click.option("--name", help="Whose it is. Their entries are signed with this.")
@pass_context
def create(cli: Context, role: str, characters: tuple[str, ...], name: str | None) -> None:
    """Make a token. It is shown this once, because only its hash is kept."""
    campaign = None if role == "admin" else cli.campaign
    sent = {"role": role, "name": name, "campaign": campaign, "characters": characters}
    issued = Tokens(cli.ledger).create(validated(NewToken, sent, "a new token"))
    if cli.json:
        return cli.print_json({"ok": True, **issued.model_dump()})
    cli.say(issued.token)
    cli.say((_described(issued), "dim"), err=True)
    return cli.say(("For the table, add /#token= and the token to the server's address.", "dim"), err=True)


@token.command("list")
@pass_context
def list_(cli: Context) -> None:
    """List the tokens that are not revoked."""
    campaign = cli.campaign and cli.game.id
    grants = [grant for grant in Tokens(cli.ledger).grants().values() if campaign in (None, grant.campaign)]
    if cli.json:
        return cli.print_json({"ok": True, "tokens": grants})
    for line in [f"{_described(grant)} (made {grant.created})" for grant in grants] or ["No tokens."]:
        cli.say(line)
    return None


@token.command()
@click.argument("id")
@_characters(required=True)
@pass_context
def assign(cli: Context, id: str, characters: tuple[str, ...]) -> None:
    """Change whom a player's token acts for."""
    grant = Tokens(cli.ledger).assign(id.lower(), characters)
    cli.print_json({"ok": True, **grant.model_dump()}) if cli.json else cli.say(_described(grant))


@token.command()
@click.argument("id")
@pass_context
def revoke(cli: Context, id: str) -> None:
    """Revoke a token, given its id or the token itself. A running server obeys at once."""
    tokens = Tokens(cli.ledger)
    grant = tokens.grant_of(id) or tokens.find(id.lower())
    tokens.revoke(grant.id)
    cli.print_json({"ok": True, "revoked": grant}) if cli.json else cli.say(f"Revoked {_described(grant)}")
