"""Effects: putting one on a character, counting it down, and ending it."""

from collections.abc import Mapping
from typing import Any, Literal, NamedTuple, cast

from pydantic import model_validator

from ..character import Applied, Character
from ..commands import action, names
from ..errors import Refused
from ..events.effects import EffectApplied, EffectEnded, EffectTicked
from ..events.wounds import HemorrhageStopped, Infected, InfectionCured
from ..model import Name
from ..names import did_you_mean, folded, inline_id
from ..pack import Ruleset
from ..pack.ruleset import stem
from ..pack.steps import Effect
from ..pack.values import LARGEST, SECONDS, Duration, Unit, about, filled, lasting
from ..scene import Scene
from .guards import (
    NumberOrDice,
    OnCharacter,
    checking,
    dice_text,
    require_alive,
    require_present,
    with_target_as,
)
from .inventory import NameOr
from .traits import Source, effect_of, flagged
from .triggers import fire_source

INFECTION, HEMORRHAGE = "infection", "hemorrhage"
_MOST_ROUNDS = 1000
_MOST_EFFECTS = 100
_VEILED = "Something unknown"
EffectOrInline = NameOr[Effect]


class Term(NamedTuple):
    """A duration, rolled."""

    length: int
    unit: Unit

    def ends_at(self, scene: Scene) -> int | None:
        if self.unit == "fight":
            return None
        campaign = scene.campaign
        return (
            campaign.next_dawn if self.unit == "dawn" else campaign.seconds + self.length * SECONDS[self.unit]
        )


def roll_term(scene: Scene, who: Character, duration: str | None, numbers: Mapping[str, int]) -> Term | None:
    if duration is None:
        return None
    amount, unit = lasting(duration)
    length = scene.roll("duration", filled(amount, numbers), who)
    return Term(min(length, _MOST_ROUNDS if unit == "rounds" else LARGEST), unit)


def effect_named(rules: Ruleset, named: str | Effect) -> str | Effect:
    """A pack effect's id, or an inline effect that has been checked."""
    if isinstance(named, str):
        return INFECTION if folded(named) in (INFECTION, "infected") else rules.find("effects", named)
    if not named.name:
        raise Refused("invalid", "An inline effect needs a `name`.", "For example: {name: Cursed}.")
    rules.check_inline(named)
    return named


def usual_duration(rules: Ruleset, effect: str | Effect) -> str | None:
    definition = rules.effects.get(effect) if isinstance(effect, str) else effect
    return definition.duration if definition else None


def _veiled(scene: Scene, effect: str | Effect) -> str | Effect:
    """Players see the effects on their sheets, so one named after a secret creature goes by another name."""
    definition = scene.rules.effects[effect] if isinstance(effect, str) else effect
    secrets = (
        folded(member.name.rstrip(" 0123456789"))
        for member in scene.campaign.roster.values()
        if member.secret
    )
    if any(secret and f"-{secret}" in f"-{folded(definition.name or '')}" for secret in secrets):
        return definition.model_copy(update={"name": _VEILED, "notes": None})
    return effect


def put_effect(scene: Scene, who: Character, effect: str | Effect, term: Term | None, **state: Any) -> None:
    timed = term is not None and term.unit in SECONDS
    if effect == INFECTION:
        if not who.infected and not flagged(scene.rules, who, "never-infected"):
            scene.emit(Infected(character=who.id))
        return
    if term and timed and term.length <= 0:
        return
    if len(who.effects) >= _MOST_EFFECTS:
        if who.id not in (crowded := scene.data.setdefault("no_room", [])):
            crowded.append(who.id)
        return
    if scene.secret and who.kind != "creature":
        effect = _veiled(scene, effect)
    if isinstance(effect, str):
        id, name, inline = effect, scene.rules.effects[effect].name or effect, None
    else:
        id, name, inline = inline_id(effect.name or "", "effect"), effect.name or "", effect
    if term and term.unit == "rounds":
        state["rounds"] = term.length
    elif term:
        state["ends_at"] = term.ends_at(scene)
    unit = term.unit if term else None
    copy_id = scene.new_copy_id(stem(id) if inline else id)
    held = Applied(id=copy_id, effect=id, name=name, definition=inline, unit=unit, **state)
    scene.emit(EffectApplied(character=who.id, effect=held, lasts=term.length if term and timed else None))


def end_effect(
    scene: Scene, who: Character, held: Applied, reason: Literal["expired", "used", "dispelled"]
) -> None:
    if not who.applied(held.id):
        return
    scene.emit(EffectEnded(character=who.id, effect=held.id, name=held.name, reason=reason))
    if reason == "expired" and who.status != "dead":
        fire_source(scene, who, Source(effect_of(scene.rules, held), held=held), "expire")


