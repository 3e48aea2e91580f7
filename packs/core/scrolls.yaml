items:
  scrolls.unclean.palms-open-the-southern-gate:
    {type: scroll, kind: unclean, price: 50, targets: d2, use: [{damage: d8, as: amount}]}
  scrolls.unclean.tongue-of-eris:
    {type: scroll, kind: unclean, price: 50, targets: 1, use: [{apply: confused, to: target, duration: 10 minutes}]}
  scrolls.unclean.te-le-kin-esis:
    type: scroll
    kind: unclean
    price: 50
    use:
      - {roll: d10, as: amount}
      - {roll: $amount x 10, as: feet}
      - {apply: telekinesis, to: target, duration: d6 minutes}
  scrolls.unclean.lucy-fires-levitation:
    {type: scroll, kind: unclean, price: 50, use: [{apply: levitating, to: target, duration: d10+presence rounds}]}
  scrolls.unclean.daemon-of-capillaries:
    type: scroll
    kind: unclean
    price: 50
    targets: 1
    use:
      - {roll: d4, as: amount}
      - {apply: daemon, to: target, duration: d6 rounds}
      - {damage: $amount}
  scrolls.unclean.nine-violet-signs-unknot-the-storm:
    {type: scroll, kind: unclean, price: 50, targets: d2, use: [{damage: d6, as: amount}]}
  scrolls.unclean.metzhuotl-blind-your-eye:
    {type: scroll, kind: unclean, price: 50, targets: 1, use: [{apply: unseen, to: target, duration: d6 rounds}]}
  scrolls.unclean.eyelid-blinds-the-mind:
    type: scroll
    kind: unclean
    price: 20
    targets: d5
    use:
      - {report: {resist_dr: 14}}
      - {test: none, dr: 14, who: target, failure: [{apply: asleep, to: target, duration: 1 hour}]}
  scrolls.unclean.death:
    {type: scroll, kind: unclean, price: 50, use: [{damage: 4d10, as: amount, shared: true}]}
  scrolls.unclean.foul-psychopomp:
    type: scroll
    kind: unclean
    price: 50
    use:
      - {roll: d4, as: amount}
      - {roll: d6, as: kind, results: {1-3: [{report: {summoned: skeletons}}], 4-6: [{report: {summoned: zombies}}]}}

  scrolls.sacred.grace-of-a-dead-saint:
    {type: scroll, kind: sacred, price: 50, targets: d2, use: [{roll: d10, as: amount}, {heal: $amount, to: target}]}
  scrolls.sacred.grace-for-a-sinner:
    {type: scroll, kind: sacred, price: 50, targets: 1, use: [{apply: grace, to: target, amount: d6}]}
  scrolls.sacred.whispers-pass-the-gate:
    {type: scroll, kind: sacred, price: 50, flags: [targets-the-dead], use: [{report: {questions: 3}}]}
  scrolls.sacred.aegis-of-sorrow:
    {type: scroll, kind: sacred, price: 50, targets: 1, use: [{apply: aegis, to: target, amount: 2d6}]}
  scrolls.sacred.unmet-fate:
    {type: scroll, kind: sacred, price: 50, targets: 1, flags: [targets-the-dead], use: [{report: {days_dead: 7}}]}
  scrolls.sacred.bestial-speech:
    {type: scroll, kind: sacred, price: 50, use: [{apply: bestial-speech, to: target, duration: d20 minutes}]}
  scrolls.sacred.false-dawn-nights-chariot:
    {type: scroll, kind: sacred, price: 20, use: [{apply: false-dawn, to: target, duration: 3d10 minutes}]}
  scrolls.sacred.hermetic-step:
    {type: scroll, kind: sacred, price: 50, use: [{apply: hermetic-step, to: target, duration: 2d10 minutes}]}
  scrolls.sacred.roskoes-consuming-glare:
    {type: scroll, kind: sacred, price: 50, targets: d4, use: [{damage: d8, as: amount}]}
  scrolls.sacred.enochian-syntax:
    {type: scroll, kind: sacred, price: 50, targets: 1, use: [{report: {commands: 1}}]}
