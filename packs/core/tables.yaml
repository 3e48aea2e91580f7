tables:
  weapons:
    items:
      - weapons.femur
      - weapons.staff
      - weapons.shortsword
      - weapons.knife
      - weapons.warhammer
      - weapons.sword
      - weapons.bow
      - weapons.flail
      - weapons.crossbow
      - weapons.zweihander
  armor:
    items:
      - null
      - armor.light
      - armor.medium
      - armor.heavy
  equipment-1:
    items:
      - null
      - null
      - equipment.backpack
      - equipment.sack
      - equipment.small-wagon
      - equipment.donkey
  equipment-2:
    items:
      - equipment.rope
      - {item: equipment.torch, quantity: presence+4}
      - equipment.lantern
      - equipment.magnesium-strip
      - {table: unclean-scrolls}
      - equipment.sharp-needle
      - equipment.medicine-chest
      - equipment.lockpicks
      - equipment.bear-trap
      - equipment.bomb
      - {item: decoctions.red-poison, quantity: d4}
      - equipment.silver-crucifix
  equipment-3:
    items:
      - {item: decoctions.elixir-vitalis, quantity: d4}
      - {table: sacred-scrolls}
      - equipment.dog
      - {item: equipment.monkey, quantity: d2}
      - equipment.perfume
      - equipment.toolbox
      - equipment.chain
      - equipment.grappling-hook
      - shields.shield
      - equipment.crowbar
      - equipment.lard
      - equipment.tent
  unclean-scrolls:
    items:
      - scrolls.unclean.palms-open-the-southern-gate
      - scrolls.unclean.tongue-of-eris
      - scrolls.unclean.te-le-kin-esis
      - scrolls.unclean.lucy-fires-levitation
      - scrolls.unclean.daemon-of-capillaries
      - scrolls.unclean.nine-violet-signs-unknot-the-storm
      - scrolls.unclean.metzhuotl-blind-your-eye
      - scrolls.unclean.eyelid-blinds-the-mind
      - scrolls.unclean.death
      - scrolls.unclean.foul-psychopomp
  sacred-scrolls:
    items:
      - scrolls.sacred.grace-of-a-dead-saint
      - scrolls.sacred.grace-for-a-sinner
      - scrolls.sacred.whispers-pass-the-gate
      - scrolls.sacred.aegis-of-sorrow
      - scrolls.sacred.unmet-fate
      - scrolls.sacred.bestial-speech
      - scrolls.sacred.false-dawn-nights-chariot
      - scrolls.sacred.hermetic-step
      - scrolls.sacred.roskoes-consuming-glare
      - scrolls.sacred.enochian-syntax
  decoctions:
    items:
      - decoctions.red-poison
      - decoctions.ezumiels-vapor
      - decoctions.southern-frog-stew
      - decoctions.elixir-vitalis
      - decoctions.spider-owl-soup
      - decoctions.fernors-philtre
      - decoctions.hyphos-enervating-snuff
      - decoctions.black-poison

  # The entries of these are the book's text. A pack of your own can supply them as `words`.
  catastrophe: {roll: d20, again: {19: d4}}
  terrible-traits: {roll: d20, times: 2}
  broken-bodies: {roll: d20}
  bad-habits: {roll: d20}
