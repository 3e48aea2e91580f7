"""Rolling a new character, and getting better."""

from typing import Annotated, Literal

from pydantic import Field

from ..character import HIGHEST_ABILITY, LOWEST_ABILITY, POWERS, Character, Pool
from ..commands import action, names
from ..dice.notation import ABILITIES
from ..errors import Refused
from ..events.lives import AbilityChanged, MaxHpChanged
from ..model import Name
from ..pack.content import CharacterClass
from ..pack.steps import Moment
from ..pack.values import about
from ..scene import Scene
from .guards import OnCharacter, checking, require_able, require_player_character
from .inventory import Goods, receive
from .lookups import Drawn, follow, pick_instead, roll_on, row
from .luck import POWERS_DIE, leaning, pool_die
from .roster import Newcomer, claim_ids, create, refs_of
from .steps import learn, pick_feature
from .triggers import fire

_HIGHEST_TOTALS = (4, 6, 8, 12, 14, 16)  # for each ability from −3 up to +2


class CreateCharacter(Newcomer):
    """Roll a new character. A guided one stops at each pick, with what the dice gave recommended."""

    action: Literal["create-character"] = "create-character"
    name: Name = about("The character's name.", "Nameless")
    class_: Annotated[Name | None, Field(alias="class")] = names("class", "Left out: drawn.", default=None)
    guided: bool = about("Ask for the class, the gear and the features.", False)
    favors: Name | None = names("pool", "The pool that they lean toward, or `balanced`.", default=None)


@action("characters", examples=({"name": "Vatan"}, {"name": "Urm", "guided": True}))
def create_character(scene: Scene, command: CreateCharacter) -> None:
    rules = scene.rules
    class_id = rules.find("classes", command.class_) if command.class_ else None
    favors, refs = leaning(rules, command.favors), refs_of(scene, command)
    [who] = claim_ids(scene, [(command.id, command.name)])
    scene.pin(id=who.id)
    class_id = class_id or _pick_class(scene, who, command.guided)
    of_class = rules.classes[class_id]
    abilities = _roll_abilities(scene, who, of_class, command.guided)
    hp = max(1, abilities["toughness"] + scene.roll("hp", str(of_class.hit_die), who))
    pools = {id: _full(scene.roll(id, pool_die(rules, id, of_class, favors), who)) for id in rules.pools}
    create(
        scene,
        who,
        name=command.name,
        class_id=class_id,
        class_name=of_class.name,
        favors=favors,
        abilities=abilities,
        hp=hp,
        max_hp=hp,
        pools=pools,
        powers=_full(abilities["presence"] + scene.roll(POWERS, POWERS_DIE, who)),
        silver=max(0, scene.roll("silver", str(of_class.silver), who)),
        notes=command.notes,
        refs=refs,
    )
    _Outfitting(scene, who, of_class, command.guided).run()


def _full(total: int) -> Pool:
    return Pool(current=max(0, total), max=max(0, total))


def _pick_class(scene: Scene, who: Character, guided: bool) -> str:
    classes = scene.rules.classes
    options = [id for id, each in classes.items() if each.drawn or guided]
    if not options:
        raise Refused("unavailable", "The campaign's packs have no class to draw.", "Name one as `class`.")
    if guided:
        return scene.choose(
            "class", who, options, lambda: ("Which class?", {id: classes[id].name or id for id in options})
        )
    return options[scene.roll("class", f"d{len(options)}", who) - 1]


def _roll_abilities(scene: Scene, who: Character, of_class: CharacterClass, guided: bool) -> dict[str, int]:
    plain: list[str] = list(ABILITIES)
    for pick in range(1, of_class.best_abilities + 1):
        if guided:
            prompt = (
                "Which ability rolls 4d6 and drops the lowest?",
                {each: each.capitalize() for each in plain},
            )
            plain.remove(scene.choose(_numbered("best", pick), who, plain, lambda prompt=prompt: prompt))
        else:
            plain.pop(scene.roll("best", f"d{len(plain)}", who) - 1)
    abilities: dict[str, int] = {}
    for ability in ABILITIES:
        dice = str(of_class.abilities.get(ability, "3d6"))
        total = scene.roll(ability, dice if ability in plain else dice.replace("3d6", "4d6dl1", 1), who)
        abilities[ability] = LOWEST_ABILITY + sum(total > highest for highest in _HIGHEST_TOTALS)
    return abilities


