"""Every error as an RFC 9457 problem that carries our code and hint."""

from collections.abc import Mapping
from http import HTTPStatus
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field
from pydantic_core import to_json
from starlette.responses import Response

from ...domain.errors import Code, Refused
from ...projections.changes import Change

MEDIA_TYPE = "application/problem+json"
ProblemCode = Code | Literal["unauthorized", "rate-limited", "internal"]
STATUSES: dict[ProblemCode, int] = {
    "unauthorized": 401,
    "forbidden": 403,
    "not-found": 404,
    "unavailable": 409,
    "dead": 409,
    "pending": 409,
    "conflict": 409,
    "affects-later": 409,
    "too-large": 413,
    "invalid": 422,
    "ambiguous": 422,
    "key-reused": 422,
    "rate-limited": 429,
    "internal": 500,
    "storage": 503,
}


class AffectedEntry(BaseModel):
    entry: int
    was: str | None
    would: str | None


class _Details(BaseModel):
    model_config = ConfigDict(extra="allow")

    code: ProblemCode
    hint: str | None
    entry: int | None = Field(default=None, description="The entry that is in the way.")
    head: int | None = Field(default=None, description="For `conflict`: the last entry.")
    entries: list[AffectedEntry] = Field(default=[], description="For `affects-later`.")
    changes: list[Change] = Field(default=[], description="For `affects-later`: the sheets' changes.")


class Problem(_Details):
    """A request that was not carried out. Tell problems apart by `code`."""

    type: str
    title: str
    status: int
    detail: str


class Refusal(_Details):
    message: str


class RefusedCommand(BaseModel):
    """A refusal in its place in a batch."""

    ok: Literal[False]
    error: Refusal


class Rejected(Exception):
    """A request that HTTP itself turns away, before any campaign sees it."""

    def __init__(
        self,
        code: ProblemCode,
        message: str,
        hint: str | None = None,
        *,
        status: int | None = None,
        headers: Mapping[str, str] | None = None,
    ) -> None:
        super().__init__(message)
        self.code: ProblemCode = code
        self.message = message
        self.hint = hint
        self.status = status
        self.headers = headers


def problem(error: Refused | Rejected) -> Response:
    status, headers = STATUSES[error.code], None
    details: dict[str, Any] = {}
    if isinstance(error, Refused):
        details = error.details
    else:
        status, headers = error.status or status, error.headers
    body = {
        **details,
        "type": "about:blank",
        "title": HTTPStatus(status).phrase,
        "status": status,
        "detail": error.message,
        "code": error.code,
        "hint": error.hint,
    }
    return Response(to_json(body), status, headers, MEDIA_TYPE)
