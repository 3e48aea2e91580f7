"""The OpenAPI document, made from the declarations of the routes, the actions and the events."""

import re
from collections.abc import Sequence
from functools import lru_cache
from http import HTTPStatus
from importlib.metadata import version
from typing import Any

from pydantic import TypeAdapter
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaMode, JsonSchemaValue
from pydantic_core import core_schema, to_json
from starlette.responses import Response

from ...domain.commands import Action, Command
from ...domain.events import AnyEvent
from ...domain.rules import all_actions
from ...packs.loader import core_rules
from .playing import IDEMPOTENCY_KEY, Batch
from .problems import MEDIA_TYPE, STATUSES, Problem
from .routes import CAMPAIGN, JSON, ROUTES, Route, Visit, route
from .streaming import LAST_EVENT_ID

_REF = "#/components/schemas/{model}"
_HEADERS: dict[str, dict[str, Any]] = {
    IDEMPOTENCY_KEY: {
        "description": "A repeat with this key returns the first outcome and appends nothing.",
        "schema": {"type": "string", "minLength": 1, "maxLength": 255},
    },
    LAST_EVENT_ID: {"description": "As `after`, which it overrides.", "schema": {"type": "string"}},
}
_FILE = {"schema": {"type": "string", "format": "binary"}}
_QUALIFIED = re.compile(r"scvmledger(?:\.\w+)*\.(\w+)\.([A-Z]\w*)")
_SOMETIMES_SENT = ("entry", "head", "entries", "changes")


class _Generator(GenerateJsonSchema):
    """Client generators take a field with a default as always there. That holds for replies only."""

    def default_schema(self, schema: core_schema.WithDefaultSchema) -> JsonSchemaValue:
        return self.generate_inner(schema["schema"])

    def field_is_required(self, field: Any, total: bool) -> bool:
        return self.mode == "serialization" or super().field_is_required(field, total)

    def normalize_name(self, name: str) -> str:
        """Models that share a name get their module's in front. A pack's action takes none of ours."""
        name = _QUALIFIED.sub(lambda found: found[1].title().replace("_", "") + found[2], name)
        return super().normalize_name(f"{name}Action" if name in ("Command", "Event", "Batch") else name)

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False


def _ref(name: str) -> dict[str, str]:
    return {"$ref": _REF.format(model=name)}


