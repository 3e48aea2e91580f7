"""The table at a glance: who is in play, the clock, the fight and the settings."""

from collections.abc import Collection
from typing import Annotated, Literal

from pydantic import Field

from ..domain.campaign import LAST_MISERY, SECONDS_A_DAY
from ..domain.character import Character, Kind, Pool, Status
from ..domain.model import Model
from ..domain.pack import Ruleset
from ..domain.rules.traits import class_of, effect_of
from ..domain.world import World
from .sheet import Armor, Conditions, Gauge, Hp, armor_of, conditions_of, follow_ups_of, hp_of, pools_of


class Summary(Model):
    """A line of the party. For a creature as a player sees it, all past `status` is empty."""

    id: str
    name: str
    kind: Kind
    status: Status
    class_id: Annotated[str | None, Field(alias="class")] = None
    class_name: str | None = None
    hp: Hp | None = None
    pools: dict[str, Gauge] = {}
    powers: Pool | None = None
    armor: Armor | None = None
    silver: int | None = None
    conditions: Conditions | None = None
    effects: tuple[str, ...] = ()  # their names
    follow_ups: tuple[str, ...] = ()
    links: dict[str, str] = {}


class Clock(Model):
    day: int
    minutes: int  # since dawn
    round: int | None  # during a fight, from 1
    turn: str | None


class Settings(Model):
    dice: Literal["ledger", "table"]
    players_roll: bool
    language: str
    misery_die: str | None


class PackLine(Model):
    id: str
    name: str
    version: str
    notices: tuple[str, ...]


class Party(Model):
    name: str
    head: int  # the last entry's number
    session: int
    characters: tuple[Summary, ...]
    retired: dict[str, str]  # id to name
    clock: Clock
    order: tuple[str, ...]  # of the fight, if there is one
    settings: Settings
    packs: tuple[PackLine, ...]
    miseries: tuple[str, ...]  # such as 3:5
    world_ended: bool


def _summary(rules: Ruleset, who: Character, masked: bool) -> Summary:
    if masked and who.kind == "creature":
        return Summary(id=who.id, name=who.name, kind=who.kind, status=who.status)
    of_class = class_of(rules, who)
    return Summary(
        id=who.id,
        name=who.name,
        kind=who.kind,
        status=who.status,
        class_id=who.class_id,
        class_name=of_class and of_class.name,
        hp=hp_of(rules, who),
        pools=pools_of(rules, who),
        powers=who.powers,
        armor=armor_of(rules, who),
        silver=who.silver,
        conditions=conditions_of(who),
        effects=tuple(effect_of(rules, held).name or held.name for held in who.effects),
        follow_ups=follow_ups_of(rules, who),
        links=who.links,
    )


def party_of(
    world: World, rules: Ruleset, head: int, unseen: Collection[str] = (), masked: bool = False
) -> Party:
    """`unseen` are left out altogether, and with `masked` no creature shows its numbers."""
    campaign, combat = world.campaign, world.campaign.combat
    rules = rules.in_language(campaign.language)
    visible = [id for id in campaign.roster if id not in unseen]
    return Party(
        name=campaign.name,
        head=head,
        session=campaign.session,
        characters=tuple(_summary(rules, world.character(id), masked) for id in visible),
        retired=campaign.retired,
        clock=Clock(
            day=campaign.day,
            minutes=campaign.seconds % SECONDS_A_DAY // 60,
            round=combat and combat.round,
            turn=combat.turn if combat and combat.turn in visible else None,
        ),
        order=tuple(id for id in combat.present if id in visible) if combat else (),
        settings=Settings(
            dice=campaign.dice,
            players_roll=campaign.players_roll,
            language=campaign.language,
            misery_die=f"d{campaign.misery_die}" if campaign.misery_die else None,
        ),
        packs=tuple(
            PackLine(id=p.id, name=p.name, version=p.version, notices=p.notices) for p in rules.packs
        ),
        miseries=tuple(f"{psalm}:{verse}" for psalm, verse in campaign.miseries),
        world_ended=len(campaign.miseries) >= LAST_MISERY,
    )
