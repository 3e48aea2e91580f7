"""Refusals: a stable code, the cause in a player's words, and a hint at the next step."""

from typing import Any, Literal

Code = Literal[
    "invalid",
    "not-found",
    "ambiguous",
    "unavailable",
    "dead",
    "pending",
    "conflict",
    "key-reused",
    "affects-later",
    "forbidden",
    "too-large",
    "storage",
]
REBUILD_INTO = "`rebuild --into NEW` makes a sound ledger from this one's entries."
RESTORE = (
    "Restore the ledger from a copy, or save what is sound of it with `rebuild --into NEW`. "
    "Before replacing a file, stop what is using it and move away any -wal and -shm files beside it."
)


class Refused(Exception):
    """A command or query that was not carried out. Nothing was appended."""

    def __init__(self, code: Code, message: str, hint: str | None = None, **details: Any) -> None:
        super().__init__(message)
        self.code: Code = code
        self.message = message
        self.hint = hint
        self.details = details

    @property
    def entries(self) -> list[dict[str, Any]]:
        """For `affects-later`: each affected entry, with what it `was` and `would` be."""
        return self.details.get("entries", [])

    def to_dict(self) -> dict[str, Any]:
        """The refusal as every JSON interface prints it."""
        error = {"code": self.code, "message": self.message, "hint": self.hint, **self.details}
        return {"ok": False, "error": error}

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.code, self.message, self.hint), self.__dict__
