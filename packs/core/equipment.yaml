items:
  equipment.backpack: {price: 6}
  equipment.bear-trap: {price: 20, damage: d8, notes: Presence DR 14 to spot.}
  equipment.blanket: {price: 4}
  equipment.bomb: {type: weapon, price: 30, damage: d10, ranged: true, flags: [consumable, makeshift]}
  equipment.caltrops: {price: 7, damage: d4, notes: Infects 1 time in 6.}
  equipment.chain: {price: 10}
  equipment.chalk: {price: 1, flags: [consumable]}
  equipment.chewing-tobacco: {price: 1, flags: [consumable]}
  equipment.crowbar: {type: weapon, price: 8, damage: d4, flags: [makeshift]}
  equipment.firesteel: {price: 4}
  equipment.food: {price: 1, flags: [consumable, food]}
  equipment.grappling-hook: {price: 12}
  equipment.hammer: {price: 8}
  equipment.iron-hook: {price: 9}
  equipment.iron-nails: {price: 5, bundle: 10, flags: [consumable]}
  equipment.ladder: {price: 7}
  equipment.lantern: {price: 10, hours: presence+6}
  equipment.lantern-oil: {price: 5, hours: presence+6, flags: [consumable, fuel]}
  equipment.lard: {price: 5, uses: 5}
  equipment.lockpicks: {price: 5}
  equipment.magnesium-strip: {price: 4, flags: [consumable]}
  equipment.manacles: {price: 10}
  equipment.mattress: {price: 3}
  equipment.medicine-chest:
    price: 15
    uses: presence+4
    use:
      - {heal: d6, to: target}
      - {dispel: hemorrhage, to: target}
      - {dispel: infection, to: target}
  equipment.metal-file: {price: 10}
  equipment.mirror: {price: 15}
  equipment.muzzle: {price: 6}
  equipment.noose: {price: 5}
  equipment.perfume: {price: 25}
  equipment.preserved-corpse: {price: 66}
  equipment.rope: {price: 4}
  equipment.sack: {price: 3}
  equipment.salt: {price: 4, flags: [consumable]}
  equipment.scissors: {price: 9}
  equipment.sharp-needle: {price: 3}
  equipment.silver-crucifix: {price: 60}
  equipment.tent: {price: 12}
  equipment.toolbox: {price: 20}
  equipment.torch: {price: 2, flags: [consumable]}
  equipment.waterskin: {price: 4}
  equipment.wooden-crucifix: {price: 8}

  equipment.small-wagon: {price: 25, load: false}
  equipment.donkey: {price: 10, load: false}
  equipment.dog: {price: 25, load: false}
  equipment.wild-dog: {price: 10, load: false}
  equipment.horse: {price: 80, load: false}
  equipment.mule: {price: 10, load: false}
  equipment.tame-rat: {price: 8, load: false}
  equipment.monkey: {load: false}

  services.hospice-night: {type: service, price: 3}
  services.drink: {type: service, price: 1}
  services.meal: {type: service, price: 2}
