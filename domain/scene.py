"""The scene: all that a rule may touch while it runs.

A rule asks for characters, rolls and answers by name, and emits events. Given those it is deterministic, so
one function serves live play, a paused action, a replay, verification and exact odds.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from typing import Any, Literal, Protocol

from .campaign import Campaign
from .character import Character
from .dice.notation import Dice, parse
from .dice.roll import Roll, WantedRoll
from .errors import Refused
from .events.base import Event
from .names import slug
from .pack import Ruleset
from .ruling import Boost, Choice, Test
from .world import World

Faces = tuple[tuple[int, ...], Literal["ledger", "table"], int]  # the faces, their source, their entry
Prompt = Callable[[], tuple[str, Mapping[str, str]]]  # a question in words, and a label for each option


class Supply(Protocol):
    """Where a scene's faces and answers come from. Either may stop the rule by raising."""

    def faces(self, wanted: WantedRoll) -> Faces: ...

    def answer(
        self, question: str, character: str | None, options: tuple[str, ...], prompt: Prompt
    ) -> str | None:
        """One of the options, or None for the recommendation."""


class Stage(Protocol):
    """What a scene needs from the ledger around it."""

    def ruleset(self, packs: tuple[str, ...]) -> Ruleset: ...

    def free_id(self, stem: str, taken: Sequence[str]) -> str:
        """A character id that was never used: `goblin`, then `goblin-2`."""
        ...


@lru_cache(maxsize=1024)  # the same few are made again and again
def _choice(question: str, character: str | None, options: tuple[str, ...], given: str | None) -> Choice:
    answer = options[0] if given is None else given
    return Choice(
        question=question, character=character, options=options, answer=answer, given=given is not None
    )


class Scene:
    def __init__(
        self,
        world: World,
        stage: Stage,
        supply: Supply,
        number: int,
        *,
        secret: bool = False,
        boosts: Sequence[Boost] = (),
        admit: Callable[[Character], None] | None = None,
    ) -> None:
        self.before = world  # as it was when the action began
        self.world = world.fork()
        self.stage = stage
        self.rules = stage.ruleset(world.campaign.packs).in_language(world.campaign.language)
        self.number = number  # of the entry at which the action takes effect
        self.secret = secret
        self.boosts = boosts
        self.result: str | None = None
        self.data: dict[str, Any] = {}
        self.tests: list[Test] = []
        self.rolls: list[Roll] = []
        self.choices: list[Choice] = []
        self.events: list[Event] = []
        self.pinned: dict[str, Any] = {}
        self.firing: list[tuple[str, int]] = []  # the triggers now running: whose, and which
        self.chained = 0  # triggers that the outermost of them has set off
        self._supply = supply
        self._admit = admit
        self.used_boosts: list[Boost] = []
        self._new_ids: list[str] = []
        self._copies: dict[str, int] = {}
        self._positions: dict[tuple[str | None, str, bool], int] = {}

    @property
    def campaign(self) -> Campaign:
        return self.world.campaign

    def character(self, id: str) -> Character:
        """Someone whom the action may change; the object stays current as events are emitted.

        This refuses if a paused action holds them, so call it for everyone before the first roll.
        """
        if self._admit and id not in self.world.drafts:
            self._admit(self.before.character(id))
        return self.world.draft(id)

    def peek(self, id: str) -> Character:
        """Someone whom the action only reads, such as the source of an aura."""
        return self.world.character(id)

    def emit(self, event: Event) -> None:
        self.world.apply(event)
        self.events.append(event)

    def pin(self, **parameters: Any) -> None:
        """Record what a parameter resolved to (a copy's id, a generated id), so a replay means the same."""
        self.pinned.update(parameters)

    def new_character_id(self, name: str) -> str:
        """A fresh id. Pin it."""
        self._new_ids.append(self.stage.free_id(slug(name, "character"), self._new_ids))
        return self._new_ids[-1]

    def new_copy_id(self, stem: str) -> str:
        """An id for an item or effect, such as `rope@12`. It is the same whenever this action is replayed."""
        count = self._copies[stem] = self._copies.get(stem, 0) + 1
        return f"{stem}@{self.number}" if count == 1 else f"{stem}@{self.number}.{count}"

    def roll(self, name: str, expression: str, who: Character | None = None, *, hidden: bool = False) -> int:
        """The total of a roll. `hidden` marks a creature's dice that someone else is rolling."""
        if not (dice := parse(expression)).sides:
            return dice.total((), who.abilities if who else {})
        return self.rolled(name, dice, who, hidden).total

    def rolled(self, name: str, dice: Dice, who: Character | None = None, hidden: bool = False) -> Roll:
        """The roll that stands, after any `spend` that had it made again. It must have dice in it."""
        hidden = hidden or self.secret or (who is not None and who.kind == "creature")
        roll = self._roll(name, dice, who, hidden, None)
        if self.boosts:
            earlier = sum(
                r.name == name and r.character == roll.character and not r.replaces for r in self.rolls
            )
            for boost in self.boosts:
                if (boost.roll, boost.roller, boost.occurrence) == (name, roll.character, earlier - 1):
                    roll = self._roll("reroll", dice, who, hidden, name)
                    self.used_boosts.append(boost)
        return roll

    def _roll(self, name: str, dice: Dice, who: Character | None, hidden: bool, replaces: str | None) -> Roll:
        if dice.abilities and who is None:
            raise Refused("invalid", f"{dice.text} uses an ability, so it needs a character.")
        id = who.id if who else None
        position = self._positions.get((id, name, hidden), 0)
        self._positions[id, name, hidden] = position + len(dice.sides)
        wanted = WantedRoll(name, id, dice.text, dice.sides, hidden, replaces, position)
        faces, source, entry = self._supply.faces(wanted)
        fields = {
            "name": name,
            "character": id,
            "expression": dice.text,
            "sides": dice.sides,
            "faces": faces,
            "total": dice.total(faces, who.abilities) if who else dice.total(faces),
            "source": source,
            "entry": entry,
            "hidden": hidden,
            "replaces": replaces,
        }
        roll = Roll.trusted(fields)
        self.rolls.append(roll)
        return roll

    def choose(self, question: str, who: Character | None, options: Sequence[str], prompt: Prompt) -> str:
        """Put a question. The first option is recommended, and a lone option is taken without asking.

        `prompt` is called only for a pause.
        """
        if len(options) == 1:
            return options[0]
        id, offered = who.id if who else None, tuple(options)
        given = self._supply.answer(question, id, offered, prompt)
        self.choices.append(choice := _choice(question, id, offered, given))
        return choice.answer

    def cancelled(self) -> bool:
        """Whether a `spend` cancels the crit or fumble just rolled. Each one cancels one."""
        for boost in self.boosts:
            if boost.kind == "cancel" and boost not in self.used_boosts:
                self.used_boosts.append(boost)
                return True
        return False

    def record(self, test: Test) -> None:
        """Record a finished test. The first one gives the action its result."""
        self.tests.append(test)
        self.result = self.result or test.result
