"""The queries, each declared once for `scvm run`, the CLI and HTTP: its parameters and its function."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from pydantic import Field
from pydantic_core import to_jsonable_python

from ..domain.commands import EntryNumber, Token, names
from ..domain.errors import Refused
from ..domain.model import Model, Name
from ..domain.names import did_you_mean, folded
from ..domain.validation import validated
from ..projections import log

if TYPE_CHECKING:
    from .game import Game


class SheetQuery(Model):
    """A character's sheet, now or as the table saw it at an entry."""

    character: Name = names("character", "Whose sheet.")
    at: EntryNumber | None = Field(default=None, description="Show it as it stood after this entry.")


class PartyQuery(Model):
    """Who is in play, the clock and the turn order."""

    at: EntryNumber | None = Field(default=None, description="Show it as it stood after this entry.")


class PausedQuery(Model):
    """The actions that wait for an answer."""


class VerifyQuery(Model):
    """Check the chain, the sealed dice, every entry against the rules, and the snapshots."""

    receipts: list[Token] = Field(
        default=[], max_length=1000, description="ENTRY:HASH pairs that must be there."
    )


@dataclass(frozen=True)
class Query:
    parameters: type[Model]
    run: "Callable[[Game, Any], Any]"


QUERIES: dict[str, Query] = {
    "sheet": Query(SheetQuery, lambda game, query: game.sheet(query.character, query.at)),
    "party": Query(PartyQuery, lambda game, query: game.party(query.at)),
    "log": Query(log.LogQuery, lambda game, query: log.log(game.reader(), query)),
    "paused": Query(PausedQuery, lambda game, query: game.paused()),
    "verify": Query(VerifyQuery, lambda game, query: game.verify(query.receipts)),
}


def run(game: "Game", name: str, parameters: Mapping[str, Any]) -> Any:
    if not (query := QUERIES.get(name)):
        raise Refused("invalid", f"There is no query called {name!r}.", did_you_mean(name, QUERIES))
    return query.run(game, validated(query.parameters, parameters, name))


def answer(game: "Game", request: Mapping[str, Any]) -> dict[str, Any]:
    name = folded(str(request.get("query"))[:200])
    parameters = {key: value for key, value in request.items() if key != "query"}
    return {"ok": True, name: to_jsonable_python(run(game, name, parameters))}
