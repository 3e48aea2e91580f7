"""What players may see of an entry. The result is the entry's public part, so nothing else has to decide.

Hidden are secret entries, creatures' numbers, and creatures that were brought in secretly. What happens to
players' characters is always public.
"""

from collections.abc import Collection, Iterable
from typing import Any

from pydantic_core import to_json

from ..events.base import Event
from ..ruling import AskedRoll, Pending
from ..world import subject
from .format import Form

SECRET = "secret"  # the action that a secret entry shows
_SAID_OF_A_CREATURE = ("action", "character", "name", "id", "ids", "count", "target")
_SAID_OF_A_CORRECTION = ("entry", "to", "later", "before", "nonce")
_ADDS_CREATURES = ("add-creature", "import-characters")


def public_entry(form: Form) -> Form:
    """`form` itself, where there is nothing to hide."""
    ruling: Form = form.get("ruling", {})
    secret = SECRET in form
    if not (secret or "creatures" in ruling or "reach" in form):
        return form
    public = dict(form)
    if ruling:
        public["ruling"] = _public_ruling(ruling)
    if "reach" in form:
        public["revisions"] = [_public_revision(revision) for revision in form.get("revisions", ())]
        public["corrected"] = _public_events(form.get("corrected", ()), form)
        _hide_unseen(public, form.get("unseen", ()))
    revisions: list[Form] = form.get("revisions", [])
    rulings = [ruling, *(revision.get("ruling", {}) for revision in revisions)]
    about_a_secret = secret or any(SECRET in revision for revision in revisions)
    if about_a_secret or any("creatures" in each for each in rulings):
        public["request"] = _only(form.get("request", {}), _SAID_OF_A_CORRECTION)
        public.pop("data", None)
    if about_a_secret:
        public.pop("boost", None)
    if secret:
        # A correction may draw open dice for later entries, and checking those takes its nonce.
        request = _only(form.get("request", {}), ("nonce",) if "reach" in form else ())
        public.update(action=SECRET, request=request, refs=None, played_at=None)
    return _filled(public)


def _public_revision(revision: Form) -> Form:
    wordless = SECRET in revision or "hidden" in revision
    public = _only(revision, ("entry", "standing", SECRET)) if wordless else dict(revision)
    if "ruling" in revision:
        public["ruling"] = _public_ruling(revision["ruling"])
    return _filled(public)


def _public_ruling(ruling: Form) -> Form:
    if SECRET not in ruling and "creatures" not in ruling:
        return ruling
    creatures: Collection[str] = ruling.get("creatures", ())
    events = _public_events(ruling.get("events", ()), ruling)
    hp = {id: change for id, change in ruling.get("hp", {}).items() if id not in creatures}
    if SECRET in ruling:
        touched = {id for event in events for id in _named_in(event)}
        cast = {id: name for id, name in ruling.get("cast", {}).items() if id in touched}
        pending = Pending() if "pending" in ruling else None
        return _filled(
            {
                "command": {"action": SECRET},
                "events": events,
                "hp": hp,
                "cast": cast,
                "pending": pending,
                SECRET: True,
            }
        )
    public = {
        **ruling,
        "events": events,
        "hp": hp,
        "rolls": [roll for roll in ruling.get("rolls", ()) if not roll.hidden],
        "tests": [test for test in ruling.get("tests", ()) if test.character not in creatures],
        "choices": [choice for choice in ruling.get("choices", ()) if choice.character not in creatures],
        "unused": None,
        "skipped": _public_events(ruling.get("skipped", ()), ruling),
    }
    command = ruling["command"]
    if command.get("character") in creatures or command["action"] in _ADDS_CREATURES:
        public.update(command=_only(command, _SAID_OF_A_CREATURE), data=None)
    if "pending" in ruling:
        public["pending"] = _public_pending(ruling["pending"], ruling.get("unseen", ()))
    _hide_unseen(public, ruling.get("unseen", ()))
    return _filled(public)


def _named_in(event: Event) -> tuple[str | None, ...]:
    fields = vars(event)
    return subject(event), fields.get("member"), *fields.get("order", ())


def _public_pending(pending: Pending, unseen: Collection[str]) -> Pending:
    if pending.character in unseen:
        return Pending()
    if not any(roll.hidden for roll in pending.rolls):
        return pending
    blanks = (
        AskedRoll(name=r.name, character=r.character, expression="", sides=(), hidden=True)
        for r in pending.rolls
    )
    return Pending(character=pending.character, rolls=tuple(blanks))


def _public_events(events: Iterable[Any], holder: Form) -> list[Event]:
    creatures, unseen = holder.get("creatures", ()), frozenset[str](holder.get("unseen", ()))
    public: list[Event | None] = []
    for event in events:
        if (id := subject(event)) is None:
            public.append(event.masked(unseen))
        elif id not in creatures:
            public.append(event.without(unseen) if unseen else event)
        elif id not in unseen:
            public.append(event.masked())
    return [event for event in public if event is not None]


def _hide_unseen(public: Form, unseen: Collection[str]) -> None:
    if not unseen:
        return
    public["unseen"] = None
    for field in public.keys() & {"creatures", "watched"}:
        public[field] = [id for id in public[field] if id not in unseen]
    for field in public.keys() & {"cast", "data", "command"}:
        pairs: Form = public[field] or {}
        public[field] = {
            key: value
            for key, value in pairs.items()
            if key == "action" or not _mentions((key, value), unseen)
        }


def _mentions(value: object, ids: Collection[str]) -> bool:
    text = to_json(value).decode()
    return any(f'"{id}"' in text for id in ids)


def _only(form: Form, fields: Iterable[str]) -> Form:
    return {field: form[field] for field in fields if field in form}


def _filled(form: Form) -> Form:
    return {field: value for field, value in form.items() if value}
