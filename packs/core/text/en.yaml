pools.omens: Omens

classes.esoteric-hermit: Esoteric Hermit
classes.fanged-deserter: Fanged Deserter
classes.gutterborn-scum: Gutterborn Scum
classes.heretical-priest: Heretical Priest
classes.occult-herbmaster: Occult Herbmaster
classes.wretched-royalty: Wretched Royalty
classes.classless: Classless

features.master-of-fate: Master of Fate
features.book-of-boiling-blood: A Book of Boiling Blood
features.speaker-of-truths: Speaker of Truths
features.initiate-of-the-invisible-college: Initiate of the Invisible College
features.bard-of-the-undying: Bard of the Undying
features.hawk-as-weapon: Hawk as Weapon
features.crumpled-monster-mask: Crumpled Monster Mask
features.brown-scimitar: The Brown Scimitar of Galgenbeck
features.wizard-teeth: Wizard Teeth
features.old-sigurds-sling: Old Sigûrd's Sling
features.ancient-gore-hound: Ancient Gore-Hound
features.shoe-of-deaths-horse: The Shoe of Death's Horse
features.cowards-jab: Coward's Jab
features.filthy-fingersmith: Filthy Fingersmith
features.abominable-gob-lobber: Abominable Gob Lobber
features.escaping-fate: Escaping Fate
features.excretal-stealth: Excretal Stealth
features.dodging-death: Dodging Death
features.sacred-shepherds-crook: Sacred Shepherd's Crook
features.stolen-mitre: Stolen Mitre
features.list-of-sins: List of Sins
features.blasphemous-nechrubel-bible: The Blasphemous Nechrubel Bible
features.stones-of-thel-emas: Stones from Thel-Emas' Lost Temple
features.crucifix: Crucifix
features.blade-of-your-ancestors: The Blade of Your Ancestors
features.poltroon: Poltroon the Court Jester
features.barbarister: Barbarister the Incredible Horse
features.hamfund: Hamfund the Squire
features.snake-skin-gift: The Snake-Skin Gift
features.horn-of-the-schleswig-lords: Horn of the Schleswig Lords

counters.teeth: Wizard Teeth

actions.bite: Bite
actions.rattle-teeth: Rattle the teeth
actions.cowards-jab: Coward's Jab
actions.gob-lob: Lob a gob
actions.companion-attack: Companion attack
actions.fingersmith: Fingersmith
actions.escape-fate: Escape fate
actions.dodge-death: Dodge death
actions.find-the-way: Find the way
actions.boiling-blood: Boiling blood
actions.speak-truth: Speak a truth
actions.invisible-college: Invisible College
actions.read-sins: Read the sins
actions.read-bible: Read the Bible
actions.quick-rest: Quick rest
actions.cast-stones: Cast the stones
actions.blow-horn: Blow the horn
actions.brew: Brew
actions.beam: Beam
actions.dread: Dread

