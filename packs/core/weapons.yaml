items:
  weapons.femur: {type: weapon, damage: d4, price: 0}
  weapons.staff: {type: weapon, damage: d4, two_handed: true, price: 5}
  weapons.shortsword: {type: weapon, damage: d4, price: 20}
  weapons.knife: {type: weapon, damage: d4, price: 10}
  weapons.warhammer: {type: weapon, damage: d6, price: 30}
  weapons.sword: {type: weapon, damage: d6, price: 30}
  weapons.bow: {type: weapon, damage: d6, ranged: true, two_handed: true, ammo: arrows, price: 25}
  weapons.flail: {type: weapon, damage: d8, price: 35}
  weapons.crossbow: {type: weapon, damage: d8, ranged: true, two_handed: true, ammo: bolts, price: 40}
  weapons.zweihander: {type: weapon, damage: d10, two_handed: true, flags: [no-powers], price: 60}

  weapons.battle-axe: {type: weapon, damage: d8, price: 35}
  weapons.club: {type: weapon, damage: d6, price: 10}
  weapons.handaxe: {type: weapon, damage: d6, price: 15}
  weapons.mace: {type: weapon, damage: d6, price: 25}
  weapons.shortbow: {type: weapon, damage: d4, ranged: true, two_handed: true, ammo: arrows, price: 13}
  weapons.sling: {type: weapon, damage: d4, ranged: true, price: 8}
  weapons.whip: {type: weapon, damage: d2, price: 5}
  weapons.meat-cleaver: {type: weapon, damage: d4, price: 15}
  weapons.unarmed: {type: weapon, damage: d2, flags: [always-at-hand]}
  weapons.improvised: {type: weapon, damage: d4, flags: [always-at-hand]}

  weapons.brown-scimitar:
    type: weapon
    damage: d6
    attack_dr: -2
    defense_dr: -2
    triggers:
      - when: hit
        steps: [{roll: d6, as: sepsis, results: {1: [{report: {sepsis: true}}, {apply: sepsis, to: target}]}}]
  weapons.old-sigurds-sling: {type: weapon, damage: 2d4, ranged: true}
  weapons.shoe-of-deaths-horse:
    type: weapon
    damage: d4
    ranged: true
    attack_dr: -2
    triggers:
      - when: hit
        steps: [{roll: d6, as: skull, results: {1: [{report: {skull_smashed: true}}]}}]
  weapons.blade-of-your-ancestors: {type: weapon, damage: d6+1, attack_dr: -2, defense_dr: -2}
  weapons.eurekia:
    type: weapon
    damage: 2d6
    two_handed: true
    flags: [drawn-once-a-fight]
    triggers:
      - when: attack
        steps: [{roll: d6, as: curse, results: {1: [{report: {cursed: true}}, {kill: hamfund}, {lose: this}]}}]
  weapons.snake-skin-dagger:
    type: weapon
    damage: d4
    triggers:
      - when: dealt
        steps: [{roll: $die, results: {1: [{report: {poisoned: true}}, {kill: target}]}}]
  weapons.shepherds-crook: {type: weapon, damage: 2d4, two_handed: true}

  armor.light: {type: armor, tier: 1, price: 20}
  armor.medium: {type: armor, tier: 2, price: 100}
  armor.heavy: {type: armor, tier: 3, price: 200}
  shields.shield: {type: shield, price: 20}
  ammo.arrows: {type: ammo, kind: arrows, price: 10, bundle: 20}
  ammo.bolts: {type: ammo, kind: bolts, price: 10, bundle: 10}
