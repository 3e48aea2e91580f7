schema: 1
id: fortune-and-necessity
name: Fortune & Necessity
version: 1.0.0
summary: Two pools of luck in place of omens, one for chance and one for fate.
depends: [mork-borg-core]
notices:
  - The mechanics are James Maliszewski's, from his draft rules for Secrets of sha-Arthan.

# To refill a pool to its last total instead of rolling it anew, add a pack that depends on this one and has
#   pools: {fortune: {refill: last-total}, necessity: {refill: last-total}}
pools:
  omens: null
  fortune:
    name: Fortune
    die: d3
    favored: d4
    unfavored: d2
    uses: [lower, lower-after, reroll, cancel, maximum, lucky-break]
    dawn: when-empty
    group: favor
  necessity:
    name: Necessity
    die: d3
    favored: d4
    unfavored: d2
    uses: [succeed, reduce, prevent, resist, intervene]
    dawn: when-empty
    group: favor
