"""Where a ruling's faces and answers come from: the record, the table, or the sealed seed, in that order."""

from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from ..dice.roll import Roll, WantedRoll
from ..errors import Refused
from ..names import folded
from ..ruling import Answer, AskedRoll, Choice, Pending
from ..scene import Faces, Prompt
from ..world import World

Draw = Callable[[WantedRoll], tuple[int, ...]]
RollKey = tuple[str | None, str, tuple[int, ...], str | None, int]
ChoiceKey = tuple[str | None, str, int]
IN_ORDER = "list"  # where faces given as a plain list are filed


class Paused(Exception):
    def __init__(self, pending: Pending) -> None:
        self.pending = pending


class Misfit(Refused):
    """Typed faces that the roll cannot have."""


def keyed_rolls(rolls: Iterable[Roll], aliases: Mapping[str | None, str] = {}) -> dict[RollKey, Roll]:
    """Rolls by what they were for, so that a replay finds them even if it rolls in another order."""
    keyed: dict[RollKey, Roll] = {}
    counts: dict[object, int] = {}
    for roll in rolls:
        purpose = (aliases.get(roll.character, roll.character), roll.name, roll.sides, roll.replaces)
        count = counts[purpose] = counts.get(purpose, -1) + 1
        keyed[*purpose, count] = roll
    return keyed


def keyed_choices(
    choices: Iterable[Choice], aliases: Mapping[str | None, str] = {}
) -> dict[ChoiceKey, Choice]:
    keyed: dict[ChoiceKey, Choice] = {}
    counts: dict[object, int] = {}
    for choice in choices:
        purpose = (aliases.get(choice.character, choice.character), choice.question)
        count = counts[purpose] = counts.get(purpose, -1) + 1
        keyed[*purpose, count] = choice
    return keyed


def addressed(key: str, world: World | None, unseen: Container[str] = ()) -> str:
    """`Vatan.Damage` as `vatan.damage`, with the character's id. Without a world, it is taken to be one."""
    who, _, name = key.rpartition(".")
    if not who:
        return folded(name)
    try:
        return f"{world.find(who, unseen) if world else folded(who)}.{folded(name)}"
    except Refused:  # a slip, which is reported as unused
        return f"{folded(who)}.{folded(name)}"


def option_meant(answer: Answer, options: Sequence[str]) -> str | None:
    typed = {True: "yes", False: "no"}[answer] if isinstance(answer, bool) else folded(str(answer))
    exact = [option for option in options if folded(option) == typed]
    short = [option for option in options if folded(option.rpartition(".")[2]) == typed]
    return (exact or short or [None])[0]


def not_taken(answers: Mapping[str, Answer], choices: Sequence[Choice]) -> dict[str, Answer]:
    return {
        key: answer
        for key, answer in answers.items()
        if not any(
            key in (choice.question, f"{choice.character}.{choice.question}")
            and option_meant(answer, choice.options) == choice.answer
            for choice in choices
        )
    }


class TypedFaces:
    """Faces rolled at the table, taken in turn."""

    def __init__(self, faces: Mapping[str, Sequence[int]], *, players: bool = False) -> None:
        self._players = players  # a player's faces are never used for a hidden roll
        self.reset(faces)

    @classmethod
    def sent(
        cls,
        dice: Sequence[int] | Mapping[str, Sequence[int] | int] | None,
        world: World | None,
        unseen: Container[str] = (),
        *,
        players: bool = False,
    ) -> "TypedFaces | None":
        if not dice:
            return None
        if not isinstance(dice, Mapping):
            return cls({IN_ORDER: dice}, players=players)
        faces: dict[str, list[int]] = {}
        for key, each in dice.items():
            faces.setdefault(addressed(key, world, unseen), []).extend(
                [each] if isinstance(each, int) else each
            )
        return cls(faces, players=players)

    def take(self, wanted: WantedRoll) -> tuple[int, ...] | None:
        if self._players and wanted.hidden:
            return None
        names = (wanted.name, wanted.replaces) if wanted.replaces else (wanted.name,)
        for key in (*(f"{wanted.character}.{name}" for name in names), *names, IN_ORDER):
            if left := self._left.get(key):
                faces = tuple(left[: -len(wanted.sides) - 1 : -1])
                if cause := _misfit(faces, wanted):
                    left.clear()  # what follows would be out of step
                    raise Misfit("invalid", cause, "Give each die's face, without modifiers.")
                del left[-len(faces) :]
                return faces
        return None

    def reset(self, faces: Mapping[str, Sequence[int]]) -> None:
        self._left = {key: list(reversed(each)) for key, each in faces.items()}

    def unused(self) -> dict[str, tuple[int, ...]]:
        return {key: tuple(reversed(left)) for key, left in self._left.items() if left}


