"""The stored format's version, and the upcasting that keeps older entries and events readable.

Rows are never rewritten: hashes cover the bytes as they were stored, and upcasting comes afterwards.
"""

from collections.abc import Callable
from typing import Any

from ..errors import Refused

FORMAT = 1  # of entries and events
STORE_FORMAT = 2  # raise it with FORMAT, and whenever an older version must not write to the store
RULES = 2  # raise it with any change that would rule a recorded command differently

Form = dict[str, Any]
Upcast = Callable[[Form], Form]

# Each step is filed under the format that it reads, and gives the next one.
EVENT_UPCASTS: dict[int, Upcast] = {}
ENTRY_UPCASTS: dict[int, Upcast] = {}


def require_readable(version: int, newest: int, what: str) -> None:
    if version > newest:
        message = f"{what} is in format {version}, and this scvmledger reads formats up to {newest}."
        raise Refused("unavailable", message, "Upgrade scvmledger.")


def upcast_event(event: Form, version: int) -> Form:
    return _upcast(event, version, EVENT_UPCASTS)


def upcast_entry(entry: Form) -> Form:
    """Bring an entry, and every event in it, up to the current format."""
    if (version := entry["format"]) == FORMAT:
        return entry
    entry = _upcast(entry, version, ENTRY_UPCASTS)
    rulings = [holder["ruling"] for holder in (entry, *entry.get("revisions", ())) if "ruling" in holder]
    for holder in (entry, *rulings):
        for field in holder.keys() & {"events", "skipped", "corrected"}:
            holder[field] = [upcast_event(event, version) for event in holder[field]]
    return entry


def _upcast(form: Form, version: int, steps: dict[int, Upcast]) -> Form:
    require_readable(version, FORMAT, "Part of this campaign")
    for step in sorted(steps):
        if step >= version:
            form = steps[step](form)
    return form
