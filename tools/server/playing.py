"""The routes of play: commands, batches, queries, and what a token may send."""

from functools import cache
from typing import Any

from pydantic import Field
from pydantic_core import to_json
from starlette.responses import Response

from ...domain.commands import OPTIONS, Action, Command, summary_of
from ...domain.errors import Refused
from ...domain.model import Model
from ...domain.rules import all_actions
from ...domain.rules.tests import NORMAL_DR
from ...projections.outcome import Outcome
from .. import queries
from .allowed import player_options, player_parameters
from .problems import RefusedCommand
from .routes import CAMPAIGN, JSON, ROUTES, SENDERS, Route, Visit, route
from .seat import Seat
from .tokens import Grant
from .vetting import own_characters

IDEMPOTENCY_KEY = "Idempotency-Key"
_LONG_QUERIES = ("verify", "stats", "why")
_SECTIONS_BY_KIND = {
    "class": "classes",
    "feature": "features",
    "item": "items",
    "effect": "effects",
    "pool": "pools",
    "creature": "creatures",
    "companion": "companions",
    "table": "tables",
}


class Batch(Model):
    commands: list[Any]


class BatchReply(Model):
    results: list[Outcome | RefusedCommand]


class Access(Grant):
    """What a token may do in one campaign now."""

    characters: tuple[str, ...] | None = Field(description="Whom it acts for. Null: anyone.")  # pyright: ignore
    dice: bool = Field(description="Whether it may type faces.")
    options: list[str]
    actions: list[str]


class Declaration(Model):
    name: str
    group: str
    summary: str
    examples: tuple[dict[str, Any], ...]
    json_schema: dict[str, Any] = Field(
        alias="schema", description="Of its parameters, without `action` and the options that all take."
    )


class Named(Model):
    id: str
    name: str


def _key(visit: Visit) -> str | None:
    """The header's standard form is in quotes, and most clients leave them out."""
    key = visit.request.headers.get(IDEMPOTENCY_KEY)
    if key is not None and len(key) > 1 and key[0] == key[-1] == '"':
        key = key[1:-1]
    if key == "":
        raise Refused("invalid", f"The {IDEMPOTENCY_KEY} header is empty.")
    return key


@route("POST", f"{CAMPAIGN}/commands", roles=SENDERS, body=Command, reply=Outcome, headers=(IDEMPOTENCY_KEY,))
def command(visit: Visit) -> Outcome:
    """Carry out one command. It is durable when the reply comes."""
    return visit.seat.do(visit.json(), _key(visit))


@route("POST", f"{CAMPAIGN}/batch", roles=SENDERS, body=Batch, reply=BatchReply, headers=(IDEMPOTENCY_KEY,))
def batch(visit: Visit) -> Response:
    """Carry out commands in order. A refusal stands in its place and takes back nothing."""
    commands, most = visit.body().commands, visit.service.limits.batch
    if len(commands) > most:
        raise Refused("too-large", f"A batch may have {most:,} commands at most.", "Send several.")
    results = visit.seat.do_all(commands, _key(visit))
    replies = (to_json(result.to_dict()) if isinstance(result, Refused) else result for result in results)
    return Response(b'{"results":[%b]}' % b",".join(replies), media_type=JSON)


def _sendable(seat: Seat) -> list[tuple[Action, frozenset[str] | None]]:
    """Each action that the token may send, with a player's parameters."""
    rules, role = seat.game.rules(), seat.grant.role
    if not seat.grant.limited:
        return [(action, None) for action in all_actions(rules)]
    offered = ((action, player_parameters(action, rules)) for action in all_actions(rules))
    return [(action, parameters) for action, parameters in offered if parameters and role == "player"]


@route("GET", f"{CAMPAIGN}/me", reply=Access)
def access(visit: Visit) -> Access:
    """Whom this token acts for in the campaign, and what it may send."""
    grant, world = visit.grant, visit.seat.game.reader().world()
    options = {"player": player_options(dice=world.campaign.players_roll), "viewer": frozenset[str]()}.get(
        grant.role, OPTIONS
    )
    fields: dict[str, Any] = dict(grant)
    fields["characters"] = own_characters(grant, world) if grant.limited else None
    return Access(
        **fields,
        dice="dice" in options,
        options=sorted(options),
        actions=[action.name for action, _ in _sendable(visit.seat)],
    )


@cache
def _schema(model: type[Command], allowed: frozenset[str] | None) -> dict[str, Any]:
    schema = model.model_json_schema()
    shown = {
        field.alias or name
        for name, field in model.model_fields.items()
        if name != "action" and name not in OPTIONS and (allowed is None or name in allowed)
    }
    schema["properties"] = {name: each for name, each in schema["properties"].items() if name in shown}
    if allowed and "dr" in shown and not shown & {"target", "attacker"}:  # an opponent's may be lower
        schema["properties"]["dr"]["anyOf"][0]["minimum"] = NORMAL_DR
    return schema


@route("GET", f"{CAMPAIGN}/actions", reply=list[Declaration])
def actions(visit: Visit) -> list[Declaration]:
    """The actions that this token may send, the packs' own too, each with a JSON Schema."""
    return [
        Declaration(
            name=action.name,
            group=action.group,
            summary=action.summary,
            examples=action.examples,
            schema=_schema(action.command, parameters),
        )
        for action, parameters in _sendable(visit.seat)
    ]


@route("GET", f"{CAMPAIGN}/names", reply=dict[str, list[Named]])
def names(visit: Visit) -> dict[str, list[Named]]:
    """What the campaign's packs define, by the kind that a parameter's `x-names` gives."""
    reader = visit.seat.game.reader()
    world = reader.world()
    rules = reader.rules(world).in_language(world.campaign.language)
    return {
        kind: [Named(id=id, name=each.name or id) for id, each in rules.sections[section].items()]
        for kind, section in _SECTIONS_BY_KIND.items()
    }


def _query_route(name: str, query: queries.Query) -> Route:
    needed = [field for field, about in query.parameters.model_fields.items() if about.is_required()]
    about = "/characters/{character}" if "character" in needed else "/entries/{entry}" * ("entry" in needed)
    return Route(
        "GET",
        f"{CAMPAIGN}{about}/{name}",
        name,
        summary_of(query.parameters),
        lambda visit: queries.run(visit.seat.game, name, visit.sent_parameters()),
        parameters=query.parameters,
        reply=query.reply(),
        long=name in _LONG_QUERIES,
    )


ROUTES.extend(_query_route(name, query) for name, query in queries.QUERIES.items())
