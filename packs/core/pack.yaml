schema: 1
id: mork-borg-core
name: MÖRK BORG core rules
version: 1.0.0
summary: The six classes, gear, scrolls, decoctions, companions and creatures, as numbers and names only.
notices:
  - >-
    scvmledger is an independent production by the scvmledger contributors and is not affiliated with
    Ockult Örtmästare Games or Stockholm Kartell. It is published under the MÖRK BORG Third Party License.
  - MÖRK BORG is copyright Ockult Örtmästare Games and Stockholm Kartell.
  - >-
    Ids and most rule readings follow pixelqueue's Open Character Format pack mork-borg-core (CC0 1.0).
    Prices and creatures' numbers follow the MÖRK BORG system for Foundry VTT.

pools:
  omens: {die: d2, uses: [lower, reroll, cancel, maximum, reduce]}

everyone:
  backlash:
    triggers:
      - when: power-failure
        steps:
          - {damage: d2, as: backlash, to: self, direct: true}
          - {apply: dizzy}
      - when: power-fumble
        steps:
          - {draw: catastrophe}
  finds:
    triggers:
      - when: get-better
        steps:
          - roll: d6
            as: find
            results:
              1-3: [{report: {find: nothing}}]
              4: [{adjust: silver, by: 3d10, as: silver}, {report: {find: silver}}]
              5: [{report: {find: unclean scroll}}]
              6: [{report: {find: sacred scroll}}]

creation:
  default_class: classless
  gear: [equipment.waterskin, {item: equipment.food, quantity: d4}]
  tables: [equipment-1, equipment-2, equipment-3]
  weapons: weapons
  armor: armor
  ammo: presence+10