items.decoctions.red-poison: Red Poison
items.decoctions.ezumiels-vapor: Ezumiels Vapor
items.decoctions.southern-frog-stew: Southern Frog Stew
items.decoctions.elixir-vitalis: Elixir Vitalis
items.decoctions.spider-owl-soup: Spider-Owl Soup
items.decoctions.fernors-philtre: Fernor's Philtre
items.decoctions.hyphos-enervating-snuff: Hyphos' Enervating Snuff
items.decoctions.black-poison: Black Poison
items.equipment.backpack: Backpack
items.equipment.bear-trap: Bear trap
items.equipment.blanket: Blanket
items.equipment.bomb: Bomb
items.equipment.caltrops: Caltrops
items.equipment.chain: Heavy chain
items.equipment.chalk: Chalk
items.equipment.chewing-tobacco: Chewing tobacco
items.equipment.crowbar: Crowbar
items.equipment.firesteel: Firesteel
items.equipment.food: Dried food
items.equipment.grappling-hook: Grappling hook
items.equipment.hammer: Hammer
items.equipment.iron-hook: Large iron hook
items.equipment.iron-nails: Iron nails
items.equipment.ladder: Ladder
items.equipment.lantern: Lantern
items.equipment.lantern-oil: Lantern oil
items.equipment.lard: Lard
items.equipment.lockpicks: Lockpicks
items.equipment.magnesium-strip: Magnesium strip
items.equipment.manacles: Manacles
items.equipment.mattress: Mattress
items.equipment.medicine-chest: Medicine chest
items.equipment.metal-file: Metal file
items.equipment.mirror: Mirror
items.equipment.muzzle: Muzzle
items.equipment.noose: Noose
items.equipment.perfume: Exquisite perfume
items.equipment.preserved-corpse: Preserved corpse
items.equipment.rope: Rope
items.equipment.sack: Sack
items.equipment.salt: Salt
items.equipment.scissors: Scissors
items.equipment.sharp-needle: Sharp needle
items.equipment.silver-crucifix: Silver crucifix
items.equipment.tent: Tent
items.equipment.toolbox: Toolbox
items.equipment.torch: Torch
items.equipment.waterskin: Waterskin
items.equipment.wooden-crucifix: Wooden crucifix
items.equipment.small-wagon: Small wagon
items.equipment.donkey: Donkey
items.equipment.dog: Dog
items.equipment.wild-dog: Wild dog
items.equipment.horse: Horse
items.equipment.mule: Mule
items.equipment.tame-rat: Tame rat
items.equipment.monkey: Monkey
items.services.hospice-night: Night in a hospice
items.services.drink: Drink
items.services.meal: Meal
items.scrolls.unclean.palms-open-the-southern-gate: Palms Open the Southern Gate
items.scrolls.unclean.tongue-of-eris: Tongue of Eris
items.scrolls.unclean.te-le-kin-esis: Te-le-kin-esis
items.scrolls.unclean.lucy-fires-levitation: Lucy-fires Levitation
items.scrolls.unclean.daemon-of-capillaries: Daemon of Capillaries
items.scrolls.unclean.nine-violet-signs-unknot-the-storm: Nine Violet Signs Unknot the Storm
items.scrolls.unclean.metzhuotl-blind-your-eye: Metzhuotl Blind Your Eye
items.scrolls.unclean.eyelid-blinds-the-mind: Eyelid Blinds the Mind
items.scrolls.unclean.death: Death
items.scrolls.unclean.foul-psychopomp: Foul Psychopomp
items.scrolls.sacred.grace-of-a-dead-saint: Grace of a Dead Saint
items.scrolls.sacred.grace-for-a-sinner: Grace for a Sinner
items.scrolls.sacred.whispers-pass-the-gate: Whispers Pass the Gate
items.scrolls.sacred.aegis-of-sorrow: Aegis of Sorrow
items.scrolls.sacred.unmet-fate: Unmet Fate
items.scrolls.sacred.bestial-speech: Bestial Speech
items.scrolls.sacred.false-dawn-nights-chariot: False Dawn/Night's Chariot
items.scrolls.sacred.hermetic-step: Hermetic Step
items.scrolls.sacred.roskoes-consuming-glare: Roskoe's Consuming Glare
items.scrolls.sacred.enochian-syntax: Enochian Syntax
items.weapons.femur: Femur
items.weapons.staff: Staff
items.weapons.shortsword: Shortsword
items.weapons.knife: Knife
items.weapons.warhammer: Warhammer
items.weapons.sword: Sword
items.weapons.bow: Bow
items.weapons.flail: Flail
items.weapons.crossbow: Crossbow
items.weapons.zweihander: Zweihänder
items.weapons.battle-axe: Battle axe
items.weapons.club: Club
items.weapons.handaxe: Handaxe
items.weapons.mace: Mace
items.weapons.shortbow: Shortbow
items.weapons.sling: Sling
items.weapons.whip: Whip
items.weapons.meat-cleaver: Meat cleaver
items.weapons.unarmed: Unarmed
items.weapons.improvised: Improvised weapon
items.weapons.brown-scimitar: The Brown Scimitar of Galgenbeck
items.weapons.old-sigurds-sling: Old Sigûrd's Sling
items.weapons.shoe-of-deaths-horse: The Shoe of Death's Horse
items.weapons.blade-of-your-ancestors: The Blade of Your Ancestors
items.weapons.eurekia: Eurekia
items.weapons.snake-skin-dagger: Snake-Skin Dagger
items.weapons.shepherds-crook: Sacred Shepherd's Crook
items.armor.light: Light armor
items.armor.medium: Medium armor
items.armor.heavy: Heavy armor
items.shields.shield: Shield
items.ammo.arrows: Arrows
items.ammo.bolts: Bolts

effects.clarity: Clarity
effects.horn: Blare of the horn
effects.grace: Grace for a Sinner
effects.unseen: Unseen
effects.dizzy: Dizziness
effects.blessed: Blessing
effects.philtre: Fernor's Philtre
effects.berserk: Berserk
effects.sepsis: Sepsis
effects.aegis: Aegis of Sorrow
effects.daemon: Daemon of Capillaries
effects.asleep: Sleep
effects.paralysis: Paralysis
effects.transfixed: Numbing touch
effects.drained: Draining touch
effects.rot: Grave rot
effects.blind: Blindness
effects.confused: Confusion
effects.telekinesis: Te-le-kin-esis
effects.levitating: Levitation
effects.bestial-speech: Bestial Speech
effects.false-dawn: False Dawn/Night's Chariot
effects.hermetic-step: Hermetic Step
effects.hallucinating: Hallucinations
effects.vomiting: Nausea
effects.spider-owl: Spider-Owl Soup

companions.ancient-gore-hound: Ancient Gore-Hound
companions.hawk: Hawk
companions.poltroon: Poltroon
companions.barbarister: Barbarister
companions.hamfund: Hamfund

creatures.berserker: Berserker
creatures.blood-drenched-skeleton: Blood-drenched skeleton
creatures.goblin: Goblin
creatures.grotesque: Grotesque
creatures.lich: Lich
creatures.scum: Scum
creatures.troll: Troll
creatures.undead-doll: Undead doll
creatures.wickhead: Wickhead
creatures.wraith: Wraith
creatures.wyvern: Wyvern
creatures.zombie: Zombie
creatures.dog: Dog
creatures.monkey: Monkey

tables.weapons: Weapons
tables.armor: Armor
tables.equipment-1: Starting equipment 1
tables.equipment-2: Starting equipment 2
tables.equipment-3: Starting equipment 3
tables.unclean-scrolls: Unclean scrolls
tables.sacred-scrolls: Sacred scrolls
tables.decoctions: Decoctions
tables.catastrophe: Arcane catastrophe
tables.terrible-traits: Terrible traits
tables.broken-bodies: Broken bodies
tables.bad-habits: Bad habits

everyone.backlash: Backlash
everyone.finds: What is found

groups.combat: Combat
groups.hit-points: Hit points
groups.broken: Broken
groups.tests: Tests
groups.powers: Powers and decoctions
groups.effects: Effects
groups.days: Days and rest
groups.gear: Gear and silver
groups.advancement: Getting better
groups.characters: Characters
groups.table: The table
groups.weapon: Weapons
groups.armor: Armor
groups.shield: Shields
groups.ammo: Ammunition
groups.scroll.unclean: Unclean scrolls
groups.scroll.sacred: Sacred scrolls
groups.equipment: Equipment
groups.decoction: Decoctions