class _Document:
    def __init__(self, commands: Sequence[type[Command]]) -> None:
        self.commands = commands
        sent = [*commands, *(each.body for each in ROUTES if each.body not in (None, Command, Batch))]
        replies = [
            AnyEvent,
            Problem,
            *(each.reply for each in ROUTES if each.reply not in (None, bytes)),
        ]
        self.types: list[tuple[Any, JsonSchemaMode]] = [(each, "validation") for each in sent]
        self.types.extend((each, "serialization") for each in replies)
        self.schemas, definitions = TypeAdapter.json_schemas(
            [(place, mode, TypeAdapter(kind)) for place, (kind, mode) in enumerate(self.types)],
            ref_template=_REF,
            schema_generator=_Generator,
        )
        self.components: dict[str, Any] = definitions["$defs"]

    def schema(self, kind: Any, mode: JsonSchemaMode) -> dict[str, Any]:
        if kind is Command or kind is Batch:
            return _ref(kind.__name__)
        return self.schemas[self.types.index((kind, mode)), mode]

    def whole(self) -> dict[str, Any]:
        paths: dict[str, dict[str, Any]] = {}
        for each in ROUTES:
            paths.setdefault(each.path, {})[each.method.lower()] = self.operation(each)
        problem = {MEDIA_TYPE: {"schema": self.schema(Problem, "serialization")}}
        return {
            "openapi": "3.1.0",
            "info": {
                "title": "scvmledger",
                "version": version("scvmledger"),
                "description": "An event-sourced character ledger for MÖRK BORG.",
            },
            "security": [{"token": []}],
            "paths": paths,
            "components": {
                "schemas": self.named_schemas(),
                "responses": {"Problem": {"description": "Nothing was appended.", "content": problem}},
                "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
            },
        }

    def named_schemas(self) -> dict[str, Any]:
        schemas, by_action = self.components, dict[str, str]()
        for command in self.commands:
            ref = by_action[command.model_fields["action"].default] = self.schema(command, "validation")[
                "$ref"
            ]
            own = schemas[ref.rpartition("/")[2]]
            own["required"] = ["action", *own.get("required", ())]
        for name in ("Problem", "Refusal"):
            schemas[name]["required"] = [f for f in schemas[name]["required"] if f not in _SOMETIMES_SENT]
        events = self.schema(AnyEvent, "serialization")
        return _naming(events, "Event", schemas) | {
            "Event": events,
            "Command": {
                "oneOf": [{"$ref": ref} for ref in by_action.values()],
                "discriminator": {"propertyName": "action", "mapping": by_action},
            },
            "Batch": {
                "type": "object",
                "properties": {"commands": {"type": "array", "items": _ref("Command")}},
                "required": ["commands"],
                "additionalProperties": False,
            },
        }

    def operation(self, route: Route) -> dict[str, Any]:
        done: dict[str, Any] = {"description": HTTPStatus(route.status).phrase}
        if route.reply is bytes:
            done["content"] = {media_type: {} for media_type in route.media_types}
        elif route.reply is not None:
            schema = self.schema(route.reply, "serialization")
            if route.media_types != (JSON,):  # the schema is of each event's `data`
                data = {"type": "string", "contentMediaType": JSON, "contentSchema": schema}
                schema = {"type": "object", "properties": {"id": {"type": "string"}, "data": data}}
            done["content"] = {route.media_types[0]: {"schema": schema}}
        problems = {str(status): {"$ref": "#/components/responses/Problem"} for status in STATUSES.values()}
        operation: dict[str, Any] = {
            "operationId": route.name,
            "summary": route.summary,
            "description": f"Roles: {', '.join(route.roles)}.",
            "parameters": _parameters(route),
            "responses": {str(route.status): done, "400": problems["422"], **problems},
        }
        if route.body:
            content = {JSON: {"schema": self.schema(route.body, "validation")}}
            operation["requestBody"] = {"required": True, "content": content}
        elif route.upload:
            operation["requestBody"] = {"required": True, "content": {"application/octet-stream": _FILE}}
        return operation


def _naming(schema: dict[str, Any], name: str, within: Any) -> Any:
    """`within`, with a reference wherever `schema` is spelt out."""
    if within == schema:
        return _ref(name)
    if isinstance(within, dict):
        return {key: _naming(schema, name, value) for key, value in within.items()}  # pyright: ignore
    return [_naming(schema, name, each) for each in within] if isinstance(within, list) else within  # pyright: ignore


def _parameters(route: Route) -> list[dict[str, Any]]:
    model = route.parameters.model_json_schema(schema_generator=_Generator) if route.parameters else {}
    in_path = re.findall(r"\{(\w+)\}", route.path)
    properties: dict[str, Any] = model.get("properties", {})
    if "campaign" in in_path:
        properties = {"campaign": {"type": "string", "description": "Its id."}, **properties}
    parameters: list[dict[str, Any]] = []
    for name, own in properties.items():
        branches = [branch for branch in own.get("anyOf", [own]) if branch.get("type") != "null"]
        schema = branches[0] if len(branches) == 1 else {"anyOf": branches}
        if route.parameter_kinds.get(name) == "object":
            meant = _ref("Command") if name == "command" else schema
            schema = {"type": "string", "contentMediaType": JSON, "contentSchema": meant}
        parameters.append(
            {
                "name": name,
                "in": "path" if name in in_path else "query",
                "required": name in in_path or name in model.get("required", ()),
                "description": own.get("description", ""),
                "schema": schema,
            }
        )
    return parameters + [{"name": name, "in": "header", **_HEADERS[name]} for name in route.headers]


@lru_cache(maxsize=8)
def _rendered(commands: tuple[type[Command], ...]) -> bytes:
    return to_json(_Document(commands).whole())


def document(actions: Sequence[Action] | None = None) -> Response:
    """With the core pack's actions, unless others are given."""
    actions = actions or all_actions(core_rules())
    return Response(_rendered(tuple(action.command for action in actions)), media_type=JSON)


@route("GET", f"{CAMPAIGN}/openapi.json", reply=dict[str, Any])
def campaign_openapi(visit: Visit) -> Response:
    """This document, with the actions of the campaign's own packs."""
    return document(visit.seat.game.actions())
