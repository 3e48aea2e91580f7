companions:
  ancient-gore-hound: {hp: 10, attack: d6, attack_dr: 10, actions: [companion-attack]}
  hawk:
    hp: 8
    attack: d4
    attack_dr: 10
    actions: [companion-attack]
    modifiers: [{to: dr, rolls: defense, value: -2}]
  poltroon: {hp: 1, aura: {rounds: 2, modifiers: [{to: roll, rolls: [attack, defense], value: 2}]}}
  barbarister: {hp: 1}
  hamfund: {hp: 1}

creatures:
  berserker: {hp: 13, morale: 9, armor: d2, attack: [d8, d6, d6, d10], hit_dr: 10, notes: Two attacks a round.}
  blood-drenched-skeleton:
    hp: 7
    morale: 8
    attack: d4
    notes: d2 unarmed. Piercing attacks are at DR 14. One blow of 5 or more destroys it.
  goblin: {hp: 6, morale: 7, armor: d2, attack: d4, hit_dr: 14, dodge_dr: 14}
  grotesque:
    hp: 18
    armor: d6
    attack: d6
    hit_dr: 10
    notes: On 1–2 of a d6 each round, a d8 beam with no defense.
  lich: {hp: 15, armor: d4, attack: d6, notes: "Paralyses, with Presence DR 14 each round. Blocks powers nearby."}
  scum: {hp: 7, morale: 8, attack: d4, notes: Toughness DR 10 or infected.}
  troll: {hp: 32, armor: d2, attack: 2d6, hit_dr: 10}
  undead-doll: {hp: 11, armor: d2, attack: d4, notes: "Presence DR 12 at the start, or lose d4 rounds."}
  wickhead: {hp: 10, morale: 7, attack: d4, notes: Infects 1 time in 4.}
  wraith:
    hp: 15
    attack: d4
    hit_dr: 14
    notes: Acts first. Its touch costs 1 Strength, Agility and Presence for the fight.
  wyvern:
    hp: 25
    morale: 10
    armor: d4
    attack: d6
    notes: Bites 60% of the time. Otherwise it stings, for Toughness DR 14 or an hour's paralysis.
  zombie: {hp: 7, armor: d2, attack: d2, notes: "If bitten, Toughness DR 8 or dead within 2 days."}
  dog: {hp: d6+2, attack: d4, actions: [companion-attack]}
  monkey: {hp: d4+2, attack: d4, actions: [companion-attack]}
