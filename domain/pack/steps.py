"""Steps, of which actions and triggers are built, and the traits that anything on a sheet may have.

The two are defined together because each holds the other: a trigger runs steps, and a step applies an effect.
"""

from collections.abc import Iterator
from typing import Annotated, Any, ClassVar, Literal, cast

from pydantic import Discriminator, Field, Tag, model_validator

from ..dice.notation import Ability
from ..model import Model, Name, Slug
from .values import Amount, Dr, Duration, Id, Line, Span, StepAmount, Tags, Word, about, one_or_many

Moment = Literal[
    "hit",
    "attack",
    "dealt",
    "drew-blood",
    "damaged",
    "wounded",
    "broken",
    "death",
    "spend",
    "rest",
    "dawn",
    "combat",
    "round",
    "expire",
    "power-failure",
    "power-fumble",
    "get-better",
    "creation.class",
    "creation.abilities",
    "creation.scores",
    "creation.equipment",
    "creation.weapon",
    "creation.ammo",
    "creation.armor",
    "creation.scroll",
    "creation.shield",
    "creation.gear",
    "creation.features",
]
Flag = Literal[
    "cannot-act",
    "no-powers",
    "never-hungry",
    "never-infected",
    "heals-only-by-resting",
    "ignores-armor",
    "damage-twice",
    "temporary-hp",
    "consumable",
    "food",
    "fuel",
    "drawn-once-a-fight",
    "always-at-hand",
    "makeshift",
    "targets-the-dead",
]
GROUPS = ("self", "target", "allies", "enemies", "party")
_WHO = "self, target, allies, enemies, party, or the id of a linked companion."
_TAG_SYNONYMS = {"defend": "defense", "defence": "defense", "use-power": "power", "all": "test"}
_ROLL_NAME = "The roll's name. Later steps can use its total as $name."
Path = tuple[str | int, ...]


class BaseStep(Model):
    verb: ClassVar[str]

    def branches(self) -> Iterator[tuple[Path, "Steps"]]:
        """The steps nested in this one, each list with where it is."""
        return iter(())


class TestStep(BaseStep):
    """Test an ability. In the branches, `target` is whoever was tested, unless that was `self`."""

    verb = "test"
    test: Ability | Literal["none"] = about("The ability, or none for a bare d20.")
    dr: Dr = about("The base DR.", 12)
    who: Slug = about(f"Who is tested: {_WHO}", "self")
    tags: Tags = about("More tags for modifiers to aim at, such as attack.", ())
    success: "Steps" = about("Steps after a success or a crit.", ())
    failure: "Steps" = about("Steps after a failure or a fumble.", ())
    crit: "Steps" = about("More steps after a crit.", ())
    fumble: "Steps" = about("More steps after a fumble.", ())

    def branches(self) -> Iterator[tuple[Path, "Steps"]]:
        return (((name,), getattr(self, name)) for name in ("success", "failure", "crit", "fumble"))


class Strike(Model):
    """An attack other than a weapon's ordinary one. A crit doubles its damage, and a fumble only misses."""

    ability: Ability | Literal["none"] = about("The ability tested.", "strength")
    dr: Dr | None = about("The base DR. Left out: a companion's own, or the DR to hit the target.", None)
    damage: Amount | None = about("Added to the weapon's, if any. Left out: a companion's own.", None)
    weapon: Literal["any", "light"] | None = about("Needs a weapon; light is one-handed melee.", None)
    maximum: bool = about("A point may be spent for maximum damage.", False)
    tears_armor: bool = about("A crit costs the target's armor a tier.", False)
    tags: Tags = about("Tags for modifiers to aim at.", ("attack",))


class AttackStep(BaseStep):
    """Attack the target."""

    verb = "attack"
    attack: Strike = about("How the attack is made.")
    then: "Steps" = about("Steps that run hit or miss, before the damage lands.", ())

    def branches(self) -> Iterator[tuple[Path, "Steps"]]:
        yield ("then",), self.then


class RollStep(BaseStep):
    """Roll dice, and perhaps branch on the total."""

    verb = "roll"
    roll: StepAmount = about("The dice.")
    name: Annotated[Word, Field(alias="as")] = about(_ROLL_NAME, "roll")
    count: int | None = about("Count the dice that show this face, instead of adding them.", None, ge=1)
    results: "dict[Span, Steps]" = about("Steps by total, such as 1 or 2-4.", {}, max_length=100)

    def branches(self) -> Iterator[tuple[Path, "Steps"]]:
        return ((("results", span), steps) for span, steps in self.results.items())


