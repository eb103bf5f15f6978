# Try it with `fistful play FILE`, `fistful edit FILE` or `fistful batch FILE -n 1000`.
fistful: 1
name: New fight
ruleset: d20                 # to change its rules, `fistful new my-game.yaml --game d20` and name that file here
tactic: planner              # how bots play, unless a fighter names its own
seeds: 1..3                  # the fights that `pytest --scenarios` keeps snapshots of

weapons:                     # one with a `range` shoots, and any other has a `reach` of 1
  longsword: {bonus: 5, sides: 8, damage: 3}
  mace: {bonus: 4, sides: 6, damage: 2}
armour:
  chain: {rating: 6}

map:                         # . open   # wall   ~ rough   + cover   _ chasm
  grid: square               # square or hex
  rows: |
    ..........
    ....#.....
    ....#.....
    ..........
    .....~~...
    .....~....

fighters:
  hero:
    team: heroes
    at: A3                   # the label on the map, or [column, row] from 0
    control: human           # leave this out for a bot
    attributes: {vitality: 20, dexterity: 1}
    weapons: [longsword]
    armour: chain
  thug:
    team: thugs
    count: 2                 # thug-1 and thug-2
    at: "J3:J4"              # an area, filled in reading order
    attributes: {ac: 12, vitality: 11}
    weapons: [mace]
