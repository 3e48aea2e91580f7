"""Each event as a plain sentence, from the event alone."""

from collections.abc import Callable, Mapping
from typing import Any

from ..domain.campaign import LAST_MISERY
from ..domain.events import effects, gear, lives, points, table, time, wounds
from ..domain.events.base import Event
from ..domain.names import listed
from ..domain.pack.values import SECONDS

Names = Mapping[str, str]


def signed(number: int) -> str:
    return f"+{number}" if number >= 0 else f"−{-number}"


def figure(number: int) -> str:
    return str(number) if number >= 0 else f"−{-number}"


def counted(count: int, noun: str) -> str:
    return f"{count} {noun.removesuffix('s')}{'' if count == 1 else 's'}"


def spoken(id: str) -> str:
    return id.replace("-", " ").replace("_", " ")


def span(seconds: int) -> str:
    parts: list[str] = []
    for unit, length in reversed(SECONDS.items()):
        count, seconds = divmod(seconds, length)
        parts += [counted(count, unit)] if count else []
    return listed(parts)


def reductions(event: wounds.DamageTaken) -> str:
    """Such as `armor −2, shield −1`."""
    armor = "" if event.armor is None else f"armor −{event.armor}"
    shield = "" if event.shield is None else f"shield −{event.shield}"
    return f"{armor}, {shield}" if armor and shield else armor or shield


def _created(event: lives.CharacterCreated) -> str:
    if event.kind == "creature":
        return "appears"
    return f"joins: {', '.join(filter(None, (event.class_name, f'{figure(event.hp)} HP')))}"


def _damaged(event: wounds.DamageTaken) -> str:
    reduced = f" [{event.damage}, {reductions(event)}]" if reductions(event) else ""
    cause = "" if event.cause == "wounds" else f" to {event.cause}"
    return f"loses {event.lost or 'no'} HP{cause}{reduced}"


def _healed(event: wounds.Healed) -> str:
    if not event.gained:
        return "is at full HP already"
    return f"heals {event.gained} HP" + (f" of {event.amount}" if event.gained < event.amount else "")


def stack(name: str, quantity: int | None) -> str:
    return name if quantity in (None, 1) else f"{name} ×{quantity}"


def _lost(event: gear.ItemLost) -> str:
    verb = {
        "lost": "loses",
        "given": "hands over",
        "sold": "sells",
        "used": "uses up 1" if event.quantity == 1 else "uses up",
        "expired": "no longer has",
    }
    return f"{verb[event.reason]} {stack(event.name, event.quantity)}"


def _applied(event: effects.EffectApplied) -> str:
    held = event.effect
    until = {"dawn": " until dawn", "fight": " for the fight"}.get(held.unit or "", "")
    lasts = f" for {counted(event.lasts, held.unit)}" if event.lasts and held.unit else until
    return f"gets {held.name}{'' if held.amount is None else f' ({held.amount})'}{lasts}"


def _edited(event: lives.SheetEdited) -> str:
    changes = (
        f"{path} = {str(v).lower() if isinstance(v, bool) else v}" for path, v in event.changes.items()
    )
    return f"is edited by the GM: {', '.join(changes)}"


def _settings(event: table.SettingsChanged, names: Names) -> str:
    given = event.model_dump(exclude={"type"}, exclude_none=True)
    if "misery_die" in given:
        given["misery_die"] = f"d{event.misery_die}" if event.misery_die else "off"
    return f"Settings: {', '.join(f'{spoken(key)} {str(value).lower()}' for key, value in given.items())}"


def _misery(event: time.MiseryFell, names: Names) -> str:
    ending = ". The world ends" if event.number == LAST_MISERY else ""
    return f"Misery {event.number} falls: {event.psalm}:{event.verse}{ending}"


def _tier_lost(event: gear.ArmorTierLost, names: Names) -> str:
    whose = f"{names.get(event.character, event.character)}'s"
    return f"{whose} {event.name} drops to tier {event.tier}" if event.item else f"{whose} armor drops a step"


def _pool_change(event: points.PoolChanged) -> str:
    return f"{'regains' if event.change > 0 else 'loses'} {abs(event.change)} from {spoken(event.pool)}"


