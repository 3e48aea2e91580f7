"""The outcome of an entry: what every interface returns for a command, and what the log lists."""

from typing import Any, Literal

from pydantic import Field, computed_field
from pydantic.json_schema import SkipJsonSchema

from ..domain.campaign import SECONDS_A_DAY
from ..domain.commands import Refs
from ..domain.dice.roll import Roll
from ..domain.events import AnyEvent
from ..domain.ledger.entry import Entry
from ..domain.model import Model
from ..domain.ruling import Answer, Choice, Pending, Ruling, Test
from .changes import Change
from .narration import Revised, narrate, narrate_ruling, revisions_of
from .reader import Reader

_NO_RULING = Ruling.model_construct(command={})


class Outcome(Model):
    """For a correction, `result`, `test` and `rolls` are those of the action that it changed or inserted."""

    ok: Literal[True] = True
    entry: int
    hash: str | None = Field(description="The receipt for everything up to this entry. A preview has none.")
    action: str
    status: Literal["done", "pending"]
    character: str | None
    command: dict[str, Any] = Field(description="The parameters, with every name resolved to an id.")
    result: str | None
    test: Test | None
    tests: tuple[Test, ...]
    rolls: tuple[Roll, ...]
    choices: tuple[Choice, ...]
    events: tuple[AnyEvent, ...]
    data: dict[str, Any]
    pending: Pending | None
    unused_dice: dict[str, tuple[int, ...]] = Field(description="Typed faces that no roll took.")
    unused_answers: dict[str, Answer] = Field(description="Answers that were not asked for, or not on offer.")
    names: dict[str, str] = Field(description="The name of each character involved, by id.")
    revised: tuple[Revised, ...] = Field(default=(), description="What a correction did to earlier entries.")
    changes: tuple[Change, ...] = Field(default=(), description="A correction's sheets, before and after.")
    preview: bool = False
    secret: bool
    by: str | None
    via: str | None
    note: str | None
    refs: Refs | None
    at: str
    played_at: str | None
    session: int
    day: int
    minutes: int
    told: SkipJsonSchema[Any] = Field(exclude=True, repr=False)  # the text, or the ruling to make it from

    @computed_field
    @property
    def text(self) -> str:
        """The entry in plain sentences."""
        return self.told if isinstance(self.told, str) else narrate_ruling(self.told)

    def to_dict(self) -> dict[str, Any]:
        """The outcome as every JSON interface prints it."""
        return self.model_dump(mode="json")


def outcome_fields(
    reader: Reader, entry: Entry, hash: str | None, ruling: Ruling | None = None
) -> dict[str, Any]:
    """`ruling` replaces the entry's first, where it has been ruled again."""
    ruling = ruling or entry.ruling or (entry.amends and entry.new_rulings.get(entry.amends)) or _NO_RULING
    day, seconds = divmod(entry.seconds, SECONDS_A_DAY)
    fields: dict[str, Any] = {
        "ok": True,
        "entry": entry.entry,
        "hash": hash,
        "action": entry.action,
        "status": "pending" if ruling.pending else "done",
        "character": ruling.command.get("character") or ruling.command.get("id"),
        "command": ruling.command,
        "result": ruling.result,
        "test": ruling.tests[0] if ruling.tests else None,
        "tests": ruling.tests,
        "rolls": ruling.rolls,
        "choices": ruling.choices,
        "events": ruling.events,
        "data": ruling.data,
        "pending": ruling.pending,
        "unused_dice": ruling.unused,
        "unused_answers": ruling.ignored,
        "names": ruling.cast,
        "revised": (),
        "changes": (),
        "preview": False,
        "secret": entry.secret,
        "by": entry.by,
        "via": entry.via,
        "note": entry.note,
        "refs": entry.refs,
        "at": entry.at,
        "played_at": entry.played_at,
        "session": entry.session,
        "day": day + 1,
        "minutes": seconds // 60,
        "told": ruling,
    }
    if entry.reach or entry.data or not entry.ruling:
        revised = revisions_of(reader.history, entry)
        fields.update(
            revised=tuple(revised),
            told=narrate(reader.history, entry, ruling, revised),
            data={**ruling.data, **entry.data},
        )
    if entry.reach:
        fields.update(events=entry.corrected, names={**ruling.cast, **entry.cast})
        fields["unused_dice"] = {
            name: tuple(faces) for name, faces in fields["data"].pop("unused", {}).items()
        }
    if not entry.ruling:
        fields["command"] = {"action": entry.action, **entry.request}
        fields["character"] = entry.boost.character if entry.boost else fields["character"]
    return fields
