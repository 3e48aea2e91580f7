actions:
  bite:
    summary: Bite for d6 at Strength DR 10. On 1–2 of a d6 the enemy gets a free attack.
    says: bites[ $target]
    group: combat
    steps:
      - attack: {ability: strength, dr: 10, damage: d6}
        then: [{roll: d6, as: exposure, results: {1-2: [{report: {exposed: true}}]}}]
  rattle-teeth:
    summary: Roll 4d6. Each 6 is a charge that buys maximum damage, and old charges are lost.
    says: rattles the teeth
    group: combat
    steps:
      - {roll: 4d6, as: teeth, count: 6}
      - {adjust: teeth, set: $teeth}
  cowards-jab:
    summary: Jab with a one-handed melee weapon at Agility DR 10, for its damage + 3.
    says: jabs[ $target]
    group: combat
    steps: [{attack: {ability: agility, dr: 10, weapon: light, damage: 3, maximum: true}}]
  gob-lob:
    summary: Spit at Presence DR 8, d2 times a fight. A hit blinds for d4 rounds, and witnesses test Toughness.
    says: lobs a gob[ at $target]
    group: combat
    limit: {uses: d2, per: fight}
    steps:
      - test: presence
        dr: 8
        tags: attack
        success:
          - {roll: d4, as: rounds}
          - {apply: blind, to: target, duration: $rounds rounds}
          - {test: toughness, dr: 10, who: allies}
          - {test: toughness, dr: 12, who: enemies}
  companion-attack:
    summary: A companion attacks with a bare d20, for its own damage.
    says: attacks[ $target]
    group: combat
    steps: [{attack: {ability: none, tears_armor: true, tags: combat}}]
  fingersmith:
    summary: Pick a pocket or a lock at Agility DR 8.
    says: tries some light-fingered work
    steps: [{test: agility, dr: 8}]
  escape-fate:
    summary: Roll a d2 for each point spent. Each 1 gives a point back.
    says: tries to escape fate
    follow_up: true
    steps: [{roll: d2, as: escape, results: {1: [{adjust: pool, by: 1}]}}]
  dodge-death:
    summary: Roll a d2 on dying. On a 1, get up with d4 HP after 10 rounds.
    says: tries to dodge death
    group: broken
    follow_up: true
    steps:
      - roll: d2
        as: dodge
        results:
          1: [{revive: d4, rounds: 10}, {report: {result: alive}}]
          2: [{report: {result: dead}}]
  find-the-way:
    summary: Know the right way at Presence DR 8.
    says: looks for the way
    steps: [{test: presence, dr: 8}]
  boiling-blood:
    summary: Once a day, call d2 slayers unless an enemy passes DR 12. On 5–6 of a d6 they turn on you.
    says: opens the Book of Boiling Blood
    group: powers
    limit: {uses: 1}
    steps:
      - {roll: d2, as: slayers}
      - {roll: d6, as: loyalty, results: {1-4: [{report: {hostile: false}}], 5-6: [{report: {hostile: true}}]}}
      - {report: {enemy_dr: 12}}
  speak-truth:
    summary: Twice a day, give someone +4 on their next test.
    says: speaks a truth[ to $target]
    target: self
    limit: {uses: 2}
    steps: [{apply: clarity, to: target}]
  invisible-college:
    summary: Once a day, summon d2 scrolls of one kind. Each lasts for one use, or until dawn.
    says: calls on the Invisible College
    group: powers
    limit: {uses: 1}
    steps:
      - {roll: d2, as: count}
      - roll: d4
        as: kind
        results:
          1-2: [{draw: sacred-scrolls, times: $count, summoned: true, expires: dawn}]
          3-4: [{draw: unclean-scrolls, times: $count, summoned: true, expires: dawn}]
  read-sins:
    summary: Reveal evil creatures at Presence DR 10. Defend against them with `sinner`.
    says: reads the List of Sins
    steps: [{test: presence, dr: 10}]
  read-bible:
    summary: Once a day, roll a d6. Even gives the party five-minute rests until dawn; odd, d3 hallucinations.
    says: reads the Bible
    group: days
    limit: {uses: 1}
    steps:
      - roll: d6
        as: reading
        results:
          1: &haunted [{report: {result: haunted}}, {roll: d3, as: hallucinations}]
          2: &blessed [{report: {result: blessed}}, {apply: blessed, to: party}]
          3: *haunted
          4: *blessed
          5: *haunted
          6: *blessed
  quick-rest:
    summary: While blessed, rest five minutes for d4 HP.
    says: rests for five minutes
    group: days
    steps: [{heal: d4, rest: true}]
  cast-stones:
    summary: Ask the stones about danger at Presence DR 10. After a failure they are silent until dawn.
    says: casts the stones
    limit: {uses: 1, counts: failures}
    steps: [{test: presence, dr: 10}]
  blow-horn:
    summary: Once a day, test Presence DR 12 to make someone's next test outside combat succeed.
    says: blows the horn[ for $target]
    target: self
    limit: {uses: 1}
    steps: [{test: presence, dr: 12, success: [{apply: horn, to: target}]}]
  brew:
    summary: Once a day, brew two decoctions and share d4 doses between them. They keep for 24 hours.
    says: brews
    group: powers
    limit: {uses: 1}
    steps: [{draw: decoctions, times: 2, share: d4, expires: 24 hours}]
  beam:
    summary: A grotesque's roll for the round. On 1–2 of a d6 its beam hits the target for d8, with no defense.
    says: turns its gaze[ on $target]
    group: combat
    target: required
    steps: [{roll: d6, as: beam, results: {1-2: [{damage: d8}]}}]
  dread:
    summary: On meeting an undead doll, the target tests Presence DR 12 or loses d4 rounds.
    says: frightens[ $target]
    group: combat
    target: required
    steps: [{test: presence, dr: 12, who: target, failure: [{apply: paralysis, to: target, duration: d4 rounds}]}]
