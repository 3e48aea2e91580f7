"""What all commands share, and how an action is declared: one command model and one plain function."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import TYPE_CHECKING, Annotated, Any, Literal, TypeVar, get_type_hints

from pydantic import Field, StringConstraints

from .dice.notation import MAX_DICE
from .model import Model, Name, Text
from .ruling import Answer, Ask

if TYPE_CHECKING:
    from .scene import Scene

Later = Literal["refuse", "undo", "replay", "keep"]
Faces = Annotated[list[int], Field(max_length=100 * MAX_DICE)]
TypedDice = Faces | Annotated[dict[Name, Faces | int], Field(max_length=1000)]
Refs = Annotated[dict[Name, Name | int] | list[Name | int], Field(max_length=50)]
EntryNumber = Annotated[int, Field(ge=1, lt=2**31)]
Token = Annotated[str, StringConstraints(min_length=1, max_length=255)]


def names(kind: str, description: str, **options: Any) -> Any:
    """A parameter that names something, such as a `character`, an `item` or a `pool`.

    The runner resolves character names to ids before a rule sees them. The CLI and the web forms use the
    kind to offer completions.
    """
    return Field(description=description, json_schema_extra={"x-names": kind}, **options)


class Command(Model):
    """The options that every action takes."""

    action: Any
    dice: TypedDice | None = Field(
        default=None, description="Faces rolled at the table: a list in rolling order, or a map by roll name."
    )
    answers: dict[Name, Answer] | None = Field(
        default=None, max_length=200, description="Answers in advance, by question or CHARACTER.question."
    )
    ask: tuple[Ask, ...] | None = Field(default=None, description="Pause instead of recommending or drawing.")
    by: Name | None = Field(default=None, description="Who did it.")
    note: Text | None = Field(default=None, description="Free text.")
    played_at: datetime | None = Field(default=None, description="When it happened, if it is entered later.")
    refs: Refs | None = Field(default=None, description="Your own ids, which the log can be filtered by.")
    key: Token | None = Field(default=None, description="A repeat with this key returns the first outcome.")
    expect: int | None = Field(default=None, description="Refuse unless this is still the last entry.")
    nonce: Token | None = Field(default=None, description="Text to mix into the sealed dice.")
    secret: bool = Field(default=False, description="Only the GM sees the entry until it is disclosed.")
    before: EntryNumber | None = Field(default=None, description="Put the action before this entry.")
    later: Later = Field(default="refuse", description="What becomes of later entries that are affected.")
    preview: bool = Field(default=False, description="Report a correction's outcome and append nothing.")


OPTIONS = frozenset(Command.model_fields) - {"action"}


@dataclass(frozen=True, eq=False)
class Action:
    """One declaration, from which the CLI, the HTTP schema, the forms and the reference are all made."""

    name: str
    command: type[Command]
    rule: Callable[["Scene", Any], None] | None  # None for the ledger's own actions, such as `undo`
    summary: str
    group: str
    examples: tuple[dict[str, Any], ...] = ()  # parameters, for help and docs
    whole_table: bool = False  # it moves the clock or changes the packs, so no action may be paused
    reads_only: bool = False  # it changes nobody, so it may name someone whom a paused action holds
    check: Callable[["Scene", Any], None] | None = None  # refuses a character who cannot do it now

    @cached_property
    def creates(self) -> bool:
        """Whether it makes new sheets."""
        return not {"id", "ids"}.isdisjoint(self.command.model_fields)

    @cached_property
    def character_fields(self) -> tuple[str, ...]:
        return tuple(
            name
            for name, field in self.command.model_fields.items()
            if field.json_schema_extra == {"x-names": "character"}
        )


ACTIONS: dict[str, Action] = {}
Rule = TypeVar("Rule", bound=Callable[..., None])


def summary_of(documented: object) -> str:
    """A docstring as one line."""
    return " ".join((documented.__doc__ or "").split())


def declare(
    command: type[Command], group: str, rule: Callable[..., None] | None = None, **traits: Any
) -> None:
    """Add an action. Its name is the command's `action`, and its summary the command's docstring."""
    name = command.model_fields["action"].default
    ACTIONS[name] = Action(name, command, rule, summary_of(command), group, **traits)


def action(group: str, **traits: Any) -> Callable[[Rule], Rule]:
    """Declare a rule, `def rule(scene: Scene, command: SomeCommand)`, as the action of its command."""

    def register(rule: Rule) -> Rule:
        declare(get_type_hints(rule)["command"], group, rule, **traits)
        return rule

    return register
