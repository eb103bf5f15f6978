fistful: 1
name: Across the rooftops
description: >-
  A fight in 66, where a 4, 5 or 6 is a hit and each 6 rerolls a miss. The game's first chapter has no
  combat rules, so this layer is Fistful's own addition: a move is a check against the target's guard.
ruleset: "66"
seeds: 1..3

map:                         # alleys (_) stop feet, not knives; a chimney pot (+) is cover
  rows: |
    ...._...._..
    .#.._.+.._.#
    ......#.....
    ..+._...._+.
    ____~...._..
    ...._..+.___
    .+..........
    ...#_....~.#

fighters:
  Vesper:
    team: couriers
    at: B3
    control: human
    hp: 8
    initiative: 2
    personality: Cheerful at any height
    ideals: [The letter gets through]
    flaws: [Must have the last word]
    proficiencies:           # a level, from 1 to 6, is the dice rolled
      fencing: {level: 4, moves: {lunge: {reach: 1, damage: 2}}}
      charisma: {level: 3}
  Moth:
    team: couriers
    at: B7
    control: human
    initiative: 1
    personality: Quiet, and counts the exits
    ideals: [Leave nobody behind]
    flaws: [Trusts no plan but her own]
    proficiencies:
      throwing: {level: 4, moves: {knife: {range: 6}}}
      herbs: {level: 4, moves: {salve: {effect: heal, reach: 1}}}   # an effect: one point a hit
  enforcer:
    team: gang
    count: 2
    at: [L3, K7]
    hp: 4
    initiative: 1
    proficiencies:
      brawling: {level: 3, moves: {cudgel: {reach: 1, damage: 2}}}
  firebrand:
    team: gang
    at: L1
    hp: 4
    proficiencies:
      alchemy: {level: 2, moves: {flask: {effect: damage, range: 4}}}
