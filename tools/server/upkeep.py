"""The routes that keep a ledger: campaigns, files in and out, and tokens."""

from itertools import chain
from typing import Any, BinaryIO, Literal, cast

from pydantic import Field
from starlette.responses import StreamingResponse

from ...domain.commands import names
from ...domain.errors import Refused
from ...domain.model import Model, Name, Text
from ...domain.names import folded
from .. import formats
from .routes import ADMINS, CAMPAIGN, KEEPERS, Visit, route
from .tokens import Assignment, Grant, Issued, NewToken

_MEDIA_TYPES = tuple(dict.fromkeys(each.media_type.partition(";")[0] for each in formats.FORMATS.values()))
FormatName = cast(Any, Literal)[*formats.FORMATS]


class Campaign(Model):
    id: str
    name: str


class NewCampaign(Model):
    name: Name
    packs: list[Name | dict[str, Any]] = Field(
        default=[], max_length=50, description="Beside the core pack: shipped ones by name, or whole ones."
    )
    note: Text | None = None


class Export(Model):
    format: FormatName  # pyright: ignore[reportInvalidTypeForm]
    character: Name | None = names("character", "For ocf and foundry.", default=None)
    secrets: bool = Field(default=False, description="For html, markdown and csv: what only the GM sees.")
    redact: list[Name] = Field(default=[], max_length=100, description="For an archive: `gm`, or people.")


class TokenId(Model):
    id: Name


@route("GET", "/me", reply=Grant)
def me(visit: Visit) -> Grant:
    """Whose token this is."""
    return visit.grant


@route("GET", "/campaigns", reply=list[Campaign])
def campaigns(visit: Visit) -> list[Campaign]:
    """The campaigns that this token may see."""
    listings = visit.service.ledger.campaigns()
    return [
        Campaign(id=each.id, name=each.name) for each in listings if visit.grant.campaign in (None, each.id)
    ]


@route("POST", "/campaigns", roles=ADMINS, body=NewCampaign, reply=Campaign, status=201)
def create_campaign(visit: Visit) -> Campaign:
    """Start a campaign."""
    new: NewCampaign = visit.body()
    game = visit.service.ledger.create(new.name, new.packs, by=visit.grant.name, note=new.note, paths=False)
    return Campaign(id=game.id, name=game.name)


@route("POST", "/import", roles=ADMINS, upload=True, reply=formats.Imported)
def import_archive(visit: Visit) -> formats.Imported:
    """Verify an archive, and restore its campaign or add the entries that it lacks."""
    return formats.import_file(visit.service.ledger, cast(BinaryIO, visit.file), by=visit.grant.name)


@route("POST", f"{CAMPAIGN}/import", roles=KEEPERS, upload=True, reply=formats.Imported)
def import_file(visit: Visit) -> formats.Imported:
    """Bring in an OCF file or a Foundry actor, or a later archive of this campaign."""
    ledger, file = visit.service.ledger, cast(BinaryIO, visit.file)
    return formats.import_file(ledger, file, campaign=visit.seat.game.id, by=visit.grant.name)


@route("GET", f"{CAMPAIGN}/export", parameters=Export, reply=bytes, media_types=_MEDIA_TYPES)
def export(visit: Visit) -> StreamingResponse:
    """The campaign or its characters as a file, holding only what this token may see."""
    options, game = dict(visit.parameters()), visit.seat.game
    format = formats.FORMATS[options["format"]]
    chunks = formats.export(game, **options)
    first = next(chunks, b"")  # so that an early failure is still a problem, and not a file cut short
    download = {"Content-Disposition": f'attachment; filename="{game.id}{format.suffix}"'}
    return StreamingResponse(chain([first], chunks), headers=download, media_type=format.media_type)


@route("GET", "/tokens", roles=KEEPERS, reply=list[Grant])
def tokens(visit: Visit) -> list[Grant]:
    """The tokens that are not revoked. A gm sees those of their campaign."""
    grants = visit.service.tokens.grants().values()
    return [grant for grant in grants if visit.grant.campaign in (None, grant.campaign)]


@route("POST", "/tokens", roles=KEEPERS, body=NewToken, reply=Issued, status=201)
def create_token(visit: Visit) -> Issued:
    """Make a token. A gm makes them for their own campaign."""
    new: NewToken = visit.body()
    if own := visit.grant.campaign:
        if new.role == "admin" or folded(new.campaign or own) != own:
            raise Refused("forbidden", f"This token can make tokens only for the campaign {own}.")
        new = new.model_copy(update={"campaign": own})
    return visit.service.tokens.create(new)


def _token_meant(visit: Visit) -> str:
    return visit.service.tokens.find(visit.parameters().id, visit.grant.campaign).id


@route("PATCH", "/tokens/{id}", roles=KEEPERS, parameters=TokenId, body=Assignment, reply=Grant)
def assign_characters(visit: Visit) -> Grant:
    """Change whom a player's token acts for."""
    return visit.service.tokens.assign(_token_meant(visit), visit.body().characters)


@route("DELETE", "/tokens/{id}", roles=KEEPERS, parameters=TokenId, status=204)
def revoke_token(visit: Visit) -> None:
    """Revoke a token, with its tickets and open streams."""
    visit.service.tokens.revoke(_token_meant(visit))