def count_rounds(scene: Scene, who: Character, held: Applied, rounds: int) -> None:
    """Rounds go by. An effect's `round` triggers run on each count that it outlasts."""
    if held.rounds is None or not who.applied(held.id):
        return
    if held.rounds <= rounds:
        end_effect(scene, who, held, "expired")
        return
    left = held.rounds - rounds
    scene.emit(EffectTicked(character=who.id, effect=held.id, name=held.name, rounds=rounds, left=left))
    play_round(scene, who, held)


def play_round(scene: Scene, who: Character, held: Applied) -> None:
    if who.status != "dead" and who.applied(held.id):
        fire_source(scene, who, Source(effect_of(scene.rules, held), held=held), "round")


def cure(scene: Scene, who: Character, what: str) -> None:
    """End a condition, or every application of an effect."""
    if what == INFECTION and who.infected:
        scene.emit(InfectionCured(character=who.id))
    elif what == HEMORRHAGE and who.hemorrhage:
        scene.emit(HemorrhageStopped(character=who.id))
    for held in who.effects:
        if what in (held.effect, held.id):
            end_effect(scene, who, held, "dispelled")


class Apply(OnCharacter):
    """Put an effect on a character: a pack's, an infection, or one invented on the spot."""

    action: Literal["apply"] = "apply"
    effect: EffectOrInline = names("effect", "Its name, or inline: {name, modifiers, flags, duration}.")
    duration: Duration | None = about("How long, such as 1 hour or d6 rounds, instead of its own.", None)
    amount: NumberOrDice | None = about("The bonus or temporary HP, for an effect that holds one.", None)
    applier: Name | None = names("character", "Whose turn counts its rounds down.", default=None)

    @model_validator(mode="before")
    @classmethod
    def _on_a_target(cls, given: Any) -> Any:
        return with_target_as("character", given, displaced="applier")


_CHILL = {
    "name": "Grave chill",
    "modifiers": [{"to": "dr", "rolls": "presence", "value": 2}],
    "duration": "1 hour",
}


@action(
    "effects",
    check=checking(require_alive),
    examples=({"character": "vatan", "effect": _CHILL}, {"character": "vatan", "effect": INFECTION}),
)
def apply(scene: Scene, command: Apply) -> None:
    who, effect = scene.character(command.character), effect_named(scene.rules, command.effect)
    dice = None if command.amount is None else dice_text(command.amount)
    if isinstance(effect, str):
        scene.pin(effect=effect)
    if len(who.effects) >= _MOST_EFFECTS:
        raise Refused("too-large", f"{who.name} is under {_MOST_EFFECTS} effects already.", "`dispel` some.")
    if effect == INFECTION and command.duration:
        raise Refused(
            "invalid", "An infection has no duration.", "It lasts until it is treated or dispelled."
        )
    amount = None if dice is None else max(0, scene.roll("amount", dice, who))
    term = roll_term(scene, who, command.duration or usual_duration(scene.rules, effect), {})
    put_effect(scene, who, effect, term, by=command.applier, amount=amount)


class Dispel(OnCharacter):
    """End an effect, an infection or a hemorrhage."""

    action: Literal["dispel"] = "dispel"
    effect: Name = names("effect", "Its name, or the id of one application of it.")

    @model_validator(mode="before")
    @classmethod
    def _as_it_was_applied(cls, given: Any) -> Any:
        """The words that applied an effect will also dispel it."""
        if not isinstance(given, dict):
            return given
        fields = dict(cast(dict[str, Any], given))
        if isinstance(inline := fields.get("effect"), dict):
            fields["effect"] = cast(dict[str, Any], inline).get("name")
        if "target" in fields:
            fields["character"] = fields.pop("target")
        return fields


def _dispellable(rules: Ruleset, who: Character) -> dict[str, str]:
    """What each name that could be dispelled stands for."""
    found = {name: name for name, has in ((INFECTION, who.infected), (HEMORRHAGE, who.hemorrhage)) if has}
    for held in who.effects:
        found |= dict.fromkeys((held.effect, folded(effect_of(rules, held).name or "")), held.effect)
    return found


def _require_afflicted(scene: Scene, who: Character) -> None:
    if not (who.effects or who.infected or who.hemorrhage):
        raise Refused("not-found", f"{who.name} is under no effect.")


@action(
    "effects",
    check=checking(require_present, _require_afflicted),
    examples=({"character": "vatan", "effect": "Grave chill"},),
)
def dispel(scene: Scene, command: Dispel) -> None:
    who = scene.character(command.character)
    known = _dispellable(scene.rules, who)
    typed = folded(stem(command.effect))
    meant = known.get(folded(command.effect)) or known.get(INFECTION if typed == "infected" else typed)
    what = command.effect if who.applied(command.effect) else meant
    if what is None:
        hint = did_you_mean(command.effect, known) or "Their sheet lists their effects."
        raise Refused("not-found", f"{who.name} is under no effect called {command.effect!r}.", hint)
    scene.pin(effect=what)
    cure(scene, who, what)
