effects:
  clarity: {stacks: true, modifiers: [{to: roll, value: 4, once: true}]}
  horn: {modifiers: [{to: success, rolls: noncombat, once: true}]}
  grace:
    stacks: true
    modifiers:
      - {to: roll, value: $amount, opt_in: grace-test, once: true}
      - {to: damage, value: $amount, opt_in: grace-damage, once: true}
  unseen:
    modifiers: [{to: roll, rolls: [attack, defense], value: 6}]
    triggers: [{when: damaged, steps: [{dispel: this}]}]

  dizzy: {duration: 1 hour, flags: [no-powers]}
  blessed: {duration: dawn, actions: [quick-rest]}
  philtre: {modifiers: [{to: dr, rolls: presence, value: -2}]}
  berserk: {duration: fight, modifiers: [{to: dr, rolls: defense, value: 2}], notes: Two attacks a round.}
  sepsis: {duration: 10 minutes, triggers: [{when: expire, steps: [{kill: self}]}]}
  aegis: {duration: 10 rounds, flags: [temporary-hp]}
  daemon: {triggers: [{when: round, steps: [{damage: d4, to: self}]}]}
  asleep: {flags: [cannot-act]}
  paralysis: {flags: [cannot-act]}
  transfixed:
    duration: fight
    flags: [cannot-act]
    notes: Presence DR 14 each round breaks free.
    triggers: [{when: round, steps: [{test: presence, dr: 14, success: [{dispel: this}]}]}]
  drained:
    duration: fight
    stacks: true
    modifiers: [{to: roll, rolls: [strength, agility, presence, defense], value: -1}]
  rot: {duration: 2 days, triggers: [{when: expire, steps: [{kill: self}]}]}

  # These only keep time. What they mean in play is the GM's.
  blind: {}
  confused: {}
  telekinesis: {}
  levitating: {}
  bestial-speech: {}
  false-dawn: {}
  hermetic-step: {}
  hallucinating: {}
  vomiting: {}
  spider-owl: {}