class DamageStep(BaseStep):
    """Deal damage. It is rolled once, however many it lands on."""

    verb = "damage"
    damage: StepAmount = about("The dice.")
    to: Slug = about(f"Whom it lands on: {_WHO}", "target")
    direct: bool = about("It is not a hit, so armor and shields do nothing.", False)
    shared: bool = about("The total is shared evenly, with the remainder to the first.", False)
    name: Annotated[Word, Field(alias="as")] = about(_ROLL_NAME, "damage")


class HealStep(BaseStep):
    """Heal, up to maximum HP."""

    verb = "heal"
    heal: StepAmount = about("The dice.")
    to: Slug = about(f"Who is healed: {_WHO}", "self")
    rest: bool = about("It is a rest, which heals nothing while starving or infected.", False)
    always: bool = about("It heals even someone who heals only by resting.", False)


class ApplyStep(BaseStep):
    """Put an effect on someone."""

    verb = "apply"
    apply: "Id | Effect" = about("An effect's id, an effect written in place, or infection.")
    to: Slug = about(f"Who gets it: {_WHO}", "self")
    duration: Duration | None = about("How long, instead of the effect's own duration.", None)
    amount: StepAmount | None = about("The effect's $amount, or its temporary HP.", None)


class DispelStep(BaseStep):
    """End an effect or a condition."""

    verb = "dispel"
    dispel: Id = about("An effect's id, infection, hemorrhage, or this for the effect that triggered.")
    to: Slug = about(f"Whose: {_WHO}", "self")


class GiveStep(BaseStep):
    """Add an item to an inventory."""

    verb = "give"
    give: Id = about("The item's id.")
    to: Slug = about(f"Who gets it: {_WHO}", "self")
    quantity: StepAmount = about("How many.", 1)
    equipped: bool = about("It is put on or drawn at once.", False)
    expires: Duration | None = about("It leaves the inventory after this long.", None)


class DrawStep(BaseStep):
    """Roll on a table: report its number and words, and take its item."""

    verb = "draw"
    draw: Id = about("The table's id.")
    times: StepAmount = about("How many rolls.", 1)
    share: StepAmount | None = about("A total quantity, which the player shares among the items.", None)
    expires: Duration | None = about("The items leave the inventory after this long.", None)
    summoned: bool = about("Each item is gone after one use.", False)


class LoseStep(BaseStep):
    """Take an item out of the inventory."""

    verb = "lose"
    lose: Id = about("The item's id, or this for the item that was used or that triggered.")


class AdjustStep(BaseStep):
    """Change a number on a sheet, within its bounds."""

    verb = "adjust"
    adjust: Slug = about(
        "An ability, max-hp, silver, powers, a pool, a counter, uses (this item's charges), "
        "or pool (the one whose spending set this off)."
    )
    by: StepAmount = about("How much to add; negative takes away.", 0)
    set: StepAmount | None = about("The new value, instead of `by`.", None)
    to: Slug = about(f"Whose: {_WHO}", "self")
    name: Annotated[Word, Field(alias="as")] = about("Names the roll, and the size of the change.", "amount")


class KillStep(BaseStep):
    """Kill outright, whatever the armor."""

    verb = "kill"
    kill: Slug = about(f"Who dies: {_WHO}")


class ReviveStep(BaseStep):
    """Bring the dead actor back."""

    verb = "revive"
    revive: StepAmount = about("The HP to come back with.")
    rounds: int = about("In combat, the rounds spent down first.", 0, ge=0, le=1000)


class OfferStep(BaseStep):
    """List a follow-up action on the sheet."""

    verb = "offer"
    offer: Slug = about("The id of an action that has `follow_up` set.")


class LearnStep(BaseStep):
    """Gain a feature."""

    verb = "learn"
    learn: Slug = about("A feature's id, or next to roll one, counting on from the first that is held.")
    up_to: int = about("Nothing happens to someone with this many features.", 100, ge=1, le=100)


class ReportStep(BaseStep):
    """Add to the outcome's data. The key `result` sets its result."""

    verb = "report"
    report: dict[Word, bool | int | Line] = about("Keys and their values.", max_length=20)


STEPS = BaseStep.__subclasses__()
VERBS = tuple(step.verb for step in STEPS)


def _verb(step: Any) -> str | None:
    if isinstance(step, dict):
        return next((verb for verb in VERBS if verb in cast(dict[str, Any], step)), None)
    return getattr(step, "verb", None)


