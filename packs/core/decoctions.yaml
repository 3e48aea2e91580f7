# The amount and duration are rolled before the drinker's test, whatever comes of it.
items:
  decoctions.red-poison:
    type: decoction
    price: 20
    bundle: 3
    use:
      - {roll: d10, as: amount}
      - {test: toughness, dr: 12, who: target, failure: [{damage: $amount, direct: true}]}
  decoctions.ezumiels-vapor:
    type: decoction
    use:
      - {roll: d4, as: duration}
      - {test: toughness, dr: 14, who: target, failure: [{apply: hallucinating, to: target, duration: $duration hours}]}
  decoctions.southern-frog-stew:
    type: decoction
    use:
      - {roll: d4, as: duration}
      - {test: toughness, dr: 14, who: target, failure: [{apply: vomiting, to: target, duration: $duration hours}]}
  decoctions.elixir-vitalis:
    type: decoction
    price: 30
    bundle: d4
    use:
      - {roll: d6, as: amount}
      - {heal: $amount, to: target}
      - {dispel: infection, to: target}
  decoctions.spider-owl-soup:
    type: decoction
    use: [{apply: spider-owl, to: target, duration: 30 minutes}]
  decoctions.fernors-philtre:
    type: decoction
    use:
      - {apply: philtre, to: target, duration: d4 hours}
      - {dispel: infection, to: target}
  decoctions.hyphos-enervating-snuff:
    type: decoction
    use: [{apply: berserk, to: target}]
  decoctions.black-poison:
    type: decoction
    price: 20
    bundle: 3
    use:
      - {roll: d6, as: amount}
      - test: toughness
        dr: 14
        who: target
        failure: [{damage: $amount, direct: true}, {apply: blind, to: target, duration: 1 hour}]
