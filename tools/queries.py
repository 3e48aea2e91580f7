"""The queries, each declared once for `scvm run`, the CLI and HTTP: its parameters and its function."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING, Any

from pydantic import Field
from pydantic_core import to_jsonable_python

from ..domain.commands import EntryNumber, Token, names
from ..domain.errors import Refused
from ..domain.model import Model, Name
from ..domain.names import did_you_mean, folded
from ..domain.validation import validated
from ..projections import log
from ..projections.changes import Change
from ..projections.party import Party
from ..projections.sheet import Sheet
from ..projections.stats_query import StatsQuery

if TYPE_CHECKING:
    from .game import Game

CAUSES_A_PAGE = 200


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


class ExplainQuery(Model):
    """One entry in full: the sheets going in, each die and modifier, the odds and the receipt."""

    entry: EntryNumber = Field(description="The entry's number.")


class WhyQuery(Model):
    """The entries that changed a sheet's field, oldest first: the latest, or with `after` the earliest."""

    character: Name = names("character", "Whose sheet.")
    field: Name = Field(description="A field, such as hp, omens or dr.defense, or an item or effect.")
    after: log.Position | None = Field(
        default=None, description="Page forwards from this entry; 0 is the start."
    )
    before: log.Position | None = Field(default=None, description="Page backwards from this entry.")
    limit: int = Field(default=CAUSES_A_PAGE, ge=1, le=10_000, description="How many changes at most.")


class DiffQuery(Model):
    """What differs between the sheets as the table had them at two entries."""

    start: EntryNumber = Field(description="Compare the sheets after this entry.")
    end: EntryNumber | None = Field(default=None, description="With those after this one. Left out: now.")
    character: Name | None = names("character", "Only this character's sheet.", default=None)


class OddsQuery(Model):
    """Each result's exact chance, for a command that makes a test. No die is drawn."""

    command: dict[str, Any] = Field(description="The command, with any `answers` and `dice`.")


@dataclass(frozen=True)
class Query:
    parameters: type[Model]
    run: "Callable[[Game, Any], Any]"
    reply: Callable[[], Any]  # gives the type of what `run` returns


def _lazy(module: str) -> Any:
    """A module that `sheet` should not have to wait for."""
    return import_module(f"..{module}", __package__)


def _inquiry(module: str, name: str) -> "Callable[[Game, Model], Any]":
    """A projection that takes a reader, and the query's parameters by name."""
    return lambda game, query: getattr(_lazy(f"projections.{module}"), name)(game.reader(), **vars(query))


QUERIES: dict[str, Query] = {
    "sheet": Query(SheetQuery, lambda game, query: game.sheet(query.character, query.at), lambda: Sheet),
    "party": Query(PartyQuery, lambda game, query: game.party(query.at), lambda: Party),
    "log": Query(log.LogQuery, lambda game, query: log.log(game.reader(), query), lambda: list[log.LogLine]),
    "paused": Query(PausedQuery, lambda game, query: game.paused(), lambda: list[log.LogLine]),
    "explain": Query(
        ExplainQuery, _inquiry("explain", "explain"), lambda: _lazy("projections.explain").Explanation
    ),
    "why": Query(WhyQuery, _inquiry("why", "why"), lambda: list[_lazy("projections.why").Cause]),
    "diff": Query(DiffQuery, _inquiry("why", "diff"), lambda: list[Change]),
    "odds": Query(OddsQuery, _inquiry("odds", "odds"), lambda: _lazy("projections.odds").Odds),
    "stats": Query(
        StatsQuery,
        lambda game, query: _lazy("projections.stats").statistics(game.reader(), query),
        lambda: _lazy("projections.stats").Statistics,
    ),
    "verify": Query(
        VerifyQuery,
        lambda game, query: game.verify(query.receipts),
        lambda: _lazy("domain.ledger.verify").Verification,
    ),
}


def run(game: "Game", name: str, parameters: Mapping[str, Any]) -> Any:
    if not (query := QUERIES.get(name)):
        raise Refused("invalid", f"There is no query called {name!r}.", did_you_mean(name, QUERIES))
    return query.run(game, validated(query.parameters, parameters, name))


def answer(game: "Game", request: Mapping[str, Any]) -> dict[str, Any]:
    name = folded(str(request.get("query"))[:200])
    parameters = {key: value for key, value in request.items() if key != "query"}
    return {"ok": True, name: to_jsonable_python(run(game, name, parameters))}