Step = Annotated[
    Annotated[TestStep, Tag("test")]
    | Annotated[AttackStep, Tag("attack")]
    | Annotated[RollStep, Tag("roll")]
    | Annotated[DamageStep, Tag("damage")]
    | Annotated[HealStep, Tag("heal")]
    | Annotated[ApplyStep, Tag("apply")]
    | Annotated[DispelStep, Tag("dispel")]
    | Annotated[GiveStep, Tag("give")]
    | Annotated[DrawStep, Tag("draw")]
    | Annotated[LoseStep, Tag("lose")]
    | Annotated[AdjustStep, Tag("adjust")]
    | Annotated[KillStep, Tag("kill")]
    | Annotated[ReviveStep, Tag("revive")]
    | Annotated[OfferStep, Tag("offer")]
    | Annotated[LearnStep, Tag("learn")]
    | Annotated[ReportStep, Tag("report")],
    Discriminator(
        _verb, custom_error_type="step", custom_error_message=f"A step needs one of: {', '.join(VERBS)}"
    ),
]
Steps = Annotated[tuple[Step, ...], Field(max_length=50)]


def every_step(steps: Steps) -> Iterator[Step]:
    """These steps and all that are nested in them, in reading order."""
    for step in steps:
        yield step
        for _, branch in step.branches():
            yield from every_step(branch)


class Modifier(Model):
    """A change to the rolls that carry one of its tags."""

    to: Literal["dr", "roll", "damage", "success", "capacity", "armor-limit"] = about(
        "What changes: a test's DR, a roll, damage dealt, success (the test cannot fail), "
        "carrying capacity, or the armor tier that powers work in."
    )
    rolls: Tags = about(
        "An ability, attack, defense, combat, noncombat, power, a kind of scroll, an action, "
        "initiative, reaction, morale or rest. Left out: every test.",
        (),
    )
    value: StepAmount = about("A number or dice. On an effect, $amount is its stored amount.", 0)
    opt_in: Slug | None = about("It counts only when the command's `with` has this name.", None)
    shared: bool = about("Anyone in the party may opt in.", False)
    once: bool = about("Using it ends the effect, or spends one of the item's charges.", False)

    @model_validator(mode="before")
    @classmethod
    def _as_people_write_it(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        fields = dict(cast(dict[str, Any], given))
        rolls: Any = one_or_many(fields.get("rolls"))
        if isinstance(rolls, list | tuple) and all(isinstance(tag, str) for tag in cast(Any, rolls)):
            tags = [_TAG_SYNONYMS.get(tag.lower(), tag.lower()) for tag in cast(list[str], rolls)]
            on_damage = tags == ["damage"] and fields.get("to") in ("roll", "damage")
            fields |= {"to": "damage", "rolls": ()} if on_damage else {"rolls": tags}
        return fields


class Trigger(Model):
    """Steps that run by themselves. A trigger is not set off again by its own consequences."""

    when: Moment = about(
        "hit, attack (hit or miss), dealt (the damage has landed; $die is its lowest die) and drew-blood (it "
        "cost HP) are the holder's attacks. damaged is before armor, and wounded is HP lost to a hit; their "
        "target is the attacker. round and expire are an effect's own. combat is the start of a fight."
    )
    ask: Slug | None = about(
        "Makes it a choice: the name of a question, answered with pass or use. "
        "An item with no charges left does not ask.",
        None,
    )
    steps: Steps = about("What happens.")


class Traits(Model):
    """What a class, feature, item, effect or creature does for whoever has it."""

    name: Name | None = about("The display name, unless the pack's text gives one.", None)
    notes: Line | None = about("Whatever is left to the GM.", None)
    modifiers: tuple[Modifier, ...] = about("Changes to rolls.", (), max_length=30)
    actions: Tags = about("The ids of actions that it grants.", ())
    counters: Tags = about("The ids of counters that it puts on the sheet.", ())
    triggers: tuple[Trigger, ...] = about("Steps that run by themselves.", (), max_length=20)
    flags: tuple[Flag, ...] = about("Rules that it switches on.", (), max_length=20)


class Effect(Traits):
    """A boon, curse or other state that is put on a character for a time."""

    duration: Duration | None = about("Such as 1 hour, d6 rounds, dawn or fight. Left out: no end.", None)
    stacks: bool = about("Several on one holder add up, instead of counting once.", False)


Trigger.model_rebuild()  # packs, sheets and events all hold steps, and each would build their schema again
