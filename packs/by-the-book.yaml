schema: 1
id: by-the-book
name: By the book
version: 1.0.0
summary: The rulebook's readings, where the core pack has others.
depends: [mork-borg-core]

settings:
  failed_power_spends_use: false
  two_handed_blocks_powers: true
pools:
  omens: {dawn: when-empty}