def _numbered(question: str, pick: int) -> str:
    return question if pick == 1 else f"{question}-{pick}"


class _Outfitting:
    """Gear and features. The equipment tables are rolled before the weapon and armor, but listed after."""

    def __init__(self, scene: Scene, who: Character, of_class: CharacterClass, guided: bool) -> None:
        self.scene, self.who, self.of_class, self.guided = scene, who, of_class, guided
        self.rules, self.creation = scene.rules, scene.rules.creation

    def run(self) -> None:
        scene, who, of_class, creation = self.scene, self.who, self.of_class, self.creation
        self.reach("creation.class", "creation.abilities", "creation.scores")
        gear = [follow(scene, who, grant) for grant in creation.gear]
        rows = [(id, row(self.rules, id, roll_on(scene, who, id))) for id in creation.tables]
        gear += [self.picked(id, follow(scene, who, grant)) for id, grant in rows]
        self.reach("creation.equipment")
        types = {self.rules.items[drawn.item].type for drawn in gear if drawn}
        has_scroll = "scroll" in types
        weapon = self.equip(
            "weapon", creation.weapons, (has_scroll and of_class.scroll_weapon) or of_class.weapon
        )
        if weapon and (kind := self.rules.items[weapon.item].ammo):
            shots = next(
                id for id, item in self.rules.items.items() if item.type == "ammo" and item.kind == kind
            )
            self.take(self.picked("ammo", Drawn(shots, max(0, scene.roll("ammo", str(creation.ammo), who)))))
            self.reach("creation.ammo")
        self.reach("creation.weapon")
        self.equip("armor", creation.armor, (has_scroll and of_class.scroll_armor) or of_class.armor)
        self.reach("creation.armor", "creation.scroll")
        for drawn in gear:
            self.take(drawn)
        if "shield" in types:
            self.reach("creation.shield")
        self.reach("creation.gear")
        self.features()
        self.reach("creation.features")

    def reach(self, *points: Moment) -> None:
        for point in points:
            fire(self.scene, self.who, point, guided=self.guided)

    def picked(self, question: str, drawn: Drawn | None) -> Drawn | None:
        return pick_instead(self.scene, self.who, question, drawn) if drawn and self.guided else drawn

    def take(self, drawn: Drawn | None, equipped: bool = False) -> None:
        if drawn:
            goods = Goods(drawn.item, self.rules.items[drawn.item])
            receive(self.scene, self.who, goods, quantity=drawn.quantity, equipped=equipped)

    def equip(self, name: str, table: str | None, dice: int | str) -> Drawn | None:
        if table is None:
            return None
        grant = row(self.rules, table, self.scene.roll(name, str(dice), self.who))
        drawn = self.picked(name, follow(self.scene, self.who, grant))
        self.take(drawn, equipped=True)
        return drawn

    def features(self) -> None:
        scene, who = self.scene, self.who
        table, picked = self.rules.features_of(who.class_id), list[str]()
        for pick in range(1, min(self.of_class.picks, len(table)) + 1):
            options = [id for id in table if id not in picked]
            id = options[scene.roll("feature", f"d{len(options)}", who) - 1]
            picked.append(
                pick_feature(scene, who, _numbered("feature", pick), id, options) if self.guided else id
            )
        learn(scene, who, *picked)


class GetBetter(OnCharacter):
    """Get better: roll for more HP, for each ability, for what is found, and for the class's own part."""

    action: Literal["get-better"] = "get-better"


@action(
    "advancement", check=checking(require_able, require_player_character), examples=({"character": "vatan"},)
)
def get_better(scene: Scene, command: GetBetter) -> None:
    who = scene.character(command.character)
    if scene.roll("growth", "6d10", who) >= who.max_hp:
        scene.emit(MaxHpChanged(character=who.id, change=scene.roll("hp", "d6", who)))
    for ability in ABILITIES:
        face, value = scene.roll(ability, "d6", who), who.abilities.get(ability, 0)
        change = -1 if face == 1 or face < value else 1
        if LOWEST_ABILITY <= value + change <= HIGHEST_ABILITY:
            scene.emit(AbilityChanged(character=who.id, ability=ability, change=change))
    fire(scene, who, "get-better")