# What a character does or undergoes, to follow their name.
PREDICATES: dict[str, Callable[[Any], str]] = {
    "CharacterCreated": _created,
    "CharacterRetired": lambda e: "retires",
    "CharacterReturned": lambda e: "returns",
    "FeatureGained": lambda e: f"has the feature {e.name}",
    "AbilityChanged": lambda e: (
        f"{'gains' if e.change > 0 else 'loses'} {abs(e.change)} {e.ability.capitalize()}"
    ),
    "MaxHpChanged": lambda e: f"{'gains' if e.change > 0 else 'loses'} {abs(e.change)} maximum HP",
    "SheetEdited": _edited,
    "SheetCorrected": lambda e: f"is corrected: {listed(map(spoken, e.changes)) or 'no visible change'}",
    "DamageTaken": _damaged,
    "Healed": _healed,
    "BrokenRollOwed": lambda e: "must roll broken",
    "BrokenRolled": lambda e: f"rolls {e.result} on the broken table",
    "Maimed": lambda e: f"loses {'an' if e.injury[0] in 'aeiou' else 'a'} {e.injury}",
    "KnockedDown": lambda e: f"will get up in {counted(e.rounds, 'round')} with {e.hp} HP",
    "StayedDown": lambda e: f"is down for {counted(e.left, 'more round')}",
    "Recovered": lambda e: f"gets up with {e.hp} HP",
    "HemorrhageStarted": lambda e: f"will bleed to death in {counted(e.hours, 'hour')}",
    "HemorrhageTicked": lambda e: f"has {counted(e.left, 'hour')} left to live" if e.left else "bleeds out",
    "HemorrhageStopped": lambda e: "stops bleeding",
    "Died": lambda e: "dies" if e.cause in ("wounds", "hemorrhage", "unknown") else f"dies ({e.cause})",
    "DeathPrevented": lambda e: "cheats death at 1 HP",
    "Revived": lambda e: "is not dead after all" + (f" ({e.hp} HP)" if e.hp > 1 else ""),
    "Infected": lambda e: "is infected",
    "InfectionCured": lambda e: "is cured of infection",
    "HungerEnded": lambda e: "is no longer starving",
    "WentHungry": lambda e: f"goes hungry (day {e.days})",
    "OmenSpent": lambda e: f"spends 1 from {spoken(e.pool)} ({spoken(e.use)})",
    "PowerSpent": lambda e: f"spends a power use on {e.name}",
    "PoolRenewed": lambda e: f"has {spoken(e.pool)} {e.total}",
    "PoolChanged": _pool_change,
    "PoolRemoved": lambda e: f"no longer has {spoken(e.pool)}",
    "CounterChanged": lambda e: f"{'gains' if e.change > 0 else 'loses'} {abs(e.change)} {e.name}",
    "UseCounted": lambda e: (
        f"has {counted(e.of - e.used, 'use')} left {'today' if e.per == 'day' else 'this fight'}"
    ),
    "UsesRenewed": lambda e: f"has the {e.per}'s uses back",
    "FollowUpOffered": lambda e: f"may {spoken(e.action)}",
    "FollowUpClosed": lambda e: f"is done with {spoken(e.action)}",
    "ItemGained": lambda e: f"gains {stack(e.item.name, e.item.quantity)}",
    "ItemLost": _lost,
    "ItemUsed": lambda e: f"uses {stack(e.name, e.quantity or 1)}",
    "AmmoSpent": lambda e: f"has {e.left} {e.name} left",
    "ChargesChanged": lambda e: f"has {counted(e.left, 'use')} of {e.name} left",
    "ItemEquipped": lambda e: f"equips {e.name}",
    "ItemUnequipped": lambda e: f"puts away {e.name}",
    "WeaponBroken": lambda e: f"breaks the {e.name.removeprefix('The ')}",
    "ShieldSacrificed": lambda e: f"breaks the {e.name.removeprefix('The ')} to stop all {e.damage} damage",
    "ItemRepaired": lambda e: f"has {e.name} mended",
    "LampLit": lambda e: f"lights the {e.name}",
    "LampWentOut": lambda e: f"has no more light from the {e.name}",
    "LampFilled": lambda e: f"fills the {e.name} for {span(e.seconds) or 'no time'}",
    "SilverGained": lambda e: f"gains {e.amount} silver",
    "SilverLost": lambda e: f"pays {e.amount} silver",
    "EffectApplied": _applied,
    "EffectTicked": lambda e: f"has {counted(e.left, 'round')} of {e.name} left",
    "TemporaryHpLost": lambda e: f"loses {e.amount} temporary HP from {e.name}",
    "EffectEnded": lambda e: f"no longer has {e.name}",
}


def _name(names: Names, id: str) -> str:
    return names.get(id, id)


SENTENCES: dict[str, Callable[[Any, Names], str]] = {
    "CharacterRenamed": lambda e, n: f"{e.was} is now called {e.name}",
    "CompanionLinked": lambda e, n: f"{_name(n, e.companion)} follows {_name(n, e.character)}",
    "ArmorTierLost": _tier_lost,
    "CampaignStarted": lambda e, n: f"{e.name} begins",
    "CampaignCorrected": lambda e, n: f"The campaign is corrected: {listed(map(spoken, e.changes))}",
    "PacksChanged": lambda e, n: f"Packs: {', '.join(e.names)}",
    "SettingsChanged": _settings,
    "SessionStarted": lambda e, n: f"Session {e.number} begins" + (f": {e.title}" if e.title else ""),
    "RosterJoined": lambda e, n: f"{e.name} is in play",
    "RosterRenamed": lambda e, n: f"The roster now has {e.name}",
    "RosterLeft": lambda e, n: f"{_name(n, e.member)} leaves play",
    "TimePassed": lambda e, n: f"The clock moves {span(e.seconds)}",
    "DayDawned": lambda e, n: f"Day {e.day} dawns",
    "MiseryFell": _misery,
    "CombatStarted": lambda e, n: f"A fight begins: {', '.join(_name(n, id) for id in e.order)}",
    "CombatJoined": lambda e, n: f"{_name(n, e.member)} joins the fight",
    "CombatLeft": lambda e, n: f"{_name(n, e.member)} leaves the fight",
    "TurnStarted": lambda e, n: f"Round {e.round}" + (f": {_name(n, e.member)}'s turn" if e.member else ""),
    "CombatEnded": lambda e, n: f"The fight ends in round {e.rounds}",
}


def tell_event(event: Event, names: Names) -> str:
    fields = vars(event)
    if predicate := PREDICATES.get(fields["type"]):
        return f"{_name(names, fields['character'])} {predicate(event)}."
    return f"{SENTENCES[fields['type']](event, names)}."
