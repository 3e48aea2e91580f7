# Classes and features are in the order that the dice read them.
classes:
  esoteric-hermit:
    abilities: {strength: 3d6-2, presence: 3d6+2}
    hit_die: d4
    pools: {omens: d4}
    silver: d6x10
    weapon: d4
    armor: d2
    triggers:
      - when: creation.scroll
        steps:
          - {roll: d2, as: kind, results: {1: [{draw: unclean-scrolls}], 2: [{draw: sacred-scrolls}]}}
  fanged-deserter:
    abilities: {strength: 3d6+2, agility: 3d6-1, presence: 3d6-1}
    hit_die: d10
    silver: 2d6x10
    weapon: d10
    armor: d4
    modifiers: [{to: dr, rolls: agility, value: 2}]
    flags: [no-powers]
    actions: [bite]
  gutterborn-scum:
    abilities: {strength: 3d6-2}
    hit_die: d6
    silver: d6x10
    weapon: d6
    armor: d2
    modifiers: [{to: dr, rolls: [agility, presence], value: -2}]
    triggers: [{when: get-better, steps: [{learn: next, up_to: 2}]}]
  heretical-priest:
    abilities: {strength: 3d6-2, presence: 3d6+2}
    hit_die: d8
    pools: {omens: d4}
    silver: 3d6x10
    weapon: d8
    armor: d4
    modifiers: [{to: armor-limit, value: 1}]
  occult-herbmaster:
    abilities: {strength: 3d6-2, toughness: 3d6+2}
    hit_die: d6
    silver: 2d6x10
    weapon: d6
    armor: d2
    actions: [brew]
  wretched-royalty:
    hit_die: d6
    silver: 4d6x10
    weapon: d8
    armor: d3
    picks: 2
  classless:
    drawn: false
    best_abilities: 2
    hit_die: d8
    silver: 2d6x10
    weapon: d10
    armor: d4
    scroll_weapon: d6
    scroll_armor: d2

features:
  master-of-fate: {class: esoteric-hermit, actions: [find-the-way]}
  book-of-boiling-blood: {class: esoteric-hermit, actions: [boiling-blood]}
  speaker-of-truths: {class: esoteric-hermit, actions: [speak-truth]}
  initiate-of-the-invisible-college: {class: esoteric-hermit, actions: [invisible-college]}
  bard-of-the-undying: {class: esoteric-hermit, modifiers: [{to: roll, rolls: reaction, value: d4}]}
  hawk-as-weapon: {class: esoteric-hermit, companion: hawk}

  crumpled-monster-mask: {class: fanged-deserter, notes: The GM may call for morale each round.}
  brown-scimitar: {class: fanged-deserter, items: [weapons.brown-scimitar]}
  wizard-teeth: {class: fanged-deserter, actions: [rattle-teeth], counters: [teeth]}
  old-sigurds-sling: {class: fanged-deserter, items: [weapons.old-sigurds-sling]}
  ancient-gore-hound: {class: fanged-deserter, companion: ancient-gore-hound}
  shoe-of-deaths-horse: {class: fanged-deserter, items: [weapons.shoe-of-deaths-horse]}

  cowards-jab: {class: gutterborn-scum, actions: [cowards-jab]}
  filthy-fingersmith: {class: gutterborn-scum, actions: [fingersmith]}
  abominable-gob-lobber: {class: gutterborn-scum, actions: [gob-lob]}
  escaping-fate: {class: gutterborn-scum, triggers: [{when: spend, steps: [{offer: escape-fate}]}]}
  excretal-stealth: {class: gutterborn-scum, notes: Others notice them on Presence DR 16.}
  dodging-death: {class: gutterborn-scum, triggers: [{when: death, steps: [{offer: dodge-death}]}]}

  sacred-shepherds-crook: {class: heretical-priest, items: [weapons.shepherds-crook]}
  stolen-mitre: {class: heretical-priest, modifiers: [{to: dr, rolls: defense, value: -2}]}
  list-of-sins:
    class: heretical-priest
    actions: [read-sins]
    modifiers: [{to: roll, rolls: defense, value: 2, opt_in: sinner}]
  blasphemous-nechrubel-bible: {class: heretical-priest, actions: [read-bible]}
  stones-of-thel-emas: {class: heretical-priest, actions: [cast-stones]}
  crucifix: {class: heretical-priest, modifiers: [{to: roll, rolls: morale, value: presence}]}

  blade-of-your-ancestors: {class: wretched-royalty, items: [weapons.blade-of-your-ancestors]}
  poltroon:
    class: wretched-royalty
    companion: poltroon
    modifiers: [{to: roll, rolls: [attack, defense], value: 2, opt_in: poltroon, shared: true}]
  barbarister:
    class: wretched-royalty
    companion: barbarister
    modifiers: [{to: dr, rolls: presence, value: -2, opt_in: barbarister}]
  hamfund: {class: wretched-royalty, companion: hamfund, items: [weapons.eurekia]}
  snake-skin-gift: {class: wretched-royalty, items: [weapons.snake-skin-dagger]}
  horn-of-the-schleswig-lords: {class: wretched-royalty, actions: [blow-horn]}

counters:
  teeth: {max: 4, maximum_damage: tooth}
