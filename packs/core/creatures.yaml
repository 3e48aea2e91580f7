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
    notes: d2 unarmed. Piercing attacks are at DR 14.
    triggers: [{when: damaged, steps: [{roll: $damage, results: {5-1000000: [{kill: self}]}}]}]
  goblin: {hp: 6, morale: 7, armor: d2, attack: d4, hit_dr: 14, dodge_dr: 14}
  grotesque: {hp: 18, armor: d6, attack: d6, hit_dr: 10, actions: [beam]}
  lich:
    hp: 15
    armor: d4
    attack: d6
    notes: Blocks powers nearby.
    triggers: [{when: drew-blood, steps: [{apply: transfixed, to: target}]}]
  scum:
    hp: 7
    morale: 8
    attack: d4
    triggers:
      - when: drew-blood
        steps: [{test: toughness, dr: 10, who: target, failure: [{apply: infection, to: target}]}]
  troll: {hp: 32, armor: d2, attack: 2d6, hit_dr: 10}
  undead-doll: {hp: 11, armor: d2, attack: d4, actions: [dread]}
  wickhead:
    hp: 10
    morale: 7
    attack: d4
    triggers:
      - when: drew-blood
        steps: [{roll: d4, as: filth, results: {1: [{apply: infection, to: target}]}}]
  wraith:
    hp: 15
    attack: d4
    hit_dr: 14
    notes: Acts first.
    triggers: [{when: drew-blood, steps: [{apply: drained, to: target}]}]
  wyvern:
    hp: 25
    morale: 10
    armor: d4
    attack: d6
    triggers:
      - when: drew-blood
        steps:
          - roll: d10
            as: sting
            results:
              7-10: [{test: toughness, dr: 14, who: target, failure: [{apply: paralysis, to: target, duration: 1 hour}]}]
  zombie:
    hp: 7
    armor: d2
    attack: d2
    triggers:
      - when: drew-blood
        steps: [{test: toughness, dr: 8, who: target, failure: [{apply: rot, to: target}]}]
  dog: {hp: d6+2, attack: d4, actions: [companion-attack]}
  monkey: {hp: d4+2, attack: d4, actions: [companion-attack]}