def _misfit(faces: tuple[int, ...], wanted: WantedRoll) -> str | None:
    roll = f"The {wanted.name} roll ({wanted.expression})"
    if len(faces) < len(wanted.sides):
        return f"{roll} needs {len(wanted.sides)} faces, and got {len(faces)}."
    for face, sides in zip(faces, wanted.sides, strict=True):
        if not 1 <= face <= sides:
            return f"{roll} cannot show {face}: a d{sides} has no such face."
    return None


@dataclass(slots=True)
class LedgerSupply:
    entry: int  # the entry being made
    draw: Draw | None  # None stops at the first missing die
    typed: TypedFaces | None = None
    answers: Mapping[str, Answer] = field(default_factory=dict[str, Answer])
    asks: bool = False  # pause at a question that has no answer
    recorded: Mapping[RollKey, Roll] | None = None
    chosen: Mapping[ChoiceKey, Choice] | None = None
    replacing: TypedFaces | None = None  # an amend's faces, which go before the record
    set_aside: Mapping[RollKey, Roll] | None = None  # drawn for an earlier ruling, and never drawn again
    spare: TypedFaces | None = None  # typed earlier and not needed then
    spare_entry: int = 0
    draws_left: int = -1  # below zero: no limit
    drew: bool = False
    _counts: dict[object, int] = field(default_factory=dict[object, int])

    def faces(self, wanted: WantedRoll) -> Faces:
        roll = aside = None
        if self.recorded is not None:
            purpose = (wanted.character, wanted.name, wanted.sides, wanted.replaces)
            key = (*purpose, self._count(purpose))
            roll, aside = self.recorded.get(key), (self.set_aside or {}).get(key)
        if self.replacing and (faces := self._typed(self.replacing, wanted)):
            return faces, "table", self.entry
        if not roll and self.typed and (faces := self._typed(self.typed, wanted)):
            return faces, "table", self.entry
        if roll := roll or aside:
            return roll.faces, roll.source, roll.entry
        if self.spare and (faces := self._spare(self.spare, wanted)):
            return faces, "table", self.spare_entry
        if self.draw is None or self.draws_left == 0:
            raise Paused(_waiting_for(wanted))
        faces = self.draw(wanted)
        self.drew = True
        self.draws_left -= 1
        return faces, "ledger", self.entry

    def _typed(self, typed: TypedFaces, wanted: WantedRoll) -> tuple[int, ...] | None:
        try:
            return typed.take(wanted)
        except Misfit as misfit:
            return self.misfit(misfit, wanted)

    def misfit(self, misfit: Misfit, wanted: WantedRoll) -> None:
        """A refusal would hide a die that was drawn, so from then on the action pauses instead."""
        raise Paused(_waiting_for(wanted, misfit.message)) if self.drew else misfit

    def _spare(self, spare: TypedFaces, wanted: WantedRoll) -> tuple[int, ...] | None:
        try:
            return spare.take(wanted)
        except Misfit:
            return None

    def answer(
        self, question: str, character: str | None, options: tuple[str, ...], prompt: Prompt
    ) -> str | None:
        earlier = None
        if self.chosen is not None:
            earlier = self.chosen.get((character, question, self._count((character, question))))
            if earlier and earlier.given and earlier.answer in options:
                return earlier.answer
        if self.answers:
            given = self.answers.get(f"{character}.{question}", self.answers.get(question))
            if given is not None and (option := option_meant(given, options)):
                return option
        if not self.asks or earlier:
            return None
        words, labels = prompt()
        raise Paused(
            Pending(
                character=character, question=question, prompt=words, options=options, labels=dict(labels)
            )
        )

    def unused(self) -> dict[str, tuple[int, ...]]:
        return {**(self.spare.unused() if self.spare else {}), **(self.typed.unused() if self.typed else {})}

    def _count(self, purpose: object) -> int:
        count = self._counts[purpose] = self._counts.get(purpose, -1) + 1
        return count


def _waiting_for(wanted: WantedRoll, prompt: str | None = None) -> Pending:
    roll = AskedRoll(
        name=wanted.name,
        character=wanted.character,
        expression=wanted.expression,
        sides=wanted.sides,
        hidden=wanted.hidden,
    )
    return Pending(character=wanted.character, prompt=prompt, rolls=(roll,))
