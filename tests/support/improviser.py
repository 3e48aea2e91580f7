"""Makes up commands for any action, most of them possible and some not, from a campaign's present state."""

ABILITIES = ("strength", "agility", "presence", "toughness")
NAMES = ("Vatan", "Urm", "Grit", "Agnes", "Moss", "Ödön")
ANSWERS = {
    "fate": ("reroll", "cancel", "lower", "succeed"),
    "maximum": ("omen", "tooth"),
    "ward": ("reduce",),
    "shield": ("sacrifice",),
    "death": ("prevent",),
    "regain": ("necessity",),
}
CURSE = {"name": "Grave chill", "modifiers": [{"to": "dr", "rolls": "presence", "value": 2}]}
EDITS = {
    "hp.current": (-1, 0, 1),
    "abilities.agility": (-3, 3),
    "conditions.infected": (True, False),
    "silver": (300,),
}
FREQUENT = (
    "attack",
    "defend",
    "defend",
    "take-damage",
    "test",
    "start-combat",
    "use-power",
    "use-decoction",
)


class Improviser:
    def __init__(self, game, rng):
        self.game, self.rng, self.rules = game, rng, game.rules()
        self.world = game.reader().world()
        self.everyone = [self.world.character(id) for id in self.world.campaign.roster]
        self.declared = {action.name: action for action in game.actions() if action.rule}

    def chance(self, odds):
        return self.rng.random() < odds

    def pick(self, choices, otherwise="nothing"):
        return self.rng.choice(list(choices) or [otherwise])

    def someone(self, *kinds):
        return self.pick(who.id for who in self.everyone if not kinds or who.kind in kinds)

    def several(self):
        return [
            who.id for who in self.rng.sample(self.everyone, min(len(self.everyone), self.rng.randint(1, 4)))
        ]

    def sheet(self):
        """A character with a class, its features, and gear of every kind."""
        rules, rng = self.rules, self.rng
        feature = self.pick(rules.features)
        class_id = rules.features[feature].class_id if self.chance(0.85) else self.pick(rules.classes)
        features = [
            id
            for id in {feature: 0, self.pick(rules.features_of(class_id)): 0}
            if id in rules.features_of(class_id)
        ]
        kinds = (
            "weapon",
            "scroll",
            "scroll",
            "decoction",
            "decoction",
            "equipment",
            "shield",
            "ammo",
            "armor",
        )
        items = [self.pick(id for id, item in rules.items.items() if item.type == kind) for kind in kinds]
        items = [{"item": item, "quantity": rng.choice((1, 1, 3))} for item in items]
        items[0].update(equipped=self.chance(0.9), broken=self.chance(0.1))
        items[6].update(equipped=self.chance(0.5))
        return {
            "name": rng.choice(NAMES),
            "class": class_id,
            "features": features,
            "hp": rng.randint(1, 12),
            "abilities": {ability: rng.randint(-2, 3) for ability in ABILITIES},
            "pools": {pool: rng.randint(0, 3) for pool in rules.pools},
            "powers": rng.randint(0, 4),
            "silver": 100,
            "conditions": {"infected": self.chance(0.15)},
            "items": items[: rng.randint(6, 9)],
        }

    def command(self):
        rng = self.rng
        actor = self.someone("character", "companion") if self.chance(0.85) else self.someone("creature")
        if self.chance(0.3):
            actor = self.pick((each.id for each in self.everyone if each.follow_ups), actor)
        who = self.world.character(actor)
        offered = [offer.action for offer in self.game.sheet(actor).actions] if who.exists else []
        if sum(each.kind == "character" and each.status == "alive" for each in self.everyone) < 2:
            name = "add-character"
        elif not any(each.kind == "creature" for each in self.everyone) and self.chance(0.15):
            name = "add-creature"
        elif who.kind == "creature" and self.chance(0.6):
            name = self.pick(
                [each for each in offered if each == "morale" or each in self.rules.actions], "heal"
            )
        elif who.follow_ups and self.chance(0.6):
            name = "broken" if who.owes("broken") else rng.choice((who.follow_ups[0].action, "dismiss"))
        elif self.world.campaign.combat and self.chance(0.3):
            name = rng.choice(("turn-boundary",) * 6 + ("join-combat", "leave-combat", "end-combat"))
        elif self.chance(0.25):
            name = self.pick(
                [each for each in offered if each in self.rules.actions or each == "create-companion"], "test"
            )
        else:
            name = rng.choice(FREQUENT if self.chance(0.35) else list(self.declared))
        fields = self.declared[name].command.model_fields
        command = {"action": name, **({"character": actor} if "character" in fields else {})}
        if "target" in fields:
            command["target"] = self.someone()
        if "omen" in fields and self.chance(0.1):
            command["omen"] = True
        if "grace" in fields and any(each.effect == "grace" for each in who.effects):
            command["grace"] = "test"
        command |= self.parameters(name, who)
        if self.chance(0.5):
            command["answers"] = {
                name: rng.choice(each) for name, each in ANSWERS.items() if self.chance(0.5)
            }
        if self.chance(0.2):
            command["dice"] = (
                {"test": [rng.choice((1, 1, 20, 20, 2, 19))]} if self.chance(0.7) else [rng.randint(1, 6)]
            )
        if self.chance(0.05):
            command["secret"] = True
        return command

    def parameters(self, action, who):
        rng, rules, pick = self.rng, self.rules, self.pick

        def carried(kind=None):
            return pick(copy.id for copy in who.inventory if kind is None or copy.item.startswith(kind))

        acting = [id for id, creature in rules.creatures.items() if creature.actions]

        def fed():
            return rng.choice(
                [{}, {"fed": True}, {"fed": False}, {"fed": "rations"}, {"fed": {who.id: False}}]
            )

        makers = {
            "add-character": self.sheet,
            "import-characters": lambda: {"sheets": [self.sheet()]},
            "create-character": lambda: {"name": rng.choice(NAMES), "guided": self.chance(0.3)},
            "add-creature": lambda: {
                "creature": pick([*rules.creatures, *acting * 3]),
                "count": rng.randint(1, 2),
            },
            "rename": lambda: {"name": rng.choice(NAMES)},
            "return": lambda: {"character": pick(self.world.campaign.retired)},
            "test": lambda: {"ability": rng.choice(ABILITIES), "dr": rng.choice((8, 12, 16))},
            "defend": lambda: (
                {"attacker": self.someone("creature")} if self.chance(0.3) else {"damage": "d6"}
            ),
            "take-damage": lambda: {
                "amount": rng.choice((1, 2, max(who.hp, 1), "d4")),
                "direct": self.chance(0.5),
            },
            "treat": lambda: {
                "target": pick(each.id for each in self.everyone if each.hemorrhage or each.infected)
            },
            "heal": lambda: {"amount": rng.choice((1, "d6"))},
            "rest": lambda: {"length": rng.choice(("short", "long"))},
            "restore": lambda: {"pool": pick([*rules.pools, "powers"]), "amount": 1},
            "spend": lambda: {"use": rng.choice(("lucky-break", "resist"))},
            "apply": lambda: {
                "effect": pick([CURSE, *rules.effects]),
                "duration": pick(["2 rounds", "1 hour"]),
            },
            "dispel": lambda: {"effect": pick(each.id for each in who.effects)},
            "dismiss": lambda: {"follow_up": pick(each.action for each in who.follow_ups)},
            "advance": lambda: {pick(["rounds", "minutes", "hours", "days"]): rng.randint(1, 3), **fed()},
            "new-day": fed,
            "start-combat": lambda: {pick(["order", "combatants"]): self.several()},
            "turn-boundary": lambda: {"round": self.chance(0.3)},
            "lookup": lambda: {"table": pick(rules.tables)},
            "edit": lambda: {"set": {(path := pick(EDITS)): rng.choice(EDITS[path])}},
            "use-power": lambda: {"scroll": carried("scrolls"), "targets": self.several()[:2], "dr": 6},
            "use-decoction": lambda: {"decoction": carried("decoctions")},
            "gain": lambda: {
                "item": pick([*rules.items, {"name": "Widowmaker", "like": "sword", "uses": 2}])
            },
            "buy": lambda: {"item": pick(rules.items)},
            "give": lambda: pick([{"item": carried()}, {"silver": 5}, {"all": True}]),
            "repair": lambda: {
                "item": pick(c.id for c in who.inventory if c.broken or c.tiers_lost),
                "silver": 5,
            },
            "roll": lambda: {"expression": "2d6"},
            "morale": lambda: {"character": self.someone("creature")},
            "note": lambda: {"text": "It rains."},
            "configure": lambda: pick(
                [
                    {"misery_die": "d2"},
                    {"packs": ["by-the-book"]},
                    {"packs": ["fortune-and-necessity"]},
                    {"drop": [rules.packs[-1].id]},
                ]
            ),
            **dict.fromkeys(("lose", "sell", "use"), lambda: {"item": carried()}),
            **dict.fromkeys(
                ("equip", "unequip"), lambda: {"item": carried(pick(["armor", "weapons", "shields"]))}
            ),
        }
        return makers.get(action, dict)()

    def change_to(self, line):
        """What an amend of an entry might set."""
        changes = [{"answers": {name: self.rng.choice(each)}} for name, each in ANSWERS.items() if line.tests]
        changes += [{name: self.someone()} for name in ("character", "target") if name in line.command] * 2
        changes += [{"dr": self.rng.choice((2, 19))}] * 4 * bool(line.tests)
        changes += [{"amount": self.rng.randint(1, 6)}] * 4 * ("amount" in line.command)
        for roll in line.rolls[:3]:
            changes.append({"dice": {roll.name: [self.rng.randint(1, sides) for sides in roll.sides]}})
        return self.pick(changes, {"amount": 1})
